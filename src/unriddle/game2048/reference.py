"""The rules of 2048 in plain Python, on immutable boards: the `functional` engine.

Every other engine must agree with this file, move for move and draw for draw. The draws
themselves are defined in `chance.py`.
"""

from typing import Literal, NamedTuple

from unriddle.game2048.chance import Stream, cell_and_four, draw_at, mirrors, transposes

Row = tuple[int, ...]  # Tile values, 0 for an empty cell.
Rows = tuple[Row, ...]
Direction = Literal["up", "right", "down", "left"]

DIRECTIONS: tuple[Direction, ...] = ("up", "right", "down", "left")
UP, RIGHT, DOWN, LEFT = range(4)
OPENING_TILES = 2


class Outcome(NamedTuple):
    """How a playout ended."""

    score: int
    length: int
    top_tile: int


def empty(size: int) -> Rows:
    return ((0,) * size,) * size


def transpose(rows: Rows) -> Rows:
    return tuple(zip(*rows, strict=True))


def mirror(rows: Rows) -> Rows:
    return tuple(row[::-1] for row in rows)


def merge(tiles: Row) -> tuple[Row, int]:
    """The tiles with equal neighbours merged, from the left and once each, and the gain."""
    if len(tiles) < 2:
        return tiles, 0
    if tiles[0] == tiles[1]:
        rest, gain = merge(tiles[2:])
        return (2 * tiles[0], *rest), gain + 2 * tiles[0]
    rest, gain = merge(tiles[1:])
    return (tiles[0], *rest), gain


def slide_left(rows: Rows) -> tuple[Rows, int]:
    merged = [merge(tuple(tile for tile in row if tile)) for row in rows]
    padded = tuple(tiles + (0,) * (len(rows) - len(tiles)) for tiles, _ in merged)
    return padded, sum(gain for _, gain in merged)


def slide(rows: Rows, direction: int) -> tuple[Rows, int]:
    """The board after a move, before any spawn, and the move's gain."""
    if direction == LEFT:
        return slide_left(rows)
    if direction == RIGHT:
        after, gain = slide_left(mirror(rows))
        return mirror(after), gain
    after, gain = slide(transpose(rows), LEFT if direction == UP else RIGHT)
    return transpose(after), gain


def is_over(rows: Rows) -> bool:
    return all(slide(rows, direction)[0] == rows for direction in range(4))


def spawn(rows: Rows, draw: int) -> Rows:
    """The board with a 2 or a 4 in the empty cell, counted in reading order, that a draw picks."""
    empties = [(y, x) for y, row in enumerate(rows) for x, tile in enumerate(row) if not tile]
    cell, four = cell_and_four(draw, len(empties))
    y, x = empties[cell]
    row = (*rows[y][:x], 4 if four else 2, *rows[y][x + 1 :])
    return (*rows[:y], row, *rows[y + 1 :])


def deal(rows: Rows, stream: Stream, tiles: int) -> Rows:
    """The board with `tiles` spawned, by the first draws of a stream."""
    for turn in range(tiles):
        rows = spawn(rows, draw_at(stream, turn))
    return rows


def playout(rows: Rows, stream: Stream, tiles: int, depth: int) -> Outcome:
    """Spawn `tiles` tiles, then make random legal moves until none is left or `depth` are made.

    A turn takes one draw. It turns the board so that a random side is on the left, and slides
    left. If nothing moved, the next turn tries again, so every legal move is equally likely.
    The board is never turned back: random play cannot tell the difference.
    """
    rows = deal(rows, stream, tiles)
    score, length, turn = 0, 0, tiles
    while length < depth:
        draw = draw_at(stream, turn)
        turn += 1
        rows = transpose(rows) if transposes(draw) else rows
        rows = mirror(rows) if mirrors(draw) else rows
        after, gain = slide_left(rows)
        if after != rows:
            rows, score, length = spawn(after, draw), score + gain, length + 1
        elif is_over(rows):
            break
    return Outcome(score, length, max(map(max, rows)))
