"""The launcher: a kernel is found in the cache or compiled when it is first called."""

import functools
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, ParamSpec, TypeVar

from unriddle.native.cache import store
from unriddle.native.cache.fingerprint import fingerprint
from unriddle.native.exclusive import LLVM_LOCK, compile_interruptibly
from unriddle.native.loading import loader

_P = ParamSpec("_P")
_R = TypeVar("_R")

before_compiling: list[Callable[[], None]] = []
"""The last is called, and dropped, when a kernel is next found missing from the cache."""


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
            announce_compiling()
            with suppress(IndexError):  # asking first would race with other threads
                before_compiling.pop()()
            compile_interruptibly(self._compile)
        assert self._entry is not None
        return self._entry

    def assembly(self) -> str:
        """The kernel's assembly listing, for whoever tunes it."""
        with LLVM_LOCK:
            from unriddle.native.compiler import Compilation

            return Compilation(self.function, self.floats).assembly()

    @property
    def _cache_name(self) -> str:
        return f"{self.function.__name__}-{fingerprint(self.function, self.floats)}"

    def _load_cached(self) -> bool:
        with LLVM_LOCK:
            if self._entry is None and (code := store.read(self._cache_name)):
                self._entry = loader.load(code, self.function.__name__)
        return self._entry is not None

    def _compile(self) -> None:
        from unriddle.native.compiler import Compilation

        if not self._load_cached():  # another thread or process may have got there first
            code = Compilation(self.function, self.floats).machine_code()
            store.write(self._cache_name, code)
            self._entry = loader.load(code, self.function.__name__)


def kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Make a kernel of an annotated function that computes with integers only."""
    return Kernel(function, floats=False)


def float_kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Like `kernel`, where turning integers into floats is meant and no accident of inference."""
    return Kernel(function, floats=True)


@functools.cache
def announce_compiling() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("unriddle: compiling for this CPU (first use only)...", file=sys.stderr, flush=True)
