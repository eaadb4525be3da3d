"""Numbers on the heap, and the arithmetic that is too long to write out at each use."""

from __future__ import annotations

from unriddle.translate.runtime import capi
from unriddle.translate.runtime.dialect import HalfWords, inline, leading_zeros, shift_down, stack
from unriddle.translate.runtime.machine import (
    MISFIT,
    OVERFLOW,
    UNUSUAL,
    Machine,
    allocate,
    fail,
    new_value,
)
from unriddle.translate.runtime.objects import (
    BIG_INT,
    LIMB_BITS,
    NUMBER_WORDS,
    Box,
    Number,
    boxed,
    fits_a_box,
    kind_of,
    unboxed,
)

_LIMB_MASK = (1 << LIMB_BITS) - 1


@inline
def new_number(vm: Machine, kind: int, real: float, imag: float) -> Box:
    number = Number(allocate(vm, NUMBER_WORDS))
    number.kind, number.x, number.y = kind, real, imag
    return Box(number)


@inline
def _signed(limb: int) -> int:
    return (limb << LIMB_BITS) >> LIMB_BITS


def box_wide(vm: Machine, limbs: HalfWords, count: int) -> Box:
    """The int that has `count` limbs in two's complement."""
    while count > 2 and _signed(limbs[count - 1]) == _signed(limbs[count - 2]) >> LIMB_BITS:
        count -= 1
    low = (limbs[1] << LIMB_BITS) | limbs[0]
    if count == 2 and fits_a_box(low):
        return boxed(low)
    big = new_value(vm, BIG_INT, count)
    for k in range(count - 1):
        big.items[k] = boxed(limbs[k])
    big.items[count - 1] = boxed(_signed(limbs[count - 1]))
    return big


def box_word(vm: Machine, number: int) -> Box:
    word = stack(1)
    word[0] = number
    return box_wide(vm, HalfWords(word), 2)


def unbox_wide(vm: Machine, value: Box, limbs: HalfWords, count: int) -> None:
    """The inverse of `box_wide`."""
    if value & 1:
        limbs[0], limbs[1], used = unboxed(value), unboxed(value) >> LIMB_BITS, 2
    else:
        if kind_of(value) != BIG_INT:
            fail(vm, MISFIT)
        used = value.length
        if used > count:
            fail(vm, OVERFLOW)
        for k in range(used):
            limbs[k] = unboxed(value.items[k])
    for k in range(used, count):
        limbs[k] = _signed(limbs[used - 1]) >> LIMB_BITS


def divide_wide(limbs: HalfWords, count: int, divisor: int) -> None:
    """Divide limbs in place by a positive word.

    This is Knuth's long division, a limb at a time. With the divisor shifted up until its top bit
    is set, a quotient that is guessed from the divisor's upper half is at most two too large.
    """
    shift = leading_zeros(divisor)
    upper, lower = shift_down(divisor << shift, LIMB_BITS), (divisor << shift) & _LIMB_MASK
    remainder = 0
    for k in range(count - 1, -1, -1):
        if shift > LIMB_BITS:
            partial = (remainder << LIMB_BITS) | limbs[k]
            limbs[k], remainder = partial // divisor, partial % divisor
            continue
        shifted = limbs[k] << shift
        head = (remainder << shift) | shift_down(shifted, LIMB_BITS)
        quotient, rest = head // upper, head % upper
        while rest <= _LIMB_MASK and (
            quotient > _LIMB_MASK
            or _is_above(quotient * lower, (rest << LIMB_BITS) | (shifted & _LIMB_MASK))
        ):
            quotient, rest = quotient - 1, rest + upper
        remainder = ((remainder << LIMB_BITS) | limbs[k]) - quotient * divisor
        limbs[k] = quotient


@inline
def _is_above(a: int, b: int) -> int:
    """`a > b`, for unsigned words."""
    return a ^ (1 << 63) > b ^ (1 << 63)


def float_remainder(dividend: float, divisor: float) -> float:
    """Python's `%`, whose result has the sign of the divisor."""
    remainder = capi.fmod(dividend, divisor)
    if remainder == 0.0:
        return -0.0 if divisor < 0.0 else 0.0
    return remainder + divisor if (divisor < 0.0) != (remainder < 0.0) else remainder


def float_quotient(dividend: float, divisor: float) -> float:
    """Python's `//`, which agrees with its `%` where the floor of `/` would not."""
    remainder = capi.fmod(dividend, divisor)
    quotient = (dividend - remainder) / divisor
    if remainder != 0.0 and (divisor < 0.0) != (remainder < 0.0):
        quotient -= 1.0
    if quotient == 0.0:
        return 0.0 * (dividend / divisor)
    whole = capi.floor(quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole


def float_power(vm: Machine, base: float, exponent: float) -> float:
    return _finite(vm, capi.pow(base, exponent))


def magnitude(vm: Machine, real: float, imag: float) -> float:
    """`abs` of a complex number."""
    return _finite(vm, capi.hypot(real, imag))


@inline
def _finite(vm: Machine, number: float) -> float:
    if number - number != 0.0:
        fail(vm, UNUSUAL)
    return number
