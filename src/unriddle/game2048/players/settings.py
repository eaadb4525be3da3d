"""The settings of the players, and which player takes which."""

from numbers import Real
from os import PathLike
from typing import Any, NamedTuple

from unriddle._errors import InputError, argument, one_of

USUAL_BRANCHES = 100

SETTINGS_OF = {
    "monte-carlo": ("branches", "depth", "engine"),
    "expectimax": ("plies", "milliseconds", "cutoff"),
    "ntuple": ("weights", "plies", "milliseconds", "cutoff"),
}


class Settings(NamedTuple):
    """What the user chose for a player. None leaves the choice to the player."""

    branches: int | None = None
    depth: int | None = None
    engine: str | None = None
    plies: int | None = None
    milliseconds: float | None = None
    cutoff: float | None = None
    weights: str | PathLike[str] | None = None


def refuse_foreign(player: str, settings: Settings) -> None:
    """Raise if a setting was given that the player would ignore."""
    own = SETTINGS_OF[one_of("player", player, SETTINGS_OF)]
    for name, value in settings._asdict().items():
        if value is not None and name not in own:
            takers = " or ".join(other for other, names in SETTINGS_OF.items() if name in names)
            cause = f"is a setting of the {takers} player, not of {player}"
            raise InputError(f"{argument(name)} {cause}")


def bounded_number(name: str, value: Any, least: float, most: float) -> float:
    """`value` as a float, if it is a number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= value <= most:  # type: ignore[operator]
        allowed = f"a number from {least:,} to {most:,}"
        raise InputError(f"{argument(name)} must be {allowed}, not {value!r:.40}")
    return float(value)
