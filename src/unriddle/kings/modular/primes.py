"""Counting modulo primes, and rebuilding the count by the Chinese remainder theorem."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import gcd, lcm

from unriddle._errors import LimitExceeded
from unriddle.native.bits import trailing_zeros

PRIME_BITS = 31  # so that the sum of two residues fits in 32 bits

_SMALL_FACTORS = lcm(*range(1, 100))


class CheckFailed(LimitExceeded):
    """The spare residue disagrees with the count rebuilt from the others."""

    __module__ = "unriddle.kings"


def primes_for(bound: int) -> list[int]:
    """Enough primes to rebuild any count up to `bound`, and then one to check it with."""
    chosen: list[int] = []
    head, dropped = 1, 0  # the primes' product is at least head << dropped
    for prime in _primes_descending():
        chosen.append(prime)
        if head.bit_length() + dropped >= bound.bit_length() and head > bound >> dropped:
            break
        head *= prime
        excess = max(head.bit_length() - 64, 0)
        head, dropped = head >> excess, dropped + excess
    return chosen


def rebuild(primes: Sequence[int], residues: Sequence[int]) -> int:
    """The count with these residues. The last one only checks it."""
    count, modulus = 0, 1
    for prime, residue in zip(primes[:-1], residues[:-1], strict=True):
        correction = (residue - count % prime) * pow(modulus % prime, -1, prime) % prime
        count += modulus * correction
        modulus *= prime
    if count % primes[-1] != residues[-1]:
        raise CheckFailed(
            f"the count failed its check modulo {primes[-1]}, so there is no answer to give. "
            "Faulty memory can cause this: run it again, without any checkpoint from this run, "
            "and report a bug if it fails again"
        )
    return count


def _primes_descending() -> Iterator[int]:
    odd = (1 << PRIME_BITS) + 1
    while True:
        yield (odd := _prime_below(odd))


@cache  # every term of a long table asks for the same ones
def _prime_below(odd: int) -> int:
    return next(filter(_is_prime, range(odd - 2, 1 << (PRIME_BITS - 1), -2)))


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
