"""How `unriddle kings` reads sizes: N, `--board RxC` and `--table A..B`."""

import re
from typing import NamedTuple

import click

from unriddle.kings.plans import check_terms

_MOST_DIGITS = 100


class Side(NamedTuple):
    """A length of `per_n` times n, plus `fixed`."""

    per_n: int
    fixed: int


class Shape(NamedTuple):
    """A board, whose sides may grow with a table's n."""

    rows: Side
    columns: Side

    def at(self, n: int) -> tuple[int, int]:
        rows, columns = (side.per_n * n + side.fixed for side in self)
        return rows, columns


_SQUARE = Shape(Side(2, 0), Side(2, 0))


def boards(n: int | None, board: Shape | None, table: range | None) -> list[tuple[int, int]]:
    """The boards that the arguments ask for."""
    if n is not None and (board is not None or table is not None):
        raise click.UsageError(f"give N or {'--board' if board else '--table'}, not both")
    if n is None and board is None and table is None:
        raise click.UsageError("give a size: N, --board RxC or --table A..B")
    if board is not None and any(side.per_n for side in board) != (table is not None):
        raise click.UsageError("--board takes n, as in 4x2n, with --table and only with it")
    return [(board or _SQUARE).at(index) for index in table or [n or 0]]


def size(text: str) -> int:
    """A whole number, in digits or as a power of ten."""
    text = text.strip().lower()
    if re.fullmatch(r"-\d+", text):
        raise click.BadParameter(f"{text} is negative")
    if re.match(r"--?[a-z]", text):
        raise click.NoSuchOption(text)
    if power := re.fullmatch(r"(?:10\^|1e)(\d\d?)", text):
        return int(10 ** int(power[1]))
    if not re.fullmatch(r"\+?\d+", text):
        hint = f"; for a board, use --board {text}" if re.fullmatch(r"\d+[x×]\d+", text) else ""
        raise click.BadParameter(f"{text!r} is not a whole number{hint}")
    if len(text) > _MOST_DIGITS:
        raise click.BadParameter(f"a size has at most {_MOST_DIGITS} digits")
    return int(text)


def _side(text: str) -> Side:
    if grows := re.fullmatch(r"(\d*)n", text):
        return Side(size(grows[1] or "1"), 0)
    return Side(0, size(text))


def shape(text: str) -> Shape:
    """Rows by columns, such as 8x12 or 4x2n, or the side of a square."""
    sides = re.split(r"\s*[x×*]\s*", text.strip().lower())
    if len(sides) > 2 or not all(sides):
        raise click.BadParameter(f"{text!r} is not rows and columns, such as 8x12")
    return Shape(_side(sides[0]), _side(sides[-1]))


def terms(text: str) -> range:
    """A range that includes both its ends, such as 0..20."""
    ends = re.split(r"\s*\.\.\s*", text)
    if len(ends) != 2 or not all(ends):
        raise click.BadParameter(f"{text!r} is not a range, such as 0..20")
    first, last = map(size, ends)
    if first > last:
        raise click.BadParameter(f"{text} runs backwards")
    check_terms(last - first + 1)
    return range(first, last + 1)
