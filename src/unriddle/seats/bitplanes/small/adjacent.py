"""The two steps of a peel under the adjacent rule."""

from typing import Any

from unriddle.automata.rules.adders import add2, add3, at_least, total
from unriddle.native import helper
from unriddle.native.vectors import Vector, any_lane, load, splat, store
from unriddle.seats.bitplanes.small.workspace import (
    FRESH,
    OPEN,
    PAIR,
    STEP,
    TAKEN,
    Rows,
    across_the_fold,
    moved_east,
    moved_west,
)


@helper
def _unfold(workspace: Any, plane: int, fold: int) -> None:
    """Put the middle rows' other neighbours after them."""
    store(workspace, plane + fold, across_the_fold(load(PAIR, workspace, plane + fold - STEP)))


@helper
def _widened(rows: Rows) -> Rows:
    """A change is felt one row further in."""
    return Rows(rows.start, min(max(rows.start, rows.stop + STEP), rows.fold), rows.fold)


@helper
def _with_rows_around(workspace: Any, at: int) -> tuple[Vector, Vector, Vector]:
    outer, inner = load(PAIR, workspace, at - STEP), load(PAIR, workspace, at + STEP)
    return outer, inner, load(PAIR, workspace, at)


@helper
def take_seats(workspace: Any, rows: Rows, tolerance: int) -> Rows:
    _unfold(workspace, OPEN, rows.fold)
    rows = _widened(rows)
    for at in range(rows.start, rows.stop, STEP):
        outer, inner, open_seats = _with_rows_around(workspace, OPEN + at)
        ones, twos = add3(outer, inner, open_seats)
        west, east = (moved_east(ones), moved_east(twos)), (moved_west(ones), moved_west(twos))
        crowded = at_least(total(west, add2(outer, inner), east), tolerance)
        store(workspace, FRESH + at, open_seats & ~crowded)
    return rows


@helper
def close_seats(workspace: Any, rows: Rows) -> tuple[Rows, bool]:
    _unfold(workspace, FRESH, rows.fold)
    rows, emptied = _widened(rows), splat(PAIR, 0)
    for at in range(rows.start, rows.stop, STEP):
        outer, inner, fresh = _with_rows_around(workspace, FRESH + at)
        column, crowded = outer | inner | fresh, load(PAIR, workspace, OPEN + at) ^ fresh
        store(workspace, OPEN + at, crowded & ~(moved_east(column) | column | moved_west(column)))
        store(workspace, TAKEN + at, load(PAIR, workspace, TAKEN + at) | fresh)
        emptied |= crowded
    return rows, any_lane(emptied != 0)
