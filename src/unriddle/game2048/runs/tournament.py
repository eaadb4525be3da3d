"""Whole games by a player, in batches that are independent tasks."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from unriddle._errors import InputError, argument, whole_number
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share, choose_threads, stop_if_cancelled
from unriddle.game2048 import reference
from unriddle.game2048.board import LARGEST_TILE, Board, Position, opening, tile_fault
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.players.monte_carlo import MonteCarlo
from unriddle.game2048.players.player import Player
from unriddle.game2048.runs.places import Place, run_tasks
from unriddle.game2048.runs.results import MOST_GAMES, Results
from unriddle.native import Array, Array2D
from unriddle.native.bits import ceil_div
from unriddle.native.random import split

if TYPE_CHECKING:
    from unriddle.game2048.batch.policy import Policy
    from unriddle.game2048.runs.saved import SavedGames

MOST_MOVES = 2**31 - 1
UNREACHABLE_TILE = 2**62
MOST_BATCHES = 4096  # Enough to even out the threads' loads, and few enough to list.
MOST_CLUSTER_BATCHES = 256  # Each trip to a worker costs some milliseconds.
MOST_GAMES_A_POLICY = 2**14  # In one call of a user's function.
BYTES_A_POLICY_GAME = 512  # Its board, twice as the batch shrinks, and its afterstates.
BYTES_A_GAME = 128  # Its three figures, in a batch, in the results, and as Python's numbers.

Endings = Array2D[np.int64]  # A row for each game: its score, length and top tile.


class Match(NamedTuple):
    """What all the games of a run share. With its index and its player, this decides a game."""

    start: Board
    seed: int
    most_moves: int
    last_tile: int  # A game stops as soon as it has this tile.

    @property
    def stops_at_a_tile(self) -> bool:
        return self.last_tile != UNREACHABLE_TILE


def make_match(
    start: Board, seed: int | None, max_moves: int | None = None, until_tile: int | None = None
) -> Match:
    most = MOST_MOVES if max_moves is None else whole_number("max_moves", max_moves, 0, MOST_MOVES)
    return Match(start, choose_seed(seed), most, _last_tile(until_tile))


def _last_tile(until_tile: int | None) -> int:
    if until_tile is None:
        return UNREACHABLE_TILE
    tile = whole_number("until_tile", until_tile, 4, LARGEST_TILE)
    if tile_fault(tile):
        raise InputError(f"{argument('until_tile')} must be a tile, such as 2048, not {tile}")
    return tile


def moves_allowed(match: Match, position: Position) -> int:
    """How many moves a game can make before it might pass a limit. With 0, it has ended.

    A move adds at most 4 to the sum of the tiles, and no tile is larger than that sum.
    """
    board = position.board
    if board.top_tile >= match.last_tile or reference.is_over(board.rows):
        return 0
    short_of_tile = (match.last_tile - sum(map(sum, board.rows))) // 4
    return min(match.most_moves - position.moves, max(1, short_of_tile))


def play_in_slices(
    player: Player, match: Match, game: int, threads: int | None, stride: int = MOST_MOVES
) -> Iterator[tuple[Position, bytes]]:
    """A game's opening, and then its position after every few moves, with their directions."""
    stream, threads = split(match.seed, game), choose_threads(threads)
    position = opening(match.start, stream)
    yield position, b""
    while allowed := moves_allowed(match, position):
        stop_if_cancelled()
        position, directions = player.play_on(position, stream, min(allowed, stride), threads)
        yield position, directions


def play_batch(player: Player, match: Match, games: range, share: Share) -> Endings:
    endings = np.empty((len(games), 3), np.int64)
    for ending, game in zip(endings, games, strict=True):
        for position, _ in play_in_slices(player, match, game, share.threads):
            ending[:] = position.score, position.moves, position.board.top_tile
        share.advance(1)
    return endings


def play_games(
    player: "Player | Policy",
    match: Match,
    games: int,
    place: Place,
    memory: Memory,
    saved: "SavedGames | None" = None,
) -> Results:
    """Games 0 to `games - 1` of the match's seed. Threads beyond one a game go to the player."""
    games = whole_number("games", games, 1, MOST_GAMES)
    together = 0 if isinstance(player, Player) else min(games, MOST_GAMES_A_POLICY)
    needed = games * BYTES_A_GAME + together * BYTES_A_POLICY_GAME
    require(needed, f"keeping {games:,} games", memory)
    if place.gpu:
        if not isinstance(player, MonteCarlo):
            raise InputError("only the monte-carlo player runs on the GPU")
        from unriddle.game2048.gpu import cuda

        play, each = partial(cuda.play_games, player, match), cuda.games_at_once(player)
    elif isinstance(player, Player):
        play = partial(play_batch, player, match)
        each = ceil_div(games, MOST_BATCHES if place.client is None else MOST_CLUSTER_BATCHES)
    elif place.client is not None:
        raise InputError("a function plays on this machine only: a cluster needs a named player")
    else:
        from unriddle.game2048.batch import policy

        play, each = partial(policy.play_games, player, match), together
        place = place._replace(threads=1)  # A user's function need not be safe on threads.
    endings = np.empty((games, 3), np.int64)
    left = _gaps(saved.load(endings)) if saved else [range(games)]
    batches = [gap[first : first + each] for gap in left for first in range(0, len(gap), each)]

    def keep(batch: range, ended: Endings) -> None:
        endings[batch.start : batch.stop] = ended
        if saved:
            saved.save(batch, ended)

    with Meter("games", sum(map(len, left))) as bar:
        run_tasks(play, batches, keep, place, bar)
    scores, lengths, top_tiles = endings.T.copy()
    return Results(scores, lengths, top_tiles, match.seed)


def _gaps(known: Array[np.bool_]) -> list[range]:
    edges = np.flatnonzero(np.diff(known, prepend=True, append=True))
    return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
