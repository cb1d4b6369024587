"""A person has at most one single-hand match of each kind, and must confirm before another replaces it."""

from random import Random

import pytest

from hearts.deal_code import SharedDeal, encode_deal_code
from hearts.hand import generate_deal
from hearts.options import TableOptions
from hearts.rules import Direction, Game
from tests.bot.test_navigation_state import DEAL_CODE


def make_code(options):
    return encode_deal_code(SharedDeal(options, generate_deal(options.build_rules(), Random(1)), Direction.HOLD, 0))


@pytest.mark.parametrize("options", [TableOptions(players=4), TableOptions(game=Game.CANCELLATION, players=10)])
async def test_a_second_replay_ends_the_first_only_after_confirmation(harness, ann, options):
    await ann.run_command("hearts-replay", code=DEAL_CODE)
    first_id = harness.get_table(ann).id
    prompt = await ann.run_command("hearts-replay", code=make_code(options))
    assert not (await harness.load_table(first_id)).over
    await harness.restart_bot()
    await ann.tap_button("End it and play this", prompt)
    assert (await harness.load_table(first_id)).over
    assert (ann.panel.id, harness.get_table(ann).rules.players) == (prompt.id, options.players)


async def test_declining_a_second_replay_returns_to_the_first(harness, ann):
    held_cards = list((await ann.run_command("hearts-replay", code=DEAL_CODE)).card_buttons)
    await ann.run_command("hearts-replay", code=make_code(TableOptions(players=4)))
    await ann.tap_button("Continue it")
    assert [list(snapshot.card_buttons) for snapshot in ann.private_messages] == [held_cards]


async def test_replaying_a_finished_hand_asks_before_it_ends_another_replay(harness, ann):
    await ann.run_command("hearts-replay", code=DEAL_CODE)
    first_id = harness.get_table(ann).id
    await harness.start_match(ann, hands=1, private=True)
    await harness.play_match(ann)
    finished_table = harness.get_table(ann)
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Replay this deal")
    assert not (await harness.load_table(first_id)).over
    await ann.tap_button("End it and play this")
    assert (await harness.load_table(first_id)).over
    assert harness.get_table(ann).record.hand.dealt_cards == finished_table.record.hand.dealt_cards
    assert any(snapshot.has_control("Review") for snapshot in ann.private_messages)
