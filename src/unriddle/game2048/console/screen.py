"""The console game's screen and keys, on Textual."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from unriddle._errors import UnriddleError
from unriddle._text import printable
from unriddle.game2048.board import Board, Position
from unriddle.game2048.console.session import Session
from unriddle.game2048.console.tiles import tiles
from unriddle.game2048.players.player import Hint, Player
from unriddle.game2048.reference import Direction
from unriddle.native.random import split

PANEL_COLUMNS = 22
AUTOPLAY_PAUSE = 0.04  # Seconds between moves.
ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
KEYS = """\
move   ←↑→↓ wasd hjkl
u      undo
?      hint
space  autoplay
n      new game
q      quit"""


class BoardAndPanel(App[None]):
    """The board on the left, and scores, messages and keys on the right."""

    TITLE = "2048"
    ENABLE_COMMAND_PALETTE = False
    CSS = f"""
    Screen {{ layout: horizontal; align: center middle; }}
    #board {{ width: auto; height: auto; }}
    #panel {{ width: {PANEL_COLUMNS}; height: auto; padding-left: 1; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,Q,escape", "quit"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def compose(self) -> ComposeResult:
        yield Static(id="board")
        yield Static(id="panel")

    def on_resize(self) -> None:
        self.call_later(self.show)

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def show(self) -> None:
        """Call `draw` with what there is to see."""
        raise NotImplementedError

    def draw(self, board: Board, counts: dict[str, int], *paragraphs: Text) -> None:
        columns, lines = self.size.width - PANEL_COLUMNS, self.size.height
        self.query_one("#board", Static).update(tiles(board, columns, lines, not self.no_color))
        scores = Text("\n".join(f"{name:<6}{n:>14,}" for name, n in counts.items()), "bold")
        self.query_one("#panel", Static).update(Text("\n\n").join([scores, *paragraphs]))


class Console2048(BoardAndPanel):
    """The game."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,w,k,W,K", "move('up')", priority=True),
        Binding("right,d,l,D,L", "move('right')", priority=True),
        Binding("down,s,j,S,J", "move('down')", priority=True),
        Binding("left,a,h,A,H", "move('left')", priority=True),
        Binding("u,U,backspace", "undo"),
        Binding("question_mark", "hint"),
        Binding("space", "autoplay"),
        Binding("c,C,enter", "keep_going"),
        Binding("n,N", "new_game"),
    ]

    def __init__(self, session: Session, player: Player, threads: int | None = None) -> None:
        super().__init__()
        self.session, self.player, self.threads = session, player, threads
        self.autoplay = False
        self.hint: Hint | None = None
        self.hint_wanted = False
        self.thinking = False
        self.confirming = False  # A new game has been asked for once.
        self.failure = ""

    def on_mount(self) -> None:
        self.session.store()
        self.changed()

    def action_move(self, direction: Direction) -> None:
        self.autoplay = False
        self.session.move(direction)
        self.changed()

    def action_undo(self) -> None:
        self.autoplay = False
        self.session.undo()
        self.changed()

    def action_hint(self) -> None:
        self.hint_wanted, self.confirming = True, False
        self.proceed()

    def action_autoplay(self) -> None:
        self.autoplay = not self.autoplay
        self.changed()

    def action_keep_going(self) -> None:
        self.session.keep_going()
        self.changed()

    def action_new_game(self) -> None:
        game, self.autoplay = self.session.game, False
        if self.confirming or game.over or not game.position.moves:
            self.session.restart()
            self.changed()
        else:
            self.confirming = True
            self.show()

    def changed(self) -> None:
        """Forget whatever was said about the last position."""
        self.hint, self.hint_wanted, self.confirming, self.failure = None, False, False, ""
        self.proceed()

    def proceed(self) -> None:
        """Ask the player for a move if one is wanted, and redraw."""
        game = self.session.game
        if game.over:
            self.autoplay = self.hint_wanted = False
        wanted = self.autoplay or (self.hint_wanted and not self.hint)
        if wanted and not self.thinking and not self.session.celebrating:
            self.thinking = True
            self.think(game.position, split(game.seed, game.index))
        self.show()

    @work
    async def think(self, position: Position, stream: int) -> None:
        try:
            hint = await in_background(lambda: self.player.hint(position, stream, self.threads))
            await asyncio.sleep(AUTOPLAY_PAUSE if self.autoplay else 0)
        except UnriddleError as error:
            self.autoplay, self.hint_wanted, self.failure = False, False, str(error)
        else:
            if position is self.session.game.position:  # Else a key was faster.
                self.take(hint)
        self.thinking = False
        self.proceed()

    def take(self, hint: Hint) -> None:
        if self.autoplay:
            self.session.move(hint.move)
            self.hint, self.hint_wanted = None, False
        elif self.hint_wanted:
            self.hint = hint

    def show(self) -> None:
        game = self.session.game
        counts = {"Score": game.score, "Best": self.session.best, "Moves": game.position.moves}
        message = self.message()
        message.append("\n" * (5 - message.plain.count("\n") - 1))
        save_error = Text(printable(self.failure or self.session.save_error), "red")
        errors = [save_error] if save_error else []
        self.draw(game.board, counts, message, Text(KEYS, "dim"), *errors)

    def message(self) -> Text:
        if self.confirming:
            return Text("Give up this game?\nPress n again.", "bold yellow")
        if self.session.game.over:
            return Text("Game over!\nn: new game\nu: undo", "bold red")
        if self.session.celebrating:
            return Text("You win!\nc: keep going\nn: new game", "bold green")
        if self.autoplay:
            return Text("Autoplay is on.", "cyan")
        if self.hint:
            values = (f"{ARROWS[d]} {d:<6}{value:>12,.0f}" for d, value in self.hint.values.items())
            return Text.assemble((f"Hint: {self.hint.move}\n", "bold cyan"), "\n".join(values))
        return Text("Thinking…" if self.hint_wanted else "", "cyan")


async def in_background(think: Callable[[], Hint]) -> Hint:
    """The result from a daemon thread. Quitting would wait for a thread of Textual's own."""
    result: Future[Hint] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(think())
        except Exception as error:
            result.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)
