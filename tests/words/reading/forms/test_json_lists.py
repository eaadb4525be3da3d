"""JSON: a `word` field or a `words` array decides, and other fields never become words."""

import json
from itertools import product

import pytest

from tests.words.support import THREE, read
from unriddle import InputError

RECORDS = [{"word": word, "pos": "noun", "kind": "thing"} for word in THREE]

SURE = {
    "null and phrases": [*RECORDS, {"word": None, "pos": "prefix"}, {"pos": "adverb"}],
    "a phrase": [*RECORDS, {"word": "ice cream", "pos": "adverb"}],
    "null first": [{"word": None, "kind": "prefix"}, *RECORDS],
    "records with arrays": [{"Word": word, "forms": ["plural"]} for word in THREE],
    "words inside records": [{"word": word, "see": [{"word": "other"}]} for word in THREE],
    "word beats the like": [{"lemma": "other", "word": word} for word in THREE],
    "wrapper": {"tags": ["basic"], "authors": ["Frank"], "words": THREE},
    "deep records": {"status": "ok", "result": {"page": 1, "items": RECORDS}},
    "deep array": {"a": {"b": {"c": [{"name": "basic", "words": THREE}]}}},
    "a count of words": {"meta": {"words": 3, "name": "basic"}, "list": THREE},
    "word of the day": {"word": "crane", "words": THREE},
    "word of the query": {"query": {"word": "crane"}, "results": RECORDS},
    "levels": [{"name": "easy", "words": THREE[:1]}, {"name": "hard", "words": THREE[1:]}],
    "records by id": {f"id{i}": record for i, record in enumerate(RECORDS)},
    "by length": {"5": THREE},
    "by letter": {word[0]: [word] for word in THREE},
    "words as keys": {"version": "one", "words": dict.fromkeys(THREE, 1)},
    "keys of records": {word: {"pos": "noun"} for word in THREE},
    "one key each": [{word: "other"} for word in THREE],
    "one array, whatever its name": {"title": "basic", "synonyms": THREE},
    "one field": [{"name": word} for word in THREE],
    "one field of words": [{"name": w, "pos": "noun", "about": "a thing"} for w in THREE],
    "deep unnamed array": {"status": "ok", "result": {"items": THREE}},
    "rows": [[word, 3] for word in THREE],
    "rows with a header": [["pos", "word"], *(["noun", word] for word in THREE)],
    "pandas": {"columns": ["word", "n"], "index": [0, 1, 2], "data": [[w, 1] for w in THREE]},
}

GUESSED = {
    "another array": {"words": THREE, "banned": ["crane"]},
    "sections": {"nouns": THREE[:2], "verbs": THREE[2:]},
    "named sections": {"easy": {"words": THREE[:2]}, "hard": {"words": THREE[2:]}},
    "a wrapped dictionary": {"version": 1, "data": dict.fromkeys(THREE, 1)},
    "nested records": [{"id": 1, "attributes": {"name": word}} for word in THREE],
    "a thesaurus": {word: {"see": ["other"]} for word in THREE},
}


@pytest.mark.parametrize("form", SURE)
def test_a_shape_that_is_sure_is_read_in_silence(form):
    assert read(json.dumps(SURE[form], indent=1)) == (THREE, "")


@pytest.mark.parametrize("form", GUESSED)
def test_a_guess_is_said_and_names_the_option(form):
    found, warning = read(json.dumps(GUESSED[form]))
    assert found == THREE
    assert "column" in warning
    assert "\n" not in warning


@pytest.mark.parametrize("value", [1, "a unit of language", ["other"], {"pos": "noun"}])
def test_word_is_a_word_among_the_keys_of_a_dictionary(value):
    keys = sorted([*map("".join, product("abcde", repeat=3)), "word", "words"])
    assert read(json.dumps(dict.fromkeys(keys, value))) == (keys, "")


@pytest.mark.parametrize("value", [True, 1, [1, 2], {"freq": 1, "pos": "noun"}])
def test_word_is_a_word_among_a_few_keys_that_have_data(value):
    assert read(json.dumps(dict.fromkeys([*THREE, "word"], value)))[0] == [*THREE, "word"]


def test_an_array_that_is_left_out_is_named():
    assert "not from 'valid'" in read(json.dumps({"words": THREE, "valid": ["crane"]}))[1]


def test_json_lines_are_records():
    assert read("\n".join(map(json.dumps, RECORDS))) == (THREE, "")
    assert read(json.dumps(RECORDS[0]))[0] == ["fjord"]


def test_column_names_a_field_at_any_depth():
    text = json.dumps({"data": [{"en": word, "de": "wort", "word": "x"} for word in THREE]})
    assert read(text, column="EN") == (THREE, "")
    sections = json.dumps({**GUESSED["sections"], "banned": ["crane"]})
    assert read(sections, column="nouns,verbs") == (THREE, "")
    assert read(json.dumps([["other", word] for word in THREE]), column=2) == (THREE, "")
    with pytest.raises(InputError, match=r"nothing is named 'fr'.*'data'"):
        read(text, column="fr")


def test_an_open_choice_of_fields_asks_for_column():
    with pytest.raises(InputError, match=r"'en', 'de'.*column"):
        read(json.dumps({"data": [{"en": word, "de": "wort"} for word in THREE]}))


def test_an_empty_array_of_words_is_not_made_up_for():
    with pytest.raises(InputError, match="empty"):
        read('{"words": [], "list": ["basic"]}')


def test_records_without_a_word_are_counted():
    found, warning = read(json.dumps([*RECORDS, {"text": "chunk"}]))
    assert (found, warning.startswith("1 of the 4 records have no 'word'")) == (THREE, True)


def test_a_small_dictionary_with_the_key_word_is_a_guess():
    found, warning = read('{"house": "casa", "word": "palabra"}')
    assert (found, "taken from" in warning) == (["palabra"], True)
