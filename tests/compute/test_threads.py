import itertools
import os
import signal
import threading

import pytest

from unriddle import InputError
from unriddle.compute.machine import usable_cores
from unriddle.compute.progress import Meter, Observer, note, observed_by, phase
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled, stream


def streamed(task, items, threads):
    return list(stream(task, items, threads))


both = pytest.mark.parametrize("run", [run_all, streamed])


@both
@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("count", [0, 1, 50])
def test_results_come_in_order(run, threads, count):
    assert run(lambda x: x * x, range(count), threads) == [x * x for x in range(count)]


@both
def test_the_threads_run_together(run):
    meeting = threading.Barrier(3, timeout=60)
    assert sorted(run(lambda _: meeting.wait(), range(3), 3)) == [0, 1, 2]


@both
def test_jobs_nest(run):
    assert run(lambda n: sum(run(abs, range(n), 3)), range(6), 3) == [0, 0, 1, 3, 6, 10]


@both
@pytest.mark.parametrize("failing", [0, 1, 2])
def test_a_failure_stops_the_other_tasks_before_it_is_raised(run, failing):
    meeting, stopped = threading.Barrier(3, timeout=60), []

    def endless(_):
        while True:
            stop_if_cancelled()

    def task(number):
        meeting.wait()
        if number == failing:
            raise KeyError(number)
        try:
            run_all(endless, range(2), 2)
        finally:
            stopped.append(number)

    with pytest.raises(KeyError):
        run(task, range(3), 3)
    assert len(stopped) == 2


@both
@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_every_task(run, python):
    code = f"""
import os, signal
from unriddle.compute.threads import *
def task(number):
    if number:
        os.kill(os.getpid(), signal.SIGINT)
    while True:
        stop_if_cancelled()
signal.signal(signal.SIGINT, signal.default_int_handler)
list({"run_all" if run is run_all else "stream"}(task, range(2), 2))
"""
    assert python("-c", code).status == -signal.SIGINT


def test_a_stream_looks_only_a_little_ahead():
    started = []
    results = stream(lambda x: started.append(x) or x, itertools.count(), 2)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert len(started) <= 5 + 4


def test_choosing_threads():
    assert choose_threads(None) == usable_cores() >= 1
    assert choose_threads(None, worthwhile=False) == 1
    assert choose_threads(3, worthwhile=False) == 3
    for wrong in (0, -1, 10**9, 1.5, "2", True):
        with pytest.raises(InputError, match="threads must be"):
            choose_threads(wrong)


def test_news_from_tasks_reaches_the_observer():
    heard = []

    class Listener(Observer):
        def noted(self, remark):
            heard.append(remark)

        def phase_ended(self, name, seconds):
            heard.append(name)

        def progress_ended(self, job):
            heard.append(job.done)

    with observed_by(Listener()), phase("all"), Meter("Working", 4) as job:
        streamed(lambda _: (note("task"), job.advance()), range(4), 2)
    note("unheard")
    assert heard == ["task"] * 4 + [4, "all"]
