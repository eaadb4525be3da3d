import csv
import os
import signal

import pytest

from tests.game2048.support import SMALL
from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048.players.ntuple import curve, training, weights


def history_of(path):
    with weights.opened(path) as saved:
        return saved.history


def test_one_thread_repeats_exactly_wherever_it_pauses(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "ROUNDS", 777)
    monkeypatch.setattr(training, "report_times", lambda: (tick / 50 for tick in range(10**9)))
    monkeypatch.setattr(training, "SAVE_SECONDS", 0)
    assert len(game2048.train(tmp_path / "again", games=1500, **SMALL).reports) > 1
    assert (tmp_path / "again").read_bytes() == trained.read_bytes()
    game2048.train(tmp_path / "other", games=1500, **SMALL | {"seed": 8})
    assert (weights.load(tmp_path / "other").weights != weights.load(trained).weights).any()


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_play_each_game_once(tmp_path, threads):
    done = game2048.train(tmp_path / "w", games=301, network="4x4", threads=threads)
    assert done.games == history_of(tmp_path / "w").begun == 301


def test_the_curve_goes_on_where_it_stopped(tmp_path):
    path, curve = tmp_path / "w", tmp_path / "curve.csv"
    first = game2048.train(path, games=200, curve=curve, **SMALL)
    second = game2048.train(path, minutes=0.002, curve=curve)
    assert (second.network, second.seed) == ("4x4", 7)
    rows = list(csv.DictReader(curve.read_text().splitlines()))
    assert [int(row["games"]) for row in rows] == [r.games for r in first.reports + second.reports]
    assert sum(int(row["sample"]) for row in rows) == second.games > 200
    assert float(rows[-1]["mean_score"]) == pytest.approx(second.reports[-1].mean, abs=0.1)


def test_ctrl_c_saves(copy):
    def interrupt(report):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        game2048.train(copy, games=10, on_report=interrupt)
    assert history_of(copy).games == 1510


@pytest.mark.skipif(os.name == "nt", reason="there, SIGTERM cannot be caught")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_termination_saves_and_then_ends_the_process(copy, python, name):
    script = f"""if True:
        import os, signal, sys
        from unriddle.game2048.players.ntuple import training
        signal.signal(signal.{name}, signal.SIG_DFL)
        training.report_times = lambda: (tick / 10 for tick in range(10**9))
        stop = lambda report: os.kill(os.getpid(), signal.{name})
        training.train(sys.argv[1], minutes=60, threads=2, on_report=stop)"""
    assert python("-c", script, copy) == (-signal.Signals[name], "", "")
    assert history_of(copy).games > 1500


def test_max_seconds_saves_what_was_learnt(copy, trained):
    with pytest.raises(LimitExceeded, match="max_seconds"):
        game2048.train(copy, minutes=60, max_seconds=0.2)
    assert copy.read_bytes() != trained.read_bytes()


def test_progress_counts_the_games(copy):
    reports = []
    game2048.train(copy, games=10, progress=reports.append)
    assert reports[-1] == ("training", 10, 10)


def test_ctrl_c_during_the_last_save_saves(copy, monkeypatch):
    def interrupt(descriptor):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        game2048.train(copy, games=10)
    assert history_of(copy).games == 1510


@pytest.mark.parametrize("games", ["inf", "nan", "x", "1,1"])
def test_a_spoilt_curve_is_begun_again(copy, games):
    path = copy.with_name("curve.csv")
    path.write_text(f"{curve.HEADING}\n2.0,{games},1,1,1,1,0,0,0,0,0\n")
    reports = game2048.train(copy, games=1, curve=path).reports
    assert len(path.read_text().splitlines()) == 1 + len(reports)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"minutes": 1, "games": 1}, "not both"),
        ({"minutes": 0}, "minutes must be"),
        ({"minutes": float("inf")}, "minutes must be"),
        ({"games": 0}, "games must be"),
        ({"network": "5x6"}, "one of 4x6, 4x4"),
        ({"network": "4x6"}, "holds a 4x4 network"),
        ({"seed": -1}, "seed must be"),
        ({"curve": "copy.weights"}, "both the weights and the curve"),
        ({"curve": "nowhere/curve.csv"}, "does not exist"),
        ({"curve": "."}, "it is a folder"),
    ],
)
def test_bad_settings(copy, options, cause, monkeypatch):
    monkeypatch.chdir(copy.parent)
    with pytest.raises(InputError, match=cause):
        game2048.train(copy, **options)


def test_memory_is_checked_first(tmp_path):
    with pytest.raises(LimitExceeded, match="training a 4x6 network needs 783"):
        game2048.train(tmp_path / "w", memory="100M")
