import json
from unittest.mock import MagicMock

import pytest

from unriddle.bench import small_jobs, warm_up
from unriddle.cli.shared.first_use import compiling_beside
from unriddle.native import kernel


@pytest.mark.parametrize("job", small_jobs.USUAL | small_jobs.BESIDE)
def test_a_job_runs_without_a_word(job, capfd, recwarn):
    (small_jobs.USUAL | small_jobs.BESIDE)[job]()
    assert (capfd.readouterr().err, recwarn.list) == ("", [])


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("UNRIDDLE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(warm_up, "DEMO", {})
    return tmp_path / "cache"


def test_a_later_command_compiles_nothing(cli, python, cache, monkeypatch):
    monkeypatch.setattr(warm_up, "USUAL", {"amphipod": None})
    assert json.loads(cli("compile", "--json").out)["folder"] == str(cache)
    compiled = set(cache.iterdir())
    assert python("-m", "unriddle", "amphipod", "BCBDADCA", "--unfold").status == 0
    assert set(cache.iterdir()) == compiled


def test_a_failure_is_reported(cli, cache, monkeypatch):
    monkeypatch.setattr(warm_up, "USUAL", {"no such job": None})
    outcome = cli("compile")
    assert outcome.status == 3 and "compiling for no such job failed: KeyError" in outcome.err


def test_a_cache_that_cannot_be_written_is_refused(cli, cache):
    cache.write_text("a file")
    outcome = cli("compile")
    assert outcome.status == 2 and "UNRIDDLE_CACHE_DIR" in outcome.err


@pytest.mark.parametrize(("threads", "helpers"), [(1, 0), (2, 1)])
def test_a_helper_starts_at_the_first_miss_and_ends_with_the_block(
    cache, monkeypatch, threads, helpers
):
    def double(x: int) -> int:
        return 2 * x

    monkeypatch.setattr(warm_up, "Popen", popen := MagicMock())
    for _ in range(2):  # the second time, the cache has it
        with compiling_beside("words", threads):
            assert kernel(double)(4) == 8
        assert popen.call_count == popen.return_value.__enter__().kill.call_count == helpers


def test_a_cache_that_cannot_even_be_looked_at_stops_no_kernel(cache, monkeypatch):
    def triple(x: int) -> int:
        return 3 * x

    monkeypatch.setenv("UNRIDDLE_CACHE_DIR", str(cache.with_name("x" * 300)))
    assert kernel(triple)(4) == 12
