"""`unriddle 2048 replay`."""

from pathlib import Path

import click

from unriddle import game2048
from unriddle.cli._options import json_option
from unriddle.cli._output import say, say_json
from unriddle.cli.game2048 import common


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--watch", is_flag=True, help="Show every move, and not just the end.")
@common.speed_option
@json_option
def replay(file: Path, watch: bool, speed: float, as_json: bool) -> None:
    """Replay a recorded or saved game.

    \b
    Example:
      unriddle 2048 auto --seed 1 --record best.game
      unriddle 2048 replay best.game --watch
    """
    if watch and as_json:
        raise click.UsageError("--watch and --json cannot go together")
    game = game2048.Game.load(file)
    if watch:
        common.watch(game.replay(), speed)
    elif as_json:
        end = {"score": game.score, "top_tile": game.board.top_tile, "over": game.over}
        say_json(end | {"board": game.board.rows, "seed": game.seed, "moves": game.moves})
    else:
        say(f"{game.board}\n{common.summary(game.position)}, seed {game.seed}")
