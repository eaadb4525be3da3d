"""Fixed words, banned letters and wrong arguments."""

import string

import pytest

from tests.words.support import PARKER, canonical
from unriddle import InputError, words


@pytest.mark.parametrize("engine", words.ENGINES)
def test_fixed_words_and_banned_letters(engine):
    def find(*shape, **options):
        return canonical(words.find(f"{PARKER} chunk gymps", *shape, engine=engine, **options))

    fjord, gucks, nymph, vibex, waltz = groups = [(word,) for word in PARKER.split()]
    assert find(with_words=["NYMPH"]) == find(with_words=PARKER.split()) == [(groups, "")]
    assert find(5, 4, with_words="nymph", without="x") == [([fjord, gucks, nymph, waltz], "")]
    assert find(5, 2, with_words="aeiou", letters="aeiounymphq") == [([("aeiou",), nymph], "q")]
    assert find(pangram=True, with_words=["gucks", "q"]) == [(sorted([*groups, ("q",)]), "")]
    assert find(pangram=True, letters="vibex", with_words="vibex") == [([vibex], "")]
    assert find(pangram=True, letters=string.ascii_lowercase) == []
    assert find(9, 1) == find(pangram=True, min_length=9) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": 0}, "length must be from 1 to 64"),
        ({"count": 10**30}, "count must be"),
        ({"lengths": []}, "number of lengths"),
        ({"lengths": "5,5"}, "list of whole numbers"),
        ({"lengths": range(1, 40)}, "780 letters"),
        ({"lengths": [4], "pangram": True}, "only one"),
        ({"min_length": 3}, "pangram"),
        ({"with_words": "hello"}, "repeats the letter l"),
        ({"with_words": ["fjord", "words"]}, "share the letter"),
        ({"with_words": "cat"}, "no place"),
        ({"with_words": "it's"}, "apostrophe"),
        ({"with_words": "fjord", "without": "J"}, "ruled out"),
        ({"letters": "a-9"}, "letters only"),
        ({"letters": "z-a"}, "no range"),
        ({"letters": "ab", "without": "a,b"}, "no letters"),
        ({"engine": "quantum"}, "engine must be one of"),
        ({"input_format": "xml"}, "input_format must be one of"),
        ({"limit": -1}, "limit"),
        ({"threads": 0}, "threads"),
        ({"max_seconds": -1}, "max_seconds"),
        ({"progress": True}, "progress"),
    ],
)
def test_a_wrong_question_gets_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        words.find(PARKER, **options)
