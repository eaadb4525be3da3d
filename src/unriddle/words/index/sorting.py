"""The index's two sorts: letter sets as numbers, and a group's words in alphabetical order.

Where speculative store bypass is off, as on many virtual machines, a load waits for the address of
every store before it. So the loops here load several keys before they store any.
"""

import numpy as np

from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import shift_down, trailing_zeros
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType, load, select, with_lane

_DIGIT = 13  # bits sorted in a pass: two passes for the English alphabet
_TALLIES = VectorType(np.int32, 1 << _DIGIT)
_SOME_ITEMS = VectorType(np.int64, 8)
_EIGHT_CODES = VectorType(np.int64, 1)

KEY = 32
"""An *item* to be sorted is [ a key, or a part of one : 32 | the row that it came from : 32 ]."""


@helper
def row_of(item: int) -> int:
    return item & 0xFFFFFFFF


@helper
def sort_rows(
    keys: Array[np.int64], bits: int, items: Array[np.int64], spare: Array[np.int64]
) -> None:
    """Radix-sort items, which hold their keys' low halves, by keys of so many bits."""
    tallies = scratch(_TALLIES)
    for shift in range(0, bits, 2 * _DIGIT):
        for i in range(len(items) if shift else 0):
            items[i] = (shift_down(keys[row_of(items[i])], shift) << KEY) | row_of(items[i])
        sort_by_digit(KEY, tallies, items, spare)
        sort_by_digit(KEY + _DIGIT, tallies, spare, items)


@helper
def sort_by_digit(
    shift: int, places: Array[np.int32], old: Array[np.int64], new: Array[np.int64]
) -> None:
    """One stable pass, by the digit at `shift`, which has as many values as `places` has room."""
    lanes, total = _SOME_ITEMS.lanes, 0
    whole = len(old) - len(old) % lanes
    for digit in range(len(places)):
        places[digit] = 0
    for i in range(0, whole, lanes):
        items = load(_SOME_ITEMS, old, i)
        for lane in range(lanes):
            _next_place(places, items[lane], shift)
    for item in old[whole:]:
        _next_place(places, item, shift)
    for digit in range(len(places)):
        places[digit], total = total, total + places[digit]
    for i in range(0, whole, lanes):
        to = items = load(_SOME_ITEMS, old, i)
        for lane in range(lanes):
            to = with_lane(to, lane, _next_place(places, items[lane], shift))
        for lane in range(lanes):
            new[to[lane]] = items[lane]
    for item in old[whole:]:
        new[_next_place(places, item, shift)] = item


@helper
def _next_place(places: Array[np.int32], item: int, shift: int) -> int:
    digit = (item >> shift) & (len(places) - 1)
    place = places[digit]
    places[digit] = place + 1
    return place


@helper
def sort_pair(members: Array[np.int32], at: int, spellings: Array2D[np.uint8]) -> bool:
    """Put two words in order, with no branch. False if their first eight letters are the same."""
    one, other = members[at], members[at + 1]
    codes, others = _eight_codes(spellings, one, 0), _eight_codes(spellings, other, 0)
    swaps = _follows(codes, others)
    members[at], members[at + 1] = select(swaps, other, one), select(swaps, one, other)
    return codes != others


@helper
def sort_words(members: Array[np.int32], spellings: Array2D[np.uint8], length: int) -> int:
    """Put the different words among `members` first, in order. Returns their number."""
    gap = len(members)
    while gap > 1:  # Shell's sort: as quick as any on the usual two or three, and never quadratic
        gap = 1 if gap < 12 else gap * 5 // 11
        for i in range(gap, len(members)):
            word, place = members[i], i
            while place >= gap and _after(spellings, members[place - gap], word, length):
                members[place] = members[place - gap]
                place -= gap
            members[place] = word
    last = 0
    for i in range(1, len(members)):
        last += _after(spellings, members[i], members[last], length)
        members[last] = members[i]
    return last + 1


@helper
def _after(spellings: Array2D[np.uint8], one: int, other: int, length: int) -> bool:
    """Whether word `one` comes after `other` in alphabetical order."""
    for place in range(0, length, 8):
        codes, others = _eight_codes(spellings, one, place), _eight_codes(spellings, other, place)
        if codes != others:
            return _follows(codes, others)
    return False


@helper
def _eight_codes(spellings: Array2D[np.uint8], word: int, place: int) -> int:
    return load(_EIGHT_CODES, spellings[word], place)[0]


@helper
def _follows(codes: int, others: int) -> bool:
    """Whether eight codes come after eight others: the lowest byte that differs decides."""
    byte = 255 << (trailing_zeros(codes ^ others) & 56)
    return (codes & byte) > (others & byte)
