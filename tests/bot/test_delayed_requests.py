"""A request that is delayed, or races with a message edit, does not undo the person's later actions."""

import asyncio

import pytest

from bot.interactions.request import InteractionRequest
from bot.tables.service import MIN_RETENTION_SECONDS
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen
from hearts.table.state import MatchEndReason
from tests.bot.daily.test_privacy import delete_data
from tests.bot.test_navigation_state import DEAL_CODE, get_visible_state, is_intermission

pytestmark = pytest.mark.usefixtures("used_intermission")


@pytest.fixture
def delay_request(harness, monkeypatch):
    """`delay_request(screen)` blocks the next load of `screen`, or the next request if `screen` is None.

    The call returns an async function that releases the blocked request.
    """

    def install_delay(screen=None):
        pages, released, blocked_calls = harness.bot.displays.screens.pages, asyncio.Event(), []
        original = pages[screen] if screen else InteractionRequest.identify_user

        async def call_with_delay(*arguments):
            if not blocked_calls:
                blocked_calls.append(True)
                await harness.env.external_wait(released.wait(), reason="a slow request")
            return await original(*arguments)

        async def release_request():
            assert blocked_calls
            released.set()
            await harness.advance_time(1)

        if screen:
            pages[screen] = call_with_delay
        else:
            monkeypatch.setattr(InteractionRequest, "identify_user", call_with_delay)
        return release_request

    return install_delay


@pytest.mark.parametrize("message_index", [0, 1])
async def test_a_standalone_page_that_loads_after_the_intermission_is_covered(
    harness, ann, delay_request, message_index
):
    await ann.run_command("hearts-rules")
    await ann.run_command("hearts-settings")
    release = delay_request(Screen.PRIVACY)
    await ann.tap_button("My data")
    await ann.tap_button("Intermission", ann.private_messages[message_index])
    await release()
    assert [is_intermission(snapshot) for snapshot in ann.private_messages] == [True, True]
    await ann.tap_button("Open", ann.private_messages[0])
    assert ann.private_messages[1].has_control("Export")


@pytest.mark.parametrize("message_index", [0, 1])
async def test_a_slow_return_from_the_intermission_does_not_undo_the_next_one(
    harness, ann, delay_request, message_index
):
    await ann.run_command("hearts-rules")
    await harness.start_match(ann, private=True)
    await ann.tap_button("Intermission", ann.panel)
    release = delay_request(Screen.RULES)
    await ann.tap_button("Open", ann.private_messages[message_index])
    await ann.tap_custom_id(
        CustomId(ComponentAction.INTERMISSION, harness.get_table(ann).id, 0, "on"), ann.private_messages[1]
    )
    await release()
    assert [is_intermission(snapshot) for snapshot in ann.private_messages] == [True, True]


async def test_the_menu_does_not_open_over_an_intermission_that_was_tapped_after_it(harness, ann, delay_request):
    await harness.start_match(ann)
    release = delay_request()
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Intermission", ann.panel)
    await release()
    assert is_intermission(ann.panel)
    await ann.tap_button("Open", ann.panel)
    assert ann.panel.has_control("My settings")


async def test_a_slow_page_does_not_replace_a_hand_that_was_requested_later(harness, ann, delay_request):
    await harness.start_match(ann)
    await ann.tap_button("Menu", ann.panel)
    release = delay_request(Screen.SETTINGS)
    await ann.tap_button("My settings")
    await ann.tap_button("My hand", ann.panel)
    await release()
    assert ann.panel.card_buttons


async def test_a_slow_standalone_page_does_not_replace_a_later_page(harness, ann, delay_request):
    await ann.run_command("hearts-learn")
    release = delay_request(Screen.PUZZLES)
    await ann.tap_button("Puzzles")
    await ann.tap_button("How to play")
    rules_page = get_visible_state(ann.panel)
    await release()
    assert get_visible_state(ann.panel) == rules_page
    await ann.run_command("hearts-settings")
    await ann.tap_button("Intermission", ann.panel)
    await ann.tap_button("Open", ann.panel)
    assert get_visible_state(ann.private_messages[0]) == rules_page


async def test_a_page_is_shown_even_if_its_table_was_evicted_while_it_loaded(harness, ann, delay_request):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    await harness.bot.services.tables.end_match(match_id, MatchEndReason.ABANDONED)
    release = delay_request(Screen.SETTINGS)
    await ann.tap_custom_id(CustomId(ComponentAction.SETTING, match_id), ann.panel)
    await harness.advance_time(3 * MIN_RETENTION_SECONDS)
    assert not list(harness.bot.displays)
    await release()
    assert "My settings" in ann.panel.text


async def test_a_tap_on_a_message_that_is_now_another_tables_panel_does_not_change_that_panel(harness, ann):
    """This occurs when a live tournament's next round reuses the previous round's panel message."""
    await harness.start_match(ann, private=True)
    old_custom_id = ann.panel.get_control("Menu").custom_id
    replay_panel = await ann.run_command("hearts-replay", code=DEAL_CODE)
    await ann.tap_custom_id(old_custom_id, replay_panel)
    assert [get_visible_state(snapshot) for snapshot in ann.private_messages if snapshot.id == replay_panel.id] == [
        get_visible_state(replay_panel)
    ]
    assert ann.panel.has_control("My settings")


async def test_a_page_that_loads_after_its_reader_has_deleted_their_data_leaves_no_panel(
    harness, ann, ben, delay_request
):
    await harness.start_match(ann, ben)
    display = await harness.bot.displays.load_display(harness.get_table(ann).id)
    person_id = (await harness.bot.services.user_cache.find_person(ann.actor.id)).id
    release = delay_request(Screen.PRIVACY)
    await ann.tap_custom_id(CustomId(ComponentAction.DATA, display.table.id), ann.panel)
    await delete_data(ann)
    await release()
    assert person_id not in display.panels
    assert display.people[person_id].discord_id is None
    assert await harness.db.fetch_all("SELECT 1 FROM panels WHERE person = ?", person_id) == []


async def test_a_page_that_became_a_panel_is_not_redrawn_as_a_page(harness, ann):
    await harness.start_match(ann, private=True)
    games_page = await ann.run_command("hearts-games")
    await ann.tap_button("Play 1")
    hand_panel = ann.panel
    for label in "Intermission", "Open":
        await ann.tap_button(label, ann.panel)
    assert hand_panel.id == games_page.id and [get_visible_state(snapshot) for snapshot in ann.private_messages] == [
        get_visible_state(hand_panel)
    ]
