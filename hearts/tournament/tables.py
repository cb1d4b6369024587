"""Create a tournament's tables, summarize their state, and synchronize them with the tournament."""

from dataclasses import replace
from random import Random

from hearts.daily.deal import DAILY_OPTIONS
from hearts.hand import Deal, generate_deal
from hearts.options import Level, PlaySpeed
from hearts.record import HandRecord
from hearts.rules import Game
from hearts.table import lobby, presence
from hearts.table.absence import was_absent_for_hand
from hearts.table.mode import TableMode
from hearts.table.ranking import get_scored_totals
from hearts.table.state import ChannelRef, MatchEndReason, Table, TournamentLink
from hearts.tournament.deals import compute_deal_scores
from hearts.tournament.state import (
    SEATS_PER_TABLE,
    EntrantMatchTotal,
    Tournament,
    TournamentFormat,
    TournamentHandResult,
    TournamentOutcome,
    TournamentTable,
)

TURN_SECONDS = 30  # The turn clock in the live formats.
MATCH_TARGET = 50
SEALED_INDEFINITELY = 1e12  # The close time can move, so tables are sealed indefinitely and unsealed at the end.
MODES_BY_FORMAT = {
    TournamentFormat.ANYTIME: TableMode.ANYTIME,
    TournamentFormat.LIVE: TableMode.LIVE,
    TournamentFormat.MATCHES: TableMode.TOURNAMENT_MATCH,
}


def create_tournament_table(
    tournament: Tournament,
    tournament_table: TournamentTable,
    deals: tuple[Deal, ...],
    now: float,
    rng: Random,
    speed: PlaySpeed,
) -> Table:
    """Return a dealt `Table` for `tournament_table`.

    `deals` has all the tournament's deals, and `speed` applies only in the anytime format.
    """
    deal_indexes = tournament.get_round_deals(tournament_table.round)
    preset_deals = deals[deal_indexes.start : deal_indexes.stop]
    if preset_deals:
        options = replace(DAILY_OPTIONS, hands=len(preset_deals))
    else:
        match_options = replace(
            tournament.match_options, game=Game.CLASSIC, players=SEATS_PER_TABLE, target=MATCH_TARGET, hands=0
        )
        options = replace(match_options, level=Level.EXPERT, aids=False, rated=True)
    options = replace(options, clock=TURN_SECONDS, speed=PlaySpeed.BRISK if tournament.format.has_rounds else speed)
    table_index = tournament.get_round_tables(tournament_table.round).index(tournament_table)
    host = next(person for person in tournament_table.people if person is not None)
    table = replace(
        lobby.create_lobby_table(ChannelRef(tournament.server, tournament.channel), options, host, now),
        tournament=TournamentLink(
            tournament.id, tournament_table.round, table_index, deal_indexes.start, tournament.deals
        ),
        preset_deals=preset_deals,
        sealed_until=SEALED_INDEFINITELY if preset_deals else 0,
    )
    deal = preset_deals[0] if preset_deals else generate_deal(table.rules, rng)
    return lobby.create_preseated_match_table(table, MODES_BY_FORMAT[tournament.format], tournament_table.people, deal)


def summarize_tournament_table(table: Table) -> TournamentTable:
    """Return the tournament's summary of `table`, derived only from the table's own state."""
    link = table.tournament
    assert link
    hands = tuple(_build_hand_result(record, link.first_deal + record.board.hand_index) for record in table.records)
    people = table.records[0].people
    finishes = tuple(
        EntrantMatchTotal(placing.person, get_scored_totals(table)[people.index(placing.person)], bool(placing.forfeit))
        for placing in (table.result.placings if table.result else ())
    )
    if link.deals:
        return TournamentTable(link.round, people, table.id, hands, finishes, over=table.over)
    present = {
        person
        for hand in hands
        if hand.scores
        for seat, person in enumerate(hand.people)
        if seat not in hand.away_seats
    }
    absentees = frozenset(filter(None, people)) - present
    return TournamentTable(link.round, people, table.id, (), finishes, absentees, table.over)


def sync_table_with_tournament(table: Table, now: float, tournament: Tournament) -> Table:
    """Remove people who are no longer active in `tournament`. If it is over, end and unseal `table`."""
    if tournament.over:
        for moderator in sorted(set(tournament.forfeiting_moderators).intersection(table.people)):
            table = presence.leave_table(table, now, moderator)
        end_reason = (
            MatchEndReason.EXPIRED if tournament.outcome == TournamentOutcome.FINISHED else MatchEndReason.CALLED_OFF
        )
        return replace(table.end_match(end_reason), sealed_until=0)
    for person in table.people:
        if person not in tournament.active_people:
            table = (
                presence.leave_table(table, now, person)
                if table.capabilities.allows_leaving
                else table.end_match(MatchEndReason.CALLED_OFF)
            )
    return table


def _build_hand_result(record: HandRecord, deal_index: int) -> TournamentHandResult:
    if not record.board.over:
        return TournamentHandResult(deal_index, record.people)
    away_seats = frozenset(
        seat for seat, person in enumerate(record.people) if person and was_absent_for_hand(record, seat)
    )
    return TournamentHandResult(deal_index, record.people, compute_deal_scores(record.hand), away_seats)
