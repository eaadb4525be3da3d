"""How `unriddle kings` reads sizes: N, `--board RxC` and `--table A..B`."""

import re
from typing import NamedTuple

import click

from unriddle.cli.shared.options import COUNT
from unriddle.kings.limits import check_terms

_MOST_DIGITS = 100


class SideFormula(NamedTuple):
    """A length of `per_n` times n, plus `fixed`."""

    per_n: int
    fixed: int


class BoardFormula(NamedTuple):
    """A board, whose sides may grow with a table's n."""

    rows: SideFormula
    columns: SideFormula

    def at(self, n: int) -> tuple[int, int]:
        rows, columns = (side.per_n * n + side.fixed for side in self)
        return rows, columns


_SQUARE = BoardFormula(SideFormula(2, 0), SideFormula(2, 0))


def boards(n: int | None, board: BoardFormula | None, table: range | None) -> list[tuple[int, int]]:
    """The boards that the arguments ask for."""
    if n is not None and (board is not None or table is not None):
        raise click.UsageError(f"give N or {'--board' if board else '--table'}, not both")
    if n is None and board is None and table is None:
        raise click.UsageError("give a size: N, --board RxC or --table A..B")
    if board is not None and any(side.per_n for side in board) != (table is not None):
        raise click.UsageError("--board takes n, as in 4x2n, with --table and only with it")
    return [(board or _SQUARE).at(index) for index in table or [n or 0]]


def size(text: str) -> int:
    """A whole number, spelled as any count may be."""
    if re.fullmatch(r"\d+[x×]\d+", text := text.strip().lower()):
        raise click.BadParameter(f"{text!r} is not a whole number; for a board, use --board {text}")
    if len(text) > _MOST_DIGITS or (number := COUNT(text)) >= 10**_MOST_DIGITS:
        raise click.BadParameter(f"a size has at most {_MOST_DIGITS} digits")
    if number < 0:
        raise click.BadParameter(f"{text} is negative")
    return number


def _side(text: str) -> SideFormula:
    if grows := re.fullmatch(r"(\d*)n", text):
        return SideFormula(size(grows[1] or "1"), 0)
    return SideFormula(0, size(text))


def board_formula(text: str) -> BoardFormula:
    """Rows by columns, such as 8x12 or 4x2n, or the side of a square."""
    sides = re.split(r"\s*(?:[x×]|(?<!\*)\*(?!\*))\s*", text.strip().lower())
    is_pair = len(sides) == 1 and "," in text  # 3,101 must not become a square of 3101
    if len(sides) > 2 or not all(sides) or is_pair:
        raise click.BadParameter(f"{text!r} is not rows and columns, such as 8x12")
    return BoardFormula(_side(sides[0]), _side(sides[-1]))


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
