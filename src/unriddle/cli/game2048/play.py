"""`unriddle 2048 play`."""

import shlex
from pathlib import Path
from typing import Any

import click

from unriddle import InputError
from unriddle._files import refuse_overwriting
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.observer import TerminalObserver
from unriddle.cli.shared.output import complain, say
from unriddle.compute.progress import observed_by
from unriddle.compute.threads import choose_threads
from unriddle.game2048.players import make_player
from unriddle.game2048.rendering import summary


@click.command()
@common.size_option
@common.board_option
@options.encoding_option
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
    board: str | None,
    encoding: str | None,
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
    Examples:
      unriddle 2048 play --size 5
      unriddle 2048 play --board "1024 512 64 4/8 32 16 2/4 2 0 0/2 0 0 0" --save practice.game
    """
    choose_threads(threads)  # A bad number is refused now, and not at the first hint.
    common.check_player(player)
    common.check_record(record, player["weights"], board)
    if save and board:
        refuse_overwriting(save, Path(board))
    start = common.given_board(board, encoding)
    if not common.has_terminal():
        raise InputError(
            "play needs a terminal; without one, `unriddle 2048 auto` plays a game "
            "and `unriddle 2048 hint BOARD` suggests a move"
        )
    from unriddle.game2048.console.screen import Console2048
    from unriddle.game2048.console.session import resume

    session = resume(save, record, size, seed, new, start)
    with observed_by(TerminalObserver(verbose=False)):  # A player may build a table first.
        chosen = make_player(session.game.board.size, **player)
    console = Console2048(session, chosen, threads)
    console.run()
    say(f"{summary(session.game.position)}, seed {session.game.seed}")
    if session.save_error:
        complain(session.save_error)
    elif session.game.position.moves:
        path = shlex.quote(str(session.save))
        complain(f"To see its worst moves: unriddle 2048 review {path}", prefix="")
    click.get_current_context().exit(console.return_code or 0)
