"""Plain rows: `.` for a dead cell and one symbol for a live one, or else 0 and 1.

A blank line is a dead row. Rows are decoded as RLE that has no counts.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np

from unriddle._errors import InputError, warn
from unriddle._text import place_of
from unriddle.automata.formats import prose, run_lengths
from unriddle.automata.formats.pattern import Lines, Pattern, Sections
from unriddle.automata.planes import Cells, unpack
from unriddle.automata.rules import LIFE
from unriddle.compute.memory import require

_SAMPLE_ROWS = 100  # enough to tell rows from what stands above them
_ALPHABETS = ("Oo*", "Xx", "#")  # the symbols for a live cell, of which a file uses one group
_AS_RLE = str.maketrans("O*Xx# \n", "ooooo.$")
_WORD = re.compile(r"[A-NP-Za-np-z]{2}")
_DIGITS = re.compile(r'[\s"\[]*\d[\d,;"\s\]]*')
_AFTER_AN_ERROR = re.compile(r"#[A-Z/0]+[!?]?[,;\t][01,;\t]+$")
_ZERO_FRACTION = re.compile(r"(?<=[01])(?:\.0*|(?:\.0*)?[eE]\+?0+)(?![\deE])")  # 1.0, or 1.00e+00


def sections(lines: list[str], head: Lines) -> Sections | None:
    """The file as rows of symbols, if it has any line that is neither a comment nor a title."""
    if any(line.startswith("\t") for line in head.values()):  # as in the Life Lexicon
        lines = [line.lstrip("\t") for line in lines]
        head = {number: lines[number - 1] for number in head}
    rows = [line.removesuffix("!") for line in head.values()]
    live = next((s for s in _ALPHABETS if any(_is_live_row(row, s) for row in rows)), "Oo*")
    flawless = list(
        islice((row for row in rows if row and not row.strip(f". {live}")), _SAMPLE_ROWS)
    )
    top = next((row for row in flawless if row.strip("# ")), "".join(flawless[-1:])).strip()
    remarks = {
        number: line
        for number, line in enumerate(lines, 1)
        if ("!" in line or "#" in line) and is_remark(line) and not _is_mistyped(line, live, top)
    }
    if top.endswith("."):  # then all rows are whole, so a lone # after a comment is one too
        remarks |= {n + 1: "#" for n in remarks if lines[n : n + 1] == ["#"]}
    banners = live != "#" or _has_banners(flawless, remarks)
    unremarked = (number for number in head if number not in remarks)
    first = next((n for n in unremarked if not _is_above_the_rows(head[n], live, top, banners)), 0)
    remarks = {number: line for number, line in remarks.items() if number > first}
    if not first:
        return None
    return Sections(first, remarks, lambda _: _decode(lines, first, remarks, live))


def is_remark(line: str) -> bool:
    """Whether a line is a comment, and not a row that is drawn with `#`."""
    line = line.lstrip()
    return line.startswith("!") or (line.startswith("#") and bool(line.strip("#.Oo* !")))


def _is_live_row(line: str, live: str) -> bool:
    return not line.strip(f". {live}") and bool(line.strip(". "))


def _is_mistyped(remark: str, live: str, top: str) -> bool:
    """Whether what looks like a comment is more likely a row of `#` with a typo in it."""
    row_like = len(remark) == len(top) or re.match(r"#+\.", remark)
    return live == "#" and remark.startswith("#") and " " not in remark and bool(row_like)


def _has_banners(rows: list[str], remarks: Lines) -> bool:
    """Whether a line of only `#` above rows of `#` is a banner, unless it has their width."""
    commented = any(line.lstrip().startswith("#") for line in remarks.values())
    padded = any(row.endswith(".") for row in rows)
    if rows[0].strip("#") or not (commented or padded) or len(set(map(len, rows))) == 1:
        return False
    if commented and padded and len({len(row) for row in rows if row.strip("#")}) == 1:
        return True
    warn("the first line of only '#' is read as a row; if it is a comment, start it with '!'")
    return False


def _is_above_the_rows(line: str, live: str, top: str, banners: bool) -> bool:
    """Whether a line is a title or a banner. `top` is the first flawless row."""
    line = line.lstrip()
    fits = len(line) == len(top) and " " not in line
    if line.startswith("#"):
        return banners and not fits and not line.strip("# ")
    if not line.removesuffix("!").strip(f". {live}"):
        return False
    cells = [cell for cell in f".{live}" if cell in top or not cell.islower()]  # not the o of `Fox`
    if any(cell in line for cell in cells):
        has_word = _WORD.search(re.sub(f"[{''.join(cells)}]", ".", line))
        return bool(has_word) and ".." not in line and not fits
    if len(set(line) - set("o ")) > 1 or re.fullmatch(r"[A-Z][a-z]+", line):
        return True
    return not fits and not any(map(str.isalnum, line))  # an underline, but not a row such as QoQ


def _decode(lines: list[str], first: int, remarks: Lines, live: str) -> Pattern:
    rows = ["" if n in remarks else row for n, row in enumerate(lines[first - 1 :], first)]
    text = "\n".join(rows).rstrip("\n").removesuffix("!")
    _check(text, first, live)
    rows = [row for n, row in enumerate(text.split("\n"), first) if n not in remarks]
    return _of_rows(rows)


def _of_rows(rows: list[str]) -> Pattern:
    cells = run_lengths.decode("\n".join(rows).translate(_AS_RLE))
    return Pattern(cells, drawn_size=(len(rows), max(map(len, rows))))


def _check(text: str, first: int, live: str) -> None:
    """Raise at the first thing that is not a cell. The text starts at line number `first`."""
    if stray := re.search(f"[^.{live} \n]", text):
        line, column = place_of(text, stray.start())
        cause = f"{stray[0]!r} is not a cell: a dead one is '.' and a live one {live[0]!r}"
        way_out = "; if this is a title, start it with '!'" if line == 1 else ""
        raise InputError(cause + way_out, first + line - 1, column)
    if "." in text and " " in text and (gap := re.search(r"\S ", text)):
        line, column = place_of(text, gap.end() - 1)
        cause = "a space is not a cell where the dead ones are '.'"
        raise InputError(cause, first + line - 1, column)


def sheet_sections(lines: list[str], head: Lines) -> Sections | None:
    """The file as a spreadsheet's cells, if it ends like one that has 1s and leaves 0s blank."""
    numbers = list(takewhile(lambda n: {*_sheet_cells(head[n])} <= {"", "1"}, reversed(head)))
    above = [number for number in head if numbers and number < numbers[-1]]
    if not numbers or any(_DIGITS.fullmatch(head[n]) or _is_drawn(head[n]) for n in above):
        return None
    rows = list(map(_sheet_cells, lines[numbers[-1] - 1 : numbers[0]]))
    widths = set(map(len, rows))
    if max(widths) == 1 or (len(widths) == 1 and not any("" in row[:-1] for row in rows)):
        return None
    if above and len(cells := _sheet_cells(head[above[-1]])) > 1 and (not cells[0] or "1" in cells):
        raise InputError("in a grid with blank cells, each of the others is 1", above[-1])
    drawn = ["".join("O" if cell else "." for cell in row) for row in rows]
    return Sections(numbers[-1], {}, lambda _: _of_rows(drawn))


def _sheet_cells(line: str) -> list[str]:
    return [cell.strip('" ') for cell in re.split("[,;\t]", _ZERO_FRACTION.sub("", line))]


def digit_sections(lines: list[str], head: Lines) -> Sections | None:
    """The file as a grid of digits, if it ends like one. Its titles have few digits."""
    head = {number: line for number, line in head.items() if _may_be_digits(line)}
    if not head or not _DIGITS.fullmatch(last := _ZERO_FRACTION.sub("", head[max(head)])):
        return None
    width = sum(map(str.isdigit, last))
    first = next(n for n, line in head.items() if 2 * sum(map(str.isdigit, line)) >= width)
    if any(_is_drawn(line) for number, line in head.items() if number < first):
        return None
    below = {n: line for n, line in enumerate(lines[first - 1 :], first) if line}
    rows = {n: line for n, line in below.items() if _may_be_digits(line)}
    remarks = {n: line for n, line in below.items() if n not in rows and is_remark(line)}
    return Sections(first, remarks, lambda _: _decode_digits(rows))


def _may_be_digits(line: str) -> bool:
    """Whether a line is neither a spreadsheet's empty row nor a comment. `#N/A,1,0` is a row."""
    return bool(line.strip(",;\t ")) and (not is_remark(line) or bool(_AFTER_AN_ERROR.match(line)))


def _is_drawn(line: str) -> bool:
    """Whether a line above some digits is a row of symbols, and so no title."""
    return not line.strip(".Oo*Xx#01 ") and bool(line.strip("#01 "))


def _decode_digits(lines: Lines) -> Pattern:
    rows: list[str] = []
    for number, line in lines.items():
        line = _ZERO_FRACTION.sub("", line)
        if stray := re.search(r'[^01,;"\s\[\]]', line):
            cause = f"{stray[0]!r} is not a cell: in a grid of digits, 0 is dead and 1 is alive"
            raise InputError(cause, number, stray.start() + 1)
        if re.search(r'[01][\s,]+[01]"[\s,]+"', line):
            raise InputError("in a grid of digits, each row has a line of its own", number)
        row = "".join(cells := re.findall(r"[01]+", line))
        if 1 < len(cells) < len(row):
            raise InputError("in a grid of digits, each cell is one 0 or 1", number)
        if rows and len(row) != len(rows[0]):
            raise InputError(
                f"this row has {len(row)} cells, but the first has {len(rows[0])}", number
            )
        rows.append(row.replace("0", ".").replace("1", "O"))
    return _of_rows(rows)


def as_rows(cells: Cells) -> str:
    """An array as lines of `.` and `O`, with `+` for a dying cell."""
    symbols = b".O".ljust(256, b"+")
    return "\n".join(row.astype(np.uint8).tobytes().translate(symbols).decode() for row in cells)


def write(pattern: Pattern) -> Iterator[str]:
    """The lines of a .cells file: all of a bounded grid, or else the box around the live cells."""
    top, left, height, width = (
        (0, 0, *pattern.drawn_size) if pattern.drawn_size else pattern.cells.box
    )
    height, width = max(height, 1), max(width, 1)
    require(4 * height * width, f"a pattern of {height}×{width} cells as plaintext")
    for comment in pattern.comments:
        line = f"!{prose.labelled(comment)}"
        yield f"!{line}" if prose.stated_rule(line) else line  # a comment must stay a comment
    if pattern.rule != LIFE:
        yield f"!Rule: {pattern.rule}"
    yield as_rows(unpack(pattern.cells.plane(height, width, (-top, -left)), width))
