"""From a problem to the counts that answer it, and the limits on what may be asked.

By Burnside's lemma, the placements up to symmetry are the mean, over the board's symmetries,
of the placements that each one fixes. A plain count is the same with only the identity.
"""

from math import log10
from typing import NamedTuple, TypeAlias

from unriddle._errors import InputError, LimitExceeded
from unriddle.compute.memory import Memory, budget, format_size
from unriddle.kings.few import smaller_problems
from unriddle.kings.problem import (
    DIAGONAL,
    HALF_TURN,
    IDENTITY,
    MIRROR,
    QUARTER_TURN,
    UPSIDE_DOWN,
    Problem,
    Symmetry,
    capacity,
    halves,
    symmetry_classes,
)
from unriddle.kings.residues import Job, Needs

LONGEST_SIDE = 1_000_000
MOST_DIGITS = 1_000_000
MOST_TERMS = 10_000

_ASTRONOMICAL_SIDE = 1000  # past this, the needs are too large even for a float
_GOLDEN_RATIO = 1.618034


class Plain(NamedTuple):
    """A count by one of the references, in Python integers."""

    problem: Problem
    symmetry: Symmetry

    def needs(self) -> Needs:
        width, length = self.problem.short_side, self.problem.long_side
        if self._is_path_count():
            states = (width // 2 + 1) << width // 2
            seconds = 1e-7 * width * length * states
            return Needs(states * (100 + length), seconds, shareable=False)
        tallies = 1 if self.problem.kings is None or self.problem.is_full else self.problem.kings
        across = halves(width) if self.symmetry == MIRROR else width
        states = int(2 * _GOLDEN_RATIO ** (across + 2)) * tallies
        seconds = 2e-7 * width * length * states
        return Needs(states * (400 + width * length // 3), seconds, shareable=False)

    def evaluate(self) -> int:
        from unriddle.kings import orbits, reference

        if self._is_path_count():
            return reference.count_paths(self.problem.short_side // 2, self.problem.long_side // 2)
        return orbits.count_fixed(self.problem, self.symmetry)

    def _is_path_count(self) -> bool:
        return self.symmetry == IDENTITY and self.problem.is_full and not self.problem.has_odd_side


Method: TypeAlias = int | Plain | Job  # an int is a count that has a closed form


class Term(NamedTuple):
    """A count and its weight, such as what a kind of symmetry fixes and how many there are."""

    method: Method
    times: int


def plan(problem: Problem, distinct: bool, engine: str, memory: Memory) -> list[Term]:
    """The counts whose weighted mean is the answer. `engine` may also be "cuda"."""
    if engine == "cuda" and (distinct or not problem.is_full):
        what = "placements up to symmetry" if distinct else "other numbers of kings than the most"
        raise InputError(f"the GPU does not count {what}; use --device cpu")
    if (trivial := trivial_count(problem)) is not None:
        return [Term(trivial, 1)]
    if engine == "simd" and not distinct and (smaller := smaller_problems(problem)):
        return [  # the weights sum to 1
            Term(method, weight * times)
            for part, weight in smaller.items()
            for method, times in plan(part, False, engine, memory)
        ]
    has_formula = engine != "reference" and problem.is_full and problem.has_odd_side
    check_size(problem, has_formula, memory)
    tall = problem.upright()
    if engine == "cuda" and not has_formula:
        from unriddle.kings.cuda_paths import FullBoardsOnGpu

        return [Term(FullBoardsOnGpu(tall.columns // 2, tall.rows // 2), 1)]
    classes = symmetry_classes(problem) if distinct else {IDENTITY: 1}
    choose = Plain if engine == "reference" else _fastest
    return [Term(choose(tall, symmetry), times) for symmetry, times in classes.items()]


def trivial_count(problem: Problem) -> int | None:
    """The count, if there are no kings to place or too many."""
    most = capacity(problem.rows, problem.columns)
    if problem.kings is not None and problem.kings > most:
        return 0
    return 1 if problem.kings == 0 or most == 0 else None


def described(problem: Problem) -> str:
    return f"a board of {_shown(problem.rows)}x{_shown(problem.columns)}"


def check_terms(terms: int) -> None:
    """Refuse a table of too many terms."""
    if terms > MOST_TERMS:
        raise LimitExceeded(f"a table has at most {MOST_TERMS:,} terms")


def check_size(problem: Problem, has_formula: bool, memory: Memory) -> None:
    """Refuse a board so large that even working out its exact needs would take long."""
    short, long = problem.short_side, problem.long_side
    if not has_formula and short > _ASTRONOMICAL_SIDE:
        exponent = short * (150_515 if problem.is_full else 208_988) // 10**6  # sqrt(2), phi
        raise LimitExceeded(
            f"{described(problem)} needs about 10^{_shown(exponent)} bytes of memory, "
            f"and {format_size(budget(memory))} is {'free' if memory is None else 'allowed'}"
        )
    if not has_formula and long > LONGEST_SIDE:
        raise LimitExceeded(f"{described(problem)} has a side past the limit of {LONGEST_SIDE:,}")
    if _may_have_too_many_digits(problem):
        raise LimitExceeded(
            f"the count for {described(problem)} may pass the limit of {MOST_DIGITS:,} digits"
        )


def _may_have_too_many_digits(problem: Problem) -> bool:
    if not problem.is_full:
        squares = problem.rows * problem.columns
        return min(squares / 6, (problem.kings or squares) * log10(squares)) > MOST_DIGITS
    free_rows = [(halves(a), b // 2 + 1) for a, b in (problem[:2], problem[1::-1]) if b % 2 == 0]
    return any(rows > MOST_DIGITS / log10(splits) for rows, splits in free_rows)


def _shown(number: int) -> str:
    return str(number) if number < 10**30 else f"(about 10^{log10(number):.0f})"


def _fastest(problem: Problem, symmetry: Symmetry) -> Method:
    """The best way to count what a symmetry fixes, on a board no wider than it is tall."""
    if problem.is_full and problem.has_odd_side:
        return _with_an_odd_side(problem, symmetry)
    if problem.is_full:
        return _with_even_sides(problem.columns // 2, problem.rows // 2, symmetry)
    if symmetry != IDENTITY:
        return Plain(problem, symmetry)
    from unriddle.kings.transfer import Transfer

    return Transfer(problem.columns, problem.rows, problem.kings)


def _with_an_odd_side(problem: Problem, symmetry: Symmetry) -> int:
    """With an odd number of rows, kings fill every other row, and each picks its split freely."""
    rows, columns, _ = problem
    flips_rows, flips_columns, _ = symmetry
    if rows % 2 == 1 and columns % 2 == 1:
        return 1
    if rows % 2 == 0:
        rows, columns, flips_rows, flips_columns = columns, rows, flips_columns, flips_rows
    lines, splits = halves(rows), columns // 2 + 1
    in_one_line = splits % 2 if flips_columns else splits  # only a middle split is symmetric
    pairs = lines // 2 if flips_rows else 0
    return int(splits**pairs * in_one_line ** (lines - 2 * pairs))


def _with_even_sides(width: int, length: int, symmetry: Symmetry) -> Method:
    from unriddle.kings.paths import FullBoards, HalfTurnBoards

    if symmetry == IDENTITY:
        return FullBoards(width, length)
    if symmetry in (MIRROR, UPSIDE_DOWN):
        # Every row splits in the middle, so no king pushes diagonally and columns are free.
        across, along = (width, length) if symmetry == MIRROR else (length, width)
        return 0 if across % 2 else int((along + 1) ** (across // 2))
    if symmetry != DIAGONAL and width % 2 == 1 and length % 2 == 1:
        return 0  # a turn would move the king of the middle block
    if symmetry == HALF_TURN:
        return HalfTurnBoards(width, length)
    from unriddle.kings.folded import DiagonalBoards, QuarterTurnBoards

    return QuarterTurnBoards(width // 2) if symmetry == QUARTER_TURN else DiagonalBoards(width)
