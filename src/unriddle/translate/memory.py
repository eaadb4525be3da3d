"""Blocks of memory for running code. On Linux a large one grows in place, with no copying."""

import ctypes
import mmap
import sys
from collections.abc import Callable
from contextlib import suppress

_HUGE_PAGE = 2 << 20
_WORTH_HUGE_PAGES = 8 << 20  # below this, clearing them costs more than the TLB's misses do


class Blocks:
    """Zeroed pages straight from the system, which cost nothing until they are used."""

    def __init__(self, reserve: Callable[[int, int], None]) -> None:
        self.held = 0
        self._reserve = reserve  # is told the bytes held and wanted, and may refuse by raising
        self._blocks: dict[int, tuple[mmap.mmap, int]] = {}

    def resize(self, address: int, size: int) -> int:
        """Make a block (at address 0), grow one, or free one (to size 0). Returns its address."""
        old, old_size = self._blocks.get(address, (None, 0))
        if size > old_size:
            self._reserve(self.held, size - old_size)
        self._blocks.pop(address, None)
        self.held += size - old_size
        if not size:
            return 0
        pages = _grown(old, size) if old else _map(size)
        if sys.platform == "linux" and size >= _WORTH_HUGE_PAGES:
            with suppress(OSError):  # the system may have none
                pages.madvise(mmap.MADV_HUGEPAGE)
        return self._enter(pages, size)

    def buffer(self, size: int) -> int:
        """A block that is seldom used to more than a small part, and so does not count."""
        return self._enter(_map(size), 0)

    def _enter(self, pages: mmap.mmap, size: int) -> int:
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages))
        self._blocks[address] = pages, size
        return address


def _whole_pages(size: int) -> int:
    return size if size < _HUGE_PAGE // 2 else size + -size % _HUGE_PAGE


def _grown(old: mmap.mmap, size: int) -> mmap.mmap:
    if size <= len(old):
        return old
    if sys.platform == "linux" and len(old) >= _HUGE_PAGE:  # a smaller one is not aligned to those
        with suppress(OSError):
            old.resize(_whole_pages(size))
            return old
    pages = _map(size)
    pages.write(old)
    return pages


def _map(size: int) -> mmap.mmap:
    try:
        if sys.platform == "win32":
            return mmap.mmap(-1, _whole_pages(size))
        return mmap.mmap(-1, _whole_pages(size), flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError from error
