"""Boards as programs print them: the code around the numbers turns into spaces.

    board = np.array([[0, 2, 0], …, [np.int64(4), 0, 0]], dtype=int32)
                     [[0, 2, 0], …, [         4 , 0, 0]]

What is left is JSON or a table, with every number in its own line and column. Repeats in
the patterns are possessive or bounded, so that any text takes linear time.
"""

import re

from unriddle.game2048.parser.exponents import HEXADECIMAL

_NAME = r"(?<![\w.])[A-Za-z_][\w.]*+"
_CELL = r"(?:[\d.]++|null|None)"
_ROWS = rf"[\[(][\s\[(]{{0,200}}[\[(]\s*+{_CELL}"  # [[2
_FLAT = rf"[\[(]\s*+(?:{_CELL}[\s,]++){{15}}"  # [2, 0, 0, …
_KEYWORD = r",\s*+\w++=(?:[^(),\n]|\([^()\n]{0,40}\)){1,40}+"  # , shape=(4, 4)

_SCALAR = re.compile(r"\b(?:np|numpy)\.\w++\((\d[\d.]*+)\)")  # np.int64(4)
_CALL = re.compile(rf"{_NAME}\((?=\s*+(?:{_NAME}\()?[\[(][\s\[(]{{0,200}}{_CELL})")  # array(
_CALL_END = re.compile(rf"(?<=\])(?:{_KEYWORD}){{0,5}}+\s*+\)++")  # , dtype=int8)
_LABEL = r"[^\W\d][^\n=:{]{0,80}+(?:=|:(?:[^\n=:{]{0,40}=)?)"  # Also `board: Grid =`.
_LABELS = re.compile(
    rf"(?m)^[ \t]*+(?:>>> )?(?:{_LABEL}(?! ?\($)(?=\s*+(?:{_ROWS}|{_FLAT}))"
    rf"|(?=[^\n=:]{{0,80}}(?i:board|state|position|grid)){_LABEL}"  # Not `seed: 1234567890123456`.
    rf"(?=[ \t]*+[\"']?(?:{HEXADECIMAL.pattern})[\"']?[,;]?$))"
)


def without_code(text: str) -> str:
    """The text with no `name =` or `name:` before a board, and no `array(…)` around one."""
    if "(" in text:
        text = _SCALAR.sub(lambda call: f"{call[1]} ".rjust(len(call[0])), text)
        text = _CALL_END.sub(_blank, _CALL.sub(_blank, text))
    return _LABELS.sub(_blank, text)


def _blank(code: re.Match[str]) -> str:
    return re.sub(".", " ", code[0])
