"""Single-machine scheduling with set-up times and weighted tardiness."""

import random

r = random.Random(3)
jobs = [
    {
        "id": i,
        "time": r.randint(2, 9),
        "due": r.randint(10, 55),
        "weight": r.randint(1, 4),
        "family": r.choice(["red", "blue", "white"]),
        "after": [],
    }
    for i in range(14)
]
jobs[5]["after"] = [1, 2]
jobs[9]["after"] = [4]
SETUP = {"red": {"white": 4, "blue": 2}, "blue": {"white": 3}}
start = (frozenset(), None, 0)


def successors(state):
    done, family, now = state
    for job in jobs:
        if job["id"] in done or not done.issuperset(job["after"]):
            continue
        end = now + SETUP.get(family, {}).get(job["family"], 0) + job["time"]
        yield (done | {job["id"]}, job["family"], end), job["weight"] * max(0, end - job["due"])


def is_goal(state):
    return len(state[0]) == len(jobs)


def heuristic(state):
    done, _, now = state
    return sum(
        j["weight"] * max(0, now + j["time"] - j["due"]) for j in jobs if j["id"] not in done
    )


COST = 400
