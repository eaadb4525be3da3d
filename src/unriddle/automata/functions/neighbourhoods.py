"""Neighbourhoods: where a cell's neighbours lie, in the order in which a rule is given them."""

from collections.abc import Iterable
from itertools import product
from typing import Any, TypeAlias

from unriddle._errors import InputError, LimitExceeded, one_of
from unriddle.automata.functions.cells import Place, as_place

Offsets: TypeAlias = tuple[Place, ...]
Neighbourhood: TypeAlias = str | Iterable[Any]

NAMES = ("moore", "von-neumann", "hex")
MOST_OFFSETS = 1000


def listed(neighbourhood: Neighbourhood) -> Offsets | None:
    """The user's own offsets, checked, or None for a neighbourhood that has a name."""
    if isinstance(neighbourhood, str) or not isinstance(neighbourhood, Iterable):
        one_of("neighbourhood", neighbourhood, NAMES)
        return None
    offsets = tuple(as_place("neighbourhood", offset) for offset in neighbourhood)
    if len(offsets) > MOST_OFFSETS:
        raise LimitExceeded(f"a neighbourhood can have {MOST_OFFSETS} offsets, not {len(offsets)}")
    return offsets


def offsets_in(dimensions: int, neighbourhood: str | Offsets) -> Offsets:
    """The offsets, for cells of so many dimensions. A named neighbourhood is in reading order."""
    if not isinstance(neighbourhood, str):
        for offset in neighbourhood:
            if len(offset) != dimensions:
                raise InputError(
                    f"the cells have {dimensions} dimensions, "
                    f"but the neighbourhood's offset {offset} has {len(offset)}"
                )
        return neighbourhood
    moore = tuple(offset for offset in product((-1, 0, 1), repeat=dimensions) if any(offset))
    if neighbourhood == "von-neumann":
        return tuple(offset for offset in moore if sum(map(abs, offset)) == 1)
    if neighbourhood == "hex":
        if dimensions != 2:
            raise InputError(f"the neighbourhood 'hex' needs 2 dimensions, not {dimensions}")
        return tuple((down, right) for down, right in moore if down != -right)
    return moore
