"""The prover finds a conjecture's only counterexample, wherever among the cases it is hidden."""

from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import pytest
from finite_statements import exactly, tables
from hypothesis import given
from hypothesis import strategies as st

from cmm_props import conjectures as c
from cmm_props.model.cases import roles
from cmm_props.smt.instances import VARIED, Size, instances
from cmm_props.smt.prover import Prover
from cmm_props.smt.solver import Solver


def subset(rng, items):
    return tuple(x for x in items if rng.random() < 0.5)


def check_needle(rng):
    """The claim fails on one choice of all that it reads."""
    kind = rng.choice([c.Pair, c.Transport, c.Triple, c.Interaction])
    concepts, count = rng.choice([(1, 2), (2, 1), (2, 1), (3, 1), (2, 2), (2, 2)])
    concepts = min(concepts, 2 if kind is c.Transport else 3)
    factors, count = (1, 2) if kind is c.Interaction else (count, count)
    on, atoms = tables(rng, concepts, count, 2), range(concepts)
    identity, *others = permutations(atoms)
    parts = {
        lambda case: case.observed: subset(rng, range(count)),
        lambda case: case.extended: subset(rng, range(count)),
        lambda case: case.anchor: rng.randrange(count),
        lambda case: case.group and {tau.images for tau in case.group.members}: rng.choice(
            [{identity, *subset(rng, others)}, None if kind is not c.Triple else {identity}]
        ),
    }
    read = dict(rng.sample(list(parts.items()), 2)) | {
        lambda case: [*case.space.carrier]: on.carrier
    }
    given = ["in-class"]
    if kind is c.Transport:
        given += ["automorphism"] * (rng.random() < 0.5)
        tau = on.tau if len(given) > 1 else tuple(rng.choices(atoms, k=concepts))
        read[lambda case: case.tau.images] = tau
    if kind is c.Interaction:
        read[lambda case: case.interactions.attributes] = rng.choice([(0,), (1,), (0, 1)])

    def elsewhere(case):
        if any(part(case) != value for part, value in read.items()):
            return c.fact(True)
        pair, attributes = (case.models[0], case.models[-1]), range(count)
        laws = [[model.masses(a) for a in attributes] for model in pair]
        numbers = case.space.weights, laws, [model.mixing.rows for model in pair]
        return c.negation(c.equal(numbers, exactly(on[:3])))

    symmetric = rng.random() < 0.5  # which is false
    claim = c.Claim(id="needle", kind=kind, given=given, conclusion=elsewhere, symmetric=symmetric)
    found = Prover(claim, Size(concepts, factors, 2), Solver(60, counted=True)).counterexample()
    assert found.case.space.weights == exactly(on.weights)


def check_needle_in_a_premise(rng):
    """The conclusion is the same in each instance, and the premises can be met in just one."""
    count, concepts = rng.randint(1, 2), rng.randint(1, 2)
    wanted = subset(rng, range(count)), subset(rng, range(count)), rng.randrange(count)

    @c.premise("here")
    def here(case):
        is_here = (case.observed, case.extended, case.anchor) == wanted
        return c.at_most(case.model.masses(0)[0], 1 if is_here else -1)

    claim = c.Claim(id="needle", kind=c.Pair, premises=[here], conclusion=lambda _: c.fact(False))
    found = Prover(claim, Size(concepts, count, 1), Solver(60, counted=True)).counterexample()
    assert (found.case.observed, found.case.extended, found.case.anchor) == wanted


def check_bound(rng):
    """A product of entries is at most 1, and comes as near to that as one likes."""

    def value(case):
        rows = [case.model.masses(0), case.other.masses(0), *case.other.mixing.rows]
        x, y = (rows[i][j] for i, j in places)
        return [x * y, 1 - x * y, x / (1 + y), (x + y) / 2, c.maximum(x, y), c.absolute(x - y)][
            form
        ]

    places, form = [(i, rng.randrange(2)) for i in rng.sample(range(4), 2)], rng.randrange(6)
    for bound in (Fraction(1), Fraction(999, 1000)):
        claim = c.Claim(
            id="bound", kind=c.Pair, conclusion=lambda case, x=bound: c.at_most(value(case), x)
        )
        prover = Prover(claim, Size(2, 1, 2), Solver(60, counted=True))
        assert (prover.counterexample() is None) is (bound == 1)
        prover.require_satisfiable()


def check_relabelling(rng):
    """Our own claims have one instance of each kind of case, up to the names."""
    id, concepts, count = rng.choice(
        [("thm2", 4, 1), ("thm3", 2, 3), ("thm4", 1, 2), ("thm1", 3, 1), ("thm2", 1, 3)]
    )
    claim = c.claim_named(id)
    claim = claim.without("shared-phi") if id == "thm4" and rng.random() < 0.5 else claim

    def shape(observed, extended, anchor, phis):
        if not claim.dropped:  # up to an affine map, two values of φ are just equal or not
            phis = [phi == phis[anchor] for phi in phis]
        each = ((a in observed, a in extended, a == anchor, phis[a]) for a in range(count))
        return tuple(sorted(each))

    def cycles(tau):
        def period(i, j, steps=1):
            return steps if tau[j] == i else period(i, tau[j], steps + 1)

        return tuple(sorted(period(i, i) for i in range(len(tau))))

    found = set()
    for instance in instances(
        claim, Size(concepts, count, 1), VARIED if id == "thm1" else VARIED - {"𝔊"}
    ):
        case, size = instance.case(), len(instance.frame.carrier)
        phis = list(zip(case.phi, case.other_phi, strict=True)) if id == "thm4" else [0] * count
        moved = len(case.group.members) if case.group else 0
        moved = moved if id == "thm1" else cycles(case.tau.images[:size])
        found.add((size, moved, shape(case.observed, case.extended, case.anchor, phis)))
    values = [exactly([x]) for x in (-1, 0, 1, 2)]
    pairs = list(product(values, values)) if claim.dropped else [(x, x) for x in values]
    for _ in range(40):
        size = rng.randint(1, concepts)
        orders = [0, 1, 2, 3, 6][: {1: 2, 2: 3}.get(size, 5)]
        moved = rng.choice(orders) if id == "thm1" else cycles(rng.sample(range(size), size))
        phis = rng.choices(pairs, k=count) if id == "thm4" else [0] * count
        sets = subset(rng, range(count)), subset(rng, range(count))
        assert (size, moved, shape(*sets, rng.randrange(count), phis)) in found


def check_every_choice(rng):
    """A conjecture's instances have each τ, each 𝔊 and each choice of roles."""
    atoms, premise = range(3), rng.choice(["dominated", "common-support"])

    def listed(kind, premises, size, varied):
        claim = c.conjecture(kind, premises, id="mine", symmetric=True)(lambda case: c.fact(True))
        return [(x.frame.carrier, x.fields) for x in instances(claim, Size(*size, 1), varied)]

    found = {
        (carrier, x["tau"].images) for carrier, x in listed(c.Transport, [premise], (3, 1), ())
    }
    maps = product(atoms, repeat=3)
    sets = [x for n in (1, 2, 3) for x in combinations(atoms, n)]
    assert found == {(x, tau) for tau in maps for x in sets if {tau[i] for i in x} == {*x}}
    for premises, count in (([], 2**5), (["group"], 6)):
        groups = {(carrier, x["group"]) for carrier, x in listed(c.Triple, premises, (3, 1), {"𝔊"})}
        assert len(groups) == count * len(sets)
    for kind, size in ((c.Pair, 2), (c.Interaction, 1)):
        every = {x["attributes"] for _, x in listed(kind, [], (1, size), VARIED)}
        assert len(every) == 4 * 4 * 2
        fixed = {x["attributes"] for _, x in listed(kind, [], (1, size), ())}
        assert len({x.observed for x in fixed}) == 4


def check_setting(rng):
    """The size, the kind of class and the use of K are those that the claim asks for."""
    factors, premise = rng.randint(1, 2), rng.choice(["feature-equivalent", "unrestricted"])
    claim = c.conjecture(c.Interaction, [premise], id="mine")(lambda case: c.fact(True))
    prover = Prover(claim, Size(1, factors, 2), Solver(60))
    prover.require_satisfiable()
    assert prover.found.case.attributes.count == 2**factors
    assert prover.reads_mixing is (premise == "feature-equivalent")
    free = c.claim_named("thm4").without("shared-phi")
    listed = [x.case() for x in instances(free, Size(1, 1, 1), ())]
    assert len({(case.phi, case.other_phi) for case in listed}) == 4 * 4
    assert all(case.model_class.indexings.listed for case in listed)


CHECKS = {check_every_choice: 2, check_setting: 6} | {
    check_needle: 36,
    check_needle_in_a_premise: 8,
    check_bound: 10,
    check_relabelling: 14,
}


@pytest.mark.parametrize("check", CHECKS)
def test_seeded(check):
    for seed in range(CHECKS[check]):
        check(Random(seed))


@pytest.mark.slow
@given(st.randoms(use_true_random=False))
def test_any_needle_is_found(rng):
    check_needle(rng)


def test_the_roles_are_all_that_brute_force_finds():
    """Enumeration and the solver share them, so neither would notice one that was left out."""
    flags = {"any_extended": True, "any_anchor": True}

    def table(fields):
        x = fields["attributes"]
        rows = ((a == x.anchor, a in x.observed, a in x.extended, x.phi[a][0]) for a in range(3))
        return [tuple(map(int, row)) for row in rows]

    every = [
        [*x] for x in product(product((0, 1), repeat=4), repeat=3) if sum(y[0] for y in x) == 1
    ]
    listed, relabelled = (
        map(table, roles.of_attributes(3, [(0,), (1,)], relabelled=x, **flags))
        for x in (False, True)
    )
    assert sorted(listed) == every
    assert sorted(map(sorted, relabelled)) == sorted(map(list, {(*sorted(x),) for x in every}))


def test_each_family_h_is_listed_once_up_to_the_names_of_its_factors():
    found = roles.of_factors(3, [()], any_observed=False, any_anchor=False, relabelled=True)
    renamed = [
        {
            frozenset(frozenset(order[i] for i in s) for s in fields["interactions"].sets)
            for order in permutations(range(3))
        }
        for fields in found
    ]
    assert sum(map(len, renamed)) == len(set().union(*renamed)) == 2**8 - 1
