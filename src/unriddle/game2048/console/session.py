"""The console game's state apart from its screen: a game and the best score, kept on disk."""

from pathlib import Path

from unriddle._errors import InputError, UnriddleError, argument
from unriddle.game2048.board import USUAL_SIZE
from unriddle.game2048.game import Game, read_game, write_game
from unriddle.game2048.reference import Direction


def default_save(size: int) -> Path:
    """Each size has a saved game and a best score of its own."""
    from platformdirs import user_state_path

    return user_state_path("unriddle", appauthor=False) / f"2048-{size}x{size}.game"


class Session:
    """Every change is saved at once. A save that fails sets `save_error`, and the game goes on."""

    def __init__(self, game: Game, save: Path, record: Path | None = None) -> None:
        self.game, self.save, self.record = game, save, record
        self.best = game.score
        self.kept_going = False
        self.save_error = ""
        self._has_moved = False

    @property
    def celebrating(self) -> bool:
        """Whether the game is won, and waits to be told to keep going."""
        return self.game.won and not self.kept_going and not self.game.over

    def move(self, direction: Direction) -> None:
        if not self.celebrating and self.game.move(direction):
            self.best, self._has_moved = max(self.best, self.game.score), True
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
        self.game, self.kept_going = Game(size=self.game.board.size), False
        self.store()

    def store(self) -> None:
        self.save_error = ""
        for path in filter(None, (self.save, self.record)):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_game(path, self.game, {"best": self.best, "kept_going": self.kept_going})
            except (UnriddleError, OSError) as error:
                self.save_error = f"Not saved: {error}"


def resume(
    save: Path | None, record: Path | None, size: int | None, seed: int | None, new: bool
) -> Session:
    """The saved session, or a fresh one. A game in progress is given up only if `new` says so.

    Nothing is written until the session is stored.
    """
    fresh = Game(size=USUAL_SIZE if size is None else size, seed=seed)
    save = save or default_save(fresh.board.size)
    if not save.exists():
        return Session(fresh, save, record)
    try:
        game, fields = read_game(save)
    except InputError as error:
        raise InputError(
            f"{error}; move it away, or choose another with {argument('save')}"
        ) from None
    if size not in (None, game.board.size):
        raise InputError(f"{save} holds a game of size {game.board.size}, not {size}")
    other_seed = seed not in (None, game.seed)
    if other_seed and not new and game.position.moves and not game.over:
        advice = f"{argument('new', True)} gives it up"
        raise InputError(f"{save} holds an unfinished game with another seed; {advice}")
    session = Session(game, save, record)
    if isinstance(best := fields.get("best"), int):
        session.best = max(best, game.score)
    session.kept_going = fields.get("kept_going") is True
    if new or other_seed:
        session.game, session.kept_going = Game(size=game.board.size, seed=seed), False
    return session
