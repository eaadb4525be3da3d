import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from unriddle.native.loading import elf

MAIN = """
import sys
import steps
from unriddle.native import kernel

@kernel
def answer(x: int) -> int:
    return steps.step(x)

@kernel
def same(x: int) -> int:
    return x

print(same(answer(10)), "compiled" if "numba" in sys.modules else "cached")
"""

STEPS = """
from unriddle.native import helper

SIZE = 1
real = object()  # spelled like the attribute below, and another in each process

@helper
def step(x):
    return x.real + SIZE
"""


@pytest.fixture
def run(tmp_path, python):
    (tmp_path / "main.py").write_text(MAIN)
    (tmp_path / "steps.py").write_text(STEPS)

    def invoke(cache=tmp_path / "cache", **environment):
        outcome = python("-B", tmp_path / "main.py", UNRIDDLE_CACHE_DIR=cache, **environment)
        assert outcome.err == ""
        return outcome.out.strip()

    return invoke


def kernels_in(cache):
    return [file for file in cache.iterdir() if not file.name.startswith("cpu-")]


def test_processes_may_race_to_fill_it_and_then_numba_is_not_imported(run, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        assert {out.split()[0] for out in pool.map(lambda _: run(), range(3))} == {"11"}
    assert run() == "11 cached"
    assert len(kernels_in(tmp_path / "cache")) == 2


def test_damaged_entries_are_rebuilt(run, tmp_path):
    run()
    truncated, flipped = kernels_in(tmp_path / "cache")
    truncated.write_bytes(truncated.read_bytes()[:500])
    data = bytearray(flipped.read_bytes())
    data[200] ^= 1
    flipped.write_bytes(data)
    assert run() == "11 compiled"
    assert run() == "11 cached"
    assert flipped.read_bytes() != data


def test_edits_in_another_file_are_noticed(run, tmp_path):
    steps = tmp_path / "steps.py"
    assert run() == "11 compiled"
    steps.write_text("# Only a comment.\n" + STEPS)
    assert run() == "11 cached"
    steps.write_text(STEPS.replace("+ SIZE", "- SIZE"))
    assert run() == "9 compiled"
    steps.write_text(STEPS.replace("SIZE = 1", "SIZE = 2"))
    assert run() == "12 compiled"
    assert run(UNRIDDLE_BOUNDS_CHECKS=0) == "12 compiled"


def test_a_folder_that_cannot_be_made_only_costs_time(run, tmp_path):
    assert run(cache=tmp_path / "main.py" / "cache") == "11 compiled"


# Root may write anywhere, so the process first gives up that capability.
WITHOUT_OVERRIDE = """
import ctypes
header, sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
assert ctypes.CDLL(None).capget(header, sets) == 0
CAP_DAC_OVERRIDE = 1
sets[0] &= ~(1 << CAP_DAC_OVERRIDE)
assert ctypes.CDLL(None).capset(header, sets) == 0
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs modes and capabilities")
def test_a_locked_folder_only_costs_time(run, tmp_path):
    (tmp_path / "main.py").write_text(WITHOUT_OVERRIDE + MAIN)
    (tmp_path / "locked").mkdir(mode=0o500)
    assert run(cache=tmp_path / "locked") == "11 compiled"
    assert list((tmp_path / "locked").iterdir()) == []


SCATTERED = """
import mmap
from unriddle import kings

def reserve(size):
    return mmap.mmap(-1, size, mmap.MAP_PRIVATE, prot=0)

kings.count(2, kings="any")  # starts the linker, and loads another kernel than those below
gaps_filled = [reserve(4096) for _ in range(5000)]
walls, gaps = zip(*[(reserve((5 << 30) + 4096), reserve(8192)) for _ in range(200)])
for gap in gaps:
    gap.close()
print(kings.count(8))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="lays out the address space")
def test_kernels_load_when_the_free_pages_lie_gigabytes_apart(python):
    for _ in range(2):  # compiling fills the gaps, so the second run is the test
        outcome = python("-c", SCATTERED)
        assert outcome.out == "254977173389319\n", outcome.err


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_is_told_of_compiling_once(run, tmp_path):
    def told():
        reader, terminal = os.openpty()
        environment = os.environ | {"UNRIDDLE_CACHE_DIR": str(tmp_path / "cache")}
        subprocess.run([sys.executable, tmp_path / "main.py"], stderr=terminal, env=environment)
        os.write(terminal, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(reader, 1000)
        os.close(reader), os.close(terminal)
        return shown.count(b"compiling")

    assert (told(), told()) == (1, 0)


@pytest.mark.skipif(not elf.IS_NATIVE, reason="elsewhere LLVM's linker loads the kernels")
def test_a_warm_start_does_without_llvm(run, tmp_path):
    run()
    with (tmp_path / "main.py").open("a") as main:
        main.write("print('llvmlite.binding' in sys.modules)")
    assert run().split() == ["11", "cached", "False"]


def test_llvms_linker_loads_the_same_code(run, tmp_path):
    run()
    choice = "from unriddle.native.loading import elf\nelf.IS_NATIVE = False\n"
    (tmp_path / "main.py").write_text(choice + MAIN)
    assert run() == "11 cached"
