"""A pair of models as a walk edits it: an anchor, the changes that make the other laws, and τ."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from cmm_props.model.attributes import AttributeSet
from cmm_props.model.cases.kinds import Pair, Transport
from cmm_props.model.choices import Request
from cmm_props.model.classes.base import ModelClass
from cmm_props.model.models import Model
from cmm_props.model.modulations import Indexing, Modulation, Modulator
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.layers import Affine
from cmm_props.solving import anchors, layers
from cmm_props.solving.anchors import Anchor
from cmm_props.solving.changes import Change
from cmm_props.solving.corpus import Corpus, is_moderate, simplified
from cmm_props.solving.places import places
from cmm_props.solving.search import REFUSED

_MOST_LAYERS = 3
_changed = lru_cache(maxsize=256)(Change.modulators)


@lru_cache(maxsize=256)
def _pulled(modulation: Modulation, modulator: Modulator, tau: Diffeomorphism) -> Modulator:
    """Or as it is, since τ may keep a law that the family cannot write again."""
    with suppress(*REFUSED):
        return (modulation.pull(modulator, tau) if tau.layers else None) or modulator
    return modulator


@dataclass(frozen=True)
class Plan:
    drawn: Pair
    """It gives the class and K."""
    anchor: Anchor
    tau: Diffeomorphism
    """M′ is the plain model pulled back through this."""
    chart: Diffeomorphism
    """M is that model pulled back through this, so that it may be less plain than M′."""
    others: Indexing
    """Modulators that stay as they were drawn, for a class that no change keeps to."""
    attributes: AttributeSet | None
    """Or None, for as many as there are modulators."""
    unseen: int
    """Then so many attributes, the last ones, are in A_ex alone."""
    fits_all: bool
    """Whether M′ is pulled back where it is not observed, too."""
    changes: tuple[Change, ...] = ()
    conjugates: bool = False
    """Whether M′ is pulled back through `chart` too, so that a symmetry stays one."""

    @classmethod
    def of(cls, drawn: Pair, request: Request, corpus: Corpus, rng: Random) -> "Plan":
        model, old = drawn.model, drawn.attributes
        if rng.random() < 0.5:
            model = simplified(drawn, corpus, rng, rng.choice((0.5, 1, 1))).model
        anchor = Anchor(model.indexing[old.anchor], model.modulation)
        others = (*model.indexing[: old.anchor], *model.indexing[old.anchor + 1 :])
        if rng.random() < 0.85 or not is_moderate((tuple(anchor), others)):
            anchor, others = anchors.made_plain(anchor, rng), ()
        unseen = 1 if old.targets and rng.random() < 0.25 else 0
        attributes: AttributeSet | None = old
        if type(old) is AttributeSet and old.phi is None and request.design is None:
            if request.attributes is not None:
                attributes = _observing(old.count, unseen)
            elif not others or rng.random() < 0.5:
                attributes = None
        same = Diffeomorphism(drawn.space.dim)
        return cls(drawn, anchor, same, same, others, attributes, unseen, rng.random() < 0.5)

    def with_another_tau(self, rng: Random) -> "Plan":
        copies = self.drawn.model.mixing.copies
        tau = layers.word(rng, self.tau.dim, copies)
        # A map that the model itself holds often commutes with the rest of it.
        held = [x.part for x in places(self.others) if isinstance(x.part, Affine)]
        if held and rng.random() < 0.4 and (own := rng.choice(held)).fits(tau.dim // copies):
            tau = layers.on_each_copy(own, copies)
        if rng.random() < 0.3 and len((longer := self.tau @ tau).layers) <= _MOST_LAYERS:
            tau = longer
        return replace(self._with_another_chart(rng) if rng.random() < 0.2 else self, tau=tau)

    def _with_another_chart(self, rng: Random) -> "Plan":
        chart = layers.chart(rng, self.tau.dim, self.drawn.model.mixing.copies)
        if self.chart.layers and rng.random() < 0.5:
            chart = self.chart @ chart if len(self.chart.layers) < 2 else Diffeomorphism(chart.dim)
        return replace(self, chart=chart, conjugates=rng.random() < 0.6)

    def edited(self, corpus: Corpus, rng: Random) -> "Plan":
        chance, changes = rng.random(), list(self.changes)
        if self.others and 0.1 < chance < 0.3:
            return replace(self, others=tuple(rng.sample(self.others, len(self.others) - 1)))
        if chance < 0.06:
            return self._with_another_chart(rng)
        if chance < 0.3:
            return replace(self, anchor=anchors.edited(self.anchor, corpus, rng))
        if not changes or chance < 0.45:
            return replace(self, changes=(*changes, Change.drawn(rng)))
        old = changes.pop(rng.randrange(len(changes)))
        if chance < 0.9:
            changes.append(old.edited(rng) if chance < 0.7 else Change.drawn(rng))
        return replace(self, changes=tuple(changes))

    def crossed(self, other: "Plan", rng: Random) -> "Plan":
        """With some of another plan's parts. Only its changes fit any dimension."""
        options = [
            replace(self, changes=other.changes),
            replace(self, changes=(*self.changes, *other.changes)),
        ]
        if other.tau.dim == self.tau.dim:
            options += [
                replace(self, anchor=other.anchor, others=other.others),
                replace(self, anchor=other.anchor, others=other.others, changes=other.changes),
                replace(other, changes=self.changes),
            ]
        return rng.choice(options)

    def case(self, corpus: Corpus) -> Pair | None:
        """None if it is large. May raise one of `REFUSED`."""
        drawn, tau, (first, modulation) = self.drawn, self.tau, self.anchor
        mixing, classes = drawn.model.mixing, drawn.model_class
        dim = tau.dim // mixing.copies
        made = (x for change in self.changes for x in _changed(change, self.anchor, corpus, dim))
        others = [*self.others, *(x for x in dict.fromkeys(made) if x != first)]
        if len(others) > max(3 * dim + 1, len(self.others)):
            return None
        attributes = self.attributes or _observing(len(others) + 1, self.unseen)
        indexing = list(islice(cycle(others or [first]), attributes.count - 1))
        indexing.insert(attributes.anchor, first)
        ours = tuple(_pulled(modulation, x, self.chart) for x in indexing)
        model = other = Model(ours, modulation, mixing)
        if tau.layers:
            tau = tau @ self.chart if self.conjugates else tau
            for a in range(attributes.count) if self.fits_all else attributes.observed:
                indexing[a] = _pulled(modulation, indexing[a], tau)
            tau = self.chart.inverse() @ tau
            other = Model(tuple(indexing), modulation, mixing.after(tau))
        indexings = corpus.class_of(model, classes.indexings)
        return drawn.replace(
            model_class=ModelClass(indexings, modulation, classes.mixings),
            attributes=attributes,
            model=model,
            other=other,
            **({"tau": tau} if isinstance(drawn, Transport) else {}),
        )


def _observing(count: int, unseen: int) -> AttributeSet:
    every = tuple(range(count))
    return AttributeSet(count, every[: max(count - unseen, 1)], every, 0)
