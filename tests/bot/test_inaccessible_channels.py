"""Archived, locked and private threads, and channels that stop accepting attachments."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.delivery.errors import DeliveryErrorKind
from bot.tables.listener import TableListener
from bot.ui.content import MessageContent
from data.messages import TablePostKind

TIMEOUT_SECONDS = 30


def match_label(label):
    return lambda message: any(component.get("label") == label for component in message.enabled_components)


def match_panel_label(label):
    return lambda message: message.is_ephemeral and match_label(label)(message)


async def start_match(fake_discord, bot, lobby, ann, ben):
    await ben.click_button(lobby, "Join")
    await fake_discord.wait_until(lambda: "Ben" in lobby.content, timeout_seconds=TIMEOUT_SECONDS)
    await ann.click_button(lobby, "Deal")
    panels = [
        await person.wait_for_message(lobby.channel, match_panel_label("Hint"), TIMEOUT_SECONDS)
        for person in (ann, ben)
    ]
    [display] = bot.displays
    return SimpleNamespace(ann=ann, ben=ben, lobby=lobby, thread=lobby.channel, panels=panels, display=display)


async def select_three_cards(fake_discord, person, panel):
    for button in panel.enabled_components[:3]:
        await person.click_button(panel, button)
    await fake_discord.wait_until(lambda: match_label("Pass")(panel), timeout_seconds=TIMEOUT_SECONDS)
    return panel.get_component("Pass")


@pytest.fixture
async def game(fake_discord, bot):
    """Start a match in a thread, with Ann and Ben about to pass."""
    ann, ben = fake_discord.add_person("Ann"), fake_discord.add_person("Ben")
    await ann.run_command(fake_discord.channel, "hearts", thread=True, aids=True)
    [thread] = await fake_discord.wait_until(
        lambda: fake_discord.list_threads(fake_discord.channel), timeout_seconds=TIMEOUT_SECONDS
    )
    return await start_match(
        fake_discord, bot, await ann.wait_for_message(thread, match_label("Join"), TIMEOUT_SECONDS), ann, ben
    )


async def test_a_thread_archived_mid_hand_is_unarchived_and_its_panels_keep_working(fake_discord, game):
    button = await select_three_cards(fake_discord, game.ann, game.panels[0])
    fake_discord.update_thread(game.thread, archived=True)
    await fake_discord.wait_until(lambda: not game.thread.archived, timeout_seconds=TIMEOUT_SECONDS)
    await game.ann.click_button(game.panels[0], button)
    await fake_discord.wait_until(lambda: "Waiting for Ben" in game.panels[0].content, timeout_seconds=TIMEOUT_SECONDS)


async def test_a_panel_unarchives_its_thread_even_if_the_bot_missed_the_archive_event(fake_discord, game):
    game.thread.archived = True
    await game.ann.click_button(game.panels[0], "Menu")
    await fake_discord.wait_until(lambda: match_label("My settings")(game.panels[0]), timeout_seconds=TIMEOUT_SECONDS)


@pytest.mark.parametrize("thread_state", ["locked", "locked and archived", "will not open"])
async def test_a_closed_thread_pauses_the_match_and_its_panels_update_when_it_reopens(
    fake_discord, bot, game, thread_state
):
    fake_discord.faults.inject_api_error(f"PATCH /channels/{game.thread.id}", 50013, times=None)
    fake_discord.update_thread(game.thread, archived=thread_state != "locked", locked=thread_state != "will not open")
    paused = asyncio.Event()

    class PauseListener(TableListener):
        async def on_table_changed(self, before, after):
            if after.is_explicitly_paused:
                paused.set()

    bot.services.tables.listeners.append(PauseListener())
    await asyncio.wait_for(paused.wait(), TIMEOUT_SECONDS)
    assert [seat_state.waiting_since for seat_state in game.display.table.seat_states] == [None] * 4
    fake_discord.update_thread(game.thread, archived=False)
    await fake_discord.wait_until(lambda: all(map(match_label("Resume"), game.panels)), timeout_seconds=TIMEOUT_SECONDS)
    await game.ben.click_button(game.panels[1], "Resume")
    await fake_discord.wait_until(lambda: match_label("Hint")(game.panels[0]), timeout_seconds=TIMEOUT_SECONDS)


async def test_losing_only_attach_files_removes_the_table_image_but_not_reminders(fake_discord, game):
    await fake_discord.wait_until(lambda: game.lobby.attachments, timeout_seconds=TIMEOUT_SECONDS)
    button = await select_three_cards(fake_discord, game.ann, game.panels[0])
    # The permission is revoked just after Ann's tap.
    fake_discord.faults.inject_api_error("PATCH /channels/*/messages/*", 50013)
    await game.ann.click_button(game.panels[0], button)
    await fake_discord.wait_until(lambda: not game.lobby.attachments, timeout_seconds=TIMEOUT_SECONDS)
    assert "Send Messages" not in game.panels[0].content
    assert await game.display.channel_messages.post_message(
        TablePostKind.TURN_NOTIFICATION, MessageContent(f"<@{game.ben.id}>, your turn."), [game.ben.id]
    )
    assert len(game.ben.notifications) == 1


async def test_a_server_with_limited_uploads_plays_in_text(fake_discord, bot):
    fake_discord.server.uploads_limited = True
    ann, ben = fake_discord.add_person("Ann"), fake_discord.add_person("Ben")
    await ann.run_command(fake_discord.channel, "hearts", aids=True)
    game = await start_match(
        fake_discord,
        bot,
        await ann.wait_for_message(fake_discord.channel, match_label("Join"), TIMEOUT_SECONDS),
        ann,
        ben,
    )
    await fake_discord.wait_until(lambda: match_label("My hand")(game.lobby), timeout_seconds=TIMEOUT_SECONDS)
    assert all("Your clubs:" in panel.content for panel in game.panels)


async def test_in_a_private_thread_the_bot_says_how_to_add_it_and_then_posts_there(fake_discord, bot):
    ann, ben = fake_discord.add_person("Ann"), fake_discord.add_person("Ben")
    thread = fake_discord.add_private_thread("secret", fake_discord.channel, ann, ben)
    await ann.run_command(thread, "hearts", aids=True)
    lobby = await ann.wait_for_message(thread, match_label("Join"), TIMEOUT_SECONDS)
    assert "Mention me" in lobby.content
    game = await start_match(fake_discord, bot, lobby, ann, ben)
    await fake_discord.wait_until(lambda: match_label("My hand")(lobby), timeout_seconds=TIMEOUT_SECONDS)
    # Simulates a rejected first reminder.
    game.display.channel_messages.handle_failure(DeliveryErrorKind.FORBIDDEN, None, None)
    assert "Mention me" in game.panels[0].content

    ann.send_message(thread, f"<@{fake_discord.bot.id}>")
    await ann.click_button(game.panels[0], "Menu")
    await fake_discord.wait_until(lambda: match_label("My settings")(game.panels[0]), timeout_seconds=TIMEOUT_SECONDS)
    assert "Mention me" not in game.panels[0].content
    assert await game.display.channel_messages.post_message(
        TablePostKind.TURN_NOTIFICATION, MessageContent("Your turn.")
    )
