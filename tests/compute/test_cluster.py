import socket
import sys
import threading
import time
import weakref
from itertools import count
from types import BuiltinFunctionType

import pytest

import unriddle
from tests.compute import cluster_tasks as tasks
from unriddle import InputError, LimitExceeded, NoSolution
from unriddle.compute.cluster import KeepAlive, as_finished, connect, dispatch, workers_of
from unriddle.compute.progress import Meter


def test_every_task_runs_once_and_is_counted(client):
    bar = Meter("Squaring", 20)
    assert sorted(as_finished(tasks.square, range(20), client, bar)) == [
        (n, n * n) for n in range(20)
    ]
    assert bar.done == 20


@pytest.mark.parametrize(
    ("limits", "threads"), [({}, 1), ({"memory_each": 10**9}, 2), ({"one_per_worker": True}, 2)]
)
def test_tasks_that_cannot_share_a_worker_get_all_its_threads(client, limits, threads):
    assert {n for _, n in as_finished(tasks.threads_given, range(4), client, **limits)} == {threads}


def test_a_task_too_large_for_every_worker_is_refused(client):
    with pytest.raises(LimitExceeded, match=r"needs 4\.0 GiB .* can give 1\.4 GiB"):
        list(as_finished(tasks.square, [1], client, memory_each=4 << 30))


def test_a_tasks_error_arrives_as_itself(client):
    with pytest.raises(NoSolution, match="not 7"):
        list(as_finished(tasks.fail, [7], client))


def test_a_killed_worker_costs_only_its_task(client, tmp_path):
    marks, bar = [tmp_path / name for name in ("a", "b", "fatal", "c")], Meter("", 4)
    results = dict(as_finished(tasks.die_unless_marked, marks, client, bar, one_per_worker=True))
    assert results == {0: "a", 1: "b", 2: "fatal", 3: "c"}
    assert [mark.read_text().count("ran") for mark in marks] == [1, 1, 2, 1]
    assert bar.done == 4
    client.wait_for_workers(2)


def test_leaving_early_stops_the_running_tasks(client, tmp_path):
    mark = tmp_path / "mark"
    results = as_finished(tasks.until_cancelled, [mark, str(mark)], client)
    next(results)
    results.close()
    for _ in range(3000):
        if mark.read_text() == "stopped":
            break
        time.sleep(0.01)
    assert mark.read_text() == "stopped"


def test_another_version_is_refused(client, monkeypatch):
    theirs = unriddle.__version__
    monkeypatch.setattr(unriddle, "__version__", "99.0")
    with pytest.raises(InputError, match=f"has unriddle {theirs}; install 99.0"):
        list(as_finished(tasks.square, [1], client))


def test_another_python_is_refused_before_any_code_is_sent(client, monkeypatch):
    versions = client.get_versions()
    versions["client"]["packages"]["python"] = "3.99.1.final.0"
    monkeypatch.setattr(client, "get_versions", lambda: versions)
    for sending in ("run", "submit"):
        monkeypatch.setattr(client, sending, lambda *_, **__: pytest.fail("code was sent"))
    theirs = f"3.{sys.version_info.minor}"
    with pytest.raises(InputError, match=f"has Python {theirs}, and this is Python 3.99;"):
        list(as_finished(tasks.square, [1], client))


def test_the_scheduler_needs_neither_our_package_nor_our_python(client, monkeypatch):
    submit, sent = client.submit, []
    monkeypatch.setattr(
        client, "submit", lambda *call, **how: sent.extend(call) or submit(*call, **how)
    )
    assert list(as_finished(tasks.square, [3], client)) == [(0, 9)]
    assert [type(part) for part in sent] == [BuiltinFunctionType, bytes]


def test_the_clients_cached_list_of_workers_is_not_believed(client, monkeypatch):
    monkeypatch.setattr(client, "scheduler_info", lambda **_: pytest.fail("it may be cut short"))
    assert len(workers_of(client)) == 2
    assert list(as_finished(tasks.square, [3], client)) == [(0, 9)]


def test_a_poll_that_fails_costs_no_task(client, monkeypatch):
    sync, polls = client.sync, count()

    def unreliable(function, *arguments, **options):
        if "n_workers" in options and next(polls) % 2:
            raise OSError("timed out")
        return sync(function, *arguments, **options)

    monkeypatch.setattr(client, "sync", unreliable)
    monkeypatch.setattr(dispatch, "_POLL_SECONDS", 0)
    monkeypatch.setattr(dispatch, "_TRIES", 1)
    assert len(list(as_finished(tasks.square, range(8), client))) == 8
    assert next(polls) > 2


def test_connecting_by_address(client):
    with connect(client.scheduler.address) as another:
        assert list(as_finished(tasks.square, [3], another)) == [(0, 9)]


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listens
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler answered at {address}"):
            connect(address).__enter__()


def test_other_mistakes_are_named(monkeypatch):
    with pytest.raises(InputError, match="not an address"):
        connect("nonsense://127.0.0.1:1").__enter__()
    with pytest.raises(InputError, match="Dask client, not str"):
        list(as_finished(tasks.square, [1], "an address"))
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="extra, `cluster`"):
        connect("tcp://127.0.0.1:1").__enter__()


def test_each_kept_value_goes_to_one_taker_with_its_key():
    kept = KeepAlive(60)
    kept.put("first", key="job")
    kept.put("second", key="job")
    assert kept.take("another job") is None
    assert [kept.take("job") for _ in range(3)] == ["first", "second", None]


def test_a_kept_value_is_freed_when_its_time_is_up():
    kept, table, freed = KeepAlive(0.01), set(), threading.Event()
    weakref.finalize(table, freed.set)
    kept.put(table)
    del table
    assert freed.wait(60) and kept.take() is None
