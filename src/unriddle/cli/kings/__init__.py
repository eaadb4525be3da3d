"""`unriddle kings`: count, tabulate and draw placements of non-attacking kings."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import click

from unriddle import kings
from unriddle.cli.kings import sizes
from unriddle.cli.shared.options import (
    COUNT,
    CountRange,
    device_option,
    engine_option,
    json_option,
    max_seconds_option,
    memory_option,
    refuse_together,
    refuse_unless,
    scheduler_option,
    threads_option,
    verbose_option,
)
from unriddle.cli.shared.output import complain, format_seconds, say, say_json
from unriddle.compute.memory import budget, format_size
from unriddle.compute.progress import Meter, supervised

_MOST_SHOWN = 5000  # `--show` draws every placement up to this many
_MOST_SQUARES_SHOWN = 10_000
_MOST_SAMPLES = 1_000_000
_YEAR = 365.25 * 86400


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name[1:].isdigit():  # Click takes "-3" for an option
                raise click.UsageError("a size cannot be negative", ctx) from None
            raise


@click.command(cls=_Command)
@click.argument("n", required=False, type=sizes.size)
@click.option(
    "--board", type=sizes.board_formula, metavar="RxC", help="R rows and C columns, or one side."
)
@click.option("--any", "any_number", is_flag=True, help="Place any number of kings.")
@click.option("--kings", "exactly", type=COUNT, metavar="K", help="Place exactly K kings.")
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
    type=CountRange(1, _MOST_SAMPLES),
    metavar="COUNT",
    help="Draw this many uniformly random placements.",
)
@click.option("--seed", type=CountRange(0), metavar="S", help="Make random draws repeatable.")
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
@max_seconds_option
@device_option
@scheduler_option
@json_option
@verbose_option
def command(
    n: int | None,
    board: sizes.BoardFormula | None,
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
    max_seconds: float | None,
    client: Any,
    as_json: bool,
    **where: Any,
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
    refuse_together("--any", "--kings")
    refuse_together("--table", "--show", "--samples")
    refuse_together("--estimate", "--show", "--samples", "--scheduler", "--checkpoint")
    refuse_unless(engine == "simd", ["--estimate"], "the default engine")
    refuse_unless(show, ["--seed"], "--show or --samples")

    boards = sizes.boards(n, board, table)
    how_many = "any" if any_number else "most" if exactly is None else exactly
    what: dict[str, Any] = {"kings": how_many, "distinct": distinct}
    if estimate:
        costs = [kings.estimate(board=size, **what, **where) for size in boards]
        _print_estimate(
            costs, budget(where["memory"]) if where["device"] == "cpu" else None, as_json
        )
        return
    click.get_current_context().with_resource(supervised(None, max_seconds))
    where |= {"engine": engine, "checkpoint": checkpoint, "client": client}
    if table is not None:
        counts = kings.table(boards, **what, **where)
        for index, size, count in zip(table, boards, counts, strict=True):
            if as_json:
                say_json({"n": index, **_answer(count, size, what)})
            else:
                say(f"{index} {kings.digits(count)}")
        return
    (size,) = boards
    count = kings.count(board=size, **what, **where)
    shown = _chosen(size, count, what, samples, seed, where["memory"]) if show else ()
    if as_json:
        say_json(_answer(count, size, what) | ({"placements": list(shown)} if show else {}))
    else:
        say(kings.digits(count))
        for placement in shown:
            say("\n" + kings.render(placement, size))


def _answer(count: int, board: tuple[int, int], what: dict[str, Any]) -> dict[str, Any]:
    return {"count": kings.digits(count), "rows": board[0], "columns": board[1], **what}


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
    with Meter("Drawing placements", samples) as bar:
        drawn = kings.samples(board=board, seed=seed, memory=memory, **what)
        for placement in islice(drawn, samples or 1):
            bar.advance()
            yield placement


def _print_estimate(costs: list[kings.Estimate], allowed: int | None, as_json: bool) -> None:
    peak, seconds = max(cost.memory for cost in costs), sum(cost.seconds for cost in costs)
    residues = sum(cost.residues for cost in costs)
    if as_json:
        fields = {"memory": peak, "seconds": seconds, "residues": residues}
        say_json({"count": None, **fields, "fits": None if allowed is None else peak <= allowed})
        return
    time = f"{seconds / _YEAR:.2g} years" if seconds > _YEAR else format_seconds(seconds)
    time = f"about {time}" if seconds else "none, since a formula gives the count"
    say(f"memory: {format_size(peak)}\ntime: {time}\nresidues: {residues}")
    if allowed is not None and peak > allowed:
        complain(f"that is more than the {format_size(allowed)} of memory that it may use")
