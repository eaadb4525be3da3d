"""The half turn: its placements are read from the middle row of the ordinary path count."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unriddle.kings.full.halfway import copies
from unriddle.kings.full.job import CpuPasses, FullBoards, half_needs
from unriddle.kings.full.storage import block_offsets
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.primes import PRIME_BITS
from unriddle.kings.problem import halves
from unriddle.kings.reference import pushed_down
from unriddle.native import Array


class HalfTurnBoards(NamedTuple):
    """The job of counting the full placements that a half turn fixes."""

    width: int
    length: int
    modulus_bits: int = PRIME_BITS

    def name(self) -> str:
        return f"{FullBoards(*self).name()} fixed by a half turn"

    def bound(self) -> int:
        width, length, _ = self
        return int((width + 1) ** halves(length) * (length + 1) ** halves(width))

    def needs(self) -> Needs:
        splits = 1 - self.width % 2 if self.length % 2 else self.width // 2 + 1
        needs = half_needs(self.width, self._odd_length(), self.modulus_bits, splits, 0)
        return needs._replace(memory=needs.memory + 64 * 3 ** (self.width // 2))

    def residue(self, modulus: int, workspace: Workspace) -> int:
        passes = CpuPasses(self.width, self._odd_length(), modulus, workspace)
        ends = _own_images if self.length % 2 else _followed_by_own_image
        total = 0
        for split, places in ends(block_offsets(self.width, passes.lanes)):
            passes.to_split(split)
            total += copies(split, self.width) * int(passes.entries[places].sum(dtype=np.uint64))
        return total % modulus

    def _odd_length(self) -> int:
        """The length whose middle row is this board's, or the upper of its two."""
        return 2 * halves(self.length) - 1


def _own_images(offsets: list[int]) -> Iterator[tuple[int, Array[np.int64]]]:
    """The centre, if there is one, and where its plane has the rows that are their own image."""
    split, is_odd = divmod(len(offsets), 2)
    if not is_odd:
        yield split, _all_sums((offsets[block], offsets[~block]) for block in range(split))


def _followed_by_own_image(offsets: list[int]) -> Iterator[tuple[int, Array[np.int64]]]:
    """Each split from the middle on, and where its plane has rows that lead to their image."""
    width = len(offsets)

    def one_sided(weights: list[int]) -> Array[np.int64]:
        """Each set with no two opposite blocks, as the sum of its blocks' weights."""
        return _all_sums((0, weights[block], weights[~block]) for block in range(width // 2))

    bits = [1 << block for block in range(width)]
    low, high_in_image, places = one_sided(bits), one_sided(bits[::-1]), one_sided(offsets)
    for split in range(width // 2, -1, -1):
        yield split, places[pushed_down(split, low, width - split) & high_in_image == 0]


def _all_sums(choices: Iterable[Sequence[int]]) -> Array[np.int64]:
    """Every sum of one number from each of `choices`."""
    sums = np.zeros(1, np.int64)
    for numbers in choices:
        sums = np.add.outer(numbers, sums).ravel()
    return sums
