"""Every engine against the reference, and the reference against brute force."""

import math
import os
import random
import string
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice, permutations

import pytest

from unriddle import InputError, words
from unriddle.words import lines, listing, memo, walker

COMPILED = [engine for engine in words.ENGINES if engine != "reference"]
HAN = "".join(chr(0x4E00 + i) for i in range(64))
PARKER = "fjord gucks nymph vibex waltz"


def canonical(solutions):
    return sorted((sorted(solution.words), solution.unused) for solution in solutions)


def random_list(rng, letters, size, lengths):
    return ["".join(rng.sample(letters, rng.choice(lengths))) for _ in range(size)]


def random_case(seed):
    rng = random.Random(seed)
    letters = rng.choice([string.ascii_lowercase[: rng.randint(4, 14)], HAN[:33], HAN])
    if len(letters) < 15 and seed % 2:
        question = {"pangram": True, "min_length": rng.randint(1, 2)}
        return random_list(rng, letters, 45, [1, 2, 3, 4]), question
    sizes = [1, 2, 3, 4] if len(letters) < 15 else [2, 5, 8]
    question = {"lengths": rng.choices(sizes, k=rng.randint(1, 4))}
    return random_list(rng, letters, 45, sizes), question


def brute_force(entries, lengths):
    sets = sorted({"".join(sorted(word)) for word in entries})
    return {
        frozenset(choice)
        for choice in combinations(sets, len(lengths))
        if sorted(map(len, choice)) == sorted(lengths) and len(set("".join(choice))) == sum(lengths)
    }


@pytest.fixture
def small_slices(monkeypatch):
    """Make a small search take the road of a large one: slices, tasks, and a memo that grows."""
    monkeypatch.setattr(walker, "FUEL", 40)
    monkeypatch.setattr(listing, "_FIRST_ROWS", 3)
    monkeypatch.setattr(listing, "_ROWS", 5)
    monkeypatch.setattr(listing, "_BATCHES_AHEAD", 2)
    monkeypatch.setattr(listing, "_CUTS", (4, 3))
    monkeypatch.setattr(memo, "_FIRST_SIZE", 4)


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_the_reference_finds_what_brute_force_does(seed):
    entries, question = random_case(seed)
    found = [
        frozenset("".join(sorted(group[0])) for group in solution.words)
        for solution in words.find(entries, engine="reference", **question)
    ]
    assert len(found) == len(set(found))
    assert set(found) == brute_force(entries, question["lengths"])


@pytest.mark.parametrize("engine", COMPILED)
def test_engines_agree_with_the_reference(engine):
    solved = 0
    for seed in range(80):
        entries, question = random_case(seed)
        expected = list(words.find(entries, engine="reference", **question))
        assert canonical(words.find(entries, engine=engine, **question)) == canonical(expected)
        anagrams = sum(len(list(solution.expanded())) for solution in expected)
        assert words.count(entries, engine=engine, **question) == (len(expected), anagrams)
        solved += bool(expected)
    assert solved > 50


@pytest.mark.parametrize("engine", COMPILED)
def test_neither_threads_nor_slices_change_the_order(engine, request):
    cases = [random_case(seed) for seed in range(12)]
    expected = [list(words.find(e, engine=engine, threads=1, **q)) for e, q in cases]
    request.getfixturevalue("small_slices")
    for (entries, question), solutions in zip(cases, expected, strict=True):
        for threads in (1, 3):
            puzzle = words.Puzzle(entries, engine=engine, threads=threads, **question)
            assert list(puzzle.solutions()) == solutions
            assert puzzle.count().letter_sets == len(solutions)


@pytest.mark.parametrize("form", [list, "\n".join])
def test_long_anagrams_that_begin_alike_are_sorted_and_counted_once(form):
    entries = ["abcdefghji", "abcdefghij", "abcdefghji", "bacdefghij"]
    assert list(words.find(form(entries), 10, 1)) == [((tuple(sorted(set(entries))),), "")]


def test_buckets_of_many_blocks_and_planted_solutions():
    generated = words.generate(30_000, seed=3, planted=4)
    found = list(words.find(generated.words, limit=20_000))
    assert found == list(words.find(generated.words, limit=20_000, engine="scalar"))
    assert all(len(set("".join(g[0] for g in s.words) + s.unused)) == 26 for s in found)
    small = words.generate(2_000, seed=3, planted=4)
    every = {frozenset(choice) for s in words.find(small.words) for choice in s.expanded()}
    assert {frozenset(solution) for solution in small.planted} <= every


def test_the_generator_repeats_itself_and_checks_its_arguments():
    assert words.generate(500, seed=1) == words.generate(500, seed=1) != words.generate(500, seed=2)
    assert len(set(words.generate(500).words)) == 500
    for wrong in ({"count": 6}, {"size": 3}, {"length": 1}, {"letters": "aab"}):
        with pytest.raises(InputError):
            words.generate(**wrong)


def test_anagrams_are_grouped_in_alphabetical_order():
    spellings = sorted(map("".join, permutations("abcde")))
    mixed = random.Random(0).sample(spellings * 2, 240)
    (solution,) = words.find([*mixed, "fghij", "fghia", "azbcd"][::-1], 5, 2, without="z")
    assert sorted(solution.words) == [tuple(spellings), ("fghij",)]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("engine", words.ENGINES)
def test_counts_with_anagrams_are_exact_past_64_bits(engine, threads):
    entries = ["".join(p) for i in range(0, 64, 4) for p in permutations(HAN[i : i + 4])]
    assert words.count(entries, 4, 15, engine=engine, threads=threads) == (16, 16 * 24**15)


def test_counts_of_letter_sets_are_exact_past_64_bits():
    blocks = [HAN[i : i + 8] for i in range(0, 64, 8)]
    # Any partition of each block of eight will do, and there are Bell(8) = 4140 of those.
    # Repeats make each block's letters rarer than the next block's, so that states merge.
    entries = ["".join(c) for block in blocks for n in range(1, 9) for c in combinations(block, n)]
    entries += [letter for i, block in enumerate(blocks) for letter in block * i]
    assert words.count(entries, pangram=True) == (4140**8, 4140**8)


def test_a_count_of_pairings_matches_its_formula():
    pairs = list(map("".join, permutations(string.ascii_lowercase[:20], 2)))
    ways = math.prod(range(1, 20, 2))
    assert words.count(pairs, 2, 10) == (ways, ways * 2**10)


def test_threads_fighting_over_a_tiny_memo_still_count_exactly():
    pairs = list(map("".join, combinations(string.ascii_lowercase[:20], 2)))
    count = words.count(pairs, 2, 10, threads=4, memory="200K")
    assert count.letter_sets == math.prod(range(1, 20, 2))


@pytest.mark.parametrize("width", [16, 64])
def test_other_vector_widths_give_the_same_solutions_in_the_same_order(python, width):
    code = (
        "from unriddle import words\n"
        "print(list(words.find('\\n'.join(words.generate(30_000, seed=3).words), limit=3000)))"
    )
    expected = list(words.find(words.generate(30_000, seed=3).words, limit=3000))
    assert python("-c", code, UNRIDDLE_VECTOR_BYTES=width).out == f"{expected}\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_use_threads(small_slices):
    entries = words.generate(60, length=2).words
    expected = words.count(entries, 2, 4, threads=2)
    if (child := os.fork()) == 0:
        try:
            os._exit(words.count(entries, 2, 4, threads=2) != expected)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("style", lines.STYLES)
def test_written_lines_are_the_solutions(style, monkeypatch):
    monkeypatch.setattr(lines, "_BUFFER_BYTES", 100)
    for seed in range(12):
        entries, question = random_case(seed)
        puzzle, written = words.Puzzle(entries + [w[::-1] for w in entries], **question), []
        assert puzzle.write(written.append, style) == puzzle.count()
        punctuation = lines.STYLES[style]
        join = punctuation.anagram.join if punctuation.anagram else min
        expected = [punctuation.line(map(join, s.words), s.unused) for s in puzzle.solutions()]
        assert "".join(written) == "".join(expected)


def test_listing_is_lazy():
    pairs = list(map("".join, combinations(string.ascii_lowercase, 2)))  # 8 × 10¹² solutions
    for threads in (1, 2):
        assert len(set(islice(words.find(pairs, 2, 13, threads=threads), 30_000))) == 30_000
    assert len(list(words.find(pairs, 2, 13, limit=7))) == 7
    assert not list(words.find(pairs, 2, 13, limit=0))


def test_calls_from_several_threads_agree():
    entries = words.generate(3_000, seed=5).words
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: list(words.find(entries)), range(8)))
    assert results[0]
    assert all(result == results[0] for result in results)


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


@pytest.mark.parametrize("engine", words.ENGINES)
def test_the_near_miss_has_the_most_words_that_fit(engine):
    for seed in range(0, 30, 2):
        entries = random_case(seed)[0][:9]
        lengths = [len(word) for word in entries[:4]]
        parts = (part for n in range(1, 4) for part in combinations(lengths, n))
        most = max(len(part) for part in parts if brute_force(entries, part))
        best, proven = words.Puzzle(entries, lengths=lengths, engine=engine).near_miss()
        letters = "".join(group[0] for group in best.words)
        assert (len(best.words), proven) == (most, True)
        assert len(set(letters)) == len(letters)


@pytest.mark.parametrize("engine", words.ENGINES)
def test_the_near_miss_of_a_pangram_leaves_the_fewest_letters(engine):
    puzzle = words.Puzzle("ab cd ef abcgh defi", pangram=True, without="i", engine=engine)
    best = puzzle.near_miss().solution
    assert (sorted(best.words), best.unused) == ([("abcgh",), ("ef",)], "d")
    assert words.Puzzle("hello", engine=engine).near_miss() is None
    only_fixed = words.Puzzle("waltz", with_words="fjord", letters="fjordq").near_miss()
    assert only_fixed == (((("fjord",),), "q"), True)


@pytest.mark.parametrize("question", [{"length": 2, "count": 32}, {"pangram": True}])
def test_a_near_miss_that_cannot_be_proven_in_time_says_so(question, monkeypatch):
    # Each pair lies within a block of 15 letters, so 28 pairs fit, but no table can tell.
    blocks = [HAN[i:60:4] for i in range(4)]
    pairs = ["".join(pair) for block in blocks for pair in combinations(block, 2)]
    monkeypatch.setattr(walker, "FUEL", 500)
    found = [words.Puzzle(pairs, threads=threads, **question).near_miss() for threads in (1, 2)]
    assert found[0] == found[1]
    assert (len(found[0].solution.words), found[0].proven) == (28, False)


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
        ({"letters": "a-z"}, "letters only"),
        ({"letters": "ab", "without": "a,b"}, "no letters"),
        ({"engine": "quantum"}, "engine must be one of"),
        ({"input_format": "xml"}, "input_format must be one of"),
        ({"limit": -1}, "limit"),
        ({"threads": 0}, "threads"),
    ],
)
def test_a_wrong_question_gets_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        words.find(PARKER, **options)
