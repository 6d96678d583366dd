"""Exponential families behind a noisy nonlinear decoder, with a τ that bends and mixes."""

from cmm_props.families.ivae import FAMILY
from cmm_props.families.plans import Setting
from cmm_props.families.registry import register_family
from cmm_props.model.challenges import StatisticsChallenge
from cmm_props.model.choices import Choices, Request
from cmm_props.model.embeddings import NOISES, Embedding, Noise
from cmm_props.model.exponential import ExponentialModulation, SharedStatistics
from cmm_props.model.layers import Affine
from cmm_props.model.mixing_classes import Embeddings
from cmm_props.model.transitions import Diffeomorphism

from .. import continuous, embeddings, exponential, rivals, tables

CHARTS = ("linear", "shear", "bend")


def _transition(choices: Choices, dim: int, *, curved: bool) -> Diffeomorphism:
    kind = "bend" if curved else choices.pick(("linear", "bend", "shear", "twist"))
    last = Affine(tables.invertible(choices, dim), choices.picks(tables.SMALL, dim))
    if kind == "linear":
        return Diffeomorphism(dim, (last,))
    return Diffeomorphism(dim, (rivals.layer(choices, dim, kind, exponential.BENDS), last))


def _decoder(choices: Choices, dim: int) -> Embedding:
    noise = Noise(choices.pick(NOISES), choices.pick(embeddings.NOISE_SCALES))
    return embeddings.embedding(choices, dim, noise, curved=True)


def setting(choices: Choices, request: Request) -> Setting:
    dim, part = continuous.dimension(choices, request), choices.part("statistics")
    return Setting(
        ExponentialModulation(dim),
        _transition(choices.part("tau"), dim, curved=request.aim == "both-true"),
        exponential.members(part, exponential.chart(part, dim, CHARTS), based=True),
        mixing=lambda part: _decoder(part, dim),
        indexings=SharedStatistics(),
    )


def challenge(choices: Choices, request: Request) -> StatisticsChallenge:
    dim = continuous.dimension(choices, request)
    mixing = _decoder(choices.part("mixing"), dim)
    return exponential.challenge(
        choices,
        request,
        ExponentialModulation(dim),
        exponential.chart(choices.part("chart"), dim, CHARTS),
        _transition(choices.part("tau"), dim, curved=False),
        mixing,
        Embeddings(mixing.features, mixing.noise),
        based=True,
    )


register_family(FAMILY, continuous.builders(setting) | {StatisticsChallenge.kind: challenge})
