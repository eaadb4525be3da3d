"""The vocabulary: states, places, and arrays of states at a place."""

import operator
import os
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unriddle._errors import InputError
from unriddle.compute.memory import Memory, require

States: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Place: TypeAlias = tuple[int, ...]

HIGHEST_STATE = 255
MOST_DIMENSIONS = 4

_FARTHEST = 1 << 60


class Placed(NamedTuple):
    """An array of states, and the place of its first cell."""

    states: States
    origin: Place


def checked_states(cells: Any, name: str = "cells") -> NDArray[Any]:
    """The cells as an array, if it has one to four dimensions and holds only states."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise InputError(f"the rows of {name} must all have one length") from None
    if array.dtype.kind in "US" or isinstance(cells, os.PathLike):
        raise InputError("cells that are text need a legend, such as legend='.#'")
    if array.dtype.kind not in "biuf" or not 1 <= array.ndim <= MOST_DIMENSIONS:
        raise InputError(
            f"{name} must be an array of states in 1 to {MOST_DIMENSIONS} dimensions, "
            "a set or dict of coordinates, or text with a legend"
        )
    if array.dtype.kind == "f" or array.min(initial=0) < 0 or array.max(initial=0) > HIGHEST_STATE:
        for place in np.argwhere(~np.isin(array, range(HIGHEST_STATE + 1)))[:1].tolist():
            raise InputError(
                f"{name}{place} is {array[*place]}, not a state from 0 to {HIGHEST_STATE}"
            )
    return array


def cut_out(cells: Placed, origin: Place, shape: Place) -> States:
    """A new array of any box, in which what lies beyond the cells is 0."""
    result, theirs, ours = np.zeros(shape, np.uint8), [], []
    for start, side, own_start, own_side in zip(
        origin, shape, cells.origin, cells.states.shape, strict=True
    ):
        first = max(start, own_start)
        last = max(min(start + side, own_start + own_side), first)
        theirs.append(slice(first - start, last - start))
        ours.append(slice(first - own_start, last - own_start))
    result[*theirs] = cells.states[*ours]
    return result


def box_around(places: NDArray[np.int64], memory: Memory) -> tuple[Place, Place]:
    """The origin and the shape of the box, if there is room for an array of it."""
    if not len(places):
        return (0,) * places.shape[1], (0,) * places.shape[1]
    shape = tuple((np.ptp(places, axis=0) + 1).tolist())
    require(int(np.prod(shape, dtype=object)), f"a box of {sides(shape)} cells", memory)
    return tuple(places.min(axis=0).tolist()), shape


def sides(shape: Iterable[int]) -> str:
    return "×".join(map(str, shape))


def places_of(name: str, coordinates: Iterable[Any], dimensions: int | None) -> NDArray[np.int64]:
    """A row for each place. All must have so many dimensions, or as many as the first."""
    places = [as_place(name, place) for place in coordinates]
    dimensions = dimensions or len(places[0])
    for place in places:
        if len(place) != dimensions:
            raise InputError(f"{name} has the place {place}, which should be {dimensions} numbers")
    return np.array(places, np.int64).reshape(-1, dimensions)


def as_place(name: str, place: Any) -> Place:
    """A tuple of whole numbers, from that or from one number."""
    try:
        numbers = tuple(map(operator.index, place if isinstance(place, Iterable) else [place]))
    except TypeError:
        numbers = ()
    if not 1 <= len(numbers) <= MOST_DIMENSIONS or max(map(abs, numbers)) > _FARTHEST:
        raise InputError(
            f"{name} has {place!r}, where it needs 1 to {MOST_DIMENSIONS} whole numbers "
            "of at most 60 bits, such as (0, -1)"
        )
    return numbers
