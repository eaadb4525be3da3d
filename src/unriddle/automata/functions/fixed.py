"""The cells that keep their states."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unriddle._errors import InputError
from unriddle.automata.functions.cells import (
    Mask,
    Place,
    Placed,
    box_around,
    checked_states,
    cut_out,
    places_of,
)
from unriddle.compute.memory import Memory


def with_fixed(
    cells: Placed, fixed: Any, mask: Any, edges: str, memory: Memory
) -> tuple[Placed, Mask | None]:
    """The cells, and which keep their states: those `fixed`, and the zeros outside the `mask`."""
    shape, held = cells.states.shape, None
    if fixed is not None:
        if not isinstance(fixed, Iterable) or isinstance(fixed, str | Mapping):
            raise InputError("fixed must be some places, or an array of bools like the cells")
        fixed = fixed if isinstance(fixed, np.ndarray) else list(fixed)
        if _is_mask(fixed):
            held = _as_mask("fixed", fixed, shape)
        elif (
            isinstance(fixed, np.ndarray) and fixed.shape == shape and np.isin(fixed, (0, 1)).all()
        ):
            raise InputError("fixed has the cells' shape: as a mask, it must be an array of bools")
        else:
            cells, held = _with_places(cells, places_of("fixed", fixed, len(shape)), edges, memory)
    if mask is not None:
        if edges == "unbounded":
            raise InputError("a mask needs edges that are 'dead' or 'wrap'")
        outside = ~_as_mask("mask", mask, shape)
        cells.states[outside] = 0
        held = outside if held is None else held | outside
    return cells, held


def _is_mask(items: Any) -> bool:
    while isinstance(items, list | tuple | np.ndarray) and len(items):
        items = items[0]
    return isinstance(items, bool | np.bool_)


def _as_mask(name: str, mask: Any, shape: Place) -> Mask:
    array = checked_states(mask, name)
    if array.shape != shape:
        raise InputError(f"{name} has the shape {array.shape}, but the cells {shape}")
    return array != 0


def _with_places(
    cells: Placed, places: NDArray[np.int64], edges: str, memory: Memory
) -> tuple[Placed, Mask]:
    """The cells, and a mask of these places. Only an unbounded grid grows to have them."""
    origin, shape = cells.origin, cells.states.shape
    corners = np.array([origin, np.add(origin, shape) - 1])
    if edges == "unbounded":
        origin, shape = box_around(np.vstack([places, corners]), memory)
        cells = Placed(cut_out(cells, origin, shape), origin)
    else:
        for place in places[((places < corners[0]) | (places > corners[1])).any(axis=1)][:1]:
            first, last = map(tuple, corners.tolist())
            raise InputError(
                f"fixed has {tuple(place.tolist())}, but the grid is {first} to {last}"
            )
    held = np.zeros(shape, bool)
    held[*(places - origin).T] = True
    return cells, held
