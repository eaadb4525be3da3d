"""The limits on what may be asked. Each is checked before any work is done."""

from itertools import permutations
from math import log10

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import Memory, budget, format_size
from unriddle.kings.problem import Problem, halves

LONGEST_SIDE = 1_000_000
MOST_DIGITS = 1_000_000
MOST_TERMS = 10_000
MOST_COUNTS = 100_000  # when each number of kings has its own
WIDEST_RECURRENCE, WIDEST_FULL_RECURRENCE = 18, 20
MOST_SQUARES_LISTED = 10_000
MOST_SQUARES_SAMPLED = 1_000_000

_ASTRONOMICAL_SIDE = 1000  # past this, the needs are too large even for a float


def board_name(problem: Problem) -> str:
    shape = ("board", "cylinder", "torus")[problem.joins_rows + problem.joins_columns]
    return f"a {shape} of {_shown(problem.rows)}x{_shown(problem.columns)}"


def check_terms(terms: int) -> None:
    """Refuse a table of too many terms."""
    if terms > MOST_TERMS:
        raise LimitExceeded(f"a table has at most {MOST_TERMS:,} terms")


def check_counts(counts: int) -> None:
    """Refuse too many counts by number of kings."""
    if counts > MOST_COUNTS:
        raise LimitExceeded(
            f"that is {_shown(counts)} counts, one for each number of kings, "
            f"and the limit is {MOST_COUNTS:,}"
        )


def check_recurrence(problem: Problem) -> None:
    """Refuse a width whose recurrence would be of too high an order. The board is a long one."""
    width, is_full = problem.short_side, problem.is_full
    widest = WIDEST_FULL_RECURRENCE if is_full else WIDEST_RECURRENCE
    has_formula = is_full and problem.is_flat and width % 2 == 1
    if width > widest and (is_full or problem.kings is None) and not has_formula:
        raise LimitExceeded(
            f"a recurrence's order grows exponentially with the width, and {_shown(width)} is "
            f"past the limit of {widest}"
        )


def check_squares(problem: Problem, most: int, doing: str) -> None:
    """Refuse a board of more than `most` squares."""
    if max(problem.rows, 1) * max(problem.columns, 1) > most:
        board = board_name(problem)
        raise LimitExceeded(f"{board} is past the limit of {most:,} squares for {doing}")


def check_size(problem: Problem, has_formula: bool, memory: Memory) -> None:
    """Refuse a board so large that even working out its exact needs would take long."""
    short, long = problem.short_side, problem.long_side
    if not has_formula and short > _ASTRONOMICAL_SIDE // (1 if problem.is_flat else 2):
        # Memory grows by √2 or by the golden ratio for each square: their log10, in millionths.
        exponent = short * (150_515 if problem.is_full and problem.is_flat else 208_988) // 10**6
        raise LimitExceeded(
            f"{board_name(problem)} needs about 10^{_shown(exponent)} bytes of memory, "
            f"and {format_size(budget(memory))} is {'free' if memory is None else 'allowed'}"
        )
    if not (has_formula and problem.is_flat) and long > LONGEST_SIDE:
        raise LimitExceeded(f"{board_name(problem)} has a side past the limit of {LONGEST_SIDE:,}")
    if _may_have_too_many_digits(problem):
        raise LimitExceeded(
            f"the count for {board_name(problem)} may pass the limit of {MOST_DIGITS:,} digits"
        )


def _may_have_too_many_digits(problem: Problem) -> bool:
    if not problem.is_full:
        squares = problem.rows * problem.columns
        return min(squares / 6, (problem.kings or squares) * log10(squares)) > MOST_DIGITS
    if not problem.is_flat:  # roughly, each line of kings picks where its gap is
        return halves(problem.long_side) * log10(problem.short_side + 1) > MOST_DIGITS
    return any(  # each row of blocks picks a split, and so does each column
        across % 2 == 0 and halves(along) > MOST_DIGITS / log10(across // 2 + 1)
        for along, across in permutations((problem.rows, problem.columns))
    )


def _shown(number: int) -> str:
    return str(number) if number < 10**30 else f"(about 10^{log10(number):.0f})"
