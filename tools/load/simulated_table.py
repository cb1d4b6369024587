"""Simulated users who play at one table, using only what their panels display."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from bot.displays import panel as panel_module
from bot.fake_discord import Channel, FakeDiscord, InteractionTimeoutError, Message, SimulatedUser
from bot.fake_discord.model import Json
from bot.ui.custom_ids import ComponentAction, CustomId
from tools.load.audit import DisplayAuditor

SELECTED_BUTTON_STYLE = 1  # Discord's primary button style.
MOVE_ACTIONS = (ComponentAction.PLAY, ComponentAction.PASS, ComponentAction.PICK, ComponentAction.NEXT)
RETRY_DELAY_SECONDS = 30  # Wait after the bot rejects a request for a table.


class ButtonTap(NamedTuple):
    person: SimulatedUser
    panel: Message
    button: Json


@dataclass
class ClientMetrics:
    """Latencies and failures observed by simulated users. Latencies are in seconds from the tap."""

    response_latencies: list[float] = field(default_factory=list)
    card_latencies: list[float] = field(default_factory=list)
    unanswered_count: int = 0
    # First line of the host's panel, each time no user had a button to tap within the timeout.
    stall_messages: list[str] = field(default_factory=list)
    rejected_count: int = 0
    text_only_turn_count: int = 0  # Cards played from a panel without an image.


class ClientProfile(NamedTuple):
    tap_interval_seconds: float = 3  # Mean interval between taps at one table.
    timeout_seconds: float = 20
    speed: str = "brisk"
    hand_count: int = 0


def group_buttons_by_action(message: Message) -> dict[ComponentAction, list[Json]]:
    buttons_by_action = defaultdict(list)
    for button in message.enabled_components:
        buttons_by_action[CustomId.parse(button["custom_id"]).action].append(button)
    return dict(buttons_by_action)


def has_unchanged_button(message: Message, button: Json) -> bool:
    """Return whether `message` still has `button` enabled in the same style, so a tap on it has not shown.

    Labels are ignored, because they change when the suit emojis become available.
    """
    return any(
        component["custom_id"] == button["custom_id"] and component["style"] == button["style"]
        for component in message.enabled_components
    )


def parse_match_id(message: Message) -> int:
    return next(
        (match_id for component in message.components if (match_id := CustomId.parse(component["custom_id"]).match_id)),
        0,
    )


class SimulatedTable:
    def __init__(
        self,
        fake_discord: FakeDiscord,
        channel: Channel,
        people: list[SimulatedUser],
        level: str,
        profile: ClientProfile,
        auditor: DisplayAuditor,
    ) -> None:
        self.fake_discord, self.channel, self.people, self.level, self.profile = (
            fake_discord,
            channel,
            people,
            level,
            profile,
        )
        self.metrics = ClientMetrics()
        self.match_id = 0
        self._auditor, self._rng = auditor, Random(channel.id)
        self._panels: dict[tuple[int, SimulatedUser], Message] = {}

    async def play_match(self) -> None:
        """Create or resume a table and play its match to the end, retrying after failures and timeouts."""
        self._panels.clear()
        with self.fake_discord.subscribe_to_changes(self._on_message, self.channel):
            while True:
                with suppress(InteractionTimeoutError, TimeoutError):
                    if await self._start_or_resume_match():
                        await self._play_until_finished()
                        return
                    self.metrics.rejected_count += 1
                    await asyncio.sleep(RETRY_DELAY_SECONDS)

    def find_panel(self, person: SimulatedUser) -> Message | None:
        panel = self._panels.get((self.match_id, person))
        return panel if panel and not panel.deleted else None

    def _on_message(self, message: Message | None) -> None:
        if message and isinstance(viewer := message.viewer, SimulatedUser) and not message.deleted:
            key = parse_match_id(message), viewer
            if key not in self._panels or self._panels[key].id <= message.id or self._panels[key].deleted:
                self._panels[key] = message
            self._auditor.record_panel(key[0], message)

    async def _start_or_resume_match(self) -> bool:
        host, *guests = self.people
        reply = await self._run_hearts_command(host)
        self.match_id = parse_match_id(reply)
        if not self.match_id:
            return False
        if ComponentAction.DEAL not in group_buttons_by_action(reply):
            for guest in guests:
                await self._run_hearts_command(guest)
            return True
        for guest in guests:
            lobby = await guest.wait_for_message(self.channel, self._is_lobby, self.profile.timeout_seconds)
            await self._tap_button(ButtonTap(guest, lobby, lobby.get_component("Join")))
            await self._wait_until(lambda guest=guest: self.find_panel(guest))
        await self._tap_button(ButtonTap(host, reply, group_buttons_by_action(reply)[ComponentAction.DEAL][0]))
        return True

    def _is_lobby(self, message: Message) -> bool:
        return (
            not message.is_ephemeral
            and parse_match_id(message) == self.match_id
            and ComponentAction.JOIN in group_buttons_by_action(message)
        )

    async def _run_hearts_command(self, person: SimulatedUser) -> Message:
        options = {"level": self.level, "speed": self.profile.speed, "hands": self.profile.hand_count}
        reply = (await self._record_response(person.run_command(self.channel, "hearts", **options))).message
        await self._wait_until(lambda: not reply.is_loading)
        return reply

    async def _play_until_finished(self) -> None:
        while True:
            try:
                button_tap = await self._wait_until(self._find_next_tap)
            except TimeoutError:
                panel = self.find_panel(self.people[0])
                self.metrics.stall_messages.append(panel.content.partition("\n")[0] if panel else "No panel")
                raise
            action = CustomId.parse(button_tap.button["custom_id"]).action
            if action == ComponentAction.REMATCH:
                return
            start_time = time.perf_counter()
            with suppress(InteractionTimeoutError, TimeoutError):  # The next iteration retries on the unchanged panel.
                await self._make_move(button_tap, action, start_time)
            if action == ComponentAction.PLAY:
                await asyncio.sleep(panel_module.DOUBLE_TAP_SECONDS)
            await asyncio.sleep(
                start_time + self.profile.tap_interval_seconds * self._rng.uniform(2 / 3, 4 / 3) - time.perf_counter()
            )

    async def _make_move(self, button_tap: ButtonTap, action: ComponentAction, start_time: float) -> None:
        is_text_only = not button_tap.panel.attachments
        await self._tap_button(button_tap)
        try:
            await self._wait_until(
                lambda: (
                    (panel := self.find_panel(button_tap.person)) and not has_unchanged_button(panel, button_tap.button)
                )
            )
        finally:
            if action == ComponentAction.PLAY:
                self.metrics.card_latencies.append(time.perf_counter() - start_time)
                self.metrics.text_only_turn_count += is_text_only

    def _find_next_tap(self) -> ButtonTap | None:
        for person in self.people:
            if panel := self.find_panel(person):
                buttons_by_action = group_buttons_by_action(panel)
                for action in (*MOVE_ACTIONS, ComponentAction.REMATCH):
                    if choices := [
                        component
                        for component in buttons_by_action.get(action, ())
                        if component["style"] != SELECTED_BUTTON_STYLE
                    ]:
                        return ButtonTap(person, panel, self._rng.choice(choices))
        return None

    async def _tap_button(self, button_tap: ButtonTap) -> None:
        await self._record_response(button_tap.person.click_button(button_tap.panel, button_tap.button))

    async def _record_response(self, request):
        metrics = self.metrics
        try:
            interaction = await request
        except InteractionTimeoutError:
            metrics.unanswered_count += 1
            raise
        metrics.response_latencies.append(interaction.response_seconds)
        return interaction

    async def _wait_until(self, condition):
        return await self.fake_discord.wait_until(condition, self.channel, timeout_seconds=self.profile.timeout_seconds)
