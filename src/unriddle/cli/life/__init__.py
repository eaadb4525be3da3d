"""`unriddle life`."""

import sys
from functools import partial
from math import gcd
from pathlib import Path
from typing import Any, BinaryIO

import click

from unriddle import LimitExceeded, automata
from unriddle._errors import whole_number
from unriddle._files import replacing
from unriddle._text import printable
from unriddle.automata.engines import EngineSettings
from unriddle.automata.formats import check_format
from unriddle.automata.rules import LIFE
from unriddle.automata.stepper import as_pattern
from unriddle.cli.shared import options
from unriddle.cli.shared.drawing import Drawing, check_outputs, drawing_options
from unriddle.cli.shared.output import say, say_json
from unriddle.compute.progress import phase, supervised

_MOST_SHOWN = 100_000_000
_USUAL_LIMIT = 100_000
_SLOWEST, _FASTEST = 0.01, 50  # browsers slow down a GIF that is any faster
_FORMATS = {".cells": "cells", ".lif": "lif", ".life": "lif", ".mc": "mc"}


@click.command()
@click.argument("file", type=options.INPUT_FILE, required=False)
@click.option(
    "-g", "--generations", type=options.COUNT, metavar="N", help="How far to run. [default: 0]"
)
@click.option(
    "--until-repeat",
    is_flag=True,
    help=f"Stop at the first repeat, within --generations (then {_USUAL_LIMIT:,} by default).",
)
@click.option(
    "--rule",
    help="Such as B36/S23, B2-a/S12 or 345/2/4, or B3/S23:T80,40 for a torus. "
    "[default: the file's]",
)
@click.option(
    "--soup",
    type=options.grid_size,
    metavar="RxC",
    help="Start from random cells instead of a file.",
)
@click.option("--density", type=float, default=0.5, show_default=True, help="For --soup.")
@click.option("--seed", type=options.COUNT, default=0, show_default=True, help="For --soup.")
@click.option(
    "-o",
    "--output",
    type=options.OUTPUT_FILE,
    help="Write the result: as plaintext to NAME.cells, as Life 1.05 to NAME.lif, as a macrocell "
    "file to NAME.mc, and otherwise as RLE, which - prints.",
)
@drawing_options("generation")
@click.option(
    "--step",
    type=options.CountRange(min=1),
    metavar="N",
    help="Generations between the frames of --gif and --watch. [default: 1, or more in a long GIF]",
)
@click.option(
    "--speed", type=float, metavar="FPS", help="Frames a second. [default: 10, or 20 for --watch]"
)
@options.encoding_option
@options.engine_option(automata.ENGINES, None)
@options.device_option
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.json_option
@options.verbose_option
def command(
    file: Path | BinaryIO | None,
    generations: int | None,
    until_repeat: bool,
    rule: str | None,
    soup: tuple[int, int] | None,
    density: float,
    seed: int,
    output: Path | None,
    step: int | None,
    speed: float | None,
    encoding: str | None,
    max_seconds: float | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Run Conway's Life, or another rule of its kind, on a pattern.

    FILE is RLE, macrocell, Life 1.05 or 1.06, or plain rows. A pipe, or -, is standard input. The
    grid is unbounded unless the rule ends in :Pwidth,height for dead edges or :Twidth,height for a
    torus. With no --engine, the faster one is chosen, and whole periods are skipped.

    \b
    Examples:
      unriddle life glider-gun.rle --generations 1000 -o later.rle
      unriddle life breeder.rle -g 10^9 -o later.mc
      unriddle life --soup 40x80 --rule B3/S23:T80,40 --watch
    """
    drawing = Drawing.taken_from(settings)
    if soup is None:
        file = options.named_or_piped(file, "give either a FILE or --soup")
    elif file is not None:
        raise click.UsageError("give either a FILE or --soup")
    options.refuse_unless(file, ["--encoding"], "a FILE")
    options.refuse_unless(soup, ["--density", "--seed"], "--soup")
    options.refuse_unless(drawing.animated, ["--step", "--speed"], "--gif or --watch")
    if speed is not None and not _SLOWEST <= speed <= _FASTEST:
        raise click.UsageError(f"--speed must be from {_SLOWEST} to {_FASTEST} frames a second")
    if drawing.show and str(output) == "-" and not as_json:
        raise click.UsageError("choose one of --show and -o -, which both print the result")
    if generations is not None:
        whole_number("generations", generations, 1 if until_repeat else 0)
    endless = drawing.watch and generations is None and not until_repeat
    results = ["--output", "--show", "--gif", "--png", "--json"]
    options.refuse_unless(not endless, results, "--generations, since --watch alone never ends")
    check_outputs([output, drawing.gif, drawing.png], [file])
    with phase("read"):
        if file is not None:
            stepper = automata.parse(file, rule, encoding=encoding, **settings)
        elif soup is not None:
            cells = automata.soup(*soup, density=density, seed=seed, memory=settings["memory"])
            stepper = as_pattern(cells, rule or LIFE, EngineSettings(**settings))
    if output:
        check_format(_format_of(output), stepper.rule)
    _allow_long_numbers()
    first = stepper.copy() if drawing.animated else stepper
    with supervised(None, max_seconds):
        with phase("run"):
            answer = _run(stepper, generations, until_repeat)
        if drawing.animated or drawing.png:
            _draw(drawing, first, None if endless else stepper, step, speed)
    _report(stepper, answer, output, drawing.show, as_json)


def _allow_long_numbers() -> None:
    """A population can have more digits than Python will print."""
    restore = partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
    click.get_current_context().call_on_close(restore)
    sys.set_int_max_str_digits(0)


def _draw(
    drawing: Drawing,
    first: automata.Stepper,
    last: automata.Stepper | None,
    step: int | None,
    speed: float | None,
) -> None:
    from unriddle.cli.life import pictures as draw

    if drawing.watch:
        draw.watch(first.copy(), last.generation if last else None, step, speed)
    if last and drawing.gif:
        draw.gif(drawing.gif, first, last, step, speed)
    if last and drawing.png:
        draw.png(drawing.png, last)


def _run(stepper: automata.Stepper, generations: int | None, until_repeat: bool) -> dict[str, Any]:
    cycle = None
    if until_repeat:
        cycle = stepper.run_until_repeat(_USUAL_LIMIT if generations is None else generations)
    else:
        stepper.step(generations or 0)
    facts = ("population", "generation", "rule", "edges", "origin", "shape")
    return {fact: getattr(stepper, fact) for fact in facts} | (cycle._asdict() if cycle else {})


def _report(
    stepper: automata.Stepper,
    answer: dict[str, Any],
    output: Path | None,
    show: bool,
    as_json: bool,
) -> None:
    printed = str(output) == "-"
    if printed:
        answer["rle"] = automata.render(stepper, "rle") + "\n"
    elif output:
        _write(output, stepper)
    if show:
        answer["grid"] = _rows(stepper)
    if as_json:
        say_json(answer)
    elif printed:
        say(printable(answer["rle"].rstrip()))
    else:
        say("\n".join([*answer.get("grid", []), _summary(answer)]))


def _format_of(path: Path) -> str:
    return _FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix, "rle")


def _write(path: Path, stepper: automata.Stepper) -> None:
    data = (automata.render(stepper, _format_of(path)) + "\n").encode("utf-8", "replace")
    if path.name.lower().endswith(".gz"):
        import gzip

        data = gzip.compress(data, mtime=0)
    with replacing(path) as file:
        file.write(data)


def _rows(stepper: automata.Stepper) -> list[str]:
    height, width = stepper.shape
    if height * width > _MOST_SHOWN:
        raise LimitExceeded(f"{height}×{width} cells are too many to print; use --png or -o")
    return automata.render(stepper).splitlines()


def _summary(answer: dict[str, Any]) -> str:
    text = f"population {answer['population']} at generation {answer['generation']}"
    if "period" not in answer:
        return text
    if any(answer["shift"]):
        motion = f"period {answer['period']}, moving {_motion(answer['period'], *answer['shift'])},"
    else:
        motion = "still" if answer["period"] == 1 else f"period {answer['period']}"
    return f"{text}; {motion} from generation {answer['start']}"


def _motion(period: int, down: int, right: int) -> str:
    """A spaceship's way and speed, such as `8 up and 8 left, c/12 diagonal`."""
    ways = [
        (abs(down), "down" if down > 0 else "up"),
        (abs(right), "right" if right > 0 else "left"),
    ]
    (less, more), common = sorted((abs(down), abs(right))), gcd(down, right, period)
    if 0 < less < more:
        cells, kind = f"({more // common},{less // common})", "oblique"
    else:
        cells, kind = (
            "" if more == common else str(more // common),
            "diagonal" if less else "orthogonal",
        )
    speed = f"{cells}c" if period == common else f"{cells}c/{period // common}"
    return " and ".join(f"{far} {way}" for far, way in ways if far) + f", {speed} {kind}"
