"""Compiling ahead: a process for each of the `small_jobs`.

Threads would not do, since compiling holds the GIL.
"""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from subprocess import DEVNULL, Popen

import unriddle
from unriddle._errors import InputError, LimitExceeded
from unriddle.bench import small_jobs
from unriddle.bench.small_jobs import DEMO, USUAL
from unriddle.compute.progress import Meter
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native.cache import store
from unriddle.native.cache.fingerprint import toolchain_digest
from unriddle.native.kernels import announce_compiling


def compile_usual(threads: int | None) -> None:
    """Fill the cache, or say why that can't be done."""
    if not store.is_writable():
        raise InputError(
            f"the cache {store.folder()} can't be written; UNRIDDLE_CACHE_DIR names another folder"
        )
    _run([*USUAL, *DEMO], choose_threads(threads))
    store.write(_demo_mark(), b"done")


def compile_demo() -> None:
    """Let the demo's kernels compile side by side, the first time."""
    if choose_threads(None) > 1 and not store.read(_demo_mark()) and store.is_writable():
        announce_compiling()
        _run(list(DEMO), choose_threads(None))
        store.write(_demo_mark(), b"done")


@contextmanager
def helping(job: str) -> Iterator[None]:
    """Run one of the jobs in `small_jobs.BESIDE`, for no longer than the block lasts."""
    with Popen(_command(job), stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) as child:
        try:
            yield
        finally:
            child.kill()


def _command(job: str) -> list[str]:
    return [sys.executable, "-P", "-m", small_jobs.__name__, job]


def _demo_mark() -> str:
    return f"demo-{unriddle.__version__}-{toolchain_digest()}"


def _run(jobs: Sequence[str], processes: int) -> None:
    def run(job: str) -> None:
        child = subprocess.run(_command(job), capture_output=True, text=True, errors="replace")
        if child.returncode:
            cause = (child.stderr.splitlines() or [f"exit status {child.returncode}"])[-1]
            raise LimitExceeded(f"compiling for {job} failed: {cause}")
        meter.advance()

    with Meter("Compiling", len(jobs)) as meter:
        run_all(run, jobs, processes)
