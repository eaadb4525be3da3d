"""Arithmetic on floats and complex numbers, step for step as CPython does it."""

from __future__ import annotations

import ast
import math
import sys
from functools import partial
from typing import TYPE_CHECKING

from unriddle.translate.backend.code import Register, float_literal
from unriddle.translate.backend.routines import COMPARISONS
from unriddle.translate.emitter.boxing import complex_of, describe
from unriddle.translate.library.numbers import integers
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import numbers as prelude
from unriddle.translate.runtime import numbers
from unriddle.translate.runtime.capi import FROM_THE_C_LIBRARY
from unriddle.translate.runtime.comparing import EXACT_IN_FLOAT
from unriddle.translate.runtime.machine import UNUSUAL
from unriddle.translate.types import COMPLEX, FLOAT, WORD, Float, Int, is_numpy, signed
from unriddle.translate.values import Known, Untranslatable, Value, boolean

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

EXACT = Int(int, -EXACT_IN_FLOAT, EXACT_IN_FLOAT)

_ARITHMETIC: dict[type, str] = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_ROUTINES = {ast.FloorDiv: numbers.float_quotient, ast.Mod: numbers.float_remainder}
_INFINITY = float_literal(math.inf)


def real(t: Translator, number: Value, within: Int = WORD) -> Register:
    """An int or a float as a float."""
    number = t.lower(t.equivalent(number))
    if isinstance(number.type, Float):
        return number.register
    if not isinstance(number.type, Int):
        raise Untranslatable(f"it uses {describe(number)} as a float")
    return t.emit(f"sitofp i64 {t.narrow(number, within, UNUSUAL).register} to double")


def real_and_imag(t: Translator, number: Value, within: Int = WORD) -> tuple[Register, Register]:
    if number.type != COMPLEX:
        return real(t, number, within), "0.0"
    x, y = t.lower(number).fields
    return x.register, y.register


def test(t: Translator, predicate: str, x: Register, y: Register = "0.0") -> Register:
    return t.emit(f"fcmp {predicate} double {x}, {y}")


def _apply(t: Translator, name: str, x: Register) -> Register:
    return t.code.call("double", f"llvm.{name}.f64", ("double", x))


def _is_finite(t: Translator, x: Register) -> Register:
    return test(t, "olt", _apply(t, "fabs", x), _INFINITY)


def binary(t: Translator, operator: ast.operator, a: Value, b: Value) -> Value:
    if COMPLEX in (a.type, b.type):
        return _complex_binary(t, operator, a, b)
    are_ints = isinstance(a.type, Int) and isinstance(b.type, Int)  # Python divides those exactly
    x, y = (real(t, number, EXACT if are_ints else WORD) for number in (a, b))
    from_numpy = [number.type for number in (a, b) if is_numpy(number.type)]
    kind = Float(sys.modules["numpy"].float64) if from_numpy else FLOAT
    if isinstance(operator, ast.Div | ast.FloorDiv | ast.Mod):
        with t.within(handlers=() if from_numpy else t.scope.handlers):
            t.require(test(t, "une", y), ZeroDivisionError)
    if type(operator) in _ARITHMETIC:
        return Value(kind, t.emit(f"{_ARITHMETIC[type(operator)]} double {x}, {y}"))
    if type(operator) in _ROUTINES:
        t.guard(t.all_of(_is_finite(t, x), _is_finite(t, y)))
        return Value(kind, t.runtime(_ROUTINES[type(operator)], x, y))
    if isinstance(operator, ast.Pow) and not from_numpy:
        return Value(kind, t.runtime(numbers.float_power, x, y))
    raise Untranslatable("it applies this operator to a float")


def _complex_binary(t: Translator, operator: ast.operator, a: Value, b: Value) -> Value:
    if is_numpy(a.type) or is_numpy(b.type) or type(operator) not in (ast.Add, ast.Sub, ast.Mult):
        raise Untranslatable("it applies this operator to a complex number")
    (p, q), (r, s) = real_and_imag(t, a), real_and_imag(t, b)

    def do(name: str, x: Register, y: Register) -> Register:
        return t.emit(f"{name} double {x}, {y}")

    if not isinstance(operator, ast.Mult):
        name = _ARITHMETIC[type(operator)]
        return complex_of(do(name, p, r), do(name, q, s))
    x = do("fsub", do("fmul", p, r), do("fmul", q, s))
    y = do("fadd", do("fmul", p, s), do("fmul", q, r))
    t.guard(test(t, "ord", x, y))  # what a NaN becomes differs between Python's versions
    return complex_of(x, y)


def negative(t: Translator, number: Value) -> Value:
    x, y = (t.emit(f"fneg double {part}") for part in real_and_imag(t, number))
    return complex_of(x, y) if number.type == COMPLEX else Value(number.type, x)


def compare(t: Translator, operator: ast.cmpop, a: Value, b: Value) -> Register:
    """Python compares an int with a float exactly, so the int must be one that a float can hold."""
    predicate = COMPARISONS[type(operator)][1]
    is_extreme = any(isinstance(n, Known) and abs(n.value) == math.inf for n in (a, b))
    (p, q), (r, s) = (real_and_imag(t, number, WORD if is_extreme else EXACT) for number in (a, b))
    if COMPLEX not in (a.type, b.type):
        return test(t, predicate, p, r)
    if not isinstance(operator, ast.Eq):
        raise t.throw(TypeError)
    return t.all_of(test(t, predicate, p, r), test(t, predicate, q, s))


def whole(t: Translator, number: Value, rounding: str) -> Value:
    """A number as an int. `rounding` is the name of one of LLVM's intrinsics."""
    number = t.equivalent(number)
    if isinstance(number.type, Int):
        return integers.plain(t, number)
    x = real(t, number)
    t.guard(test(t, "olt", _apply(t, "fabs", x), float_literal(2.0**55 - 4)))
    rounded = x if rounding == "trunc" else _apply(t, rounding, x)
    return Value(signed(55), t.emit(f"fptosi double {rounded} to i64"))


@emits(math.floor)
def _floor(t: Translator, number: Value) -> Value:
    return whole(t, number, "floor")


@emits(math.ceil)
def _ceil(t: Translator, number: Value) -> Value:
    return whole(t, number, "ceil")


@emits(math.trunc)
def _trunc(t: Translator, number: Value) -> Value:
    return whole(t, number, "trunc")


@emits(round)
def _round(t: Translator, number: Value, ndigits: Value | None = None) -> Value:
    if ndigits is None:
        return whole(t, number, "rint")
    places = ndigits.value if isinstance(ndigits, Known) else None
    if number.type.cls not in (int, float) or type(places) is not int or not 0 <= places <= 15:
        raise Untranslatable("it calls `round` with these arguments")
    if number.type.cls is int:
        return number
    return t.call(t.known(prelude.round_to_a_part), number, t.known(10.0**places))


@emits(float)
def _float(t: Translator, number: Value) -> Value:
    return Value(FLOAT, real(t, number))


@emits(complex)
def _complex(t: Translator, x: Value, y: Value | None = None) -> Value:
    return complex_of(real(t, x), real(t, y)) if y else complex_of(*real_and_imag(t, x))


@emits(complex.conjugate)
def _conjugate(t: Translator, number: Value) -> Value:
    x, y = real_and_imag(t, number)
    return complex_of(x, t.emit(f"fneg double {y}"))


@emits(abs)
def _abs(t: Translator, number: Value) -> Value:
    number = t.equivalent(number)
    if isinstance(number.type, Int):
        size = integers.magnitude(t, number)
        as_numpy = Value(Int(number.type.cls, 0, 0), "0")
        return integers.binary(t, ast.Add(), size, as_numpy) if is_numpy(number.type) else size
    if number.type == COMPLEX:
        return Value(FLOAT, t.runtime(numbers.magnitude, *real_and_imag(t, number)))
    return Value(number.type, _apply(t, "fabs", real(t, number)))


@emits(math.fabs)
def _fabs(t: Translator, number: Value) -> Value:
    return Value(FLOAT, _apply(t, "fabs", real(t, number)))


@emits(math.sqrt)
def _sqrt(t: Translator, number: Value) -> Value:
    x = real(t, number)
    t.require(test(t, "uge", x), ValueError)
    return Value(FLOAT, _apply(t, "sqrt", x))


@emits(math.pow)
def _pow(t: Translator, base: Value, exponent: Value) -> Value:
    return Value(FLOAT, t.runtime(numbers.float_power, real(t, base), real(t, exponent)))


def _from_the_c_library(name: str, t: Translator, *numbers: Value) -> Value:
    """Python calls the same function, and raises where its result is not finite."""
    arguments = [("double", real(t, number, EXACT)) for number in numbers]
    if len(arguments) != 1 + (name == "atan2"):
        raise Untranslatable(f"it calls `{name}` with these arguments")
    if name == "atan2":
        t.facts.note_signs_read()
    t.guard(t.all_of(*(_is_finite(t, x) for _, x in arguments)))
    result = t.code.call("double", name, *arguments, attributes="nobuiltin")
    t.guard(_is_finite(t, result))
    return Value(FLOAT, result)


for _name in FROM_THE_C_LIBRARY:
    emits(getattr(math, _name))(partial(_from_the_c_library, _name))


@emits(math.isfinite)
def _isfinite(t: Translator, number: Value) -> Value:
    return boolean(_is_finite(t, real(t, number)))


@emits(math.isinf)
def _isinf(t: Translator, number: Value) -> Value:
    return boolean(test(t, "oeq", _apply(t, "fabs", real(t, number)), _INFINITY))


@emits(math.isnan)
def _isnan(t: Translator, number: Value) -> Value:
    return boolean(test(t, "uno", real(t, number)))


@emits(float.is_integer)
def _is_integer(t: Translator, number: Value) -> Value:
    x = real(t, number)
    return boolean(t.all_of(_is_finite(t, x), test(t, "oeq", _apply(t, "floor", x), x)))
