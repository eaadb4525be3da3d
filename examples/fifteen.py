"""Optimal solutions of the fifteen puzzle, by IDA* with additive pattern databases.

    python examples/fifteen.py "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
    python examples/fifteen.py --file boards.tsv

A board is its tiles row by row, with 0 for the blank, and the goal is 0 1 2 ... 15.

The heuristic is Korf and Felner's. Split the tiles into three groups. For every placing of one
group, a *pattern database* has the fewest moves of those tiles that would bring them home if the
others were not there. A move shifts one tile, so the three counts can be added. The board mirrored
in its main diagonal is just as far from the goal, which gives a second estimate for free.

     .  a  a  a
     b  b  c  c        c is b seen from the right, so one database serves both.
     b  b  c  c
     b  b  c  c

A *placing* has a slot of four bits for each tile, holding its cell. The slots are in the order of
`TILES`, so a group's bits are together, and are the index into its database. A state is the
placing of the board and that of its mirror image.
"""

import argparse
import itertools
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unriddle import search

TOP, LEFT, RIGHT = (1, 2, 3), (4, 5, 8, 9, 12, 13), (7, 6, 11, 10, 15, 14)
TILES = (0, *TOP, *LEFT, *RIGHT)
ONES = 0x1111_1111_1111_1111

TRANSPOSED = tuple(cell % 4 * 4 + cell // 4 for cell in range(16))
MIRROR_SLOT = tuple(TILES.index(TRANSPOSED[tile]) for tile in TILES)


def pack(cells):
    return sum(cell << 4 * slot for slot, cell in enumerate(cells))


def cell_of(placing, slot):
    return placing >> 4 * slot & 15


def neighbours(cell):
    row, column = divmod(cell, 4)
    return [other for other in range(16) if abs(other // 4 - row) + abs(other % 4 - column) == 1]


NEIGHBOURS = [neighbours(cell) for cell in range(16)]
GOAL = pack(TILES)


# The puzzle


class Databases(NamedTuple):
    top: np.ndarray
    side: np.ndarray


def start_state(board):
    cells = [board.index(tile) for tile in TILES]
    return pack(cells), pack(TRANSPOSED[cells[slot]] for slot in MIRROR_SLOT)


def slides(state):
    placing, mirror = state
    blank = cell_of(placing, 0)
    for cell in NEIGHBOURS[blank]:
        slot, change = slot_holding(placing, cell), blank ^ cell
        yield (swap(placing, slot, change), swap(mirror, MIRROR_SLOT[slot], TRANSPOSED[change])), 1


def slot_holding(placing, cell):
    """Compare all sixteen slots with `cell` at once."""
    differs = placing ^ cell * ONES
    equal = ~(differs | differs >> 1 | differs >> 2 | differs >> 3) & ONES
    return equal.bit_length() // 4


def swap(placing, slot, change):
    """Exchange the cells of a tile and of the blank, which differ in the bits of `change`."""
    return placing ^ change << 4 * slot ^ change


def is_solved(state):
    return state[0] == GOAL


def moves_left(state, databases):
    placing, mirror = state
    return max(look_up(placing, databases), look_up(mirror, databases))


def look_up(placing, databases):
    top, left, right = placing >> 4 & 0xFFF, placing >> 16 & 0xFFFFFF, placing >> 40 & 0xFFFFFF
    return int(databases.top[top] + databases.side[left] + databases.side[right ^ 0x333333])


# A database is a breadth-first search from the group's home, a whole layer at a time. The other
# tiles move for nothing, so all that matters of the blank is its region: the cells that it can
# reach without moving the group. A set of cells is a 16-bit mask. `search.distances` could do this
# too, but a placing is its own index, and plain arrays beat a hash table several times over.


def shifted(cells):
    """For each step of a tile, the cells from which it leads into `cells`."""
    return {-4: cells << 4, -1: (cells & 0x7777) << 1, 1: (cells & 0xEEEE) >> 1, 4: cells >> 4}


def flood(region, free):
    """All the free cells that can be reached from `region`."""
    while True:
        up, left, right, down = shifted(region).values()
        region, before = (region | up | left | right | down) & free, region
        if np.array_equal(region, before):
            return region


def database(group):
    table = np.full(16 ** len(group), 255, np.uint8)
    blanks = np.zeros(len(table), np.uint16)  # for each placing, where the blank has been
    known = np.zeros_like(blanks)  # and where it had been before this layer
    blanks[pack(group)] = 1
    for moves in itertools.count():
        layer = np.flatnonzero(blanks != known)
        if not len(layer):
            break
        table[layer] = np.minimum(table[layer], moves)
        new = blanks[layer] ^ known[layer]
        for placings, entries in zip(in_pieces(layer), in_pieces(new), strict=True):
            tiles = [1 << cell_of(placings, slot).astype(np.uint16) for slot in range(len(group))]
            region = flood(entries, ~sum(tiles))
            known[placings] |= region
            blanks[placings] |= region
            for step, sources in shifted(region).items():
                for slot, tile in enumerate(tiles):
                    movable = np.flatnonzero(tile & sources != 0)
                    moved = placings.take(movable) + (step << 4 * slot)
                    blanks[moved] = blanks.take(moved) | tile.take(movable)
    return table


def in_pieces(array):
    """NumPy is fastest on what fits the cache."""
    return np.array_split(array, len(array) // 60_000 + 1)


def solve(board, databases):
    """The tiles to slide, in order, and the search's statistics."""
    start = start_state(board)
    found = search.shortest_path(
        start,
        slides,
        is_solved,
        moves_left,
        context=databases,
        algorithm="ida",
        engine="compiled",
        table_size=1 << 16,
    )
    board, slid = list(board), []
    for placing, _ in found.path[1:]:
        blank, cell = board.index(0), cell_of(placing, 0)
        slid.append(board[cell])
        board[blank], board[cell] = board[cell], 0
    return slid, found.stats


# The command


def is_solvable(board):
    """Each move swaps two tiles and takes the blank one step, so the two parities stay equal."""
    inversions = sum(a > b for k, a in enumerate(board) for b in board[k:])
    return inversions % 2 == sum(divmod(board.index(0), 4)) % 2


def parse(line):
    """The board on a line: all of it, or the one field of a table that has sixteen numbers."""
    for field in (line, *re.split(r"[\t;,|]", line)):
        board = [int(number) for number in re.findall(r"\d{1,9}", field)]
        if sorted(board) == list(range(16)):
            return board
    raise ValueError(f"{line!r} does not have each of the tiles 0 to 15 once")


def read_boards(file):
    lines = file.read_text("utf-8-sig").splitlines()
    return [parse(line) for line in lines if re.search(r"\d", line)]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("boards", nargs="*", help="sixteen tiles, as one argument")
    parser.add_argument("--file", type=Path, help="a board on each line; a heading is skipped")
    options = parser.parse_args(arguments)
    try:
        boards = [parse(board) for board in options.boards]
        boards += read_boards(options.file) if options.file else []
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not boards:
        parser.error("give a board, or a file of them")

    began = time.perf_counter()
    databases = Databases(database(TOP), database(LEFT))
    print(f"databases built in {time.perf_counter() - began:.1f} s", file=sys.stderr)
    total = expanded = seconds = 0
    for board in boards:
        if not is_solvable(board):
            print("unsolvable")
            continue
        slid, stats = solve(board, databases)
        print(f"{len(slid)} moves:", *slid)
        total, expanded, seconds = (
            total + len(slid),
            expanded + stats.expanded,
            seconds + stats.seconds,
        )
    print(f"{total} moves in all; {expanded:,} states expanded in {seconds:.2f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
