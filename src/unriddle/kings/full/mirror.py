"""The end of a step: the row's left half meets its mirror image.

Mirroring reverses the order of the blocks. That swaps the lanes' blocks with the first blocks,
which transposes a square *tile* of vectors, and it reverses the bits of the tile's number.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from unriddle.kings.full.lanes import Arithmetic
from unriddle.kings.full.storage import LayerLayout, leftward, rightward
from unriddle.native import helper
from unriddle.native.bits import i64, reverse_bits, trailing_zeros, u64
from unriddle.native.hints import prefetch, scratch
from unriddle.native.vectors import VectorType, concatenate, load, shuffle, store

_TILES_AHEAD = 4
_CACHE_LINE = 64


@helper
def mirrored(number: int, count: int) -> int:
    """A number below `count`, which is a power of two, with its bits in the opposite order."""
    return i64((reverse_bits(number) >> u64(1)) >> u64(63 - trailing_zeros(count)))


def _transposing(arithmetic: Arithmetic) -> Callable[[Any, int, Any], int]:
    """A helper that transposes a tile into an array of two tiles, and says where it lies there.

    Shuffles are quick only within 16 bytes, so it moves squares of that side to their places,
    and then transposes each by interleaving its rows, once for each bit of the side.
    """
    read, write, *_, kind = arithmetic
    lanes, side = kind.lanes, min(kind.lanes, 16 // kind.dtype.itemsize)
    short, stages = VectorType(kind.dtype.type, side), side.bit_length() - 1
    first_halves = tuple(i - i % side + i % side // 2 + i % 2 * lanes for i in range(lanes))
    second_halves = tuple(i + side // 2 for i in first_halves)

    @helper
    def transpose(entries: Any, start: int, tiles: Any) -> int:
        for top in range(0, lanes, side):
            for left in range(0, lanes, side):
                for row in range(side):
                    moved = load(short, entries, (start + top + row) * lanes + left)
                    store(tiles, (left + row) * lanes + top, moved)
        source = 0
        for _ in range(stages):
            for top in range(0, lanes, side):
                for row in range(side // 2):
                    at, to = source + top + row, lanes - source + top + 2 * row
                    rows = concatenate(read(tiles, at), read(tiles, at + side // 2))
                    write(tiles, to, shuffle(rows, first_halves))
                    write(tiles, to + 1, shuffle(rows, second_halves))
            source = lanes - source
        return source

    return transpose


@cache
def mirroring(arithmetic: Arithmetic) -> Callable[[Any, LayerLayout, int, int, int], None]:
    """A helper that mirrors the plane's tiles from `first` up to `stop`, and a quarter's share."""
    read, write, add, *_, kind = arithmetic
    lanes, line = kind.lanes, _CACHE_LINE // kind.dtype.itemsize
    transpose, two_tiles = _transposing(arithmetic), VectorType(kind.dtype.type, 2 * lanes * lanes)

    @helper
    def fetch(entries: Any, start: int) -> None:
        """Ask for a tile early, since the CPU can't predict the reversed order."""
        if lanes > 1:
            for offset in range(0, lanes * lanes, line):
                prefetch(entries, start * lanes + offset)

    @helper
    def add_images(entries: Any, count: int, m: int, first: int, stop: int) -> None:
        """Add to the plane its mirror image. Of two tiles, the smaller's turn does both."""
        ours, theirs = scratch(two_tiles), scratch(two_tiles)
        for tile in range(first, stop):
            soon = tile + _TILES_AHEAD
            if soon <= mirrored(soon, count):
                fetch(entries, soon * lanes)
                fetch(entries, mirrored(soon, count) * lanes)
            here, there = tile * lanes, mirrored(tile, count) * lanes
            if here <= there:
                result = transpose(entries, here, ours)
                transpose(entries, there, theirs)
                for row in range(lanes):
                    near = add(read(entries, here + row), read(theirs, result + row), m)
                    far = add(read(entries, there + row), read(ours, result + row), m)
                    write(entries, here + row, near)
                    write(entries, there + row, far)

    @helper
    def copy_images(entries: Any, layout: LayerLayout, first: int, stop: int) -> None:
        """The last rightward clashes, mirrored, are the first leftward ones."""
        source, count = rightward(layout, layout.joints), layout.quarter // lanes
        target, tiles = leftward(layout, layout.width - layout.joints), scratch(two_tiles)
        for tile in range(first, stop):
            fetch(entries, source + mirrored(tile + _TILES_AHEAD, count) * lanes)
            result = transpose(entries, source + mirrored(tile, count) * lanes, tiles)
            for row in range(lanes):
                write(entries, target + tile * lanes + row, read(tiles, result + row))

    @helper
    def mirror(entries: Any, layout: LayerLayout, m: int, first: int, stop: int) -> None:
        add_images(entries, layout.plane // lanes, m, first, stop)
        copy_images(entries, layout, first // 4, stop // 4)

    return mirror
