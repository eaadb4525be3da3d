"""Count, list and sample the ways to place non-attacking kings on a chessboard.

Every function takes the board as `n`, for 2n by 2n squares, or as `board=(rows, columns)`.
`kings` is "most" for as many kings as fit (a *full* placement), "any", or an exact number.
With `distinct`, placements that a symmetry of the board makes alike count as one.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal, TypeAlias

from unriddle._errors import InputError, LimitExceeded, NoSolution, one_of, whole_number
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit
from unriddle.compute.threads import choose_threads
from unriddle.kings import counting, plans
from unriddle.kings.counting import Estimate, Resources
from unriddle.kings.moduli import CheckFailed
from unriddle.kings.problem import Placement, Problem, capacity
from unriddle.kings.render import digits, draw

__all__ = [
    "ENGINES",
    "CheckFailed",
    "Estimate",
    "Placement",
    "count",
    "digits",
    "draw",
    "estimate",
    "placements",
    "samples",
    "table",
]

ENGINES = ("simd", "reference", "naive")

_Board: TypeAlias = tuple[int, int]
_Kings: TypeAlias = int | Literal["most", "any"]
_Folder: TypeAlias = str | os.PathLike[str] | None

_MOST_SQUARES_LISTED = 10_000
_MOST_SQUARES_SAMPLED = 1_000_000


def count(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    distinct: bool = False,
    engine: str = "simd",
    threads: int | None = None,
    memory: Memory = None,
    checkpoint: _Folder = None,
    device: str = "cpu",
    client: Any = None,
) -> int:
    """The number of placements.

    A `checkpoint` folder lets an interrupted count go on. `device="cuda"` counts on a GPU, and
    a Dask `client` sends the work to its cluster.
    """
    resources = Resources(threads, memory, checkpoint, client)
    (answer,) = _counts([_problem(n, board, kings)], distinct, engine, device, resources)
    return answer


def table(
    boards: Iterable[int | _Board],
    *,
    kings: _Kings = "most",
    distinct: bool = False,
    engine: str = "simd",
    threads: int | None = None,
    memory: Memory = None,
    checkpoint: _Folder = None,
    device: str = "cpu",
    client: Any = None,
) -> Iterator[int]:
    """The count for each `n` or board, as it is ready. One too large is refused at once."""
    if not isinstance(boards, Iterable):
        raise InputError(f"boards must be a range or a list, not {boards!r}")
    problems = [
        _problem(None, size, kings)
        if isinstance(size, tuple | list)
        else _problem(size, None, kings)
        for size in islice(boards, plans.MOST_TERMS + 1)
    ]
    plans.check_terms(len(problems))
    resources = Resources(threads, memory, checkpoint, client)
    return _counts(problems, distinct, engine, device, resources)


def estimate(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    distinct: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    device: str = "cpu",
) -> Estimate:
    """What `count` would take on the default engine, even if that is more memory than there is."""
    _check_resources(threads, memory)
    engine = "cuda" if wants_gpu(device) else "simd"
    terms = plans.plan(_problem(n, board, kings), distinct, engine, memory)
    return counting.estimate_plan(terms, Resources(threads, memory))


def placements(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    distinct: bool = False,
) -> Iterator[Placement]:
    """Every placement, lazily and in order, as its kings' (row, column) pairs from (0, 0)."""
    from unriddle.kings import naive

    problem = _problem(n, board, kings)
    _check_squares(problem, _MOST_SQUARES_LISTED, "listing")
    return naive.placements(problem, distinct)


def samples(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    distinct: bool = False,
    seed: int | None = None,
    memory: Memory = None,
) -> Iterator[Placement]:
    """Independent, uniformly random placements, without end. A `seed` makes them repeatable."""
    from random import Random

    from unriddle.kings import sampling

    problem = _problem(n, board, kings)
    _check_resources(None, memory)
    _check_squares(problem, _MOST_SQUARES_SAMPLED, "sampling")
    if plans.trivial_count(problem) == 0:
        most = capacity(problem.rows, problem.columns)
        raise NoSolution(f"{plans.described(problem)} holds at most {most} kings")
    rng = Random(None if seed is None else whole_number("seed", seed))
    drawn = sampling.samples(problem, distinct, rng, memory)
    return iter(out_of_memory_is_a_limit(drawn.__next__), None)


def _counts(
    problems: list[Problem], distinct: bool, engine: str, device: str, resources: Resources
) -> Iterator[int]:
    """Check everything now, and then count lazily."""
    threads, memory, checkpoint, client = resources
    _check_resources(threads, memory)
    on_gpu = wants_gpu(device)
    needs_residues = on_gpu or checkpoint is not None or client is not None
    if one_of("engine", engine, ENGINES) != "simd" and needs_residues:
        raise InputError(f"checkpoints, GPUs and clusters need the default engine, not {engine}")
    if engine == "naive":
        from unriddle.kings import naive

        for problem in problems:
            naive.check_enumerable(problem, memory)
        return (naive.count(problem, distinct) for problem in problems)
    planned = []
    for problem in problems:
        planned.append(plans.plan(problem, distinct, "cuda" if on_gpu else engine, memory))
        counting.check_memory(planned[-1], plans.described(problem), resources)
    return counting.answers(planned, resources)


def _problem(n: int | None, board: _Board | None, kings: _Kings) -> Problem:
    if (n is None) == (board is None):
        raise InputError("give either n or board=(rows, columns)")
    if board is None:
        rows = columns = 2 * whole_number("n", n)
    elif isinstance(board, tuple | list) and len(board) == 2:
        rows, columns = whole_number("rows", board[0]), whole_number("columns", board[1])
    else:
        raise InputError(f"board must be a pair (rows, columns), not {board!r}")
    if not isinstance(kings, str):
        return Problem(rows, columns, whole_number("kings", kings))
    if kings not in ("most", "any"):
        raise InputError(f'kings must be "most", "any" or a whole number, not {kings!r}')
    return Problem(rows, columns, capacity(rows, columns) if kings == "most" else None)


def _check_resources(threads: int | None, memory: Memory) -> None:
    """Report a bad value even where the job is too small to use it."""
    choose_threads(threads, worthwhile=False)
    if memory is not None:
        budget(memory)


def _check_squares(problem: Problem, most: int, doing: str) -> None:
    if max(problem.rows, 1) * max(problem.columns, 1) > most:
        board = plans.described(problem)
        raise LimitExceeded(f"{board} is past the limit of {most:,} squares for {doing}")
