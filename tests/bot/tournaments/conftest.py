import pytest

from hearts.computers import easy, expert


@pytest.fixture(autouse=True)
def stub_expert(monkeypatch):
    """Replace Expert with Easy, because Expert is slow and its weights may change."""
    monkeypatch.setattr(expert, "choose_move", easy.choose_move)
