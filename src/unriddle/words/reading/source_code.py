"""Word lists in JavaScript, TypeScript or Python. Pygments finds the literals; nothing is run.

A list is an array, tuple, set or object with strings in it, or a string that is split. Each becomes
the value that JSON would have, under the name that it is assigned to.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from unriddle._errors import InputError, LimitExceeded, argument
from unriddle.words.reading.entries import Hints, listed, warn
from unriddle.words.reading.titles import LIKE_WORD

SIZE_LIMIT = 8 << 20  # characters: a lexer is far slower than `json`

_SAMPLE = 1 << 16
_PYTHON_SUFFIXES = (".py", ".pyi")
_SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx")
_CODE = re.compile(
    r"""(?mx)
    (?: \A | ^[ \t]*+ (?: export\ default | return | [\w$][\w$\ .,:;&<>\[\]]{0,80}= ) ) \s*+
    (?: [\w$.<>!\ ]{0,30} [\[({] (?: [\s\[({] | //.*+ | /\*.*?\*/ )*+ (?: u?['"`] | \w+: )  # a list
      | \"\"\" | ''' | ` )                                                  # or a long string
    | ^[\w$]+\ *=\ *['"]\w+['"],                                           # or a bare tuple
    | ^[ \t]*+ (?:export\ )? (?:const|let|var)\ [\w$]+ [^=\n]{0,80} =
    | ['"`)] \s*+ \.split(?:lines)?\("""
)
_LEADING_COMMENTS = re.compile(r"(?:\s++|//.*|/\*(?s:.*?)\*/)*+")
_SCRIPT_SIGN = re.compile(
    r"(?m)^[ \t]*+(?:(?:export|const|let|var)\s|module\.)|(?:^|[\s,\[{])/[/*]"
)
_ESCAPE = re.compile(r"(?s)\\(?:u\{(\w{1,5})\}|u(\w{4})|x(\w\w)|(.))")
_BRACKETS = {"[": "]", "(": ")", "{": "}"}


class _Token(NamedTuple):
    """A token, or a pair of brackets with all that is between them."""

    kind: str  # "string", "number", "name", "keyword", or the punctuation itself
    value: Any  # the text; for an opening bracket, the tokens inside
    line: int
    column: int


def is_code(text: str, suffix: str) -> bool:
    """Whether a list is in source code, judging by its name or its start and end."""
    if suffix in _PYTHON_SUFFIXES + _SCRIPT_SUFFIXES and any(quote in text for quote in "'\"`"):
        return True
    if suffix in (".csv", ".tsv"):  # whose cells may quote code
        return False
    ends = _LEADING_COMMENTS.sub("", text[:_SAMPLE], count=1) + "\n" + text[-200:]
    return any(sign in ends for sign in "'\"`{") and bool(_CODE.search(ends))


def word_list(text: str, hints: Hints) -> object:
    """The program's one list, or the one named `words`. Given a `column`, all of them by name."""
    if len(text) > SIZE_LIMIT:
        raise LimitExceeded(f"source code may have {SIZE_LIMIT >> 20} MiB; save the list as JSON")
    lists = defaultdict(list)
    try:
        for name, value in _lists(_nested(_tokens(text, hints.suffix), None)):
            lists[name].append(value)
    except RecursionError:
        raise InputError("the list is nested too deeply") from None
    found = {name: v[0] if len(v) == 1 else v for name, v in lists.items() if name[:2] != "__"}
    if not found:
        advice = f"for a plain list, use {argument('input_format', 'words')}"
        raise InputError(f"read as source code, the file has no list of strings; {advice}")
    if hints.column and not (hints.column.isdecimal() and len(found) == 1):
        return found

    ranks = {name: _rank(name, value) for name, value in found.items()}
    best = [name for name in found if ranks[name] == max(ranks.values())]
    choice = f"choose with {argument('column')}"
    if len(best) > 1:
        raise InputError(f"the code has several lists: {listed(best)}; {choice}")
    value = found.pop(best[0])
    if others := [name for name in found if not isinstance(found[name], str)]:
        warn(f"only {best[0]!r} is read, not {listed(others)}; if that is wrong, {choice}")
    return _split(value, "") if isinstance(value, str) else value


def _rank(name: str, value: object) -> tuple[bool, ...]:
    """How likely a value is to be the word list."""
    parts = value.values() if isinstance(value, dict) else [value]
    has_list = any(isinstance(part, list) for part in parts)
    is_assigned = not name.startswith("line ")
    return name.lower() in LIKE_WORD, has_list, not isinstance(value, str), is_assigned


def _tokens(text: str, suffix: str) -> Iterator[_Token]:
    """The tokens other than comments and white space. A lexer gives some strings in pieces."""
    from pygments.lexers import get_lexer_by_name  # type: ignore[import-untyped, unused-ignore]

    is_script = suffix in _SCRIPT_SUFFIXES or _SCRIPT_SIGN.search(text[:_SAMPLE])
    lexer = get_lexer_by_name("js" if is_script and suffix not in _PYTHON_SUFFIXES else "python")
    line, line_start, counted = 1, 0, 0
    for kind, run in groupby(lexer.get_tokens_unprocessed(text + "\n"), lambda t: _kind(t[1])):
        if kind == "string":
            places, _, pieces = zip(*run, strict=True)
            run = iter([(places[0], None, _unquoted("".join(pieces)))])
        for at, _, piece in run if kind else ():
            if newlines := text.count("\n", counted, at):
                line, line_start = line + newlines, text.rfind("\n", 0, at) + 1
            counted = at
            yield _Token(piece if kind == "other" else kind, piece, line, at - line_start + 1)


@cache
def _kind(token_type: Any) -> str:
    path = set(token_type)
    if path & {"Comment", "Text"}:
        return ""
    if "String" in path and "Regex" not in path:
        return "string"
    kinds = {"Number": "number", "Name": "name", "Keyword": "keyword", "Word": "keyword"}
    return next((kinds[part] for part in token_type if part in kinds), "other")


def _unquoted(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        if escape[4] is None and re.fullmatch(
            "(?i)[0-9a-f]+", code := escape[escape.lastindex or 0]
        ):
            return chr(int(code, 16))
        return {"n": "\n", "r": "\n", "t": "\t", "\n": ""}.get(escape[4], escape[0][1:])

    literal = literal.lstrip("rRuUbBfF")
    quotes = 3 if literal[:3] in ('"""', "'''") else 1
    return _ESCAPE.sub(unescaped, literal[quotes:-quotes])


def _nested(tokens: Iterator[_Token], opening: _Token | None) -> list[_Token]:
    """The tokens up to the bracket that closes `opening`, with each inner pair as one token."""
    inside: list[_Token] = []
    for token in tokens:
        if opening and token.kind == _BRACKETS[opening.kind]:
            return inside
        if token.kind in _BRACKETS.values():
            raise InputError(f"this {token.kind} closes nothing", token.line, token.column)
        is_opening = token.kind in _BRACKETS
        inside.append(token._replace(value=_nested(tokens, token)) if is_opening else token)
    if opening:
        raise InputError(f"this {opening.kind} is never closed", opening.line, opening.column)
    return inside


def _lists(tokens: list[_Token], name: str = "") -> Iterator[tuple[str, object]]:
    """Each list among `tokens` with its name, and each string of several words that has a name."""
    last_name, annotated, is_used, at = "", "", False, 0
    while at < len(tokens):
        token, before = tokens[at], tokens[at - 1] if at else tokens[at]._replace(kind="")
        text, end = _text_at(tokens, at)
        value: object = None
        if token.kind == ":" and before.kind == "name":
            annotated = before.value  # as in `words: list[str] = …`
        elif token.kind in ("=", "+="):
            name, annotated, is_used = annotated or last_name, "", False
        elif token.kind in ("name", "keyword"):
            last_name = token.value
            annotated = annotated if token.line == before.line else ""
            if token.value == "default":  # as in `export default […]`
                name, is_used = token.value, False
            elif is_used or (token.line > before.line and before.kind != "="):
                name = ""
        elif text is not None and (separator := _split_after(tokens, end)) is not None:
            value = _split(text, separator)
        elif text is not None:
            value = text if before.kind == "=" and len(_split(text, "")) > 1 else None
        elif token.kind in _BRACKETS:
            value = None if _is_call(before, token) else _literal(token)
            if value is None:
                yield from _lists(token.value, name if token.kind != "{" else "")
        if value:
            yield name or f"line {token.line}", value
            is_used = True
        at = end


def _is_call(before: _Token, bracket: _Token) -> bool:
    """Whether the brackets hold arguments or a subscript, other than a list's own items."""
    if bracket.kind == "{" or before.line < bracket.line:
        return False
    return before.kind in ("name", "(", "[") and before.value not in ("Array", "of", "asList")


def _text_at(tokens: list[_Token], at: int) -> tuple[str | None, int]:
    """The text of the strings that are joined or listed from `at` on, and the place after them."""
    if tokens[at].kind == "(" and (inside := tokens[at].value):
        text, end = _text_at(inside, 0)
        is_text = end == len(inside) and all(token.kind != "," for token in inside)
        return text if is_text else None, at + 1
    if tokens[at].kind != "string":
        return None, at + 1
    following = (tokens[i] for i in range(at, len(tokens)))
    run = list(takewhile(lambda token: token.kind in ("string", "+", ","), following))
    return "".join(token.value for token in run if token.kind != "+"), at + len(run)


def _split_after(tokens: list[_Token], at: int) -> str | None:
    """The separator, or "" for the usual ones, if the calls from `at` on split a string."""
    while [token.kind for token in tokens[at : at + 3]] == [".", "name", "("]:
        if tokens[at + 1].value in ("split", "splitlines"):
            default = "\n" * (tokens[at + 1].value == "splitlines")
            return next((t.value for t in tokens[at + 2].value if t.kind == "string"), default)
        at += 3
    return None


def _split(text: str, separator: str) -> list[str]:
    pieces = text.split(separator) if separator.strip(" ") else re.split(r"[\s,;|]", text)
    return [piece for piece in pieces if piece.strip()]


def _literal(bracket: _Token) -> object:
    """The list or object in the brackets, empty if it has no strings. None for statements."""
    runs = groupby(bracket.value, lambda token: token.kind == ",")
    items = [list(run) for is_comma, run in runs if not is_comma]
    pairs = [item for item in items if len(item) > 2 and item[1].kind == ":"]
    if bracket.kind == "{" and 2 * len(pairs) > len(items):
        fields = {str(key.value): _value(value) for key, _, *value in pairs}
        return fields if any(value is not None for value in fields.values()) else {}
    if len(items) == 1 and all(token.kind == "string" for token in items[0]):
        return [token.value for token in items[0]]  # NumPy prints an array without commas
    for first, second, *_ in (item for item in items if len(item) > 1):
        if first.kind == second.kind == "string":
            raise InputError("a comma is missing before this string", second.line, second.column)
    if not any(item[0].kind == "string" or len(item) == 1 for item in items):
        return None
    values = list(map(_value, items))
    return values if any(isinstance(value, str | list | dict) for value in values) else []


def _value(tokens: list[_Token]) -> object:
    """One item of a list, or one value of an object. A name or a call is None."""
    first = tokens[0]
    is_simple = len(tokens) == 1 and first.kind not in _BRACKETS
    if lists := [] if is_simple else [value for _, value in _lists(tokens)]:
        return lists[0] if len(lists) == 1 else lists
    if first.kind == "string":
        return first.value
    return 0.0 if first.kind == "number" or first.value in ("true", "True") else None
