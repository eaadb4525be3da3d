"""`pow`, `round`, and the functions of `math` that are not the C library's."""

import math
from typing import Any

from unriddle.translate.library.table import stands_for, stands_for_starred
from unriddle.translate.prelude.intrinsics import hand_back_unless


@stands_for(pow)
def power(base: Any, exponent: Any, mod: Any = None) -> Any:
    if type(base) is not int or type(exponent) is not int:
        hand_back_unless(mod is None)
        return base**exponent
    hand_back_unless(exponent >= 0 and (mod is None or mod != 0))
    result = 1 if mod is None else 1 % mod
    while exponent:
        if exponent & 1:
            result = result * base if mod is None else result * base % mod
        exponent >>= 1
        if exponent:
            base = base * base if mod is None else base * base % mod
    return result


@stands_for(math.prod)
def product_of(items: Any, *, start: Any = 1) -> Any:
    result = start
    for item in items:
        result = result * item
    return result


@stands_for(math.gcd)
def gcd(a: int, b: int, *others: int) -> int:
    a, b = abs(a | 0), abs(b | 0)  # `| 0` refuses floats, as the original does
    while b:
        a, b = b, a % b
    return gcd(a, others[0], *others[1:]) if others else a


@stands_for(math.lcm)
def lcm(a: int, b: int, *others: int) -> int:
    result = abs(a // gcd(a, b) * b) if a and b else 0
    return lcm(result, others[0], *others[1:]) if others else result


@stands_for(math.isqrt)
def isqrt(number: int) -> int:
    hand_back_unless(0 <= number | 0 < 1 << 52)  # up to there, the float's root is never too high
    return int(math.sqrt(number))


@stands_for(math.hypot)
def hypot(*sides: Any) -> float:
    return _length_of(sides)


@stands_for(math.dist)
def dist(p: Any, q: Any) -> float:
    return _length_of(float(a) - float(b) for a, b in zip(p, q, strict=True))


@stands_for_starred(math.hypot)
def _length_of(sides: Any) -> float:
    """The root of a sum of squares, worked out to twice a float's precision, and then rounded.

    Each version of Python gets that in another way. All agree unless it is very nearly a tie.
    """
    total = lost = 0.0
    for side in sides:
        hand_back_unless(side == 0 or 1e-100 < abs(side) < 1e100)
        square, rest = _product(float(side), float(side))
        lost += (max(total, square) - (total + square)) + min(total, square) + rest
        total += square
    if total == 0:
        return 0.0
    root = math.sqrt(total)
    square, rest = _product(root, root)
    step = ((total - square) - rest + lost) / (2 * root)
    hand_back_unless(root + step * 0.999999 == root + step * 1.000001)
    return root + step


def round_to_a_part(x: float, parts: float) -> float:
    """`round(x, n)`, given 10ⁿ. What looks like a tie may be one only since it was rounded."""
    hand_back_unless(abs(x) * parts < 2.0**51)
    scaled, lost = _product(abs(x), parts)
    is_false_tie = scaled - math.floor(scaled) == 0.5 and lost != 0
    nearest = math.floor(scaled) + (lost > 0) if is_false_tie else round(scaled)
    return nearest / parts * (-1.0 if x < 0 else 1.0) if x else x


def _product(x: float, y: float) -> tuple[float, float]:
    """`x * y`, and what rounding that has lost, by Dekker's splitting of each into halves."""
    (a, b), (c, d) = _halves(x), _halves(y)
    return x * y, (a * c - x * y) + a * d + b * c + b * d


def _halves(x: float) -> tuple[float, float]:
    scaled = x * (2**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


@stands_for(math.radians)
def radians(x: float) -> float:
    return float(x * 1.0) * (math.pi / 180)


@stands_for(math.degrees)
def degrees(x: float) -> float:
    return float(x * 1.0) * (180 / math.pi)
