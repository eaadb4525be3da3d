"""`--watch`, `--gif` and `--png` of `unriddle seats`. `settings` are those of `seats.settle`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from unriddle import _pictures as pictures
from unriddle import seats
from unriddle.cli.shared.output import wants_colour
from unriddle.cli.shared.watch import animate
from unriddle.native.bits import ceil_div
from unriddle.seats.layout import Grid

_PALETTE = (pictures.DARK, pictures.SLATE, pictures.AMBER, pictures.RED)
_BLINKING = 3
_SECONDS_A_ROUND = 0.15


def watch(start: Grid, settings: dict[str, Any]) -> None:
    """Animate as much of the grid as the terminal holds."""
    lines, columns = pictures.terminal_room()

    def frame(number: int, grid: Grid) -> str:
        if wants_colour():
            picture = pictures.half_blocks(grid[: 2 * lines, :columns], _PALETTE)
        else:
            picture = seats.render(grid[:lines, :columns])
        return f"{picture}\nround {number}: {np.count_nonzero(grid == seats.OCCUPIED)} occupied"

    grids = chain([start], seats.rounds(start, **settings))
    animate((frame(*numbered) for numbered in enumerate(grids)), _SECONDS_A_ROUND)


def gif(path: Path, start: Grid, settings: dict[str, Any], rounds: int | None) -> None:
    """Draw a run of so many rounds, skipping some if they are many, or one that never settles."""

    def every_round() -> Iterator[Grid]:
        with suppress(seats.NeverSettles):
            yield from islice(seats.rounds(start, **settings), pictures.GIF_FRAMES - 1)

    def some_rounds(rounds: int) -> Iterator[Grid]:
        stride = 2 * ceil_div(rounds, 2 * pictures.GIF_FRAMES - 2)  # even, so nothing flickers
        grid = start
        for done in range(0, rounds, stride):
            stretch: dict[str, Any] = {**settings, "steps": min(stride, rounds - done)}
            grid = seats.settle(grid, **stretch).grid
            yield grid

    later = every_round() if rounds is None or rounds < pictures.GIF_FRAMES else some_rounds(rounds)
    pictures.write_gif(path, chain([start], later), _PALETTE)


def png(path: Path, grid: Grid) -> None:
    """Draw one grid."""
    pictures.write_png(path, grid, _PALETTE)


def blinking_png(path: Path, cycle: seats.NeverSettles) -> None:
    """Draw the seats that never come to rest."""
    pictures.write_png(path, cycle.blinking * np.uint8(_BLINKING), _PALETTE)
