"""The methods of `str`. Those that need Unicode's tables hand back anything but ASCII."""

from typing import Any

from unriddle.translate.library.table import stands_for
from unriddle.translate.prelude.intrinsics import hand_back_unless, is_character

_SPACES = " \t\n\r\x0b\x0c\x1c\x1d\x1e\x1f"
_CASE_BIT = 32
_DIGITS = "0123456789abcdef"


def _is_between(character: str, first: str, last: str) -> bool:
    hand_back_unless(character < "\x80")
    return (first <= character) & (character <= last)


def _is_letter(character: str) -> bool:
    return _is_between(character, "a", "z") | _is_between(character, "A", "Z")


def _is_space(character: str) -> bool:
    hand_back_unless(character < "\x80")
    return character in _SPACES


@stands_for(str.isdigit, str.isdecimal, str.isnumeric)
def isdigit(text: str) -> bool:
    return bool(text) and all(_is_between(c, "0", "9") for c in text)


@stands_for(str.isalpha)
def isalpha(text: str) -> bool:
    return bool(text) and all(map(_is_letter, text))


@stands_for(str.isalnum)
def isalnum(text: str) -> bool:
    return bool(text) and all(_is_letter(c) or _is_between(c, "0", "9") for c in text)


@stands_for(str.isspace)
def isspace(text: str) -> bool:
    return bool(text) and all(map(_is_space, text))


@stands_for(str.isascii)
def isascii(text: str) -> bool:
    return all(c < "\x80" for c in text)


def _has_case(text: str, first: str, last: str) -> bool:
    is_found = False
    for character in text:
        if _is_between(character, first, last):
            is_found = True
        elif _is_letter(character):
            return False
    return is_found


@stands_for(str.islower)
def islower(text: str) -> bool:
    return _has_case(text, "a", "z")


@stands_for(str.isupper)
def isupper(text: str) -> bool:
    return _has_case(text, "A", "Z")


def _switch_case(text: str, should_switch: Any) -> str:
    if is_character(text):
        return chr(ord(text) ^ _CASE_BIT * should_switch(text))
    return "".join([_switch_case(character, should_switch) for character in text])


@stands_for(str.lower, str.casefold)
def lower(text: str) -> str:
    return _switch_case(text, lambda c: _is_between(c, "A", "Z"))


@stands_for(str.upper)
def upper(text: str) -> str:
    return _switch_case(text, lambda c: _is_between(c, "a", "z"))


@stands_for(str.swapcase)
def swapcase(text: str) -> str:
    return _switch_case(text, _is_letter)


@stands_for(str.startswith, bytes.startswith)
def startswith(text: Any, prefix: Any, start: int = 0) -> bool:
    if isinstance(prefix, tuple):
        return any(startswith(text, one, start) for one in prefix)
    hand_back_unless(type(prefix) is type(text) and 0 <= start <= len(text))
    return text[start : start + len(prefix)] == prefix


@stands_for(str.endswith, bytes.endswith)
def endswith(text: Any, suffix: Any) -> bool:
    if isinstance(suffix, tuple):
        return any(endswith(text, one) for one in suffix)
    hand_back_unless(type(suffix) is type(text))
    return text[max(len(text) - len(suffix), 0) :] == suffix


@stands_for(str.removeprefix)
def removeprefix(text: str, prefix: str) -> str:
    return text[len(prefix) :] if text.startswith(prefix) else text


@stands_for(str.removesuffix)
def removesuffix(text: str, suffix: str) -> str:
    return text[: len(text) - len(suffix)] if text.endswith(suffix) else text


@stands_for(str.count)
def count(text: str, part: str) -> int:
    if is_character(part):
        return sum(character == part for character in text)
    return len(text.split(part)) - 1 if part else len(text) + 1


def find_last(text: str, part: str) -> int:
    place = len(text) - len(part)
    while place >= 0 and not text.startswith(part, place):
        place -= 1
    return max(place, -1)


@stands_for(str.rindex)
def rindex(text: str, part: str) -> int:
    place = text.rfind(part)
    if place < 0:
        raise ValueError
    return place


@stands_for(str.split)
def split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    if sep is None:
        hand_back_unless(maxsplit < 0)
        spaced = "".join([" " if _is_space(character) else character for character in text])
        return [word for word in split(spaced, " ") if word]
    hand_back_unless(sep)
    parts: list[str] = []
    first = 0
    while len(parts) != maxsplit and (place := text.find(sep, first)) >= 0:
        parts.append(text[first:place])
        first = place + len(sep)
    parts.append(text[first:])
    return parts


@stands_for(str.partition)
def partition(text: str, separator: str) -> tuple[str, str, str]:
    hand_back_unless(separator)
    place = text.find(separator)
    return (
        (text, "", "") if place < 0 else (text[:place], separator, text[place + len(separator) :])
    )


@stands_for(str.replace)
def replace(text: str, old: str, new: str, count: int = -1) -> str:
    return new.join(text.split(old, count))


def _is_stripped(character: str, characters: str | None) -> bool:
    return _is_space(character) if characters is None else character in characters


@stands_for(str.lstrip)
def lstrip(text: str, characters: str | None = None) -> str:
    first = 0
    while first < len(text) and _is_stripped(text[first], characters):
        first += 1
    return text[first:]


@stands_for(str.rstrip)
def rstrip(text: str, characters: str | None = None) -> str:
    end = len(text)
    while end and _is_stripped(text[end - 1], characters):
        end -= 1
    return text[:end]


@stands_for(str.strip)
def strip(text: str, characters: str | None = None) -> str:
    return text.lstrip(characters).rstrip(characters)


@stands_for(str.ljust)
def ljust(text: str, width: int, fill: str = " ") -> str:
    return text + chr(ord(fill)) * (width - len(text))


@stands_for(str.rjust)
def rjust(text: str, width: int, fill: str = " ") -> str:
    return chr(ord(fill)) * (width - len(text)) + text


@stands_for(str.zfill)
def zfill(text: str, width: int) -> str:
    hand_back_unless(not text.startswith(("+", "-")))
    return text.rjust(width, "0")


def _digit(character: str) -> int:
    if not _is_between(character, "0", "9"):
        hand_back_unless(character not in "+-_" and not _is_space(character))
        raise ValueError
    return ord(character) & 15


def parse_int(text: str) -> int:
    """`int(text)`, for plain digits, and for text that is plainly no number."""
    if is_character(text):
        return _digit(text)
    is_negative = text.startswith("-")
    if len(text) == is_negative:
        raise ValueError
    number = 0
    for character in text[is_negative:]:
        number = 10 * number + _digit(character)
    return -number if is_negative else number


def parse_digits(text: str, base: int) -> int:
    """`int(text, base)`, for nothing but digits."""
    hand_back_unless(text and 2 <= base <= len(_DIGITS))
    number = 0
    for character in text:
        digit = _DIGITS.find(character.lower())
        hand_back_unless(0 <= digit < base)
        number = base * number + digit
    return number


def format_int(number: int, base: int, width: int, has_zeros: bool) -> str:
    """`format(number, spec)`, for a spec such as `06d` or `b`."""
    rest, sign = abs(number), "-" * (number < 0)
    backwards = [_DIGITS[rest % base]]
    while rest := rest // base:
        backwards.append(_DIGITS[rest % base])
    digits = "".join(backwards[::-1])
    return (
        sign + digits.rjust(width - len(sign), "0") if has_zeros else (sign + digits).rjust(width)
    )
