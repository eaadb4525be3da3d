"""`--watch`, `--gif` and `--png` of `unriddle life`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from unriddle import _pictures as pictures
from unriddle.automata import Stepper
from unriddle.automata.planes import Cells
from unriddle.automata.runs import Box, enclosing
from unriddle.cli.shared.watch import animate
from unriddle.native.bits import ceil_div

_PALETTE = (pictures.DARK, pictures.AMBER)
_SECONDS_A_GENERATION = 0.05


def watch(stepper: Stepper, last: int | None) -> None:
    """Animate the middle of the pattern up to generation `last`, or for ever."""
    lines, columns = pictures.terminal_room()
    rows = 2 * lines
    (top, left), (height, width) = stepper.origin, stepper.shape
    if stepper.edges != "unbounded":
        rows, columns = min(rows, height + height % 2), min(columns, width)
    origin = top + (height - rows + 1) // 2, left + (width - columns) // 2

    def frame() -> str:
        picture = pictures.plain_half_blocks(stepper.window(origin, (rows, columns)))
        return f"{picture}\ngeneration {stepper.generation}: population {stepper.population}"

    animate((frame() for _ in _generations(stepper, last, 1)), _SECONDS_A_GENERATION)


def gif(path: Path, stepper: Stepper, last: int) -> None:
    """Draw the generations up to `last`, or some if they are many, in a box that holds them."""
    stride = max(1, ceil_div(last - stepper.generation, pictures.GIF_FRAMES - 1))
    box = _box_around(_generations(stepper.copy(), last, stride))
    frames = (_view(s, box, pictures.GIF_SIDE) for s in _generations(stepper, last, stride))
    pictures.write_gif(path, frames, _PALETTE)


def png(path: Path, stepper: Stepper) -> None:
    """Draw the present generation."""
    box = _box_around([stepper])
    pictures.write_png(path, _view(stepper, box, pictures.PNG_SIDE), _PALETTE)


def _generations(stepper: Stepper, last: int | None, stride: int) -> Iterator[Stepper]:
    yield stepper
    while stepper.generation != last:
        yield stepper.step(stride if last is None else min(stride, last - stepper.generation))


def _box_around(steppers: Iterable[Stepper]) -> Box:
    box = enclosing(Box(*stepper.origin, *stepper.shape) for stepper in steppers)
    return box if box.height else Box(*box[:2], 1, 1)


def _view(stepper: Stepper, box: Box, side: int) -> Cells:
    return stepper.window(box[:2], box[2:], pictures.cells_per_pixel(box.height, box.width, side))
