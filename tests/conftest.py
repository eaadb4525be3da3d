"""Settings for the whole suite, and the fixtures that every part of it uses."""

import io
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def heeding_ctrl_c():
    """A shell's background job starts with SIGINT ignored, and the tests of Ctrl-C need it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real inputs with known answers. Without it, the test is skipped."""
    if not SHARED_DATA.is_dir():
        pytest.skip("no ../shared/data")
    return SHARED_DATA


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process: `cli("kings", 3).out`."""
    from unriddle.cli._app import run

    def invoke(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def python():
    """Run a new interpreter: `python("-m", "unriddle", "kings", 3, UNRIDDLE_CPU="sse2").out`."""

    def invoke(*arguments, **environment):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return invoke


@pytest.fixture(scope="session")
def client():
    """A client of two worker processes, each with two threads and 2 GB, on the loopback only."""
    import distributed

    with (
        distributed.LocalCluster(
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # where its health checks listen
            n_workers=2,
            threads_per_worker=2,
            memory_limit=2 * 10**9,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture
def compiled_gpu(monkeypatch):
    """For larger inputs: the card, or in the simulator's place its kernels compiled for the CPU."""
    from tests.gpu_support import CompiledOnCpu
    from unriddle.compute.gpu import discovery

    if os.environ.get("NUMBA_ENABLE_CUDASIM") == "1":
        monkeypatch.setattr(discovery, "first_card", CompiledOnCpu)


@pytest.fixture
def team(monkeypatch):
    """Give even the shortest job a team, of up to four members however few the cores are."""
    monkeypatch.setattr("unriddle.compute.team._WORTH_STARTING", 0)
    monkeypatch.setattr("unriddle.compute.team.usable_cores", lambda: 4)
    from unriddle.compute.team import _workers

    _workers._asked_for = _workers._members
