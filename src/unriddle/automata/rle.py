"""Run-length encoded cells: `b` is dead, `o` alive, `$` ends a row, and a number repeats each."""

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle.automata.planes import Box, Runs, row_blocks
from unriddle.compute.memory import Memory, require
from unriddle.native import Array, Array2D, Const, Text, helper, kernel

LONGEST_SIDE = 100_000_000

_DEAD, _DOT, _ALIVE, _STATE_1, _ROW_END, _END, _ZERO, _SPACE, _NEWLINE = b"b.oA$!0 \n"
_LINE_LENGTH = 70
_BYTES_PER_RUN = 3 * 21  # three counts of 19 digits, their letters and a newline each
_DONE, _STRAY, _TOO_FAR, _LONE_COUNT = range(4)


def decode(lines: list[str], memory: Memory) -> Runs:
    """The runs in these lines, which are all of a file's, with all but the cells made blank."""
    text = "\n".join(lines).encode("ascii", "replace")
    most = text.count(_ALIVE) + text.count(_STATE_1)
    require(24 * most, "this pattern", memory)
    runs = np.empty((most, 3), np.int64)
    ending, at, found = _read_runs(text, runs)
    if ending == _DONE:
        return runs[:found]
    line, column = text.count(b"\n", 0, at) + 1, at - text.rfind(b"\n", 0, at)
    if ending == _TOO_FAR:
        raise LimitExceeded(f"line {line}: the pattern is over {LONGEST_SIDE:,} cells on a side")
    if ending == _LONE_COUNT:
        raise InputError("the pattern ends with a count of nothing; is it cut short?", line, column)
    letter = lines[line - 1][column - 1]
    if "B" <= letter <= "X" or "p" <= letter <= "y":
        raise InputError(f"{letter!r} is a state of a multi-state rule, not b or o", line, column)
    raise InputError(f"{letter!r} is not RLE, which has digits, b, o, $ and !", line, column)


@kernel
def _read_runs(text: Text, runs: Array2D[np.int64]) -> tuple[int, int, int]:
    """Gives how the text ended, where, and the number of runs."""
    y = x = found = 0
    count = last_digit = -1
    for at in range(len(text)):
        letter = text[at]
        if _ZERO <= letter <= _ZERO + 9:
            count, last_digit = 10 * max(count, 0) + letter - _ZERO, at
        elif letter == _END:
            return _DONE, at, found
        elif letter > _SPACE:
            times, count = max(count, 1), -1  # as in Golly, a count of 0 stands for 1
            if letter in (_ALIVE, _STATE_1):
                runs[found, 0], runs[found, 1], runs[found, 2] = y, x, times
                found, x = found + 1, x + times
            elif letter in (_DEAD, _DOT):
                x += times
            elif letter == _ROW_END:
                y, x = y + times, 0
            else:
                return _STRAY, at, found
        if max(count, x, y) > LONGEST_SIDE:
            return _TOO_FAR, at, found
    return _DONE if count < 0 else _LONE_COUNT, last_digit, found


def encode(runs: Runs, box: Box) -> str:
    """Lines of at most 70 characters for runs in reading order, counted from the box's corner."""
    pen = np.array([box.top, box.left, 0])
    pieces = []
    for block in row_blocks(len(runs), _BYTES_PER_RUN):
        text = np.empty(_BYTES_PER_RUN * (block.stop - block.start), np.uint8)
        pieces.append(text[: _write_runs(runs[block], box.left, pen, text)].tobytes().decode())
    return "".join(pieces) + ("\n!" if pen[2] == _LINE_LENGTH else "!")


@kernel
def _write_runs(
    runs: Const[Array2D[np.int64]], left: int, pen: Array[np.int64], text: Array[np.uint8]
) -> int:
    """Gives the text's length. `pen` is the row, the column, and the length of the line so far."""
    y, x, line, at = pen[0], pen[1], pen[2], 0
    for i in range(len(runs)):
        if runs[i, 0] > y:
            at, line = _write(text, at, line, runs[i, 0] - y, _ROW_END)
            y, x = runs[i, 0], left
        if runs[i, 1] > x:
            at, line = _write(text, at, line, runs[i, 1] - x, _DEAD)
        at, line = _write(text, at, line, runs[i, 2], _ALIVE)
        x = runs[i, 1] + runs[i, 2]
    pen[0], pen[1], pen[2] = y, x, line
    return at


@helper
def _write(text: Array[np.uint8], at: int, line: int, count: int, letter: int) -> tuple[int, int]:
    digits, rest = 0, count if count > 1 else 0
    while rest:
        digits, rest = digits + 1, rest // 10
    if line + digits >= _LINE_LENGTH:
        text[at] = _NEWLINE
        at, line = at + 1, 0
    for place in range(digits - 1, -1, -1):
        text[at + place] = _ZERO + count % 10
        count //= 10
    text[at + digits] = letter
    return at + digits + 1, line + digits + 1
