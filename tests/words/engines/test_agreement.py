"""Every engine against the reference."""

import pytest

from tests.words.support import COMPILED, canonical, random_case
from unriddle import words


@pytest.mark.shipped
@pytest.mark.parametrize(("engine", "sweeps"), [("simd", False), *((e, True) for e in COMPILED)])
def test_engines_agree_with_the_reference(engine, sweeps, monkeypatch):
    if not sweeps:
        monkeypatch.setattr("unriddle.words.engines.sweep.MOST_GROUPS", -1)
    solved = 0
    for seed in range(80):
        entries, question = random_case(seed)
        expected = list(words.find(entries, engine="reference", **question))
        assert canonical(words.find(entries, engine=engine, **question)) == canonical(expected)
        anagrams = sum(len(list(solution.expanded())) for solution in expected)
        assert words.count(entries, engine=engine, **question) == (len(expected), anagrams)
        solved += bool(expected)
    assert solved > 50


@pytest.mark.shipped
def test_simd_lists_what_scalar_does_in_buckets_of_many_blocks():
    entries = words.generate(30_000, seed=3, planted=4).words
    found = list(words.find(entries, limit=20_000))
    assert found == list(words.find(entries, limit=20_000, engine="scalar"))
    assert all(len(set("".join(g[0] for g in s.words) + s.unused)) == 26 for s in found)
