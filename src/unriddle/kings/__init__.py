"""Count, list and sample the ways to place non-attacking kings on a chessboard.

Every function takes the board as `n`, for 2n by 2n squares, or as `board=(rows, columns)`.
`kings` is "most" for as many kings as fit (a *full* placement), "any", or an exact number.
`edges="cylinder"` joins the left and right sides, and "torus" the top and bottom as well.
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
from unriddle.kings import limits, plans, questions, recurrences
from unriddle.kings.counting import Agenda, Estimate
from unriddle.kings.modular.primes import CheckFailed
from unriddle.kings.modular.runner import Resources
from unriddle.kings.problem import Placement, Problem, trivial_count
from unriddle.kings.questions import EDGES
from unriddle.kings.recurrences import Recurrence
from unriddle.kings.rendering import digits, render

__all__ = [
    "EDGES",
    "ENGINES",
    "CheckFailed",
    "Estimate",
    "Placement",
    "Recurrence",
    "count",
    "counts",
    "digits",
    "draw",
    "estimate",
    "placements",
    "recurrence",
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
    edges: str = "plane",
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
    problem = questions.problem(n, board, kings, edges, distinct)
    resources = Resources(threads, memory, checkpoint, client)
    with supervised(progress, max_seconds):
        (answer,) = _answers([problem], False, distinct, engine, device, resources)
    return answer


def counts(
    n: int | None = None,
    *,
    board: _Board | None = None,
    edges: str = "plane",
    distinct: bool = False,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    checkpoint: _Folder = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> list[int]:
    """The numbers of placements of 0, 1, 2, … kings, up to as many as fit, from one sweep."""
    problem = questions.problem(n, board, "most", edges, distinct)
    resources = Resources(threads, memory, checkpoint, client)
    with supervised(progress, max_seconds):
        return list(_answers([problem], True, distinct, engine, device, resources))


def table(
    boards: Iterable[int | _Board],
    *,
    kings: _Kings | Literal["all"] | Iterable[int] = "most",
    edges: str = "plane",
    distinct: bool = False,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    checkpoint: _Folder = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Iterator[Any]:
    """The count for each `n` or board, as it is ready. One too large is refused at once.

    Boards of one width share a sweep. `kings` may give a number for each board. If it is "all",
    each board has a list, as from `counts`.
    """
    problems, by_number = questions.table(boards, kings, edges, distinct)
    resources = Resources(threads, memory, checkpoint, client)
    answers = _answers(problems, by_number, distinct, engine, device, resources)
    items: Iterable[Any] = _in_rows(answers, problems) if by_number else answers
    return supervised_items(items, progress, max_seconds)


def recurrence(
    board: str | tuple[int | str, int | str],
    *,
    kings: _Kings = "most",
    edges: str = "plane",
    distinct: bool = False,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Recurrence:
    """The shortest linear recurrence of the counts a(n) on a `board` such as "4x2n" or (4, "2n").

    The sequence starts at n = 0, and is 0 while a side is negative.
    """
    rows, columns = questions.fixed_width(board)
    width = (columns if rows.per_n else rows).fixed
    offset = (rows if rows.per_n else columns).fixed

    def problem_at(n: int) -> Problem:
        return questions.problem(None, (rows.at(n), columns.at(n)), kings, edges, distinct)

    def first_terms(terms: int) -> list[int]:
        problems = [problem_at(n) for n in range(terms) if min(rows.at(n), columns.at(n)) >= 0]
        found = _answers(problems, False, distinct, engine, "cpu", Resources(threads, memory))
        return [0] * (terms - len(problems)) + list(found)

    # By then the board is longer than it is wide, and has room for its kings.
    settled = width + max(-offset, 0)
    settled += 0 if isinstance(kings, str) else 2 * whole_number("kings", kings)
    limits.check_recurrence(problem_at(settled + limits.MOST_TERMS))
    with supervised(progress, max_seconds):
        return recurrences.shortest(first_terms, settled)


def estimate(
    n: int | None = None,
    *,
    board: _Board | None = None,
    boards: Iterable[int | _Board] | None = None,
    kings: _Kings | Literal["all"] | Iterable[int] = "most",
    edges: str = "plane",
    distinct: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    device: str = "cpu",
) -> Estimate:
    """What `count` would take on the default engine, even if that is more memory than there is.

    With `boards`, it is what `table` would take, and with `kings="all"` what `counts` would.
    """
    _check_resources(threads, memory)
    if boards is None:
        boards = [questions.problem(n, board, "any", edges, distinct)[:2]]
    elif n is not None or board is not None:
        raise InputError("give only one of n, board and boards")
    problems, by_number = questions.table(boards, kings, edges, distinct)
    engine = "cuda" if wants_gpu(device) else "simd"
    return _agenda(problems, by_number, distinct, engine, Resources(threads, memory)).estimate()


def placements(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    edges: str = "plane",
    distinct: bool = False,
) -> Iterator[Placement]:
    """Every placement, lazily and in order, as its kings' (row, column) pairs from (0, 0)."""
    from unriddle.kings.plain import naive

    problem = questions.problem(n, board, kings, edges, distinct)
    limits.check_squares(problem, limits.MOST_SQUARES_LISTED, "listing")
    return naive.placements(problem, distinct)


def samples(
    n: int | None = None,
    *,
    board: _Board | None = None,
    kings: _Kings = "most",
    edges: str = "plane",
    distinct: bool = False,
    seed: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Iterator[Placement]:
    """Independent, uniformly random placements, without end. A `seed` makes them repeatable."""
    from random import Random

    from unriddle.kings import sampling
    from unriddle.kings.joined import sampling as joined

    problem = questions.problem(n, board, kings, edges, distinct)
    _check_resources(None, memory)
    limits.check_squares(problem, limits.MOST_SQUARES_SAMPLED, "sampling")
    if (trivial := trivial_count(problem)) == 0:
        raise NoSolution(f"{limits.board_name(problem)} holds at most {problem.capacity} kings")
    rng = Random(None if seed is None else whole_number("seed", seed))
    if problem.is_flat or trivial:
        drawn = sampling.samples(problem, distinct, rng, memory)
    else:
        drawn = joined.samples(problem, rng, memory)
    endless = iter(out_of_memory_is_a_limit(drawn.__next__), None)
    return supervised_items(endless, progress, max_seconds)


def _answers(
    problems: list[Problem],
    by_number: bool,
    distinct: bool,
    engine: str | None,
    device: str,
    resources: Resources,
) -> Iterator[int]:
    """Check everything now, and then count lazily: for each problem, or each of its numbers."""
    threads, memory, checkpoint, client = resources
    _check_resources(threads, memory)
    on_gpu = wants_gpu(device)
    needs_residues = on_gpu or checkpoint is not None or client is not None
    engine = ENGINES[0] if engine is None else one_of("engine", engine, ENGINES)
    if engine != "simd" and needs_residues:
        raise InputError(f"checkpoints, GPUs and clusters need the default engine, not {engine}")
    if engine == "naive":
        from unriddle.kings.plain import naive

        problems = questions.by_number(problems) if by_number else problems
        for problem in problems:
            naive.check_enumerable(problem, memory)
        return (naive.count(problem, distinct) for problem in problems)
    agenda = _agenda(problems, by_number, distinct, "cuda" if on_gpu else engine, resources)
    agenda.check_memory()
    return agenda.answers()


def _agenda(
    problems: list[Problem], by_number: bool, distinct: bool, engine: str, resources: Resources
) -> Agenda:
    if by_number:
        problems = questions.by_number(problems)
        planned = [plans.plan(p, distinct, engine, resources.memory, True) for p in problems]
    else:
        planned = plans.plan_table(problems, distinct, engine, resources.memory)
    return Agenda(planned, list(map(limits.board_name, problems)), resources)


def _in_rows(answers: Iterator[int], problems: list[Problem]) -> Iterator[list[int]]:
    for problem in problems:
        yield list(islice(answers, problem.capacity + 1))
    next(answers, None)  # to let it finish


def _check_resources(threads: int | None, memory: Memory) -> None:
    """Report a bad value even where the job is too small to use it."""
    choose_threads(threads, worthwhile=False)
    if memory is not None:
        budget(memory)
