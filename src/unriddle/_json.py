"""JSON as people save it: one value, or several in a row as in JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from unriddle._errors import InputError, LimitExceeded

_NEXT_VALUE = re.compile(r"[^\s,;]")


def json_values(text: str, most_brackets: int, **options: Any) -> Iterator[tuple[int, Any]]:
    """Each value in the text, with the line on which it starts. The options are `JSONDecoder`'s."""
    if text.count("[") + text.count("{") > most_brackets:  # each takes far more than its byte
        raise LimitExceeded(f"the JSON has over {most_brackets:,} lists and objects")
    decoder, line, start, end = json.JSONDecoder(**options), 1, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON: {error.msg}"
            raise InputError(cause, error.lineno, error.colno) from None
        except (RecursionError, ValueError):
            raise InputError("the JSON is nested too deeply, or has too long a number") from None
        yield line, value
