"""Parameter types for whole numbers as people write them: 1000000, 1_000_000, 1e6, 10^6."""

import re
from typing import Any

import click

_MOST_DIGITS = 4000  # Python refuses to print an int of over 4,300


def _parsed(text: str) -> int | None:
    """The whole number in `text`, or None if there is none or it is too long."""
    text = text.strip().lower()
    if len(text) > _MOST_DIGITS:
        return None
    if power := re.fullmatch(r"(\d+) ?(?:\^|\*\*) ?(\d+)", text):
        base, exponent = map(int, power.groups())
        fits = (base.bit_length() - 1) * exponent <= 2 * _MOST_DIGITS
        return base**exponent if fits else None
    if scientific := re.fullmatch(r"(\d+)(?:\.(\d*?)0*)?e\+?(\d{1,3})", text):
        whole, decimals, places = scientific.groups("")
        zeros = int(places) - len(decimals)
        return int(whole + decimals) * 10**zeros if zeros >= 0 else None
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
        text = text.replace(",", "")
    try:
        return int(text)
    except ValueError:
        return None


class CountRange(click.IntRange):
    """A whole number in any of the spellings, from `min` to `max` where those are given."""

    name = "integer"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number = _parsed(value) if isinstance(value, str) else value
        if number is None:
            self.fail(f"{value!r} is not a whole number, such as 1000, 1e6 or 2^40", param, ctx)
        return super().convert(number, param, ctx)

    def _describe_range(self) -> str:
        return "" if self.min is None and self.max is None else super()._describe_range()


COUNT = CountRange()


def grid_size(text: str) -> tuple[int, int]:
    """The rows and columns in `90x100`, or in `90` for a square. Click takes this as a type."""
    sides = _sizes(re.split("[x×]", text.lower()))
    if sides is None or len(sides) > 2:
        raise click.BadParameter(f"{text!r} is not rows and columns, such as 90x100")
    return sides[0], sides[-1]


def whole_numbers(text: str) -> list[int]:
    """The numbers in `1,10,100`. Click takes this as a type."""
    numbers = _sizes(text.replace(",", " ").split())
    if numbers is None:
        raise click.BadParameter(f"{text!r} is not whole numbers between commas, such as 4,5,6")
    return numbers


def _sizes(parts: list[str]) -> list[int] | None:
    """The number in each part, if all are from 0 to 19 digits."""
    sizes = [size for size in map(_parsed, parts) if size is not None and 0 <= size < 10**19]
    return sizes if len(sizes) == len(parts) else None
