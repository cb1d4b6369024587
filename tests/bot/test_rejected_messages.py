"""A message that Discord rejects is retried briefly, and then falls back to text."""

import pytest

from bot.delivery.permissions import ATTACH_FILES
from bot.delivery.upload_backoff import BACKOFF_SECONDS
from tests.bot.daily.helpers import play_daily

PANEL_ROUTE = "PATCH", "/webhooks/*/messages/*"
REJECTIONS = [(401, 50027), (403, 0), (403, 50013), (404, 10015), (404, 10008)]


@pytest.fixture(autouse=True)
def no_retry_delays(monkeypatch):
    monkeypatch.setattr("bot.delivery.message_sender.INLINE_RETRY_DELAYS_SECONDS", (0, 0))


@pytest.mark.parametrize(("status", "code"), REJECTIONS)
async def test_one_rejection_leaves_no_panel_in_the_loading_state(harness, ann, status, code):
    lobby = await ann.run_command(speed="off")
    harness.env.inject_error(*PANEL_ROUTE, status=status, code=code)
    await ann.tap_button("Deal", lobby)
    assert len(ann.panel.card_buttons) == 13
    assert ann.panel.message.attachments


async def test_a_panel_rejected_twice_falls_back_to_text_and_regains_its_image_in_the_next_frame(harness, ann):
    await harness.start_match(ann)
    harness.env.inject_error(*PANEL_ROUTE, status=404, code=10015, times=2)
    await ann.tap_button(ann.panel.playable_cards[0])
    assert "Your clubs:" in ann.last_private_text
    assert not ann.panel.message.attachments
    await ann.tap_button("Menu")  # The image is unchanged, but the message no longer has an attachment to reuse.
    assert ann.panel.message.attachments


async def test_an_abandoned_panel_is_logged(harness, ann, caplog):
    await harness.start_match(ann)
    await harness.advance_time(2)
    harness.env.inject_error(*PANEL_ROUTE, status=401, code=50027, times=3)
    await ann.tap_button(ann.panel.playable_cards[0])
    assert "until its next tap: status 401, code 50027" in caplog.text


async def test_one_rejection_leaves_no_page_in_the_loading_state(harness, ann):
    harness.env.inject_error(*PANEL_ROUTE, status=404, code=10015)
    assert "My settings" in (await ann.run_command("hearts-settings")).text


@pytest.mark.parametrize("status", [400, 403])
async def test_if_uploads_are_limited_a_hand_is_shown_in_text_and_images_are_retried_each_minute(harness, ann, status):
    await harness.start_match(ann)
    await harness.advance_time(2)
    harness.env.inject_error(*PANEL_ROUTE, status=status, code=400001)
    for card in ann.panel.playable_cards[:2]:
        await ann.tap_button(card)
        assert card in ann.panel.raised_cards
        assert "Your clubs:" in ann.last_private_text
        assert not ann.panel.message.attachments
    await harness.advance_time(BACKOFF_SECONDS)
    await ann.tap_button("Menu")
    assert ann.panel.message.attachments


async def test_a_rejected_image_falls_back_to_the_text_only_content(harness, ann):
    await harness.start_match(ann)
    await ann.pass_three_cards()
    await harness.advance_time(2)
    image_panel = ann.panel
    harness.env.inject_error(*PANEL_ROUTE, status=400, code=400001)
    await ann.tap_button("Hint")
    assert "Trick 1 of 13" in ann.panel.text and "You: to play now" in ann.panel.text
    assert "To play:" in image_panel.alt_text and "To play:" not in ann.panel.text
    assert ann.panel.playable_cards == image_panel.playable_cards


async def test_a_page_whose_image_is_rejected_does_not_duplicate_its_text(harness, ann):
    await play_daily(harness, ann)
    harness.env.inject_error(*PANEL_ROUTE, status=400, code=400001)
    page = await ann.run_command("hearts-leaderboard")
    assert not page.message.attachments and page.text.count("Ann") == 1


@pytest.mark.parametrize("has_spectator", [True, False])
async def test_a_public_table_without_attach_files_shows_the_points_in_text(harness, ann, ben, cleo, has_spectator):
    await harness.start_match(ann, ben)
    await harness.play_until(ann, ben, condition=lambda: harness.get_table(ann).board.tricks)
    if has_spectator:
        await cleo.send_chat()
    await harness.advance_time(2)
    [display] = harness.bot.displays
    display.channel_messages.missing_permissions = (ATTACH_FILES,)
    display.refresh()
    await harness.advance_time(2)
    [table] = harness.get_public_messages()
    assert not table.message.attachments and "This hand:" in table.text


async def test_the_lobby_is_edited_with_its_commands_token_until_that_expires(harness, ann, ben, cleo):
    await ann.run_command()
    await ben.tap_button("Join")
    await harness.advance_time(4)
    assert "Ben" in harness.get_public_messages()[0].text
    assert not harness.get_channel_requests()
    await harness.advance_time(14 * 60 + 50)
    await cleo.tap_button("Join")
    await harness.advance_time(4)
    assert "Cleo" in harness.get_public_messages()[0].text
    assert [request.method for request in harness.get_channel_requests()] == ["PATCH"]


async def test_a_lobby_whose_token_expires_early_is_edited_with_the_bot_token(harness, ann, ben):
    await ann.run_command()
    [initial_edit] = [request for request in harness.env.http_requests if request.path.endswith("@original")]
    harness.env.inject_error("PATCH", initial_edit.path, status=401, code=50027, times=None)
    await ben.tap_button("Join")
    await harness.advance_time(4)
    assert "Ben" in harness.get_public_messages()[0].text


async def test_the_moderators_picker_offers_every_kind_of_channel_that_can_hold_a_table(harness):
    screen = await harness.create_player("Mod", is_moderator=True).run_command("hearts-admin")
    kinds = {kind.name for kind in screen.get_control("Limit play").channel_types}
    assert kinds == {"text", "news", "voice", "stage_voice", "forum", "media"}


async def test_one_rejection_loses_no_ephemeral_notice(harness, ann):
    screen = await ann.run_command("hearts-settings")
    harness.env.inject_error("POST", "/webhooks/*", status=404, code=10015)
    await ann.tap_custom_id("unknown", screen)
    assert "don't recognise" in ann.last_private_text
