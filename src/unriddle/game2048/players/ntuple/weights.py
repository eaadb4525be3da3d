"""The file of weights. Numbers are little-endian, and each part has its own CRC-32.

    header      4096 bytes: one line of ASCII, then zeros
    weights     an int32 for each place of `network.py`; a player reads no further
    coherence   (place: uint32, drift: float32, travel: float32) for each weight ever corrected

    unriddle 2048-weights <format> <network> <seed> <begun> <games> <moves> <corrected weights>
        <weights' CRC> <coherence's CRC> <CRC of the line so far>

The format's number covers the networks' designs and the order of their weights. The file holds no
time or date, so equal training gives equal bytes.
"""

import os
import shlex
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from unriddle._errors import InputError, flag_finder
from unriddle._files import replacing
from unriddle.compute.memory import Memory, allocate, require
from unriddle.game2048.players.ntuple.network import Network, feature_map_of, size_of
from unriddle.game2048.players.ntuple.reference import NETWORKS
from unriddle.native import Array, Array2D

SIGNATURE, FORMAT = b"unriddle 2048-weights ", 1
HEADER_BYTES = 4096
WORD = np.dtype("<i4")
RECORD_WORDS = 3
MOST_COUNT = 2**62  # Of games or moves. Kernels count on from there in 64 bits.
CHUNK = 1 << 16  # Weights that are copied at a time: few enough to stay in the cache.

Entries = Array2D[np.int32]  # For each place: its weight, and the bits of its drift and travel.


class History(NamedTuple):
    """What a network is, and what it has been through."""

    network: str
    seed: int
    begun: int  # Games that were under way at a save are not played again.
    games: int
    moves: int


class WeightsFile(NamedTuple):
    """An open file whose header has been read and checked."""

    path: Path
    file: BinaryIO
    history: History
    corrected: int  # The number of coherence records.
    weights_crc: int
    coherence_crc: int


def save(path: Path, history: History, entries: Entries) -> None:
    """Replace the file, once the new one is whole."""
    with replacing(path) as file:
        file.write(bytes(HEADER_BYTES))
        weights_crc, _ = _write(file, (chunk[:, 0] for _, chunk in _chunks(entries)))
        coherence_crc, corrected = _write(file, _coherence_records(entries))
        file.seek(0)
        file.write(_header((FORMAT, *history, corrected, weights_crc, coherence_crc)))


def restore(saved: WeightsFile, entries: Entries) -> None:
    """Fill entries of zeros with all that `save` was given."""
    for first, chunk in _read(saved, len(entries), 1, saved.weights_crc):
        used = np.flatnonzero(chunk)  # Memory that is never written is never taken.
        entries[first + used, 0] = chunk[used, 0]
    for _, records in _read(saved, saved.corrected, RECORD_WORDS, saved.coherence_crc):
        if records[:, 0].view(np.uint32).max() >= len(entries):
            raise _damaged(saved.path, "its checksum is wrong")
        entries[records[:, 0], 1:] = records[:, 1:]


def load(path: Path, memory: Memory = None) -> Network:
    """A network to play with. The last one is kept for as long as its file stays the same."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise InputError(f"there is no {path}: {how_to_train(str(path))}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return _load(path, (status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns), memory)


def how_to_train(name: str) -> str:
    """Advice for a user with no weights, as a command or as Python."""
    if flag_finder.get():
        return f"make weights with `unriddle 2048 train --minutes 10 -o {shlex.quote(name)}`"
    return f"make weights with `game2048.train({name!r}, minutes=10)`"


@contextmanager
def opened(path: Path) -> Iterator[WeightsFile]:
    """The file at its first weight, with its header and its length checked."""
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file, so it cannot hold weights")
    try:
        with path.open("rb") as file:
            saved = WeightsFile(path, file, *_parse(path, file.read(HEADER_BYTES)))
            words = size_of(saved.history.network) + RECORD_WORDS * saved.corrected
            size, whole = os.fstat(file.fileno()).st_size, HEADER_BYTES + WORD.itemsize * words
            if size != whole:
                raise _damaged(path, f"it has {size:,} bytes, and should have {whole:,}")
            yield saved
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


@lru_cache(1)
def _load(path: Path, identity: tuple[int, ...], memory: Memory) -> Network:
    """The weights are copied: were they mapped, writing over the file would kill the process."""
    with opened(path) as saved:
        name = saved.history.network
        require(WORD.itemsize * size_of(name), f"playing with a {name} network", memory)
        weights = allocate(size_of(name), np.int32, zeroed=False)
        for first, chunk in _read(saved, len(weights), 1, saved.weights_crc):
            weights[first : first + CHUNK] = chunk[:, 0]
    return Network(feature_map_of(name), weights)


def _read(saved: WeightsFile, rows: int, words: int, crc: int) -> Iterator[tuple[int, Entries]]:
    """The file's next rows in chunks, each with its first row's number. The CRC is checked last."""
    found = 0
    for first in range(0, rows, CHUNK):
        wanted = WORD.itemsize * words * min(CHUNK, rows - first)
        if len(data := saved.file.read(wanted)) < wanted:
            raise _damaged(saved.path, "it was cut short while it was being read")
        found = zlib.crc32(data, found)
        yield first, np.frombuffer(data, WORD).reshape(-1, words)
    if found != crc:
        raise _damaged(saved.path, "its checksum is wrong")


def _header(fields: Iterable[Any]) -> bytes:
    line = SIGNATURE + " ".join(map(str, fields)).encode()
    return (line + b" %d\n" % zlib.crc32(line)).ljust(HEADER_BYTES, b"\0")


def _parse(path: Path, header: bytes) -> tuple[History, int, int, int]:
    """The history, the number of coherence records, and the two parts' checksums."""
    if not header.startswith(SIGNATURE):
        raise InputError(f"{path} is not a file of weights from `unriddle 2048 train`")
    if len(header) < HEADER_BYTES:
        raise _damaged(path, f"it has only {len(header):,} bytes")
    fields = header.partition(b"\n")[0].decode("ascii", "replace").split()[2:]
    if fields and fields[0].isdecimal() and int(fields[0][:20]) > FORMAT:
        raise InputError(f"{path} has format {fields[0][:20]}, which needs a newer unriddle")
    with suppress(ValueError):
        _, network, *texts, _ = fields
        numbers = seed, begun, games, moves, corrected, *crcs = [int(text) for text in texts]
        weights_crc, coherence_crc = crcs
        in_range = min(numbers) >= 0 and seed < 2**64 and max(numbers[1:]) < MOST_COUNT
        if in_range and network in NETWORKS and header == _header((FORMAT, network, *numbers)):
            history = History(network, seed, begun, games, moves)
            return history, corrected, weights_crc, coherence_crc
    raise _damaged(path, "its header is wrong")


def _damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path} is damaged: {how}")


def _chunks(rows: Entries) -> Iterator[tuple[int, Entries]]:
    return ((first, rows[first : first + CHUNK]) for first in range(0, len(rows), CHUNK))


def _coherence_records(entries: Entries) -> Iterator[Entries]:
    for first, chunk in _chunks(entries):
        corrected = np.flatnonzero(chunk[:, -1] != 0)  # Only a correction gives a weight travel.
        records = chunk.take(corrected, axis=0)
        records[:, 0] = first + corrected
        yield records


def _write(file: BinaryIO, arrays: Iterable[Array[np.int32]]) -> tuple[int, int]:
    """Write the arrays in a row. Gives their checksum and their total length."""
    crc = length = 0
    for array in arrays:
        data = np.ascontiguousarray(array, WORD).ravel().data
        file.write(data)
        crc, length = zlib.crc32(data, crc), length + len(array)
    return crc, length
