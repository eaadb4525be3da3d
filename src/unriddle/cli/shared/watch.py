"""`--watch`: frames of text, drawn over each other in the terminal."""

import sys
import time
from collections.abc import Iterable

from unriddle._errors import InputError


def animate(frames: Iterable[str], seconds: float) -> None:
    """Show each frame for `seconds`, cut to the terminal's size, and leave the last one there.

    A frame may hold ANSI colours, which `NO_COLOR` removes.
    """
    if not sys.stdout.isatty():
        raise InputError("--watch needs a terminal; leave it out to send the answer elsewhere")
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    # Frames ask whether standard output is a terminal, and Rich 14.0's stand-in for it says no.
    with Live(
        console=Console(), auto_refresh=False, redirect_stdout=False, vertical_overflow="crop"
    ) as live:
        due = time.monotonic()
        for frame in frames:
            time.sleep(max(0.0, due - time.monotonic()))
            due = time.monotonic() + seconds
            live.update(Text.from_ansi(frame, no_wrap=True, overflow="crop"), refresh=True)
