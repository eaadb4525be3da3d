"""Boards as people type, paste or save them: JSON if the text is JSON, and a table otherwise.

Comments and the code around a printed board are blanked first. A saved game gives its last board.
"""

import re
from io import BytesIO

from unriddle._errors import InputError
from unriddle._text import Source, read_lines, suggesting_path
from unriddle.game2048.board import Board
from unriddle.game2048.parser.grouping import ungrouped
from unriddle.game2048.parser.json_boards import boards_in_json
from unriddle.game2048.parser.program_output import without_code
from unriddle.game2048.parser.tables import boards_in_tables

SIZE_LIMIT = 16 << 20
MOST_LINES = 500_000

_COMMENT = re.compile(r"(?<![^ ])#(?!N/A|[A-Z/0]+[!?]).*")  # But not a spreadsheet's #REF!


def parse(source: Source, *, encoding: str | None = None) -> Board:
    """The one board in a text or a file. The manual lists the forms."""
    boards = parse_all(source, encoding=encoding)
    if len(boards) > 1:
        raise InputError(f"there are {len(boards)} boards, not one: read them with parse_all")
    return boards[0]


def parse_all(source: Source, *, encoding: str | None = None) -> list[Board]:
    """Every board in a text or a file. There is at least one."""
    with suggesting_path(source):
        lines = read_lines(
            source, SIZE_LIMIT, keep_tabs=True, most_lines=MOST_LINES, encoding=encoding
        )
        if lines[0].startswith("unriddle 2048-game "):
            return [_last_board(lines)]
        lines = [_COMMENT.sub("", line) if "#" in line else line for line in lines]
        lines = without_code(ungrouped("\n".join(lines))).split("\n")
        boards = boards_in_json(lines)
        if boards is None:
            boards = boards_in_tables(lines)
        if not boards:
            raise InputError('there is no board here: give rows of tiles, like "2 4 0/0 0 0/0 2 2"')
        return boards


def _last_board(saved_game: list[str]) -> Board:
    from unriddle.game2048.game import Game

    text = "\n".join(saved_game).rstrip() + "\n"
    return Game.load(BytesIO(text.encode(errors="replace"))).board
