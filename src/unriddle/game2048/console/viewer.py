"""A recorded game on the screen, with keys to pause it and to step both ways."""

from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from unriddle.game2048.console.screen import ARROWS, BoardAndPanel
from unriddle.game2048.game import Game

FRAME_SECONDS = 1 / 60
SLOWEST, FASTEST = 0.1, 10_000  # Moves a second.
KEYS = """\
space     pause, play
← →       1 move
↑ ↓       10 moves
PgUp PgDn 100 moves
Home End  first, last
- +       speed
q         quit"""
ACTIONS = {
    "space,p": "pause",
    "left,h,a,comma": "step(-1)",
    "right,l,d,full_stop": "step(1)",
    "up,k,w": "step(-10)",
    "down,j,s": "step(10)",
    "pageup": "step(-100)",
    "pagedown": "step(100)",
    "home,g": "first",
    "end,G": "last",
    "minus": "speed(0.5)",
    "plus,equals_sign": "speed(2)",
}


class Viewer(BoardAndPanel):
    """Left alone, it plays to the end and quits. After any key, it waits there."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, action, priority=True)  # All alike, so that they act in the order typed.
        for keys, action in ACTIONS.items()
    ]

    def __init__(self, game: Game, speed: float) -> None:
        super().__init__()
        self.game, self.moves, self.speed = game, game.moves, speed
        self.position = game._position_after(0)
        self.paused = self.attended = False
        self.due = 0.0  # When the next move is to be shown.

    def on_mount(self) -> None:
        self.due = monotonic() + 1 / self.speed
        self.set_interval(FRAME_SECONDS, self.tick)
        self.show()

    def tick(self) -> None:
        late = monotonic() - self.due
        if self.paused or late < 0:
            return
        moves = 1 + int(late * self.speed)
        self.due += moves / self.speed
        self.go_to(self.position.moves + moves)
        if self.paused and not self.attended:
            self.exit()

    def action_pause(self) -> None:
        """Pause, or play on. At the end, play again."""
        self.paused = not self.paused
        self.attend()
        again = not self.paused and self.position.moves == len(self.moves)
        self.go_to(0 if again else self.position.moves)

    def action_step(self, moves: int) -> None:
        self.paused = True
        self.attend()
        self.go_to(self.position.moves + moves)

    def action_first(self) -> None:
        self.action_step(-len(self.moves))

    def action_last(self) -> None:
        self.action_step(len(self.moves))

    def action_speed(self, factor: float) -> None:
        self.speed = min(max(self.speed * factor, SLOWEST), FASTEST)
        self.attend()
        self.show()

    def attend(self) -> None:
        """Note that a key was pressed, and give the position a whole turn on the screen."""
        self.attended, self.due = True, monotonic() + 1 / self.speed

    def go_to(self, moves: int) -> None:
        self.position = self.game._position_after(min(max(moves, 0), len(self.moves)))
        self.paused |= moves >= len(self.moves)
        self.show()

    def show(self) -> None:
        board, score, made = self.position
        if made == len(self.moves):
            state = "Game over.\n" if self.game.over else "No more moves.\n"
        else:
            pace = "Paused." if self.paused else f"{self.speed:,g} a second"
            state = f"Next: {ARROWS[self.moves[made]]} {self.moves[made]}\n{pace}"
        counts = {"Score": score, "Moves": made, "of": len(self.moves)}
        self.draw(board, counts, Text(state, "cyan"), Text(KEYS, "dim"))
