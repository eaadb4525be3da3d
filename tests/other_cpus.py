"""A pytest plugin that compiles each kernel that the tests use for a second CPU as well.

Many kernels are made at run time, for a rule or a size, so only running the tests finds them all.
docs/contributing.md has the commands.
"""

import tempfile
from functools import cache
from unittest.mock import patch

import pytest

compiled = []


def pytest_addoption(parser):
    parser.addoption("--also-for", required=True, choices=["sse2", "avx2", "avx512", "neon"])


@pytest.fixture(scope="session", autouse=True)
def compiling_twice(pytestconfig):
    from unriddle.native import Kernel, target  # only now: conftest.py sets the switches
    from unriddle.native.compiler import Compilation, functions

    other, compile_here = target.named(pytestconfig.getoption("also_for")), Kernel._compile

    def compile_twice(kernel):
        compile_here(kernel)
        afresh = cache(functions.compiled.__wrapped__)
        with patch.object(target, "CPU", other), patch.object(functions, "compiled", afresh):
            assert Compilation(kernel.function, kernel.floats).machine_code()
        compiled.append(f"{kernel.function.__module__}.{kernel.function.__qualname__}")

    with tempfile.TemporaryDirectory() as empty, pytest.MonkeyPatch.context() as patches:
        patches.setenv("UNRIDDLE_CACHE_DIR", empty)
        patches.setattr(Kernel, "_compile", compile_twice)
        yield


def pytest_terminal_summary(terminalreporter, config):
    ours = [name for name in compiled if name.startswith("unriddle.")]
    terminalreporter.line(
        f"compiled for {config.getoption('also_for')}: {len(ours)} versions of these kernels: "
        + ", ".join(sorted(set(ours)))
    )
