"""Playouts in bulk, cut into independent tasks."""

from typing import NamedTuple

import numpy as np

from unriddle._errors import LimitExceeded, whole_number
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import progress
from unriddle.compute.threads import Share
from unriddle.game2048.engines import load_engine
from unriddle.game2048.places import Place, run_tasks
from unriddle.game2048.ranks import OUTCOME_BYTES, Job, Outcomes, new_outcomes
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import Array

MOST_GAMES = 10**12
MOST_DEPTH = 250_000  # A kernel cannot stop inside a playout, so this bounds the wait for Ctrl-C.
CLUSTER_SLICES = 32  # In a task that must be worth its trip, and still end soon after Ctrl-C.
GPU_PLAYOUTS = 2**24  # In a task.
TO_THE_END = 2**31 - 1
USUAL_LENGTH = {3: 30, 4: 120, 5: 550, 6: 4_500, 7: 80_000, 8: 2_000_000}  # Of a random game.


class Playouts(NamedTuple):
    """How random games ended. Each array has an element for each game."""

    scores: Array[np.int64]
    lengths: Array[np.int64]
    top_tiles: Array[np.int64]
    seed: int


class Task(NamedTuple):
    """Its result depends on nothing else, so it can run anywhere."""

    engine: str
    job: Job


def checked_depth(depth: int | None, size: int) -> int:
    if depth is not None:
        return whole_number("depth", depth, 1, MOST_DEPTH)
    if USUAL_LENGTH[size] > MOST_DEPTH:
        raise LimitExceeded(f"a random game on {size}x{size} lasts millions of moves: give a depth")
    return TO_THE_END


def usual_moves(size: int, depth: int) -> int:
    """About what one playout costs, in moves. Starting and ending it costs a few too."""
    return min(depth, USUAL_LENGTH[size]) + 10


def tasks_of(engine: str, job: Job, slices: int = 1) -> list[Task]:
    """The job in tasks of so many slices of work."""
    cost = len(job.starts) * usual_moves(job.size, job.depth)
    return _cut(engine, job, max(1, slices * load_engine(engine).pace // cost))


def _cut(engine: str, job: Job, each: int) -> list[Task]:
    """Each task has the same range of playouts from every start."""
    return [
        Task(engine, job._replace(first=job.first + first, each=min(each, job.each - first)))
        for first in range(0, job.each, each)
    ]


def play_out(task: Task, share: Share) -> Outcomes:
    outcomes = new_outcomes(len(task.job.starts) * task.job.each)
    load_engine(task.engine).playouts(task.job, outcomes)
    share.advance(task.job.each)
    return outcomes


def play_out_on_gpu(task: Task, share: Share) -> Outcomes:
    from unriddle.game2048 import cuda

    outcomes = cuda.play_out(task.job)
    share.advance(task.job.each)
    return outcomes


def random_games(
    games: int, seed: int, size: int, depth: int, engine: str, place: Place, memory: Memory
) -> Playouts:
    """Games 0 to `games - 1` of a seed, played at random."""
    in_transit = min(games, GPU_PLAYOUTS) if place.gpu else 0
    require((games + in_transit) * OUTCOME_BYTES, f"keeping {games:,} playouts", memory)
    outcomes = new_outcomes(games)
    empty = np.zeros((1, size * size), np.uint8)
    job = Job(size, empty, np.array([seed], np.uint64), 0, games, OPENING_TILES, depth)

    def keep(task: Task, part: Outcomes) -> None:
        for column, values in zip(outcomes, part, strict=True):
            column[task.job.first : task.job.first + task.job.each] = values

    with progress("playouts", games) as bar:
        if place.gpu:
            run_tasks(play_out_on_gpu, _cut(engine, job, GPU_PLAYOUTS), keep, place, bar)
        else:
            tasks = tasks_of(engine, job, 1 if place.client is None else CLUSTER_SLICES)
            run_tasks(play_out, tasks, keep, place, bar)
    return Playouts(*outcomes, seed)
