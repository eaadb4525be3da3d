import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


def typing(keys, *arguments):
    """The command's status, output and errors, with these keys typed into its terminal."""
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as typist, os.fdopen(terminal, "rb") as stdin:
        typist.write(keys)
        command = [sys.executable, "-m", "unriddle", *arguments]
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("end", [b"\n\x04", b"\x04"], ids=["after a newline", "within a line"])
def test_a_paste_is_prompted_for_and_ends_at_one_ctrl_d(end):
    status, out, err = typing(b"LL\nLL" + end, "seats", "-", "--engine", "reference")
    assert (status, out.split()[0]) == (0, "4")
    assert err.strip() == "Paste the input, then press Ctrl-D."


def test_a_terminal_is_not_read_unless_it_is_named():
    status, _, err = typing(b"LL\n\x04", "seats")
    assert status == 2 and "FILE" in err
