"""The game of Hearts. The names here are the whole public interface: see `docs/python.md`."""

from hearts.board import Board, Play
from hearts.cards import Card, Suit
from hearts.computers import choose
from hearts.errors import Refusal, RuleError
from hearts.hand import Hand, deal
from hearts.options import Level
from hearts.rules import Direction, Game, HeartLeads, Moon, Passing, Rules
from hearts.view import SeatView

__all__ = [
    "Board",
    "Card",
    "Direction",
    "Game",
    "Hand",
    "HeartLeads",
    "Level",
    "Moon",
    "Passing",
    "Play",
    "Refusal",
    "RuleError",
    "Rules",
    "SeatView",
    "Suit",
    "choose",
    "deal",
]
