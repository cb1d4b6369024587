"""Tournament events that people trigger: entering, withdrawing, starting, removing an entrant and ending."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.tournament.rounds import MIN_ENTRANTS, start_next_round
from hearts.tournament.state import (
    ANYTIME_SEAT,
    SEATS_PER_TABLE,
    Entrant,
    EntrantCheckIn,
    EntrantRemoval,
    Tournament,
    TournamentFormat,
    TournamentOutcome,
    TournamentTable,
)

CHECK_IN_SECONDS = 15 * 60


class AdminRequester(NamedTuple):
    """A person who requests an administrative action on a tournament, such as starting or cancelling it."""

    person: PersonId
    is_moderator: bool = False
    has_stake: bool = False  # They played in it before deleting their data, or have points in a season that counts it.


def enter_tournament(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    _require_tournament_open(tournament)
    if person in tournament.active_people:
        return tournament
    if tournament.was_removed(person):
        raise Refusal("You have been taken out of this tournament, so you can't enter it again.")
    if person in tournament.referees:
        raise Refusal("You have moderated this tournament, so you can't enter it.")
    if tournament.is_challenge:
        raise Refusal("This challenge is between two other people.")
    if tournament.format.has_rounds and tournament.started_round_count == tournament.round_count:
        raise Refusal("The last round has begun, so there is no seat left to give you.")
    if person in tournament.people:
        return tournament.update_entrant(person, withdrawn=False)
    if tournament.format == TournamentFormat.MATCHES and tournament.has_started:
        raise Refusal("The matches have begun, and this format takes no latecomers.")
    if len(tournament.entrants) >= tournament.format.max_entrants:
        raise Refusal(f"This tournament is full: it takes {tournament.format.max_entrants} people.")
    return replace(tournament, entrants=(*tournament.entrants, Entrant(person)))


def check_in_entrant(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    """Enter `person` if need be, and record that they are present for an early start."""
    tournament = enter_tournament(tournament, now, person)
    if tournament.starts_at is None or tournament.has_started or tournament.series:
        return tournament
    others = (check_in_record for check_in_record in tournament.check_ins if check_in_record.person != person)
    return replace(tournament, check_ins=(*others, EntrantCheckIn(person, now)))


def record_moderator(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    if tournament.over or person in tournament.moderators:
        return tournament
    return replace(tournament, moderators=(*tournament.moderators, person))


def can_enter_tournament(tournament: Tournament, person: PersonId) -> bool:
    """Return whether `person` can enter `tournament`. False for an active entrant."""
    try:
        return enter_tournament(tournament, 0, person) is not tournament
    except Refusal:
        return False


def withdraw_entrant(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    """Withdraw `person`.

    Anyone who has been dealt a hand stays in the standings, so that withdrawing cannot hide a bad result.
    """
    _require_tournament_open(tournament)
    if person not in tournament.people:
        raise Refusal("You haven't entered this tournament.")
    if tournament.get_person_tables(person):
        if not tournament.format.has_rounds:
            raise Refusal("You have begun, so your results stand. Your deals wait for you until the close.")
        return tournament.update_entrant(person, withdrawn=True)
    if not tournament.is_challenge:
        return tournament.drop_entrant(person)
    if person == tournament.opponent:
        return tournament.end_tournament(TournamentOutcome.DECLINED, now, person)
    return cancel_tournament(tournament, now, AdminRequester(person))


def seat_anytime_entrant(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    """Enter `person` if necessary and, in the anytime format, create their table unless they have one."""
    tournament = enter_tournament(tournament, now, person)
    if tournament.format.has_rounds or tournament.get_person_tables(person):
        return tournament
    people = tuple(person if seat == ANYTIME_SEAT else None for seat in range(SEATS_PER_TABLE))
    return replace(tournament, tables=(*tournament.tables, TournamentTable(0, people)))


def mark_ready_for_next_round(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    """Mark `person` ready to skip the break before the next round. Ignored if they have an unfinished table."""
    table = tournament.find_latest_table(person)
    if tournament.over or not tournament.has_started or (table and not table.over):
        return tournament
    return tournament.update_entrant(person, ready=True)


def start_tournament(tournament: Tournament, now: float, requester: AdminRequester, rng: Random) -> Tournament:
    _require_tournament_open(tournament)
    if tournament.has_started or not tournament.format.has_rounds:  # A duplicate request has no effect.
        return tournament
    return start_next_round(_authorize_tournament_start(tournament, now, requester), now, rng)


def can_start_tournament_now(tournament: Tournament, now: float, requester: AdminRequester) -> bool:
    """Return whether `start_tournament` would start the live `tournament` for `requester` at `now`."""
    try:
        _authorize_tournament_start(tournament, now, requester)
    except Refusal:
        return False
    return True


def _authorize_tournament_start(tournament: Tournament, now: float, requester: AdminRequester) -> Tournament:
    """Raise `Refusal`, or return `tournament`, with `requester` as a referee if the start needs a neutral moderator."""
    if not _is_host_or_moderator(tournament, requester):
        raise Refusal("Only the host or a moderator can start this tournament.")
    if len(tournament.active_people) < MIN_ENTRANTS:
        raise Refusal(f"A live tournament needs at least {MIN_ENTRANTS} people. Wait for somebody to enter.")
    if tournament.starts_at is None or _is_everyone_present(tournament, now, requester.person):
        return tournament
    if has_conflict_of_interest(tournament, requester) and not tournament.series:
        raise Refusal(
            f"To start early, everyone else must have tapped Enter in the last {CHECK_IN_SECONDS // 60} minutes."
        )
    return _add_referee(tournament, requester, "start it early")


def _is_everyone_present(tournament: Tournament, now: float, starter: PersonId) -> bool:
    present = {
        check_in_record.person
        for check_in_record in tournament.check_ins
        if now - check_in_record.checked_in_at <= CHECK_IN_SECONDS
    }
    return set(tournament.active_people) <= {starter, *present}


def _is_host_or_moderator(tournament: Tournament, requester: AdminRequester) -> bool:
    """Return whether `requester` is a moderator or the host.

    With no start time and the host gone, the first entrant also qualifies, so that nobody waits indefinitely.
    """
    needs_substitute_host = tournament.starts_at is None and tournament.host not in tournament.people
    is_substitute_host = needs_substitute_host and tournament.people[:1] == (requester.person,)
    return requester.is_moderator or requester.person == tournament.host or is_substitute_host


def remove_entrant(tournament: Tournament, now: float, requester: AdminRequester, person: PersonId) -> Tournament:
    _require_can_manage_tournament(tournament, requester, "remove an entrant")
    if tournament.is_challenge:
        raise Refusal("A challenge needs both of its players. It can be cancelled instead.")
    if person not in tournament.people:
        raise Refusal("That person isn't in this tournament.")
    if person == requester.person:
        raise Refusal("You can't remove yourself. Withdraw instead.")
    if tournament.has_started or tournament.series:
        tournament = _add_referee(tournament, requester, "remove an entrant")
    return replace(
        tournament.drop_entrant(person), removals=(*tournament.removals, EntrantRemoval(person, requester.person))
    )


def can_remove_entrants(tournament: Tournament, requester: AdminRequester) -> bool:
    """Return whether `remove_entrant` would accept `requester` for at least one entrant."""
    for person in tournament.people:
        with suppress(Refusal):
            remove_entrant(tournament, 0, requester, person)
            return True
    return False


def cancel_tournament(tournament: Tournament, now: float, requester: AdminRequester) -> Tournament:
    _require_can_manage_tournament(tournament, requester, "cancel it")
    return tournament.end_tournament(TournamentOutcome.CANCELLED, now, requester.person)


def close_tournament_early(tournament: Tournament, now: float, requester: AdminRequester) -> Tournament:
    _require_tournament_open(tournament)
    if not requester.is_moderator:
        raise Refusal("Only a moderator can close a tournament early.")
    if not tournament.has_started:
        raise Refusal("Nobody has played yet, so there is no result. It can be cancelled instead.")
    _require_no_conflict_of_interest(tournament, requester, "close it early")
    return tournament.end_tournament(TournamentOutcome.CLOSED_EARLY, now, requester.person)


def can_manage_tournament(tournament: Tournament, requester: AdminRequester) -> bool:
    """Return whether `requester` may cancel `tournament` or remove an entrant."""
    if tournament.has_started:
        return requester.is_moderator and not has_conflict_of_interest(tournament, requester)
    return requester.is_moderator or requester.person == tournament.host


def has_conflict_of_interest(tournament: Tournament, requester: AdminRequester) -> bool:
    """Return whether the result of `tournament` affects a result of `requester`."""
    return (
        requester.has_stake
        or requester.person in tournament.people
        or bool(tournament.get_person_tables(requester.person))
    )


def remove_deleted_entrant(tournament: Tournament, now: float, person: PersonId) -> Tournament:
    """Remove a `person` who has deleted their data. Their played hands stay, because others' results depend on them."""
    if person == tournament.host:
        tournament = replace(tournament, name="")
    if tournament.over or person not in tournament.people:
        return tournament
    if tournament.is_challenge:
        return (
            tournament
            if tournament.has_started
            else tournament.end_tournament(TournamentOutcome.CANCELLED, now, person)
        )
    if tournament.get_person_tables(person):
        return tournament.update_entrant(person, withdrawn=tournament.format.has_rounds)
    return tournament.drop_entrant(person)


def _require_tournament_open(tournament: Tournament) -> None:
    if tournament.over:
        raise Refusal("This challenge is over." if tournament.is_challenge else "This tournament is over.")


def _require_can_manage_tournament(tournament: Tournament, requester: AdminRequester, action: str) -> None:
    _require_tournament_open(tournament)
    if can_manage_tournament(tournament, requester):
        return
    if requester.is_moderator:
        _require_no_conflict_of_interest(tournament, requester, action)
    if tournament.has_started:
        raise Refusal(f"Play has begun, so only a moderator can {action}.")
    raise Refusal(f"Only the host or a moderator can {action}.")


def _require_no_conflict_of_interest(tournament: Tournament, requester: AdminRequester, action: str) -> None:
    if has_conflict_of_interest(tournament, requester):
        raise Refusal(f"This event affects your own results, so only another moderator can {action}.")


def _add_referee(tournament: Tournament, requester: AdminRequester, action: str) -> Tournament:
    """Refuse `action` to a `requester` with a conflict of interest, and bar any other from entering."""
    _require_no_conflict_of_interest(tournament, requester, action)
    return replace(tournament, referees=tuple(dict.fromkeys((*tournament.referees, requester.person))))
