"""What the prelude needs beyond Python. These are only names: `library` has the code for each."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable, Iterable, Sequence
from typing import Any


def hand_back_unless(condition: object) -> None:
    """Leave this case to Python."""


def as_sequence(iterable: Iterable[Any]) -> Sequence[Any]:
    """The iterable itself if it is a sequence, or else a list of its items."""


def each_of(function: Callable[..., Any], row: tuple[Any, ...]) -> tuple[Any, ...]:
    """`tuple(map(function, row))` for a tuple of a known length, whose items may differ in type."""


def stored_value(table: dict[Any, Any], key: object) -> Any:
    """`table[key]`, with no default even for a defaultdict."""


def sort_by(items: list[Any], keys: list[Any], ties_matter: bool) -> None:
    """See `runtime.comparing.sort`."""


def is_short_record(value: object) -> bool:
    """Whether this is a tuple of a few items, whose number is known during translation."""


def is_float(value: object) -> bool:
    """`type(value) is float`, which may be asked of NumPy's numbers too."""


def is_straight() -> bool:
    """Whether loops are being unrolled, for code that works on vectors."""


def is_character(text: str) -> bool:
    """Whether this string is known during translation to have one character."""


def is_small_constant(number: int) -> bool:
    """Whether this number is known during translation, and is small enough to unroll."""


def require_immutable(value: Any) -> Any:
    """The value, if it is made of numbers, strings and tuples. Any other is not translated."""


def read_ahead(iterable: Any) -> Sequence[Any]:
    """`as_sequence`, for a generator that Python would run only a little at a time."""


def endless(items: Iterable[Any], item_at: Callable[[int], Any]) -> Iterable[Any]:
    """The same items, which can't be read ahead, but can each be computed from its place."""


def by_place(iterable: Iterable[Any]) -> tuple[bool, Any]:
    """Whether it is from `endless`; and then that function, or else what `read_ahead` gives."""


def require_plain_sum(total: object) -> None:
    """Refuse a total that `sum` does not get by adding in turn: a string or a complex number."""


# These get round `emitter.order`, so whoever calls them must make sure that order is of no account.


def is_shuffled(items: Sequence[Any]) -> bool:
    """Whether their order came from a set."""


def marked(items: Sequence[Any], is_shuffled: bool) -> tuple[Any, ...]:
    """The same items, to be read as if they were, or were not, shuffled."""


def in_any_order(items: Iterable[Any], is_shuffled: bool) -> Iterable[Any]:
    """The same items, for a loop that has to treat them as shuffled."""


def shuffle_keys(table: dict[Any, Any], is_shuffled: bool) -> None:
    """Mark the order of a dict."""
