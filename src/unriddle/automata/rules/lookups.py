"""Reading a rule's table for every cell of a vector, so that a new rule needs no compiling.

The 512 entries are 64 bytes, and a byte shuffle reads one of 16 for each byte of a vector. So the
cells go in eight turns, one for each bit of a byte, and the nine cells of a block are split up:

    a b c       centre, east    choose one of four shuffles
    d e f       a b c d         are the index of a byte in it
    g h i       g h i           choose the bit

That is about 150 operations for a vector of cells, as many as a random rule's gates would be.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from unriddle.automata.rules.adders import Word
from unriddle.native import Array, helper
from unriddle.native.vectors import Vector, VectorType, load, lookup, reinterpret, select, splat

PackedTable: TypeAlias = Array[np.uint8]

_SIXTEEN = VectorType(np.uint8, 16)
_POWERS_OF_TWO = 64  # where they start, after the entries


def packed(table: bytes) -> PackedTable:
    """A rule's table, in the order in which the kernels read it."""
    a, b, c, d, e, f, g, h, i = range(9)
    entries = np.frombuffer(table, np.uint8).reshape((2,) * 9).transpose(f, e, d, c, b, a, i, h, g)
    powers = np.tile(np.uint8(1) << np.arange(8, dtype=np.uint8), 2)
    return np.concatenate([np.packbits(entries, bitorder="little"), powers])


@helper
def _window(sides: tuple[Word, Word], bit: int) -> Word:
    """In each byte, the cell at this bit between its two neighbours, as the lowest three bits."""
    west, east = sides
    return west >> bit if bit < 6 else east >> (bit - 2)


@helper
def table_entries(table: Any, index: Vector, centre: Vector, east: Vector, below: Vector) -> Vector:
    """The mask of the bytes whose block gives a live cell. `centre` and `east` are masks too."""
    low = select(centre, _bytes_at(table, 16, index), _bytes_at(table, 0, index))
    high = select(centre, _bytes_at(table, 48, index), _bytes_at(table, 32, index))
    return (select(east, high, low) & _bytes_at(table, _POWERS_OF_TWO, below)) != 0


@helper
def _bytes_at(table: Any, start: int, indices: Vector) -> Vector:
    return lookup(load(_SIXTEEN, table, start), indices)


@cache
def table_reader(dtype: Any, lanes: int) -> Callable[..., Vector]:
    """A helper that gives a row's next cells, as a vector of this type.

    It takes the western and eastern neighbours of the cells above, the same of the row with its
    own cells first, the same of the cells below, and the packed table.
    """
    words = VectorType(dtype, lanes)
    octets = VectorType(np.uint8, lanes * words.dtype.itemsize)

    @helper
    def at_bit(bit: int, above: Any, row: Any, below: Any, table: Any) -> Vector:
        centre, (west, east) = row
        index = reinterpret(octets, _window(above, bit)) & 7
        index |= reinterpret(octets, west >> (bit - 3) if bit > 3 else west << (3 - bit)) & 8
        if_centre = reinterpret(octets, centre << (7 - bit))
        if_east = reinterpret(octets, east << (7 - bit))
        lowest = reinterpret(octets, _window(below, bit)) & 7
        return table_entries(table, index, if_centre, if_east, lowest) & (1 << bit)

    @helper
    def read_table(above: Any, row: Any, below: Any, table: Any) -> Vector:
        alive = splat(octets, 0)
        for bit in range(4):  # LLVM would not unroll a loop of eight
            alive |= at_bit(bit, above, row, below, table)
        for bit in range(4, 8):
            alive |= at_bit(bit, above, row, below, table)
        return reinterpret(words, alive)

    return read_table
