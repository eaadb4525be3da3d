"""The Monte Carlo player: try each move, play on at random many times, and keep the best mean."""

import numpy as np

from unriddle._errors import whole_number
from unriddle.compute.memory import Memory
from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share, choose_threads, run_all
from unriddle.game2048.board import Position, trusted_board
from unriddle.game2048.chance import Stream, move_stream
from unriddle.game2048.engines import choose_engine, load_engine
from unriddle.game2048.engines.jobs import Job
from unriddle.game2048.engines.tasks import checked_depth, play_out, tasks_of, usual_moves
from unriddle.game2048.players.player import Player
from unriddle.game2048.players.settings import USUAL_BRANCHES, Settings
from unriddle.game2048.ranks import cells_of, rows_of
from unriddle.game2048.reference import DIRECTIONS, Direction
from unriddle.native import Array2D

MOST_BRANCHES = 10**7
LARGEST_PLAYED_OUT = 5  # On larger boards, one random game takes thousands of moves or more.
LARGE_BOARD_DEPTH = 100


class MonteCarlo(Player):
    """A move's value is its own gain plus the mean score of `branches` playouts after it."""

    def __init__(self, size: int, settings: Settings, memory: Memory = None) -> None:
        branches = USUAL_BRANCHES if settings.branches is None else settings.branches
        depth = settings.depth
        if depth is None and size > LARGEST_PLAYED_OUT:
            depth = LARGE_BOARD_DEPTH
        self.branches = whole_number("branches", branches, 1, MOST_BRANCHES)
        self.depth = checked_depth(depth, size)
        self.size, self.engine = size, choose_engine(settings.engine, size)

    def values(
        self, position: Position, stream: Stream, threads: int | None
    ) -> dict[Direction, float]:
        board = position.board
        moves = {number: move for number in range(4) if (move := board.move(number)).moved}
        starts = np.array([cells_of(move.board.rows) for move in moves.values()])
        streams = np.array([move_stream(stream, position.moves, n) for n in moves], np.uint64)
        totals = self._totals(
            Job(board.size, starts, streams, 0, self.branches, 1, self.depth), threads
        )
        return {
            DIRECTIONS[number]: (move.gain * self.branches + total) / self.branches
            for (number, move), total in zip(moves.items(), totals, strict=True)
        }

    def boards_a_slice(self) -> int:
        return max(1, self._boards_in_time())

    def values_of(
        self, boards: Array2D[np.uint8], stream: Stream, threads: int
    ) -> Array2D[np.float64]:
        from unriddle.game2048.batch import Batch

        batch = Batch(len(boards), size=self.size, seed=0)
        batch.reset(boards=boards.reshape(-1, self.size, self.size))
        (after, gains), legal = batch.afterstates(), batch.legal
        streams = np.array([move_stream(stream, 0, number) for number in range(4)], np.uint64)
        starts, streams = after[legal].reshape(-1, self.size**2), streams[legal.nonzero()[1]]
        job = Job(self.size, starts, streams, 0, self.branches, 1, self.depth)
        values = np.full(legal.shape, -np.inf)
        values[legal] = (gains[legal] * self.branches + self._totals(job, threads)) / self.branches
        return values

    def play_on(
        self, position: Position, stream: Stream, most: int, threads: int | None
    ) -> tuple[Position, bytes]:
        from unriddle.game2048.players import self_play

        # Python's share of a move would be as long as the playouts', and would hold the GIL.
        moves = min(most, self._boards_in_time())
        if not moves or self.engine not in self_play.KERNELS:
            return super().play_on(position, stream, most, threads)
        cells, directions = cells_of(position.board.rows), np.empty(moves, np.uint8)
        work = self_play.new_workspace(position.board.size, self.branches, self.depth)
        made, gain = self_play.KERNELS[self.engine](cells, stream, position.moves, work, directions)
        after = Position(
            trusted_board(rows_of(cells)), position.score + gain, position.moves + made
        )
        return after, directions[:made].tobytes()

    def _boards_in_time(self) -> int:
        """How many boards it can value in one slice of work, which may be none."""
        cost = 4 * self.branches * usual_moves(self.size, self.depth)
        return load_engine(self.engine).slice_moves // cost

    def _totals(self, job: Job, threads: int | None) -> list[int]:
        """The sum of the playouts' scores, for each start."""

        def run(task: Job) -> list[int]:
            scores = play_out(self.engine, task, Share(1, bar.advance)).scores
            return scores.reshape(len(job.starts), -1).sum(axis=1).tolist()

        tasks = tasks_of(self.engine, job)
        with Meter("playouts", job.each) as bar:
            parts = run_all(run, tasks, choose_threads(threads, worthwhile=len(tasks) > 1))
        return [sum(totals) for totals in zip(*parts, strict=True)]
