"""One instance of a claim as SMT-LIB text: exactly, and as a linear relaxation.

The relaxation forgets what a product is, and keeps only true facts about it: equal factors give
equal products, a product is zero just if a factor is, and an equation between products of positive
numbers is linear in their logarithms. Every real solution extends to one of the relaxation, so if
that has none, there is none.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, product
from typing import Any

from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.rationals import ONE
from cmm_props.arithmetic.statements import Statement, deferred
from cmm_props.errors import Unsupported
from cmm_props.model.cases.kinds import Pair, Transport
from cmm_props.model.transitions.groups import deciding
from cmm_props.properties import reading
from cmm_props.properties.claim import Claim, Premise
from cmm_props.properties.user_files import blamed
from cmm_props.smt.cores import Cores
from cmm_props.smt.encoding import Encoder
from cmm_props.smt.formulas import (
    FALSE,
    TRUE,
    Atom,
    Atoms,
    Formula,
    both,
    conjuncts,
    either,
    implied,
    negated,
    spelled,
)
from cmm_props.smt.instances import Frame, Instance, is_ours, keeps
from cmm_props.smt.terms import Monomial, NotPolynomial, Sum

CLASS = frozenset([reading.MODULATION, reading.INDEXING, reading.INDEXINGS, reading.MIXINGS])
PHIS = frozenset([reading.PHI, reading.OTHER_PHI])
"""The parts of a case over which the instances do not range in full."""


@dataclass(frozen=True)
class _Encoded:
    """A premise or a conclusion, with what the `Encoder` and the `Reading` noted of it."""

    formula: Formula
    conjuncts: list[Formula]
    atoms: dict[Formula, None]
    encoder: Encoder
    reads: set[str]


class Known:
    """What the problems of one claim on one frame share."""

    def __init__(self, frame: Frame) -> None:
        self.atoms, self.cores = Atoms(set(frame.weights.values())), Cores()
        self.memories: dict[tuple[str, bool], tuple[str, reading.Memory[_Encoded]]] = {}
        """For each statement, weakened or not: a label for its unknowns, and its formulas."""


class Problem:
    """The formulas of the premises and the conclusion. `weak` is `Encoder`'s use of the laws."""

    def __init__(
        self,
        claim: Claim,
        instance: Instance,
        order: Sequence[Premise],
        *,
        weak: bool,
        spend: Callable[[], None] = lambda: None,
        known: Known | None = None,
    ) -> None:
        self.claim, self.instance, self.case = claim, instance, instance.case()
        self.known, self._weak, self._spend = known or Known(instance.frame), weak, spend
        self._values = reading.discrete_parts(instance.fields)
        self._parts: list[_Encoded] = []
        self.missed: Premise | None = None
        """A premise that is false whatever the unknowns are."""
        self._premises: set[Formula] = set()
        self.failure = FALSE
        """The negated conclusion, but for the parts of it that the premises repeat."""
        for premise in order:
            encoded = self._recalled(f"the premise {premise.id}", premise, wanted=True)
            self._premises.update(encoded.conjuncts)
            if encoded.formula == FALSE:
                self.missed = premise
                return
        conclusion = self._recalled("the conclusion", claim.conclusion, wanted=False)
        self.failure = negated(both(x for x in conclusion.conjuncts if x not in self._premises))

    @cached_property
    def _table(self) -> dict[Formula, Atom]:
        """Its atoms. A proof may need to compare transported masses, even if the claim does not."""
        atoms, case = self.known.atoms, self.case
        atoms.met = {name: None for part in self._parts for name in part.atoms}
        if isinstance(case, Transport) and self.missed is None:
            for a, c in product(range(case.attributes.count), self.instance.frame.carrier):
                atoms.equal(case.other.masses(a)[c], case.model.masses(a)[case.tau(c)])
        return {name: atoms.table[name] for name in atoms.met}

    @property
    def reads(self) -> set[str]:
        """The parts of the case that the claim reads, but for those that lose no counterexample."""
        return set().union(*[part.reads for part in self._parts])

    @property
    def _valueless(self) -> dict[str, Formula]:
        return {name: x for part in self._parts for name, x in part.encoder.valueless.items()}

    @property
    def is_partial(self) -> bool:
        """Whether some part of the claim may have no value."""
        return bool(self._valueless)

    @property
    def weakened(self) -> bool:
        """Whether Definition 3 was weakened, so that a solution need not meet the premises."""
        return any(part.encoder.weakened for part in self._parts)

    @property
    def is_linear(self) -> bool:
        return all(len(names) < 2 for _, polynomial in self._table.values() for names in polynomial)

    def _recalled(self, what: str, part: Callable[[Any], Statement], *, wanted: bool) -> _Encoded:
        """A statement is encoded again only if the instance differs in a part that it reads."""
        memories, key = self.known.memories, (what, self._weak)
        if key not in memories:
            memories[key] = str(len(memories)), reading.Memory()
        label, memory = memories[key]
        self._spend()
        if (found := memory.recall(self._values)) is None:
            read, atoms, case, laws = reading.Reading(), self.known.atoms, self.case, None
            if self._weak and isinstance(case, Pair):
                attributes = range(case.attributes.count)
                laws = [(case.model.masses(a), case.other.masses(a)) for a in attributes]
            encoder = Encoder(atoms, laws, self._spend, total=is_ours(self.claim), label=label)
            atoms.met = {}
            formula = self._encoded(what, partial(part, read.watch(case)), encoder, wanted)
            reads = self._telling(part, read.parts)
            found = _Encoded(formula, conjuncts(formula), atoms.met, encoder, reads)
            memory.keep(self._values, read.parts, found)
        self._parts.append(found)
        return found

    def _telling(self, part: object, read: set[str]) -> set[str]:
        """Of what the statement that was just encoded has read, what may lose a counterexample.

        If the models belong to a class that meets a shared premise, so does the class of their own
        kernels. Of φ, those premises ask only for its affine relations, and with two attributes a
        scalar φ has them all. Whether they use K shows in their atoms.
        """
        frame, atoms = self.instance.frame, self.known.atoms
        if isinstance(part, Premise) and keeps(self.claim, part.id):
            read = read - {reading.MIXING}
            if keeps(self.claim, "in-class"):
                read -= CLASS
            if frame.count <= 2:
                read -= PHIS
        entries = set(chain(*chain(*frame.kernels)))
        monomials = chain(*(atoms.table[name][1] for name in atoms.met))
        return read if all(map(entries.isdisjoint, monomials)) else read | {reading.MIXING}

    def _encoded(
        self, what: str, build: Callable[[], Statement], encoder: Encoder, wanted: bool
    ) -> Formula:
        try:
            with deciding(self.case):
                return encoder.encode(deferred(build), wanted)
        except NotPolynomial as error:
            raise NotPolynomial(f"{what} is not polynomial: {blamed(error) or error}") from None
        except Undecidable:
            raise
        except Exception as error:
            if is_ours(self.claim):
                raise
            cause = blamed(error) or f"{type(error).__name__}: {error}"
            raise Unsupported(f"{what} cannot be put to the solver: {cause}") from error

    @property
    def unknowns(self) -> list[str]:
        frame = self.instance.frame
        return [*frame.weights.values(), *chain(*_rows(frame))]

    def _declarations(self, names: set[str] | None = None) -> Iterator[str]:
        """The unknowns and their ranges. With `names`, only the rows that hold one of them."""
        frame = self.instance.frame
        for name in chain(*(part.encoder.auxiliary for part in self._parts)):
            yield f"(declare-const {name} Real)"
        for name in self._valueless:
            yield f"(declare-const {name} Bool)"
        for name in frame.weights.values():
            yield f"(declare-const {name} Real) (assert (> {name} 0.0))"
        for row in _rows(frame):
            if names is None or not names.isdisjoint(row):
                yield from (f"(declare-const {name} Real) (assert (>= {name} 0.0))" for name in row)
                yield f"(assert (= (+ {' '.join(row)} 0.0) 1.0))"

    def goal(self, *, failing: bool, decided: bool = False) -> list[Formula]:
        """The premises, and if `failing` the negated conclusion. A solution meets them all.

        With `decided`, a part that has no value does not help to make them true.
        """
        valued = self._valueless.values() if decided else ()
        return [*sorted(self._premises), self.failure if failing else TRUE, *valued]

    def exact(self, *, failing: bool, decided: bool = False) -> str:
        """The `goal`, in real arithmetic."""
        atoms = (
            f"(define-fun {name} () Bool ({relation} {spelled(polynomial)} 0.0))"
            for name, (relation, polynomial) in self._table.items()
        )
        goal = both(self.goal(failing=failing, decided=decided))
        return "\n".join([*self._declarations(), *atoms, f"(assert {goal})"])

    def relaxed(self) -> str:
        """The atoms of the `goal` in linear arithmetic, with what every case satisfies."""
        table = self._table
        lines = ["(declare-fun times (Real Real) Real)"]
        products: dict[Monomial, None] = {}
        logged: dict[str, None] = {}
        linked: dict[tuple[str, ...], None] = {}
        facts = []
        for name, (relation, polynomial) in table.items():
            sides = _sides(polynomial) if relation == "=" else None
            if sides is not None and max(map(len, sides)) > 1:
                lines.append(f"(declare-const {name} Bool)")
                logged.update(dict.fromkeys(chain(*sides)))
                left, right = (
                    f"(+ {' '.join(f'log_{x}' for x in side)} 0.0 0.0)" for side in sides
                )
                facts.append(implied(_positive(chain(*sides)), f"(= {name} (= {left} {right}))"))
                zeros = [_has_zero(side) for side in sides]
                facts.append(implied(either(zeros), f"(= {name} {both(zeros)})"))
                continue
            lines.append(
                f"(define-fun {name} () Bool ({relation} {spelled(polynomial, 'times')} 0.0))"
            )
            products.update((monomial, None) for monomial in polynomial if len(monomial) > 1)
            if sides is not None and all(sides):
                linked[tuple(chain(*sides))] = None
        for monomial in products:
            facts.append(f"(=> {_has_zero(monomial)} (= {spelled({monomial: ONE}, 'times')} 0.0))")
        for x, y in linked:
            if x in logged and y in logged:
                order = f"(= (< {x} {y}) (< log_{x} log_{y})) (= (> {x} {y}) (> log_{x} log_{y}))"
                facts.append(f"(=> {_positive((x, y))} (and {order}))")
        used = {x for _, polynomial in table.values() for monomial in polynomial for x in monomial}
        return "\n".join(
            [
                *self._declarations(used),
                *(f"(declare-const log_{x} Real)" for x in logged),
                *lines,
                *(f"(assert {fact})" for fact in facts),
            ]
        )


def _rows(frame: Frame) -> Iterator[tuple[str, ...]]:
    return chain(*frame.laws, *frame.kernels, frame.modulation)


def _positive(names: Iterator[str] | Sequence[str]) -> Formula:
    return both(f"(> {name} 0.0)" for name in names)


def _has_zero(names: Monomial) -> Formula:
    return either(f"(= {name} 0.0)" for name in names)


def _sides(polynomial: Sum) -> tuple[Monomial, Monomial] | None:
    """The two products, if the polynomial is one product minus another."""
    if len(polynomial) != 2:
        return None
    (left, x), (right, y) = polynomial.items()
    return (left, right) if x == -y else None
