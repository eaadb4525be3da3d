"""Which workers a cluster has, and whether they can run our tasks."""

from typing import Any, TypeAlias

import unriddle
from unriddle._errors import InputError

Client: TypeAlias = Any
"""A synchronous `distributed.Client`."""


def check_client(client: Client) -> None:
    if not hasattr(client, "scheduler_info") or client.asynchronous:
        raise InputError(f"client must be a synchronous Dask client, not {type(client).__name__}")


def workers_of(client: Client) -> dict[str, dict[str, Any]] | None:
    """Each worker's details, by its address, or None if the scheduler does not answer.

    Before Dask 2026.11, `client.scheduler_info` returns a cached answer, which the client's own
    timer may just have replaced with one that leaves workers out.
    """
    check_client(client)
    if (scheduler := client.scheduler) is None:  # the client is closed, or is reconnecting
        return None
    try:
        return client.sync(scheduler.identity, n_workers=-1)["workers"]
    except OSError:
        return None


def compatible(client: Client, workers: list[str]) -> list[str]:
    """Those of the workers that answer. One with another Python or unriddle is an error."""
    return _with_our_unriddle(client, _with_our_python(client, workers)) if workers else []


def _with_our_python(client: Client, workers: list[str]) -> list[str]:
    """Dask's own request carries no code. Another Python's bytecode would crash a worker."""
    versions = client.get_versions()
    answering = [worker for worker in workers if worker in versions["workers"]]
    ours = _python(versions["client"])
    for worker in answering:
        if (theirs := _python(versions["workers"][worker])) != ours:
            raise InputError(
                f"the worker at {worker} has Python {theirs}, and this is Python {ours}; "
                "run both with the same"
            )
    return answering


def _python(versions: dict[str, Any]) -> str:
    """3.11 for 3.11.7.final.0."""
    return ".".join(versions["packages"]["python"].split(".")[:2])


def _with_our_unriddle(client: Client, workers: list[str]) -> list[str]:
    """This imports it, since Dask reads a package's metadata, which a plain checkout lacks."""

    def version() -> str | None:  # nested, so that it travels as code and not as our module's name
        try:
            return __import__("unriddle").__version__
        except ImportError:
            return None

    answers = client.run(version, workers=workers, on_error="return") if workers else {}
    for worker, answer in answers.items():
        if isinstance(answer, OSError):  # it has just gone
            continue
        if answer != unriddle.__version__:
            has = f"unriddle {answer}" if isinstance(answer, str) else "no working unriddle"
            raise InputError(
                f"the worker at {worker} has {has}; install {unriddle.__version__} there, as here"
            )
    return [worker for worker, answer in answers.items() if isinstance(answer, str)]
