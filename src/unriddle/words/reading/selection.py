"""What a puzzle maker asks of a list beyond its letters: common words, no names, its spelling."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, argument, warn
from unriddle.words.letters import as_shown, plain_words, without_final_forms
from unriddle.words.question import Question
from unriddle.words.reading.entries import Entries
from unriddle.words.word_list import Annotations, as_rows


class Selection(NamedTuple):
    """These options, with the lists that they name already read."""

    top: int | None = None
    frequencies: Entries | None = None  # None: the list itself
    exclude: tuple[str, ...] = ()
    proper_nouns: bool = True
    as_listed: bool = False
    scores_commonness: bool = False


EVERY_WORD = Selection()


class Selector:
    """A selection, applied to one list."""

    def __init__(self, selection: Selection, found: Entries, question: Question) -> None:
        self._selection, self._question = selection, question
        self._ranked: list[str] = []
        if selection.top or selection.scores_commonness:
            from unriddle.words.reading.frequencies import commonest_first

            found = selection.frequencies or found
            self._ranked = commonest_first(found, plain_words(found.entries, question.spelling))
        self._listed: dict[str, str] = {}

    def chosen(self, entries: list[str], words: list[str]) -> list[str]:
        """Those of `words` that are wanted. `entries` has each of them as the list spells it."""
        selection = self._selection
        keep = [True] * len(words) if selection.proper_nouns else _without_capitals(entries)
        if selection.top:
            common = set(self._ranked[: selection.top])
            keep = [kept and word in common for kept, word in zip(keep, words, strict=True)]
        if selection.exclude:
            banned = set(plain_words(list(selection.exclude), self._question.spelling))
            if banned.isdisjoint(words):
                warn(f"the list has none of the words that {argument('exclude')} names")
            keep = [kept and word not in banned for kept, word in zip(keep, words, strict=True)]
        if selection.frequencies and set(self._ranked).isdisjoint(words):
            warn(f"the list has none of the words that {argument('frequencies')} names")
        if selection.as_listed:
            for word, entry in compress(zip(words, entries, strict=True), keep):
                known = self._listed.setdefault(word, entry)
                if entry.islower() and not known.islower():
                    self._listed[word] = entry
        return list(compress(words, keep))

    def annotations(self, usable: list[str]) -> Annotations:
        """What the selection has to say of the `usable` words and the fixed ones."""
        fixed, found = list(map(without_final_forms, self._question.fixed)), Annotations()
        if self._selection.as_listed:
            typed = zip(fixed, self._question.typed.with_words, strict=True)
            found = found._replace(
                listed=as_rows([as_shown(self._listed[word]).encode() for word in usable]),
                listed_fixed=tuple(as_shown(self._listed.get(*each)) for each in typed),
            )
        if self._selection.scores_commonness:
            points = {word: place for place, word in enumerate(reversed(self._ranked), 1)}
            found = found._replace(
                commonness=np.array([points.get(word, 0) for word in usable], np.int64),
                fixed_commonness=sum(points.get(word, 0) for word in fixed),
            )
        return found


def _without_capitals(entries: list[str]) -> list[bool]:
    are_small = [entry == entry.lower() for entry in entries]
    if not any(map(str.islower, entries)) and not all(are_small):
        raise InputError(
            "every word of the list has a capital, so nothing marks its proper nouns; "
            f"name a list of them with {argument('exclude')}"
        )
    if all(are_small):
        warn("no word of the list has a capital, so none is left out as a proper noun")
    return are_small
