"""Great-circle routing among waypoints."""

import random
from math import asin, cos, radians, sin, sqrt
from types import SimpleNamespace

random.seed(8)
cfg = SimpleNamespace(radius=6371.0, night=1.15, n=110)


class Port:
    def __init__(self, lat, lon):
        self.lat, self.lon, self.links = lat, lon, []


ports = {
    (i, j): Port(i * 0.4 + random.random() * 0.3, j * 0.4 + random.random() * 0.3)
    for i in range(cfg.n)
    for j in range(cfg.n)
}
for (i, j), p in ports.items():
    p.links = [
        ports[k]
        for k in [(i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)]
        if k in ports and random.random() < 0.9
    ]
END = ports[cfg.n - 2, cfg.n - 2]


def haversine(a, b):
    la1, lo1, la2, lo2 = map(radians, (a.lat, a.lon, b.lat, b.lon))
    return (
        2
        * cfg.radius
        * asin(sqrt(sin((la2 - la1) / 2) ** 2 + cos(la1) * cos(la2) * sin((lo2 - lo1) / 2) ** 2))
    )


start = (ports[1, 1], 0)


def successors(s):
    port, watch = s
    for nxt in port.links:
        yield (nxt, (watch + 1) % 11), haversine(port, nxt) * (cfg.night if watch > 6 else 1)


def is_goal(s):
    return s[0] is END


def heuristic(s):
    return haversine(s[0], END)


COST = 8256.758552681278
