"""Meeting in the middle: the whole board's count from the layer of its upper half.

Turning the board upside down swaps low and high. So the ways to finish the board from a
row (split, low) are the ways to reach (split, every block not in low), and the count is
the sum of such products over the middle row: a *pairing*.

With an odd number of rows, the middle row is in frame 0, and each split's ways pair with
themselves. With an even number, the two middle rows are in frames -1/2 and 1/2, and pair with each
other. Upside down, a rightward clash is then found just as a leftward one is spread. Summing by
parts over the splits leaves only products of what the inward sweep has stored.

This module gives the order of the work, which is the same on a CPU and on a GPU.
"""

from typing import NamedTuple, Protocol

from unriddle.kings.full.storage import LayerLayout, block_bit, is_centre, leftward, rightward
from unriddle.native import helper


class Pairing(NamedTuple):
    """Two runs of vectors, to be multiplied with one of them backwards."""

    upper: int
    lower: int
    size: int
    high: int  # the bit of a block that must be high in both, or 0


class LayerPasses(Protocol):
    """A layer, after `length // 2` steps from the first row."""

    layout: LayerLayout

    def to_split(self, split: int) -> None:
        """Make the plane the middle row's ways into this split. Go from the middle to the edge."""

    def pair(self, pairing: Pairing) -> int:
        """A number with the same residue as the sum of the products."""


@helper
def frame_of(row: int, length: int, modulus: int) -> int:
    """The frame of a row, counted from 1: how far it lies past the middle of the board."""
    return (2 * row - length - 1) * ((modulus + 1) >> 1) % modulus


def first_row(width: int, length: int, modulus: int) -> list[int]:
    """The first row's plane, by the number of low blocks. In frame 0 it would be all ones."""
    return [pow(1 - frame_of(1, length, modulus), low, modulus) for low in range(width + 1)]


def copies(split: int, width: int) -> int:
    """How many splits this one stands for: itself, and its mirror image if that is another."""
    return 1 if 2 * split == width else 2


def whole_count(passes: LayerPasses, length: int) -> int:
    """A number with the same residue as the count for `length` rows of blocks."""
    return _on_middle_row(passes) if length % 2 else _between_middle_rows(passes)


def _on_middle_row(passes: LayerPasses) -> int:
    total = 0
    for split in range(passes.layout.joints, -1, -1):
        passes.to_split(split)
        total += copies(split, passes.layout.width) * _plane_with_itself(passes)
    return total


def _between_middle_rows(passes: LayerPasses) -> int:
    layout, total = passes.layout, _plane_with_itself(passes)

    def clashes(joint: int, other: int, high: int = 0) -> int:
        starts = rightward(layout, joint), leftward(layout, other)
        return passes.pair(Pairing(*starts, layout.quarter, high))

    for joint in range(1, layout.joints + 1):
        total += (-2 if is_centre(layout, joint) else 4) * clashes(joint, joint)
    if layout.width % 2:
        total += 2 * clashes(layout.joints, layout.joints + 1, block_bit(layout.joints))
    return total


def _plane_with_itself(passes: LayerPasses) -> int:
    half = passes.layout.plane // 2
    return 2 * passes.pair(Pairing(0, half, half, 0))
