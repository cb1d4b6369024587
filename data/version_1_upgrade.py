"""The recalculation that stores what format 1 omitted from a match: its result, and votes that had passed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import TypeAdapter

from data import matches
from data.modes import build_match_mode_sql_condition
from data.transaction import Transaction
from hearts.record import PersonId
from hearts.result import ForfeitKind, MatchPlacing, MatchResult
from hearts.table.absence import MAX_COVERED_FRACTION, compute_player_absences
from hearts.table.ranking import compute_finishing_places, compute_forfeit_rating_weight, compute_win_and_loss_weights
from hearts.table.state import MatchEndReason, PublicTableState, Table, VoteKind

_STATE_ADAPTER = TypeAdapter(PublicTableState)


class _Version1MatchOutcome(NamedTuple):
    person: PersonId
    place: int
    won: bool
    rated: bool


async def backfill_match_state(tx: Transaction) -> None:
    for (match,) in await tx.fetch_all(
        "SELECT id FROM matches WHERE iif(json_valid(state), iif(json_extract(state, '$.phase') = 'over',"
        " json_extract(state, "
        f"'$.result') IS NULL AND {build_match_mode_sql_condition(lambda allows: allows.has_result)},"
        " json_extract(state, '$.last_hand')), 0)"
    ):
        try:
            table = await matches.load_match_table(tx, match)
        except matches.CorruptMatchError:
            continue
        assert table
        if table.over:
            rows = await tx.fetch_all("SELECT person, place, won, rated FROM match_outcomes WHERE match = ?", match)
            table = replace(table, result=_derive_match_result(table, [_Version1MatchOutcome(*row) for row in rows]))
        tx.execute(
            "UPDATE matches SET state = ? WHERE id = ?",
            _STATE_ADAPTER.dump_json(_restore_end_match_votes(table)).decode(),
            match,
        )


def _restore_end_match_votes(table: Table) -> Table:
    """Return `table` with the votes to end restored, because version 1 cleared them once they had passed."""
    if not (table.is_in_progress and table.last_hand) or any(
        VoteKind.END in seat_state.votes for seat_state in table.seat_states
    ):
        return table
    seat_states = (
        replace(seat_state, votes=seat_state.votes | {VoteKind.END}) if seat_state.is_present else seat_state
        for seat_state in table.seat_states
    )
    return replace(table, seat_states=tuple(seat_states))


def _derive_match_result(table: Table, outcomes: Sequence[_Version1MatchOutcome]) -> MatchResult:
    """Return the result that `outcomes` imply. Version 1 stored each person's outcome, but no result."""
    if not outcomes:
        return MatchResult()
    # Version 1 exempted no short absence, and stored no votes: anyone who was away at the end counted as not asked.
    away = [
        person
        for person, absence in compute_player_absences(table).items()
        if absence.covered_turns > sum(absence) * MAX_COVERED_FRACTION
    ]
    forfeits = dict.fromkeys(away, ForfeitKind.AWAY) | dict.fromkeys(table.left, ForfeitKind.LEFT)
    covered = tuple(
        seat_state.person for seat_state in table.seat_states if seat_state.person is not None and seat_state.covered
    )
    not_asked = covered if table.end_reason == MatchEndReason.AGREED else ()
    rated_places = {
        outcome.person: outcome.place for outcome in outcomes if outcome.rated and outcome.person not in forfeits
    }
    weight, stake = compute_win_and_loss_weights(table, not_asked, rated_places)

    def build_placing(outcome: _Version1MatchOutcome) -> MatchPlacing:
        forfeit = forfeits.get(outcome.person)
        own_weight = compute_forfeit_rating_weight(table, outcome.person, forfeit) if forfeit else weight
        return MatchPlacing(
            outcome.person, outcome.place, bool(outcome.won), forfeit, rated=bool(outcome.rated), worth=own_weight
        )

    placings = tuple(map(build_placing, sorted(outcomes, key=lambda outcome: (outcome.place, outcome.person))))
    winning_people = {outcome.person for outcome in outcomes if outcome.won}
    winners = tuple(
        seat
        for seat, seat_state in enumerate(table.seat_states)
        if seat_state.person in winning_people or (seat_state.person is None and seat in table.winners)
    )
    places = {outcome.person: outcome.place for outcome in outcomes}
    is_reordered = bool(table.winners) and (winners != table.winners or places != compute_finishing_places(table, ()))
    return MatchResult(placings, winners, stake if rated_places else 0, not_asked, is_reordered)
