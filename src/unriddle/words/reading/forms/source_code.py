"""Word lists in JavaScript, TypeScript or Python. Pygments finds the literals; nothing is run.

A list is the strings that are items of an array, tuple or set, or the pieces of a string that is
split. It is known by the name that it is assigned to, or by its key in an object.

Each token's kind is one character, so that patterns can match the program's *shape*: `s` is a
string, `n` a name and `p` a split, and punctuation stands for itself. `A = ["b", c]` is `n=[s,n]`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded, argument, warn
from unriddle._text import place_of
from unriddle.words.reading.entries import Entries, Hints, listed
from unriddle.words.reading.titles import LIKE_WORD

SIZE_LIMIT = 8 << 20  # characters: a lexer is far slower than `json`

_KINDS = {"Comment": "", "Text": "", "Regex": "?", "String": "s", "Name": "n", "Keyword": "n"}
_SPECIAL = {"split": "p", "splitlines": "p", "+=": "=", "default": "n=", "return": "n="}
_UNNAMED = "unnamed"
_CONSTRUCTORS = ("Array", "of", "asList")  # whose arguments are a list's items
_ADDING = ("append", "add", "push", "unshift")
_JOINING = ("+", "+=", "|", "concat", "extend", "update")
_ESCAPE = re.compile(r"(?s)\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")
_PART = re.compile(
    r"""(?x)
      (?P<name>  n (?= (?: :[n.<>|\[\],]{1,30} | \+ )? = ) | (?<=[{,]) [ns] (?=:) )
    | (?P<added> n (?= \.n\( (?P<arguments> s(?:,s)*+ ) \) ) )
    | (?P<split> s[s+]*+ (?= \)? (?:\.n\(\))* \.(?P<call>p)\( ) )
    | (?P<later> n (?= (?:\.n\(\))* \.p\( ) )
    | (?P<items> (?<=[\[{,]) s[s+]*+ | (?<=\() s (?=,) | (?<=[=;]) s (?=,s) )
    | (?P<text>  s[s+]*+ )
    | (?P<open>  [(\[{] ) | (?P<close> [)\]}] ) | (?P<end> ; )"""
)
_ROWS = re.compile(r"[)\]],[(\[]s,s")


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


class _Scope(NamedTuple):
    """An open bracket, and what holds again once it is closed."""

    bracket: _Token
    name: str
    is_call: bool
    is_joined: bool  # to a list before it


def entries(text: str, is_script: bool, hints: Hints) -> Entries:
    """The program's one list, or the one with a name like `words`, or those that `column` names."""
    if len(text) > SIZE_LIMIT:
        raise LimitExceeded(f"source code may have {SIZE_LIMIT >> 20} MiB; save the list as JSON")
    lists = _lists(list(_tokens(text, is_script)), text)
    if not lists:
        advice = f"for a plain list, use {argument('input_format', 'words')}"
        raise InputError(f"read as source code, the file has no list of strings; {advice}")
    names = [name for name in lists if name.lower() in (hints.names or LIKE_WORD)]
    choice = f"choose with {argument('column')}"
    if hints.names and not names:
        raise InputError(f"nothing is named {hints.column!r}; the code has {listed(lists)}")
    if not hints.names:
        names = names or [name for name in lists if name != _UNNAMED] or [_UNNAMED]
        if len(names) > 1:
            raise InputError(f"the code has several lists: {listed(names)}; {choice}")
        if others := [name for name in lists if name not in names]:
            warn(f"only {names[0]!r} is read, not {listed(others)}; if that is wrong, {choice}")
    return Entries([entry.strip() for name in names for entry in lists[name]], "source code")


def _lists(tokens: list[_Token], source: str) -> dict[str, list[str]]:
    """The lists and the fields of records, by name; or else the strings of several words."""
    shape = "".join([token.kind for token in tokens])
    lists: dict[str, list[str]] = defaultdict(list)
    texts: dict[str, list[str]] = {}
    starts: dict[str, set[int | None]] = defaultdict(set)
    name, is_call = _UNNAMED, False
    outer: list[_Scope] = []
    for part in _PART.finditer(shape):
        before, first = tokens[part.start() - 1], tokens[part.start()]
        strings = [token.text for token in tokens[part.start() : part.end()] if token.kind == "s"]
        joined = "".join(strings)
        if part["name"] or part["end"]:
            if strings and outer and not _in_record(outer) and shape[part.end() + 1] not in "[{(":
                lists[outer[-1].name] += strings  # a dictionary's key
            name = _UNNAMED if part["end"] else first.text
        elif part["open"]:
            is_joined = before.text in _JOINING or shape.endswith("+=", 0, part.start())
            outer.append(_Scope(first, name, is_call, is_joined))
            if is_joined and name == _UNNAMED and shape.endswith("n.n", 0, part.start()):
                name = tokens[part.start() - 3].text  # as in `words.extend([...])`
            is_call = first.kind != "{" and before.kind in "np)]"
            is_call &= before.text not in _CONSTRUCTORS
            is_call |= before.text == "in" and tokens[part.start() - 3].text != "for"  # a test
        elif part["close"]:
            if not outer or outer[-1].bracket.kind + first.kind not in ("()", "[]", "{}"):
                raise InputError(f"this {first.kind} closes nothing", *place_of(source, first.at))
            _, name, is_call, _ = outer.pop()
        elif part["split"] and not (is_call and shape[part.end()] == ")"):
            call, _, given = tokens[part.start("call") : part.start("call") + 3]
            separator = given.text if given.kind == "s" else "\n" * (call.text == "splitlines")
            lists[name] += _split(joined, separator)
        elif part["added"] and first.text in lists and tokens[part.end() + 1].text in _ADDING:
            lists[first.text] += [t.text for t in tokens[slice(*part.span("arguments"))][::2]]
        elif part["later"] and first.text in texts:  # a string that is split by its name
            lists[name] += texts[first.text]
        elif (part["items"] and not is_call) or (before.kind == ":" and _in_record(outer)):
            lists[name] += [joined] if "+" in part[0] else strings
            starts[name].add(_start_of_list(outer))
        elif before.kind == "=" and len(pieces := _split(joined)) > 1:
            texts[name] = pieces
    if outer:
        bracket = outer[-1].bracket
        raise InputError(f"this {bracket.kind} is never closed", *place_of(source, bracket.at))
    for merged in (n for n in starts if len(starts[n] - {None}) > 1 and n != _UNNAMED):
        warn(f"several lists in the code go by the name {merged!r}, and are taken together")
    if _ROWS.search(shape):
        warn("the code has a list of rows, and every string in a row is read as a word")
    return {name: found for name, found in lists.items() if name[:2] != "__"} or texts


def _start_of_list(outer: list[_Scope]) -> int | None:
    """The place of the outermost bracket around an item, unless that adds to another list."""
    brackets = [scope for scope in outer if scope.bracket.kind != "{"] or outer[-1:]
    return brackets[0].bracket.at if brackets and not brackets[0].is_joined else None


def _in_record(outer: list[_Scope]) -> bool:
    return [scope.bracket.kind for scope in outer[-2:]] == ["[", "{"]


def _split(text: str, separator: str = "") -> list[str]:
    pieces = text.split(separator) if separator.strip(" ") else re.split(r"[\s,;|]", text)
    return [piece for piece in pieces if piece.strip()]


def _tokens(text: str, is_script: bool) -> Iterator[_Token]:
    """The tokens, between semicolons. The end of a line is one, if it may end a statement."""
    from pygments.lexers import get_lexer_by_name  # type: ignore[import-untyped, unused-ignore]

    pieces = get_lexer_by_name("js" if is_script else "python").get_tokens_unprocessed(text + "\n")
    yield (last := _Token(";", "", 0))
    for kind, run in groupby(pieces, lambda piece: _kind(piece[1])):
        if kind == "s":  # a lexer gives some strings in pieces
            places, _, parts = zip(*run, strict=True)
            yield (last := _Token(kind, _unquoted("".join(parts)), places[0]))
        for at, _, piece in run if kind else ():
            kinds = _SPECIAL.get(piece, piece if kind == "?" and len(piece) == 1 else kind)
            if kinds[0] in "n([" and last.kind not in "=+.,([{" and "\n" in text[last.at : at]:
                kinds = ";" + kinds
            for each in kinds:
                yield (last := _Token(each, piece, at))
    yield from [_Token(";", "", len(text))] * 2


@cache
def _kind(token_type: tuple[str, ...]) -> str:
    return next((kind for part, kind in _KINDS.items() if part in token_type[:]), "?")


def _unquoted(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        if code := escape[1] or escape[2] or escape[3]:
            return chr(int(code, 16))
        return {"n": "\n", "r": "\n", "t": "\t", "\n": ""}.get(escape[4], escape[4])

    literal = literal.lstrip("rRuUbBfF")
    quotes = 3 if literal[:3] in ('"""', "'''") else 1
    return _ESCAPE.sub(unescaped, literal[quotes:-quotes])
