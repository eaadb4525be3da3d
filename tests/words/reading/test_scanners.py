"""The fast path gives what the general reader does, warnings and errors included, or declines."""

import random
import unicodedata
import warnings

import pytest

from tests.words.support import HAN, saved_as
from unriddle import UnriddleError, words
from unriddle.words.reading import filtering, scanners
from unriddle.words.reading.scanners import ascii, characters, chunks

AZ = "abcdefghijklmnopqrstuvwxyz"
ALPHABETS = [
    AZ,
    AZ + "äöüß",
    AZ + "ąćęłńóśźż",
    AZ + "ăâđêôơưạảấầệịộỳ",
    "abcçdefgğhıijklmnoöprsştuüvyz",
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "αβγδεζηθικλμνξοπρσσσςτυφχψωάέΐᾳ",
    "אבכךמםנןפףצץ",
    "ابتثجحأإآ\u0653\u0655\u064e\u0651",
    "".join(map(chr, range(0x10D0, 0x10F0))),
    "कखगनरतम" * 4 + "ािे्ं़",
    "கஙசஞடஒ" * 4 + "ாெேொ்ௗ",
    "กขคงจฉ" * 4 + "ัิุ่้",
    "かきくけがぎカキー" * 3 + "\u3099",
    "가나다라마각" * 5 + "\u1100\u1161\u11a8",
    "".join(map(chr, range(0x10428, 0x10440))),
    HAN + AZ,
]
TOLERATED = [*"''’-.7éÑıİIΣʰʼǅẞﬁK\u212b\u0958\u0301\u0323\u0307\u0345\u093e"]
FOREIGN = [*' \t,;|#"/:=*[\0\v\x1a\x85\xa0\xad\u200b\u2028\ufeff€', "\udcc3", "\udc80", "x" * 300]
FOREIGN += ["\udcc0\udcaf", "\udced\udca0\udc80", "\n'a'\n", "\n12\n", "\ntotal", "y" * 500]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch, team):
    monkeypatch.setattr(scanners, "_FEWEST_BYTES", 0)
    monkeypatch.setattr(chunks, "CHUNK", 5000)
    monkeypatch.setattr(ascii, "_FIRST_ROOM", 10)


def random_file(rng):
    """A list that is clean or nearly so, its file's name, and a question."""
    letters = rng.choice(ALPHABETS + [AZ] * 3)
    sizes = rng.choice([[1, 2, 3], [3, 4, 5, 5, 6, 9], [2, 5, 8, 9, 17, 26, 40]])
    case = rng.choice([str, str, str.upper, str.title])
    entries = [
        letters[0] * (rng.random() < 0.8) + "".join(rng.sample(letters, min(size, len(letters))))
        for size in rng.choices(sizes, k=rng.choice([3, 450, 900]))
    ]
    entries = [case(entry) if rng.random() < 0.7 else entry for entry in entries]
    for odd in rng.choices(TOLERATED, k=rng.choice([0, 0, 1, 20, 200])):
        at = rng.randrange(1, len(entries))
        cut = rng.randint(0, len(entries[at]))
        entries[at] = entries[at][:cut] + odd + entries[at][cut:]
    if gap := rng.choice(["", "", "", "", *" \t,;"]):
        entries = [f"{e}{gap}{rng.choice([7, 1234567, 0.25])}" for e in entries]
        titles = rng.choice([[]] * 4 + [["word", "count"], ["Lemma", "freq"], ["a", "b"]])
        entries = [gap.join(titles)] * bool(titles) + entries
    ends = rng.choice([["\n"], ["\r\n"], ["\n", "\r", "\r\n", "\n\n"]])
    text = "\ufeff" * (rng.random() < 0.2) + "".join(e + rng.choice(ends) for e in entries)
    text = text.strip() if rng.random() < 0.5 else text
    if rng.random() < 0.3:
        cut = rng.choice([rng.randrange(len(text)), len(text), 0])
        text = text[:cut] + rng.choice(FOREIGN) + text[cut:]
    some = "".join(c for c in dict.fromkeys(letters) if c.isalpha())[:30]
    question = rng.choice([{"length": rng.choice(sizes)}, {"lengths": sizes}, {"pangram": True}])
    question |= rng.choice([{}, {}, {"letters": some}, {"without": some[1:3]}])
    question |= rng.choice([{}, {}, {}, {"fold_accents": True}, {"input_format": "words"}])
    name = rng.choice(["list.txt"] * 5 + ["list.csv", "list.dic", "list.py"])
    return text.encode(errors="surrogateescape"), name, question


def outcome(source, **options):
    """All that reading a list gives, with each word as its letters and its letter set's."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            puzzle = words.Puzzle(source, **options)
        except UnriddleError as error:
            return repr(error), [str(each.message) for each in caught]
    read = puzzle._list
    letters = ("", *read.letters, *[""] * (64 - len(read.letters)), *"ςךםןףץ")
    usable = sorted(
        (
            [letters[code] for code in row if code],
            [c for i, c in enumerate(read.letters) if bits >> i & 1],
        )
        for bits, row in zip(read.words.sets.tolist(), read.words.spellings.tolist(), strict=True)
    )
    said = [str(each.message) for each in caught]
    return usable, puzzle.alphabet, read.question, repr(puzzle.reading), said


def is_scanned(seed, folder):
    """Check one random list, and say whether the fast path took it."""
    data, name, question = random_file(random.Random(seed))
    source = saved_as(name, data, folder) if seed % 3 else data
    with pytest.MonkeyPatch.context() as patch:
        declined, general = [], filtering.usable_words
        patch.setattr(filtering, "usable_words", lambda *a: declined.append(1) or general(*a))
        fast = outcome(source, threads=1 + seed % 2, **question)
        was_scanned = not declined and len(fast) > 2
        patch.setattr(scanners, "may_apply", lambda hints: False)
        assert fast == outcome(source, **question), seed
    return was_scanned


@pytest.mark.shipped
def test_the_scanners_agree_with_the_general_reader(tmp_path):
    assert sum(is_scanned(seed, tmp_path) for seed in range(150)) > 50


@pytest.mark.parametrize("line", ["{}\r\n", "{} 12\n", "{}\t0.5\n"])
@pytest.mark.parametrize("word", ["Bank", "Grün", "ΛΑΌΣ", "ałus", "किला", "ქალი", "𐐨𐐩𐐪𐐫"])
def test_a_clean_list_never_needs_the_general_reader(word, line, monkeypatch):
    monkeypatch.delattr(filtering, "usable_words")
    text = "\ufeff" + "".join(map(line.format, [word, word + "'s", word * 2, word[0]])) * 3000
    puzzle = words.Puzzle(text, 4, 1)
    assert puzzle.reading[1:] == (12_000, {"an apostrophe": 3000}, 3000)
    assert next(puzzle.solutions()).words == ((word.lower(),),)


def test_a_final_form_is_kept_if_the_word_has_it_anywhere(monkeypatch):
    monkeypatch.delattr(filtering, "usable_words")
    assert [s.words for s in words.find("λαοσ\nΛΑΟΣ\nλαοσ\n", 4, 1)] == [(("λαος",),)]


def test_unicode_composes_only_within_a_block():
    """The scanners' tables rely on this, outside the accents and jamo, which Python reads."""
    for code in range(0x20000):
        parts = unicodedata.decomposition(chr(code)).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.is_normalized("NFC", chr(code)):
            first, second = (int(part, 16) for part in parts)
            is_left = second in characters._ACCENTS or second in characters._JAMO
            assert is_left or code >> 8 == first >> 8 == second >> 8
