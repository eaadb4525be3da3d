"""Run-length encoded cells: `b` is dead, `o` alive, `$` ends a row, and a number repeats each.

With more than two states, `.` is 0, `A` to `X` are 1 to 24, `pA` to `pX` the next 24, and so on.
"""

import re
from collections.abc import Iterator
from functools import partial
from string import ascii_uppercase

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle._text import place_of
from unriddle.automata.formats.pattern import LONGEST_SIDE, StateReading
from unriddle.automata.planes import row_blocks
from unriddle.automata.runs import Numbers, RunBlocks, Runs
from unriddle.native import Array, Array2D, Const, Text, helper, kernel
from unriddle.native.bits import i64
from unriddle.native.hints import unlikely

_DEAD, _ALIVE, _ROW_END, _END, _ZERO, _SPACE, _NEWLINE = b"bo$!0 \n"
_LINE_LENGTH = 70
_BYTES_PER_RUN = 3 * 21  # three counts of 19 digits, their letters and a newline each
_BLOCK_BYTES = 1 << 15  # of text, whose runs then stay in the cache

_STATE_NAMES = [".", *(high + low for high in ("", *"pqrstuvwxy") for low in ascii_uppercase[:24])]

# What a byte means. A digit means its value.
_A_DEAD_RUN, _A_LIVE_RUN, _NO_RUN = 16, 17, 32
_MEANINGS = np.full(256, _NO_RUN, np.uint8)
_MEANINGS[list(b"0123456789")] = range(10)
_MEANINGS[list(b"b.")] = _A_DEAD_RUN
_MEANINGS[list(b"oApqrstuvwxy")] = _A_LIVE_RUN  # as in Golly, where `pA` and so on are other states


def decode(text: str) -> RunBlocks:
    """The cells in a file's text, in which all that comes before them has been made blank."""
    if "A" in text and (state := re.search("[p-y]A", text.partition("!")[0])):
        raise _stray(text, state.start())
    return RunBlocks.of(partial(_blocks_of_runs, text))


def without_states(text: str, reading: StateReading) -> tuple[str, Numbers | None]:
    """The text with `o` or `.` in each state's place, and the state of each `o` if any may die."""
    cells, end, rest = text.partition("!")
    meanings: dict[str, int] = {}
    states = []

    def replace(found: re.Match[str]) -> str:
        if found[0] not in meanings:
            name = "".join(found[0].split())
            state = _STATE_NAMES.index(name) if name[-1].isupper() else 1
            meanings[found[0]] = reading.meaning(state, *place_of(text, found.start()))
        if state := meanings[found[0]]:
            states.append(state)
        return ("o" if state else ".") + re.sub(r"\S", " ", found[0][1:])

    text = re.sub(r"[p-y]\s*[A-X]|[A-Xo-y]", replace, cells) + end + rest
    return text, np.array(states, np.uint8) if reading.states > 2 else None


def with_states(text: str, states: Numbers) -> str:
    """Encoded cells, with these states in place of the `o`s."""
    names = (_STATE_NAMES[state] for state in states.tolist())
    text = re.sub("o", lambda _: next(names), text.replace("\n", "").replace("b", "."))
    return "\n".join(re.findall(rf".{{,{_LINE_LENGTH - 1}}}[.A-X$!]", text))


def _blocks_of_runs(text: str) -> Iterator[Runs]:
    cursor, runs = np.zeros(3, np.int64), np.empty((min(len(text), _BLOCK_BYTES), 3), np.int64)
    for start in range(0, len(text), _BLOCK_BYTES):
        block = text[start : start + _BLOCK_BYTES].encode("ascii", "replace")
        stop, found = _read_runs(block, cursor, runs)
        if cursor.max() > LONGEST_SIDE:
            line, _ = place_of(text, start + stop - 1)
            raise LimitExceeded(
                f"line {line}: the pattern is over {LONGEST_SIDE:,} cells on a side"
            )
        if stop < len(block) and block[stop] != _END:
            raise _stray(text, start + stop)
        yield runs[:found]
        if stop < len(block):
            return
    if "0" <= (whole := text.rstrip())[-1:] <= "9":
        cause = "the pattern ends with a count of nothing; is it cut short?"
        raise InputError(cause, *place_of(text, len(whole) - 1))


def _stray(text: str, at: int) -> InputError:
    letter = text[at]
    if "B" <= letter <= "X" or "p" <= letter <= "y":
        cause = "is a state of a multi-state rule, not b or o"
    else:
        cause = "is not RLE, which has digits, b, o, $ and !"
    return InputError(f"{letter!r} {cause}", *place_of(text, at))


@kernel
def _read_runs(text: Text, cursor: Array[np.int64], runs: Array2D[np.int64]) -> tuple[int, int]:
    """Gives where it stopped and the number of runs. `cursor` is the row, the column and the count.

    Digits, `b` and `o` come in an unpredictable order, so they are told apart without a branch.
    """
    y, x, count, at, found = cursor[0], cursor[1], cursor[2], 0, 0
    while at < len(text) and count <= LONGEST_SIDE:
        meaning = i64(_MEANINGS[text[at]])
        times = max(count, 1)  # as in Golly, a count of 0 stands for 1
        if not unlikely(meaning == _NO_RUN):
            runs[found, 0], runs[found, 1], runs[found, 2] = y, x, times
            is_digit = _ones_if_below(meaning, _A_DEAD_RUN)
            found += meaning == _A_LIVE_RUN
            x, count = x + (times & ~is_digit), (10 * count + meaning) & is_digit
        elif text[at] == _ROW_END and x <= LONGEST_SIDE:
            y, x, count = y + times, 0, 0
        elif text[at] > _SPACE:
            break
        at += 1
    cursor[0], cursor[1], cursor[2] = y, x, count
    return at, found


@helper
def _ones_if_below(x: int, bound: int) -> int:
    return (x - bound) >> 63


def encode(cells: RunBlocks) -> str:
    """Lines of at most 70 characters for runs in reading order, counted from their box's corner."""
    cursor, pieces = np.array([cells.box.top, cells.box.left, 0]), []
    for runs in cells.blocks():
        for block in row_blocks(len(runs), _BYTES_PER_RUN):
            text = np.empty(_BYTES_PER_RUN * (block.stop - block.start), np.uint8)
            length = _write_runs(runs[block], cells.box.left, cursor, text)
            pieces.append(text[:length].tobytes().decode())
    return "".join(pieces) + ("\n!" if cursor[2] == _LINE_LENGTH else "!")


@kernel
def _write_runs(
    runs: Const[Array2D[np.int64]], left: int, cursor: Array[np.int64], text: Array[np.uint8]
) -> int:
    """Gives the text's length. `cursor` is the row, the column and the line's length so far."""
    y, x, line, at = cursor[0], cursor[1], cursor[2], 0
    for i in range(len(runs)):
        if runs[i, 0] > y:
            at, line = _write(text, at, line, runs[i, 0] - y, _ROW_END)
            y, x = runs[i, 0], left
        if runs[i, 1] > x:
            at, line = _write(text, at, line, runs[i, 1] - x, _DEAD)
        at, line = _write(text, at, line, runs[i, 2], _ALIVE)
        x = runs[i, 1] + runs[i, 2]
    cursor[0], cursor[1], cursor[2] = y, x, line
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
