"""From a GPU kernel and the helpers that it reaches to CUDA functions.

Each function is copied with its names bound anew: a helper to its device function, and a primitive
to its stand-in below. The source is not touched, and nothing is registered with the compiler, so
another CUDA compiler for plain functions would need only this file and `card` changed.
"""

import functools
import warnings
from types import CellType, FunctionType
from typing import Any

import numpy as np
from numba import config, cuda

from unriddle.compute.gpu import GpuKernel
from unriddle.native import bits, hints, vectors
from unriddle.native.marks import ROLES, Function

SIMULATED = bool(config.ENABLE_CUDASIM)

# Small jobs are small on purpose.
warnings.filterwarnings("ignore", message=r".*Grid size \d+ will likely result in GPU under-")


def _trailing_zeros(x: int) -> int:
    return cuda.ffs(np.uint64(x)) - 1 if x else 64


_PRIMITIVES: dict[Function, Function] = {
    bits.u8: lambda x: np.uint8(x),
    bits.u16: lambda x: np.uint16(x),
    bits.u32: lambda x: np.uint32(x),
    bits.u64: lambda x: np.uint64(x),
    bits.i8: lambda x: np.int8(x),
    bits.i16: lambda x: np.int16(x),
    bits.i32: lambda x: np.int32(x),
    bits.i64: lambda x: np.int64(x),
    bits.popcount: lambda x: np.int64(cuda.popc(np.uint64(x))),
    bits.trailing_zeros: _trailing_zeros,
    bits.bit_length: lambda x: 64 - np.int64(cuda.clz(np.uint64(x))),
    bits.reverse_bits: lambda x: cuda.brev(np.uint64(x)),
    bits.mul_high: lambda x, y: np.uint64(cuda.libdevice.umul64hi(np.int64(x), np.int64(y))),
    vectors.select: lambda condition, yes, no: yes if condition else no,
    vectors.minimum: lambda x, y: min(x, y),
    vectors.maximum: lambda x, y: max(x, y),
    hints.unlikely: lambda condition: condition,
}


@functools.cache
def launchable(kernel: GpuKernel) -> Any:
    """A CUDA kernel `(threads, arguments)` whose grid, of any size, runs every thread's work."""
    work = _simulated(kernel.function) if SIMULATED else _on_device(kernel.function)

    def run(threads: int, arguments: tuple[Any, ...]) -> None:
        thread = cuda.grid(1)
        while thread < threads:  # a `range` would cost every thread a 64-bit division
            work(thread, *arguments)
            thread += cuda.gridsize(1)

    if kernel.scratch is None:
        return cuda.jit(run)
    length, element = kernel.scratch.lanes, kernel.scratch.dtype.type

    def run_with_scratch(threads: int, arguments: tuple[Any, ...]) -> None:
        thread, scratch = cuda.grid(1), cuda.local.array(length, element)
        while thread < threads:
            work(thread, scratch, *arguments)
            thread += cuda.gridsize(1)

    return cuda.jit(run_with_scratch)


def _simulated(function: Function) -> Function:
    """Helpers and primitives are plain Python already. Wrapping around is meant, as on a card."""
    return np.errstate(over="ignore")(function)


@functools.cache
def _on_device(function: Function) -> Any:
    if ROLES.get(function) == "primitive":
        if function not in _PRIMITIVES:
            raise TypeError(f"a GPU kernel cannot call {function.__name__}")
        return cuda.jit(device=True, forceinline=True)(_PRIMITIVES[function])
    names = [name for name in function.__code__.co_names if name in function.__globals__]
    scope = function.__globals__ | {name: _bound(function.__globals__[name]) for name in names}
    cells = tuple(CellType(_bound(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, scope, function.__name__, None, cells)
    return cuda.jit(device=True, forceinline=ROLES.get(function) != "subroutine")(copy)


def _bound(value: Any) -> Any:
    return _on_device(value) if isinstance(value, FunctionType) and value in ROLES else value
