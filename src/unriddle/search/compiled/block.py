"""An array that grows. On Linux it does so in place once it is large, and is never held twice."""

import mmap
import sys
from contextlib import suppress
from typing import Any

import numpy as np

HUGE_PAGE = 2 << 20
SMALLEST = 256 << 10  # past this, clearing a huge page is quicker than faulting in small ones


class Block:
    """Zeroed pages straight from the system, which cost nothing until they are used."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = np.dtype(dtype)
        self.length = 0
        self._pages = _map(SMALLEST)

    @property
    def nbytes(self) -> int:
        return self.length * self.dtype.itemsize

    def array(self) -> Any:
        return np.frombuffer(self._pages, self.dtype, self.length)

    def grow(self, length: int) -> None:
        """Hold `length` items. This has to copy them if an `array()` is still alive."""
        needed = length * self.dtype.itemsize
        if needed > len(self._pages):
            size = max(needed, len(self._pages) * 3 // 2)
            size = -(-size // HUGE_PAGE) * HUGE_PAGE
            if len(self._pages) < HUGE_PAGE or not self._remap(size):
                old, self._pages = self._pages, _map(size)  # a new mapping is aligned to its pages
                self._pages.write(memoryview(old)[: self.nbytes])
        self.length = length

    def _remap(self, size: int) -> bool:
        """Only Linux can move pages with no copying."""
        if sys.platform == "linux":
            with suppress(BufferError, OSError):
                self._pages.resize(size)
                return True
        return False


def _map(size: int) -> mmap.mmap:
    try:
        if sys.platform == "win32":
            pages = mmap.mmap(-1, size)
        else:
            pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError from error
    if sys.platform == "linux":
        with suppress(OSError):  # without huge pages, each read of the index would miss the TLB
            pages.madvise(mmap.MADV_HUGEPAGE)
    return pages
