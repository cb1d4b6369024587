"""Table events for dealing, passing, playing, hints and undo."""

from dataclasses import replace

from hearts.cards import Cards
from hearts.errors import Refusal
from hearts.hand import Deal, Hand
from hearts.record import ActionKind, HandLogEntry, HandRecord, MoveSource, PersonId
from hearts.rules import Direction, Seat
from hearts.table.dealer import Dealer
from hearts.table.errors import AidsDisabledError, MatchPausedError
from hearts.table.state import (
    MatchEndReason,
    Table,
    TableJoinRecord,
    TableNotice,
    TableNoticeKind,
    TablePhase,
    VoteKind,
)

TIMEOUTS_BEFORE_COVER = 2
VOTE_EXPIRY_NOTICES = {VoteKind.PAUSE: TableNoticeKind.PAUSE_EXPIRED, VoteKind.END: TableNoticeKind.END_EXPIRED}


class StaleDecisionError(Refusal):
    """A request answered a decision that is no longer current."""


def require_current_decision(table: Table, person: PersonId, decision_id: int) -> Seat:
    """Return the seat of `person`.

    Raise `StaleDecisionError` unless `decision_id` is current, and `MatchPausedError` if the match is paused.
    """
    seat = table.find_seat(person)
    if seat is not None and (table.over or table.seat_states[seat].decision != decision_id):
        raise StaleDecisionError("That turn has gone by.")
    seat = table.require_seat(person)
    if table.is_explicitly_paused:
        raise MatchPausedError("The match is paused.")
    return seat


def start_hand(table: Table, now: float, deal: Deal, direction: Direction) -> Table:
    totals = table.board.totals_after if table.records and table.capabilities.has_running_totals else ()
    hand = Hand.from_deal(table.rules, deal, direction, len(table.records), totals)
    return replace(
        table,
        phase=TablePhase.PLAYING,
        records=(*table.records, HandRecord(hand, tuple(seat_state.person for seat_state in table.seat_states))),
        seat_states=tuple(
            replace(seat_state.advance_decision(), ready=False, reviewing=False, votes=frozenset())
            for seat_state in table.seat_states
        ),
        moved_at=now,
        is_showing_last_trick=False,
        notices=tuple(notice for notice in table.notices if notice.hand_index == len(table.records)),
    )


def deal_next_hand(table: Table, now: float, dealer: Dealer) -> Table:
    """Seat the admitted latecomers, and deal.

    They are seated only here, so that nobody sees two seats' cards in one hand.
    """
    for person in sorted(table.admitted, key=lambda person: person not in table.left):
        if seats := get_seats_open_to_latecomer(table, person):
            table = replace(table, joined=(*table.joined, TableJoinRecord(person, now)))
            table = table.update_seat(dealer.choose_latecomer_seat(seats), person=person, computer_name="").add_notice(
                TableNoticeKind.SAT_DOWN, person
            )
    table = replace(table, admitted=(), aids=table.aids and table.options.allows_aids(len(table.joined)))
    hand_index = len(table.records)
    deal = table.preset_deals[hand_index] if table.preset_deals else dealer.deal_cards(table)
    voters = {
        vote_kind: seat_state.person
        for seat_state in table.present_seat_states
        if seat_state.person is not None
        for vote_kind in seat_state.votes
    }
    expiry_notices = (
        TableNotice(VOTE_EXPIRY_NOTICES[vote_kind], voters[vote_kind], hand_index, 0) for vote_kind in sorted(voters)
    )
    return start_hand(
        replace(table, notices=(*table.notices, *expiry_notices)), now, deal, table.rules.get_pass_direction(hand_index)
    )


def get_seats_open_to_latecomer(table: Table, latecomer: PersonId) -> list[Seat]:
    """Return the open seats that `latecomer` may take.

    A leaver may take only their former seat, or leaving could gain a better total.
    """
    former_seats = [seat for record in table.records if (seat := record.find_seat(latecomer)) is not None]
    return [seat for seat in table.open_seats if not former_seats or seat == former_seats[-1]]


def submit_move(table: Table, now: float, person: PersonId, decision_id: int, cards: Cards) -> Table:
    """Apply a move chosen by `person`: three `cards` to pass, or one to play."""
    seat = require_current_decision(table, person, decision_id)
    if table.phase != TablePhase.PLAYING:
        raise StaleDecisionError("This hand is over.")
    return apply_move(
        table.update_seat(seat, timeout_count=0, excused=False).clear_newcomer_prompts(person),
        now,
        seat,
        cards,
        MoveSource.PERSON,
    )


def apply_move(table: Table, now: float, seat: Seat, cards: Cards, actor: MoveSource) -> Table:
    kind = ActionKind.PLAY if len(cards) == 1 else ActionKind.PASS
    table = table.update_seat(seat, table.seat_states[seat].advance_decision())
    if actor == MoveSource.COVER and table.seat_states[seat].excused:
        table = table.update_seat(seat, excused_turns=table.seat_states[seat].excused_turns + 1)
    if actor == MoveSource.COVER and not table.seat_states[seat].covered:
        timeout_count = table.seat_states[seat].timeout_count + 1
        table = table.update_seat(seat, timeout_count=timeout_count)
        table = cover_seat_with_computer(table, now, seat) if timeout_count >= TIMEOUTS_BEFORE_COVER else table
    table = replace(table.append_log_entry(HandLogEntry(now, seat, kind, actor, cards)), moved_at=now)
    return _finish_hand(table) if table.board.over else table


def cover_seat_with_computer(table: Table, now: float, seat: Seat) -> Table:
    seat_state = table.seat_states[seat]
    has_unanswered_vote = VoteKind.END not in seat_state.votes and any(
        VoteKind.END in other.votes for other in table.seat_states
    )
    if has_unanswered_vote and table.capabilities.is_rated and seat_state.person is not None:
        # Ending without this person would be rated, which is not what the others voted for.
        table = table.clear_votes(VoteKind.END).add_notice(TableNoticeKind.END_LAPSED, seat_state.person)
    return table.update_seat(seat, covered=True).append_log_entry(
        HandLogEntry(now, seat, ActionKind.AWAY, MoveSource.COVER)
    )


def mark_ready_for_next_hand(table: Table, now: float, person: PersonId, decision_id: int) -> Table:
    seat = require_current_decision(table, person, decision_id)
    if table.phase != TablePhase.SUMMARY:
        raise StaleDecisionError("The hand has been dealt.")
    return table.update_seat(seat, ready=True, timeout_count=0, excused=False)


def can_delay_next_deal(table: Table, person: PersonId, hand_index: int) -> bool:
    """Return whether the next deal would wait while `person` reviews the hand at `hand_index`."""
    between_hands = table.phase == TablePhase.SUMMARY and table.board.hand_index == hand_index
    may_wait = table.is_multiplayer and not table.capabilities.is_synchronized
    return between_hands and may_wait and table.find_seat(person) is not None


def begin_hand_review(table: Table, now: float, person: PersonId, hand_index: int) -> Table:
    if not can_delay_next_deal(table, person, hand_index):
        return table
    return table.update_seat(table.require_seat(person), ready=False, reviewing=True)


def record_hint_used(table: Table, now: float, person: PersonId, decision_id: int) -> Table:
    seat = require_current_decision(table, person, decision_id)
    if not table.has_hint(person):
        _require_player_aids_enabled(table)
    if seat not in table.board.seats_to_act:
        raise Refusal("Hints are for your own turn.")
    return table.append_log_entry(HandLogEntry(now, seat, ActionKind.HINT))


def undo_move(table: Table, now: float, person: PersonId, decision_id: int) -> Table:
    seat = require_current_decision(table, person, decision_id)
    _require_player_aids_enabled(table)
    if reason := find_undo_refusal_reason(table, seat):
        raise Refusal(reason)
    undone_move = table.record.moves[table.record.find_last_decision_index(seat) or 0]
    # The other seats' pass selections stay valid, but a card that they were about to play was meant for another trick.
    seat_states = tuple(
        seat_state.advance_decision() if other == seat or not table.board.passing else seat_state
        for other, seat_state in enumerate(table.seat_states)
    )
    return replace(
        table.append_log_entry(HandLogEntry(now, seat, ActionKind.UNDO, cards=undone_move.cards)),
        seat_states=seat_states,
        moved_at=now,
    )


def find_undo_refusal_reason(table: Table, seat: Seat) -> str | None:
    record = table.record
    move_index = record.find_last_decision_index(seat)
    if record.board.over or move_index is None:
        return "There is nothing to undo in this hand."
    other_human_seats = {other for other, person in enumerate(record.people) if person is not None and other != seat}
    if any(move.seat in other_human_seats for move in record.moves[move_index:]):
        return "Somebody else has played since, so your move stands."
    if other_human_seats and record.moves[move_index].kind == ActionKind.PASS and not record.board.passing:
        return "The passes have been exchanged, so yours stands."
    return None


def _require_player_aids_enabled(table: Table) -> None:
    if not (table.aids and table.capabilities.allows_aids):
        raise AidsDisabledError("This game is played unaided.")


def _finish_hand(table: Table) -> Table:
    table = replace(
        table.clear_newcomer_prompts(*table.record.people), phase=TablePhase.SUMMARY, is_showing_last_trick=True
    )
    winners = table.rules.winners(table.board.totals_after, len(table.records))
    return table.end_match(MatchEndReason.PLAYED_OUT, winners) if winners else table
