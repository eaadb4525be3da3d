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
from unriddle.compute.team import Team, share_out, team_for
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import (
    bit_length,
    ceil_div,
    i64,
    low_bits,
    popcount,
    trailing_zeros,
    u64,
    without_lowest_bit,
)
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType, bitmask, lane_numbers, load, store
from unriddle.words.index.ranks import rank_letters, renumber
from unriddle.words.index.sorting import KEY, row_of, sort_pair, sort_rows, sort_words
from unriddle.words.letters import MAX_LETTERS
from unriddle.words.word_list import WordList

_BYTES_PER_WORD = 40
_WORDS_EACH = 4_000  # the fewest that are worth a thread
_WORDS_PER_MICROSECOND = 100
_SETS = VectorType(np.int64, 64)
_SAMPLED = 256
_BY_BUCKET = VectorType(np.int64, MAX_LETTERS + 1)
_GROUPS_TO_A_TASK = 1 << 10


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


class _Job(NamedTuple):
    """An index in the making. Until the groups are known, its arrays serve the sort."""

    pieces: Pieces
    groups: Groups
    keys: Array[np.int64]  # each word's set, by rank
    bounds: Array[np.int64]  # a task sorts the keys above its own bound, and up to the next


def build_index(word_list: WordList, threads: int, memory: Memory) -> Index:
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
    team = team_for(min(threads, 1 + len(sets) // _WORDS_EACH), len(sets) / _WORDS_PER_MICROSECOND)
    job = _Job(pieces, groups, np.empty(room, np.int64), np.empty(team.members + 1, np.int64))
    size, letters = _arrange(team, sets, more_letters, job)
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
    team: Team, sets: Const[Array[np.int64]], more_letters: int, job: _Job
) -> tuple[int, int]:
    """Fill the pieces and the groups. Returns the numbers of groups and of letters."""
    count, letters = len(sets), rank_letters(sets, more_letters, job.groups.codes)
    renumber(sets, job.groups.codes[:letters], job.keys)
    _choose_bounds(job.keys[:count], letters, job.bounds)
    share_out(team, team.members, _sort_share, (job, count, letters))
    size = _merge_anagrams(count, job.pieces, job.groups)
    share_out(team, ceil_div(size, _GROUPS_TO_A_TASK), _sort_groups, (job, size))
    complete_pieces(size, job.pieces)
    return size, letters


@helper
def _choose_bounds(keys: Array[np.int64], letters: int, bounds: Array[np.int64]) -> None:
    """Give each task the buckets of about as many words as any other, judging by a sample."""
    tasks, step, seen = len(bounds) - 1, 1 + len(keys) // _SAMPLED, 0
    in_bucket = scratch(_BY_BUCKET)
    in_bucket[:], bounds[:] = 0, 0
    for i in range(0, len(keys), step):
        in_bucket[bit_length(keys[i])] += 1
    for bits in range(letters):
        seen += step * in_bucket[bits]
        for task in range(1, tasks):
            if (2 * seen - step * in_bucket[bits]) * tasks < 2 * task * len(keys):
                bounds[task] = low_bits(bits)
    bounds[tasks] = -1


@helper
def _sort_share(shared: tuple[_Job, int, int], task: int, member: int) -> None:
    """Sort the keys between two bounds into their place among all."""
    (pieces, groups, keys, bounds), count, letters = shared
    above, most = u64(bounds[task]), u64(bounds[task + 1])
    start = 0
    for i in range(count if task else 0):
        start += u64(keys[i]) <= above
    stop = start
    for first in range(0, count, _SETS.lanes):
        some = u64(load(_SETS, keys, first))
        own = bitmask((some > above) & (some <= most)) & low_bits(count - first)
        if own == -1:  # as always, for a lone task
            store(pieces.sets, stop, (i64(some) << KEY) | (lane_numbers(_SETS) + first))
            stop, own = stop + _SETS.lanes, 0
        while own:
            row, own = first + trailing_zeros(own), without_lowest_bit(own)
            pieces.sets[stop], stop = (keys[row] << KEY) | row, stop + 1
    sort_rows(keys, letters, pieces.sets[start:stop], pieces.weights[start:stop])
    for i in range(start, stop):
        row = groups.members[i] = row_of(pieces.sets[i])
        pieces.sets[i] = keys[row]


@helper
def complete_pieces(size: int, pieces: Pieces) -> None:
    """Add the buckets and the skips to so many sorted groups."""
    _find_buckets(size, pieces)
    _add_skips(size, pieces)


@helper
def _find_buckets(size: int, pieces: Pieces) -> None:
    group = 0
    for bits in range(MAX_LETTERS + 1):
        for step in (64, 8, 1):
            while group + step <= size and bit_length(pieces.sets[group + step - 1]) == bits:
                group += step
        pieces.buckets[bits + 1] = group


@helper
def _add_skips(size: int, pieces: Pieces) -> None:
    """Put NOTHING after the groups, and then the piece that skips each letter."""
    for bits in range(MAX_LETTERS + 1):
        pieces.sets[size + bits] = (1 << (bits - 1)) if bits else 0
        pieces.lengths[size + bits], pieces.weights[size + bits] = 0, 1


@helper
def _merge_anagrams(count: int, pieces: Pieces, groups: Groups) -> int:
    """Make one group of each run of equal sets. Returns the number of groups."""
    sets, size, groups.starts[0] = pieces.sets, min(count, 1), 0
    for first in range(1, count, _SETS.lanes):
        are_new = bitmask(load(_SETS, sets, first) != load(_SETS, sets, first - 1))
        are_new &= low_bits(count - first)
        while are_new:
            word, are_new = first + trailing_zeros(are_new), without_lowest_bit(are_new)
            sets[size], groups.starts[size], size = sets[word], word, size + 1
    groups.starts[size] = count
    return size


@helper
def _sort_groups(shared: tuple[_Job, int], task: int, member: int) -> None:
    """Measure some groups, and put the words of each in order, without repeats."""
    (pieces, groups, _, _), size = shared
    start, stop = task * _GROUPS_TO_A_TASK, min((task + 1) * _GROUPS_TO_A_TASK, size)
    for group in range(start, stop):
        pieces.lengths[group] = popcount(pieces.sets[group])
        pieces.weights[group] = groups.starts[group + 1] - groups.starts[group]
    for first in range(start, stop, _SETS.lanes):
        weights, inside = load(_SETS, pieces.weights, first), low_bits(stop - first)
        pairs, others = bitmask(weights == 2) & inside, bitmask(weights > 2) & inside
        while pairs:
            pair, pairs = trailing_zeros(pairs), without_lowest_bit(pairs)
            others |= (
                not sort_pair(groups.members, groups.starts[first + pair], groups.spellings)
            ) << pair
        while others:
            group, others = first + trailing_zeros(others), without_lowest_bit(others)
            members = groups.members[groups.starts[group] : groups.starts[group + 1]]
            pieces.weights[group] = sort_words(members, groups.spellings, pieces.lengths[group])
