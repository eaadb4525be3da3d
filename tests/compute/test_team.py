"""The team does each task once, whatever its workers are up to."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pytest

from unriddle.compute import team as teams
from unriddle.compute.team import Team, share_out, team_for
from unriddle.native import Array, helper, kernel
from unriddle.native.atomics import load_acquire, store_release
from unriddle.native.target import BOUNDS_CHECKS

pytestmark = pytest.mark.usefixtures("team")


class Job(NamedTuple):
    times: Array[np.int64]  # by task
    came: Array[np.int64]  # by member
    meets: bool  # whether a task waits until every member has come


@helper
def task(job: Job, number: int, member: int) -> None:
    job.times[number] += 1
    store_release(job.came, member, 1)
    for other in range(len(job.came) * job.meets):
        while not load_acquire(job.came, other):
            pass


@kernel
def run(team: Team, tasks: int, job: Job, jobs: int) -> None:
    for _ in range(jobs):
        share_out(team, tasks, task, job)


def times_done(threads, tasks, jobs=1, meets=False, run=run):
    team = team_for(threads, 1)
    job = Job(np.zeros(tasks, np.int64), np.zeros(team.members, np.int64), meets)
    run(team, tasks, job, jobs)
    return job.times.tolist()


def wait_until_asleep():
    while not teams._workers.board[teams._ASLEEP + 1 : teams._ASLEEP + 4].all():
        time.sleep(0.005)


@pytest.mark.parametrize("tasks", [0, 1, 3, 100])
@pytest.mark.parametrize("threads", [4, 2, 1])
def test_each_task_is_done_once_in_each_job(threads, tasks):
    assert times_done(threads, tasks, jobs=300) == [300] * tasks


def test_it_runs_as_plain_python_too():
    assert times_done(1, 3, run=run.function) == [1, 1, 1]


def test_idle_workers_fall_asleep_and_a_job_wakes_them_all():
    team_for(4, 1)
    for _ in range(2):
        wait_until_asleep()
        assert times_done(4, 4, meets=True) == [1] * 4


def test_callers_need_not_take_turns():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: times_done(4, 9, 2000), range(3))) == [[2000] * 9] * 3


@pytest.mark.skipif(not BOUNDS_CHECKS, reason="needs bounds checks")
@pytest.mark.parametrize("threads", [1, 4])
def test_a_failed_bounds_check_reaches_the_caller(threads):
    with pytest.raises(IndexError):
        run(team_for(threads, 1), 9, Job(np.zeros(8, np.int64), np.zeros(4, np.int64), False), 1)
    assert times_done(threads, 9) == [1] * 9


def test_workers_start_only_once_they_pay_and_only_one_to_a_core(monkeypatch):
    monkeypatch.setattr(teams, "_workers", teams._Workers())
    monkeypatch.setattr(teams, "_WORTH_STARTING", 25)
    monkeypatch.setattr(teams, "usable_cores", lambda: 2)
    monkeypatch.setattr(teams, "_current_core", None)
    assert [team_for(8, 10).members for _ in range(4)] == [1, 1, 2, 2]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_gets_workers_of_its_own():
    old = team_for(4, 1)
    assert times_done(4, 9) == [1] * 9
    if (child := os.fork()) == 0:
        try:
            job = Job(np.zeros(9, np.int64), np.zeros(4, np.int64), False)
            run(old, 9, job, 1)
            team_for(2, 1)
            board = teams._workers.board
            while not board[teams._ASLEEP + 1]:
                time.sleep(0.005)
            os._exit(not job.times.all() or times_done(2, 2, meets=True) != [1, 1])
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="sets affinities")
def test_workers_keep_off_the_callers_core():
    cores = os.sched_getaffinity(0)
    try:
        for core in sorted(cores)[:2]:
            os.sched_setaffinity(0, {core})
            team_for(2, 1)
        assert team_for(4, 1).members == 1
    finally:
        os.sched_setaffinity(0, cores)
    if team_for(4, 1).members > 1:
        theirs = set().union(*map(os.sched_getaffinity, teams._workers._thread_ids))
        assert theirs == cores - {teams._workers._callers_core}


def test_workers_never_keep_the_process_alive(python):
    code = "from unriddle.compute.team import *; print(team_for(2, 1e9).members > 0)"
    assert python("-c", code) == (0, "True\n", "")
