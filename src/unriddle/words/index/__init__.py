"""The words, arranged for searching: anagrams merged, and filed under their rarest letter.

Letters are renumbered by rank, so that a letter set's highest bit is its rarest letter:

    rank      25 24 23 22 21 20 …  7  6  5  4  3  2  1  0
    letter     q  x  j  z  v  f …  l  u  t  o  r  i  s  e …  (as one list has it)
    "fjord"    0  0  1  0  0  1 …  0  0  0  1  1  0  0  0

Sorting the sets as numbers then does two jobs: it brings anagrams together, and it brings together
the *bucket* of sets that share their rarest letter.

As in any exact-cover problem, a search lays *pieces*, which are numbered. First come the groups of
anagrams. Then comes NOTHING, which has no letter, and after it a piece that skips each letter.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import bit_length, popcount
from unriddle.native.hints import unlikely
from unriddle.words.index.ranks import rank_letters, renumber
from unriddle.words.index.sorting import eight_codes, follows, sort_sets, sort_words
from unriddle.words.letters import MAX_LETTERS
from unriddle.words.word_list import WordList

_BYTES_PER_WORD = 32


class Pieces(NamedTuple):
    """What a search needs to know of each piece."""

    sets: Array[np.int64]  # by rank
    lengths: Array[np.uint8]  # 0 for a piece that is no word
    weights: Array[np.int64]  # how many words the piece stands for
    buckets: Array[np.int64]  # groups whose sets are n bits long: buckets[n] to buckets[n + 1]


class Groups(NamedTuple):
    """The words of each group of anagrams."""

    members: Array[np.int32]  # rows of `spellings`, group by group, in alphabetical order
    starts: Array[np.int32]  # where each group begins in `members`
    spellings: Array2D[np.uint8]
    codes: Array[np.uint8]  # the letter of each rank


class Index(NamedTuple):
    """A word list, ready to be searched."""

    pieces: Pieces
    groups: Groups
    size: int  # the number of groups, which is also the number of the piece NOTHING
    letters: int


def build_index(word_list: WordList, memory: Memory) -> Index:
    """The index of the words that go with the fixed ones, over the letters that those leave."""
    (sets, spellings), question = word_list.words, word_list.question
    more_letters, taken = 0, 0
    require(_BYTES_PER_WORD * len(sets), "the index of this word list", memory)
    if question.fixed or question.letters:
        taken = word_list.set_of(question.fixed_letters())
        more_letters = word_list.alphabet_set() & ~taken
    if taken:
        apart = np.flatnonzero((sets & taken) == 0)
        sets, spellings = sets[apart], spellings[apart]
    room = len(sets) + 1 + MAX_LETTERS
    pieces = Pieces(
        np.empty(room, np.int64),
        np.empty(room, np.uint8),
        np.empty(room, np.int64),
        np.zeros(MAX_LETTERS + 2, np.int64),
    )
    members, starts = np.empty(room, np.int32), np.empty(room, np.int32)
    groups = Groups(members, starts, spellings, np.empty(MAX_LETTERS, np.uint8))
    size, letters = _arrange(sets, more_letters, pieces, groups)
    if taken:  # members are rows of the whole list, as its annotations are
        members[: len(sets)] = apart[members[: len(sets)]]
        groups = groups._replace(spellings=word_list.words.spellings)
    return Index(pieces, groups, size, letters)


@helper
def skip_of(pieces: Pieces, free: int) -> int:
    """The piece that skips the rarest of the `free` letters."""
    return pieces.buckets[MAX_LETTERS + 1] + bit_length(free)


@kernel
def _arrange(
    sets: Const[Array[np.int64]], more_letters: int, pieces: Pieces, groups: Groups
) -> tuple[int, int]:
    """Fill `pieces` and `groups`. Returns the numbers of groups and of letters."""
    count, letters = len(sets), rank_letters(sets, more_letters, groups.codes)
    renumber(sets, groups.codes[:letters], pieces.sets)
    # Two arrays that are filled later serve as the sort's buffers.
    sort_sets(count, letters, pieces.sets, groups.members, pieces.weights, groups.starts)
    size = _merge_anagrams(count, pieces, groups)
    _sort_groups(count, pieces, groups)
    _find_buckets(size, pieces)
    _add_skips(size, pieces)
    return size, letters


@helper
def _find_buckets(size: int, pieces: Pieces) -> None:
    for group in range(size):
        pieces.buckets[bit_length(pieces.sets[group]) + 1] = group + 1
    for bits in range(1, MAX_LETTERS + 2):
        pieces.buckets[bits] = max(pieces.buckets[bits], pieces.buckets[bits - 1])


@helper
def _add_skips(size: int, pieces: Pieces) -> None:
    """Put NOTHING after the groups, and then the piece that skips each letter."""
    for bits in range(MAX_LETTERS + 1):
        pieces.sets[size + bits] = (1 << (bits - 1)) if bits else 0
        pieces.lengths[size + bits], pieces.weights[size + bits] = 0, 1


@helper
def _merge_anagrams(count: int, pieces: Pieces, groups: Groups) -> int:
    """Make one group of each run of equal sets. Returns the number of groups."""
    size, previous = 0, 0
    for i in range(count):
        letters = pieces.sets[i]
        pieces.sets[size], groups.starts[size] = letters, i
        size, previous = size + (letters != previous), letters
    groups.starts[size] = count
    for group in range(size):
        pieces.lengths[group] = popcount(pieces.sets[group])
        pieces.weights[group] = groups.starts[group + 1] - groups.starts[group]
    return size


@helper
def _sort_groups(count: int, pieces: Pieces, groups: Groups) -> None:
    """Put each group's words in order, without repeats.

    In a sorted list they are so already, and one pass that seldom branches finds the exceptions.
    """
    group, done, previous = -1, -1, 0
    for i in range(count):
        is_first = groups.starts[group + 1] == i
        group, codes = group + is_first, eight_codes(groups.spellings, groups.members[i], 0)
        if unlikely(not (is_first | follows(codes, previous) | (group == done))):
            members = groups.members[groups.starts[group] : groups.starts[group + 1]]
            pieces.weights[group] = sort_words(members, groups.spellings, pieces.lengths[group])
            done = group
        previous = codes
