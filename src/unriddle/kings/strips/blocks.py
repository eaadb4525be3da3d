"""Rows of 2 x 2 blocks as circuits: the path count of `reference`, for tables of full boards.

Wires are indexed [split, set of low blocks]. A row gathers its ways from the splits on its left,

    arriving[s](low) = own[s-1](low) + arriving[s-1](low)

where `own` sums the last row over the subsets of `low`. But at a *cliff*, where `low` has block
s - 1 and lacks block s, a row from further left would push block s down if its own block s - 1
were low. So there, arriving[s-1](low) gives way to (own + arriving)[s-2](low without s - 1).
The ways from the right are the mirror image.
"""

from typing import NamedTuple

import numpy as np

from unriddle.kings.modular.series import Reading
from unriddle.kings.problem import Problem, capacity, halves, upper_bound
from unriddle.kings.reference import pushed_down
from unriddle.kings.strips.circuits import ZERO, CircuitBuilder, States, Wires
from unriddle.kings.strips.sweep import Route, StripCircuits, StripSize


class BlockStrip(NamedTuple):
    """The full placements on boards of this width. Sizes are in blocks."""

    width: int
    closed: bool = False  # whether the ends are joined; then no king ever turns from high to low
    seam: int = 0  # if only those that a half turn fixes are counted, the middle rows: 1 or 2

    def describe(self, reading: Reading) -> str:
        board = f"full placements on {2 * self.width}x{2 * reading.length}"
        return board + ", ends joined" * self.closed + " fixed by a half turn" * bool(self.seam)

    def bound(self, readings: tuple[Reading, ...]) -> int:
        rows, columns = 2 * readings[-1].length, 2 * self.width
        return upper_bound(Problem(rows, columns, capacity(rows, columns)))

    def steps(self, length: int) -> int:
        return halves(length) - 1 if self.seam else length

    def window(self, readings: tuple[Reading, ...]) -> tuple[list[int], int]:
        return [0] * (self.steps(readings[-1].length) + 1), 1

    def size(self) -> StripSize:
        states = (self.width + 1) << self.width
        if self.closed:
            return StripSize(4 * states, 5 * states, self.width // 2 + 1)
        return StripSize(3 * states, states * (self.width + 14) // 4)

    def build(self) -> StripCircuits:
        return self._closed() if self.closed else self._open()

    def _open(self) -> StripCircuits:
        """Only the splits up to the middle are states. The rest are their mirror images."""
        sets, splits = 1 << self.width, self.width // 2 + 1
        builder = CircuitBuilder(splits * sets)
        own = builder.inputs.reshape(splits, sets).copy()
        for block in range(self.width):
            pairs = own.reshape(-1, 2, 1 << block)
            pairs[:, 1] = builder.add(pairs[:, 0], pairs[:, 1])
        arriving, left = self._from_the_left(builder, self._unfolded(own))
        step = builder.finish(builder.add(left[:splits], self._mirrored(arriving)[:splits]).ravel())
        states = np.arange(splits * sets)
        # Any row may come first, and any may lead to a row that is all low.
        ends = self._before_own_image(states.reshape(splits, sets)) if self.seam else [sets - 1]
        return StripCircuits(step, None, [Route(states, np.array(ends))])

    def _closed(self) -> StripCircuits:
        """The sets of low blocks never mix, so one route follows them all."""
        states = np.arange((self.width + 1) << self.width).reshape(self.width + 1, -1)
        builder = CircuitBuilder(states.size)
        own = builder.inputs.reshape(states.shape)
        _, left = self._from_the_left(builder, own)
        from_the_right, _ = self._from_the_left(builder, self._mirrored(own))
        step = builder.finish(builder.add(left, self._mirrored(from_the_right)).ravel())
        routes = [
            Route(states[split], states[split], 1 if 2 * split == self.width else 2)
            for split in range(self.width // 2 + 1)
        ]
        return StripCircuits(step, None, routes)

    def _from_the_left(self, builder: CircuitBuilder, own: Wires) -> tuple[Wires, Wires]:
        """`arriving`, and own + arriving."""
        arriving, left, lows = np.full_like(own, ZERO), own.copy(), np.arange(own.shape[1])
        for split in range(1, self.width + 1):
            arriving[split] = left[split - 1]
            if split > 1:
                pusher = 1 << (split - 2)
                cliffs = lows[lows & (3 * pusher) == pusher]
                arriving[split, cliffs] = near = own[split - 1, cliffs]
                if not self.closed:
                    arriving[split, cliffs] = builder.add(near, left[split - 2, cliffs ^ pusher])
            left[split] = builder.add(own[split], arriving[split])
        return arriving, left

    def _before_own_image(self, states: States) -> States:
        """The rows that a half turn maps to themselves, or that lead to their own image."""
        states, lows = self._unfolded(states), np.arange(1 << self.width)
        turned = self._reversed()[::-1]
        if self.seam == 1:
            return states[self.width // 2, (lows == turned) & (self.width % 2 == 0)]
        splits = range(self.width + 1)
        return states[
            np.array([pushed_down(s, lows, self.width - s) & ~turned == 0 for s in splits])
        ]

    def _unfolded(self, half: Wires) -> Wires:
        """All the splits, from those up to the middle."""
        return np.concatenate([half, self._mirrored(half[: halves(self.width)])])

    def _mirrored(self, layer: Wires) -> Wires:
        return layer[::-1, self._reversed()]

    def _reversed(self) -> States:
        """Each set's mirror image."""
        return np.arange(1 << self.width).reshape([2] * self.width).T.ravel()
