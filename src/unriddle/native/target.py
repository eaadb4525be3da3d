"""What kernels are compiled for: the CPU, its vector width, and whether indices are checked."""

import os
import sys
import zlib
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import llvmlite

from unriddle._errors import InputError, one_of
from unriddle.native.cache import store
from unriddle.native.loading import elf

_DESCRIPTION, _LASTING = Path("/proc/cpuinfo"), ("vendor_id", "cpu family", "model", "flags")


class Cpu(NamedTuple):
    """A processor, in LLVM's words."""

    triple: str
    name: str
    features: frozenset[str]

    def has(self, feature: str) -> bool:
        return feature in self.features


def _remembered_host() -> Cpu:
    """Where `elf` loads the kernels, a warm start need not import LLVM just to ask it this."""
    numpy = sys.modules.get("numpy._core._multiarray_umath")
    if "llvmlite.binding" in sys.modules or not (elf.IS_NATIVE and numpy and _DESCRIPTION.exists()):
        return _host()
    with _DESCRIPTION.open() as lines:
        first_core = [line for line in takewhile(str.strip, lines) if line.startswith(_LASTING)]
    machine = repr((first_core, numpy.__cpu_features__, llvmlite.__version__))
    name = f"cpu-{zlib.crc32(machine.encode()):08x}"
    described, _, known = (store.read(name) or b"").decode().partition("\n")
    if described == machine:
        triple, model, *features = known.split()
        return Cpu(triple, model, frozenset(features))
    host = _host()
    store.write(name, f"{machine}\n{host.triple} {host.name} {' '.join(host.features)}".encode())
    return host


def _host() -> Cpu:
    import llvmlite.binding as llvm

    features = frozenset(name for name, on in llvm.get_host_cpu_features().items() if on)
    triple = llvm.get_process_triple()
    if _architecture(triple) == "aarch64":  # every one has NEON, but on macOS LLVM lists nothing
        features |= {"neon"}
    return Cpu(triple, llvm.get_host_cpu_name(), features)


def _architecture(triple: str) -> str:
    return triple.partition("-")[0].replace("arm64", "aarch64")


def named(name: str) -> Cpu:
    """The processor that a value of `UNRIDDLE_CPU` stands for."""

    def on(architecture: str, model: str, features: str) -> Cpu:
        same, system = _architecture(HOST.triple) == architecture, HOST.triple.partition("-")[2]
        triple = HOST.triple if same else f"{architecture}-{system}"
        return Cpu(triple, model, frozenset(features.split()))

    avx2 = "sse2 ssse3 sse4.2 popcnt avx avx2 bmi bmi2 lzcnt"
    cpus = {
        "host": HOST,
        "sse2": on("x86_64", "x86-64", "sse2"),
        "avx2": on("x86_64", "x86-64-v3", avx2),
        "avx512": on("x86_64", "x86-64-v4", f"{avx2} avx512f avx512bw avx512dq avx512vl"),
        "neon": on("aarch64", "generic", "neon"),
    }
    return cpus[one_of("UNRIDDLE_CPU", name, cpus)]


def require_runnable() -> None:
    if CPU.triple != HOST.triple or not CPU.features <= HOST.features:
        raise InputError("UNRIDDLE_CPU names a processor whose code this one cannot run")


def _vector_bytes() -> int:
    widest = "64" if CPU.has("avx512bw") else "32" if CPU.has("avx2") else "16"
    width = os.environ.get("UNRIDDLE_VECTOR_BYTES") or widest
    return int(one_of("UNRIDDLE_VECTOR_BYTES", width, ("16", "32", "64")))


HOST = _remembered_host()
CPU = named(os.environ.get("UNRIDDLE_CPU") or "host")
VECTOR_BYTES = _vector_bytes()
BOUNDS_CHECKS = os.environ.get("UNRIDDLE_BOUNDS_CHECKS", "") not in ("", "0")
