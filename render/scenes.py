"""Scenes: immutable descriptions of images, built only from views."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from hearts.board import Board
from hearts.cards import DECK, Card, Cards
from hearts.rules import Seat
from hearts.view import SeatView


@dataclass(frozen=True, slots=True)
class PlayerBadge:
    """The name and avatar shown for a player."""

    name: str
    username: str = ""  # The fallback if the font lacks a letter of `name`.
    is_computer: bool = False  # If true, `username`, or else `name`, selects the portrait.
    avatar: bytes | None = None  # The contents of an image file. If None, a monogram is drawn.
    is_covered: bool = False  # A computer is playing for this person.
    has_namesake: bool = False  # A server member, possibly on another page of the list, has the same name.
    display_name: str = ""  # The name used in images, after disambiguation.


@dataclass(frozen=True, slots=True)
class CardStyle:
    """A person's card display preferences."""

    large: bool = False
    four_colours: bool = False
    plain_courts: bool = False


class CaptionedStat(NamedTuple):
    value_text: str
    caption: str


@dataclass(frozen=True, slots=True)
class TableScene:
    """The table during the pass or a trick, from `view`'s seat or, if it is None, for a spectator."""

    board: Board
    badges: tuple[PlayerBadge, ...]  # By seat.
    view: SeatView | None = None
    order: Cards = ()  # The viewer's cards, from left to right.
    raised: frozenset[Card] = frozenset()
    card_style: CardStyle = CardStyle()
    title: str = ""  # Replaces the default title, such as "Hand 5".
    is_trick_cleared: bool = False  # Show a finished trick in the corner, instead of in the centre until the next lead.


@dataclass(frozen=True, slots=True)
class HandSummaryScene:
    """The scores of a finished hand."""

    board: Board
    badges: tuple[PlayerBadge, ...]
    viewer: Seat | None = None
    card_style: CardStyle = CardStyle()
    title: str = ""
    is_final: bool = False  # The match's last hand.
    by_forfeit: bool = False  # A forfeit, not the lowest total, decided the match.
    is_standalone: bool = False  # A tournament deal, which adds to no running total at the table.


@dataclass(frozen=True, slots=True)
class WinnerScene:
    """The final result of a match."""

    board: Board  # The board of the match's last hand.
    badges: tuple[PlayerBadge, ...]
    winners: tuple[Seat, ...]
    viewer: Seat | None = None
    forfeited: tuple[Seat, ...] = ()  # These seats rank last, regardless of their totals.


class HandHighlight(StrEnum):
    HEARTS_BROKEN = "hearts broken"
    QUEEN = "queen"
    MOON = "moon"
    MOON_STOPPED = "moon stopped"


@dataclass(frozen=True, slots=True)
class HighlightScene:
    """A highlight of a hand. All except `Highlight.MOON` still show the trick and the viewer's hand."""

    highlight: HandHighlight
    table: TableScene
    seat: Seat  # The seat that broke hearts, played the queen, or shot or stopped the moon.
    animated: bool = True  # Applies only to `Highlight.MOON`.


@dataclass(frozen=True, slots=True)
class AllHandsScene:
    """A finished hand: every seat's cards in the order played."""

    board: Board
    badges: tuple[PlayerBadge, ...]
    passes: tuple[Cards, ...]  # The cards that each seat passed.
    viewer: Seat | None = None
    card_style: CardStyle = CardStyle()
    title: str = ""


@dataclass(frozen=True, slots=True)
class FaceUpTableScene:
    """A computer-only table, with every hand face up."""

    views: tuple[SeatView, ...]  # By seat.
    badges: tuple[PlayerBadge, ...]
    card_style: CardStyle = CardStyle()
    order: Cards = DECK  # The order of the whole deck, from left to right.


@dataclass(frozen=True, slots=True)
class CardStyleScene:
    """A preview of a person's card style and sort order."""

    card_style: CardStyle
    order: Cards  # A sample hand, from left to right.


@dataclass(frozen=True, slots=True)
class CourtCardsScene:
    """The twelve court cards, with their character names."""


@dataclass(frozen=True, slots=True)
class QuickStartScene:
    """The rules in four illustrated steps."""
