"""Twenty false conjectures that bound the transition τ, and three true ones.

They are model-labelled, and were written from the manual alone before any was searched.

M is `case.model`, M′ is `case.other`, and τ takes the concepts of M′ to those of M. In each
counterexample M has the identity mixing and M′ has the mixing τ, every listed environment is
observed, and the first is the anchor. R is the rotation with rows (3/5, 4/5) and (−4/5, 3/5).
A twist turns each circle about the origin by an angle that varies with its radius.
"""

from itertools import combinations

from cmm_props.conjectures import (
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
    premise,
)

RELATED = ["observed-nonempty", "anchor-observed", "mixing-related", "laws-transported"]


def both(case):
    return case.model, case.other


def nodes(case):
    return range(case.space.dim)


def differ(x, y):
    return negation(equal(x, y))


def count_distinct(items):
    items = list(items)
    return sum(item not in items[:i] for i, item in enumerate(items))


def observed_laws(case, model):
    return [model.law(a) for a in case.observed]


def contrasts(case, vector):
    """vector(a) − vector(a₀), for each observed a."""
    origin = vector(case.anchor)
    return [[x - y for x, y in zip(vector(a), origin, strict=True)] for a in case.observed]


def rank_at_least(rows, least):
    return any_of(has_rank(rows, rank) for rank in range(least, len(rows[0]) + 1))


def is_diagonal(matrix):
    return all_of(equal(matrix[i][j], 0) for i, j in combinations(range(len(matrix)), 2))


def graph(case, model):
    return model.indexing[case.anchor].graph


def interventions(case, model, a):
    return model.indexing[a].interventions(model.indexing[case.anchor])


def alone_on(case, model, node, kinds=("hard", "soft", "shift")):
    """The observed environments whose only target is this node, by one of these kinds."""
    wanted = [{node: kind} for kind in kinds]
    return [a for a in case.observed if dict(interventions(case, model, a)) in wanted]


def recovered(case, i):
    """Coordinate i of τ is a function of a single input."""

    def reads_only(j):
        return almost_everywhere(
            case.space,
            lambda c: all_of(equal(case.tau.jacobian(c)[i][m], 0) for m in nodes(case) if m != j),
        )

    return any_of(reads_only(j) for j in nodes(case))


@premise("several-concepts")
def several_concepts(case):
    """k ≥ 2."""
    return fact(case.space.dim >= 2)


@premise("more-laws-than-concepts")
def more_laws_than_concepts(case):
    """M has at least k + 1 distinct observed laws."""
    return fact(count_distinct(observed_laws(case, case.model)) > case.space.dim)


@premise("one-graph-for-both")
def one_graph_for_both(case):
    """M and M′ have the same graph at the anchor."""
    return fact(set(graph(case, case.model).edges) == set(graph(case, case.other).edges))


@premise("each-node-targeted-alone")
def each_node_targeted_alone(case):
    """In both models, each node is the only target of some observed environment."""
    return fact(all(alone_on(case, model, i) for model in both(case) for i in nodes(case)))


# gaussian


@premise("means-span")
def means_span(case):
    """In both models, the observed means affinely span ℝᵏ."""
    return all_of(
        has_rank(contrasts(case, lambda a, model=model: model.law(a).mean), case.space.dim)
        for model in both(case)
    )


@conjecture(Transport, [*RELATED, means_span], families=["gaussian"])
def spanning_means_give_affine(case):
    """False: Gaussian environments whose means span ℝᵏ make τ affine, whatever the covariances.

    Both models have precision diag(1 + t, 1 + 2t) and tilt (1, 1), for t = 0, 1, 2. The means
    (1, 1), (1/2, 1/3) and (1/3, 1/5) are not collinear, yet each potential is a function of
    q = c₀² + 2c₁². The flow of (−∂₁q, ∂₀q)/p₀ along the ellipses keeps all three laws. An affine
    map that did so would fix the three means, and be the identity.
    """
    return in_group(case.tau, "affine")


@premise("uncorrelated")
def uncorrelated(case):
    """Every observed covariance of both models is diagonal."""
    return all_of(
        is_diagonal(law.covariance) for model in both(case) for law in observed_laws(case, model)
    )


@premise("every-variance-changes")
def every_variance_changes(case):
    """Each coordinate of M changes its variance in some observed environment."""
    anchor = case.model.law(case.anchor).covariance
    laws = observed_laws(case, case.model)
    return all_of(
        any_of(differ(law.covariance[i][i], anchor[i][i]) for law in laws) for i in nodes(case)
    )


@conjecture(
    Transport,
    [*RELATED, more_laws_than_concepts, uncorrelated, every_variance_changes],
    families=["gaussian"],
)
def nonstationary_variances_separate(case):
    """False: k + 1 diagonal Gaussians in which every variance changes make τ componentwise.

    The variances must also change in different proportions. Both models have N(0, I), N(0, 4I)
    and N(0, 9I) in the plane, and τ = R.
    """
    return in_group(case.tau, "componentwise")


@premise("centred-full-rank-modulation")
def centred_full_rank_modulation(case):
    """M's observed laws are centred and diagonal, with precision contrasts of rank k."""
    laws = observed_laws(case, case.model)
    rows = contrasts(case, lambda a: [case.model.law(a).precision[i][i] for i in nodes(case)])
    return all_of(
        has_rank(rows, case.space.dim),
        all_of(is_diagonal(law.covariance) for law in laws),
        all_of(equal(x, 0) for law in laws for x in law.mean),
    )


@conjecture(Transport, [*RELATED, centred_full_rank_modulation], families=["gaussian"])
def variance_modulation_gives_affine(case):
    """True: centred diagonal Gaussians with precision contrasts of rank k make τ affine.

    The potentials are preserved, and those of M′ are quadratic, so by the rank each τᵢ² is a
    quadratic polynomial. It is non-negative, and vanishes on the hypersurface τᵢ = 0, so it is the
    square of an affine function. τᵢ is smooth, and so is that function or its negative.
    """
    return in_group(case.tau, "affine")


# tilt


def tilt_contrasts(case):
    return contrasts(case, lambda a: case.model.indexing[a])


@premise("tilts-span")
def tilts_span(case):
    """The observed λ − λ₀ of M span ℝᵏ."""
    return has_rank(tilt_contrasts(case), case.space.dim)


@premise("tilts-miss-one-direction")
def tilts_miss_one_direction(case):
    """The observed λ − λ₀ of M span at least k − 1 dimensions."""
    return rank_at_least(tilt_contrasts(case), case.space.dim - 1)


@premise("quartic-base")
def quartic_base(case):
    """No factor of q is normal."""
    return fact(not any(factor.is_normal for factor in case.model.modulation.base))


@conjecture(Transport, [*RELATED, tilts_span], families=["tilt"])
def spanning_tilts_give_rigid(case):
    """False: with a shared base q and tilts that span ℝᵏ, τ is a rigid motion.

    τ need only be an affine symmetry of q. Take q ∝ exp(−c₀²/2 − c₁²/8) and τ(c) = (c₁/2, 2c₀).
    M has λ = (0, 0), (1, 0), (0, 1), and M′ has λ′ = (0, 0), (0, 1/2), (2, 0).
    """
    return in_group(case.tau, "rigid")


@conjecture(
    Transport,
    [*RELATED, several_concepts, quartic_base, tilts_miss_one_direction],
    families=["tilt"],
)
def one_tilt_fewer_gives_affine(case):
    """False: with a non-Gaussian base, k − 1 independent tilts make τ affine.

    Take q ∝ exp(−c₀⁴ − c₁⁴). M has λ = (0, 1), (1, 1), and M′ has λ′ = (0, 0), (1, 0). τ keeps c₀,
    and is in c₁ the quantile map from exp(−c⁴) to exp(c − c⁴). The first law is symmetric and the
    second is not, so that map is not affine.
    """
    return in_group(case.tau, "affine")


@conjecture(Transport, [*RELATED, quartic_base, tilts_span], families=["tilt"])
def quartic_base_gives_componentwise(case):
    """True: with quartic factors in q and tilts that span ℝᵏ, τ is componentwise.

    Each ⟨λ − λ₀, τ(c)⟩ is affine, so τ = Ac + b, and log q∘τ − log q is affine. The terms of
    degree 4 give Σᵢ aᵢ(Ac)ᵢ⁴ = Σᵢ aᵢcᵢ⁴, with every aᵢ < 0. For j ≠ m the coefficient of cⱼ²cₘ² is
    6 Σᵢ aᵢAᵢⱼ²Aᵢₘ² = 0, so each row of A has a single non-zero entry.
    """
    return in_group(case.tau, "componentwise")


# warped


def observed_factors(case):
    return [f for model in both(case) for law in observed_laws(case, model) for f in law.factors]


@premise("no-normal-source")
def no_normal_source(case):
    """No source of either model is normal in any observed environment."""
    return fact(not any(factor.is_normal for factor in observed_factors(case)))


@premise("more-than-2k-laws")
def more_than_2k_laws(case):
    """M has at least 2k + 1 distinct observed laws."""
    return fact(count_distinct(observed_laws(case, case.model)) > 2 * case.space.dim)


@conjecture(Transport, [*RELATED, no_normal_source, more_than_2k_laws], families=["warped"])
def non_gaussianity_replaces_variability(case):
    """False: 2k + 1 distinct environments of non-Gaussian sources make τ componentwise.

    In the plane, for a = 0, …, 4, M′ has the Johnson sources sinh(z) with z ~ N((5a, 0), I), and M
    has sinh(z) with z ~ N((3a, −4a), I). Then τ = sinh∘R∘asinh.
    """
    return in_group(case.tau, "componentwise")


@premise("logistic-with-distinct-ratios")
def logistic_with_distinct_ratios(case):
    """All sources are logistic, and one environment rescales each of M's by its own factor."""
    if any(f.shape != "logistic" or hasattr(f, "gamma") for f in observed_factors(case)):
        return fact(False)
    anchor = case.model.law(case.anchor).factors

    def separates(law):
        ratios = [f.scale / g.scale for f, g in zip(law.factors, anchor, strict=True)]
        return all_of(differ(x, y) for x, y in combinations([*ratios, 1], 2))

    return any_of(separates(law) for law in observed_laws(case, case.model))


@conjecture(Transport, [*RELATED, logistic_with_distinct_ratios], families=["warped"])
def two_logistic_segments_separate(case):
    """False: rescaling logistic sources by distinct factors in one segment makes τ componentwise.

    That holds for a linear τ only. Both models have centred logistic sources, with scales (1, 1)
    and then (2, 3). The potential Δ has its least value at 0 and closed level curves. The flow of
    (−∂₁Δ, ∂₀Δ)/p₀ keeps both laws, and for a short time it mixes the coordinates near 0.
    """
    return in_group(case.tau, "componentwise")


# ica


def lone_sources(case):
    """The non-Gaussian sources of M that some observed environment changes alone."""
    anchor = case.model.law(case.anchor).factors
    found = set()
    for law in observed_laws(case, case.model):
        changed = [i for i in nodes(case) if law.factors[i] != anchor[i]]
        if len(changed) == 1 and not anchor[changed[0]].is_normal:
            found.update(changed)
    return sorted(found)


@premise("some-source-changes-alone")
def some_source_changes_alone(case):
    """Some observed environment changes just one source of M, which is not normal."""
    return fact(bool(lone_sources(case)))


@conjecture(Transport, [*RELATED, several_concepts, some_source_changes_alone], families=["ica"])
def lone_changing_source_is_recovered(case):
    """False: a non-Gaussian source that changes while the others stay is recovered.

    M′ has N(0, I) and N((3/5, 4/5), I). With z = Rc, these become N(0, I) and N((1, 0), I). M has
    the sources (sinh z₀, z₁), of which only the first changes, and τ₀ = sinh((3c₀ + 4c₁)/5).
    """
    return all_of(recovered(case, i) for i in lone_sources(case))


@premise("normal-with-variability")
def normal_with_variability(case):
    """M's observed sources are normal, with natural-parameter contrasts of rank 2k."""
    if not all(f.is_normal for law in observed_laws(case, case.model) for f in law.factors):
        return fact(False)
    rows = contrasts(
        case, lambda a: [x for f in case.model.law(a).factors for x in f.coefficients[1:3]]
    )
    return has_rank(rows, 2 * case.space.dim)


@conjecture(Transport, [*RELATED, normal_with_variability], families=["ica"])
def gaussian_sources_give_affine(case):
    """False: if the true sources are Gaussian and meet variability, τ is affine.

    The candidate's sources need not be Gaussian. M has the log-density −c₀² − c₁² at the anchor,
    and four more environments add c₀, c₁, −c₀² and −c₁² to it in turn. M′ has sinh of those
    sources, and τ is asinh in each coordinate.
    """
    return in_group(case.tau, "affine")


# ivae


@premise("l-one-short")
def l_one_short(case):
    """Both models have 2k statistics, and contrasts of θ of rank at least 2k − 1."""
    size = 2 * case.space.dim
    thetas = [{a: model.indexing[a].natural for a in case.observed} for model in both(case)]
    if any(len(theta) != size for each in thetas for theta in each.values()):
        return fact(False)
    return all_of(rank_at_least(contrasts(case, each.get), size - 1) for each in thetas)


@conjecture(Transport, [*RELATED, several_concepts, l_one_short], families=["ivae"])
def ivae_needs_one_environment_fewer(case):
    """False: with 2k statistics, 2k affinely independent values of θ make τ componentwise.

    Both models have T = (c₀, c₁, c₀², c₁²) and a flat Q. M′ has θ = (0, 0, −1, −1), (5, 0, −1, −1),
    (0, 5, −1, −1) and (0, 0, −2, −2), whose contrasts have rank 3. Every law is a round Gaussian,
    so τ = R fits, with (3, −4) and (4, 3) for the linear terms of M.
    """
    return in_group(case.tau, "componentwise")


# linear-crl


@premise("hard-on-all-but-the-root")
def hard_on_all_but_the_root(case):
    """Each graph has one root, and every other node has a hard intervention of its own."""

    def covered(model):
        inner = [i for i in nodes(case) if graph(case, model).parents[i]]
        return len(inner) == case.space.dim - 1 and all(
            alone_on(case, model, i, ["hard"]) for i in inner
        )

    return fact(all(covered(model) for model in both(case)))


@conjecture(
    Transport, [*RELATED, several_concepts, hard_on_all_but_the_root], families=["linear-crl"]
)
def root_needs_no_intervention(case):
    """False: hard interventions on all nodes but the only root make τ a scaled permutation.

    The noise is normal. In both models B has rows (1, 0) and (−4/5, 3/5), and the intervention on
    node 1 makes B = I. The reflection τ with rows (−4/5, 3/5) and (3/5, 4/5) keeps N(0, I). It also
    keeps the anchor's law, since Bτ is B with its rows exchanged.
    """
    return in_group(case.tau, "scaled-permutation")


@premise("non-gaussian-noise")
def non_gaussian_noise(case):
    """The noise is not normal."""
    return fact(case.model.modulation.noise != "normal")


@conjecture(
    Transport,
    [*RELATED, non_gaussian_noise, one_graph_for_both, each_node_targeted_alone],
    families=["linear-crl"],
)
def non_gaussian_noise_makes_soft_enough(case):
    """False: with non-Gaussian noise and a known graph, soft interventions identify the concepts.

    M has rows (1, 0) and (−1, 1). One environment makes the first (2, 0), and another makes the
    second (−1, 2). With τ(c) = (c₀, 2c₀ + c₁), M′ has B′ = Bτ: the same first rows, and (1, 1) and
    (3, 2) for the second. Both graphs are 0 → 1, and the noise may have any shape.
    """
    return in_group(case.tau, "scaled-permutation")


# gaussian-crl


@premise("shift-on-each-node")
def shift_on_each_node(case):
    """In both models, each node has a shift intervention of its own."""
    return fact(
        all(alone_on(case, model, i, ["shift"]) for model in both(case) for i in nodes(case))
    )


@conjecture(
    Transport, [*RELATED, one_graph_for_both, shift_on_each_node], families=["gaussian-crl"]
)
def shifts_keep_the_causal_order(case):
    """False: with a known graph and a shift on each node, τ mixes a node only with its ancestors.

    Both models have B with rows (1, 0) and (−1, 1). M has η = 0, e₀, e₁, and M′ has η = 0, e₁, e₀.
    With P the exchange of the two noises, τ = B⁻¹PB = (c₁ − c₀, c₁). The root of M reads both
    inputs, however they are labelled.
    """
    return in_group(case.tau, "permuted-triangular", dag=graph(case, case.model))


@premise("each-node-among-hard-targets")
def each_node_among_hard_targets(case):
    """In both models, each node is a hard target of some environment, perhaps with others."""
    return fact(
        all(
            any(interventions(case, model, a).get(i) == "hard" for a in case.observed)
            for model in both(case)
            for i in nodes(case)
        )
    )


@conjecture(
    Transport,
    [*RELATED, more_laws_than_concepts, each_node_among_hard_targets],
    families=["gaussian-crl"],
)
def multi_node_interventions_give_affine(case):
    """False: k hard interventions that cover the nodes make τ affine, even with several targets.

    Both models have two nodes and no edge, with B = I, 2I and 3I and η = 0. Each intervention is
    hard on both nodes. All three laws are round and centred, so a twist keeps them.
    """
    return in_group(case.tau, "affine")


# score-crl


@premise("two-of-any-kind-on-each-node")
def two_of_any_kind_on_each_node(case):
    """In both models, each node is the only target of two environments with distinct laws."""
    return fact(
        all(
            count_distinct(model.law(a) for a in alone_on(case, model, i)) >= 2
            for model in both(case)
            for i in nodes(case)
        )
    )


@conjecture(
    Transport, [*RELATED, one_graph_for_both, two_of_any_kind_on_each_node], families=["score-crl"]
)
def soft_pairs_replace_hard_pairs(case):
    """False: with a known graph, two interventions of any kind on each node make τ componentwise.

    With normal noise, M has c₀ = s₀ε₀ and c₁ = c₀ + s₁ε₁, and M′ has c₁ = 2c₀ + s₁ε₁ instead. In
    both, (s₀, s₁) = (1, 1), (2, 1), (3, 1), (1, 2), (1, 3). Then τ(c) = (c₀, c₁ − c₀).
    """
    return in_group(case.tau, "componentwise")


def cut_nodes(case):
    """The nodes of M that lose their parents in an environment with one hard target in each."""
    hard = {a for j in nodes(case) for a in alone_on(case, case.other, j, ["hard"])}
    return [
        i
        for i in nodes(case)
        if graph(case, case.model).parents[i]
        and hard.intersection(alone_on(case, case.model, i, ["hard"]))
    ]


@premise("some-node-is-cut")
def some_node_is_cut(case):
    """Some environment is one hard intervention in both models, and cuts an edge of M."""
    return fact(bool(cut_nodes(case)))


@conjecture(Transport, [*RELATED, some_node_is_cut], families=["score-crl"])
def one_hard_intervention_recovers_its_target(case):
    """False: one hard intervention that cuts a node off from its parents recovers that node.

    With normal noise, both models have c₀ = ε₀ and 3c₁/5 = 4c₀/5 + ε₁, and then c₁ = ε₁. The
    reflection τ(c) = (3c₁ − 4c₀, 3c₀ + 4c₁)/5 exchanges ε₀ and ε₁ at the anchor, and keeps N(0, I).
    Its second coordinate reads both inputs.
    """
    return all_of(recovered(case, i) for i in cut_nodes(case))


# nonparametric-crl


@premise("heteroscedastic")
def heteroscedastic(case):
    """At the anchor each model has an edge, and no node with a parent has additive noise."""

    def holds(model):
        members = model.indexing[case.anchor].members
        inner = [i for i in nodes(case) if graph(case, model).parents[i]]
        return bool(inner) and not any(members[i].is_additive for i in inner)

    return fact(all(holds(model) for model in both(case)))


@conjecture(
    Transport,
    [*RELATED, heteroscedastic, each_node_targeted_alone],
    families=["nonparametric-crl"],
)
def heteroscedastic_noise_makes_soft_enough(case):
    """False: with heteroscedastic mechanisms, any intervention on each node makes τ componentwise.

    M has c₀ = s₀ε₀ and c₁ = c₀ + s₁ε₁·exp(c₀/(1 + c₀²)), and M′ has 2c₀ for the mean of c₁. In
    both, (s₀, s₁) = (1, 1), (2, 1), (1, 2). Then τ(c) = (c₀, c₁ − c₀).
    """
    return in_group(case.tau, "componentwise")


# perturbation


@conjecture(Transport, [*RELATED, more_laws_than_concepts], families=["perturbation"])
def distinct_perturbations_give_affine(case):
    """False: k perturbations with distinct non-zero effects make τ affine.

    The effects must be diverse too. With k = 3 and the labels 0, e₀, e₁, e₂, both models have W
    with columns (1, 0, 0), (2, 0, 0) and (3, 0, 0). τ keeps c₀ and twists the plane of c₁ and c₂.
    """
    return in_group(case.tau, "affine")


@premise("effects-miss-one-direction")
def effects_miss_one_direction(case):
    """The observed means of M affinely span at least k − 1 dimensions."""
    return rank_at_least(contrasts(case, lambda a: case.model.law(a).mean), case.space.dim - 1)


@conjecture(Transport, [*RELATED, effects_miss_one_direction], families=["perturbation"])
def one_perturbation_fewer_gives_rigid(case):
    """True: perturbations whose effects span k − 1 dimensions make τ a rigid motion.

    Centre both anchors. The potentials are affine in both models, so the projection of τ on the
    span is affine. It takes N(0, I) to a standard normal, so it is linear with orthonormal rows.
    On each line where that projection is constant, the last coordinate is a monotone map that
    keeps N(0, 1), so it is ± the identity. By continuity every line has the same sign.
    """
    return in_group(case.tau, "rigid")


# concept-conditioned


@premise("proper-mixture")
def proper_mixture(case):
    """The components of p have at least two distinct means."""
    return fact(count_distinct(case.model.modulation.base.means) >= 2)


@premise("directions-span")
def directions_span(case):
    """In both models, the atoms of the observed environments but the anchor span ℝᵏ."""

    def spans(model):
        others = [a for a in case.observed if model.law(a) != model.law(case.anchor)]
        rows = [atom.direction for a in others for atom in model.indexing[a].atoms]
        return has_rank(rows, case.space.dim) if rows else fact(False)

    return all_of(spans(model) for model in both(case))


@conjecture(
    Transport, [*RELATED, proper_mixture, directions_span], families=["concept-conditioned"]
)
def spanning_concepts_give_affine(case):
    """False: under a non-Gaussian p, conditioning on concepts that span ℝᵏ makes τ affine.

    p is the even mixture of N((±1, 0), I). In both models each environment conjoins the atoms e₀
    and e₁ at valuation 0, with sharpness 1 at the anchor and 2 in the other. The potential is a
    function of ‖c‖, so the flow of (−c₁, c₀)/p₀ keeps both laws. Only four affine maps do.
    """
    return in_group(case.tau, "affine")


# sparse-shift


def moved_axes(model, a):
    return [i for i, x in enumerate(model.law(a).move.shift) if x != 0]


@premise("single-axis-shifts")
def single_axis_shifts(case):
    """Each observed shift of both models moves at most one axis, and one of M's moves one."""
    return fact(
        all(len(moved_axes(model, a)) <= 1 for model in both(case) for a in case.observed)
        and any(moved_axes(case.model, a) for a in case.observed)
    )


@conjecture(Transport, [*RELATED, single_axis_shifts], families=["sparse-shift"])
def shifted_coordinate_is_recovered(case):
    """False: under one-sparse shifts, each coordinate that is shifted is recovered.

    A shift fixes a column of σ, and not a row. Both models have δ = (0, 0) and (1, 0) in the
    plane, with σ(u) = (u₀ + u₁, u₁). U′ is any mixture of two Gaussians, and U = σU′.
    """
    shifted = {i for a in case.observed for i in moved_axes(case.model, a)}
    return all_of(recovered(case, i) for i in sorted(shifted))


# group-action


@premise("known-irreducible-action")
def known_irreducible_action(case):
    """U lies in the plane, both models have the same R(g), and some R(g) has order above 2."""
    if case.space.dim != 4:
        return fact(False)
    ours, theirs = ([law.move.matrix for law in observed_laws(case, m)] for m in both(case))

    def square(r):
        return [[r[i][0] * r[0][j] + r[i][1] * r[1][j] for j in range(2)] for i in range(2)]

    return all_of(equal(ours, theirs), any_of(differ(square(r), [[1, 0], [0, 1]]) for r in ours))


@conjecture(Transport, [*RELATED, known_irreducible_action], families=["group-action"])
def irreducible_action_disentangles(case):
    """False: a known irreducible action on the plane makes τ componentwise.

    Over the reals, Schur's lemma allows more than scalars. The cyclic group of order 4 acts by
    quarter turns in both models, and σ(u) = (u₀ − u₁, u₀ + u₁) commutes with them. U′ is any
    mixture of two Gaussians, and U = σU′.
    """
    return in_group(case.tau, "componentwise")
