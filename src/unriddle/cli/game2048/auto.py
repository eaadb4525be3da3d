"""`unriddle 2048 auto`."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from unriddle import game2048
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.output import say, say_json
from unriddle.compute.progress import Meter, phase, supervised
from unriddle.game2048 import Results
from unriddle.game2048.board import Position, starting_board
from unriddle.game2048.players import make_player
from unriddle.game2048.players.player import Player
from unriddle.game2048.rendering import render, summary
from unriddle.game2048.runs.results import results_of
from unriddle.game2048.runs.tournament import Match, make_match, play_in_slices


@click.command()
@click.option(
    "--games", type=options.COUNT, default=1, show_default=True, metavar="G", help="Games to play."
)
@common.seed_option
@common.size_option
@common.board_option
@options.encoding_option
@common.player_option
@common.setting_options
@click.option(
    "--max-moves", type=options.COUNT, metavar="N", help="Stop each game after this many moves."
)
@click.option(
    "--until-tile", type=options.COUNT, metavar="N", help="Stop each game once it has this tile."
)
@click.option("--watch", is_flag=True, help="Show the game as it is played.")
@common.speed_option
@common.record_option
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.checkpoint_option
@options.device_option
@options.scheduler_option
@options.json_option
@options.verbose_option
def auto(
    games: int,
    seed: int | None,
    size: int | None,
    board: str | None,
    encoding: str | None,
    max_moves: int | None,
    until_tile: int | None,
    watch: bool,
    speed: float,
    record: Path | None,
    threads: int | None,
    memory: str | None,
    max_seconds: float | None,
    checkpoint: str | None,
    device: str,
    client: Any,
    as_json: bool,
    **player: Any,
) -> None:
    """Let the computer play one game, or many.

    \b
    Examples:
      unriddle 2048 auto --seed 1 --watch
      unriddle 2048 auto --games 200 --branches 100
      unriddle 2048 auto --player expectimax --milliseconds 10
      unriddle 2048 auto --board late.txt --games 100 --until-tile 4096
    """
    options.refuse_together("--checkpoint", "--watch", "--record")
    one_here = games == 1 and device == "cpu" and client is None and checkpoint is None
    if (watch or record) and not one_here:
        raise click.UsageError("--watch and --record are for one game, on this machine's CPU")
    options.refuse_unless(device == "cpu", ["--engine"], "--device cpu")
    common.check_watching(watch)
    common.check_player(player)
    common.check_record(record, player["weights"], board)
    start = starting_board(common.given_board(board, encoding), size)
    with phase("play"), supervised(None, max_seconds):
        if one_here:
            from unriddle.compute.interrupts import unwinding_on_termination

            chosen = make_player(start.size, memory=memory, **player)
            match = make_match(start, seed, max_moves, until_tile)
            with unwinding_on_termination():
                last = _one_game(chosen, match, threads, speed if watch else None, record)
            results = results_of(last, match.seed)
            shown = "" if watch else f"{render(last)}, "
            report = f"{shown}seed {match.seed}"
        else:
            results = game2048.auto(
                games,
                seed=seed,
                board=start,
                max_moves=max_moves,
                until_tile=until_tile,
                threads=threads,
                memory=memory,
                checkpoint=checkpoint,
                device=device,
                client=client,
                **player,
            )
            report = render(results)
    if as_json:
        say_json(_as_json(results))
    else:
        say(report)


def _one_game(
    player: Player, match: Match, threads: int | None, speed: float | None, record: Path | None
) -> Position:
    """The game's last position. What was played is recorded however the game ends."""
    made = bytearray()
    last: deque[Position] = deque(maxlen=1)

    def positions() -> Iterator[Position]:
        for position, directions in play_in_slices(
            player, match, 0, threads, stride=1 if speed else match.most_moves
        ):
            made.extend(directions)
            last.append(position)
            yield position

    try:
        if speed:
            common.watch(positions(), speed)
        else:
            with Meter("playing") as bar:
                for position in positions():
                    bar.description = summary(position)
    finally:
        if record and last:
            from unriddle.game2048.game import write_moves

            write_moves(record, match.start, last[0], match.seed, 0, made[: last[0].moves], {})
    return last[0]


def _as_json(results: Results) -> dict[str, Any]:
    return {
        "scores": results.scores.tolist(),
        "top_tiles": results.top_tiles.tolist(),
        "lengths": results.lengths.tolist(),
        "mean": results.mean,
        "interval": results.interval,
        "reached": results.reached,
        "seed": results.seed,
    }
