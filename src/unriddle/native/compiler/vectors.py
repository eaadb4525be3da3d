"""The primitives of `native.vectors`, in LLVM."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError

from unriddle.native import target, vectors
from unriddle.native.compiler.emitter import I32, I64, Emitter, Value, emits, simd, suffix
from unriddle.native.compiler.types import Simd
from unriddle.native.marks import Function


def _size(kind: Simd) -> int:
    return kind.lanes * kind.dtype.bitwidth // 8


def _lanes(e: Emitter, vector: Value) -> list[Value]:
    lanes = range(simd(vector).lanes)
    return [Value(vector.type.dtype, e.builder.extract_element(vector.llvm, I32(i))) for i in lanes]


def _assemble(e: Emitter, kind: Simd, lanes: Iterable[Any]) -> Value:
    vector = kind.llvm(ir.Undefined)
    for number, lane in enumerate(lanes):
        vector = e.builder.insert_element(vector, lane, I32(number))
    return Value(kind, vector)


def _holds(e: Emitter, mask: Value) -> Any:
    return e.builder.icmp_signed("<", mask.llvm, simd(mask).llvm(None))


@emits(vectors.splat)
def _splat(e: Emitter, kind: Value, value: Value) -> Value:
    return Value(kind.type.simd, e.cast(value, kind.type.simd))


@emits(vectors.lane_numbers)
def _lane_numbers(e: Emitter, kind: Value) -> Value:
    return Value(kind.type.simd, kind.type.simd.llvm(list(range(kind.type.simd.lanes))))


@emits(vectors.load)
def _load(e: Emitter, kind: Value, array: Value, index: Value) -> Value:
    loaded = kind.type.simd
    pointer = e.builder.bitcast(e.address(array, index, _size(loaded)), loaded.llvm.as_pointer())
    return Value(loaded, e.builder.load(pointer, align=1, typ=loaded.llvm))


@emits(vectors.store)
def _store(e: Emitter, array: Value, index: Value, vector: Value) -> None:
    pointer = e.address(array, index, _size(simd(vector)))
    if not array.type.mutable:
        raise TypingError("cannot store into a read-only array")
    e.builder.store(vector.llvm, e.builder.bitcast(pointer, vector.llvm.type.as_pointer()), align=1)


@emits(vectors.reinterpret)
def _reinterpret(e: Emitter, kind: Value, vector: Value) -> Value:
    if _size(kind.type.simd) != _size(simd(vector)):
        raise TypingError(f"{vector.type} and {kind.type.simd} differ in size")
    return Value(kind.type.simd, e.builder.bitcast(vector.llvm, kind.type.simd.llvm))


@emits(vectors.with_lane)
def _with_lane(e: Emitter, vector: Value, lane: Value, value: Value) -> Value:
    kind, index = simd(vector), e.cast(lane, types.int64)
    e.check(index, I64(kind.lanes))
    return Value(kind, e.builder.insert_element(vector.llvm, e.cast(value, kind.dtype), index))


@emits(vectors.shuffle)
def _shuffle(e: Emitter, vector: Value, pattern: Value) -> Value:
    # Written lane by lane. LLVM folds that into one instruction once it sees the constants, and
    # recognises the variable permutations that the CPU has.
    if isinstance(pattern.type, Simd):
        sources = _lanes(e, pattern)
    else:
        sources = list(map(Value, pattern.type, cgutils.unpack_tuple(e.builder, pattern.llvm)))
    indices = [e.cast(source, types.int64) for source in sources]
    for index in indices:
        e.check(index, I64(simd(vector).lanes))
    lanes = (e.builder.extract_element(vector.llvm, index) for index in indices)
    return _assemble(e, Simd(vector.type.dtype, len(indices)), lanes)


@emits(vectors.concatenate)
def _concatenate(e: Emitter, low: Value, high: Value) -> Value:
    both = Simd(simd(low).dtype, 2 * low.type.lanes)
    return Value(both, e.shuffle(low.llvm, e.cast(high, low.type), range(both.lanes)))


_BYTE_SHUFFLES = (
    ("avx512bw", 64, "llvm.x86.avx512.pshuf.b.512"),
    ("avx2", 32, "llvm.x86.avx2.pshuf.b"),
    ("ssse3", 16, "llvm.x86.ssse3.pshuf.b.128"),
    ("neon", 16, "llvm.aarch64.neon.tbl1.v16i8"),
)


@emits(vectors.lookup)
def _lookup(e: Emitter, table: Value, indices: Value) -> Value:
    kind = Simd(simd(table).dtype, simd(indices).lanes)
    if table.type.lanes != 16 or _size(table.type) != 16 or _size(indices.type) != kind.lanes:
        raise TypingError("lookup takes a table of 16 bytes, and bytes as indices")
    for feature, width, name in _BYTE_SHUFFLES:
        if target.CPU.has(feature) and kind.lanes >= width and kind.lanes.bit_count() == 1:
            repeated = e.shuffle(table.llvm, table.llvm, [i % 16 for i in range(width)])
            spans = (range(start, start + width) for start in range(0, kind.lanes, width))
            parts = [e.shuffle(indices.llvm, indices.llvm, span) for span in spans]
            parts = [e.call(name, part.type, repeated, part) for part in parts]
            while len(parts) > 1:
                pairs = zip(parts[::2], parts[1::2], strict=True)
                parts = [e.shuffle(a, b, range(2 * a.type.count)) for a, b in pairs]
            return Value(kind, parts[0])
    nibbles = Value(indices.type, e.builder.and_(indices.llvm, kind.llvm(15)))
    found = _shuffle(e, table, nibbles).llvm
    return Value(kind, e.builder.select(_holds(e, indices), kind.llvm(None), found))


@emits(vectors.select)
def _select(e: Emitter, mask: Value, yes: Value, no: Value) -> Value:
    if not isinstance(mask.type, Simd):
        kind, *choices = e.alike(yes, no)
        return Value(kind, e.builder.select(e.cast(mask, types.boolean), *choices))
    kind = next(value.type for value in (yes, no, mask) if isinstance(value.type, Simd))
    if kind.lanes != mask.type.lanes:
        raise TypingError(f"a mask of {mask.type} cannot choose among {kind}")
    return Value(kind, e.builder.select(_holds(e, mask), e.cast(yes, kind), e.cast(no, kind)))


@emits(vectors.bitmask)
def _bitmask(e: Emitter, mask: Value) -> Value:
    if simd(mask).lanes > 64:
        raise TypingError(f"an int cannot hold a bit for each lane of {mask.type}")
    packed = e.builder.bitcast(_holds(e, mask), ir.IntType(mask.type.lanes))
    return Value(types.int64, e.resize(packed, I64))


@emits(vectors.sum_lanes)
def _sum_lanes(e: Emitter, vector: Value) -> Value:
    wide = e.resize(vector.llvm, ir.VectorType(I64, simd(vector).lanes), vector.type.dtype.signed)
    return Value(types.int64, e.call(f"llvm.vector.reduce.add.{suffix(wide.type)}", I64, wide))


def _by_signedness(function: Function, name: str) -> None:
    @emits(function)
    def emit(e: Emitter, x: Value, y: Value) -> Value:
        kind, left, right = e.alike(x, y)
        sign = "s" if getattr(kind, "dtype", kind).signed else "u"
        return Value(kind, e.intrinsic(sign + name, left, right))


_by_signedness(vectors.minimum, "min")
_by_signedness(vectors.maximum, "max")
_by_signedness(vectors.add_saturated, "add.sat")
_by_signedness(vectors.subtract_saturated, "sub.sat")
