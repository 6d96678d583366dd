"""`cmm-props identify`."""

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cmm_props import files
from cmm_props.cli.second_models import save_and_print
from cmm_props.errors import InputError

if TYPE_CHECKING:
    from cmm_props.rigidity.identifying import Identifiability
    from cmm_props.runner.environments import Count
    from cmm_props.witnesses.witness import Witness

SUMMARY = "say whether your own model, or a design of interventions, is identifiable"

_SUBJECTS = {"model": "FILE.py:NAME", "dag": "--dag", "family": "--family"}
_FLAGS = {
    "model": ("relabel", "of", "observed", "unseen", "at", "seed", "effort"),
    "dag": ("targets", "interventions", "fixed_means"),
    "family": ("dim", "load"),
}
"""Those that go with only one kind of subject."""

_Answer = tuple[dict[str, Any], list[str], "Identifiability | None"]
"""The JSON, the lines of text, and the result whose second model `--witness` saves."""


def configure(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group(required=True).add_argument
    subject("model", nargs="?", metavar="FILE.py:NAME", help="a class that you have declared")
    subject("--dag", metavar="EDGES", help="a linear-Gaussian model's graph, as 'A>B,B>C,D'")
    subject("--family", metavar="ID", help="ask instead how many environments are enough")
    add = parser.add_argument
    add(
        "--targets",
        metavar="NODES",
        action="append",
        help="an environment for each item, beside the observational one: A,B+C,D:soft",
    )
    add("--interventions", choices=("hard", "soft", "shift"), help="their kind (default: hard)")
    add("--fixed-means", action="store_true", help="hard and soft ones leave the noise mean at 0")
    add(
        "--up-to",
        metavar="GROUP",
        help="the group that τ may lie in (for --dag and --family: scaled-permutation)",
    )
    add("--relabel", metavar="NAMES", help="arrays that may be permuted together: w,p or A:0:1,B:1")
    add("--of", metavar="NAMES", help="ask only for these parameters, methods or functions")
    add("--observed", metavar="LIST", help="other attributes than the class's, as '[0, (1, 2)]'")
    add("--unseen", metavar="LIST", help="the same for the attributes to predict")
    add("--at", metavar="NAME", help="ask at this member, a variable of the file")
    add("--seed", type=int, help="the seed of the random parameters (default: 0)")
    add(
        "--effort",
        type=float,
        metavar="X",
        help="work X times as long; 0 gives the rank alone (default: 1)",
    )
    add("--dim", type=int, metavar="K", help="with --family, the dimension (default: 2)")
    add("--load", action="append", default=[], metavar="FILE", help="a file with your own family")
    add("--witness", metavar="FILE", help="save a second model here, if one is found")
    add("--force", action="store_true", help=files.FORCE)
    add("--json", action="store_true", help="print one JSON object")


def _concepts(found: "Identifiability", names: list[str]) -> list[str]:
    """The second model's concepts that are not the truth's, and its graph."""
    from cmm_props.arithmetic import linear

    affine, other = found.transitions[0].as_affine(), found.outside[0]
    assert affine is not None
    lines = []
    for i, row in enumerate(linear.inverse(affine.matrix)):
        if row != linear.identity(len(row))[i]:
            order = sorted((j for j, x in enumerate(row) if x), key=lambda j: j != i)
            terms = (f"{float(row[j]):.4g}·".removeprefix("1·") + names[j] for j in order)
            lines.append(f"{names[i]}′ = {' + '.join(terms)}".replace("+ -", "− "))
    edges = ", ".join(f"{names[j]}>{names[i]}" for j, i in other.dag.edges)
    return [f"second model: {'; '.join(lines)}", f"its graph: {edges or 'no edge'}"]


def _of_design(arguments: argparse.Namespace) -> _Answer:
    from cmm_props.cli.graph_arguments import read_dag, read_targets
    from cmm_props.rigidity.identifying import GLOBAL, identifiability
    from cmm_props.rigidity.linear_gaussians.designs import Additions, Design, additions
    from cmm_props.rigidity.linear_gaussians.search import rank_of

    kind, rank = arguments.interventions or "hard", rank_of(arguments.up_to)
    names, dag = read_dag(arguments.dag)
    environments = read_targets(",".join(arguments.targets or ()), names, kind)
    design = Design(dag, environments, arguments.fixed_means)
    found = identifiability(design.generic(), arguments.up_to)
    same = Additions((), True) if found.rigid else additions(design, kind, rank)
    hard = additions(design, "hard", rank) if same is None and kind != "hard" else None

    def named(nodes: Iterable[int] | None) -> list[str]:
        return [names[i] for i in nodes or ()]

    recovered = ", ".join(named(found.recovered)) or "none"
    lines = [
        *str(found).splitlines(),
        "parameters: one seeded draw of generic values",
        *(_concepts(found, names) if found.outside else ()),
        f"smallest group that holds the symmetries found: {found.smallest_group}",
        f"recovered up to scale: {recovered}"
        + (" (to first order)" if found.recovered_extent != GLOBAL else ""),
    ]
    if same is None:
        lines.append(f"add: a further {kind} intervention on every node would not settle it")
    more, more_kind, more_extent = same or hard, kind if same else "hard", None
    if more and more.nodes:
        completed = design.generic((i, more_kind) for i in more.nodes)
        more_extent = identifiability(completed, arguments.up_to).extent
        each = ("each of " if len(more.nodes) > 1 else "") + ", ".join(named(more.nodes))
        size = "a least set" if more.least else "enough, though a smaller set may do"
        size += "; it identifies to first order" if more_extent != GLOBAL else ""
        where = f"{more_kind} intervention on {each}"
        lines.append(f"add{'' if same else ' instead'}: a {where} ({size})")
    data = {
        "identifiable": found.rigid,
        "extent": found.extent,
        "up_to": arguments.up_to,
        "nodes": names,
        "smallest_group": found.smallest_group,
        "recovered": named(found.recovered),
        "recovered_extent": found.recovered_extent,
        "add": named(same and same.nodes),
        "add_suffices": same is not None,
        "add_is_least": same is not None and same.least,
        "add_extent": more_extent,
        "add_hard_instead": hard and named(hard.nodes),
        "scope": found.scope,
    }
    return data, lines, found


def _reason(count: "Count") -> str:
    if count.enough:
        return "enough to first order; further away, none found"
    if count.enough is None:
        return "undecided: a second model is not ruled out, and none found"
    return f"not enough: {'a second model fits' if count.result.outside else 'a flow fits'}"


def _of_family(arguments: argparse.Namespace) -> _Answer:
    from cmm_props.claims.loading import load_file
    from cmm_props.model.transitions.structures import traits_of
    from cmm_props.runner.environments import DRAWS, counts

    traits_of(arguments.up_to)
    for file in arguments.load:
        load_file(file)
    dim = 2 if arguments.dim is None else arguments.dim
    found = counts(arguments.family, dim, arguments.up_to)
    enough = found[-1].environments if found[-1].enough else None
    rows = [{"environments": x.environments, "enough": x.enough} for x in found]
    scope = f"up to {DRAWS} seeded draws for each number, which counts the anchor"
    lines = [
        f"{arguments.family} in dimension {dim}, up to {arguments.up_to} maps",
        *(f"  {x.environments}: {_reason(x)}" for x in found),
        f"environments that are enough: {enough or f'no number up to {len(found)} is seen to be'}",
        f"scope: {scope}",
    ]
    data = {
        "identifiable": enough is not None,
        "environments": enough,
        "family": arguments.family,
        "dim": dim,
        "up_to": arguments.up_to,
        "counts": rows,
        "scope": scope,
    }
    results = (count.result for count in reversed(found))
    return data, lines, next((result for result in results if result.outside), None)


def _witness(found: "Identifiability | None") -> "Witness | None":
    from cmm_props.witnesses.identifiability_witness import identifiability_witness

    return identifiability_witness(found) if found is not None and found.outside else None


def run(arguments: argparse.Namespace) -> int:
    """Either verdict is an answer. Only one that is left open exits with 1."""
    import sys
    from contextlib import redirect_stdout

    subject = next(name for name in _FLAGS if getattr(arguments, name) is not None)
    for owner, names in _FLAGS.items():
        for name in names if owner != subject else ():
            if (
                all(getattr(arguments, name) is not x for x in (None, False))
                and getattr(arguments, name) != []
            ):
                flag, ours, theirs = name.replace("_", "-"), _SUBJECTS[subject], _SUBJECTS[owner]
                raise InputError(f"--{flag} goes with {theirs}, not with {ours}")
    if subject == "model":
        from cmm_props.cli.declared_models import identify_declared

        return identify_declared(arguments)
    of_design = subject == "dag"
    arguments.up_to = "scaled-permutation" if arguments.up_to is None else arguments.up_to
    if arguments.witness is not None:
        path, force = arguments.witness, arguments.force
        files.require_writable(path, files.WITNESS, force=force, inputs=arguments.load)
    with redirect_stdout(sys.stderr):  # what a loaded file prints must not spoil --json
        data, lines, found = _of_design(arguments) if of_design else _of_family(arguments)
    save_and_print(arguments, data, lines, lambda: _witness(found))
    return int(data["identifiable"] is None)
