"""The checkpoints of a run of games: one for each finished batch, named by its first game.

A game depends on its number alone, so a run may go on with other batches, or with more games.
"""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from unriddle._errors import InputError, argument
from unriddle.compute.checkpoints import Checkpoints, Folder
from unriddle.compute.progress import note
from unriddle.game2048.runs.tournament import Endings, Match
from unriddle.native import Array


class SavedGames:
    """`seed` is the one that the user gave, and `settings` has the fields of `Settings`."""

    def __init__(
        self, folder: Folder, match: Match, seed: int | None, player: object, **settings: Any
    ) -> None:
        if seed is None:
            needs = f"{argument('checkpoint')} needs {argument('seed')}"
            raise InputError(f"{needs}, so that a later run plays the same games")
        if not isinstance(player, str):
            raise InputError(f"{argument('checkpoint')} needs a named player, not a function")
        given = {name: value for name, value in settings.items() if value is not None}
        given.pop("engine", None)  # All play the same games.
        chosen = (f"{name} {_spelled(name, value)}" for name, value in sorted(given.items()))
        limits = f"to move {match.most_moves} or tile {match.last_tile}"
        games = f"seed {match.seed}, from {match.start.rows} {limits}"
        self._job = f"2048: {', '.join([player, *chosen, games])}"
        self._checkpoints = Checkpoints(folder, [self._job])

    def load(self, endings: Endings) -> Array[np.bool_]:
        """Fill in the games that were saved, and say which those are."""
        known = np.zeros(len(endings), bool)
        for task in filter(str.isdecimal, self._checkpoints.tasks(self._job)):
            numbers, first = self._checkpoints.load_numbers(self._job, task), int(task)
            room = endings[first : first + len(numbers) // 3]
            room[:] = np.reshape(numbers[: room.size], room.shape)
            known[first : first + len(room)] = True
        note(f"{len(known):,} games ({known.sum():,} from checkpoints)")
        return known

    def save(self, batch: range, ended: Endings) -> None:
        self._checkpoints.save(self._job, str(batch.start), ended.ravel().tolist())


def _spelled(setting: str, value: Any) -> str:
    """Weights go by their content, since training writes over the file."""
    if setting != "weights":
        return str(float(value))
    with Path(value).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
