import pytest


@pytest.fixture
def save(tmp_path):
    return tmp_path / "state" / "saved.game"
