"""Playouts in bulk, cut into independent tasks of a few milliseconds each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unriddle._errors import LimitExceeded, whole_number
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import progress
from unriddle.compute.threads import Share, choose_threads, run_all
from unriddle.game2048.engines import load_engine
from unriddle.game2048.ranks import Job, Outcomes, new_outcomes
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import Array

MOST_GAMES = 10**12
MOST_DEPTH = 1_000_000  # A kernel cannot stop inside a playout, so this bounds the wait for Ctrl-C.
TO_THE_END = 2**31 - 1
USUAL_LENGTH = {3: 30, 4: 120, 5: 550, 6: 4_500, 7: 80_000, 8: 2_000_000}  # Of a random game.


class Playouts(NamedTuple):
    """How random games ended. Each array has an element for each game."""

    scores: Array[np.int64]
    lengths: Array[np.int64]
    top_tiles: Array[np.int64]
    seed: int


class Task(NamedTuple):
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


def tasks_of(engine: str, job: Job) -> Iterator[Task]:
    """The job in slices, each with the same range of playouts from every start."""
    each = max(1, load_engine(engine).pace // (len(job.starts) * usual_moves(job.size, job.depth)))
    for first in range(0, job.each, each):
        yield Task(engine, job._replace(first=job.first + first, each=min(each, job.each - first)))


def play_out(task: Task, share: Share) -> Outcomes:
    """Run one task. Its result depends on nothing else, so it can run anywhere."""
    outcomes = new_outcomes(len(task.job.starts) * task.job.each)
    load_engine(task.engine).playouts(task.job, outcomes)
    share.advance(task.job.each)
    return outcomes


def random_games(
    games: int, seed: int, size: int, depth: int, engine: str, threads: int | None, memory: Memory
) -> Playouts:
    """Games 0 to `games - 1` of a seed, played at random."""
    require(games * 8 * len(Outcomes._fields), f"keeping {games:,} playouts", memory)
    outcomes = new_outcomes(games)
    empty = np.zeros((1, size * size), np.uint8)
    job = Job(size, empty, np.array([seed], np.uint64), 0, games, OPENING_TILES, depth)

    def run(task: Task) -> None:
        for whole, part in zip(outcomes, play_out(task, Share(1, bar.advance)), strict=True):
            whole[task.job.first : task.job.first + task.job.each] = part

    with progress("playouts", games) as bar:
        run_all(run, tasks_of(engine, job), choose_threads(threads))
    return Playouts(*outcomes, seed)
