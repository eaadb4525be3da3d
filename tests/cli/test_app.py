import json
import os
import signal
import subprocess
import sys

import pytest

import unriddle
from tests.interface.surface import commands
from unriddle.cli.shared import observer
from unriddle.cli.shared.output import format_seconds, say
from unriddle.compute.progress import Meter, observed_by


@pytest.mark.parametrize("path", [path for path, _ in commands()], ids=" ".join)
def test_every_command_has_help_with_an_example(cli, path):
    outcome = cli(*path, "--help")
    assert outcome.status == 0
    assert " ".join(["  unriddle", *path]) in outcome.out.partition("Example")[2]


def test_version(cli):
    assert cli("--version") == (0, f"unriddle {unriddle.__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "message"),
    [
        (["seats", "-"], ".LL.\nLLLL\nLLLL\n.LL.", 1, "never settles"),
        (["seats", "-"], "LL\nL\x1b", 2, "line 2, column 2"),
        (["seats", "absent.txt"], "", 2, "cannot read absent.txt"),
        (["sudoku"], "", 2, "No such command"),
        (["kings", 40], "", 3, "of memory"),
    ],
)
def test_exit_statuses(cli, arguments, stdin, status, message):
    outcome = cli(*arguments, stdin=stdin)
    assert outcome.status == status
    assert message in outcome.err and "\x1b" not in outcome.err


def test_timings_go_to_standard_error_under_v_only(cli):
    quiet, verbose = (
        cli("amphipod", "-", stdin="BCBDADCA"),
        cli("amphipod", "-", "-v", stdin="BCBDADCA"),
    )
    assert quiet.err == "" and "solve: " in verbose.err
    assert quiet.out == verbose.out


def test_a_warning_is_one_plain_line(cli):
    outcome = cli("seats", "-", stdin="Mon salon privé\nLL\n".encode("cp1252"))
    assert outcome.err.startswith("unriddle: warning: the input is not UTF-8")
    assert outcome.err.count("\n") == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["seats", "-"],
        ["amphipod", "-"],
        ["kings", "8"],
        ["words", "-"],
        ["2048", "auto", "--branches", "1"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_warm_solve_imports_nothing_heavy(python, arguments):
    text = {"seats": b"LL", "amphipod": b"BCBDADCA"}.get(arguments[0], b"fjord")
    code = f"""
import io, sys
from unriddle.cli._app import run
sys.stdin = io.TextIOWrapper(io.BytesIO({text!r}))
assert run({arguments!r}) == 0
heavy = "numba rich textual PIL psutil distributed chardet importlib.metadata logging".split()
print([name for name in heavy if name in sys.modules])
"""
    python("-c", code)
    outcome = python("-c", code)
    assert outcome.out.endswith("[]\n"), outcome


def start(*arguments, **streams):
    command = [sys.executable, "-m", "unriddle", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **streams)


def test_a_closed_pipe_ends_the_command_quietly():
    with start("kings", "5", "--show") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_exits_with_130():
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start("kings", "--table", "10..24", "-t", "2", preexec_fn=as_in_a_terminal) as process:
        assert process.stdout.readline().startswith(b"10 ")
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"\nunriddle: interrupted\n", 130)


def test_shell_completion(python):
    words = {"COMP_WORDS": "unriddle seats --ru", "COMP_CWORD": 2}
    outcome = python("-m", "unriddle", _UNRIDDLE_COMPLETE="bash_complete", **words)
    assert outcome.out == "plain,--rule\n"


@pytest.mark.parametrize("terminal", [True, False])
def test_a_bar_shows_on_a_terminal_only_and_makes_way_for_answers(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(observer, "_SECONDS_BEFORE_BAR", 0)
    shown = ""
    with observed_by(observer.TerminalObserver(False)), Meter("Counting [red]", 4, done=1):
        while terminal and "25%" not in shown:
            shown += capsys.readouterr().err
        say("answer")
    out, err = capsys.readouterr()
    assert out == "answer\n"
    assert ("Counting [red]" in shown, err.endswith("\r\x1b[K")) == (terminal, terminal)


@pytest.mark.parametrize(
    ("seconds", "text"), [(2e-5, "20.0 µs"), (0.25, "250 ms"), (90, "90.0 s"), (600, "10.0 min")]
)
def test_times_read_well(seconds, text):
    assert format_seconds(seconds) == text


def test_the_demo_solves_all_five(cli):
    answers = [json.loads(line) for line in cli("demo", "--json").out.splitlines()]
    assert [a["puzzle"] for a in answers] == ["seats", "amphipod", "kings", "words", "2048"]
    assert answers[1]["answer"].startswith("energy 44169 ")
    assert answers[2]["answer"] == "2588716234142991968960920692 ways"
    assert "Webster's" in answers[3]["question"]


def test_without_its_extra_the_demo_says_that_its_words_are_made_up(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "english_words", None)
    lines = cli("demo").out.splitlines()
    assert len(lines) == 6 and "made-up words" in lines[4]
    assert max(map(len, lines)) <= 80
