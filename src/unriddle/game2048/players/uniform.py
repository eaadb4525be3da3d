"""The random player, a baseline: every legal move is as likely as any other."""

import numpy as np

from unriddle.compute.memory import Memory
from unriddle.game2048.board import Position, trusted_board
from unriddle.game2048.chance import Stream, draw_at, move_stream
from unriddle.game2048.engines import array
from unriddle.game2048.players.player import Player
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.ranks import Cells, cells_of, rows_of
from unriddle.game2048.reference import DIRECTIONS, OPENING_TILES, Direction
from unriddle.native import U64, Array, Const, helper, kernel
from unriddle.native.bits import has_bit, i64
from unriddle.native.random import split

TICKET_BITS = 32
SLICE_MOVES = 2**14


class Uniform(Player):
    """Each legal move draws a ticket, and the highest wins. Its value is that ticket, below 100."""

    unit = "chance"

    def __init__(self, size: int, settings: Settings, memory: Memory = None) -> None:
        self.size = size

    def values(
        self, position: Position, stream: Stream, threads: int | None
    ) -> dict[Direction, float]:
        cells, legal = cells_of(position.board.rows), position.board.legal_moves
        return {
            direction: 100 * ticket(cells, stream, position.moves, number) / 2**TICKET_BITS
            for number, direction in enumerate(DIRECTIONS)
            if direction in legal
        }

    def play_on(
        self, position: Position, stream: Stream, most: int, threads: int | None
    ) -> tuple[Position, bytes]:
        cells, directions = (
            cells_of(position.board.rows),
            np.empty(min(most, SLICE_MOVES), np.uint8),
        )
        made, gain = play(cells, self.size, stream, position.moves, directions)
        board = trusted_board(rows_of(cells))
        after = Position(board, position.score + gain, position.moves + made)
        return after, directions[:made].tobytes()


@helper
def draw_ticket(cells: Const[Cells], stream: U64, move: int, direction: int) -> int:
    """It depends on the board too, since boards that belong to no game share a stream."""
    word = move_stream(stream, move, direction)
    for cell in range(len(cells)):
        word = split(word, cells[cell])
    return i64(word >> (64 - TICKET_BITS))


ticket = kernel(draw_ticket)


@kernel
def play(
    cells: Cells, size: int, stream: U64, first_move: int, directions: Array[np.uint8]
) -> tuple[int, int]:
    """Play until `directions` is full or the game is over. Gives the moves and the gain."""
    gain = 0
    for made in range(len(directions)):
        legal, move, highest = array.legal_moves(cells, size), first_move + made, -1
        if legal == 0:
            return made, gain
        for direction in range(4):
            drawn = draw_ticket(cells, stream, move, direction) if has_bit(legal, direction) else -1
            if drawn > highest:
                directions[made], highest = direction, drawn
        gain += array.move(cells, size, i64(directions[made]))
        array.spawn(cells, array.upright(size), draw_at(stream, OPENING_TILES + move))
    return len(directions), gain
