"""Dispatch a lift, in the style of a textbook's Problem class."""

import abc
import random


class Problem(abc.ABC):
    @abc.abstractmethod
    def actions(self, state): ...
    @abc.abstractmethod
    def result(self, state, action): ...
    def step_cost(self, state, action):
        return 1

    def expand(self, state):
        return [(self.result(state, a), self.step_cost(state, a)) for a in self.actions(state)]


class Lift(Problem):
    CAPACITY = 3

    def __init__(self, trips):
        self.trips = trips

    def actions(self, state):
        floor, people = state
        for i, p in enumerate(people):
            if p == "waiting" and people.count("riding") < self.CAPACITY:
                yield "pick", i
            elif p == "riding":
                yield "drop", i

    def _floor(self, action):
        verb, i = action
        return self.trips[i][verb == "drop"]

    def result(self, state, action):
        verb, i = action
        return getattr(self, "do_" + verb)(state[1], i)

    def do_pick(self, people, i):
        return self.trips[i][0], (*people[:i], "riding", *people[i + 1 :])

    def do_drop(self, people, i):
        return self.trips[i][1], (*people[:i], "done", *people[i + 1 :])

    def step_cost(self, state, action):
        return super().step_cost(state, action) + abs(state[0] - self._floor(action))

    def solved(self, state):
        return set(state[1]) == {"done"}


random.seed(5)
problem = Lift([random.sample(range(30), 2) for _ in range(10)])
start = (0, ("waiting",) * 10)
successors, is_goal, heuristic = problem.expand, problem.solved, None
COST = 118
