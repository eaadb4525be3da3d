"""A shorter first use, for a command that has many kernels."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from unriddle.compute.threads import choose_threads
from unriddle.native.cache import store
from unriddle.native.kernels import before_compiling


@contextmanager
def compiling_beside(job: str, threads: int | None) -> Iterator[None]:
    """If the block has to compile, let a second process take the kernels that it needs last."""

    def start() -> None:
        from unriddle.bench.warm_up import helping

        if choose_threads(threads) > 1 and store.is_writable():
            with suppress(OSError):  # it only saves time
                stack.enter_context(helping(job))

    with ExitStack() as stack:
        stack.callback(before_compiling.clear)
        before_compiling.append(start)
        yield
