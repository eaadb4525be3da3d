"""The settings of the players."""

from numbers import Real
from os import PathLike
from typing import Any, NamedTuple

from unriddle._errors import InputError, argument

USUAL_BRANCHES = 100


class Settings(NamedTuple):
    """What the user chose for a player. None leaves the choice to the player."""

    branches: int | None = None
    depth: int | None = None
    engine: str | None = None
    plies: int | None = None
    milliseconds: float | None = None
    cutoff: float | None = None
    weights: str | PathLike[str] | None = None

    def given(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value is not None]


def bounded_number(name: str, value: Any, least: float, most: float) -> float:
    """`value` as a float, if it is a number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= value <= most:  # type: ignore[operator]
        allowed = f"a number from {least:,} to {most:,}"
        raise InputError(f"{argument(name)} must be {allowed}, not {value!r:.40}")
    return float(value)
