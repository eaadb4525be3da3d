"""The arguments and options that mean the same in every command."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import click

from unriddle.cli._observer import TerminalObserver
from unriddle.compute.gpu import DEVICES
from unriddle.compute.progress import observed_by

_F = TypeVar("_F", bound=Callable[..., Any])


class _InputFile(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return standard_input() if value == "-" else Path(value)


def standard_input() -> BinaryIO:
    """Standard input, as a source that the decoder reads."""
    if sys.stdin is None:
        raise click.UsageError("standard input is closed")
    return sys.stdin.buffer


INPUT_FILE = _InputFile(dir_okay=False)
"""A parameter type that gives a `Path`, or standard input for `-`."""

OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def grid_size(text: str) -> tuple[int, int]:
    """The rows and columns in `90x100`, or in `90` for a square. Click takes this as a type."""
    found = re.fullmatch(r"(\d{1,18})(?:[x×](\d{1,18}))?", text.strip().lower())
    if not found:
        raise click.BadParameter(f"{text!r} is not rows and columns, such as 90x100")
    return int(found[1]), int(found[2] or found[1])


def whole_numbers(text: str) -> list[int]:
    """The numbers in `1,10,100`. Click takes this as a type."""
    parts = text.replace(",", " ").split()
    if not all(part.isdecimal() and len(part) < 20 for part in parts):
        raise click.BadParameter(f"{text!r} is not whole numbers between commas, such as 4,5,6")
    return list(map(int, parts))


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
    "-t", "--threads", type=int, metavar="N", help="Threads to use. [default: all that help]"
)
memory_option = click.option(
    "--memory", metavar="SIZE", help="The most memory to use, such as 4G. [default: what is free]"
)


def engine_option(engines: Sequence[str], default: str) -> Callable[[_F], _F]:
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
