"""Sharing out work from inside a kernel, in about a microsecond: for jobs too short for the pool.

The team's workers never leave machine code, so they never need the GIL. A kernel posts a job on
the team's *board*, and then takes tasks from it as they do. It waits only for tasks that a worker
has begun. So a worker that is asleep, has no core or was lost in a fork holds nothing up, and a
caller that finds the board in use does its tasks alone.

An idle worker keeps offering its core to other threads, and after a millisecond or so it sleeps on
a lock. Each thread that joins a job wakes two more. Workers are daemon threads. Linux may leave
threads that work in such short bursts on one core, so there they are kept off the caller's.
"""

import ctypes
import os
import sys
import threading
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.machine import usable_cores
from unriddle.native import Array, helper, kernel
from unriddle.native.atomics import compare_and_swap, load_acquire, store_release
from unriddle.native.calls import c_function, call, closure

MOST_MEMBERS = 16
_WORTH_STARTING = 5_000  # microseconds of work: about what it takes to load and start the workers
_IDLE_TURNS = 3_000  # that a worker offers its core before it sleeps
_WAITING_SPINS = 200_000  # before a caller, whose last task is with a worker, offers its own

# The board. Fields that different threads write have cache lines of their own.
_LINE = 8
_YIELD, _ACQUIRE, _RELEASE = range(3)  # C functions
_TICKET, _CODE, _DATA, _IN_USE = range(_LINE, _LINE + 4)
_FINISHED, _FAILED = range(2 * _LINE, 2 * _LINE + 2)
_ASLEEP = 3 * _LINE  # and on, for each member
_LOCKS = _ASLEEP + MOST_MEMBERS

# The ticket is [ the job's members : 16 | the end of its untaken tasks : 24 | the first : 24 ]
_END, _MEMBERS = 24, 48
_TASK = (1 << 24) - 1


class Team(NamedTuple):
    """The threads that a kernel may use. Member 0 is the caller."""

    board: Array[np.int64]
    members: int


def team_for(threads: int, microseconds: float) -> Team:
    """Up to `threads` members, for a job of about this length.

    A program that makes one short call would lose by starting workers, so the first jobs get none.
    """
    return _workers.team(min(threads, MOST_MEMBERS), microseconds)


@helper
def share_out(team: Team, tasks: int, task: Any, shared: Any) -> None:
    """Run the helper `task(shared, number, member)` for each number below `tasks`, and wait."""
    board, (code, data), failed = team.board, closure(task, shared), 0
    if team.members > 1 and tasks > 1 and compare_and_swap(board, _IN_USE, 0, 1):
        board[_CODE], board[_DATA] = code, data
        board[_FINISHED] = board[_FAILED] = 0
        store_release(board, _TICKET, (team.members << _MEMBERS) | (tasks << _END))
        _take_tasks(board, 0)
        spins = 0
        while load_acquire(board, _FINISHED) < tasks:
            if (spins := spins + 1) > _WAITING_SPINS:
                call(board[_YIELD], 0, 0, 0, 0)
        failed = board[_FAILED]
        store_release(board, _IN_USE, 0)
    else:
        for number in range(tasks):
            failed |= call(code, data, number, 0, 0)
    if failed:  # a bounds check, in a task: so fail one here
        board[len(board)] = 0


@helper
def _take_tasks(board: Array[np.int64], member: int) -> int:
    """Do tasks of the posted job while any is left. Returns how many."""
    done = 0
    while True:
        ticket = load_acquire(board, _TICKET)
        first, end, members = ticket & _TASK, (ticket >> _END) & _TASK, ticket >> _MEMBERS
        if first == end or member >= members:
            break
        # Members work from both ends, so that each keeps to neighbouring tasks, and to their data.
        number, rest = (end - 1, ticket - (1 << _END)) if member & 1 else (first, ticket + 1)
        # The job cannot end, nor another be posted, until a task that was taken is reported.
        if compare_and_swap(board, _TICKET, ticket, rest):
            if not done:
                _wake(board, 2 * member + 1, min(2 * member + 3, members))
            if call(board[_CODE], board[_DATA], number, member, 0):
                board[_FAILED] = 1
            done += 1
    while done:
        finished = load_acquire(board, _FINISHED)
        if compare_and_swap(board, _FINISHED, finished, finished + done):
            break
    return done


@helper
def _wake(board: Array[np.int64], first: int, stop: int) -> None:
    for member in range(first, stop):
        asleep = _ASLEEP + member
        if load_acquire(board, asleep) and compare_and_swap(board, asleep, 1, 0):
            call(board[_RELEASE], board[_LOCKS + member], 0, 0, 0)


@kernel
def serve(board: Array[np.int64], member: int) -> None:
    """A worker's whole life. Falling asleep just as a job is posted only misses that job."""
    idle = 0
    while len(board):
        idle = 0 if _take_tasks(board, member) else idle + 1
        if idle < _IDLE_TURNS:
            call(board[_YIELD], 0, 0, 0, 0)
        else:
            store_release(board, _ASLEEP + member, 1)
            call(board[_ACQUIRE], board[_LOCKS + member], 1, 0, 0)
            idle = 0


class _Workers:
    """This process's board, and the workers that serve it."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Start afresh, as a forked child must."""
        self.board = np.zeros(_LOCKS + MOST_MEMBERS, np.int64)
        self._members, self._asked_for, self._work = 1, 1, 0.0
        self._starting = threading.Lock()
        self._thread_ids: list[int] = []
        self._callers_core, self._has_other_cores = -1, True

    def team(self, members: int, microseconds: float) -> Team:
        if members > self._asked_for:
            self._work += microseconds
            if self._work >= _WORTH_STARTING:
                with self._starting, suppress(RuntimeError):  # if the system refuses, do without
                    self._asked_for = members
                    self._start(min(members, usable_cores()))
        if members > 1 < self._members and _current_core and _current_core() != self._callers_core:
            self._keep_off(_current_core())
        return Team(self.board, min(members, self._members) if self._has_other_cores else 1)

    def _keep_off(self, core: int) -> None:
        """Deal the caller's other cores out to the workers."""
        if sys.platform != "linux":
            return
        others, workers = sorted(os.sched_getaffinity(0) - {core}), len(self._thread_ids)
        self._callers_core, self._has_other_cores = core if others else -1, bool(others)
        for worker, thread_id in enumerate(self._thread_ids if others else ()):
            with suppress(OSError):
                os.sched_setaffinity(thread_id, others[worker % len(others) :: workers])

    def _start(self, members: int) -> None:
        board, python = self.board, ctypes.pythonapi
        if os.name == "nt":
            board[_YIELD] = c_function(ctypes.CDLL("kernel32"), "SwitchToThread")
        else:
            board[_YIELD] = c_function(ctypes.CDLL(None), "sched_yield")
        board[_ACQUIRE] = c_function(python, "PyThread_acquire_lock")
        board[_RELEASE] = c_function(python, "PyThread_release_lock")
        new_lock = ctypes.PYFUNCTYPE(ctypes.c_int64)(("PyThread_allocate_lock", python))
        for member in range(self._members, members):
            board[_LOCKS + member] = new_lock()
            call(int(board[_ACQUIRE]), int(board[_LOCKS + member]), 1, 0, 0)
            entry = serve.load()
            thread = threading.Thread(None, entry, "unriddle-team", (board, member), daemon=True)
            thread.start()
            self._thread_ids.append(thread.native_id or 0)
            self._members, self._callers_core = member + 1, -1


_current_core = ctypes.PyDLL(None).sched_getcpu if sys.platform == "linux" else None
_workers = _Workers()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.forget)
