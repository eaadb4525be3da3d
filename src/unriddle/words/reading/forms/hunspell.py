"""Hunspell's .dic files: a count, and then a stem on each line, with flags after a slash."""

import os
import re
from pathlib import Path

from unriddle._errors import InputError, argument
from unriddle._text import codec_named, read_bytes
from unriddle.words.reading.entries import Entries

_STEM = re.compile(r"(?m)^[^\s/](?:\\/|[^\t\n/ ]| (?!\w\w:|#| |$))*")
_FLAGGED_STEM = re.compile(r"[^\W\d][^\s/,;|]*/\S+(\s.*)?")
_SET = re.compile(rb"(?:^|[\r\n])(?:\xef\xbb\xbf)?[ \t]*SET[ \t]+(?:microsoft-)?([!-~]+)")


def declared_encoding(dic: Path) -> str | None:
    """The code page that the .aff file beside a .dic names, if there is one."""
    for aff in filter(os.path.isfile, (dic.with_suffix(".aff"), dic.with_suffix(".AFF"))):
        if found := _SET.search(read_bytes(aff)):
            name = found[1].decode()
            try:
                codec = codec_named(name.removesuffix("-2533"))  # its name for Thai's TIS620
            except InputError:
                advice = f"name the right one with {argument('encoding')}"
                raise InputError(f"{aff} names an unknown encoding, {name}: {advice}") from None
            return None if codec == "utf-8" else codec
    return None


def is_hunspell(sample: list[str], suffix: str) -> bool:
    """Whether a list that starts with these lines is a .dic file."""
    counted = bool(sample) and sample[0].partition("#")[0].strip().isdigit()
    flagged = sum(1 for line in sample if _FLAGGED_STEM.fullmatch(line))
    return (counted and (flagged > 0 or suffix == ".dic")) or 4 * flagged > len(sample)


def stems(text: str) -> Entries:
    """Each line up to its flags or notes. Indented lines are comments."""
    found = _STEM.findall(text)
    return Entries(found[1:] if found and found[0].isdigit() else found, "hunspell stems")
