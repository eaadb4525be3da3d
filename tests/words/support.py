"""The lists and helpers that the words tests share."""

import random
import string
import warnings
from itertools import combinations

from unriddle import words

COMPILED = [engine for engine in words.ENGINES if engine != "reference"]
THREE = ["fjord", "nymph", "waltz"]
HAN = "".join(chr(0x4E00 + i) for i in range(64))
PARKER = "fjord gucks nymph vibex waltz"
# "count" and "words" would both qualify, and neither is in the list.
CLEAN = ["fjord", "gucks", "nymph", "vibex", "waltz", "chunk", "gymps", "hello", "cat", "quartz"]
LINES = "\n".join(CLEAN) + "\n"
EXPECTED = sorted(CLEAN[:7])


def usable(source, length=5, **options):
    """The words that a list was found to hold."""
    return sorted(word for s in words.find(source, length, 1, **options) for word in s.words[0])


def rows(pattern, head=""):
    return head + "".join(pattern.format(w=w, n=9 + i) + "\n" for i, w in enumerate(CLEAN))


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


def read(source, **options):
    """A list's words, sorted and in lower case, and the warnings about it, one to a line."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = sorted(word.lower() for word in words.parse(source, **options))
    return found, "\n".join(str(warning.message) for warning in caught)


def saved_as(name, text, folder):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name
