import json
import os
import signal

import pytest

from unriddle import game2048

BOARD = "2 2 4 0/0 8 0 0/0 0 0 0/0 0 0 2"
DEAD = "2 4 2/4 2 4/2 4 2"


def test_auto_plays_records_and_replays_a_game(cli, tmp_path):
    path = tmp_path / "one.game"
    played = cli("2048", "auto", "--seed", 1, "--branches", 5, "--record", path)
    score = game2048.auto(seed=1, branches=5).scores[0]
    assert played.status == 0
    assert f"score {score:,}," in played.out
    assert cli("2048", "replay", path).out == played.out
    assert cli("2048", "replay", "-", stdin=path.read_text()).out == played.out
    replayed = json.loads(cli("2048", "replay", path, "--json").out)
    assert (replayed["score"], replayed["over"]) == (score, True)


@pytest.mark.parametrize("games", [1, 3])
def test_auto_as_json(cli, games):
    options = ["--seed", 4, "--player", "monte-carlo", "--branches", 3, "--depth", 9, "--json"]
    answer = json.loads(cli("2048", "auto", "--games", games, *options).out)
    results = game2048.auto(games, seed=4, branches=3, depth=9)
    assert answer["scores"] == results.scores.tolist()
    assert answer["top_tiles"] == results.top_tiles.tolist()
    assert (answer["interval"] is None) == (games == 1)


def test_a_game_from_a_board_is_recorded_hinted_and_reviewed(cli, tmp_path):
    path, shallow = tmp_path / "game", ["--player", "expectimax", "--plies", 2]
    options = ["--seed", 1, "--player", "random", "--until-tile", 32, "--record", path]
    played = cli("2048", "auto", "--board", BOARD, *options)
    game = game2048.Game.load(path)
    assert (game.start, game.board.top_tile) == (game2048.parse(BOARD), 32)
    assert cli("2048", "replay", path) == played
    assert cli("2048", "hint", path) == cli("2048", "hint", str(game.board))
    assert cli("2048", "auto", "--board", path, "--max-moves", 0).out.startswith(str(game.board))
    review = game2048.review(game, 2, player="expectimax", plies=2)
    assert cli("2048", "review", path, "--worst", 2, *shallow).out == f"{game2048.render(review)}\n"
    answer = json.loads(cli("2048", "review", "--json", *shallow, stdin=path.read_bytes()).out)
    worst = answer["mistakes"][0]
    assert tuple((worst | {"board": game2048.Board(worst["board"])}).values()) == review.mistakes[0]


def test_a_size_is_one_number_or_two(cli):
    arguments = ["2048", "auto", "--seed", 1, "--branches", 2, "--size"]
    assert cli(*arguments, "3x3") == cli(*arguments, 3) != cli(*arguments, 4)


def test_auto_reports_on_many_games(cli):
    out = cli("2048", "auto", "--games", 4, "--seed", 4, "--branches", 3).out
    assert f"mean score {game2048.auto(4, seed=4, branches=3).mean:,.0f} (95% confidence" in out
    assert "100.0%" in out


def test_watching_shows_the_same_game(cli, monkeypatch):
    frames = []
    monkeypatch.setattr("unriddle.cli.shared.watch.animate", lambda shown, _: frames.extend(shown))
    assert cli("2048", "auto", "--seed", 1, "--max-moves", 20, "--watch").status == 0
    assert len(frames) == 21
    assert frames[-1].splitlines()[-1] in cli("2048", "auto", "--seed", 1, "--max-moves", 20).out


def test_hint_takes_words_a_file_or_standard_input(cli, tmp_path):
    (path := tmp_path / "board").write_text(BOARD)
    out = cli("2048", "hint", BOARD).out
    assert out.split()[0] == game2048.hint(BOARD).move
    assert cli("2048", "hint", *BOARD.split()).out == out
    assert cli("2048", "hint", path).out == out
    assert cli("2048", "hint", "-", stdin=BOARD).out == out
    dashes = cli("2048", "hint", "- 2 -/- - -/2 - -", "--depth", 5)
    assert dashes == cli("2048", "hint", "0 2 0/0 0 0/2 0 0", "--depth", 5)


def test_a_pipe_needs_no_dash(cli, tmp_path):
    assert cli("2048", "hint", stdin=BOARD) == (0, cli("2048", "hint", BOARD).out, "")
    played = cli("2048", "auto", "--max-moves", 3, "--record", tmp_path / "game")
    assert cli("2048", "replay", stdin=(tmp_path / "game").read_bytes()) == played


@pytest.mark.parametrize(
    "text", ["112003000000000b", "board=112003000000000B", "1120/0300/0000/000b"]
)
def test_a_hexadecimal_board_is_not_taken_for_a_files_name(cli, text):
    rows = json.loads(cli("2048", "hint", text, "--json").out)["board"]
    assert rows == [[2, 2, 4, 0], [0, 8, 0, 0], [0, 0, 0, 0], [0, 0, 0, 2048]]


def test_a_named_encoding_needs_no_warning(cli):
    data = f"Моя доска\n{BOARD}".encode("cp1251")
    assert "--encoding" in cli("2048", "hint", stdin=data).err
    assert cli("2048", "hint", "--encoding", "cp1251", stdin=data) == cli("2048", "hint", BOARD)


def test_counts_can_be_powers(cli):
    options = ["--games", "2^1", "--seed", "1e3", "--branches", "1e1", "--max-moves", "10^1"]
    answer = json.loads(cli("2048", "auto", *options, "--json").out)
    assert (
        answer["scores"] == game2048.auto(2, seed=1000, branches=10, max_moves=10).scores.tolist()
    )


@pytest.mark.skipif(os.name == "nt", reason="there, SIGTERM cannot be caught")
def test_a_terminated_game_is_recorded(python, tmp_path):
    script = """if True:
        import os, signal, sys
        from unriddle.cli import _app
        from unriddle.cli.game2048 import common
        def watch(positions, speed):
            for position in positions:
                if position.moves == 5:
                    os.kill(os.getpid(), signal.SIGTERM)
        common.watch = watch
        _app.run(["2048", "auto", "--watch", "--record", sys.argv[1]])"""
    assert python("-c", script, tmp_path / "game").status == -signal.SIGTERM
    assert len(game2048.Game.load(tmp_path / "game").moves) == 5


def test_hint_answers_each_of_many_boards(cli):
    done = cli("2048", "hint", "-", "--json", stdin=f"{DEAD}\n{BOARD}\n")
    dead, alive = map(json.loads, done.out.splitlines())
    assert (done.status, dead["over"], dead["move"]) == (1, True, None)
    assert (alive["move"], alive["values"]) == game2048.hint(BOARD)
    assert cli("2048", "hint", DEAD)[:2] == (1, "the game is over: no move is legal\n")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["hint", "2 3 0/0 0 0/0 0 0"], 2, "column 3: 3 is not a tile"),
        (["hint", "2 0 0/0 0 0"], 2, "not square"),
        (["hint", "missing.txt"], 2, "cannot read missing.txt"),
        (["hint", BOARD, "--brunches", 3], 2, "--branches"),
        (["hint"], 2, "give a BOARD"),
        (["review"], 2, "give the FILE"),
        (["review", __file__], 2, "not an unriddle 2048-game file"),
        (["auto", "--board", BOARD, "--size", 5], 2, "is 4x4, but --size is 5"),
        (["auto", "--board", "missing.txt"], 2, "cannot read missing.txt"),
        (["auto", "--until-tile", 100], 2, "--until-tile must be a tile"),
        (["auto", "--encoding", "cp1251"], 2, "--encoding goes with a file"),
        (["play", "--board", "2 3 0/0 0 0/0 0 0"], 2, "3 is not a tile"),
        (["replay"], 2, "give the FILE"),
        (["hint", BOARD, "--encoding", "cp1251"], 2, "--encoding goes with a file"),
        (["hint", BOARD, "--branches", 0], 2, "branches must be"),
        (["auto", "--size", 5, "--engine", "simd"], 2, "only 4x4"),
        (["auto", "--games", 0], 2, "games must be"),
        (["auto", "--threads", 0], 2, "threads must be"),
        (["auto", "--size", 8, "--max-seconds", 0.05], 3, "--max-seconds 0.05"),
        (["hint", BOARD, "--max-seconds", 0], 3, "--max-seconds 0"),
        (["auto", "--plies", 2], 2, "--plies is a setting of the expectimax or ntuple"),
        (["auto", "--games", 10**12], 3, "of memory"),
        (["auto", "--games", 2, "--watch"], 2, "one game"),
        (["auto", "--watch"], 2, "needs a terminal"),
        (["auto", "--memory", "lots"], 2, "memory must be"),
        (["auto", "--player", "expectimax", "--memory", "1K"], 3, "the search's table needs"),
        (["hint", BOARD, "--player", "expectimax", "--memory", "1K"], 3, "1.0 KiB is allowed"),
        (["auto", "--record", "nowhere/one.game"], 2, "its folder does not exist"),
        (["play", "--record", "nowhere/one.game"], 2, "its folder does not exist"),
        (["auto", "--speed", 5], 2, "--speed goes with --watch"),
        (["replay", __file__, "--speed", 5], 2, "--speed goes with --watch"),
        (["replay", __file__, "--watch", "--json"], 2, "do not go together"),
        (["auto", "--size", "4x5"], 2, "must be square"),
        (["auto", "--size", 0], 2, "size must be from 3 to 8"),
        (["auto", "--engine", "simd", "--device", "cuda"], 2, "--engine goes with"),
        (["auto", "--player", "ntuple", "--cutoff", 0], 2, "--cutoff goes with --plies"),
        (["auto", "--player", "ntuple", "--weights", "-"], 2, "needs a file"),
        (["hint", BOARD, "--player", "expectimax", "--seed", 1], 2, "--seed goes with"),
        (["play", "-t", 0, "--memory", "1G"], 2, "threads must be"),
        (["play"], 2, "unriddle 2048 auto"),
        (["replay", __file__], 2, "not an unriddle 2048-game file"),
    ],
)
def test_errors(cli, arguments, status, cause):
    done = cli("2048", *arguments)
    assert (done.status, done.out) == (status, "")
    assert cause in done.err


def test_a_warm_hint_imports_nothing_heavy(python):
    game2048.hint(BOARD)
    imports = python("-X", "importtime", "-m", "unriddle", "2048", "hint", BOARD).err
    assert "unriddle.game2048.engines.lanes" in imports
    assert not {"numba", "rich", "textual", "gymnasium"} & set(imports.split())


@pytest.mark.parametrize("command", ["auto --record", "play --record", "play --save"])
def test_a_game_is_not_written_over_the_board_that_it_starts_from(command, cli, tmp_path):
    (board := tmp_path / "late.txt").write_text("2 4 0/0 0 0/0 2 2")
    outcome = cli("2048", *command.split(), board, "--board", board)
    assert (outcome.status, "is also the input" in outcome.err) == (2, True)
    assert board.read_text() == "2 4 0/0 0 0/0 2 2"


def test_a_mistyped_exponent_is_not_a_title(cli):
    outcome = cli("2048", "hint", stdin="120003000000000b\n120003000000000g\n")
    assert (outcome.status, "'g' is not a hexadecimal" in outcome.err) == (2, True)
