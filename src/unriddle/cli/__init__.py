"""The `unriddle` command. Each subcommand is the `command` of a module, imported when it runs."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> NoReturn:
    """Run the command and exit. Python's start and shutdown outlast most solves, so cut both."""
    try:
        # Nothing here multiplies matrices, and NumPy would start a thread a core for that.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(100_000)  # imports make many objects and little garbage
        from unriddle.cli._app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    os._exit(status)  # every file is closed by now; taking the modules apart would only take time
