"""`unriddle demo`."""

import click

from unriddle.cli.shared.options import json_option, verbose_option
from unriddle.cli.shared.output import format_seconds, say, say_json
from unriddle.compute.progress import phase

_ROW = "{:<8}  {:<24}  {:<33}  {:>8}"


@click.command()
@json_option
@verbose_option
def command(as_json: bool) -> None:
    """Solve one instance of each puzzle, and show the answers and times.

    The times include parsing, and not compiling. With the extra `demo` the word list is a real one.

    \b
    Example:
      unriddle demo
    """
    from unriddle.bench.demo import instances, timed
    from unriddle.bench.warm_up import compile_demo

    compile_demo()
    for number, instance in enumerate(instances()):
        with phase(instance.puzzle):
            answer, seconds = timed(instance)
        puzzle, question, _ = instance
        if as_json:
            say_json({"puzzle": puzzle, "question": question, "answer": answer, "seconds": seconds})
            continue
        if number == 0:  # only now, so that the notice of compiling comes above the table
            say(_ROW.format("Puzzle", "Question", "Answer", "Time"))
        say(_ROW.format(puzzle, question, answer, format_seconds(seconds)))
