"""Pattern files. Each format has a module that finds its cells, decodes them and writes them.

    rle          run lengths under a header; `run_lengths` has its kernels
    plaintext    rows drawn with symbols or with 0 and 1
    lif          Life 1.05's blocks of rows, and Life 1.06's coordinates
    macrocell    the nodes of a quadtree

Whatever is not cells goes to `prose`. A file's content decides its format, never its name.
"""

from itertools import compress, islice

from unriddle._errors import InputError, LimitExceeded, one_of, warn
from unriddle._text import Source, read_bytes, read_lines
from unriddle.automata.formats import lif, plaintext, prose, rle
from unriddle.automata.formats.pattern import Lines, Pattern, Sections, StateReading
from unriddle.automata.rules.spellings import parse_rule, records_history
from unriddle.automata.rules.topology import overridden, split_topology
from unriddle.compute.memory import Memory, require

FORMATS = ("rle", "cells", "lif", "mc")
_SCRIPT_MARKS = ("local g = golly()", "import golly")

_LARGEST_FILE = 256 << 20
_MOST_LINES_ABOVE = 100_000
_BYTES_PER_BYTE = 6  # the text, its lines as objects, and the text of the cells
_TOP_BYTES = 1 << 16
_BARE_RLE = b"0123456789bo$! \r\n"


def read(source: Source, rule: str | None, encoding: str | None, memory: Memory) -> Pattern:
    """The pattern in a file of any format, under its own rule or under `rule`."""
    lines = _lines(source, encoding, memory)
    head = dict(islice(compress(enumerate(lines, 1), lines), _MOST_LINES_ABOVE + 1))
    _refuse_other_formats(head)
    if mark := _macrocell_mark(head):
        from unriddle.automata.formats import macrocell

        header, sections = rle.Header(), macrocell.sections(lines, mark, memory)
    else:
        header = rle.find_header(head)
        sections = _sections(lines, head, header, memory)
    above = {n: line for n, line in head.items() if n < sections.first_line and n != header.line}
    text = above | sections.remarks
    own_rule = prose.rule_in(text, header.rule, quiet=rule is not None)
    rule = overridden(own_rule, rule)
    states = parse_rule(split_topology(rule)[0]).states
    position, generation = prose.position_and_generation(text)
    pattern = sections.decode(StateReading(states, any(map(records_history, (own_rule, rule)))))
    if header.size and pattern.drawn_size and pattern.drawn_size[0] < header.size[0]:
        warn(f"there are fewer rows than the header's {header.size[0]}; is the file cut short?")
    return pattern._replace(
        rule=rule,
        position=pattern.position or position,
        declared_size=header.size,
        generation=pattern.generation or generation,
        comments=prose.comments_in(text, sections.afterword),
    )


def write(pattern: Pattern, format: str) -> str:
    """A file's text. The pattern has a position, and its runs are in reading order."""
    check_format(format, pattern.rule)
    if format == "mc":
        from unriddle.automata.formats import macrocell

        return "\n".join([*macrocell.write(pattern), ""])
    writers = {"rle": rle.write, "cells": plaintext.write, "lif": lif.write}
    return "\n".join([*writers[format](pattern), ""])


def check_format(format: str, rule: str) -> None:
    """Refuse a format that cannot hold a pattern under this rule."""
    if one_of("format", format, FORMATS) != "rle" and parse_rule(rule.partition(":")[0]).states > 2:
        raise InputError(f"only RLE can hold the dying cells of the Generations rule {rule}")


def _lines(source: Source, encoding: str | None, memory: Memory) -> list[str]:
    """The file's lines. If all but its top is bare RLE, that is left as one last piece."""
    data = read_bytes(source, _LARGEST_FILE)
    if data.startswith(b"PK\x03\x04"):
        raise InputError("this is a zip archive; unpack it, and give one of its patterns")
    require(_BYTES_PER_BYTE * len(data), "reading this pattern", memory)
    top = 0 if encoding else data.find(b"\n", _TOP_BYTES) + 1
    if top and b"$" in (rest := data[top:]) and not rest.translate(None, _BARE_RLE):
        return [*read_lines(data[:top], _LARGEST_FILE)[:-1], rest.decode()]
    return read_lines(source if isinstance(source, str) else data, _LARGEST_FILE, encoding=encoding)


def _refuse_other_formats(head: Lines) -> None:
    if not head:
        raise InputError("there is no pattern here: the input is empty")
    if next(iter(head.values())).lstrip().startswith("#MCell"):
        raise InputError("this is a MCell file; save the pattern as RLE")
    if any(line.startswith(_SCRIPT_MARKS) for line in islice(head.values(), 100)):
        raise InputError("this is a Golly script; run it there, and save the pattern as RLE")


def _macrocell_mark(head: Lines) -> int | None:
    """The number of the line `[M2]`, if it comes before any cells."""
    for number, line in head.items():
        if line.lstrip().startswith("[M2]"):
            return number
        if "$" in line and not line.lstrip().startswith("#"):
            break
    return None


def _sections(lines: list[str], head: Lines, header: rle.Header, memory: Memory) -> Sections:
    """The file, taken apart by the first format that knows it. The cells start in `head`."""
    below = {
        n: line for n, line in head.items() if n > header.line and not prose.is_bare_rule(line)
    }
    if sections := (
        rle.sections(lines, below, header)
        or lif.sections(lines, below, memory)
        or plaintext.sheet_sections(lines, below)
        or plaintext.digit_sections(lines, below)
        or plaintext.sections(lines, below)
    ):
        return sections
    if len(head) > _MOST_LINES_ABOVE:
        raise LimitExceeded(f"there are more than {_MOST_LINES_ABOVE:,} lines above the pattern")
    for number, line in head.items():
        if "$" in line and not line.lstrip().startswith(("#", "!")):
            raise InputError("this is not RLE, which has digits, b, o, $ and !", number)
    raise InputError("there is no pattern here: no RLE header, and no rows of '.' and 'O'")
