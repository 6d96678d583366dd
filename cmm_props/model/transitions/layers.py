"""The layers that transitions of ℝᵏ are words in. Those here have closed forms."""

import math
from typing import Any, ClassVar, Self

from flint import fmpq, fmpq_mat

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.base import Arithmetic, Number, Point, Undecidable
from cmm_props.arithmetic.polynomials import Polynomial
from cmm_props.arithmetic.quadratics import AffinePoint
from cmm_props.arithmetic.rationals import ONE, ZERO, Matrix, Vector, show, to_float
from cmm_props.errors import InputError, unknown
from cmm_props.model.caching import cached_property
from cmm_props.model.notation import coordinates, polynomial_text, subscript, text, vector_text
from cmm_props.model.values import Value


class Layer(Value):
    """A diffeomorphism of ℝᵏ."""

    closed_form: ClassVar[bool] = True

    def fits(self, dim: int) -> bool:
        raise NotImplementedError

    def apply(self, c: Point) -> list[Number]:
        raise NotImplementedError

    def moved(self, c: Point) -> Point:
        return Point(c.ar, self.apply(c))

    def log_abs_det(self, c: Point) -> Number:
        """log |det J(c)|. Layers preserve volume unless they say otherwise."""
        return c.ar.number(ZERO)

    def inverse(self) -> "Layer":
        raise NotImplementedError

    def is_identity(self) -> bool:
        raise NotImplementedError

    def pushed(self, exponent: Polynomial, dim: int) -> Polynomial:
        """The exponent of the law of layer(C), up to a constant, where C ∝ exp(exponent)."""
        raise Undecidable(f"{type(self).__name__} takes this law to no known closed form")

    def carry(self, law: Any) -> Any:
        """For a layer with no closed form: the law of layer(C). May raise `Undecidable`."""
        raise NotImplementedError

    def then(self, later: "Layer") -> "Layer | None":
        """later∘self as one layer, if there is one."""
        return None


def _with_transpose(block: fmpq_mat) -> tuple[fmpq_mat, fmpq_mat]:
    unshifted, last = block.transpose(), block.nrows() - 1
    for i in range(last):
        unshifted[last, i] = ZERO
    return block, unshifted


class Affine(Layer):
    """c ↦ matrix·c + shift."""

    matrix: Matrix
    shift: Vector

    def validate(self) -> None:
        size = len(self.shift)
        if size == 0 or linear.shape(self.matrix) != (size, size):
            raise InputError(f"the matrix {show(self.matrix):.200} must be {size} × {size}")
        if self.determinant == 0:
            raise InputError(f"τ is singular: {show(self.matrix):.200} has determinant 0")

    @classmethod
    def linear(cls, matrix: Matrix) -> Self:
        return cls(matrix, (ZERO,) * len(matrix))

    @cached_property
    def determinant(self) -> fmpq:
        return self.blocks[0].det()

    @cached_property
    def blocks(self) -> tuple[fmpq_mat, fmpq_mat]:
        """[[matrix, shift], [0, 1]] and [[matrixᵀ, 0], [0, 1]]."""
        return _with_transpose(linear.bordered(self.matrix, self.shift))

    @cached_property
    def components(self) -> tuple[Polynomial, ...]:
        return polynomials.affine(self.matrix, self.shift)

    def image(self, vector: Vector) -> Vector:
        return linear.add(linear.apply(self.matrix, vector), self.shift)

    def fits(self, dim: int) -> bool:
        return len(self.shift) == dim

    def apply(self, c: Point) -> list[Number]:
        return [c.polynomial(terms) for terms in self.components]

    def moved(self, c: Point) -> Point:
        return c.mapped(self.blocks[0]) if type(c) is AffinePoint else super().moved(c)

    def log_abs_det(self, c: Point) -> Number:
        return c.ar.of(self, Affine._log_abs_det)

    def _log_abs_det(self, ar: Arithmetic) -> Number:
        return ar.affine_in_logs(ZERO, ((ONE, self.determinant),))

    @cached_property
    def _inverse(self) -> "Affine":
        block = self.blocks[0].inv()
        matrix, shift = linear.unbordered(block)
        return Affine.unchecked(matrix=matrix, shift=shift, blocks=_with_transpose(block))

    def inverse(self) -> "Affine":
        return self._inverse

    def is_identity(self) -> bool:
        return not any(self.shift) and self.matrix == linear.identity(len(self.shift))

    def then(self, later: Layer) -> Layer | None:
        if not isinstance(later, Affine):
            return None
        return Affine(linear.multiply(later.matrix, self.matrix), later.image(self.shift))

    def as_text(self) -> str:
        formula = f"c ↦ {vector_text([polynomial_text(terms) for terms in self.components])}"
        name = self._name()
        return f"{formula}, {name}{' and a shift' if any(self.shift) else ''}" if name else formula

    def _name(self) -> str:
        """Of an orthogonal matrix, which its entries would not give away."""
        size, matrix = len(self.shift), self.matrix
        one = linear.identity(size)
        if size == 1 or matrix == one or linear.multiply(matrix, linear.transpose(matrix)) != one:
            return ""
        if all(x in (0, 1) for row in matrix for x in row):
            return "a permutation of the coordinates"
        if self.determinant < 0:
            return "a reflection" if size == 2 else "a rotation with a reflection"
        if size > 2:
            return "a rotation"
        degrees = math.degrees(math.atan2(to_float(matrix[1][0]), to_float(matrix[0][0])))
        about = "about " if matrix[0][0] * matrix[1][0] else ""
        return f"a rotation by {about}{degrees:.3g} degrees".replace("-", "−")

    def pushed(self, exponent: Polynomial, dim: int) -> Polynomial:
        return polynomials.compose([exponent], self.inverse().components, dim)[0]


class Shear(Layer):
    """Adds to coordinate `target` a polynomial in the other coordinates."""

    target: int
    polynomial: Polynomial

    def validate(self) -> None:
        if not self.polynomial:
            return
        dim = len(self.polynomial[0][0])
        if not 0 <= self.target < dim:
            raise InputError(f"a shear in dimension {dim} has no coordinate {self.target}")
        self.normalise(polynomial=polynomials.canonical(self.polynomial, dim))
        if any(exponents[self.target] for exponents, _ in self.polynomial):
            raise InputError(f"the shear of coordinate {self.target} must not depend on it")

    def fits(self, dim: int) -> bool:
        return all(len(exponents) == dim for exponents, _ in self.polynomial)

    def apply(self, c: Point) -> list[Number]:
        moved = list(c.coordinates)
        moved[self.target] = c[self.target] + c.polynomial(self.polynomial)
        return moved

    def inverse(self) -> Layer:
        return Shear(self.target, tuple((exponents, -x) for exponents, x in self.polynomial))

    def is_identity(self) -> bool:
        return not self.polynomial

    def then(self, later: Layer) -> Layer | None:
        if isinstance(later, Shear) and later.target == self.target:
            return Shear(self.target, self.polynomial + later.polynomial)
        return None

    def as_text(self) -> str:
        c = coordinates(len(self.polynomial[0][0]) if self.polynomial else self.target + 1)
        c[self.target] += f" + {polynomial_text(self.polynomial)}".replace("+ −", "− ", 1)
        return f"c ↦ {vector_text(c)}"

    def pushed(self, exponent: Polynomial, dim: int) -> Polynomial:
        """Each line along `target` slides within itself."""
        back = list(polynomials.affine(linear.identity(dim), (ZERO,) * dim))
        back[self.target] += tuple((powers, -x) for powers, x in self.polynomial)
        return polynomials.compose([exponent], back, dim)[0]


_INVERSES = {"identity": "identity", "sinh": "asinh", "asinh": "sinh"}


class Componentwise(Layer):
    """Applies to each coordinate an increasing function: identity, sinh or asinh."""

    functions: tuple[str, ...]

    def validate(self) -> None:
        for name in self.functions:
            if name not in _INVERSES:
                raise unknown("function", name, _INVERSES)

    def fits(self, dim: int) -> bool:
        return len(self.functions) == dim

    def apply(self, c: Point) -> list[Number]:
        return [
            x if name == "identity" else c.ar.function(name, x)
            for name, x in zip(self.functions, c.coordinates, strict=True)
        ]

    def log_abs_det(self, c: Point) -> Number:
        total = c.ar.number(ZERO)
        for name, x in zip(self.functions, c.coordinates, strict=True):
            if name == "sinh":
                total = total + c.ar.log_cosh(x)
            elif name == "asinh":
                total = total - c.ar.log_hypot(x)
        return total

    def inverse(self) -> Layer:
        return Componentwise(tuple(_INVERSES[name] for name in self.functions))

    def is_identity(self) -> bool:
        return set(self.functions) == {"identity"}

    def then(self, later: Layer) -> Layer | None:
        if not isinstance(later, Componentwise):
            return None
        merged = []
        for first, second in zip(self.functions, later.functions, strict=True):
            if first == second != "identity":
                return None
            cancels = _INVERSES[first] == second
            merged.append("identity" if cancels else first if second == "identity" else second)
        return Componentwise(tuple(merged))

    def as_text(self) -> str:
        pairs = zip(self.functions, coordinates(len(self.functions)), strict=True)
        return "c ↦ " + vector_text([x if f == "identity" else f"{f}({x})" for f, x in pairs])


class LeakyRelu(Layer):
    """Multiplies each negative coordinate by `slope`. It is smooth almost everywhere."""

    slope: fmpq

    def validate(self) -> None:
        if self.slope <= 0:
            raise InputError(f"a leaky ReLU needs a positive slope, not {self.slope}")

    def fits(self, dim: int) -> bool:
        return True

    def _slopes(self, c: Point) -> list[Number]:
        steps, slope = map(c.ar.step, c.coordinates), c.ar.number(self.slope)
        return [step + slope * (1 - step) for step in steps]

    def apply(self, c: Point) -> list[Number]:
        return [x * slope for x, slope in zip(c.coordinates, self._slopes(c), strict=True)]

    def log_abs_det(self, c: Point) -> Number:
        return sum(map(c.ar.log, self._slopes(c)), c.ar.number(ZERO))

    def inverse(self) -> Layer:
        return LeakyRelu(1 / self.slope)

    def is_identity(self) -> bool:
        return self.slope == 1

    def then(self, later: Layer) -> Layer | None:
        return LeakyRelu(self.slope * later.slope) if isinstance(later, LeakyRelu) else None


class Twist(Layer):
    """Turns the plane of two coordinates by the angle 2·arctan(rate·r²), at radius r in it."""

    first: int
    second: int
    rate: fmpq

    def validate(self) -> None:
        if not 0 <= self.first < self.second:
            raise InputError(f"a twist needs 0 ≤ first < second, not {self.first}, {self.second}")

    def fits(self, dim: int) -> bool:
        return self.second < dim

    def apply(self, c: Point) -> list[Number]:
        x, y = c[self.first], c[self.second]
        t = c.ar.number(self.rate) * (x * x + y * y)
        cos, sin = (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)
        moved = list(c.coordinates)
        moved[self.first], moved[self.second] = cos * x - sin * y, sin * x + cos * y
        return moved

    def inverse(self) -> Layer:
        return Twist(self.first, self.second, -self.rate)

    def is_identity(self) -> bool:
        return self.rate == 0

    def then(self, later: Layer) -> Layer | None:
        return Twist(self.first, self.second, ZERO) if later == self.inverse() else None

    def as_text(self) -> str:
        x, y = f"c{subscript(self.first)}", f"c{subscript(self.second)}"
        radius = f"{x}² + {y}²" if self.rate == 1 else f"{text(self.rate)}·({x}² + {y}²)"
        return f"({x}, {y}) turned by the angle 2·arctan({radius})"

    def pushed(self, exponent: Polynomial, dim: int) -> Polynomial:
        """Each circle of the plane turns within itself, which keeps a law that is even on each."""
        p, (i, j) = polynomials.to_flint(exponent, dim), (self.first, self.second)
        x, y = (polynomials.ring(dim).gen(n) for n in (i, j))
        if (x * p.derivative(j) - y * p.derivative(i)).is_zero():
            return exponent
        return super().pushed(exponent, dim)
