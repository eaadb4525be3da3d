import json

import pytest

from unriddle import InputError, InputWarning, words
from unriddle.words.runs.counting import BranchCounter

ENTRIES = words.generate(1500, length=3, seed=1).words
QUESTION = {"length": 3, "count": 6}


@pytest.fixture(scope="module")
def expected():
    return words.count(ENTRIES, **QUESTION)


@pytest.fixture
def counted(monkeypatch):
    """The branches that were counted here."""
    seen, count_all = [], BranchCounter.count_all
    monkeypatch.setattr(
        BranchCounter,
        "count_all",
        lambda self, branches, *rest: seen.extend(branches) or count_all(self, branches, *rest),
    )
    return seen


def test_an_interrupted_count_goes_on(tmp_path, expected, counted):
    def interrupt(progress):
        if len(list(tmp_path.iterdir())) >= 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        words.count(ENTRIES, **QUESTION, checkpoint=tmp_path, progress=interrupt, threads=1)
    branches, kept = len(counted), len(list(tmp_path.iterdir()))
    counted.clear()
    assert words.count(ENTRIES[::-1], **QUESTION, checkpoint=tmp_path, engine="scalar") == expected
    assert len(counted) == branches - kept


def test_a_damaged_branch_is_counted_again(tmp_path, expected, counted):
    words.count(ENTRIES, **QUESTION, checkpoint=tmp_path)
    damaged = min(tmp_path.iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-4])
    counted.clear()
    with pytest.warns(InputWarning, match=damaged.name):
        assert words.count(ENTRIES, **QUESTION, checkpoint=tmp_path) == expected
    assert len(counted) == 1


@pytest.mark.parametrize(
    ("entries", "change"),
    [
        (ENTRIES, {"count": 5}),
        (ENTRIES, {"without": "e"}),
        ([*ENTRIES, *(w[::-1] for w in ENTRIES)], {}),
    ],
    ids=["count", "letters", "anagrams"],
)
def test_another_question_takes_nothing(tmp_path, entries, change):
    words.count(ENTRIES, **QUESTION, checkpoint=tmp_path)
    with pytest.warns(InputWarning, match="another job"):
        count = words.count(entries, **QUESTION | change, checkpoint=tmp_path)
    assert count == words.count(entries, **QUESTION | change)


def test_threads_take_up_a_clusters_checkpoints(cli, client, tmp_path, expected, counted):
    words.count(ENTRIES, **QUESTION, checkpoint=tmp_path, client=client)
    counted.clear()
    arguments = ("words", "-", "--length", "3", "--count", "6", "--checkpoint", str(tmp_path))
    answer = json.loads(cli(*arguments, "--count-only", "--json", stdin="\n".join(ENTRIES)).out)
    assert (answer["letter_sets"], counted) == (expected.letter_sets, [])
    assert "--count-only" in cli(*arguments).err


def test_a_plain_engine_has_no_checkpoints(tmp_path):
    with pytest.raises(InputError, match="cannot use checkpoints"):
        words.count(ENTRIES, **QUESTION, checkpoint=tmp_path, engine="reference")
