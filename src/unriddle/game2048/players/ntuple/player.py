"""The n-tuple player: the network as the evaluator of a search, which at one ply is greedy play."""

from pathlib import Path
from typing import Any

import numpy as np

from unriddle._errors import InputError, argument
from unriddle.compute.memory import Memory
from unriddle.game2048.players.expectimax.lookahead import CompiledEvaluator, Lookahead
from unriddle.game2048.players.expectimax.search import compile_search
from unriddle.game2048.players.ntuple import network, weights
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.ranks import WORTH
from unriddle.native import Array2D


class NTuple(Lookahead):
    """A move's value is the points that it and the rest of the game are expected to bring."""

    usual_plies = 1
    nodes_a_millisecond = 300

    def __init__(self, size: int, settings: Settings, memory: Memory = None) -> None:
        super().__init__(size, settings, memory)
        if settings.weights is None:
            example = "2048.weights"
            advice = f"{weights.how_to_train(example)}, then add `{argument('weights', example)}`"
            raise InputError(f"the ntuple player needs weights: {advice}")
        self.path = Path(settings.weights)
        self.evaluator()  # A bad file is refused now, and not in the middle of a game.

    def new_evaluator(self) -> CompiledEvaluator:
        search = compile_search(network.Network, network.evaluate, network.evaluate_lost)
        return CompiledEvaluator(search, weights.load(self.path, self.memory))

    def hint_values(self, found: Array2D[np.int32], boards: Array2D[np.uint8]) -> Array2D[Any]:
        return found / network.GRAIN - WORTH[boards].sum(axis=1, keepdims=True)
