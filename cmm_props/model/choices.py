"""How cases are built: a builder is a plain function of the choices that it is handed.

The choices come from Hypothesis, from a seed, or from a sequence that the reducer has edited.
Choice 0 is always the simplest, and every choice sequence gives a valid value, so editing one
edits the free parameters of a case and refits the dependent ones.
"""

import random
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Label: TypeAlias = tuple[Hashable, ...]
ChoiceSequence: TypeAlias = dict[Label, list[Any]]
"""The choices made under each label: indices, or whole values drawn from a user's strategy."""


class Infeasible(Exception):
    """These choices give no case. The attempt counts against the acceptance rate."""


class Source:
    """Where choices come from. This one replays a sequence, and chooses 0 where that is silent."""

    def __init__(self, sequence: ChoiceSequence | None = None) -> None:
        self._sequence = sequence or {}

    def choose(self, label: Label, position: int, options: int) -> int:
        made = self._sequence.get(label, ())
        choice = made[position] if position < len(made) else 0
        return min(choice, options - 1) if isinstance(choice, int) else 0

    def choose_many(self, label: Label, position: int, options: int, count: int) -> Sequence[int]:
        return [
            self.choose(label, position + i, options) if options > 1 else 0 for i in range(count)
        ]

    def draw(self, label: Label, position: int, strategy: Any) -> Any:
        made = self._sequence.get(label, ())
        if position >= len(made) or not isinstance(made[position], tuple):
            raise Infeasible
        return made[position][0]


class SeededSource(Source):
    def __init__(self, seed: int | str | bytes) -> None:
        super().__init__()
        self._random = random.Random(seed).random

    def choose(self, label: Label, position: int, options: int) -> int:
        return int(self._random() * options)


@cache
def _scaled(options: int) -> bytes:
    """The choice that each byte makes."""
    return bytes(byte * options >> 8 for byte in range(256))


class ByteSource(Source):
    """Spends one byte on each choice, and asks `refill` for more. Smaller bytes choose lower."""

    def __init__(self, refill: Callable[[], bytes], draw: Callable[[Any], Any]) -> None:
        super().__init__()
        self._refill, self._draw = refill, draw
        self._bytes, self._spent = b"", 0

    def _take(self, count: int) -> bytes:
        start = self._spent
        self._spent = end = start + count
        while end > len(self._bytes):
            self._bytes += self._refill()
        return self._bytes[start:end]

    def choose(self, label: Label, position: int, options: int) -> int:
        if 1 < options <= 256:
            return self._take(1)[0] * options >> 8
        count = (options - 1).bit_length() + 7 >> 3
        return int.from_bytes(self._take(count)) * options >> 8 * count

    def choose_many(self, label: Label, position: int, options: int, count: int) -> Sequence[int]:
        if 1 < options <= 256:
            return self._take(count).translate(_scaled(options))
        return super().choose_many(label, position, options, count)

    def draw(self, label: Label, position: int, strategy: Any) -> Any:
        return self._draw(strategy)


class CallbackSource(Source):
    """Asks `choose(options)` for each choice."""

    def __init__(self, choose: Callable[[int], int], draw: Callable[[Any], Any]) -> None:
        super().__init__()
        self._choose, self._draw = choose, draw

    def choose(self, label: Label, position: int, options: int) -> int:
        return self._choose(options)

    def draw(self, label: Label, position: int, strategy: Any) -> Any:
        return self._draw(strategy)


class Choices:
    """Hands out choices, and records them in `sequence`."""

    __slots__ = ("_label", "_made", "_source", "sequence")

    def __init__(
        self, source: Source, label: Label = (), sequence: ChoiceSequence | None = None
    ) -> None:
        self._source, self._label = source, label
        self.sequence: ChoiceSequence = {} if sequence is None else sequence
        self._made = self.sequence.setdefault(label, [])

    def part(self, *label: Hashable) -> "Choices":
        """The choices of one part, which edits elsewhere leave alone.

        Label what belongs to attribute a with `part("attribute", a)`, so that it can be dropped.
        """
        return Choices(self._source, self._label + label, self.sequence)

    def below(self, options: int) -> int:
        """One of 0, …, options − 1."""
        choice = self._source.choose(self._label, len(self._made), options) if options > 1 else 0
        self._made.append(choice)
        return choice

    def pick(self, options: Sequence[T]) -> T:
        """One of the options. List the simplest first, and repeat one to favour it."""
        return options[self.below(len(options))]

    def picks(self, options: Sequence[T], count: int) -> tuple[T, ...]:
        made = self._source.choose_many(self._label, len(self._made), len(options), count)
        self._made += made
        return tuple([options[choice] for choice in made])

    def one_in(self, options: int) -> bool:
        """True once in so many times, and False at the simplest."""
        return self.below(options) == options - 1

    def shuffled(self, items: Sequence[T]) -> tuple[T, ...]:
        """Any order, and the given one at the simplest."""
        left = list(items)
        return tuple([left.pop(self.below(len(left))) for _ in items])

    def draw(self, strategy: Any) -> Any:
        """A value from a Hypothesis strategy. The reducer keeps it whole."""
        value = self._source.draw(self._label, len(self._made), strategy)
        self._made.append((value,))
        return value


@dataclass(frozen=True)
class Request:
    """What a builder is asked for."""

    enforce: frozenset[str] = frozenset()
    """Ids of the premises to construct. All else is drawn freely, boundary values included."""
    region: str | None = None
    """The target region. It is a hint: regions are counted from the verdicts."""
    dim: int | None = None
    """The number of concepts, or the dimension."""
    attributes: int | None = None
    digits: int = 50
    """The evaluator's digits, which bound how near a near miss may be."""
    design: Callable[[Choices], Any] | None = None
    """Builds the attribute set with its φ, or the family H, from a user's experiment."""
    usual: bool = False
    """Keep to small sizes, moderate numbers and τ in the family's group, as `models` does."""
    premises: tuple[Callable[[Any], Any], ...] = ()
    """The statements of the kept premises. Only a builder that solves them reads these four."""
    dropped: tuple[Callable[[Any], Any], ...] = ()
    conclusion: Callable[[Any], Any] | None = None
    effort: float = 1.0

    @property
    def is_free(self) -> bool:
        """Whether to draw large sizes, extreme scales and coincidences too."""
        return self.region is None and not self.usual


Builder: TypeAlias = Callable[[Choices, Request], Any]
