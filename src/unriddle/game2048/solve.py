"""The public functions, which check their arguments and hand the work on."""

from os import PathLike
from typing import Any

from unriddle._errors import whole_number
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit
from unriddle.compute.progress import Reporter, supervised
from unriddle.game2048.board import BoardLike, as_board, checked_size, starting_board
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.engines import choose_engine
from unriddle.game2048.engines.tasks import checked_depth
from unriddle.game2048.players import PLAYERS, make_player
from unriddle.game2048.players.player import Hint
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.runs.places import choose_place
from unriddle.game2048.runs.random_play import random_games
from unriddle.game2048.runs.results import MOST_GAMES, Results
from unriddle.game2048.runs.tournament import make_match, play_games


@out_of_memory_is_a_limit
def playouts(
    games: int,
    *,
    seed: int | None = None,
    size: int = 4,
    depth: int | None = None,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Results:
    """Play `games` games of uniformly random legal moves, to the end or for `depth` moves."""
    games, size = whole_number("games", games, 0, MOST_GAMES), checked_size(size)
    depth, engine = checked_depth(depth, size), choose_engine(engine, size)
    place = choose_place(threads, device, client, size)
    with supervised(progress, max_seconds):
        return random_games(games, choose_seed(seed), size, depth, engine, place, memory)


@out_of_memory_is_a_limit
def hint(
    board: BoardLike,
    *,
    player: str = PLAYERS[0],
    branches: int | None = None,
    depth: int | None = None,
    plies: int | None = None,
    milliseconds: float | None = None,
    cutoff: float | None = None,
    weights: str | PathLike[str] | None = None,
    seed: int | None = 0,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
    encoding: str | None = None,
) -> Hint:
    """The best move on a board, and each legal move's value. A dead board is `NoSolution`."""
    board = as_board(board, encoding)
    settings = Settings(branches, depth, engine, plies, milliseconds, cutoff, weights)
    with supervised(progress, max_seconds):
        chosen = make_player(board.size, player, memory, **settings._asdict())
        return chosen.hint_for(board, seed, threads)


@out_of_memory_is_a_limit
def auto(
    games: int = 1,
    *,
    seed: int | None = None,
    size: int | None = None,
    board: BoardLike | None = None,
    player: str = PLAYERS[0],
    branches: int | None = None,
    depth: int | None = None,
    plies: int | None = None,
    milliseconds: float | None = None,
    cutoff: float | None = None,
    weights: str | PathLike[str] | None = None,
    max_moves: int | None = None,
    until_tile: int | None = None,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Results:
    """Let a player play `games` games, from `board` or from an empty one, by default 4x4.

    Each goes on to its end, for `max_moves` moves, or until it has the tile `until_tile`.
    """
    start = starting_board(board, size)
    settings = Settings(branches, depth, engine, plies, milliseconds, cutoff, weights)
    with supervised(progress, max_seconds):
        chosen = make_player(start.size, player, memory, **settings._asdict())
        match = make_match(chosen, start, seed, max_moves, until_tile)
        return play_games(match, games, choose_place(threads, device, client, start.size), memory)
