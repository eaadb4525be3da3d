"""Timing a case: its entrants take turns, so that a busy spell on the machine costs all alike."""

import statistics
import tracemalloc
from collections.abc import Callable, Mapping
from math import ceil
from time import perf_counter
from typing import Any, NamedTuple

from unriddle import _confidence as confidence
from unriddle._errors import whole_number
from unriddle.compute.progress import progress

REPEATS = 15
MOST_REPEATS = 10_000
SAMPLE_SECONDS = 0.02  # A quicker entrant is called many times for each sample.
CONFIDENCE = 0.999

Entrant = Callable[[], Any]


class Case(NamedTuple):
    """One piece of work, and the ways to do it. The first entrant is the reference."""

    title: str
    entrants: Mapping[str, Entrant]
    answer: Callable[[Any], Any] | None = None  # Makes a result comparable by ==. It is not timed.
    work: tuple[int, str] | None = None  # What one call gets through, such as (9000, "moves").


class Timing(NamedTuple):
    """One entrant's figures. Times are seconds for one call."""

    name: str
    mean: float
    error: float  # Half the width of the mean's 99.9% confidence interval.
    deviation: float
    median: float
    ratio: float  # Of the mean to the reference's.
    allocated: int  # The most bytes that one call held at once, through Python or NumPy.
    right: bool  # Whether every answer that was checked, one a sample, was the reference's.


def measure(case: Case, repeats: int = REPEATS) -> list[Timing]:
    """Warm each entrant up, take `repeats` samples of each in turns, and then weigh each."""
    repeats = whole_number("repeats", repeats, 2, MOST_REPEATS)
    answer = case.answer or (lambda result: result)
    with progress(case.title, repeats + 2) as bar:
        warm_up = [answer(run()) for run in case.entrants.values()]
        right = {
            name: given == warm_up[0] for name, given in zip(case.entrants, warm_up, strict=True)
        }
        calls = {name: _calls_a_sample(run) for name, run in case.entrants.items()}
        samples: dict[str, list[float]] = {name: [] for name in case.entrants}
        bar.advance()
        for _ in range(repeats):
            for name, run in case.entrants.items():
                seconds, result = _sample(run, calls[name])
                samples[name].append(seconds)
                right[name] &= answer(result) == warm_up[0]
            bar.advance()
        allocated = {name: _peak_bytes(run) for name, run in case.entrants.items()}
    reference = confidence.mean(next(iter(samples.values())))
    return [
        Timing(
            name=name,
            mean=confidence.mean(times),
            error=confidence.margin(times, CONFIDENCE),
            deviation=confidence.standard_deviation(times),
            median=statistics.median(times),
            ratio=confidence.mean(times) / reference,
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


def _calls_a_sample(run: Entrant) -> int:
    seconds, _ = _sample(run, 1)
    return ceil(SAMPLE_SECONDS / max(seconds, 1e-7))


def _peak_bytes(run: Entrant) -> int:
    """Tracing slows Python several times over, so this is a call of its own."""
    already_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        run()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not already_tracing:
            tracemalloc.stop()
