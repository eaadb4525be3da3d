import asyncio
import csv
import errno
import json
import mmap
import os
import shutil
import sys

import numpy as np
import pytest

from tests.game2048.players.boards import random_boards, varied_boards
from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048 import DIRECTIONS, Board, Game
from unriddle.game2048.players import make_player
from unriddle.game2048.players.expectimax import reference as search
from unriddle.game2048.players.ntuple import curve, network, reference, training, weights
from unriddle.game2048.ranks import cells_of
from unriddle.native.random import split

SMALL = {"network": "4x4", "threads": 1, "seed": 7}
BOARD = "2 2 4 0/0 8 0 0/0 0 0 0/0 0 0 2"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "small.weights"
    game2048.train(path, games=1500, **SMALL)
    return path


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copy(trained, tmp_path / "copy.weights")


@pytest.fixture(scope="module")
def pupils(tmp_path_factory):
    """A file and a reference network, which have learnt from the same games, one at a time."""
    path, plain = (
        tmp_path_factory.mktemp("pupil") / "w",
        reference.PlainNetwork(reference.NETWORKS["4x4"]),
    )
    for game in range(4):
        score = plain.learn_from(split(split(7, training.TRAINING_GAMES), game))
        assert game2048.train(path, games=1, **SMALL).reports[0].mean == score
    return path, plain


def worth(rows):
    return sum((tile.bit_length() - 2) * tile for row in rows for tile in row)


def places(name, board):
    features = np.zeros(reference.FEATURES, np.uint32)
    network.store_features(features, 0, network.feature_map_of(name), cells_of(board.rows), 1)
    return features.tolist()


@pytest.mark.parametrize("name", reference.NETWORKS)
def test_each_feature_has_a_place_of_its_own(name):
    plain, pairs = reference.PlainNetwork(reference.NETWORKS[name]), set()
    for board in (*random_boards(150, 3, range(1, 18)), *random_boards(150, 6, range(1, 4))):
        pairs.update(zip(plain.features(board.rows), places(name, board), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({place for _, place in pairs})
    assert max(places(name, Board([[32768] * 4] * 4))) < network.size_of(name)


def test_resumed_training_gives_the_references_weights(pupils):
    path, plain = pupils
    stored = weights.load(path).weights
    assert sorted(stored[stored != 0]) == sorted(filter(None, plain.weights.values()))


@pytest.mark.parametrize("plies", [1, 2, 3])
def test_values_are_the_references(pupils, plies):
    path, plain = pupils
    grain, step = network.GRAIN, reference.UNIT // network.GRAIN
    evaluator = search.Evaluator(
        lambda rows: grain * worth(rows) + plain.estimate(rows) // step,
        lambda rows: grain * worth(rows),
    )
    for board in (*varied_boards(), *random_boards(2, 2, range(1, 5))):
        values = zip(DIRECTIONS, search.move_values(board.rows, plies, 26, evaluator), strict=True)
        expected = {move: v / grain - worth(board.rows) for move, v in values if v is not None}
        assert game2048.hint(board, player="ntuple", weights=path, plies=plies).values == expected


def test_the_large_network_learns_as_the_reference_does(tmp_path):
    plain = reference.PlainNetwork(reference.NETWORKS["4x6"])
    score = plain.learn_from(split(split(7, training.TRAINING_GAMES), 0))
    done = game2048.train(tmp_path / "w", games=1, seed=7)
    assert (done.network, done.reports[0].mean) == ("4x6", score)
    board = Board([[2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [4, 2, 2, 0]])
    for move, value in game2048.hint(board, player="ntuple", weights=tmp_path / "w").values.items():
        after, gain, _ = board.move(move)
        assert 0 <= gain + plain.estimate(after.rows) / reference.UNIT - value < 1 / network.GRAIN
    (tmp_path / "w").unlink()


def test_training_and_search_both_make_it_stronger(trained, pupils):
    def mean(path, **options):
        return game2048.auto(20, seed=1, player="ntuple", weights=path, **options).mean

    assert 4 * mean(pupils[0]) < mean(trained) < mean(trained, plies=2) / 1.3


def test_whole_games_follow_the_hints(trained):
    game, player = Game(seed=3), make_player(4, "ntuple", weights=trained)
    while not game.over:
        game.move(player.hint(game.position, 0, 1).move)
    assert game2048.auto(seed=3, player="ntuple", weights=trained).scores[0] == game.score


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
    assert done.games == weights.read(tmp_path / "w").history.begun == 301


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
    assert weights.read(copy).history.games == 1510


def test_ctrl_c_during_the_last_save_saves(copy, monkeypatch):
    def interrupt(descriptor):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        game2048.train(copy, games=10)
    assert weights.read(copy).history.games == 1510


@pytest.mark.parametrize("command", ["auto", "play"])
def test_a_recording_never_replaces_the_weights(cli, copy, trained, command):
    done = cli("2048", command, "--player", "ntuple", "--weights", copy, "--record", copy)
    assert done.status == 2 and "is also the input" in done.err
    assert copy.read_bytes() == trained.read_bytes()


def test_a_full_disk_leaves_the_last_file(copy, trained, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LimitExceeded, match="No space left"):
        game2048.train(copy, games=10)
    assert copy.read_bytes() == trained.read_bytes()
    assert list(copy.parent.iterdir()) == [copy]


def test_a_kill_in_the_middle_of_a_save_leaves_the_last_file(copy, trained, python):
    script = (
        "import os, sys; from unriddle.game2048.players.ntuple import training, weights;"
        "weights._coherence_records = lambda entries: os._exit(9);"
        "training.train(sys.argv[1], games=10)"
    )
    assert python("-c", script, copy).status == 9
    assert copy.read_bytes() == trained.read_bytes()
    assert game2048.train(copy, games=10).games == 1510


def test_weights_are_mapped_and_a_new_file_is_noticed(copy):
    before = game2048.hint(BOARD, player="ntuple", weights=copy)
    owner = weights.load(copy).weights
    while isinstance(owner, np.ndarray):
        owner = owner.base
    assert sys.platform == "win32" or isinstance(owner.obj, mmap.mmap)
    game2048.train(copy, games=20)
    assert game2048.hint(BOARD, player="ntuple", weights=copy) != before


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a file of weights"),
        (lambda data: b"PK\3\4" + data, "not a file of weights"),
        (lambda data: b"unriddle 2048-game 1 2 00000000\n{}", "not a file of weights"),
        (lambda data: data[:100], "has only 100 bytes"),
        (lambda data: data[:-1], "should have"),
        (lambda data: data[:50_000], "has 50,000 bytes"),
        (lambda data: data + b"\n", "should have"),
        (lambda data: flipped(data, 5000), "checksum"),
        (lambda data: data.replace(b"weights 1 ", b"weights 2 ", 1), "needs a newer unriddle"),
    ],
)
def test_a_bad_file_is_refused_and_kept(copy, spoil, cause):
    copy.write_bytes(spoilt := spoil(copy.read_bytes()))
    with pytest.raises(InputError, match=cause):
        game2048.hint(BOARD, player="ntuple", weights=copy)
    with pytest.raises(InputError, match=cause):
        game2048.train(copy, games=1)
    assert copy.read_bytes() == spoilt


def test_any_change_to_the_header_is_noticed(copy):
    data = copy.read_bytes()
    for index in range(data.index(b"\n") + 3):
        for byte in {*b" 9-\n\0\xff"} - {data[index]}:
            with pytest.raises(InputError):
                weights._parse(copy, data[:index] + bytes([byte]) + data[index + 1 : 4096])


@pytest.mark.parametrize(("field", "value"), [(2, -1), (2, 2**64), (3, 2**63), (6, -1)])
def test_impossible_counts_are_refused_despite_a_right_checksum(copy, field, value):
    fields = copy.read_bytes().partition(b"\n")[0].decode().split()[2:-1]
    assert weights._parse(copy, weights._header(fields))
    fields[field] = value
    with pytest.raises(InputError, match="header is wrong"):
        weights._parse(copy, weights._header(fields))


@pytest.mark.parametrize("games", ["inf", "nan", "x", "1,1"])
def test_a_spoilt_curve_is_begun_again(copy, games):
    path = copy.with_name("curve.csv")
    path.write_text(f"{curve.HEADING}\n2.0,{games},1,1,1,1,0,0,0,0,0\n")
    reports = game2048.train(copy, games=1, curve=path).reports
    assert len(path.read_text().splitlines()) == 1 + len(reports)


def test_damaged_coherence_stops_training_but_not_play(copy):
    copy.write_bytes(flipped(copy.read_bytes(), -1))
    assert game2048.hint(BOARD, player="ntuple", weights=copy).values
    with pytest.raises(InputError, match="checksum"):
        game2048.train(copy, games=1)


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


def test_the_commands(cli, tmp_path):
    path = tmp_path / "my weights"
    for options in ((), ("--weights", path)):
        refused = cli("2048", "auto", "--player", "ntuple", *options)
        assert refused.status == 2 and "unriddle 2048 train --minutes 10 -o " in refused.err
    first = cli("2048", "train", "-o", path, "--games", 30, "--network", "4x4", "--seed", 5)
    assert "mean score" in first.err and "32768" in first.err and "30 games" in first.out
    second = json.loads(cli("2048", "train", "-o", path, "--games", 5, "--json").out)
    assert (second["games"], second["seed"], second["reports"][-1]["sample"]) == (35, 5, 5)
    played = cli("2048", "auto", "--player", "ntuple", "--weights", path, "--games", 3, "--json")
    assert len(json.loads(played.out)["scores"]) == 3


@pytest.mark.parametrize("name", ["expectimax", "ntuple"])
def test_the_console_hints_with_either_player(name, trained, tmp_path):
    from unriddle.game2048.console.screen import Console2048
    from unriddle.game2048.console.session import resume

    settings = {"weights": trained} if name == "ntuple" else {}
    session = resume(tmp_path / "game", None, 4, 1, False)
    expected = game2048.hint(session.game.board, player=name, **settings)

    async def run():
        console = Console2048(session, make_player(4, name, **settings))
        async with console.run_test() as pilot, asyncio.timeout(120):
            await pilot.press("question_mark")
            while not console.hint:
                await pilot.pause(0.02)
            assert console.hint == expected

    asyncio.run(run())


def test_a_cluster_plays_the_same_games(trained, client):
    options = {"seed": 2, "player": "ntuple", "weights": trained}
    here, there = game2048.auto(4, **options), game2048.auto(4, client=client, **options)
    assert here.scores.tolist() == there.scores.tolist()
