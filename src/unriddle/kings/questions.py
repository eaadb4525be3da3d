"""From what a user asks to problems: one board, a table of them, or a family such as 4 x 2n."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from unriddle._errors import InputError, argument, one_of, whole_number
from unriddle.kings import limits
from unriddle.kings.problem import Problem

EDGES = ("plane", "cylinder", "torus")

_LINEAR = re.compile(r"(?:(\d{1,100})\+)?(\d{0,100})\*?n([+-]\d{1,100})?")


class Linear(NamedTuple):
    """`per_n` times n, plus `fixed`: a side, or a number of kings."""

    per_n: int
    fixed: int

    def at(self, n: int) -> int:
        return self.per_n * n + self.fixed

    def __str__(self) -> str:
        times_n = "n" if self.per_n == 1 else f"{self.per_n}n"
        return f"{times_n}{self.fixed:+}".removesuffix("+0") if self.per_n else str(self.fixed)


def linear_in_n(text: str) -> Linear | None:
    """The meaning of "n", "2n+1", "(2*n - 1)" or "1+n"; None if the text is nothing like those."""
    bare = re.sub(r"^\((.*)\)$", r"\1", text.strip().lower().replace("−", "-"))
    if not (found := _LINEAR.fullmatch(re.sub(r"\s*([n*+-])\s*", r"\1", bare.strip()))):
        return None
    before, per_n, after = found.groups()
    return Linear(int(per_n or 1), int(before or 0) + int(after or 0))


def problem(n: Any, board: Any, kings: Any, edges: str, distinct: bool) -> Problem:
    """The problem that a public function's arguments describe."""
    if (n is None) == (board is None):
        raise InputError("give either n or board=(rows, columns)")
    if board is None:
        rows = columns = 2 * whole_number("n", n)
    elif isinstance(board, tuple | list) and len(board) == 2:
        rows, columns = whole_number("rows", board[0]), whole_number("columns", board[1])
    else:
        raise InputError(f"board must be a pair (rows, columns), not {board!r}")
    if one_of("edges", edges, EDGES) != "plane" and distinct:
        raise InputError(
            f"{argument('distinct')} needs a plane board: a {edges} can also be shifted, "
            "and those symmetries are not counted"
        )
    empty = Problem(
        rows, columns, None, edges == "torus" and rows > 2, edges != "plane" and columns > 2
    )
    if not isinstance(kings, str):
        return empty._replace(kings=whole_number("kings", kings))
    if kings not in ("most", "any"):
        hint = "; `counts` gives every number" * (kings == "all")
        raise InputError(f'kings must be "most", "any" or a whole number, not {kings!r}{hint}')
    return empty._replace(kings=empty.capacity) if kings == "most" else empty


def table(boards: Any, kings: Any, edges: str, distinct: bool) -> tuple[list[Problem], bool]:
    """A problem for each board, and whether each is to be counted by number of kings."""
    if not isinstance(boards, Iterable):
        raise InputError(f"boards must be a range or a list, not {boards!r}")
    sizes = list(islice(boards, limits.MOST_TERMS + 1))
    limits.check_terms(len(sizes))
    is_all = isinstance(kings, str) and kings == "all"
    if isinstance(kings, str) or not isinstance(kings, Iterable):
        numbers = ["most" if is_all else kings] * len(sizes)
    elif len(numbers := list(islice(kings, len(sizes) + 1))) != len(sizes):
        raise InputError(f"kings must have a number for each of the {len(sizes)} boards")
    problems = [
        problem(None, size, number, edges, distinct)
        if isinstance(size, tuple | list)
        else problem(size, None, number, edges, distinct)
        for size, number in zip(sizes, numbers, strict=True)
    ]
    return problems, is_all


def by_number(problems: list[Problem]) -> list[Problem]:
    """Each board with 0, 1, 2, … kings, up to as many as fit."""
    limits.check_counts(sum(board.capacity + 1 for board in problems))
    return [board._replace(kings=k) for board in problems for k in range(board.capacity + 1)]


def fixed_width(board: Any) -> tuple[Linear, Linear]:
    """The sides of "4x2n" or (4, "2n"). Exactly one must grow."""
    sides = re.split("[x×]", board.lower()) if isinstance(board, str) else board
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise InputError(f'board must be rows and columns, such as "4x2n", not {board!r}')
    rows, columns = map(_side, sides)
    if bool(rows.per_n) == bool(columns.per_n):
        raise InputError(
            f"a recurrence needs a {argument('board')} with one side fixed and one in n, as in 4x2n"
        )
    return rows, columns


def _side(side: Any) -> Linear:
    if not isinstance(side, str):
        return Linear(0, whole_number("a side", side))
    if re.fullmatch(r"\s*\d{1,100}\s*", side):
        return Linear(0, int(side))
    if (linear := linear_in_n(side)) is None:
        raise InputError(f"{side!r} is not a side, such as 4, n or 2n+1")
    return linear
