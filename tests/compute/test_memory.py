import os

import numpy as np
import pytest

from unriddle import InputError, LimitExceeded
from unriddle.compute import machine, memory


@pytest.mark.parametrize(
    ("text", "size"), [("4096", 4096), ("512M", 512 << 20), ("1.5 GiB", 3 << 29), ("2gb", 2 << 30)]
)
def test_sizes_are_read(text, size):
    assert memory.budget(text) == size


@pytest.mark.parametrize("wrong", ["", "lots", "-1G", "0", "1e999", "9" * 5000, 0, 1.5])
def test_other_sizes_are_refused(wrong):
    with pytest.raises(InputError, match="memory must be"):
        memory.budget(wrong)


def test_a_refusal_gives_both_figures():
    memory.require(1 << 20, "this", "1M")
    with pytest.raises(LimitExceeded, match=r"this needs 3\.0 MiB of memory, and 1\.0 MiB is"):
        memory.require(3 << 20, "this", "1M")
    with pytest.raises(LimitExceeded, match=r"needs about 10\^5000 bytes .* is free"):
        memory.require(10**5000, "this")


def test_arrays_are_aligned_and_zero():
    for shape in (0, 5, (3, 7)):
        array = memory.allocate(shape, np.uint32)
        np.testing.assert_array_equal(array, np.zeros(shape, np.uint32), strict=True)
        assert not array.size or array.ctypes.data % 64 == 0


def test_a_failed_allocation_is_a_limit():
    for size in (2**60, 2**70):
        with pytest.raises(LimitExceeded):
            memory.allocate(size, np.uint8)
    with pytest.raises(LimitExceeded):
        memory.out_of_memory_is_a_limit(bytearray)(2**60)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/outer/inner",
            {
                "outer/inner/memory.max": "max",
                "outer/inner/memory.current": "1",
                "outer/memory.max": "9000",
                "outer/memory.current": "5000",
                "outer/memory.stat": "anon 1\ninactive_file 1000",
                "outer/inner/cpu.max": "max 100000",
                "outer/cpu.max": "50000 100000",
            },
        ),
        (
            "4:memory:/job\n2:cpu,cpuacct:/job",
            {
                "memory/job/memory.limit_in_bytes": "9000",
                "memory/job/memory.usage_in_bytes": "4000",
                "cpu/job/cpu.cfs_quota_us": "100000",
                "cpu/job/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_cgroup_limits_count(tmp_path, monkeypatch, membership, files):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(machine, "_cpu_quotas", machine._cpu_quotas.__wrapped__)
    assert (machine.free_memory(), machine.usable_cores()) == (5000, 1)


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
def test_resource_limits_count(python):
    code = """
import resource
from unriddle.compute.machine import free_memory
resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))
print(free_memory())
"""
    assert 0 < int(python("-c", code).out) < 1 << 29
