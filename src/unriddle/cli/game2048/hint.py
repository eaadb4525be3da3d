"""`unriddle 2048 hint`."""

import re
from functools import cache, partial
from typing import Any

import click

from unriddle import NoSolution, game2048
from unriddle._text import Source
from unriddle.cli.game2048 import common
from unriddle.cli.shared import options
from unriddle.cli.shared.output import say, say_json
from unriddle.compute.progress import phase, supervised
from unriddle.game2048 import Board, Hint, render
from unriddle.game2048.players import make_player


# A board may begin with a dash, for an empty cell.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("board", nargs=-1)
@common.player_option
@common.setting_options
@options.encoding_option
@click.option(
    "--seed",
    type=options.COUNT,
    default=0,
    show_default=True,
    metavar="N",
    help="Decides the playouts.",
)
@options.threads_option
@options.memory_option
@options.max_seconds_option
@options.json_option
@options.verbose_option
def hint(
    board: tuple[str, ...],
    encoding: str | None,
    seed: int,
    threads: int | None,
    max_seconds: float | None,
    as_json: bool,
    **player: Any,
) -> None:
    """Give the best move on a board, and each legal move's value.

    BOARD is the tiles themselves, a file of one or more boards, a saved game, or - or a pipe for
    standard input. A value is the points that a move is expected to bring; for expectimax and
    strongest it is on the player's own scale, and for random it means nothing. If a game is
    over, the exit status is 1.

    \b
    Examples:
      unriddle 2048 hint "2 2 4 . / . 8 . . / . . . . / . . . 2"
      unriddle 2048 hint 120003000000000b
      unriddle 2048 hint boards.txt --branches 10000 --json
      unriddle 2048 hint boards.txt --player expectimax --plies 8
    """
    by_chance = player["player"] in ("monte-carlo", "random")
    options.refuse_unless(by_chance, ["--seed"], "--player monte-carlo or random")
    common.check_player(player)
    source = _source(board)
    options.refuse_unless(not isinstance(source, bytes), ["--encoding"], "a file or standard input")
    with phase("parse"):
        boards = game2048.parse_all(source, encoding=encoding)
    player_for, over = cache(partial(make_player, **player)), 0
    with phase("think"), supervised(None, max_seconds):
        for number, each in enumerate(boards):
            try:
                advice = player_for(each.size).hint_for(each, seed, threads)
            except NoSolution:
                advice, over = None, over + 1
            if as_json:
                say_json(_as_json(each, advice))
            else:
                heading = "\n" * (number > 0) + f"{each}\n" if len(boards) > 1 else ""
                say(heading + (render(advice) if advice else "the game is over: no move is legal"))
    if over:
        click.get_current_context().exit(1)


def _source(words: tuple[str, ...]) -> Source:
    """Standard input, a file, or the words themselves, which need no quotes around them."""
    if option := next((word for word in words if re.match("--?[a-zA-Z]", word)), None):
        from difflib import get_close_matches

        flags = [flag for each in hint.params for flag in each.opts]
        raise click.NoSuchOption(option, possibilities=get_close_matches(option, flags))
    if not words:
        return options.named_or_piped(None, "give a BOARD, a file of boards, or - to paste one")
    return common.board_source(" ".join(words))


def _as_json(board: Board, advice: Hint | None) -> dict[str, Any]:
    move, values = advice or (None, {})
    return {"move": move, "values": values, "over": advice is None, "board": board.rows}
