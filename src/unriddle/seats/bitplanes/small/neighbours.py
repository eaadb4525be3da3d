"""The neighbours of a pair of rows: how many are open, and whether one is freshly taken.

Sight comes from rays, which leave every such seat and cross floor only. Six kinds are carried up
and down the rows beforehand; along a row, the carry of an addition does the travelling.
"""

from typing import Any

from unriddle.automata.rules.adders import Count, add2, add3, total
from unriddle.native import helper
from unriddle.native.vectors import Vector, concatenate, load, shuffle, splat, store
from unriddle.seats.bitplanes.small.workspace import (
    ABOVE,
    ABOVE_TWOS,
    BELOW,
    BELOW_TWOS,
    FLOOR,
    FRESH,
    OPEN,
    PAIR,
    ROW,
    Rows,
    mirrored,
    moved_east,
    moved_west,
)

# Adjacent


@helper
def _with_rows_around(workspace: Any, at: int) -> tuple[Vector, Vector, Vector]:
    return load(PAIR, workspace, at - 2), load(PAIR, workspace, at), load(PAIR, workspace, at + 2)


@helper
def count_adjacent(workspace: Any, at: int) -> Count:
    above, rows, below = _with_rows_around(workspace, OPEN + at)
    ones, twos = add3(above, below, rows)
    west, east = (moved_east(ones), moved_east(twos)), (moved_west(ones), moved_west(twos))
    return total(west, add2(above, below), east)


@helper
def next_to_fresh(workspace: Any, at: int) -> Vector:
    above, rows, below = _with_rows_around(workspace, FRESH + at)
    column = above | rows | below
    return moved_east(column) | column | moved_west(column)


# Sight


@helper
def _rays_east(sources: Vector, floor: Vector) -> Vector:
    """The seats that see a source to their west. The bits of floor cells mean nothing.

    Within a word, the next bit is two columns on. So rays set out from both of the two columns
    after a source, and a carry takes them over each pair of floor cells.
    """
    first = moved_east(sources)
    return (first | moved_east(first & floor)) + (floor & moved_west(floor))


@helper
def _rays_along(workspace: Any, plane: int, at: int) -> tuple[Vector, Vector]:
    sources, floor = load(PAIR, workspace, plane + at), load(PAIR, workspace, FLOOR + at)
    westward = mirrored(_rays_east(mirrored(sources), mirrored(floor)))
    return _rays_east(sources, floor), westward


@helper
def _load_ends(workspace: Any, plane: int, down: int, up: int) -> Vector:
    """Two distant rows in one vector, so that rays go down in one half and up in the other."""
    return concatenate(load(ROW, workspace, plane + down), load(ROW, workspace, plane + up))


@helper
def _store_ends(workspace: Any, down: int, up: int, rows: Vector) -> None:
    store(workspace, down, shuffle(rows, (0, 1)))
    store(workspace, up, shuffle(rows, (2, 3)))


@helper
def _rays_onward(
    rays: tuple[Vector, Vector, Vector], sources: Vector, floor: Vector
) -> tuple[Vector, Vector, Vector]:
    """The rays that reach the next row: those that cross this row's floor, and its own."""
    west, straight, east = rays
    return (
        moved_west((west & floor) | sources),
        (straight & floor) | sources,
        moved_east((east & floor) | sources),
    )


@helper
def count_rays(workspace: Any, rows: Rows) -> None:
    """Count the open seats in sight above and below each row, for `count_in_sight`."""
    rays = (splat(PAIR, 0), splat(PAIR, 0), splat(PAIR, 0))
    for down in range(rows.start, rows.stop, 2):
        up = rows.start + rows.stop - 2 - down
        ones, twos = add3(rays[0], rays[1], rays[2])
        _store_ends(workspace, ABOVE + down, BELOW + up, ones)
        _store_ends(workspace, ABOVE_TWOS + down, BELOW_TWOS + up, twos)
        floor = _load_ends(workspace, FLOOR, down, up)
        rays = _rays_onward(rays, _load_ends(workspace, OPEN, down, up), floor)


@helper
def merge_rays(workspace: Any, rows: Rows) -> None:
    """Mark what has a fresh seat in sight above or below, for `in_sight_of_fresh`."""
    rays = (splat(PAIR, 0), splat(PAIR, 0), splat(PAIR, 0))
    for down in range(rows.start, rows.stop, 2):
        up = rows.start + rows.stop - 2 - down
        _store_ends(workspace, ABOVE + down, BELOW + up, rays[0] | rays[1] | rays[2])
        floor = _load_ends(workspace, FLOOR, down, up)
        rays = _rays_onward(rays, _load_ends(workspace, FRESH, down, up), floor)


@helper
def count_in_sight(workspace: Any, at: int) -> Count:
    above = load(PAIR, workspace, ABOVE + at), load(PAIR, workspace, ABOVE_TWOS + at)
    below = load(PAIR, workspace, BELOW + at), load(PAIR, workspace, BELOW_TWOS + at)
    eastward, westward = _rays_along(workspace, OPEN, at)
    return total(above, add2(eastward, westward), below)


@helper
def in_sight_of_fresh(workspace: Any, at: int) -> Vector:
    eastward, westward = _rays_along(workspace, FRESH, at)
    return (
        eastward | westward | load(PAIR, workspace, ABOVE + at) | load(PAIR, workspace, BELOW + at)
    )
