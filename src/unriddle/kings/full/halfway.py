"""Meeting in the middle: the whole board's count from the layer of its upper half.

Turning the board upside down swaps low and high. So the ways to finish the board from a
row (split, low) are the ways to reach (split, every block not in low), and the count is
the sum of such products over the middle row: a *pairing* of two layers.

With an odd number of rows, a layer pairs with itself. With an even number it pairs with
the next layer, which there is no room to store. Its planes are made one at a time in three
spare planes, and paired as they appear. By symmetry, paths whose split moves left between
the two middle rows are as many as those whose split moves right, so one sweep counts both.

This module gives the order of the work, which is the same on a CPU and on a GPU.
"""

from typing import NamedTuple, Protocol

from unriddle.kings.full.arcs import cliff_from_left, cliff_from_right

SPARE_PLANES = 3
ZEROS = -1  # any negative plane reads as zeros


class Sweep(NamedTuple):
    """One move of a sweep, by plane numbers: target = own + what arrives from near and far."""

    target: int
    own: int
    near: int
    far: int
    pusher: int
    pushed: int


class Planes(Protocol):
    """The upper half's layer: a plane for each split up to width // 2, then the spare ones."""

    def subset_sums(self, target: int, source: int) -> None:
        """Set one plane to the subset sums of another."""

    def mirror(self, target: int, source: int) -> None:
        """Set one plane to the mirror image of another."""

    def pair(self, split: int, sweep: Sweep) -> int:
        """Make a sweep's move, and pair own + twice what arrives with the plane of `split`."""


def whole_count(planes: Planes, width: int, length: int) -> int:
    """A number with the same residue as the count for `width` by `length` blocks."""
    return _pair_with_itself(planes, width) if length % 2 else _pair_with_next(planes, width)


def copies(split: int, width: int) -> int:
    """How many planes this one stands for: itself, and its mirror image if that is another."""
    return 1 if 2 * split == width else 2


def _pair_with_itself(planes: Planes, width: int) -> int:
    return sum(
        copies(split, width) * planes.pair(split, Sweep(split, split, ZEROS, ZEROS, 0, 0))
        for split in range(width // 2 + 1)
    )


def _pair_with_next(planes: Planes, width: int) -> int:
    splits, total = width // 2 + 1, 0
    free, near, far = range(splits, splits + SPARE_PLANES)
    # The paths whose split stays within the left half, or likewise within the right half.
    for split in range(splits):
        planes.subset_sums(free, split)
        behind = (near if split > 0 else ZEROS, far if split > 1 else ZEROS)
        sweep = Sweep(free, free, *behind, *cliff_from_left(split))
        total += copies(split, width) * planes.pair(split, sweep)
        free, near, far = far, free, near
    # The paths whose split comes over from the other half.
    planes.mirror(free, near)
    planes.mirror(near, far if splits > 1 else ZEROS)
    free, near, far = far, free, near
    for split in reversed(range(width - width // 2)):
        total += planes.pair(split, Sweep(free, ZEROS, near, far, *cliff_from_right(split)))
        free, near, far = far, free, near
    return total
