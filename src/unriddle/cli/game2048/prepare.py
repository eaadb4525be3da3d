"""`unriddle 2048 prepare`."""

from typing import Any

import click

from unriddle import game2048
from unriddle.cli.shared import options
from unriddle.cli.shared.output import say, say_json


@click.command()
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.json_option
@options.verbose_option
def prepare(as_json: bool, **settings: Any) -> None:
    """Build the tables of the strongest player.

    This takes about seven minutes of one core, and 2.3 GiB of disk in the cache folder or in
    UNRIDDLE_TABLES_DIR. Run it again to go on after a stop, or to check and mend the tables.

    \b
    Example:
      unriddle 2048 prepare
      unriddle 2048 auto --player strongest --watch
    """
    folder = game2048.prepare(**settings)
    if as_json:
        say_json({"folder": str(folder)})
    else:
        say(f"the tables are ready in {folder}")
