"""Timing a case. Its entrants take turns, so that other load on the machine slows all alike."""

import tracemalloc
from collections.abc import Callable, Mapping
from math import ceil
from statistics import fmean, median, stdev
from time import perf_counter
from typing import Any, NamedTuple

from unriddle._confidence import margin
from unriddle._errors import whole_number
from unriddle.compute.progress import Meter, Observer, observed_by

FEWEST_REPEATS, USUAL_REPEATS, MOST_REPEATS = 5, 15, 10_000
CASE_SECONDS = 3.0  # Unless the repeats are given, a slow case has as many as fit in this.
SAMPLE_SECONDS = 0.02  # A quicker entrant is called many times for each sample.
CONFIDENCE = 0.999

Entrant = Callable[[], Any]


class Case(NamedTuple):
    """One piece of work, and the ways to do it. The first entrant is the reference."""

    title: str
    entrants: Mapping[str, Entrant]
    answer: Callable[[Any], Any] | None = None  # Makes a result comparable by ==. It is not timed.
    work: tuple[int, str] | None = None  # What one call gets through, such as (9000, "moves").
    mapped: Callable[[Any], int] | None = None  # From a result, the bytes that tracing cannot see.


class Timing(NamedTuple):
    """One entrant's figures. Times are seconds for one call."""

    name: str
    samples: int
    mean: float
    error: float  # Half the width of the mean's 99.9% confidence interval.
    deviation: float
    median: float
    ratio: float  # Of the mean to the reference's.
    allocated: int  # The most bytes that one call held at once.
    right: bool  # Whether every answer that was checked, one a sample, was the reference's.


def measure(case: Case, repeats: int | None = None) -> list[Timing]:
    """Warm each entrant up, take `repeats` samples of each in turns, and measure its memory."""
    if repeats is not None:
        repeats = whole_number("repeats", repeats, 2, MOST_REPEATS)
    answer = case.answer or (lambda result: result)
    with observed_by(Observer()):  # Silences the entrants, whose printing would be timed.
        warm_up = [answer(run()) for run in case.entrants.values()]
        a_call = {name: max(_sample(run, 1)[0], 1e-7) for name, run in case.entrants.items()}
    right = {name: given == warm_up[0] for name, given in zip(case.entrants, warm_up, strict=True)}
    calls = {name: ceil(SAMPLE_SECONDS / seconds) for name, seconds in a_call.items()}
    repeats = repeats or _repeats_that_fit(sum(calls[name] * a_call[name] for name in calls))
    samples: dict[str, list[float]] = {name: [] for name in case.entrants}
    with Meter(case.title, repeats + 1) as bar, observed_by(Observer()):
        for _ in range(repeats):
            for name, run in case.entrants.items():
                seconds, result = _sample(run, calls[name])
                samples[name].append(seconds)
                right[name] &= answer(result) == warm_up[0]
            bar.advance()
        allocated = {name: _peak_bytes(case, run) for name, run in case.entrants.items()}
    reference = fmean(next(iter(samples.values())))
    return [
        Timing(
            name=name,
            samples=repeats,
            mean=fmean(times),
            error=margin(times, CONFIDENCE),
            deviation=stdev(times),
            median=median(times),
            ratio=fmean(times) / reference,
            allocated=allocated[name],
            right=right[name],
        )
        for name, times in samples.items()
    ]


def _sample(run: Entrant, calls: int) -> tuple[float, Any]:
    """The mean time of so many calls, and the last result."""
    start = perf_counter()
    for _ in range(calls):
        result = run()
    return (perf_counter() - start) / calls, result


def _repeats_that_fit(seconds_each: float) -> int:
    return min(max(int(CASE_SECONDS / seconds_each), FEWEST_REPEATS), USUAL_REPEATS)


def _peak_bytes(case: Case, run: Entrant) -> int:
    """Tracing slows Python several times over, so this is a call of its own."""
    already_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        result = run()
        _, peak = tracemalloc.get_traced_memory()
        return peak - before + (case.mapped(result) if case.mapped else 0)
    finally:
        if not already_tracing:
            tracemalloc.stop()
