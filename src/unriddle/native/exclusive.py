"""One thread at a time uses LLVM, and neither a fork nor Ctrl-C catches it half-way."""

import functools
import os
import threading
from collections.abc import Callable

LLVM_LOCK = threading.RLock()


def compile_interruptibly(job: Callable[[], None]) -> None:
    """Run `job` under the lock, on a thread of its own: LLVM does not return for seconds."""
    _make_forks_wait_first()
    failures: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            with LLVM_LOCK:
                job()
        except BaseException as failure:
            failures.append(failure)
        done.set()

    threading.Thread(target=run, name="unriddle-compiler").start()
    while not done.wait(0.2):
        pass
    if failures:
        raise failures[0]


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
