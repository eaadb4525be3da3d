import ctypes
import pkgutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

import unriddle
from unriddle import InputError, LimitExceeded
from unriddle.compute.gpu import GpuKernel, discovery, gpu_kernel, gpu_kernel_with, open_gpu
from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import (
    bit_length,
    i8,
    i16,
    i32,
    i64,
    mul_high,
    popcount,
    reverse_bits,
    trailing_zeros,
    u8,
    u16,
    u32,
)
from unriddle.native.hints import unlikely
from unriddle.native.random import split
from unriddle.native.vectors import VectorType, maximum, minimum, select


class Job(NamedTuple):
    out: Array2D[np.int64]
    seed: int


@helper
def tricks(x, by):
    return (
        (u8(x) ^ u16(x) ^ u32(x)) + i8(x) + i16(x) + i32(x),
        popcount(x) + 100 * trailing_zeros(x) + 10_000 * bit_length(x),
        i64(reverse_bits(x)) ^ i64(mul_high(x, x)),
        select(unlikely(x < 0), minimum(x, by), maximum(x, by)),
    )


@gpu_kernel
def fill(thread: int, job: Job) -> None:
    x = i64(split(job.seed, thread)) if thread else 0
    for column, value in enumerate(tricks(x, thread)):
        job.out[thread, column] = value


@gpu_kernel_with(VectorType(np.int64, 3))
def reverse_threes(thread: int, scratch: Array[np.int64], values: Array[np.int64]) -> None:
    for i in range(3):
        scratch[i] = values[3 * thread + i]
    for i in range(3):
        values[3 * thread + i] = scratch[2 - i]


@pytest.fixture(params=["card or simulator", "compiled on the cpu"])
def gpu(request):
    if request.param == "compiled on the cpu":
        request.getfixturevalue("gpu_on_cpu")
    return open_gpu()


def test_helpers_and_primitives_give_what_python_gives(gpu):
    out = gpu.empty((21, 4), np.int64)
    gpu.launch(fill, 21, Job(out, 5))
    expected = [list(tricks(i64(split(5, n)) if n else 0, n)) for n in range(21)]
    assert gpu.download(out).tolist() == expected


def test_each_thread_has_its_scratch_and_an_upload_is_a_copy(gpu):
    here = np.arange(30)
    there = gpu.upload(here)
    gpu.launch(reverse_threes, 10, there)
    gpu.launch(reverse_threes, 0, there)
    assert gpu.download(there).tolist() == here.reshape(10, 3)[:, ::-1].ravel().tolist()
    assert here.tolist() == list(range(30))


def test_a_cards_arguments_have_their_annotated_types():
    from unriddle.compute.gpu.card import _as_annotated

    job = _as_annotated(fill.parameters[0], ("array", 5))
    assert (job, type(job), type(job.seed)) == (("array", 5), Job, np.int64)


def test_too_little_memory_gives_both_figures(monkeypatch):
    from numba import cuda

    context = type(cuda.current_context())
    monkeypatch.setattr(context, "get_memory_info", lambda _: SimpleNamespace(free=1 << 30))
    open_gpu().require(1 << 30, "this")
    with pytest.raises(LimitExceeded, match=r"needs 2\.0 GiB of GPU memory, and 1\.0 GiB is free"):
        open_gpu().require(2 << 30, "this")


@pytest.mark.parametrize(
    ("status", "message"),
    [(None, "no NVIDIA driver"), (100, "sees no GPU"), (803, "error 803"), (0, "its extra, `gpu`")],
)
def test_what_is_missing_is_named(monkeypatch, status, message):
    def driver(name):
        if status is None:
            raise OSError(name)
        return SimpleNamespace(cuInit=lambda flags: status)

    monkeypatch.delenv("NUMBA_ENABLE_CUDASIM", raising=False)
    monkeypatch.setattr(ctypes, "CDLL", driver)
    monkeypatch.setattr(discovery, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=message):
        open_gpu()


def every_gpu_kernel():
    """Those above, and those in the modules of unriddle that have `cuda` in their names."""
    found = pkgutil.walk_packages(unriddle.__path__, "unriddle.")
    scopes = [globals(), *(vars(import_module(m.name)) for m in found if "cuda" in m.name)]
    groups = (v if isinstance(v, tuple) else (v,) for scope in scopes for v in scope.values())
    return {value for group in groups for value in group if isinstance(value, GpuKernel)}


@pytest.mark.skipif(find_spec("numba_cuda") is None, reason="needs the extra `gpu`")
def test_the_cuda_compiler_takes_every_kernel_without_floats(python):
    code = """
from tests.compute.test_gpu import every_gpu_kernel
from tests.gpu_support import ptx
for kernel in every_gpu_kernel():
    listing = ptx(kernel)
    assert ".entry" in listing and "cvt.rn.f64" not in listing, kernel.function
"""
    outcome = python("-c", code, NUMBA_ENABLE_CUDASIM=0, PYTHONPATH=Path(__file__).parents[2])
    assert outcome.status == 0, outcome.err
