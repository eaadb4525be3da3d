"""Rules: their spellings, and the gates that they become."""

import random
from itertools import product

import pytest

from unriddle import InputError
from unriddle.automata.rules import Rule, adders, circuits
from unriddle.automata.rules.spellings import parse_rule


@pytest.mark.parametrize(
    "text",
    [
        "B3/S23",
        "b3s23",
        "23/3",
        "S23/B3",
        " b3 / s32 ",
        "Life",
        "B3/23",
        "3/S23",
        "23/B3",
        "S23/3",
        "B3-S23",
    ],
)
def test_spellings(text):
    assert str(parse_rule(text)) == "B3/S23"


def test_empty_halves_and_von_neumann():
    assert parse_rule("/2") == parse_rule("B2") == parse_rule("B2/S") == Rule((2,), ())
    assert str(parse_rule("013/2v")) == "B2/S013V"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("345/3/1", "2 to 256"),
        ("B2/S/C257", "2 to 256"),
        ("B2z/S12", "has 2z, but here 2 takes the letters a, c, e, i, k, n"),
        ("B2a/S12V", "no letters"),
        ("B2-/S12x", "not a B/S rule"),
        ("B7/S34H", "only 6"),
        ("MAPAAAAAAAA", "needs 86, 22 or 6"),
        ("B4/S345L", "triangular"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("LifeSuper", "Super"),
        ("WireWorld", "rule table"),
        ("B9/S23", "only 8"),
        ("B5/S2V", "only 4"),
        ("B3/S23:T8,8", "topology"),
        ("23", "not a B/S rule"),
        ("", "not a B/S rule"),
        (3, "string"),
    ],
)
def test_other_rules_are_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_rule(text)


def counts_of_every_neighbourhood(neighbours):
    """Each 3×3 block, with its middle cell's count from the engines' helpers on plain words."""
    sums = adders.ROW_SUMS[neighbours]
    for block in product((0, 1), repeat=9):
        rows = [sums(*block[i : i + 3]) for i in (0, 3, 6)]
        yield block, adders.total(rows[0][1], rows[1][0][1], rows[2][1])


@pytest.mark.parametrize(
    ("neighbours", "places"), [(8, (0, 1, 2, 3, 5, 6, 7, 8)), (4, (1, 3, 5, 7))]
)
def test_random_rules_on_every_neighbourhood(neighbours, places):
    rng, cases = random.Random(1), list(counts_of_every_neighbourhood(neighbours))
    for chance in [0, 1] + [0.5] * 10:
        halves = (tuple(n for n in range(neighbours + 1) if rng.random() < chance) for _ in "BS")
        rule = Rule(*halves, neighbours)
        fate = adders.next_state(rule)
        for block, count in cases:
            wanted = sum(block[i] for i in places) in rule[block[4]]
            assert fate(block[4], count) & 1 == wanted


def test_thresholds():
    for block, count in counts_of_every_neighbourhood(8):
        for bound in range(10):
            assert adders.at_least(count, bound) & 1 == (sum(block) - block[4] >= bound)


@pytest.mark.parametrize(("rule", "gates"), [("B3/S23", 4), ("B0/S0123", 6), ("B3678/S34678", 8)])
def test_circuits_stay_small(rule, gates):
    assert sum(map(circuits.expression(parse_rule(rule)).count, "&|^")) <= gates
