"""Earliest arrival on a bus timetable, with a penalty for changing."""

import random
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

rng = random.Random(4)
N = 2400


@dataclass
class Line:
    name: str
    stops: list
    hop: int
    departures: list

    def next_departure(self, stop, time):
        offset = self.stops.index(stop) * self.hop
        i = bisect_left(self.departures, time - offset)
        if i == len(self.departures):
            return None
        return self.departures[i] + offset


class Where(NamedTuple):
    stop: str
    time: int
    line: str | None = None


lines, serving = {}, defaultdict(list)
for k in range(0, N - 20, 6):
    stops = [f"S{n}" for n in sorted(rng.sample(range(k, k + 20), 9))]
    line = Line(
        f"L{k}", stops, rng.randint(1, 3), list(range(rng.randrange(9), 3000, rng.randint(7, 20)))
    )
    lines[line.name] = line
    for s in stops:
        serving[s].append(line)
TARGET = lines["L1590"].stops[-1]
start = Where(lines["L0"].stops[0], 0)


def successors(w):
    if w.line is None:
        for line in serving[w.stop]:
            if (t := line.next_departure(w.stop, w.time)) is not None:
                yield w._replace(time=t, line=line.name), t - w.time + 3
    else:
        line = lines[w.line]
        yield w._replace(line=None), 0
        try:
            nxt = line.stops[line.stops.index(w.stop) + 1]
        except IndexError:
            return
        yield Where(nxt, w.time + line.hop, w.line), line.hop


def is_goal(w):
    return w.stop == TARGET


heuristic = None
COST = 2120
