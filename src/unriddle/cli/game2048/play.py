"""`unriddle 2048 play`."""

import sys
from pathlib import Path
from typing import Any

import click

from unriddle import InputError
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.output import complain, say
from unriddle.compute.threads import choose_threads
from unriddle.game2048.players import make_player
from unriddle.game2048.rendering import summary


@click.command()
@common.size_option
@click.option("--new", is_flag=True, help="Give up the saved game, and start another.")
@common.seed_option
@click.option(
    "--save", type=options.OUTPUT_FILE, help="Keep the game here. [default: a file for each size]"
)
@common.record_option
@common.player_option
@common.setting_options
@options.threads_option
@options.memory_option
def play(
    size: int | None,
    new: bool,
    seed: int | None,
    save: Path | None,
    record: Path | None,
    threads: int | None,
    **player: Any,
) -> None:
    """Play in the terminal. The game is saved at every move, and resumes.

    Move with the arrows, WASD or hjkl. u undoes, ? hints, space lets the computer play, n starts a
    new game, and q quits.

    \b
    Example:
      unriddle 2048 play --size 5
    """
    choose_threads(threads)  # A bad number is refused now, and not at the first hint.
    common.check_player(player)
    common.check_record(record, player["weights"])
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise InputError(
            "play needs a terminal; without one, `unriddle 2048 auto` plays a game "
            "and `unriddle 2048 hint BOARD` suggests a move"
        )
    from unriddle.game2048.console.screen import Console2048
    from unriddle.game2048.console.session import resume

    session = resume(save, record, size, seed, new)
    console = Console2048(session, make_player(session.game.board.size, **player), threads)
    console.run()
    say(f"{summary(session.game.position)}, seed {session.game.seed}")
    if session.save_error:
        complain(session.save_error)
    click.get_current_context().exit(console.return_code or 0)
