"""Plaintext patterns: rows of `.` and `O`, where a blank line is a dead row."""

import re

from unriddle._errors import InputError
from unriddle.automata.formats import rle
from unriddle.automata.runs import RunBlocks

_CELLS = ".Oo* "
_AS_RLE = str.maketrans("O* \n", "oo.$")
_WORD = re.compile(r"[A-NP-Za-np-z]{2}")


def first_row(head: dict[int, str]) -> int | None:
    """The number of the first of these lines that is neither a comment nor a title."""
    top = next((line for line in head.values() if not line.strip(_CELLS)), "").strip()
    return next((n for n, line in head.items() if not _is_above_the_rows(line, top)), None)


def decode(lines: list[str], first: int) -> RunBlocks:
    """The cells from line number `first` on. They are RLE with no counts."""
    rows = lines[first - 1 :]
    remarks = {i for i, row in enumerate(rows) if ("!" in row or "#" in row) and _is_remark(row)}
    if remarks:
        _check("\n".join("" if i in remarks else row for i, row in enumerate(rows)), first)
        text = "\n".join(row for i, row in enumerate(rows) if i not in remarks)
    else:
        _check(text := "\n".join(rows), first)
    return rle.decode(text.translate(_AS_RLE))


def _check(text: str, first: int) -> None:
    """Raise at the first thing that is not a cell. The text starts at line number `first`."""
    if stray := re.search(r"[^.Oo* \n]", text):
        line, column = rle.place_of(text, stray.start())
        cause = f"{stray[0]!r} is not a cell: a dead one is '.' and a live one 'O'"
        way_out = "; if this is a title, start it with '!'" if line == 1 else ""
        raise InputError(cause + way_out, first + line - 1, column)
    if "." in text and " " in text and (gap := re.search(r"\S ", text)):
        line, column = rle.place_of(text, gap.end() - 1)
        raise InputError(
            "a space is not a cell where the dead ones are '.'", first + line - 1, column
        )


def _is_remark(line: str) -> bool:
    """Whether a line is a comment, and not a row that is drawn with `#`."""
    line = line.lstrip()
    return line.startswith("!") or (line.startswith("#") and bool(line.strip("#.Oo* ")))


def _is_above_the_rows(line: str, top: str) -> bool:
    """Whether a line is a comment or a title. `top` is the first flawless row."""
    line = line.lstrip()
    if _is_remark(line):
        return True
    fits = len(line) == len(top) and " " not in line
    if line.startswith("#"):  # a banner, or an empty comment
        return not fits and not line.strip("# ")
    if any(cell in line for cell in ".O*" + "o" * ("o" in top)):  # the o of `Fox` is seldom a cell
        return bool(_WORD.search(line)) and ".." not in line and not fits
    symbols = set(line) - set("o ")
    if len(symbols) > 1 or re.fullmatch(r"[A-Z][a-z]+", line):
        return True
    return not fits and not any(map(str.isalnum, line))  # an underline, but not a row such as XoX
