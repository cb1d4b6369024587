"""The `demo` command's playground, run as a subprocess and tested in a real browser."""

import asyncio
import re
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager

import pytest

from tests.bot.harness import CARD_ID_PATTERN
from tests.hearts.test_dealcode import CODE
from tools.load.process import HEARTS_COMMAND, REPOSITORY_ROOT, build_process_environment

TIMEOUT_MS = 60_000


@asynccontextmanager
async def run_demo(tmp_path):
    command = *HEARTS_COMMAND, "demo", "--port", "0", "--no-browser"
    process = await asyncio.create_subprocess_exec(
        *command, cwd=tmp_path, env=build_process_environment(PYTHONPATH=str(REPOSITORY_ROOT)), stdout=PIPE
    )
    try:
        line = await asyncio.wait_for(process.stdout.readline(), 60)
        yield re.search(r"http://\S+", line.decode())[0]
    finally:
        process.kill()
        await process.wait()


@pytest.fixture
async def url(tmp_path):
    async with run_demo(tmp_path) as url:
        yield url


async def test_two_people_play_a_hand_to_its_winner_on_a_phone_and_a_desktop(url, open_tab):
    ann = await open_tab(url, "Ann", phone=True)
    ann.page.set_default_timeout(TIMEOUT_MS)
    assert await ann.page.title() == "Hearts"
    await ann.wait_for_button("Deal")  # The demo starts with a lobby already open.
    ben = await open_tab(url, "Ben")
    await ben.tap_button("Join")
    await ann.run_command("hearts", hands=1, speed="off")
    await ann.tap_button("Deal")

    async def play_hand(player):
        player.page.set_default_timeout(TIMEOUT_MS)
        await player.page.get_by_text("Pass three cards").wait_for()
        for card in [button for button in await player.list_buttons() if CARD_ID_PATTERN.search(button.custom_id)][:3]:
            await player.tap_button(card.custom_id)
        await player.tap_button("Pass")
        played_ids = set()
        while not any(button.label == "Review" for button in await player.list_buttons()):
            playable_ids = [button.custom_id for button in await player.list_buttons() if ":play:" in button.custom_id]
            if playable_ids and played_ids.isdisjoint(playable_ids):
                played_ids.update(playable_ids)
                await player.tap_button(playable_ids[0])
            await asyncio.sleep(0.05)

    await asyncio.wait_for(asyncio.gather(play_hand(ann), play_hand(ben)), 120)
    image = ann.page.get_by_alt_text(re.compile("won the match|shot the moon")).last
    assert 300 <= (await image.bounding_box())["width"] <= 340
    assert await ann.page.get_by_text("This interaction failed").count() == 0


async def read_card_codes(player):
    await player.page.get_by_text("Tap three cards").last.wait_for(timeout=TIMEOUT_MS)
    return [button.custom_id[-2:] for button in await player.list_buttons() if CARD_ID_PATTERN.search(button.custom_id)]


async def test_pasted_details_reach_the_bot_intact_even_if_they_contain_the_option_name(url, open_tab):
    ann = await open_tab(url, "Ann")
    ann.page.set_default_timeout(TIMEOUT_MS)
    await ann.wait_for_button("Deal")
    details = f"Ann scored 3. To play it: /hearts-replay code: {CODE} (edited)"
    for pasted in details, f"code:{details}", f"code:{CODE} is the code: try it":
        message_count = await ann.page.locator(".ephemeral").count()
        await ann.send_message(f"/hearts-replay {pasted}")
        assert await ann.page.locator("#notice").inner_text() == ""
        panel = ann.page.locator(".ephemeral").nth(message_count)
        for label in "Menu", "Leave":  # Otherwise the same code would resume this replay.
            await panel.get_by_role("button", name=label).click(timeout=15_000)
        await panel.get_by_text("left the table").wait_for(timeout=15_000)


async def test_a_match_in_a_thread_resumes_after_the_process_is_killed(tmp_path, open_tab):
    async with run_demo(tmp_path) as url:
        ann = await open_tab(url, "Ann")
        ann.page.set_default_timeout(TIMEOUT_MS)
        await ann.wait_for_button("Deal")
        await ann.tap_sidebar_item("general")
        await ann.run_command("hearts", thread=True)
        thread = await ann.page.locator("#sidebar .thread .name").inner_text()
        await ann.tap_sidebar_item(thread)
        await ann.tap_button("Deal")
        dealt_cards = await read_card_codes(ann)
    async with run_demo(tmp_path) as url:
        ann = await open_tab(url, "Ann")
        await ann.tap_sidebar_item(thread)
        await ann.run_command("hearts")
        assert await read_card_codes(ann) == dealt_cards and len(dealt_cards) == 13


async def test_a_newcomer_uses_a_suggested_command_and_skips_time_until_a_tournament_closes(url, open_tab):
    ann = await open_tab(url, "Ann", phone=True)
    ann.page.set_default_timeout(TIMEOUT_MS)
    await ann.wait_for_button("Deal")
    suggestions = ann.page.locator(".worth-trying button")
    assert await suggestions.all_inner_texts() == ["/hearts-learn", "/hearts-daily", "/hearts-tournament"]
    assert (await suggestions.first.bounding_box())["y"] > 48  # The title bar does not hide the suggestions.
    await suggestions.last.click()
    await ann.send_message(await ann.page.locator("#entry").input_value() + "closes:1h")
    await ann.skip_time("15 minutes")
    await ann.page.get_by_text(re.compile(r"in 4[345] minutes")).wait_for()
    await ann.skip_time("1 hour")
    await ann.page.get_by_text("It closed with nobody having played").wait_for()
