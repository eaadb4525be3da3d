"""The state of running code, its memory, and how it gives up.

Memory comes from one of two heaps by moving a pointer. The scratch heap is emptied before each call
of the user's code. What must last, such as the user's tables, is made while `keeping`.

Code that can't go on exactly as Python would calls `fail`, which jumps straight back to the
innermost `attempt`. So no caller has to check a result.
"""

from __future__ import annotations

from typing import NoReturn

from unriddle.translate.runtime import capi
from unriddle.translate.runtime.capi import Object
from unriddle.translate.runtime.dialect import (
    BLOCK,
    Routine,
    Struct,
    Words,
    call,
    inline,
    rarely,
    stack,
)
from unriddle.translate.runtime.objects import VALUE_WORDS, Box, Boxes

# Why code fails. Translated code adds the number of the place, above these bits.
UNUSUAL = 1  # Python would raise, or do something rare
OVERFLOW = 2  # an integer needs more bits
MISFIT = 3  # a value does not have the type that was expected
UNTRANSLATED = 4
SIDE_EFFECT = 5  # Python would change one of the user's tables
RAISED = 6  # Python was called, and its exception is waiting
TOO_LARGE = 7  # the scratch heap is full
REASON_BITS = 3

FAILED = -1
SPARE_BYTES = 8 * BLOCK  # at the end of a heap
FUEL = 1 << 22  # turns of a loop between two chances for Ctrl-C
CHARACTERS = 256  # so many strings of one character are made ahead

_SMALL_TABLES, _LARGE_TABLES = 1 << 19, 1 << 24
_FIRST_CHUNK, _CHUNK, _LARGE_CHUNK = 1 << 17, 1 << 21, 1 << 23  # the last gets huge pages
_JUMP_BUFFER_WORDS = 64


class Machine(Struct):
    top: int
    end: int
    writer: int  # see `packing`
    writer_end: int
    reader: int
    constants: Boxes
    characters: int
    fuel: int

    scratch: int
    is_keeping: int
    other_top: int
    other_end: int
    kept_bytes: int

    escape: Words  # the jump buffer of the innermost attempt
    reason: int
    is_speculating: int  # the call in hand may not be needed, so it must not take for ever
    thread: int  # Python's thread state while the GIL is released, or else 0

    interned: Box  # see `keys`
    intern_slots: Words
    intern_mask: int
    instances: Box
    met: Words  # see `bridge`

    # Objects of Python's: the functions that `Session` describes, and types to compare with.
    on_resize: Object
    on_heartbeat: Object
    on_dismantle: Object
    on_assemble: Object
    none: Object
    int_type: Object
    bool_type: Object
    float_type: Object
    complex_type: Object
    str_type: Object
    tuple_type: Object
    list_type: Object
    dict_type: Object


def fail(vm: Machine, reason: int) -> NoReturn:
    vm.reason = reason
    capi._longjmp(vm.escape, 1)


def attempt(vm: Machine, function: Routine, argument: int) -> int:
    """`function(vm, argument)`, which is never negative, or `FAILED`."""
    outer = vm.escape
    vm.escape = stack(_JUMP_BUFFER_WORDS)
    if capi._setjmp(vm.escape, 0):
        set_keeping(vm, False)
        vm.escape = outer
        return FAILED
    result = call(function, vm, argument)
    vm.escape = outer
    return result


def enter(vm: Machine, function: int, argument: int) -> int:
    """Python's way in. It holds the GIL before and after."""
    empty_scratch(vm)
    vm.is_speculating = False
    result = attempt(vm, function, argument)
    hold_gil(vm)
    return result


@inline
def empty_scratch(vm: Machine) -> None:
    vm.top = vm.scratch


@inline
def allocate(vm: Machine, words: int) -> int:
    """The address of uninitialised words."""
    address = vm.top
    if words > (vm.end - address) >> 3:
        address = _add_chunk(vm, words)
    vm.top = address + 8 * words
    return address


@inline
def new_value(vm: Machine, kind: int, length: int) -> Box:
    """A value with room for `length` items, which the caller must fill."""
    value = Box(allocate(vm, VALUE_WORDS + length))
    value.kind, value.length, value.note = kind, length, 0
    value.items = Boxes(value + 8 * VALUE_WORDS)
    return value


def zeroed(vm: Machine, words: int) -> Words:
    row = Words(allocate(vm, words))
    for k in range(words):
        row[k] = 0
    return row


@rarely
def _add_chunk(vm: Machine, words: int) -> int:
    if not vm.is_keeping:
        fail(vm, TOO_LARGE)
    usual = _FIRST_CHUNK if vm.kept_bytes <= _SMALL_TABLES else _CHUNK
    size = max(8 * words + SPARE_BYTES, usual if vm.kept_bytes < _LARGE_TABLES else _LARGE_CHUNK)
    vm.top = resize(vm, 0, size)
    vm.end, vm.kept_bytes = vm.top + size - SPARE_BYTES, vm.kept_bytes + size
    return vm.top


def set_keeping(vm: Machine, is_keeping: int) -> int:
    """Choose the heap to allocate from. Returns the choice before."""
    before = vm.is_keeping
    if is_keeping != before:
        vm.top, vm.other_top = vm.other_top, vm.top
        vm.end, vm.other_end = vm.other_end, vm.end
        vm.is_keeping = is_keeping
    return before


@rarely
def resize(vm: Machine, address: int, size: int) -> int:
    """Make or grow a block of zeroed memory, within the budget. It may move."""
    return ask(vm, vm.on_resize, address, size)


@rarely
def refuel(vm: Machine) -> None:
    """A loop of the user's has turned many times: let Python look at the clock and at Ctrl-C."""
    vm.fuel = FUEL
    if vm.is_speculating:
        fail(vm, UNUSUAL)
    ask(vm, vm.on_heartbeat, 0, 0)
    release_gil(vm)


def ask(vm: Machine, function: Object, first: int, second: int) -> int:
    """Call a Python function of two ints that gives an int."""
    hold_gil(vm)
    arguments = capi.PyTuple_New(2)
    capi.PyTuple_SetItem(arguments, 0, capi.PyLong_FromLongLong(first))
    capi.PyTuple_SetItem(arguments, 1, capi.PyLong_FromLongLong(second))
    answer = apply(vm, function, arguments)
    number = capi.PyLong_AsLongLong(answer)
    capi.Py_DecRef(answer)
    return number


def apply(vm: Machine, function: Object, arguments: Object) -> Object:
    """`function(*arguments)`. It takes over the reference to the tuple."""
    answer = capi.PyObject_CallObject(function, arguments)
    capi.Py_DecRef(arguments)
    if not answer:
        fail(vm, RAISED)
    return answer


@inline
def hold_gil(vm: Machine) -> None:
    if vm.thread:
        capi.PyEval_RestoreThread(vm.thread)
        vm.thread = 0


@inline
def release_gil(vm: Machine) -> None:
    if not vm.thread:
        vm.thread = capi.PyEval_SaveThread()
