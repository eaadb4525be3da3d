"""The index's two sorts: letter sets as numbers, and a group's words in alphabetical order."""

import numpy as np

from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import low_bits, shift_down, trailing_zeros
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType, load

_DIGIT = 13  # bits sorted in a pass: two passes for the English alphabet
_TALLIES = VectorType(np.int32, 1 << _DIGIT)
_EIGHT_CODES = VectorType(np.int64, 1)


@helper
def _digit(key: int, shift: int) -> int:
    return shift_down(key, shift) & low_bits(_DIGIT) if shift < 64 else 0


@helper
def sort_sets(
    count: int,
    bits: int,
    keys: Array[np.int64],
    order: Array[np.int32],
    spare_keys: Array[np.int64],
    spare_order: Array[np.int32],
) -> None:
    """Radix-sort `count` keys as unsigned numbers, and put where each came from in `order`."""
    for i in range(count):
        order[i] = i
    for shift in range(0, bits, 2 * _DIGIT):
        _sort_by_digit(shift, keys[:count], order, spare_keys, spare_order)
        _sort_by_digit(shift + _DIGIT, spare_keys[:count], spare_order, keys, order)


@helper
def _sort_by_digit(
    shift: int,
    keys: Array[np.int64],
    order: Array[np.int32],
    new_keys: Array[np.int64],
    new_order: Array[np.int32],
) -> None:
    places, total = scratch(_TALLIES), 0
    for digit in range(len(places)):
        places[digit] = 0
    for key in keys:
        places[_digit(key, shift)] += 1
    for digit in range(len(places)):
        places[digit], total = total, total + places[digit]
    for i in range(len(keys)):
        digit = _digit(keys[i], shift)
        place = places[digit]
        new_keys[place], new_order[place], places[digit] = keys[i], order[i], place + 1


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
        codes, others = eight_codes(spellings, one, place), eight_codes(spellings, other, place)
        if codes != others:
            return follows(codes, others)
    return False


@helper
def eight_codes(spellings: Array2D[np.uint8], word: int, place: int) -> int:
    return load(_EIGHT_CODES, spellings[word], place)[0]


@helper
def follows(codes: int, others: int) -> bool:
    """Whether eight codes come after eight others: the lowest byte that differs decides."""
    byte = 255 << (trailing_zeros(codes ^ others) & 56)
    return (codes & byte) > (others & byte)
