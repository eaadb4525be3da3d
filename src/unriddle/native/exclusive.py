"""Compiling undisturbed: by other threads, a fork, Ctrl-C, or the garbage collector."""

import functools
import gc
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LLVM_LOCK = threading.RLock()


def compile_interruptibly(job: Callable[[], None]) -> None:
    """Run `job` under the lock, on a thread of its own: LLVM does not return for seconds."""
    from concurrent.futures import Future, wait

    _make_forks_wait_first()
    compiled: Future[None] = Future()

    def run() -> None:
        try:
            with LLVM_LOCK:
                job()
        except BaseException as failure:
            compiled.set_exception(failure)
        else:
            compiled.set_result(None)

    threading.Thread(target=run, name="unriddle-compiler").start()
    while not compiled.done():
        wait([compiled], timeout=0.2)  # on Windows, Ctrl-C does not end an endless wait
    compiled.result()


@contextmanager
def without_collecting() -> Iterator[None]:
    """Compiling makes many objects, and little garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _make_forks_wait() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=LLVM_LOCK.acquire,
            after_in_parent=LLVM_LOCK.release,
            after_in_child=LLVM_LOCK.release,
        )


@functools.cache
def _make_forks_wait_first() -> None:
    """A fork also takes the lock of `logging`, which Numba needs in order to finish.

    The latest handler runs first, so ours is registered again after that module's.
    """
    import logging  # noqa: F401

    _make_forks_wait()


_make_forks_wait()
