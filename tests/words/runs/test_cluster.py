import json
import math
import string
from itertools import permutations

import pytest

from unriddle import InputError, LimitExceeded, words

PAIRS = list(map("".join, permutations(string.ascii_lowercase[:18], 2)))


def test_a_cluster_counts_what_threads_do(client):
    entries = words.generate(600, length=3).words
    for question in ({"length": 3, "count": 4, "with_words": "the"}, {"length": 9}):
        assert words.count(entries, client=client, **question) == words.count(entries, **question)


def test_the_command_takes_a_scheduler(cli, client):
    arguments = ("words", "-", "--pangram", "--scheduler", client.scheduler.address, "--json")
    answer = json.loads(cli(*arguments, "--count-only", stdin="\n".join(PAIRS)).out)
    assert answer["letter_sets"] == math.prod(range(1, 18, 2))
    assert "--count-only" in cli(*arguments).err


def test_what_a_cluster_cannot_do_is_refused(client):
    with pytest.raises(InputError, match="split engine"):
        words.count(PAIRS, 2, 9, client=client, engine="split")
    with pytest.raises(InputError, match="Dask client"):
        words.count(PAIRS, 2, 9, client="not a client")
    with pytest.raises(LimitExceeded, match="memory"):
        words.count(PAIRS, 2, 9, client=client, memory="1T")
