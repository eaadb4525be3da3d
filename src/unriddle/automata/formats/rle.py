"""RLE files: a header such as `x = 3, y = 3, rule = B3/S23`, and run lengths that end with `!`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded, warn
from unriddle.automata.formats import plaintext, run_lengths
from unriddle.automata.formats.pattern import LONGEST_SIDE, Lines, Pattern, Sections, StateReading
from unriddle.automata.formats.prose import LONGEST_LINE, MENTIONED_RULE, is_bare_rule

_HEADER = re.compile(r"\s*x\s*=", re.IGNORECASE)
_SIZES = re.compile(r"\s*x\s*=\s*(-?\d{1,30})\s*[,;]?\s*y\s*=\s*(-?\d{1,30})[,;\s]*", re.IGNORECASE)
# A value may hold commas, as in :T8,5, so it ends only where a field, a remark or the line does.
_FIELD = re.compile(r"(\w+)\s*=\s*(.*?)(?:[,;\s]+(?=\w+\s*=)|\s+[#(].*|[,;\s]*$)")
# With no header to vouch for it, x is a cell only in a line that has a $: `box` is a title.
_RLE = re.compile(r"\s*+(?:[\dbo$][\dbo$\s]*+|(?=[^$]*\$)[\dbox$]++)(?:!|$)")
_DRAWN_ROW = re.compile(r"[.Oo*#Xx ]+!?|[-\d,;\s]+")


class Header(NamedTuple):
    """The number of the header's line, or 0 if there is none, and what it says."""

    line: int = 0
    size: tuple[int, int] | None = None
    rule: str | None = None


def find_header(head: Lines) -> Header:
    """The header, if it comes before any run lengths."""
    for number, line in head.items():
        if _HEADER.match(line):
            return _parse_header(line, number)
        if _is_more_than_a_count(line):
            break
    return Header()


def _parse_header(line: str, number: int) -> Header:
    """Fields besides the sizes and the rule are ignored, as in Golly, unless they hold a rule."""
    example = "a header reads like: x = 3, y = 3, rule = B3/S23"
    if len(line) > LONGEST_LINE or not (sizes := _SIZES.match(line)):
        raise InputError(example, number, 1)
    width, height, at, rule = int(sizes[1]), int(sizes[2]), sizes.end(), None
    while at < len(line):
        field = _FIELD.match(line, at)
        if field and field[1].lower() == "rule":
            rule = field[2]
        elif not field or MENTIONED_RULE.search(field[2]):
            raise InputError(example, number, at + 1)
        at = field.end()
    if max(width, height) > LONGEST_SIDE:
        raise LimitExceeded(
            f"the header declares {width:,} by {height:,} cells, and the limit is "
            f"{LONGEST_SIDE:,} on a side"
        )
    return Header(number, (height, width), rule)


def sections(lines: list[str], head: Lines, header: Header) -> Sections | None:
    """The file as RLE, unless it is in another format. `head` starts below the header."""
    uncommented = {number: line for number, line in head.items() if not _is_comment(line)}
    if header.size and _is_drawn(head, header.size):
        return None
    first = next(iter(uncommented), len(lines) + 1) if header.size else _first_line(uncommented)
    if first is None:
        return None
    body, remarks = lines[first - 1 :], {}
    for i, line in enumerate(body):
        if "#" in line and _is_comment(line):
            remarks[first + i], body[i] = line, ""
        elif "!" in line:
            rest = line.partition("!")[2]
            afterword, body = [*rest.splitlines(), *body[i + 1 :]], body[: i + 1]
            break
    else:
        afterword = []
    if any(map(_HEADER.match, afterword)):
        warn("the file holds more than one pattern, and only the first is read")
    elif not header.rule and any(map(is_bare_rule, afterword)):
        warn("a rule after the '!' is only a comment; put it in the header")
    text = "\n".join([""] * (first - 1) + body)
    return Sections(first, remarks, partial(_decode, text, first, header.size), afterword)


def _is_drawn(head: Lines, size: tuple[int, int]) -> bool:
    """Whether the lines under a header are plain rows, and not one row of RLE in several lines."""
    rows = [line for line in head.values() if not plaintext.is_remark(line)]
    if not rows or not all(map(_DRAWN_ROW.fullmatch, rows)):
        return False
    rows = [row for row in rows if row.strip("# ")]  # less any banner
    could_be_rle = re.fullmatch(r"[. ]*[ox\d][.ox\d !]*", "".join(rows))
    return not (could_be_rle and (len(rows) == 1 or size[0] == 1))


def _first_line(head: Lines) -> int | None:
    """The number of the line at which the cells start, if this is RLE with no header."""
    for titles, (number, line) in enumerate(head.items()):
        if _is_more_than_a_count(line):
            return number
        if _is_rle(line):  # digits alone: a count that is broken off, or else a year or a row
            following = next((line for n, line in head.items() if n > number), "")
            if titles or not _is_more_than_a_count(following):
                return None
            warn(f"line {number} is read as a count; if it is a title, start it with '#C'")
            return number
        if not _is_title(line):
            break
    return None


def _decode(text: str, first: int, size: tuple[int, int] | None, reading: StateReading) -> Pattern:
    states = None
    if reading != StateReading():
        text, states = run_lengths.without_states(text, reading)
    cells = run_lengths.decode(text)
    if size and "$" not in text and "\n" in text.strip() and cells.box.width > size[1]:
        runs = text.partition("!")[0].strip()
        if "\n" in runs and (size[0] > 1 or not re.search(r"\d", runs)):
            cause = "these lines make one row, wider than the header says; in RLE, $ ends each row"
            raise InputError(cause, first)
    if "!" not in text:
        last_row = run_lengths.decode(text.rpartition("$")[2]).box
        if size != (cells.box.top + cells.box.height, last_row.left + last_row.width):
            warn("the pattern does not end with '!'; is the file cut short?")
    return Pattern(cells, states=states)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _is_rle(line: str) -> bool:
    return bool(_RLE.match(line)) and line.strip("o ") != ""


def _is_more_than_a_count(line: str) -> bool:
    """Whether a line is RLE, and could not as well be a year or a date."""
    return _is_rle(line) and bool(line.strip("0123456789 \t"))


def _is_title(line: str) -> bool:
    """Whether a line is words, rather than RLE or a header with a typo."""
    if "$" in line or "=" in line or not re.search(r"[A-NP-Za-np-z]", line):
        return False
    return 2 * sum(map(line.count, "bo0123456789")) < len(line)


def write(pattern: Pattern) -> Iterator[str]:
    """The lines of an RLE file, with Golly's extension for the place and the generation."""
    box, (top, left) = pattern.cells.box, pattern.position or (0, 0)
    yield f"#CXRLE Pos={left + box.left},{top + box.top} Gen={pattern.generation}"
    yield from pattern.comments
    yield f"x = {box.width}, y = {box.height}, rule = {pattern.rule}"
    text = run_lengths.encode(pattern.cells)
    if max(box[2:]) > LONGEST_SIDE:
        warn(f"RLE over {LONGEST_SIDE:,} cells on a side cannot be read back; a macrocell file can")
    yield text if pattern.states is None else run_lengths.with_states(text, pattern.states)
