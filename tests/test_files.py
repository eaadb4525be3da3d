import errno
import io
import os
import subprocess
import sys

import pytest

from unriddle import InputError, LimitExceeded
from unriddle._files import read_record, replacing, write_record


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    return tmp_path / "out"


def test_a_file_is_replaced_only_once_whole(old):
    with replacing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "full"), LimitExceeded), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_leaves_the_old_file_and_no_other(old, failure, raised):
    with pytest.raises(raised), replacing(old) as file:
        file.write(b"half")
        raise failure
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_links_and_permissions_survive(old):
    old.chmod(0o600)
    old.with_name("link").symlink_to(old)
    with replacing(old.with_name("link")) as file:
        file.write(b"new")
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o600)


def test_the_input_is_never_the_output(old):
    with old.open("rb") as opened:
        for source in (old.parent / "." / "out", opened):
            with pytest.raises(InputError, match="also the input"), replacing(old, source):
                pass
    assert old.read_bytes() == b"old"


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(InputError, match=r"cannot write .*absent"),
        replacing(tmp_path / "absent/x"),
    ):
        pass


def test_the_record_format(old):
    write_record(old, "game", 1, b"abc")
    assert old.read_bytes() == b"unriddle game 1 3 352441c2\nabc"
    assert read_record(old, "game", newest=2) == (1, b"abc")


def test_every_truncation_and_flipped_bit_is_detected(old):
    write_record(old, "game", 1, b"payload")
    whole = old.read_bytes()
    for i in range(len(whole)):
        for damaged in (whole[:i], whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :]):
            old.write_bytes(damaged)
            with pytest.raises(InputError):
                read_record(old, "game", 1)


def test_foreign_and_newer_records_are_named(old):
    write_record(old, "game", 2, b"")
    with pytest.raises(InputError, match="not an unriddle checkpoint"):
        read_record(old, "checkpoint", 2)
    with pytest.raises(InputError, match="needs a newer unriddle"):
        read_record(old, "game", 1)


def test_a_record_in_a_stream_is_read_no_further_than_it_declares():
    whole = b"unriddle game 1 3 352441c2\nabc"
    assert read_record(io.BytesIO(whole), "game", 1) == (1, b"abc")
    endless = io.BytesIO(whole + bytes(1000))
    with pytest.raises(InputError, match="the input is damaged"):
        read_record(endless, "game", 1)
    assert endless.tell() == len(whole) + 1
    with pytest.raises(InputError, match="declares over 256 MiB"):
        read_record(io.BytesIO(whole.replace(b" 3 ", b" 99999999999 ")), "game", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/fd and /proc")
@pytest.mark.parametrize("mode", ["ab", "r+b"], ids=[">>", ">"])
@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
@pytest.mark.parametrize("linked", [False, True])
def test_an_open_descriptor_is_written_on_and_never_replaced(old, mode, folder, linked):
    with old.open(mode) as log:
        log.seek(3)
        name = f"{folder}/{log.fileno()}"
        if linked:
            old.with_name("link").symlink_to(name)
        with replacing(old.with_name("link") if linked else name) as file:
            file.write(b" new")
    assert old.read_bytes() == b"old new"


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_output_sent_to_dev_stdout_keeps_its_place_among_the_rest(old):
    code = """
from unriddle._files import replacing
print("before", flush=True)
with replacing("/dev/stdout") as file:
    file.write(b"file\\n")
print("after")
"""
    with old.open("wb") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert old.read_text() == "before\nfile\nafter\n"
