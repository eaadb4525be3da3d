"""Short forms as people type them: by rows or by rooms, with labels, remarks and typos."""

import warnings
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.amphipod.burrows import EXAMPLE
from unriddle import InputError, InputWarning, LimitExceeded, amphipod

pytestmark = pytest.mark.filterwarnings("error::unriddle.InputWarning")

ROOMS = ("BA", "CD", "BC", "DA")
UNFOLDED = ("BDDA", "CCBD", "BBAC", "DACA")
OTHER, OTHER_ROOMS = "BDCACABD", ("BC", "DA", "CB", "AD")

SPELLINGS = [
    "BCBDADCA",
    "bcbdadca",
    "BCBD ADCA",
    "B,C,B,D,A,D,C,A",
    "B C B D / A D C A",
    "[[B, C, B, D], [A, D, C, A]]",
    "BA,CD,BC,DA",
    "ba cd bc da",
    "BA, CD,BC ,DA",
    "BA|CD|BC|DA",
    "BA\tCD\tBC\tDA",
    "BA_CD_BC_DA",
    "B A  C D  B C  D A",
    "B-A, C-D, B-C, D-A",
    "(B,A),(C,D),(B,C),(D,A)",
    '["BA", "CD", "BC", "DA"]',
    "“BA”, “CD”, “BC”, “DA”",
]
SETTINGS = [
    "{}",
    "{} # example",
    "C# run: {}",
    "input # 2: {}",
    "{}#x",
    "{} # was BDCACABD",
    "{} // was BDCACABD",
    "{} ## the example ##",
    "{} ; from the puzzle",
    "{} (the example)",
    "{} -> 12521",
    "{} 12521",
    "{}.",
    "example: {}",
    "A: {}",
    "Part 1: {} = 12521",
    "1. {}",
    "2) {}",
    "#3 {}",
    "- {}",
    "**{}**",
    "rooms = {}",
    "alice,{},12521",
    "| Jörg | {} | 12521 |",
    "my input is {} today",
]


def rooms(text):
    return [burrow.rooms for burrow in amphipod.parse_all(text)]


@pytest.mark.parametrize("setting", SETTINGS)
def test_each_spelling_in_a_setting(setting):
    for spelling in SPELLINGS:
        line = setting.format(spelling)
        assert rooms(f"{line}\n{OTHER}") == [ROOMS, OTHER_ROOMS], line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BCBD DCBA DBAC ADCA", [UNFOLDED]),
        ("BDDA,CCBD,BBAC,DACA", [UNFOLDED]),
        ("BAC,CDA,BCD,DAB", [("BAC", "CDA", "BCD", "DAB")]),
        ("BCBD ADCA CADB", [("BAC", "CDA", "BCD", "DAB")]),
        ("ABCD BADC CDAB DCBA", [("ABCD", "BADC", "CDAB", "DCBA")]),  # the same either way
        ("BA CD", [tuple("BACD")]),
        ("easy BACD", [tuple("BACD")]),
        ("sorted: ABCD", [tuple("ABCD")]),
        ("BCBDADCA a hard one", [ROOMS]),
        (f"BCBDADCA versus {OTHER}", [ROOMS, OTHER_ROOMS]),
        (f"mine: {OTHER}\n{EXAMPLE}mine: {OTHER}", [OTHER_ROOMS, ROOMS, OTHER_ROOMS]),
        (f"BCBDADCA # example\n{EXAMPLE}", [ROOMS, ROOMS]),
    ],
)
def test_depths_and_neighbours(text, expected):
    assert rooms(text) == expected


@pytest.mark.parametrize(
    "title",
    [
        f"# {OTHER}",
        f"// {OTHER}",
        "ABCD is the goal",
        "Rooms: A, B, C, D",
        "Sort them into rooms A, B, C, D",
        "Part two inserts DCBA and DBAC",
        "Costs: A=1, B=10, C=100, D=1000",
        "A bad day: now add back the missing data",
    ],
)
def test_a_title_is_no_burrow(title):
    assert rooms(f"{title}\nBCBDADCA") == rooms(f"{title}\n{EXAMPLE}") == [ROOMS]


@pytest.mark.parametrize("text", ["BCB DAD CA", "BC,BDAD,CA", f"BCBDADCA {OTHER}", "BCDA " * 4])
def test_groups_that_tell_nothing_are_read_as_rows_with_a_warning(text):
    with pytest.warns(InputWarning, match="line 1: .* row by row"):
        assert rooms(text) == rooms("".join(filter(str.isalpha, text)))


def test_rows_on_lines_of_their_own_get_a_warning():
    with pytest.warns(InputWarning, match="lines 1 and 2 are read as separate burrows"):
        assert len(rooms("BADC\nCDAB")) == 2


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("BA,CD,BX,DA", 8, "X has no room"),
        ("BA,CD,BC,DB", 11, "3 of B"),
        ("mine: BCBDADC # short", 14, "has 7"),
        ("mine BCBDADCX", 13, "X has no room"),
        ("easy: BACC", 10, "2 of C"),
        ("mine: ba,cd,bx,da", 14, "X has no room"),
        ("BADC DCBX", 9, "X has no room"),
        ("B,C,B,D,A,D,C,A,X,B,C,D", 17, "X has no room"),
        ("A: BA, B: CD, C: BC, D: DA", 2, "':'"),
    ],
)
def test_a_typo_is_never_taken_for_a_title_or_a_remark(line, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        rooms(f"{OTHER}\n{line}")
    assert (caught.value.line, caught.value.column) == (2, column)


@given(st.text("ABCDabcdXß1 ,.:#/(\n", max_size=40))
def test_any_line_gives_burrows_or_one_of_our_errors(text):
    with suppress(InputError, LimitExceeded), warnings.catch_warnings(action="ignore"):
        assert rooms(text)
