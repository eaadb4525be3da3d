"""`unriddle words`: words that share no letter."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from unriddle import words
from unriddle.cli._options import (
    INPUT_FILE,
    OUTPUT_FILE,
    engine_option,
    json_option,
    memory_option,
    scheduler_option,
    threads_option,
    verbose_option,
    whole_numbers,
)
from unriddle.cli._output import complain, say, say_json, screen
from unriddle.compute.progress import note, phase

Write = Callable[[str], object]


def _each_word(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    return " ".join(given).replace(",", " ").split()


@click.command("words")
@click.argument("file", type=INPUT_FILE, required=False)
@click.option("-f", "--file", "named_file", type=INPUT_FILE, help="The list, given as an option.")
@click.option("--length", type=int, metavar="N", help="Letters in each word. [default: 5]")
@click.option("--count", type=int, metavar="N", help="Words in each solution. [default: 5]")
@click.option("--lengths", metavar="N,N,…", type=whole_numbers, help="The length of each word.")
@click.option("--pangram", is_flag=True, help="Use every letter once, in any number of words.")
@click.option("--min-length", default=1, metavar="N", help="The shortest word of a pangram.")
@click.option(
    "--with",
    "with_words",
    multiple=True,
    metavar="WORD",
    callback=_each_word,
    help="A word that every solution has. May be repeated.",
)
@click.option("--without", default="", metavar="LETTERS", help="Letters that no word may have.")
@click.option("--letters", metavar="LETTERS", help="The alphabet. [default: that of the words]")
@click.option("--fold-accents", is_flag=True, help="Read é as e, and so on.")
@click.option("--count-only", is_flag=True, help="Count the solutions without listing them.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after N solutions.")
@click.option("--expand", is_flag=True, help="Give each choice of anagrams a line of its own.")
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write the results to this file.")
@click.option("--format", "style", type=click.Choice(words.FORMATS), help="How to list solutions.")
@click.option(
    "--input-format",
    type=click.Choice(words.INPUT_FORMATS),
    default="auto",
    help="The list's form, if it is detected wrongly.",
)
@click.option("--header/--no-header", default=None, help="Whether the first line is a header.")
@engine_option(words.ENGINES, words.ENGINES[0])
@threads_option
@memory_option
@scheduler_option
@json_option
@verbose_option
def command(
    file: Any,
    named_file: Any,
    count_only: bool,
    limit: int | None,
    expand: bool,
    output: Path | None,
    style: str | None,
    as_json: bool,
    client: Any,
    **question: Any,
) -> None:
    """Find words that share no letter, in any word list.

    FILE holds plain words, CSV, JSON or hunspell stems, in any language; - is standard input.

    \b
    Examples:
      unriddle words words_alpha.txt
      unriddle words words_alpha.txt --length 4 --count 6 --count-only
      unriddle words wordle.txt --count 3 --with crane --without qxz --limit 10
      unriddle words words_alpha.txt --pangram --min-length 4
    """
    if (file is None) == (named_file is None):
        raise click.UsageError("give one word list: FILE, -f FILE, or - for standard input")
    if output == Path("-"):
        output = None
    if count_only and (limit or expand or style):
        raise click.UsageError("--count-only lists nothing: leave out --limit, --expand, --format")
    if client is not None and not count_only:
        raise click.UsageError("a cluster only counts: add --count-only")
    if as_json and style and not output:
        raise click.UsageError("--json and --format both want standard output: add -o FILE")
    given = {name: value for name, value in question.items() if value is not None}
    if bool(given.keys() & {"length", "count"}) + ("lengths" in given) + given["pangram"] > 1:
        raise click.UsageError("choose one of --length and --count, --lengths, or --pangram")

    source = file or named_file
    with _destination(output, source) as write:
        puzzle = words.Puzzle(source, **given)
        _note_reading(puzzle)
        if as_json and not (count_only or style):
            answer = _list_as_json(puzzle, write, expand, limit)
        elif count_only:
            with phase("count"):
                count = puzzle.count(client)
            answer = _answer(puzzle, count, None)
            write(_json_line(answer) if as_json else _summary(answer) + "\n")
        else:
            with phase("search and write"):
                count = puzzle.write(write, style or "text", expand=expand, limit=limit)
            answer = _answer(puzzle, count, limit)

    if output and as_json:
        say_json(answer)
    elif output or not (as_json or count_only or style not in (None, "text")):
        say(_summary(answer))
    elif not (as_json or count_only):  # standard output is for a program to read
        complain(_summary(answer), prefix="")


@contextmanager
def _destination(output: Path | None, source: Any) -> Iterator[Write]:
    if output is None:
        yield _print
    else:
        from unriddle._files import replacing

        with replacing(output, source) as file:
            yield lambda text: file.write(text.encode())


def _print(text: str) -> None:
    screen.show_status("")
    print(text, end="", file=sys.stdout, flush=True)


def _note_reading(puzzle: words.Puzzle) -> None:
    form, entries, skipped, usable = puzzle.reading
    note(f"read {entries:,} entries, as {form}")
    for cause, times in skipped.items():
        note(f"skipped {times:,} with {cause}")
    unfit = entries - sum(skipped.values()) - usable
    note(f"passed over {unfit:,} for their length, or a repeated or banned letter")
    note(f"kept {usable:,}, with {len(puzzle.alphabet)} letters: {''.join(puzzle.alphabet)}")


def _answer(puzzle: words.Puzzle, count: words.Count, limit: int | None) -> dict[str, Any]:
    answer: dict[str, Any] = {**count._asdict(), "stopped_at_limit": count.letter_sets == limit}
    if not count.letter_sets:
        with phase("near miss"):
            near_miss = puzzle.near_miss()
        answer["near_miss"] = near_miss and near_miss._asdict()
    return answer


def _list_as_json(
    puzzle: words.Puzzle, write: Write, expand: bool, limit: int | None
) -> dict[str, Any]:
    """Write one object whose solutions are streamed, and whose counts therefore come last."""
    opening = before = '{"solutions": ['

    def write_items(lines: str) -> None:
        nonlocal before
        write(before + _escaped(lines[:-1].replace("\n", ", ")))
        before = ", "

    with phase("search and write"):
        count = puzzle.write(write_items, "jsonl", expand=expand, limit=limit)
    answer = _answer(puzzle, count, limit)
    write(("" if count.letter_sets else opening) + "], " + _json_line(answer)[1:])
    return answer


def _json_line(answer: dict[str, Any]) -> str:
    import json

    return json.dumps(answer) + "\n"


def _escaped(text: str) -> str:
    """JSON in ASCII, which survives a standard output of any encoding."""
    import json

    if text.isascii():
        return text
    return re.sub("[^\0-\x7f]+", lambda letters: json.dumps(letters[0])[1:-1], text)


def _summary(answer: dict[str, Any]) -> str:
    if sets := answer["letter_sets"]:
        stopped = " (stopped at the limit)" if answer["stopped_at_limit"] else ""
        return (
            f"{sets} solution{'s' * (sets > 1)}, {answer['with_anagrams']} with anagrams{stopped}"
        )
    if not (near_miss := answer["near_miss"]):
        return "No solutions, and no word of the list fits."
    groups, unused = near_miss["words"], near_miss["unused"]
    return (
        f"No solutions. The best near miss has {len(groups)} word{'s' * (len(groups) > 1)}:\n"
        + " ".join(map("/".join, groups))
        + (f"  (unused: {unused})" if unused else "")
    )
