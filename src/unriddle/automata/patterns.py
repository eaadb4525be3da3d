"""Pattern files, RLE and plaintext, and the grid that a rule's suffix asks for, as in Golly."""

import re
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle._text import Source, read_bytes, read_lines
from unriddle.automata import rle
from unriddle.automata.planes import Runs, box_around
from unriddle.compute.memory import Memory, require

LIFE = "B3/S23"

_LARGEST_FILE = 256 << 20
_LONGEST_HEADER = 1000
_LINE_BYTES = 100  # what Python spends on a line
_HEADER = re.compile(r"\s*x\s*=", re.IGNORECASE)
_SIZES = re.compile(
    r"\s*x\s*=\s*(-?\d{1,30})\s*[,;]?\s*y\s*=\s*(-?\d{1,30})\s*[,;]?\s*(?:rule\s*=\s*(.*))?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-NP-Za-np-z]{2}")
_TWISTED = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}
_OTHER_FORMATS = {"[M2]": "macrocell", "#Life 1.0": "Life 1.05 or 1.06", "#MCell": "MCell"}


class Pattern(NamedTuple):
    """What a file says. The runs count from `position`, as (row, column), if it gives one."""

    runs: Runs
    rule: str = LIFE
    size: tuple[int, int] = (0, 0)
    position: tuple[int, int] | None = None
    generation: int = 0


class Topology(NamedTuple):
    edges: str
    height: int = 0
    width: int = 0

    def suffix(self) -> str:
        letter = {"dead": "P", "wrap": "T"}.get(self.edges)
        return f":{letter}{self.width},{self.height}" if letter else ""


def split_topology(text: str) -> tuple[str, Topology]:
    """A rule such as `B3/S23:T30,20`, as the rule alone and its grid."""
    rule, _, suffix = text.partition(":")
    suffix = "".join(suffix.split()).upper()
    if not suffix:
        return rule, Topology("unbounded")
    found = re.fullmatch(r"([PT])(\d{1,30})(?:,(\d{1,30}))?", suffix)
    if not found:
        shifted = "a shifted torus" if re.match(r"T.*[+-]", suffix) else "not a known topology"
        raise _unsupported(suffix, _TWISTED.get(suffix[0], shifted))
    width, height = int(found[2]), int(found[3] or found[2])
    if not width and not height:
        return rule, Topology("unbounded")
    if not width or not height:
        raise _unsupported(suffix, "an infinite " + ("tube" if found[1] == "T" else "strip"))
    return rule, Topology("wrap" if found[1] == "T" else "dead", height, width)


def overridden(own: str, chosen: str | None) -> str:
    """A file's rule once the user has chosen another, which keeps the grid unless it names one."""
    if chosen is None:
        return own
    return chosen if ":" in str(chosen) else f"{chosen}:{own.partition(':')[2]}"


def _unsupported(suffix: str, name: str) -> InputError:
    return InputError(
        f"the grid :{suffix[:40]} is {name}; only a plane such as :P30,20, a torus such as "
        ":T30,20 and the unbounded grid are supported"
    )


def placed(pattern: Pattern, height: int, width: int) -> Runs:
    """The runs on a bounded grid, whose middle is (0, 0). With no position, they are centred."""
    box = box_around(pattern.runs)
    if pattern.position:
        choices = [pattern.position]
    else:  # by the header's sizes, as Golly does, unless they are so wrong that this fails
        declared = (-(pattern.size[0] // 2), -(pattern.size[1] // 2))
        choices = [declared] * all(pattern.size)
        choices.append((-(box.height // 2) - box.top, -(box.width // 2) - box.left))
    for top, left in ((y + height // 2, x + width // 2) for y, x in choices):
        fits_down = 0 <= top + box.top <= height - box.height
        if not box.height or (fits_down and 0 <= left + box.left <= width - box.width):
            return pattern.runs + np.array([top, left, 0]) if box.height else pattern.runs
    where = ", where its #CXRLE Pos puts it" if pattern.position else ""
    raise InputError(
        f"the pattern is {box.width} wide and {box.height} high, and does not fit on a grid "
        f"{width} wide and {height} high{where}"
    )


class Unread(NamedTuple):
    """A file whose rule is known, and whose cells are still text: only some rules' are ours."""

    pattern: Pattern
    lines: list[str]
    plaintext: bool

    def with_cells(self, memory: Memory) -> Pattern:
        if not self.plaintext:
            return self.pattern._replace(runs=rle.decode(self.lines, memory))
        return self.pattern._replace(runs=_plaintext_runs(self.lines, memory))


def read_header(source: Source, memory: Memory) -> Unread:
    """All that a file says besides its cells."""
    data = read_bytes(source, _LARGEST_FILE)
    line_ends = max(data.count(b"\n"), data.count(b"\r"))
    require(4 * len(data) + _LINE_BYTES * line_ends, "reading this pattern", memory)
    lines = read_lines(source if isinstance(source, str) else data, _LARGEST_FILE)
    if not any(lines):
        raise InputError("there is no pattern here: the input is empty")
    first = next(filter(None, lines)).lstrip()
    for mark, name in _OTHER_FORMATS.items():
        if first.startswith(mark):
            raise InputError(f"this is a {name} file; save the pattern as RLE")
    header = next((i for i, line in enumerate(lines) if _HEADER.match(line)), None)
    pattern = _from_comments(lines[:header])
    body = ["" if "#" in line and line.lstrip()[0] == "#" else line for line in lines]
    if header is not None and not any(map(_is_more_than_a_count, body[:header])):
        body[: header + 1] = [""] * (header + 1)  # what comes before a header is a title
        return Unread(_with_header(pattern, lines[header], header + 1), body, False)
    start = next((i for i, line in enumerate(body) if line and not _is_title_of_rle(line)), 0)
    if (_is_more_than_a_count if any(body[:start]) else _is_rle)(body[start]):
        return Unread(pattern, [""] * start + body[start:], False)
    return Unread(pattern, lines, True)


def _is_rle(line: str) -> bool:
    return bool(re.fullmatch(r"[\dbo$\s]*[\dbo$](!.*)?", line)) and line.strip("o ") != ""


def _is_more_than_a_count(line: str) -> bool:
    """Whether a line is RLE, and could not as well be a year or a date."""
    return _is_rle(line) and not re.fullmatch(r"[\d\s]*", line)


def _is_title_of_rle(line: str) -> bool:
    """Whether a line is words, rather than RLE or a header with a typo."""
    if _is_rle(line) or not _WORD.search(line) or re.search(r"[$=]", line):
        return False
    return 2 * sum(map(line.count, "bo0123456789")) < len(line)


def _from_comments(lines: list[str]) -> Pattern:
    pattern = Pattern(np.empty((0, 3), np.int64))
    for line in map(str.lstrip, lines):
        if found := re.match(r"#CXRLE.*\bPos\s*=\s*(-?\d{1,30})\s*,\s*(-?\d{1,30})", line):
            pattern = pattern._replace(position=(int(found[2]), int(found[1])))
        if found := re.match(r"#CXRLE.*\bGen\s*=\s*(\d{1,1000})", line):
            pattern = pattern._replace(generation=int(found[1]))
        if found := re.match(r"#r\s+(\S+)$|!\s*(?i:rule)\s*[:=]\s*(\S+)$", line):
            pattern = pattern._replace(rule=found[1] or found[2])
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


def _plaintext_runs(lines: list[str], memory: Memory) -> Runs:
    """Rows of `.` and `O`, where a blank line is a dead row, are RLE with no counts."""
    top = next((line for line in lines if re.fullmatch(r"[.Oo* ]+", line)), "").strip()
    as_rle: list[str] = []
    has_dots, first_gap = False, None
    for number, line in enumerate(lines, 1):
        if _is_remark(line) if as_rle else _is_above_the_rows(line, top):
            continue
        if stray := re.search(r"[^.Oo* ]", line):
            cause = f"{stray[0]!r} is not a cell: a dead one is '.' and a live one 'O'"
            raise InputError(cause, number, stray.start() + 1)
        has_dots |= "." in line
        if not first_gap and (gap := re.search(r"\S ", line)):
            first_gap = number, gap.end()
        if has_dots and first_gap:
            raise InputError("a space is not a cell where the dead ones are '.'", *first_gap)
        as_rle.append(line.translate(str.maketrans("O* ", "oo.")) + "$")
    if not as_rle:
        raise InputError("there is no pattern here: no RLE header, and no rows of '.' and 'O'")
    return rle.decode(as_rle, memory)


def _is_remark(line: str) -> bool:
    """Whether a line is a comment, and not a row that is drawn with `#`."""
    line = line.lstrip()
    return line.startswith("!") or (line.startswith("#") and bool(line.strip("#.Oo* ")))


def _is_above_the_rows(line: str, top: str) -> bool:
    """Whether a line is blank, a comment or a title. `top` is the first flawless row."""
    line = line.lstrip()
    if not line or _is_remark(line):
        return True
    fits = len(line) == len(top) and " " not in line
    if line.startswith("#"):  # a banner, or an empty comment
        return not fits and not line.strip("# ")
    has_cell = any(cell in line for cell in {*".O*", *top})  # the o of `Toad` is seldom one
    return bool(_WORD.search(line)) and ".." not in line and not (fits and has_cell)


def to_rle(runs: Runs, origin: tuple[int, int], rule: str, generation: int) -> str:
    """Extended RLE for runs that count from `origin`."""
    box = box_around(runs)
    return (
        f"#CXRLE Pos={origin[1] + box.left},{origin[0] + box.top} Gen={generation}\n"
        f"x = {box.width}, y = {box.height}, rule = {rule}\n{rle.encode(runs, box)}\n"
    )
