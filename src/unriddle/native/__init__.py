"""Compiling and loading kernels, and the vocabulary that they are written in. Internal.

To write a kernel:  marks, signatures; bits, vectors, atomics, hints, random
To run one:         kernels, which asks cache/ or else compiler/ for code, and hands it to loading/
Under both:         target (the CPU) and exclusive (the lock on LLVM)

Importing this package does not import Numba. docs/architecture.md shows how to write a kernel.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unriddle.native.kernels import Kernel, float_kernel, kernel
    from unriddle.native.marks import helper, subroutine
    from unriddle.native.signatures import U64, Array, Array2D, Array3D, Const, Text
    from unriddle.native.target import CPU, VECTOR_BYTES

__all__ = [
    "CPU",
    "U64",
    "VECTOR_BYTES",
    "Array",
    "Array2D",
    "Array3D",
    "Const",
    "Kernel",
    "Text",
    "float_kernel",
    "helper",
    "kernel",
    "subroutine",
]


def __getattr__(name: str) -> Any:
    """These names load when they are first used, since `translate` needs `loader` and no NumPy."""
    if name not in __all__:
        raise AttributeError(name)
    modules = (
        import_module(f"{__name__}.{m}") for m in ("marks", "signatures", "target", "kernels")
    )
    return next(getattr(module, name) for module in modules if hasattr(module, name))
