from random import Random

import pytest

from hearts.computers import easy
from hearts.errors import Refusal
from hearts.options import PlaySpeed
from hearts.record import MoveSource
from hearts.table import play, presence, schedule, second_try
from hearts.table.dealer import Dealer
from hearts.table.state import MatchEndReason, SecondTryOrigin, TablePhase
from hearts.table.transition import normalize_table_state
from hearts.table.view import DealHiddenError, require_revealed_hand_record
from hearts.tournament import deals, entries, tables
from hearts.tournament.state import TournamentFormat, TournamentOutcome
from tests.hearts.tournament.builders import NOW, build_tournament

DEALS = deals.generate_tournament_deals(8, Random(4))


def create_first_table(format, **config):
    tournament = entries.seat_anytime_entrant(build_tournament(format, 2, **config), NOW, 1)
    tournament = entries.start_tournament(tournament, NOW, entries.AdminRequester(1), Random(1))
    preset_deals = DEALS if format.is_duplicate else ()
    return tournament, normalize_table_state(
        tables.create_tournament_table(tournament, tournament.tables[0], preset_deals, NOW, Random(2), PlaySpeed.OFF),
        NOW,
    )


def run_table(table, present_people=(), until=lambda table: table.over):
    """Advance `table` until `until(table)` is true, and return it with the elapsed seconds.

    Those in `present_people` act immediately, and every scheduled task runs when it is due.
    """
    now = NOW
    while not until(table):
        present_seats = [
            (seat, state) for seat, state in enumerate(table.seat_states) if state.person in present_people
        ]
        if pending_seats := [(seat, state) for seat, state in present_seats if state.waiting_since is not None]:
            seat, state = pending_seats[0]
            table = play.submit_move(
                table, now, state.person, state.decision, easy.choose_move(table.record.hand.view(seat))
            )
        elif table.phase == TablePhase.SUMMARY and (
            unready := [state for _, state in present_seats if not state.ready]
        ):
            table = play.mark_ready_for_next_hand(table, now, unready[0].person, unready[0].decision)
        else:
            task = schedule.get_next_table_task(table)
            cards = (
                easy.choose_move(table.record.hand.view(task.seat)) if schedule.find_computer_level(table, task) else ()
            )
            now = max(now, task.due_at)
            table = schedule.perform_table_task(table, now, task, cards, Dealer(Random(3)))
        table = normalize_table_state(table, now)
    return table, now - NOW


def test_a_table_deals_the_given_cards_through_the_pass_cycle_and_scores_each_deal_separately():
    table, _ = run_table(create_first_table(TournamentFormat.ANYTIME)[1], present_people=[1])
    assert tuple(record.hand.dealt_cards for record in table.records) == DEALS
    assert [record.board.direction for record in table.records] == ["left", "right", "across", "hold"] * 2
    assert {record.board.totals for record in table.records} == {(0, 0, 0, 0)}


def test_an_anytime_deal_waits_until_it_expires_and_cannot_be_left():
    table, elapsed_seconds = run_table(create_first_table(TournamentFormat.ANYTIME)[1])
    assert (table.end_reason, elapsed_seconds) == (MatchEndReason.EXPIRED, schedule.MATCH_TTL_SECONDS)
    with pytest.raises(Refusal, match="waits for you"):
        presence.leave_table(create_first_table(TournamentFormat.ANYTIME)[1], NOW, 1)


@pytest.mark.parametrize("format", [TournamentFormat.LIVE, TournamentFormat.MATCHES])
def test_a_live_table_plays_to_its_end_with_everyone_absent_and_slowly_enough_to_come_back_to(format):
    table, elapsed_seconds = run_table(create_first_table(format)[1])
    assert table.end_reason == MatchEndReason.PLAYED_OUT
    assert 60 < elapsed_seconds / len(table.records) < 120


def test_a_live_table_has_a_clock_for_its_last_player_and_plays_on_when_they_leave():
    table = normalize_table_state(presence.leave_table(create_first_table(TournamentFormat.LIVE)[1], NOW, 1), NOW)
    table, elapsed_seconds = run_table(
        table, until=lambda table: any(move.actor == MoveSource.COVER for move in table.record.moves)
    )
    assert elapsed_seconds == 2 * tables.TURN_SECONDS
    table, _ = run_table(normalize_table_state(presence.leave_table(table, NOW, 2), NOW))
    first, *rest = tables.summarize_tournament_table(table).hands
    assert {first.people[seat] for seat in first.away_seats} == {1, 2}
    assert [(hand.people, bool(hand.scores)) for hand in rest] == [((None,) * 4, True)] * 3


def test_someone_is_away_for_a_deal_only_if_cover_made_over_a_quarter_of_their_plays():
    table = create_first_table(TournamentFormat.LIVE, deals=2)[1]
    table, _ = run_table(table, until=lambda table: not table.board.passing)
    table, _ = run_table(table, present_people=[1])
    assert [
        {hand.people[seat] for seat in hand.away_seats} for hand in tables.summarize_tournament_table(table).hands
    ] == [
        {2},
        {2},
    ]


def test_a_deal_stays_sealed_until_the_close_ends_its_table():
    tournament, table = create_first_table(TournamentFormat.ANYTIME)
    table, _ = run_table(table, present_people=[1], until=lambda table: table.board.over)
    with pytest.raises(DealHiddenError, match="tournament"):
        require_revealed_hand_record(tables.sync_table_with_tournament(table, NOW, tournament), 0, NOW + 10**9)
    closed = tables.sync_table_with_tournament(table, NOW, tournament.end_tournament(TournamentOutcome.FINISHED, NOW))
    assert closed.over
    assert require_revealed_hand_record(closed, 0, NOW).hand.dealt_cards == DEALS[0]


def test_a_deal_can_be_tried_again_only_after_the_close():
    tournament, table = create_first_table(TournamentFormat.ANYTIME)
    table, _ = run_table(table, present_people=[1], until=lambda table: table.board.over)
    with pytest.raises(DealHiddenError, match="tournament"):
        second_try.create_second_try_table(table, SecondTryOrigin(0, 0), 1, table.channel_ref, NOW)
    closed = tables.sync_table_with_tournament(table, NOW, tournament.end_tournament(TournamentOutcome.FINISHED, NOW))
    assert (
        second_try.create_second_try_table(
            closed, SecondTryOrigin(0, 0), 1, table.channel_ref, NOW
        ).record.hand.dealt_cards
        == DEALS[0]
    )


@pytest.mark.parametrize(
    "outcome", [TournamentOutcome.PLAY_LOST, TournamentOutcome.CANCELLED, TournamentOutcome.CLOSED_EARLY]
)
@pytest.mark.parametrize("format", TournamentFormat)
def test_a_table_whose_tournament_ends_early_is_cancelled_and_counts_for_nobody(format, outcome):
    tournament, table = create_first_table(format)
    table, now = run_table(table, present_people=[1], until=lambda table: len(table.records) == 2)
    ended = normalize_table_state(
        tables.sync_table_with_tournament(table, now, tournament.end_tournament(outcome, now)), now
    )
    assert ended.end_reason == MatchEndReason.CALLED_OFF and not (ended.result and ended.result.counted_placings)


@pytest.mark.parametrize("format", TournamentFormat)
def test_a_players_own_speed_changes_only_a_table_that_nobody_waits_for(format):
    table = presence.set_play_speed(create_first_table(format)[1], NOW, PlaySpeed.STATELY)
    assert table.options.speed == (PlaySpeed.BRISK if format.has_rounds else PlaySpeed.STATELY)


@pytest.mark.parametrize("end", [entries.cancel_tournament, entries.close_tournament_early])
def test_only_a_moderator_who_is_not_playing_ends_a_live_tournament_and_nobody_forfeits(end):
    tournament, table = create_first_table(TournamentFormat.MATCHES)
    table, _ = run_table(table, present_people=[1, 2], until=lambda table: table.board.over)
    for player in 1, 2:
        with pytest.raises(Refusal, match="another moderator"):
            end(tournament, NOW, entries.AdminRequester(player, is_moderator=True))
    ended = end(tournament, NOW, entries.AdminRequester(99, is_moderator=True))
    assert not normalize_table_state(tables.sync_table_with_tournament(table, NOW, ended), NOW).result.forfeits


def test_a_match_records_who_has_finished_no_hand_themselves():
    _, table = create_first_table(TournamentFormat.MATCHES)
    assert tables.summarize_tournament_table(table).absentees == {1, 2}
    table, _ = run_table(presence.leave_table(table, NOW, 2), present_people=[1], until=lambda table: table.board.over)
    assert tables.summarize_tournament_table(table).absentees == {2}


def test_a_moderator_cannot_win_a_rated_match_by_removing_their_opponent():
    tournament, _ = create_first_table(TournamentFormat.MATCHES)
    with pytest.raises(Refusal, match="another moderator"):
        entries.remove_entrant(tournament, NOW, entries.AdminRequester(1, is_moderator=True), 2)
    assert entries.remove_entrant(tournament, NOW, entries.AdminRequester(99, is_moderator=True), 2).people == (1,)
