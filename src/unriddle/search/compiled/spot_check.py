"""The check on a compiled search that ran out of states, and so has no goal's path to replay."""

import numpy as np

from unriddle.search.compiled import replay
from unriddle.search.compiled.machine import Machine
from unriddle.search.compiled.work import DEAD_END
from unriddle.search.problem import Cost, State, checked_cost, show

SAMPLES = 64


def spot_check(machine: Machine) -> None:
    """Replay the moves from a sample of the expanded states, and the path to the last of them."""
    learn_signs(machine)
    nodes = machine.work.nodes
    chosen = np.unique(np.linspace(1, machine.at["stored"], SAMPLES).astype(np.int64))
    chosen = chosen[nodes["cost"][chosen] <= machine.watch.horizon]
    if "estimate" in nodes.dtype.names:
        chosen = chosen[nodes["estimate"][chosen] != DEAD_END]
    states, costs = machine.shape.states(nodes["state"][chosen]), nodes["cost"][chosen].tolist()
    if states:
        path = machine.path_to(chosen[-1])
        replay.confirm(machine.problem, machine.shape, path, costs[-1], is_goal=False)
    for state, cost in zip(states, costs, strict=True):
        _check_expansion(machine, state, cost)


def _check_expansion(machine: Machine, state: State, cost: Cost) -> None:
    if machine.problem.is_goal(state):
        raise replay.disagreement(f"only plain code takes {show(state)} for a goal")
    for child, step in machine.problem.successors(state):
        offered, held = cost + checked_cost(state, step), machine.stored_cost(child)
        if offered < held and not replay.same_cost(offered, held):
            move = f"from {show(state)} to {show(child)} for {step}"
            raise replay.disagreement(f"only plain code moves {move}")


def learn_signs(machine: Machine) -> None:
    """Find out, by replaying the path to one, what the negative words of each column stand for."""
    for column in machine.work.nodes["state"].T:
        if column.min() < 0:
            rows = machine.path_to(int(np.argmax(column < 0)))
            machine.shape.learn_signs(replay.walk(machine.problem, machine.shape, rows)[1][-1])
