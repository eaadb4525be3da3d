import errno
import os
import shutil

import numpy as np
import pytest

from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048.players import make_player
from unriddle.game2048.players.ntuple import network, weights

BOARD = "2 2 4 0/0 8 0 0/0 0 0 0/0 0 0 2"


def test_a_full_disk_leaves_the_last_file(copy, trained, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LimitExceeded, match="No space left"):
        game2048.train(copy, games=10)
    assert copy.read_bytes() == trained.read_bytes()
    assert list(copy.parent.iterdir()) == [copy]


def test_a_kill_in_the_middle_of_a_save_leaves_the_last_file(copy, trained, python):
    script = (
        "import os, sys; from unriddle.game2048.players.ntuple import training, weights;"
        "weights._coherence_records = lambda entries: os._exit(9);"
        "training.train(sys.argv[1], games=10)"
    )
    assert python("-c", script, copy).status == 9
    assert copy.read_bytes() == trained.read_bytes()
    assert game2048.train(copy, games=10).games == 1510


def test_a_new_file_is_noticed(copy):
    before = game2048.hint(BOARD, player="ntuple", weights=copy)
    game2048.train(copy, games=20)
    assert game2048.hint(BOARD, player="ntuple", weights=copy) != before


def test_a_player_keeps_its_weights_when_their_file_is_written_over(copy, pupils):
    player, board = make_player(4, "ntuple", weights=copy), game2048.parse(BOARD)
    before = player.hint_for(board, 0, 1)
    shutil.copyfile(pupils[0], copy)
    assert player.hint_for(board, 0, 1) == before
    copy.write_bytes(b"")  # As a copy starts. Mapped weights would now give SIGBUS.
    assert player.hint_for(board, 0, 1) == before


def test_a_file_that_shrinks_while_it_is_read_is_refused(copy):
    entries = np.zeros((network.size_of("4x4"), 3), np.int32)
    with weights.opened(copy) as saved:
        os.truncate(copy, 100_001)
        with pytest.raises(InputError, match="cut short"):
            weights.restore(saved, entries)


def test_the_weights_count_against_the_memory(trained):
    with pytest.raises(LimitExceeded, match=r"playing with a 4x4 network needs 1\.0 MiB"):
        game2048.hint(BOARD, player="ntuple", weights=trained, memory="100K")


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a file of weights"),
        (lambda data: b"PK\3\4" + data, "not a file of weights"),
        (lambda data: b"unriddle 2048-game 1 2 00000000\n{}", "not a file of weights"),
        (lambda data: data[:100], "has only 100 bytes"),
        (lambda data: data[:-1], "should have"),
        (lambda data: data[:50_000], "has 50,000 bytes"),
        (lambda data: data + b"\n", "should have"),
        (lambda data: flipped(data, 5000), "checksum"),
        (lambda data: data.replace(b"weights 1 ", b"weights 2 ", 1), "needs a newer unriddle"),
    ],
)
def test_a_bad_file_is_refused_and_kept(copy, spoil, cause):
    copy.write_bytes(spoilt := spoil(copy.read_bytes()))
    with pytest.raises(InputError, match=cause):
        game2048.hint(BOARD, player="ntuple", weights=copy)
    with pytest.raises(InputError, match=cause):
        game2048.train(copy, games=1)
    assert copy.read_bytes() == spoilt


def test_any_change_to_the_header_is_noticed(copy):
    data = copy.read_bytes()
    for index in range(data.index(b"\n") + 3):
        for byte in {*b" 9-\n\0\xff"} - {data[index]}:
            with pytest.raises(InputError):
                weights._parse(copy, data[:index] + bytes([byte]) + data[index + 1 : 4096])


@pytest.mark.parametrize(("field", "value"), [(2, -1), (2, 2**64), (3, 2**63), (6, -1)])
def test_impossible_counts_are_refused_despite_a_right_checksum(copy, field, value):
    fields = copy.read_bytes().partition(b"\n")[0].decode().split()[2:-1]
    assert weights._parse(copy, weights._header(fields))
    fields[field] = value
    with pytest.raises(InputError, match="header is wrong"):
        weights._parse(copy, weights._header(fields))


def test_damaged_coherence_stops_training_but_not_play(copy):
    copy.write_bytes(flipped(copy.read_bytes(), -1))
    assert game2048.hint(BOARD, player="ntuple", weights=copy).values
    with pytest.raises(InputError, match="checksum"):
        game2048.train(copy, games=1)
