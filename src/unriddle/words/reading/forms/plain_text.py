"""Lists with no structure but their lines: plain words, or headwords with their definitions."""

import re

from unriddle._errors import argument, warn
from unriddle.words.reading.entries import SAMPLE, Entries, Hints, listed, mostly
from unriddle.words.reading.titles import are_titles

_MOST_WITHOUT_REPEATS = 60  # words of prose

_COMMENT = re.compile(r"(?m)(?:^|[ \t])(?:#|//).*")
_NUMBERED = re.compile(r"#\d++[ \t]++[^\W\d].*")  # a comment, or a word after its number
_HEADING = re.compile(r"(?m)^(?:\[[\w .-]+\]|\w[\w -]*+:|(?<![^\n]\n)\w.*\n={3,})$")
_NAME = re.compile(r"\s*+\w[\w ]{0,80}=\s*+(?=[\[{])")  # as in "words = [fjord, waltz]"
_BULLET = re.compile(r"(?m)^[ \t]*+(?:[-*+•] +|\d++[.)] *(?!\d))")
_QUOTED = re.compile(r"""(?<!\S)(["'\u201c\u2018])(\S+)["'\u201d\u2019](?!\S)""")
_SECOND_WORD = re.compile(r"[ \t,;|](?<=[^\W\d].)[^\w\n]*+(?:\d[^\w\n]*+)*+\w")

# A line has a definition if its first word is followed by a sign, by a gap and a phrase, by small
# letters after capitals, or by prose.
_HEADWORD = r"""[^\W\d_][^\s,;|:=("]++"""
_SIGN = r"[:=—(]|\s[-–]+\s|\s[\[/]|\t| {2}"
_SIGNED = re.compile(rf"{_HEADWORD}(?:(?: *[:=—(]| +[-–]+ | +[\[/]) *\S|  +[^\W\d]++(?: \S++)++$)")
_PROSE = re.compile(rf"(?i){_HEADWORD}:?(?=[^\t\"]*$)(?: .*)? (?:(?:an?|the|to|of|or) |[^\W\d]+\.)")


def every_word(text: str, hints: Hints) -> Entries:
    """The entries between spaces, commas, semicolons, bars or brackets, out of their quotes."""
    return Entries(_split(_body(text, hints)), "plain words")


def guessed_words(text: str, hints: Hints) -> Entries:
    """`every_word` for a list in no other form, with a warning where its lines leave doubt."""
    if numbered := _NUMBERED.search(text):
        warn(f"text such as {listed([numbered[0]])} is skipped as a comment")
    text = _body(text, hints).strip()
    headings = _HEADING.findall(text) if any(map(text.__contains__, ("[", ":\n", "==="))) else []
    if headings and 2 * len(headings) <= len(text.split()):  # or else the words are in brackets
        warn(f"lines such as {listed(headings[:1])} are skipped as headings")
        text = _HEADING.sub("", text).strip()
    words = _split(text)
    second = "\n" in text and any(gap in text for gap in " \t,;|") and _SECOND_WORD.search(text)
    if second and (hints.suggests_table or not _is_evidently_a_list(words)):
        line = text[text.rfind("\n", 0, second.start()) + 1 :].partition("\n")[0]
        warn(
            f"every word is read in lines such as {listed([line])}; to read only one, use "
            f"{argument('column')} or {argument('input_format', 'headwords')}, "
            f"and to skip phrases, {argument('input_format', 'csv')}"
        )
    return Entries(words, "plain words")


def has_definitions(sample: list[str]) -> bool:
    """Whether half the lines of several words look like definitions, by more than a single sign."""
    lines = _entry_lines("\n".join(sample))
    several = [line for line in lines if len(_split(line.replace(":", " "))) > 1]
    words = _split("\n".join(lines))
    may_be_prose = len(words) <= _MOST_WITHOUT_REPEATS or len({*words}) < len(words)
    signs = [
        bool(_SIGNED.match(line) or _is_capitalised(line))
        + bool(may_be_prose and _PROSE.match(line))
        for line in several
    ]
    is_usual = 2 * sum(map(bool, signs)) >= len(several)
    is_a_list = _is_evidently_a_list(words) and not all(map(_is_capitalised, lines))
    return is_usual and sum(signs) > 1 and not is_a_list


def headwords(text: str, hints: Hints) -> Entries:
    """What starts each line: all up to a sign such as a colon, or in other lists the first word."""
    lines = _entry_lines(_body(text, hints))
    titles = re.findall(r"\w+", "".join(lines[:1]).lower())
    if hints.header is None and are_titles(titles):
        del lines[0]
    several = [line for line in lines[:SAMPLE] if " " in line]
    end = re.compile(_SIGN if mostly(_SIGNED.match, several) else r"[\s,;|:]")
    found = [end.split(line, maxsplit=1)[0].strip() for line in lines]
    if mostly(_is_capitalised, several):  # then any other line is a title, and is skipped whole
        found = [head if head.isupper() else line for head, line in zip(found, lines, strict=True)]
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


def _entry_lines(text: str) -> list[str]:
    """The lines without comments and bullets. An indented line goes on with the one above."""
    text = _BULLET.sub("", _COMMENT.sub("", text))
    if not text.lstrip("\n")[:1].isspace():
        text = re.sub(r"\n[ \t]+", "  ", text)
    return [line for line in map(str.strip, text.split("\n")) if line]


def _split(text: str) -> list[str]:
    for separator in ",;|[]{}":
        text = text.replace(separator, " ")
    if '"' in text or "\u201c" in text or re.search("(?:^|\\s)['\u2018]", text[: 1 << 16]):
        text = _QUOTED.sub(r"\2", text)
    return text.split()


def _is_evidently_a_list(words: list[str]) -> bool:
    """Words that all have one length, or are in order, are neither phrases nor definitions."""
    words = [word.lower() for word in words if word[0].isalpha()]
    return len(set(map(len, words))) == 1 or words == sorted(words)


def _is_capitalised(line: str) -> bool:
    """Whether a line is like `FJORD sea arm`."""
    head, _, rest = line.partition(" ")
    return bool(re.fullmatch(_HEADWORD, head)) and head.isupper() and rest != rest.upper()
