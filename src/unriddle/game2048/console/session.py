"""The console game's state apart from its screen: a game and the best score, kept on disk."""

from pathlib import Path
from typing import Any

from unriddle._errors import InputError, UnriddleError, argument
from unriddle.game2048.board import Board, empty_board
from unriddle.game2048.game import WINNING_TILE, Game, read_game, write_game
from unriddle.game2048.reference import Direction


def default_save(size: int) -> Path:
    """Each size has a saved game and a best score of its own."""
    from platformdirs import user_state_path

    return user_state_path("unriddle", appauthor=False) / f"2048-{size}x{size}.game"


class Session:
    """Every change is saved at once. A save that fails sets `save_error`, and the game goes on."""

    def __init__(self, game: Game, save: Path, record: Path | None = None) -> None:
        self.game, self.save, self.record = game, save, record
        self.start = empty_board(game.board.size)  # Of new games.
        self.best = self._record_score()
        self.kept_going = False
        self.save_error = ""
        self._has_moved = False

    @property
    def celebrating(self) -> bool:
        """Whether the game is won, and waits to be told to keep going."""
        newly_won = self.game.won and self.game.start.top_tile < WINNING_TILE
        return newly_won and not self.kept_going and not self.game.over

    def move(self, direction: Direction) -> None:
        if not self.celebrating and self.game.move(direction):
            self.best, self._has_moved = max(self.best, self._record_score()), True
            self.store()

    def undo(self) -> None:
        if self.game.undo():
            self.store()

    def keep_going(self) -> None:
        if self.celebrating:
            self.kept_going = True
            self.store()

    def restart(self) -> None:
        """Start a new game. A recording holds one game: the first that was played here."""
        if self._has_moved and self.game.position.moves:
            self.record = None
        self.game, self.kept_going = Game(board=self.start), False
        self.store()

    def store(self) -> None:
        self.save_error = ""
        for path in filter(None, (self.save, self.record)):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_game(path, self.game, {"best": self.best, "kept_going": self.kept_going})
            except (UnriddleError, OSError) as error:
                self.save_error = f"Not saved: {error}"

    def _record_score(self) -> int:
        """The score, where it counts towards the best: a given board may hold any tiles."""
        return 0 if self.game.start.top_tile else self.game.score


def resume(
    save: Path | None,
    record: Path | None,
    size: int | None,
    seed: int | None,
    new: bool,
    board: Board | None = None,
) -> Session:
    """The saved session, or a fresh one. A game in progress is given up only if `new` says so.

    Nothing is written until the session is stored.
    """
    fresh = Game(size=size, seed=seed, board=board)
    save = save or default_save(fresh.board.size)
    game, fields = _saved(save) if save.exists() else (fresh, {})
    if (size or board) and fresh.board.size != game.board.size:
        raise InputError(f"{save} holds a game of size {game.board.size}, not {fresh.board.size}")
    other_seed, other_board = seed not in (None, game.seed), board not in (None, game.start)
    if (other_seed or other_board) and not new and game.position.moves and not game.over:
        other = "with another seed" if other_seed else "from another board"
        advice = f"{argument('new', True)} gives it up, and {argument('save')} chooses another file"
        raise InputError(f"{save} holds an unfinished game {other}; {advice}")
    session = Session(game, save, record)
    session.start = board or session.start
    if isinstance(best := fields.get("best"), int):
        session.best = max(best, session.best)
    session.kept_going = fields.get("kept_going") is True
    if new or other_seed or other_board or (board and game.over):
        session.game, session.kept_going = Game(board=session.start, seed=seed), False
    return session


def _saved(save: Path) -> tuple[Game, dict[str, Any]]:
    try:
        return read_game(save)
    except InputError as error:
        advice = f"move it away, or choose another with {argument('save')}"
        raise InputError(f"{error}; {advice}") from None
