"""From a GPU kernel and the helpers that it reaches to a card's machine code, through numba-cuda.

Each function is copied with its names bound anew: a helper to its device function, and a primitive
to its stand-in below. The source is not touched, and nothing is registered with the compiler, so
another CUDA compiler for plain functions would need only this file changed.
"""

import functools
import re
from types import CellType, FunctionType
from typing import Any

import numpy as np
from cuda.bindings import nvrtc
from cuda.core import Program, ProgramOptions
from cuda.pathfinder import DynamicLibNotFoundError
from numba import cuda, types
from numba.cuda.np.numpy_support import carray

from unriddle._errors import InputError
from unriddle.compute.gpu import BLOCK, ENTRY, Capability, GpuKernel
from unriddle.native import bits, hints, vectors
from unriddle.native.marks import ROLES, Function
from unriddle.native.signatures import Buffer, Group, Parameter

vars(np).setdefault("row_stack", np.vstack)  # NumPy 2.5 dropped it, and numba-cuda still names it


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


def machine_code(kernel: GpuKernel, capability: Capability) -> bytes:
    """For a card that the compiler does not know, an older one's PTX, which the driver finishes."""
    try:
        known = [divmod(number, 10) for number in nvrtc.nvrtcGetSupportedArchs()[1]]
    except DynamicLibNotFoundError:
        raise InputError(
            "CUDA's compiler is missing: install unriddle with its extra, `gpu`"
        ) from None
    if capability < min(known):
        has, needs = (f"{major}.{minor}" for major, minor in (capability, min(known)))
        raise InputError(
            f"the GPU has compute capability {has}, and the installed CUDA compiler needs {needs} "
            "or later; use a newer card, or the CPU"
        )
    if capability not in known:
        return ptx(kernel, max(older for older in known if older < capability)).encode()
    # Not left to the driver, which refuses the PTX of a later release of CUDA than its own.
    options = ProgramOptions(arch="sm_{}{}".format(*capability))
    return bytes(Program(ptx(kernel, capability), "ptx", options).compile("cubin").code)


def ptx(kernel: GpuKernel, capability: Capability) -> str:
    """The kernel's listing. Its `ENTRY` takes the number of threads, and then the arguments."""
    entry, signature = _entry(kernel)
    listing: str = cuda.compile_ptx(entry, signature, cc=capability, launch_bounds=BLOCK)[0]
    (mangled,) = re.findall(r"\.entry (\w+)", listing)
    return listing.replace(mangled, ENTRY)


def _entry(kernel: GpuKernel) -> tuple[Function, tuple[Any, ...]]:
    """A function of 64-bit words that builds the kernel's arguments from them, and their types."""
    scope: dict[str, Any] = {
        "cuda": cuda,
        "np": np,
        "carray": carray,
        "work": _on_device(kernel.function),
    }
    words = {"threads": types.int64}

    def word(kind: Any) -> str:
        words[name := f"word{len(words)}"] = kind
        return name

    def built(parameter: Parameter) -> str:
        if isinstance(parameter, Group):
            scope[kind := f"Group{len(scope)}"] = parameter.kind
            return f"{kind}({', '.join(map(built, parameter.members))})"
        if isinstance(parameter, Buffer):
            address = word(types.CPointer(getattr(types, parameter.dtype)))
            shape = "".join(f"{word(types.int64)}, " for _ in range(parameter.dimensions))
            return f"carray({address}, ({shape}))"
        if parameter.dtype == "bool":
            return f"{word(types.int64)} != 0"
        return word({"int64": types.int64, "uint64": types.uint64}[parameter.dtype])

    arguments = list(map(built, kernel.parameters))
    if scratch := kernel.scratch:
        arguments.insert(0, f"cuda.local.array({scratch.lanes}, np.{scratch.dtype})")
    source = f"""
def entry({", ".join(words)}):
    thread = np.int64(cuda.blockIdx.x) * {BLOCK} + np.int64(cuda.threadIdx.x)
    if thread < threads:
        work(thread, {", ".join(arguments)})
"""
    exec(source, scope)
    return scope["entry"], tuple(words.values())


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
