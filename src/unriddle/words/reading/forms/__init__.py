"""Telling the form of a word list from its text, and passing it to the reader of that form."""

import re
from functools import partial
from itertools import filterfalse

from unriddle._errors import InputError, argument, warn
from unriddle._json import json_values
from unriddle.words.reading.entries import (
    SAMPLE,
    SCRIPT_SUFFIXES,
    Entries,
    Hints,
    is_wordlike,
    listed,
)
from unriddle.words.reading.forms import hunspell, json_lists, plain_text, tables

MOST_BRACKETS = 5_000_000

_SAMPLE_CHARACTERS = 1 << 16
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*")
_SCRIPT_SIGN = re.compile(r"(?m)^[ \t]*+(?:export|const|let|var|module)[ .]|(?:^|[\s,\[{])/[/*]")
_LEADING_COMMENTS = re.compile(r"(?:\s++|//.*|/\*(?s:.*?)\*/)*+")
_DECLARATION = re.compile(r"export default|[\w$][\w$ .:\[\]]{0,80}=")  # "const words ="
_JSON_START = re.compile(r'\s*+(\{\s*+["}/]|\[\s*+([\[\]{"\d/]|$))')
_LAST_COMMA = re.compile(r",(?=\s*+[\]}])")
_CODE = re.compile(
    r"""(?mx)
    (?: \A | ^[ \t]*+ (?: export\ default | return | [\w$][\w$\ .,:;&<>\[\]{]{0,80}= ) ) \s*+
    (?: [\w$.<>!\ ]{0,30} [\[({] (?: [\s\[({] | //.*+ | /\*.*?\*/ )*+ (?: u?['"`] | \w+: )  # a list
      | \"\"\" | ''' | ` )                                                  # or a long string
    | ^[\w$]+\ *=\ *['"]\w+['"],                                           # or a bare tuple
    | ^[ \t]*+ (?:export\ )? (?:const|let|var)\ [\w$]+ [^=\n]{0,80} =
    | \bfor\ \w+\ in\ [\[({] \s*+ ['"]
    | ['"`)\w] \s*+ \.split(?:lines)?\("""
)
_MARKS = "#+*$%!?^~&@<>†‡§°"
_MARKED = re.compile(rf"[*+]*([^{_MARKS}:=(]{{2,}})(?:[{_MARKS}=]+\d*|:\d*|\(\d+\))?")


def read_entries(text: str, hints: Hints) -> Entries:
    """The entries of a decoded list."""
    has_digits = any(text.find(digit, 0, _SAMPLE_CHARACTERS) >= 0 for digit in "123456789")
    return _entries(text, hints)._replace(has_digits=has_digits)


def _entries(text: str, hints: Hints) -> Entries:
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
        found = plain_text.headwords(bare, hints)
    elif table:
        found = table.read(partial(tables.all_rows, text, table.delimiter))
    else:
        found = plain_text.guessed_words(bare, hints)
    return _without_marks(found, text)


def _sample(text: str) -> list[str]:
    """The first whole lines that are not blank, which are all that detection looks at."""
    lines = [line for line in text[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    if len(text) > _SAMPLE_CHARACTERS and len(lines) > 1:
        lines.pop()
    return lines[:SAMPLE]


def _json_or_code(text: str, hints: Hints) -> Entries | None:
    """Code that is only one declaration of a list goes to `json`, which is far the quicker."""
    start = _LEADING_COMMENTS.match(text).end()  # type: ignore[union-attr]
    is_code = _is_code(text[start : start + _SAMPLE_CHARACTERS] + "\n" + text[-200:], hints)
    if not hints.column and (declaration := _DECLARATION.match(text, start)):
        start = declaration.end()
    literal = re.sub(r".", " ", text[:start]) + text[start:]  # so that errors keep their places
    if is_code and '"' not in literal and "\\" not in literal:  # then its quotes can all be swapped
        literal = literal.replace("'", '"')
    if hints.input_format == "json" or _JSON_START.match(literal):
        try:
            value = _json_value(literal)
        except InputError as error:
            if not is_code:
                error.cause += f"; for a plain list, use {argument('input_format', 'words')}"
                raise
        else:
            entries = json_lists.entries(value, hints)
            return Entries(entries, "JSON", partial(json_lists.numbers_beside, value, entries))
    if not is_code:
        return None
    from unriddle.words.reading.forms import source_code

    is_script = hints.suffix in SCRIPT_SUFFIXES or _SCRIPT_SIGN.search(text[:_SAMPLE_CHARACTERS])
    return source_code.entries(text, bool(is_script) and hints.suffix != ".py", hints)


def _is_code(ends: str, hints: Hints) -> bool:
    """Whether a list is in source code, judging by its name or by its start and its end."""
    if hints.input_format != "auto" or hints.suffix in (".csv", ".tsv"):  # cells may quote code
        return hints.input_format == "code"
    is_named = hints.suffix in (".py", *SCRIPT_SUFFIXES)
    return any(quote in ends for quote in "'\"`") and (is_named or bool(_CODE.search(ends)))


def _json_value(text: str) -> object:
    """The value in `text`, or a list of several. Comment lines and last commas are let pass."""
    text = _LAST_COMMA.sub(" ", re.sub(r"(?m)^[ \t]*+//.*", "", text) if "//" in text else text)
    values = [value for _, value in json_values(text, MOST_BRACKETS, parse_int=float)]
    if not all(isinstance(value, list | dict) for value in values):
        raise InputError("the JSON has something beside its arrays and objects")
    return values[0] if len(values) == 1 else values


def _without_marks(found: Entries, text: str) -> Entries:
    """The entries without the marks of some lists, as in `WORD#` and `word*12`."""
    if not any(mark in text for mark in _MARKS + ":=("):
        return found
    matches = map(_MARKED.fullmatch, filterfalse(str.isalpha, found.entries))
    words = {m[0]: m[1] for m in matches if m and m[1] != m[0] and is_wordlike(m[1])}
    if not words:
        return found
    warn(f"entries such as {listed(list(words)[:2])} are read as words, without their marks")
    return found._replace(entries=[words.get(entry, entry) for entry in found.entries])
