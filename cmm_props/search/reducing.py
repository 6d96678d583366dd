"""Reducing a case by editing its recipe: the free parameters change, and the builder refits."""

from collections.abc import Callable
from dataclasses import replace

from cmm_props.model.cases import Case
from cmm_props.model.choices import (
    Builder,
    Choices,
    Infeasible,
    Recipe,
    Request,
    SeededSource,
    Source,
)
from cmm_props.search.sampling import Drawn

REDRAWS = 30


def order(case: Case) -> tuple[int, ...]:
    """Smaller cases come first."""
    return tuple(case.size().values())


def reduce(builder: Builder, request: Request, drawn: Drawn, keeps: Callable[[Case], bool]) -> Case:
    """The smallest case found that `keeps` accepts. Sizes that the request fixes stay fixed."""
    (case, recipe), current = drawn, request

    def attempt(source: Source, wanted: Request) -> bool:
        nonlocal case, recipe, current
        choices = Choices(source)
        try:
            candidate = builder(choices, wanted)
        except Infeasible:
            return False
        if order(candidate) > order(case) or (candidate != case and not keeps(candidate)):
            return False
        case, recipe, current = candidate, choices.recipe, wanted
        return True

    def lowered() -> bool:
        before = order(case)
        for label in list(recipe):
            position = 0
            while position < len(recipe.get(label, ())):
                made = recipe[label]
                for lower in range(
                    min(made[position], 3) if isinstance(made[position], int) else 0
                ):
                    edited: Recipe = {
                        **recipe,
                        label: [*made[:position], lower, *made[position + 1 :]],
                    }
                    if attempt(Source(edited), current):
                        break
                position += 1
        return order(case) < before

    concepts, attributes = order(case)[:2]
    sizes = [
        (dim, count)
        for dim in ([request.dim] if request.dim else range(1, concepts + 1))
        for count in (
            [request.attributes] if request.attributes else range(1, max(attributes, 3) + 1)
        )
        if (dim, count) < (concepts, attributes)
    ]
    for dim, count in sizes:
        smaller = replace(request, aim=None, dim=dim, attributes=count)
        sources = [Source(recipe), *(SeededSource(index) for index in range(REDRAWS))]
        if any(attempt(source, smaller) for source in sources):
            break
    while lowered():
        pass
    return case
