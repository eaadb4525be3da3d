"""`unriddle compile`."""

from time import perf_counter

import click

from unriddle.cli.shared.options import json_option, threads_option, verbose_option
from unriddle.cli.shared.output import format_seconds, say, say_json
from unriddle.native.cache import store


@click.command()
@threads_option
@json_option
@verbose_option
def command(threads: int | None, as_json: bool) -> None:
    """Compile the usual kernels now, on all cores, so that no later command waits for them.

    The machine code is for this model of CPU. UNRIDDLE_CACHE_DIR says where it goes.

    \b
    Example:
      unriddle compile
    """
    from unriddle.bench.warm_up import compile_usual

    start = perf_counter()
    compile_usual(threads)
    seconds = perf_counter() - start
    if as_json:
        say_json({"folder": str(store.folder()), "seconds": seconds})
    else:
        say(f"compiled into {store.folder()} in {format_seconds(seconds)}")
