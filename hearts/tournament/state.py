"""Immutable tournament state. `TournamentMetadata` is stored as JSON, so a renamed field needs `stored_as`."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from hearts.json_keys import JSON_CONFIG, stored_as
from hearts.options import TableOptions
from hearts.record import PersonId
from hearts.rules import Scores, Seat

SEATS_PER_TABLE = 4
ANYTIME_SEAT = 0  # Every entrant's seat in the anytime format.
DEALS_PER_ROUND = 4
MATCHES_PER_ENTRANT = 2
SCORING_VERSION = 2

type Seating = tuple[PersonId | None, ...]  # The occupant of each seat, or None for a computer.


class TournamentFormat(StrEnum):
    ANYTIME = "anytime"
    LIVE = "live"
    MATCHES = "matches"

    @property
    def has_rounds(self) -> bool:
        """Whether all entrants play simultaneously, in rounds."""
        return self != TournamentFormat.ANYTIME

    @property
    def is_duplicate(self) -> bool:
        """Whether every table is dealt the same cards."""
        return self != TournamentFormat.MATCHES

    @property
    def max_entrants(self) -> int:
        return 32 if self.has_rounds else 100


class TournamentOutcome(StrEnum):
    FINISHED = "finished"
    CLOSED_EARLY = "closed early"
    CANCELLED = "cancelled"
    DECLINED = "declined"
    TOO_FEW = "too few"
    NEVER_STARTED = "never started"
    CHANNEL_GONE = "channel gone"  # Also used if the bot was removed from the server before the start.
    PLAY_LOST = "play lost"  # The database was restored from a backup that lacks some of its play, or its end.

    @property
    def has_result(self) -> bool:
        return self in (TournamentOutcome.FINISHED, TournamentOutcome.CLOSED_EARLY)


class Entrant(NamedTuple):
    person: PersonId
    withdrawn: bool = False  # A withdrawn entrant keeps their results, and is not seated again unless they re-enter.
    ready: bool = False  # Ready for the next round.


class EntrantRemoval(NamedTuple):
    person: PersonId
    removed_by: PersonId


class EntrantCheckIn(NamedTuple):
    person: PersonId
    checked_in_at: float


class TournamentHandResult(NamedTuple):
    """The result of one deal at one table."""

    deal_index: int
    people: Seating  # The person dealt each seat's cards.
    scores: Scores = ()  # Empty until the hand is finished.
    away_seats: frozenset[Seat] = frozenset()  # Seats whose person left the hand, or had too many turns covered.


class EntrantMatchTotal(NamedTuple):
    """One person's final total in a match."""

    person: PersonId
    total: int
    forfeit: bool = False


@dataclass(frozen=True, slots=True)
class TournamentTable:
    """One table of a tournament.

    It covers one round in the live formats, and one person's deals in the anytime format.
    """

    round: int
    people: Seating
    match: int = 0  # The `Table` id, assigned when the table is first saved.
    hands: tuple[TournamentHandResult, ...] = ()  # The hands dealt so far, in a duplicate format.
    results: tuple[EntrantMatchTotal, ...] = ()  # Set for a match that was played to its end.
    absentees: frozenset[PersonId] = frozenset()  # In a match: the people who have finished no hand themselves.
    over: bool = False

    @property
    def finished_hands(self) -> tuple[TournamentHandResult, ...]:
        return tuple(hand for hand in self.hands if hand.scores)


@dataclass(frozen=True, slots=True, kw_only=True)
class TournamentMetadata:
    __pydantic_config__ = JSON_CONFIG

    id: int = 0  # Assigned when the tournament is first saved.
    server: int
    channel: int
    format: TournamentFormat = TournamentFormat.ANYTIME
    name: str = ""  # As its host typed it.
    deals: int = 8  # 0 in the matches format.
    match_options: TableOptions = TableOptions()  # The rules of its matches, in the matches format.
    host: PersonId | None  # None if the server itself is the host.
    # In a challenge: the person whom the host challenged.
    opponent: PersonId | None = field(default=None, metadata=stored_as("rival"))
    # The key of the recurring series, such as a weekly, that it belongs to. Empty if a member hosts it.
    series: str = ""

    opened_at: float
    starts_at: float | None = None  # None if the host starts it manually, or it has no rounds.
    # The original start time, set only if `starts_at` was postponed.
    announced_start_at: float | None = field(default=None, metadata=stored_as("set_for"))
    closes_at: float | None = None  # Set only in the anytime format.
    next_round_at: float | None = None  # Set only during a break between rounds.
    # Set when a live tournament's channel is deleted. Its tables are paused until then.
    resumes_at: float | None = None
    delay_seconds: float = 0  # The total by which downtime has postponed its end.
    # The bot's total downtime when these timestamps were last adjusted.
    downtime_seconds: float = field(default=0, metadata=stored_as("time_lost"))

    removals: tuple[EntrantRemoval, ...] = ()
    referees: tuple[PersonId, ...] = ()  # Moderators who have used a power that entrants lack, and so cannot enter.
    moderators: tuple[PersonId, ...] = ()  # In a live format: each moderator who hosted it or tapped its buttons.
    check_ins: tuple[EntrantCheckIn, ...] = ()  # Each entrant's latest tap on Enter. Kept only until a timed start.
    outcome: TournamentOutcome | None = None
    ended_at: float | None = None
    ended_by: PersonId | None = None  # The person who cancelled it, declined it or closed it early.
    scoring_version: int = 1  # Set to `SCORING_VERSION` at the end, so that an announced result never changes.

    @property
    def over(self) -> bool:
        return self.outcome is not None

    @property
    def has_result(self) -> bool:
        return self.outcome is not None and self.outcome.has_result

    @property
    def was_closed_by_bot_removal(self) -> bool:
        return self.outcome == TournamentOutcome.CLOSED_EARLY and self.ended_by is None

    @property
    def forfeiting_moderators(self) -> tuple[PersonId, ...]:
        """The people who forfeit if the bot is removed during play. Discord does not report who removed it."""
        return self.moderators if self.was_closed_by_bot_removal else ()

    @property
    def has_version_1_result(self) -> bool:
        """Whether it was announced under scoring version 1, which ranked everyone who had been dealt a hand."""
        return self.over and self.scoring_version == 1

    @property
    def is_challenge(self) -> bool:
        return self.opponent is not None

    @property
    def round_count(self) -> int:
        if self.format == TournamentFormat.MATCHES:
            return MATCHES_PER_ENTRANT
        return -(-self.deals // DEALS_PER_ROUND) if self.format.has_rounds else 1

    def get_round_deals(self, round_index: int) -> range:
        if not self.format.has_rounds:
            return range(self.deals)
        return range(round_index * DEALS_PER_ROUND, min((round_index + 1) * DEALS_PER_ROUND, self.deals))

    def was_removed(self, person: PersonId) -> bool:
        return any(removal.person == person for removal in self.removals)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tournament(TournamentMetadata):
    entrants: tuple[Entrant, ...] = ()  # In order of arrival.
    tables: tuple[TournamentTable, ...] = ()  # In order of creation.
    pars: tuple[Scores, ...] = ()  # Expert's score from each seat, for each deal that it has played so far.

    @property
    def people(self) -> tuple[PersonId, ...]:
        return tuple(entrant.person for entrant in self.entrants)

    @property
    def active_people(self) -> tuple[PersonId, ...]:
        """The entrants who have not withdrawn."""
        return tuple(entrant.person for entrant in self.entrants if not entrant.withdrawn)

    @property
    def has_started(self) -> bool:
        return bool(self.tables)

    @property
    def started_round_count(self) -> int:
        return self.tables[-1].round + 1 if self.tables else 0

    @property
    def finished_round_count(self) -> int:
        return self.started_round_count - any(not table.over for table in self.tables)

    def get_round_tables(self, round_index: int) -> tuple[TournamentTable, ...]:
        return tuple(table for table in self.tables if table.round == round_index)

    def get_person_tables(self, person: PersonId) -> tuple[TournamentTable, ...]:
        return tuple(table for table in self.tables if person in table.people)

    def find_latest_table(self, person: PersonId) -> TournamentTable | None:
        return next(reversed(self.get_person_tables(person)), None)

    def update_entrant(self, person: PersonId, **changes: Any) -> Tournament:
        entrants = tuple(
            entrant._replace(**changes) if entrant.person == person else entrant for entrant in self.entrants
        )
        return replace(self, entrants=entrants)

    def drop_entrant(self, person: PersonId) -> Tournament:
        return replace(self, entrants=tuple(entrant for entrant in self.entrants if entrant.person != person))

    def end_tournament(self, outcome: TournamentOutcome, now: float, ended_by: PersonId | None = None) -> Tournament:
        if self.over:
            return self
        return replace(
            self,
            outcome=outcome,
            ended_at=now,
            ended_by=ended_by,
            next_round_at=None,
            check_ins=(),
            scoring_version=SCORING_VERSION,
        )
