"""The stages, in the order in which they take turns."""

from cmm_props.solving import equations, flows, mutations, swapping, walks
from cmm_props.solving.search import Stage

SOLVE = "solve"
STAGES = {
    stage.name: stage
    for stage in (
        Stage("swap", swapping.proposals, seconds=2, takes_tables=True),
        Stage("layers", walks.proposals, seconds=12),
        Stage("flows", flows.proposals, seconds=16),
        Stage("mutate", mutations.proposals, seconds=4, takes_tables=True),
        Stage(SOLVE, equations.proposals, seconds=22),
    )
}
