"""Data export: batching, rate limiting and delivery failures."""

import json

import pytest

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.delivery.message_sender import MessageSender
from bot.features.privacy import export, export_service
from data import matches
from tests.data.match_driver import MatchDriver


async def request_export(player):
    await player.run_command("hearts-settings")
    await player.tap_button("My data")
    await player.tap_button("Export")


async def read_export_files(player):
    attachments = [attachment for snapshot in player.private_messages for attachment in snapshot.message.attachments]
    return {
        attachment.filename: json.loads(await attachment.read())
        for attachment in attachments
        if attachment.filename.endswith(".json")
    }


async def test_hands_are_replayed_off_the_event_loop_and_a_large_export_is_split_into_files(harness, ann, monkeypatch):
    await ann.run_command("hearts-stats")
    driver, person = MatchDriver(harness.db), await harness.bot.services.user_cache.find_person(ann.actor.id)
    for _ in range(3):
        await driver.start_match(person, hands=1)
        await driver.finish_match()
    monkeypatch.setattr(export, "HANDS_PER_BATCH", 1)
    monkeypatch.setattr(export, "HANDS_PER_FILE", 2)
    monkeypatch.setattr(matches, "deserialize_match_table", None)  # Patches this process only, not the workers.
    await request_export(ann)
    first, second = (await read_export_files(ann)).items()
    assert (first[0], first[1]["name"], len(first[1]["matches"])) == ("hearts-data.json", "Ann", 2)
    assert (second[0], list(second[1]), len(second[1]["matches"])) == ("hearts-data-2.json", ["matches"], 1)


async def test_exports_are_limited_and_the_refusal_says_for_how_long(harness, ann):
    for _ in range(export_service.MAX_EXPORTS_PER_WINDOW):
        await request_export(ann)
        assert ann.last_private_text == "Here is your data."
    await request_export(ann)
    assert "another in 10 minutes" in ann.last_private_text
    await harness.skip_time(export_service.RATE_WINDOW_SECONDS)
    await request_export(ann)
    assert ann.last_private_text == "Here is your data."


async def test_an_export_that_cannot_be_sent_says_so(harness, ann, monkeypatch):
    original_follow_up = MessageSender.send_follow_up

    async def reject_attachments(sender, interaction, content):
        if content.attachment:
            raise DeliveryError(DeliveryErrorKind.TRANSIENT)
        await original_follow_up(sender, interaction, content)

    monkeypatch.setattr(MessageSender, "send_follow_up", reject_attachments)
    await request_export(ann)
    assert "didn't take your export" in ann.last_private_text


@pytest.mark.parametrize("is_on_panel", [False, True])
async def test_the_page_shows_progress_until_the_whole_export_is_delivered(harness, ann, monkeypatch, is_on_panel):
    texts_during_export, original_follow_up = [], MessageSender.send_follow_up

    async def record_panel_text(sender, interaction, content):
        for display in harness.bot.displays:
            for panel in display.panels.values():
                await panel.wait_until_idle()
        texts_during_export.append(ann.panel.text)
        return await original_follow_up(sender, interaction, content)

    if is_on_panel:
        await harness.start_match(ann)
        await ann.tap_button("Menu")
        await ann.tap_button("My settings")
    else:
        await ann.run_command("hearts-settings")
    await ann.tap_button("My data")
    monkeypatch.setattr(MessageSender, "send_follow_up", record_panel_text)
    await ann.tap_button("Export")
    assert ["Gathering your data" in text for text in texts_during_export] == [True]
    assert ann.last_private_text == "Here is your data."
    assert "My data and privacy" in ann.panel.text and "Gathering" not in ann.panel.text
