"""The compiled engine: the user's functions and a search loop, as one piece of machine code.

`bfs`, `astar` and `ida` are the loops, over `store` and `queue`. `build` compiles one, `machine`
runs it, and `replay` and `spot_check` check what it found. Importing this package imports Numba.
"""

from collections.abc import Iterator
from math import inf

import numpy as np

from unriddle.search.compiled import astar, bfs, ida, replay
from unriddle.search.compiled.machine import Machine
from unriddle.search.compiled.spot_check import learn_signs, spot_check
from unriddle.search.compiled.table import Table
from unriddle.search.compiled.work import CEILING, GOAL, Node
from unriddle.search.iddfs import deepen
from unriddle.search.paths import PathGraph, ancestry
from unriddle.search.problem import Cost, Problem, Route, State
from unriddle.search.watch import Watch

_LOOPS = {"bfs": bfs, "dijkstra": astar, "astar": astar, "iddfs": ida, "ida": ida}


def shortest_path(problem: Problem, algorithm: str, table_size: int, watch: Watch) -> Route | None:
    machine = Machine(problem, _LOOPS[algorithm], watch)
    if machine.algorithm is ida:
        machine.at["table_size"] = min(table_size, 1 << 32)
        return deepen(lambda floor, threshold: _pass(machine, floor, threshold), watch)
    for goal in _goals(machine):
        return _confirmed(machine, goal)
    spot_check(machine)
    return None


def distances(problem: Problem, algorithm: str, watch: Watch) -> Table:
    machine = Machine(problem, _LOOPS[algorithm], watch)
    next(_goals(machine), None)
    spot_check(machine)
    return Table(machine)


def all_shortest_paths(
    problem: Problem, algorithm: str, watch: Watch
) -> tuple[Cost, PathGraph[State]] | None:
    machine = Machine(problem, _LOOPS[algorithm], watch)
    goals = []
    for goal in _goals(machine, ties=True):
        goals.append(goal)
        watch.horizon = machine.work.nodes["cost"].item(goal)
    if not goals:
        spot_check(machine)
        return None
    cost, _ = _confirmed(machine, goals[0])
    learn_signs(machine)
    parents = _ancestry(machine, goals)
    states = machine.shape.states(machine.work.nodes["state"][list(parents)])
    state_of = dict(zip(parents, states, strict=True))
    named = {state_of[node]: [state_of[p] for p in before] for node, before in parents.items()}
    return cost, PathGraph(frozenset(problem.starts), [state_of[goal] for goal in goals], named)


def _goals(machine: Machine, ties: bool = False) -> Iterator[Node]:
    """The goals within the horizon, nearest first."""
    watch = machine.watch
    machine.start(ties)
    while True:
        machine.set_cost("ceiling", min(watch.horizon, watch.max_cost))
        status = machine.run()
        if status != GOAL:
            break
        yield int(machine.at["node"])
    if status == CEILING and watch.max_cost < watch.horizon:
        raise watch.too_dear()


def _confirmed(machine: Machine, goal: Node) -> Route:
    cost = machine.work.nodes["cost"].item(goal)
    return replay.confirm(machine.problem, machine.shape, machine.path_to(goal), cost, is_goal=True)


def _pass(machine: Machine, floor: Cost, threshold: Cost) -> Route | Cost:
    """The cheapest route within `threshold`, or else the least cost that was cut off."""
    found = None
    machine.at["passes"] = machine.watch.passes
    for field, cost in (("ceiling", threshold), ("beyond", inf), ("to_beat", inf)):
        machine.set_cost(field, cost)
    machine.start()
    while machine.run() == GOAL:
        goal = int(machine.at["node"])
        found = machine.path_to(goal), machine.work.stack["cost"].item(goal)
        if found[1] <= floor:
            break
        machine.set_cost("to_beat", found[1])
    if found is None:
        return machine.get_cost("beyond")
    return replay.confirm(machine.problem, machine.shape, *found, is_goal=True)


def _ancestry(machine: Machine, goals: list[Node]) -> dict[Node, list[Node]]:
    nodes, ties = machine.work.nodes, machine.work.ties[: machine.at["ties"]]
    ties = ties[ties["cost"] == nodes["cost"][ties["node"]]]  # the others were beaten later
    ties = ties[np.argsort(ties["node"], kind="stable")]
    ends = np.cumsum(np.bincount(ties["node"], minlength=len(nodes)))
    first_parent, other_parent = nodes["parent"], ties["parent"]

    def parents_of(node: Node) -> Iterator[Node]:
        others = other_parent[ends[node - 1] : ends[node]].tolist()
        return filter(None, [first_parent.item(node), *others])

    return ancestry(goals, parents_of)
