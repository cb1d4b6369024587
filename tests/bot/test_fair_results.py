"""A match's result depends only on play, and every screen shows the same result."""

import re

import pytest

from hearts.record import MoveSource
from hearts.table import presence
from hearts.table.state import MatchEndReason, VoteKind
from tests.bot.test_absence import get_seat_state, play_until_covered
from tests.bot.test_endings import tap_buttons
from tests.bot.tournaments.helpers import create_tournament, get_signup_post, tap_play
from tests.data.match_driver import MatchDriver


async def create_driver(harness, monkeypatch, *players):
    """Return a driver that stores tables in `harness.guild`, and the `Person` of each of `players`."""
    monkeypatch.setattr("tests.data.match_driver.SERVER", harness.guild.id)
    for player in players:
        await player.run_command("hearts-stats")
    driver = MatchDriver(harness.db)
    driver.now = harness.clock.now() - 3600
    return driver, [await harness.bot.services.user_cache.find_person(player.actor.id) for player in players]


async def open_finished_matches(player):
    await player.run_command("hearts-games")
    await player.tap_button("Finished matches")
    return player.last_private_text


@pytest.mark.parametrize("restart", [False, True])
async def test_a_rated_match_whose_channel_is_deleted_is_paused_and_then_finished_elsewhere(harness, ann, ben, restart):
    await harness.start_match(ann, ben, target=50)
    await harness.play_hand(ann, ben)
    match_id, other_channel = harness.get_table(ann).id, harness.guild.create_text_channel("other")
    harness.env.backend.delete_channel(harness.channel.id)
    await harness.advance_time(300)
    if restart:
        await harness.restart_bot()
    table = await harness.load_table(match_id)
    assert (table.is_in_progress, table.is_explicitly_paused, len(table.records)) == (True, True, 1)
    for player in ann, ben:
        player.channel = other_channel
        listing = await player.run_command("hearts-games")
        assert f"<#{harness.channel.id}>" not in listing.text
        await player.tap_custom_id(
            next(control.custom_id for control in listing.controls if f":{match_id}:" in control.custom_id), listing
        )
        assert "can't post" not in player.last_private_text
    await tap_buttons(ann, "Resume")
    await harness.play_match(ann, ben)
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.PLAYED_OUT
    assert "Ratings:" in ann.last_private_text
    await tap_buttons(ann, "Rematch")
    assert harness.get_public_messages(other_channel)[-1].has_control("Join")


async def test_removing_the_bot_pauses_a_rated_match_so_that_nobody_forfeits_for_absence(harness, ann, ben):
    await harness.start_match(ann, ben, target=50)
    match_id = harness.get_table(ann).id
    harness.env.backend.emit("GUILD_DELETE", {"id": str(harness.guild.id)})
    await harness.advance_time(300)
    table = await harness.load_table(match_id)
    assert table.is_in_progress and table.is_explicitly_paused and table.board.passing


async def test_a_lobby_closes_when_its_channel_is_deleted(harness, ann):
    await ann.run_command()
    await harness.bot.on_guild_channel_delete(harness.channel)
    assert (await harness.load_table(1)).end_reason == MatchEndReason.CHANNEL_GONE


@pytest.mark.parametrize("has_left", [False, True])
async def test_a_moderator_cannot_end_a_rated_match_in_which_they_were_dealt_cards(harness, ann, has_left):
    moderator = harness.create_player("Max", is_moderator=True)
    await harness.start_match(moderator, ann)
    match_id = harness.get_table(ann).id
    if has_left:
        await tap_buttons(moderator, "Menu", "Leave", "Leave the match")
    screen = await moderator.run_command("hearts-admin")
    assert "Open tables" in screen.text and not screen.has_control("End a table")
    for argument in "end", f"end/{match_id}/0", f"end/{match_id}/1":
        await moderator.tap_custom_id(
            f"1:admin:0:0:{argument}", screen, values=[str(match_id)] if argument == "end" else None
        )
        assert "another moderator" in moderator.last_private_text
    assert (await harness.load_table(match_id)).is_in_progress


async def test_after_a_forfeit_the_image_the_list_and_the_totals_agree(harness, ann, ben, monkeypatch):
    driver, (stayer, absentee) = await create_driver(harness, monkeypatch, ann, ben)
    for _ in range(20):
        await driver.start_match(stayer, absentee, target=100)
        await driver.finish_match(covered=[absentee])
        table = driver.table
        totals, own_seat, absent_seat = (
            table.board.totals_after,
            table.find_seat(stayer.id),
            table.find_seat(absentee.id),
        )
        expected = 1 + sum(total < totals[own_seat] for seat, total in enumerate(totals) if seat != absent_seat)
        if totals[absent_seat] < totals[own_seat] and expected > 1:
            break
    else:
        pytest.fail("no seed put the forfeit ahead of the other player")
    assert re.search(rf"\*\*1\*\* · {expected}(nd|rd) with {totals[own_seat]} ", await open_finished_matches(ann))
    await ann.tap_button("Open 1")
    assert "Ben forfeited by missing too many turns." in ann.last_private_text
    await ann.tap_custom_id(f"1:hand:{table.id}:0:", ann.panel)
    await harness.advance_time(2)
    assert f"You {expected}" in ann.panel.alt_text and "Ben last" in ann.panel.alt_text


async def test_a_match_in_which_only_a_forfeit_was_rated_is_listed_as_rated_only_for_the_leaver(
    harness, ann, ben, cleo, monkeypatch
):
    driver, (*stayers, leaver) = await create_driver(harness, monkeypatch, ann, ben, cleo)
    await driver.start_match(*stayers, leaver, target=100)
    await driver.apply_transition(presence.leave_table, leaver.id)
    await driver.play_hand()
    for person in stayers:
        await driver.apply_transition(presence.cast_vote, person.id, VoteKind.END, True)
    assert "· Rated" in await open_finished_matches(cleo)
    listing = await open_finished_matches(ann)
    assert "· Rated" not in listing and "Only the forfeit was rated" in listing
    assert "with Ben and Cleo" in listing
    await ann.tap_button("Open 1")
    assert "Cleo forfeited by leaving." in ann.last_private_text


async def test_a_player_who_returns_is_told_what_the_computer_played_until_their_next_move(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await play_until_covered(harness, ben, ann)
    await harness.play_hand(ann, every_tap=True)
    table = harness.get_table(ann)
    seat = table.find_seat(get_seat_state(harness, ben).person)
    moves = [move for move in table.record.moves if move.seat == seat and move.actor == MoveSource.COVER]
    await ben.tap_button("My hand")
    assert f"A computer played {len(moves)} turns for you" in ben.last_private_text
    assert re.search(rf"took {table.board.scores[seat] or 'no'} points?", ben.last_private_text)
    for player in ann, ben:
        await tap_buttons(player, "Next hand")
    assert "A computer played" in ben.last_private_text
    await ben.pass_three_cards()
    assert "A computer played" not in ben.last_private_text


async def test_a_player_who_returns_to_a_live_tournament_is_told_the_penalty(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live", starts="15m", deals=4)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, ann, ben)
    await harness.play_until(ann, condition=lambda: harness.get_table(ben).board.over)
    await ben.tap_button("My hand", ben.panel)
    assert "A computer played" in ben.last_private_text and "Deal 1 counts as +3 or worse" in ben.last_private_text
    await harness.play_until(ann, condition=lambda: ben.panel.has_control("Standings"))
    assert "each count as +3 or worse" in ben.last_private_text


async def test_a_profile_says_how_many_hands_its_mean_covers_and_does_not_call_a_timeout_help(
    harness, ann, monkeypatch
):
    driver, [person] = await create_driver(harness, monkeypatch, ann)
    for players, covered_people in (4, []), (4, []), (3, []), (4, [person]):
        await driver.start_match(person, hands=1, players=players)
        await driver.finish_match(covered=covered_people)
    await ann.run_command("hearts-stats")
    await ann.select_options("More statistics", "/hands")
    text = ann.panel.text
    assert re.search(r"3 played · [\d.]+ points a hand in 2 of Classic for four", text)
    assert "with help" not in text and "1 hand with hints, undo or missed turns" in text
