"""Fixtures for the words tests."""

import pytest

from unriddle.words.engines import memo, sweep, walker
from unriddle.words.runs import listing


@pytest.fixture
def small_slices(monkeypatch):
    """Make a small search take the road of a large one: slices, tasks, and a memo that grows."""
    monkeypatch.setattr(sweep, "MOST_GROUPS", -1)
    monkeypatch.setattr(walker, "SLICE_STEPS", 40)
    monkeypatch.setattr(listing, "_FIRST_ROWS", 3)
    monkeypatch.setattr(listing, "_ROWS", 5)
    monkeypatch.setattr(listing, "_BATCHES_AHEAD", 2)
    monkeypatch.setattr(listing, "_CUTS", (4, 3))
    monkeypatch.setattr(memo, "_FIRST_SIZE", 4)
