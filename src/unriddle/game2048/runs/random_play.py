"""Whole games of random moves."""

from functools import partial

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter
from unriddle.compute.threads import run_all
from unriddle.game2048.board import Board
from unriddle.game2048.engines import load_engine
from unriddle.game2048.engines.jobs import OUTCOME_BYTES, Job, Outcomes, new_outcomes
from unriddle.game2048.engines.tasks import cut, play_out, tasks_of
from unriddle.game2048.ranks import cells_of
from unriddle.game2048.reference import OPENING_TILES
from unriddle.game2048.runs.places import Place, run_tasks
from unriddle.game2048.runs.results import Results

CLUSTER_SLICES = 32  # In a task: worth sending to a worker, yet ending soon after Ctrl-C.
GPU_PLAYOUTS = 2**24  # In a task.


def random_games(
    games: int, seed: int, start: Board, depth: int, engine: str, place: Place, memory: Memory
) -> Results:
    """Games 0 to `games - 1` of a seed, played at random."""
    in_transit = min(games, GPU_PLAYOUTS) if place.gpu else 0
    require((games + in_transit) * OUTCOME_BYTES, f"keeping {games:,} playouts", memory)
    outcomes = new_outcomes(games)
    dealt = 0 if start.top_tile else OPENING_TILES
    starts, streams = cells_of(start.rows)[None], np.array([seed], np.uint64)
    job = Job(start.size, starts, streams, 0, games, dealt, depth)

    def room_for(task: Job) -> Outcomes:
        return Outcomes(*(column[task.first :][: task.each] for column in outcomes))

    def play_in_place(task: Job) -> None:
        load_engine(engine).playouts(task, room_for(task))
        bar.advance(task.each)

    def keep(task: Job, part: Outcomes) -> None:
        for column, values in zip(room_for(task), part, strict=True):
            column[:] = values

    with Meter("playouts", games) as bar:
        if place.gpu:
            from unriddle.game2048.gpu import cuda

            run_tasks(cuda.play_out, cut(job, GPU_PLAYOUTS), keep, place, bar)
        elif place.client is not None:
            tasks = tasks_of(engine, job, CLUSTER_SLICES)
            run_tasks(partial(play_out, engine), tasks, keep, place, bar)
        else:
            run_all(play_in_place, tasks_of(engine, job), place.threads)
    return Results(*outcomes, seed)
