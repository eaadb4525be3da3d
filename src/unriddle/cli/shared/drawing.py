"""The options that show a grid, which `seats` and `life` share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from unriddle._files import refuse_overwriting, refuse_unwritable
from unriddle.cli.shared.options import OUTPUT_FILE

_F = TypeVar("_F", bound=Callable[..., Any])

OPTIONS = ("--show", "--watch", "--gif", "--png")


class Drawing(NamedTuple):
    """Which ways of showing the grid were asked for."""

    show: bool
    watch: bool
    gif: Path | None
    png: Path | None

    @classmethod
    def taken_from(cls, arguments: dict[str, Any]) -> "Drawing":
        """Remove the options' values from a command's arguments."""
        return cls(*map(arguments.pop, cls._fields))

    @property
    def animated(self) -> bool:
        return bool(self.watch or self.gif)


def drawing_options(step: str) -> Callable[[_F], _F]:
    """`OPTIONS`, for a grid that changes once a `step`, such as "round"."""

    def picture(name: str, subject: str) -> Any:
        text = f"Draw the {subject} in this file."
        return click.option(name, type=OUTPUT_FILE, callback=_refuse_dash, help=text)

    def decorate(command: _F) -> _F:
        for option in (
            picture("--png", "last grid"),
            picture("--gif", f"{step}s"),
            click.option("--watch", is_flag=True, help=f"Animate the {step}s in the terminal."),
            click.option("--show", is_flag=True, help="Print the last grid."),
        ):
            command = option(command)
        return command

    return decorate


def _refuse_dash(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if str(path) == "-":
        raise click.UsageError(f"{option.opts[0]} needs a file's name, not -")
    return path


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Any]) -> None:
    """Refuse, before the run, a file that cannot be written or that the command also uses."""
    paths = [path for path in outputs if path and str(path) != "-"]
    for path in paths:
        refuse_unwritable(path)
        if paths.count(path) > 1:
            raise click.UsageError(f"{path} is named for two outputs; give each its own file")
        for source in inputs:
            refuse_overwriting(path, source)
