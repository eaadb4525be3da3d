"""A solver's reports on standard error: timings under `-v`, and a bar for work that lasts."""

import sys
import threading

from unriddle.cli.shared.output import complain, format_seconds, screen
from unriddle.compute.progress import Meter, Observer

_SECONDS_BEFORE_BAR = 1.0
_REFRESH_SECONDS = 0.1


class TerminalObserver(Observer):
    """Shows the outermost running job, on a terminal only."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._shown: Meter | None = None
        self._choosing = threading.Lock()

    def phase_ended(self, name: str, seconds: float) -> None:
        self.noted(f"{name}: {format_seconds(seconds)}")

    def noted(self, remark: str) -> None:
        if self._verbose:
            complain(remark, prefix="")

    def progress_started(self, job: Meter) -> None:
        with self._choosing:
            if self._shown is None and sys.stderr is not None and sys.stderr.isatty():
                self._shown, self._ended = job, threading.Event()
                self._painter = threading.Thread(
                    target=_paint, args=(job, self._ended), daemon=True
                )
                self._painter.start()

    def progress_ended(self, job: Meter) -> None:
        if job is self._shown:
            self._ended.set()
            self._painter.join()
            self._shown = None


def _paint(job: Meter, ended: threading.Event) -> None:
    if ended.wait(_SECONDS_BEFORE_BAR):
        return
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal or console.is_dumb_terminal:
        return
    label = bars.TextColumn("{task.description}", markup=False)
    clock = (bars.TimeRemainingColumn(), "left") if job.total else (bars.TimeElapsedColumn(),)
    columns = (label, bars.BarColumn(30), bars.TaskProgressColumn(), *clock)
    table = bars.Progress(*columns, console=console, speed_estimate_period=3600)
    row = table.add_task(job.description, total=job.total, completed=int(job.done))
    while not ended.wait(_REFRESH_SECONDS):
        table.update(row, description=job.description, total=job.total, completed=job.done)
        with console.capture() as capture:
            console.print(table.get_renderable(), no_wrap=True, overflow="crop")
        screen.show_status(capture.get().partition("\n")[0])
    screen.show_status("")
