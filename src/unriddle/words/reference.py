"""The rules in plain Python, short enough to check by eye.

Take any letter that is still free. Either one of the chosen words has it, or none does: try both.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from unriddle.compute.threads import stop_if_cancelled

Letters = frozenset[int]


def disjoint(sets: Sequence[Letters], lengths: Sequence[int]) -> Iterator[tuple[Letters, ...]]:
    """Every choice of `sets` that share no letter and have the given lengths, once."""
    stop_if_cancelled()
    if not lengths:
        yield ()
        return
    sets = [letters for letters in sets if len(letters) in lengths]
    while len(uses := _uses(sets)) >= sum(lengths):
        letter = min(uses, key=uses.__getitem__)
        for first in (letters for letters in sets if letter in letters):
            others = list(lengths)
            others.remove(len(first))
            for rest in disjoint(_apart_from(first, sets), others):
                yield (first, *rest)
        sets = [letters for letters in sets if letter not in letters]


def covers(sets: Sequence[Letters], alphabet: Letters) -> Iterator[tuple[Letters, ...]]:
    """Every choice of `sets` that has each letter of `alphabet` exactly once."""
    stop_if_cancelled()
    if not alphabet:
        yield ()
        return
    letter = min(alphabet, key=_uses(sets).__getitem__)
    for first in (letters for letters in sets if letter in letters):
        for rest in covers(_apart_from(first, sets), alphabet - first):
            yield (first, *rest)


def _uses(sets: Sequence[Letters]) -> Counter[int]:
    return Counter(letter for letters in sets for letter in letters)


def _apart_from(taken: Letters, sets: Sequence[Letters]) -> list[Letters]:
    return [letters for letters in sets if taken.isdisjoint(letters)]
