"""The words that leave room for the rest of a solution. In the five-word search, half do not."""

import numpy as np

from unriddle.native import Array, kernel
from unriddle.native.bits import trailing_zeros, without_lowest_bit
from unriddle.words.engines.capacity import EVERY_WORD, most_words
from unriddle.words.engines.walk import SearchTables
from unriddle.words.index import Index, Pieces, complete_pieces
from unriddle.words.letters import MAX_LETTERS


def viable_part(
    index: Index, tables: SearchTables, free: int, stage: int
) -> tuple[Index, Array[np.int32]]:
    """An index of the groups that may follow a state, for finding but not counting or spelling.

    With it comes the number in `index` of each of its groups, and of NOTHING.
    """
    room = index.size + 1 + MAX_LETTERS
    sets, unread_weights = np.empty((2, room), np.int64)
    pieces = Pieces(
        sets, np.empty(room, np.uint8), unread_weights, np.zeros(MAX_LETTERS + 2, np.int64)
    )
    originals = np.empty(room, np.int32)
    size = select_viable(tables, index.size, free, stage, pieces, originals)
    return Index(pieces, index.groups, size, index.letters), originals


@kernel
def select_viable(
    tables: SearchTables,
    groups: int,
    free: int,
    stage: int,
    out: Pieces,
    originals: Array[np.int32],
) -> int:
    pieces, others, size = tables.pieces, tables.plan.words[stage] - 1, 0
    for first in range(0, groups, 64):
        viable = 0
        for group in range(min(first + 64, groups) - 1, first - 1, -1):
            room = most_words(tables.capacity, EVERY_WORD, free & ~pieces.sets[group])
            viable = 2 * viable + (room >= others)
        while viable:
            group, viable = first + trailing_zeros(viable), without_lowest_bit(viable)
            out.sets[size], out.lengths[size] = pieces.sets[group], pieces.lengths[group]
            originals[size], size = group, size + 1
    originals[size] = groups
    complete_pieces(size, out)
    return size
