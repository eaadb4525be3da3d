"""A solved subgame on disk: a folder with a checksummed file for each layer.

A file keeps only the afterstates that are the best move of some position, about an eighth of the
slots. That still gives every move its exact value, by looking one spawn and one move ahead.

    a bit for each slot, 1 if it is kept, filled up to 64-bit words
    the kept values in order, each in one or two 16-bit words

A value v is stored as sqrt(1 - v / ceiling) in fixed point, so that chances near 1 stay apart.
"""

import os
import shutil
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle._files import read_record, write_record
from unriddle.compute.memory import Memory, format_size, require
from unriddle.compute.progress import Meter, note
from unriddle.compute.threads import choose_threads
from unriddle.game2048.layers.slots import (
    BROKEN,
    NO_SLOT,
    Numbering,
    Slots,
    code_of,
    empty_cells,
    is_goal,
    moved_codes,
    number_boards,
    slot_after,
    word_of_code,
)
from unriddle.game2048.layers.solver import FOUR_COST, LayerValues, memory_to_solve, solve
from unriddle.game2048.layers.subgame import (
    CELL_BITS,
    SPAWN_CHANCES,
    Subgame,
    rank_at,
    word_of,
)
from unriddle.game2048.ranks import WORTH
from unriddle.native import Array, Const, float_kernel, helper
from unriddle.native.bits import has_bit, i64, low_bits, popcount
from unriddle.native.cache import store

VERSION = 1  # Of the files, and of the subgames and slots that give them their meaning.
LEAST_CHANCE = 0.05  # An afterstate with less is not kept, and counts as lost.
SCORE_CEILING = 2.0**15  # Above the worth of any 3x3 board.
UNPLAYABLE = -1.0
ELSEWHERE = "UNRIDDLE_TABLES_DIR chooses another folder"


class StoredLayer(NamedTuple):
    kept: Const[Array[np.int64]]
    kept_before: Array[np.int32]  # For each word of `kept`.
    values: Const[Array[np.uint16]]


@helper
def stored_value(slots: Slots, layer: StoredLayer, slot: int) -> float:
    if slot == NO_SLOT or not has_bit(layer.kept[slot >> 6], slot & 63):
        return UNPLAYABLE
    index = layer.kept_before[slot >> 6] + popcount(layer.kept[slot >> 6] & low_bits(slot & 63))
    if slots.goal_cells:
        return 1 - (layer.values[index] / 0xFFFF) ** 2
    fixed = i64(layer.values[2 * index]) | (i64(layer.values[2 * index + 1]) << 16)
    return SCORE_CEILING * (1 - (fixed / 0xFFFF_FFFF) ** 2)


@helper
def position_value(slots: Slots, layer: StoredLayer, word: int) -> float:
    code, best = code_of(slots, word), UNPLAYABLE
    for moved in moved_codes(slots, word):
        best = max(best, stored_value(slots, layer, slot_after(slots, code, moved)))
    if best != UNPLAYABLE or slots.goal_cells:
        return max(best, 0.0)
    worth = 0.0
    for cell in slots.cells_by_digit:
        worth += WORTH[rank_at(word, cell)]
    return worth


@helper
def afterstate_value(slots: Slots, twos: StoredLayer, fours: StoredLayer, word: int) -> float:
    if is_goal(slots, word):
        return 1.0
    empties, total = empty_cells(slots, word), 0.0
    for shift in range(0, 64, CELL_BITS):
        if has_bit(empties, shift):
            total += SPAWN_CHANCES[1] * position_value(slots, twos, word | (1 << shift))
            total += SPAWN_CHANCES[2] * position_value(slots, fours, word | (2 << shift))
    return total / popcount(empties) - (0.0 if slots.goal_cells else FOUR_COST)


@float_kernel
def value_moves(
    slots: Slots, twos: StoredLayer, fours: StoredLayer, word: int, values: Array[np.float64]
) -> None:
    """Each direction's value, given the next two layers, or UNPLAYABLE."""
    codes = moved_codes(slots, word)
    for direction in range(4):
        values[direction] = UNPLAYABLE
        after = word_of_code(slots, codes[direction]) if codes[direction] < BROKEN else word
        if after != word:
            values[direction] = afterstate_value(slots, twos, fours, after)


def tables_folder() -> Path:
    return Path(os.environ.get("UNRIDDLE_TABLES_DIR") or store.folder()) / f"2048-tables-{VERSION}"


def require_disk(folder: Path, needed: int) -> None:
    """Make the folder, and refuse to go on unless its disk has that many bytes free."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}; {ELSEWHERE}") from None
    if needed > (free := shutil.disk_usage(folder).free):
        sizes = f"{format_size(needed)} of disk, and {format_size(free)} is free"
        raise LimitExceeded(f"the tables need {sizes} in {folder}; {ELSEWHERE}")


class SolvedTable:
    """A subgame's files. A layer is read and checked when it is first needed, and then kept."""

    def __init__(self, game: Subgame, folder: Path) -> None:
        self.game, self.folder = game, folder / game.name
        self._layers: dict[int, StoredLayer] = {}
        self._reading = threading.RLock()

    @cached_property
    def numbering(self) -> Numbering:
        return number_boards(self.game)

    def exists(self) -> bool:
        """Whether a build has finished: the first layer is written last."""
        return self._path(0).is_file()

    def is_whole(self) -> bool:
        """Whether every file passes its checksum."""
        try:
            for number in range(self.game.layers):
                self._payload(number)
        except InputError:
            return False
        return True

    def disk_to_build(self) -> int:
        """About how many bytes a build adds."""
        bytes_a_board = 0.32 if self.game.goal_cells else 1.0
        present = sum(path.stat().st_size for path in self.folder.glob("[0-9]*"))
        return max(0, int(bytes_a_board * sum(self.numbering.sizes)) - present)

    def build(self, threads: int | None, memory: Memory, advance: Callable[[int], None]) -> None:
        """Solve the subgame and write its files, reporting each layer's number of boards."""
        require(memory_to_solve(self.numbering), f"the table {self.game.name}", memory)
        require_disk(self.folder, self.disk_to_build())
        for number, layer in solve(self.numbering, choose_threads(threads)):
            write_record(self._path(number), self._kind(number), VERSION, self._packed(layer))
            advance(len(layer.chosen))

    def move_values(self, ranks: list[int], threads: int | None, memory: Memory) -> list[float]:
        """Each direction's value, or UNPLAYABLE, for ranks within the caps and in their order."""
        number = sum((1 << rank) >> 1 for rank in ranks)
        twos, fours = (self._layer(number + ahead, threads, memory) for ahead in (1, 2))
        values = np.empty(4)
        value_moves(self.numbering.slots, twos, fours, word_of(self.game.caps, ranks), values)
        return values.tolist()

    def _path(self, number: int) -> Path:
        return self.folder / f"{number:04}"

    def _kind(self, number: int) -> str:
        return f"2048-{self.game.name}-layer-{number}"  # So that no file passes for another.

    def _payload(self, number: int) -> bytes:
        return read_record(self._path(number), self._kind(number), VERSION)[1]

    def _packed(self, layer: LayerValues) -> bytes:
        kept = layer.chosen.view(bool) & (layer.afterstates >= LEAST_CHANCE)
        ceiling, dtype = (1, np.uint16) if self.game.goal_cells else (SCORE_CEILING, np.uint32)
        shortfall = np.maximum(1 - layer.afterstates.take(np.flatnonzero(kept)) / ceiling, 0)
        values = np.rint(np.sqrt(shortfall) * np.iinfo(dtype).max).astype(dtype)
        bits = np.packbits(kept, bitorder="little").tobytes()
        return bits + bytes(-len(bits) % 8) + values.tobytes()

    def _layer(self, number: int, threads: int | None, memory: Memory) -> StoredLayer:
        number = min(number, self.game.layers - 1)  # No slot is in a later one, so any will do.
        with self._reading:
            if number not in self._layers:
                self._layers[number] = self._unpacked(number, self._read(number, threads, memory))
            return self._layers[number]

    def _read(self, number: int, threads: int | None, memory: Memory) -> bytes:
        try:
            return self._payload(number)
        except InputError as error:
            note(f"{error}; building the table")
        with Meter(f"building the table {self.game.name}", sum(self.numbering.sizes)) as meter:
            self.build(threads, memory, meter.advance)
        return self._payload(number)

    def _unpacked(self, number: int, payload: bytes) -> StoredLayer:
        kept = np.frombuffer(payload, np.int64, -(-self.numbering.sizes[number] // 64))
        counts = np.bitwise_count(kept.view(np.uint64))
        values = np.frombuffer(payload, np.uint16, offset=kept.nbytes)
        return StoredLayer(kept, np.cumsum(counts, dtype=np.int32) - counts, values)
