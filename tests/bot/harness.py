"""Test harness that runs the real bot on simcord, with players who act only on visible messages."""

import asyncio
import hashlib
import re
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

import discord
import simcord

from bot.app.client import HeartsBot
from bot.app.settings import Settings
from bot.runtime.scheduler import DeadlineScheduler
from bot.ui.custom_ids import CustomId
from data import matches
from data.connection import open_database
from render import EncodedImage
from tests.bot.clock import FakeClock
from tests.bot.fast_forward import fast_forward_hand
from tests.bot.internals import (
    patch_slow_operations,
    run_executor_jobs_inline,
    send_component_interaction,
    shorten_settle_wait,
    to_discord_message,
)
from tests.bot.overflow import expand_overflow

CARD_ID_PATTERN = re.compile(r":([2-9TJQKA][CDHS])$")
MODERATOR_PERMISSIONS = discord.Permissions(manage_guild=True, manage_messages=True)
# Maps each Menu button's label to the label prefixes of the buttons in its submenu.
SUBMENU_LABELS = {
    "This match": ("Pause", "End ", "Don't ", "Lock", "Unlock", "Agree"),
    "More": ("How to play", "Statistics", "Today's deal", "🔈", "🔊"),
    "Last summary": ("Replay this deal", "Copy deal details"),
}
# The label prefixes of the buttons under a lobby's Options.
LOBBY_OPTIONS_LABELS = ("Leave", "Rules", "Call for players", "Notify me")
_SUIT_SYMBOLS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}


class FakeRenderer:
    """A fast replacement for the scene renderer.

    Equal scenes produce equal bytes, and `scenes` maps those bytes back to the scene.
    """

    def __init__(self):
        self.scenes = {}

    def __call__(self, scene, compact=False):
        digest = hashlib.sha1(repr(scene).encode()).digest()
        self.scenes[digest] = scene
        return EncodedImage(digest, "jpg")


@dataclass
class MessageSnapshot:
    """A copy of one of the bot's messages at the time it was read."""

    message: discord.Message
    harness: GuildHarness
    chat_count_below: int

    @property
    def id(self):
        return self.message.id

    @property
    def is_ephemeral(self):
        return self.message.flags.ephemeral

    @property
    def text(self):
        """The message content, with suit emojis replaced by symbols and command mentions by names."""
        text = re.sub(r"<:(\w+?)(_4c)?:\d+>", lambda match: _SUIT_SYMBOLS[match[1]], self.message.content)
        text = re.sub(r"<(/[-a-z]+):\d+>", r"\1", text)
        return re.sub("[\N{VARIATION SELECTOR-15}\N{WORD JOINER}]", "", text).replace("\N{NO-BREAK SPACE}", " ")

    @property
    def rows(self):
        return [row.children for row in self.message.components]

    @property
    def controls(self):
        return [expanded for row in self.rows for control in row for expanded in expand_overflow(control)]

    @property
    def enabled_labels(self):
        """The labels of the enabled buttons and the placeholders of the enabled selects."""
        return [_get_label(control) for control in self.controls if not control.disabled]

    @property
    def green_labels(self):
        """The labels of the enabled success-style buttons, which mark the suggested next action."""
        success = discord.ButtonStyle.success
        return [
            control.label
            for control in self.controls
            if getattr(control, "style", None) == success and not control.disabled
        ]

    @property
    def card_buttons(self):
        return {match[1]: control for control in self.controls if (match := CARD_ID_PATTERN.search(control.custom_id))}

    @property
    def playable_cards(self):
        return [code for code, button in self.card_buttons.items() if not button.disabled]

    @property
    def raised_cards(self):
        return [code for code, button in self.card_buttons.items() if button.style == discord.ButtonStyle.primary]

    @property
    def alt_text(self):
        return self.message.attachments[0].description

    async def read_scene(self):
        return self.harness.fake_renderer.scenes[await self.message.attachments[0].read()]

    async def read_table_scene(self):
        """Return the attachment's table scene, unwrapping it if it is inside a highlight scene."""
        scene = await self.read_scene()
        return getattr(scene, "table", scene)

    def has_control(self, label_prefix):
        return any(label.startswith(label_prefix) for label in self.enabled_labels)

    def get_control(self, name):
        enabled = [control for control in self.controls if not control.disabled]
        exact_matches = [
            control for control in enabled if _get_label(control) == name or control.custom_id.endswith(f":{name}")
        ]
        candidates = exact_matches or [control for control in enabled if _get_label(control).startswith(name)]
        assert candidates, f"no enabled control matches {name!r}: labels={self.enabled_labels}, text={self.text!r}"
        return candidates[0]


class Player:
    def __init__(self, harness, actor, channel):
        self.harness, self.actor, self.channel = harness, actor, channel
        self.tap_count = 0

    @property
    def visible_messages(self):
        """The bot's messages that are visible to this player, oldest first."""
        return self.harness.get_bot_messages(self.channel, self.actor.id)

    @property
    def private_messages(self):
        return [snapshot for snapshot in self.visible_messages if snapshot.is_ephemeral]

    @property
    def panel(self):
        """The newest ephemeral message that has controls."""
        return next(snapshot for snapshot in self._iter_newest_first() if snapshot.is_ephemeral and snapshot.controls)

    @property
    def last_private_text(self):
        """The text of the newest ephemeral message."""
        return self.private_messages[-1].text

    async def run_command(self, command="hearts", **options):
        is_dm = self.channel.guild is None
        channel_args = () if is_dm else (self.channel,)
        result = await self.actor.slash(*channel_args, command, **options)
        assert result.acknowledged
        return self.visible_messages[-1]

    async def tap_button(self, name, snapshot=None):
        """Tap the button whose label, card code or custom id suffix matches `name`.

        The button is looked up on `snapshot`, or by default on the newest message that has it.
        """
        if lobby := self._find_lobby_hiding(name, snapshot):
            await self.tap_button("Options", lobby)
            snapshot = self.panel
        if submenu := self._find_submenu(name, snapshot):
            await self.tap_button(submenu, self.panel)
            snapshot = self.panel
        snapshot = snapshot or self._get_message_with_control(name)
        await self.tap_custom_id(snapshot.get_control(name).custom_id, snapshot)

    async def tap_custom_id(self, custom_id, snapshot, values=None):
        assert (await self.send_custom_id(custom_id, snapshot, values)).acknowledged

    async def send_custom_id(self, custom_id, snapshot, values=None):
        """Send an interaction with any `custom_id`, as a lagging client or a stale button would."""
        stored_message = self.harness.env.backend.get_message(snapshot.message.channel.id, snapshot.id)
        data = {"custom_id": str(custom_id), "component_type": 3 if values else 2, "values": values or []}
        self.tap_count += 1
        return await send_component_interaction(self.actor, stored_message, data)

    async def select_options(self, name, *values):
        snapshot = self._get_message_with_control(name)
        selected = [value.actor if isinstance(value, Player) else value for value in values]
        assert (
            await self.actor.select(snapshot.message, selected, custom_id=snapshot.get_control(name).custom_id)
        ).acknowledged
        self.tap_count += 1

    async def send_chat(self, message_count=1):
        for _ in range(message_count):
            await self.actor.send(self.channel, "chat")

    async def pass_three_cards(self):
        panel = self.panel
        for code in [code for code in panel.playable_cards if code not in panel.raised_cards][
            : 3 - len(panel.raised_cards)
        ]:
            await self.tap_button(code, panel)
        await self.tap_button("Pass", self.panel)

    async def make_move(self, next_hand=True):
        """Pass, play a card or tap Next hand, as the panel requires. Return whether an action was taken."""
        panel = self.panel
        if panel.playable_cards and any(_get_label(control) == "Pass" for control in panel.controls):
            await self.pass_three_cards()
        elif panel.playable_cards:
            await self.tap_button(panel.playable_cards[0], panel)
        elif next_hand and panel.has_control("Next hand"):
            await self.tap_button("Next hand", panel)
        else:
            return False
        return True

    def _iter_newest_first(self):
        return self.harness.iter_bot_messages(self.channel, self.actor.id)

    def _find_lobby_hiding(self, name, snapshot):
        """Return the lobby message whose Options must be tapped to reach the button `name`, or None."""
        if name not in LOBBY_OPTIONS_LABELS:
            return None
        snapshots = [snapshot] if snapshot else self._iter_newest_first()
        nearest = (candidate for candidate in snapshots if {name, "Options"} & set(candidate.enabled_labels))
        lobby = next(nearest, None)
        return lobby if lobby and name not in lobby.enabled_labels else None

    def _find_submenu(self, name, snapshot):
        """Return the label of the submenu that contains `name` if the Menu is open, otherwise None."""
        submenus = [submenu for submenu, labels in SUBMENU_LABELS.items() if name.startswith(labels)]
        panels = (snapshot for snapshot in self._iter_newest_first() if snapshot.is_ephemeral and snapshot.controls)
        panel = snapshot or next(panels, None) if submenus else None
        if panel is None or "More" not in panel.enabled_labels or panel.has_control(name):
            return None
        return next((submenu for submenu in submenus if submenu in panel.enabled_labels), None)

    def _get_message_with_control(self, name):
        def has_match(snapshot):
            return snapshot.has_control(name) or name in snapshot.playable_cards

        matching = next((snapshot for snapshot in self._iter_newest_first() if has_match(snapshot)), None)
        assert matching, (
            f"no message has control {name!r}: "
            f"{[(snapshot.text, snapshot.enabled_labels) for snapshot in self.visible_messages]}"
        )
        return matching


class GuildHarness:
    """A bot and a simulated guild with one text channel, `channel`."""

    def __init__(self, settings, fake_renderer, seed):
        self.settings, self.fake_renderer, self.seed = settings, fake_renderer, seed
        self.env = None
        self._exit_stack = AsyncExitStack()

    async def create_bot(self):
        self.db = await self._exit_stack.enter_async_context(open_database(self.settings.database))
        self.seed += 1
        self.clock = FakeClock(lambda: self.env.now().timestamp() if self.env else 0)
        self.bot = HeartsBot(self.db, self.settings, self.clock, Random(self.seed))
        self._exit_stack.push_async_callback(self.bot.close)
        return self.bot

    async def stop_bot(self):
        await self._exit_stack.aclose()

    async def restart_bot(self, downtime_seconds=0):
        await self.stop_bot()
        await self.env.advance_time(downtime_seconds)
        await self.env.restart_bot(await self.create_bot())
        run_executor_jobs_inline()

    def create_player(self, name, *, guild=None, channel=None, is_moderator=False, username=None):
        guild = guild or self.guild
        roles = [guild.create_role("Mods", permissions=MODERATOR_PERMISSIONS)] if is_moderator else []
        user = self.env.create_user(username or name.lower(), global_name=name)
        return Player(self, guild.add_member(user, roles=roles), channel or self.channel)

    def create_players(self, count):
        return [self.create_player(name) for name in ["Ann", "Ben", "Cleo", "Dev", "Elif", "Finn", "Gus"][:count]]

    def get_public_messages(self, channel=None):
        """Return the bot's non-ephemeral, non-system messages in `channel`, oldest first."""
        return [
            snapshot
            for snapshot in self.get_bot_messages(channel or self.channel, None)
            if not snapshot.message.is_system()
        ]

    def get_bot_messages(self, channel, viewer_id):
        return list(self.iter_bot_messages(channel, viewer_id))[::-1]

    def iter_bot_messages(self, channel, viewer_id):
        """Yield the bot's messages in `channel` that are visible to `viewer_id`, newest first.

        This is a generator because copying a message out of simcord is slow.
        """
        stored_messages = self.env.backend.messages.get(channel.id, {}).values()
        chat_count_below = 0
        for message in sorted(stored_messages, key=lambda message: message.id, reverse=True):
            if message.author_id != self.env.backend.bot_user.id:
                chat_count_below += 1
            elif message.visible_to(viewer_id):
                yield MessageSnapshot(to_discord_message(self.env, message), self, chat_count_below)

    def get_table(self, player):
        """Return the full in-memory state of the table that `player`'s panel shows."""
        match_id = CustomId.parse(player.panel.controls[0].custom_id).match_id
        return next(display.table for display in self.bot.displays if display.table.id == match_id)

    def get_decision_number(self, player):
        """Return the decision number that `player`'s next move must carry."""
        table = self.get_table(player)
        seat_states_by_user_id = {
            self.get_discord_id(table, seat_state.person): seat_state
            for seat_state in table.seat_states
            if seat_state.person is not None
        }
        return seat_states_by_user_id[player.actor.id].decision

    async def load_table(self, match_id):
        return await matches.load_match_table(self.db, match_id)

    def get_discord_id(self, table, person):
        return next(display for display in self.bot.displays if display.table.id == table.id).people[person].discord_id

    def get_channel_requests(self):
        return [request for request in self.env.http_requests if request.path.startswith("/channels/")]

    def get_pinged_ids(self):
        """Return the ids of the users whom the bot's channel posts have notified, in order."""
        posts = (
            request.json
            for request in self.get_channel_requests()
            if request.method == "POST" and "content" in request.json
        )
        return [int(user) for post in posts for user in post["allowed_mentions"].get("users", ())]

    async def advance_time(self, seconds):
        await self.clock.advance_time(seconds, self.env.advance_time, self._wait_until_idle)

    async def _wait_until_idle(self):
        """Wait for simcord to settle and for every table-advancing task to finish.

        simcord waits only for work started by its own events, but a test may have woken a table directly.
        """
        await self.env.settle()
        while advance_tasks := [
            task
            for task in self.bot.services.workers._tasks
            if task.get_coro().cr_code is DeadlineScheduler._run_callback.__code__
        ]:
            await asyncio.wait(advance_tasks)
            await self.env.settle()

    async def skip_time(self, seconds):
        """Jump `seconds` ahead in one step. Each overdue timer fires once, as after a system suspend."""
        await self.env.advance_time(seconds)
        await self.advance_time(2)

    async def start_match(self, host, *others, **options):
        """Create a table as `host`, join `others` and deal. The `speed` option defaults to "off"."""
        await host.run_command(**{"speed": "off", **options})
        for other in others:
            await other.tap_button("Join")
        await host.tap_button("Deal")

    async def play_until(self, *players, condition, next_hand=True, every_tap=True, max_iterations=3000):
        for _ in range(max_iterations):
            if not (every_tap or condition()):
                await fast_forward_hand(self, *players)
            has_moved = False
            for player in players:
                if condition():
                    return
                has_moved = await player.make_move(next_hand) or has_moved
            if not has_moved:
                await self.advance_time(1)
        raise AssertionError(f"condition was never met: {[player.panel.text for player in players]}")

    async def play_hand(self, *players, every_tap=False):
        """Play until the current hand's summary or the end of the match.

        Most moves are fast-forwarded unless `every_tap` is true, so a test of intermediate states must set it.
        """
        await self.play_until(
            *players, condition=lambda: players[0].panel.has_control("Review"), next_hand=False, every_tap=every_tap
        )

    async def play_match(self, *players, every_tap=False):
        await self.play_until(*players, condition=lambda: players[0].panel.has_control("Rematch"), every_tap=every_tap)


@asynccontextmanager
async def open_harness(database_path, fake_renderer=None, seed=0, **settings):
    harness = GuildHarness(Settings(database=database_path, **settings), fake_renderer, seed)
    # The fake clock stands still between taps, so the double-tap guard would ignore every second play.
    with patch_slow_operations(), patch("bot.displays.panel.DOUBLE_TAP_SECONDS", 0):
        env = harness.env = simcord.Env(await harness.create_bot(), shard_count=1, settle_timeout=60)
        shorten_settle_wait(env)
        try:
            await env.start()
            run_executor_jobs_inline()
            harness.guild = env.create_guild()
            harness.channel = harness.guild.create_text_channel("hearts")
            await env.settle()
            yield harness
        finally:
            await harness.stop_bot()
            await env.shutdown()
    env.raise_errors()


def _get_label(control):
    return getattr(control, "label", None) or getattr(control, "placeholder", None) or ""
