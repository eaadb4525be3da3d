"""The 4×4 table, and its CSV."""

import gzip
import io
import pickle
from itertools import islice

import numpy as np
import pytest

from tests.seats.examples import random_grid
from unriddle import InputError, LimitExceeded, seats
from unriddle.seats.tables import csv_file
from unriddle.seats.tables.building import HALVES, chunks

LINE = b"#.L#L#..L###..##,#.#L\n"


def entry(table, chunk):
    byte = table.entries[int(chunk.translate(str.maketrans(".L#", "012")), 3)]
    return "".join(".L#?"[byte >> shift & 3] for shift in (0, 2, 4, 6))


def test_entries_match_the_reference():
    table = seats.Table.build(threads=2)
    assert table.entries.nbytes == 43_046_721
    assert entry(table, "#.L#L#..L###..##") == "#.#L"
    for seed in range(200):
        chunk = random_grid(seed, (4, 4), 0.8, 0.6)
        middle = seats.settle(chunk, steps=1, engine="reference").grid[1:3, 1:3]
        assert entry(table, "".join(seats.render(chunk).split())) == "".join(
            seats.render(middle).split()
        )


def test_under_sight_a_cell_is_unknown_only_if_the_outside_could_matter():
    table = seats.Table.build("sight")
    assert entry(table, ".....L..........") == "?..."
    assert entry(table, ".....L.#........") == "L..."
    assert entry(table, "LLL.LLL.LLL.....")[0] == "#"


def test_the_csv_starts_as_the_format_says():
    (block,) = islice(csv_file.csv_blocks(seats.Table.build().entries), 1)
    assert block.startswith(
        b"................,....\n...............L,....\n...............#,....\n"
    )


def test_the_whole_csv_reads_back():
    table = seats.Table.build("sight")
    blocks = csv_file.csv_blocks(table.entries)

    class Pipe(io.RawIOBase):
        rest = b""

        def readable(self):
            return True

        def readinto(self, buffer):
            self.rest = self.rest or next(blocks, b"")
            size = min(len(buffer), len(self.rest))
            buffer[:size], self.rest = self.rest[:size], self.rest[size:]
            return size

    assert np.array_equal(seats.Table.read(Pipe()).entries, table.entries)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (LINE, "lacks 43,046,720 of the 43,046,721 chunks, such as [.]{16}"),
        (b"\xef\xbb\xbfstate,next\r\n\r\n" + LINE.strip() + b" \r\n", "lacks 43,046,720"),
        (gzip.compress(LINE.decode().encode("utf-16"), mtime=0), "lacks 43,046,720"),
        (LINE.decode().encode("utf-32"), "lacks 43,046,720"),
        (LINE.decode().encode("utf-16-be"), "lacks 43,046,720"),
        ((LINE + LINE).replace(b"\n", b"\r"), "line 2, column 1: the chunk .* second time"),
        (b"", "lacks 43,046,721"),
        (LINE + LINE, "line 2, column 1: the chunk .* second time"),
        (LINE + LINE.replace(b"L,", b"x,").replace(b",#.", b",#x"), "line 2, column 19"),
        (LINE.replace(b",", b":"), "line 1, column 17"),
        (LINE.replace(b",", b""), "line 1, column 21"),
        (LINE.replace(b"\n", b",a note\n"), "line 1, column 22"),
        (b"2020-12-11;\n" + LINE.replace(b",", b"; ") + b";;\n", "lacks 43,046,720"),
        (b'"#.L#L#..L###..##"\t"#.#L",', "lacks 43,046,720"),
        (b"L" * 5000, "not a table"),
        (gzip.compress(LINE, mtime=0)[:-9], "cannot read"),
    ],
    ids=lambda _: "",
)
def test_faults_in_a_csv(data, message):
    with pytest.raises(InputError, match=message):
        seats.Table.read(io.BytesIO(data))


def test_a_table_of_ones_own_with_period_three():
    halves = (chunks(8) + 1) % 3
    upper, lower = halves[:, 5] | halves[:, 6] << 2, halves[:, 1] << 4 | halves[:, 2] << 6
    table = seats.Table((upper[:, None] | lower).reshape(HALVES**2))
    assert seats.render(seats.settle(".L#", table=table, steps=3001).grid) == "L#."
    with pytest.raises(seats.NeverSettles) as raised:
        seats.settle(".L#", table=table)
    assert (raised.value.period, raised.value.count) == (3, 3)


def test_a_limit_of_time_leaves_no_file(tmp_path):
    with pytest.raises(LimitExceeded, match="max_seconds"):
        seats.Table.build().write(tmp_path / "table.csv", max_seconds=0)
    assert not list(tmp_path.iterdir())


def test_a_named_encoding_and_the_callers_file_stays_open():
    file = io.BytesIO(f"état\n{LINE.decode()}".encode("cp037"))
    with pytest.raises(InputError, match="lacks 43,046,720"):
        seats.Table.read(file, encoding="cp037")
    assert not file.closed


def test_a_table_can_be_pickled():
    table = pickle.loads(pickle.dumps(seats.Table.build()))
    assert seats.settle("LLL\nLLL\nLLL", table=table).occupied == 4
