"""`unriddle seats`."""

import sys
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import click
import numpy as np

from unriddle import seats
from unriddle.cli.shared import options
from unriddle.cli.shared.drawing import OPTIONS, Drawing, check_outputs, drawing_options
from unriddle.cli.shared.output import say, say_json
from unriddle.compute.progress import supervised

_LISTED_BLINKERS = 10_000
_RULE_OF_PART = {1: "adjacent", 2: "sight"}


@click.command()
@click.argument("file", type=options.INPUT_FILE, required=False)
@options.part_option("the adjacent rule", "the rule of sight")
@click.option(
    "--rule",
    type=click.Choice(seats.RULES),
    default="adjacent",
    show_default=True,
    help="Which seats are neighbours: the adjacent ones, or the first in sight.",
)
@click.option(
    "--tolerance",
    type=options.COUNT,
    metavar="N",
    help="The occupied neighbours that make somebody leave. [default: 4, or 5 for sight]",
)
@click.option("--steps", type=options.COUNT, metavar="N", help="Stop after N rounds.")
@drawing_options("round")
@click.option(
    "--generate",
    type=options.grid_size,
    metavar="RxC",
    help="Print a random layout that settles, and stop.",
)
@click.option("--seed", type=options.COUNT, default=0, show_default=True, help="For --generate.")
@click.option("--table", type=options.INPUT_FILE, help="Run the rule in this 4×4 table, a CSV.")
@click.option(
    "--write-table", type=options.OUTPUT_FILE, help="Write the rule's 4×4 table (947 MB)."
)
@click.option(
    "--engine",
    type=click.Choice(seats.ENGINES),
    help=f"How to solve it. All give the same answer. [default: {seats.ENGINES[0]}]",
)
@options.encoding_option
@options.device_option
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.json_option
@options.verbose_option
def command(
    file: Path | BinaryIO | None,
    parts: tuple[int, ...],
    generate: tuple[int, int] | None,
    seed: int,
    table: Path | BinaryIO | None,
    write_table: Path | None,
    max_seconds: float | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Seat people in a waiting area until nobody moves (Advent of Code 2020, day 11).

    FILE is a grid of floor (.), empty seats (L) and occupied seats (#). A pipe, or -, is
    standard input.

    \b
    Examples:
      unriddle seats input.txt --part both
      unriddle seats --generate 40x80 | unriddle seats --watch
    """
    drawing = Drawing.taken_from(settings)
    if not (generate or write_table):
        file = options.named_or_piped(file, "give either a FILE or --generate")
    _check_usage(file, parts, generate, table, write_table)
    check_outputs([drawing.gif, drawing.png, write_table], [file, table])
    reading = {name: settings[name] for name in ("encoding", "memory")}
    if parts:
        settings["rule"] = _RULE_OF_PART[parts[0]]
    with supervised(None, max_seconds):
        settings["table"] = None if table is None else seats.Table.read(table, **reading)
        if write_table:
            _write_table(write_table, settings)
        if generate:
            layout = seats.generate(*generate, seed=seed, memory=settings["memory"])
            _say({"grid": seats.render(layout)}, "", as_json)
        elif file and len(parts) == 2:
            _solve_both_parts(seats.parse(file, **reading), settings, drawing.show, as_json)
        elif file:
            grid = seats.parse(file, **reading) if drawing.animated else file
            _solve(grid, settings, drawing, {"part": parts[0]} if parts else {}, as_json)


def _check_usage(
    file: object, parts: tuple[int, ...], generate: object, table: object, write_table: Path | None
) -> None:
    if file and generate:
        raise click.UsageError("give either a FILE or --generate")
    options.refuse_unless(generate, ["--seed"], "--generate")
    options.refuse_unless(file, ["--steps", "--engine", "--device", *OPTIONS], "a FILE to solve")
    options.refuse_unless(file or generate, ["--json", "--memory"], "a FILE or --generate")
    options.refuse_together("--generate", "--write-table")
    on_rules = ["--part", "--rule", "--tolerance", "--table", "--threads"]
    options.refuse_unless(not generate, on_rules, "a FILE to solve")
    options.refuse_unless(file or table, ["--encoding"], "a FILE or --table")
    options.refuse_together("--part", "--rule")
    for_one_rule = ["--watch", "--gif", "--png", "--table", "--write-table"]
    options.refuse_unless(len(parts) < 2, for_one_rule, "one part at a time")
    if file and file is table:
        raise click.UsageError("only one of FILE and --table can be standard input")
    if file and str(write_table) == "-":
        raise click.UsageError("--write-table - would mix the table with the answer; name a file")


def _write_table(path: Path, settings: dict[str, Any]) -> None:
    table = settings["table"] or seats.Table.build(
        settings["rule"], tolerance=settings["tolerance"], threads=settings["threads"]
    )
    table.write(sys.stdout.buffer if str(path) == "-" else path)


def _solve(
    grid: Any, settings: dict[str, Any], drawing: Drawing, label: dict[str, int], as_json: bool
) -> None:
    if drawing.animated or drawing.png:
        from unriddle.cli.seats import pictures as draw
    try:
        if drawing.watch:
            draw.watch(grid, settings)
        seating = seats.settle(grid, **settings)
    except seats.NeverSettles as cycle:
        if drawing.gif:
            draw.gif(drawing.gif, grid, settings, None)
        if drawing.png:
            draw.blinking_png(drawing.png, cycle)
        _say(label | _never_settling(cycle, drawing.show, as_json), "", as_json)
        raise
    if drawing.gif:
        draw.gif(drawing.gif, grid, settings, seating.rounds)
    if drawing.png:
        draw.png(drawing.png, seating.grid)
    _say(label | _settling(seating, drawing.show), _summary(seating), as_json)


def _solve_both_parts(grid: Any, settings: dict[str, Any], show: bool, as_json: bool) -> None:
    """Part 2 is answered even if part 1 never settles."""
    failures = []
    for part, rule in _RULE_OF_PART.items():
        settings["rule"] = rule
        try:
            seating = seats.settle(grid, **settings)
            answer, summary = _settling(seating, show), _summary(seating)
        except seats.NeverSettles as cycle:
            failures.append(cycle)
            answer, summary = _never_settling(cycle, show, as_json), "never settles"
        _say({"part": part} | answer, f"part {part}: {summary}", as_json)
    if failures:
        raise failures[0]


def _settling(seating: seats.Seating, show: bool) -> dict[str, Any]:
    answer = {key: getattr(seating, key) for key in ("occupied", "rounds", "settled")}
    return answer | ({"grid": seats.render(seating)} if show else {})


def _summary(seating: seats.Seating) -> str:
    occupied, rounds = _counted(seating.occupied, "seat"), _counted(seating.rounds, "round")
    return f"{occupied} occupied after {rounds}"


def _never_settling(cycle: seats.NeverSettles, show: bool, as_json: bool) -> dict[str, Any]:
    answer: dict[str, Any] = {"occupied": None, "rounds": None, "settled": False}
    if as_json:
        blinking = cycle.blinking
        rows = np.flatnonzero(blinking.any(axis=1))
        places = ([int(y) + 1, int(x) + 1] for y in rows for x in np.flatnonzero(blinking[y]))
        answer |= {"period": cycle.period, "blinking_count": cycle.count}
        answer["blinking"] = list(islice(places, _LISTED_BLINKERS))
    if show:
        answer["grid"] = seats.render(cycle.blinking).replace("L", "*")
    return answer


def _say(answer: dict[str, Any], summary: str, as_json: bool) -> None:
    if as_json:
        say_json(answer | ({"grid": answer["grid"].split("\n")} if "grid" in answer else {}))
    else:
        for text in filter(None, (answer.get("grid"), summary)):
            say(text)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
