"""`/hearts`, `/hearts-games` and every Play button agree on a person's pending games."""

import pytest

from bot.interactions.limits import MAX_MATCHES_PER_PERSON
from bot.ui.custom_ids import ComponentAction, CustomId
from data import matches
from data.migrations import MIGRATIONS
from hearts.cards import parse_cards
from hearts.table.state import MatchEndReason
from tests.bot.test_games import create_player_in_new_channel
from tests.bot.tournaments.helpers import create_tournament, delete_data, get_signup_post, load_latest_tournament
from tests.bot.tournaments.test_live import start_tournament


async def count_matches(harness):
    [(match_count,)] = await harness.db.fetch_all("SELECT count(*) FROM matches")
    return match_count


async def request_seat(harness, host, latecomer):
    await harness.start_match(host)
    await harness.advance_time(2)
    await latecomer.tap_button("Join")
    return harness.get_table(host).id


@pytest.mark.parametrize("in_other_channel", [False, True])
async def test_hearts_opens_the_hand_of_a_live_tournament(harness, ann, ben, in_other_channel):
    await start_tournament(harness, ann, ben)
    player = create_player_in_new_channel(harness, ben, "den") if in_other_channel else ben
    await player.run_command()
    assert len(player.panel.card_buttons) == 13 and harness.get_table(player).tournament
    assert not player.panel.has_control("Leave and start anew")
    assert await count_matches(harness) == 1


async def test_a_live_tournament_comes_before_an_older_match_in_the_channel(harness, ann, ben):
    await harness.start_match(ben)
    await start_tournament(harness, ann, ben)
    await ben.run_command()
    assert harness.get_table(ben).tournament


async def test_between_rounds_hearts_shows_the_tournament_unless_options_are_typed(harness, ann, ben):
    await start_tournament(harness, ann, ben, deals=8)
    await harness.bot.services.tables.end_match(harness.get_table(ann).id, MatchEndReason.ABANDONED)
    await ben.run_command()
    assert "Round 2 of 2 starts" in ben.panel.text and await count_matches(harness) == 1
    await ben.run_command(private=True)
    assert ben.panel.has_control("Deal")


async def test_hearts_creates_a_table_for_an_entrant_of_an_own_time_tournament(harness, ann):
    await create_tournament(harness, ann)
    await ann.tap_button("Play", get_signup_post(harness))
    assert (await ann.run_command()).has_control("Deal")


@pytest.mark.parametrize("verb", [ComponentAction.NEW_TABLE, ComponentAction.REMATCH])
async def test_a_button_for_a_new_match_opens_the_live_tournament_first(harness, ann, ben, verb):
    await harness.start_match(ben, private=True)
    old_panel, match_id = ben.panel, harness.get_table(ben).id
    await harness.bot.services.tables.end_match(match_id, MatchEndReason.ABANDONED)
    await start_tournament(harness, ann, ben)
    await ben.tap_custom_id(CustomId(verb, match_id), old_panel)
    assert harness.get_table(ben).tournament and await count_matches(harness) == 2


@pytest.mark.parametrize("restart", [False, True])
async def test_hearts_takes_a_latecomer_to_their_request_and_then_to_their_hand(harness, ann, ben, restart):
    match_id = await request_seat(harness, ann, ben)
    if restart:
        await harness.restart_bot(downtime_seconds=3600)
        await ann.run_command()
    await ben.run_command()
    assert "You've asked Ann for a seat" in ben.panel.text
    await ann.tap_button("Seat Ben")
    await harness.play_hand(ann)
    await ann.tap_button("Next hand")
    await ben.run_command()
    assert (harness.get_table(ben).id, len(ben.panel.card_buttons), await count_matches(harness)) == (match_id, 13, 1)


async def test_hearts_prefers_a_shared_match_to_a_newer_empty_lobby(harness, ann, ben):
    await harness.start_match(ann)
    await harness.advance_time(2)
    public_table, match_id = harness.get_public_messages()[0], harness.get_table(ann).id
    await ben.run_command()
    await ben.tap_button("Join", public_table)
    await ben.run_command()
    assert harness.get_table(ben).id == match_id


async def test_a_latecomer_who_starts_a_new_match_withdraws_their_request(harness, ann, ben):
    match_id = await request_seat(harness, ann, ben)
    await ben.run_command()
    await ben.tap_button("Leave and start anew")
    assert "Withdraw your request" in ben.panel.text
    await ben.tap_button("Leave and start anew")
    assert ben.panel.has_control("Deal") and not (await harness.load_table(match_id)).seat_requests


async def test_the_list_shows_a_seat_request_to_both_people(harness, ann, ben):
    await request_seat(harness, ann, ben)
    await ben.run_command("hearts-games")
    assert "Hearts with Ann" in ben.last_private_text and "Waiting for a seat" in ben.last_private_text
    await ann.run_command("hearts-games")
    assert "Someone asks for a seat" in ann.last_private_text


async def test_the_list_shows_a_vote_as_waiting_on_you(harness, ann, ben):
    await harness.start_match(ann, ben)
    await ben.pass_three_cards()
    for label in "Menu", "Pause":
        await ann.tap_button(label)
    await ben.run_command("hearts-games")
    assert "A vote needs your answer" in ben.last_private_text and ben.panel.green_labels == ["Play 1"]


async def test_a_seat_request_does_not_count_against_the_match_limit(harness, ann, ben):
    for index in range(MAX_MATCHES_PER_PERSON - 1):
        await create_player_in_new_channel(harness, ben, f"room-{index}").run_command(private=True)
    match_id = await request_seat(harness, ann, ben)
    await ann.tap_button("Seat Ben")
    assert (await harness.load_table(match_id)).admitted


async def test_deleting_your_data_withdraws_your_seat_request(harness, ann, ben):
    match_id = await request_seat(harness, ann, ben)
    [person_id] = (await harness.load_table(match_id)).seat_requests
    await delete_data(ben)
    assert not (await harness.load_table(match_id)).seat_requests and not await matches.fetch_unfinished_matches(
        harness.db, person_id
    )


async def test_play_never_shows_a_frame_that_was_undelivered_before_a_restart(harness, ann):
    await create_tournament(harness, ann)
    await ann.tap_button("Play", get_signup_post(harness))
    old_panel, table = ann.panel, harness.get_table(ann)
    # A crash lost the panel's latest message id.
    await harness.db.execute_write("UPDATE panels SET message = message + 1")
    await harness.restart_bot()
    await harness.advance_time(10)
    for code in old_panel.playable_cards[:3]:
        panel = (await harness.bot.displays.load_display(table.id)).panels[table.host]
        panel.set_raised_cards(table.seat_states[0].decision, (*panel.state.get_raised_cards(1), *parse_cards(code)))
    request_count = len(harness.env.http_requests)
    await ann.tap_button("Play", get_signup_post(harness))
    frames = [
        request.json["content"] for request in harness.env.http_requests[request_count:] if request.method == "PATCH"
    ]
    assert frames == [ann.panel.message.content]


async def test_a_tournament_latecomers_waiting_page_is_updated_when_the_round_ends(harness, ann, ben, cleo):
    await start_tournament(harness, ann, ben, deals=8)
    await cleo.tap_button("Play", get_signup_post(harness))
    assert "still playing" in cleo.panel.text
    await harness.bot.services.tables.end_match(harness.get_table(ann).id, MatchEndReason.ABANDONED)
    await harness.advance_time(2)
    assert "Round 2 of 2 starts" in cleo.panel.text and "still playing" not in cleo.panel.text


async def test_an_entrants_waiting_page_says_that_the_tournament_was_cancelled(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live")
    await ann.tap_custom_id(
        CustomId(ComponentAction.TOURNAMENT, argument=f"{(await load_latest_tournament(harness)).id}/cancel/sure"),
        get_signup_post(harness),
    )
    await harness.advance_time(2)
    assert "cancelled" in ben.panel.text.lower()


async def test_the_upgrade_indexes_a_seat_request_that_an_earlier_release_stored(harness, ann, ben):
    match_id = await request_seat(harness, ann, ben)
    [person_id] = (await harness.load_table(match_id)).seat_requests
    await harness.db.execute_write("DELETE FROM seats WHERE person = ?", person_id)
    [migration] = [candidate for candidate in MIGRATIONS if isinstance(candidate, str) and "$.asking" in candidate]
    await harness.db.execute_write(migration.strip())
    assert [
        unfinished_match.id for unfinished_match in await matches.fetch_unfinished_matches(harness.db, person_id)
    ] == [match_id]
