"""The named players, behind the interface in `player.py`. Each is imported when it is chosen."""

from importlib import import_module
from typing import Any, NamedTuple

from unriddle._errors import InputError, argument, one_of
from unriddle.compute.memory import Memory, budget
from unriddle.game2048.board import SIZES, checked_size
from unriddle.game2048.players.player import Player
from unriddle.game2048.players.settings import Settings


class PlayerKind(NamedTuple):
    """Where a player's class is, and what it takes. It is called with (size, settings, memory)."""

    module: str  # Within game2048.
    class_name: str
    sizes: range
    settings: tuple[str, ...]  # Those of `Settings` that it reads. The rest are refused.

    def load(self) -> Any:
        return getattr(import_module(f"unriddle.game2048.{self.module}"), self.class_name)


ONLY_4X4 = range(4, 5)
SEARCHING = ("plies", "milliseconds", "cutoff")

KINDS = {
    "monte-carlo": PlayerKind(
        "players.monte_carlo", "MonteCarlo", SIZES, ("branches", "depth", "engine")
    ),
    "expectimax": PlayerKind("players.expectimax.player", "Expectimax", ONLY_4X4, SEARCHING),
    "ntuple": PlayerKind("players.ntuple.player", "NTuple", ONLY_4X4, ("weights", *SEARCHING)),
    "strongest": PlayerKind("players.strongest.player", "Strongest", ONLY_4X4, ("milliseconds",)),
    "perfect": PlayerKind("players.perfect", "Perfect", range(3, 4), ()),
    "random": PlayerKind("players.uniform", "Uniform", SIZES, ()),
}
PLAYERS = tuple(KINDS)  # The first is the default.
BEST_FIRST = ("perfect", "strongest", "expectimax", "monte-carlo")


def make_player(size: int, player: str, memory: Memory = None, **chosen: Any) -> Player:
    """The named player for boards of a size. Every command and function gets its player here."""
    size, settings = checked_size(size), Settings(**chosen)
    memory = None if memory is None else budget(memory)
    kind = KINDS[one_of("player", player, KINDS)]
    refuse_foreign(settings, kind.settings, player)
    if size not in kind.sizes:
        sizes = " and ".join(f"{side}x{side}" for side in kind.sizes)
        advice = f"for {size}x{size}, use {PLAYERS[0]}"
        raise InputError(f"the {player} player plays only {sizes}; {advice}")
    made: Player = kind.load()(size, settings, memory)
    return made


def refuse_foreign(settings: Settings, own: tuple[str, ...], player: str) -> None:
    """Raise if a setting was given that the player would ignore."""
    for name in settings.given():
        if name not in own:
            cause = f"is a setting of the {' or '.join(takers_of(name))} player, not of {player}"
            raise InputError(f"{argument(name)} {cause}")


def takers_of(setting: str) -> list[str]:
    return [name for name, kind in KINDS.items() if setting in kind.settings]


def best_at_hand(size: int, settings: Settings) -> str:
    """The strongest player that takes this size and these settings, and needs no preparing."""
    for name in (*BEST_FIRST, *PLAYERS):
        kind = KINDS[name]
        suits = size in kind.sizes and set(settings.given()) <= set(kind.settings)
        if suits and kind.load().is_at_hand():
            return name
    return PLAYERS[0]  # Which refuses the setting that is not its own.
