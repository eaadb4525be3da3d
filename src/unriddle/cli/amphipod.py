"""`unriddle amphipod`: the least energy that sorts a burrow."""

import os
import re
from typing import Any

import click

from unriddle import NoSolution, amphipod
from unriddle.cli.shared.options import (
    INPUT_FILE,
    encoding_option,
    engine_option,
    json_option,
    max_seconds_option,
    memory_option,
    named_or_piped,
    part_option,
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
        letters = re.sub(r"[\s,;/|'\"\[\]()-]", "", value.upper())
        if len(letters) >= 4 and set(letters) <= set("ABCD") and not os.path.lexists(value):
            return value
        return INPUT_FILE.convert(value, param, ctx)

    def shell_complete(self, ctx: Any, param: Any, incomplete: str) -> Any:
        return INPUT_FILE.shell_complete(ctx, param, incomplete)


@click.command("amphipod")
@click.argument("file", type=_Burrows(), required=False)
@part_option("the burrow as it is", "the burrow unfolded")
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
@encoding_option
@memory_option
@max_seconds_option
@json_option
@verbose_option
def command(
    file: Any,
    parts: tuple[int, ...],
    unfold: bool,
    list_moves: bool,
    show: bool,
    watch: bool,
    encoding: str | None,
    max_seconds: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the least energy that sorts a burrow of amphipods.

    FILE holds one diagram or more; - or a pipe is standard input. A short form can stand in the
    file or in its place: the letters row by row (BCBDADCA), or room by room (BA,CD,BC,DA).

    \b
    Examples:
      unriddle amphipod input.txt --part both
      unriddle amphipod input.txt --unfold --show
      unriddle amphipod BCBDADCA --costs 1,1,1,1 --json
    """
    refuse_together("--moves", "--show", "--watch", "--json")
    refuse_together("--watch", "--show", "--json")
    refuse_together("--part", "--unfold")
    source = named_or_piped(file, "give a FILE, a short form such as BCBDADCA, or - to paste")
    with phase("read"):
        burrows = amphipod.parse_all(source, unfold or 2 in parts, encoding=encoding)
    click.get_current_context().with_resource(supervised(None, max_seconds))
    tasks = _tasks(burrows, parts)
    unsolvable = []
    for name, part, burrow in tasks:
        check_in()
        solution, label = None, f"part {part}: " if len(parts) > 1 else ""
        try:
            with phase("solve"):
                solution = amphipod.solve(burrow, **options)
        except NoSolution as error:
            unsolvable.append((name, error))
        if as_json:
            say_json(({"part": part} if part else {}) | _as_json(solution, show))
        elif solution:
            if list_moves or show or watch:
                _play(solution, show, watch)
            say(f"{label}{solution.energy}")
        elif len(tasks) > 1:
            say(f"{label}unsolvable")
    if unsolvable:
        names, errors = zip(*unsolvable, strict=True)
        several = NoSolution(f"unsolvable: burrow {', '.join(names)} of {len(burrows)}")
        raise several if len(tasks) > 1 else errors[0]


def _tasks(
    burrows: list[amphipod.Burrow], parts: tuple[int, ...]
) -> list[tuple[str, int | None, amphipod.Burrow]]:
    """Each burrow to solve, with its name and its part. For both parts, `burrows` are unfolded."""
    tasks: list[tuple[str, int | None, amphipod.Burrow]] = []
    for number, burrow in enumerate(burrows, 1):
        if len(parts) < 2:
            tasks.append((str(number), parts[0] if parts else None, burrow))
        else:
            folded = burrow._replace(rooms=tuple(room[0] + room[-1] for room in burrow.rooms))
            tasks += [(f"{number} (part 1)", 1, folded), (f"{number} (part 2)", 2, burrow)]
    return tasks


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
