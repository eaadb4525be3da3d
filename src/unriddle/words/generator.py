"""Seeded word lists with planted solutions, for demos, benchmarks and tests."""

import random
from typing import NamedTuple

from unriddle._errors import InputError

_ENGLISH = "eaisronltucdpmhgybfvkwzxjq"  # commonest first
_VOWEL_SHARE = 3  # a made-up word takes one of the commonest letters for every three of its own
_FALL = 0.87  # each letter is this much rarer than the one before


class Generated(NamedTuple):
    """A made-up word list, and the solutions that were hidden in it. It may well have others."""

    words: list[str]
    planted: list[tuple[str, ...]]


def generate(
    size: int = 10_000,
    *,
    seed: int = 0,
    length: int = 5,
    count: int = 5,
    planted: int = 3,
    letters: str = _ENGLISH,
) -> Generated:
    """A sorted list of `size` made-up words, with `planted` sets of `count` that share no letter.

    All the words have `length` of the `letters`, which are given commonest first. As in a real
    list, some words repeat a letter, some are anagrams, and nearly all need one of a few letters
    that act as vowels. The same arguments give the same list on every machine.
    """
    _check(size, length, count, planted, letters)
    draw = random.Random(seed).random  # the one method whose sequence Python keeps for good
    hidden = []
    for _ in range(planted):
        shuffled = "".join(sorted(letters, key=lambda _: draw()))
        hidden.append(tuple(shuffled[i * length : (i + 1) * length] for i in range(count)))
    words = {word for solution in hidden for word in solution}

    bag = "".join(letter * (1 + round(200 * _FALL**rank)) for rank, letter in enumerate(letters))
    vowels = letters[: count + 1]
    while len(words) < size:
        word = [bag[int(draw() * len(bag))] for _ in range(length)]
        for _ in range(length // _VOWEL_SHARE):
            word[int(draw() * length)] = vowels[int(draw() * len(vowels))]
        words.add("".join(word))
    return Generated(sorted(words), hidden)


def _check(size: int, length: int, count: int, planted: int, letters: str) -> None:
    if min(length, count) < 1 or planted < 0:
        raise InputError("length and count must be at least 1, and planted at least 0")
    if not letters.isalpha() or letters != letters.lower() or len(set(letters)) < len(letters):
        raise InputError(f"letters must be different small letters, not {letters!r}")
    if planted and length * count > len(letters):
        raise InputError(
            f"{count} words of {length} need {length * count} letters, but there are {len(letters)}"
        )
    # Past this share of the possible words, drawing new ones would take for ever.
    most = min(len(letters) ** min(length, 24) // 10, 10**7)
    if not planted * count <= size <= max(most, planted * count):
        raise InputError(f"size must be from {planted * count:,} to {most:,}, not {size:,}")
