"""The transposition table: the values of afterstates, shared by threads with no lock.

A key holds the whole of a board and of how deeply it is searched, so a hit is never approximate:

    nibbles    the low four bits of the 16 ranks
    tag        31..16 the fifth bit of each rank   15..8 plies   7..0 allowance

An entry is two words, `value << 32 | tag` and the nibbles XORed with a hash of that. An entry
that two threads wrote half each therefore matches no key (Hyatt and Mann's lockless hashing). A new
entry always replaces the old. Plies are at least 1, so an entry of zeros matches no key either.
"""

import numpy as np

from unriddle.native import Array, helper
from unriddle.native.bits import GOLDEN, Bits, shift_down
from unriddle.native.hints import prefetch
from unriddle.native.vectors import Vector, VectorType, bitmask, reinterpret

Transpositions = Array[np.int64]  # Its length is a power of two.
Key = tuple[int, int]

ENTRY_WORDS = 2
HALVES = VectorType(np.int64, 2)
TAG = 2**32 - 1


def packed_depth(plies: Bits, allowance: Bits) -> Bits:
    return (plies << 8) | allowance


@helper
def key_of(board: Vector, depth: int) -> Key:
    halves = reinterpret(HALVES, board & 15)
    return halves[0] | (halves[1] << 4), (bitmask(board > 15) << 16) | depth


@helper
def depth_of(key: Key) -> tuple[int, int]:
    """A key's plies and allowance."""
    return (key[1] >> 8) & 0xFF, key[1] & 0xFF


@helper
def index_of(table: Transpositions, key: Key) -> int:
    word = (key[0] ^ shift_down(key[0], 29) ^ (key[1] << 24)) * GOLDEN
    return shift_down(word, 38) & (len(table) - ENTRY_WORDS)


@helper
def prefetch_entry(table: Transpositions, key: Key) -> None:
    """Start fetching the entry that `probe` will read."""
    prefetch(table, index_of(table, key))


@helper
def probe(table: Transpositions, key: Key) -> tuple[bool, int]:
    """Whether the table has the key, and its value if so."""
    place = index_of(table, key)
    data, check = table[place], table[place + 1]
    return ((data & TAG) == key[1]) & ((check ^ (data * GOLDEN)) == key[0]), data >> 32


@helper
def insert(table: Transpositions, key: Key, value: int) -> None:
    place, data = index_of(table, key), (value << 32) | key[1]
    table[place], table[place + 1] = data, key[0] ^ (data * GOLDEN)
