"""Ctrl-C, at a moment of our choosing."""

import signal
import threading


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
