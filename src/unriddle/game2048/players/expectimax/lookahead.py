"""Players that search: to a fixed depth, or ever deeper until their time is up."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded, argument, whole_number
from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.progress import Meter
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.game2048.board import Position, trusted_board
from unriddle.game2048.chance import Stream
from unriddle.game2048.players.afterstates import TOP_RANK
from unriddle.game2048.players.expectimax.reference import allowance_for
from unriddle.game2048.players.expectimax.search import Search
from unriddle.game2048.players.expectimax.stack import FOURS, LOWEST, MOST_PLIES, MOVES, new_stack
from unriddle.game2048.players.expectimax.table import ENTRY_WORDS, Transpositions
from unriddle.game2048.players.player import Player
from unriddle.game2048.players.settings import Settings, bounded_number
from unriddle.game2048.ranks import Cells, cells_of, rows_of, worth
from unriddle.game2048.reference import DIRECTIONS, Direction
from unriddle.native import Array2D

USUAL_CUTOFF = 0.0001
MOST_MILLISECONDS = 3_600_000
GROWTH = 8  # Nodes for each node of one ply less, roughly, until the cut-off bites.
LEAST_GROWTH = 2
MOST_ENTRIES = 1 << 23
SLICE_MILLISECONDS = 20


class CompiledEvaluator(NamedTuple):
    """A compiled search, and what its helpers read."""

    search: Search
    model: Any


class Lookahead(Player):
    """Expectimax, over the evaluator that a subclass gives."""

    usual_plies: int
    nodes_a_millisecond: int  # Roughly. It sizes tables and slices of work, and changes no answer.

    def __init__(self, size: int, settings: Settings, memory: Memory = None) -> None:
        plies, milliseconds, cutoff = settings.plies, settings.milliseconds, settings.cutoff
        if milliseconds is None:
            plies = self.usual_plies if plies is None else plies
            self.plies, self.seconds = whole_number("plies", plies, 1, MOST_PLIES), inf
            self.nodes = GROWTH ** (self.plies - 1)
        elif plies is None:
            milliseconds = bounded_number("milliseconds", milliseconds, 0.1, MOST_MILLISECONDS)
            self.plies, self.seconds = MOST_PLIES, milliseconds / 1000
            self.nodes = int(milliseconds * self.nodes_a_millisecond)
        else:
            raise InputError(f"give {argument('plies')} or {argument('milliseconds')}, not both")
        cutoff = USUAL_CUTOFF if cutoff is None else cutoff
        self.allowance = allowance_for(bounded_number("cutoff", cutoff, 0, 1))
        self._evaluator: CompiledEvaluator | None = None
        self._idle_tables: list[Transpositions] = []
        self.memory, self._tables_made = memory, 0

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_evaluator": None, "_idle_tables": [], "_tables_made": 0}

    @abstractmethod
    def new_evaluator(self) -> CompiledEvaluator: ...

    @abstractmethod
    def hint_values(self, found: Array2D[np.int32], boards: Array2D[np.uint8]) -> Array2D[Any]:
        """The search's values for the moves of some boards, as hints give them."""

    def evaluator(self) -> CompiledEvaluator:
        self._evaluator = self._evaluator or self.new_evaluator()
        return self._evaluator

    def values(
        self, position: Position, stream: Stream, threads: int | None
    ) -> dict[Direction, float]:
        cells, threads = _checked_cells(position), self._threads(threads)
        self.evaluator().search.solve.load()  # So that compiling is not counted against the time.
        with self._table() as table, Meter("searching"):
            if self.seconds == inf:
                values = self._search(cells, table, self.plies, inf, threads)
            else:
                values = self._deepen(cells, table, threads)
        shown = self.hint_values(np.array([values], np.int32), cells[None])[0].tolist()
        return {DIRECTIONS[move]: shown[move] for move in range(4) if values[move] >= LOWEST}

    def boards_a_slice(self) -> int:
        return 1 + SLICE_MILLISECONDS * self.nodes_a_millisecond // self.nodes

    def values_of(
        self, boards: Array2D[np.uint8], stream: Stream, threads: int
    ) -> Array2D[np.float64]:
        if self.seconds != inf or self._threads(threads) > 1 or boards.max() > TOP_RANK:
            return super().values_of(boards, stream, threads)
        (search, model), stack = self.evaluator(), new_stack(self.plies, self.allowance)
        found = np.empty((len(boards), 4), np.int32)
        work = SLICE_MILLISECONDS * self.nodes_a_millisecond
        with self._table() as table:
            while not search.solve_all(stack, table, model, boards, found, work):
                stop_if_cancelled()
        return np.where(found >= LOWEST, self.hint_values(found, boards), -inf)

    def play_on(
        self, position: Position, stream: Stream, most: int, threads: int | None
    ) -> tuple[Position, bytes]:
        if self.seconds != inf or self._threads(threads) > 1:
            return super().play_on(position, stream, most, threads)
        (search, model), stack = self.evaluator(), new_stack(self.plies, self.allowance)
        work = SLICE_MILLISECONDS * self.nodes_a_millisecond
        directions = np.empty(min(most, 1 + work // self.nodes), np.uint8)
        cells = _checked_cells(position)
        before = worth(cells)
        with self._table() as table:
            game = (cells, stream, position.moves, directions)
            while not search.play(stack, table, model, *game, work):
                stop_if_cancelled()
        made, fours = stack.counters[[MOVES, FOURS]].tolist()
        score = position.score + int(worth(cells) - before) - 4 * fours
        after = Position(trusted_board(rows_of(cells)), score, position.moves + made)
        return after, directions[:made].tobytes()

    def _threads(self, threads: int | None) -> int:
        """Those chosen, or one where a move takes too little time to share."""
        chosen = choose_threads(threads)
        return chosen if self.nodes >= self.nodes_a_millisecond else 1

    @contextmanager
    def _table(self) -> Iterator[Transpositions]:
        """The table of the move before. Games that are played at once have one each."""
        try:
            table = self._idle_tables.pop()
        except IndexError:
            words = ENTRY_WORDS * min(4 << self.nodes.bit_length(), MOST_ENTRIES)
            self._tables_made += 1
            tables = 1 if self.memory is None else self._tables_made  # What is free has shrunk.
            job = "the search's table" if tables == 1 else f"a table for each of {tables} games"
            require(8 * words * tables, job, self.memory)
            table = allocate(words, np.int64)
        yield table
        self._idle_tables.append(table)

    def _deepen(self, cells: Cells, table: Transpositions, threads: int) -> list[int]:
        """The values of the deepest search that ends in time."""
        started = perf_counter()
        deadline, values = started + self.seconds, self._search(cells, table, 1, inf, 1)
        for plies in range(2, MOST_PLIES + 1):
            used = threads if GROWTH ** (plies - 1) >= self.nodes_a_millisecond else 1
            values = self._search(cells, table, plies, deadline, used) or values
            ended = perf_counter()
            if ended + LEAST_GROWTH * (ended - started) > deadline:
                break
            started = ended
        return values

    def _search(
        self, cells: Cells, table: Transpositions, plies: int, deadline: float, threads: int
    ) -> list[int]:
        """Each direction's value, or an empty list if the deadline comes first."""
        search, model = self.evaluator()
        milliseconds = min(SLICE_MILLISECONDS, 1000 * self.seconds / 32)
        work = 1 + int(milliseconds * self.nodes_a_millisecond)

        def search_on(thread: int) -> list[int]:
            stack = new_stack(plies, self.allowance, thread / threads)
            while not search.solve(stack, table, model, cells, work):
                stop_if_cancelled()
                if perf_counter() >= deadline:
                    return []
            return stack.values[:4].tolist()

        return max(run_all(search_on, range(threads), threads), key=len)


def _checked_cells(position: Position) -> Cells:
    if position.board.top_tile > 1 << TOP_RANK:
        raise LimitExceeded(
            f"this player takes tiles up to {1 << TOP_RANK}, the largest of a 4x4 game; "
            "the monte-carlo player takes any"
        )
    return cells_of(position.board.rows)
