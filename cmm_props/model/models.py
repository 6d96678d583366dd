"""Definition 1: a concept modulation model (Q, B, K). Definition 7: its attribute potentials."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from cmm_props.arithmetic import dual
from cmm_props.arithmetic.approximate.batched import Array, floats, real_points
from cmm_props.arithmetic.approximate.overflow import without_nan
from cmm_props.arithmetic.base import Number, Point
from cmm_props.arithmetic.rationals import Vector
from cmm_props.errors import InputError, Unsupported
from cmm_props.model import arrays
from cmm_props.model.caching import cached_property
from cmm_props.model.laws.base import Categorical, Law
from cmm_props.model.laws.expectations import expectation
from cmm_props.model.mixings import features, moments
from cmm_props.model.mixings.base import Mixing, StochasticMixing
from cmm_props.model.modulations import Indexing, Modulation
from cmm_props.model.spaces import Atoms, Concept, Space
from cmm_props.model.values import Value

_WHOLE = (int, np.integer)


class Samples(NamedTuple):
    """Rows that correspond, from several attributes."""

    features: Array
    labels: Array
    """The attribute of each row."""
    concepts: Array


class Model(Value):
    """attribute → modulator → concept → feature. Attributes are numbered from 0."""

    indexing: Indexing
    modulation: Modulation
    mixing: Mixing

    def validate(self) -> None:
        if not self.indexing:
            raise InputError("a model needs at least one attribute")
        for modulator in self.indexing:
            self.modulation.check(modulator)
        if not self.mixing.acts_on(self.space):
            raise InputError(f"the mixing {self.mixing!r:.200} does not act on {self.space!r:.200}")

    @property
    def space(self) -> Space:
        return self.modulation.space

    @cached_property
    def laws(self) -> tuple[Law, ...]:
        """Q̄ = BQ: the concept law at each attribute."""
        return tuple(map(self.modulation.law, self.indexing))

    def law(self, attribute: int) -> Law:
        if not isinstance(attribute, _WHOLE) or not 0 <= attribute < len(self.indexing):
            raise InputError(f"no attribute {attribute!r}: there are 0 to {len(self.indexing) - 1}")
        return self.laws[attribute]

    def identifiable_up_to(self, observed: Iterable[int] | None = None) -> str:
        """A group, by its name in `align`, that holds every τ to a model with the same features.

        It is what the family's theorem gives from the `observed` attributes, by default all, for
        the family's injective mixings. It is computed from the parameters. Where the theorem's
        premises fail, it is the group that the mixings alone leave, such as "diffeomorphism".
        """
        return self.modulation.identifiable_up_to(
            [self.indexing[a] for a in self._attributes(observed)]
        )

    def _attributes(self, given: Iterable[int] | None) -> list[int]:
        if given is None:
            return list(range(len(self.indexing)))
        if not isinstance(given, Iterable) or not (attributes := list(given)):
            raise InputError(f"expected a list of attributes, got {given!r:.60}")
        for attribute in attributes:
            self.law(attribute)
        return attributes

    # For statements: c is the concept that `almost_everywhere` passes.

    def masses(self, attribute: int) -> Vector:
        """Q̄(c | a) for each atom c of a finite space."""
        law = self.law(attribute)
        if not isinstance(law, Categorical):
            raise Unsupported("only a model on a finite space has masses")
        return law.masses

    def feature_masses(self, attribute: int) -> Vector:
        """P(x | a) for each value x of the features, on a finite space."""
        if not isinstance(self.mixing, StochasticMixing):
            raise Unsupported("only a model on a finite space has feature masses")
        return self.mixing.feature_masses(self.law(attribute))

    def expectation(self, attribute: int, function: Callable[[Any], Number]) -> Number:
        """E[function(C) | a], exactly, where `function` takes a concept as `almost_everywhere`'s.

        On ℝᵏ it must be a polynomial, as a Gaussian potential is. The law must be a Gaussian, a
        mixture of them or a paired one, or up to degree 2 any with rational moments.
        """
        return expectation(self.law(attribute), function)

    def log_density(self, c: Concept, attribute: int) -> Number:
        """log p(c | a), with respect to ν."""
        return self.laws[attribute].log_density(c)

    def potential(self, c: Any, attribute: int, anchor: int) -> Any:
        """Δ(a, a₀)(c) = log p(c | a) − log p(c | a₀). Also takes an array of concepts."""
        if isinstance(c, Concept):
            return self.log_density(c, attribute) - self.log_density(c, anchor)
        finite = isinstance(self.space, Atoms)
        concepts = np.asarray(c) if finite else real_points(c, self.space.dim)[0]
        # The two terms can be large and close, so float32 is rounded only after they cancel.
        narrow = concepts.dtype.kind == "f"
        wide = concepts.astype(np.float64, copy=False) if narrow else concepts
        with np.errstate(over="ignore", invalid="ignore"):
            delta = np.asarray(
                self.concept_log_prob(wide, attribute) - self.concept_log_prob(wide, anchor)
            )
            if not finite:
                delta = without_nan(
                    delta[..., None], wide, lambda x: [self.potential(x, attribute, anchor)]
                )[..., 0]
            return np.asarray(delta, dtype=concepts.dtype if narrow else None)

    def score(self, c: Any, attribute: int) -> Any:
        """∇ log p(c | a). Also takes an array of concepts."""
        if isinstance(self.space, Atoms):
            raise Unsupported("a model on a finite space has no score")
        if isinstance(c, Point):
            return dual.gradient(self.law(attribute).log_kernel, c)
        return self.law(attribute).scores(c)

    # For arrays.

    def sample_concepts(
        self,
        attribute: int,
        count: int,
        rng: np.random.Generator,
        *,
        dtype: DTypeLike = np.float64,
        exact_moments: bool = False,
        ddof: int = 1,
    ) -> Array:
        """An array of shape (count, dim), or on a finite space `count` atoms.

        With `exact_moments`, its mean and `np.cov(..., ddof=ddof)` are those of a Gaussian law.
        """
        arrays.require_sampling(count, rng)
        law = self.law(attribute)
        if exact_moments:
            return arrays.in_precision(moments.matched_concepts(law, count, rng, ddof), dtype)
        return arrays.in_precision(law.sample(count, rng), dtype)

    def sample(
        self,
        attribute: int,
        count: int,
        rng: np.random.Generator,
        *,
        dtype: DTypeLike = np.float64,
        exact_moments: bool = False,
        ddof: int = 1,
    ) -> Array:
        """Features, with their noise. `exact_moments` also needs an affine mixing."""
        arrays.require_sampling(count, rng)
        law = self.law(attribute)
        if exact_moments:
            drawn = moments.matched_features(law, self.mixing, count, rng, ddof)
        else:
            drawn = self.mixing.sample(law.sample(count, rng), rng)
        return arrays.in_precision(drawn, dtype)

    def sample_environments(
        self,
        count: int,
        rng: np.random.Generator,
        *,
        attributes: Iterable[int] | None = None,
        dtype: DTypeLike = np.float64,
    ) -> Samples:
        """(features, labels, concepts), with `count` rows from each attribute in turn."""
        chosen = self._attributes(attributes)
        concepts = np.concatenate([self.sample_concepts(a, count, rng) for a in chosen])
        return Samples(
            arrays.in_precision(self.mixing.sample(concepts, rng), dtype),
            np.repeat(np.array(chosen, dtype=np.int64), count),
            arrays.in_precision(concepts, dtype),
        )

    def concept_moments(self, attribute: int) -> tuple[Array, Array]:
        """The mean and covariance of a law that has exact ones, each correctly rounded."""
        mean, covariance = self.law(attribute).moments()
        return floats(mean), floats(covariance)

    def feature_moments(self, attribute: int) -> tuple[Array, Array]:
        """The mean and covariance of the features of such a law, under an affine mixing."""
        return moments.feature_moments(self.law(attribute), self.mixing)

    def feature_precision(self, attribute: int) -> Array:
        """The pseudo-inverse of that covariance of the features, correctly rounded."""
        return features.precision(self.law(attribute), self.mixing)

    def feature_score(self, x: Any, attribute: int) -> Array:
        """∇ log p(x | a), for the density on the image of the mixing, and tangent to that image."""
        return features.scores(self.law(attribute), self.mixing, x)

    def mix(self, concepts: Any) -> Array:
        """g(c), without noise. On a finite space, the rows K(· | c)."""
        return self.mixing.mix(concepts)

    def concept_log_prob(self, concepts: Any, attribute: int) -> Array:
        return self.law(attribute).log_prob(concepts)
