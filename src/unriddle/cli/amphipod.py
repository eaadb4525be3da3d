"""`unriddle amphipod`: the least energy that sorts a burrow."""

import os
from typing import Any

import click

from unriddle import NoSolution, amphipod
from unriddle.amphipod.parser import SEPARATORS
from unriddle.cli.shared.options import (
    INPUT_FILE,
    engine_option,
    json_option,
    max_seconds_option,
    memory_option,
    refuse_together,
    verbose_option,
    whole_numbers,
)
from unriddle.cli.shared.output import say, say_json, wants_colour
from unriddle.compute.progress import check_in, phase, supervised

_SECONDS_A_STEP = 0.07


class _Burrows(click.ParamType):  # type: ignore[type-arg]
    """A file, or a short form where no file has that name."""

    name = "file"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        letters = [letter for letter in value.upper() if letter not in SEPARATORS]
        if len(letters) >= 4 and set(letters) <= set("ABCD") and not os.path.lexists(value):
            return value
        return INPUT_FILE.convert(value, param, ctx)

    def shell_complete(self, ctx: Any, param: Any, incomplete: str) -> Any:
        return INPUT_FILE.shell_complete(ctx, param, incomplete)


@click.command("amphipod")
@click.argument("file", type=_Burrows())
@click.option("--unfold", is_flag=True, help="Insert the rows DCBA and DBAC first (part two).")
@click.option(
    "--costs",
    metavar="N,N,…",
    type=whole_numbers,
    help="The energy of a step for each kind. [default: 1,10,100,1000]",
)
@click.option("--moves", "list_moves", is_flag=True, help="List the moves.")
@click.option("--show", is_flag=True, help="Draw the burrow after each move.")
@click.option("--watch", is_flag=True, help="Animate the moves in the terminal.")
@engine_option(amphipod.ENGINES, amphipod.ENGINES[0])
@memory_option
@max_seconds_option
@json_option
@verbose_option
def command(
    file: Any,
    unfold: bool,
    list_moves: bool,
    show: bool,
    watch: bool,
    max_seconds: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the least energy that sorts a burrow of amphipods.

    FILE holds one diagram or more; - is standard input. A short form, the rooms' letters row by
    row, can stand in the file or in its place.

    \b
    Examples:
      unriddle amphipod input.txt
      unriddle amphipod input.txt --unfold --show
      unriddle amphipod BCBDADCA --costs 1,1,1,1 --json
    """
    refuse_together("--moves", "--show", "--watch", "--json")
    refuse_together("--watch", "--show", "--json")
    with phase("read"):
        burrows = amphipod.parse_all(file, unfold)
    click.get_current_context().with_resource(supervised(None, max_seconds))
    unsolvable = []
    for number, burrow in enumerate(burrows, 1):
        check_in()
        try:
            with phase("solve"):
                solution = amphipod.solve(burrow, **options)
        except NoSolution:
            if as_json:
                say_json(_as_json(None, show))
            elif len(burrows) > 1:
                say("unsolvable")
            if len(burrows) == 1:
                raise
            unsolvable.append(str(number))
        else:
            if as_json:
                say_json(_as_json(solution, show))
                continue
            if list_moves or show or watch:
                _play(solution, show, watch)
            say(str(solution.energy))
    if unsolvable:
        raise NoSolution(f"unsolvable: burrow {', '.join(unsolvable)} of {len(burrows)}")


def _as_json(solution: amphipod.Solution | None, show: bool) -> dict[str, Any]:
    answer: dict[str, Any] = dict.fromkeys(["energy", "moves", "diagrams"])
    if solution:
        answer.update(energy=solution.energy, moves=[move._asdict() for move in solution.moves])
    if not show:
        del answer["diagrams"]
    elif solution:
        answer["diagrams"] = list(map(str, solution.positions()))
    return answer


def _play(solution: amphipod.Solution, show: bool, watch: bool) -> None:
    from unriddle.amphipod import rendering
    from unriddle.cli.shared.watch import animate

    if watch:
        animate(rendering.frames(solution), _SECONDS_A_STEP)
    else:
        for text in (
            rendering.pictures(solution, wants_colour()) if show else rendering.listing(solution)
        ):
            say(text)
