import ctypes
import pkgutil
import re
import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import MagicMock, patch

import numpy as np
import pytest

import unriddle
from unriddle import InputError, LimitExceeded
from unriddle.automata.grids.cuda_strips import strip_kernel
from unriddle.automata.rules import Rule
from unriddle.compute.gpu import (
    ENTRY,
    GpuKernel,
    discovery,
    gpu_kernel,
    gpu_kernel_with,
    images,
    open_gpu,
)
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


@pytest.fixture(params=["plain", "compiled"])
def gpu(request):
    if request.param == "compiled":
        request.getfixturevalue("compiled_gpu")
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


@pytest.fixture
def driver(monkeypatch):
    """A mock of CUDA's driver. Its `card` is a fresh copy of that module, which calls it."""
    driver, package = MagicMock(), MagicMock()
    package.driver, success = driver, driver.CUresult.CUDA_SUCCESS
    monkeypatch.setitem(sys.modules, "cuda.bindings", package)
    spec = find_spec("unriddle.compute.gpu.card")
    driver.card = module_from_spec(spec)
    spec.loader.exec_module(driver.card)
    for name in re.findall(r"driver\.(cu\w+)", Path(spec.origin).read_text(encoding="utf-8")):
        getattr(driver, name).return_value = success, 9
    monkeypatch.setattr(images, "image", lambda kernel, capability: b"code")
    return driver


def test_a_launch_passes_a_word_for_each_scalar_address_and_length(driver):
    card = driver.card.Card()
    driver.cuMemAlloc.return_value = driver.CUresult.CUDA_SUCCESS, 4096
    card.launch(fill, 300, Job(card.empty((300, 8), np.int32).view(np.int64), -1))
    _, *dimensions, _, _, (words, _), _ = driver.cuLaunchKernel.call_args.args
    assert (dimensions, words) == ([3, 1, 1, 128, 1, 1], (300, 4096, 300, 4, 2**64 - 1))
    driver.cuMemFree.assert_called_once_with(4096)
    with pytest.raises(TypeError, match=r"job\.out cannot be int32"):
        card.launch(fill, 300, Job(card.empty((300, 4), np.int32), 0))


def test_a_cards_failures_are_limits(driver):
    card, statuses = driver.card.Card(), driver.CUresult
    driver.cuMemGetInfo.return_value = statuses.CUDA_SUCCESS, 1 << 30, 4 << 30
    card.require(1 << 30, "this")
    with pytest.raises(LimitExceeded, match=r"needs 2\.0 GiB of GPU memory, and 1\.0 GiB is free"):
        card.require(2 << 30, "this")
    driver.cuMemAlloc.return_value = statuses.CUDA_ERROR_OUT_OF_MEMORY, None
    with pytest.raises(LimitExceeded, match="ran out of memory"):
        card.empty(5, np.uint8)
    driver.cuMemAlloc.return_value = SimpleNamespace(name="CUDA_ERROR_ECC_UNCORRECTABLE"), None
    with pytest.raises(LimitExceeded, match="failed with CUDA_ERROR_ECC_UNCORRECTABLE"):
        card.empty(5, np.uint8)


def test_a_kernel_is_compiled_once_for_each_kind_of_card(monkeypatch, tmp_path):
    compiler = MagicMock(side_effect=[b"a", b"b", b"c", b"d", b"e"])
    monkeypatch.setenv("UNRIDDLE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(images, "_compiled", compiler)
    life, highlife = (strip_kernel(Rule(births, (2, 3)), 8) for births in [(3,), (3, 6)])
    wanted = [(life, (9, 0)), (life, (8, 6)), (highlife, (9, 0))]
    assert [images.image(*each) for each in 2 * wanted] == 2 * [b"a", b"b", b"c"]
    for entry in tmp_path.glob("gpu-*"):
        entry.write_bytes(entry.read_bytes()[:-1])
    assert images.image(life, (9, 0)) == b"d"
    monkeypatch.setattr(images, "_toolchain", lambda: "another")
    assert images.image(life, (9, 0)) == b"e"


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
    kernels = {value for group in groups for value in group if isinstance(value, GpuKernel)}
    return kernels | {strip_kernel(Rule((0,), (0, 1, 2, 3)), depth) for depth in (1, 8)}


def compile_everything():
    """It needs no card, but Numba must not have seen the simulator's switch."""
    from unriddle.compute.gpu import translation

    card = SimpleNamespace(compute_capability=(9, 0))
    patch("numba.cuda.dispatcher.get_current_device", lambda: card).start()
    for kernel in every_gpu_kernel():
        listing = translation.ptx(kernel, (9, 0))
        assert f".entry {ENTRY}(" in listing, kernel.function
        assert "cvt.rn.f64" not in listing and ".local" not in listing, kernel.function
    assert translation.machine_code(fill, (8, 0)).startswith(b"\x7fELF")
    assert b".target sm_90" in translation.machine_code(fill, (9, 9))
    assert b".target sm_1" in translation.machine_code(fill, (99, 0))
    with pytest.raises(InputError, match=r"capability 3\.5, and .* needs \d\.\d or later"):
        translation.machine_code(fill, (3, 5))


@pytest.mark.skipif(find_spec("numba_cuda") is None, reason="needs the extra `gpu`")
def test_the_cuda_compiler_takes_every_kernel_and_every_card_that_it_can(python, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    code = "from tests.compute.test_gpu import compile_everything; compile_everything()"
    outcome = python("-c", code, NUMBA_ENABLE_CUDASIM=0)
    assert outcome.status == 0, outcome.err
