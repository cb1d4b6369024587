"""Measures the messages that the bot renders against the limits on buttons and words for a phone screen.

The `screen_log` fixture holds a `Measurement` of every message that a test has caused so far. To list the messages of
any tests, run them with `SCREEN_REPORT=FILE` in the environment, and then `python -m tests.bot.screen_limits FILE`.
"""

import json
import re
import sys
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from bot.delivery.ephemeral import EphemeralMessageWriter
from bot.delivery.message_sender import MessageSender
from bot.displays.panel import Panel
from bot.displays.standalone_page import StandalonePage
from bot.ui.content import Button, ButtonStyle
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from data.people import ImagePreference
from hearts.table.state import COMPUTER_NAMES, TablePhase

UNLIMITED = 10_000
PLAYER_NAMES = {"Ann", "Ben", "Cleo", "Dev", "Elif", "Finn", "Gus", "Mo", *COMPUTER_NAMES}
_CARD_CODE_PATTERN = re.compile(r"[2-9TJQKA][CDHS]")
# A line that starts with a list number or an ordinal, with the line of subtext that follows it, if any.
_LIST_ITEM_PATTERN = re.compile(
    r"^(?:\*\*\d+\*\* |(?:\*\*)?\d+(?:\\?\.|st|nd|rd|th)\W(?!of )).*(?:\n-# .*)?", re.MULTILINE
)
_LIST_BUTTON_PATTERN = re.compile(r"(?:\w+ )?(\d+)")
_NON_WORD_PATTERN = re.compile(r"<[^<>\s]+>|https?://\S+|\b[JQKA](?=[♣♦♥♠\s])(?! [a-z])|\b\d+(?:st|nd|rd|th)\b")
_WORD_PATTERN = re.compile(r"[^\W\d_][\w'’-]*")


class Limits(NamedTuple):
    button_count: int
    word_count: int


DEFAULT_LIMITS, MENU_LIMITS = Limits(6, 50), Limits(9, 50)
# Keyed by a `Screen`, or by a name that `_classify_frame` or `_classify_message` returns.
LIMITS_BY_KIND = {
    "lobby": Limits(4, 25),
    "hand": Limits(4, 20),
    "admin": MENU_LIMITS,
    "channel test": Limits(6, UNLIMITED),
    "policy": Limits(6, UNLIMITED),
    Screen.MENU: MENU_LIMITS,
    Screen.PROMPTS: MENU_LIMITS,
    Screen.OPTIONS: MENU_LIMITS,
    Screen.SETTINGS: MENU_LIMITS,
    Screen.PRIVACY: MENU_LIMITS,
    Screen.REVIEW: MENU_LIMITS,  # The hand viewer.
    Screen.TRICKS: MENU_LIMITS,
    Screen.RULES: Limits(6, 120),
    Screen.DEAL_DETAILS: Limits(6, UNLIMITED),
}
_ADMIN_ACTIONS = {ComponentAction.ADMIN, ComponentAction.MODERATE, ComponentAction.MANAGE_SEASONS}
_ANSWER_ACTIONS = {
    ComponentAction.VOTE,
    ComponentAction.ADMIT,
    ComponentAction.DECLINE,
    ComponentAction.COVER_IDLE,
    ComponentAction.NEWCOMER,
}


class Measurement(NamedTuple):
    kind: str
    screen: str | None  # The `Screen` of the panel or standalone page. None for any other message.
    text: str
    labels: list[str]  # Excludes cards, selects and the buttons of a numbered list.
    green_labels: list[str]
    word_count: int
    limits: Limits

    @property
    def violations(self):
        counts = {
            "buttons": (len(self.labels), self.limits[0]),
            "words": (self.word_count, self.limits[1]),
            "green buttons": (len(self.green_labels), 1),
        }
        return [f"{count} {noun} > {limit}" for noun, (count, limit) in counts.items() if count > limit]

    def format_report(self):
        summary = ", ".join(self.violations) or "within the limits"
        heading = f"== {self.kind}: {len(self.labels)} buttons, {self.word_count} words ({summary})"
        return f"{heading}\n{self.text}\n{self.labels}"


def count_words(text):
    """Return the number of words in `text`, excluding names, numbers, cards, mentions and numbered lists."""
    words = _WORD_PATTERN.findall(_NON_WORD_PATTERN.sub(" ", _LIST_ITEM_PATTERN.sub("", text)))
    return sum(word.removesuffix("'s") not in PLAYER_NAMES for word in words)


def measure_content(content, kind="message", screen=None, may_say_more=False):
    """Return the `Measurement` of `content`. If `may_say_more`, its words are unlimited."""
    buttons = [control for row in content.rows for control in row if isinstance(control, Button)]
    counted_buttons = [button for button in buttons if not _is_card_or_list_button(button, content.text)]
    button_limit, word_limit = LIMITS_BY_KIND.get(kind, DEFAULT_LIMITS)
    if kind == "hand":  # Pass is an extra button, and a pending question adds a line and a row.
        actions = [button.custom_id.action for button in counted_buttons]
        answer_count = sum(action in _ANSWER_ACTIONS for action in actions)
        answer_count += sum(
            button.custom_id.argument.startswith((Screen.START_NEW_MATCH, Screen.PROMPTS)) for button in counted_buttons
        )
        button_limit += actions.count(ComponentAction.PASS) + answer_count
        word_limit += 15 if answer_count else 0
    return Measurement(
        kind,
        screen,
        content.text,
        [button.label for button in counted_buttons],
        [button.label for button in buttons if button.style == ButtonStyle.SUCCESS and button.enabled],
        count_words(content.text),
        Limits(button_limit, UNLIMITED if may_say_more else word_limit),
    )


def assert_within_limits(measurements):
    reports = {measurement.format_report() for measurement in measurements if measurement.violations}
    assert not reports, "\n\n".join(sorted(reports))


def record_screens(monkeypatch):
    """Return a list that receives a `Measurement` of each distinct message that the bot renders."""
    measurements, seen_messages, rendering_hosts = [], set(), []
    enqueue_frame, build_payload = EphemeralMessageWriter.enqueue_frame, MessageSender._build_payload

    def is_new(content):
        key = content.text, content.rows
        return key not in seen_messages and not seen_messages.add(key)

    def wrap_send_frame(send_frame):
        def send_recorded_frame(host):
            rendering_hosts.append(host)
            try:
                send_frame(host)
            finally:
                rendering_hosts.pop()

        return send_recorded_frame

    def record_frame(writer, content):
        if rendering_hosts and is_new(content):
            measurements.append(measure_content(content, *_classify_frame(rendering_hosts[-1])))
        enqueue_frame(writer, content)

    def record_message(sender, content, suit_emojis):
        if is_new(content):
            measurements.append(measure_content(content, _classify_message(content)))
        return build_payload(sender, content, suit_emojis)

    for host_class in Panel, StandalonePage:
        monkeypatch.setattr(host_class, "_send_frame", wrap_send_frame(host_class._send_frame))
    monkeypatch.setattr(EphemeralMessageWriter, "enqueue_frame", record_frame)
    monkeypatch.setattr(MessageSender, "_build_payload", record_message)
    return measurements


def append_report(path, measurements):
    with Path(path).open("a") as file:
        file.writelines(json.dumps(measurement) + "\n" for measurement in measurements)


def _is_card_or_list_button(button, text):
    if _CARD_CODE_PATTERN.fullmatch(button.custom_id.argument) or button.suit is not None:
        return True
    match = _LIST_BUTTON_PATTERN.fullmatch(button.label)
    return bool(match and any(re.match(rf"\W*{match[1]}\b", item) for item in _LIST_ITEM_PATTERN.findall(text)))


def _classify_frame(host):
    """Return `(kind, screen, may_say_more)` for the frame that the `PageHost` `host` is rendering."""
    screen = kind = host.location.screen
    may_say_more = host._build_page_context().person.preferences.pictures == ImagePreference.NONE
    if screen == Screen.PRIVACY and host.location.detail.startswith("policy"):
        kind = "policy"
    elif screen == Screen.TABLE:
        table = host._display.table
        if table.phase == TablePhase.LOBBY:
            kind = "lobby"
        elif table.phase == TablePhase.PLAYING or table.is_showing_last_trick:
            kind = "watched hand" if table.find_seat(host._person) is None else "hand"
        else:
            kind = f"{'end' if table.over else 'summary'} ({table.mode})"
        may_say_more |= table.capabilities.is_guided or (kind == "hand" and host._person in table.assisted_people)
    return kind, screen, may_say_more


def _classify_message(content):
    """Return the kind of a message that no `PageHost` rendered, from the actions of its controls."""
    actions = {control.custom_id.action for row in content.rows for control in row}
    if actions & _ADMIN_ACTIONS:
        return "admin"
    if ComponentAction.CHANNEL_TEST in actions:
        return "channel test"
    if ComponentAction.DEAL in actions:
        return "lobby"
    return f"message ({', '.join(sorted(actions))})"


def main(path, *options):
    """Print the largest message of each kind in the report at `path`: those over the limits, or with `--all`, all."""
    measurements = [Measurement(*json.loads(line)) for line in Path(path).read_text().splitlines()]
    listed = sorted((entry for entry in measurements if entry.violations or "--all" in options), key=lambda e: e.kind)
    for _, group in groupby(listed, lambda entry: entry.kind):
        entries = list(group)
        size_keys = (lambda e: len(e.labels), lambda e: e.word_count, lambda e: len(e.green_labels))
        largest = (max(entries, key=lambda e: (key(e), len(e.labels), e.word_count)) for key in size_keys)
        print(*dict.fromkeys(entry.format_report() for entry in largest), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
