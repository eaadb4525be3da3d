"""Lists with no structure but their lines: plain words, or headwords with their definitions."""

import re

from unriddle._errors import argument
from unriddle.words.reading.entries import Entries, Hints, listed, warn
from unriddle.words.reading.titles import LIKE_WORD, NOT_WORD

_COMMENT = re.compile(r"(?m)(?:^|[ \t])(?:#|//).*")
_NAME = re.compile(r"\s*+\w[\w ]{0,80}=\s*+(?=[\[{])")  # as in "words = [fjord, waltz]"
_BULLET = re.compile(r"(?m)^[ \t]*+(?:[-*+•] +|\d++[.)] *(?!\d))")
_QUOTED = re.compile(r"""(?<!\S)(["'\u201c\u2018])(\S+)["'\u201d\u2019](?!\S)""")
_PHRASE = re.compile(r"[^\W\d] ++(?:[\d,.-]++ ++)*+[^\W\d]")

# A line shows that it has a definition by a sign after its first word, by a phrase after a gap, by
# capitals, or by being prose.
_HEADWORD = r"""[ \t]*[^\W\d_][^\s,;|:=("]++"""
_SIGN = r"[:=—(]|\s[-–]+\s|\s[\[/]|\t| {2}"
_SIGNED = re.compile(rf"{_HEADWORD}(?:(?: *[:=—(]| +[-–]+ | +[\[/]) *\S|  +[^\W\d]++(?: \S++)++$)")
_CAPITALS = re.compile(rf"({_HEADWORD}) +([^\t\"]+)")
_PROSE = re.compile(rf"(?i){_HEADWORD}:?(?=[^\t\"]*$)(?: .*)? (?:(?:an?|the|to|of|or) |[^\W\d]+\.)")


def every_word(text: str, hints: Hints) -> Entries:
    """The entries between spaces, commas, semicolons, bars or brackets, out of their quotes."""
    return Entries(_split(_body(text, hints)), "plain words")


def guessed_words(text: str, sample: list[str], hints: Hints) -> Entries:
    """`every_word`, for a list in no other form, but without phrases if it has a word to a line."""
    text, lines = _body(text, hints), _plain_lines(sample[bool(hints.header) :])
    several = sum(len(_split(line)) > 1 for line in lines)
    if 4 * several < len(lines) and " " in text:
        phrases = dict.fromkeys(line for line in text.split("\n") if _PHRASE.search(line))
        if phrases:
            advice = f"{argument('input_format', 'words')} reads the words in them"
            warn(f"lines such as {listed(list(phrases)[:1])} are skipped as phrases; {advice}")
            others = "\n".join(line for line in text.split("\n") if line not in phrases)
            return Entries(_split(others) + list(phrases), "plain words")
    elif several > 1 and (hints.suggests_table or not _is_evidently_a_list(lines)):
        advice = f"{argument('column')} or {argument('input_format', 'headwords')}"
        warn(f"every word on each line is read; to read only one, use {advice}")
    return Entries(_split(text), "plain words")


def has_definitions(sample: list[str]) -> bool:
    """Whether most of the lines that have several words are a headword and its definition."""
    lines = _plain_lines(sample)
    several = [line for line in lines if len(_split(line.replace(":", " "))) > 1]
    hanging = _is_hanging(lines)
    signs = [
        bool(_SIGNED.match(line) or _in_capitals(line) or (hanging and line[0].isspace()))
        + bool(_PROSE.match(line))
        for line in several
    ]
    is_usual = 2 * sum(map(bool, signs)) >= len(several)
    return is_usual and sum(signs) > 1 and not _is_evidently_a_list(lines)


def headwords(text: str, sample: list[str], hints: Hints) -> Entries:
    """What starts each line: all up to a sign such as a colon, or in other lists the first word."""
    lines, first = _plain_lines([_body(text, hints)]), _plain_lines(sample)
    if _is_hanging(first):  # an indented line goes on with a definition
        lines = [line for line in lines if not line[0].isspace()]
    titles = re.findall(r"\w+", lines[0].lower()) if lines else []
    if hints.header is None and len(titles) == 2 and titles[0] in LIKE_WORD:
        lines = lines[titles[1] in NOT_WORD :]
    several = [line for line in first if " " in line.strip()]
    if 2 * sum(map(bool, map(_SIGNED.match, first))) > len(several):
        found = [re.split(_SIGN, line.strip(), maxsplit=1)[0].strip() for line in lines]
    else:
        capitals = 2 * sum(map(_in_capitals, several)) > len(several)  # then a title is no entry
        heads = ((line, re.split(r"[\s,;|:]", line.strip(), maxsplit=1)[0]) for line in lines)
        found = [head if head.isupper() or not capitals else line for line, head in heads]
    if hints.input_format == "auto":
        advice = f"to read every word, use {argument('input_format', 'words')}"
        warn(f"the list is read as headwords with definitions; {advice}")
    return Entries(found, "headwords")


def _body(text: str, hints: Hints) -> str:
    """`text` without its header, its name and its comments."""
    if hints.header:
        text = text.lstrip().partition("\n")[2]
    if name := _NAME.match(text):
        text = text[name.end() :]
    return _COMMENT.sub("", text) if "#" in text or "//" in text else text


def _plain_lines(lines: list[str]) -> list[str]:
    """The lines that are not blank, without comments, bullets and numbers."""
    text = _BULLET.sub("", _COMMENT.sub("", "\n".join(lines)))
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _split(text: str) -> list[str]:
    for separator in ",;|[]{}":
        text = text.replace(separator, " ")
    if '"' in text or "\u201c" in text or re.search("(?:^|\\s)['\u2018]", text[: 1 << 16]):
        text = _QUOTED.sub(r"\2", text)
    return text.split()


def _is_evidently_a_list(lines: list[str]) -> bool:
    """Words that all have one length, or are in order, are not definitions."""
    words = _split("\n".join(lines).lower())
    return len(set(map(len, words))) == 1 or words == sorted(words)


def _is_hanging(lines: list[str]) -> bool:
    """Whether the first line starts at the margin, and the indented ones are mostly phrases."""
    indented = [line for line in lines if line[0].isspace()]
    phrases = sum(1 for line in indented if _PHRASE.search(line))
    return 2 * phrases > len(indented) and not lines[0][0].isspace()


def _in_capitals(line: str) -> bool:
    found = _CAPITALS.fullmatch(line)
    return bool(found and found[1].isupper() and found[2] != found[2].upper())
