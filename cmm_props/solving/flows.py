"""The stage whose τ has no closed form: a flow, or a transport of quantiles.

It walks to a plain model that meets the premises, and whose potentials leave some direction free at
each concept. M′ is that model after such a map.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest

from cmm_props.arithmetic.evaluators.rigorous import CertifyingEvaluator
from cmm_props.errors import Unsupported
from cmm_props.model.cases.kinds import Pair, Transport
from cmm_props.model.models import Model
from cmm_props.model.modulations import Indexing
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.rigidity.level_flows import flows_keeping, leaves_room
from cmm_props.rigidity.transports import transports
from cmm_props.solving.search import REFUSED, Search
from cmm_props.solving.walks import Walker

LARGEST = 4
"""Unless the user fixes the dimension. Past it, one flow takes seconds to follow."""
MOST_REFUSALS = 15
"""After so many templates in a row whose class refuses K′, the family is taken to have no other."""
PER_CASE = 2


def _maps(search: Search, case: Pair, model: Model) -> Iterator[tuple[Indexing, Diffeomorphism]]:
    """Each Q′, with a map that takes its observed laws to the model's. The two kinds take turns."""

    def flows() -> Iterator[tuple[Indexing, Diffeomorphism]]:
        try:
            for flow in flows_keeping([model.law(a) for a in case.observed]):
                yield model.indexing, Diffeomorphism(flow.dim, (flow,))
        except Unsupported:
            search.cannot(case, "its laws have no density that is plainly smooth")

    return filter(None, chain(*zip_longest(flows(), transports(model, case.observed))))


def _after(case: Pair, indexing: Indexing, sigma: Diffeomorphism) -> Pair:
    """The case with the concepts of M′ moved."""
    if isinstance(case, Transport):
        case = case.replace(tau=case.tau @ sigma)
    other = case.other
    return case.replace(other=Model(indexing, other.modulation, other.mixing.after(sigma)))


def _leaves_room(case: Pair) -> bool:
    with suppress(*REFUSED):
        return bool(case.observed) and leaves_room([case.model.law(a) for a in case.observed])
    return True  # laws with no density, of which `_maps` will tell


def proposals(search: Search) -> Iterator[Pair]:
    ties_mixings = any(x.id in ("mixing-related", "feature-equivalent") for x in search.claim.kept)
    seen, refusals = set[int](), 0
    for case in Walker(search, admits=_leaves_room):
        if case.fingerprint in seen or case.space.dim > (search.request.dim or LARGEST):
            continue
        seen.add(case.fingerprint)
        with suppress(*REFUSED):
            for indexing, sigma in islice(_maps(search, case, case.other), PER_CASE):
                if search.is_over() or refusals == MOST_REFUSALS:
                    return
                moved = _after(case, indexing, sigma)
                in_class = case.model_class.mixings.contains(moved.other.mixing, case.space)
                if (held := CertifyingEvaluator().decide(in_class).truth) is None:
                    continue
                if held:
                    refusals = 0
                    yield moved
                elif ties_mixings or not isinstance(case, Transport):
                    refusals += 1
                    yield moved  # which is rejected, and counts as tried
                    break
                else:
                    yield moved.replace(other=moved.other.replace(mixing=case.other.mixing))
