"""How `unriddle kings` reads sizes: N, `--board RxC`, `--kings K` and `--table A..B`."""

import re
from typing import NamedTuple

import click

from unriddle.cli.shared.options import COUNT
from unriddle.kings.limits import check_terms
from unriddle.kings.questions import Linear, linear_in_n

_MOST_DIGITS = 100


class BoardFormula(NamedTuple):
    """A board, whose sides may grow with a table's n."""

    rows: Linear
    columns: Linear


_SQUARE = BoardFormula(Linear(2, 0), Linear(2, 0))


def boards(
    n: int | None, board: BoardFormula | None, table: range | None, kings_grow: bool
) -> list[tuple[int, int]]:
    """The boards that the arguments ask for."""
    if n is not None and (board is not None or table is not None):
        raise click.UsageError(f"give N or {'--board' if board else '--table'}, not both")
    if n is None and board is None and table is None:
        raise click.UsageError("give a size: N, --board RxC or --table A..B")
    grows = board is not None and any(side.per_n for side in board)
    if table is None and grows:
        raise click.UsageError("--board takes n, as in 4x2n, only with --table or --recurrence")
    if table is None and kings_grow:
        raise click.UsageError("--kings takes n only with --table")
    if table is not None and board is not None and not grows and not kings_grow:
        raise click.UsageError("with --table, --board or --kings must use n, as in 4x2n")
    rows, columns = (values(side, table or [n or 0]) for side in board or _SQUARE)
    return list(zip(rows, columns, strict=True))


def values(formula: Linear, indices: range | list[int]) -> list[int]:
    """The formula at each n."""
    if formula.per_n and formula.at(indices[0]) < 0:
        raise click.UsageError(f"{formula} is negative at n = {indices[0]}; start --table later")
    return list(map(formula.at, indices))


def size(text: str) -> int:
    """A whole number, spelled as any count may be."""
    if re.fullmatch(r"\d+[x×]\d+", text := text.strip().lower()):
        raise click.BadParameter(f"{text!r} is not a whole number; for a board, use --board {text}")
    if len(text) > _MOST_DIGITS or (number := COUNT(text)) >= 10**_MOST_DIGITS:
        raise click.BadParameter(f"a size has at most {_MOST_DIGITS} digits")
    if number < 0:
        raise click.BadParameter(f"{text} is negative")
    return number


def _in_n(text: str) -> Linear | None:
    """The formula, if the text has an n of its own."""
    if (formula := linear_in_n(text)) is None and re.search("(?<![a-z])n(?![a-z])", text.lower()):
        raise click.BadParameter(f"{text!r} is not a multiple of n plus a number, such as 2n+1")
    return formula


def _side(text: str) -> Linear:
    return _in_n(text) or Linear(0, size(text))


def number_of_kings(text: str) -> Linear | str:
    """A number, a formula in n, or one of the words that Python takes."""
    word = text.strip().lower()
    return word if word in ("all", "any", "most") else _in_n(text) or Linear(0, COUNT(text))


def board_formula(text: str) -> BoardFormula:
    """Rows by columns, such as 8x12 or 4x2n+1, or the side of a square."""
    by = "[x×]" if re.search("[x×]", text.lower()) else r"(?<!\*)\*(?!\*)"  # 4x2*n has two sides
    sides = re.split(rf"\s*{by}\s*", text.strip().lower())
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
