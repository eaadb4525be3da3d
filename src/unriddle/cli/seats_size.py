"""The size of a grid to generate, for `unriddle seats` and `unriddle life`."""

import re


def grid_size(text: str) -> tuple[int, int]:
    """The rows and columns in `90x100`, or in `90` for a square. Click takes this as a type."""
    found = re.fullmatch(r"(\d{1,18})(?:[x×](\d{1,18}))?", text.strip().lower())
    if not found:
        raise ValueError(f"{text!r} is not rows and columns, such as 90x100")
    return int(found[1]), int(found[2] or found[1])
