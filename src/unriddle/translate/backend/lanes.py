"""A translated function made to work on many arguments at once, one in each lane of a vector.

Branches become masks: every block runs in every lane, and a phi node selects by the masks of its
edges. So the function must have no loop, and do only arithmetic on ints. The lanes in which a
block is not reached hold rubbish, which is never selected.

Scalar code holds every int in 64 bits. Here the bounds of each are worked out, and it gets the
narrowest lanes that hold them: a count of eight neighbours stays a byte.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from unriddle.translate.backend.code import Block, Function, Register

_FLAGS = re.compile(r" (nsw|nuw|disjoint)\b")
_OPERAND = re.compile(r"%\w+|(?<!\w)-?\d+|true|false")
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    **{"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__},
    **{"shl": int.__lshift__, "ashr": int.__rshift__, "udiv": int.__floordiv__},
    **{"smin": min, "smax": max},
}


class NotInLanes(Exception):
    """The function has a loop, or a step that is not arithmetic on ints."""


class Lanes(NamedTuple):
    """A vector of ints between two bounds. If `low` is not negative, they are held unsigned."""

    register: Register
    bits: int
    low: int
    high: int


def constant(number: int, bits: int = 64) -> Lanes:
    return Lanes("", bits, number, number)


TRUE, FALSE = constant(1, 1), constant(0, 1)


def _signed(value: Lanes) -> Lanes:
    """A mask may be written as an unsigned number."""
    return constant(value.low - (1 << 64)) if value.low >= 1 << 63 else value


def _bits_for(*numbers: int) -> int:
    low, high = min(numbers), max(numbers)
    needed = max(high, ~low).bit_length() + (low < 0)
    if not -(1 << 63) <= low <= high < 1 << 63:
        raise NotInLanes
    return max(8, 1 << (needed - 1).bit_length())


class Vectoriser:
    """Writes vector instructions at the end of `code`."""

    def __init__(self, code: Function, count: int) -> None:
        self._code, self._count = code, count
        self._values: dict[Register, Lanes] = {"true": TRUE, "false": FALSE}

    def inline(self, scalar: Function, arguments: Sequence[Lanes]) -> tuple[Lanes, Lanes]:
        """Its results, and the mask of the lanes in which it fails. It gets no machine."""
        self._values |= zip(scalar.arguments[1:], arguments, strict=True)
        edges: dict[str, dict[str, Lanes]] = defaultdict(dict)  # to each block, from each other
        edges[scalar.entry.label][""] = TRUE
        results, failed = [], FALSE
        for block in _in_order(scalar):
            arriving = edges[block.label]
            reached = reduce(self._either, arriving.values(), FALSE)
            if reached == FALSE:
                continue
            if block.ending == "unreachable":
                failed = self._either(failed, reached)
                continue
            for phi in block.phis:
                name, *pairs = _OPERAND.findall(phi().replace("poison", "0"))
                incoming = dict(zip(pairs[1::2], pairs[::2], strict=True))
                cases = [(mask, self._value(incoming[label])) for label, mask in arriving.items()]
                self._values[name] = self._choose(cases)
            for line in block.lines:
                name, _, instruction = line.partition(" = ")
                self._values[name] = self._step(instruction)
            match _OPERAND.findall(block.ending or ""):
                case [word] if str(block.ending).startswith("ret"):
                    results.append((reached, self._value(word)))
                case [label]:
                    edges[label][block.label] = reached
                case [bit, yes, no]:
                    taken = self._value(bit)
                    for label, mask in ((yes, taken), (no, self._bitwise("xor", taken, TRUE))):
                        if (mask := self._bitwise("and", reached, mask)) != FALSE:
                            edges[label][block.label] = mask
        return self._choose(results or [(TRUE, constant(0))]), failed

    def operand(self, value: Lanes, bits: int) -> str:
        """A value with its type, at another width. Narrowing keeps the low bits."""
        if value.low == value.high:
            number = (value.low + (1 << (bits - 1))) % (1 << bits) - (1 << (bits - 1))
            return f"{self.kind(bits)} splat (i{bits} {number})"
        if value.bits == bits:
            return f"{self.kind(bits)} {value.register}"
        how = "trunc" if bits < value.bits else "sext" if value.low < 0 else "zext"
        own = self.operand(value, value.bits)
        return f"{self.kind(bits)} {self._code.emit(f'{how} {own} to {self.kind(bits)}')}"

    def kind(self, bits: int) -> str:
        return f"<{self._count} x i{bits}>"

    def _value(self, operand: Register) -> Lanes:
        if operand.startswith("%") and operand not in self._values:
            raise NotInLanes
        return self._values.get(operand) or constant(int(operand))

    def _step(self, instruction: str) -> Lanes:
        operands = [self._value(operand) for operand in _OPERAND.findall(instruction)]
        match _FLAGS.sub("", instruction).replace("(", " ").split():
            case ["and" | "or" | "xor" as name, "i1" | "i64", *_]:
                return self._bitwise(name, *map(_signed, operands))
            case ["trunc", "i64", _, "to", "i1"]:  # as in telling a boxed int from a bool
                lowest = self._bitwise("and", operands[0], constant(1))
                return self._compare("ne", lowest, constant(0))
            case [name, "i64", *_] if name in _ARITHMETIC or name == "urem":
                return self._arithmetic(name, *operands)
            case ["call", "i64", "@llvm.smin.i64" | "@llvm.smax.i64" as name, *_]:
                return self._arithmetic(name.split(".")[1], *operands)
            case ["icmp", predicate, "i1" | "i64", *_]:
                return self._compare(predicate, *operands)
            case ["select", _, _, "i1" | "i64", *_]:
                return self.select(*operands)
            case ["zext", "i1", _, "to", "i64"]:
                return self.select(operands[0], constant(1), constant(0))
        raise NotInLanes

    def _emit(self, name: str, bits: int, a: Lanes, b: Lanes) -> Register:
        untyped = self.operand(b, bits).removeprefix(self.kind(bits))
        return self._code.emit(f"{name} {self.operand(a, bits)},{untyped}")

    def _bitwise(self, name: str, a: Lanes, b: Lanes) -> Lanes:
        if 1 in (a.bits, b.bits):
            if a.low == a.high:
                a, b = b, a
            if b.low == b.high and name != "xor":
                return a if b.low == (name == "and") else constant(b.low, 1)
            if a.low == a.high:
                return constant(a.low ^ b.low, 1)
            return Lanes(self._emit(name, 1, a, b), 1, 0, 1)
        high = (1 << max(a.high, b.high, ~a.low, ~b.low, 0).bit_length()) - 1
        low = ~high if min(a.low, b.low) < 0 else 0
        if name == "and" and (masks := [mask.high for mask in (a, b) if mask.low >= 0]):
            low, high = 0, min(masks)
        bits = _bits_for(low, high)
        return Lanes(self._emit(name, bits, a, b), bits, low, high)

    def _either(self, a: Lanes, b: Lanes) -> Lanes:
        return self._bitwise("or", a, b)

    def _arithmetic(self, name: str, a: Lanes, b: Lanes) -> Lanes:
        needed = [a.low, a.high, b.low, b.high]
        if name in ("udiv", "urem"):  # in a lane that is not reached, the divisor might be zero
            b = self._at_least(b, 1)
        elif name in ("shl", "ashr"):
            b = self._arithmetic("smin", self._at_least(b, 0), constant(63))
            needed.append((1 << b.high) - 1 | 1 << min(b.high, 62))
        ends = (max(a.low, 0), max(a.high, 0)) if name in ("udiv", "urem") else (a.low, a.high)
        if name == "urem":
            corners = [0, min(ends[1], b.high - 1)]
        else:
            corners = [_ARITHMETIC[name](x, y) for x in ends for y in (b.low, b.high)]
        is_modular = name in ("add", "sub", "mul")  # its low bits come from the operands' low bits
        bits = _bits_for(*corners) if is_modular else _bits_for(*corners, *needed)
        is_signed = min(needed) < 0
        if name in ("smin", "smax"):
            function = f"llvm.{'s' if is_signed else 'u'}{name[1:]}.v{self._count}i{bits}"
            kind = self.kind(bits)
            typed = [(kind, self.operand(x, bits).removeprefix(kind)) for x in (a, b)]
            register = self._code.call(kind, function, *typed)
        else:
            register = self._emit("lshr" if name == "ashr" and a.low >= 0 else name, bits, a, b)
        return Lanes(register, bits, min(corners), max(corners))

    def _at_least(self, value: Lanes, least: int) -> Lanes:
        """The value, raised to `least` in every lane, whatever rubbish that held."""
        if value.low == value.high:
            return constant(max(value.low, least))
        return self._arithmetic("smax", value, constant(least))

    def _compare(self, predicate: str, a: Lanes, b: Lanes) -> Lanes:
        """Narrowing keeps the order of two numbers that fit, signed or unsigned."""
        ends = a.low, a.high, b.low, b.high
        if min(ends) >= 0 and predicate.startswith("s"):
            predicate = "u" + predicate[1:]
        bits = _bits_for(*ends)
        if min(ends) >= 0 and max(ends) < 1 << (bits - 1) and predicate.startswith("u"):
            predicate = "s" + predicate[1:]  # which is all that AVX2 has
        return Lanes(self._emit(f"icmp {predicate}", bits, a, b), 1, 0, 1)

    def select(self, mask: Lanes, a: Lanes, b: Lanes) -> Lanes:
        if a == b or mask.low == mask.high:
            return a if mask.low else b
        low, high = min(a.low, b.low), max(a.high, b.high)
        bits = 1 if 1 in (a.bits, b.bits) else _bits_for(low, high)
        operands = self.operand(mask, 1), self.operand(a, bits), self.operand(b, bits)
        return Lanes(self._code.emit(f"select {', '.join(operands)}"), bits, low, high)

    def _choose(self, cases: list[tuple[Lanes, Lanes]]) -> Lanes:
        """The value whose mask is set. In a lane that is reached, just one is."""
        result = cases[-1][1]
        for mask, value in reversed(cases[:-1]):
            result = self.select(mask, value, result)
        return result


def _in_order(function: Function) -> list[Block]:
    """Each block after all that lead to it."""
    blocks = {block.label: block for block in function.blocks}
    graph = {label: re.findall(r"%b\d+", block.ending or "") for label, block in blocks.items()}
    try:
        return [blocks[label] for label in TopologicalSorter(graph).static_order()][::-1]
    except CycleError:
        raise NotInLanes from None
