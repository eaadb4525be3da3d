"""Five classic puzzles solved at record speed, and the engines under them.

Each puzzle is a package: `from unriddle import seats, amphipod, kings, words, game2048`.
"""

from unriddle._errors import InputError, InputWarning, LimitExceeded, NoSolution, UnriddleError
from unriddle.compute.progress import Progress

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "InputWarning",
    "LimitExceeded",
    "NoSolution",
    "Progress",
    "UnriddleError",
    "__version__",
]
