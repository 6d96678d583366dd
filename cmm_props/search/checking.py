"""Checking cells: their shards run here or in worker processes, and merge to one result each."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed

from cmm_props.arithmetic.numeric import DIGITS
from cmm_props.claims.claim import Claim
from cmm_props.designs import Answer
from cmm_props.designs.reading import Conditions
from cmm_props.search.cells import Cell, select
from cmm_props.search.design_cells import on_design
from cmm_props.search.options import EXAMPLES, Options, require_whole
from cmm_props.search.results import Result, result_of
from cmm_props.search.shards import Shard, run_shard, shards_of
from cmm_props.search.tallies import Tally

MOST_JOBS = 1024

_cells: Sequence[Cell] = ()


def _adopt(cells: Sequence[Cell]) -> None:
    global _cells
    _cells = cells


def _work(index: int, shard: Shard, options: Options) -> tuple[int, Tally]:
    return index, run_shard(_cells[index], shard, options)


def _tallies(
    cells: Sequence[Cell], work: Sequence[tuple[int, Shard]], options: Options, jobs: int
) -> Iterator[tuple[int, Tally]]:
    # Claims hold functions, which reach a worker only by a fork.
    if jobs == 1 or sys.platform == "win32":
        yield from ((index, run_shard(cells[index], shard, options)) for index, shard in work)
        return
    pool = ProcessPoolExecutor(
        min(jobs, len(work)), multiprocessing.get_context("fork"), _adopt, (cells,)
    )
    try:
        for done in as_completed([pool.submit(_work, *item, options) for item in work]):
            yield done.result()
    finally:
        pool.shutdown(cancel_futures=True)


def check_cells(
    cells: Sequence[Cell],
    options: Options,
    jobs: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    require_whole("jobs", jobs, 1, MOST_JOBS)
    work = [
        (index, shard) for index, cell in enumerate(cells) for shard in shards_of(cell, options)
    ]
    tallies = [Tally() for _ in cells]
    for done, (index, tally) in enumerate(_tallies(cells, work, options, jobs), start=1):
        tallies[index].add(tally)
        progress(done, len(work))
    return [result_of(cell, tally, options) for cell, tally in zip(cells, tallies, strict=True)]


def check(
    *claims: Claim | str,
    family: str | None = None,
    examples: int = EXAMPLES,
    seed: int = 0,
    digits: int = DIGITS,
    dim: int | None = None,
    attributes: int | None = None,
    evaluator: str = "both",
    jobs: int = 1,
    design: Answer | Conditions | None = None,
) -> list[Result]:
    """Test claims on drawn cases, as `cmm-props check` does. There is a result for each cell.

    With `design`, the attributes are that experiment's conditions.
    """
    options = Options(examples, seed, digits, dim, attributes, evaluator)
    cells = select(claims, [] if family is None else [family], evaluator=evaluator)
    if design is not None:
        cells = on_design(cells, design, options)
    return check_cells(cells, options, jobs)
