"""Compiling and loading kernels, and the vocabulary that they are written in. Internal.

To write a kernel:  marks, signatures; bits, vectors, atomics, hints, random
To run one:         kernels, which asks cache/ or else compiler/ for code, and hands it to loader
Under both:         target (the CPU) and exclusive (the lock on LLVM)

Importing this package does not import Numba. docs/architecture.md shows how to write a kernel.
"""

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
