import pytest

from tests.docs.sample_game import write_game


@pytest.fixture
def game(tmp_path, monkeypatch):
    """my_game, in the current folder."""
    monkeypatch.chdir(tmp_path)
    return write_game(tmp_path / "my_game")
