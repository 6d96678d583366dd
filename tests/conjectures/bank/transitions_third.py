"""Conjectures that bound the transition τ on the continuous families: 20 false and 2 true.

They are model-labelled, and were written from the manual alone before any was searched. Each
docstring gives a counterexample or a reason. τ takes the concepts of M′ to those of M, coordinates
count from 0, and the first law or environment listed is the anchor's. Unless a counterexample says
otherwise, g is the identity and g′ = τ.
"""

from itertools import combinations, product

from cmm_props.conjectures import (
    Pair,
    Transport,
    all_of,
    almost_everywhere,
    any_of,
    conjecture,
    equal,
    fact,
    has_rank,
    in_group,
    negation,
    positive,
    premise,
)

ANCHORED = ["observed-nonempty", "anchor-observed"]
RELATED = [*ANCHORED, "mixing-related", "laws-transported"]
EQUIVALENT = [*ANCHORED, "mixing-related", "feature-equivalent"]


def both(case):
    return case.model, case.other


def laws(case, model):
    return [model.law(a) for a in case.observed]


def contrasts(case, vector):
    """The rows vector(a) - vector(anchor), for each observed a."""
    origin = vector(case.anchor)
    return [[x - y for x, y in zip(vector(a), origin, strict=True)] for a in case.observed]


def mean_contrasts(case):
    return contrasts(case, lambda a: case.model.law(a).mean)


def tilt_contrasts(case):
    return contrasts(case, lambda a: case.model.indexing[a])


def spans(rows, rank):
    return has_rank(rows, rank) if rows else fact(False)


def off_diagonal(dim):
    return [(i, j) for i, j in product(range(dim), repeat=2) if i != j]


def determinant(rows):
    if len(rows) == 1:
        return rows[0][0]
    total = 0
    for j, entry in enumerate(rows[0]):
        minor = [[x for i, x in enumerate(row) if i != j] for row in rows[1:]]
        total = total + (-1) ** j * entry * determinant(minor)
    return total


def jacobian_has(case, body):
    return almost_everywhere(case.space, lambda c: body(case.tau.jacobian(c)))


def jacobian_vanishes(case, entries):
    return jacobian_has(case, lambda rows: all_of(equal(rows[i][j], 0) for i, j in entries))


def keeps_volume(case):
    def unit(rows):
        value = determinant(rows)
        return equal(value * value, 1)

    return jacobian_has(case, unit)


def graph(case, model):
    return model.indexing[case.anchor].graph


def edges(case, model):
    return {tuple(edge) for edge in graph(case, model).edges}


def interventions(case, model, a):
    return model.indexing[a].interventions(model.indexing[case.anchor])


def lone_targets(case, model, kinds=("hard", "soft", "shift")):
    """The nodes that are the only target of an observed intervention of one of these kinds."""
    each = [interventions(case, model, a) for a in case.observed]
    return {node for one in each if len(one) == 1 for node, kind in one.items() if kind in kinds}


def changed_sources(case, model, a):
    pairs = zip(model.law(a).factors, model.law(case.anchor).factors, strict=True)
    return {i for i, (new, old) in enumerate(pairs) if new != old}


# Premises that several families share


@premise("plane")
def plane(case):
    """There are two concepts."""
    return fact(case.space.dim == 2)


@premise("three-concepts")
def three_concepts(case):
    """There are three concepts."""
    return fact(case.space.dim == 3)


@premise("several-concepts")
def several_concepts(case):
    """There are at least two concepts."""
    return fact(case.space.dim >= 2)


@premise("means-span")
def means_span(case):
    """The observed means of M span the space affinely."""
    return has_rank(mean_contrasts(case), case.space.dim)


@premise("no-normal-source")
def no_normal_source(case):
    """No source of either model is normal at an observed attribute."""
    factors = [f for model in both(case) for law in laws(case, model) for f in law.factors]
    return fact(not any(f.is_normal for f in factors))


@premise("same-graph")
def same_graph(case):
    """The two models have one observational graph."""
    return fact(edges(case, case.model) == edges(case, case.other))


@premise("same-targets")
def same_targets(case):
    """Each observed environment has the same targets in both models."""
    return fact(
        all(
            set(interventions(case, case.model, a)) == set(interventions(case, case.other, a))
            for a in case.observed
        )
    )


@premise("each-node-targeted")
def each_node_targeted(case):
    """In both models, each node is the only target of some observed environment."""
    return fact(all(len(lone_targets(case, model)) == case.space.dim for model in both(case)))


# gaussian


@premise("diagonal-covariances")
def diagonal_covariances(case):
    """The concepts are independent in both models, at each observed attribute."""
    return all_of(
        equal(law.covariance[i][j], 0)
        for model in both(case)
        for law in laws(case, model)
        for i, j in off_diagonal(case.space.dim)
    )


@premise("distinct-variance-ratios")
def distinct_variance_ratios(case):
    """Some observed attribute of M multiplies the variances by pairwise distinct factors."""
    old = case.model.law(case.anchor).covariance
    return any_of(
        all_of(
            negation(equal(law.covariance[i][i] * old[j][j], law.covariance[j][j] * old[i][i]))
            for i, j in combinations(range(case.space.dim), 2)
        )
        for law in laws(case, case.model)
    )


@conjecture(
    Transport,
    [*RELATED, three_concepts, diagonal_covariances, distinct_variance_ratios],
    families=["gaussian"],
)
def distinct_variance_ratios_separate(case):
    """False: distinct variance ratios separate three independent Gaussian sources.

    Both models have mean 0, and precisions I and diag(2, 3, 4). Euler's top, the flow of the field
    (c₁c₂, -2c₀c₂, c₀c₁), keeps volume and both quadratic forms. So it keeps both laws, and at a
    small time it mixes the coordinates.
    """
    return in_group(case.tau, "componentwise")


@premise("same-covariances")
def same_covariances(case):
    """The two models have the same covariance at each observed attribute."""
    return all_of(
        equal(case.model.law(a).covariance, case.other.law(a).covariance) for a in case.observed
    )


@premise("rises-along-each-axis")
def rises_along_each_axis(case):
    """Each output of τ rises with its own input."""
    axes = range(case.space.dim)
    return jacobian_has(case, lambda rows: all_of(positive(rows[i][i]) for i in axes))


@conjecture(
    Transport,
    [*RELATED, means_span, same_covariances, rises_along_each_axis],
    families=["gaussian"],
)
def known_covariances_leave_a_translation(case):
    """False: with known covariances and means that span, a rising τ is a translation.

    Every covariance is I. M′ has means 0, e₀ and e₁, and M has their images under the rotation
    τ = [[3/5, -4/5], [4/5, 3/5]], whose diagonal is positive.
    """
    axes = range(case.space.dim)
    identity = [[int(i == j) for j in axes] for i in axes]
    return jacobian_has(case, lambda rows: equal(rows, identity))


@premise("same-observed-laws")
def same_observed_laws(case):
    """The two models have the same Gaussian concept law at each observed attribute."""
    return all_of(
        all_of(equal(p.mean, q.mean), equal(p.covariance, q.covariance))
        for p, q in zip(laws(case, case.model), laws(case, case.other), strict=True)
    )


@premise("precisions-span")
def precisions_span(case):
    """The precision contrasts of M span the symmetric matrices."""
    k = case.space.dim
    rows = contrasts(case, lambda a: [x for row in case.model.law(a).precision for x in row])
    return has_rank(rows, k * (k + 1) // 2)


@conjecture(
    Pair,
    [*ANCHORED, "feature-equivalent", plane, same_observed_laws, precisions_span],
    families=["gaussian"],
)
def known_laws_fix_the_mixing(case):
    """False: known concept laws whose precision contrasts span force τ = id, so g′ = g.

    Both models have mean 0, and precisions I, diag(2, 1), diag(1, 2) and [[2, 1], [1, 2]]. The
    contrasts have rank 3, and g′(c) = -c gives the same features as g(c) = c.
    """
    return almost_everywhere(
        case.space, lambda c: equal(case.model.mixing.at(c), case.other.mixing.at(c))
    )


# tilt


@premise("quartic-base")
def quartic_base(case):
    """No factor of q is normal."""
    return fact(not any(f.is_normal for f in case.model.modulation.base))


@premise("tilts-span")
def tilts_span(case):
    """The tilt contrasts of M have rank k."""
    return has_rank(tilt_contrasts(case), case.space.dim)


@premise("tilts-span-a-hyperplane")
def tilts_span_a_hyperplane(case):
    """The tilt contrasts of M have rank k - 1."""
    return has_rank(tilt_contrasts(case), case.space.dim - 1)


@conjecture(Transport, [*RELATED, quartic_base, tilts_span], families=["tilt"])
def quartic_tilts_are_rigid(case):
    """False: with a quartic base and tilts that span, τ is a rigid motion.

    The map τ(c) = (2c₁, c₀/2) keeps q ∝ exp(-c₀⁴ - 16c₁⁴). M has tilts 0, e₀ and e₁, and M′ has
    0, 2e₁ and e₀/2.
    """
    return in_group(case.tau, "rigid")


@conjecture(Transport, [*RELATED, plane, quartic_base, tilts_span_a_hyperplane], families=["tilt"])
def one_missing_tilt_keeps_volume(case):
    """False: in the plane, a quartic base and tilts along one line make τ keep volume.

    Take q ∝ exp(-c₀⁴ - c₁⁴). M has tilts (0, 0) and (1, 0), and M′ has (0, 1) and (1, 1). τ keeps
    c₀, and maps c₁ by quantiles from exp(-x⁴ + x) to exp(-x⁴). The second law is no translate of
    the first, so the derivative is not 1 throughout.
    """
    return keeps_volume(case)


# warped


@premise("many-distinct-laws")
def many_distinct_laws(case):
    """M has at least 2k + 1 distinct observed laws."""
    seen = laws(case, case.model)
    distinct = sum(law not in seen[:i] for i, law in enumerate(seen))
    return fact(distinct >= 2 * case.space.dim + 1)


@conjecture(Transport, [*RELATED, no_normal_source, many_distinct_laws], families=["warped"])
def non_normal_sources_need_no_rank(case):
    """False: if no source is normal, any 2k + 1 distinct environments make τ componentwise.

    In M′, asinh c ~ N(m, I) for m = (0, 0), (1, 0), (0, 1), (1, 1) and (2, 0), so the sources are
    independent Johnson laws. M has Rm for m, where R = [[3/5, -4/5], [4/5, 3/5]]. Then
    τ = sinh∘R∘asinh mixes the coordinates.
    """
    return in_group(case.tau, "componentwise")


# ica


@premise("two-changing-one-fixed")
def two_changing_one_fixed(case):
    """In both models, sources 0 and 1 change among the observed attributes, and no other does."""
    return fact(
        all(
            set().union(*(changed_sources(case, model, a) for a in case.observed)) == {0, 1}
            for model in both(case)
        )
    )


@conjecture(Transport, [*RELATED, three_concepts, two_changing_one_fixed], families=["ica"])
def changing_block_is_recovered(case):
    """False: the block of changing sources is recovered free of the invariant source.

    Both models have the laws exp(-c₀² - c₁² - c₂²) and exp(-2c₀² - 2c₁² - c₂²). Let τ turn (c₀, c₁)
    by the angle c₂. It keeps volume and both densities, and τ₀ reads c₂.
    """
    return jacobian_vanishes(case, [(0, 2), (1, 2)])


@premise("all-sources-change")
def all_sources_change(case):
    """In each model, some observed attribute changes every source."""
    return fact(
        all(
            any(len(changed_sources(case, model, a)) == case.space.dim for a in case.observed)
            for model in both(case)
        )
    )


@conjecture(Transport, [*RELATED, plane, no_normal_source, all_sources_change], families=["ica"])
def changing_sources_give_orthogonal_columns(case):
    """False: if two non-normal sources both change, the Jacobian of τ has orthogonal columns.

    Both models have the laws exp(-H) and exp(-2H), with H = c₀⁴ + c₁⁴. The Hamiltonian flow of H
    keeps both. At a small time t, the columns have the inner product ±12t(c₀² - c₁²) + O(t²).
    """
    return jacobian_has(case, lambda m: equal(m[0][0] * m[0][1] + m[1][0] * m[1][1], 0))


# ivae


@premise("shared-statistics")
def shared_statistics(case):
    """Both models use one T at every observed attribute."""
    shared = case.model.indexing[case.anchor].statistics
    return fact(all(m.indexing[a].statistics == shared for m in both(case) for a in case.observed))


@premise("invertible-contrasts")
def invertible_contrasts(case):
    """T has 2k components, and the contrasts of θ in M have rank 2k."""
    size = 2 * case.space.dim
    if any(len(case.model.indexing[a].natural) != size for a in case.observed):
        return fact(False)
    return has_rank(contrasts(case, lambda a: case.model.indexing[a].natural), size)


@conjecture(Transport, [*RELATED, shared_statistics, invertible_contrasts], families=["ivae"])
def invertible_known_statistics_give_affine(case):
    """False: with 2k known statistics and an invertible L, τ is affine.

    Take Q = 1 and T = (u₀, u₀², u₁, u₁²) in the chart u = (c₀, c₁ + c₀²). M has θ = (0, -1, 0, -1),
    and θ - eᵢ for each of the four i. M′ has these times (2, 4, 2, 4). The map that doubles u is
    τ(c) = (2c₀, 2c₁ - 2c₀²).
    """
    return in_group(case.tau, "affine")


# linear-crl


@premise("non-normal-noise")
def non_normal_noise(case):
    """The noise is not normal."""
    return fact(case.model.modulation.noise != "normal")


@premise("complete-graph")
def complete_graph(case):
    """Every two nodes of M are joined, so it has one causal order."""
    k = case.space.dim
    return fact(len(edges(case, case.model)) == k * (k - 1) // 2)


@conjecture(
    Transport,
    [*EQUIVALENT, non_normal_noise, complete_graph, same_graph, each_node_targeted],
    families=["linear-crl"],
)
def known_order_gives_triangular(case):
    """False: non-normal noise, a known complete graph and a target per node make τ triangular.

    Both models have Student noise and B = [[1, 0], [-1, 1]]. M doubles row 0 and then row 1, and
    M′ doubles row 1 and then row 0. Exchanging the noises gives τ = [[-1, 1], [0, 1]], so the root
    reads its child.
    """
    return in_group(case.tau, "triangular", dag=graph(case, case.model))


@premise("hard-below-one-root")
def hard_below_one_root(case):
    """Each model has one root, and a hard intervention on each other node alone."""

    def holds(model):
        children = {child for _, child in edges(case, model)}
        hard = lone_targets(case, model, ("hard",))
        return len(children) == case.space.dim - 1 and children <= hard

    return fact(all(holds(model) for model in both(case)))


@conjecture(
    Transport,
    [*RELATED, several_concepts, hard_below_one_root, same_targets],
    families=["linear-crl"],
)
def the_root_needs_no_intervention(case):
    """False: hard interventions on all nodes but the only root give a scaled permutation.

    Both models have normal noise and B = [[1, 0], [3/2, 1]], and B = I after the intervention on
    node 1. The reflection τ = [[3/5, 4/5], [4/5, -3/5]] keeps both precisions, which are
    [[13/4, 3/2], [3/2, 1]] and I.
    """
    return in_group(case.tau, "scaled-permutation")


# gaussian-crl


@premise("each-node-shifted")
def each_node_shifted(case):
    """Each node of M has a shift intervention of its own."""
    return fact(len(lone_targets(case, case.model, ("shift",))) == case.space.dim)


@premise("each-candidate-node-shifted")
def each_candidate_node_shifted(case):
    """Each node of M′ has a shift intervention of its own."""
    return fact(len(lone_targets(case, case.other, ("shift",))) == case.space.dim)


@conjecture(
    Transport,
    [*RELATED, each_node_shifted, each_candidate_node_shifted],
    families=["gaussian-crl"],
)
def shifts_recover_some_concept(case):
    """False: with a shift on each node of both models, some output of τ reads one input only.

    M has B = [[1, 0], [-1, 1]] and η = 0, e₀, e₁. M′ has B′ = [[1, 0], [-2, 1]] and η = 0, e₁, e₀.
    With P the exchange, τ = B⁻¹PB′ = [[-2, 1], [-1, 1]] has no zero entry.
    """
    axes = range(case.space.dim)
    return any_of(
        jacobian_vanishes(case, [(i, j) for j in axes if j != kept])
        for i, kept in product(axes, repeat=2)
    )


@conjecture(
    Transport,
    [*RELATED, three_concepts, same_graph, same_targets, each_node_targeted],
    families=["gaussian-crl"],
)
def mixing_stops_at_parents(case):
    """False: with a known graph and known targets on all nodes, τᵢ reads only i and its parents.

    On the chain 0 → 1 → 2, M has weights 1 and 1, and M′ has 2 and 1. Each has unit noise, η = 0,
    and for each i an environment that doubles row i of B. Then τ = B⁻¹B′ is
    (c₀, c₁ - c₀, c₂ - c₀), so τ₂ reads a grandparent.
    """
    joined = edges(case, case.model)
    return jacobian_vanishes(case, [(i, j) for i, j in off_diagonal(3) if (j, i) not in joined])


@conjecture(Transport, [*RELATED, each_node_shifted], families=["gaussian-crl"])
def shifts_in_one_model_give_affine(case):
    """True: a shift on each node of M makes τ affine, whatever the interventions of M′.

    These potentials of M are affine with independent gradients, and those of M′ are quadratic, so
    τ is a polynomial of degree at most 2. At the anchor, a positive definite form in τ(c) equals a
    quadratic plus log |det Dτ|. A quadratic part of τ would make it grow quartically on some ray.
    """
    return in_group(case.tau, "affine")


# score-crl


@premise("logistic-noise")
def logistic_noise(case):
    """Every observed mechanism of both models has logistic noise."""
    members = [x for m in both(case) for a in case.observed for x in m.indexing[a].members]
    return fact(all(x.shape == "logistic" for x in members))


@premise("chain-with-targeted-root")
def chain_with_targeted_root(case):
    """The graph of M is a chain, whose root is targeted alone in some observed environment."""
    order = list(graph(case, case.model).order)
    chain = {(order[i], order[i + 1]) for i in range(len(order) - 1)}
    return fact(edges(case, case.model) == chain and order[0] in lone_targets(case, case.model))


@conjecture(
    Transport,
    [*RELATED, three_concepts, logistic_noise, chain_with_targeted_root, same_graph, same_targets],
    families=["score-crl"],
)
def a_root_intervention_orders_a_chain(case):
    """False: on a known chain with logistic noise, a root intervention makes τ triangular.

    Both models have c₀ = ε₀, c₁ = c₀ + ε₁ and c₂ = c₁ + ε₂, and then c₀ = ε₀/2. Exchanging ε₁ and
    ε₂ keeps both laws. It is τ(c) = (c₀, c₀ - c₁ + c₂, c₂), where node 1 reads its child.
    """
    return in_group(case.tau, "nonlinear-triangular", dag=graph(case, case.model))


# nonparametric-crl


@premise("same-observational-mechanisms")
def same_observational_mechanisms(case):
    """The two models have the same mechanisms at the anchor."""
    return fact(case.model.indexing[case.anchor] == case.other.indexing[case.anchor])


@conjecture(
    Transport,
    [*RELATED, plane, same_observational_mechanisms, same_targets, each_node_targeted],
    families=["nonparametric-crl"],
)
def known_mechanisms_keep_volume(case):
    """False: known observational mechanisms and known targets on both nodes make τ keep volume.

    Both models have no edge, normal noise, t₀ = asinh c₀ - 1 and t₁ = c₁. For each i, one
    environment doubles tᵢ. Negating t₀ keeps every law. It is τ(c) = (sinh(2 - asinh c₀), c₁),
    whose determinant at 0 is -cosh 2.
    """
    return keeps_volume(case)


# perturbation


@conjecture(
    Transport,
    [*ANCHORED, "mixing-related", "potentials-preserved", means_span],
    families=["perturbation"],
)
def potentials_alone_give_rigid(case):
    """False: if the perturbations span, a τ that preserves the potentials is a rigid motion.

    On the line, M has N(0, 1) and N(1, 1), with potential c - 1/2. M′ has N(0, 1) and N(2, 1), with
    potential 2c - 2. So τ(c) = 2c - 3/2 preserves it.
    """
    return in_group(case.tau, "rigid")


@premise("means-span-a-hyperplane")
def means_span_a_hyperplane(case):
    """The mean contrasts of M have rank k - 1."""
    return has_rank(mean_contrasts(case), case.space.dim - 1)


@conjecture(Transport, [*RELATED, means_span_a_hyperplane], families=["perturbation"])
def one_missing_perturbation_is_rigid(case):
    """True: perturbations of rank k - 1 already make the diffeomorphism τ a rigid motion.

    τ keeps KL divergences, so both models' mean contrasts have one Gram matrix. By the potentials,
    τ acts rigidly on the k - 1 coordinates along them. It takes each orthogonal line to another,
    monotonely, and a unit normal law to a unit normal law. So it is ±1 there about the mean, with
    one sign by continuity.
    """
    return in_group(case.tau, "rigid")


# concept-conditioned


@premise("unconditioned-anchor")
def unconditioned_anchor(case):
    """In both models, the anchor's law is p itself."""
    return fact(all(not model.indexing[case.anchor].atoms for model in both(case)))


@premise("atoms-span")
def atoms_span(case):
    """In both models, the directions of the observed atoms span the space."""
    return all_of(
        spans([x.direction for a in case.observed for x in m.indexing[a].atoms], case.space.dim)
        for m in both(case)
    )


@premise("single-atoms")
def single_atoms(case):
    """No observed attribute of either model has more than one atom."""
    return fact(all(len(m.indexing[a].atoms) <= 1 for m in both(case) for a in case.observed))


@premise("proper-mixture")
def proper_mixture(case):
    """The components of p do not all have one mean."""
    means = case.model.modulation.base.means
    return fact(any(mean != means[0] for mean in means))


@conjecture(
    Transport, [*RELATED, unconditioned_anchor, atoms_span], families=["concept-conditioned"]
)
def spanning_atoms_give_affine(case):
    """False: if p is observed and the atoms' directions span, τ is affine.

    Take p = N(0, I) in the plane. Both models also observe the conjunction of e₀ and e₁, with
    valuations 0 and sharpness 1. Both laws are round, so the twist that turns c by the angle |c|²
    keeps them.
    """
    return in_group(case.tau, "affine")


@conjecture(
    Transport,
    [*RELATED, proper_mixture, unconditioned_anchor, single_atoms, atoms_span],
    families=["concept-conditioned"],
)
def a_mixture_fixes_orientation(case):
    """False: if p is an observed proper mixture and single atoms span, τ keeps orientation.

    Let p mix N(e₀, I) and N(-e₀, I) equally, in the plane. M has the atoms e₀ and e₁, and M′ has
    -e₀ and e₁, all with valuation 1 and sharpness 1. Then τ(c) = (-c₀, c₁).
    """
    return jacobian_has(case, lambda rows: positive(determinant(rows)))


# The paired families, where the space has 2k coordinates and τ = σ ⊗ σ


@premise("shifts-span")
def shifts_span(case):
    """The observed shifts of M have rank k."""
    return has_rank([law.move.shift for law in laws(case, case.model)], case.space.dim // 2)


@premise("same-supports")
def same_supports(case):
    """Each observed shift moves the same coordinates in both models."""
    return fact(
        all(
            [x == 0 for x in p.move.shift] == [x == 0 for x in q.move.shift]
            for p, q in zip(laws(case, case.model), laws(case, case.other), strict=True)
        )
    )


@premise("supports-separate")
def supports_separate(case):
    """For any two coordinates, some observed shift of M moves just one of them."""
    shifts = [law.move.shift for law in laws(case, case.model)]
    pairs = combinations(range(case.space.dim // 2), 2)
    return fact(all(any((d[i] == 0) != (d[j] == 0) for d in shifts) for i, j in pairs))


@conjecture(
    Transport,
    [*RELATED, shifts_span, same_supports, supports_separate],
    families=["sparse-shift"],
)
def separating_supports_give_diagonal(case):
    """False: shifts that span, with known supports that separate coordinates, make σ diagonal.

    M′ has the shifts (1, 0) and (1, 1), and M has (1, 0) and (2, 1). They are related by
    σ = [[1, 1], [0, 1]]. U′ has any law of the family, and U = σU′.
    """
    return jacobian_vanishes(case, off_diagonal(case.space.dim))


@premise("known-action")
def known_action(case):
    """The two models have the same R(g) at each observed g."""
    return all_of(
        equal(case.model.law(a).move.matrix, case.other.law(a).move.matrix) for a in case.observed
    )


@premise("planar-turn")
def planar_turn(case):
    """U has two coordinates, and some observed R(g) of M has no real eigenvalue."""
    if case.space.dim != 4:
        return fact(False)
    moves = [law.move.matrix for law in laws(case, case.model)]
    return any_of(positive(4 * determinant(m) - (m[0][0] + m[1][1]) ** 2) for m in moves)


@conjecture(Transport, [*EQUIVALENT, planar_turn, known_action], families=["group-action"])
def an_irreducible_action_leaves_scales(case):
    """False: a known planar action with no invariant line makes σ componentwise.

    The cyclic group of order 4 acts by the quarter turn R in both models, and is all observed.
    σ = I + R = [[1, -1], [1, 1]] commutes with R. U′ has any law of the family, and U = σU′.
    """
    return in_group(case.tau, "componentwise")
