"""The `scalar` engine: one word at a time, but only from the tier that can still fit.

Each bucket picks the six letters that are commonest among its own words. For each of the 64
choices of which of those are free, it keeps a *tier*: its words that need no others. A few words
into a search most common letters are taken, and the tier is a small part of the bucket.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.team import Team
from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.bits import bit_length, popcount
from unriddle.words.engines.walk import walk_with
from unriddle.words.index import Index, Pieces
from unriddle.words.letters import MAX_LETTERS

_TIER_LETTERS = 6
_TIERS = 1 << _TIER_LETTERS
_BUCKETS = MAX_LETTERS + 1


class Tiers(NamedTuple):
    """Every tier of every bucket, end to end."""

    letters: Array2D[np.int64]  # [bucket]: the ranks that it is split by
    starts: Array[np.int64]  # [bucket * _TIERS + tier]
    words: Array[np.int32]


def build(index: Index, team: Team, memory: Memory) -> Tiers:
    """The tiers for `index`, which one thread builds."""
    letters = np.zeros((_BUCKETS, _TIER_LETTERS), np.int64)
    size = _choose_letters(index.pieces, np.empty(MAX_LETTERS, np.int64), letters)
    require(4 * size, "the index of this word list", memory)
    tiers = Tiers(letters, np.empty(_BUCKETS * _TIERS + 1, np.int64), np.empty(size + 1, np.int32))
    _fill(index.pieces, tiers)
    return tiers


@helper
def _tier_of(letters: Array2D[np.int64], bucket: int, among: int) -> int:
    """Which of the bucket's six letters are `among` a set."""
    tier = 0
    for i in range(_TIER_LETTERS):
        tier |= ((among >> letters[bucket, i]) & 1) << i
    return tier


@kernel
def _choose_letters(pieces: Pieces, uses: Array[np.int64], letters: Array2D[np.int64]) -> int:
    """Pick each bucket's letters. Returns the size of all the tiers together."""
    size = 0
    for bucket in range(1, _BUCKETS):
        sets = pieces.sets[pieces.buckets[bucket] : pieces.buckets[bucket + 1]]
        for letter in range(bucket - 1):
            used = 0
            for word in range(len(sets)):
                used += (sets[word] >> letter) & 1
            uses[letter] = used
        for i in range(_TIER_LETTERS):
            best = 0
            for letter in range(bucket - 1):
                best = letter if uses[letter] > uses[best] else best
            letters[bucket, i], uses[best] = best, -1
        for word in sets:
            size += _TIERS >> popcount(_tier_of(letters, bucket, word))
    return size


@kernel
def _fill(pieces: Pieces, tiers: Tiers) -> None:
    size = 0
    for bucket in range(_BUCKETS):
        for tier in range(_TIERS):
            tiers.starts[bucket * _TIERS + tier], taken = size, 0
            for i in range(_TIER_LETTERS):
                taken |= ((~tier >> i) & 1) << tiers.letters[bucket, i]
            for word in range(pieces.buckets[bucket], pieces.buckets[bucket + 1]):
                tiers.words[size] = word
                size += pieces.sets[word] & taken == 0
    tiers.starts[_BUCKETS * _TIERS] = size


@helper
def _push_fitting(tiers: Tiers, pieces: Pieces, free: int, pending: Any, top: int) -> int:
    bucket = bit_length(free)
    tier = bucket * _TIERS + _tier_of(tiers.letters, bucket, free)
    for word in tiers.words[tiers.starts[tier] : tiers.starts[tier + 1]]:
        if pieces.sets[word] & ~free == 0:
            pending[top] = word
            top += 1
    return top


walk = walk_with(Tiers, _push_fitting)
