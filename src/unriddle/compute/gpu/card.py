"""A card's memory and launches, through numba-cuda or Numba's simulator of it."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.cudadrv.driver import CudaAPIError

from unriddle._errors import LimitExceeded, argument
from unriddle.compute.gpu import GpuArray, GpuKernel
from unriddle.compute.gpu.translation import SIMULATED, launchable
from unriddle.compute.memory import format_size
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native.bits import ceil_div
from unriddle.native.signatures import Group, Parameter, Scalar

# The simulator starts a Python thread for each of the grid's, so its grid stays tiny.
_BLOCK, _MOST_BLOCKS = (2, 2) if SIMULATED else (256, 1 << 20)
_OUT_OF_MEMORY = 2
_QUEUE = 3  # launches: enough that the card never waits for Python, and few that Ctrl-C waits for


class Card:
    """The current CUDA device, as a `Gpu`."""

    def __init__(self) -> None:
        self._queued: deque[Any] = deque()

    def require(self, needed: int, job: str) -> None:
        context = cuda.current_context()
        if dead := getattr(getattr(context, "memory_manager", None), "deallocations", None):
            dead.clear()  # Numba frees arrays lazily
        free = context.get_memory_info().free
        if needed > free:
            raise LimitExceeded(
                f"{job} needs {format_size(needed)} of GPU memory, and {format_size(free)} is "
                f"free; use a larger card, or {argument('device', 'cpu')}"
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
            blocks = min(ceil_div(threads, _BLOCK), _MOST_BLOCKS)
            if len(self._queued) == _QUEUE:
                self._queued.popleft().synchronize()
            stop_if_cancelled()
            if not SIMULATED:
                arguments = tuple(map(_as_annotated, kernel.parameters, arguments))
            launchable(kernel)[blocks, _BLOCK](threads, arguments)
            self._queued.append(cuda.event())
            self._queued[-1].record()


def _as_annotated(parameter: Parameter, value: Any) -> Any:
    """Numba would type an int by its value, and compile another kernel for a seed past 2**63."""
    if isinstance(parameter, Group):
        return parameter.kind(*map(_as_annotated, parameter.members, value))
    if isinstance(parameter, Scalar):
        return np.dtype(parameter.dtype).type(
            value % 2**64 if parameter.dtype == "uint64" else value
        )
    return value


@contextmanager
def _allocating() -> Iterator[None]:
    try:
        yield
    except CudaAPIError as error:
        if error.code != _OUT_OF_MEMORY:
            raise
        raise LimitExceeded("the GPU ran out of memory; is another program using it?") from None
