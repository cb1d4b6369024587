"""Immutable table state.

`PublicTableState` is stored as JSON, so a renamed field, at any depth, needs `stored_as` or a migration.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from hearts.board import Board
from hearts.errors import Refusal
from hearts.hand import Deal
from hearts.json_keys import JSON_CONFIG, stored_as
from hearts.options import TableOptions
from hearts.record import HandLogEntry, HandRecord, PersonId
from hearts.result import MatchResult
from hearts.rules import Rules, Seat
from hearts.table.mode import ModeCapabilities, TableMode

COMPUTER_NAMES = ("Maya", "Walt", "Rosa", "Theo", "June", "Omar", "Suki", "Bram", "Cora")


class TablePhase(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    SUMMARY = "summary"
    OVER = "over"


class MatchEndReason(StrEnum):
    PLAYED_OUT = "played out"
    AGREED = "agreed"  # By vote of those present. `MatchResult.not_asked` lists anyone who was away.
    ABANDONED = "abandoned"
    EXPIRED = "expired"
    MODERATED = "moderated"
    CHANNEL_GONE = "channel gone"
    CALLED_OFF = "called off"  # Its tournament ended early, or continued without the table's only player.


class VoteKind(StrEnum):
    PAUSE = "pause"
    END = "end"


class TableNoticeKind(StrEnum):
    LEFT = "left"
    SAT_DOWN = "sat down"
    NEW_TO_HEARTS = "new to hearts"  # The person asked for newcomer help after the deal.
    PAUSE_REJECTED = "no to pause"
    END_REJECTED = "no to end"
    END_LAPSED = "end lapsed"  # The person became absent without answering the vote.
    # For these two, the person had voted in favour, and the next hand was dealt before everyone answered.
    PAUSE_EXPIRED = "pause expired"
    END_EXPIRED = "end expired"


class TableNotice(NamedTuple):
    """An action by one person that is announced to the others at the table."""

    kind: TableNoticeKind
    person: PersonId
    hand_index: int  # Between hands, the index of the next one.
    trick_count: int  # The tricks finished in that hand at the time.


class SecondTryOrigin(NamedTuple):
    """The position in the source table at which a second try starts."""

    hand_index: int
    decision_index: int  # Among the player's own decisions in that hand.


class TableJoinRecord(NamedTuple):
    person: PersonId
    joined_at: float


@dataclass(frozen=True, slots=True)
class ChannelRef:
    """The server and channel that a table belongs to, and whether the table is public there."""

    server: int | None
    channel: int
    public: bool = False


@dataclass(frozen=True, slots=True)
class TournamentLink:
    """A table's position within its tournament."""

    id: int  # The tournament's id.
    round: int = 0  # `round`, `table` and `first_deal` are zero-based indexes.
    table: int = 0
    first_deal: int = 0
    deals: int = 0  # The number of deals in the whole tournament.


@dataclass(frozen=True, slots=True)
class SeatState:
    """The occupant of a seat, and what the table is waiting for from them."""

    person: PersonId | None = None
    # Set only if `person` is None.
    computer_name: str = field(default="", metadata=stored_as("computer"))
    decision: int = 0  # A monotonic counter, so that a button identifies the one decision that it answers.
    covered: bool = False
    # Consecutive turns that timed out.
    timeout_count: int = field(default=0, metadata=stored_as("misses"))
    ready: bool = False  # Ready for the next hand.
    reviewing: bool = False  # Has opened the last hand's review, which delays the next deal.
    votes: frozenset[VoteKind] = frozenset()
    # When the table began to wait for this person, or None if it is not waiting.
    waiting_since: float | None = field(default=None, metadata=stored_as("since"))
    reminded: bool = False
    idle: bool = False  # Has delayed the table so long that the others may have a computer cover the seat.
    excused: bool = False  # Another player resumed the match, and this person has not acted since.
    excused_turns: int = 0  # Turns covered while `excused`. They do not count toward a forfeit.

    @property
    def is_present(self) -> bool:
        return self.person is not None and not self.covered

    def advance_decision(self) -> SeatState:
        return replace(self, decision=self.decision + 1, waiting_since=None, reminded=False, idle=False)


@dataclass(frozen=True, kw_only=True)
class PublicTableState:
    """All of a table's state that contains no hidden cards."""

    __pydantic_config__ = JSON_CONFIG

    id: int = 0  # Assigned when the table is first saved.
    channel_ref: ChannelRef = field(metadata=stored_as("venue"))
    mode: TableMode = TableMode.CASUAL
    options: TableOptions
    host: PersonId
    phase: TablePhase = TablePhase.LOBBY
    opened_at: float
    # The time of the last action by a person.
    last_activity_at: float = field(metadata=stored_as("touched_at"))
    moved_at: float = 0  # The time of the last move or deal, from which computers' delays are measured.
    # The bot's total downtime when this table's deadlines were last adjusted.
    downtime_seconds: float = field(default=0, metadata=stored_as("time_lost"))

    joined: tuple[TableJoinRecord, ...] = ()  # The people at the table, in order of arrival.
    invited: frozenset[PersonId] = frozenset()
    removed: frozenset[PersonId] = frozenset()
    left: frozenset[PersonId] = frozenset()  # People who gave up a seat after the first deal, even if they returned.
    locked: bool = False
    # Whether the host may call for players. Copied from the server's settings at creation.
    can_call_players: bool = field(default=False, metadata=stored_as("may_call"))
    deals_when_full: bool = False
    # The chosen partners. A single entry means that the person chose a computer.
    partners: tuple[PersonId, ...] = field(default=(), metadata=stored_as("pair"))
    # In a rematch: the partners to restore once both have joined.
    previous_partners: tuple[PersonId, ...] = field(default=(), metadata=stored_as("earlier_pair"))
    # People whose chosen partnership was dissolved, and who must be notified.
    unpaired_people: tuple[PersonId, ...] = field(default=(), metadata=stored_as("unpaired"))

    seat_states: tuple[SeatState, ...] = ()
    aids: bool = False
    # People who have asked to have their only legal card played automatically.
    autoplay_people: frozenset[PersonId] = field(default=frozenset(), metadata=stored_as("only_card_played"))
    # People who have newcomer help.
    assisted_people: frozenset[PersonId] = field(default=frozenset(), metadata=stored_as("helped"))
    # People who were asked whether they are new to Hearts, and have neither answered nor moved.
    pending_newcomer_prompts: frozenset[PersonId] = field(default=frozenset(), metadata=stored_as("asked_if_new"))
    # Latecomers who have requested a seat. `admitted` has those whom the host accepted.
    seat_requests: tuple[PersonId, ...] = field(default=(), metadata=stored_as("asking"))
    admitted: tuple[PersonId, ...] = ()
    declined: frozenset[PersonId] = frozenset()  # Latecomers whom the host declined, for this match only.
    # Paused until resumed, as by a vote. `is_paused` is also true when nobody is present.
    is_explicitly_paused: bool = field(default=False, metadata=stored_as("halted"))
    last_hand: bool = False  # Everyone present has voted to end after this hand.
    # The hand is scored, but its last trick is still displayed.
    is_showing_last_trick: bool = field(default=False, metadata=stored_as("lingering"))
    # Oldest first.
    notices: tuple[TableNotice, ...] = field(default=(), metadata=stored_as("news"))

    end_reason: MatchEndReason | None = field(default=None, metadata=stored_as("ending"))
    # By totals only, if the match reached a final score. `result` has the official winners.
    winners: tuple[Seat, ...] = ()
    result: MatchResult | None = None  # Set once the match is over.
    rematch: int | None = None
    # The indexes of the hands that a player has posted for anyone to replay.
    posted_hands: frozenset[int] = field(default=frozenset(), metadata=stored_as("posted"))

    day: str = ""  # A daily deal's date, in ISO 8601 format.
    sealed_until: float = 0  # Until this timestamp the deal must not be revealed, even after it is played.
    # The table that a replay or a watched hand was created from.
    source_table_id: int | None = field(default=None, metadata=stored_as("origin"))
    earlier_score: int | None = None  # In a replay: the player's score at the source table.
    retry_origin: SecondTryOrigin | None = field(default=None, metadata=stored_as("tried_from"))
    tournament: TournamentLink | None = None
    # The indexes of the hands that a restore finished from the player's own log.
    recovered_hands: frozenset[int] = frozenset()
    par_hands: frozenset[int] = frozenset()  # The indexes of the hands that a restore finished with Expert's moves.
    seen_par_hands: frozenset[int] = frozenset()  # The subset of `par_hands` that the player has since had access to.

    @property
    def capabilities(self) -> ModeCapabilities:
        return self.mode.capabilities

    @property
    def people(self) -> tuple[PersonId, ...]:
        return tuple(join_record.person for join_record in self.joined)

    @property
    def latecomers(self) -> tuple[PersonId, ...]:
        """The people who have requested a seat or been admitted, and are not yet seated."""
        return (*self.seat_requests, *self.admitted)

    @property
    def participants(self) -> tuple[PersonId, ...]:
        return (*self.people, *self.latecomers)

    @property
    def is_multiplayer(self) -> bool:
        return len(self.joined) > 1

    @property
    def is_timed(self) -> bool:
        """Whether turn clocks apply, because a slow player would delay other people or tables."""
        return self.is_multiplayer or self.capabilities.is_synchronized

    @property
    def rules(self) -> Rules:
        return self.options.build_rules(len(self.seat_states) or len(self.joined))

    @property
    def is_full(self) -> bool:
        """Whether people fill every seat. A table with no fixed size may still grow."""
        return len(self.joined) >= self.rules.players

    @property
    def over(self) -> bool:
        return self.phase == TablePhase.OVER

    @property
    def is_in_progress(self) -> bool:
        return self.phase in (TablePhase.PLAYING, TablePhase.SUMMARY)

    @property
    def present_seat_states(self) -> tuple[SeatState, ...]:
        return tuple(seat_state for seat_state in self.seat_states if seat_state.is_present)

    @property
    def is_paused(self) -> bool:
        """Whether play is suspended, explicitly or because nobody is present.

        Computers continue alone only if they are being watched or other tables are waiting.
        """
        can_continue = self.present_seat_states or self.capabilities.is_face_up or self.capabilities.is_synchronized
        return self.is_in_progress and (self.is_explicitly_paused or not can_continue)

    @property
    def acting_host(self) -> PersonId:
        """The host or, while the host is away, the first person who is present."""
        present_people = {seat_state.person for seat_state in self.present_seat_states}
        return next((person for person in (self.host, *self.people) if person in present_people), self.host)

    @property
    def open_seats(self) -> list[Seat]:
        """The computers' seats, excluding that of a computer whom a seated person chose as partner."""
        chooser_seat = self.find_seat(self.partners[0]) if len(self.partners) == 1 else None
        reserved_seats = () if chooser_seat is None else self.rules.get_side(chooser_seat)
        return [
            seat
            for seat, seat_state in enumerate(self.seat_states)
            if seat_state.person is None and seat not in reserved_seats
        ]

    @property
    def free_seat_count(self) -> int:
        """The number of further latecomers who could be admitted."""
        return len(self.open_seats) - len(self.admitted)

    @property
    def will_be_rated(self) -> bool:
        """Whether this lobby's match would be rated if it were dealt now."""
        is_unaided = self.assisted_people.isdisjoint(self.people)
        return is_unaided and self.options.rated and self.options.is_rating_eligible(len(self.joined))

    def get_unanswered_votes(self, seat_state: SeatState) -> list[VoteKind]:
        """Return the vote kinds that someone present has voted for and `seat_state` has not."""
        proposed = {vote_kind for other in self.present_seat_states for vote_kind in other.votes}
        return [vote_kind for vote_kind in VoteKind if vote_kind in proposed - seat_state.votes]

    def has_hint(self, person: PersonId | None) -> bool:
        return (self.aids and self.capabilities.allows_aids) or person in self.assisted_people

    def get_time_multiplier(self, person: PersonId | None) -> int:
        """Return the multiplier on the turn timeouts of `person`: 2 with newcomer help, and otherwise 1."""
        return 2 if person in self.assisted_people else 1

    def is_visible_to(self, person: PersonId) -> bool:
        """Return whether `person` may view the table."""
        return person in (self.host, *self.people, *self.left) or (
            self.channel_ref.public and self.capabilities.allows_spectators
        )

    def is_final_hand(self, hand_index: int) -> bool:
        """Return whether the hand at `hand_index` is already known to be the match's last."""
        return self.last_hand or hand_index + 1 == self.rules.hands

    def has_autoplay(self, person: PersonId | None) -> bool:
        """Return whether to play the only legal card of `person` automatically.

        A guided hand never does, because it explains those turns too.
        """
        return person in self.autoplay_people and not self.capabilities.is_guided

    def find_seat(self, person: PersonId | None) -> Seat | None:
        if person is None:
            return None
        return next((seat for seat, seat_state in enumerate(self.seat_states) if seat_state.person == person), None)

    def get_seats(self, people: Collection[PersonId]) -> tuple[Seat, ...]:
        return tuple(seat for seat, seat_state in enumerate(self.seat_states) if seat_state.person in people)

    @property
    def forfeited_seats(self) -> tuple[Seat, ...]:
        return self.get_seats([placing.person for placing in self.result.forfeits]) if self.result else ()

    def require_seat(self, person: PersonId) -> Seat:
        """Return the seat of `person`. Raise `Refusal` if they have none, or the match is not in progress."""
        if not self.is_in_progress:
            raise Refusal("This match is over." if self.over else "The cards haven't been dealt yet.")
        seat = self.find_seat(person)
        if seat is None:
            raise Refusal("You don't have a seat at this table.")
        return seat

    def require_host(self, person: PersonId, action: str) -> None:
        if person != self.acting_host:
            raise Refusal(f"Only the host can {action}.")


@dataclass(frozen=True, kw_only=True)
class Table(PublicTableState):
    records: tuple[HandRecord, ...] = field(default=(), repr=False)  # One for each hand dealt.
    # At a tournament table: the cards of each hand to be dealt.
    preset_deals: tuple[Deal, ...] = field(default=(), repr=False)

    @property
    def record(self) -> HandRecord:
        return self.records[-1]

    @property
    def board(self) -> Board:
        return self.record.board

    @property
    def unaided_starters(self) -> list[PersonId]:
        """The people whom a rated match rates: those dealt the first hand, excluding assisted newcomers."""
        return [
            person for person in self.records[0].people if person is not None and person not in self.assisted_people
        ]

    def clear_newcomer_prompts(self, *people: PersonId | None) -> Table:
        return self._fast_replace(pending_newcomer_prompts=self.pending_newcomer_prompts.difference(people))

    def append_log_entry(self, entry: HandLogEntry) -> Table:
        """Return the table with `entry` applied to the current hand, or unchanged if that hand is over."""
        if self.board.over:
            return self
        return self._fast_replace(records=(*self.records[:-1], self.record.apply_entry(entry)))

    def update_seat(self, seat: Seat, seat_state: SeatState | None = None, **changes: Any) -> Table:
        seat_state = replace(seat_state or self.seat_states[seat], **changes)
        return self._fast_replace(seat_states=(*self.seat_states[:seat], seat_state, *self.seat_states[seat + 1 :]))

    def clear_votes(self, vote_kind: VoteKind) -> Table:
        seat_states = tuple(
            replace(seat_state, votes=seat_state.votes - {vote_kind}) for seat_state in self.seat_states
        )
        return replace(self, seat_states=seat_states, last_hand=self.last_hand and vote_kind != VoteKind.END)

    def add_notice(self, kind: TableNoticeKind, person: PersonId) -> Table:
        board = self.board
        hand_index, trick_count = (board.hand_index + 1, 0) if board.over else (board.hand_index, len(board.tricks))
        other_notices = (notice for notice in self.notices if notice.person != person)
        return replace(self, notices=(*other_notices, TableNotice(kind, person, hand_index, trick_count)))

    def end_match(self, end_reason: MatchEndReason, winners: tuple[Seat, ...] = ()) -> Table:
        return self if self.over else replace(self, phase=TablePhase.OVER, end_reason=end_reason, winners=winners)

    def _fast_replace(self, **changes: object) -> Table:
        """Equivalent to `dataclasses.replace` but ten times faster, for the changes made on every move."""
        table = object.__new__(Table)
        vars(table).update(vars(self), **changes)
        return table
