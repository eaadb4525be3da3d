"""A solution as text: a line for each move, a diagram for each move, or a frame for each step."""

from collections.abc import Iterator
from itertools import accumulate

from unriddle._errors import InputError
from unriddle.amphipod.burrow import HALLWAY_ROW, KINDS, Burrow, Cell, Move, Solution, moved, route

_COLOURS = (33, 32, 31, 36, 35, 34)  # ANSI's yellow, green, red, cyan, magenta and blue
_PAINTED = str.maketrans(
    {kind: f"\x1b[1;{_COLOURS[n % len(_COLOURS)]}m{kind}\x1b[0m" for n, kind in enumerate(KINDS)}
)


def render(thing: Burrow | Solution) -> str:
    """A burrow's diagram, or a solution's: the start, and each move with the burrow after it."""
    if isinstance(thing, Solution):
        return "\n".join(pictures(thing, colour=False)).rstrip()
    if not isinstance(thing, Burrow):
        raise InputError(f"expected a Burrow or a Solution, not {type(thing).__name__}")
    return str(thing)


def listing(solution: Solution) -> Iterator[str]:
    """A line for each move."""
    totals = accumulate(move.energy for move in solution.moves)
    for number, (move, total) in enumerate(zip(solution.moves, totals, strict=True), 1):
        yield f"{number}. {_described(solution.burrow, move)}: {move.energy} (total {total})"


def pictures(solution: Solution, colour: bool) -> Iterator[str]:
    """The burrow at the start and, under each move's line, after it."""
    for line, position in zip(["Start", *listing(solution)], solution.positions(), strict=True):
        yield f"{line}\n{_drawn(position, colour)}\n"


def frames(solution: Solution) -> Iterator[str]:
    """The burrow in colour at the start and after every single step, with the energy so far."""
    count, spent = len(solution.moves), 0
    yield f"{_drawn(solution.burrow, True)}\nmove 0 of {count}, energy 0"
    turns = zip(solution.moves, solution.positions(), strict=False)
    for number, (move, before) in enumerate(turns, 1):
        cells = route(move.source, move.target)
        for cell in cells:
            spent += move.energy // len(cells)
            picture = _drawn(moved(before, move.source, cell), True)
            yield f"{picture}\nmove {number} of {count}, energy {spent}"


def _drawn(burrow: Burrow, colour: bool) -> str:
    return str(burrow).translate(_PAINTED) if colour else str(burrow)


def _described(burrow: Burrow, move: Move) -> str:
    return f"{move.kind} from {_named(burrow, move.source)} to {_named(burrow, move.target)}"


def _named(burrow: Burrow, cell: Cell) -> str:
    if cell.row == HALLWAY_ROW:
        return f"hallway {cell.column}"
    return f"room {KINDS[burrow.doors.index(cell.column - 1)]}"
