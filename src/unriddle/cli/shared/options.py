"""The arguments and options that mean the same in every command."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from unriddle._text import codec_named
from unriddle.cli.shared.inputs import INPUT_FILE as INPUT_FILE
from unriddle.cli.shared.inputs import named_or_piped as named_or_piped
from unriddle.cli.shared.inputs import standard_input as standard_input
from unriddle.cli.shared.numbers import COUNT as COUNT
from unriddle.cli.shared.numbers import CountRange as CountRange
from unriddle.cli.shared.numbers import grid_size as grid_size
from unriddle.cli.shared.numbers import whole_numbers as whole_numbers
from unriddle.cli.shared.observer import TerminalObserver
from unriddle.compute.gpu import DEVICES
from unriddle.compute.progress import observed_by

_F = TypeVar("_F", bound=Callable[..., Any])

OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def _given(*options: str) -> list[str]:
    """Those of these options that are on the command line."""
    context = click.get_current_context()
    names = {spelling: p.name for p in context.command.params for spelling in p.opts if p.name}
    typed = click.core.ParameterSource.COMMANDLINE
    return [option for option in options if context.get_parameter_source(names[option]) == typed]


def refuse_unless(condition: object, options: Sequence[str], needed: str) -> None:
    """Refuse options that would have no effect: `refuse_unless(watch, ["--speed"], "--watch")`."""
    if not condition and (idle := _given(*options)):
        raise click.UsageError(f"{idle[0]} goes with {needed}")


def refuse_together(option: str, *others: str) -> None:
    """Refuse `option` beside any of the others."""
    if _given(option) and (clashing := _given(*others)):
        raise click.UsageError(f"{option} and {clashing[0]} do not go together")


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print each answer as one line of JSON."
)
threads_option = click.option(
    "-t", "--threads", type=COUNT, metavar="N", help="Threads to use. [default: all that help]"
)
memory_option = click.option(
    "--memory", metavar="SIZE", help="The most memory to use, such as 4G. [default: what is free]"
)
max_seconds_option = click.option(
    "--max-seconds", type=float, metavar="S", help="Give up after this long, with exit status 3."
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=lambda context, option, name: None if name is None else codec_named(name),
    help="The input's encoding, such as cp1251. [default: Unicode, or else Windows-1252]",
)


def part_option(one: str, two: str) -> Callable[[_F], _F]:
    """`--part`, which gives the command `parts`: (1,), (2,), (1, 2), or () if it is left out."""
    parts = {None: (), "1": (1,), "2": (2,), "both": (1, 2)}
    return click.option(
        "--part",
        "parts",
        type=click.Choice(["1", "2", "both"]),
        callback=lambda context, option, choice: parts[choice],
        help=f"The part of the Advent of Code puzzle: 1 is {one}, and 2 is {two}.",
    )


def engine_option(engines: Sequence[str], default: str | None) -> Callable[[_F], _F]:
    """`--engine`, with these choices."""
    return click.option(
        "--engine",
        type=click.Choice(engines),
        default=default,
        show_default=True,
        help="How to solve it. All give the same answer.",
    )


def _observe(context: click.Context, parameter: click.Parameter, verbose: bool) -> None:
    context.with_resource(observed_by(TerminalObserver(verbose)))


verbose_option = click.option(
    "-v",
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=_observe,
    help="Show the time of each phase on standard error.",
)
"""`-v`. A command with this option also shows progress bars."""


def _connect(context: click.Context, parameter: click.Parameter, address: str | None) -> Any:
    if address is None or context.resilient_parsing:
        return None
    from unriddle.compute.cluster import connect

    return context.with_resource(connect(address))


checkpoint_option = click.option(
    "--checkpoint",
    type=click.Path(),
    metavar="DIR",
    help="Save progress in this folder, and go on from what is there.",
)

scheduler_option = click.option(
    "--scheduler",
    "client",
    metavar="ADDRESS",
    callback=_connect,
    help="Run on the Dask cluster whose scheduler is at this address.",
)
"""`--scheduler`, which gives the command a connected `client`, or None."""

device_option = click.option(
    "--device",
    type=click.Choice(DEVICES),
    default="cpu",
    show_default=True,
    help="Where to compute. The answer is the same.",
)
