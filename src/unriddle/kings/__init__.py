"""Count, list and sample the ways to place non-attacking kings on a chessboard.

Every function takes the board as `n`, for 2n by 2n squares, or as `board=(rows, columns)`.
`kings` is "most" for as many kings as fit (a *full* placement), "any", or an exact number.
With `distinct`, placements that a symmetry of the board makes alike count as one.

A count goes from here to `plans`, which picks a formula or a folder's job for each of its parts,
and then to `counting`, which has `modular` compute the jobs.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal, TypeAlias

from unriddle._errors import InputError, NoSolution, one_of, whole_number
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit
from unriddle.compute.progress import Reporter, supervised, supervised_items
from unriddle.compute.threads import choose_threads
from unriddle.kings import counting, limits, plans
from unriddle.kings.counting import Estimate
from unriddle.kings.modular.primes import CheckFailed
from unriddle.kings.modular.runner import Resources
from unriddle.kings.problem import Placement, Problem, capacity, trivial_count
from unriddle.kings.rendering import digits, render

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
    "render",
    "samples",
    "table",
]

ENGINES = ("simd", "reference", "naive")

_Board: TypeAlias = tuple[int, int]
_Kings: TypeAlias = int | Literal["most", "any"]
_Folder: TypeAlias = str | os.PathLike[str] | None

draw = render


def count(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    distinct: bool = False,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    checkpoint: _Folder = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> int:
    """The number of placements.

    A `checkpoint` folder lets an interrupted count go on. `device="cuda"` counts on a GPU, and
    a Dask `client` sends the work to its cluster.
    """
    resources = Resources(threads, memory, checkpoint, client)
    with supervised(progress, max_seconds):
        (answer,) = _counts([_problem(n, board, kings)], distinct, engine, device, resources)
    return answer


def table(
    boards: Iterable[int | _Board],
    *,
    kings: _Kings = "most",
    distinct: bool = False,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    checkpoint: _Folder = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Iterator[int]:
    """The count for each `n` or board, as it is ready. One too large is refused at once."""
    if not isinstance(boards, Iterable):
        raise InputError(f"boards must be a range or a list, not {boards!r}")
    problems = [
        _problem(None, size, kings)
        if isinstance(size, tuple | list)
        else _problem(size, None, kings)
        for size in islice(boards, limits.MOST_TERMS + 1)
    ]
    limits.check_terms(len(problems))
    resources = Resources(threads, memory, checkpoint, client)
    counts = _counts(problems, distinct, engine, device, resources)
    return supervised_items(counts, progress, max_seconds)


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
    from unriddle.kings.plain import naive

    problem = _problem(n, board, kings)
    limits.check_squares(problem, limits.MOST_SQUARES_LISTED, "listing")
    return naive.placements(problem, distinct)


def samples(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    distinct: bool = False,
    seed: int | None = None,
    memory: Memory = None,
    max_seconds: float | None = None,
) -> Iterator[Placement]:
    """Independent, uniformly random placements, without end. A `seed` makes them repeatable."""
    from random import Random

    from unriddle.kings import sampling

    problem = _problem(n, board, kings)
    _check_resources(None, memory)
    limits.check_squares(problem, limits.MOST_SQUARES_SAMPLED, "sampling")
    if trivial_count(problem) == 0:
        most = capacity(problem.rows, problem.columns)
        raise NoSolution(f"{limits.board_name(problem)} holds at most {most} kings")
    rng = Random(None if seed is None else whole_number("seed", seed))
    drawn = sampling.samples(problem, distinct, rng, memory)
    return supervised_items(iter(out_of_memory_is_a_limit(drawn.__next__), None), None, max_seconds)


def _counts(
    problems: list[Problem], distinct: bool, engine: str | None, device: str, resources: Resources
) -> Iterator[int]:
    """Check everything now, and then count lazily."""
    threads, memory, checkpoint, client = resources
    _check_resources(threads, memory)
    on_gpu = wants_gpu(device)
    needs_residues = on_gpu or checkpoint is not None or client is not None
    engine = ENGINES[0] if engine is None else one_of("engine", engine, ENGINES)
    if engine != "simd" and needs_residues:
        raise InputError(f"checkpoints, GPUs and clusters need the default engine, not {engine}")
    if engine == "naive":
        from unriddle.kings.plain import naive

        for problem in problems:
            naive.check_enumerable(problem, memory)
        return (naive.count(problem, distinct) for problem in problems)
    planned = []
    for problem in problems:
        planned.append(plans.plan(problem, distinct, "cuda" if on_gpu else engine, memory))
        counting.check_memory(planned[-1], limits.board_name(problem), resources)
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
