"""The titles of columns, fields and variables that say whether they hold the words."""


def _with_plurals(titles: str) -> frozenset[str]:
    return frozenset(title + ending for title in titles.split() for ending in ("", "s"))


FOOTERS = ("total", "sum")
WORD = _with_plurals("word")
LIKE_WORD = _with_plurals(
    "word lemma headword term token entry spelling wordform wordlist word_list answer solution "
    "guess guesses wort wörter mot palabra palavra parola woord ord слово"
)
NUMBERS = _with_plurals("count freq frequency occurrence rank score weight id index length")
NOT_WORD = NUMBERS | _with_plurals(
    "date pos tag type class "
    "category definition meaning translation lang language source note level author column "
    "example synonym"
)
_KNOWN = LIKE_WORD | NOT_WORD


def are_titles(cells: list[str]) -> bool:
    """Whether a row, in small letters, is several titles and nothing else."""
    return len(cells) > 1 and _KNOWN.issuperset(cells)
