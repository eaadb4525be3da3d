"""`unriddle 2048`: one module for each of its commands."""

import click

from unriddle.cli.game2048.auto import auto
from unriddle.cli.game2048.hint import hint
from unriddle.cli.game2048.play import play
from unriddle.cli.game2048.prepare import prepare
from unriddle.cli.game2048.replay import replay
from unriddle.cli.game2048.review import review
from unriddle.cli.game2048.train import train


@click.group(commands=[play, auto, hint, prepare, train, replay, review])
def command() -> None:
    """Play 2048, let the computer play it, or train a player.

    \b
    Examples:
      unriddle 2048 play
      unriddle 2048 auto --seed 1
      unriddle 2048 hint "2 2 4 0/0 8 0 0/0 0 0 0/0 0 0 2"
    """
