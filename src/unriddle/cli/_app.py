"""The group of commands, and the message and exit status for each kind of error."""

import io
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

import unriddle
from unriddle._errors import flag_finder
from unriddle.cli.shared.mistakes import check_options
from unriddle.cli.shared.output import complain, is_closed_pipe, prepare_streams

_MODULES = {
    "seats": "seats",
    "amphipod": "amphipod",
    "kings": "kings",
    "words": "words",
    "2048": "game2048",
    "life": "life",
    "demo": "demo",
    "bench": "bench",
    "compile": "compile",
}

_STATUSES = {unriddle.NoSolution: 1, unriddle.InputError: 2, unriddle.LimitExceeded: 3}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        # Every command needs it, and from deep within other imports it can take 7 ms longer.
        import numpy  # noqa: F401

        return import_module(f"{__package__}.{_MODULES[cmd_name]}").command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            name, command, arguments = super().resolve_command(ctx, args)
        except click.NoSuchCommand:  # it suggests only commands that are loaded
            raise click.NoSuchCommand(args[0], possibilities=self._paths(ctx), ctx=ctx) from None
        if command and not ctx.resilient_parsing:
            check_options(command, arguments, ctx)
        return name, command, arguments

    def _paths(self, ctx: click.Context) -> list[str]:
        """Every command, and those of 2048 as they are typed."""
        games = getattr(self.get_command(ctx, "2048"), "commands", ())
        return [*_MODULES, *(f"2048 {name}" for name in games)]

    def invoke(self, ctx: click.Context) -> Any:
        token = flag_finder.set(_flag_for)
        try:
            return super().invoke(ctx)
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            return None  # the reader has all that it wants; Click would exit with 1
        finally:
            flag_finder.reset(token)


def _flag_for(name: str) -> str | None:
    """The running command's option that is spelled like this Python argument, or that fills it."""
    context = click.get_current_context(silent=True)
    for option in context.command.params if context else ():
        flags = [flag for flag in option.opts if flag.startswith("--")]
        if flags and name in (option.name, flags[0][2:].replace("-", "_")):
            return flags[0]
    return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(unriddle.__version__, prog_name="unriddle", message="%(prog)s %(version)s")
def commands() -> None:
    """Solve five classic puzzles, fast and exactly.

    \b
    Example:
      unriddle demo

    \b
    Exit status: 0 answered, 1 there is no answer, 2 bad input or usage,
    3 a limit was reached, 130 interrupted.
    """


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    prepare_streams()
    with warnings.catch_warnings():
        warnings.simplefilter("default", unriddle.InputWarning)
        warnings.showwarning = lambda message, *_: complain(f"warning: {message}")
        try:
            return commands.main(arguments, "unriddle", standalone_mode=False) or 0
        except click.ClickException as error:
            error.show(message := io.StringIO())  # it may quote terminal escapes
            complain(message.getvalue().rstrip("\n"), prefix="")
            return _STATUSES[unriddle.InputError]
        except (click.Abort, KeyboardInterrupt):
            complain("interrupted")
            return _INTERRUPTED
        except MemoryError:
            return _fail(unriddle.LimitExceeded("the system ran out of memory"))
        except OSError as error:
            return _fail(unriddle.LimitExceeded(f"the system refused: {error}"))
        except unriddle.UnriddleError as error:
            return _fail(error)


def _fail(error: unriddle.UnriddleError) -> int:
    complain(str(error))
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
