"""2048: the rules, random playouts, players, and batches of games as arrays.

A `Board` is tiles and nothing else. A `Game` adds a score and seeded spawns. A *playout* is a game
played on at random, and a *rank* is a tile's exponent: 11 for 2048.

    reference, chance    the rules and the draws, which all the rest must agree with
    board, game, ranks   a board, a game in progress, and a board as compiled code has it
    parser, rendering    a board from text, and boards, hints and results as text
    engines              seven ways to make moves and play out games
    players              Monte Carlo, expectimax, the n-tuple network, the strongest, the perfect
    layers               exact tables, of corner formations and of the whole 3x3 game
    solve, runs, gpu     the public functions, and their work on threads, a cluster or a card
    batch, gym           games stepped together, for reinforcement learning
    console              the game and its replay in a terminal, and the coloured tiles
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from unriddle.game2048.board import Board, Move
from unriddle.game2048.engines import ENGINES
from unriddle.game2048.players.player import Hint, Hints
from unriddle.game2048.reference import DIRECTIONS
from unriddle.game2048.rendering import render
from unriddle.game2048.runs.results import Results
from unriddle.game2048.solve import auto, hint, hints, playouts, review

if TYPE_CHECKING:
    from unriddle.game2048.batch import Batch
    from unriddle.game2048.game import Game
    from unriddle.game2048.parser import parse, parse_all
    from unriddle.game2048.players.ntuple.training import Training, train
    from unriddle.game2048.players.strongest.preparation import prepare
    from unriddle.game2048.runs.reviewing import Review

__all__ = [
    "DIRECTIONS",
    "ENGINES",
    "Batch",
    "Board",
    "Game",
    "Hint",
    "Hints",
    "Move",
    "Results",
    "Review",
    "Training",
    "auto",
    "hint",
    "hints",
    "parse",
    "parse_all",
    "playouts",
    "prepare",
    "render",
    "review",
    "train",
]

_ON_DEMAND = {
    "Batch": "batch",
    "Game": "game",
    "parse": "parser",
    "parse_all": "parser",
    "Review": "runs.reviewing",
    "prepare": "players.strongest.preparation",
    "Training": "players.ntuple.training",
    "train": "players.ntuple.training",
}


def __getattr__(name: str) -> Any:
    """Import what a command's start-up should not wait for."""
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)


def __dir__() -> list[str]:
    return __all__
