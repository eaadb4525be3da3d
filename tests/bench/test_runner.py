import itertools
import json

import pytest

from unriddle import InputError, bench, game2048
from unriddle._confidence import critical_t
from unriddle.bench import runner
from unriddle.bench.runner import Case, measure


@pytest.fixture
def clock(monkeypatch):
    """A clock that only the entrants move."""
    now = [0.0]
    monkeypatch.setattr(runner, "perf_counter", lambda: now[0])
    return now


def test_entrants_take_turns_and_are_timed_a_call(clock):
    calls = []

    def entrant(name, durations):
        def run():
            calls.append(name)
            clock[0] += next(durations)

        return run

    slow = entrant("slow", iter([9, 9, 1, 2, 6, 9]))
    quick = entrant("quick", itertools.repeat(2**-10))
    first, second = measure(Case("", {"slow": slow, "quick": quick}), repeats=3)
    assert [name for name, _ in itertools.groupby(calls)] == ["slow", "quick"] * 6
    assert calls.count("quick") > 20 * 3
    assert (first.mean, first.median, first.ratio) == (3, 2, 1)
    assert (first.deviation, first.error) == pytest.approx((7**0.5, 48.27), abs=0.01)
    assert (second.mean, second.ratio) == pytest.approx((2**-10, 2**-10 / 3))


@pytest.mark.parametrize(("seconds", "samples"), [(0.001, 15), (0.25, 12), (10, 5)])
def test_a_slow_case_gets_fewer_samples(clock, seconds, samples):
    def run():
        clock[0] += seconds

    assert measure(Case("", {"only": run}))[0].samples == samples


def test_memory_that_tracing_cannot_see_is_added():
    [timing] = measure(Case("", {"only": lambda: 10**6}, mapped=lambda size: size), 2)
    assert timing.allocated == pytest.approx(10**6, rel=0.01)


def test_memory_is_the_peak_of_one_call():
    small, large = measure(Case("", {"small": lambda: 0, "large": lambda: bytearray(10**6)[0]}), 2)
    assert small.allocated < 1000
    assert large.allocated == pytest.approx(10**6, rel=0.01)


def test_an_answer_that_goes_wrong_later_fails_the_command(cli, monkeypatch):
    answers = itertools.chain([1], itertools.repeat(2))
    case = Case("sums", {"sound": lambda: 1, "flaky": lambda: next(answers)})
    monkeypatch.setattr(bench, "cases_of", lambda *_: [case])
    done = cli("bench", "2048", "--repeats", 2)
    assert done.status == 1
    assert done.err == "unriddle: sums: flaky gave another answer than the reference's\n"
    assert "Engine Mean Error StdDev Median Ratio Allocated" in " ".join(done.out.split())


def test_the_2048_ladder(cli):
    done = cli("bench", "2048", "--repeats", 2, "--json")
    report = json.loads(done.out)
    assert done.status == 0
    assert [row["name"] for row in report["engines"] if row["right"]] == list(game2048.ENGINES)
    assert 8000 < report["work"][0] <= 10_000
    assert "numba" in report["machine"]["versions"]


def test_the_users_own_board(cli):
    out = cli("bench", "2048", "-", "--repeats", 2, stdin="2 4 8/4 8 16/0 2 4").out
    assert [line.split()[0] for line in out.splitlines()[2:5]] == ["functional", "dict", "array"]
    assert "lanes" not in out


def test_bad_arguments():
    with pytest.raises(InputError, match="repeats"):
        measure(Case("", {"one": int}), 1)
    with pytest.raises(InputError, match="puzzle must be one of"):
        bench.cases_of("chess", None)


@pytest.mark.parametrize(
    ("level", "degrees", "t"), [(0.95, 1, 12.706), (0.95, 199, 1.972), (0.999, 14, 4.140)]
)
def test_students_t_matches_the_tables(level, degrees, t):
    assert critical_t(level, degrees) == pytest.approx(t, abs=0.001)


def test_the_command_takes_an_encoding_and_a_time_limit(cli):
    room = "LL\nLL".encode("cp500")
    assert cli("bench", "seats", "-", stdin=room).status == 2
    outcome = cli("bench", "seats", "-", "--encoding", "cp500", "--max-seconds", 0, stdin=room)
    assert outcome.status == 3 and "--max-seconds 0" in outcome.err
