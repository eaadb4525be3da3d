from decimal import Decimal

import pytest

from unriddle import InputError, LimitExceeded, Progress
from unriddle.compute import progress
from unriddle.compute.progress import Meter, supervised, supervised_items
from unriddle.compute.threads import run_all, stop_if_cancelled


class Clock:
    now = 0.0


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(progress, "perf_counter", lambda: clock.now)
    return clock


def test_reports_are_spaced_in_time_and_the_last_is_complete(clock):
    reports = []
    with supervised(reports.append, None), Meter("Counting", 6) as meter:
        for _ in range(6):
            meter.advance()
            clock.now += 0.03
    assert reports == [Progress("Counting", done, 6) for done in (1, 5, 6)]


def test_only_the_outermost_meter_is_reported():
    reports = []
    with supervised(reports.append, None):
        with Meter("outer"), Meter("inner", 1) as inner:
            inner.advance()
        with Meter("next", 0):
            pass
    assert [report.description for report in reports] == ["outer", "outer", "next"]


@pytest.mark.parametrize("seconds", [2, 2.0, Decimal(2)])
def test_work_stops_once_its_time_is_up(clock, seconds):
    meter = None
    with pytest.raises(LimitExceeded, match="max_seconds="), supervised(None, seconds):
        meter = Meter("")
        for _ in range(10):
            clock.now += 1
            meter.advance()
    assert meter.done == 3
    stop_if_cancelled()  # the limit ended with its block


def test_the_limit_reaches_other_threads(clock):
    def endless(number):
        clock.now += number
        while True:
            stop_if_cancelled()

    with pytest.raises(LimitExceeded), supervised(None, 0.5):
        run_all(endless, range(2), 2)


def test_an_error_in_the_progress_function_ends_the_work():
    with pytest.raises(ZeroDivisionError), supervised(lambda _: 1 / 0, None), Meter("") as meter:
        meter.advance()


def test_the_progress_function_may_do_long_work_of_its_own(clock):
    reports = []

    def report(latest):
        reports.append(latest.done)
        clock.now += 1
        stop_if_cancelled()

    with supervised(report, None), Meter("") as meter:
        meter.advance()
    assert reports == [1, 1]


def test_lazy_work_is_limited_but_the_code_between_its_items_is_not(clock):
    items = supervised_items("abc", None, 1)
    assert next(items) == "a"
    clock.now = 2
    stop_if_cancelled()
    with pytest.raises(LimitExceeded):
        next(items)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [((True, None), "progress"), *(((None, s), "max_seconds") for s in (-1, "1", float("nan")))],
)
def test_wrong_arguments_are_named(arguments, name):
    with pytest.raises(InputError, match=f"^{name} must be"):
        supervised(*arguments)
