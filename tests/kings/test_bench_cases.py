"""The benchmark's kings cases."""

from pathlib import Path

import pytest

from unriddle import InputError
from unriddle.bench.cases.kings import cases


def test_every_entrant_gives_the_same_count():
    for case in cases(None):
        assert len({run() for run in case.entrants.values()}) == 1, case.title


def test_a_file_is_refused():
    with pytest.raises(InputError, match="reads no file"):
        next(cases(Path("board.txt")))
