"""Table modes, and the single definition of each mode's capabilities."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum


class TableMode(StrEnum):
    CASUAL = "casual"
    RATED = "rated"
    DAILY = "daily"
    ARCHIVE = "archive"  # A daily deal whose day has closed.
    REPLAY = "replay"
    SECOND_TRY = "second try"  # A finished hand, resumed from one of its decisions.
    WATCH = "watch"
    FIRST_HAND = "first hand"
    ANYTIME = "anytime"  # One person's deals in an anytime tournament or a challenge.
    LIVE = "live"  # A round of a live tournament.
    TOURNAMENT_MATCH = "tournament match"

    @property
    def capabilities(self) -> ModeCapabilities:
        return _CAPABILITIES_BY_MODE[self]


class DealSource(Enum):
    SHUFFLED = "shuffled"
    DAILY = "daily"
    TOURNAMENT = "tournament"  # Generated in advance, and each scored independently.
    KNOWN = "known"  # The player could have seen every card already.


class CardVisibility(Enum):
    """When every seat's cards may be revealed."""

    ALWAYS = "always"
    AFTER_HAND = "after_the_hand"
    AFTER_CLOSE = "after_the_close"  # Others play the same deal until the table's `sealed_until`.


@dataclass(frozen=True, slots=True)
class ModeCapabilities:
    deal_source: DealSource
    card_visibility: CardVisibility = CardVisibility.AFTER_HAND
    # People create and join it in a channel. Table limits and moderation apply only to these modes.
    has_lobby: bool = False
    allows_spectators: bool = False  # Only if the table is public.
    has_result: bool = False  # It ends with places and winners, so leaving or ending it early has a cost.
    is_rated: bool = False
    allows_votes: bool = False  # Votes to pause or to end early.
    allows_aids: bool = False  # Only if the table's options enable them.
    allows_newcomer_help: bool = False  # For people who request it, regardless of the options.
    is_guided: bool = False  # A tutorial. A person who has finished nothing else still counts as a newcomer.
    allows_leaving: bool = True
    records_statistics: bool = True
    # It belongs to no single server, and uses the display names of the server that it is played in.
    is_cross_server: bool = False
    # Other tables wait for it, so it always has a clock and continues even if nobody is present.
    is_synchronized: bool = False
    has_custom_summary: bool = False  # Its feature's final page is also shown between hands.

    @property
    def is_face_up(self) -> bool:
        return self.card_visibility == CardVisibility.ALWAYS

    @property
    def has_running_totals(self) -> bool:
        return self.deal_source != DealSource.TOURNAMENT


_LOBBY_CAPABILITIES = ModeCapabilities(
    DealSource.SHUFFLED,
    has_lobby=True,
    allows_spectators=True,
    has_result=True,
    allows_votes=True,
    allows_newcomer_help=True,
)
_CAPABILITIES_BY_MODE = {
    TableMode.CASUAL: replace(_LOBBY_CAPABILITIES, allows_aids=True),
    TableMode.RATED: replace(_LOBBY_CAPABILITIES, is_rated=True),
    TableMode.DAILY: ModeCapabilities(
        DealSource.DAILY, CardVisibility.AFTER_CLOSE, allows_leaving=False, is_cross_server=True
    ),
    TableMode.ARCHIVE: ModeCapabilities(DealSource.KNOWN, allows_aids=True),
    TableMode.REPLAY: ModeCapabilities(DealSource.KNOWN, allows_aids=True),
    TableMode.SECOND_TRY: ModeCapabilities(DealSource.KNOWN, allows_aids=True, records_statistics=False),
    TableMode.WATCH: ModeCapabilities(DealSource.KNOWN, CardVisibility.ALWAYS, records_statistics=False),
    TableMode.FIRST_HAND: ModeCapabilities(DealSource.KNOWN, allows_aids=True, is_guided=True),
    TableMode.ANYTIME: ModeCapabilities(
        DealSource.TOURNAMENT, CardVisibility.AFTER_CLOSE, allows_leaving=False, has_custom_summary=True
    ),
    TableMode.LIVE: ModeCapabilities(DealSource.TOURNAMENT, CardVisibility.AFTER_CLOSE, is_synchronized=True),
    TableMode.TOURNAMENT_MATCH: ModeCapabilities(
        DealSource.SHUFFLED, has_result=True, is_rated=True, is_synchronized=True
    ),
}
