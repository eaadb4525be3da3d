"""`unriddle words`: words that share no letter."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from unriddle import words
from unriddle._errors import whole_number
from unriddle.cli.shared.first_use import compiling_beside
from unriddle.cli.shared.options import (
    COUNT,
    INPUT_FILE,
    OUTPUT_FILE,
    CountRange,
    checkpoint_option,
    encoding_option,
    engine_option,
    json_option,
    max_seconds_option,
    memory_option,
    named_or_piped,
    refuse_together,
    refuse_unless,
    scheduler_option,
    threads_option,
    verbose_option,
    whole_numbers,
)
from unriddle.cli.shared.output import complain, say, say_json, screen
from unriddle.cli.words.report import Write, list_as_json, list_as_lines, note_reading, report_of
from unriddle.compute.progress import phase, supervised
from unriddle.words.index.scores import SCORES
from unriddle.words.letters import MAX_LETTERS
from unriddle.words.output.lines import STYLES
from unriddle.words.reading import INPUT_FORMATS, read_other

_ONE_LIST = "give one word list: FILE, -f FILE, or - for standard input"


def _each_word(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    return " ".join(given).replace(",", " ").split()


@click.command("words")
@click.argument("file", type=INPUT_FILE, required=False)
@click.option("-f", "--file", "named_file", type=INPUT_FILE, help="The list, given as an option.")
@click.option("--length", type=COUNT, metavar="N", help="Letters in each word. [default: 5]")
@click.option("--count", type=COUNT, metavar="N", help="Words in each solution. [default: 5]")
@click.option("--lengths", metavar="N,N,…", type=whole_numbers, help="The length of each word.")
@click.option("--pangram", is_flag=True, help="Use every letter once, in any number of words.")
@click.option("--min-length", type=COUNT, metavar="N", help="The shortest word of a pangram.")
@click.option("--fewest", is_flag=True, help="Only the pangrams with the fewest words.")
@click.option(
    "--with",
    "with_words",
    multiple=True,
    metavar="WORD",
    callback=_each_word,
    help="A word that every solution has. May be repeated.",
)
@click.option("--without", default="", metavar="LETTERS", help="Letters that no word may have.")
@click.option(
    "--letters", metavar="LETTERS", help="The alphabet, such as a-zñ. [default: the list's]"
)
@click.option("--fold-accents", is_flag=True, help="Read é as e, unless --letters has é.")
@click.option("--top", type=CountRange(1), metavar="N", help="Use only the N commonest words.")
@click.option(
    "--frequencies",
    type=INPUT_FILE,
    help="The list that says which words are common. [default: FILE]",
)
@click.option(
    "--exclude",
    type=INPUT_FILE,
    multiple=True,
    help="A list of words to leave out. May be repeated.",
)
@click.option(
    "--no-proper-nouns",
    "proper_nouns",
    flag_value=False,
    default=True,
    help="Leave out the words that have a capital.",
)
@click.option(
    "--best", type=CountRange(1), metavar="N", help="Give the N highest-scoring solutions."
)
@click.option(
    "--score",
    type=click.Choice(SCORES),
    help="What scores: common letters, or common words. [default: letters]",
)
@click.option(
    "--weights", type=INPUT_FILE, help="The list in which letters are counted. [default: FILE]"
)
@click.option("--count-only", is_flag=True, help="Count the solutions without listing them.")
@click.option("--limit", type=CountRange(1), metavar="N", help="Stop after N solutions.")
@click.option("--expand", is_flag=True, help="Give each choice of anagrams a line of its own.")
@click.option("--as-listed", is_flag=True, help="Keep the list's own capitals and accents.")
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write the results to this file.")
@click.option(
    "--format",
    "style",
    type=click.Choice(list(STYLES)),
    help="How to list solutions. [default: text, or csv for -o NAME.csv]",
)
@click.option(
    "--input-format",
    type=click.Choice(INPUT_FORMATS),
    default="auto",
    help="The list's form, if it is detected wrongly.",
)
@click.option("--header/--no-header", default=None, help="Whether the first line is a header.")
@click.option(
    "--column",
    metavar="NAME",
    help="The column (by title, or number from 1), JSON field or variable that has the words.",
)
@encoding_option
@engine_option(words.ENGINES, words.ENGINES[0])
@threads_option
@memory_option
@max_seconds_option
@checkpoint_option
@scheduler_option
@json_option
@verbose_option
def command(
    file: Any,
    named_file: Any,
    count_only: bool,
    limit: int | None,
    best: int | None,
    expand: bool,
    output: Path | None,
    style: str | None,
    as_json: bool,
    checkpoint: str | None,
    client: Any,
    max_seconds: float | None,
    **question: Any,
) -> None:
    """Find words that share no letter, in any word list.

    FILE holds plain words, a table, JSON, source code, headwords or hunspell stems, in any
    language. A pipe, or -, is standard input.

    \b
    Examples:
      unriddle words wordle.txt --count 3 --best 10
      unriddle words words_alpha.txt
      unriddle words words_alpha.txt --length 4 --count 6 --count-only
      unriddle words wordle.txt --count 3 --with crane --without qxz --limit 10
      unriddle words words_alpha.txt --pangram --fewest --letters a-z -o pangrams.csv
    """
    if file and named_file:
        raise click.UsageError(_ONE_LIST)
    if output == Path("-"):
        output = None
    refuse_together("--count-only", "--limit", "--best", "--expand", "--format", "--as-listed")
    refuse_together("--best", "--limit")
    if output and output.suffix.lower() == ".csv" and not (style or count_only):
        style = "csv"
    refuse_unless(best or style == "csv", ["--score", "--weights"], "--best or --format csv")
    refuse_unless(count_only, ["--checkpoint", "--scheduler"], "--count-only")
    if as_json and style and not output:
        raise click.UsageError("--json and --format both want standard output: add -o FILE")
    given = _checked(question)

    source = named_or_piped(file or named_file, _ONE_LIST)
    lists = [source, *given["exclude"], *filter(None, map(given.get, ("frequencies", "weights")))]
    if sum(not isinstance(each, Path) for each in lists) > 1:
        raise click.UsageError("only one list can come from standard input")
    listing = {"expand": expand, "limit": limit, "best": best}
    helped = compiling_beside("words", given.get("threads"))
    with _destination(output, lists) as write, supervised(None, max_seconds), helped:
        given["exclude"] = [
            entry
            for each in given["exclude"]
            for entry in read_other("exclude", each, given.get("encoding"), None).entries
        ]
        puzzle = words.Puzzle(source, **given)
        note_reading(puzzle)
        if count_only:
            with phase("count"):
                count = puzzle.count(client, checkpoint=checkpoint)
            report = report_of(puzzle, count, None)
            write(report.json_line() if as_json else report.summary() + "\n")
        elif as_json and not style:
            report = list_as_json(puzzle, write, listing)
        else:
            report = list_as_lines(puzzle, write, style or "text", listing)

    if output and as_json:
        say_json(report.fields())
    elif output or not (as_json or count_only or style not in (None, "text")):
        say(report.summary())
    elif not (as_json or count_only):  # standard output is for a program to read
        complain(report.summary(), prefix="")


def _checked(question: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, if they make one question."""
    given = {name: value for name, value in question.items() if value is not None}
    refuse_together("--pangram", "--length", "--lengths")
    refuse_together("--lengths", "--length", "--count")
    refuse_unless(given["pangram"], ["--min-length", "--fewest"], "--pangram")
    refuse_together("--fewest", "--count")
    if given["pangram"] and "count" in given:
        given["pangram_words"] = whole_number("count", given.pop("count"), 1, MAX_LETTERS)
    if "header" in given and given["input_format"] in ("json", "hunspell", "code"):
        raise click.UsageError(f"{given['input_format']} has no header: leave out that option")
    return given


@contextmanager
def _destination(output: Path | None, lists: list[Any]) -> Iterator[Write]:
    if output is None:
        yield _print
    else:
        from unriddle._files import refuse_overwriting, replacing

        for source in lists:
            refuse_overwriting(output, source)
        with replacing(output) as file:
            yield lambda text: file.write(text.encode())


def _print(text: str) -> None:
    screen.show_status("")
    print(text, end="", file=sys.stdout, flush=True)
