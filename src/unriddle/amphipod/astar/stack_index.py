"""Every stack that a hallway can hold, up to some height, numbered as the bits of a few words.

The stacks of one word have the same height. Putting one kind on top of all of them gives a run of
bits in another word, in the same order, so a push or a pop of a whole set of stacks is one shift.
On the left of the usual hallway, where the third stop is past A's door, written bottom to top:

    word 0   the empty stack
    word 2   A  B  C  D
    word 4   AA BA CA DA  AB BB CB DB  AC BC CC DC  AD BD CD DD
    word 6   word 4 with B on top, then with C, then with D: 48 bits

The words between are the right side's. All this depends on the hallway's shape alone, not on who
is in the burrow. `heuristic` computes with it.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.native import Array, Array2D, Array3D, Const

Reach: TypeAlias = tuple[int, ...]
"""For each room, the number of stops between one wall and its door."""

Reaches: TypeAlias = tuple[Reach, Reach]
"""From the left wall, and from the right."""

NO_WORD = 0  # nothing is pushed onto a stack to give the empty one
_NO_SPACE = -64


class StackIndex(NamedTuple):
    """The numbering, and what the hallway's shape allows with each word's stacks."""

    sides: Const[Array[np.int64]]
    """[word]: 0 for the left and 1 for the right."""
    above: Const[Array3D[np.int64]]
    """[word, kind]: the word and the shift at which its stacks lie with `kind` on top."""
    pushable: Const[Array[np.int64]]
    """[word]: a bit for each kind that `above` has a word for."""
    waiting: Const[Array3D[np.int64]]
    """[open rooms, word, n]: the stacks in which at least n wait for a room that is not open."""
    spare: Const[Array3D[np.int8]]
    """[room * rooms + kind, way, word]: how many may wait outside a stack for a move to fit."""
    across: Const[Array2D[np.int8]]
    """[word, kind]: how many may wait on the other side for `kind` to get home."""


# The ways in which an amphipod can leave its room, as one stack sees them.
ELSEWHERE, ELSEWHERE_OR_HOME, ON_TOP = range(3)


class _Word(NamedTuple):
    side: int
    height: int
    blocks: tuple[tuple[int, int, int], ...]  # the word below, the kind on top of it, the shift
    size: int


def stack_index(reaches: Reaches, most_words: int) -> StackIndex:
    """The index of the stacks up to the greatest height that `most_words` allow."""
    tallest, rooms = 0, len(reaches[0])
    while tallest < max(map(max, reaches)) and len(_words(reaches, tallest + 1)) <= most_words:
        tallest += 1
    words = _words(reaches, tallest)
    above = np.full((len(words), rooms, 2), NO_WORD, np.int64)
    for number, word in enumerate(words):
        for below, kind, shift in word.blocks:
            above[below, kind] = number, shift
    spare = [
        [_spare(reaches, tallest, word, room, kind) for word in words]
        for room in range(rooms)
        for kind in range(rooms)
    ]
    return StackIndex(
        np.array([word.side for word in words], np.int64),
        above,
        (above[:, :, 0] != NO_WORD) @ (1 << np.arange(rooms, dtype=np.int64)),
        _waiting(words, rooms, tallest),
        np.array(spare, np.int8).transpose(0, 2, 1).copy(),
        np.array([reaches[1 - word.side] for word in words], np.int8),
    )


def _words(reaches: Reaches, tallest: int) -> list[_Word]:
    words = [_Word(side, 0, (), 1) for side in (0, 1)]
    for below, (side, height, _, size) in enumerate(words):  # which grows as it is read
        kinds = [kind for kind, reach in enumerate(reaches[side]) if height < min(reach, tallest)]
        for first in range(0, len(kinds), 64 // size):
            together = kinds[first : first + 64 // size]
            blocks = tuple((below, kind, place * size) for place, kind in enumerate(together))
            words.append(_Word(side, height + 1, blocks, size * len(blocks)))
    return words


def _waiting(words: list[_Word], rooms: int, tallest: int) -> Array3D[np.int64]:
    table = np.zeros((1 << rooms, len(words), tallest + 2), np.int64)
    table[:, :2, 0] = 1
    open_rooms, counts = np.ogrid[: 1 << rooms, : tallest + 2]
    for number, word in enumerate(words):
        for below, kind, shift in word.blocks:
            rest = np.maximum(counts - ((~open_rooms >> kind) & 1), 0)
            table[:, number] |= table[open_rooms, below, rest] << shift
    return table


def _spare(
    reaches: Reaches, tallest: int, word: _Word, room: int, kind: int
) -> tuple[int, int, int]:
    """How many may wait outside the word's stacks when `kind` leaves `room`, for each way."""
    near, far = reaches[word.side], reaches[1 - word.side]
    if word.height > near[room]:
        return _NO_SPACE, _NO_SPACE, _NO_SPACE
    gets_home = word.height <= near[kind]
    if word.height == tallest:  # whoever else waits may as well be on top of it, unnumbered
        free = near[room] + far[room] - word.height
        return free - 1, free - 1 + gets_home, _NO_SPACE
    free = min(far[room], far[kind])
    fits_on_top = word.height < min(near[room], near[kind])
    return free - 1, free - 1 + gets_home, far[room] if fits_on_top else _NO_SPACE
