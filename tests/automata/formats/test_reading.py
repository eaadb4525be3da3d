"""Pattern files as they are really saved."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.automata.patterns import GLIDER, GLIDER_RLE
from unriddle import InputError, InputWarning, LimitExceeded, UnriddleError, automata
from unriddle.automata import parse
from unriddle.automata.formats import run_lengths


@pytest.mark.parametrize(
    "source",
    [
        GLIDER_RLE,
        "#N Glider\r\n#C x = 9, a comment\r\n" + GLIDER_RLE.replace("\n", "\r\n"),
        "My glider\n\n" + GLIDER_RLE + "Thanks, 2o!",
        "x=3,y=3\nbo$2bo$3o",
        "x = 3, y = 3, h = 0, v = 0, rule = B3/23,\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23, skip = 4; author = J. Conway\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 (Life)\nbx$2bx$3x!",
        "bx$2bx$3x!",
        "box\n" + GLIDER_RLE,
        "#P 5 5\n#R 7 -7\n" + GLIDER_RLE,
        "x = 3, y = 3\n.o.\n..o\nooo",
        "x = 3, y = 3\n.o\n..o\nooo!",
        "x = 0, y = 0\n!Name: Glider\n.O.\n..O\nOOO",
        "x = 3, y = 3\n.#.\n..#\n###",
        "x = 3, y = 3\n010\n001\n111",
        ".#.\n..#\n###\n\n",
        " #\n  #\n###",
        "Glider #1\n=========\n.#.\n..#\n###",
        "########\n# Glider\n#\n.#.\n..#\n# a remark\n###",
        ".X.\n..X\nXXX",
        "Glider\n.x\n..x\nxxx",
        "010\n001\n111",
        '"0";"1.0";"0"\n0.00e+00 0 1.00e+00\n1.0 1.0 1.0',
        "0,1,0\n,,\n0,0,1\n1E0,1e+00,1.0E+00\n,,",
        "Glider 1\n0 1 0\n0 0 1\n1 1 1",
        "a,b,c\r\n0,1,0\r\n0,0,1\r\n1,1,1\r\n",
        "#Life 1.05\n#D Glider\n#N\n#P 0 0\n.*\n\n..*\n#P\n***",
        "My glider\n*********\n#Life 1.05\n#P 0 2\n***\n#P 1 0\n*\n.*\n#P 1 2\n*",
        "My glider\n#P 0 0\n.*.\n..*\n***",
        "#P 0 0\n *\n  *\n***",
        "#P 0 0\nGlider\n.O.\n..O\nOOO",
        "#D Glider\n#N\n.*\n..*\n***",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n1 0",
        "Glider\n#Life 1.06\n\n2\t2\n 1, 2\n+0 2\n#D a remark\n2 1\n1 0",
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
        ":glider: The smallest spaceship.\n\t.*.\n\t..*\n\t***",
        ",1,\n,,1\n1,1,1",
        'Glider,,\n"","1",""\n, , 1.0\n1,1,1',
        "Glider\n\t1\t\n\t\t1\n1\t1\t1",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        "#Life 1.05\n#P 0 0\n.*\n#p 2 1\n*\n#p 0 2\n***",
        ".#.\n..#\n###\n# a comment\n#",
    ],
    ids=lambda _: "",
)
@pytest.mark.filterwarnings("error")
def test_forms_of_a_glider(source):
    stepper = parse(source)
    assert (stepper.rule, stepper.edges, stepper.origin) == ("B3/S23", "unbounded", (0, 0))
    assert np.array_equal(stepper.cells, GLIDER)


def test_blank_rows_and_counts_broken_across_lines():
    assert parse("O\n\nO").shape == (3, 1)
    assert parse("x = 1, y = 1\no1\n2$4\n00o!").shape == (13, 400)


def test_a_count_may_straddle_two_blocks_of_text():
    for padding in range(run_lengths._BLOCK_BYTES - 20, run_lengths._BLOCK_BYTES):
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
    with pytest.warns(InputWarning, match="centred"):
        assert parse("x = 1, y = 1, rule = B3/S23:p3\nbo$2bo$3o!").population == 5
    assert parse("x = 99, y = 1, rule = B3/S23:p3\nbo$2bo$3o!").population == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 3\nbo$\n2bz!", "line 3, column 3: 'z' is not RLE"),
        ("x = 3, y = 3\nbo$2B!", "line 2, column 5: 'B' is a state"),
        ("x = 3, y = 3\nbo$12", "cut short"),
        ("x = 3, y = three\no!", "line 1, column 1: a header"),
        ("x = 3, y = 3, rul = B2/S\no!", "line 1, column 15"),
        ("x = 3, y = 3, rule = B3/S23:K4*,4\no!", "Klein bottle"),
        ("x = 3, y = 3, rule = B3/S23:T4+1,4\no!", "shifted torus"),
        ("x = 3, y = 3, rule = B3/S23:T0,4\no!", "infinite tube"),
        ("x = 3, y = 3, rule = B3/S23:P2,2\n3o!", "does not fit"),
        (".O.\n.X.\n", "line 2, column 2"),
        ("###\n.O.\n...", "line 1, column 1: '#'"),
        (".#.\n#.x\n###", "line 2, column 3: 'x'"),
        (".#.\n#x#\n###", "line 2, column 2: 'x'"),
        ("#..q\n.#\n###", "line 1, column 4: 'q'"),
        ("bo$zz$\n3o!", "line 1"),
        ("x = 3, y = 3\nbo$\n2pA!", "line 3, column 2: 'p' is a state"),
        ("x = 3, y = 3\nbo\n2bo\n3o!", r"line 2: .* \$ ends each row"),
        ("x = 0, y = 0\nbob\nbbo\nooo!", r"line 2: .* \$ ends each row"),
        ("012\n345\n678", "line 1, column 3: '2' is not a cell: in a grid of digits"),
        ("1234567890123456789", "in a grid of digits"),
        ("01l\n001\n111", "line 1, column 3: 'l'"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1, column 1: 'N'"),
        ("010\n01\n111", "line 2: this row has 2 cells"),
        ("1 10 1\n0 11 0", "line 1: .* each cell is one 0 or 1"),
        ("0 0\n0 1\n1 1", "coordinates or rows"),
        ("#Life 1.06\n0 0\n1", "line 3: a place is two whole numbers"),
        ("0 0 0\n4 5\n5 6", "line 1: a place"),
        ("p4\nbo$2bo$3o!\n1 2", "line 1"),
        ("#Life 1.05\n#.#\n###", "line 2, column 1: '#'"),
        ("#P 0\n**", "line 1: a place"),
        ("#P 0 0\n*x*", "line 2, column 2: 'x'"),
        ("**\n#P 5 5\n**", "line 1: this row has no #P"),
        ("#Life 1.05\n#R WireWorld\n#P 0 0\n*", "rule table"),
        ("#Life 1.05\n#R 23/3:P4,4\n#P 1 1\n***", "does not fit"),
        (". O .\n. . O\nO O O", "line 1, column 2: a space"),
        ("O O\n.O.", "line 1, column 2: a space"),
        ("OXX\n.OO\n.O.", "line 1, column 2: 'X'"),
        ("0 0\n  O\nOOO", "line 1, column 1: '0'"),
        (".O.\n..O\nOOO\n\n100", "line 5, column 1: '1'"),
        (".O.\n..O\n000", "line 3, column 1: '0'"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "line 1, column 1: '#'"),
        (".0.\n..0\n000", "line 1, column 2: '0'"),
        (".O.\n..O\n1,,1", "line 3, column 1: '1'"),
        ('["0 1 0", "0 0 1", "1 1 1"]', "a line of its own"),
        ("---\n..O\nOOO", "line 1, column 1: '-'"),
        ("XXX\n.OO\n.O.", "line 1, column 1: 'X'"),
        ("!Name\nOwl\n.O.\n..O", "line 2, column 2: .* start it with '!'"),
        (".O.\n!a remark\n\n.x.", "line 4, column 2"),
        ("x = 1, y = 1\n" + "2bo$\n" * 9000 + "2bz", "line 9002, column 3"),
        ("!Rule: B" + "3" * 1000 + "/S\nO", "over 1000 characters"),
        ("#MCell 4.20\n#L 3A", "MCell"),
        ("-- a gun\nlocal g = golly()", "Golly script"),
        ("PK\x03\x04", "zip archive"),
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
        "#Life 1.06\n0 0\n999999999999 0",
        "#C\n" * 100_001 + GLIDER_RLE,
        f"#CXRLE Pos=1,{'9' * 5000}\n" + GLIDER_RLE,
    ],
    ids=lambda _: "",
)
def test_a_small_file_cannot_ask_for_a_huge_grid(text):
    with pytest.raises(LimitExceeded):
        parse(text)


@pytest.mark.parametrize(
    ("sizes", "first_loss"),
    [
        ((3, 3), 33),
        ((7, 7), 41),
        ((1, 1), 29),
        ((19, 19), 65),
        ((0, 0), 69),
        ((3, 0), 69),
        ((21, 3), 69),
        ((-1, -1), 69),
    ],
)
def test_a_glider_meets_the_edge_when_it_does_in_bgolly(sizes, first_loss):
    stepper = parse("x = {}, y = {}, rule = B3/S23:P20,20\nbo$2bo$3o!".format(*sizes))
    assert (stepper.step(first_loss - 1).population, stepper.step().population) == (5, 4)


def test_rows_that_fill_a_bounded_grid_stay_where_they_are():
    assert automata.render(parse("##..\n....\n....", "B3/S23:P4,3")) == "OO..\n....\n...."
    assert automata.render(parse("##..\n....", "B3/S23:P4,3")) == "....\n.OO.\n...."


def test_blocks_and_coordinates_keep_their_places():
    assert parse("#P -70 5\n**\n#P 300 -2\n.*").origin == (-2, -70)
    assert parse("#Life 1.06\n7000000000 -3").origin == (-3, 7_000_000_000)
    torus = parse("#R 23/3:T6,4\n#P -3 1\n*")
    assert np.argwhere(torus.cells).tolist() == [[3, 0]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "rule = B36/S23\nx = 2, y = 1\n2o!",
        "Rule: 23/36\n2o!",
        "B36/S23\nx = 2, y = 1\n2o!",
        "#R 23/36\nx = 2, y = 1\n2o!",
        "x = 2, y = 1\nrule = B36/S23\n2o!",
        "x = 2, y = 2\no$\n#r B36/S23\no!",
        "x = 2, y = 1, colour = red, rule = B36/23\n2o!\nrule = B2/S",
        "rule = B36/S23 (HighLife)\n2o!",
        "#Life 1.05\n#R 23/36 HighLife\n**",
        "#Rules of thumb\n#R23/36\n**",
        "rule b36s23\n.#\n##",
        "OO\n!Rule: B36/S23",
        "#D HighLife\n#R 23/36\n#P 0 0\n**",
        "rule = B36/S23\n#Life 1.06\n0 0",
    ],
)
def test_a_rule_counts_wherever_it_is_stated(text):
    assert parse(text).rule == "B36/S23"
    assert parse(text, "B3/S23").rule == "B3/S23"


@pytest.mark.parametrize(
    ("text", "remark", "population"),
    [
        ("x = 3, y = 3\nbo$2b", "cut short", 1),
        ("x = 3, y = 3\nbo$2bo$", "cut short", 2),
        ("x = 3, y = 3\nbo$2bo$o", "cut short", 3),
        ("x = 3, y = 3\n", "cut short", 0),
        ("bo$2bo", "cut short", 2),
        ("x = 3, y = 3\n.O.\n..O", "cut short", 2),
        (GLIDER_RLE + "x = 1, y = 1\no!", "more than one pattern", 5),
        ("#C Runs in B36/S23.\nx = 1, y = 1\no!", "line 1 has the rule B36/S23, .* as B3/S23", 1),
        ("rule = B2/S\n" + GLIDER_RLE, "line 1 has the rule B2/S", 5),
        ("#C Rule: HighLife\nx = 1, y = 1\no!", "line 1 has the rule HighLife", 1),
        ("x = 1, y = 1\no!\nrule = B36/S23", "a rule after the '!'", 1),
        ("4 5\n5 6\n-3 7", "Life 1.06", 3),
        ("x,y\n4,5\n5,6", "the column and the row", 2),
        ("1\n2o!", "read as a count", 12),
        ("#####\n.#.\n..#\n###", "read as a row", 10),
        ("# A boat\n##\n#.#\n.#", "read as a row", 5),
    ],
)
def test_a_doubtful_reading_is_mentioned(text, remark, population):
    with pytest.warns(InputWarning, match=remark) as heard:
        stepper = parse(text)
    assert (stepper.population, stepper.rule, len(heard)) == (population, "B3/S23", 1)


@pytest.mark.filterwarnings("error")
def test_lines_of_one_row_under_a_header_stay_one_row():
    assert parse("x = 6, y = 1\nooo\nooo!").shape == (1, 6)
    assert parse("x = 2, y = 2\noo\noo").shape == (2, 2)
    assert parse("# A block\n##\n##").shape == (2, 2)


@pytest.mark.filterwarnings("error")
def test_a_named_encoding():
    text = "#O Иван\n" + GLIDER_RLE
    for encoding in ("cp1251", "utf-16-be"):
        assert "#O Иван" in automata.render(parse(text.encode(encoding), encoding=encoding), "rle")


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
@given(
    st.sampled_from(
        [b"", b"x = 3, y = 3\n", b"x=0,y=0,rule=B3/S23:T9,9\n", b"x=1,y=1,rule=", b"#P"]
    ),
    st.binary() | st.text("bo$!0129.O#*x-\n :TP,").map(str.encode),
)
def test_any_bytes_give_a_pattern_or_our_error(header, body):
    try:
        stepper = parse(header + body, memory="20M")
    except UnriddleError:
        return
    assert parse(stepper.to_rle()).population == stepper.population


@pytest.mark.parametrize("rule", ["B2-a/S12", "B2/S34H", "B2/S/C3", "S12/B2-a"])
def test_a_rule_of_any_family_may_stand_alone_or_be_mentioned(rule):
    wanted = parse("OO", rule).rule
    assert parse(f"{rule}\n.O\nO.").rule == parse(f"{rule}\nx = 2, y = 1\n2o!").rule == wanted
    with pytest.warns(InputWarning, match=f"has the rule {rule},"):
        parse(f"#C A ship in {rule}, found in 2002\nx = 2, y = 1\n2o!")


def test_blocks_may_lie_at_any_distance():
    stepper = parse(f"#Life 1.05\n#P {2**70} {-(2**70)}\n.*\n..*\n***", engine="hashlife")
    assert (stepper.population, stepper.origin) == (5, (-(2**70), 2**70))


def test_a_faulty_row_of_a_spreadsheet_is_not_a_title():
    with pytest.raises(InputError, match=r"line 1: .* each of the others is 1"):
        parse(",NaN,\n,,1\n1,1,1")
