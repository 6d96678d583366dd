"""Transitions of concept space. τ takes the other model's concepts to the model's."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from cmm_props.arithmetic import dual, linear, polynomials
from cmm_props.arithmetic.approximate.batched import Array, batch
from cmm_props.arithmetic.base import Number, Point, Undecidable
from cmm_props.arithmetic.polynomials import Polynomial
from cmm_props.arithmetic.rationals import ZERO, Vector, show
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.arithmetic.statements import Statement, all_of, fact, implies, negation, positive
from cmm_props.errors import InputError
from cmm_props.model.arrays import atoms
from cmm_props.model.caching import cached_property
from cmm_props.model.notation import text
from cmm_props.model.spaces import Atoms, Concept, Space
from cmm_props.model.transitions.layers import Affine, Componentwise, Layer
from cmm_props.model.values import Value

MAX_VERSIONS = 8000


class Transition(Value):
    """An invertible map of concept space. `tau @ sigma` is τ∘σ."""

    def __call__(self, c: Any) -> Any:
        raise NotImplementedError

    def __matmul__(self, earlier: Self) -> Self:
        raise NotImplementedError

    def _require_composable(self, earlier: object, kind: type) -> None:
        if not isinstance(earlier, kind):
            raise InputError(
                f"@ composes two maps of one space, and got {type(earlier).__name__}. "
                "To apply a map to points, call it: tau(z)"
            )

    def kinds(self) -> set[str]:
        """Words by which a pass says what it covered."""
        return {"identity" if self.is_identity() else type(self).__name__.lower()}

    @property
    def closed_form(self) -> bool:
        return True

    def inverse(self) -> Self:
        raise NotImplementedError

    def is_identity(self) -> bool:
        raise NotImplementedError

    def acts_on(self, space: Space) -> bool:
        raise NotImplementedError

    def is_automorphism(self, space: Space) -> Statement:
        """τ ∈ Aut_ν: it preserves null sets in both directions."""
        raise NotImplementedError

    def log_r(self, space: Space, c: Concept) -> Number:
        """log r(c), where r = d(T_τ⁻¹ ν)/dν."""
        raise NotImplementedError


class Permutation(Transition):
    """c ↦ images[c], on a finite space."""

    images: tuple[int, ...]

    def validate(self) -> None:
        if sorted(self.images) != list(range(len(self.images))):
            raise InputError(f"τ is singular: {show(self.images):.200} is not a permutation")

    @staticmethod
    def almost(images: Iterable[int]) -> "Permutation":
        """The map with these images, which may repeat."""
        images = tuple(images)
        return (Permutation if len(set(images)) == len(images) else AlmostPermutation)(images)

    def push(self, masses: Sequence[Number]) -> Vector:
        """T_τ μ."""
        moved: dict[int, Number] = {}
        for image, mass in zip(self.images, masses, strict=True):
            moved[image] = moved[image] + mass if image in moved else mass
        return tuple(moved.get(c, ZERO) for c in range(len(masses)))

    def __call__(self, c: Any) -> Any:
        if isinstance(c, int):
            return self.images[c]
        return np.array(self.images)[atoms(c, len(self.images))]

    def __matmul__(self, earlier: "Permutation") -> "Permutation":
        self._require_composable(earlier, Permutation)
        if len(self.images) != len(earlier.images):
            raise InputError(
                f"cannot compose maps of {len(self.images)} and {len(earlier.images)} atoms"
            )
        return self.almost(self.images[c] for c in earlier.images)

    def inverse(self) -> "Permutation":
        """Where images repeat, the inverse on the cycles. They hold every atom that is not null."""
        cycles = set(self.images)
        while len(smaller := {self.images[c] for c in cycles}) < len(cycles):
            cycles = smaller
        back = {self.images[c]: c for c in cycles}
        return Permutation(tuple(back.get(c, c) for c in range(len(self.images))))

    def is_identity(self) -> bool:
        return all(c == image for c, image in enumerate(self.images))

    def acts_on(self, space: Space) -> bool:
        return isinstance(space, Atoms) and space.dim == len(self.images)

    def is_automorphism(self, space: Space) -> Statement:
        assert isinstance(space, Atoms)
        charged, images = list(map(positive, space.weights)), self.images
        merged = (
            pair for pair in combinations(range(space.dim), 2) if images[pair[0]] == images[pair[1]]
        )
        return all_of(
            (implies(charged[c], charged[image]) for c, image in enumerate(images) if c != image),
            (negation(all_of(charged[c], charged[d])) for c, d in merged),
        )

    def log_r(self, space: Space, c: Concept) -> Number:
        assert isinstance(space, Atoms) and isinstance(c, int)
        return LogRatio(space.weights[self.images[c]], space.weights[c])

    def as_text(self) -> str:
        """In cycles, so that (0 1) swaps the concepts 0 and 1."""
        cycles, seen = "", set[int]()
        for start in range(len(self.images)):
            cycle, c = [], start
            while c not in seen:
                seen.add(c)
                cycle.append(c)
                c = self.images[c]
            cycles += f"({' '.join(map(str, cycle))})" if len(cycle) > 1 else ""
        return cycles or "id"


class AlmostPermutation(Permutation):
    """A map of a finite space whose images repeat. Aut_ν is defined up to null sets, so it may send
    a null atom anywhere. Whether only null atoms merge is for `is_automorphism` to say.
    """

    def validate(self) -> None:
        if not set(self.images) < set(range(len(self.images))):
            raise InputError(f"τ = {show(self.images):.200} must repeat an atom, and name no other")

    def kinds(self) -> set[str]:
        return {"merging null atoms"}

    def as_text(self) -> str:
        return f"({', '.join(f'{c} ↦ {image}' for c, image in enumerate(self.images))})"


def versions(tau: Transition, space: Space, among: Container[int] | None = None) -> Iterator[Any]:
    """τ, and then every map that differs from it only on null atoms, or only on those `among`."""
    yield tau
    if isinstance(tau, Permutation) and isinstance(space, Atoms):
        null = [c for c in space.null_atoms if among is None or c in among]
        if space.dim ** len(null) > MAX_VERSIONS:
            raise Undecidable(f"τ can send the null atoms in more than {MAX_VERSIONS:,} ways")
        for images in product(range(space.dim), repeat=len(null)):
            moved = dict(zip(null, images, strict=True))
            if (version := tuple(moved.get(c, x) for c, x in enumerate(tau.images))) != tau.images:
                yield tau.almost(version)


class Diffeomorphism(Transition):
    """A map of ℝ^dim: its layers, applied first to last. Neighbours that merge are merged.

    Methods take a `Point`, or an array of shape (..., dim).
    """

    dim: int
    layers: tuple[Layer, ...] = ()

    def validate(self) -> None:
        if self.dim < 1:
            raise InputError(f"the dimension must be at least 1, not {self.dim}")
        word: list[Layer] = []
        for layer in self.layers:
            if not layer.fits(self.dim):
                raise InputError(f"{layer!r:.200} does not act on dimension {self.dim}")
            while word and (merged := word[-1].then(layer)) is not None:
                word.pop()
                layer = merged
            if not layer.is_identity():
                word.append(layer)
        self.normalise(layers=tuple(word))

    @overload
    def __call__(self, c: Point) -> Point: ...
    @overload
    def __call__(self, c: ArrayLike) -> Array: ...
    def __call__(self, c: Any) -> Any:
        if isinstance(c, Point):
            return c.of(self, Diffeomorphism._path)[-1] if self.layers else c
        ar, point = batch(c, self.dim)
        return ar.gather(self(point))

    def log_abs_det(self, c: Any) -> Any:
        """log |det J(c)|."""
        if not isinstance(c, Point):
            ar, point = batch(c, self.dim)
            return ar.gather(self.log_abs_det(point))
        return c.of(self, Diffeomorphism._log_abs_det)

    def _log_abs_det(self, c: Point) -> Number:
        steps = zip(self.layers, (c, *self.path(c)), strict=False)
        terms = [layer.log_abs_det(point) for layer, point in steps]
        return sum(terms[1:], terms[0]) if terms else c.ar.number(ZERO)

    def jacobian(self, c: Any) -> Any:
        """J[..., i, j] = ∂τ_i/∂c_j."""
        if isinstance(c, Point):
            return c.once(self, "jacobian", lambda: dual.jacobian(lambda x: self(x).coordinates, c))
        ar, point = batch(c, self.dim)
        return ar.gather(self.jacobian(point))

    def path(self, c: Point) -> Sequence[Point]:
        """The image of c after each layer."""
        return c.of(self, Diffeomorphism._path)

    def _path(self, c: Point) -> Sequence[Point]:
        points = [c]
        for layer in self.layers:
            points.append(layer.moved(points[-1]))
        return points[1:]

    def __matmul__(self, earlier: Self) -> Self:
        self._require_composable(earlier, Diffeomorphism)
        if self.dim != earlier.dim:
            raise InputError(f"cannot compose maps of dimensions {self.dim} and {earlier.dim}")
        return type(self)(self.dim, earlier.layers + self.layers)

    @cached_property
    def _inverse(self) -> Any:
        layers = tuple([layer.inverse() for layer in reversed(self.layers)])
        if len(layers) == 1:  # which has no neighbour to merge with
            return self.unchecked(dim=self.dim, layers=layers)
        return type(self)(self.dim, layers)

    def kinds(self) -> set[str]:
        return {type(layer).__name__.lower() for layer in self.layers} or {"identity"}

    @cached_property
    def closed_form(self) -> bool:
        return all(layer.closed_form for layer in self.layers)

    def inverse(self) -> Self:
        inverse: Self = self._inverse
        return inverse

    def is_identity(self) -> bool:
        return not self.layers

    def acts_on(self, space: Space) -> bool:
        return not isinstance(space, Atoms) and space.dim == self.dim

    def is_automorphism(self, space: Space) -> Statement:
        return fact(True, "a diffeomorphism preserves Lebesgue null sets")

    def log_r(self, space: Space, c: Concept) -> Number:
        return self.log_abs_det(c)

    def pushed(self, exponent: Polynomial) -> Polynomial:
        """The exponent of the law of τ(C), where C ∝ exp(exponent). May raise `Undecidable`."""
        for layer in self.layers:
            exponent = layer.pushed(exponent, self.dim)
        return polynomials.without_constant(exponent)

    def as_affine(self) -> Affine | None:
        """The one affine layer that this word is, if it is."""
        return self._affine

    @cached_property
    def _affine(self) -> Affine | None:
        if not self.layers:
            return Affine.linear(linear.identity(self.dim))
        only = self.layers[0]
        return only if len(self.layers) == 1 and isinstance(only, Affine) else None

    def axes(self) -> list[tuple[int, bool]] | None:
        """For a word of componentwise layers: each output's input, and whether it increases."""
        axes = [(i, True) for i in range(self.dim)]
        for layer in self.layers:
            if isinstance(layer, Affine):
                used = [[(j, x > 0) for j, x in enumerate(row) if x] for row in layer.matrix]
                if any(len(row) != 1 for row in used):
                    return None
                axes = [(axes[j][0], axes[j][1] == rising) for ((j, rising),) in used]
            elif not isinstance(layer, Componentwise):
                return None
        return axes

    def as_text(self) -> str:
        return ", then ".join(map(text, self.layers)) or "id"
