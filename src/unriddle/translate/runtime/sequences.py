"""Strings, bytes, tuples and lists."""

from __future__ import annotations

from unriddle.translate.runtime.comparing import equal
from unriddle.translate.runtime.dialect import (
    BLOCK,
    copy_block,
    inline,
    leading_zeros,
    matches,
    rarely,
    trailing_zeros,
)
from unriddle.translate.runtime.machine import (
    CHARACTERS,
    SIDE_EFFECT,
    UNUSUAL,
    Machine,
    allocate,
    fail,
    new_value,
)
from unriddle.translate.runtime.objects import (
    NONE,
    READ_ONLY,
    STR,
    VALUE_WORDS,
    Box,
    Boxes,
    boxed,
    unboxed,
)

OMITTED = -(1 << 63)  # a bound that a slice leaves out
CHARACTER_BYTES = 8 * (VALUE_WORDS + 1)

_FIRST_CAPACITY = 8
_LONGEST = 1 << 31


@inline
def copy_items(target: Boxes, source: Boxes, count: int) -> None:
    for k in range(count):
        target[k] = source[k]


@inline
def fill(target: Boxes, source: Boxes, count: int) -> None:
    """`copy_items`, to the end of what was allocated last."""
    copy_block(target, source)
    for k in range(BLOCK, count, BLOCK):
        copy_block(target.at(k), source.at(k))


@inline
def require_writable(vm: Machine, container: Box) -> None:
    if container.note == READ_ONLY:
        fail(vm, SIDE_EFFECT)


@inline
def writable(vm: Machine, container: Box) -> Box:
    require_writable(vm, container)
    return container


@inline
def replace(vm: Machine, items: Box, index: int, item: Box) -> None:
    writable(vm, items).items[index] = item


def new_sequence(vm: Machine, kind: int, length: int) -> Box:
    return new_value(vm, kind, length)


@inline
def new_short(vm: Machine, kind: int, length: int, a: Box, b: Box, c: Box, d: Box) -> Box:
    """A sequence of the first `length` of four items."""
    items = new_value(vm, kind, 2 if length <= 2 else 4)
    row = items.items
    items.length, row[0], row[1] = length, a, b
    if length > 2:
        row[2], row[3] = c, d
    return items


@inline
def new_list(vm: Machine, kind: int) -> Box:
    items = new_value(vm, kind, _FIRST_CAPACITY)
    items.length, items.note = 0, _FIRST_CAPACITY
    return items


@inline
def character(vm: Machine, code: int) -> Box:
    """The string of one character."""
    if code < CHARACTERS:
        return Box(vm.characters + code * CHARACTER_BYTES)
    text = new_value(vm, STR, 1)
    text.items[0] = boxed(code)
    return text


@inline
def copy(vm: Machine, source: Box, kind: int) -> Box:
    result = new_value(vm, kind, source.length)
    fill(result.items, source.items, source.length)
    return result


@inline
def concatenate(vm: Machine, first: Box, second: Box, kind: int) -> Box:
    result = new_value(vm, kind, first.length + second.length)
    fill(result.items, first.items, first.length)
    fill(result.items.at(first.length), second.items, second.length)
    return result


def repeat(vm: Machine, source: Box, times: int, kind: int) -> Box:
    if times > _LONGEST:
        fail(vm, UNUSUAL)
    result = new_value(vm, kind, source.length * max(times, 0))
    for k in range(times):
        copy_items(result.items.at(k * source.length), source.items, source.length)
    return result


@inline
def _clamped(bound: int, omitted: int, length: int, lowest: int) -> int:
    """A bound of a slice as an index. `lowest` is 0 going up, and -1 going down."""
    if bound == OMITTED:
        return omitted
    return max(bound + length, lowest) if bound < 0 else min(bound, length + lowest)


@inline
def view(vm: Machine, source: Box, start: int, stop: int, kind: int) -> Box:
    """`source[start:stop]`, of an immutable sequence."""
    first = _clamped(start, 0, source.length, 0)
    result = new_value(vm, kind, 0)
    result.length = max(_clamped(stop, source.length, source.length, 0) - first, 0)
    result.items = source.items.at(first)
    return result


def cut(vm: Machine, source: Box, start: int, stop: int, step: int, kind: int) -> Box:
    """`source[start:stop:step]`."""
    length = source.length
    if step > 0:
        first = _clamped(start, 0, length, 0)
        count = (max(_clamped(stop, length, length, 0) - first, 0) + step - 1) // step
    else:
        first = _clamped(start, length - 1, length, -1)
        count = (max(first - _clamped(stop, -1, length, -1), 0) - step - 1) // -step
    result = new_value(vm, kind, count)
    for k in range(count):
        result.items[k] = source.items[first + k * step]
    return result


def splice(vm: Machine, items: Box, start: int, stop: int, new: Box) -> None:
    """`items[start:stop] = new`."""
    require_writable(vm, items)
    first = _clamped(start, 0, items.length, 0)
    last = max(_clamped(stop, items.length, items.length, 0), first)
    length = items.length - (last - first) + new.length
    row = Boxes(allocate(vm, length))
    copy_items(row, items.items, first)
    copy_items(row.at(first), new.items, new.length)
    copy_items(row.at(first + new.length), items.items.at(last), items.length - last)
    items.items, items.length, items.note = row, length, length


@rarely
def reserve(vm: Machine, items: Box, length: int) -> None:
    """Give a list or a set room for `length` items."""
    require_writable(vm, items)
    if length > items.note:
        row = Boxes(allocate(vm, 2 * length))
        fill(row, items.items, items.length)
        items.items, items.note = row, 2 * length


@inline
def append(vm: Machine, items: Box, item: Box) -> None:
    if items.length >= items.note:
        reserve(vm, items, items.length + 1)
    items.items[items.length] = item
    items.length += 1


def extend(vm: Machine, items: Box, more: Box) -> None:
    reserve(vm, items, items.length + more.length)
    copy_items(items.items.at(items.length), more.items, more.length)
    items.length += more.length


def insert(vm: Machine, items: Box, index: int, item: Box) -> None:
    place = _clamped(index, 0, items.length, 0)
    append(vm, items, item)
    for k in range(items.length - 1, place, -1):
        items.items[k] = items.items[k - 1]
    items.items[place] = item


def pop(vm: Machine, items: Box, index: int) -> Box:
    """Remove the item at a valid index. At either end that takes constant time."""
    require_writable(vm, items)
    item = items.items[index]
    items.length -= 1
    if index == 0:
        items.items, items.note = items.items.at(1), max(items.note - 1, 0)
    else:
        copy_items(items.items.at(index), items.items.at(index + 1), items.length - index)
    return item


def reverse(vm: Machine, items: Box) -> None:
    require_writable(vm, items)
    row, last = items.items, items.length - 1
    for k in range(items.length >> 1):
        row[k], row[last - k] = row[last - k], row[k]


@inline
def _are_surely_unequal(a: Box, b: Box) -> int:
    """For two different words: whether each is a small int or None."""
    return ((a & 1) | (a == NONE)) & ((b & 1) | (b == NONE))


def find(vm: Machine, items: Box, item: Box, start: int) -> int:
    """The first index of `item` from `start` on, or -1."""
    for k in range(_clamped(start, 0, items.length, 0), items.length):
        other = items.items[k]
        if other == item or (not _are_surely_unequal(other, item) and equal(vm, other, item)):
            return k
    return -1


@inline
def first_bits(count: int) -> int:
    """A bit for each word of a block that is among the first `count`."""
    return (1 << min(count, BLOCK)) - 1


def find_word(items: Box, word: Box) -> int:
    """The first index of an item that nothing else can equal, or -1."""
    for k in range(0, items.length, BLOCK):
        found = matches(items.items.at(k), -1, word) & first_bits(items.length - k)
        if found:
            return k + trailing_zeros(found)
    return -1


def find_last_word(items: Box, word: Box) -> int:
    for k in range((items.length - 1) & -BLOCK, -1, -BLOCK):
        found = matches(items.items.at(k), -1, word) & first_bits(items.length - k)
        if found:
            return k + 63 - leading_zeros(found)
    return -1


def characters(vm: Machine, text: Box, kind: int) -> Box:
    """`list(text)`."""
    result = new_value(vm, kind, text.length)
    row, codes = result.items, text.items
    for k in range(text.length):
        row[k] = character(vm, unboxed(codes[k]))
    return result


def find_text(text: Box, part: Box, start: int) -> int:
    """`text.find(part, start)`."""
    first = max(start + text.length, 0) if start < 0 else start
    for place in range(first, text.length - part.length + 1):
        matched = 0
        while matched < part.length and text.items[place + matched] == part.items[matched]:
            matched += 1
        if matched == part.length:
            return place
    return -1


@inline
def _are_made_ahead(vm: Machine, parts: Box) -> int:
    """Whether these are all among the machine's strings of one character."""
    strays, first, row = 0, vm.characters, parts.items
    for k in range(parts.length):
        offset = row[k] - first
        strays |= offset | (CHARACTERS * CHARACTER_BYTES - 1 - offset) | -(offset & 7)
    return strays >= 0


def join(vm: Machine, separator: Box, parts: Box) -> Box:
    """`separator.join(parts)`."""
    if separator.kind == STR and not separator.length and _are_made_ahead(vm, parts):
        result = new_value(vm, STR, parts.length)
        codes, row = result.items, parts.items
        for k in range(parts.length):
            codes[k] = Boxes(row[k])[VALUE_WORDS]
        return result
    length = separator.length * max(parts.length - 1, 0)
    for k in range(parts.length):
        part = parts.items[k]
        if part & 7 or part.kind != separator.kind:
            fail(vm, UNUSUAL)
        length += part.length
    result = new_value(vm, separator.kind, length)
    target = result.items
    for k in range(parts.length):
        if k:
            fill(target, separator.items, separator.length)
            target = target.at(separator.length)
        part = parts.items[k]
        fill(target, part.items, part.length)
        target = target.at(part.length)
    return result


def decimal(vm: Machine, number: int) -> Box:
    """`str(number)`, for one of 63 bits."""
    text = new_value(vm, STR, 20)
    place, rest = 20, max(number, -number)
    while rest or place == 20:
        place -= 1
        text.items[place] = boxed(48 + rest % 10)
        rest //= 10
    if number < 0:
        place -= 1
        text.items[place] = boxed(45)
    text.items, text.length = text.items.at(place), 20 - place
    return text


@inline
def freeze(items: Box, kind: int) -> Box:
    """Turn a list or a set that nothing else refers to into its immutable kind."""
    items.kind, items.note = kind, 0
    return items
