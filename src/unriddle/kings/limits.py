"""The limits on what may be asked. Each is checked before any work is done."""

from itertools import permutations
from math import log10

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import Memory, budget, format_size
from unriddle.kings.problem import Problem, halves

LONGEST_SIDE = 1_000_000
MOST_DIGITS = 1_000_000
MOST_TERMS = 10_000
MOST_SQUARES_LISTED = 10_000
MOST_SQUARES_SAMPLED = 1_000_000

_ASTRONOMICAL_SIDE = 1000  # past this, the needs are too large even for a float


def board_name(problem: Problem) -> str:
    return f"a board of {_shown(problem.rows)}x{_shown(problem.columns)}"


def check_terms(terms: int) -> None:
    """Refuse a table of too many terms."""
    if terms > MOST_TERMS:
        raise LimitExceeded(f"a table has at most {MOST_TERMS:,} terms")


def check_squares(problem: Problem, most: int, doing: str) -> None:
    """Refuse a board of more than `most` squares."""
    if max(problem.rows, 1) * max(problem.columns, 1) > most:
        board = board_name(problem)
        raise LimitExceeded(f"{board} is past the limit of {most:,} squares for {doing}")


def check_size(problem: Problem, has_formula: bool, memory: Memory) -> None:
    """Refuse a board so large that even working out its exact needs would take long."""
    short, long = problem.short_side, problem.long_side
    if not has_formula and short > _ASTRONOMICAL_SIDE:
        # Memory grows by √2 or by the golden ratio for each square: their log10, in millionths.
        exponent = short * (150_515 if problem.is_full else 208_988) // 10**6
        raise LimitExceeded(
            f"{board_name(problem)} needs about 10^{_shown(exponent)} bytes of memory, "
            f"and {format_size(budget(memory))} is {'free' if memory is None else 'allowed'}"
        )
    if not has_formula and long > LONGEST_SIDE:
        raise LimitExceeded(f"{board_name(problem)} has a side past the limit of {LONGEST_SIDE:,}")
    if _may_have_too_many_digits(problem):
        raise LimitExceeded(
            f"the count for {board_name(problem)} may pass the limit of {MOST_DIGITS:,} digits"
        )


def _may_have_too_many_digits(problem: Problem) -> bool:
    if not problem.is_full:
        squares = problem.rows * problem.columns
        return min(squares / 6, (problem.kings or squares) * log10(squares)) > MOST_DIGITS
    return any(  # each row of blocks picks a split, and so does each column
        across % 2 == 0 and halves(along) > MOST_DIGITS / log10(across // 2 + 1)
        for along, across in permutations((problem.rows, problem.columns))
    )


def _shown(number: int) -> str:
    return str(number) if number < 10**30 else f"(about 10^{log10(number):.0f})"
