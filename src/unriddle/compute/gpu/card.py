"""A card's memory and launches, through numba-cuda or Numba's simulator of it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.cudadrv.driver import CudaAPIError

from unriddle._errors import LimitExceeded
from unriddle.compute.gpu import GpuArray, GpuKernel
from unriddle.compute.gpu.translation import SIMULATED, launchable
from unriddle.compute.memory import format_size
from unriddle.compute.threads import stop_if_cancelled

# The simulator starts a Python thread for each of the grid's, so its grid stays tiny.
_BLOCK, _MOST_BLOCKS = (2, 2) if SIMULATED else (256, 1 << 20)
_OUT_OF_MEMORY = 2


class Card:
    """The current CUDA device, as a `Gpu`."""

    def require(self, needed: int, job: str) -> None:
        if not SIMULATED:
            cuda.current_context().deallocations.clear()  # Numba frees dead arrays lazily
        free = cuda.current_context().get_memory_info().free
        if needed > free:
            raise LimitExceeded(
                f"{job} needs {format_size(needed)} of GPU memory, and {format_size(free)} is "
                "free; use a larger card, or --device cpu"
            )

    def empty(self, shape: int | tuple[int, ...], dtype: Any) -> GpuArray:
        with _allocating():
            return cuda.device_array(shape, dtype)

    def upload(self, array: np.ndarray[Any, Any]) -> GpuArray:
        with _allocating():  # the simulator would share the array, not copy it
            return cuda.to_device(array.copy() if SIMULATED else np.ascontiguousarray(array))

    def download(self, array: GpuArray) -> np.ndarray[Any, Any]:
        return array.copy_to_host()

    def launch(self, kernel: GpuKernel, threads: int, *arguments: Any) -> None:
        if threads > 0:
            blocks = min(math.ceil(threads / _BLOCK), _MOST_BLOCKS)
            entry = launchable(kernel)[blocks, _BLOCK]
            cuda.synchronize()  # on the last launch only, so that no queue outlasts Ctrl-C
            stop_if_cancelled()
            entry(threads, arguments)


@contextmanager
def _allocating() -> Iterator[None]:
    try:
        yield
    except CudaAPIError as error:
        if error.code != _OUT_OF_MEMORY:
            raise
        raise LimitExceeded("the GPU ran out of memory; is another program using it?") from None
