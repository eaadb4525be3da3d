"""Life 1.05, which is blocks of rows under lines `#P x y`, and Life 1.06, which is lines `x y`.

As in Golly, blank lines count for nothing, and a `#P` with no numbers goes on from the last row.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from unriddle._errors import InputError, LimitExceeded, warn
from unriddle.automata.formats import prose
from unriddle.automata.formats.pattern import LONGEST_SIDE, Lines, Pattern, Sections
from unriddle.automata.rules import LIFE
from unriddle.automata.runs import RUN_BYTES, RunBlocks, box_around
from unriddle.compute.memory import Memory, require

_PAIR = re.compile(r"([-+]?\d{1,999})(?:\s*[,;]\s*|\s+)([-+]?\d{1,999})")
_MARK = re.compile(r"\s*(?:#Life 1\.0|#[Pp](?:$|\s*[-+\d]))")
_BLOCK = re.compile(r"#[Pp](?:$|\s*(?=[-+\d]))")
_REMARK = re.compile(r"!|#(?!#*\.[#.]*$)")  # but not a row that is drawn with #
_LIVE_RUN = re.compile(r"[*Oo]+")
_NOT_A_CELL = re.compile(r"[^.*Oo]")
_LINE_LENGTH = 80


def sections(lines: list[str], head: Lines, memory: Memory) -> Sections | None:
    """The file as Life 1.05 or 1.06, if it says so, has a `#P` line, or ends in coordinates."""
    marks = [number for number, line in head.items() if _MARK.match(line)]
    if (first := marks[0] if marks else _unmarked(head)) is None:
        return None
    if _BLOCK.match(head[first].strip()):
        if len(marks) == 1 and not any("*" in line for n, line in head.items() if n > first):
            return None  # plain rows, under a remark that gives their place
        for number in (n for n, line in head.items() if n < first and not line.strip(".*Oo ")):
            raise InputError("this row has no #P line above it to say where it goes", number)
    body = {n: line.strip() for n, line in enumerate(lines[first - 1 :], first) if line}
    remarks = {
        n: line for n, line in body.items() if _REMARK.match(line) and not _BLOCK.match(line)
    }
    cells = {number: lines[number - 1] for number in body if number not in remarks}
    # In this format, #N alone stands for the normal rule.
    remarks = {n: f"#R {LIFE}" if line == "#N" else line for n, line in remarks.items()}
    return Sections(first, remarks, lambda _: _decode(cells, memory))


def _unmarked(head: Lines) -> int | None:
    """The number of the first line of coordinates in a file with no `#Life` line."""
    lines = {n: line.strip() for n, line in head.items() if line.lstrip()[0] not in "#!"}
    pairs = [number for number, line in lines.items() if _PAIR.fullmatch(line)]
    if not pairs or pairs[-1] != max(lines):
        return None
    if not any(re.search(r"[-2-9]|\d\d", lines[number]) for number in pairs):
        cause = "these lines could be coordinates or rows of cells"
        raise InputError(
            f"{cause}; put '#Life 1.06' above them, or join each row's digits", pairs[0]
        )
    warn("each line is read as the column and the row of a live cell, as in Life 1.06")
    return next(number for number, line in lines.items() if not _is_title(line))


def _is_title(line: str) -> bool:
    return "$" not in line and (not re.search(r"\d", line) or bool(re.search("[A-Za-z]{2}", line)))


def _decode(lines: Lines, memory: Memory) -> Pattern:
    require(RUN_BYTES * len(lines) + 12 * sum(map(len, lines.values())), "this pattern", memory)
    found, y, x = array("q"), 0, 0
    first: list[int] = []  # the place that the others are counted from, so that they fit 64 bits

    def add(row: int, column: int, length: int) -> None:
        first[:] = first or (row, column)
        _require_fit(abs(row - first[0]), abs(column - first[1]))
        found.extend((row - first[0], column - first[1], length))

    for number, row in lines.items():
        line = row.lstrip()
        if block := _BLOCK.match(line):
            if place := line[block.end() :]:
                x, y = _pair(place, number)
        elif line[0] in "-+0123456789":
            add(*_pair(line, number)[::-1], 1)
        elif stray := _NOT_A_CELL.search(row, len(row) - len(line)):
            cause = f"{stray[0]!r} is not a cell: a dead one is '.' and a live one '*'"
            raise InputError(cause, number, stray.start() + 1)
        else:
            for run in _LIVE_RUN.finditer(row):
                add(y, x + run.start(), len(run[0]))
            y += 1
    runs, (y, x) = np.frombuffer(found, np.int64).reshape(-1, 3), first or (0, 0)
    top, left, height, width = box_around(runs)
    _require_fit(height, width)
    return Pattern(RunBlocks.of_array(runs - (top, left, 0)), position=(y + top, x + left))


def _require_fit(height: int, width: int) -> None:
    if max(height, width) > LONGEST_SIDE:
        raise LimitExceeded(f"the pattern is over {LONGEST_SIDE:,} cells on a side")


def _pair(text: str, number: int) -> tuple[int, int]:
    if not (pair := _PAIR.fullmatch(text)):
        raise InputError(
            "a place is two whole numbers, the column and the row, such as -1 2", number
        )
    return int(pair[1]), int(pair[2])


def write(pattern: Pattern) -> Iterator[str]:
    """The lines of a Life 1.05 file. Its blocks lie in strips as wide as a line may be."""
    require(2 * RUN_BYTES * pattern.cells.run_count, "this pattern as Life 1.05")
    yield "#Life 1.05"
    yield from (f"#D {prose.labelled(comment)}".rstrip() for comment in pattern.comments)
    yield "#N" if pattern.rule == LIFE else "#R " + _survivals_first(pattern.rule)
    (top, left), box = pattern.position or (0, 0), pattern.cells.box
    rows: dict[tuple[int, int], str] = defaultdict(str)  # by strip and row
    for runs in pattern.cells.blocks():
        for y, start, length in (runs - (0, box.left, 0)).tolist():
            for strip in range(start // _LINE_LENGTH, (start + length - 1) // _LINE_LENGTH + 1):
                x = start - strip * _LINE_LENGTH
                rows[strip, y] = (
                    rows[strip, y].ljust(x, ".").ljust(min(x + length, _LINE_LENGTH), "*")
                )
    for strip, y in sorted(rows):
        if (strip, y - 1) not in rows:
            yield f"#P {left + box.left + strip * _LINE_LENGTH} {top + y}"
        yield rows[strip, y]


def _survivals_first(rule: str) -> str:
    return re.sub(r"^B(\d*)/S(\d*)(?=[HV]?(?::|$))", r"\2/\1", rule)
