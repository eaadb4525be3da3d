"""Life-like cellular automata at one bit a cell.

A *cell* is dead or alive. In each *generation*, all at once, a dead cell is born and a live one
survives if the *rule* lists its number of live neighbours: Conway's Life is B3/S23. The grid's
*edges* are dead or wrap around, or it is unbounded.

A pattern is read by `formats`, its rule becomes gates or a table in `rules`, and `engines` puts it
on one of the `grids` or on `hashlife`, between which `pacing` chooses as it runs. A rule that is a
Python function goes to `functions`. `stepper` is the public interface to them all.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unriddle.automata.cycles import Cycle
    from unriddle.automata.engines import ENGINES
    from unriddle.automata.rules.topology import EDGES
    from unriddle.automata.soups import soup
    from unriddle.automata.stepper import Stepper, evolve, parse, render

__all__ = ["EDGES", "ENGINES", "Cycle", "Stepper", "evolve", "parse", "render", "soup"]


def __getattr__(name: str) -> Any:
    """Import on first use: seats needs only the modules below this one."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "soups" if name == "soup" else "stepper"
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return __all__
