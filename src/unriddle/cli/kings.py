"""`unriddle kings`: count, tabulate and draw placements of non-attacking kings."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import click

from unriddle import kings
from unriddle.cli import kings_sizes as sizes
from unriddle.cli._options import (
    engine_option,
    json_option,
    memory_option,
    threads_option,
    verbose_option,
)
from unriddle.cli._output import complain, format_seconds, say, say_json
from unriddle.compute.memory import budget, format_size
from unriddle.compute.progress import progress

_MOST_SHOWN = 5000  # `--show` draws every placement up to this many
_MOST_SQUARES_SHOWN = 10_000
_MOST_SAMPLES = 1_000_000
_YEAR = 365.25 * 86400


# Unknown options pass, so that "-3" reaches N and is refused as a negative size.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("n", required=False, type=sizes.size)
@click.option("--board", type=sizes.shape, metavar="RxC", help="A board of R rows and C columns.")
@click.option("--any", "any_number", is_flag=True, help="Place any number of kings.")
@click.option("--kings", "exactly", type=int, metavar="K", help="Place exactly K kings.")
@click.option("--distinct", is_flag=True, help="Count up to rotation and reflection.")
@click.option(
    "--table",
    type=sizes.terms,
    metavar="A..B",
    help="Print an OEIS b-file for N from A to B. With it, --board may use n, as in 4x2n.",
)
@click.option("--show", is_flag=True, help="Draw all placements, or a random one if they are many.")
@click.option(
    "--samples",
    type=click.IntRange(1, _MOST_SAMPLES),
    metavar="COUNT",
    help="Draw this many uniformly random placements.",
)
@click.option("--seed", type=click.IntRange(0), metavar="S", help="Make random draws repeatable.")
@click.option("--estimate", is_flag=True, help="Give the memory and rough time, without counting.")
@click.option(
    "--checkpoint",
    type=click.Path(),
    metavar="DIR",
    help="Save progress in this folder, and go on from what is there.",
)
@engine_option(kings.ENGINES, default="simd")
@threads_option
@memory_option
@json_option
@verbose_option
def command(
    n: int | None,
    board: sizes.Shape | None,
    any_number: bool,
    exactly: int | None,
    distinct: bool,
    table: range | None,
    show: bool,
    samples: int | None,
    seed: int | None,
    estimate: bool,
    checkpoint: str | None,
    engine: str,
    threads: int | None,
    memory: str | None,
    as_json: bool,
) -> None:
    """Count the ways to place non-attacking kings.

    By default it places as many as fit: N² kings on a board of 2N×2N.

    \b
    Examples:
      unriddle kings 8
      unriddle kings --board 8x8 --kings 5 --distinct
      unriddle kings --table 0..20 --checkpoint saved
      unriddle kings 4 --show --seed 1
    """
    show = show or samples is not None
    _at_most_one({"--any": any_number, "--kings": exactly is not None})
    _at_most_one({"--show": show, "--table": table is not None})
    _at_most_one({"--show": show, "--estimate": estimate})
    _at_most_one({"--estimate": estimate, f"--engine {engine}": engine != "simd"})
    if seed is not None and not show:
        raise click.UsageError("--seed goes with --show or --samples")

    boards = sizes.boards(n, board, table)
    how_many = "any" if any_number else "most" if exactly is None else exactly
    what: dict[str, Any] = {"kings": how_many, "distinct": distinct}
    if estimate:
        costs = [kings.estimate(board=b, threads=threads, memory=memory, **what) for b in boards]
        _print_estimate(costs, memory, as_json)
        return
    counts = kings.table(
        boards, engine=engine, threads=threads, memory=memory, checkpoint=checkpoint, **what
    )
    for index, size, count in zip(table or [n], boards, counts, strict=True):
        answer = {"count": kings.digits(count), "rows": size[0], "columns": size[1], **what}
        if not as_json:
            say(answer["count"] if table is None else f"{index} {answer['count']}")
        if show:
            shown = _chosen(size, count, what, samples, seed, memory)
            if as_json:
                answer["placements"] = list(shown)
            else:
                for placement in shown:
                    say("\n" + kings.draw(placement, size))
        if as_json:
            say_json(answer if index is None else {"n": index, **answer})


def _at_most_one(given: dict[str, bool]) -> None:
    if all(given.values()):
        raise click.UsageError(f"{' and '.join(given)} do not go together")


def _chosen(
    board: tuple[int, int],
    count: int,
    what: dict[str, Any],
    samples: int | None,
    seed: int | None,
    memory: str | None,
) -> Iterable[kings.Placement]:
    """The placements to draw: all of a few, unless random ones were asked for."""
    if count == 0:
        return
    is_small = count <= _MOST_SHOWN and board[0] * board[1] <= _MOST_SQUARES_SHOWN
    if is_small and samples is None and seed is None:
        yield from kings.placements(board=board, **what)
        return
    with progress("Drawing placements", samples) as bar:
        drawn = kings.samples(board=board, seed=seed, memory=memory, **what)
        for placement in islice(drawn, samples or 1):
            bar.advance()
            yield placement


def _print_estimate(costs: list[kings.Estimate], memory: str | None, as_json: bool) -> None:
    peak, seconds = max(cost.memory for cost in costs), sum(cost.seconds for cost in costs)
    residues, allowed = sum(cost.residues for cost in costs), budget(memory)
    if as_json:
        fields = {"memory": peak, "seconds": seconds, "residues": residues, "fits": peak <= allowed}
        say_json({"count": None, **fields})
        return
    time = f"{seconds / _YEAR:.2g} years" if seconds > _YEAR else format_seconds(seconds)
    say(f"memory: {format_size(peak)}\ntime: about {time}\nresidues: {residues}")
    if peak > allowed:
        complain(f"that is more than the {format_size(allowed)} of memory that it may use")
