"""Posting a finished hand in the channel."""

import pytest

from hearts.table.mode import TableMode
from render.scenes import HandSummaryScene
from tests.bot.coach.conftest import reviewer  # noqa: F401


@pytest.fixture
async def finished_hand_cards(harness, ann):
    await harness.start_match(ann, hands=1, private=True)
    dealt_cards = list(ann.panel.card_buttons)
    await harness.play_hand(ann)
    await ann.tap_button("Review")
    return dealt_cards


async def test_one_tap_posts_a_hand_and_its_button_deals_a_reader_the_same_cards(
    harness, ann, ben, finished_hand_cards
):
    await ann.tap_button("Post hand")
    [post] = harness.get_public_messages()
    assert isinstance(await post.read_scene(), HandSummaryScene)
    assert "**Ann** scored" in post.text and "You" not in post.alt_text
    await harness.restart_bot()
    await ben.tap_button("Play these cards")
    assert list(ben.panel.card_buttons) == finished_hand_cards
    assert harness.get_table(ben).mode == TableMode.REPLAY


async def test_a_hand_is_posted_once(harness, ann, finished_hand_cards):
    panel = ann.panel
    for _ in range(2):
        await ann.tap_button("Post hand", panel)
    assert "posted already" in ann.last_private_text and len(harness.get_public_messages()) == 1
    assert not ann.panel.has_control("Post hand")


async def test_a_private_hand_that_was_not_posted_is_dealt_to_nobody(harness, ann, ben, finished_hand_cards):
    lobby = await ben.run_command()
    await ben.tap_custom_id(f"1:same:{harness.get_table(ann).id}:0:0/0", lobby)
    assert "its cards stay private" in ben.last_private_text


async def test_posting_one_hand_exposes_no_other_hand_of_a_private_match(harness, ann, ben):
    await harness.start_match(ann, private=True)
    await harness.play_hand(ann)
    await ann.tap_button("Next hand")
    await harness.play_hand(ann)
    await ann.tap_button("Review")
    await ann.tap_button("Post hand")
    [post] = harness.get_public_messages()
    await ben.tap_custom_id(f"1:same:{harness.get_table(ann).id}:0:0/0", post)
    assert "its cards stay private" in ben.last_private_text


async def test_a_daily_deal_cannot_be_posted_while_others_can_play_it(harness, ann):
    await ann.run_command("hearts-daily")
    await harness.play_hand(ann)
    await ann.tap_button("Review")
    assert not ann.panel.has_control("Post hand")
    await ann.tap_custom_id(f"1:post:{harness.get_table(ann).id}:0:0", ann.panel)
    assert "stay hidden" in ann.last_private_text and not harness.get_public_messages()
