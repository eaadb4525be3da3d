"""The kernel that computes a vector of cells at a time."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from unriddle.automata.functions.cells import HIGHEST_STATE
from unriddle.native.target import VECTOR_BYTES
from unriddle.translate.backend import jit
from unriddle.translate.backend.code import Block, Function, Module, Register
from unriddle.translate.backend.lanes import FALSE, Lanes, NotInLanes, Vectoriser
from unriddle.translate.facts import Facts
from unriddle.translate.language.translator import Translator
from unriddle.translate.program import translate
from unriddle.translate.types import Int
from unriddle.translate.values import Value

NextState = Callable[[Translator, Value, Sequence[Value]], Value]
"""Emits a cell's next state, from its own and its neighbours'."""

_BOUNDS = (1, 3, 15, HIGHEST_STATE)  # the lower the states, the narrower their sums
_BYTES = f"<{VECTOR_BYTES} x i8>"
_Entry = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 7)


class VectorKernel:
    """A `Kernel` for states up to at least `highest`. Making one may raise `NotInLanes`."""

    def __init__(self, next_state: NextState, neighbours: int, highest: int) -> None:
        while True:
            scalar, by_type = _translated(next_state, neighbours, highest)
            module, by_lanes = _over_rows(scalar, highest)
            if (highest_result := min(by_type, by_lanes)) <= highest:
                break
            highest = next(bound for bound in _BOUNDS if bound >= highest_result)
        self.highest = highest
        self.steps = sum(len(block.lines) for block in module.functions["rows"].blocks)
        self._library: Any = jit.load_alone(str(module), ("rows",))
        self._entry = _Entry(self._library["rows"])

    def __call__(self, *arguments: int) -> int:
        return self._entry(*arguments)


def _translated(next_state: NextState, neighbours: int, highest: int) -> tuple[Function, int]:
    """The rule for one cell, with its loops unrolled; and a bound on the states that it gives."""
    passes: list[Function] = []
    bound = HIGHEST_STATE

    def define(t: Translator) -> None:
        nonlocal bound
        with t.function("rule", ["i64"] * (1 + neighbours)) as registers:
            passes.append(t.code)
            cell, *others = (Value(Int(int, 0, highest), register) for register in registers)
            state = next_state(t, cell, others)
            bound = state.type.high if isinstance(state.type, Int) else HIGHEST_STATE
            t.give(state.register)

    program = translate(Facts(is_straight=True), define)
    if program.untranslated:
        raise NotInLanes
    return passes[-1], bound


def _over_rows(scalar: Function, highest: int) -> tuple[Module, int]:
    """The kernel, and the highest state that it can give. It zeroes a vector after each row."""
    code = Function(Module(), "rows", "i64", ["i64"] * 6)
    source, target, starts, rows, width, distances = code.arguments
    lanes, give_up = Vectoriser(code, VECTOR_BYTES), code.new_block()
    away = ["0", *(code.load(distances, k) for k in range(len(scalar.arguments) - 2))]
    sources = [code.emit(f"add i64 {source}, {distance}") for distance in away]
    with _counting(code, rows, 1) as row:
        give_up.ending = f"ret i64 {row}"
        start = code.load(starts, row)
        with _counting(code, width, VECTOR_BYTES) as column:
            place = code.emit(f"add i64 {start}, {column}")
            loaded = (
                f"load {_BYTES}, ptr {code.pointer(at, place, 'i8')}, align 1" for at in sources
            )
            result, failed = lanes.inline(
                scalar, [Lanes(code.emit(x), 8, 0, highest) for x in loaded]
            )
            if failed != FALSE:
                _give_up_on_a_cell(code, lanes.operand(failed, 1), width, column, give_up)
            _store(code, lanes.operand(result, 8), target, place)
        _store(code, f"{_BYTES} zeroinitializer", target, code.emit(f"add i64 {start}, {width}"))
    code.block.ending = f"ret i64 {rows}"
    return code.module, min(result.high, HIGHEST_STATE)


def _store(code: Function, vector: str, array: Register, place: Register) -> None:
    code.do(f"store {vector}, ptr {code.pointer(array, place, 'i8')}, align 1")


def _give_up_on_a_cell(
    code: Function, failed: str, width: Register, column: Register, give_up: Block
) -> None:
    """Leave if the first lane that has failed is a cell, and not beyond the end of the row."""
    bits = f"i{VECTOR_BYTES}"
    mask = code.emit(f"bitcast {failed} to {bits}")
    rare, onward = code.new_block(), code.new_block()
    code.branch(code.emit(f"icmp eq {bits} {mask}, 0"), onward, rare)
    code.block = rare
    wide = mask if VECTOR_BYTES == 64 else code.emit(f"zext {bits} {mask} to i64")
    lane = code.call("i64", "llvm.cttz.i64", ("i64", wide), ("i1", "true"))
    place = code.emit(f"add i64 {column}, {lane}")
    code.branch(code.emit(f"icmp slt i64 {place}, {width}"), give_up, onward)
    code.block = onward


@contextmanager
def _counting(code: Function, stop: Register, step: int) -> Iterator[Register]:
    """A loop from zero, which turns at least once."""
    before, top, count = code.block, code.new_block(), code.new_register()
    code.jump(top)
    code.block = top
    yield count
    following, last, after = code.emit(f"add i64 {count}, {step}"), code.block, code.new_block()
    top.phis.append(lambda: f"{count} = phi i64 [0, {before.label}], [{following}, {last.label}]")
    code.branch(code.emit(f"icmp slt i64 {following}, {stop}"), top, after)
    code.block = after
