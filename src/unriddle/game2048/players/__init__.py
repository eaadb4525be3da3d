"""The three players, behind the interface in `player.py`."""

from typing import Any

from unriddle._errors import InputError
from unriddle.compute.memory import Memory, budget
from unriddle.game2048.board import checked_size
from unriddle.game2048.players.monte_carlo import MonteCarlo
from unriddle.game2048.players.player import Player
from unriddle.game2048.players.settings import SETTINGS_OF, Settings, refuse_foreign

PLAYERS = tuple(SETTINGS_OF)


def make_player(size: int, player: str, memory: Memory = None, **chosen: Any) -> Player:
    """The named player for boards of a size. Every command and function gets its player here."""
    size, settings = checked_size(size), Settings(**chosen)
    memory = None if memory is None else budget(memory)
    refuse_foreign(player, settings)
    if player == "monte-carlo":
        return MonteCarlo(size, settings)
    if size != 4:
        raise InputError(f"the {player} player plays only 4x4; for {size}x{size}, use monte-carlo")
    if player == "expectimax":
        from unriddle.game2048.players.expectimax.player import Expectimax

        return Expectimax(settings, memory)
    from unriddle.game2048.players.ntuple.player import NTuple

    return NTuple(settings, memory)
