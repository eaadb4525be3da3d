"""The two steps of a peel under the rule of sight.

Sight comes from rays, which leave every open (or fresh) seat and cross floor only. Three kinds are
carried in to the fold, and out again on its other side. Along a row, the carry of an addition does
the travelling.

Seats are first taken in the corners, and the middle rows stay as they are for half of a run. So the
rays that reach each row are kept, and a step turns back where they stop changing.
"""

from typing import Any, TypeAlias

from unriddle.automata.rules.adders import add2, add3, at_least, total
from unriddle.native import helper
from unriddle.native.vectors import Vector, any_lane, load, splat, store
from unriddle.seats.bitplanes.small.workspace import (
    EASTWARD,
    FLOOR,
    FRESH,
    INWARD,
    OPEN,
    OUTWARD,
    PAIR,
    PLANE,
    SIDEWAYS,
    STEP,
    TAKEN,
    WESTWARD,
    Rows,
    across_the_fold,
    mirrored,
    moved_east,
    moved_west,
)

Rays: TypeAlias = tuple[Vector, Vector, Vector]  # Slanting west, straight, and slanting east.


@helper
def _store_paths(workspace: Any, at: int, floor: Vector) -> None:
    store(workspace, at, moved_east(floor))
    store(workspace, at + PLANE, floor & moved_west(floor))


@helper
def prepare(workspace: Any, rows: Rows) -> None:
    """Note the floor as `_rays_east` needs it, plain and mirrored."""
    for at in range(rows.start, rows.fold, STEP):
        floor = load(PAIR, workspace, FLOOR + at)
        _store_paths(workspace, EASTWARD + at, floor)
        _store_paths(workspace, WESTWARD + at, mirrored(floor))


@helper
def _rays_east(workspace: Any, paths: int, sources: Vector) -> Vector:
    """The seats that see a source to their west. The bits of floor cells mean nothing.

    Within a word, the next bit is two columns on. So rays set out from both of the two columns
    after a source, and a carry takes them over each pair of floor cells.
    """
    after_floor, floor_pairs = load(PAIR, workspace, paths), load(PAIR, workspace, paths + PLANE)
    return (moved_east(sources) | ((sources << 1) & after_floor)) + floor_pairs


@helper
def _rays_along(workspace: Any, at: int, sources: Vector) -> tuple[Vector, Vector]:
    westward = mirrored(_rays_east(workspace, WESTWARD + at, mirrored(sources)))
    return _rays_east(workspace, EASTWARD + at, sources), westward


@helper
def _onward(workspace: Any, at: int, rays: Rays, sources: Vector) -> Rays:
    """The rays that reach the next row: those that cross this row's floor, and its own."""
    (west, straight, east), floor = rays, load(PAIR, workspace, FLOOR + at)
    return (
        moved_west((west & floor) | sources),
        (straight & floor) | sources,
        moved_east((east & floor) | sources),
    )


@helper
def _turned_outward(rays: Rays) -> Rays:
    return across_the_fold(rays[0]), across_the_fold(rays[1]), across_the_fold(rays[2])


@helper
def _load_rays(workspace: Any, at: int) -> Rays:
    west, straight = load(PAIR, workspace, at), load(PAIR, workspace, at + PLANE)
    return west, straight, load(PAIR, workspace, at + 2 * PLANE)


@helper
def _store_rays(workspace: Any, at: int, rays: Rays) -> None:
    store(workspace, at, rays[0])
    store(workspace, at + PLANE, rays[1])
    store(workspace, at + 2 * PLANE, rays[2])


@helper
def _differ(a: Rays, b: Rays) -> bool:
    return any_lane(((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) != 0)


@helper
def take_seats(workspace: Any, rows: Rows, tolerance: int) -> Rows:
    (start, stop, fold), none = rows, splat(PAIR, 0)
    at, rays = start, (none, none, none)
    while at < stop or (at < fold and _differ(rays, _load_rays(workspace, INWARD + at))):
        open_seats = load(PAIR, workspace, OPEN + at)
        eastward, westward = _rays_along(workspace, at, open_seats)
        store(workspace, SIDEWAYS + at, eastward)
        store(workspace, SIDEWAYS + PLANE + at, westward)
        _store_rays(workspace, INWARD + at, rays)
        at, rays = at + STEP, _onward(workspace, at, rays, open_seats)
    stop = at
    rays = _turned_outward(rays) if at == fold else _load_rays(workspace, OUTWARD + at - STEP)
    while at > start:
        at -= STEP
        open_seats, (a, b, c) = load(PAIR, workspace, OPEN + at), _load_rays(workspace, INWARD + at)
        beside = add2(
            load(PAIR, workspace, SIDEWAYS + at), load(PAIR, workspace, SIDEWAYS + PLANE + at)
        )
        count = total(add3(a, b, c), beside, add3(rays[0], rays[1], rays[2]))
        store(workspace, FRESH + at, open_seats & ~at_least(count, tolerance))
        _store_rays(workspace, OUTWARD + at, rays)
        rays = _onward(workspace, at, rays, open_seats)
    return Rows(start, stop, fold)


@helper
def close_seats(workspace: Any, rows: Rows) -> tuple[Rows, bool]:
    (start, stop, fold), none = rows, splat(PAIR, 0)
    at, rays, emptied = start, (none, none, none), none
    while at < stop or (at < fold and _differ(rays, (none, none, none))):
        fresh = load(PAIR, workspace, FRESH + at)
        crowded = load(PAIR, workspace, OPEN + at) ^ fresh
        eastward, westward = _rays_along(workspace, at, fresh)
        store(workspace, OPEN + at, crowded & ~(eastward | westward | rays[0] | rays[1] | rays[2]))
        emptied |= crowded
        at, rays = at + STEP, _onward(workspace, at, rays, fresh)
    stop, rays = at, _turned_outward(rays)
    while at > start:
        at -= STEP
        fresh, seeing = load(PAIR, workspace, FRESH + at), rays[0] | rays[1] | rays[2]
        store(workspace, OPEN + at, load(PAIR, workspace, OPEN + at) & ~seeing)
        store(workspace, TAKEN + at, load(PAIR, workspace, TAKEN + at) | fresh)
        rays = _onward(workspace, at, rays, fresh)
    return Rows(start, stop, fold), any_lane(emptied != 0)
