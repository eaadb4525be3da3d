"""Small random graphs, and answers for them that share nothing with the library."""

import random
from math import inf
from typing import NamedTuple


class Graph(NamedTuple):
    edges: list  # edges[u] is a list of (v, cost)
    goals: list  # goals[u] is True or False
    estimates: list  # admissible, and seldom consistent


def successors(state, graph):
    return graph.edges[state]


def is_goal(state, graph):
    return graph.goals[state]


def heuristic(state, graph):
    return graph.estimates[state]


def random_graph(seed, costs=(0, 1, 1, 2, 3, 7, 100, 5000), most=12):
    """A directed graph with loops, parallel edges, free cycles and any number of goals."""
    rng = random.Random(seed)
    size = rng.randint(2, most)
    edges = [
        [(rng.randrange(size), rng.choice(costs)) for _ in range(rng.randint(u == 0, 4))]
        for u in range(size)
    ]
    goals = [rng.random() < 2 / most for _ in range(size)]
    backwards = [[] for _ in range(size)]
    for u, moves in enumerate(edges):
        for v, cost in moves:
            backwards[v].append((u, cost))
    exact = bellman_ford(backwards, [u for u in range(size) if goals[u]])
    shares = (-0.5, 0.0, 0.5, 1.0, 1.0)
    estimates = [
        exact[u] * rng.choice(shares) if u in exact else rng.choice((0.0, 9.0, inf))
        for u in range(size)
    ]
    return Graph(edges, goals, estimates)


def bellman_ford(edges, starts):
    best = dict.fromkeys(starts, 0)
    changed = True
    while changed:
        changed = False
        for u in list(best):
            for v, cost in edges[u]:
                if best[u] + cost < best.get(v, inf):
                    best[v], changed = best[u] + cost, True
    return best


def optimum(graph, starts):
    best = bellman_ford(graph.edges, starts)
    return min((cost for state, cost in best.items() if graph.goals[state]), default=inf)


def cost_of(graph, path):
    steps = zip(path, path[1:], strict=False)  # noqa: RUF007
    return sum(min(cost for child, cost in graph.edges[u] if child == v) for u, v in steps)


def best_paths(graph, starts):
    """Every cheapest simple path that ends at its first goal, by trying them all."""

    def extend(path):
        if graph.goals[path[-1]]:
            yield path
            return
        for child in {child for child, _ in graph.edges[path[-1]]} - set(path):
            yield from extend([*path, child])

    least = optimum(graph, starts)
    return sorted(p for start in starts for p in extend([start]) if cost_of(graph, p) == least)
