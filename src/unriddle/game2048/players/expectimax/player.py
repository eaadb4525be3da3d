"""The expectimax player: the search, with the heuristic as its judge."""

import numpy as np

from unriddle.game2048.board import Position
from unriddle.game2048.players.expectimax import heuristic
from unriddle.game2048.players.expectimax.lookahead import Judge, Lookahead
from unriddle.game2048.players.expectimax.search import compile_search
from unriddle.native import Array, Const


class Expectimax(Lookahead):
    """A move's value is the heuristic that is expected after it. It is not in points."""

    usual_plies = 5
    nodes_a_millisecond = 4000

    def new_judge(self) -> Judge:
        search = compile_search(Const[Array[np.int32]], heuristic.appraise, heuristic.lost)
        return Judge(search, heuristic.line_table())

    def shown(self, value: int, position: Position) -> float:
        return float(value + heuristic.LEAST_LOSS)  # Which makes it positive on most boards.
