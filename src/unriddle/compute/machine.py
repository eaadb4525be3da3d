"""What this process may use of the machine: its cores and its memory."""

import functools
import os
import sys
from collections.abc import Iterator
from math import ceil
from pathlib import Path, PurePosixPath

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def usable_cores() -> int:
    """The cores in this process's affinity mask, or its cgroup's share of them if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_cpu_quotas()])


def free_memory() -> int:
    """The bytes that the machine, the cgroup and the resource limits all still allow."""
    import psutil

    allowances = [psutil.virtual_memory().available, *_cgroup_memory()]
    if sys.platform != "win32":
        import resource

        used = psutil.Process().memory_info()
        in_use = {resource.RLIMIT_AS: used.vms, resource.RLIMIT_DATA: getattr(used, "data", 0)}
        for kind, taken in in_use.items():
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                allowances.append(limit - taken)
    return max(0, min(allowances))


@functools.cache
def _cpu_quotas() -> list[int]:
    shares = [_words(group / "cpu.max") for group in _groups("")]
    for group in _groups("cpu"):
        shares.append(_words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us"))
    return [ceil(int(s[0]) / int(s[1])) for s in shares if len(s) == 2 and s[0].isdigit()]


def _cgroup_memory() -> Iterator[int]:
    versions = (
        ("", "memory.max", "memory.current", "inactive_file"),
        ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
    )
    for controller, limit_file, usage_file, reclaimable in versions:
        for group in _groups(controller):
            limit, usage = _words(group / limit_file), _words(group / usage_file)
            if limit and usage and limit[0].isdigit():
                words = _words(group / "memory.stat")
                statistics = dict(zip(words[::2], words[1::2], strict=False))
                yield int(limit[0]) - int(usage[0]) + int(statistics.get(reclaimable, 0))


def _groups(controller: str) -> Iterator[Path]:
    """This process's cgroup and its ancestors. Version 2 has one tree, whose controller is ""."""
    for membership in _words(_MEMBERSHIP):
        fields = membership.split(":", 2)
        if len(fields) == 3 and controller in fields[1].split(","):
            inner = PurePosixPath(fields[2].lstrip("/"))
            yield from (_CGROUPS / controller / folder for folder in (inner, *inner.parents))


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except (OSError, ValueError):
        return []
