"""Whether a function under `@cache` can be computed afresh, in place of asking its cache."""

import gc
from typing import Any

from unriddle.translate.analysis.purity import is_pure

_MOST_CHECKED = 20_000  # a fuller cache has most answers at hand, so asking it costs little


def is_fresh(function: Any) -> bool:
    """Whether it would still give each result that it has stored.

    It need not, if a global has changed since. A function that may have effects is not run.
    """
    count = function.cache_info().currsize
    if not count or not is_pure(function):
        return True
    # Only the garbage collector is shown its keys: each a lone int or str, or a tuple of arguments.
    tables = [part for part in gc.get_referents(function) if type(part) is dict]
    keys = list(next((table for table in reversed(tables) if table is not vars(function)), ()))
    if len(keys) != count or count > _MOST_CHECKED:
        return False
    calls = (key if type(key) is tuple else (key,) for key in keys)
    if function.cache_parameters()["typed"]:  # the arguments' types follow them
        calls = (call[: len(call) // 2] for call in calls)
    try:
        return all(_are_alike(function(*call), function.__wrapped__(*call)) for call in calls)
    except Exception:  # as for a key with keywords
        return False


def _are_alike(stored: Any, new: Any) -> bool:
    return type(stored) is type(new) and bool(stored == new)
