"""2048: the ladder of engines, on 100 playouts of up to 100 moves from one board."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from unriddle import game2048
from unriddle._errors import NoSolution
from unriddle._text import Source
from unriddle.bench.runner import Case
from unriddle.game2048.engines import ANY_SIZE, load_engine
from unriddle.game2048.engines.jobs import Job, Outcomes, new_outcomes
from unriddle.game2048.ranks import cells_of

BRANCHES = DEPTH = 100
SEED = 1


def cases(source: Source | None) -> Iterator[Case]:
    board = game2048.Game(seed=SEED).board if source is None else game2048.parse(source)
    if not board.legal_moves:
        raise NoSolution("the game is over: no move is legal")
    start = cells_of(board.move(board.legal_moves[0]).board.rows)
    job = Job(board.size, start[None], np.array([SEED], np.uint64), 0, BRANCHES, 1, DEPTH)
    engines = game2048.ENGINES if board.size == 4 else ANY_SIZE
    yield Case(
        title=f"2048: {BRANCHES} branches × {DEPTH} moves",
        entrants={engine: partial(_play_out, engine, job) for engine in engines},
        answer=lambda outcomes: [column.tolist() for column in outcomes],
        work=(int(_play_out(engines[-1], job).lengths.sum()), "moves"),
    )


def _play_out(engine: str, job: Job) -> Outcomes:
    outcomes = new_outcomes(job.each)
    load_engine(engine).playouts(job, outcomes)
    return outcomes
