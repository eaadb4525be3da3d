"""`unriddle kings`: count, tabulate and draw placements of non-attacking kings."""

from pathlib import Path
from typing import Any

import click

from unriddle import kings
from unriddle.cli.kings import report, sizes
from unriddle.cli.kings.drawing import Drawing
from unriddle.cli.shared.options import (
    OUTPUT_FILE,
    CountRange,
    checkpoint_option,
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
from unriddle.compute.memory import budget
from unriddle.compute.progress import supervised
from unriddle.kings import questions

_MOST_SAMPLES = 1_000_000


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
@click.option(
    "--edges",
    type=click.Choice(kings.EDGES),
    default="plane",
    show_default=True,
    help="A cylinder joins the left and right sides, and a torus the top and bottom too.",
)
@click.option("--any", "any_number", is_flag=True, help="Place any number of kings.")
@click.option(
    "--kings",
    "exactly",
    type=sizes.number_of_kings,
    metavar="K",
    help="Place exactly K kings. `all` gives a count for each number.",
)
@click.option("--distinct", is_flag=True, help="Count up to rotation and reflection.")
@click.option(
    "--table",
    type=sizes.terms,
    metavar="A..B",
    help="Print an OEIS b-file for N from A to B. With it, --board and --kings may use n, as in "
    "4x2n+1.",
)
@click.option(
    "--recurrence",
    is_flag=True,
    help="Find the shortest linear recurrence and the generating function for a --board like 4xn.",
)
@click.option("--show", is_flag=True, help="Draw all placements, or a random one if they are many.")
@click.option(
    "--samples",
    type=CountRange(1, _MOST_SAMPLES),
    metavar="COUNT",
    help="Draw this many uniformly random placements.",
)
@click.option("--png", type=OUTPUT_FILE, metavar="FILE", help="Save a picture of a placement.")
@click.option("--svg", type=OUTPUT_FILE, metavar="FILE", help="The same, as an SVG.")
@click.option("--seed", type=CountRange(0), metavar="S", help="Make random draws repeatable.")
@click.option("--estimate", is_flag=True, help="Give the memory and rough time, without counting.")
@checkpoint_option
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
    edges: str,
    any_number: bool,
    exactly: questions.Linear | str | None,
    distinct: bool,
    table: range | None,
    recurrence: bool,
    show: bool,
    samples: int | None,
    png: Path | None,
    svg: Path | None,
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
      unriddle kings --table 1..12 --board nxn --kings n --edges torus
      unriddle kings --board 4x2n --recurrence
      unriddle kings 4 --show --seed 1 --png kings.png
    """
    show = show or samples is not None
    _refuse_clashes(engine, draws=bool(show or png or svg), by_number=exactly == "all")
    grows = isinstance(exactly, questions.Linear) and exactly.per_n > 0
    how_many: Any = "any" if any_number else exactly or "most"
    if isinstance(exactly, questions.Linear):
        how_many = sizes.values(exactly, table) if table and grows else exactly.fixed
    what: dict[str, Any] = {"kings": how_many, "distinct": distinct}
    what |= {} if edges == "plane" else {"edges": edges}
    click.get_current_context().with_resource(supervised(None, max_seconds))

    if recurrence:
        if board is None or n is not None or grows:
            raise click.UsageError(
                "--recurrence needs a --board such as 4xn, and a number of kings that has no n"
            )
        if where.pop("device") != "cpu":
            raise click.UsageError("--recurrence goes with --device cpu")
        found = kings.recurrence(
            (str(board.rows), str(board.columns)), engine=engine, **what, **where
        )
        report.print_recurrence(found, what, as_json)
        return
    boards = sizes.boards(n, board, table, grows)
    if estimate:
        allowed = budget(where["memory"]) if where["device"] == "cpu" else None
        report.print_estimate(kings.estimate(boards=boards, **what, **where), allowed, as_json)
        return
    where |= {"engine": engine, "checkpoint": checkpoint, "client": client}
    answers = kings.table(boards, **what, **where)
    if table is not None or exactly == "all":
        report.print_table(answers, boards, table, what, as_json)
        return
    (size,) = boards
    drawing = Drawing(size, what, seed, where["memory"]) if show or png or svg else None
    if drawing and (png or svg):
        drawing.save(png, svg)
    (count,) = answers
    shown = drawing.shown(count, samples) if drawing and show else None
    report.print_count(count, size, shown, what, as_json)


def _refuse_clashes(engine: str, draws: bool, by_number: bool) -> None:
    drawing = ("--show", "--samples", "--png", "--svg")
    refuse_together("--any", "--kings")
    refuse_together("--table", *drawing)
    refuse_together("--estimate", *drawing, "--scheduler", "--checkpoint")
    refuse_together(
        "--recurrence", *drawing, "--table", "--estimate", "--scheduler", "--checkpoint"
    )
    refuse_unless(not by_number, [*drawing, "--recurrence"], "one number of kings, not with all")
    refuse_unless(engine == "simd", ["--estimate"], "the default engine")
    refuse_unless(draws, ["--seed"], "--show or --samples, or with --png or --svg")
