"""Cells as the user gives and gets them: an array, text with a legend, or coordinates."""

import textwrap
from collections.abc import Mapping, Set
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unriddle._errors import InputError, warn, whole_number
from unriddle._text import read_lines, suggesting_path
from unriddle.automata.functions.cells import (
    HIGHEST_STATE,
    Placed,
    States,
    box_around,
    checked_states,
    places_of,
)
from unriddle.compute.memory import Memory

Legend: TypeAlias = str | Mapping[str, int]


class ArrayForm(NamedTuple):
    dtype: np.dtype[Any]

    def write(self, cells: Placed) -> NDArray[Any]:
        """An array of the type that was given, or of a wider one if that can't hold a state."""
        highest = {"b": 1, "i": (1 << (8 * self.dtype.itemsize - 1)) - 1}.get(self.dtype.kind, 255)
        fits = highest >= HIGHEST_STATE or cells.states.max(initial=0) <= highest
        return cells.states.astype(self.dtype if fits else np.uint8, order="C")


class TextForm(NamedTuple):
    symbols: dict[int, str]
    is_list: bool = False

    def write(self, cells: Placed) -> str | list[str]:
        states = np.atleast_2d(cells.states)
        codes = np.zeros(HIGHEST_STATE + 1, "<u4")
        codes[list(self.symbols)] = [ord(symbol) for symbol in self.symbols.values()]
        drawn = codes[states]
        if not drawn.all():
            raise InputError(f"the legend has no symbol for the state {states[drawn == 0][0]}")
        rows = [row.tobytes().decode("utf-32-le") for row in drawn]
        return rows if self.is_list else "\n".join(rows)


class CoordinatesForm(NamedTuple):
    is_dict: bool
    are_numbers: bool  # places on a line, which are not tuples
    keeps_zeros: bool

    def write(self, cells: Placed) -> set[Any] | dict[Any, int]:
        shown = np.ones_like(cells.states, bool) if self.keeps_zeros else cells.states != 0
        axes = [
            [start + k for k in axis.tolist()]
            for axis, start in zip(shown.nonzero(), cells.origin, strict=True)
        ]
        places, states = (
            axes[0] if self.are_numbers else zip(*axes, strict=True),
            cells.states[shown],
        )
        if self.is_dict:
            return dict(zip(places, states.tolist(), strict=True))
        if (highest := states.max(initial=0)) > 1:
            raise InputError(
                f"a cell has the state {highest}, which a set can't show; "
                "give the cells as a dict of states, such as dict.fromkeys(cells, 1)"
            )
        return set(places)


Form: TypeAlias = ArrayForm | TextForm | CoordinatesForm


def read(
    cells: Any, legend: Legend | None, edges: str, dimensions: int | None, memory: Memory
) -> tuple[Placed, Form]:
    """`dimensions` are those of the neighbourhood, if that tells them."""
    if isinstance(cells, Set | Mapping) and legend is None:
        return _read_coordinates(cells, edges, dimensions, memory)
    form: Form
    if legend is None:
        if edges == "unbounded" and isinstance(cells, list) and {*map(type, cells)} == {tuple}:
            warn("a list of tuples is read as rows of states; give coordinates as a set")
        array = checked_states(cells)
        states = array.astype(np.uint8)
        form = ArrayForm(array.dtype if isinstance(cells, np.ndarray) else states.dtype)
    else:
        states, form = _read_text(cells, legend)
        states = states[0] if dimensions == len(states) == 1 else states
    if edges != "unbounded" and not states.size:
        raise InputError("a bounded grid needs at least one cell")
    return Placed(states, (0,) * states.ndim), form


def _read_text(text: Any, legend: Legend) -> tuple[States, TextForm]:
    meanings = _meanings(legend)
    is_list = isinstance(text, list | tuple) and all(map(_is_row_of_text, text))
    if isinstance(text, list | tuple | np.ndarray | Set | Mapping) and not is_list:
        raise InputError("with a legend, cells must be text, a list of its rows, or a Path")
    with suggesting_path(text):
        joined = "\n".join("".join(row).rstrip("\r\n") for row in text) if is_list else text
        lines = read_lines(joined, keep_spaces=" " in meanings)
        if " " in meanings:  # an editor may have cut the spaces that ended a line
            rows = [line.ljust(max(map(len, lines))) for line in lines]
        else:
            rows = textwrap.dedent("\n".join(lines)).split("\n")
        drawn = [number for number, line in enumerate(lines) if line] or [0, -1]
        states = [
            _read_row(rows[number], meanings, len(rows[drawn[0]]), number, lines[number])
            for number in range(drawn[0], drawn[-1] + 1)
        ]
    symbols = {state: symbol for symbol, state in reversed(meanings.items())}
    return np.array(states, np.uint8, ndmin=2), TextForm(symbols, is_list)


def _is_row_of_text(row: Any) -> bool:
    is_split = isinstance(row, list | tuple) and all(isinstance(cell, str) for cell in row)
    return isinstance(row, str) or (is_split and set(map(len, row)) == {1})


def _read_row(row: str, meanings: dict[str, int], width: int, number: int, line: str) -> States:
    if strangers := set(row) - meanings.keys():
        place = min(map(row.index, strangers))
        indent = max(len(line) - len(row), 0)
        raise InputError(f"{row[place]!r} is not in the legend", number + 1, indent + place + 1)
    if len(row) != width:
        raise InputError(f"this row has {len(row)} cells, and the first has {width}", number + 1)
    return np.frombuffer(row.translate(str.maketrans(meanings)).encode("latin-1"), np.uint8)


def _meanings(legend: Any) -> dict[str, int]:
    """The state of each symbol."""
    if isinstance(legend, str) and len(set(legend)) == len(legend):
        legend = {symbol: state for state, symbol in enumerate(legend)}
    is_dict = isinstance(legend, Mapping)
    if not is_dict or not all(isinstance(key, str) and len(key) == 1 for key in legend):
        raise InputError(
            "the legend must have a different character for each state from 0 up, such as '.|#', "
            "or be a dict from characters to states"
        )
    return {
        symbol: whole_number(f"legend[{symbol!r}]", state, 0, HIGHEST_STATE)
        for symbol, state in legend.items()
    }


def _read_coordinates(
    cells: Set[Any] | Mapping[Any, Any], edges: str, dimensions: int | None, memory: Memory
) -> tuple[Placed, CoordinatesForm]:
    is_dict = isinstance(cells, Mapping)
    if edges != "unbounded" and not (is_dict and cells):
        raise InputError(
            "a set of coordinates has no edges, so it needs edges='unbounded'; "
            "for a bounded grid, give an array, or a dict with every cell"
        )
    places = places_of("cells", cells, None if cells else dimensions or 2)
    states = checked_states(list(cells.values())) if isinstance(cells, Mapping) else 1
    origin, shape = box_around(places, memory)
    array = np.zeros(shape, np.uint8)
    array[*(places - origin).T] = states
    are_numbers = any(not isinstance(place, tuple) for place in cells)
    return Placed(array, origin), CoordinatesForm(is_dict, are_numbers, edges != "unbounded")
