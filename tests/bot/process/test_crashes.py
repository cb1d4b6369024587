import asyncio
import sqlite3
import sys
from contextlib import closing, suppress

import psutil
import pytest

from bot.displays.panel import DOUBLE_TAP_SECONDS
from bot.ui.custom_ids import ComponentAction, CustomId
from tools.load.process import wait_until
from tools.load.simulated_table import group_buttons_by_action, has_unchanged_button, parse_match_id


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


async def start_match(fake_discord, ann, **options):
    lobby = (await ann.run_command(fake_discord.channel, "hearts", **options)).message
    await fake_discord.wait_until(lambda: lobby.components, timeout_seconds=30)
    await ann.click_button(lobby, "Deal")
    return await ann.wait_for_message(
        fake_discord.channel,
        lambda message: ComponentAction.PICK in group_buttons_by_action(message),
        timeout_seconds=30,
    )


async def test_a_match_is_played_through_three_sigkills_on_one_panel(
    bot_process, fake_discord, simulated_table, auditor
):
    [ann] = simulated_table.people

    async def tap_button(button):
        await asyncio.sleep(DOUBLE_TAP_SECONDS)
        await ann.click_button(panel, button)
        await fake_discord.wait_until(lambda: not has_unchanged_button(panel, button), timeout_seconds=30)

    async def wait_for_button(*actions):
        enabled_buttons = await fake_discord.wait_until(
            lambda: [control for action in actions for control in group_buttons_by_action(panel).get(action, ())],
            timeout_seconds=30,
        )
        return enabled_buttons[0]

    async def kill_and_restart():
        await bot_process.kill()
        await bot_process.start()

    async with bot_process:
        with fake_discord.subscribe_to_changes(
            lambda message: message and message.is_ephemeral and auditor.record_panel(parse_match_id(message), message)
        ):
            panel = await start_match(fake_discord, ann, hands=1, speed="off")
            first, second, third, *_ = group_buttons_by_action(panel)[ComponentAction.PICK]
            await tap_button(first)
            await tap_button(second)
            await kill_and_restart()  # While a pass is partly selected.
            await ann.click_button(panel, third)
            await tap_button(await wait_for_button(ComponentAction.PASS))

            old_button = await wait_for_button(ComponentAction.PLAY)
            await kill_and_restart()  # On Ann's turn.
            await tap_button(old_button)

            # After Ann's card is saved and before Discord displays it.
            card = await wait_for_button(ComponentAction.PLAY)
            fault = fake_discord.faults.inject_connection_reset("PATCH /webhooks/*", times=None)
            await asyncio.sleep(DOUBLE_TAP_SECONDS)
            await ann.click_button(panel, card)
            await wait_until(lambda: fault.hit_count)
            await bot_process.kill()
            fake_discord.faults.clear()
            await bot_process.start()
            await fake_discord.wait_until(lambda: not has_unchanged_button(panel, card), timeout_seconds=30)

            while (
                CustomId.parse(
                    (button := await wait_for_button(ComponentAction.PLAY, ComponentAction.REMATCH))["custom_id"]
                ).action
                == ComponentAction.PLAY
            ):
                await tap_button(button)
    findings = await auditor.audit_database(bot_process.database_path)
    assert (findings.lost_count, findings.unfinished_count, findings.miscounted_count, bot_process.error_count) == (
        0,
        0,
        0,
        0,
    )
    assert findings.shown_count >= 6


async def test_after_a_sigkill_the_computers_resume_automatically(bot_process, fake_discord, simulated_table, auditor):
    [ann] = simulated_table.people

    async with bot_process:
        with fake_discord.subscribe_to_changes(
            lambda message: message and message.is_ephemeral and auditor.record_panel(parse_match_id(message), message)
        ):
            panel = await start_match(fake_discord, ann, speed="stately")
            for card in group_buttons_by_action(panel)[ComponentAction.PICK][:3]:
                await ann.click_button(panel, card)
            await fake_discord.wait_until(
                lambda: ComponentAction.PASS in group_buttons_by_action(panel), timeout_seconds=30
            )
            await ann.click_button(panel, "Pass")
            await fake_discord.wait_until(
                lambda: ComponentAction.PICK not in group_buttons_by_action(panel), timeout_seconds=30
            )
            # Until it is a computer's turn.
            while ComponentAction.PLAY in (enabled_buttons := group_buttons_by_action(panel)):
                await ann.click_button(panel, card := enabled_buttons[ComponentAction.PLAY][0])
                await fake_discord.wait_until(
                    lambda card=card: not has_unchanged_button(panel, card), timeout_seconds=30
                )
            await bot_process.kill()
            await bot_process.start()
            assert await fake_discord.wait_until(
                lambda: ComponentAction.PLAY in group_buttons_by_action(panel), timeout_seconds=30
            )
    assert (await auditor.audit_database(bot_process.database_path)).lost_count == 0
    # Verify that the audit detects a card that was displayed but is not stored.
    with closing(sqlite3.connect(bot_process.database_path)) as db, db:
        db.execute("DELETE FROM actions WHERE position = (SELECT max(position) FROM actions)")
    assert (await auditor.audit_database(bot_process.database_path)).lost_count > 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to send")
async def test_sigterm_exits_cleanly_within_five_seconds_though_discord_hangs(
    bot_process, fake_discord, simulated_table
):
    [ann] = simulated_table.people
    async with bot_process:
        await simulated_table.play_match()
        panel = simulated_table.find_panel(ann)
        await ann.click_button(panel, "Review")
        await fake_discord.wait_until(lambda: "Going over" in panel.content, timeout_seconds=30)
        fake_discord.faults.inject_delay("PATCH *", times=None)
        await ann.click_button(panel, "Menu")
        hang_fault = fake_discord.faults.inject_delay("POST /interactions/*", applied=True, times=None)
        await ann.click_button(panel, "Menu")
        await ann.run_command(fake_discord.channel, "hearts")
        assert hang_fault.hit_count == 2
        workers = bot_process.process_tree[1:]
        assert await asyncio.wait_for(bot_process.terminate(), 5) == 0
    await wait_until(lambda: not any(map(is_alive, workers)))
    assert len(bot_process.log.splitlines()) == 2  # Only the startup lines.
    assert not bot_process.database_path.with_name("hearts.db-wal").exists()
