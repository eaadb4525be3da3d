"""The memory budget: a job says what it needs before it allocates, and is refused with figures."""

import ctypes
import math
import re
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeAlias, TypeVar

from unriddle._errors import InputError, LimitExceeded, argument, whole_number
from unriddle.compute.machine import free_memory

if TYPE_CHECKING:
    from numpy.typing import NDArray

_P = ParamSpec("_P")
_R = TypeVar("_R")

Memory: TypeAlias = int | str | None
"""A solver's `memory=`: bytes, a size such as "2G", or None for what is free."""

NEGLIGIBLE = 32 << 20
"""So few bytes that asking the system what is free would cost more than the job does."""

_CACHE_LINE = 64
_PREFIXES = "KMGTPE"


def budget(memory: Memory) -> int:
    """The bytes that a job may use."""
    if memory is None:
        return free_memory()
    return parse_size(memory) if isinstance(memory, str) else whole_number("memory", memory, 1)


def require(needed: int, job: str, memory: Memory = None) -> None:
    """Refuse `job`, a phrase such as "a 40×40 board", if it needs more than the budget."""
    if memory is None and needed <= NEGLIGIBLE:
        return
    if needed > (allowed := budget(memory)):
        override = f"a larger {argument('memory')} overrides that"
        limit = f"is free ({override})" if memory is None else "is allowed"
        raise LimitExceeded(
            f"{job} needs {format_size(needed)} of memory, and {format_size(allowed)} {limit}"
        )


def allocate(shape: int | tuple[int, ...], dtype: Any, zeroed: bool = True) -> "NDArray[Any]":
    """An array that starts on a cache line, so that no vector in it straddles two."""
    import numpy as np  # only here: a small search needs the budget, and no arrays

    size = (math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    try:
        raw = (np.zeros if zeroed else np.empty)(size + _CACHE_LINE, np.uint8)
    except (MemoryError, ValueError):
        raise LimitExceeded(f"the system would not give {format_size(size)} of memory") from None
    address = ctypes.addressof(ctypes.c_char.from_buffer(raw.data))  # far quicker than `raw.ctypes`
    return np.ndarray(shape, dtype, raw, -address % _CACHE_LINE)


def out_of_memory_is_a_limit(solver: Callable[_P, _R]) -> Callable[_P, _R]:
    """Make a public function raise `LimitExceeded` where an allocation fails all the same."""

    @wraps(solver)
    def guarded(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        try:
            return solver(*args, **kwargs)
        except MemoryError:
            raise LimitExceeded("the system ran out of memory") from None

    return guarded


def parse_size(text: str) -> int:
    """The bytes in "4096", "512M" or "1.5 GiB". Every prefix is a power of 1024."""
    found = re.fullmatch(r"(\d{1,24}(?:\.\d{1,9})?) *(?:([KMGTPE])I?)?B?", text.strip().upper())
    if not found or not float(found[1]):
        raise InputError(f"{argument('memory')} must be a size such as 512M or 4G, not {text!r}")
    return math.ceil(float(found[1]) * 1024 ** (_PREFIXES.index(found[2]) + 1 if found[2] else 0))


def format_size(size: int) -> str:
    """A number of bytes as people read it."""
    power = (size.bit_length() - 1) // 10
    if power <= 0:
        return f"{size} bytes"
    if power > len(_PREFIXES):
        return f"about 10^{math.log10(size):.0f} bytes"
    return f"{size / 1024**power:,.1f} {_PREFIXES[power - 1]}iB"
