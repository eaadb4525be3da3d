"""Hofstadter's MIU system."""

import re

RULES = [(re.compile(a), b) for a, b in [("I$", "IU"), ("III", "U"), ("UU", ""), ("U(?=I)", "IIU")]]
start = "MI"


def successors(s):
    if len(s) <= 9:
        yield "M" + s[1:] * 2, 2
    for pattern, new in RULES:
        for m in pattern.finditer(s):
            t = s[: m.start()] + new + s[m.end() :]
            if len(t) <= 18:
                yield t, 1


def is_goal(s):
    return s == "MUIUUIUUUIUUIUUI"


heuristic = None
COST = 38
