"""Lists as people have them give the clean list's answer."""

import contextlib
import gzip
import io
import json
import random
from pathlib import Path

import pytest

from tests.words.reading.forms.test_plain_text import HEADWORDS
from tests.words.reading.forms.test_source_code import PYTHON, SCRIPTS
from tests.words.support import (
    CLEAN,
    EXPECTED,
    LINES,
    rows,
    usable,
)
from unriddle import InputError, InputWarning, LimitExceeded, words

FORMS = {
    "clean": LINES,
    "dates with slashes": rows("{w},6/{n}/2021", "word,date\n"),
    "comments with commas": rows("{w} # an inlet, cold"),
    "one line with a phrase": ", ".join([*CLEAN, "ice tea"]),
    "one line with a year": " ".join([*CLEAN, "2024"]),
    "no last newline": LINES.strip(),
    "crlf": LINES.replace("\n", "\r\n"),
    "cr": LINES.replace("\n", "\r"),
    "upper": LINES.upper(),
    "title": LINES.title(),
    "repeats": LINES + LINES.upper(),
    "bom": "\ufeff" + LINES,
    "two files with boms": "\ufeff" + LINES[:12] + "\ufeff" + LINES[12:],
    "utf-16": LINES.encode("utf-16"),
    "utf-16 unmarked": LINES.encode("utf-16-be"),
    "gzip": gzip.compress(LINES.encode()),
    "spaces": rows("  {w} \t\n"),
    "one line": " ".join(CLEAN),
    "commas": ", ".join(CLEAN),
    "pairs": "\n".join(map(",".join, zip(CLEAN[::2], CLEAN[1::2], strict=True))),
    "tabbed pairs": "\n".join(map("\t".join, zip(CLEAN[::2], CLEAN[1::2], strict=True))),
    "quoted": rows('"{w}",'),
    "python": str(CLEAN),
    "bullets": rows("- {w}"),
    "numbered": rows("{n}. {w}"),
    "fenced": f"Their words:\n```text\n{LINES}```\n",
    "comments": rows("{w}  # count", "# words\n#count\n"),
    "json array": json.dumps(CLEAN),
    "json indented": json.dumps(CLEAN, indent=2),
    "json object": json.dumps(dict.fromkeys(CLEAN, 1)),
    "json definitions": json.dumps(dict.fromkeys(CLEAN, "count words")),
    "json senses": json.dumps({word: ["count words"] for word in CLEAN}),
    "json wrapped": json.dumps({"title": "count", "count": 10, "words": CLEAN}),
    "json sections": json.dumps({"answers": CLEAN[:3], "other": CLEAN[3:]}),
    "json records": json.dumps([{"count": 3, "pos": "words", "word": w} for w in CLEAN]),
    "json other records": json.dumps([{"count": 3, "name": w} for w in CLEAN]),
    "json nested": json.dumps({"count": {"total": 10}, "data": {"words": CLEAN}}),
    "json lines": rows('{{"word": "{w}", "count": {n}}}'),
    "json rows": json.dumps([[w, "words", 3] for w in CLEAN]),
    "json numbered": json.dumps({"word": dict(enumerate(CLEAN)), "count": {"0": 1}}),
    "json commented": "// count\n/* words */\n[\n// count\n" + rows('"{w}",') + "]",
    "javascript": f"export const words: string[] = {json.dumps(CLEAN)};\n",
    "assigned": f"words = {CLEAN}",
    "assigned without quotes": f"words = [{', '.join(CLEAN)}]",
    "rust": f"pub const WORDS: [&str; 10] = {json.dumps(CLEAN)};",
    "tsv": rows("{w}\t{n}"),
    "tsv header": rows("{w}\t{n}", "word\tcount\n"),
    "tsv definitions": rows("{w}\tcount the words"),
    "csv": rows("{w},{n}"),
    "csv header": rows("{w},{n}", "word,count\n"),
    "csv other header": rows("{w},{n}", "thing,count\n"),
    "csv quoted": rows('"{w}","{n},000"', '"Word","Count"\n'),
    "csv later column": rows("{n},words,{w}", "count,kind,word\n"),
    "csv of words": rows("{w},count", "word,pos\n"),
    "csv index": rows("{n},{w}", ",words\n"),
    "csv titled": rows("{w},{n}", "Their words\n\nword,count\n"),
    "csv padded title": rows("{w},{n}", "Their words,\n,\nword,count\n"),
    "semicolons": rows("{w};0,{n}", "sep=;\nwords;count\n"),
    "spaced counts": rows("{w} {n}", "word count\n"),
    "uniq -c": rows("   {n} {w}"),
    "markdown": rows("| {w} | {n} |", "| word | count |\n|---|---|\n"),
    "hunspell": rows("{w}/COUNT", "10\n\tcount words\n"),
    "hunspell notes": rows("{w}/A po:count", "11\nmy words/S\n"),
    "not words": LINES + "count's words-in-law 2count wor-ds count2 c#ount words’ wordʼs\n",
}


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_words(form, tmp_path):
    saved = FORMS[form]
    path = tmp_path / "list.txt"
    path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert usable(path) == usable(saved) == usable(io.BytesIO(path.read_bytes())) == EXPECTED


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
def test_any_iterable_of_words_will_do():
    assert usable(iter(CLEAN)) == usable(set(CLEAN)) == EXPECTED
    assert usable(["# words\n", "Fjord\n", "", "ice cream"]) == ["fjord"]
    assert usable(io.StringIO(FORMS["csv header"])) == EXPECTED


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
def test_detection_can_be_overruled(tmp_path):
    with_count = sorted([*EXPECTED, "count"])
    assert usable("count\n" + LINES, header=True) == EXPECTED
    assert usable(rows("{w},{n}", "count,words\n"), header=False) == with_count
    assert usable(rows("{w},count")) == with_count
    assert usable(rows("{w},count"), input_format="csv") == EXPECTED
    assert usable(FORMS["csv header"], input_format="words") == with_count
    assert usable("1\nfjord\n count\n", input_format="hunspell") == ["fjord"]
    with pytest.raises(InputError, match="not valid JSON"):
        usable(LINES, input_format="json")


def test_a_lone_title_is_a_header_only_in_a_file_named_as_a_table(tmp_path):
    for name in ("list.csv", "list.txt"):
        (tmp_path / name).write_text("words\n" + LINES)
    assert usable(tmp_path / "list.csv") == EXPECTED
    assert "words" in usable(tmp_path / "list.csv", header=False)
    assert "words" in usable(tmp_path / "list.txt")


def test_a_choice_among_columns_of_words_is_not_silent():
    with pytest.warns(InputWarning, match="column 1"):
        assert usable(rows("{w},count,{n}")) == EXPECTED


def test_a_choice_between_keys_and_arrays_is_not_silent():
    with pytest.warns(InputWarning, match="taken from"):
        assert usable('{"nouns": ["fjord"], "verbs": ["waltz"]}') == ["fjord", "waltz"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "empty"),
        ("\r\n# only a comment\n", "empty"),
        ([], "empty"),
        ("[]", "empty"),
        ("1 2 3", "input_format"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ('["fjord",\n "waltz"}', "line 2, column 9"),
        ('[{"name": "fjord", "kind": "inlet"}]', "several fields"),
        ("[" * 100_000, "nested"),
        ('word,count\n"fjord,1\n' + rows("{w},{n}"), "CSV"),
        ("words_alpha.txt", r"Path\('words_alpha.txt'\)"),
        (Path("no such list"), "cannot read"),
        (["fjord", 5], "must be a string"),
        (5, "expected text"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_wrong_list_gets_its_cause(source, message):
    with pytest.raises(InputError, match=message):
        words.find(source)


def test_a_flood_of_json_brackets_is_refused():
    with pytest.raises(LimitExceeded, match="lists and objects"):
        words.find("{}" * 5_000_001)


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
def test_any_bytes_give_an_answer_or_one_of_our_errors():
    rng = random.Random(1)
    texts = [*FORMS.values(), *SCRIPTS.values(), *PYTHON.values(), *HEADWORDS.values()]
    forms = [form if isinstance(form, bytes) else form.encode() for form in texts]
    answered = 0
    for _ in range(1500):
        data = bytearray(rng.choice(forms))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 30])] = rng.choices(
                b'\0\t\n\r "#(),/1:;=[\\]{|}\xcc\xe9', k=2
            )
        with contextlib.suppress(InputError):
            assert all(len(word) >= 5 for word in usable(bytes(data)))
            answered += 1
    assert answered > 150


def test_a_word_like_a_title_among_the_rows_is_a_word():
    text = "fjord\tan inlet\ngucks\tsome goo\ntoken\ta sign\nnymph\ta sprite\n"
    assert usable(text) == ["fjord", "gucks", "nymph", "token"]


def test_a_csv_file_whose_header_names_the_column(tmp_path):
    (tmp_path / "list.csv").write_text("word,french\nfjord,golfe\nwaltz,valse\n")
    assert usable(tmp_path / "list.csv") == ["fjord", "waltz"]


def test_a_python_set_keeps_its_first_and_last_words():
    assert usable("{'fjord', 'waltz'}", input_format="words") == ["fjord", "waltz"]
