"""What the players with tables share: they value a list of ranks, and play on without a `Board`."""

from abc import abstractmethod
from typing import Any

from unriddle.compute.memory import Memory
from unriddle.game2048.board import Position, trusted_board
from unriddle.game2048.chance import Stream, draw_at
from unriddle.game2048.engines import array
from unriddle.game2048.players.player import Player
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.ranks import Cells, cells_of, rows_of
from unriddle.game2048.reference import DIRECTIONS, OPENING_TILES, Direction
from unriddle.native import U64, kernel

MOVES_A_SLICE = 32


@kernel
def make_move(cells: Cells, size: int, direction: int, stream: U64, turn: int) -> tuple[int, bool]:
    """Move and spawn in place. Gives the gain, and whether the game is over."""
    gain = array.move(cells, size, direction)
    array.spawn(cells, array.upright(size), draw_at(stream, turn))
    return gain, array.legal_moves(cells, size) == 0


class RankPlayer(Player):
    moves_a_slice = MOVES_A_SLICE

    def __init__(self, size: int, settings: Settings, memory: Memory) -> None:
        self.size, self.settings, self.memory = size, settings, memory

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the tables behind: each machine has its own."""
        return type(self), (self.size, self.settings, self.memory)

    @abstractmethod
    def rank_values(self, ranks: list[int], threads: int | None) -> list[float]:
        """A value for each direction. The highest is that of a legal move."""

    def values(
        self, position: Position, stream: Stream, threads: int | None
    ) -> dict[Direction, float]:
        values = self.rank_values(cells_of(position.board.rows).tolist(), threads)
        return {move: values[DIRECTIONS.index(move)] for move in position.board.legal_moves}

    def play_on(
        self, position: Position, stream: Stream, most: int, threads: int | None
    ) -> tuple[Position, bytes]:
        board, score, moves = position
        cells, directions, over = cells_of(board.rows), bytearray(), False
        while not over and len(directions) < min(most, self.moves_a_slice):
            values = self.rank_values(cells.tolist(), threads)
            directions.append(values.index(max(values)))
            gain, over = make_move(cells, board.size, directions[-1], stream, OPENING_TILES + moves)
            score, moves = score + gain, moves + 1
        return Position(trusted_board(rows_of(cells)), score, moves), bytes(directions)
