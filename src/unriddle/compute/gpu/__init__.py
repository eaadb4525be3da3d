"""The GPU adapter: the only user of CUDA, which is imported when a GPU is first asked for.

A GPU kernel is an annotated function that does the work of one thread, whose number comes first.
It knows nothing of CUDA, and calls the same helpers as the CPU's kernels, on scalars:

    @gpu_kernel
    def double(thread: int, values: Array[np.uint32]) -> None:
        values[thread] = add_mod(values[thread], values[thread], PRIME)

    gpu = open_gpu()
    values = gpu.upload(array)
    gpu.launch(double, len(array), values)
    array = gpu.download(values)

Threads run in no order, so within a launch none may read what another writes.

`discovery` opens a `card` or the `simulator`. A card takes its kernels from `images`, which has
them in the cache or from `translation`.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import numpy as np

from unriddle._errors import one_of
from unriddle.native.marks import Function
from unriddle.native.signatures import Parameter, parameters
from unriddle.native.vectors import VectorType

DEVICES = ("cpu", "cuda")
BLOCK = 128  # threads; few enough that a kernel with many registers still fills a multiprocessor
ENTRY = "unriddle_entry"

Capability: TypeAlias = tuple[int, int]
"""A card's generation, such as (9, 0)."""

GpuArray: TypeAlias = Any
"""An array in the GPU's memory. It has a `shape`, a `dtype`, and `view(dtype)`."""


class GpuKernel:
    """One thread's work. With `scratch`, its second parameter is an uninitialised local array."""

    def __init__(self, function: Function, scratch: VectorType | None = None) -> None:
        self.function, self.scratch = function, scratch

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """Those that a launch gives."""
        return parameters(self.function)[2 if self.scratch else 1 :]


def gpu_kernel(function: Function) -> GpuKernel:
    """Make a GPU kernel of `function(thread, ...)`."""
    return GpuKernel(function)


def gpu_kernel_with(scratch: VectorType) -> Callable[[Function], GpuKernel]:
    """Make a GPU kernel of `function(thread, scratch, ...)`. Each thread has its own scratch."""
    return lambda function: GpuKernel(function, scratch)


class Gpu(Protocol):
    """A graphics card."""

    @property
    def name(self) -> str:
        """Its model."""

    def require(self, needed: int, job: str) -> None:
        """Refuse `job` if it needs more bytes than the card has free."""

    def empty(self, shape: int | tuple[int, ...], dtype: Any) -> GpuArray:
        """An uninitialised array on the card."""

    def upload(self, array: np.ndarray[Any, Any]) -> GpuArray:
        """A copy of `array` on the card."""

    def download(self, array: GpuArray) -> np.ndarray[Any, Any]:
        """A copy of `array` here, once every launch so far has ended."""

    def launch(self, kernel: GpuKernel, threads: int, *arguments: Any) -> None:
        """Run `kernel` for each thread number below `threads`, after all earlier launches.

        Ctrl-C acts between launches, so one should last a fraction of a second.
        """


def wants_gpu(device: str) -> bool:
    """Whether a solver's `device=`, which this checks, asks for the GPU."""
    return one_of("device", device, DEVICES) == "cuda"


def open_gpu() -> Gpu:
    """The first visible card, or an error that says what is missing. There is no fall-back."""
    from unriddle.compute.gpu import discovery

    return discovery.first_card()
