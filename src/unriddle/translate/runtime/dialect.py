"""The part of Python in which the runtime and the search loops are written.

It is C in Python's clothes. Every value is a 64-bit word that wraps, or a `float`. A word may be
the address of a `Struct` or an `Array`, and calling such a class is a cast. There are assignments,
`if`, `while`, `for` over a `range`, and calls of other annotated functions. Nothing is checked:
`int` of a float that is out of range gives any word at all.

Our other kernels use Numba. These do not, because a search would wait longer for NumPy to be
imported than for its answer. `backend.routines` compiles them, in a fraction of Numba's time.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Generic, NewType, Self, TypeAlias, TypeVar, cast

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])

Routine: TypeAlias = int | Callable[..., int]
"""The address of code. A function's name, used as a value, is its address."""

CInt = NewType("CInt", int)
"""C's 32-bit `int`, in the signature of an external function."""


class Struct(int):
    """The address of a record, with a word for each annotated field. Python can use it too."""

    def __getattr__(self, name: str) -> Any:
        return self._field(name).value

    def __setattr__(self, name: str, value: Any) -> None:
        self._field(name).value = value

    def _field(self, name: str) -> Any:
        index, annotation, _ = fields(cast(Any, type(self)))[name]
        word = ctypes.c_double if annotation == "float" else ctypes.c_int64
        return word.from_address(self + 8 * index)


@cache
def fields(struct: Any) -> dict[str, tuple[int, str, str]]:
    """For each field, its place among the words, its annotation, and the module that has that."""
    declared = [
        (name, annotation, owner.__module__)
        for owner in reversed(struct.__mro__)
        for name, annotation in getattr(owner, "__annotations__", {}).items()
    ]
    return {name: (index, *rest) for index, (name, *rest) in enumerate(declared)}  # type: ignore[misc]


class Array(int, Generic[_T]):
    """The address of a row of elements."""

    ELEMENT: ClassVar[Any] = int
    C_TYPE: ClassVar[Any] = ctypes.c_int64

    def at(self, index: int) -> Self:
        """The same row, from `index` on."""
        return type(self)(self + index * ctypes.sizeof(self.C_TYPE))

    def __getitem__(self, index: int) -> _T:
        return self.ELEMENT(self.C_TYPE.from_address(self.at(index)).value)

    def __setitem__(self, index: int, element: int) -> None:
        self.C_TYPE.from_address(self.at(index)).value = element


class Words(Array[int]):
    """Signed, of 64 bits."""


class HalfWords(Array[int]):
    """Unsigned, of 32 bits."""

    C_TYPE = ctypes.c_uint32


INLINED: set[Callable[..., Any]] = set()
OUT_OF_LINE: set[Callable[..., Any]] = set()
EXTERNAL: set[Callable[..., Any]] = set()


def inline(function: _F) -> _F:
    """Copy `function` into its callers, in other modules and in translated code too."""
    INLINED.add(function)
    return function


def rarely(function: _F) -> _F:
    """Keep `function`, and the paths that lead to it, out of the way of the hot ones."""
    OUT_OF_LINE.add(function)
    return function


def external(function: _F) -> _F:
    """Declare a function of Python's C API or of the C library. It has no body here."""
    EXTERNAL.add(function)
    return function


def stack(words: int) -> Words:  # type: ignore[empty-body]
    """A constant number of words in the caller's frame."""


def call(function: Routine, *arguments: int) -> int:  # type: ignore[empty-body]
    """Call the code at an address."""


def shift_down(word: int, by: int) -> int:  # type: ignore[empty-body]
    """`word >> by` with zeros shifted in."""


def trailing_zeros(word: int) -> int:  # type: ignore[empty-body]
    """The index of the lowest one, or 64."""


def leading_zeros(word: int) -> int:  # type: ignore[empty-body]
    """The zeros above the highest one, or 64."""


def popcount(word: int) -> int:  # type: ignore[empty-body]
    """The number of ones."""


def prefetch(address: int) -> None:
    """Start bringing this memory into the cache."""


def bits_of(number: float) -> int:  # type: ignore[empty-body]
    """A float's bits. For floats from zero up, these are in the order of the numbers."""


def float_of(bits: int) -> float:  # type: ignore[empty-body]
    """The inverse of `bits_of`."""


# Short rows of varying lengths defeat the branch predictor, so these take `BLOCK` words at a time.
# They may reach past the end of a row. Every heap has room to spare for that.

BLOCK = 8


def copy_block(target: int, source: int) -> None:
    """Copy words."""


def matches(row: int, mask: int, word: int) -> int:  # type: ignore[empty-body]
    """A bit for each word of a block: whether the bits of it that are in `mask` equal `word`."""


def low_bytes(row: int) -> int:  # type: ignore[empty-body]
    """The low byte of each word of a block, side by side."""


def spread_bytes(row: int, word: int) -> None:
    """The inverse of `low_bytes`."""
