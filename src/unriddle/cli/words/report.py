"""What the command says of a search: a summary for people, or one JSON object for programs."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from unriddle.compute.progress import note, phase
from unriddle.words import Count, NearMiss, Puzzle, render

Write = Callable[[str], object]


class Report(NamedTuple):
    """How a search ended."""

    solutions: Count
    stopped_at_limit: bool
    near_miss: NearMiss | None
    are_best: bool = False

    def fields(self) -> dict[str, Any]:
        """The report as a JSON object."""
        fields: dict[str, Any] = self.solutions._asdict()
        fields["stopped_at_limit"] = self.stopped_at_limit
        if not self.solutions.letter_sets:
            near = self.near_miss
            fields["near_miss"] = near and {**near.solution._asdict(), "proven": near.proven}
        return fields

    def json_line(self) -> str:
        """`fields` as a line of text."""
        import json

        return json.dumps(self.fields()) + "\n"

    def summary(self) -> str:
        """The report in words."""
        sets, with_anagrams = self.solutions
        if sets:
            counts = f"{_counted(sets, 'solution')}, {with_anagrams} with anagrams"
            if not self.stopped_at_limit:
                return counts
            return f"the best {counts}" if self.are_best else f"{counts} (stopped at the limit)"
        if self.near_miss is None:
            return "no solutions, and no word of the list fits"
        solution, proven = self.near_miss
        best = "the best near miss" if proven else "the best near miss found within the work limit"
        return (
            f"no solutions; {best} has {_counted(len(solution.words), 'word')}:\n{render(solution)}"
        )


def report_of(puzzle: Puzzle, count: Count, limit: int | None, are_best: bool = False) -> Report:
    """The report of a search that found `count`. If that is none, it looks for a near miss."""
    if count.letter_sets:
        return Report(count, count.letter_sets == limit, None, are_best)
    with phase("near miss"):
        return Report(count, False, puzzle.near_miss())


def list_as_lines(puzzle: Puzzle, write: Write, style: str, listing: dict[str, Any]) -> Report:
    """Write a line for each solution. `listing` has the further arguments of `Puzzle.write`."""
    with phase("search and write"):
        count = puzzle.write(write, style, **listing)
    return report_of(puzzle, count, listing["limit"] or listing["best"], bool(listing["best"]))


def list_as_json(puzzle: Puzzle, write: Write, listing: dict[str, Any]) -> Report:
    """Write one object whose solutions are streamed, and whose counts therefore come last."""
    opening = before = '{"solutions": ['

    def write_items(lines: str) -> None:
        nonlocal before
        write(before + _escaped(lines[:-1].replace("\n", ", ")))
        before = ", "

    report = list_as_lines(puzzle, write_items, "jsonl", listing)
    write(("" if report.solutions.letter_sets else opening) + "], " + report.json_line()[1:])
    return report


def note_reading(puzzle: Puzzle) -> None:
    """Tell `-v` how the list was read."""
    form, entries, skipped, usable = puzzle.reading
    note(f"read {entries:,} entries, as {form}")
    for cause, times in skipped.items():
        note(f"skipped {times:,} with {cause}")
    unfit, alphabet = entries - sum(skipped.values()) - usable, puzzle.alphabet
    note(f"passed over {unfit:,} for their length, a repeated or banned letter, or an option")
    note(f"kept {usable:,}, with {len(alphabet)} letters: {''.join(alphabet)}")


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}"


def _escaped(text: str) -> str:
    """JSON in ASCII, which survives a standard output of any encoding."""
    import json

    if text.isascii():
        return text
    return re.sub("[^\0-\x7f]+", lambda letters: json.dumps(letters[0])[1:-1], text)
