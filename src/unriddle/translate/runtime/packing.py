"""Boxes as a few bytes, for storing millions of them. `translate.packing` says which bytes.

Bytes are written at `vm.writer` and read at `vm.reader`, which move past them. A *count* is a
number from 0 to 2**56 in one to eight bytes. Its lowest one tells how many, so no branch is needed:

    nnnnnnn1                    7 bits
    nnnnnnnn nnnnnn10           14 bits, and so on

A signed number is first *zigzagged*: 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
"""

from __future__ import annotations

from unriddle.translate.runtime import sets
from unriddle.translate.runtime.dialect import (
    BLOCK,
    Words,
    bits_of,
    float_of,
    inline,
    leading_zeros,
    low_bytes,
    matches,
    shift_down,
    spread_bytes,
    trailing_zeros,
)
from unriddle.translate.runtime.machine import MISFIT, UNUSUAL, Machine, fail, new_value
from unriddle.translate.runtime.objects import FROZENSET, NONE, Box, Set, boxed, unboxed
from unriddle.translate.runtime.sequences import first_bits

COUNT_BITS = 56
SLACK = 1 << 16  # bytes past `writer_end`, for the parts of a value that have a fixed size

_FOR_NONE = -(1 << (COUNT_BITS - 1))
_WHOLE_FLOATS = 1 << 50
_RAW_FLOAT = 1  # the count that comes before a float's own bits; a whole number's is even


@inline
def _write(place: int, count: int) -> int:
    """Returns the place after it. The bytes from there to a whole word are left zero."""
    extra_bytes = ((63 - leading_zeros(count | 1)) * 37) >> 8  # the highest bit's index over 7
    Words(place)[0] = ((count << 1) | 1) << extra_bytes
    return place + extra_bytes + 1


@inline
def _zigzag(number: int) -> int:
    return (number << 1) ^ (number >> 63)


@inline
def _unzigzag(count: int) -> int:
    return (count >> 1) ^ -(count & 1)


@inline
def put_count(vm: Machine, count: int) -> None:
    vm.writer = _write(vm.writer, count)


@inline
def put_int(vm: Machine, number: int) -> None:
    put_count(vm, _zigzag(number))


@inline
def get_count(vm: Machine) -> int:
    word = Words(vm.reader)[0]
    size = trailing_zeros(word | 128) + 1
    vm.reader += size
    return shift_down(word << (64 - 8 * size), 64 - 7 * size)


@inline
def get_int(vm: Machine) -> int:
    return _unzigzag(get_count(vm))


@inline
def put_float(vm: Machine, number: float, keeps_sign: int) -> None:
    """Unless it `keeps_sign`, -0.0 is written as 0.0."""
    whole = int(number)
    is_whole = bits_of(float(whole)) == bits_of(number) if keeps_sign else float(whole) == number
    if is_whole & (shift_down(whole + _WHOLE_FLOATS, 51) == 0):
        put_count(vm, _zigzag(whole) << 1)
    else:
        _put_raw_float(vm, number)


def _put_raw_float(vm: Machine, number: float) -> None:
    if number != number:
        fail(vm, UNUSUAL)
    put_count(vm, _RAW_FLOAT)
    Words(vm.writer)[0] = bits_of(number)
    vm.writer += 8


@inline
def get_float(vm: Machine) -> float:
    count = get_count(vm)
    if count != _RAW_FLOAT:
        return float(_unzigzag(count >> 1))
    vm.reader += 8
    return float_of(Words(vm.reader - 8)[0])


@inline
def require_room(vm: Machine, size: int) -> None:
    if vm.writer + size > vm.writer_end:
        fail(vm, UNUSUAL)


@inline
def put_length(vm: Machine, length: int) -> None:
    require_room(vm, 16 * length)
    put_count(vm, length)


@inline
def put_immediates(vm: Machine, items: Box) -> None:
    """A sequence of None and of ints of 55 bits.

    If no int is negative or above 127, each item is the low byte of its box. Twice the length comes
    first, plus one if that is not so.
    """
    length, row, start = items.length, items.items, vm.writer
    put_length(vm, 2 * length)
    place, strays = vm.writer, 0
    for k in range(0, length, BLOCK):
        fitting = matches(row.at(k), ~0xFE, 1) | matches(row.at(k), -1, NONE)
        strays |= first_bits(length - k) & ~fitting
        Words(place + k)[0] = low_bytes(row.at(k))
    vm.writer = place + length
    if strays:
        vm.writer = start
        _put_any_immediates(vm, items)


def _put_any_immediates(vm: Machine, items: Box) -> None:
    put_count(vm, 2 * items.length + 1)
    for k in range(items.length):
        item = items.items[k]
        if item != NONE and not (item & 1 and _FOR_NONE < unboxed(item) < -_FOR_NONE):
            fail(vm, MISFIT)
        put_int(vm, _FOR_NONE if item == NONE else unboxed(item))


@inline
def get_immediates(vm: Machine, kind: int) -> Box:
    count = get_count(vm)
    items, place = new_value(vm, kind, count >> 1), vm.reader
    if count & 1:
        return _get_any_immediates(vm, items)
    for k in range(0, count >> 1, BLOCK):
        spread_bytes(items.items.at(k), Words(place + k)[0])
    vm.reader = place + (count >> 1)
    return items


def _get_any_immediates(vm: Machine, items: Box) -> Box:
    for k in range(items.length):
        number = get_int(vm)
        items.items[k] = NONE if number == _FOR_NONE else boxed(number)
    return items


def put_set(vm: Machine, blocks: Set) -> None:
    """Each block is the rise in its number, and then its lowest bit's index and the bits above."""
    put_length(vm, blocks.length)
    place, row, last = vm.writer, blocks.items, 0
    for k in range(blocks.length):
        number, bits = row[k] >> 32, row[k] & sets.BITS
        lowest = trailing_zeros(bits)
        place = _write(_write(place, number - last), ((bits >> (lowest + 1)) << 5) | lowest)
        last = number
    vm.writer = place


def get_set(vm: Machine) -> Set:
    length, number = get_count(vm), 0
    blocks = sets.new_set(vm, FROZENSET, length)
    for k in range(length):
        number += get_count(vm)
        count = get_count(vm)
        blocks.items[k] = (number << 32) | ((((count >> 5) << 1) | 1) << (count & 31))
    blocks.length = length
    return blocks


@inline
def align(vm: Machine) -> None:
    """Pad what has been written with zeros, to a whole word."""
    place = vm.writer
    Words(place)[0] = 0
    vm.writer = (place + 7) & -8
