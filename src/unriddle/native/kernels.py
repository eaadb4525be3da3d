"""The launcher: a kernel is found in the cache or compiled when it is first called."""

import functools
import os
import sys
import threading
from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

from unriddle.native import cache, loader
from unriddle.native.fingerprint import fingerprint

_P = ParamSpec("_P")
_R = TypeVar("_R")

_llvm = threading.RLock()  # one thread at a time links or compiles


def _make_forks_wait() -> None:
    """A child must not inherit LLVM in the middle of a job."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=_llvm.acquire, after_in_parent=_llvm.release, after_in_child=_llvm.release
        )


_make_forks_wait()


class Kernel(Generic[_P, _R]):
    """A function that runs as machine code, without the GIL. Its arguments go by position."""

    def __init__(self, function: Callable[_P, _R], floats: bool) -> None:
        self.function = function
        self.floats = floats
        self.__doc__ = function.__doc__
        self._entry: Callable[..., _R] | None = None

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return (self._entry or self.load())(*args, **kwargs)

    def load(self) -> Callable[_P, _R]:
        """The machine code as a built-in function, compiled now if the cache lacks it."""
        if self._entry is None and not self._load_cached():
            _before_first_compilation()
            _interruptibly(self._compile)
        assert self._entry is not None
        return self._entry

    def assembly(self) -> str:
        """The kernel's assembly listing, for whoever tunes it."""
        with _llvm:
            from unriddle.native.compiler import Compilation

            return Compilation(self.function, self.floats).assembly()

    @property
    def _cache_name(self) -> str:
        return f"{self.function.__name__}-{fingerprint(self.function, self.floats)}"

    def _load_cached(self) -> bool:
        with _llvm:
            if self._entry is None and (code := cache.read(self._cache_name)):
                self._entry = loader.load(code, self.function.__name__)
        return self._entry is not None

    def _compile(self) -> None:
        with _llvm:
            from unriddle.native.compiler import Compilation

            if not self._load_cached():  # another thread or process may have got there first
                code = Compilation(self.function, self.floats).machine_code()
                cache.write(self._cache_name, code)
                self._entry = loader.load(code, self.function.__name__)


def kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Make a kernel of an annotated function that computes with integers only."""
    return Kernel(function, floats=False)


def float_kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Like `kernel`, where turning integers into floats is meant and no accident of inference."""
    return Kernel(function, floats=True)


@functools.cache
def _before_first_compilation() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("unriddle: compiling for this CPU (first use only)...", file=sys.stderr, flush=True)
    # A fork also takes the lock of `logging`, which Numba needs in order to finish. The latest
    # handler runs first, so this one must be registered after that module's.
    import logging  # noqa: F401

    _make_forks_wait()


def _interruptibly(job: Callable[[], None]) -> None:
    """Run `job` on a thread of its own: LLVM does not return to Python for seconds at a time."""
    failures: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            job()
        except BaseException as failure:
            failures.append(failure)
        done.set()

    threading.Thread(target=run, name="unriddle-compiler").start()
    while not done.wait(0.2):
        pass
    if failures:
        raise failures[0]
