"""A kernel's code for one kind of card, from the cache or else from the compiler."""

import functools
import zlib
from importlib.metadata import distributions
from pathlib import Path

from unriddle.compute.gpu import BLOCK, Capability, GpuKernel
from unriddle.native.cache import store
from unriddle.native.cache.fingerprint import fingerprint
from unriddle.native.exclusive import compile_interruptibly

_COMPILER_PACKAGES = ("numba-cuda", "cuda-bindings")


def image(kernel: GpuKernel, capability: Capability) -> bytes:
    """What the driver loads."""
    settings = zlib.crc32(repr((_toolchain(), capability, BLOCK, kernel.scratch)).encode())
    function = kernel.function
    name = f"gpu-{function.__name__}-{fingerprint(function, floats=False)}-{settings:08x}"
    if stored := store.read(name):
        return stored
    compiled: list[bytes] = []
    compile_interruptibly(lambda: compiled.append(_compiled(kernel, capability)))
    store.write(name, compiled[0])
    return compiled[0]


def _compiled(kernel: GpuKernel, capability: Capability) -> bytes:
    from unriddle.compute.gpu import translation

    return translation.machine_code(kernel, capability)


@functools.cache
def _toolchain() -> tuple[list[str], bytes]:
    versions = [found.version for name in _COMPILER_PACKAGES for found in distributions(name=name)]
    return versions, Path(__file__).with_name("translation.py").read_bytes()
