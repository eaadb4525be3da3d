"""How many more words could fit, judging by the commonest letters alone.

Every English word needs a vowel, or nearly, so three free vowels can't make four words. This table
is that argument for any list. Cut each word down to its share of the 16 commonest letters. For
every subset of those letters, the table holds the most cut-down words that fit in it side by side.
No more whole words than that can fit, so a branch that needs more is dropped.

It is filled as a knapsack is: a word improves every set that holds it, from the set without it.
Taken in rising order, a word that holds an earlier one can improve nothing and is passed over,
which leaves a few hundred out of thousands.

The words that loosen the bound most have a rare letter in place of a vowel, as "fldxt" has. But
the rarest letters are the first to go, so a second table, without their words, serves from then on.
The first table is the second with those words added.
"""

from typing import NamedTuple

import numpy as np

from unriddle.native import Array, helper, kernel
from unriddle.native.bits import bit_length, low_bits, popcount, trailing_zeros, without_lowest_bit
from unriddle.native.vectors import VectorType, bitmask, lane_numbers, load, maximum, store
from unriddle.words.index import Index, Pieces

_ENTRIES = VectorType(np.uint8)
_BLOCK = VectorType(np.uint8, 64)
_SOME_SETS = VectorType(np.int64, 8)
_PADDING = 64  # entries past the end that a vector may touch
_FEWEST_LETTERS = 6  # so that the table is at least a vector long
_RAREST_LETTERS = 3
_EARLY, _LATE = range(2)
EVERY_WORD = 0
"""Where the table begins that serves at any step."""


class Capacity(NamedTuple):
    """A table for the first steps of a search, and a tighter one for the rest."""

    tables: Array[np.uint8]  # _EARLY and _LATE, each by subset of the commonest letters
    common: int  # the set of those letters
    late_letters: int  # the late table's words have only so many of the commonest letters


def build_capacity(index: Index, letters: int) -> Capacity:
    """The tables for the `letters` commonest letters."""
    letters = max(_FEWEST_LETTERS, min(letters, index.letters))
    tables = np.empty(2 * ((1 << letters) + _PADDING), np.uint8)
    capacity = Capacity(tables, (1 << letters) - 1, max(0, index.letters - _RAREST_LETTERS))
    fill_capacity(index.pieces, index.letters, np.empty((1 << letters) // 64, np.int64), capacity)
    return capacity


@helper
def table_after(capacity: Capacity, free: int) -> int:
    """Where the table begins that serves once the rarest of the `free` letters has gone."""
    rest = free ^ (1 << (bit_length(free) - 1))
    return _start(capacity, _LATE if bit_length(rest) <= capacity.late_letters else _EARLY)


@helper
def _start(capacity: Capacity, which: int) -> int:
    return which * (len(capacity.tables) >> 1)


@helper
def most_words(capacity: Capacity, table: int, free: int) -> int:
    """An upper bound on the words that fit in `free`."""
    return capacity.tables[table + (free & capacity.common)]


@kernel
def fill_capacity(
    pieces: Pieces, letters: int, present: Array[np.int64], capacity: Capacity
) -> None:
    """Fill both tables, for so many `letters` in all. `present` has a bit for each entry."""
    early, late = (
        capacity.tables[: _start(capacity, _LATE)],
        capacity.tables[_start(capacity, _LATE) :],
    )
    common, rarest = popcount(capacity.common), pieces.buckets[capacity.late_letters + 1]

    # Words of rare letters alone might fit anywhere, and so make a floor under every entry.
    unseen = _note_shares(pieces.sets, 0, rarest, present)
    floor = max(0, min(unseen, capacity.late_letters - common))
    late[:64] = floor
    _add_words(late, 64, floor, present)

    unseen += _note_shares(pieces.sets, rarest, pieces.buckets[letters + 1], present)
    rise = max(0, min(unseen, letters - common)) - floor
    for i in range(0, 64 * len(present), _ENTRIES.lanes):
        store(early, i, load(_ENTRIES, late, i) + rise)
    _add_words(early, 64 * len(present), floor + rise, present)


@helper
def _note_shares(sets: Array[np.int64], start: int, stop: int, present: Array[np.int64]) -> int:
    """Mark the entries that are these sets' common letters. Returns how many sets have none."""
    present[:], unseen = 0, 0
    for first in range(start, stop, _SOME_SETS.lanes):
        shares = load(_SOME_SETS, sets, first) & (64 * len(present) - 1)
        shares &= lane_numbers(_SOME_SETS) < stop - first
        for lane in range(_SOME_SETS.lanes):
            present[shares[lane] >> 6] |= 1 << (shares[lane] & 63)
        unseen += popcount(bitmask(shares == 0) & low_bits(stop - first))
    present[0] &= ~1
    return unseen


@helper
def _add_words(table: Array[np.uint8], known: int, floor: int, present: Array[np.int64]) -> None:
    """Add the `present` words to a table, in which no word so far is beyond `known` entries."""
    for block in range(len(present)):
        if 64 * block == known:
            known = _double(table, known)
        words = present[block] & bitmask(load(_BLOCK, table, 64 * block) == floor)
        while words:
            word, words = 64 * block + trailing_zeros(words), without_lowest_bit(words)
            if table[word] == floor:
                _add_word(table, known, word)


@helper
def _double(table: Array[np.uint8], known: int) -> int:
    """Extend the table by a letter that no word so far has. Returns its new size."""
    for i in range(0, known, _ENTRIES.lanes):
        store(table, known + i, load(_ENTRIES, table, i))
    return 2 * known


@helper
def _add_word(table: Array[np.uint8], known: int, word: int) -> None:
    """The knapsack step: each set that holds `word` fits one more than the set without it."""
    apart = (lane_numbers(_ENTRIES) & word) == 0
    others = ~word & (known - _ENTRIES.lanes)  # the letters that tell one vector from another
    rest = 0
    while True:
        improved = (load(_ENTRIES, table, rest) + 1) & apart
        store(table, rest + word, maximum(load(_ENTRIES, table, rest + word), improved))
        rest = _next_subset(rest, others)
        if rest == 0:
            return


@helper
def _next_subset(subset: int, of: int) -> int:
    """The subsets of `of` in rising order, and after the last of them 0."""
    return (subset - of) & of
