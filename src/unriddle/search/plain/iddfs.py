"""Iterative deepening: depth-first passes under a threshold on cost that rises until one succeeds.

The textbook raises the threshold to the least cost that the last pass cut off. Where costs are
varied that admits a state or two each time, and takes thousands of passes. So whenever a pass
fails to double the work, the rise doubles: thresholds then grow geometrically, and all the
earlier passes together cost about as much as the last. Such a threshold may overshoot, so the
last pass goes on after its first goal, looking only for cheaper ones (branch and bound).

One pass is in `ida`, since IDA* is this algorithm with an estimate added to the cost.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TypeAlias

from unriddle.search.problem import Cost, Route
from unriddle.search.watch import Watch

# Given a floor under the optimum and a threshold, a pass returns the cheapest route within the
# threshold. Failing that, it returns the least cost that it cut off, infinite if there was none.
Pass: TypeAlias = Callable[[Cost, Cost], Route | Cost]


def deepen(run_pass: Pass, watch: Watch) -> Route | None:
    """A shortest route, or None if there is none."""
    floor: Cost = 0
    threshold: Cost = 0
    rise: Cost = 0
    last_work = 0
    while True:
        before = watch.expanded
        outcome = run_pass(floor, threshold)
        if isinstance(outcome, tuple):
            return outcome
        floor, work = outcome, watch.expanded - before
        if floor == inf or watch.is_past_horizon(floor):
            return None
        rise = _next_rise(rise, floor - threshold, work, last_work) if last_work else 0
        threshold = min(max(floor, threshold + rise), watch.max_cost)
        last_work = work
        watch.passes += work > 0  # a pass that only estimated the starts is not worth the name


def _next_rise(rise: Cost, least: Cost, work: int, last_work: int) -> Cost:
    """How far to raise the threshold, given what the last rise did to the work."""
    if work < 2 * last_work:
        return max(2 * rise, least)
    if work < 4 * last_work:
        return max(rise, least)
    return least
