"""A card's memory and launches, through CUDA's driver. A cached kernel needs no compiler."""

import ctypes
import functools
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from math import prod
from typing import Any

import numpy as np
from cuda.bindings import driver

from unriddle._errors import LimitExceeded, argument
from unriddle.compute.gpu import BLOCK, ENTRY, GpuKernel, images
from unriddle.compute.memory import format_size
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native.bits import ceil_div
from unriddle.native.signatures import Buffer, Group, Parameter

_QUEUE = 8  # launches: enough that the card never waits for Python, and few that Ctrl-C waits for
_DEFAULT_STREAM = 0


class _Allocation:
    """Memory on the card, which is freed with this object."""

    def __init__(self, size: int) -> None:
        self.address = int(_call(driver.cuMemAlloc, max(1, size))[0])
        weakref.finalize(self, _free, self.address).atexit = False


@dataclass(frozen=True)
class CardArray:
    """A contiguous array on the card."""

    memory: _Allocation
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def view(self, dtype: Any) -> "CardArray":
        *rows, length = self.shape
        length = length * self.dtype.itemsize // np.dtype(dtype).itemsize
        return CardArray(self.memory, (*rows, length), np.dtype(dtype))


class Card:
    """The first CUDA device, as a `Gpu`. Any thread may use it."""

    @property
    def name(self) -> str:
        return _call(driver.cuDeviceGetName, 256, _device())[0].partition(b"\0")[0].decode()

    def require(self, needed: int, job: str) -> None:
        free, _ = _call(driver.cuMemGetInfo)
        if needed > free:
            raise LimitExceeded(
                f"{job} needs {format_size(needed)} of GPU memory, and {format_size(free)} is "
                f"free; use a larger card, or {argument('device', 'cpu')}"
            )

    def empty(self, shape: int | tuple[int, ...], dtype: Any) -> CardArray:
        shape = shape if isinstance(shape, tuple) else (shape,)
        dtype = np.dtype(dtype)
        return CardArray(_Allocation(prod(shape) * dtype.itemsize), shape, dtype)

    def upload(self, array: np.ndarray[Any, Any]) -> CardArray:
        array, there = np.ascontiguousarray(array), self.empty(array.shape, array.dtype)
        _call(driver.cuMemcpyHtoD, there.memory.address, array.ctypes.data, array.nbytes)
        return there

    def download(self, array: CardArray) -> np.ndarray[Any, Any]:
        here = np.empty(array.shape, array.dtype)
        _call(driver.cuMemcpyDtoH, here.ctypes.data, array.memory.address, here.nbytes)
        return here

    def launch(self, kernel: GpuKernel, threads: int, *arguments: Any) -> None:
        if threads <= 0:
            return
        function, words = _function(kernel), (threads, *_words(kernel.parameters, arguments))
        event = _free_event()
        stop_if_cancelled()
        grid, block = (ceil_div(threads, BLOCK), 1, 1), (BLOCK, 1, 1)
        typed = words, (ctypes.c_ulonglong,) * len(words)
        _call(driver.cuLaunchKernel, function, *grid, *block, 0, _DEFAULT_STREAM, typed, 0)
        _call(driver.cuEventRecord, event, _DEFAULT_STREAM)


def _free_event() -> Any:
    """An event to follow the next launch, once the queue has room for that."""
    event = next(_events())
    _call(driver.cuEventSynchronize, event)  # at once, if it has never been recorded
    return event


@functools.cache
def _events() -> Iterator[Any]:
    untimed = driver.CUevent_flags.CU_EVENT_DISABLE_TIMING
    return cycle([_call(driver.cuEventCreate, untimed)[0] for _ in range(_QUEUE)])


def _words(parameters: tuple[Parameter, ...], values: tuple[Any, ...]) -> Iterator[int]:
    """Arguments as an entry takes them: a word for a scalar, and an array's address and shape."""
    for parameter, value in zip(parameters, values, strict=True):
        if isinstance(parameter, Group):
            yield from _words(parameter.members, value)
        elif not isinstance(parameter, Buffer):
            yield int(value) % 2**64
        elif value.dtype == parameter.dtype and len(value.shape) == parameter.dimensions:
            yield from (value.memory.address, *map(int, value.shape))
        else:
            raise TypeError(f"{parameter.name} cannot be {value.dtype} of shape {value.shape}")


@functools.cache
def _function(kernel: GpuKernel) -> Any:
    attribute = driver.CUdevice_attribute
    (major,), (minor,) = (
        _call(driver.cuDeviceGetAttribute, part, _device())
        for part in (
            attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
        )
    )
    (module,) = _call(driver.cuModuleLoadData, images.image(kernel, (major, minor)) + b"\0")
    return _call(driver.cuModuleGetFunction, module, ENTRY.encode())[0]


def _free(address: int) -> None:
    """This waits for the launches so far. After an error on the card it fails, which is no news."""
    driver.cuCtxSetCurrent(_context())
    driver.cuMemFree(address)


@functools.cache
def _device() -> Any:
    _checked(driver.cuInit(0))
    return _checked(driver.cuDeviceGet(0))[0]


@functools.cache
def _context() -> Any:
    return _checked(driver.cuDevicePrimaryCtxRetain(_device()))[0]


def _call(function: Any, *arguments: Any) -> list[Any]:
    """What a function of the driver gives. Each thread has to name its context."""
    _checked(driver.cuCtxSetCurrent(_context()))
    return _checked(function(*arguments))


def _checked(answer: tuple[Any, ...]) -> list[Any]:
    status, *results = answer
    if status == driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY:
        raise LimitExceeded("the GPU ran out of memory; is another program using it?")
    if status != driver.CUresult.CUDA_SUCCESS:
        raise LimitExceeded(f"the GPU failed with {status.name}; check nvidia-smi")
    return results
