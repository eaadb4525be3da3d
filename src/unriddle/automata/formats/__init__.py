"""Pattern files: which format one is in, and what it says above its cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, islice, takewhile
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded, UnriddleError
from unriddle._text import Source, read_bytes, read_lines
from unriddle.automata.formats import plaintext, rle
from unriddle.automata.rules import LIFE
from unriddle.automata.runs import RunBlocks, Runs, box_around
from unriddle.compute.memory import Memory, require

_LARGEST_FILE = 256 << 20
_LONGEST_HEADER = 1000
_MOST_LINES_ABOVE = 100_000
_BYTES_PER_BYTE = 6  # the text, its lines as objects, and the text of the cells
_TOP_BYTES = 1 << 16
_BARE_RLE = b"0123456789bo$! \r\n"
_HEADER = re.compile(r"\s*x\s*=", re.IGNORECASE)
_SIZES = re.compile(
    r"\s*x\s*=\s*(-?\d{1,30})\s*[,;]?\s*y\s*=\s*(-?\d{1,30})\s*[,;]?\s*(?:rule\s*=\s*(.*))?",
    re.IGNORECASE,
)
_RLE = re.compile(r"\s*+[\dbo$][\dbo$\s]*+(?:!|$)")
_OTHER_FORMATS = {"[M2]": "macrocell", "#Life 1.0": "Life 1.05 or 1.06", "#MCell": "MCell"}


class Pattern(NamedTuple):
    """What a file says. The cells count from `position`, as (row, column), if it gives one.

    They are decoded only on request, so that a rule that is not ours is refused by its name first.
    """

    cells: Callable[[], RunBlocks]
    rule: str = LIFE
    size: tuple[int, int] = (0, 0)
    position: tuple[int, int] | None = None
    generation: int = 0


def read(source: Source, encoding: str | None, memory: Memory) -> Pattern:
    """The pattern in an RLE or plaintext file."""
    lines = _lines(source, encoding, memory)
    _refuse_other_formats(lines)
    if header := _header(lines):
        above = takewhile(lambda numbered: numbered[0] < header, _head(lines))
        pattern = _with_comments(Pattern(partial(_decode_rle, lines, header + 1)), above)
        return _with_header(pattern, lines[header - 1], header)
    if first := _first_line_of_rle(lines):
        return _with_comments(Pattern(partial(_decode_rle, lines, first)), _head(lines))
    if first := plaintext.first_row(head := dict(_head(lines))):
        return _with_comments(Pattern(partial(plaintext.decode, lines, first)), head.items())
    raise _no_pattern(head)


def _head(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines among which the cells must start, with their numbers. Blank ones don't count."""
    return islice(compress(enumerate(lines, 1), lines), _MOST_LINES_ABOVE + 1)


def _no_pattern(head: dict[int, str]) -> UnriddleError:
    if len(head) > _MOST_LINES_ABOVE:
        return LimitExceeded(f"there are more than {_MOST_LINES_ABOVE:,} lines above the pattern")
    for number, line in head.items():
        if "$" in line and not _is_comment(line) and not line.startswith("!"):
            return InputError("this is not RLE, which has digits, b, o, $ and !", number)
    return InputError("there is no pattern here: no RLE header, and no rows of '.' and 'O'")


def _lines(source: Source, encoding: str | None, memory: Memory) -> list[str]:
    """The file's lines. If all but its top is bare RLE, that is left as one last piece."""
    data = read_bytes(source, _LARGEST_FILE)
    require(_BYTES_PER_BYTE * len(data), "reading this pattern", memory)
    top = data.find(b"\n", _TOP_BYTES) + 1
    if (
        top
        and not encoding
        and b"$" in (rest := data[top:])
        and not rest.translate(None, _BARE_RLE)
    ):
        return [*read_lines(data[:top], _LARGEST_FILE)[:-1], rest.decode()]
    return read_lines(source if isinstance(source, str) else data, _LARGEST_FILE, encoding=encoding)


def _refuse_other_formats(lines: list[str]) -> None:
    if not (first := next(filter(None, lines), "").lstrip()):
        raise InputError("there is no pattern here: the input is empty")
    for mark, name in _OTHER_FORMATS.items():
        if first.startswith(mark):
            raise InputError(f"this is a {name} file; save the pattern as RLE")


def _header(lines: list[str]) -> int | None:
    """The number of the header's line. What comes before it is a title, unless it is RLE."""
    for number, line in _head(lines):
        if _HEADER.match(line):
            return number
        if _is_more_than_a_count(line):
            break
    return None


def _first_line_of_rle(lines: list[str]) -> int | None:
    """The number of the line at which the cells start, if this is RLE with no header."""
    uncommented = ((number, line) for number, line in _head(lines) if not _is_comment(line))
    for titles, (number, line) in enumerate(uncommented):
        if _is_more_than_a_count(line):
            return number
        if _is_rle(line):  # a count that is broken off, or a year above plaintext
            return None if titles or not _is_rle(next(uncommented, (0, "0"))[1]) else number
        if not _is_title_of_rle(line):
            break
    return None


def _decode_rle(lines: list[str], first: int) -> RunBlocks:
    cells = ["" if "#" in line and _is_comment(line) else line for line in lines[first - 1 :]]
    return rle.decode("\n".join([""] * (first - 1) + cells))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _is_rle(line: str) -> bool:
    return bool(_RLE.match(line)) and line.strip("o ") != ""


def _is_more_than_a_count(line: str) -> bool:
    """Whether a line is RLE, and could not as well be a year or a date."""
    return _is_rle(line) and bool(line.strip("0123456789 \t"))


def _is_title_of_rle(line: str) -> bool:
    """Whether a line is words, rather than RLE or a header with a typo."""
    if _is_rle(line) or "$" in line or "=" in line or not re.search(r"[A-NP-Za-np-z]", line):
        return False
    return 2 * sum(map(line.count, "bo0123456789")) < len(line)


def _with_comments(pattern: Pattern, head: Iterable[tuple[int, str]]) -> Pattern:
    for line in (line.lstrip() for _, line in head):
        if found := re.match(r"#r\s+(\S+)$|!\s*(?i:rule)\s*[:=]\s*(\S+)$", line):
            pattern = pattern._replace(rule=found[1] or found[2])
        if not line.startswith("#CXRLE"):
            continue
        if len(line) > _LONGEST_HEADER:
            raise LimitExceeded(f"the #CXRLE line is over {_LONGEST_HEADER} characters long")
        if found := re.search(r"\bPos\s*=\s*(-?\d+)\s*,\s*(-?\d+)", line):
            pattern = pattern._replace(position=(int(found[2]), int(found[1])))
        if found := re.search(r"\bGen\s*=\s*(\d+)", line):
            pattern = pattern._replace(generation=int(found[1]))
    return pattern


def _with_header(pattern: Pattern, line: str, number: int) -> Pattern:
    found = _SIZES.match(line[:_LONGEST_HEADER])
    if not found or found.end() < len(line):
        column = found.end() + 1 if found else 1
        raise InputError("a header reads like: x = 3, y = 3, rule = B3/S23", number, column)
    width, height = int(found[1]), int(found[2])
    if max(width, height) > rle.LONGEST_SIDE:
        raise LimitExceeded(
            f"the header declares {width:,} by {height:,} cells, and the limit is "
            f"{rle.LONGEST_SIDE:,} on a side"
        )
    return pattern._replace(rule=found[3] or pattern.rule, size=(height, width))


def to_rle(runs: Runs, origin: tuple[int, int], rule: str, generation: int) -> str:
    """Extended RLE for runs that count from `origin`."""
    box = box_around(runs)
    return (
        f"#CXRLE Pos={origin[1] + box.left},{origin[0] + box.top} Gen={generation}\n"
        f"x = {box.width}, y = {box.height}, rule = {rule}\n{rle.encode(runs, box)}\n"
    )
