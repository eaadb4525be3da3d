"""2048: the rules, random playouts, three players, and batches of games as arrays.

A `Board` is tiles and nothing else. A `Game` adds a score and seeded spawns. A *playout* is a game
played on at random, and a *rank* is a tile's exponent: 11 for 2048.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from unriddle.game2048.board import Board, Move, Position
from unriddle.game2048.engines import ENGINES
from unriddle.game2048.player import Hint
from unriddle.game2048.random_play import Playouts
from unriddle.game2048.reference import DIRECTIONS, Direction
from unriddle.game2048.solve import PLAYERS, auto, hint, playouts
from unriddle.game2048.tournament import Results

if TYPE_CHECKING:
    from unriddle.game2048.batch import Batch
    from unriddle.game2048.game import Game
    from unriddle.game2048.ntuple.curve import Report
    from unriddle.game2048.ntuple.training import Training, train
    from unriddle.game2048.parser import parse, parse_all

__all__ = [
    "DIRECTIONS",
    "ENGINES",
    "PLAYERS",
    "Batch",
    "Board",
    "Direction",
    "Game",
    "Hint",
    "Move",
    "Playouts",
    "Position",
    "Report",
    "Results",
    "Training",
    "auto",
    "hint",
    "parse",
    "parse_all",
    "playouts",
    "train",
]

_ON_DEMAND = {
    "Batch": "batch",
    "Game": "game",
    "parse": "parser",
    "parse_all": "parser",
    "Report": "ntuple.curve",
    "Training": "ntuple.training",
    "train": "ntuple.training",
}


def __getattr__(name: str) -> Any:
    """Import what a command's start-up should not wait for."""
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)


def __dir__() -> list[str]:
    return __all__
