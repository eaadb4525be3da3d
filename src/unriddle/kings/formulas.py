"""The counts of full placements that have a closed form."""

from unriddle.kings.problem import (
    HALF_TURN,
    MIRROR,
    QUARTER_TURN,
    UPSIDE_DOWN,
    Problem,
    Symmetry,
    halves,
)


def count_fixed(problem: Problem, symmetry: Symmetry) -> int | None:
    """The full placements that `symmetry` fixes, or None if no formula gives them."""
    if problem.has_odd_side:
        return _with_an_odd_side(problem, symmetry)
    width, length = problem.columns // 2, problem.rows // 2
    if symmetry in (MIRROR, UPSIDE_DOWN):
        # Every row splits in the middle, so no king pushes diagonally and columns are free.
        across, along = (width, length) if symmetry == MIRROR else (length, width)
        return 0 if across % 2 else int((along + 1) ** (across // 2))
    if symmetry in (HALF_TURN, QUARTER_TURN) and width % 2 == 1 and length % 2 == 1:
        return 0  # a turn would move the king of the middle block
    return None


def count_joined(problem: Problem) -> int | None:
    """The full placements on a cylinder or a torus, or None if no formula gives them."""
    rows, ring, _, is_torus, _ = problem if problem.joins_columns else problem.transposed()
    if is_torus:  # rows of blocks slide sideways, or columns up and down, but never both
        return None if problem.has_odd_side else (2 << (rows // 2)) + (2 << (ring // 2)) - 4
    # Kings fill every other row, and each of those turns freely.
    return int((ring if ring % 2 else 2) ** halves(rows)) if rows % 2 else None


def _with_an_odd_side(problem: Problem, symmetry: Symmetry) -> int:
    """With an odd number of rows, kings fill every other row, and each picks its split freely."""
    rows, columns = problem[:2]
    flips_rows, flips_columns, _ = symmetry
    if rows % 2 == 1 and columns % 2 == 1:
        return 1
    if rows % 2 == 0:
        rows, columns, flips_rows, flips_columns = columns, rows, flips_columns, flips_rows
    lines, splits = halves(rows), columns // 2 + 1
    in_one_line = splits % 2 if flips_columns else splits  # only a middle split is symmetric
    pairs = lines // 2 if flips_rows else 0
    return int(splits**pairs * in_one_line ** (lines - 2 * pairs))
