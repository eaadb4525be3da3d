"""Loading a kernel's object file on x86-64 Linux, in a hundredth of the time of importing LLVM.

The file's sections are laid end to end. After them, each symbol has a *slot* of 16 bytes, so that a
32-bit distance reaches it even if it lies far off, in Python or in the C library:

    | its address, 8 bytes | a jump to that address, 6 bytes | unused |
"""

import ctypes
import mmap
import os
import struct
import sys
from typing import NamedTuple

IS_NATIVE = sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 1 << 32

_SYMBOL_TABLE, _RELOCATIONS, _NO_BITS = 2, 4, 8  # kinds of section
_ALLOCATED = 2  # a section's flag
_ABSOLUTE, _RELATIVE, _BY_JUMP, _BY_ADDRESS = 1, 2, 4, (9, 41, 42)  # kinds of relocation
_UNDEFINED = 0  # as a symbol's section
_JUMP = b"\xff\x25" + struct.pack("<i", -14)
_SLOT = 16
_READ_AND_RUN = 1 | 4  # PROT_READ | PROT_EXEC


class _Section(NamedTuple):
    kind: int
    flags: int
    offset: int
    size: int
    link: int  # of a symbol table, the section with its names
    target: int  # of relocations, the section that they change
    alignment: int


def load(code: bytes, entry: str) -> int:
    """The address of the function `entry`. Its code is never unloaded."""
    first, count = struct.unpack_from("<40xQ12xH", code)
    sections = [
        _Section(*struct.unpack_from("<4xIQ8xQQIIQ", code, first + 64 * k)) for k in range(count)
    ]
    image, starts = bytearray(), {}
    for number, section in enumerate(sections):
        if section.flags & _ALLOCATED:
            image += bytes(-len(image) % max(section.alignment, 1))
            starts[number] = len(image)
            image += bytes(section.size) if section.kind == _NO_BITS else _content(code, section)
    table = next(section for section in sections if section.kind == _SYMBOL_TABLE)
    names, slots = _content(code, sections[table.link]), len(image)
    symbols = [
        (names[name : names.index(0, name)].decode(), home, offset)
        for name, home, offset in struct.iter_unpack("<I2xHQ8x", _content(code, table))
    ]
    pages = mmap.mmap(-1, slots + _SLOT * len(symbols), access=mmap.ACCESS_COPY)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(pages))  # a thread may be inside at shutdown
    base = ctypes.addressof(ctypes.c_char.from_buffer(pages))
    addresses = [
        _outside(name) if home == _UNDEFINED else base + starts.get(home, 0) + offset
        for name, home, offset in symbols
    ]
    pages.write(image + b"".join(struct.pack("<Q8s", address, _JUMP) for address in addresses))
    for section in sections:
        if section.kind == _RELOCATIONS:
            for offset, kind, symbol, addend in struct.iter_unpack(
                "<QIIq", _content(code, section)
            ):
                place, slot = starts[section.target] + offset, slots + _SLOT * symbol
                if kind == _ABSOLUTE:
                    struct.pack_into("<Q", pages, place, addresses[symbol] + addend)
                else:
                    aim = _aim(kind, addresses[symbol] - base, slot, len(pages))
                    struct.pack_into("<i", pages, place, aim + addend - place)
    _make_executable(base, len(pages))
    return addresses[[name for name, _, _ in symbols].index(entry)]


def _content(code: bytes, section: _Section) -> bytes:
    return code[section.offset : section.offset + section.size]


def _outside(name: str) -> int:
    """On Linux, `pythonapi` is the whole process. The first symbol has no name."""
    return ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, name)) if name else 0


def _aim(kind: int, symbol: int, slot: int, size: int) -> int:
    """The place in the image at which a relative relocation points."""
    if kind in _BY_ADDRESS:
        return slot
    if kind == _BY_JUMP and not 0 <= symbol < size:
        return slot + 8
    if kind not in (_RELATIVE, _BY_JUMP):
        raise NotImplementedError(f"a kernel has a relocation of the kind {kind}")
    return symbol


def _make_executable(address: int, size: int) -> None:
    protect = ctypes.CDLL(None, use_errno=True).mprotect
    if protect(ctypes.c_void_p(address), ctypes.c_size_t(size), _READ_AND_RUN):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
