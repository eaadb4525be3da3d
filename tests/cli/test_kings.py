"""`unriddle kings`, as a user meets it."""

import io
import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from decimal import Decimal
from xml.etree import ElementTree

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from unriddle import LimitExceeded, kings
from unriddle.cli.kings import sizes
from unriddle.kings.full.job import FullBoards
from unriddle.kings.questions import Linear


@pytest.mark.parametrize(
    ("line", "out"),
    [
        ("0", "1\n"),
        ("8", "254977173389319\n"),
        ("3 --engine naive", "3600\n"),
        ("3 --distinct", "459\n"),
        ("--board 4x6", "408\n"),
        ("--board 6X4", "408\n"),
        ("--board 3×4", "9\n"),
        ("--board 3x3 --any", "35\n"),
        ("--board 3x3 --kings 2", "16\n"),
        ("2 --kings 5 --show", "0\n"),
        ("2^1", "79\n"),
        ("--board 2**2*6", "408\n"),
        ("--board 1x1,000 --kings 1e0", "1000\n"),
        ("--table 1..2^1 --max-seconds 600", "1 4\n2 79\n"),
        ("--table 0..3", "0 1\n1 4\n2 79\n3 3600\n"),
        ("--table 2..3 --board 4x2n", "2 79\n3 408\n"),
        ("--table 2..3 --board nxn --any", "2 5\n3 35\n"),
        ("--board 1x4 --show", "3\n\nK . K .\n\nK . . K\n\n. K . K\n"),
        ("--board 3x3 --kings all", "0 1\n1 9\n2 16\n3 8\n4 1\n"),
        ("--table 1..2 --board nxn --kings ALL", "1 1\n2 1\n3 1\n4 4\n"),
        ("--table 2..4 --board nxn --kings n", "2 0\n3 8\n4 79\n"),
        ("--table 1..2 --board 3x3 --kings 2n-1", "1 9\n2 8\n"),
        ("--table 0..2 --board 2x2n+1", "0 2\n1 4\n2 8\n"),
        ("--table 1..2 --board (2*n-1)x(1+1n)", "1 2\n2 1\n"),
        ("2 --edges cylinder", "32\n"),
        ("--board 3x2 --edges cylinder --any", "11\n"),
        ("--board 2x3 --edges cylinder --any", "7\n"),
        ("--board 1x4 --edges torus --show", "2\n\nK . K .\n\n. K . K\n"),
        ("--board 3x3 --edges torus --kings 2 --show", "0\n"),
        ("1 --show --distinct", "1\n\nK .\n. .\n"),
    ],
)
def test_answers(cli, line, out):
    assert cli("kings", *line.split()) == (0, out, "")


def test_json_has_the_count_as_a_string(cli):
    assert json.loads(cli("kings", 9, "--json").out)["count"] == "75925129079783308"
    lines = map(json.loads, cli("kings", "--table", "1..2", "--json").out.splitlines())
    assert [(line["n"], line["count"]) for line in lines] == [(1, "4"), (2, "79")]
    assert json.loads(cli("kings", 1, "--show", "--json").out)["placements"][3] == [[1, 1]]


def test_long_counts_print_whole(cli):
    assert Decimal(cli("kings", "--board", "20001x4").out) == 3**10001
    assert kings.digits(10**30_000 - 1) == "9" * 30_000
    assert kings.digits(10**30_000) == "1" + "0" * 30_000


def test_show_draws_at_random_on_a_large_board(cli):
    out = cli("kings", 4, "--show", "--seed", 3).out
    assert out == f"281571\n\n{kings.draw(next(kings.samples(4, seed=3)), (8, 8))}\n"
    assert cli("kings", 4, "--samples", 5).out.count("K") == 5 * 16


def test_estimate_counts_nothing(cli, monkeypatch):
    monkeypatch.delattr(FullBoards, "residue")
    status, out, err = cli("kings", 40, "--estimate")
    assert status == 0
    assert "TiB" in out and "time: about" in out and "more than" in err
    assert json.loads(cli("kings", 20, "--estimate", "--json", "--memory", "8G").out)["fits"]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("", 2, "give a size"),
        ("-3", 2, "negative"),
        ("three", 2, "not a whole number"),
        ("2.5", 2, "not a whole number"),
        ("8x8", 2, "--board 8x8"),
        ("9" * 5000, 2, "at most 100 digits"),
        ("10^100", 2, "at most 100 digits"),
        ("--distnct", 2, "--distinct"),
        ("3 --distnct", 2, "--distinct"),
        ("--board 3,101", 2, "such as 8x12"),
        ("8 --max-seconds 0", 3, "--max-seconds 0"),
        ("--table 2..8 --max-seconds 0", 3, "--max-seconds 0"),
        ("2 --distinct --device cuda", 2, "use --device cpu"),
        ("3 --board 4x4", 2, "not both"),
        ("--board 4x4x4", 2, "such as 8x12"),
        ("--board 4x-2", 2, "negative"),
        ("--board 4xn", 2, "--table"),
        ("--board 4x4 --table 1..2", 2, "--table"),
        ("--table 5..2", 2, "backwards"),
        ("--table 5", 2, "such as 0..20"),
        ("3 --any --kings 2", 2, "do not go together"),
        ("3 --kings -1", 2, "at least 0"),
        ("3 --seed 1", 2, "--show"),
        ("3 --estimate --checkpoint saved", 2, "do not go together"),
        ("3 --kings n", 2, "only with --table"),
        ("--table 1..3 --kings n^2", 2, "such as 2n+1"),
        ("--table 0..3 --board 4x2n-1", 2, "2n-1 is negative at n = 0"),
        ("3 --edges torus --distinct", 2, "--distinct needs a plane board"),
        ("3 --edges cylinder --device cuda", 2, "use --device cpu"),
        ("3 --kings all --device cuda", 2, "use --device cpu"),
        ("3 --kings all --show", 2, "one number of kings"),
        ("3 --recurrence", 2, "such as 4xn"),
        ("--board nxn --recurrence", 2, "one side fixed"),
        ("--board 4xn --kings n --recurrence", 2, "that has no n"),
        ("--board 4xn --recurrence --table 1..3", 2, "do not go together"),
        ("--board 4xn --recurrence --device cuda", 2, "--device cpu"),
        ("--board 40xn --any --recurrence", 3, "past the limit of 18"),
        ("--board 6xn --recurrence --engine naive", 3, "naive"),
        ("--table 1..3 --png kings.png", 2, "do not go together"),
        ("20 --png no/such/folder.png", 2, "does not exist"),
        ("0 --svg kings.svg", 2, "no squares"),
        ("2 --kings 5 --svg kings.svg", 1, "at most 4 kings"),
        ("--board 29x29 --edges torus --show", 3, "sampling a torus"),
        ("--board 60x60 --kings all", 3, "of memory"),
        ("10^9 --kings all", 3, "one for each number of kings"),
        ("--board 999x999 --edges torus", 3, "bytes of memory"),
        ("40", 3, "TiB of memory"),
        ("1000000000", 3, "bytes of memory"),
        ("10^9", 3, "bytes of memory"),
        ("--table 0..40", 3, "of memory"),
        ("--table 0..1000000000", 3, "at most 10,000 terms"),
        ("20 --memory 1M", 3, "1.0 MiB is allowed"),
        ("9 --engine naive", 3, "naive"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_their_cause(cli, line, status, cause):
    outcome = cli("kings", *line.split())
    assert (outcome.status, outcome.out) == (status, "")
    assert cause in outcome.err


@given(st.text(max_size=20) | st.text("0123456789x×n.^e-+ ²٣", max_size=12))
def test_any_text_is_a_size_or_a_usage_error(text):
    for parse, kind in (
        (sizes.size, int),
        (sizes.board_formula, sizes.BoardFormula),
        (sizes.terms, range),
        (sizes.number_of_kings, Linear | str),
    ):
        with suppress(click.UsageError, LimitExceeded):
            assert isinstance(parse(text), kind)


def test_a_second_run_redoes_only_what_is_missing_or_damaged(cli, tmp_path):
    line = ("kings", 10, "--checkpoint", tmp_path, "-v")
    first = cli(*line)
    assert "7 residues (0 from" in first.err
    assert "(7 from" in cli(*line).err
    missing, damaged, *_ = sorted(tmp_path.iterdir())
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:-3])
    again = cli(*line)
    assert again.out == first.out == "26568150968269086211\n"
    assert "(5 from" in again.err and "damaged" in again.err


def test_another_jobs_checkpoint_is_noticed_and_not_used(cli, tmp_path):
    assert cli("kings", "--table", "3..4", "--distinct", "--checkpoint", tmp_path).err == ""
    status, out, err = cli("kings", 5, "--checkpoint", tmp_path)
    assert (status, out) == (0, "32572756\n")
    assert "another job" in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_run_goes_on(cli, tmp_path, name, status):
    expected = cli("kings", "--board", "24x400").out
    line = ["kings", "--board", "24x400", "--checkpoint", str(tmp_path), "-v"]
    with subprocess.Popen(
        [sys.executable, "-m", "unriddle", *line, "-t", "1"],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(tmp_path.glob("*.checkpoint")):
            time.sleep(0.002)
        process.send_signal(getattr(signal, name))
    assert process.returncode == status
    saved = len(list(tmp_path.glob("*.checkpoint")))
    resumed = cli(*line)
    assert resumed.out == expected
    assert saved > 0 and f"({saved} from checkpoints)" in resumed.err


def test_a_b_file_has_lf_line_ends_where_the_default_is_crlf(cli, monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, newline="\r\n"))
    assert cli("kings", "--table", "1..2").status == 0
    assert written.getvalue() == b"1 4\n2 79\n"


def test_one_side_is_a_square_board(cli):
    assert cli("kings", "--board", 4).out == "79\n"
    assert cli("kings", "--board", "n", "--table", "3..4").out == "3 1\n4 79\n"


def test_json_of_every_number_and_of_a_number_in_n(cli):
    row = json.loads(cli("kings", "--board", "3x4", "--kings", "all", "--json").out)
    assert row["counts"] == ["1", "12", "37", "34", "9"] and row["count"] == "93"
    out = cli(*["kings", "--table", "1..2", "--kings", "n+1", "--edges", "torus", "--json"]).out
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["kings"], line["count"], line["edges"]) for line in lines] == [
        (2, "0", "torus"),
        (3, "48", "torus"),
    ]


def test_a_recurrence_as_text_and_as_json(cli):
    assert cli("kings", "--board", "3xn", "--any", "--recurrence").out.splitlines()[:2] == [
        "a(n) = 2*a(n-1) + 3*a(n-2) - 2*a(n-3) for n >= 3.",
        "G.f.: (1 + 3*x - 2*x^2)/(1 - 2*x - 3*x^2 + 2*x^3).",
    ]
    found = json.loads(cli("kings", "--board", "4x2n", "--recurrence", "--json").out)
    assert found["recurrence"] == ["9", "-28", "33", "-9"]


def test_a_table_at_one_width_is_estimated_as_one_sweep(cli):
    def seconds(*size):
        return json.loads(cli("kings", *size, "--any", "--estimate", "--json").out)["seconds"]

    assert seconds("--table", "1..999", "--board", "12xn") < 2 * seconds("--board", "12x999")


@pytest.mark.parametrize("line", ["--board 5x8 --any", "--board 6x8 --edges torus"])
def test_pictures_have_the_first_placement_shown(cli, tmp_path, line):
    png, svg = tmp_path / "kings.png", tmp_path / "kings.svg"
    drawing = ("--samples", 2, "--png", png, "--svg", svg, "--json")
    answer = json.loads(cli("kings", *line.split(), *drawing).out)
    expected = [tuple(square) for square in answer["placements"][0]]
    image = Image.open(png).convert("L")
    side = image.width // answer["columns"]
    assert image.size == (side * answer["columns"], side * answer["rows"])
    assert expected == [
        (row, column)
        for row in range(answer["rows"])
        for column in range(answer["columns"])
        if image.getpixel((column * side + side // 2, row * side + side // 2)) < 100
    ]
    crowns = ElementTree.parse(svg).iterfind(".//{*}polygon")
    assert [c.get("transform") for c in crowns] == [f"translate({c} {r})" for r, c in expected]


def test_kings_takes_the_words_that_python_does(cli):
    assert cli("kings", 2, "--kings", "any").out == cli("kings", 2, "--any").out
    assert cli("kings", 2, "--kings", "most").out == cli("kings", 2).out


def test_two_pictures_need_two_files(cli, tmp_path):
    assert cli("kings", 2, "--png", tmp_path / "a", "--svg", tmp_path / "a").status == 2
