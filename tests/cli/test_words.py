import json
import re
import string
from itertools import combinations

import pytest

from unriddle import words

LIST = "fjord\ngucks\nnymph\nvibex\nwaltz\nchunk\nhello\n"
ANAGRAMS = "tab\nbat\nowl\nlow\ntow\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "list.txt").write_text(LIST)
    return tmp_path / "list.txt"


def test_lists_solutions_and_then_counts_them(cli, path):
    status, out, err = cli("words", path, "--letters", string.ascii_lowercase)
    line, summary = out.splitlines()
    assert (status, err, summary) == (0, "", "1 solution, 1 with anagrams")
    assert line.endswith("  (unused: q)")
    assert sorted(line.split()[:5]) == LIST.split()[:5]


def test_anagrams_are_grouped_unless_expanded(cli):
    arguments = ("words", "-", "--length", 3, "--count", 2, "--with", "BAT")
    assert cli(*arguments, stdin=ANAGRAMS).out == "bat low/owl\n1 solution, 2 with anagrams\n"
    assert cli(*arguments, "--expand", stdin=ANAGRAMS).out.startswith("bat low\nbat owl\n1 sol")
    assert cli(*arguments, "--with", "low", stdin=ANAGRAMS).out.startswith("bat low\n1 sol")


@pytest.mark.parametrize("question", [["--lengths", "1,2"], ["--pangram"], ["--count", 9]])
def test_json_is_one_line_that_agrees_with_the_library(cli, question):
    entries = ["é", "a", "ba", "ab", "cé", "c", "𐐨c", "𐐨"]
    out = cli("words", "-", "--json", *question, stdin="\n".join(entries)).out
    assert out.isascii()
    assert out.count("\n") == 1
    options = {"--lengths": {"lengths": [1, 2]}, "--pangram": {"pangram": True}}
    puzzle = words.Puzzle(entries, **options.get(question[0], {"count": 9}))
    answer = json.loads(out)
    assert answer["solutions"] == json.loads(json.dumps([s._asdict() for s in puzzle.solutions()]))
    assert (answer["letter_sets"], answer["with_anagrams"]) == puzzle.count()


def test_count_only(cli):
    arguments = ("words", "-", "--lengths", "3,3", "--count-only")
    assert cli(*arguments, stdin=ANAGRAMS).out == "1 solution, 4 with anagrams\n"
    answer = json.loads(cli(*arguments, "--json", stdin=ANAGRAMS).out)
    assert (answer["letter_sets"], answer["with_anagrams"]) == (1, 4)


def test_a_limit_stops_an_endless_listing(cli):
    pairs = "\n".join(map("".join, combinations(string.ascii_lowercase, 2)))
    arguments = ("words", "-", "--length", 2, "--count", 13, "--limit", 20_000)
    *lines, summary = cli(*arguments, stdin=pairs).out.splitlines()
    assert len(set(lines)) == 20_000
    assert summary == "20000 solutions, 20000 with anagrams (stopped at the limit)"
    assert len(json.loads(cli(*arguments, "--json", stdin=pairs).out)["solutions"]) == 20_000


def test_finding_none_is_an_answer_with_a_near_miss(cli, path):
    status, out, _ = cli("words", path, "--without", "z")
    assert status == 0
    assert out.startswith("no solutions; the best near miss has 4 words:\n")
    answer = json.loads(cli("words", path, "--without", "z", "--json", "--count-only").out)
    assert (answer["letter_sets"], len(answer["near_miss"]["words"])) == (0, 4)
    assert answer["near_miss"]["proven"] is True
    assert "no word of the list fits" in cli("words", path, "--length", 9).out


def test_a_near_miss_at_the_work_limit_is_only_the_best_found(cli, monkeypatch):
    monkeypatch.setattr("unriddle.words.engines.walker.SLICE_STEPS", 20)
    monkeypatch.setattr("unriddle.words.runs.near_miss.MOST_SLICES", 4)
    blocks = (string.ascii_lowercase[i:25:5] for i in range(5))
    pairs = "\n".join("".join(pair) for block in blocks for pair in combinations(block, 2))
    arguments = ("words", "-", "--length", 2, "--count", 13)
    assert "found within the work limit" in cli(*arguments, stdin=pairs).out
    assert json.loads(cli(*arguments, "--json", stdin=pairs).out)["near_miss"]["proven"] is False


def test_the_flags_and_lines_of_v25(cli, path, tmp_path):
    solutions = tmp_path / "solutions.txt"
    status, out, err = cli("words", "-v", "-t", 2, "-f", path, "-o", solutions, "--format", "v25")
    assert (status, out) == (0, "1 solution, 1 with anagrams\n")
    assert "load: " in err
    assert re.fullmatch(rb"(\w{5}\t){4}\w{5}  \n", solutions.read_bytes())
    assert cli("words", path, "--format", "v25")[1:] == (solutions.read_text(), out)


def test_json_goes_to_the_file_and_its_counts_to_the_screen(cli, path, tmp_path):
    out = cli("words", path, "--json", "-o", tmp_path / "out.json").out
    saved = json.loads((tmp_path / "out.json").read_text())
    assert len(saved.pop("solutions")) == 1
    assert saved == json.loads(out)


def test_verbose_says_what_was_skipped(cli):
    err = cli("words", "-", "-v", stdin=LIST + "it's\nx-ray\no'clock\n").err
    assert "skipped 2 with an apostrophe\nskipped 1 with a hyphen\n" in err


def test_an_output_never_destroys_anything(cli, path, tmp_path):
    assert cli("words", path, "-o", path).status == 2
    assert cli("words", tmp_path / "missing.txt", "-o", path).status == 2
    assert cli("words", "-", "--exclude", path, "-o", path, stdin=LIST).status == 2
    assert path.read_text() == LIST


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-", "-f", "-"], 2, "give one word list"),
        (["-", "--max-seconds", 0], 3, "--max-seconds"),
        (["-", "--lengths", "5,x"], 2, "whole numbers"),
        (["-", "--pangram", "--length", 5], 2, "do not go together"),
        (["-", "--fewest"], 2, "goes with --pangram"),
        (["-", "--best", 1, "--limit", 1], 2, "do not go together"),
        (["-", "--score", "common"], 2, "goes with --best"),
        (["-", "--exclude", "-"], 2, "only one list"),
        (["-", "--exclude", "missing"], 2, "--exclude: cannot read missing"),
        (["-", "--min-length", 1], 2, "goes with --pangram"),
        (["-", "--input-format", "json", "--no-header"], 2, "no header"),
        (["-", "--count-only", "--limit", 1], 2, "do not go together"),
        (["-", "--json", "--format", "v25"], 2, "add -o"),
        (["-", "--with", "fjord,words"], 2, "share the letter"),
        (["-", "--memory", "10"], 3, "memory"),
    ],
)
def test_mistakes_are_named(cli, arguments, status, message):
    outcome = cli("words", *arguments, stdin=LIST)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_the_best_come_with_their_scores(cli, tmp_path):
    (tmp_path / "answers").write_text("two\nwet\n")
    arguments = ("words", "--lengths", 3, "--best", 1)
    listed = cli(*arguments, stdin=ANAGRAMS).out
    assert listed == "tow  (unused: abl)  (score: 9)\nthe best 1 solution, 1 with anagrams\n"
    out = cli(*arguments, "--weights", tmp_path / "answers", "--json", stdin=ANAGRAMS).out
    assert json.loads(out)["solutions"] == [{"words": [["tow"]], "unused": "abl", "score": 5}]
    assert cli(*arguments, "--score", "common", stdin=ANAGRAMS).out.startswith("bat/tab ")


def test_a_file_named_csv_gets_csv_that_a_spreadsheet_reads(cli, tmp_path):
    (tmp_path / "rude").write_text("ça\n")
    arguments = ("--pangram", "--fewest", "--as-listed", "--no-proper-nouns", "--top", 7)
    arguments += ("--exclude", tmp_path / "rude", "-o", tmp_path / "out.CSV", "--fold-accents")
    outcome = cli("words", *arguments, stdin="thé ça Ac à c t he teach")
    assert outcome == (0, "1 solution, 1 with anagrams\n", "")
    head, row = (tmp_path / "out.CSV").read_bytes().decode().splitlines()
    assert (head, row) == ("\ufeffword1,word2,word3,unused,score", "c,à,thé,,8")


def test_a_dash_is_standard_output(cli):
    listed = "fjord gucks nymph vibex waltz"
    assert cli("words", "-", "-o", "-", stdin=listed) == cli("words", "-", stdin=listed)


def test_a_pipe_needs_no_dash(cli):
    assert cli("words", "--limit", "1e3", stdin=LIST) == cli("words", "-", stdin=LIST)
    assert "give one word list" in cli("words").err


def test_a_guess_is_one_line_that_names_flags(cli):
    table = "".join(f"{word},noun,1\n" for word in LIST.split())
    guessed = cli("words", "--count-only", stdin=table)
    assert guessed.err.count("\n") == 1
    assert "use --column, or --input-format words" in guessed.err
    assert cli("words", "--count-only", "--column", 1, stdin=table) == (0, guessed.out, "")


def test_encoding_and_a_range_of_letters(cli):
    arguments = ("words", "--lengths", 3, "--encoding", "koi8-r", "--letters", "а-д")
    assert cli(*arguments, stdin="два".encode("koi8-r")).out.startswith("два  (unused: бг)\n")
