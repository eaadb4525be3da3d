"""What a benchmark ran on, to be printed beside its figures."""

import platform
from importlib.metadata import version
from typing import Any

import unriddle
from unriddle.compute.machine import usable_cores
from unriddle.native import CPU, VECTOR_BYTES
from unriddle.native.target import BOUNDS_CHECKS


def describe() -> dict[str, Any]:
    versions = {"unriddle": unriddle.__version__, "python": platform.python_version()}
    return {
        "cpu": f"{platform.machine()} {CPU.name}",
        "cores": usable_cores(),
        "vector_bits": 8 * VECTOR_BYTES,
        "bounds_checks": BOUNDS_CHECKS,
        "versions": versions | {name: version(name) for name in ("numpy", "numba", "llvmlite")},
    }
