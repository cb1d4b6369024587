"""Table events for leaving, returning, admitting latecomers and voting."""

from dataclasses import replace

from hearts.errors import Refusal
from hearts.options import PlaySpeed
from hearts.record import ActionKind, HandLogEntry, PersonId
from hearts.table.errors import LastHandError, SeatDeclinedError, TableClosedError, TableFullError
from hearts.table.lobby import require_join_permission
from hearts.table.play import cover_seat_with_computer, get_seats_open_to_latecomer
from hearts.table.state import COMPUTER_NAMES, MatchEndReason, SeatState, Table, TableNoticeKind, TablePhase, VoteKind

_REJECTION_NOTICES = {VoteKind.PAUSE: TableNoticeKind.PAUSE_REJECTED, VoteKind.END: TableNoticeKind.END_REJECTED}


def leave_table(table: Table, now: float, person: PersonId) -> Table:
    if table.over:
        return table
    if person in table.latecomers:
        return _remove_latecomer(table, person)
    if person not in table.people:
        raise Refusal("You aren't at this table.")
    if not table.capabilities.allows_leaving:
        deal_label = "A tournament's deal" if table.tournament else "The daily deal"
        raise Refusal(f"{deal_label} waits for you: it can't be left or restarted.")
    seat = table.find_seat(person)
    if seat is not None:
        table = table.append_log_entry(HandLogEntry(now, seat, ActionKind.LEAVE))
    if not (table.is_multiplayer or table.capabilities.is_synchronized):
        return table.end_match(MatchEndReason.ABANDONED)
    if seat is not None:
        table = replace(table, left=table.left | {person}).add_notice(TableNoticeKind.LEFT, person)
        name = next(
            name for name in COMPUTER_NAMES if all(seat_state.computer_name != name for seat_state in table.seat_states)
        )
        table = table.update_seat(seat, SeatState(computer_name=name, decision=table.seat_states[seat].decision + 1))
    joined = tuple(join_record for join_record in table.joined if join_record.person != person)
    return replace(table, joined=joined, host=joined[0].person if joined and person == table.host else table.host)


def end_table_by_moderator(table: Table, now: float, moderator: PersonId) -> Table:
    """End the table. A seated `moderator` leaves first, because they may know that the hand in play is lost."""
    is_playing = table.is_in_progress and moderator in table.people
    return (leave_table(table, now, moderator) if is_playing else table).end_match(MatchEndReason.MODERATED)


def is_impartial_moderator(table: Table, moderator: PersonId) -> bool:
    return not (table.is_in_progress and table.capabilities.is_rated and moderator in (*table.people, *table.left))


def require_impartial_moderator(table: Table, moderator: PersonId) -> None:
    """Raise a Refusal if `moderator` plays or played in this rated match: ending it would deny an opponent a win."""
    if not is_impartial_moderator(table, moderator):
        raise Refusal("You played in this rated match, so only another moderator can end it.")


def detach_table_from_channel(table: Table, now: float) -> Table:
    """Handle the deletion of the table's channel: close a lobby, or make a match private and stop its clocks."""
    if table.phase == TablePhase.LOBBY:
        return table.end_match(MatchEndReason.CHANNEL_GONE)
    if table.over or not table.channel_ref.public:
        return table
    return replace(
        table,
        channel_ref=replace(table.channel_ref, public=False),
        is_explicitly_paused=table.is_explicitly_paused or table.is_timed,
        moved_at=now,
    )


def reclaim_seat(table: Table, now: float, person: PersonId) -> Table:
    seat = table.find_seat(person)
    if seat is None or table.over or not table.seat_states[seat].covered:
        return table
    return table.update_seat(seat, covered=False, timeout_count=0, excused=False).append_log_entry(
        HandLogEntry(now, seat, ActionKind.BACK)
    )


def cover_idle_seats(table: Table, now: float, person: PersonId) -> Table:
    own_seat = table.require_seat(person)
    idle_seats = [seat for seat, seat_state in enumerate(table.seat_states) if seat_state.idle and seat != own_seat]
    if not idle_seats:
        raise Refusal("Nobody else has kept the table waiting for two minutes.")
    for seat in idle_seats:
        table = cover_seat_with_computer(table, now, seat)
    return table


def request_seat(table: Table, now: float, person: PersonId) -> Table:
    if person in table.participants:
        return table
    require_seat_available(table, person)
    return replace(table, seat_requests=(*table.seat_requests, person))


def require_seat_available(table: Table, latecomer: PersonId) -> None:
    """Raise a `Refusal` that gives the reason, unless `latecomer` may request a seat."""
    if latecomer in table.declined | table.removed:
        raise SeatDeclinedError("The host has no seat for you in this match.")
    require_join_permission(table, latecomer)
    _require_free_seat(table)
    if not _is_seat_available(table, latecomer):
        raise Refusal("You can only go back to the seat that you left, and it's taken.")


def answer_seat_request(table: Table, now: float, person: PersonId, latecomer: PersonId, is_approved: bool) -> Table:
    table.require_host(person, "let a latecomer in")
    if latecomer not in table.seat_requests:
        return table
    table = _remove_latecomer(table, latecomer)
    if not is_approved:
        return replace(table, declined=table.declined | {latecomer})
    _require_free_seat(table)
    if not _is_seat_available(table, latecomer):
        raise Refusal("They can only go back to the seat that they left, and it's taken.")
    return replace(table, admitted=(*table.admitted, latecomer))


def cast_vote(table: Table, now: float, person: PersonId, vote_kind: VoteKind, in_favour: bool) -> Table:
    seat = table.require_seat(person)
    if table.tournament:
        raise Refusal("A tournament's table can't be paused or ended by its players.")
    if not table.capabilities.allows_votes:
        raise Refusal("This is a single hand, and it waits for you as long as you like.")
    votes = table.seat_states[seat].votes
    return table.update_seat(seat, votes=votes | {vote_kind} if in_favour else votes - {vote_kind})


def reject_vote(table: Table, now: float, person: PersonId, vote_kind: VoteKind) -> Table:
    """Clear all votes for `vote_kind`, because a vote must be unanimous.

    If nobody else voted for it, only withdraw the vote of `person`.
    """
    seat = table.require_seat(person)
    if not any(vote_kind in seat_state.votes for other, seat_state in enumerate(table.seat_states) if other != seat):
        return cast_vote(table, now, person, vote_kind, in_favour=False)
    return table.clear_votes(vote_kind).add_notice(_REJECTION_NOTICES[vote_kind], person)


def set_table_paused(table: Table, now: float, person: PersonId, is_paused: bool) -> Table:
    """Pause or resume the table.

    Anyone at it may resume, but a pause is only a vote unless the table is a watched one.
    """
    if person not in table.people:
        raise Refusal("You don't have a seat at this table.")
    if is_paused and not table.capabilities.is_face_up:
        return cast_vote(table, now, person, VoteKind.PAUSE, in_favour=True)
    if is_paused == table.is_explicitly_paused:
        return table
    if table.capabilities.is_synchronized:  # Resuming would run the clocks of people who cannot reach the table.
        raise Refusal("This tournament's channel is locked, archived or deleted. The table resumes by itself.")
    # The others may not know that the match has resumed, so their absence must not give `person` a win by forfeit.
    seat_states = tuple(
        replace(seat_state, excused=seat_state.person != person) if seat_state.is_present else seat_state
        for seat_state in table.seat_states
    )
    return replace(table, is_explicitly_paused=is_paused, moved_at=now, seat_states=seat_states)


def set_autoplay(table: Table, now: float, person: PersonId, is_enabled: bool) -> Table:
    others = table.autoplay_people - {person}
    return replace(table, autoplay_people=others | {person} if is_enabled and person in table.people else others)


def set_play_speed(table: Table, now: float, speed: PlaySpeed) -> Table:
    """Set the speed option, except at a synchronized table, where no player controls the speed."""
    return table if table.capabilities.is_synchronized else replace(table, options=replace(table.options, speed=speed))


def _remove_latecomer(table: Table, person: PersonId) -> Table:
    seat_requests, admitted = (
        tuple(other for other in queue if other != person) for queue in (table.seat_requests, table.admitted)
    )
    return replace(table, seat_requests=seat_requests, admitted=admitted)


def _require_free_seat(table: Table) -> None:
    if table.over:
        raise TableClosedError("This match is over.")
    if table.free_seat_count < 1:
        if sum(seat_state.person is None for seat_state in table.seat_states) > len(table.admitted):
            raise Refusal("The one computer left was chosen as a partner, so its seat isn't free.")
        raise TableFullError("This table is full.")
    if table.is_final_hand(table.board.hand_index):
        raise LastHandError("This is the last hand, so nobody else can sit down.")


def _is_seat_available(table: Table, latecomer: PersonId) -> bool:
    reserved_seats = {
        seat for other in table.admitted if other in table.left for seat in get_seats_open_to_latecomer(table, other)
    }
    return bool(set(get_seats_open_to_latecomer(table, latecomer)) - reserved_seats)
