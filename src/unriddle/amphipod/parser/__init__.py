"""Finding the burrows in a text. Lines that are neither a diagram's nor a short form are titles."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from unriddle._errors import InputError, LimitExceeded
from unriddle._text import Source, read_lines, suggesting_path
from unriddle.amphipod.burrow import EMPTY, KINDS, WALL, Burrow
from unriddle.amphipod.parser.diagram import read_diagram
from unriddle.amphipod.parser.tokens import Line, Token, check_depth, checked_burrow, token_at

SIZE_LIMIT = 4 << 20
MOST_BURROWS = 20_000
SEPARATORS = " \t,;/|-"

_USUAL_HALLWAY, _USUAL_DOORS = EMPTY * 11, (2, 4, 6, 8)
_FOLDED_AWAY = ("DD", "CB", "BA", "AC")  # the rows DCBA and DBAC, room by room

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
    if isinstance(source, str) and (burrow := _as_published(source)):
        return [_unfolded(burrow, 1) if unfold else burrow]
    with suggesting_path(source):
        lines = read_lines(source, SIZE_LIMIT, encoding=encoding)
        burrow = _as_published("\n".join(lines))
        found = [(burrow, 1)] if burrow else list(islice(_burrows(lines), MOST_BURROWS + 1))
        if not found:
            raise InputError(
                "found no burrow: expected a diagram, or a short form such as BCBDADCA"
            )
    if len(found) > MOST_BURROWS:
        raise LimitExceeded(f"the input has more than the limit of {MOST_BURROWS:,} burrows")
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


def _as_published(text: str) -> Burrow | None:
    """A short cut for the usual input, which takes less time to solve than to read cell by cell."""
    match = _AS_PUBLISHED(text)
    if not match or sorted(letters := match.groups()) != _TWO_OF_EACH:
        return None
    a, b, c, d, e, f, g, h = letters
    return Burrow(_USUAL_HALLWAY, (a + e, b + f, c + g, d + h), _USUAL_DOORS)


def _burrows(texts: list[str]) -> Iterator[tuple[Burrow, int]]:
    """Each burrow, and the line on which it starts."""
    lines = (Line(number, text) for number, text in enumerate(texts, 1) if text)
    has_diagram = any(map(_is_drawn, texts))
    for line in lines:
        if _is_drawn(line.text):
            yield read_diagram(line, lines), line.number
        elif _is_short_form(line.text) and not (has_diagram and _names_rooms(line.text)):
            yield _short_form(line), line.number


def _is_drawn(text: str) -> bool:
    """Whether a line has walls, and is not a heading such as `## Day 23`."""
    if text.count(WALL) < 2:
        return False
    return len(text.split(maxsplit=1)) == 1 or not re.search(r"\d|\w\w|^\s*#+ +\w", text)


def _names_rooms(text: str) -> bool:
    """Whether a line is a label such as `A B C D`."""
    words = text.upper().split()
    return words == list(KINDS[: len(words)])


def _is_short_form(text: str) -> bool:
    """Whether a line is mostly the letters A to D, and is not a comment."""
    letters = sum(map(text.upper().count, KINDS[:4]))
    if letters < 4:
        return False
    others = len(text) - letters - sum(map(text.count, SEPARATORS))
    return letters > 2 * others and not text.lstrip().startswith(WALL)


def _short_form(line: Line) -> Burrow:
    tokens = []
    for x, character in enumerate(line.text):
        if character not in SEPARATORS and not character.isspace():
            tokens.append(token_at(line, x, "a letter from A to D"))
            check_depth(len(tokens) // 4, line)
    if len(tokens) % 4:
        cause = f"a short form has four letters a row, but this has {len(tokens)} in all"
        raise InputError(cause, line.number, len(line.text) + 1)
    rows = [tokens[first : first + 4] for first in range(0, len(tokens), 4)]
    return checked_burrow([Token(EMPTY, line.number, 1)] * len(_USUAL_HALLWAY), rows, _USUAL_DOORS)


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
