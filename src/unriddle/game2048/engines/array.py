"""The `array` engine: a board of any size as an array of ranks, changed in place by scalar loops.

A *view* reads the array as a board that is turned some way, so turning moves no tile. The helpers
use no vector and work in the caller's array, so any back end can compile `playout` as it is.
"""

import numpy as np

from unriddle.game2048.chance import Stream, cell_and_four, draw_at, mirrors, transposes
from unriddle.game2048.engines.jobs import Job, Outcomes, record
from unriddle.game2048.ranks import Cells, copy, worth
from unriddle.game2048.reference import DOWN, RIGHT, UP
from unriddle.native import helper, kernel
from unriddle.native.hints import scratch
from unriddle.native.random import split
from unriddle.native.vectors import VectorType

View = tuple[int, int, int, int]
"""(size, corner, down, across): row y, column x is at `corner + y * down + x * across`."""

LARGEST_BOARD = VectorType(np.uint8, 8 * 8)


@helper
def upright(size: int) -> View:
    return size, 0, size, 1


@helper
def turned(view: View, transposing: bool, mirroring: bool) -> View:
    size, corner, down, across = view
    if transposing:
        down, across = across, down
    if mirroring:
        corner, across = corner + (size - 1) * across, -across
    return size, corner, down, across


@helper
def facing(size: int, direction: int) -> View:
    """The view in which `direction` is left."""
    return turned(upright(size), direction in (UP, DOWN), direction in (RIGHT, DOWN))


@helper
def at(view: View, y: int, x: int) -> int:
    _, corner, down, across = view
    return corner + y * down + x * across


@helper
def slide_left(cells: Cells, view: View) -> bool:
    """Slide and merge every row of the view. Gives whether a tile moved."""
    moved = False
    for y in range(view[0]):
        filled, mergeable = 0, 0
        for x in range(view[0]):
            rank = cells[at(view, y, x)]
            cells[at(view, y, x)] = 0
            if rank == 0:
                continue
            if rank == mergeable:
                cells[at(view, y, filled - 1)] = rank + 1
                moved, mergeable = True, 0
            else:
                cells[at(view, y, filled)] = mergeable = rank
                moved |= filled != x
                filled += 1
    return moved


@helper
def move(cells: Cells, size: int, direction: int) -> int:
    """Make a move in place, with no spawn. Gives its gain."""
    before = worth(cells)
    slide_left(cells, facing(size, direction))
    return worth(cells) - before


@helper
def can_slide_left(cells: Cells, view: View) -> bool:
    for y in range(view[0]):
        for x in range(1, view[0]):
            left, rank = cells[at(view, y, x - 1)], cells[at(view, y, x)]
            if rank != 0 and (left == 0 or left == rank):
                return True
    return False


@helper
def legal_moves(cells: Cells, size: int) -> int:
    """A bit for each direction in which a tile would move."""
    legal = 0
    for direction in range(4):
        legal |= can_slide_left(cells, facing(size, direction)) << direction
    return legal


@helper
def spawn(cells: Cells, view: View, draw: int) -> int:
    """Spawn a tile, counting the empty cells as the view reads them. Gives 1 for a 4, else 0."""
    empties = 0
    for cell in range(len(cells)):
        empties += cells[cell] == 0
    skip, four = cell_and_four(draw, empties)
    for y in range(view[0]):
        for x in range(view[0]):
            skip -= cells[at(view, y, x)] == 0
            if skip < 0:
                cells[at(view, y, x)] = 1 + four
                return int(four)
    return 0


@helper
def deal(cells: Cells, size: int, stream: Stream, tiles: int) -> int:
    """Spawn `tiles` tiles by the first draws of a stream. Gives the number of 4s."""
    fours = 0
    for turn in range(tiles):
        fours += spawn(cells, upright(size), draw_at(stream, turn))
    return fours


@helper
def top_rank(cells: Cells) -> int:
    top = 0
    for cell in range(len(cells)):
        top = max(top, cells[cell])
    return top


@helper
def playout(cells: Cells, size: int, stream: Stream, dealt: int, depth: int) -> tuple[int, int]:
    """The score and length of the same playout as `reference.playout`, played in `cells`."""
    unearned = worth(cells)
    fours = deal(cells, size, stream, dealt)
    view, length, turn = upright(size), 0, dealt
    while length < depth:
        draw = draw_at(stream, turn)
        turn += 1
        view = turned(view, transposes(draw), mirrors(draw))
        if slide_left(cells, view):
            fours += spawn(cells, view, draw)
            length += 1
        elif legal_moves(cells, size) == 0:
            break
    return worth(cells) - unearned - 4 * fours, length


@helper
def run(job: Job, outcomes: Outcomes) -> None:
    cells = scratch(LARGEST_BOARD)[: job.size**2]
    for start in range(len(job.starts)):
        for branch in range(job.each):
            copy(cells, job.starts[start])
            stream = split(job.streams[start], job.first + branch)
            score, length = playout(cells, job.size, stream, job.dealt, job.depth)
            record(outcomes, start * job.each + branch, score, length, top_rank(cells))


playouts, slide = kernel(run), kernel(move)
