"""A person in the Intermission receives no pings, whichever message they opened it from."""

import pytest

from bot.people.intermissions import MAX_DURATION_SECONDS
from hearts.table.state import MatchEndReason
from hearts.tournament.schedule import BREAK_SECONDS
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401
from tests.bot.tournaments.helpers import create_tournament, get_signup_post, load_latest_tournament, tap_play

pytestmark = pytest.mark.usefixtures("used_intermission")


async def open_intermission(player):
    await player.run_command("hearts-rules")
    await player.tap_button("Intermission", player.panel)


async def send_invitation(harness, host, guest):
    await host.run_command()
    await host.tap_button("Options")
    await host.tap_button("Invite or lock")
    await host.select_options("Invite", guest)


async def call_for_players(harness, host, guest):
    await host.run_command()
    await host.tap_button("Call for players")


async def send_challenge(harness, host, guest):
    await create_tournament(harness, host, against=guest.actor)


@pytest.mark.parametrize("is_in_intermission", [True, False])
@pytest.mark.parametrize("send_request", [send_invitation, call_for_players, send_challenge])
async def test_no_request_to_play_pings_a_person_in_the_intermission(
    harness, ann, ben, cleo, send_request, is_in_intermission
):
    await cleo.run_command()
    await ben.tap_button("Notify me")
    await open_intermission(ben)
    if not is_in_intermission:
        await ben.tap_button("Open")
    await send_request(harness, ann, ben)
    await harness.advance_time(5)
    assert harness.get_pinged_ids() == ([] if is_in_intermission else [ben.actor.id])


async def test_the_intermission_suppresses_pings_across_a_restart(harness, ann, ben):
    await harness.start_match(ben)
    await ben.tap_button("Intermission", ben.panel)
    await harness.restart_bot()
    await send_challenge(harness, ann, ben)
    assert "Ben" in get_signup_post(harness).text and harness.get_pinged_ids() == []


async def test_a_live_tournament_starts_and_continues_without_pinging_a_person_in_the_intermission(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live")
    await ben.tap_button("Intermission", ben.panel)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(65)
    assert ann.actor.id in harness.get_pinged_ids() and ben.actor.id not in harness.get_pinged_ids()


async def test_the_next_round_does_not_close_the_intermission_and_open_leads_to_the_hand(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live", deals=8)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, ben)
    await ben.tap_button("Intermission", ben.panel)
    for tournament_table in (await load_latest_tournament(harness)).tables:
        await harness.bot.services.tables.end_match(tournament_table.match, MatchEndReason.ABANDONED)
    await harness.advance_time(BREAK_SECONDS + 5)
    assert (await load_latest_tournament(harness)).started_round_count == 2 and ben.panel.enabled_labels == ["Open"]
    await ben.tap_button("Open", ben.panel)
    await ben.tap_button(*ben.panel.green_labels)
    assert len(ben.panel.card_buttons) == 13


@pytest.mark.parametrize("trigger", ["types a command", "an hour passes"])
async def test_pings_resume_even_if_open_is_never_tapped(harness, ann, ben, trigger):
    await open_intermission(ben)
    await (ben.run_command("hearts-stats") if trigger == "types a command" else harness.skip_time(MAX_DURATION_SECONDS))
    await send_challenge(harness, ann, ben)
    assert harness.get_pinged_ids() == [ben.actor.id]
