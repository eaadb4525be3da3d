"""A stand-in for a card, which runs a kernel's threads one by one, in plain Python."""

from typing import Any

import numpy as np

from unriddle.compute.gpu import GpuKernel
from unriddle.compute.threads import stop_if_cancelled


class Simulator:
    """A `Gpu` whose arrays are NumPy's."""

    name = "the simulator"

    def require(self, needed: int, job: str) -> None:
        pass

    def empty(self, shape: int | tuple[int, ...], dtype: Any) -> np.ndarray[Any, Any]:
        return np.full(shape, 0x55, dtype)  # not zeros, on which a kernel might come to rely

    def upload(self, array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        return array.copy()

    download = upload

    def launch(self, kernel: GpuKernel, threads: int, *arguments: Any) -> None:
        if kind := kernel.scratch:
            arguments = (self.empty(kind.lanes, kind.dtype), *arguments)
        with np.errstate(over="ignore"):  # wrapping around is meant, as on a card
            for thread in reversed(range(threads)):
                stop_if_cancelled()
                kernel.function(thread, *arguments)
