"""The fast path for a clean list: an entry on each line, perhaps with a count after it.

It gives exactly what the general reader would, warnings included, or else it declines. Both ways
take the list from `chunks`:

    ascii         ASCII letters and line ends, straight to words
    any_script    `shortlist` (by `bitmaps` and `pages`), then `sifting`; both ask `characters`
"""

import os
import re
import stat
from codecs import BOM_UTF8
from contextlib import suppress

from unriddle.compute.memory import Memory
from unriddle.words.question import Question
from unriddle.words.reading.entries import SCRIPT_SUFFIXES, Hints, table_form
from unriddle.words.reading.scanners.ascii import LETTERS, scan_ascii
from unriddle.words.reading.scanners.chunks import LONGEST_LINE, PREAD, Saved
from unriddle.words.reading.titles import FOOTERS, LIKE_WORD, NOT_WORD
from unriddle.words.word_list import WordList

SIZE_LIMIT = 128 << 20

_FEWEST_BYTES = 1 << 15  # Python reads fewer in less time than it takes to load `any_script`
_ENTRY = r"[^\W\d_][^\s,;|:=\"#/(\[{]*"
_FIRST_LINES = (
    rf"(?P<header>(?P<title>\w+)(?P<gap>[\t ,;])(?P<count>[^\W\d]+)[\r\n]+)?"
    rf"{_ENTRY}(?:(?P<separator>[\t ,;])[0-9.]+)?[\r\n]"
)


def may_apply(hints: Hints) -> bool:
    """Whether the options leave a clean list its plain meaning."""
    is_plain = (
        hints.header is not True and hints.column is None and hints.encoding in (None, "utf-8")
    )
    return is_plain and hints.input_format in ("auto", "words")


def scan(
    source: object, hints: Hints, question: Question, threads: int, memory: Memory
) -> WordList | None:
    """The usable words of `bytes` or of a regular file, or None if it is no clean list."""
    if isinstance(source, bytes):
        return _scan(Saved(0, 0, source, len(source)), hints, question, threads, memory)
    # A stream or a faulty path is left to the shared reader. Merely opening a pipe disturbs it.
    if PREAD and isinstance(source, os.PathLike):
        with suppress(OSError):
            status = os.stat(source)  # noqa: PTH116 - any PathLike
            if stat.S_ISREG(status.st_mode) and status.st_size <= SIZE_LIMIT:
                descriptor = os.open(source, os.O_RDONLY)
                try:
                    saved = Saved(descriptor, PREAD, b"", status.st_size)
                    return _scan(saved, hints, question, threads, memory)
                finally:
                    os.close(descriptor)
    return None


def _scan(
    saved: Saved, hints: Hints, question: Question, threads: int, memory: Memory
) -> WordList | None:
    head = saved.part(0, LONGEST_LINE)
    if head.startswith(BOM_UTF8):
        saved, head = saved._replace(start=len(BOM_UTF8)), head.removeprefix(BOM_UTF8)
    is_column = hints.input_format == "auto" and hints.suggests_table
    in_ascii = question.named_letters().issubset(LETTERS) and not question.spelling.turkish
    may_be_ascii = in_ascii and not is_column and head.translate(None, b"\r\n").isalpha()
    if may_be_ascii and (found := scan_ascii(saved, question, threads, memory)):
        return found
    if saved.size < _FEWEST_BYTES or hints.suffix in (".py", *SCRIPT_SUFFIXES):
        return None
    if not (lines := re.match(_FIRST_LINES, head.decode(errors="surrogateescape"))):
        return None
    if lines["separator"] and _is_simple_table(saved, lines, hints):
        saved = saved._replace(start=saved.start + len((lines["header"] or "").encode()))
        separator, form = ord(lines["separator"]), table_form(0, bool(lines["header"]))
    elif lines["separator"] or lines["header"] or is_column:
        return None
    else:
        separator, form = 0, "plain words"
    from unriddle.words.reading.scanners.any_script import scan_any_script

    return scan_any_script(saved, separator, form, question, threads, memory)


def _is_simple_table(saved: Saved, lines: re.Match[str], hints: Hints) -> bool:
    """Whether a list with counts has a header that leaves no doubt, or none, and no footer."""
    tail = saved.part(max(0, saved.size - 2 * LONGEST_LINE), 2 * LONGEST_LINE).lower()
    *others, last = tail.rstrip().splitlines() or [b""]
    if not others or last.partition(lines["separator"].encode())[0].decode("latin-1") in FOOTERS:
        return False
    if hints.input_format != "auto":
        return False
    if not lines["header"]:
        return True
    are_titles = lines["title"].lower() in LIKE_WORD and lines["count"].lower() in NOT_WORD
    return are_titles and lines["gap"] == lines["separator"] and hints.header is None
