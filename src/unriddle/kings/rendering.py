"""Placements and counts as text."""

from unriddle.kings.problem import Placement, halves

_PLAIN_BITS = 2000  # Python always agrees to print an int of up to 640 digits


def render(placement: Placement, board: tuple[int, int] | None = None) -> str:
    """A line for each row of the board, with `K` for a king and `.` for an empty square.

    The default board is the smallest with even sides, which is right for a full placement of `n`.
    """
    if board is None:
        rows, columns = (max((square[axis] for square in placement), default=-1) for axis in (0, 1))
        board = 2 * halves(rows + 1), 2 * halves(columns + 1)
    squares = [["."] * board[1] for _ in range(board[0])]
    for row, column in placement:
        squares[row][column] = "K"
    return "\n".join(map(" ".join, squares))


def digits(count: int) -> str:
    """`count` in decimal. Unlike `str`, it takes any length, and less than quadratic time."""
    if count.bit_length() <= _PLAIN_BITS:
        return str(count)
    from decimal import MAX_EMAX, MAX_PREC, Decimal, localcontext

    def converted(number: int) -> Decimal:
        if number.bit_length() <= _PLAIN_BITS:
            return Decimal(number)
        half = number.bit_length() // 2
        high, low = number >> half, number & ((1 << half) - 1)
        return converted(high) * Decimal(2) ** half + converted(low)

    with localcontext(prec=MAX_PREC, Emax=MAX_EMAX):
        return str(converted(count))
