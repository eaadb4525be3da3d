"""The options and the output that several 2048 commands share."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from unriddle._files import refuse_overwriting, refuse_unwritable
from unriddle._text import Source
from unriddle.cli.shared.options import (
    COUNT,
    OUTPUT_FILE,
    grid_size,
    refuse_together,
    refuse_unless,
    standard_input,
)
from unriddle.game2048 import ENGINES
from unriddle.game2048.board import Board, Position, as_board
from unriddle.game2048.players import PLAYERS, takers_of
from unriddle.game2048.players.settings import USUAL_BRANCHES
from unriddle.game2048.rendering import summary

_F = TypeVar("_F", bound=Callable[..., Any])


def _setting(name: str, meaning: str, **details: Any) -> Callable[[_F], _F]:
    """The option for a setting. Its help begins with the players that take it."""
    return click.option(f"--{name}", help=f"{', '.join(takers_of(name))}: {meaning}", **details)


_SETTINGS = (
    _setting(
        "branches",
        f"random playouts for each direction. [default: {USUAL_BRANCHES}]",
        type=COUNT,
        metavar="N",
    ),
    _setting(
        "depth", "moves in a playout. [default: to the end; 100 above 5x5]", type=COUNT, metavar="N"
    ),
    _setting(
        "engine",
        "how to run playouts. All give the same answer. [default: lanes; array if not 4x4]",
        type=click.Choice(ENGINES),
    ),
    _setting(
        "plies",
        "moves to look ahead. [default: 5; for ntuple 1, which is greedy]",
        type=COUNT,
        metavar="N",
    ),
    _setting(
        "milliseconds",
        "in place of --plies, the most time to think about a move. For strongest, a budget of "
        "work. [default there: 1]",
        type=float,
        metavar="MS",
    ),
    _setting(
        "cutoff",
        "follow no line that is less likely than this. [default: 0.0001]",
        type=float,
        metavar="P",
    ),
    _setting(
        "weights", "the file that `train` made.", type=click.Path(dir_okay=False, path_type=Path)
    ),
)


def side(text: str) -> int:
    """The side of a square such as `5` or `5x5`. Click takes this as a type."""
    rows, columns = grid_size(text)
    if rows != columns:
        raise click.BadParameter(f"the board must be square, not {rows}x{columns}")
    return rows


def setting_options(command: _F) -> _F:
    """The options for the players' settings, under the names that `make_player` takes."""
    for option in reversed(_SETTINGS):
        command = option(command)
    return command


def board_source(text: str) -> Source:
    """Standard input, the file that a text names, or else the text itself."""
    if text == "-":
        return standard_input()
    from unriddle.game2048.parser.exponents import is_hexadecimal

    named = re.fullmatch(r"[^\s\[{,;|]*[^\W\d_][^\s\[{,;|]*", text)  # One word, with a letter.
    is_file = os.path.exists(text) or (named and not is_hexadecimal(text.split("=")[-1]))  # noqa: PTH110
    return Path(text) if is_file else os.fsencode(text)


def given_board(text: str | None, encoding: str | None) -> Board | None:
    """The board that `--board` gives, if any."""
    source = None if text is None else board_source(text)
    refuse_unless(not isinstance(source, bytes | None), ["--encoding"], "a file for --board")
    return None if source is None else as_board(source, encoding)


player_option = click.option(
    "--player",
    type=click.Choice(PLAYERS),
    default=PLAYERS[0],
    show_default=True,
    help="Who chooses the moves.",
)
board_option = click.option(
    "--board", metavar="BOARD", help="Start from this position, written as for `hint`."
)
seed_option = click.option(
    "--seed", type=COUNT, metavar="N", help="Decides all chance. [default: a fresh one]"
)
size_option = click.option(
    "--size", type=side, metavar="N", help="The side, from 3 to 8. [default: 4]"
)
record_option = click.option(
    "--record", type=OUTPUT_FILE, help="Write the game to this file, for `replay`."
)
speed_option = click.option(
    "--speed",
    type=click.FloatRange(0.1, 10_000),
    default=30,
    show_default=True,
    metavar="N",
    help="Moves a second under --watch.",
)


def check_player(options: dict[str, Any]) -> None:
    """Refuse what `make_player` would take, though it cannot work or would have no effect."""
    greedy = options["player"] == "ntuple" and options["plies"] is options["milliseconds"] is None
    refuse_unless(not greedy, ["--cutoff"], "--plies or --milliseconds, for the ntuple player")
    if options["weights"] == Path("-"):
        raise click.UsageError("--weights needs a file, not -")


def check_watching(watch: bool) -> None:
    refuse_unless(watch, ["--speed"], "--watch")
    refuse_together("--watch", "--json")


def check_record(record: Path | None, weights: Path | None, board: str | None) -> None:
    """Refuse, before the game, a recording that would replace an input or fail."""
    if record:
        refuse_overwriting(record, weights)
        refuse_overwriting(record, board and Path(board))
        refuse_unwritable(record)


def has_terminal() -> bool:
    """Whether there is a screen to draw on, and a keyboard to read."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def watch(positions: Iterable[Position], speed: float) -> None:
    """Show the positions one over another in the terminal."""
    from shutil import get_terminal_size

    from unriddle.cli.shared.output import wants_colour
    from unriddle.cli.shared.watch import animate
    from unriddle.game2048.console.tiles import ansi, tiles

    def frame(position: Position) -> str:
        columns, lines = get_terminal_size()
        text = tiles(position.board, columns, lines - 3, wants_colour())
        return f"{ansi(text)}\n{summary(position)}"

    animate(map(frame, positions), 1 / speed)
