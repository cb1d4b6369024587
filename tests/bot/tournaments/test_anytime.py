import pytest

from bot.features.tournaments.screens.formatting import format_relative_result, get_result_magnitude_and_direction
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.tournament.standings import compute_tournament_standings, format_one_decimal
from tests.bot.tournaments.helpers import (
    DAY,
    HOUR,
    create_tournament,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
    play_all_deals,
    play_deal,
    tap_enter,
    tap_play,
)


async def test_the_command_sends_one_signup_post_that_lists_the_entrants(harness, ann, ben):
    await ann.run_command("hearts-tournament", name="  Friday *night* ")
    await tap_enter(harness, ben)
    assert "one attempt" in ben.last_private_text
    await harness.advance_time(4)
    [snapshot] = harness.get_public_messages()
    assert snapshot.enabled_labels == ["Play", "Standings", "Menu"]
    for expected_text in (
        r"Friday \*night\*",
        "In your own time · 8 deals",
        f"<t:{round(harness.clock.now() - 4 + DAY)}:f>",
    ):
        assert expected_text in snapshot.text
    assert "**2 entered:** Ann and Ben" in snapshot.text


@pytest.mark.parametrize(
    ("options", "reason"), [({"starts": "1h"}, "opens at once"), ({"format": "live", "closes": "1h"}, "no closing")]
)
async def test_incompatible_options_are_refused_privately(harness, ann, options, reason):
    await ann.run_command("hearts-tournament", **options)
    assert reason in ann.last_private_text
    assert not harness.get_public_messages()


async def test_the_same_plays_get_the_same_replies_and_the_result_is_posted_once(harness, ann, ben, cleo):
    await create_tournament(harness, ann, ben, cleo, closes="1h")
    await play_all_deals(harness, ann)
    await harness.restart_bot()
    await play_all_deals(harness, ben)
    await play_all_deals(harness, cleo, last=True)
    first, second = [
        await harness.load_table(tournament_table.match)
        for tournament_table in (await load_latest_tournament(harness)).tables[:2]
    ]
    assert [record.hand.actions for record in first.records] == [record.hand.actions for record in second.records]
    assert "3 entered, 3 finished" in get_signup_post(harness).text
    await harness.skip_time(HOUR)
    await harness.advance_time(70)
    await harness.restart_bot()
    await harness.advance_time(70)
    [result] = get_result_posts(harness)
    assert len(harness.get_public_messages()) == 2
    assert not harness.get_pinged_ids()
    rows = compute_tournament_standings(await load_latest_tournament(harness))
    assert [(row.score_text, row.score_unit) for row in (await result.read_scene()).rows] == [
        get_result_magnitude_and_direction(row.total) for row in rows
    ]
    assert get_signup_post(harness).enabled_labels == ["Standings"]


async def test_there_is_one_attempt_which_can_be_resumed_and_has_no_aids(harness, ann):
    await create_tournament(harness, ann, closes="1w")
    await tap_play(harness, ann)
    await ann.pass_three_cards()
    await harness.advance_time(5)
    held = list(ann.panel.card_buttons)
    assert not ann.panel.has_control("Hint")
    await ann.tap_button("Menu", ann.panel)
    assert not ann.panel.has_control("Leave")
    await harness.skip_time(3 * DAY)
    await tap_play(harness, ann, ann)
    assert list(ann.panel.card_buttons) == held
    assert len((await load_latest_tournament(harness)).tables) == 1


async def test_finishing_a_deal_shows_everyones_score_and_lets_you_step_through_their_play(harness, ann, ben):
    await create_tournament(harness, ann, ben)
    await tap_play(harness, ann, ben)
    await play_deal(harness, ann, last=True)
    await play_deal(harness, ben)
    tournament = await load_latest_tournament(harness)
    scores = [tournament_table.hands[0].scores[0] for tournament_table in tournament.tables]
    displayed_scores = {row.badge.name: row.score for row in (await ben.panel.read_scene()).scores}
    assert displayed_scores == {"Ann": scores[0], "Ben": scores[1], "Expert (par)": tournament.pars[0][0]}
    await ben.select_options("Step through", str(tournament.tables[0].match))
    assert "You passed" in ben.panel.text
    for _ in range(13):
        await ben.tap_button("Forward")
    scene = await ben.panel.read_scene()
    plays = [
        (await harness.load_table(tournament_table.match)).board.plays
        for tournament_table in reversed(tournament.tables)
    ]
    assert (scene.step, [played_hand.view.board.plays for played_hand in scene.played_hands]) == (13, plays)
    assert not ben.panel.has_control("Forward")
    await ben.tap_button("My hand")
    await ben.tap_button("Next hand")
    assert "Deal 2 of 2" in ben.panel.text


async def test_a_player_can_see_how_their_total_was_computed(harness, ann):
    await create_tournament(harness, ann)
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    await ann.tap_button("Next hand")
    await harness.skip_time(DAY)
    await ann.tap_button("Standings", get_signup_post(harness))
    tournament = await load_latest_tournament(harness)
    await ann.select_options("See somebody's results", str(tournament.host))
    first, second = compute_tournament_standings(tournament)[0].deal_scores
    limit_text = f", counted as {first.limited_score}," if first.limited_score != first.score else ""
    comparison = f"scored {first.score}{limit_text} against {format_one_decimal(first.mean)}"
    assert f"1\\. **{format_relative_result(first.result)}** · {comparison}" in ann.panel.text
    assert f"2\\. **{format_relative_result(second.result)}** · not finished by the close" in ann.panel.text


async def test_no_button_shows_a_deal_to_someone_who_can_still_play_it(harness, ann, ben, cleo):
    await create_tournament(harness, ann, ben)
    await play_all_deals(harness, ann)
    await tap_play(harness, ben)
    await play_deal(harness, ben)
    tournament = await load_latest_tournament(harness)
    other_match_id, panel = tournament.tables[0].match, ben.panel
    for page in (
        "deal/0/1",
        f"deal/{tournament.host}/1",
        f"compare/0/1/{other_match_id}",
        f"compare/{tournament.host}/1/0/5",
    ):
        await ben.tap_custom_id(CustomId(ComponentAction.TOURNAMENT, argument=f"{tournament.id}/{page}"), panel)
        assert "stays hidden" in ben.last_private_text
    for action in (
        ComponentAction.HAND,
        ComponentAction.ALL_HANDS,
        ComponentAction.DEAL_DETAILS,
        ComponentAction.REVIEW,
        ComponentAction.REPLAY,
    ):
        await ben.tap_custom_id(CustomId(action, other_match_id, 0, "1"), panel)
        assert any(
            reason in ben.last_private_text for reason in ("private game", "hidden", "only a hand that you played")
        )
    await ben.tap_button("Standings", get_signup_post(harness))
    assert {len(row.results) for row in (await ben.panel.read_scene()).rows} == {1}
    await cleo.tap_button("Standings", get_signup_post(harness))
    assert "Ann · 2 of 2 played" in cleo.last_private_text
    assert not cleo.panel.message.attachments


async def test_codes_replays_and_statistics_stay_sealed_until_the_close(harness, ann, ben):
    await create_tournament(harness, ann, closes="1h")
    await play_all_deals(harness, ann)
    match_id = harness.get_table(ann).id
    for action in ComponentAction.ALL_HANDS, ComponentAction.DEAL_DETAILS, ComponentAction.REPLAY:
        await ann.tap_custom_id(CustomId(action, match_id, 0, "0"), ann.panel)
        assert any("until the tournament has closed" in snapshot.text for snapshot in ann.private_messages[-2:])
    await ben.run_command("hearts-stats", player=ann.actor)
    assert "Ann has no results to show" in ben.last_private_text
    await harness.skip_time(HOUR)
    await ben.run_command("hearts-stats", player=ann.actor)
    assert "Ann: 2 hands" in ben.panel.alt_text
    await ann.tap_custom_id(CustomId(ComponentAction.DEAL_DETAILS, match_id, 0, "0"), ann.panel)
    assert any("H1-" in snapshot.text for snapshot in ann.private_messages)


async def test_downtime_delays_the_close(harness, ann):
    await create_tournament(harness, ann, closes="1h")
    await tap_play(harness, ann)
    closes_at = (await load_latest_tournament(harness)).closes_at
    await harness.restart_bot(downtime_seconds=5 * HOUR)
    await harness.advance_time(5)
    assert f"<t:{round(closes_at + 5 * HOUR)}:f>" in get_signup_post(harness).text
    await harness.skip_time(HOUR - 60)
    assert not (await load_latest_tournament(harness)).over
    await harness.advance_time(60)
    assert (await load_latest_tournament(harness)).over


async def test_a_challenge_pings_the_friend_closes_when_both_finish_and_keeps_a_tally(harness, ann, ben, cleo):
    await create_tournament(harness, ann, against=ben.actor)
    assert harness.get_pinged_ids() == [ben.actor.id]
    await tap_play(harness, cleo)
    assert "two other people" in cleo.last_private_text
    await play_all_deals(harness, ann)
    assert "hasn't played this deal yet" in ann.panel.text
    await play_all_deals(harness, ben, last=True)
    await harness.advance_time(5)
    winner, loser = compute_tournament_standings(await load_latest_tournament(harness))
    assert winner.total == -loser.total
    tally = (
        "Ann 0, Ben 0, with 1 draw" if not winner.total else "Ann 1, Ben 0" if winner.person == 1 else "Ann 0, Ben 1"
    )
    [result] = get_result_posts(harness)
    assert f"Tally: {tally}." in result.text
    assert len(harness.get_public_messages()) == 2  # The ping message has been deleted.
    await ben.tap_button("Rematch", result)
    await ann.tap_button("Rematch", ann.panel)
    await harness.advance_time(5)
    assert len(harness.get_public_messages()) == 3
    assert harness.get_pinged_ids() == [ben.actor.id, ann.actor.id]
    assert "2 deals" in get_signup_post(harness).text
    assert "Tally" in get_signup_post(harness).text


async def test_an_ignored_challenge_ends_without_a_post_and_a_challenge_can_be_declined(harness, ann, ben):
    await create_tournament(harness, ann, against=ben.actor, closes="1h")
    await play_all_deals(harness, ann)
    await harness.skip_time(HOUR)
    await harness.advance_time(30)
    assert "doesn't count" in get_signup_post(harness).text
    assert not get_result_posts(harness)
    await create_tournament(harness, ann, against=ben.actor)
    assert "Tally" not in get_signup_post(harness).text
    await ben.tap_button("Menu", get_signup_post(harness))
    await ben.tap_button("Decline")
    await harness.advance_time(4)
    assert "Declined by Ben" in get_signup_post(harness).text


async def test_nobody_can_challenge_themselves_or_the_same_friend_twice_or_hold_too_many(harness, ann, ben):
    await ann.run_command("hearts-tournament", against=ann.actor)
    assert "yourself" in ann.last_private_text
    await create_tournament(harness, ann, against=ben.actor)
    await ben.run_command("hearts-tournament", against=ann.actor)
    assert "open already" in ben.last_private_text
    for _ in range(4):
        await create_tournament(harness, ann)
    assert "holding 3 tournaments" in ann.last_private_text


async def test_a_profile_counts_results_and_offers_a_challenge(harness, ann, ben):
    await create_tournament(harness, ann, ben, closes="1h")
    await play_all_deals(harness, ann)
    await tap_play(harness, ben)
    await play_deal(harness, ben)
    await harness.skip_time(HOUR)
    await ben.run_command("hearts-stats", player=ann.actor)
    assert "**Tournaments:** won 1 of 1" in ben.last_private_text
    await ben.tap_button("Challenge")
    await harness.advance_time(30)
    assert f"Ben challenges <@{ann.actor.id}>" in get_signup_post(harness).text
    assert harness.get_pinged_ids() == [ann.actor.id]


async def test_moderators_can_restrict_tournament_creation_to_moderators(harness, ann):
    moderator = harness.create_player("Mod", is_moderator=True)
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Limits")
    await moderator.tap_button("Restrict tournaments")
    assert "Only moderators can hold" in moderator.last_private_text
    await create_tournament(harness, ann)
    assert "only moderators" in ann.last_private_text
    await create_tournament(harness, moderator, ann)
    assert "2 entered" in get_signup_post(harness).text


async def test_the_host_can_remove_and_cancel_until_play_begins(harness, ann, ben, cleo):
    await create_tournament(harness, ann, ben, cleo)
    await cleo.tap_button("Menu", get_signup_post(harness))
    assert cleo.panel.enabled_labels == ["Play", "Standings", "Rules", "Withdraw"]
    await ann.tap_button("Menu", get_signup_post(harness))
    await ann.select_options("Remove an entrant", ben)
    await ann.tap_button("Yes, remove")
    await tap_play(harness, ben)
    assert "taken out" in ben.last_private_text
    await ann.tap_button("Cancel it")
    confirmation = ann.panel
    await tap_play(harness, cleo)
    await ann.tap_button("Yes, cancel", confirmation)
    assert "only a moderator" in ann.last_private_text
    await harness.advance_time(4)
    assert "Ann removed Ben." in get_signup_post(harness).text


async def test_a_moderator_can_close_early_after_confirming_and_the_signup_post_says_who(harness, ann, ben):
    moderator = harness.create_player("Mod", is_moderator=True)
    await create_tournament(harness, ann, ben)
    await play_all_deals(harness, ann)
    await tap_play(harness, ben)
    await moderator.tap_button("Menu", get_signup_post(harness))
    await moderator.tap_button("Close early")
    assert not (await load_latest_tournament(harness)).over
    await moderator.tap_button("Yes, close")
    await harness.advance_time(6)
    assert "Closed early by Mod" in get_signup_post(harness).text
    assert "Closed early by Mod" in get_result_posts(harness)[0].text
    assert "Ben" not in get_result_posts(harness)[0].text
    assert "Closed early by Mod" in ben.panel.text
    assert not ben.panel.card_buttons


async def test_a_deleted_signup_post_is_reposted_and_edits_to_an_old_one_are_throttled(harness, ann):
    await create_tournament(harness, ann, closes="1w")
    await harness.skip_time(2 * HOUR)
    request_count = len(harness.get_channel_requests())
    for index in range(10):
        await tap_enter(harness, harness.create_player(f"P{index}"))
        await harness.advance_time(2)
    await harness.advance_time(25)
    assert "11 entered" in get_signup_post(harness).text
    assert len(harness.get_channel_requests()) - request_count <= 3
    await ann.tap_button("Menu", get_signup_post(harness))
    await (
        harness.bot.get_partial_messageable(harness.channel.id)
        .get_partial_message(get_signup_post(harness).id)
        .delete()
    )
    await ann.tap_button("Withdraw")
    await harness.advance_time(30)
    assert "10 entered" in get_signup_post(harness).text


async def test_a_hundred_entrants_fit_the_signup_post_and_the_pages(harness, ann):
    await create_tournament(harness, ann)
    enter_id = CustomId(ComponentAction.TOURNAMENT, argument=f"{(await load_latest_tournament(harness)).id}/enter")
    for index in range(100):
        last = harness.create_player(f"{index:02}" + "_*" * 15, username=f"u{index}")
        await last.tap_custom_id(enter_id, get_signup_post(harness))
    assert "full" in last.last_private_text
    await harness.advance_time(4)
    assert "100 entered" in get_signup_post(harness).text
    assert get_signup_post(harness).text.endswith("no aids.")
    await ann.tap_button("Standings", get_signup_post(harness))
    for _ in range(4):
        await ann.tap_button("▶")
    assert "98" in ann.last_private_text
    assert "Closes" in ann.last_private_text
