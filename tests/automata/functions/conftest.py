import pytest

from unriddle.automata.functions import rule


@pytest.fixture
def at_once(monkeypatch):
    """Compile, however little the work."""
    monkeypatch.setattr(rule, "SECONDS_TO_PAY", 0)
