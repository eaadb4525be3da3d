"""Portable SIMD: a vector is a fixed number of integer lanes that live in registers.

    WORDS = VectorType(np.uint32)              # as many lanes as this CPU's registers hold

    masks = load(WORDS, array, i)
    fits = (masks & used) == 0                 # a scalar stands for itself in every lane
    store(out, i, select(fits, masks, 0))

In a kernel, vectors take `+ - * & | ^ << >> ~`, unary minus, the comparisons and `vector[lane]`.
Arithmetic wraps, `>>` and `<` follow the lanes' signedness, and a shift must be less than the
lane's width. A comparison gives a *mask*: a vector of the same type with all ones in the lanes
where it holds, and zero elsewhere. Whatever takes a mask looks only at each lane's top bit.

The bodies below are the definitions, on NumPy arrays. LLVM picks the instructions.
"""

from typing import Any, TypeAlias, TypeVar

import numpy as np

from unriddle.native.bits import i64
from unriddle.native.marks import helper, primitive
from unriddle.native.target import VECTOR_BYTES

Vector: TypeAlias = np.ndarray[Any, Any]

_T = TypeVar("_T")


class VectorType:
    """A lane type and count. Kernels use it as a constant, and can read `.lanes`."""

    def __init__(self, dtype: type[np.integer[Any]], lanes: int | None = None) -> None:
        self.dtype = np.dtype(dtype)
        self.lanes = lanes or VECTOR_BYTES // self.dtype.itemsize

    def __repr__(self) -> str:
        return f"VectorType({self.dtype.name}, {self.lanes})"


@primitive
def splat(kind: VectorType, value: int) -> Vector:
    """`value` in every lane."""
    return np.full(kind.lanes, int(value) % 2**64, np.uint64).astype(kind.dtype)


@primitive
def lane_numbers(kind: VectorType) -> Vector:
    """0, 1, 2, …"""
    return np.arange(kind.lanes).astype(kind.dtype)


@primitive
def load(kind: VectorType, array: Any, index: int) -> Vector:
    """The bytes from `array[index]` on, as a vector. They need no alignment, and must all exist."""
    return np.frombuffer(array[index:], kind.dtype, kind.lanes).copy()


@primitive
def store(array: Any, index: int, vector: Vector) -> None:
    """Write the vector's bytes from `array[index]` on."""
    np.frombuffer(array[index:], vector.dtype, len(vector))[:] = vector


@primitive
def reinterpret(kind: VectorType, vector: Vector) -> Vector:
    """The same bits, cut into other lanes. Lane 0 holds the lowest."""
    return vector.view(kind.dtype)


@primitive
def with_lane(vector: Vector, lane: int, value: int) -> Vector:
    """The vector with one lane replaced."""
    return np.where(np.arange(len(vector)) == lane, np.array(value).astype(vector.dtype), vector)


@primitive
def shuffle(vector: Vector, pattern: tuple[int, ...] | Vector) -> Vector:
    """`vector[index]` for each index in `pattern`, which is fastest as a constant tuple."""
    return vector[np.asarray(pattern)]


@primitive
def concatenate(low: Vector, high: Vector) -> Vector:
    """One vector of twice the lanes, to `shuffle` from both."""
    return np.concatenate([low, high])


@primitive
def lookup(table: Vector, indices: Vector) -> Vector:
    """A table of 16 bytes read at byte indices below 16. An index of 128 or more gives 0."""
    return np.where(indices.view(np.uint8) < 128, table[indices & 15], 0).astype(table.dtype)


def _holds(mask: Vector) -> Vector:
    return mask if mask.dtype == bool else mask.view(f"i{mask.itemsize}") < 0


@primitive
def select(mask: Any, yes: Any, no: Any) -> Any:
    """`yes` where the mask holds, else `no`, with no branch. A bool chooses between wholes."""
    if isinstance(mask, np.ndarray):
        return np.where(_holds(mask), yes, no)
    return yes if mask else no


@primitive
def bitmask(mask: Vector) -> int:
    """An int whose bit i says whether the mask holds in lane i, for up to 64 lanes."""
    return i64(sum(1 << int(lane) for lane in np.flatnonzero(_holds(mask))))


@helper
def any_lane(mask: Vector) -> bool:
    """Whether the mask holds anywhere."""
    return bitmask(mask) != 0


@primitive
def sum_lanes(vector: Vector) -> int:
    """The lanes' sum, taken in 64 bits."""
    return int(vector.astype(np.int64).sum())


@primitive
def minimum(x: _T, y: _T | int) -> _T:
    """The smaller of two scalars, or of each pair of lanes."""
    return select(x < y, x, y)  # type: ignore[operator]


@primitive
def maximum(x: _T, y: _T | int) -> _T:
    """The larger of two scalars, or of each pair of lanes."""
    return select(x > y, x, y)  # type: ignore[operator]


def _saturated(exact: Vector, dtype: Any) -> Vector:
    return np.clip(exact, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


@primitive
def add_saturated(x: Vector, y: Vector | int) -> Vector:
    """`x + y`, stopping at the ends of the lanes' range."""
    return _saturated(x.astype(object) + y, x.dtype)


@primitive
def subtract_saturated(x: Vector, y: Vector | int) -> Vector:
    """`x - y`, stopping at the ends of the lanes' range."""
    return _saturated(x.astype(object) - y, x.dtype)
