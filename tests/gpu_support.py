"""GPU kernels compiled for the CPU.

The simulator interprets them, so it is slow, and its integers are Python's. `CompiledOnCpu` gives
them Numba's own integer types and enough speed for larger inputs.
"""

import functools
from typing import NamedTuple

from unriddle.compute.gpu.simulator import Simulator
from unriddle.native import helper, kernel
from unriddle.native.hints import scratch


class CompiledOnCpu(Simulator):
    """A `Gpu` that runs the threads one by one, last first, as a CPU kernel."""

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
