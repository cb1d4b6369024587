import pytest

from bot.features.tournaments.screens.deal import EXPERT_MATCH_ID
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.table.state import MatchEndReason
from hearts.tournament.duplicate import DuplicateScoringRule
from hearts.tournament.schedule import BREAK_SECONDS
from hearts.tournament.standings import compute_tournament_standings
from tests.bot.tournaments.helpers import (
    HOUR,
    create_tournament,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
    play_round,
    tap_play,
)


async def start_tournament(harness, *players, **options):
    await create_tournament(harness, *players, **{"format": "live", **options})
    await players[0].tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)


async def test_a_live_tournament_for_five_has_one_ping_shared_deals_and_one_result(harness):
    players = harness.create_players(5)
    await create_tournament(harness, *players, format="live")
    await players[1].tap_button("Start", get_signup_post(harness))
    assert "Only the host" in players[1].last_private_text
    await players[0].tap_button("Start", get_signup_post(harness))
    assert len(players[0].panel.card_buttons) == 13
    await harness.advance_time(4)
    assert sorted(harness.get_pinged_ids()) == sorted(player.actor.id for player in players)
    await tap_play(harness, *players[1:])
    tables = [
        await harness.load_table(tournament_table.match)
        for tournament_table in (await load_latest_tournament(harness)).tables
    ]
    assert [len(table.people) for table in tables] == [3, 2]
    assert tables[0].record.hand.dealt_cards == tables[1].record.hand.dealt_cards
    fast_players = [player for player in players if harness.get_table(player).id == tables[1].id]
    slow_players = [player for player in players if player not in fast_players]
    await slow_players[0].tap_custom_id(CustomId(ComponentAction.HAND, tables[1].id), get_signup_post(harness))
    assert "private game" in slow_players[0].last_private_text
    await play_round(harness, *fast_players, every_tap=True)
    assert "Table 1 is still playing" in fast_players[0].panel.text
    assert "Leading" not in get_signup_post(harness).text
    await tap_play(harness, *slow_players)
    await play_round(harness, *slow_players)
    await harness.advance_time(10)
    assert "It is over" in fast_players[0].panel.text
    assert len(get_result_posts(harness)) == 1
    assert len(harness.get_public_messages()) == 2
    assert len(harness.get_pinged_ids()) == 5


async def test_the_next_round_opens_on_your_panel_and_seats_a_latecomer(harness, ann, ben, cleo):
    await start_tournament(harness, ann, ben, deals=8)
    await cleo.tap_button("Play", get_signup_post(harness))
    assert "from the next round" in cleo.last_private_text
    await tap_play(harness, ben)
    await play_round(harness, ann, ben)
    await harness.advance_time(3)
    assert "Leading after 4 deals" in get_signup_post(harness).text
    panel_id = ann.panel.id
    await ann.tap_button("Next hand", ann.panel)
    assert "You're ready" in ann.panel.text
    await ben.select_options("See what others did", "2")
    await harness.advance_time(BREAK_SECONDS)
    assert (ann.panel.id, len(ann.panel.card_buttons), len(cleo.panel.card_buttons)) == (panel_id, 13, 13)
    assert "Round 2 of 2 is being played" in ben.panel.text
    panel_id = ben.panel.id
    await ben.tap_button("Play", ben.panel)
    assert (ben.panel.id, len(ben.panel.card_buttons)) == (panel_id, 13)
    assert "Deal 5 of 8" in ben.panel.text
    await play_round(harness, ann, ben, cleo)
    latecomer_row = next(
        row for row in compute_tournament_standings(await load_latest_tournament(harness)) if row.person == 3
    )
    assert [line.rule for line in latecomer_row.deal_scores] == [DuplicateScoringRule.MISSED] * 4 + [
        DuplicateScoringRule.COMPARED
    ] * 4


async def test_a_latecomer_is_told_to_tap_play_and_it_seats_them_after_a_restart(harness, ann, ben, cleo):
    await start_tournament(harness, ann, ben, deals=8)
    await cleo.tap_button("Play", get_signup_post(harness))
    waiting_page = cleo.panel
    assert "Tap **Play** when it starts" in waiting_page.text
    await harness.restart_bot()
    for tournament_table in (await load_latest_tournament(harness)).tables:
        await harness.bot.services.tables.end_match(tournament_table.match, MatchEndReason.ABANDONED)
    await harness.advance_time(2 * BREAK_SECONDS + 5)
    await cleo.tap_button("Play", waiting_page)
    assert (cleo.panel.id, len(cleo.panel.card_buttons)) == (waiting_page.id, 13)


@pytest.mark.parametrize("opened_again", [False, True])
@pytest.mark.usefixtures("used_intermission")
async def test_no_hand_is_shown_to_a_latecomer_during_the_intermission(harness, ann, ben, cleo, opened_again):
    await start_tournament(harness, ann, ben, deals=8)
    other_page = await cleo.run_command("hearts-rules")
    await cleo.tap_button("Play", get_signup_post(harness))
    await cleo.tap_button("Intermission", other_page)
    assert [snapshot.enabled_labels for snapshot in cleo.private_messages] == [["Open"]] * 2
    if opened_again:
        await cleo.tap_button("Open")
    for tournament_table in (await load_latest_tournament(harness)).tables:
        await harness.bot.services.tables.end_match(tournament_table.match, MatchEndReason.ABANDONED)
    await harness.advance_time(2 * BREAK_SECONDS + 5)
    assert len(cleo.panel.card_buttons) == (13 if opened_again else 0)


async def test_between_a_rounds_deals_the_table_shows_no_total_and_nothing_of_other_tables(harness, ann, ben):
    await start_tournament(harness, ann, ben)
    await tap_play(harness, ben)
    await harness.play_hand(ann, ben)
    assert (await ann.panel.read_scene()).is_standalone
    assert "total" not in ann.panel.alt_text
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Standings", ann.panel)
    assert "appear when the first round ends" in ann.panel.text


async def test_stepping_through_a_deal_shows_each_person_their_own_seats_cards(harness, ann, ben):
    await start_tournament(harness, ann, ben)
    await tap_play(harness, ben)
    await play_round(harness, ann, ben)
    table, tournament = harness.get_table(ann), await load_latest_tournament(harness)
    for player, person in (ann, 1), (ben, 2):
        seat = table.find_seat(person)
        await player.tap_custom_id(
            CustomId(ComponentAction.TOURNAMENT, table.id, 0, f"{tournament.id}/deal/0/0"), player.panel
        )
        await player.select_options("Step through", str(EXPERT_MATCH_ID))
        own_hand, expert_hand = (await player.panel.read_scene()).played_hands
        assert (own_hand.view.seat, own_hand.view.passed) == (seat, table.records[0].hand.passed_cards[seat])
        assert (expert_hand.view.seat, expert_hand.score) == (seat, tournament.pars[0][seat])


async def test_absent_players_block_nobody_and_a_covered_player_can_return(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live", starts="15m")
    await harness.advance_time(15 * 60 + 125)
    assert all(
        state.covered
        for state in (await harness.load_table((await load_latest_tournament(harness)).tables[0].match)).seat_states
        if state.person
    )
    await tap_play(harness, ben)
    await play_round(harness, ben)
    rows = {row.person: row for row in compute_tournament_standings(await load_latest_tournament(harness))}
    assert [line.rule for line in rows[2].deal_scores][1:] == [DuplicateScoringRule.COMPARED]
    assert rows[1].is_demoted


async def test_leaving_costs_the_deal_and_the_host_can_come_back_for_the_next_round(harness, ann, ben):
    await start_tournament(harness, ann, ben, deals=8)
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Leave")
    assert "+3" in ann.panel.text
    await ann.tap_button("Leave the tournament")
    await harness.advance_time(3)
    assert "**1 entered:** Ben" in get_signup_post(harness).text
    await ann.tap_button("Play", get_signup_post(harness))
    assert "from the next round" in ann.last_private_text
    await tap_play(harness, ben)
    await play_round(harness, ben)
    await harness.advance_time(BREAK_SECONDS + 2)
    assert "Deal 5 of 8" in ann.panel.text
    own_row = next(
        row for row in compute_tournament_standings(await load_latest_tournament(harness)) if row.person == 1
    )
    assert [line.rule for line in own_row.deal_scores] == [
        DuplicateScoringRule.AWAY,
        *[DuplicateScoringRule.MISSED] * 3,
    ]


async def test_a_restart_in_mid_round_deals_nobody_different_cards_and_runs_no_clock(harness, ann, ben):
    await start_tournament(harness, ann, ben)
    held = list(ann.panel.card_buttons)
    await harness.restart_bot(downtime_seconds=HOUR)
    await harness.advance_time(10)
    await tap_play(harness, ann, ben)
    assert ann.panel.playable_cards == held
    await play_round(harness, ann, ben)
    assert {
        line.rule
        for row in compute_tournament_standings(await load_latest_tournament(harness))
        for line in row.deal_scores
    } == {DuplicateScoringRule.COMPARED}
    assert len(harness.get_pinged_ids()) == 2


async def test_a_moderators_removal_frees_the_seat_and_cancelling_ends_every_table(harness, ann, ben, cleo):
    moderator = harness.create_player("Mod", is_moderator=True)
    await start_tournament(harness, ann, ben, cleo)
    await moderator.tap_button("Menu", get_signup_post(harness))
    await moderator.select_options("Remove an entrant", ben)
    await moderator.tap_button("Yes, remove")
    assert len(harness.get_table(ann).people) == 2
    await moderator.tap_button("Cancel it")
    await moderator.tap_button("Yes, cancel")
    await harness.advance_time(6)
    assert "Cancelled by Mod" in ann.panel.text
    assert "Cancelled by Mod" in get_signup_post(harness).text
    assert len(harness.get_public_messages()) == 1


async def test_a_corrupt_table_does_not_block_the_tournament(harness, ann, ben, caplog):
    await start_tournament(harness, ann, ben)
    await harness.db.execute_write("UPDATE hands SET deal = 'x'")
    await harness.restart_bot()
    await harness.advance_time(10)
    assert (await load_latest_tournament(harness)).over
    caplog.get_records("call").clear()


async def test_the_matches_format_plays_two_rated_matches_with_a_final_for_the_winners(harness):
    players = harness.create_players(5)
    await start_tournament(harness, *players, format="matches")
    assert not get_signup_post(harness).has_control("Enter")
    await tap_play(harness, *players[1:])
    await play_round(harness, *players)
    first_round_standings = compute_tournament_standings(await load_latest_tournament(harness))
    assert "Ratings:" in players[0].panel.text
    assert "Computers take no place" in players[0].panel.text
    for player in players:
        await player.tap_button("Next hand", player.panel)
    await harness.advance_time(2)
    final, _ = (await load_latest_tournament(harness)).get_round_tables(1)
    assert {row.person for row in first_round_standings if row.match_scores[0].place == 1} < set(final.people)
    assert sum("The final" in player.panel.text for player in players) == 3
    await play_round(harness, *players)
    await harness.advance_time(5)
    assert {row.person for row in compute_tournament_standings(await load_latest_tournament(harness))[:3]} == set(
        final.people
    ) - {None}
    assert await harness.db.fetch_all("SELECT DISTINCT matches FROM ratings") == [(2,)]
    assert len(get_result_posts(harness)) == 1
