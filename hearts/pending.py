"""What a person's unfinished table or tournament is waiting for."""

from enum import Enum, IntEnum
from typing import NamedTuple

from hearts.record import PersonId
from hearts.table.state import Table, TablePhase
from hearts.tournament.state import Tournament


class PendingGameUrgency(IntEnum):
    BLOCKING_OTHERS = 0
    OWN_MOVE = 1
    NO_ACTION = 2


class TableStatus(Enum):
    MUST_DEAL = "must_deal"
    MUST_RETURN = "must_return"  # A computer covers the person's seat.
    MUST_PASS = "must_pass"
    MUST_PLAY = "must_play"
    MUST_VOTE = "must_vote"
    MUST_ANSWER_SEAT_REQUEST = "must_answer_seat_request"
    MUST_CONTINUE = "must_continue"  # To the next hand.
    AWAITING_SEAT = "awaiting_seat"
    AWAITING_DEAL = "awaiting_deal"
    AWAITING_PLAYER = "awaiting_player"
    PAUSED = "paused"
    WATCHING = "watching"

    @property
    def needs_action(self) -> bool:
        return self.name.startswith("MUST_")


class PendingGame(NamedTuple):
    """At least one of `table` and `tournament` is set. An entrant has no `table` before or between rounds."""

    urgency: PendingGameUrgency
    table: Table | None = None
    tournament: Tournament | None = None


def get_table_status(table: Table, person: PersonId) -> TableStatus:
    if person in table.seat_requests:
        return TableStatus.AWAITING_SEAT
    if table.phase == TablePhase.LOBBY or person in table.admitted:
        return TableStatus.MUST_DEAL if person == table.host else TableStatus.AWAITING_DEAL
    if (seat := table.find_seat(person)) is None:
        return TableStatus.PAUSED if table.is_explicitly_paused else TableStatus.WATCHING
    seat_state = table.seat_states[seat]
    if seat_state.covered and not table.is_explicitly_paused:
        return TableStatus.MUST_RETURN
    if table.get_unanswered_votes(seat_state):
        return TableStatus.MUST_VOTE
    if table.seat_requests and person == table.acting_host and not table.is_final_hand(table.board.hand_index):
        return TableStatus.MUST_ANSWER_SEAT_REQUEST
    if table.is_explicitly_paused:
        return TableStatus.PAUSED
    if table.phase == TablePhase.SUMMARY:
        return TableStatus.AWAITING_DEAL if seat_state.ready else TableStatus.MUST_CONTINUE
    if seat_state.waiting_since is None:
        return TableStatus.AWAITING_PLAYER
    return TableStatus.MUST_PASS if table.board.passing else TableStatus.MUST_PLAY


def get_table_urgency(table: Table, person: PersonId) -> PendingGameUrgency:
    if not get_table_status(table, person).needs_action:
        return PendingGameUrgency.NO_ACTION
    return (
        PendingGameUrgency.BLOCKING_OTHERS
        if table.is_multiplayer or table.seat_requests
        else PendingGameUrgency.OWN_MOVE
    )


def get_tournament_urgency(tournament: Tournament, person: PersonId, is_seated: bool) -> PendingGameUrgency:
    """Return the urgency of `tournament` for `person`.

    `is_seated` is whether they are at one of its unfinished tables.
    """
    if tournament.format.has_rounds:
        return PendingGameUrgency.BLOCKING_OTHERS if is_seated else PendingGameUrgency.NO_ACTION
    return PendingGameUrgency.NO_ACTION if has_entrant_finished(tournament, person) else PendingGameUrgency.OWN_MOVE


def has_entrant_finished(tournament: Tournament, person: PersonId) -> bool:
    table = tournament.find_latest_table(person)
    return table is not None and table.over and table.round + 1 == tournament.round_count


def has_pending_round(tournament: Tournament, person: PersonId) -> bool:
    """Return whether `tournament` is live, has begun, and has a round that `person` has yet to finish."""
    return tournament.format.has_rounds and tournament.has_started and not has_entrant_finished(tournament, person)
