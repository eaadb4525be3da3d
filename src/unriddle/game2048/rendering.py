"""Boards, games, hints, reviews and results as the command prints them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from unriddle._errors import InputError
from unriddle.game2048.board import Board, Move, Position
from unriddle.game2048.players.player import Hint
from unriddle.game2048.runs.results import Results

if TYPE_CHECKING:
    from unriddle.game2048.game import Game
    from unriddle.game2048.runs.reviewing import Review


def render(thing: "Board | Move | Position | Game | Hint | Results | Review") -> str:
    """The thing as plain text. `parse` reads the board back from any that has one."""
    match thing:
        case (Board() as board) | Move(board=board):
            return str(board)
        case Position():
            return f"{thing.board}\n{summary(thing)}"
        case Hint():
            ranked = sorted(thing.values.items(), key=lambda item: -item[1])
            return "\n".join([thing.move, *(f"  {d:<5} {value:>12,.1f}" for d, value in ranked)])
        case Results():
            return "\n".join(_result_lines(thing))
        case object(position=Position() as position, seed=seed):  # A game, whose import is slow.
            return f"{render(position)}, seed {seed}"
        case object(mistakes=list()):  # And so is a review's.
            return "\n".join(_review_lines(cast("Review", thing)))
    raise InputError(
        f"render takes a board, a game, a hint, a review or results, not {thing!r:.40}"
    )


def summary(position: Position) -> str:
    moves = counted(position.moves, "move")
    return f"score {position.score:,}, top tile {position.board.top_tile}, {moves}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _result_lines(results: Results) -> list[str]:
    heading = f"{counted(len(results.scores), 'game')}, seed {results.seed}"
    if not len(results.scores):
        return [heading]
    interval = results.interval
    spread = " (95% confidence: {:,.0f} to {:,.0f})".format(*interval) if interval else ""
    return [
        heading,
        f"mean score {results.mean:,.0f}{spread}",
        f"best score {results.scores.max():,}",
        "",
        "   tile  reached",
        *(f"{tile:>7}  {share:>7.1%}" for tile, share in results.reached.items()),
    ]


def _review_lines(review: "Review") -> Iterator[str]:
    heading = f"{counted(review.moves, 'move')}, reviewed by the {review.player} player"
    yield heading + (":" if review.choices else ": there was no choice to make")
    if review.choices:
        share = f"{review.agreed:,} of {counted(review.choices, 'choice')}"
        yield f"it finds no better move in {share} ({review.agreed / review.choices:.1%})"
    for number, board, played, better, cost in review.mistakes:
        amount = f"{cost:,.0f}" if cost >= 100 else f"{cost:.3g}"
        yield f"\nmove {number:,}: {played} cost {amount} ({review.unit}); {better} was better"
        yield str(board)
