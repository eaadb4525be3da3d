"""Finding the entries in the text of a word list: plain words, a table, JSON or a hunspell file.

An entry is whatever stands where a word should. Whether it is one is decided later, so that
"mother-in-law" is skipped whole and never read as "mother".
"""

import re
from typing import NamedTuple

from unriddle.words.reading import json_lists, tables

_SAMPLE = 1 << 16  # characters that detection looks at
_COMMENT = re.compile(r"(?m)(?:^|[ \t])#.*")
_REMARK = re.compile(r"[ \t]# .*")  # not "#1", which may be a cell
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*")
# What stands before a list that was copied from a program: comments, and "const words =".
_SCRIPT_START = re.compile(
    r"(?:\s++|//.*|/\*(?s:.*?)\*/)*+(?:export default|[\w$][\w$ .:\[\]]{0,80}=)?\s*+(?=[\[{])"
)
_JSON_START = re.compile(r'\s*+(\{|\[\s*+([\[\]{"\d/]|$))')
_STEM = re.compile(r"(?m)^[^\s/](?:\\/|[^\t\n/ ]| (?!\w\w:|#| |$))*")
_FLAGGED_STEM = re.compile(r"[^\W\d][^\s/,;|]*/\S+(\s.*)?")
_QUOTED = re.compile(r"""(?<!\S)(["'\u201c\u2018])(\S+)["'\u201d\u2019](?!\S)""")


class Entries(NamedTuple):
    """The entries of a list, and how they were found, in words for the user."""

    entries: list[str]
    form: str


def read_entries(text: str, suffix: str, input_format: str, header: bool | None) -> Entries:
    """The entries of decoded `text`. `suffix`, the file's extension if any, helps detection."""
    if "#" in text:
        text = _COMMENT_LINE.sub("", text)
    if script := _SCRIPT_START.match(text):
        *above, beside = script[0].split("\n")  # blanked, so that errors keep their places
        text = "\n" * len(above) + " " * len(beside) + text[script.end() :]
    if input_format == "json" or (input_format == "auto" and _JSON_START.match(text)):
        return Entries(json_lists.entries(text), "JSON")

    sample = [line for line in text[:_SAMPLE].split("\n", 400)[:400] if line.strip()]
    if len(text) > _SAMPLE and len(sample) > 1:
        sample.pop()  # it may have been cut short
    if input_format == "hunspell" or (input_format == "auto" and _is_hunspell(sample, suffix)):
        return Entries(_stems(text), "hunspell stems")
    if input_format != "words":
        named = input_format == "csv" or suffix in (".csv", ".tsv")
        sample = [_REMARK.sub("", line) for line in sample]
        layout = tables.find_layout(sample, header, forced=input_format == "csv", named=named)
        if layout:
            return Entries(tables.entries(text, layout), layout.describe())
    if header:
        text = text.lstrip().partition("\n")[2]
    return Entries(_plain_words(text), "plain words")


def _plain_words(text: str) -> list[str]:
    """Entries between spaces, commas, semicolons, bars or brackets, out of their quotes."""
    if "#" in text:
        text = _COMMENT.sub("", text)
    for separator in ",;|[]{}":
        text = text.replace(separator, " ")
    if text.count('"') or text.count("\u201c") or re.search("(?:^|\\s)['\u2018]", text[:_SAMPLE]):
        text = _QUOTED.sub(r"\2", text)
    return text.split()


def _is_hunspell(sample: list[str], suffix: str) -> bool:
    """A hunspell file starts with a count; its stems carry flags after a slash."""
    counted = bool(sample) and sample[0].partition("#")[0].strip().isdigit()
    flagged = sum(1 for line in sample if _FLAGGED_STEM.fullmatch(line))
    return (counted and (flagged > 0 or suffix == ".dic")) or 4 * flagged > len(sample)


def _stems(text: str) -> list[str]:
    """Each line up to its flags or notes. Indented lines are comments; the first is a count."""
    stems = _STEM.findall(text)
    return stems[1:] if stems and stems[0].isdigit() else stems
