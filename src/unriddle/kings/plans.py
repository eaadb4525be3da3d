"""From a problem to the counts that answer it: which folder does which part of the work.

By Burnside's lemma, the placements up to symmetry are the mean, over the board's symmetries,
of the placements that each one fixes. A plain count is the same with only the identity.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeAlias

from unriddle._errors import InputError, argument
from unriddle.compute.memory import NEGLIGIBLE, Memory, budget
from unriddle.kings import formulas
from unriddle.kings.any_count.interpolation import smaller_problems
from unriddle.kings.limits import check_size
from unriddle.kings.modular.jobs import Job
from unriddle.kings.modular.series import Reading, Series
from unriddle.kings.plain import PlainCount
from unriddle.kings.problem import (
    HALF_TURN,
    IDENTITY,
    Problem,
    Symmetry,
    symmetry_classes,
    trivial_count,
)

_WIDE = 22  # from here on, any number of kings is counted in halves
_WIDEST_FULL_SWEEP = 40


class Entry(NamedTuple):
    """One count of a series. Entries that differ only in their `reading` share a job."""

    series: Callable[..., Series]  # takes `shared`, and then all the readings
    shared: tuple[Hashable, ...]
    reading: tuple[int, int | None]


Method: TypeAlias = int | PlainCount | Job | Entry  # an int is a count that has a closed form


class Term(NamedTuple):
    """A count and its weight, such as what a kind of symmetry fixes and how many there are."""

    method: Method
    weight: int


def plan_table(
    problems: list[Problem], distinct: bool, engine: str, memory: Memory
) -> list[list[Term]]:
    """A plan for each problem. Many full boards of one width share a sweep, if that fits."""
    widths = Counter(p.short_side for p in set(problems) if p.is_full and not p.has_odd_side)
    swept = {
        width
        for width, terms in widths.items()
        if engine == "simd" and _is_worth_a_sweep(width, terms, memory)
    }
    return [
        plan(p, distinct, engine, memory, p.is_full and p.short_side in swept) for p in problems
    ]


def plan(
    problem: Problem, distinct: bool, engine: str, memory: Memory, in_sweep: bool = False
) -> list[Term]:
    """The counts whose weighted mean is the answer. `engine` may also be "cuda".

    `in_sweep` says that so many others will read the same sweep that no short cut is worth it.
    """
    if engine == "cuda" and (what := _beyond_the_gpu(problem, distinct)):
        raise InputError(f"the GPU does not count {what}; use {argument('device', 'cpu')}")
    if (trivial := trivial_count(problem)) is not None:
        return [Term(trivial, 1)]
    if engine == "simd" and not (distinct or in_sweep) and (smaller := smaller_problems(problem)):
        return [  # the weights sum to 1
            Term(term.method, weight * term.weight)
            for part, weight in smaller.items()
            for term in plan(part, False, engine, memory)
        ]
    check_size(problem, engine != "reference" and _has_formula(problem), memory)
    classes = symmetry_classes(problem) if distinct else {IDENTITY: 1}
    narrow = problem.narrowest()
    return [Term(_method(narrow, s, engine, in_sweep), size) for s, size in classes.items()]


def _beyond_the_gpu(problem: Problem, distinct: bool) -> str | None:
    if distinct:
        return "placements up to symmetry"
    if not problem.is_flat:
        return "on cylinders and tori"
    return None if problem.is_full else "other numbers of kings than the most"


def _has_formula(problem: Problem) -> bool:
    """Whether the cost does not grow exponentially with the board."""
    if not problem.is_full:
        return False
    if problem.is_flat:
        return problem.has_odd_side
    rows, _, _, is_torus, _ = problem if problem.joins_columns else problem.transposed()
    return not problem.has_odd_side or (rows % 2 == 1 and not is_torus)


def _is_worth_a_sweep(width: int, terms: int, memory: Memory) -> bool:
    """Whether so many full boards are quicker together than each alone, and there is room."""
    if width > _WIDEST_FULL_SWEEP or terms < max(2 * width - 16, 16):
        return False
    from unriddle.kings.strips.blocks import BlockStrip
    from unriddle.kings.strips.sweep import Sweep

    needed = 2 * Sweep(BlockStrip(width // 2), (Reading(1000),)).needs().memory
    return (memory is None and needed <= NEGLIGIBLE) or needed <= budget(memory)


def _method(problem: Problem, symmetry: Symmetry, engine: str, in_sweep: bool) -> Method:
    """How to count what a symmetry fixes, on a board that is turned its narrowest way."""
    if engine == "reference":
        return PlainCount(problem, symmetry)
    if not problem.is_full:
        return _by_squares(problem, symmetry)
    if not problem.is_flat:
        return _full_and_joined(problem)
    if (count := formulas.count_fixed(problem, symmetry)) is not None:
        return count
    width, length = problem.columns // 2, problem.rows // 2
    if in_sweep and not symmetry.transposes:
        return _by_blocks(width, length, False, 2 - length % 2 if symmetry == HALF_TURN else 0)
    if symmetry != IDENTITY:
        from unriddle.kings import symmetric

        return symmetric.job(width, length, symmetry)
    if engine == "cuda":
        from unriddle.kings.gpu.job import GpuFullBoards

        return GpuFullBoards(width, length)
    from unriddle.kings.full.job import FullBoards

    return FullBoards(width, length)


def _full_and_joined(problem: Problem) -> Method:
    if (count := formulas.count_joined(problem)) is not None:
        return count
    if problem.has_odd_side:
        return _by_squares(problem, IDENTITY)
    cylinder = problem if problem.joins_columns else problem.transposed()
    rows, ring = cylinder.rows // 2, cylinder.columns // 2
    if (20 * (rows + 1)) << rows < ring**2:  # then following every row round the ring costs less
        return _by_blocks(rows, ring, True, 0)
    from unriddle.kings.joined.cylinders import Cylinders

    return Entry(Cylinders, (), (rows, ring))


def _by_blocks(width: int, length: int, closed: bool, seam: int) -> Entry:
    from unriddle.kings.strips.blocks import BlockStrip
    from unriddle.kings.strips.sweep import Sweep

    return Entry(Sweep, (BlockStrip(width, closed, seam),), Reading(length))


def _by_squares(problem: Problem, symmetry: Symmetry) -> Entry:
    reading = Reading(problem.rows, problem.kings)
    if (
        problem.columns >= _WIDE
        and problem.kings is None
        and problem.is_flat
        and symmetry == IDENTITY
    ):
        from unriddle.kings.any_count.halves import Halves

        return Entry(Halves, (problem.columns,), reading)
    from unriddle.kings.strips.squares import SquareStrip
    from unriddle.kings.strips.sweep import Sweep

    return Entry(Sweep, (SquareStrip.of(problem, symmetry),), reading)
