"""Hint and Undo, tested through the player interface."""

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.hint import compute_hint
from hearts.record import ActionKind
from hearts.table.view import build_table_view


def get_host_view(harness, player):
    table = harness.get_table(player)
    return build_table_view(table, table.host).seat_view


def build_custom_id(player, action):
    return CustomId(action, player.harness.get_table(player).id, player.harness.get_decision_number(player))


async def test_a_hint_raises_its_cards_says_why_and_is_recorded(harness, ann):
    await harness.start_match(ann)
    for _ in range(3):
        suggestion = compute_hint(get_host_view(harness, ann))
        suggested_codes = {card.code for card in suggestion.cards}
        await ann.tap_button("Hint")
        assert (
            set(ann.panel.raised_cards)
            == suggested_codes
            == {card.code for card in (await ann.panel.read_scene()).raised}
        )
        assert f"💡 {suggestion.text}" in ann.last_private_text
        await ann.make_move()
        assert not ann.panel.raised_cards
        assert "💡" not in ann.last_private_text
    assert [entry.kind for entry in harness.get_table(ann).record.log].count(ActionKind.HINT) == 3


async def test_one_person_cannot_queue_up_hints_ahead_of_the_computers(harness, ann):
    await harness.start_match(ann)
    async with harness.bot.services.get_long_job_lock(harness.get_table(ann).host):
        await ann.tap_button("Hint")
    assert "still working" in ann.last_private_text
    assert ActionKind.HINT not in [entry.kind for entry in harness.get_table(ann).record.log]


@pytest.mark.parametrize("action", [ComponentAction.HINT, ComponentAction.UNDO])
async def test_aids_that_the_host_turned_off_are_refused(harness, ann, action):
    await harness.start_match(ann, aids=False)
    assert not ann.panel.has_control("Hint")
    await ann.tap_custom_id(build_custom_id(ann, action), ann.panel)
    assert "off at this table" in ann.last_private_text


async def test_undo_goes_back_decision_by_decision_to_the_pass_and_survives_a_restart(harness, ann):
    await harness.start_match(ann)
    views = []
    for _ in range(4):
        views.append(get_host_view(harness, ann))
        await ann.make_move()
    for earlier_view in reversed(views):
        await ann.tap_button("Undo")
        await harness.restart_bot()
        assert get_host_view(harness, ann) == earlier_view
    assert len(ann.panel.playable_cards) == 13


async def test_undo_does_not_make_a_stale_button_valid(harness, ann):
    await harness.start_match(ann)
    await ann.make_move()
    stale_panel = ann.panel
    await ann.make_move()
    await ann.tap_button("Undo")
    before = harness.get_table(ann).board
    await ann.tap_button(stale_panel.playable_cards[0], stale_panel)
    assert harness.get_table(ann).board == before


async def test_undo_ends_with_the_hands_last_card(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    await ann.tap_custom_id(build_custom_id(ann, ComponentAction.UNDO), ann.panel)
    assert "nothing to undo" in ann.last_private_text


async def test_with_friends_undo_never_crosses_the_exchange_or_another_persons_move(harness, ann, ben):
    await harness.start_match(ann, ben, aids=True)
    await ann.pass_three_cards()
    await ann.tap_button("Undo")
    await ann.pass_three_cards()
    await ben.pass_three_cards()
    await ben.tap_custom_id(build_custom_id(ben, ComponentAction.UNDO), ben.panel)
    assert "exchanged" in ben.last_private_text

    first, second = (ann, ben) if ann.panel.playable_cards else (ben, ann)
    await first.make_move()
    assert first.panel.has_control("Undo")
    await harness.play_until(first, condition=lambda: bool(second.panel.playable_cards))
    await second.make_move()
    await first.tap_custom_id(build_custom_id(first, ComponentAction.UNDO), first.panel)
    assert "Somebody else has played" in first.last_private_text
