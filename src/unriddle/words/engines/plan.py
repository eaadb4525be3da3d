"""What a search still has to find, as a small automaton that a kernel can follow.

A *stage* stands for the words still wanted, and each word leads to the next stage by its length:

    lengths 4, 5, 5:   {4,5,5} --5--> {4,5} --5--> {4} --4--> DONE      (and so on for each order)
    a pangram of 26:   26 letters --5--> 21 letters --7--> 14 letters ...

A word that is not wanted leads to DEAD, which needs more words than any letters could hold, so
the test that prunes hopeless branches drops it too. Skipping a letter is a word of length 0.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from unriddle.native import Array
from unriddle.native.bits import ceil_div

DONE, DEAD, START = 0, 1, 2
LENGTHS = 65  # a word has 0 to 64 letters
_TOO_MANY = 255

Goal = TypeVar("Goal", bound=Hashable)


class Plan(NamedTuple):
    """The stages of a search, which begins at START."""

    after: Array[np.uint32]  # [stage * LENGTHS + a word's length]: the next stage
    words: Array[np.uint8]  # [stage]: the fewest words still needed
    letters: Array[np.uint8]  # [stage]: the fewest letters still needed


@lru_cache(maxsize=8)
def for_lengths(lengths: tuple[int, ...], wanted: int) -> Plan:
    """The plan for `wanted` words, at least one, whose lengths are among `lengths`."""
    spare = len(lengths) - wanted

    def moves(left: tuple[int, ...]) -> Iterable[tuple[int, tuple[int, ...]]]:
        return ((length, left[:i] + left[i + 1 :]) for i, length in enumerate(left))

    def needs(left: tuple[int, ...]) -> tuple[int, int]:
        words = len(left) - spare
        return words, sum(left[:words])

    return _tabulate(tuple(sorted(lengths)), moves, needs)


def for_cover(letters: int, lengths: Sequence[int], words: range | None = None) -> Plan:
    """The plan for words of the given lengths, with `letters` in all. `words` limits how many."""
    shortest, longest = min(lengths, default=1), max(lengths, default=1)
    Left = tuple[int, int, int]  # the letters, and the fewest and the most words

    def goal(left: int, fewest: int, most: int) -> Left:
        return left, max(fewest, ceil_div(left, longest)), min(most, left // shortest)

    def moves(at: Left) -> Iterable[tuple[int, Left]]:
        left, fewest, most = at
        fewest = fewest - 1 if words else 0
        most = most - 1 if words else left
        after = ((n, goal(left - n, fewest, most)) for n in lengths if n <= left)
        return ((length, rest) for length, rest in after if rest[1] <= rest[2])

    start = goal(letters, words[0], words[-1]) if words else goal(letters, 0, letters)
    return _tabulate(start, moves, lambda at: (at[1], max(at[:2])))


def _tabulate(
    start: Goal,
    moves: Callable[[Goal], Iterable[tuple[int, Goal]]],
    needs: Callable[[Goal], tuple[int, int]],
) -> Plan:
    """Make a stage of each goal that `moves` reaches from `start`. One that is met is DONE."""
    stages, queue = {start: START}, [start]
    after, least = [[DEAD] * LENGTHS] * START, [(0, 0), (_TOO_MANY, _TOO_MANY)]
    for goal in queue:
        row = [stages[goal]] + [DEAD] * (LENGTHS - 1)
        for length, rest in moves(goal):
            if needs(rest)[0] and rest not in stages:
                stages[rest] = START + len(queue)
                queue.append(rest)
            row[length] = stages.get(rest, DONE)
        after.append(row)
        least.append(needs(goal))
    words, letters = np.minimum(np.array(least).T, _TOO_MANY).astype(np.uint8, order="C")
    return Plan(np.array(after, np.uint32).ravel(), words, letters)
