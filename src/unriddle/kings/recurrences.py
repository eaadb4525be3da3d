"""The shortest linear recurrence of a sequence, from its exact terms.

Berlekamp and Massey's method finds it modulo a prime. The coefficients are whole numbers, so more
primes are taken until they stop changing, and then they are tried on the terms themselves.
"""

from collections.abc import Callable, Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.compute.progress import Meter, phase
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.limits import MOST_TERMS
from unriddle.kings.modular.primes import primes_for

_FURTHER_TERMS = 40


class Recurrence(NamedTuple):
    """a(n) = c₁·a(n−1) + c₂·a(n−2) + …, for every n from `start` on."""

    coefficients: tuple[int, ...]  # c₁, c₂, …
    numerator: tuple[int, ...]  # of the generating function, from the constant term up
    start: int
    confirmed: int  # the further terms that it gives exactly, beyond those that determine it

    @property
    def denominator(self) -> tuple[int, ...]:
        """Of the generating function, which is in lowest terms."""
        return (1, *(-coefficient for coefficient in self.coefficients))


Recurrence.__module__ = "unriddle.kings"


def shortest(first_terms: Callable[[int], list[int]], settled: int) -> Recurrence:
    """The recurrence of a sequence that has taken its lasting form after `settled` terms."""
    wanted = 2 * settled + _FURTHER_TERMS
    while wanted <= MOST_TERMS:
        terms = first_terms(wanted)
        with phase("find the recurrence"):
            length = max(len(_connection(terms, prime)) - 1 for prime in primes_for(1))
            enough = 2 * max(length, settled) + _FURTHER_TERMS
            if enough <= wanted and (found := _exactly(terms[:enough], length)):
                return found
        wanted = min(2 * wanted, MOST_TERMS) + (wanted == MOST_TERMS)
    raise LimitExceeded(f"finding this recurrence takes more than {MOST_TERMS:,} terms")


def _exactly(terms: list[int], length: int) -> Recurrence | None:
    """The recurrence that gives each term from the `length` before it, if there is one."""
    denominator, modulus = [0] * (length + 1), 1
    for prime in primes_for(max(terms) << (length + 64) | 1):
        if len(residues := _connection(terms, prime)) != length + 1:
            continue  # by chance there is a shorter one modulo this prime
        inverse, half = pow(modulus, -1, prime), prime // 2
        pairs = zip(residues, denominator, strict=True)
        digits = [((residue - known) * inverse + half) % prime - half for residue, known in pairs]
        if not any(digits):
            break
        denominator = [known + modulus * d for known, d in zip(denominator, digits, strict=True)]
        modulus *= prime
    product = []
    with Meter("Confirming the recurrence", len(terms)) as bar:
        for n in range(len(terms)):
            product.append(sum(map(mul, denominator, terms[n::-1])))
            bar.advance()
    if any(product[length:]):
        return None
    coefficients = tuple(-c for c in _trimmed(denominator[1:]))
    return Recurrence(coefficients, _trimmed(product), length, len(terms) - 2 * length)


def _connection(terms: list[int], prime: int) -> list[int]:
    """The denominator modulo a prime, padded to one more than the terms that start it off."""
    backwards = np.array([term % prime for term in reversed(terms)], np.int64)
    current = np.zeros(len(terms) + 1, np.int64)
    current[0] = 1
    length, earlier, earlier_at, earlier_error = 0, current[:1].copy(), -1, 1
    for n in range(len(terms)):
        stop_if_cancelled()
        recent = backwards[len(terms) - 1 - n :][: length + 1]
        if error := int((current[: length + 1] * recent % prime).sum()) % prime:
            before, mended = current[: length + 1].copy(), current[n - earlier_at :][: len(earlier)]
            mended[:] = (mended - error * pow(earlier_error, -1, prime) % prime * earlier) % prime
            if 2 * length <= n:
                length, earlier, earlier_at, earlier_error = n + 1 - length, before, n, error
    return current[: length + 1].tolist()


def _trimmed(polynomial: Sequence[int]) -> tuple[int, ...]:
    powers = [power for power, coefficient in enumerate(polynomial) if coefficient]
    return tuple(polynomial[: max(powers, default=-1) + 1])
