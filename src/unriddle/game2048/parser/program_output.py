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

_SCALAR = r"\b(?:np|numpy)\.\w++\((\d[\d.]*+)\)"  # np.int64(4)
_CALL = rf"{_NAME}\((?=\s*+(?:{_NAME}\()?[\[(][\s\[(]{{0,200}}{_CELL})"  # array(
_CALL_END = rf"(?<=\])(?:{_KEYWORD}){{0,5}}+\s*+\)++"  # , dtype=int8)
_LABEL = r"[^\W\d][^\n=:{]{0,80}+(?:=|:(?:[^\n=:{]{0,40}=)?)"  # Also `board: Grid =`.
_LABELS = (
    rf"(?m)^[ \t]*+(?:>>> )?(?:{_LABEL}(?! ?\($)(?=\s*+(?:{_ROWS}|{_FLAT}))"
    rf"|(?=[^\n=:]{{0,80}}(?i:board|state|position|grid)){_LABEL}"  # Not `seed: 1234567890123456`.
    rf"(?=[ \t]*+[\"']?(?:{HEXADECIMAL.pattern})[\"']?[,;]?$))"
)


def without_code(text: str) -> str:
    """The text with no `name =` or `name:` before a board, and no `array(…)` around one."""
    if "(" in text:  # A plain board does not wait for the patterns to compile.
        text = re.sub(_SCALAR, lambda call: f"{call[1]} ".rjust(len(call[0])), text)
        text = re.sub(_CALL_END, _blank, re.sub(_CALL, _blank, text))
    return re.sub(_LABELS, _blank, text) if "=" in text or ":" in text else text


def _blank(code: re.Match[str]) -> str:
    return re.sub(".", " ", code[0])
