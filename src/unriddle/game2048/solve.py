"""The public functions, which check their arguments and hand the work on."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from unriddle._errors import InputError, whole_number
from unriddle._text import Source
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit
from unriddle.game2048.board import Board, Position, checked_size
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.engines import choose_engine
from unriddle.game2048.monte_carlo import MonteCarlo
from unriddle.game2048.places import choose_place
from unriddle.game2048.player import Hint, Player
from unriddle.game2048.random_play import MOST_GAMES, Playouts, checked_depth, random_games
from unriddle.game2048.settings import SETTINGS_OF, Settings, refuse_foreign
from unriddle.game2048.tournament import Match, Results, play_games
from unriddle.native.random import split

PLAYERS = tuple(SETTINGS_OF)
BRANCHES = 100
MOST_MOVES = 2**31 - 1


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
) -> Playouts:
    """Play `games` games of uniformly random legal moves, to the end or for `depth` moves."""
    games, size = whole_number("games", games, 0, MOST_GAMES), checked_size(size)
    depth, engine = checked_depth(depth, size), choose_engine(engine, size)
    place = choose_place(threads, device, client, size)
    return random_games(games, choose_seed(seed), size, depth, engine, place, memory)


@out_of_memory_is_a_limit
def hint(
    board: Board | Source | Iterable[Iterable[int]],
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
) -> Hint:
    """The best move on a board, and each legal move's value. A dead board is `NoSolution`."""
    board = _as_board(board)
    settings = Settings(plies, milliseconds, cutoff, weights)._asdict()
    chosen = make_player(board.size, player, branches, depth, engine, memory, **settings)
    return chosen.hint(Position(board, 0, 0), split(choose_seed(seed), 0), threads)


@out_of_memory_is_a_limit
def auto(
    games: int = 1,
    *,
    seed: int | None = None,
    size: int = 4,
    player: str = PLAYERS[0],
    branches: int | None = None,
    depth: int | None = None,
    plies: int | None = None,
    milliseconds: float | None = None,
    cutoff: float | None = None,
    weights: str | PathLike[str] | None = None,
    max_moves: int | None = None,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    device: str = "cpu",
    client: Any = None,
) -> Results:
    """Let a player play `games` games, each to its end or for `max_moves` moves."""
    settings = Settings(plies, milliseconds, cutoff, weights)._asdict()
    chosen = make_player(size, player, branches, depth, engine, memory, **settings)
    match = make_match(chosen, size, seed, max_moves)
    return play_games(match, games, choose_place(threads, device, client, size), memory)


def make_player(
    size: int,
    player: str,
    branches: int | None = None,
    depth: int | None = None,
    engine: str | None = None,
    memory: Memory = None,
    **settings: Any,
) -> Player:
    """The named player for boards of a size. Every command and function gets its player here."""
    size, memory = checked_size(size), None if memory is None else budget(memory)
    refuse_foreign(player, {"branches": branches, "depth": depth, "engine": engine} | settings)
    if player == "monte-carlo":
        return MonteCarlo(size, BRANCHES if branches is None else branches, depth, engine)
    if size != 4:
        raise InputError(f"the {player} player plays only 4x4; for {size}x{size}, use monte-carlo")
    if player == "expectimax":
        from unriddle.game2048.expectimax.player import Expectimax

        return Expectimax(Settings(**settings), memory)
    from unriddle.game2048.ntuple.player import NTuple

    return NTuple(Settings(**settings), memory)


def make_match(player: Player, size: int, seed: int | None, max_moves: int | None) -> Match:
    most = MOST_MOVES if max_moves is None else whole_number("max_moves", max_moves, 0, MOST_MOVES)
    return Match(player, checked_size(size), choose_seed(seed), most)


def _as_board(board: Board | Source | Iterable[Iterable[int]]) -> Board:
    if isinstance(board, Board):
        return board
    if isinstance(board, str | bytes | PathLike) or hasattr(board, "read"):
        from unriddle.game2048.parser import parse

        return parse(board)  # type: ignore[arg-type]
    return Board(board)
