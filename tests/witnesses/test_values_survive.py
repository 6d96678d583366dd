"""Every kind of case, in every family that is registered, survives being stored and shown."""

import json
import pickle

import pytest

from cmm_props import Witness
from cmm_props.claims.catalogue import claims
from cmm_props.errors import Unsupported
from cmm_props.families.registry import builder_for
from cmm_props.model.cases.kinds import Case
from cmm_props.model.serialisation import from_json, to_json
from cmm_props.model.values import VALUE_TYPES, leaves
from cmm_props.printing import latex
from cmm_props.printing.description import block_lines
from cmm_props.printing.layout import blocks
from cmm_props.runner.cells import all_families, gap


def cells():
    families, _ = all_families(), claims()  # these define the kinds
    kinds = {getattr(cls, "kind", None) for cls in VALUE_TYPES.values() if issubclass(cls, Case)}
    for kind in sorted(kinds - {None}):
        for family in families:
            try:
                builder_for(kind, family)
            except Unsupported:
                continue
            yield kind, family


CELLS = list(cells())


def test_every_family_and_every_claim_is_covered():
    assert {family for _, family in CELLS} >= all_families().keys()
    assert {kind for kind, _ in CELLS} >= {claim.kind.kind for claim in claims().values()}


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "family"), CELLS)
def test_a_case_survives_json_pickle_and_repr(kind, family, drawn, tmp_path):
    about = (c for c in claims().values() if c.kind.kind == kind)
    first = next((c for c in about if gap(c, all_families()[family]) is None), None)
    cases = [
        case
        for enforce in ((), {p.id for p in first.kept} if first else ())
        for case in drawn(kind, family, enforce, number=3)
    ]
    assert cases
    for case in cases:
        witness = Witness("claim", ("premise",), family, case)
        witness.save(tmp_path / "case.json")
        loaded = Witness.load(tmp_path / "case.json")
        assert loaded == witness
        for copy in (
            loaded.case,
            from_json(json.loads(json.dumps(to_json(case)))),
            pickle.loads(pickle.dumps(case)),
            eval(repr(case), dict(VALUE_TYPES)),
        ):
            assert (copy, hash(copy), repr(copy)) == (case, hash(case), repr(case))
            # 1 equals the rational 1, so equality alone would miss a change of type.
            assert list(map(type, leaves(copy))) == list(map(type, leaves(case)))
    shown = "\n".join(block_lines(blocks(cases[-1])))
    assert "M′" in shown or len(cases[-1].models) == 1
    assert latex.math(shown).isascii()
