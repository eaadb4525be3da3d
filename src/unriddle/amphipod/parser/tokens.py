"""Cells with their places in the file, and the checks that make a burrow of them."""

from typing import NamedTuple, NoReturn

from unriddle._errors import InputError, LimitExceeded
from unriddle.amphipod.burrow import EMPTY, KINDS, MOST_DEPTH, Burrow


class Line(NamedTuple):
    """A line of the file that is not blank."""

    number: int
    text: str


class Token(NamedTuple):
    """A letter or an empty cell, and where the file has it."""

    content: str
    line: int
    column: int


def token_at(line: Line, x: int, expected: str) -> Token:
    """The cell at index `x`, where no wall may be."""
    character = line.text[x : x + 1]
    if not is_content(character):
        refuse(line, x, expected)
    return Token(character.upper(), line.number, x + 1)


def is_content(character: str) -> bool:
    return character == EMPTY or (character.isascii() and character.isalpha())


def refuse(line: Line, x: int, expected: str) -> NoReturn:
    """Raise the error that index `x` should have held `expected`."""
    found = repr(line.text[x]) if x < len(line.text) else "the end of the line"
    raise InputError(f"expected {expected}, but found {found}", line.number, x + 1)


def check_depth(depth: int, line: Line) -> None:
    if depth > MOST_DEPTH:
        raise LimitExceeded(f"line {line.number}: a room may be at most {MOST_DEPTH} deep")


def checked_burrow(hallway: list[Token], rows: list[list[Token]], doors: tuple[int, ...]) -> Burrow:
    """The burrow, if its amphipods are of the right kinds and numbers, and where they may be."""
    in_rooms = [token for row in rows for token in row]
    check_counts(hallway, in_rooms, KINDS[: len(doors)], depth=len(rows))
    for content, line, column in (hallway[door] for door in doors):
        if content != EMPTY:
            raise InputError(f"{content} is in a doorway, where none may stop", line, column)
    for upper, lower in zip(in_rooms, in_rooms[len(doors) :], strict=False):
        if lower.content == EMPTY != upper.content:
            cause = f"{upper.content} has an empty cell below it, but rooms fill from the bottom"
            raise InputError(cause, upper.line, upper.column)
    rooms = tuple("".join(token.content for token in room) for room in zip(*rows, strict=True))
    return Burrow("".join(token.content for token in hallway), rooms, doors)


def check_counts(hallway: list[Token], in_rooms: list[Token], kinds: str, depth: int) -> None:
    """Refuse a kind that has no room, and any number of a kind but `depth`."""
    found: dict[str, list[Token]] = {kind: [] for kind in EMPTY + kinds}
    for token in hallway + in_rooms:
        if token.content not in found:
            cause = f"{token.content} has no room: the rooms are for {', '.join(kinds)}"
            raise InputError(cause, token.line, token.column)
        found[token.content].append(token)
    if wrong := [kind for kind in kinds if len(found[kind]) != depth]:
        surplus = [found[kind][depth] for kind in wrong if len(found[kind]) > depth]
        gaps = [token for token in in_rooms if token.content == EMPTY]
        counts = " and ".join(f"{len(found[kind])} of {kind}" for kind in wrong)
        _, line, column = (surplus + gaps)[0]
        cause = f"rooms {depth} deep need {depth} of each kind, but this has {counts}"
        raise InputError(cause, line, column)
