"""A job cut into tasks that are short enough for Ctrl-C to wait for, and can run anywhere."""

from unriddle._errors import LimitExceeded, whole_number
from unriddle.compute.threads import Share
from unriddle.game2048.engines import load_engine
from unriddle.game2048.engines.jobs import TO_THE_END, Job, Outcomes, new_outcomes

MOST_DEPTH = 250_000  # A kernel cannot stop inside a playout, so this bounds the wait for Ctrl-C.
USUAL_LENGTH = {3: 30, 4: 120, 5: 550, 6: 4_500, 7: 80_000, 8: 2_000_000}  # Of a random game.


def checked_depth(depth: int | None, size: int) -> int:
    if depth is not None:
        return whole_number("depth", depth, 1, MOST_DEPTH)
    if USUAL_LENGTH[size] > MOST_DEPTH:
        raise LimitExceeded(f"a random game on {size}x{size} lasts millions of moves: give a depth")
    return TO_THE_END


def usual_moves(size: int, depth: int) -> int:
    """About what one playout costs, in moves. Starting and ending it costs a few too."""
    return min(depth, USUAL_LENGTH[size]) + 10


def tasks_of(engine: str, job: Job, slices: int = 1) -> list[Job]:
    """The job in tasks of so many slices of work."""
    cost = len(job.starts) * usual_moves(job.size, job.depth)
    return cut(job, max(1, slices * load_engine(engine).slice_moves // cost))


def cut(job: Job, each: int) -> list[Job]:
    """The job in tasks that each have the same range of playouts from every start."""
    return [
        job._replace(first=job.first + first, each=min(each, job.each - first))
        for first in range(0, job.each, each)
    ]


def play_out(engine: str, task: Job, share: Share) -> Outcomes:
    outcomes = new_outcomes(len(task.starts) * task.each)
    load_engine(engine).playouts(task, outcomes)
    share.advance(task.each)
    return outcomes
