"""Compute a match's result. No other module derives places, forfeits or rating weights."""

from collections.abc import Collection

from hearts.record import ActionKind, PersonId
from hearts.result import ForfeitKind, MatchPlacing, MatchResult, rank_seats
from hearts.rules import Scores, Seat
from hearts.table.absence import compute_player_absences
from hearts.table.state import MatchEndReason, Table, VoteKind

_ABANDONMENT_REASONS = MatchEndReason.ABANDONED, MatchEndReason.EXPIRED


def compute_match_result(table: Table) -> MatchResult:
    """Return the result of the match that has just ended at `table`."""
    if not table.records:
        return MatchResult()
    not_asked = _get_people_without_end_vote(table)
    starters = table.unaided_starters
    unasked_starters = [person for person in not_asked if person in starters]
    forfeits = _compute_forfeits(table, all_agreed=table.end_reason == MatchEndReason.AGREED and not unasked_starters)
    winners = _compute_winners(table, forfeits)
    places = compute_finishing_places(table, forfeits)
    worth, stake = compute_win_and_loss_weights(
        table, unasked_starters, {person: places[person] for person in starters if person not in forfeits}
    )
    is_counted = bool(table.winners) or (
        table.end_reason in _ABANDONMENT_REASONS and (bool(forfeits) or _is_solo_resignation(table))
    )
    is_rated = table.capabilities.is_rated and (bool(stake) or any(person in forfeits for person in starters))
    decided_on_points = bool(stake) and any(person not in forfeits for person in starters)

    def build_placing(person: PersonId) -> MatchPlacing:
        forfeit = forfeits.get(person)
        return MatchPlacing(
            person,
            places[person],
            won=table.find_seat(person) in winners,
            forfeit=forfeit,
            counted=is_counted or bool(forfeit),
            rated=is_rated and person in starters and (is_counted or bool(forfeit)),
            worth=compute_forfeit_rating_weight(table, person, forfeit) if forfeit else worth,
            ranked=decided_on_points and _has_finished_hand(table, person),
        )

    placings = tuple(map(build_placing, sorted(places, key=lambda person: (places[person], person))))
    reordered = bool(table.winners) and (winners != table.winners or places != compute_finishing_places(table, ()))
    return MatchResult(placings, winners, stake if is_rated else 0, not_asked, reordered)


def compute_forfeit_rating_weight(table: Table, person: PersonId, forfeit: ForfeitKind) -> float:
    """Return the rating weight of beating `person` by `forfeit`: the fraction of the match played, so that a friend
    cannot donate rating.
    """
    if forfeit == ForfeitKind.AWAY:
        return _compute_match_progress(table, get_scored_totals(table))
    totals: Scores = (0,)
    for record in table.records:
        seat = record.find_seat(person)
        if seat is not None and record.has_action(seat, ActionKind.LEAVE):
            break
        if seat is not None and record.board.over:
            totals = record.board.totals_after
    return _compute_match_progress(table, totals)


def _compute_match_progress(table: Table, totals: Scores) -> float:
    """Return the highest of `totals` as a fraction of the match's target, clamped to the range 0 to 1."""
    return min(1, max(0, *totals) / table.rules.target)


def get_scored_totals(table: Table) -> Scores:
    return table.board.totals_after if table.board.over else table.board.totals


def _has_finished_hand(table: Table, person: PersonId) -> bool:
    """Return whether `person` made a move in a scored hand, and did not leave during it."""
    return any(
        record.board.over and record.get_decision_indexes(seat) and not record.has_action(seat, ActionKind.LEAVE)
        for record in table.records
        if (seat := record.find_seat(person)) is not None
    )


def _get_people_without_end_vote(table: Table) -> tuple[PersonId, ...]:
    if table.end_reason != MatchEndReason.AGREED:
        return ()
    return tuple(
        seat_state.person
        for seat_state in table.seat_states
        if seat_state.person is not None and VoteKind.END not in seat_state.votes
    )


def _compute_forfeits(table: Table, all_agreed: bool) -> dict[PersonId, ForfeitKind]:
    """Return each person's forfeit.

    Leaving always forfeits. Absence does not if `all_agreed` to end, or the match was ended externally.
    """
    is_absence_excused = all_agreed or table.end_reason in (
        MatchEndReason.MODERATED,
        MatchEndReason.CHANNEL_GONE,
        MatchEndReason.CALLED_OFF,
    )
    absentees = (
        ()
        if is_absence_excused
        else (person for person, absence in compute_player_absences(table).items() if absence.is_forfeit)
    )
    return dict.fromkeys(absentees, ForfeitKind.AWAY) | dict.fromkeys(table.left, ForfeitKind.LEFT)


def _compute_winners(table: Table, forfeits: Collection[PersonId]) -> tuple[Seat, ...]:
    if not table.winners:
        return ()
    places = rank_seats(table.rules, table.board.totals_after, table.get_seats(forfeits))
    return tuple(seat for seat in table.rules.seats if places[seat] == 1)


def compute_finishing_places(table: Table, forfeits: Collection[PersonId]) -> dict[PersonId, int]:
    """Return each person's place, by totals if the match reached a final score.

    People in `forfeits` share last place.
    """
    seats = {
        person: seat for record in table.records for seat, person in enumerate(record.people) if person is not None
    }
    totals = table.board.totals_after if table.winners else (0,) * len(table.seat_states)
    ranks = {person: (True, 0) if person in forfeits else (False, totals[seat]) for person, seat in seats.items()}
    return {person: 1 + sum(other < rank for other in ranks.values()) for person, rank in ranks.items()}


def compute_win_and_loss_weights(
    table: Table, not_asked: Collection[PersonId], places: dict[PersonId, int]
) -> tuple[float, float]:
    """Return the rating weights of a win on points and of a loss on points.

    Ending a match while someone is absent must never be an advantage. A lead then counts only for the fraction played,
    and anyone who ends the match while behind a person in `not_asked` takes a full loss.
    """
    if table.end_reason == MatchEndReason.PLAYED_OUT:
        return 1, 1
    if not not_asked:
        return 0, 0
    progress = max(_compute_match_progress(table, get_scored_totals(table)), 1 / table.rules.target)
    absentee_places = [place for person, place in places.items() if person in not_asked]
    ended_while_behind = any(
        place > absentee_place
        for person, place in places.items()
        if person not in not_asked
        for absentee_place in absentee_places
    )
    return progress, 1 if ended_while_behind else progress


def _is_solo_resignation(table: Table) -> bool:
    """Return whether a solo player stopped late enough for the match to count: after the first hand, or after a trick
    of the only hand.
    """
    final_hand_begun = table.is_final_hand(0) and bool(table.records[0].board.tricks)
    return not table.is_multiplayer and (table.records[0].board.over or final_hand_begun)
