"""`unriddle 2048 replay`."""

from pathlib import Path
from typing import BinaryIO

import click

from unriddle import game2048
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.output import say, say_json


@click.command()
@click.argument("file", type=options.INPUT_FILE, required=False)
@click.option("--watch", is_flag=True, help="Show every move, and not just the end.")
@common.speed_option
@options.json_option
def replay(file: Path | BinaryIO | None, watch: bool, speed: float, as_json: bool) -> None:
    """Replay a recorded or saved game. FILE can be - or a pipe, for standard input.

    Under --watch, space pauses, the arrows step both ways, and q quits. The keys need FILE by name.

    \b
    Example:
      unriddle 2048 auto --seed 1 --record best.game
      unriddle 2048 replay best.game --watch
    """
    common.check_watching(watch)
    game = game2048.Game.load(options.named_or_piped(file, "give the FILE of a game"))
    if watch and common.has_terminal():
        from unriddle.game2048.console.viewer import Viewer

        viewer = Viewer(game, speed)
        viewer.run()
        common.watch([viewer.position], speed)  # The screen has gone, so leave the board behind.
        click.get_current_context().exit(viewer.return_code or 0)
    elif watch:
        common.watch(game.replay(), speed)
    elif as_json:
        end = {"score": game.score, "top_tile": game.board.top_tile, "over": game.over}
        say_json(end | {"board": game.board.rows, "seed": game.seed, "moves": game.moves})
    else:
        say(game2048.render(game))
