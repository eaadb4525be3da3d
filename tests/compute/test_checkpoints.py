"""A checkpoint is either right, or noticed and not used."""

import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import InputError, InputWarning
from unriddle._files import write_record
from unriddle.compute.checkpoints import Checkpoints


@pytest.fixture
def saved(tmp_path):
    checkpoints = Checkpoints(tmp_path / "new" / "folder", ["job"])
    checkpoints.save("job", "1", 1234)
    return checkpoints


def only_file(checkpoints):
    (path,) = checkpoints.folder.iterdir()
    return path


@pytest.mark.filterwarnings("error")
def test_a_result_comes_back(saved):
    reopened = Checkpoints(saved.folder, ["job"])
    assert reopened.load("job", "1") == 1234
    assert reopened.load("job", "2") is None


def test_every_cut_and_every_changed_byte_is_noticed(saved):
    path = only_file(saved)
    whole = path.read_bytes()
    for at in range(len(whole)):
        for spoilt in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(spoilt)
            with pytest.warns(InputWarning, match="done again"):
                assert saved.load("job", "1") is None


@pytest.mark.parametrize("payload", [b"", b"[]", b'{"job": "job", "task": "1", "result": "5"}'])
def test_a_whole_file_with_no_result_is_noticed(saved, payload):
    write_record(only_file(saved), "checkpoint", 1, payload)
    with pytest.warns(InputWarning, match="holds no result"):
        assert saved.load("job", "1") is None


@given(st.binary(max_size=80) | st.just(b"[" * 100_000))
def test_any_bytes_are_noticed(saved, content):
    only_file(saved).write_bytes(content)
    with pytest.warns(InputWarning, match="done again"):
        assert saved.load("job", "1") is None
    write_record(only_file(saved), "checkpoint", 1, content)
    with pytest.warns(InputWarning, match="holds no result"):
        assert saved.load("job", "1") is None


def test_another_jobs_files_are_not_used_even_if_renamed(saved):
    theirs = only_file(saved)
    with pytest.warns(InputWarning, match="another job"):
        other = Checkpoints(saved.folder, ["other"])
    assert other.load("other", "1") is None
    other.save("other", "1", 5)
    (ours,) = set(saved.folder.iterdir()) - {theirs}
    ours.write_bytes(theirs.read_bytes())
    with pytest.warns(InputWarning, match="from another job"):
        assert other.load("other", "1") is None


def test_a_full_disk_warns_once_and_spoils_nothing(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(InputWarning, match="cannot write") as caught:
        saved.save("job", "1", 99)
        saved.save("job", "2", 99)
    assert len(caught) == 1
    assert only_file(saved).suffix == ".checkpoint"
    assert saved.load("job", "1") == 1234


def test_a_file_is_no_folder(saved):
    for path in (only_file(saved), only_file(saved) / "below"):
        with pytest.raises(InputError, match="cannot keep checkpoints"):
            Checkpoints(path, ["job"])
