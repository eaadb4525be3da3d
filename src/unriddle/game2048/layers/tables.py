"""A solved subgame on disk: a file of layers, which is mapped into memory, and its index.

A layer keeps only the afterstates that are the best move of some position, about an eighth of the
slots. That still gives every move its exact value, by looking one spawn and one move ahead.

    a bit for each slot, 1 if it is kept, filled up to 64-bit words
    for each of those words, the number of 1s before it, in 32 bits
    the kept values in order, each in one or two 16-bit words, filled up to 64-bit words

A value v is stored as sqrt(1 - v / ceiling) in fixed point, so that chances near 1 stay apart.
The index is a record with three 64-bit words for each layer: its start, its end and its CRC-32.
"""

import os
import shutil
import threading
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle._files import read_record, replacing, write_record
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
from unriddle.native import Array, Array2D, Const, float_kernel, helper
from unriddle.native.bits import ceil_div, has_bit, i64, low_bits, popcount
from unriddle.native.cache import store

VERSION = 1  # Of the files, and of the subgames and slots that give them their meaning.
LEAST_CHANCE = 0.05  # An afterstate with less is not kept, and counts as lost.
SCORE_CEILING = 2.0**15  # Above the worth of any 3x3 board.
UNPLAYABLE = -1.0
ELSEWHERE = "UNRIDDLE_TABLES_DIR chooses another folder"


class StoredLayer(NamedTuple):
    kept: Const[Array[np.int64]]
    kept_before: Const[Array[np.int32]]  # For each word of `kept`.
    values: Const[Array[np.uint16]]


class MappedTable(NamedTuple):
    contents: Array[np.uint8]
    entries: Array2D[np.int64]  # Those of the index.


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
    """A subgame's files. A layer is checked when it is first needed."""

    def __init__(self, game: Subgame, folder: Path) -> None:
        self.game, self.folder = game, folder
        self.path, self.index_path = (folder / f"{game.name}.{end}" for end in ("layers", "index"))
        self._kind = f"2048-{game.name}-index"  # So that no table passes for another.
        self._mapped: MappedTable | None = None
        self._layers: dict[int, StoredLayer] = {}
        self._reading = threading.RLock()

    @cached_property
    def numbering(self) -> Numbering:
        return number_boards(self.game)

    def exists(self) -> bool:
        """Whether a build has finished: the index is written last."""
        return self.index_path.is_file()

    def is_whole(self) -> bool:
        """Whether every layer passes its checksum."""
        try:
            mapped = self._map()
            for number in range(self.game.layers):
                self._checked(mapped, number)
        except InputError:
            return False
        return True

    def disk_to_build(self) -> int:
        """About how many bytes a build writes."""
        bytes_a_board = 0.4 if self.game.goal_cells else 1.1
        return int(bytes_a_board * sum(self.numbering.sizes))

    def remove_drafts(self) -> None:
        """Delete what a killed build has left."""
        for draft in self.folder.glob(f".{self.path.name}.*.part"):
            draft.unlink(missing_ok=True)

    def build(self, threads: int | None, memory: Memory, advance: Callable[[int], None]) -> None:
        """Solve the subgame and write its files, reporting each layer's number of boards."""
        require(memory_to_solve(self.numbering), f"the table {self.game.name}", memory)
        require_disk(self.folder, self.disk_to_build())
        with self._reading:
            self._mapped, self._layers = None, {}
        index, end = np.empty((self.game.layers, 3), np.int64), 0
        with replacing(self.path) as file:
            for number, layer in solve(self.numbering, choose_threads(threads)):
                packed = self._packed(layer)
                start, end = end, end + file.write(packed)
                index[number] = start, end, zlib.crc32(packed)
                advance(len(layer.chosen))
        write_record(self.index_path, self._kind, VERSION, index.tobytes())

    def move_values(self, ranks: list[int], threads: int | None, memory: Memory) -> list[float]:
        """Each direction's value, or UNPLAYABLE, for ranks within the caps and in their order."""
        number = sum((1 << rank) >> 1 for rank in ranks)
        twos, fours = (self._layer(number + ahead, threads, memory) for ahead in (1, 2))
        values = np.empty(4)
        value_moves(self.numbering.slots, twos, fours, word_of(self.game.caps, ranks), values)
        return values.tolist()

    def _packed(self, layer: LayerValues) -> bytes:
        kept = layer.chosen.view(bool) & (layer.afterstates >= LEAST_CHANCE)
        ceiling, dtype = (1, np.uint16) if self.game.goal_cells else (SCORE_CEILING, np.uint32)
        shortfall = np.maximum(1 - layer.afterstates.take(np.flatnonzero(kept)) / ceiling, 0)
        values = np.rint(np.sqrt(shortfall) * np.iinfo(dtype).max).astype(dtype)
        bits = _in_whole_words(np.packbits(kept, bitorder="little").tobytes())
        counts = np.bitwise_count(np.frombuffer(bits, np.uint64))
        kept_before = np.cumsum(counts, dtype=np.int32) - counts
        return _in_whole_words(bits + kept_before.tobytes() + values.tobytes())

    def _unpacked(self, number: int, packed: Array[np.uint8]) -> StoredLayer:
        words = ceil_div(self.numbering.sizes[number], 64)
        kept, kept_before, values = np.split(packed, [8 * words, 12 * words])
        return StoredLayer(kept.view(np.int64), kept_before.view(np.int32), values.view(np.uint16))

    def _layer(self, number: int, threads: int | None, memory: Memory) -> StoredLayer:
        number = min(number, self.game.layers - 1)  # No slot is in a later one, so any will do.
        with self._reading:
            if number not in self._layers:
                packed = self._read(number, threads, memory)
                self._layers[number] = self._unpacked(number, packed)
            return self._layers[number]

    def _read(self, number: int, threads: int | None, memory: Memory) -> Array[np.uint8]:
        try:
            self._mapped = self._mapped or self._map()
            return self._checked(self._mapped, number)
        except InputError as error:
            note(f"{error}; building the table")
        with Meter(f"building the table {self.game.name}", sum(self.numbering.sizes)) as meter:
            self.build(threads, memory, meter.advance)
        self._mapped = self._map()
        return self._checked(self._mapped, number)

    def _map(self) -> MappedTable:
        index = np.frombuffer(read_record(self.index_path, self._kind, VERSION)[1], np.int64)
        try:
            return MappedTable(np.asarray(np.memmap(self.path, mode="r")), index.reshape(-1, 3))
        except (OSError, ValueError):  # An empty file cannot be mapped.
            raise InputError(f"cannot read {self.path}") from None

    def _checked(self, mapped: MappedTable, number: int) -> Array[np.uint8]:
        start, end, checksum = mapped.entries[number]
        packed = mapped.contents[start:end]
        if len(packed) != end - start or zlib.crc32(packed.data) != checksum:
            raise InputError(f"{self.path} is damaged: its length or a checksum is wrong")
        return packed


def _in_whole_words(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)
