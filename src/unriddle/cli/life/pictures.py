"""`--watch`, `--gif` and `--png` of `unriddle life`."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from unriddle import _pictures as pictures
from unriddle.automata import Stepper
from unriddle.automata.planes import Cells
from unriddle.automata.rules.spellings import parse_rule
from unriddle.automata.runs import Box, enclosing
from unriddle.cli.shared.watch import animate
from unriddle.compute.progress import Meter
from unriddle.native.bits import ceil_div, round_up

_SECONDS_A_FRAME = 0.05  # in the terminal
_FINE_SCALE = 8


def watch(stepper: Stepper, last: int | None, step: int | None, speed: float | None) -> None:
    """Animate the middle of the pattern up to generation `last`, or for ever."""
    lines, columns = pictures.terminal_room()
    rows = 2 * lines
    (top, left), (height, width) = stepper.origin, stepper.shape
    if stepper.edges != "unbounded":
        rows, columns = min(rows, height + height % 2), min(columns, width)
    origin = top + (height - rows + 1) // 2, left + (width - columns) // 2

    def frame() -> str:
        picture = pictures.plain_half_blocks(stepper.window(origin, (rows, columns)).clip(0, 1))
        return f"{picture}\ngeneration {stepper.generation}: population {stepper.population}"

    frames = (frame() for _ in _generations(stepper, last, step or 1))
    animate(frames, 1 / speed if speed else _SECONDS_A_FRAME)


def gif(path: Path, first: Stepper, last: Stepper, step: int | None, speed: float | None) -> None:
    """Draw the generations from the first to the last, or some of them, in a box that holds them.

    If the last is like the first, it is left out, so that the loop runs evenly.
    """
    generations = last.generation - first.generation
    step, loops = step or _step_for(generations, last), generations > 0 and _alike(first, last)
    with Meter("drawing", 2 * (ceil_div(generations, step) + 1)) as meter:

        def counted(stepper: Stepper) -> Iterator[Stepper]:
            for later in _generations(stepper, last.generation, step):
                meter.advance()
                if not loops or later.generation != last.generation:
                    yield later

        box = _box_around(counted(first.copy()))
        frames = (_view(stepper, box, pictures.GIF_SIDE) for stepper in counted(first))
        seconds = 1 / speed if speed else pictures.GIF_SECONDS
        pictures.write_gif(path, frames, _palette(first), seconds, pause_at_end=not loops)


def _step_for(generations: int, last: Stepper) -> int:
    """A step that keeps the frames within their limit, and that no oscillator stands still at.

    None has a factor of 2, 3 or 5, unless the cells are too small to see. Large steps have few
    binary ones, which suits HashLife.
    """
    if (least := ceil_div(generations, pictures.GIF_FRAMES - 1)) <= 1:
        return 1
    if max(last.shape) > _FINE_SCALE * pictures.GIF_SIDE and least > _FINE_SCALE:
        return 1 << (least - 1).bit_length()
    steps = chain((7, 11, 13, 19), ((30 << doublings) + 1 for doublings in count()))
    step, other = islice((step for step in steps if step >= least), 2)
    return other if _alike(last, last.copy().step(step)) else step


def _alike(one: Stepper, other: Stepper) -> bool:
    """Whether the two would give the same frame."""
    if any(
        getattr(one, fact) != getattr(other, fact) for fact in ("population", "origin", "shape")
    ):
        return False
    box = _box_around([one])
    return np.array_equal(_view(one, box, pictures.GIF_SIDE), _view(other, box, pictures.GIF_SIDE))


def _palette(stepper: Stepper) -> pictures.Palette:
    """Dying cells fade from red."""
    fading = np.linspace(pictures.RED, pictures.SLATE, parse_rule(stepper.rule).states - 2)
    return [pictures.DARK, pictures.AMBER, *map(tuple, fading.astype(int).tolist())]


def png(path: Path, stepper: Stepper) -> None:
    """Draw the present generation."""
    box = _box_around([stepper])
    pictures.write_png(path, _view(stepper, box, pictures.PNG_SIDE), _palette(stepper))


def _generations(stepper: Stepper, last: int | None, stride: int) -> Iterator[Stepper]:
    yield stepper
    while stepper.generation != last:
        yield stepper.step(stride if last is None else min(stride, last - stepper.generation))


def _box_around(steppers: Iterable[Stepper]) -> Box:
    box = enclosing(Box(*stepper.origin, *stepper.shape) for stepper in steppers)
    return box if box.height else Box(*box[:2], 1, 1)


def _view(stepper: Stepper, box: Box, side: int) -> Cells:
    scale = pictures.cells_per_pixel(box.height, box.width, side)
    if scale > _FINE_SCALE:  # HashLife then has a node for each pixel
        scale = 1 << (scale - 1).bit_length()
    return stepper.window(box[:2], (round_up(box.height, scale), round_up(box.width, scale)), scale)
