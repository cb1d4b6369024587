from dataclasses import replace
from random import Random

import pytest

from hearts.durations import DAY, HOUR
from hearts.errors import Refusal
from hearts.tournament import entries
from hearts.tournament.entries import AdminRequester
from hearts.tournament.schedule import (
    BREAK_SECONDS,
    MAX_START_DELAY_SECONDS,
    START_TIMEOUT_SECONDS,
    compensate_tournament_downtime,
    perform_due_tournament_tasks,
)
from hearts.tournament.standings import compute_tournament_standings
from hearts.tournament.state import TournamentFormat, TournamentOutcome, TournamentTable
from tests.hearts.tournament.builders import (
    NOW,
    UNFINISHED,
    build_anytime_tournament,
    build_challenge,
    build_tournament,
    finish_matches,
    finish_round,
)

HOST, MEMBER, MODERATOR = AdminRequester(1), AdminRequester(2), AdminRequester(99, is_moderator=True)


def start_tournament(format=TournamentFormat.LIVE, people=5, **config):
    return entries.start_tournament(build_tournament(format, people, **config), NOW, HOST, Random(1))


def advance_by_seconds(tournament, seconds=0):
    return perform_due_tournament_tasks(tournament, NOW + seconds, Random(2))


def advance_past_break(tournament):
    return advance_by_seconds(advance_by_seconds(tournament), BREAK_SECONDS)


def get_current_seating(tournament):
    return [
        sorted(filter(None, tournament_table.people))
        for tournament_table in tournament.get_round_tables(tournament.started_round_count - 1)
    ]


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"format": TournamentFormat.LIVE, "opponent": 2}, "your own time"),
        ({"opponent": 1}, "yourself"),
        ({"format": TournamentFormat.LIVE, "closes_in_seconds": HOUR}, "no closing time"),
        ({"starts_in_seconds": HOUR}, "opens at once"),
        ({"format": TournamentFormat.MATCHES, "deals": 4}, "no number of deals"),
        ({"deals": 3}, "2, 4, 8 or 16"),
        ({"name": "x" * 51}, "at most 50"),
    ],
)
def test_incompatible_settings_are_refused_with_the_reason(config, reason):
    with pytest.raises(Refusal, match=reason):
        build_tournament(**config)


def test_a_name_is_one_line_without_stray_spaces():
    assert build_tournament(name="  Friday\r\n night ").name == "Friday night"


@pytest.mark.parametrize(
    ("format", "max_entrants"),
    [(TournamentFormat.ANYTIME, 100), (TournamentFormat.LIVE, 32), (TournamentFormat.MATCHES, 32)],
)
def test_a_full_tournament_refuses_new_entrants(format, max_entrants):
    full = entries.enter_tournament(build_tournament(format, max_entrants - 1), NOW, max_entrants)
    assert entries.enter_tournament(full, NOW, max_entrants) == full
    with pytest.raises(Refusal, match="full"):
        entries.enter_tournament(full, NOW, max_entrants + 1)


def test_an_anytime_entrant_has_one_attempt_which_cannot_be_withdrawn():
    tournament = entries.seat_anytime_entrant(build_tournament(), NOW, 2)
    assert (
        entries.seat_anytime_entrant(tournament, NOW, 2).tables
        == tournament.tables
        == (TournamentTable(0, (2, None, None, None)),)
    )
    with pytest.raises(Refusal, match="results stand"):
        entries.withdraw_entrant(tournament, NOW, 2)


def test_a_challenge_is_for_its_two_players_and_the_friend_may_decline():
    tournament = build_challenge([4], [], over=False)
    with pytest.raises(Refusal, match="two other people"):
        entries.seat_anytime_entrant(tournament, NOW, 3)
    assert entries.withdraw_entrant(tournament, NOW, 2).outcome == TournamentOutcome.DECLINED


def test_a_challenge_closes_when_both_have_finished_and_a_tournament_only_at_its_time():
    assert not advance_by_seconds(build_challenge([4, 4], [4, UNFINISHED], over=False)).over
    assert advance_by_seconds(build_challenge([4, 4], [4, 4], over=False)).outcome == TournamentOutcome.FINISHED
    tournament = build_anytime_tournament([4, 4], [4, 4], over=False)
    assert [advance_by_seconds(tournament, seconds).outcome for seconds in (DAY - 1, DAY)] == [
        None,
        TournamentOutcome.FINISHED,
    ]


@pytest.mark.parametrize(
    "action", [entries.cancel_tournament, lambda *arguments: entries.remove_entrant(*arguments, 3)]
)
def test_the_host_is_in_charge_until_play_begins_and_then_only_a_moderator(action):
    waiting, playing = build_tournament(TournamentFormat.LIVE, 5), start_tournament()
    for tournament, requester in (waiting, HOST), (waiting, MODERATOR), (playing, MODERATOR):
        assert action(tournament, NOW, requester) != tournament
    for tournament, requester in (waiting, MEMBER), (playing, HOST):
        with pytest.raises(Refusal, match="moderator"):
            action(tournament, NOW, requester)


def test_only_a_moderator_closes_early_and_is_named():
    with pytest.raises(Refusal, match="moderator"):
        entries.close_tournament_early(start_tournament(), NOW, HOST)
    assert entries.close_tournament_early(start_tournament(), NOW, MODERATOR).ended_by == MODERATOR.person


def test_someone_removed_cannot_enter_again():
    with pytest.raises(Refusal, match="taken out"):
        entries.enter_tournament(entries.remove_entrant(build_tournament(people=2), NOW, HOST, 2), NOW, 2)


def test_if_the_host_leaves_the_first_entrant_can_start():
    tournament = build_tournament(TournamentFormat.LIVE, 3)
    with pytest.raises(Refusal, match="Only the host"):
        entries.start_tournament(tournament, NOW, MEMBER, Random(1))
    assert get_current_seating(
        entries.start_tournament(entries.withdraw_entrant(tournament, NOW, 1), NOW, MEMBER, Random(1))
    ) == [[2, 3]]


def test_a_live_tournament_starts_at_its_time_if_two_have_entered_and_does_not_wait_for_its_host_for_ever():
    assert not advance_by_seconds(
        build_tournament(TournamentFormat.LIVE, 2, starts_in_seconds=HOUR), HOUR - 1
    ).has_started
    assert advance_by_seconds(build_tournament(TournamentFormat.LIVE, 2, starts_in_seconds=HOUR), HOUR).has_started
    assert (
        advance_by_seconds(build_tournament(TournamentFormat.LIVE, 1, starts_in_seconds=HOUR), HOUR).outcome
        == TournamentOutcome.TOO_FEW
    )
    assert (
        advance_by_seconds(build_tournament(TournamentFormat.LIVE, 2), START_TIMEOUT_SECONDS).outcome
        == TournamentOutcome.NEVER_STARTED
    )


def test_a_latecomer_is_seated_from_the_next_round_at_a_new_table_if_need_be():
    tournament = entries.enter_tournament(start_tournament(people=4), NOW, 5)
    assert get_current_seating(tournament) == [[1, 2, 3, 4]]
    tournament = advance_past_break(finish_round(tournament))
    assert [len(table) for table in get_current_seating(tournament)] == [3, 2]
    with pytest.raises(Refusal, match="last round"):
        entries.enter_tournament(tournament, NOW, 6)
    assert advance_by_seconds(finish_round(tournament)).outcome == TournamentOutcome.FINISHED


def test_the_break_ends_early_once_everyone_who_is_still_in_is_ready():
    playing = start_tournament(people=3)
    assert entries.mark_ready_for_next_round(playing, NOW, 1) == playing
    tournament = entries.mark_ready_for_next_round(
        entries.withdraw_entrant(advance_by_seconds(finish_round(playing)), NOW, 3), NOW, 1
    )
    assert advance_by_seconds(tournament).started_round_count == 1
    assert get_current_seating(advance_by_seconds(entries.mark_ready_for_next_round(tournament, NOW, 2))) == [[1, 2]]


def test_deadlines_are_extended_by_downtime():
    tournament = compensate_tournament_downtime(build_anytime_tournament([4], over=False), 5 * DAY, NOW + 5 * DAY)
    assert compensate_tournament_downtime(tournament, 5 * DAY, NOW + 5 * DAY).closes_at == NOW + 6 * DAY
    in_break = advance_by_seconds(finish_round(start_tournament()))
    assert compensate_tournament_downtime(in_break, 500, NOW + 510).next_round_at == NOW + BREAK_SECONDS + 500


def test_a_starting_time_moves_only_if_an_outage_left_too_little_time_to_enter():
    tournament = build_tournament(TournamentFormat.LIVE, 2, starts_in_seconds=HOUR)
    assert compensate_tournament_downtime(tournament, 600, NOW + 900).starts_at == NOW + HOUR
    assert compensate_tournament_downtime(tournament, 5, NOW + HOUR - 60).starts_at == NOW + HOUR
    assert (
        compensate_tournament_downtime(tournament, HOUR - 10, NOW + HOUR - 10).starts_at
        == NOW + HOUR - 10 + MAX_START_DELAY_SECONDS
    )
    assert compensate_tournament_downtime(tournament, 120, NOW + HOUR + 60).starts_at == NOW + HOUR + 120
    assert compensate_tournament_downtime(tournament, DAY, NOW + DAY).starts_at == NOW + DAY + MAX_START_DELAY_SECONDS


def build_six_player_matches():
    tables = TournamentTable(0, (1, 2, 3, None)), TournamentTable(0, (4, 5, 6, None))
    return replace(build_tournament(TournamentFormat.MATCHES, 6), tables=tables)


def test_the_second_match_is_seated_by_place_then_total_and_its_tables_give_the_standings():
    tournament = advance_past_break(finish_matches(build_six_player_matches(), {1: 5, 2: 6, 3: 7, 4: 30, 5: 40, 6: 50}))
    assert get_current_seating(tournament) == [[1, 2, 4], [3, 5, 6]]
    tournament = advance_by_seconds(finish_matches(tournament, {1: 40, 2: 40, 4: 30, 3: 9, 5: 0, 6: 52}))
    assert [(row.person, row.place) for row in compute_tournament_standings(tournament)] == [
        (4, 1),
        (1, 2),
        (2, 2),
        (5, 4),
        (3, 5),
        (6, 6),
    ]


def test_a_tie_for_the_last_seat_in_the_final_is_broken_randomly():
    tournament = advance_by_seconds(finish_matches(build_six_player_matches(), {1: 5, 2: 6, 3: 7, 4: 5, 5: 6, 6: 7}))
    finals = {
        tuple(get_current_seating(perform_due_tournament_tasks(tournament, NOW + BREAK_SECONDS, Random(seed)))[0])
        for seed in range(12)
    }
    assert finals == {(1, 2, 4), (1, 4, 5)}


def test_a_forfeit_in_either_match_ranks_last():
    totals = {1: 5, 2: 6, 3: 7, 4: 30, 5: 40, 6: 50}
    tournament = advance_past_break(finish_matches(build_six_player_matches(), totals, forfeits={1}))
    assert get_current_seating(tournament) == [[2, 3, 4], [1, 5, 6]]
    tournament = advance_by_seconds(finish_matches(tournament, totals, forfeits={2}))
    assert [(row.person, row.place) for row in compute_tournament_standings(tournament)] == [
        (3, 1),
        (4, 2),
        (5, 3),
        (6, 4),
        (1, 5),
        (2, 5),
    ]


def test_the_matches_format_takes_no_latecomers():
    with pytest.raises(Refusal, match="no latecomers"):
        entries.enter_tournament(start_tournament(TournamentFormat.MATCHES), NOW, 9)


def test_deleting_the_hosts_data_clears_the_tournament_name_and_changes_no_result():
    tournament = replace(build_anytime_tournament([4, 9], [0, UNFINISHED], over=False), name="Ann's birthday")
    after = entries.remove_deleted_entrant(tournament, NOW, 1)
    assert after.name == ""
    assert compute_tournament_standings(advance_by_seconds(after, DAY)) == compute_tournament_standings(
        advance_by_seconds(tournament, DAY)
    )
