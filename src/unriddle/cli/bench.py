"""`unriddle bench`."""

from typing import Any

import click

from unriddle import bench
from unriddle._text import Source, decode, read_bytes
from unriddle.bench import machine
from unriddle.bench.runner import FEWEST_REPEATS, USUAL_REPEATS, Case, Timing, measure
from unriddle.cli.shared.options import (
    COUNT,
    INPUT_FILE,
    device_option,
    encoding_option,
    json_option,
    max_seconds_option,
    refuse_unless,
    verbose_option,
)
from unriddle.cli.shared.output import complain, format_seconds, say, say_json
from unriddle.compute.gpu import open_gpu, wants_gpu
from unriddle.compute.memory import format_size
from unriddle.compute.progress import phase, supervised

_LEGEND = """\
Error: half the mean's 99.9% confidence interval. Ratio: to the first row's mean.
Allocated: the most memory that one call holds at once."""
_GPU_HEADING = "| Job | {cores} CPU cores | {gpu} | Times as fast |\n|---|---|---|---|"


@click.command()
@click.argument("puzzle", type=click.Choice(list(bench.PUZZLES)), required=False)
@click.argument("file", type=INPUT_FILE, required=False)
@click.option(
    "--repeats",
    type=COUNT,
    help=f"Samples of each engine.  [default: {USUAL_REPEATS}, down to {FEWEST_REPEATS} if slow]",
)
@device_option
@encoding_option
@max_seconds_option
@json_option
@verbose_option
def command(
    puzzle: str | None,
    file: Source | None,
    repeats: int | None,
    device: str,
    encoding: str | None,
    max_seconds: float | None,
    as_json: bool,
) -> None:
    """Time every engine of a puzzle, or of all, and check that they agree.

    The input is generated, unless FILE is given. If an engine disagrees, the exit status is 1.
    With --device cuda, each GPU job is timed beside the CPU, for a table in Markdown.

    \b
    Example:
      unriddle bench 2048
    """
    refuse_unless(file, ["--encoding"], "a FILE")
    on_gpu = wants_gpu(device)
    if on_gpu and (file or puzzle not in (None, *bench.ON_GPU)):
        raise click.UsageError(f"--device cuda times {', '.join(bench.ON_GPU)}, and takes no FILE")
    if file and encoding:
        file = decode(read_bytes(file), encoding).encode()
    click.get_current_context().with_resource(supervised(None, max_seconds))
    described, all_right = machine.describe(), True
    if on_gpu:
        described["gpu"] = open_gpu().name
        if not as_json:
            say(_GPU_HEADING.format_map(described))
    for name in [puzzle] if puzzle else bench.ON_GPU if on_gpu else bench.PUZZLES:
        for case in bench.gpu_cases_of(name) if on_gpu else bench.cases_of(name, file):
            with phase(case.title):
                timings = measure(case, repeats)
            if as_json:
                about = {"puzzle": name, "case": case.title, "work": case.work}
                say_json(about | {"engines": [t._asdict() for t in timings], "machine": described})
            elif on_gpu:
                say(_gpu_row(case, *timings))
            else:
                say(f"{_heading(case)}\n{_table(timings)}\n")
            for wrong in (timing for timing in timings if not timing.right):
                complain(f"{case.title}: {wrong.name} gave another answer than the reference's")
                all_right = False
    if not as_json:
        say(f"{'' if on_gpu else _LEGEND}\n{_machine_lines(described)}")
    click.get_current_context().exit(0 if all_right else 1)


def _heading(case: Case) -> str:
    return f"{case.title} ({case.work[0]:,} {case.work[1]})" if case.work else case.title


def _gpu_row(case: Case, cpu: Timing, gpu: Timing) -> str:
    verdict = f"{cpu.median / gpu.median:.1f}" if gpu.right else "another answer"
    cells = case.title, format_seconds(cpu.median), format_seconds(gpu.median), verdict
    return f"| {' | '.join(cells)} |"


def _table(timings: list[Timing]) -> str:
    rows = [["Engine", "Mean", "Error", "StdDev", "Median", "Ratio", "Allocated"]]
    for t in timings:
        times = map(format_seconds, (t.mean, t.error, t.deviation, t.median))
        rows.append([t.name, *times, _format_ratio(t.ratio), format_size(t.allocated)])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )


def _format_ratio(ratio: float) -> str:
    """Two figures or more, and no exponent, so that a column of them compares by eye."""
    return f"{ratio:.{max(2, 1 - int(f'{ratio:e}'.partition('e')[2]))}f}"


def _machine_lines(described: dict[str, Any]) -> str:
    hardware = "{cpu}, {cores} cores, {vector_bits}-bit vectors".format_map(described)
    versions = ", ".join(f"{name} {number}" for name, number in described["versions"].items())
    return f"{hardware}{', bounds checks on' * described['bounds_checks']}\n{versions}"
