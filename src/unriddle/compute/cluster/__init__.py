"""Independent tasks, run by the workers of a Dask cluster.

`dispatch` is the client's side, and `worker` the other; `members` lists and checks the workers.
Dask is imported only when it is used.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from unriddle._errors import InputError
from unriddle.compute.cluster.dispatch import as_finished
from unriddle.compute.cluster.keep_alive import KeepAlive
from unriddle.compute.cluster.members import Client, workers_of

__all__ = ["Client", "KeepAlive", "as_finished", "connect", "workers_of"]

_CONNECT_SECONDS = 3


@contextmanager
def connect(address: str) -> Iterator[Client]:
    """A client of the scheduler at `address`."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "a cluster needs Dask: install unriddle with its extra, `cluster`"
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(
            f"no Dask scheduler answered at {address} within {_CONNECT_SECONDS} s"
        ) from None
    except ValueError as error:
        raise InputError(
            f"{address!r} is not an address such as tcp://host:8786: {error}"
        ) from None
    try:
        yield client
    finally:
        client.close()
