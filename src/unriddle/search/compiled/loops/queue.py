"""The priority queue: a radix heap that keeps entries of one priority in their order of arrival.

An entry is a *key*, which is its priority's bits; for A*, the cost; and a node. The keys that are
being served equal the *floor*, and those entries are in one array, `now`. Any other is in the
bucket for the highest bit in which its key differs from the floor:

    floor   0100 1010
    key     0100 1110       bucket 2
    key     0110 0001       bucket 5

When `now` is spent, the least key of the lowest bucket becomes the floor, and that bucket's entries
fall to lower ones. A bucket is a list of chunks, and spent chunks are used again.
"""

from __future__ import annotations

from unriddle.search.compiled.loops.records import Search
from unriddle.translate.runtime.dialect import (
    Struct,
    Words,
    inline,
    leading_zeros,
    rarely,
    trailing_zeros,
)
from unriddle.translate.runtime.machine import resize

_CHUNK_WORDS = 1 + 6 * 32  # a link, and whole entries of either size
_CHUNKS_AT_A_TIME = 64


class Bucket(Struct):
    first: Words
    last: Words
    end: Words  # of the entries in the last chunk
    least: int


BUCKET_WORDS = 4


@inline
def _bucket(vm: Search, number: int) -> Bucket:
    return Bucket(vm.buckets.at(BUCKET_WORDS * number))


@inline
def push(vm: Search, key: int, cost: int, node: int) -> None:
    """A key below the floor, which an inconsistent heuristic can give, counts as the floor."""
    entry = _room_now(vm) if key <= vm.floor else _room_later(vm, key)
    entry[vm.entry_words - 2] = cost
    entry[0], entry[vm.entry_words - 1] = key, node


@inline
def _room_now(vm: Search) -> Words:
    if vm.now_words + vm.entry_words > vm.now_room:
        grow_now(vm)
    vm.now_words += vm.entry_words
    return vm.now.at(vm.now_words - vm.entry_words)


@inline
def _room_later(vm: Search, key: int) -> Words:
    number = 63 - leading_zeros(key ^ vm.floor)
    bucket = _bucket(vm, number)
    if not (vm.occupied >> number) & 1:
        vm.occupied |= 1 << number
        bucket.first = new_chunk(vm)
        bucket.last, bucket.end, bucket.least = bucket.first, bucket.first.at(1), key
    elif bucket.end == bucket.last.at(_CHUNK_WORDS):
        bucket.last[0] = new_chunk(vm)
        bucket.last = Words(bucket.last[0])
        bucket.end = bucket.last.at(1)
    entry = bucket.end
    bucket.end, bucket.least = entry.at(vm.entry_words), min(bucket.least, key)
    return entry


@rarely
def grow_now(vm: Search) -> None:
    vm.now_room += (vm.now_room >> 1) + 1024
    vm.now = Words(resize(vm, vm.now, 8 * vm.now_room))


def new_chunk(vm: Search) -> Words:
    if not vm.free_chunk:
        count = _CHUNKS_AT_A_TIME + (vm.stored >> 12)
        chunks = Words(resize(vm, 0, 8 * count * _CHUNK_WORDS))
        for k in range(count):
            _free(vm, chunks.at(k * _CHUNK_WORDS))
    chunk = Words(vm.free_chunk)
    vm.free_chunk, chunk[0] = chunk[0], 0
    return chunk


@inline
def _free(vm: Search, chunk: Words) -> None:
    chunk[0], vm.free_chunk = vm.free_chunk, chunk


def advance(vm: Search) -> int:
    """`now` is spent: fill it with the entries of the next priority. False if there are none."""
    vm.now_first, vm.now_words = 0, 0
    if not vm.occupied:
        return False
    bucket = _bucket(vm, trailing_zeros(vm.occupied))
    vm.occupied &= vm.occupied - 1
    vm.floor, chunk, size = bucket.least, bucket.first, vm.entry_words
    while chunk:
        entry, following = chunk.at(1), Words(chunk[0])
        end = chunk.at(_CHUNK_WORDS) if following else bucket.end
        while entry < end:
            push(vm, entry[0], entry[size - 2], entry[size - 1])
            entry = entry.at(size)
        _free(vm, chunk)
        chunk = following
    return True
