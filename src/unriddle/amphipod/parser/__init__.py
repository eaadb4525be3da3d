"""Finding the burrows in a text. Lines that are neither a diagram's nor a short form are titles."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from unriddle._errors import InputError, LimitExceeded, warn
from unriddle._text import Source, read_lines, suggesting_path
from unriddle.amphipod.burrow import EMPTY, KINDS, WALL, Burrow
from unriddle.amphipod.parser.diagram import read_diagram
from unriddle.amphipod.parser.short_form import (
    INSERTED_ROWS,
    USUAL_DOORS,
    USUAL_HALLWAY,
    short_forms,
)
from unriddle.amphipod.parser.tokens import Line

SIZE_LIMIT = 4 << 20
MOST_BURROWS = 20_000
MOST_PIECES = 100_000  # so that a large file of something else is refused soon

_FOLDED_AWAY = tuple(map("".join, zip(*INSERTED_ROWS, strict=True)))  # room by room
_FOUR_KINDS = re.compile(r"(?:[^A-Da-d]*+[A-Da-d]){4}").match
_REMARKED = re.compile(r"(\s*#\S{3,}#)\s+(?:#+|//|<-+|←|\() ?\w[^#]+").fullmatch  # a diagram's line

_AS_PUBLISHED = re.compile(
    r"#{13}\n#\.{11}#\n###(.)#(.)#(.)#(.)###\n  #(.)#(.)#(.)#(.)#\n  #{9}\n*"
).fullmatch
_TWO_OF_EACH = sorted(2 * KINDS[:4])


def parse_all(
    source: Source | Burrow, unfold: bool = False, *, encoding: str | None = None
) -> list[Burrow]:
    """Every burrow of the input, checked but not solved. There is at least one."""
    if isinstance(source, Burrow):
        source = _drawn(source)
    if isinstance(source, str) and (burrow := as_published(source, unfold)):
        return [burrow]
    with suggesting_path(source):
        lines = read_lines(source, SIZE_LIMIT, encoding=encoding)
        burrow = as_published("\n".join(lines), unfold=False)
        found = [(burrow, 1)] if burrow else list(islice(_burrows(lines), MOST_BURROWS + 1))
        if not found:
            raise InputError(
                "found no burrow: expected a diagram, or a short form such as BCBDADCA"
            )
    if len(found) > MOST_BURROWS:
        raise LimitExceeded(f"the input has more than the limit of {MOST_BURROWS:,} burrows")
    _warn_of_rows_on_lines(found)
    return [_unfolded(burrow, line) if unfold else burrow for burrow, line in found]


def _drawn(burrow: Burrow) -> str:
    """The diagram of a burrow that may have been put together wrongly, for `parse_all` to check."""
    hallway, rooms, doors = burrow
    bounds = (-2, *doors, len(hallway) + 1)
    if len(rooms) != len(doors) or any(right - left < 2 for left, right in pairwise(bounds)):
        raise InputError("a Burrow needs a door for each room, in order and with walls between")
    if len(set(map(len, rooms))) != 1 or not burrow.depth:
        raise InputError("a Burrow needs rooms, all of the same depth")
    return str(burrow)


def as_published(text: str, unfold: bool) -> Burrow | None:
    """A short cut for the usual input, which takes less time to solve than to read cell by cell."""
    match = _AS_PUBLISHED(text)
    if not match or sorted(letters := match.groups()) != _TWO_OF_EACH:
        return None
    a, b, c, d, e, f, g, h = letters
    burrow = Burrow(USUAL_HALLWAY, (a + e, b + f, c + g, d + h), USUAL_DOORS)
    return _unfolded(burrow, 1) if unfold else burrow


def _burrows(texts: list[str]) -> Iterator[tuple[Burrow, int]]:
    """Each burrow, and the line on which it starts."""
    texts = [drawn[1] if WALL in text and (drawn := _REMARKED(text)) else text for text in texts]
    lines = (Line(number, text) for number, text in enumerate(texts, 1) if text)
    has_diagram = any(map(_is_drawn, texts))
    caption = None  # the line above, if that is a labelled short form
    for seen, line in enumerate(lines):
        if seen == MOST_PIECES:
            raise LimitExceeded(f"the input has over {MOST_PIECES:,} titles and burrows")
        above, caption = caption, None
        if _is_drawn(line.text):
            if (burrow := read_diagram(line, lines)) != above:
                yield burrow, line.number
        elif _FOUR_KINDS(line.text):
            for burrow, is_labelled in short_forms(line, has_diagram):
                caption = burrow if is_labelled else None
                yield burrow, line.number


def _is_drawn(text: str) -> bool:
    """Whether a line has walls, and is not a heading such as `## Day 23`."""
    if text.count(WALL) < 2:
        return False
    if len(text.split(maxsplit=1)) == 1 or re.search(r"#\.{5,}#", text):
        return True
    return not re.search(r"\d|\w\w|^\s*#+ +\w", text)


def _warn_of_rows_on_lines(found: list[tuple[Burrow, int]]) -> None:
    """`BADC` above `CDAB` is two burrows, but it may have been meant as one."""
    for (upper, line), (lower, next_line) in pairwise(found):
        if upper.depth == lower.depth == 1 and next_line == line + 1:
            cause = f"lines {line} and {next_line} are read as separate burrows, each one deep"
            warn(f"{cause}; the rows of one burrow go on one line")
            return


def _unfolded(burrow: Burrow, line: int) -> Burrow:
    if len(burrow.rooms) != 4 or burrow.depth != 2:
        size = f"{len(burrow.rooms)} rooms {burrow.depth} deep"
        raise InputError(f"only four rooms two deep can be unfolded, but this has {size}", line)
    if EMPTY * 2 in burrow.rooms:
        raise InputError("a burrow with an empty room cannot be unfolded", line)
    rooms = [
        room[0] + rows + room[1] for room, rows in zip(burrow.rooms, _FOLDED_AWAY, strict=True)
    ]
    return Burrow(burrow.hallway, tuple(rooms), burrow.doors)
