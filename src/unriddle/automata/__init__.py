"""Life-like cellular automata at one bit a cell.

A *cell* is dead or alive. In each *generation*, all at once, a dead cell is born and a live one
survives if the *rule* lists its number of live neighbours: Conway's Life is B3/S23. The grid's
*edges* are dead or wrap around, or it is unbounded.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unriddle.automata.cycles import Cycle
    from unriddle.automata.soups import soup
    from unriddle.automata.stepper import Stepper, evolve
    from unriddle.automata.topology import EDGES
    from unriddle.automata.universe import ENGINES

__all__ = ["EDGES", "ENGINES", "Cycle", "Stepper", "evolve", "soup"]


def __getattr__(name: str) -> Any:
    """Seats uses only the modules below this one, and should not pay for importing the rest."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "soups" if name == "soup" else "stepper"
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return __all__
