"""Diagrams as people save them, and where the mistakes in them are said to be."""

import gzip
import io
from contextlib import suppress
from random import Random
from textwrap import indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.amphipod.burrows import EXAMPLE, draw, random_diagram, unfolded
from unriddle import InputError, LimitExceeded, NoSolution, amphipod

BURROW = amphipod.Burrow("...........", ("BA", "CD", "BC", "DA"), (2, 4, 6, 8))


def changed(line, column, character, diagram=EXAMPLE):
    lines = diagram.splitlines()
    text = lines[line - 1].ljust(column)
    lines[line - 1] = text[: column - 1] + character + text[column:]
    return "\n".join(lines)


def complaint(source, unfold=False):
    with pytest.raises(InputError) as caught:
        amphipod.parse_all(source, unfold)
    return caught.value


FORMS = {
    "as published": EXAMPLE,
    "no last newline": EXAMPLE.rstrip(),
    "CRLF and trailing spaces": EXAMPLE.replace("\n", "  \r\n"),
    "UTF-16": EXAMPLE.encode("utf-16"),
    "gzip": gzip.compress(EXAMPLE.encode()),
    "lower case": EXAMPLE.lower(),
    "titles": f"--- Day 23: Amphipod ---\n\n## Part 1\n# my input\nDATA\n{EXAMPLE}",
    "a heading of one letter": f"## A\n{EXAMPLE}",
    "labelled rooms": f"{EXAMPLE}   A B C D\n",
    "a banner": f"##### Day 23 #####\n{EXAMPLE}",
    "a remark below": f"{EXAMPLE}\nAnswer: 12521\n",
    "a code fence": f"Here it is:\n```text\n{EXAMPLE}```\n",
    "indented": indent(EXAMPLE, "    "),
    "indented by a tab": indent(EXAMPLE, "\t"),
    "indented but for the first line": indent(EXAMPLE, "    ").lstrip(),
    "leading spaces trimmed": EXAMPLE.replace("  ", ""),
    "leading spaces as a tab": EXAMPLE.replace("  ", "\t"),
    "no-break spaces": EXAMPLE.replace(" ", "\xa0"),
    "double spaced": EXAMPLE.replace("\n", "\n\n"),
    "walls filled in": draw("BCBDADCA"),
    "short": "BCBDADCA",
    "short, in rows": "bcbd/adca\n",
    "short, with commas": "B, C, B, D, A, D, C, A",
    "short, with a title": "Day 23\n# ABCD is sorted\nBCBD ADCA",
    "comments beside it": EXAMPLE.replace("#\n", "#  # a row\n"),
    "a remark beside it": EXAMPLE.replace("D###", "D###   <- top row"),
    "its letters as a caption": f"Example: BCBDADCA\n\n{EXAMPLE}",
    "a title that names rows": f"Part 2: DCBA DBAC\nGoal: ABCD\n{EXAMPLE}",
    "a Burrow": BURROW,
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_reads_as_the_clean_one(form):
    assert amphipod.parse_all(FORMS[form]) == [BURROW]


def test_a_named_encoding():
    data = EXAMPLE.encode("cp500")
    assert amphipod.parse(data, encoding="cp500") == BURROW
    assert amphipod.solve(data, encoding="cp500") == amphipod.solve_all(data, encoding="cp500")[0]


def test_a_burrow_is_drawn_as_published():
    assert str(BURROW) == EXAMPLE.rstrip()


def test_any_shape_survives_being_drawn_and_read():
    for seed in range(200):
        random = Random(seed)
        diagram = random_diagram(random, random.randint(1, 9), random.randint(1, 8), seed % 4, 4)
        (burrow,) = amphipod.parse_all(diagram)
        assert amphipod.parse_all(str(burrow)) == [burrow]
        assert (
            str(burrow).translate({32: None, 35: None}).split() == diagram.replace("#", "").split()
        )


def test_several_burrows():
    found = amphipod.parse_all(f"Part 1\n{EXAMPLE}{EXAMPLE}\nPart 2\n{unfolded('BCBDADCA')}\nABCD")
    assert [burrow.depth for burrow in found] == [2, 2, 4, 1]


def test_unfolding():
    assert amphipod.parse_all(EXAMPLE, unfold=True) == amphipod.parse_all("BCBD DCBA DBAC ADCA")
    (burrow,) = amphipod.parse_all(draw(".CBDADCA", "B.........."), unfold=True)
    assert burrow.rooms[0] == ".DDA"


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (f"{EXAMPLE}\n{draw(unfolded('BCBDADCA'))}", 7, "4 rooms 4 deep"),
        (draw("BAAB", ".......", (2, 4)), 1, "2 rooms 2 deep"),
        (draw(".CBD.DCA", "BA........."), 1, "empty room"),
    ],
)
def test_what_cannot_be_unfolded(source, line, cause):
    error = complaint(source, unfold=True)
    assert error.line == line and cause in error.cause


def test_every_hole_in_a_wall_is_pointed_at():
    for line, text in enumerate(EXAMPLE.splitlines(), 1):
        for column in (x for x, character in enumerate(text, 1) if character == "#"):
            for hole in " .?":
                error = complaint(changed(line, column, hole))
                if (line, hole) == (3, ".") and column in (2, 12):  # which is a door, so far
                    assert error.line == 4 and f"opens at column {column}" in error.cause
                else:
                    assert (error.line, error.column) == (line, column), (hole, str(error))


@pytest.mark.parametrize(
    ("source", "line", "column", "cause"),
    [
        (changed(4, 4, "B"), 4, 4, "1 of A and 3 of B"),
        (changed(3, 10, "."), 3, 10, "1 of D"),
        (changed(2, 2, "C"), 4, 8, "3 of C"),
        (changed(3, 6, "E"), 3, 6, "E has no room"),
        (changed(3, 6, "7"), 3, 6, "'7'"),
        (changed(4, 6, "#"), 4, 6, "in the room"),
        (changed(2, 5, "#"), 2, 5, "in the hallway"),
        (changed(2, 5, "\x1b"), 2, 5, r"'\x1b'"),
        (changed(2, 14, "#"), 2, 14, "the end of the line"),
        (changed(4, 13, "A"), 4, 13, "no room has its door here"),
        (draw(".CBDADCA", "..B........"), 2, 4, "B is in a doorway"),
        (draw("BCBD.DCA", "A.........."), 3, 4, "empty cell below"),
        (EXAMPLE.replace("  #A", " #A"), 4, 3, "wall"),
        (EXAMPLE.replace("#A#D#C#A#", "#A#D#C#"), 4, 10, "the end of the line"),
        (EXAMPLE.split("\n", 1)[1], 1, 2, "top wall"),
        (EXAMPLE.rsplit("\n", 2)[0], 5, 1, "without its bottom wall"),
        ("#####\n#...#\n#####", 3, 2, "at least one room"),
        ("#####\n#...#", 3, 1, "without its rooms"),
        ("#####", 2, 1, "without its hallway"),
        ("BCBDADC", 1, 8, "has 7"),
        ("BCBDADCB", 1, 8, "1 of A and 3 of B"),
        ("BCBDADCX", 1, 8, "X has no room"),
        ("BCBD4DCA", 1, 5, "'4'"),
        (f"ABCD\nburrow = {EXAMPLE!r}", 3, 1, "without its hallway"),
        ("", None, None, "no burrow"),
        ("input.txt", None, None, "Path('input.txt')"),
        (23, None, None, "not int"),
        (BURROW._replace(rooms=("BA", "CD", "BC", "D")), None, None, "same depth"),
        (BURROW._replace(doors=(2, 3, 6, 8)), None, None, "walls between"),
        (BURROW._replace(doors=(2, 4, 6, 11)), None, None, "a door for each room"),
        (BURROW._replace(hallway="..........A"), 4, 10, "3 of A"),
    ],
)
def test_a_mistake_gets_its_place_and_cause(source, line, column, cause):
    error = complaint(source)
    assert (error.line, error.column) == (line, column) and cause in error.cause


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (draw("ABCD" * 9), "8 deep"),
        ("ABCD" * 9, "8 deep"),
        ("ABCD" * 100_000, "8 deep"),
        (draw("A", "." * 101, (0,)), "100 cells"),
        (draw("A" * 27, "." * 53, range(0, 53, 2)), "26 rooms"),
        (io.BytesIO(b"\n" * (5 << 20)), "4 MiB"),
        ("x\n" * 100_001, "100,000 titles"),
    ],
    ids=range(7),
)
def test_limits(source, cause):
    with pytest.raises(LimitExceeded, match=cause):
        amphipod.parse_all(source)


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
@given(st.binary() | st.text("#.ABCD \n"))
def test_any_input_gives_burrows_or_one_of_our_errors(source):
    with suppress(InputError, LimitExceeded):
        assert amphipod.parse_all(source)


def test_a_damaged_diagram_is_refused_or_is_still_a_burrow():
    random, answered = Random(1), 0
    for _ in range(3000):
        text = list(str(amphipod.parse_all(random_diagram(random, 3, 2, random.randint(0, 2)))[0]))
        for _ in range(random.randint(1, 2)):
            place = random.randrange(len(text))
            text[place : place + random.randint(0, 1)] = random.choice(["", *"#.AB \n"])
        with suppress(InputError, NoSolution):
            for solution in amphipod.solve_all("".join(text)):
                assert list(solution.positions())[-1].rooms == ("AA", "BB", "CC")
                answered += 1
    assert answered > 50


def test_too_many_burrows(monkeypatch):
    monkeypatch.setattr("unriddle.amphipod.parser.MOST_BURROWS", 2)
    with pytest.raises(LimitExceeded, match="limit of 2 burrows"):
        amphipod.parse_all("ABCD\n\n" * 3)
