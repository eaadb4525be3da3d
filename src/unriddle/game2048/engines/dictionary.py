"""The `dict` engine: one mutable dictionary from occupied cells to tiles, changed in place.

A move reads the board as lines of cells that run away from the wall it moves towards. Turning
the board moves no tile either: it only changes which lines count as its rows.
"""

from itertools import pairwise

from unriddle.game2048.chance import Stream, cell_and_four, draw_at, mirrors, transposes
from unriddle.game2048.reference import DOWN, RIGHT, UP, Outcome, Rows

Cell = tuple[int, int]
Tiles = dict[Cell, int]
Lines = list[list[Cell]]


def slide(rows: Rows, direction: int) -> tuple[Rows, int]:
    """The board after a move, before any spawn, and the move's gain."""
    tiles, lines = _tiles(rows), _lines(len(rows))
    _, gain = _slide(tiles, _turn(lines, direction in (UP, DOWN), direction in (RIGHT, DOWN)))
    return tuple(tuple(tiles.get(cell, 0) for cell in line) for line in lines), gain


def playout(rows: Rows, stream: Stream, dealt: int, depth: int) -> Outcome:
    """The same playout as `reference.playout`."""
    tiles, lines = _tiles(rows), _lines(len(rows))
    for turn in range(dealt):
        _spawn(tiles, lines, draw_at(stream, turn))
    score, length, turn = 0, 0, dealt
    while length < depth:
        draw = draw_at(stream, turn)
        turn += 1
        lines = _turn(lines, transposes(draw), mirrors(draw))
        moved, gain = _slide(tiles, lines)
        if moved:
            _spawn(tiles, lines, draw)
            score, length = score + gain, length + 1
        elif _is_over(tiles, lines):
            break
    return Outcome(score, length, max(tiles.values()))


def _tiles(rows: Rows) -> Tiles:
    return {(y, x): tile for y, row in enumerate(rows) for x, tile in enumerate(row) if tile}


def _lines(size: int) -> Lines:
    return [[(y, x) for x in range(size)] for y in range(size)]


def _turn(lines: Lines, transposed: bool, mirrored: bool) -> Lines:
    if transposed:
        lines = [list(column) for column in zip(*lines, strict=True)]
    return [line[::-1] for line in lines] if mirrored else lines


def _slide(tiles: Tiles, lines: Lines) -> tuple[bool, int]:
    """Slide every line towards its first cell. Gives whether a tile moved, and the gain."""
    moved, gain = False, 0
    for line in lines:
        filled, mergeable = 0, 0
        for cell in line:
            tile = tiles.pop(cell, 0)
            if not tile:
                continue
            if tile == mergeable:
                tiles[line[filled - 1]] = 2 * tile
                moved, gain, mergeable = True, gain + 2 * tile, 0
            else:
                tiles[line[filled]] = mergeable = tile
                moved |= line[filled] != cell
                filled += 1
    return moved, gain


def _spawn(tiles: Tiles, lines: Lines, draw: int) -> None:
    empties = [cell for line in lines for cell in line if cell not in tiles]
    cell, four = cell_and_four(draw, len(empties))
    tiles[empties[cell]] = 4 if four else 2


def _is_over(tiles: Tiles, lines: Lines) -> bool:
    return len(tiles) == len(lines) ** 2 and not any(
        tiles[one] == tiles[other]
        for line in lines + _turn(lines, True, False)
        for one, other in pairwise(line)
    )
