"""Scenes for the tournament images."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from hearts.cards import Cards
from hearts.view import SeatView
from render.scenes import CardStyle, PlayerBadge

MAX_STANDINGS_ROWS = 7
MAX_DEAL_ROWS = 10
PODIUM_PLACES = 3
MAX_PODIUM_STEPS = 5
UNRANKED_LABEL = "–"


class HasFinishingPlace(Protocol):
    @property
    def place(self) -> int | None: ...


def select_podium_rows[Row: HasFinishingPlace](rows: Sequence[Row]) -> tuple[list[Row], int]:
    """Return the medallists in `rows` who get their own step, and the count of those who share the last."""
    medallists = [row for row in rows if row.place and row.place <= PODIUM_PLACES]
    visible_rows = medallists if len(medallists) <= MAX_PODIUM_STEPS else medallists[: MAX_PODIUM_STEPS - 1]
    return visible_rows, len(medallists) - len(visible_rows)


class StandingRow(NamedTuple):
    badge: PlayerBadge
    place: int | None
    score_text: str
    results: tuple[float | None, ...] = ()  # One per deal. None means that the deal has no result yet.
    note: str = ""  # Drawn if `results` is empty.
    is_viewer: bool = False
    score_unit: str = ""  # The word after `score_text`, such as "better" or "points".


@dataclass(frozen=True, slots=True)
class StandingsScene:
    title: str
    subtitle: str
    rows: tuple[StandingRow, ...]  # At most `MAX_STANDINGS_ROWS`.
    score_heading: str = "Total"


@dataclass(frozen=True, slots=True)
class PodiumScene:
    title: str
    headline: str
    rows: tuple[StandingRow, ...]  # This and `omitted_count` are from `select_podium_rows`.
    omitted_count: int = 0


class DealScoreRow(NamedTuple):
    badge: PlayerBadge
    score: int
    is_viewer: bool = False


@dataclass(frozen=True, slots=True)
class DealScoresScene:
    """The scores of all entrants who played the same thirteen cards."""

    title: str
    subtitle: str
    cards: Cards  # As dealt, from left to right.
    scores: tuple[DealScoreRow, ...]  # At most `MAX_DEAL_ROWS`, lowest first.
    footer: str = ""
    card_style: CardStyle = CardStyle()


class PlayedHand(NamedTuple):
    """One player's play of a seat's cards, and the resulting score."""

    badge: PlayerBadge
    view: SeatView  # The view at the end of the hand.
    score: int
    is_viewer: bool = False


@dataclass(frozen=True, slots=True)
class SideBySideScene:
    """The same step of one deal, as played at two tables."""

    title: str
    played_hands: tuple[PlayedHand, PlayedHand]
    step: int  # 0 for the deal and the pass; otherwise a 1-based trick number.
    order: Cards  # The order of the whole deck, from left to right.
    card_style: CardStyle = CardStyle()
