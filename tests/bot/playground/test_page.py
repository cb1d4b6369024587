"""The page in Chromium, against a minimal bot. Browser startup is slow, so each test covers a whole session."""

import asyncio
import io
import time
from typing import Literal

import discord
import pytest
from discord import app_commands, ui
from PIL import Image
from yarl import URL

from bot.fake_discord import interactions
from bot.fake_discord.cdn import load_avatars
from bot.playground import serve_playground
from tests.bot import internals


def build_view(*items):
    view = ui.View()
    for item in items:
        view.add_item(item)
    view.stop()
    return view


def build_image_file(description):
    data = io.BytesIO()
    Image.new("RGB", (880, 660), "green").save(data, "JPEG")
    data.seek(0)
    return discord.File(data, "table.jpg", description=description)


class MinimalBot(discord.AutoShardedClient):
    def __init__(self):
        super().__init__(intents=discord.Intents(guilds=True))
        self.tree = app_commands.CommandTree(self)
        self.finish_event = asyncio.Event()

        @self.tree.command(description="Play")
        async def hearts(interaction, level: Literal["easy", "expert"] = "easy", friend: discord.User | None = None):
            speeds = [discord.SelectOption(label=label) for label in ("Stately", "Brisk", "Off")]
            controls = build_view(
                *(ui.Button(label=label, custom_id=label.lower()) for label in ("Deal", "Think", "Ignore")),
                ui.Select(custom_id="speeds", placeholder="Speeds", options=speeds, max_values=2),
                ui.UserSelect(custom_id="invite", placeholder="Invite"),
            )
            await interaction.response.send_message(f"Lobby: {level}, {friend and friend.display_name}", view=controls)

        @self.tree.command(name="hearts-admin", description="Moderate")
        @app_commands.default_permissions(manage_guild=True)
        async def handle_admin(interaction):
            pass

    async def setup_hook(self):
        self.card_emoji = await self.create_application_emoji(name="chip", image=load_avatars()["heart"])
        await self.tree.sync()

    def build_hand_view(self):
        return build_view(
            *(ui.Button(label=rank, emoji=self.card_emoji, custom_id=f"play:{rank}H") for rank in "23456")
        )

    async def on_interaction(self, interaction):
        response = interaction.response
        match interaction.data.get("custom_id", "").split(":"):
            case ["deal"]:
                await response.send_message(
                    "Your turn", file=build_image_file("Dealt"), view=self.build_hand_view(), ephemeral=True
                )
            case ["play", card]:
                await response.edit_message(
                    content=f"Played {card}", attachments=[build_image_file(card)], view=self.build_hand_view()
                )
            case ["think"]:
                await response.defer(thinking=True, ephemeral=True)
                await self.finish_event.wait()
                await interaction.edit_original_response(attachments=[discord.File(io.BytesIO(b"{}"), "you.json")])
            case ["speeds" | "invite"]:
                await response.send_message(f"Picked {' '.join(interaction.data['values'])}")


@pytest.fixture
async def site(monkeypatch):
    async with serve_playground(0) as site:
        internals.redirect_to_fake_discord(monkeypatch, site.fake_discord)
        yield site


@pytest.fixture(autouse=True)
async def minimal_bot(site):
    async with MinimalBot() as minimal_bot:
        bot_task = asyncio.create_task(minimal_bot.start(site.fake_discord.token))
        yield minimal_bot
        bot_task.cancel()


async def read_last_message(tab):
    return await tab.messages.last.locator(".content").inner_text()


async def test_one_click_deals_a_private_panel_that_fits_the_screen_without_layout_shifts(site, open_tab):
    ann, ben = await open_tab(site.url), await open_tab(site.url, "Ben", phone=True)
    assert await ann.page.title() == "Hearts"
    await ann.page.get_by_role("button", name="Deal", exact=True).click()
    await ann.wait_for_button(":2H")
    assert await ben.messages.count() == 1
    await ben.tap_button("Deal")
    for tab, width, row_count in ((ann, 470, 1), (ben, 330, 2)):
        assert (await tab.page.get_by_alt_text("Dealt").bounding_box())["width"] == pytest.approx(width, abs=1)
        cards = [tab.page.get_by_role("button", name=rank, exact=True) for rank in "23456"]
        assert len({(await card.bounding_box())["y"] for card in cards}) == row_count
    await ben.page.wait_for_function("() => [...document.images].every(image => image.naturalWidth)")
    await ben.page.get_by_role("button", name="Dismiss message").click()
    await ben.page.get_by_text("Only you can see this").wait_for(state="detached")
    assert await ann.messages.count() == 2

    # A slow image is swapped in only after it has loaded, and no button moves.
    card = await ann.wait_for_button(":4H")
    initial_box, blocked_routes = await card.bounding_box(), asyncio.Queue()
    await ann.page.route("**/attachments/**", lambda route: blocked_routes.put_nowait(route))
    await card.click()
    request = await asyncio.wait_for(blocked_routes.get(), 10)
    assert (await read_last_message(ann), await card.bounding_box()) == ("Your turn", initial_box)
    assert await ann.page.get_by_alt_text("Dealt").is_visible()
    await request.continue_()
    await ann.page.get_by_alt_text("4H").wait_for()
    assert (await read_last_message(ann), await card.bounding_box()) == ("Played 4H (edited)", initial_box)


async def test_commands_and_controls_behave_as_in_discord(site, minimal_bot, open_tab, monkeypatch):
    ben = await open_tab(site.url, "ben")
    await ben.wait_for_button("Deal")
    text_input, suggestions = ben.page.get_by_role("textbox"), ben.page.locator("#suggestions b")
    await text_input.press_sequentially("/he")
    assert await suggestions.all_inner_texts() == ["/hearts"]  # /hearts-admin is shown only to moderators.
    await text_input.press("Enter")
    assert await suggestions.all_inner_texts() == ["level", "friend"]
    await ben.page.get_by_role("option", name="level").click()
    assert await suggestions.all_inner_texts() == ["easy", "expert"]
    await text_input.press_sequentially("ex\nfr\ncl\n\n")
    await ben.page.get_by_text("Lobby: expert, Cleo").wait_for()

    await ben.run_command("HEARTS", Level=" Easy ", friend="@dev")
    assert await read_last_message(ben) == "Lobby: easy, Dev"
    await ben.run_command("hearts", level="hard")
    assert await ben.page.locator("#notice").inner_text() == "level takes one of: easy, expert."
    assert await text_input.input_value() == "/hearts level:hard"

    await ben.select_options("Speeds", "Brisk", "Off")
    assert await read_last_message(ben) == "Picked Brisk Off"
    await ben.select_options("Invite", "Ben")
    assert await read_last_message(ben) == f"Picked {site.fake_discord.people[1].id}"
    await ben.tap_button("Think")
    assert await read_last_message(ben) == "Hearts is thinking…"
    minimal_bot.finish_event.set()
    async with ben.page.expect_download() as download:
        await ben.page.get_by_role("link", name="you.json").click()
    assert (await (await download.value).path()).read_bytes() == b"{}"
    monkeypatch.setattr(interactions, "RESPONSE_TIMEOUT_SECONDS", 0.05)
    await ben.tap_button("Ignore")
    assert await ben.page.get_by_text("This interaction failed").is_visible()


async def test_markdown_is_rendered_and_html_is_escaped(site, open_tab):
    ann = await open_tab(site.url)
    await ann.wait_for_button("Deal")
    ben, channel = site.fake_discord.people[1], site.fake_discord.channel
    expected_html = {
        "**a *b*** __c__ ~~d~~": "<strong>a <em>b</em></strong> <u>c</u> <s>d</s>",
        r"\*\*a\*\* snake_case_name 2 * 3 * 4": "**a** snake_case_name 2 * 3 * 4",
        r"**\*\*a\*\***": "<strong>**a**</strong>",
        "`**a**`\n```py\nb  c\n```": "<code>**a**</code>\n<pre><code>b  c</code></pre>",
        "> a\n> b\nc > d": "<blockquote>a\nb\n</blockquote>c &gt; d",
        "## a\n-# b\n#c": '<div class="heading level-2">a</div><div class="subtext">b</div>#c',
        "- a\n- b": "<ul><li>a</li><li>b</li></ul>",
        f"<@{ben.id}> </hearts:1>": '<span class="mention">@Ben</span> <button class="mention">/hearts</button>',
        "[a](https://a.test/)": '<a href="https://a.test/" target="_blank" rel="noopener noreferrer">a</a>',
        "[a](javascript:b) <img src=x onerror=c>": "[a](javascript:b) &lt;img src=x onerror=c&gt;",
    }
    for text in expected_html:
        ben.send_message(channel, text)
    ben.send_message(channel, f"||queen|| <t:{int(time.time()) + 45}:R>")
    timestamp = ann.page.locator(".stamp")
    initial_text = await timestamp.inner_text()
    actual_html = await ann.page.locator(".content").evaluate_all("all => all.map(node => node.innerHTML)")
    assert actual_html[1:-1] == list(expected_html.values())
    assert not await ann.page.get_by_text("queen").is_visible()
    await ann.page.get_by_role("button", name="Spoiler").click()
    assert await ann.page.get_by_text("queen").is_visible()
    await timestamp.filter(has_not_text=initial_text).filter(has_text="seconds").wait_for()


async def test_people_channels_pings_voice_and_permissions(site, minimal_bot, open_tab):
    fake_discord = site.fake_discord
    tab = await open_tab(site.url, phone=True)
    await tab.wait_for_button("Deal")
    await minimal_bot.get_channel(fake_discord.channel.id).create_thread(
        name="Table one", type=discord.ChannelType.public_thread
    )
    await tab.page.get_by_role("button", name="#Table one").click()
    await tab.page.get_by_role("heading", name="Table one", level=1).wait_for()
    await tab.send_message("Your go, @ben")
    assert await tab.page.locator(".pinged").count() == 0

    await tab.tap_sidebar_item("general")
    await tab.tap_sidebar_item("Ben")
    assert URL(tab.page.url).query["as"] == "Ben"
    assert await tab.page.locator(".thread .badge").text_content() == "1"
    await tab.tap_sidebar_item("Table one")
    assert await tab.page.locator(".pinged .content").inner_text() == "Your go, @Ben"
    await tab.tap_sidebar_item("Lounge")
    assert [person.name for person in fake_discord.server.voice_channel_by_user] == ["Ben"]
    await tab.page.get_by_role("button", name="Permissions").click()
    await tab.page.get_by_label("Attach Files").click()
    await fake_discord.wait_until(lambda: not fake_discord.channel.bot_permissions.attach_files)
    await tab.tap_sidebar_item("Hearts")
    await tab.run_command("hearts")
    assert [message.content for message in fake_discord.people[1].dm_channel.messages.values()] == ["Lobby: easy, None"]


async def test_a_tab_whose_channel_is_deleted_switches_to_another_and_finally_to_the_dm(site, open_tab):
    tab = await open_tab(site.url)
    await tab.wait_for_button("Deal")
    for deleted_name, next_name in ("hearts", "general"), ("general", "Hearts"):
        site.fake_discord.delete_channel(
            next(channel for channel in site.fake_discord.server.channels.values() if channel.name == deleted_name)
        )
        await tab.page.get_by_role("heading", name=next_name, exact=True, level=1).wait_for()
    await tab.run_command("hearts")
    await tab.wait_for_button("Deal")
