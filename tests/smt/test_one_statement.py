"""The solver's formula and the exact evaluator agree on drawn cases."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from solving_at import as_instance, holds_at, relaxed

from cmm_props import strategies as cst
from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.evaluators.rigorous import ExactEvaluator
from cmm_props.claims.catalogue import claim_named
from cmm_props.properties.claim import Premise
from cmm_props.smt.problems import Problem


@st.composite
def cases_for(draw, claim):
    """Each premise is sometimes left free, so that both truth values turn up."""
    free = draw(st.sets(st.sampled_from([p.id for p in claim.premises]), max_size=2))
    enforce = {p.id for p in claim.kept} - free
    return draw(cst.cases(claim.kind.kind, enforce=enforce, dim=draw(st.integers(2, 3))))


@pytest.mark.slow
@pytest.mark.parametrize("id", ["prop1", "thm1", "thm1-covering", "thm2", "thm3", "thm4", "cor1"])
@given(data=st.data())
def test_formula_and_evaluator_agree(id, data):
    claim = claim_named(id)
    instance, values = as_instance(data.draw(cases_for(claim)))
    case, held = instance.case(values.__getitem__), []

    def truth(part):
        return ExactEvaluator().decide(s.deferred(lambda: part(case))).truth

    for part in [*claim.kept, Premise("conclusion", claim.conclusion)]:
        if (expected := truth(part)) is None:  # it divides by zero here
            continue
        alone = replace(claim, conclusion=lambda case: s.fact(False))
        problem = Problem(alone, instance, [part], weak=False)
        assert holds_at(problem.exact(failing=False), values) is expected, part.id
        held += [part] * expected

    # The relaxation must keep every real solution, or its proofs would be worthless.
    if (expected := truth(claim.conclusion)) is not None:
        wrong = (lambda case: s.negation(claim.conclusion(case))) if expected else claim.conclusion
        problem = Problem(replace(claim, conclusion=wrong), instance, held, weak=True)
        assert holds_at(relaxed(problem), values)
