"""The public functions, which check their arguments and hand the work on."""

from os import PathLike
from typing import TYPE_CHECKING, Any, BinaryIO

from unriddle._errors import InputError, whole_number
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit
from unriddle.compute.progress import Reporter, supervised
from unriddle.game2048.board import BoardLike, as_board, starting_board
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.engines import choose_engine
from unriddle.game2048.engines.tasks import checked_depth
from unriddle.game2048.players import PLAYERS, make_player, refuse_foreign
from unriddle.game2048.players.player import Hint, Hints, Player
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.runs.places import choose_place, this_machine
from unriddle.game2048.runs.random_play import random_games
from unriddle.game2048.runs.results import MOST_GAMES, Results
from unriddle.game2048.runs.tournament import make_match, play_games

if TYPE_CHECKING:
    from unriddle.game2048.batch.policy import Policy
    from unriddle.game2048.game import Game
    from unriddle.game2048.runs.reviewing import Review

USUAL_WORST = 5


@out_of_memory_is_a_limit
def playouts(
    games: int,
    *,
    seed: int | None = None,
    size: int | None = None,
    board: BoardLike | None = None,
    depth: int | None = None,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Results:
    """Play `games` games of uniformly random legal moves, to the end or for `depth` moves.

    They start from `board`, or from an empty one, by default 4x4.
    """
    games, start = whole_number("games", games, 0, MOST_GAMES), starting_board(board, size)
    size = start.size
    depth, engine = checked_depth(depth, size), choose_engine(engine, size)
    place = choose_place(threads, device, client, size)
    with supervised(progress, max_seconds):
        return random_games(games, choose_seed(seed), start, depth, engine, place, memory)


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
def hints(
    boards: Any,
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
) -> Hints:
    """`hint` for each of many boards of one size, as arrays.

    An array of uint8 holds ranks, as `Batch.ranks` does. Anything else holds tile values.
    """
    from unriddle.game2048.batch.arrays import ranks_of
    from unriddle.game2048.runs.advice import hints_for

    ranks = ranks_of(boards)
    settings = Settings(branches, depth, engine, plies, milliseconds, cutoff, weights)
    with supervised(progress, max_seconds):
        chosen = make_player(ranks.shape[1], player, memory, **settings._asdict())
        return hints_for(chosen, ranks, seed, this_machine(threads), memory)


@out_of_memory_is_a_limit
def auto(
    games: int = 1,
    *,
    seed: int | None = None,
    size: int | None = None,
    board: BoardLike | None = None,
    player: "str | Policy" = PLAYERS[0],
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
    checkpoint: str | PathLike[str] | None = None,
    device: str = "cpu",
    client: Any = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Results:
    """Let a player play `games` games, from `board` or from an empty one, by default 4x4.

    Each goes on to its end, for `max_moves` moves, or until it has the tile `until_tile`.
    With a `seed`, a `checkpoint` folder keeps the finished games for a later run.

    `player` is a name, or a function that is given a `Batch` of the games still under way. It gives
    a direction for each, or a value for each direction, and then the best legal one is played.
    """
    start = starting_board(board, size)
    settings = Settings(branches, depth, engine, plies, milliseconds, cutoff, weights)
    with supervised(progress, max_seconds):
        match = make_match(start, seed, max_moves, until_tile)
        place = choose_place(threads, device, client, start.size)
        chosen: Player | Policy
        if callable(player):
            refuse_foreign(settings, (), "a function")
            chosen = player
        else:
            chosen = make_player(start.size, player, memory, **settings._asdict())
        if checkpoint is None:
            return play_games(chosen, match, games, place, memory)
        from unriddle.game2048.runs.saved import SavedGames

        saved = SavedGames(checkpoint, match, seed, player, **settings._asdict())
        return play_games(chosen, match, games, place, memory, saved)


@out_of_memory_is_a_limit
def review(
    game: "Game | str | PathLike[str] | BinaryIO",
    worst: int = USUAL_WORST,
    *,
    player: str | None = None,
    branches: int | None = None,
    depth: int | None = None,
    plies: int | None = None,
    milliseconds: float | None = None,
    cutoff: float | None = None,
    weights: str | PathLike[str] | None = None,
    engine: str | None = None,
    threads: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> "Review":
    """The `worst` moves of a game or a saved one, as `player` or the best at hand judges them."""
    from unriddle.game2048.game import Game
    from unriddle.game2048.runs.reviewing import review_game

    if not isinstance(game, Game | str | PathLike) and not hasattr(game, "read"):
        raise InputError(f"review takes a Game or the file of one, not {game!r:.40}")
    game = game if isinstance(game, Game) else Game.load(game)
    settings = Settings(branches, depth, engine, plies, milliseconds, cutoff, weights)
    with supervised(progress, max_seconds):
        return review_game(game, worst, player, settings, this_machine(threads), memory)
