"""What a function under `@cache` has stored. It may have been computed from other globals."""

import gc
from collections.abc import Iterator
from typing import Any


def stored_results(function: Any, classes: list[Any]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """The arguments and the result of each entry that a call with these classes might meet."""
    # Only the garbage collector is shown the keys. The last dict is the function's attributes.
    tables = [part for part in gc.get_referents(function) if type(part) is dict]
    keys = next(table for table in reversed(tables) if table is not vars(function))
    is_typed, count = function.cache_parameters()["typed"], len(classes)
    may_be_alone = not is_typed and classes in ([int], [str], [object])
    for key in list(keys):
        if type(key) is not tuple:  # a lone int or str is its own key
            if may_be_alone:
                yield (key,), function(key)
        elif len(key) == count * (1 + is_typed) and _is_for(key, classes, is_typed):
            yield key[:count], function(*key[:count])


def _is_for(key: tuple[Any, ...], classes: list[Any], is_typed: bool) -> bool:
    """Keywords follow a bare `object` in a key, and types follow the arguments."""
    if object in map(type, key):
        return False
    if is_typed:
        return all(
            cls in (own, object) for cls, own in zip(classes, key[len(classes) :], strict=True)
        )
    return classes not in ([int], [str])
