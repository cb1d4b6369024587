"""Apply an event to a table, and normalize the resulting state. Every table change goes through here."""

from collections.abc import Callable
from dataclasses import replace

from hearts.rules import get_lowest_scoring_seats
from hearts.table.forced_moves import is_hand_outcome_determined
from hearts.table.lobby import admit_waiting_people, normalize_partners
from hearts.table.ranking import compute_match_result
from hearts.table.state import MatchEndReason, Table, TablePhase, VoteKind

type TableEvent = Callable[[Table, float], Table]


def apply_table_event(table: Table, event: TableEvent, now: float) -> Table:
    """Return the normalized table after `event`. If this raises `Refusal`, nothing has changed."""
    return normalize_table_state(event(table, now), now)


def normalize_table_state(table: Table, now: float) -> Table:
    """Return `table` with its votes tallied, its turn clocks updated and, if the match is over, its result set."""
    if table.phase == TablePhase.LOBBY:
        return normalize_partners(admit_waiting_people(table, now))
    return _update_turn_clocks(_ensure_match_result(_tally_votes(table)), now)


def shift_table_deadlines(table: Table, seconds: float, now: float) -> Table:
    """Return `table` with its deadlines delayed by `seconds`, which is negative if the system clock was set back."""
    if not seconds or (table.over and not table.is_showing_last_trick):
        return table

    def shift_timestamp(timestamp: float) -> float:
        return min(timestamp + seconds, now)

    # An early computer move harms nobody, so `moved_at` moves later only to extend the wait for the next hand.
    is_showing_scores = table.phase == TablePhase.SUMMARY and not table.is_showing_last_trick
    return replace(
        table,
        seat_states=tuple(
            seat_state
            if seat_state.waiting_since is None
            else replace(seat_state, waiting_since=shift_timestamp(seat_state.waiting_since))
            for seat_state in table.seat_states
        ),
        moved_at=shift_timestamp(table.moved_at) if is_showing_scores or seconds < 0 else table.moved_at,
        last_activity_at=shift_timestamp(table.last_activity_at),
    )


def compensate_table_downtime(table: Table, downtime_seconds: float, now: float) -> Table:
    """Return `table` with its deadlines shifted by the excess of `downtime_seconds` over `table.downtime_seconds`."""
    shifted = shift_table_deadlines(table, downtime_seconds - table.downtime_seconds, now)
    return table if shifted is table else replace(shifted, downtime_seconds=downtime_seconds)


def _tally_votes(table: Table) -> Table:
    """Apply any unanimous vote.

    Votes to end are kept after they pass, so that a returning person who has not voted is asked.
    """
    if not (table.is_in_progress and table.present_seat_states):
        return table
    if all(VoteKind.PAUSE in seat_state.votes for seat_state in table.present_seat_states):
        table = replace(table.clear_votes(VoteKind.PAUSE), is_explicitly_paused=True)
    if table.last_hand != all(VoteKind.END in seat_state.votes for seat_state in table.present_seat_states):
        table = replace(table, last_hand=not table.last_hand)
    if table.last_hand and table.phase == TablePhase.SUMMARY:
        return table.end_match(MatchEndReason.AGREED, get_lowest_scoring_seats(table.board.totals_after))
    return table


def _ensure_match_result(table: Table) -> Table:
    return (
        replace(table, result=compute_match_result(table))
        if table.over and table.capabilities.has_result and not table.result
        else table
    )


def _update_turn_clocks(table: Table, now: float) -> Table:
    is_awaiting_move = (
        table.phase == TablePhase.PLAYING and not table.is_paused and not is_hand_outcome_determined(table.record.hand)
    )
    for seat, seat_state in enumerate(table.seat_states):
        is_awaited = is_awaiting_move and seat_state.is_present and seat in table.board.seats_to_act
        if is_awaited and seat_state.waiting_since is None:
            table = table.update_seat(seat, waiting_since=now)
        elif not is_awaited and seat_state.waiting_since is not None:
            table = table.update_seat(seat, waiting_since=None, idle=False)
    return table
