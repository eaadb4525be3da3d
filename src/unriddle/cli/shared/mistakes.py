"""Slips on a command line that Click would take in silence, or for something else."""

import re
from copy import copy
from itertools import takewhile

import click

from unriddle.cli.shared.output import complain

_DASHES = "^[-–—]+"  # word processors turn -- into one of the last two


def check_options(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Look over the arguments of a command, and of its subcommand, before Click parses them."""
    context = click.Context(command, parent, resilient_parsing=True, **command.context_settings)
    collecting = copy(command)
    collecting.params = [_collecting(parameter) for parameter in command.params]
    given, rest, _ = collecting.make_parser(context).parse_args(list(arguments))
    if not isinstance(command, click.Group):
        _refuse_misspellings(context, arguments)
        for option in command.params:
            if isinstance(option, click.Option) and not option.multiple:
                _warn_of_repeats(option, given.get(option.name or "", []))
    elif rest and (subcommand := command.get_command(context, rest[0])):
        check_options(subcommand, rest[1:], context)


def _collecting(parameter: click.Parameter) -> click.Parameter:
    """A copy that keeps every value that it is given, not only the last."""
    parameter = copy(parameter)
    parameter.multiple = True
    return parameter


def _refuse_misspellings(context: click.Context, arguments: list[str]) -> None:
    """Click reads `-output` as `-o utput`, and lets `--thread` pass wherever `-3` may."""
    parameters = context.command.get_params(context)
    flags = {flag for p in parameters for flag in (*p.opts, *p.secondary_opts)}
    for argument in takewhile(lambda argument: argument != "--", arguments):
        typed = argument.partition("=")[0]
        wrong_dash = re.sub(_DASHES, "--", typed) in flags
        unknown = context.ignore_unknown_options and re.match("--[a-zA-Z]", typed)
        if typed not in flags and (wrong_dash or unknown):
            raise click.NoSuchOption(typed, possibilities=flags)


def _warn_of_repeats(option: click.Option, values: list[object]) -> None:
    """Not an error, since an alias or a script may set a default that its user then overrides."""
    if any(value != values[-1] for value in values):
        flag = max(option.opts, key=len)
        if option.secondary_opts:
            opposite = option.secondary_opts[0]
            complain(f"warning: both {flag} and {opposite} are given; using the last")
        else:
            listed = " and ".join(map(str, values))
            complain(f"warning: {flag} is given more than once, as {listed}; using {values[-1]}")
