"""Knuth's path count for a full board with even sides, in Python integers.

Cut the board into 2 x 2 blocks. A full placement has one king in each. Along a row of
blocks, a king on the right of its block pushes every later king to the right too, so the
row is described by two things:

    split   how many of its kings stand on the left of their blocks
    low     the set of blocks whose king stands at the bottom

          block  1    2    3    4
               +----+----+----+----+
               | K .| . .| . K| . .|        split = 2
               | . .| K .| . .| . K|        low = {2, 4} = 0b1010: block j is bit j - 1
               +----+----+----+----+

A low king pushes the king below it down. Between the splits of two neighbouring rows, it
also pushes down the king diagonally below it. A placement is a path through such rows.
"""

from typing import Any, TypeAlias, TypeVar

from unriddle.compute.threads import stop_if_cancelled

Blocks = TypeVar("Blocks", bound=Any)  # a set of blocks in one row, or an array of such sets
Layer: TypeAlias = list[list[int]]  # [split][low]: the number of paths that end in that row


def pushed_down(split: int, low: Blocks, next_split: int) -> Blocks:
    """The blocks of the next row whose kings have to be low: the arc rule."""
    first, last = sorted((split, next_split))
    between = (1 << last) - (1 << first)
    diagonal = (low & between) << 1 if split < next_split else (low & between) >> 1
    return low | (diagonal & between)


def next_layer(layer: Layer) -> Layer:
    """The paths that are one row longer."""
    width = len(layer) - 1
    result = []
    for next_split in range(width + 1):
        stop_if_cancelled()
        paths = [0] * (1 << width)
        for split in range(width + 1):
            for low, ways in enumerate(layer[split]):
                paths[pushed_down(split, low, next_split)] += ways
        for block in range(width):  # any other king may be low as well
            for low in range(1 << width):
                if (low >> block) & 1:
                    paths[low] += paths[low ^ (1 << block)]
        result.append(paths)
    return result


def count_paths(width: int, length: int) -> int:
    """The full placements on a board of `width` by `length` blocks."""
    layer = [[0] * (1 << width) for _ in range(width + 1)]
    layer[0][0] = 1  # a row above the board, which pushes nothing down
    for _ in range(length):
        layer = next_layer(layer)
    return sum(map(sum, layer))
