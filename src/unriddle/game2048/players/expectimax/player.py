"""The expectimax player: the search, with the heuristic as its evaluator."""

from typing import Any

import numpy as np

from unriddle.game2048.players.expectimax import heuristic
from unriddle.game2048.players.expectimax.lookahead import CompiledEvaluator, Lookahead
from unriddle.game2048.players.expectimax.search import compile_search
from unriddle.native import Array, Array2D, Const


class Expectimax(Lookahead):
    """A move's value is the heuristic that is expected after it. It is not in points."""

    unit = "heuristic score"
    usual_plies = 5
    nodes_a_millisecond = 4000

    def new_evaluator(self) -> CompiledEvaluator:
        search = compile_search(Const[Array[np.int32]], heuristic.evaluate, heuristic.evaluate_lost)
        return CompiledEvaluator(search, heuristic.line_table())

    def hint_values(self, found: Array2D[np.int32], boards: Array2D[np.uint8]) -> Array2D[Any]:
        return found + float(heuristic.LEAST_LOSS)  # Which makes them positive on most boards.
