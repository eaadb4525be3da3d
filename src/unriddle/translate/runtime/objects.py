"""How a Python value lies in memory.

A *boxed* value is one word, whose low bits tell what it is:

    ...nnnn1    an int n of 63 bits
    ...00010    None
    ...0b100    a bool b
    ...pp000    the address of a `Box`: anything else. 0 stands for no value at all

A str, bytes, tuple, dataclass or list is a length and the address of its items, which are boxed.
So they share their code, and a slice of an immutable one copies nothing.
"""

from __future__ import annotations

from unriddle.translate.runtime.dialect import Array, Struct, Words, inline

# The kinds. The first three are also the low bits of such a word.
INT, NONE, BOOL = 1, 2, 4
FLOAT, COMPLEX, BIG_INT, INSTANCE = 3, 5, 6, 7
STR, BYTES, TUPLE, DATACLASS, LIST, SET, FROZENSET, DICT = range(8, 16)
UNKNOWN = 16  # something of Python's that compiled code can do nothing with

# In a value's `kind`, these bits come above the kind itself.
KIND_MASK = 31
UNORDERED = 32  # its class does not order its instances as tuples
UNHASHABLE = 64
CLASS_SHIFT = 8  # the number of a class of the user's

FALSE, TRUE = BOOL, 8 | BOOL
READ_ONLY = -1  # the capacity of a container that belongs to Python
LIMB_BITS = 32  # a big int's items are limbs in two's complement, as few as will do


class Box(Struct):
    kind: int
    length: int
    items: Boxes
    note: int  # a mutable value's capacity; an immutable one's id, if that is known


class Boxes(Array[Box]):
    ELEMENT = Box


class Number(Struct):
    """A complex number x + yj, or a float x."""

    kind: int
    x: float
    y: float


class InstanceBox(Struct):
    """A member of an Enum, or another object that Python compares by identity."""

    kind: int
    number: int
    equivalent: Box  # what it equals, for an IntEnum or a StrEnum
    note: int


class Dict(Box):
    """Its `items` are the keys, in order."""

    values: Boxes
    slots: Words
    mask: int  # one less than the number of slots
    default: Box  # what a missing key gives, or 0


class Set(Box):
    """Its `items` are the blocks that `sets` describes."""

    members: Dict  # for a set of Python's, the same members in Python's order


VALUE_WORDS, NUMBER_WORDS, SET_WORDS, DICT_WORDS = 4, 3, 5, 8


@inline
def boxed(number: int) -> Box:
    return Box((number << 1) | 1)


@inline
def unboxed(value: Box) -> int:
    return value >> 1


@inline
def is_pointer(value: int) -> int:
    return value & 7 == 0


@inline
def kind_of(value: Box) -> int:
    if is_pointer(value):
        return value.kind & KIND_MASK
    return INT if value & 1 else value & 7


@inline
def fits_a_box(number: int) -> int:
    return (number << 1) >> 1 == number
