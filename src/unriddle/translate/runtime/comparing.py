"""Python's `==` and `<` on boxed values, and sorting."""

from __future__ import annotations

from unriddle.translate.runtime.dialect import inline
from unriddle.translate.runtime.machine import UNUSUAL, Machine, allocate, fail
from unriddle.translate.runtime.objects import (
    BIG_INT,
    BOOL,
    BYTES,
    COMPLEX,
    DATACLASS,
    DICT,
    FLOAT,
    FROZENSET,
    INSTANCE,
    KIND_MASK,
    LIST,
    NONE,
    SET,
    STR,
    TUPLE,
    UNKNOWN,
    UNORDERED,
    Box,
    Boxes,
    InstanceBox,
    Number,
    boxed,
    is_pointer,
    kind_of,
    unboxed,
)

EXACT_IN_FLOAT = 1 << 53

_SHORT_RUN = 12  # up to here, sorting by insertion beats merging


@inline
def simplest(vm: Machine, value: Box) -> Box:
    """The int that a bool, float, complex number or Enum equals, if any. Or else `value`."""
    kind = kind_of(value)
    if kind == BOOL:
        return boxed(value >> 3)
    if kind <= NONE or STR <= kind < UNKNOWN:
        return value
    if kind == INSTANCE:
        return InstanceBox(value).equivalent if InstanceBox(value).equivalent else value
    return _simplest_scalar(vm, value)


def _simplest_scalar(vm: Machine, value: Box) -> Box:
    kind = kind_of(value)
    if kind in (FLOAT, COMPLEX):
        real, imag = Number(value).x, Number(value).y
        if real != real or imag != imag:  # in a container, Python compares a NaN by identity
            fail(vm, UNUSUAL)
        if imag == 0.0 and real - real == 0.0:
            if not -float(EXACT_IN_FLOAT) <= real <= float(EXACT_IN_FLOAT):
                fail(vm, UNUSUAL)  # it may equal a big int
            if float(int(real)) == real:
                return boxed(int(real))
    elif kind == UNKNOWN:
        fail(vm, UNUSUAL)
    return value


@inline
def family(value: Box) -> int:
    """Two values on the heap can be equal only if this is the same for both."""
    kind = value.kind & KIND_MASK
    if kind == TUPLE:
        return TUPLE
    return FLOAT if kind == COMPLEX else FROZENSET if kind == SET else value.kind


@inline
def _are_like_sequences(a: Box, b: Box) -> int:
    """The usual case, which needs none of the care below."""
    if not is_pointer(a | b) or a.kind != b.kind:
        return False
    return STR <= a.kind & (KIND_MASK | UNORDERED) <= LIST


@inline
def _are_equal_items(vm: Machine, a: Box, b: Box) -> int:
    if a.length != b.length:
        return False
    for k in range(a.length):
        x, y = a.items[k], b.items[k]
        if x != y and (x & y & 1 or not equal(vm, x, y)):
            return False
    return True


def equal(vm: Machine, a: Box, b: Box) -> int:
    return _are_equal_items(vm, a, b) if _are_like_sequences(a, b) else _are_equal(vm, a, b)


def _are_equal(vm: Machine, first: Box, second: Box) -> int:
    a, b = simplest(vm, first), simplest(vm, second)
    if a == b or not is_pointer(a | b):
        return a == b
    kind = family(a)
    if kind & KIND_MASK == DICT:
        fail(vm, UNUSUAL)
    if kind != family(b) or kind & KIND_MASK == INSTANCE:
        return False
    if kind == FLOAT:
        return Number(a).x == Number(b).x and Number(a).y == Number(b).y
    return equal_words(a, b) if kind == FROZENSET else _are_equal_items(vm, a, b)


@inline
def equal_words(a: Box, b: Box) -> int:
    """`a == b`, for two strings or two sets."""
    if a.length != b.length:
        return False
    for k in range(a.length):  # noqa: SIM110
        if a.items[k] != b.items[k]:
            return False
    return True


@inline
def _sign(a: int, b: int) -> int:
    return (a > b) - (a < b)


def compare(vm: Machine, first: Box, second: Box) -> int:
    """-1, 0 or 1, as `first` is less, equal or greater. It fails unless the order is total."""
    if first & second & 1:
        return _sign(first, second)
    if _are_like_sequences(first, second):
        return _compare_items(vm, first, second)
    return _compare(vm, first, second)


def _compare(vm: Machine, first: Box, second: Box) -> int:
    if kind_of(first) == COMPLEX or kind_of(second) == COMPLEX:
        fail(vm, UNUSUAL)
    a, b = simplest(vm, first), simplest(vm, second)
    kind = kind_of(a)
    if kind in (STR, BYTES, TUPLE, DATACLASS, LIST):
        if not is_pointer(b) or family(a) != family(b) or (a.kind | b.kind) & UNORDERED:
            fail(vm, UNUSUAL)
        return _compare_items(vm, a, b)
    if kind == BIG_INT or kind_of(b) == BIG_INT:
        return _compare_big(vm, a, b)
    if a & b & 1:
        return _sign(a, b)
    x, y = _as_float(vm, a), _as_float(vm, b)
    return (x > y) - (x < y)


@inline
def _compare_items(vm: Machine, a: Box, b: Box) -> int:
    for k in range(min(a.length, b.length)):
        x, y = a.items[k], b.items[k]
        if x != y:
            if x & y & 1:
                return _sign(x, y)
            if _are_like_sequences(x, y):
                order = compare(vm, x, y)
                if order:
                    return order
            elif not _are_equal(vm, x, y):
                return _compare(vm, x, y)
    return _sign(a.length, b.length)


def _as_float(vm: Machine, value: Box) -> float:
    if kind_of(value) == FLOAT:
        return Number(value).x
    if not value & 1 or not -EXACT_IN_FLOAT <= unboxed(value) <= EXACT_IN_FLOAT:
        fail(vm, UNUSUAL)
    return float(unboxed(value))


def _signed_length(vm: Machine, number: Box) -> int:
    if number & 1:
        return 0
    if kind_of(number) != BIG_INT:
        fail(vm, UNUSUAL)
    return -number.length if number.items[number.length - 1] < 0 else number.length


def _compare_big(vm: Machine, a: Box, b: Box) -> int:
    order = _sign(_signed_length(vm, a), _signed_length(vm, b))
    if order:
        return order
    for k in range(a.length - 1, -1, -1):
        if a.items[k] != b.items[k]:
            return _sign(a.items[k], b.items[k])
    return 0


@inline
def _is_less(vm: Machine, a: Box, b: Box) -> int:
    return a < b if a & b & 1 else compare(vm, a, b) < 0


def sort(vm: Machine, items: Box, keys: Box, ties_matter: int) -> None:
    """Sort a list stably by a list of keys, which may be the same list.

    If `ties_matter`, the list's order was arbitrary, so unequal items must not have equal keys.
    """
    count = items.length
    spare = Boxes(allocate(vm, count if count > _SHORT_RUN else 0))
    _merge_sort(vm, items.items, keys.items, count, spare)
    if ties_matter and items != keys:
        for k in range(1, count):
            is_tie = equal(vm, keys.items[k - 1], keys.items[k])
            if is_tie and not equal(vm, items.items[k - 1], items.items[k]):
                fail(vm, UNUSUAL)


def _merge_sort(vm: Machine, items: Boxes, keys: Boxes, count: int, spare: Boxes) -> None:
    if count <= _SHORT_RUN:
        _insertion_sort(vm, items, keys, count)
        return
    half = count >> 1
    _merge_sort(vm, items, keys, half, spare)
    _merge_sort(vm, items.at(half), keys.at(half), count - half, spare)
    for k in range(half):
        spare[k], spare[half + k] = keys[k], items[k]
    left, right = 0, half
    while left < half:
        place = left + right - half
        if right < count and _is_less(vm, keys[right], spare[left]):
            keys[place], items[place] = keys[right], items[right]
            right += 1
        else:
            keys[place], items[place] = spare[left], spare[half + left]
            left += 1


def _insertion_sort(vm: Machine, items: Boxes, keys: Boxes, count: int) -> None:
    for k in range(1, count):
        key, item, place = keys[k], items[k], k
        while place and _is_less(vm, key, keys[place - 1]):
            keys[place], items[place] = keys[place - 1], items[place - 1]
            place -= 1
        keys[place], items[place] = key, item
