"""From a problem to the counts that answer it: which folder does which part of the work.

By Burnside's lemma, the placements up to symmetry are the mean, over the board's symmetries,
of the placements that each one fixes. A plain count is the same with only the identity.
"""

from typing import NamedTuple, TypeAlias

from unriddle._errors import InputError, argument
from unriddle.compute.memory import Memory
from unriddle.kings import formulas
from unriddle.kings.any_count.interpolation import smaller_problems
from unriddle.kings.limits import check_size
from unriddle.kings.modular.jobs import Job
from unriddle.kings.plain import PlainCount
from unriddle.kings.problem import IDENTITY, Problem, Symmetry, symmetry_classes, trivial_count

Method: TypeAlias = int | PlainCount | Job  # an int is a count that has a closed form


class Term(NamedTuple):
    """A count and its weight, such as what a kind of symmetry fixes and how many there are."""

    method: Method
    weight: int


def plan(problem: Problem, distinct: bool, engine: str, memory: Memory) -> list[Term]:
    """The counts whose weighted mean is the answer. `engine` may also be "cuda"."""
    if engine == "cuda" and (distinct or not problem.is_full):
        what = "placements up to symmetry" if distinct else "other numbers of kings than the most"
        raise InputError(f"the GPU does not count {what}; use {argument('device', 'cpu')}")
    if (trivial := trivial_count(problem)) is not None:
        return [Term(trivial, 1)]
    if engine == "simd" and not distinct and (smaller := smaller_problems(problem)):
        return [  # the weights sum to 1
            Term(term.method, weight * term.weight)
            for part, weight in smaller.items()
            for term in plan(part, False, engine, memory)
        ]
    check_size(problem, engine != "reference" and problem.is_full and problem.has_odd_side, memory)
    classes = symmetry_classes(problem) if distinct else {IDENTITY: 1}
    return [Term(_method(problem.upright(), s, engine), size) for s, size in classes.items()]


def _method(problem: Problem, symmetry: Symmetry, engine: str) -> Method:
    """How to count what a symmetry fixes, on a board no wider than it is tall."""
    if engine == "reference" or (symmetry != IDENTITY and not problem.is_full):
        return PlainCount(problem, symmetry)
    if not problem.is_full:
        from unriddle.kings.any_count.job import Transfer

        return Transfer(problem.columns, problem.rows, problem.kings)
    if (count := formulas.count_fixed(problem, symmetry)) is not None:
        return count
    width, length = problem.columns // 2, problem.rows // 2
    if symmetry != IDENTITY:
        from unriddle.kings import symmetric

        return symmetric.job(width, length, symmetry)
    if engine == "cuda":
        from unriddle.kings.gpu.job import GpuFullBoards

        return GpuFullBoards(width, length)
    from unriddle.kings.full.job import FullBoards

    return FullBoards(width, length)
