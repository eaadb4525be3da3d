"""The rules of 4x4 2048 as a circuit on planes. As in `lanes`, every game slides left.

A cell is its rank, or 0 for a gap. Bit b of cell c is plane `4 * c + b` of the boards. A *line* is
the same bit of a row's four cells. Where tiles go is worked out once for a row, and each of its
lines is moved alike. A row overflows the registers, so `opaque` makes steps reload it.
"""

from unriddle.game2048.engines.sliced.planes import (
    PLANE,
    Four,
    Number,
    Plane,
    Planes,
    add,
    load_four,
    only,
    store_four,
    union,
)
from unriddle.native import helper
from unriddle.native.hints import opaque
from unriddle.native.vectors import splat

CELL, ROW, BOARD = 4, 16, 64  # Their numbers of planes.

Line = Four


@helper
def swapped(where: Plane, a: Plane, b: Plane) -> tuple[Plane, Plane]:
    change = (a ^ b) & where
    return a ^ change, b ^ change


@helper
def store_mirrored(boards: Planes, first: int, line: Line, where: Plane) -> None:
    (a, d), (b, c) = swapped(where, line[0], line[3]), swapped(where, line[1], line[2])
    store_four(boards, first, CELL, (a, b, c, d))


@helper
def turn(boards: Planes, transposing: Plane, mirroring: Plane) -> None:
    """Transpose the boards of some games, and then mirror those of some."""
    for bit in range(opaque(CELL)):
        a0, a1, a2, a3 = load_four(boards, bit, CELL)
        b0, b1, b2, b3 = load_four(boards, ROW + bit, CELL)
        c0, c1, c2, c3 = load_four(boards, 2 * ROW + bit, CELL)
        d0, d1, d2, d3 = load_four(boards, 3 * ROW + bit, CELL)
        a1, b0 = swapped(transposing, a1, b0)
        a2, c0 = swapped(transposing, a2, c0)
        a3, d0 = swapped(transposing, a3, d0)
        b2, c1 = swapped(transposing, b2, c1)
        b3, d1 = swapped(transposing, b3, d1)
        c3, d2 = swapped(transposing, c3, d2)
        store_mirrored(boards, bit, (a0, a1, a2, a3), mirroring)
        store_mirrored(boards, ROW + bit, (b0, b1, b2, b3), mirroring)
        store_mirrored(boards, 2 * ROW + bit, (c0, c1, c2, c3), mirroring)
        store_mirrored(boards, 3 * ROW + bit, (d0, d1, d2, d3), mirroring)


@helper
def hop(where: Plane, gap: Plane, tile: Plane) -> tuple[Plane, Plane]:
    moving = tile & where
    return gap | moving, tile ^ moving


@helper
def packed(line: Line, kept: Line) -> Line:
    """Move each cell left by the number before it that are not kept: by one, and then by two.

    The first tile of a pair is not kept, so the second lands on it. ORing equals changes nothing.
    """
    (a, b, c, d), (keep_a, keep_b, keep_c, _) = line, kept
    a, b = hop(~keep_a, a, b)
    b, c = hop(keep_a ^ keep_b, b, c)
    c, d = hop(~(keep_a ^ keep_b ^ keep_c), c, d)
    a, c = hop(~(keep_a | keep_b), a, c)
    b, d = hop(~(keep_a & keep_b & keep_c), b, d)
    return a, b, c, d


@helper
def pairs(boards: Planes, row: int, tiles: Line) -> Line:
    """Where each cell is the first of a pair that merges."""
    has_a, has_b, has_c, _ = tiles
    unlike_a = unlike_b = unlike_c = none = splat(PLANE, 0)
    for bit in range(CELL):
        a, b, c, d = load_four(boards, opaque(row + bit), CELL)
        after_b = c | (d & ~has_c)  # The next tile.
        after_a = b | (after_b & ~has_b)
        unlike_a, unlike_b, unlike_c = (
            unlike_a | (a ^ after_a),
            unlike_b | (b ^ after_b),
            unlike_c | (c ^ d),
        )
    a = has_a & ~unlike_a
    b = has_b & ~(unlike_b | a)
    return a, b, has_c & ~(unlike_c | b | (a & ~has_b)), none


@helper
def missing(kept: Line) -> Number:
    """How many of the four cells are not kept."""
    a, b, c, d = kept
    two_or_three = ((a | b) ^ (c | d)) | ((a ^ b) & (c ^ d))
    return a ^ b ^ c ^ d, two_or_three, ~(a | b | c | d), splat(PLANE, 0)


@helper
def slide(boards: Planes, row: int) -> tuple[Number, Plane]:
    """Slide a row left. Gives its number of gaps, and where a tile moved."""
    tiles = union(load_four(boards, row, CELL), load_four(boards, row + 1, CELL))
    tiles = union(tiles, union(load_four(boards, row + 2, CELL), load_four(boards, row + 3, CELL)))
    firsts = pairs(boards, row, tiles)
    kept = tiles[0] ^ firsts[0], tiles[1] ^ firsts[1], tiles[2] ^ firsts[2], tiles[3]
    moved = (tiles[1] & ~kept[0]) | (tiles[2] & ~kept[1]) | (tiles[3] & ~kept[2])
    gaps = missing(kept)
    to_a, to_b, to_c, _ = packed(firsts, kept)  # Adding 1 to a rank carries from line to line.
    for bit in range(CELL):
        line = opaque(row + bit)
        a, b, c, d = packed(load_four(boards, line, CELL), kept)
        store_four(boards, line, CELL, (a ^ to_a, b ^ to_b, c ^ to_c, d))
        to_a, to_b, to_c = a & to_a, b & to_b, c & to_c
    return gaps, moved


@helper
def locate(gaps_so_far: Planes, passed: Number) -> tuple[Four, Four]:
    """In packed boards, the row and the column of the gap that follows `passed` others.

    Take that gap and those before it from the gaps up to the end of each row. Its row is the first
    that has enough, and what is left there is the number of cells to its right.
    """
    taken = ~passed[0], ~passed[1], ~passed[2], ~passed[3]  # -(passed + 1)
    a, by_a = add(load_four(gaps_so_far, 0, 1), taken)
    b, by_b = add(load_four(gaps_so_far, 4, 1), taken)
    c, by_c = add(load_four(gaps_so_far, 8, 1), taken)
    d, _ = add(load_four(gaps_so_far, 12, 1), taken)
    rows = by_a, by_b ^ by_a, by_c ^ by_b, ~by_c
    upper, lower = (
        union(only(rows[0], a), only(rows[1], b)),
        union(only(rows[2], c), only(rows[3], d)),
    )
    one, two, _, _ = union(upper, lower)
    return rows, (two & one, two & ~one, ~two & one, ~two & ~one)


@helper
def place(boards: Planes, bit: int, rows: Four, columns: Four) -> None:
    """Set this bit of the cell where a row and a column meet."""
    for y in range(4):
        line = y * ROW + bit
        store_four(boards, line, CELL, union(load_four(boards, line, CELL), only(rows[y], columns)))


@helper
def can_merge_down(boards: Planes) -> Plane:
    """Where full boards have a pair in some column."""
    all_differ = splat(PLANE, -1)
    for cell in range(0, opaque(3 * ROW), CELL):
        a, b = load_four(boards, cell, 1), load_four(boards, cell + ROW, 1)
        all_differ &= (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])
    return ~all_differ
