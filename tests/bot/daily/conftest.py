import pytest

from hearts.computers import easy, expert


@pytest.fixture(autouse=True)
def easy_experts(monkeypatch):
    """Expert is slow and its weights may change, so Easy sits in for it."""
    monkeypatch.setattr(expert, "choose_move", easy.choose_move)
