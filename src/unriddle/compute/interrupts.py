"""Putting off Ctrl-C and SIGTERM until work can stop cleanly."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class HeldInterrupt:
    """Keeps Ctrl-C back until the block ends. A loop in it should stop once it has `arrived`."""

    def __enter__(self) -> "HeldInterrupt":
        self.arrived = False
        self._holding = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self._holding:
            signal.signal(signal.SIGINT, lambda *_: setattr(self, "arrived", True))
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._holding:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.arrived:
            raise KeyboardInterrupt


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Let SIGTERM and SIGHUP unwind the block, so that it can save, and then end the process.

    A signal that the program handles or ignores is left alone. Repeats are ignored meanwhile,
    since `timeout` and job schedulers send more than one.
    """
    on_main = threading.current_thread() is threading.main_thread()
    endings = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    ours = [number for number in endings if on_main and signal.getsignal(number) == signal.SIG_DFL]
    arrived: list[int] = []

    def unwind(number: int, frame: object) -> None:
        arrived.append(number)
        if len(arrived) == 1:
            raise SystemExit(128 + number)

    try:
        for number in ours:
            signal.signal(number, unwind)
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
        if arrived:
            signal.raise_signal(arrived[0])
