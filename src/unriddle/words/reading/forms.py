"""Telling the form of a word list from its text, and passing it to the reader of that form."""

import re

from unriddle._errors import InputError, argument
from unriddle.words.reading import hunspell, json_lists, plain_text, source_code, tables
from unriddle.words.reading.entries import Entries, Hints, is_wordlike, listed, warn

_SAMPLE_CHARACTERS = 1 << 16
_SAMPLE_LINES = 400
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*")
_JSON_START = re.compile(r'\s*+(\{\s*+["}]|\[\s*+([\[\]{"\d/]|$))')
_DECLARATION = re.compile(r"\s*+(export default|[\w$][\w$ .:\[\]]{0,80}=)")  # "const words ="
_LAST_COMMA = re.compile(r",\s*+\][\s;]*+\Z")
_MARKS = "#+*$%!?^~&@<>†‡§°"
_MARKED = re.compile(rf"[*+]*([^{_MARKS}:=(]{{2,}})(?:[{_MARKS}=]+\d*|:\d+|\(\d+\))?")


def read_entries(text: str, hints: Hints) -> Entries:
    """The entries of a decoded list."""
    form = hints.input_format
    bare = _COMMENT_LINE.sub("", text) if "#" in text else text
    if form == "words":
        return plain_text.every_word(bare, hints)
    if form in ("auto", "json", "code") and (found := _json_or_code(bare, hints)):
        return _without_marks(found, text)
    sample = _sample(bare)
    if form == "hunspell" or (
        form == "auto" and not hints.column and hunspell.is_hunspell(sample, hints.suffix)
    ):
        return hunspell.stems(bare)

    table = tables.find_column(tables.sample_rows(_sample(text)), hints)
    is_table = hints.is_table or (table and table.evidence == tables.BY_TITLE)
    if form == "headwords" or (not is_table and plain_text.has_definitions(sample)):
        found = plain_text.headwords(bare, sample, hints)
    elif table:
        found = table.read(tables.all_rows(text, table.delimiter))
    else:
        found = plain_text.guessed_words(bare, sample, hints)
    return _without_marks(found, text)


def _sample(text: str) -> list[str]:
    """The first whole lines that are not blank, which are all that detection looks at."""
    lines = [line for line in text[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    if len(text) > _SAMPLE_CHARACTERS and len(lines) > 1:
        lines.pop()
    return lines[:_SAMPLE_LINES]


def _json_or_code(text: str, hints: Hints) -> Entries | None:
    """Code that is only one declaration of a list goes to `json`, which is far the quicker."""
    is_code = hints.input_format == "code" or source_code.is_code(text, hints.suffix)
    declaration = None if hints.column else _DECLARATION.match(text)
    literal = text[declaration.end() :] if declaration else text
    if is_code:
        literal = _LAST_COMMA.sub("]", literal)
        if '"' not in literal and "\\" not in literal:  # then its quotes can all be swapped
            literal = literal.replace("'", '"')
    if hints.input_format == "json" or _JSON_START.match(literal):
        try:
            value = json_lists.decode(literal)
        except InputError as error:
            if not (is_code or declaration):  # JSON with comments or last commas is code
                error.cause += f"; for a plain list, use {argument('input_format', 'words')}"
                raise
        else:
            return Entries(json_lists.entries(value, hints), "JSON")
    elif not is_code:
        return None
    return Entries(json_lists.entries(source_code.word_list(text, hints), hints), "source code")


def _without_marks(found: Entries, text: str) -> Entries:
    """The entries without the marks of some lists, as in `WORD#` and `word*12`."""
    if not any(mark in text for mark in _MARKS + ":=("):
        return found
    matches = (_MARKED.fullmatch(entry) for entry in found.entries if not entry.isalpha())
    words = {m[0]: m[1] for m in matches if m and m[1] != m[0] and is_wordlike(m[1])}
    if not words:
        return found
    warn(f"entries such as {listed(list(words)[:2])} are read as words, without their marks")
    return found._replace(entries=[words.get(entry, entry) for entry in found.entries])
