"""Tasks for the cluster's tests. The workers import them from here."""

import os
import time

from unriddle import NoSolution
from unriddle.compute.threads import stop_if_cancelled


def square(number, share):
    share.advance(1)
    return number * number


def threads_given(_, share):
    return share.threads


def fail(number, share):
    raise NoSolution(f"not {number}")


def die_unless_marked(mark, share):
    """Leave a line in the file `mark`, and kill the worker if that is the first."""
    share.advance(1)
    with mark.open("a") as file:
        file.write("ran\n")
    if mark.name == "fatal" and mark.read_text() == "ran\n":
        time.sleep(0.6)  # long enough for its progress to be counted
        os._exit(1)
    return mark.name


def until_cancelled(mark, share):
    """Without a mark, return once the other task has made its own. With one, never return."""
    if isinstance(mark, str):
        while not os.path.exists(mark):  # noqa: PTH110
            time.sleep(0.01)
        return
    mark.write_text("started")
    try:
        while True:
            stop_if_cancelled()
            time.sleep(0.01)
    finally:
        mark.write_text("stopped")
