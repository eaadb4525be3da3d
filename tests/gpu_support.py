"""Two more checks on GPU kernels that need no card.

The simulator interprets them, so it is slow, and its integers are Python's. `CompiledOnCpu` gives
them Numba's own integer types and enough speed for larger inputs. `ptx` runs the CUDA compiler.
"""

import functools
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import numpy as np

from unriddle.native import helper, kernel
from unriddle.native.hints import scratch
from unriddle.native.signatures import Buffer, Scalar


class CompiledOnCpu:
    """A `Gpu` that runs the threads one by one, last first, as a CPU kernel."""

    def require(self, needed, job):
        pass

    def empty(self, shape, dtype):
        return np.full(shape, 0x55, dtype)

    def upload(self, array):
        return array.copy()

    download = upload

    def launch(self, gpu_kernel, threads, *arguments):
        _loop(gpu_kernel)(threads, arguments)


@functools.cache
def _loop(gpu_kernel):
    work, kind = helper(gpu_kernel.function), gpu_kernel.scratch
    hints = gpu_kernel.function.__annotations__
    fields = [(p.name, hints[p.name]) for p in gpu_kernel.parameters]
    Arguments = NamedTuple("Arguments", fields)

    def run(threads: int, arguments: Arguments) -> None:
        for thread in range(threads - 1, -1, -1):
            work(thread, *arguments[:])

    def run_with_scratch(threads: int, arguments: Arguments) -> None:
        array = scratch(kind)
        for thread in range(threads - 1, -1, -1):
            work(thread, array, *arguments[:])

    return kernel(run_with_scratch if kind else run)


def ptx(gpu_kernel, capability=(9, 0)):
    """The kernel's PTX. It needs the extra `gpu`, with the simulator off."""
    from numba import cuda, from_dtype, types

    from unriddle.compute.gpu.translation import launchable

    def numba_type(parameter):
        if isinstance(parameter, Scalar):
            return from_dtype(np.dtype(parameter.dtype))
        if isinstance(parameter, Buffer):
            return types.Array(from_dtype(np.dtype(parameter.dtype)), parameter.dimensions, "C")
        return types.BaseTuple.from_types(list(map(numba_type, parameter.members)), parameter.kind)

    arguments = types.BaseTuple.from_types(list(map(numba_type, gpu_kernel.parameters)))
    card = SimpleNamespace(compute_capability=capability)
    with mock.patch("numba.cuda.dispatcher.get_current_device", lambda: card):
        entry = launchable(gpu_kernel).py_func
        return cuda.compile_ptx(entry, (types.int64, arguments), cc=capability)[0]
