"""A model and the second model that `identifiability` found, as a witness."""

from cmm_props.claims.false_forms.identifiable import IDENTIFIABLE
from cmm_props.errors import InputError, Unsupported
from cmm_props.families.interventional import InterventionalGaussian
from cmm_props.families.registry import may_be_of
from cmm_props.model.attributes import AttributeSet
from cmm_props.model.cases.kinds import Pair
from cmm_props.model.classes.base import ModelClass
from cmm_props.model.classes.indexing_classes import AnyIndexing, IndexingClass
from cmm_props.model.classes.mixing_classes import ListedMixings
from cmm_props.model.models import Model
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.model.transitions.structures import traits_of
from cmm_props.rigidity.identifying import Identifiability
from cmm_props.rigidity.linear_gaussians.classes import LikeInterventions, TriangularMaps
from cmm_props.witnesses import limits
from cmm_props.witnesses.verification import verification
from cmm_props.witnesses.witness import CONSTRUCTED, Witness


def _case(found: Identifiability) -> Pair:
    truth, other, name = found.truth, found.outside[0], str(found.group)
    indexings: IndexingClass = AnyIndexing()
    group = TriangularMaps(truth.dag) if "ancestral" in traits_of(name) else NamedGroup(name)
    if isinstance(truth, InterventionalGaussian):
        indexings, truth, other = LikeInterventions(truth, other), truth.model, other.model
    if not isinstance(truth, Model):
        raise Unsupported("a LogLinear holds Python functions, which a witness file cannot")
    every = tuple(range(len(truth.indexing)))
    mixings = ListedMixings((truth.mixing, other.mixing))
    return Pair(
        model_class=ModelClass(indexings, truth.modulation, mixings),
        attributes=AttributeSet(len(every), every, every, 0),
        model=truth,
        other=other,
        group=group,
    )


def identifiability_witness(found: Identifiability) -> Witness:
    """A verified witness of the claim `identifiable`, from the truth and `outside[0]`."""
    if not isinstance(found, Identifiability):
        raise InputError(f"expected a result of identifiability(), not {found!r:.60}")
    if found.flows and not found.outside:
        raise Unsupported("a flow exists, but no second model was built from it")
    if not found.outside:
        raise InputError("no second model was found, so there is no witness")
    case = _case(found)
    family = next((id for id in IDENTIFIABLE.families or () if may_be_of(id, case.model_class)), "")
    witness = Witness(IDENTIFIABLE.id, (), family, case, CONSTRUCTED, "by identifiability")
    limits.check(witness.to_json(), "the witness")
    if not (checked := verification(witness)).valid:
        raise Unsupported(f"the second model makes no witness: {checked.reason}")
    return witness
