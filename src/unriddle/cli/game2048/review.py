"""`unriddle 2048 review`."""

from pathlib import Path
from typing import Any, BinaryIO

import click

from unriddle import game2048
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.output import say, say_json
from unriddle.compute.progress import phase
from unriddle.game2048.players import PLAYERS
from unriddle.game2048.solve import USUAL_WORST


@click.command()
@click.argument("file", type=options.INPUT_FILE, required=False)
@click.option(
    "--worst",
    type=options.COUNT,
    default=USUAL_WORST,
    show_default=True,
    metavar="N",
    help="How many moves to list.",
)
@click.option(
    "--player",
    type=click.Choice([name for name in PLAYERS if name != "random"]),
    help="Who judges the moves. [default: the best at hand]",
)
@common.setting_options
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.json_option
@options.verbose_option
def review(file: Path | BinaryIO | None, as_json: bool, **settings: Any) -> None:
    """List a game's worst moves, each with the better move and what it cost.

    FILE is a recorded or saved game, or - or a pipe for standard input. A move's cost is how far
    its value lies below the best one's, as `hint` gives them.

    \b
    Example:
      unriddle 2048 play --record mine.game
      unriddle 2048 review mine.game
    """
    common.check_player(settings)
    with phase("review"):
        found = game2048.review(options.named_or_piped(file, "give the FILE of a game"), **settings)
    if as_json:
        mistakes = [each._asdict() | {"board": each.board.rows} for each in found.mistakes]
        say_json(found._asdict() | {"mistakes": mistakes})
    else:
        say(game2048.render(found))
