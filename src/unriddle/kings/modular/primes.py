"""The moduli of a count, and rebuilding the count by the Chinese remainder theorem.

There are three sizes. Those of 31 and of 15 bits are primes, so that the sum of two residues fits
a lane of 32 or 16 bits. Those of 8 bits are the highest power of each odd prime that fits a byte.
All are odd and coprime to each other, so residues of any sizes can make up one count.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain
from math import gcd, lcm

from unriddle._errors import LimitExceeded
from unriddle.native.bits import trailing_zeros

PRIME_BITS = 31
MODULUS_BITS = (PRIME_BITS, 15, 8)
SPARE_BITS = 31  # how far the moduli's product exceeds the bound, which is what checks the count

_PRODUCT_BITS = {15: 23_000, 8: 354}  # all the moduli of a size multiply to more than 2 to this
_SMALL_FACTORS = lcm(*range(1, 100))


class CheckFailed(LimitExceeded):
    """The residues contradict each other: the count that they give is past its proved bound."""

    __module__ = "unriddle.kings"


def are_enough(bound: int, bits: int) -> bool:
    """Whether the moduli of this size can rebuild and check a count up to `bound`."""
    return bits == PRIME_BITS or bound.bit_length() + SPARE_BITS <= _PRODUCT_BITS[bits]


def moduli_for(bound: int, bits: int, known: Collection[int] = ()) -> list[int]:
    """Enough moduli to rebuild and check a count up to `bound`: `known` ones, then this size's."""
    chosen: list[int] = []
    head, dropped = 1, 0  # the product is at least head << dropped
    goal = bound << SPARE_BITS
    for modulus in chain(known, (m for m in _descending(bits) if m not in known)):
        chosen.append(modulus)
        head *= modulus
        excess = max(head.bit_length() - 64, 0)
        head, dropped = head >> excess, dropped + excess
        if head.bit_length() + dropped >= goal.bit_length() and head > goal >> dropped:
            return chosen
    raise ValueError(f"there are too few moduli of {bits} bits")


def primes_for(bound: int) -> list[int]:
    """Enough primes of 31 bits to rebuild any count up to `bound`, and one to check it with."""
    return moduli_for(bound, PRIME_BITS)


def rebuild(moduli: Sequence[int], residues: Sequence[int], bound: int | None = None) -> int:
    """The count with these residues, if it is within `bound`, or else needs all but the last."""
    count, product = 0, 1
    for modulus, residue in zip(moduli, residues, strict=True):
        correction = (residue - count % modulus) * pow(product % modulus, -1, modulus) % modulus
        count += product * correction
        product *= modulus
    if count > (product // moduli[-1] - 1 if bound is None else bound):
        raise CheckFailed(
            "the count failed its check by spare residues, so there is no answer to give. "
            "Faulty memory can cause this: run it again, without any checkpoint from this run, "
            "and report a bug if it fails again"
        )
    return count


def _descending(bits: int) -> Iterator[int]:
    if bits == 8:
        yield from _byte_moduli()
        return
    odd = (1 << bits) + 1
    while (odd := _prime_below(odd)).bit_length() == bits:
        yield odd


@cache
def _byte_moduli() -> list[int]:
    """The whole prime powers in the least common multiple of all bytes. No two fit one byte."""
    whole = lcm(*range(1, 256))
    return [odd for odd in range(255, 1, -2) if gcd(odd, whole // odd) == 1]


@cache  # every term of a long table asks for the same ones
def _prime_below(odd: int) -> int:
    return next(filter(_is_prime, range(odd - 2, 1, -2)))


def _is_prime(odd: int) -> bool:
    """The Miller-Rabin test, which with these four bases is exact below 3,215,031,751."""
    if gcd(odd, _SMALL_FACTORS) > 1:  # much quicker, and it settles three in four
        return False
    twos = trailing_zeros(odd - 1)
    for base in (2, 3, 5, 7):
        power = pow(base, odd >> twos, odd)
        if power != 1 and all(pow(power, 1 << i, odd) != odd - 1 for i in range(twos)):
            return False
    return True
