"""A grid of states, and its leaps of several generations.

A leap never changes the array that it starts from, so an error or Ctrl-C leaves a whole generation.
It cuts the first axis into bands. Each is copied with a *halo* of the cells that can affect it, and
advances alone, in the cache and on any thread. An unbounded grid is the box around its cells, which
grows before each leap by as far as anything can travel.
"""

import copy
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from unriddle.automata.functions.cells import Mask, Place, Placed, States, sides
from unriddle.automata.functions.neighbourhoods import Offsets
from unriddle.automata.functions.padded import WIDEST_VECTOR, PaddedCells, padded_shape, reach_of
from unriddle.automata.functions.rule import FunctionRule, Way
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.native.bits import ceil_div

_LONGEST_LEAP = 256
_SECONDS_OF_A_LEAP = 0.05  # for one band
_SECONDS_WORTH_A_THREAD = 0.001, 0.00002  # of a leap, and of one generation
_CELLS_IN_A_BAND = 1 << 20
_MOST_GROWTH, _SECONDS_OF_A_CALL = 1.25, 0.000003


class StateGrid:
    """`fixed` has the shape of the cells, and is true for those that keep their states."""

    def __init__(
        self,
        cells: Placed,
        rule: FunctionRule,
        offsets: Offsets,
        edges: str,
        fixed: Mask | None = None,
        threads: int | None = None,
        memory: Memory = None,
    ) -> None:
        self.rule, self.offsets, self.edges, self.fixed = rule, offsets, edges, fixed
        self.threads, self.memory = threads, memory
        self.place(cells)

    def place(self, cells: Placed) -> None:
        """Take these cells. On an unbounded grid, only the box around them is kept."""
        states, origin = cells
        if self.edges == "unbounded":
            box = _box(states if self.fixed is None else states | self.fixed)
            self.fixed = None if self.fixed is None else self.fixed[box]
            starts = (start + cut.start for start, cut in zip(origin, box, strict=True))
            states, origin = states[box], tuple(starts)
        self.states, self.origin = states, origin if states.size else (0,) * states.ndim

    def box(self) -> tuple[int, ...]:
        """The origin, and then the shape."""
        return *self.origin, *self.states.shape

    def copy(self) -> Self:
        return copy.copy(self)

    def population(self) -> int:
        return int(np.count_nonzero(self.states))

    def looks_like(self, other: Self) -> bool:
        """Whether the two hold the same cells, wherever they lie unless some are fixed."""
        is_in_place = self.fixed is None or self.origin == other.origin
        return is_in_place and np.array_equal(self.states, other.states)

    def leaps(self, generations: int) -> Iterator[int]:
        """Advance by so many generations, and give the number in each leap."""
        while generations:
            done = self.rule.run(self._leap, self.states, generations)
            generations -= done
            yield done

    def _leap(self, way: Way, most: int) -> int:
        stop_if_cancelled()
        if not self.states.size:
            return most
        seconds = min(self.states.size, _CELLS_IN_A_BAND) * way.seconds_a_cell
        generations = min(most, _LONGEST_LEAP, max(int(_SECONDS_OF_A_LEAP / seconds), 1))
        states, origin, fixed = self.states, self.origin, self.fixed
        if self.edges == "unbounded":
            generations, growth = self._growth(generations, way)
            self._require_room(
                [s + 2 * g for s, g in zip(states.shape, growth, strict=True)], growth
            )
            states, fixed = _grown(states, growth), None if fixed is None else _grown(fixed, growth)
            origin = tuple(start - more for start, more in zip(origin, growth, strict=True))
        axes = _long_axis_last(states.shape) if way.kernel else list(range(states.ndim))
        offsets = self._offsets_along(axes, states.shape)
        turned = None if fixed is None else fixed.transpose(axes)
        states, generations = self._advanced(
            states.transpose(axes), offsets, turned, way, generations
        )
        self.fixed = fixed
        self.place(Placed(states.transpose(np.argsort(axes)), origin))
        return generations

    def _growth(self, most: int, way: Way) -> tuple[int, Place]:
        """The generations for which the box need not grow by much, and its growth on each side."""
        shape, reach = self.states.shape, reach_of(self.offsets, self.states.ndim)
        for generations in range(most, 0, -1):
            growth = tuple(generations * distance for distance in reach)
            size = math.prod(side + 2 * more for side, more in zip(shape, growth, strict=True))
            if (size - _MOST_GROWTH * self.states.size) * way.seconds_a_cell < _SECONDS_OF_A_CALL:
                break
        return generations, growth

    def _offsets_along(self, axes: list[int], shape: Place) -> Offsets:
        """The offsets on axes in this order, each cut down to one that is no longer than a side."""

        def shortened(distance: int, side: int) -> int:
            if abs(distance) <= side:
                return distance
            return distance % side if self.edges == "wrap" else side

        return tuple(tuple(shortened(o[k], shape[k]) for k in axes) for o in self.offsets)

    def _require_room(self, shape: list[int] | Place, reach: Place) -> None:
        needed = 2 * math.prod(shape) + 2 * math.prod(padded_shape(shape, reach))
        require(needed, f"a grid of {sides(shape)} cells", self.memory)

    def _advanced(
        self, states: States, offsets: Offsets, fixed: Mask | None, way: Way, most: int
    ) -> tuple[States, int]:
        """The cells after a leap, and its length."""
        length, reach, wraps = len(states), reach_of(offsets, states.ndim), self.edges == "wrap"
        self._require_room(states.shape, reach)
        seconds = states.size * way.seconds_a_cell
        is_worthwhile = (
            seconds * most > _SECONDS_WORTH_A_THREAD[0] and seconds > _SECONDS_WORTH_A_THREAD[1]
        )
        threads = choose_threads(self.threads) if is_worthwhile else 1
        bands = threads * ceil_div(states.size, threads * _CELLS_IN_A_BAND)
        bands = min(bands, length // (4 * reach[0] + 1)) if way.kernel and states.ndim > 1 else 1
        is_cut = bands > 1
        generations = min(most, max(length // (8 * bands * reach[0] + 1), 1)) if is_cut else most
        halo, result = generations * reach[0] * is_cut, np.empty(states.shape, np.uint8)

        def advance(band: tuple[int, int]) -> None:
            first, last = band[0] - halo, band[1] + halo
            if not wraps:
                first, last = max(first, 0), min(last, length)
            slabs = (
                np.arange(first, last) % length
                if first < 0 or last > length
                else slice(first, last)
            )
            wrapping = [wraps and not is_cut] + [wraps] * (states.ndim - 1)
            cells = PaddedCells(
                states[slabs], offsets, wrapping, None if fixed is None else fixed[slabs]
            )
            for to_come in reversed(range(generations)):  # less of the halo matters each time
                needed = to_come * reach[0]
                skipped = max(band[0] - first - needed, 0), max(last - band[1] - needed, 0)
                cells.step(self.rule, way.kernel, skipped)
            result[slice(*band)] = cells.cells[band[0] - first : band[1] - first]

        cuts = [length * k // bands for k in range(bands + 1)] if is_cut else [0, length]
        run_all(advance, pairwise(cuts), threads)
        return result, generations


def _grown(array: NDArray[Any], growth: Place) -> NDArray[Any]:
    return np.pad(array, [(more, more) for more in growth])


def _long_axis_last(shape: Place) -> list[int]:
    """An order of the axes in which rows fill their vectors, if there is one."""
    axes = list(range(len(shape)))
    return axes if shape[-1] >= WIDEST_VECTOR else sorted(axes, key=lambda axis: shape[axis])


def _box(states: States) -> tuple[slice, ...]:
    """The least box with all the cells that are not 0."""
    box: list[slice] = []
    for _ in range(states.ndim):
        used = np.flatnonzero(states.max(axis=tuple(range(1, states.ndim)), initial=0))
        box.append(slice(int(used[0]), int(used[-1]) + 1) if len(used) else slice(0, 0))
        states = states.max(axis=0, initial=0)
    return tuple(box)
