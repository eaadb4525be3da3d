"""`unriddle 2048 train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unriddle import game2048
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.output import complain, say, say_json
from unriddle.game2048.rendering import counted

if TYPE_CHECKING:
    from unriddle.game2048.players.ntuple.curve import Report


@click.command()
@click.option(
    "-o",
    "--output",
    type=options.OUTPUT_FILE,
    required=True,
    help="The file of weights. If it exists, its training goes on.",
)
@click.option("--minutes", type=float, metavar="M", help="How long to train. [default: 10]")
@click.option(
    "--games", type=options.COUNT, metavar="G", help="In place of --minutes, the games to play."
)
@click.option(
    "--network",
    metavar="NAME",
    help="4x6, or 4x4, which is weaker and a 256th of the size. [default: 4x6]",
)
@common.seed_option
@click.option(
    "--curve", type=options.OUTPUT_FILE, help="Write the learning curve to this file, as CSV."
)
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.json_option
@options.verbose_option
def train(output: Path, as_json: bool, **settings: Any) -> None:
    """Train the ntuple player, by letting it play.

    The weights are saved every minute, at the end, and on Ctrl-C or SIGTERM. With -t 1, --seed and
    --games, training repeats exactly; on several threads it does not.

    \b
    Example:
      unriddle 2048 train --minutes 10 -o 2048.weights --curve curve.csv
      unriddle 2048 auto --player ntuple --weights 2048.weights --games 1000
    """
    shown = 0

    def show(report: "Report") -> None:
        nonlocal shown
        if not shown:
            tiles = "".join(f"{tile:>7}" for tile in report.reached)
            complain(f"{'time':>7}{'games':>12}{'moves/s':>12}{'mean score':>12}{tiles}", prefix="")
        complain(_row(report), prefix="")
        shown += 1

    training = game2048.train(output, on_report=show, **settings)
    if as_json:
        reports = [report._asdict() for report in training.reports]
        say_json(training._asdict() | {"reports": reports, "weights": str(output)})
    else:
        done = f"{counted(training.games, 'game')}, {training.moves:,} moves"
        say(f"saved the {training.network} network: {done}, seed {training.seed}")


def _row(report: "Report") -> str:
    minutes, seconds = divmod(round(report.seconds), 60)
    counts = (report.games, report.moves_per_second, report.mean)
    shares = "".join(f"{share:>7.1%}" for share in report.reached.values())
    return f"{minutes:>4}:{seconds:02}{''.join(f'{count:>12,.0f}' for count in counts)}{shares}"
