"""Every screen is within the limits on buttons and words, and has at most one green button."""

import re
from collections import deque

import pytest

from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen
from tests.bot import test_navigation_state as walks
from tests.bot.screen_limits import assert_within_limits, count_words, measure_content
from tests.bot.test_navigation_state import two_mistake_review  # noqa: F401

# These open pages that do not depend on the table, so only the crawl from `set_up_second_hand` follows them.
SHARED_ACTIONS = {ComponentAction.RULES, ComponentAction.LEARN, ComponentAction.SETTING, ComponentAction.STATS}


def iter_navigation_taps(snapshot):
    """Yield `(custom_id, values)` for each button and select choice of `snapshot` that only navigates."""
    for control in snapshot.controls:
        for values in [[option.value] for option in getattr(control, "options", ())] or [None]:
            custom_id = CustomId.parse(control.custom_id)
            target = custom_id._replace(argument=values[0]) if values else custom_id
            is_change = target.action in (ComponentAction.SETTING, ComponentAction.OPTION) and "/" in target.argument
            if target.action in walks.NAVIGATION_ACTIONS and not (
                control.disabled or is_change or walks.SIDE_EFFECT_PATTERN.search(str(target))
            ):
                yield custom_id, values


async def crawl_screens(player, skipped_actions):
    """Open, breadth first, every screen that `player` can navigate to. Targets that differ in numbers count as one."""
    seen_targets, pending_taps = set(), deque(iter_navigation_taps(player.panel))
    while pending_taps:
        custom_id, values = pending_taps.popleft()
        target = custom_id.action, re.sub(r"\d+", "0", values[0] if values else custom_id.argument)
        if target not in seen_targets and custom_id.action not in skipped_actions:
            seen_targets.add(target)
            await player.tap_custom_id(custom_id, player.panel, values)
            pending_taps.extend(iter_navigation_taps(player.panel))


@pytest.mark.parametrize("set_up", walks.SCREENS_BY_SETUP)
async def test_every_screen_is_within_its_limits(screen_log, used_intermission, harness, ann, ben, set_up):
    """`test_every_screen_is_on_a_walk` checks that `SCREENS_BY_SETUP` lists every `Screen`."""
    await set_up(harness, ann, ben)
    expected_screens = walks.SCREENS_BY_SETUP[set_up]
    follows_all = set_up is walks.set_up_second_hand or not ann.panel.has_control("Menu")
    await crawl_screens(ann, set() if follows_all else SHARED_ACTIONS)
    assert expected_screens - {Screen.SETTINGS, Screen.PROFILE} <= {measurement.screen for measurement in screen_log}
    assert_within_limits(screen_log)


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [
        ("**Walt wins** with 0 points", 3),
        ("-# Ann's Q♠ isn't due <t:1:R>", 2),
        ("A heart is 2nd of 3", 4),
        ("### Games\n**1** · Daily deal\n-# Not played\nThat is all", 4),
    ],
)
def test_names_numbers_cards_and_numbered_lists_are_not_words(text, expected_count):
    assert count_words(text) == expected_count


def test_a_message_over_each_limit_has_a_violation_for_each():
    buttons = [Button("Go", CustomId(ComponentAction.PAGE), ButtonStyle.SUCCESS)] * 7
    assert measure_content(MessageContent("word " * 51, build_action_rows(buttons))).violations == [
        "7 buttons > 6",
        "51 words > 50",
        "7 green buttons > 1",
    ]
