"""Arithmetic on ints, which never wraps.

Each operation works out the bounds of its result. If those fit the width in use it needs no check,
and otherwise it fails on overflow, which may lead to a wider translation.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from unriddle.translate.backend.routines import COMPARISONS
from unriddle.translate.facts import TOO_WIDE, WIDEST_INT
from unriddle.translate.library.table import emits
from unriddle.translate.runtime import numbers
from unriddle.translate.runtime.machine import OVERFLOW, UNUSUAL
from unriddle.translate.runtime.objects import LIMB_BITS
from unriddle.translate.types import WORD, Int, is_numpy, signed, unsigned
from unriddle.translate.values import Known, Method, Static, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

_LIBRARY_FREE_DIVISION = 256  # from this width on, LLVM divides with no help from a C library
_UNSIGNED_WORD = unsigned(64)


def bounds(number: Value) -> Int:
    assert isinstance(number.type, Int)
    return number.type


def is_constant(number: Value) -> bool:
    return bounds(number).low == bounds(number).high


def plain(t: Translator, number: Value) -> Value:
    """A bool or a NumPy integer as a Python int."""
    number = t.lower(number)
    kind = Int(int, bounds(number).low, bounds(number).high)
    if kind.bits > WIDEST_INT:
        raise Untranslatable(TOO_WIDE)
    if kind.bits > t.facts.int_bits:  # where one int is wide, others soon will be
        t.facts.int_bits, t.facts.are_new = kind.bits, True
    return Value(kind, t.resize(number, kind.bits))


def binary(t: Translator, operator: ast.operator, a: Value, b: Value) -> Value:
    if bounds(a).is_bool and bounds(b).is_bool and type(operator) in _BITWISE:
        x, y = t.lower(a).register, t.lower(b).register
        kind = a.type if is_numpy(a.type) else b.type
        return Value(kind, t.emit(f"{_BITWISE[type(operator)]} i1 {x}, {y}"))
    if is_numpy(a.type) or is_numpy(b.type):
        return _in_numpy(t, operator, a, b)
    return _OPERATIONS[type(operator)](t, plain(t, a), plain(t, b))


def _in_numpy(t: Translator, operator: ast.operator, *operands: Value) -> Value:
    """NumPy wraps or raises where Python would not. Short of that, the two agree."""
    numpy = sys.modules["numpy"]
    dtype = numpy.result_type(*(v.type.cls if is_numpy(v.type) else v.type.cls() for v in operands))
    is_power_of_bool = isinstance(operator, ast.Pow) and any(bounds(v).is_bool for v in operands)
    if dtype.kind not in "iu" or is_power_of_bool:
        raise Untranslatable(
            "it does arithmetic on NumPy values that has other rules than Python's"
        )
    limits = Int(int, int(numpy.iinfo(dtype).min), int(numpy.iinfo(dtype).max))
    a, b = (t.narrow(plain(t, operand), limits, UNUSUAL) for operand in operands)
    with t.within(handlers=()):
        result = t.narrow(_OPERATIONS[type(operator)](t, a, b), limits, UNUSUAL)
    return Value(Int(dtype.type, bounds(result).low, bounds(result).high), result.register)


def _width(*kinds: Int) -> int:
    return max(kind.bits for kind in kinds)


def _computed(t: Translator, operation: str, a: Value, b: Value, kind: Int, bits: int) -> Value:
    """An operation at a width at which it is exact, whose result has these bounds."""
    if bits > 64 and all(own.is_within(_UNSIGNED_WORD) for own in (kind, bounds(a), bounds(b))):
        name = operation.split()[0].replace("ashr", "lshr")
        if name not in ("shl", "lshr") or bounds(b).high < 64:  # as with bitboards
            word = t.emit(f"{name} i64 {t.resize(a, 64)}, {t.resize(b, 64)}")
            return Value(
                kind, t.emit(f"zext i64 {word} to i{kind.bits}") if kind.bits > 64 else word
            )
    register = t.emit(f"{operation} i{bits} {t.resize(a, bits)}, {t.resize(b, bits)}")
    return Value(kind, t.resize(Value(signed(bits - 1), register), kind.bits))


def _clipped(kind: Int, bits: int) -> Int:
    return Int(int, max(kind.low, signed(bits - 1).low), min(kind.high, signed(bits - 1).high))


def _checked(t: Translator, name: str, a: Value, b: Value, corners: list[int]) -> Value:
    kind, bits = Int(int, min(corners), max(corners)), t.facts.int_bits
    if kind.bits <= bits:
        return _computed(t, f"{name} nsw", a, b, kind, _width(kind, bounds(a), bounds(b)))
    pair, operands = f"{{i{bits}, i1}}", [(f"i{bits}", t.resize(n, bits)) for n in (a, b)]
    outcome = t.code.call(pair, f"llvm.s{name}.with.overflow.i{bits}", *operands)
    t.guard(t.negate(t.emit(f"extractvalue {pair} {outcome}, 1")), OVERFLOW)
    result = Value(signed(bits - 1), t.emit(f"extractvalue {pair} {outcome}, 0"))
    return _known_to_be(t, result, _clipped(kind, bits))


def _known_to_be(t: Translator, number: Value, kind: Int) -> Value:
    if kind.low > kind.high:
        raise t.fail(OVERFLOW)
    return Value(kind, t.resize(number, kind.bits))


def _corners(a: Value, b: Value, operation: Callable[[int, int], int]) -> list[int]:
    x, y = bounds(a), bounds(b)
    return [operation(p, q) for p in (x.low, x.high) for q in (y.low, y.high)]


def add(t: Translator, a: Value, b: Value) -> Value:
    return _checked(t, "add", a, b, _corners(a, b, int.__add__))


def subtract(t: Translator, a: Value, b: Value) -> Value:
    return _checked(t, "sub", a, b, _corners(a, b, int.__sub__))


def multiply(t: Translator, a: Value, b: Value) -> Value:
    return _checked(t, "mul", a, b, _corners(a, b, int.__mul__))


def _shift_count(t: Translator, count: Value) -> Value:
    if bounds(count).low < 0:
        t.require(compare(t, ast.GtE(), count, t.known(0)), ValueError)
    return _known_to_be(t, count, Int(int, max(bounds(count).low, 0), bounds(count).high))


def shift_left(t: Translator, a: Value, count: Value) -> Value:
    bits = t.facts.int_bits
    count = t.narrow(_shift_count(t, count), Int(int, 0, bits - 1))
    corners = _corners(a, count, int.__lshift__)
    kind = Int(int, min(corners), max(corners))
    if kind.bits <= bits:
        return _computed(t, "shl nsw", a, count, kind, kind.bits)
    shifted = _computed(t, "shl", a, count, signed(bits - 1), bits)
    back = _computed(t, "ashr", shifted, count, signed(bits - 1), bits)
    t.guard(compare(t, ast.Eq(), back, a), OVERFLOW)
    return _known_to_be(t, shifted, _clipped(kind, bits))


def shift_right(t: Translator, a: Value, count: Value) -> Value:
    bits, count = bounds(a).bits, _shift_count(t, count)
    if bounds(count).high >= bits:
        count = least(t, count, t.known(bits - 1))
    corners = _corners(a, count, int.__rshift__)
    return _computed(t, "ashr", a, count, Int(int, min(corners), max(corners)), bits)


def _hull(a: Value, b: Value) -> Int:
    """The bounds of any bitwise combination."""
    magnitude = max(bounds(a).magnitude, bounds(b).magnitude)
    return unsigned(magnitude) if min(bounds(a).low, bounds(b).low) >= 0 else signed(magnitude)


def bit_and(t: Translator, a: Value, b: Value) -> Value:
    masks = [bounds(number).high for number in (a, b) if bounds(number).low >= 0]
    kind = Int(int, 0, min(masks)) if masks else _hull(a, b)
    return _computed(t, "and", a, b, kind, kind.bits)


def bit_or(t: Translator, a: Value, b: Value) -> Value:
    return _computed(t, "or", a, b, _hull(a, b), _hull(a, b).bits)


def bit_xor(t: Translator, a: Value, b: Value) -> Value:
    return _computed(t, "xor", a, b, _hull(a, b), _hull(a, b).bits)


def divide(t: Translator, a: Value, b: Value) -> tuple[Value, Value]:
    """`divmod(a, b)`."""
    x, y = bounds(a), bounds(b)
    if is_constant(b) and y.low > 0 and y.low.bit_count() == 1:
        count, mask = t.lower(t.known(y.low.bit_length() - 1)), t.lower(t.known(y.low - 1))
        return shift_right(t, a, count), bit_and(t, a, mask)
    if y.low <= 0 <= y.high:
        t.require(compare(t, ast.NotEq(), b, t.known(0)), ZeroDivisionError)
    if _width(x, y) > 64 and not is_constant(b):
        b = t.narrow(b, Int(int, 1, WORD.high), UNUSUAL)
    if bounds(b).low >= 0:
        return _divide_by_positive(t, a, b)
    a, bits = t.narrow(a, Int(int, -WORD.high, WORD.high)), 64
    dividend, divisor = a.register, t.word(b)
    quotient, rest = (t.emit(f"{name} i{bits} {dividend}, {divisor}") for name in ("sdiv", "srem"))
    signs_differ = t.compare("slt", t.emit(f"xor i64 {rest}, {divisor}"), 0)
    is_too_high = t.all_of(t.compare("ne", rest, 0), signs_differ)
    floor = t.emit(f"add i64 {quotient}, {t.select(is_too_high, -1, 0)}")
    remainder = t.emit(f"add i64 {rest}, {t.select(is_too_high, divisor, 0)}")
    largest = min(max(x.high, -x.low), WORD.high)
    return Value(Int(int, -largest, largest), floor), Value(signed(min(y.magnitude, 63)), remainder)


def _divide_by_positive(t: Translator, a: Value, b: Value) -> tuple[Value, Value]:
    """For a negative `a`, the floor of `a / b` is `~(~a // b)`, and `~a` is not negative."""
    x, y = bounds(a), bounds(b)
    bits = _width(x, y) if y.bits == 64 else max(_width(x, y), _LIBRARY_FREE_DIVISION)
    dividend, divisor = t.resize(a, bits), t.resize(b, bits)
    sign = t.emit(f"ashr i{bits} {dividend}, {bits - 1}") if x.low < 0 else "0"

    def flipped(register: Register) -> Register:
        return t.emit(f"xor i{bits} {register}, {sign}") if x.low < 0 else register

    size = flipped(dividend)
    if bits > 64 and y.bits == 64:
        limbs = t.code.stack_slot(f"i{bits}")
        t.code.do(f"store i{bits} {size}, ptr {limbs}")
        address = t.emit(f"ptrtoint ptr {limbs} to i64")
        t.runtime(numbers.divide_wide, address, bits // LIMB_BITS, t.resize(b, 64))
        whole = t.emit(f"load i{bits}, ptr {limbs}")
    else:
        whole = t.emit(f"udiv i{bits} {size}, {divisor}")
    quotient = flipped(whole)
    if bits == 64 and x.low >= 0:
        rest = t.emit(f"urem i64 {dividend}, {divisor}")
    else:
        rest = t.emit(f"sub i{bits} {dividend}, {t.emit(f'mul i{bits} {quotient}, {divisor}')}")
    smallest = max(y.low, 1)
    kind = Int(int, min(x.low // smallest, 0), max(x.high // smallest, 0))
    return (
        _known_to_be(t, Value(signed(bits - 1), quotient), kind),
        _known_to_be(t, Value(signed(bits - 1), rest), Int(int, 0, y.high - 1)),
    )


def power(t: Translator, base: Value, exponent: Value) -> Value:
    exponent = t.narrow(exponent, Int(int, 0, WORD.high), UNUSUAL)  # a negative one gives a float
    if is_constant(base) and bounds(base).low == 2:
        return shift_left(t, t.lower(t.known(1)), exponent)
    if not is_constant(exponent) or bounds(exponent).low > 4:
        return t.call(t.known(pow), base, exponent)
    result = t.lower(t.known(1))
    for _ in range(bounds(exponent).low):
        result = multiply(t, result, base)
    return result


def invert(t: Translator, number: Value) -> Value:
    if is_numpy(number.type):
        raise Untranslatable("it applies `~` to a NumPy value")
    return subtract(t, t.lower(t.known(-1)), plain(t, number))


def compare(t: Translator, operator: ast.cmpop, a: Value, b: Value) -> Register:
    bits = max(64, _width(bounds(a), bounds(b)))
    return t.compare(COMPARISONS[type(operator)][0], t.resize(a, bits), t.resize(b, bits), bits)


def least(t: Translator, a: Value, b: Value, is_greatest: bool = False) -> Value:
    choose, name = (max, "smax") if is_greatest else (min, "smin")
    x, y = bounds(a), bounds(b)
    bits = _width(x, y)
    operands = ((f"i{bits}", t.resize(number, bits)) for number in (a, b))
    result = Value(signed(bits - 1), t.code.call(f"i{bits}", f"llvm.{name}.i{bits}", *operands))
    return _known_to_be(t, result, Int(int, choose(x.low, y.low), choose(x.high, y.high)))


def magnitude(t: Translator, number: Value) -> Value:
    number = plain(t, number)
    if bounds(number).low >= 0:
        return number
    larger = least(t, number, subtract(t, t.lower(t.known(0)), number), is_greatest=True)
    return _known_to_be(t, larger, Int(int, 0, bounds(larger).high))


def _count_bits(t: Translator, number: Value, name: str, *flags: tuple[str, str]) -> Value:
    """One of LLVM's counts, of a number that is not negative."""
    bits = max(64, 1 << (bounds(number).magnitude - 1).bit_length())
    count = t.code.call(
        f"i{bits}", f"llvm.{name}.i{bits}", (f"i{bits}", t.resize(number, bits)), *flags
    )
    if name == "ctlz":
        count = t.emit(f"sub i{bits} {bits}, {count}")
    return _known_to_be(t, Value(signed(bits - 1), count), Int(int, 0, bounds(number).magnitude))


@emits(int.bit_length)
def _bit_length(t: Translator, number: Value) -> Value:
    return _count_bits(t, magnitude(t, number), "ctlz", ("i1", "false"))


@emits(int.bit_count)
def _bit_count(t: Translator, number: Value) -> Value:
    return _count_bits(t, magnitude(t, number), "ctpop")


class Binary(Static):
    """`bin(number)`, which is nearly always made just to count its ones."""

    def __init__(self, t: Translator, number: Value) -> None:
        super().__init__("the result of `bin`")

        def count(*arguments: Value) -> Value:
            if [isinstance(a, Known) and a.value for a in arguments] != ["1"]:
                raise Untranslatable("it uses the result of `bin`")
            return _bit_count(t, number)

        self.count = Method(count)


@emits(bin)
def _bin(t: Translator, number: Value) -> Value:
    if not isinstance(number.type, Int):
        raise t.throw(TypeError)
    return Binary(t, number)


_BITWISE: dict[type, str] = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_OPERATIONS: dict[type, Callable[[Any, Value, Value], Value]] = {
    **{ast.Add: add, ast.Sub: subtract, ast.Mult: multiply, ast.Pow: power},
    **{ast.BitAnd: bit_and, ast.BitOr: bit_or, ast.BitXor: bit_xor},
    **{ast.LShift: shift_left, ast.RShift: shift_right},
    ast.FloorDiv: lambda t, a, b: divide(t, a, b)[0],
    ast.Mod: lambda t, a, b: divide(t, a, b)[1],
}
