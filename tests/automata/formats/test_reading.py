"""Pattern files as they are really saved."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.automata.patterns import GLIDER, GLIDER_RLE, state
from unriddle import InputError, LimitExceeded, UnriddleError, automata
from unriddle.automata import Stepper, parse, soup
from unriddle.automata.formats import rle


@pytest.mark.parametrize(
    "source",
    [
        GLIDER_RLE,
        "#N Glider\r\n#C x = 9, a comment\r\n" + GLIDER_RLE.replace("\n", "\r\n"),
        "My glider\n\n" + GLIDER_RLE + "Thanks, 2o!",
        "x=3,y=3\nbo$2bo$3o",
        "X = 1, Y = 900, Rule = 23/3\nb\no$2\nbo\n#C a remark\n$ 3o$$! 5o",
        "x = 0, y = 0, rule = b3s23\n.A$2.A$3A!",
        "bo$2bo$3o!",
        "Glider\nbo$2bo$3o!",
        "1970\n" + GLIDER_RLE,
        "#####\n# Glider\n#\n.O.\n# a remark\n..O\nOOO",
        "Fox\n.O.\n..O\nOOO",
        "Zoo\n.O.\n..O\nOOO",
        "1970\n.O.\n..O\nOOO",
        "Fox\nbo$2bo$3o!",
        "p4\n======\n.O.\n..O\nOOO",
        "\n" * 200_000 + GLIDER_RLE,
        "Two\n.O.\n..O\nOOO",
        " O\n  O\nOOO",
        gzip.compress(GLIDER_RLE.encode("utf-16"), mtime=0),
        "```\n" + GLIDER_RLE + "```",
        "!Name: Glider\n!\n.O\n..O\nOOO\n",
        "Glider\n\n.*.\n..*\n***",
    ],
    ids=lambda _: "",
)
def test_forms_of_a_glider(source):
    stepper = parse(source)
    assert (stepper.rule, stepper.edges, stepper.origin) == ("B3/S23", "unbounded", (0, 0))
    assert np.array_equal(stepper.cells, GLIDER)


def test_blank_rows_and_counts_broken_across_lines():
    assert parse("O\n\nO").shape == (3, 1)
    assert parse("x = 1, y = 1\no1\n2$4\n00o!").shape == (13, 400)


def test_a_count_may_straddle_two_blocks_of_text():
    for padding in range(rle._BLOCK_BYTES - 20, rle._BLOCK_BYTES):
        assert parse(f"x=1,y=1\n{' ' * padding}o123$4567o!").shape == (124, 4567)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_long_file_keeps_its_line_numbers(end):
    text = "x = 0, y = 0\n" + "bo$\n" * 30_000
    assert parse((text + "o!").replace("\n", end)).population == 30_001
    with pytest.raises(InputError, match=r"line 30002, column 2: .* cut short"):
        parse((text + "o2").replace("\n", end))


def test_position_generation_and_rule():
    stepper = parse("#CXRLE Pos=-7,5000000000 Gen=40\n" + GLIDER_RLE).step(4)
    assert (stepper.origin, stepper.generation) == ((5_000_000_001, -6), 44)
    assert parse("#r 0123/0\nx = 1, y = 1\no!", "B3/S23").rule == "B3/S23"
    with pytest.raises(InputError, match="B0/S0123"):
        parse("#r 0123/0\nx = 1, y = 1\no!")


def test_bounded_grids_are_centred_as_in_golly():
    stepper = parse(GLIDER_RLE.replace("S23", "S23:T8,5"), "23/3")
    assert (stepper.edges, stepper.origin, stepper.shape) == ("wrap", (-2, -4), (5, 8))
    assert np.array_equal(stepper.window((-1, -1), (3, 3)), GLIDER)
    assert parse("x = 99, y = 1, rule = B3/S23:p3\nbo$2bo$3o!").population == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 3\nbo$\n2bz!", "line 3, column 3: 'z' is not RLE"),
        ("x = 3, y = 3\nbo$2B!", "line 2, column 5: 'B' is a state"),
        ("x = 3, y = 3\nbo$12", "cut short"),
        ("x = 3, y = three\no!", "line 1, column 1: a header"),
        ("x = 3, y = 3, rul = B2/S\no!", "line 1, column 15"),
        ("x = 3, y = 3, rule = 345/3/6\n2B!", "Generations"),
        ("x = 3, y = 3, rule = B3/S23:K4*,4\no!", "Klein bottle"),
        ("x = 3, y = 3, rule = B3/S23:T4+1,4\no!", "shifted torus"),
        ("x = 3, y = 3, rule = B3/S23:T0,4\no!", "infinite tube"),
        ("x = 3, y = 3, rule = B3/S23:P2,2\n3o!", "does not fit"),
        (".O.\n.X.\n", "line 2, column 2"),
        ("...\n###\n...", "line 2, column 1: '#'"),
        ("###\n...\n...", "line 1, column 1: '#'"),
        (". O .\n. . O\nO O O", "line 1, column 2: a space"),
        ("O O\n.O.", "line 1, column 2: a space"),
        ("OXX\n.OO\n.O.", "line 1, column 2: 'X'"),
        ("bo$xx$\n3o!", "line "),
        ("rule = B36/S23\no$3o!", "line "),
        ("0 0\n  O\nOOO", "line 1, column 1: '0'"),
        ("---\n..O\nOOO", "line 1, column 1: '-'"),
        ("XXX\n.OO\n.O.", "line 1, column 1: 'X'"),
        ("!Name\nOwl\n.O.\n..O", "line 2, column 2: .* start it with '!'"),
        (".O.\n!a remark\n\n.x.", "line 4, column 2"),
        ("x = 1, y = 1\n" + "2bo$\n" * 9000 + "2bz", "line 9002, column 3"),
        ("!Rule: B" + "3" * 1000 + "/S\nO", "over 1000 characters"),
        ("[M2] (golly 2.0)\n", "macrocell"),
        ("#C only a comment", "no pattern"),
        ("", "empty"),
        ("glider.rle", "Path"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3, rule = B3/S23:T99999999,99999999\no!",
        "x = 2000000000, y = 2000000000\no!",
        "x = 1, y = 1\n99999999999999999999999o!",
        "x = 1, y = 1\n" + "99999999o$" * 100_000,
        "x = 1, y = 1\n99999999b2b$o!",
        "x = 1, y = 1\n99999999$99999999$o!",
        "#C\n" * 100_001 + GLIDER_RLE,
        f"#CXRLE Pos=1,{'9' * 5000}\n" + GLIDER_RLE,
    ],
    ids=lambda _: "",
)
def test_a_small_file_cannot_ask_for_a_huge_grid(text):
    with pytest.raises(LimitExceeded):
        parse(text)


@pytest.mark.parametrize("edges", automata.EDGES)
@pytest.mark.parametrize("density", [0, 0.02, 0.5, 1])
def test_rle_reads_back(edges, density):
    stepper = Stepper(soup(201, 450, density=density), edges=edges).step(3 if density == 0.5 else 0)
    text = stepper.to_rle()
    assert max(map(len, text.splitlines())) <= 70
    twin = parse(text)
    assert (twin.to_rle(), state(twin)[1:]) == (text, state(stepper)[1:])


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
@given(
    st.sampled_from([b"", b"x = 3, y = 3\n", b"x=0,y=0,rule=B3/S23:T9,9\n", b"x=1,y=1,rule="]),
    st.binary() | st.text("bo$!0129.O#\n :TP,").map(str.encode),
)
def test_any_bytes_give_a_pattern_or_our_error(header, body):
    try:
        stepper = parse(header + body, memory="20M")
    except UnriddleError:
        return
    assert parse(stepper.to_rle()).population == stepper.population
