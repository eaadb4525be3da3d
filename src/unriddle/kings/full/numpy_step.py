"""One step of the path count on whole NumPy arrays, for the counts that need every row.

A layer is indexed [split, low, ...], and any further axes are independent. The step only adds,
so it serves exact integers (dtype object) as well as residues in uint64, which it
multiplies by at most (width + 1) * 2^width.

Where `reference` pushes each row along its arcs, here a row pulls, at a constant cost. Let

    own[s](low)  = the ways into the previous row, with split s and any subset of `low`
    left[s](low) = the ways into (s, low) from the previous rows whose split is s or less

Moving the split from s - 1 to s adds own[s], and one condition on the splits up to s - 2:
if their block s - 1 is low, it pushes block s down. That rules something out only at a
*cliff*, where `low` has block s - 1 but lacks block s. So

    left[s](low) = own[s](low) + left[s-1](low)
                   - (left[s-2](low) - left[s-2](low without s - 1)), at a cliff only

The mirror image of this gives right[s], and the new row has left + right - own ways.
"""

from typing import Any, TypeAlias

import numpy as np

from unriddle.compute.threads import stop_if_cancelled

Layer: TypeAlias = np.ndarray[Any, Any]


def next_layer(layer: Layer) -> Layer:
    """The paths that are one row longer. It overwrites `layer`."""
    width = len(layer) - 1
    result = np.empty_like(layer)
    for split, plane in enumerate(layer):
        sum_subsets(plane)
        result[split] = plane
    _add_sweep(result, layer, range(width + 1))
    _add_sweep(result, layer, range(width, -1, -1))
    return result


def sum_subsets(plane: Layer) -> None:
    """Replace each entry with the sum over the subsets of its index."""
    for block in range(len(plane).bit_length() - 1):
        stop_if_cancelled()
        pairs = plane.reshape(len(plane) >> (block + 1), 2, -1)
        pairs[:, 1] += pairs[:, 0]


def _add_sweep(result: Layer, sums: Layer, splits: range) -> None:
    """Add to each split of `result` the paths from the splits before it in this order."""
    far, near = None, sums[splits[0]]
    for split in splits[1:]:
        stop_if_cancelled()
        arriving = near.copy()
        if far is not None:
            lower_block = split - 2 if splits.step > 0 else split
            shape = (len(near) >> (lower_block + 2), 2, 2, -1)
            cliff = (0, 1) if splits.step > 0 else (1, 0)  # the bits of (right, left) block
            far_quads, quads = far.reshape(shape), arriving.reshape(shape)
            quads[:, *cliff] -= far_quads[:, *cliff] - far_quads[:, 0, 0]
        result[split] += arriving
        far, near = near, np.add(arriving, sums[split], out=arriving)
