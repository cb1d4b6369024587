"""Forced moves are played without a tap."""

import pytest

from hearts.record import MoveSource
from hearts.table import forced_moves

EVERY_CLUB = "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC"
AUTOPLAY_LABEL = "Play my only card for me"


@pytest.fixture
def no_pass(monkeypatch):
    monkeypatch.setattr("hearts.rules.Rules.get_pass_direction", lambda rules, number: rules.pass_cycle[-1])


async def enable_autoplay(player):
    await player.run_command("hearts-settings")
    await player.tap_custom_id("1:setting:0:0:only_card/on", player.panel)


def get_forced_moves(table):
    return [move for record in table.records for move in record.moves if move.actor == MoveSource.FORCED]


async def test_a_hand_that_the_leader_must_win_is_played_automatically_and_says_why(
    harness, ann, ben, set_hands, no_pass
):
    set_hands(EVERY_CLUB)
    await harness.start_match(ann, ben, speed="stately")
    assert "You must win every trick" in ann.last_private_text and "Ann must win every trick" in ben.last_private_text
    assert not ann.panel.playable_cards
    await harness.advance_time(5)
    assert (
        "Your cards were sure to win" in ann.last_private_text
        and "Ann's cards were sure to win" in ben.last_private_text
    )
    assert harness.get_table(ann).board.scores == (0, 26, 26, 26)
    assert (await harness.load_table(harness.get_table(ann).id)).record.hand == harness.get_table(ann).record.hand


async def test_a_moon_in_the_last_hand_does_not_hide_who_won(harness, ann, set_hands, no_pass):
    set_hands(EVERY_CLUB)
    await harness.start_match(ann, hands=1)
    assert "You won the match" in ann.panel.alt_text
    assert "You shot the moon" in ann.last_private_text and "sure to win" in ann.last_private_text


async def test_with_the_setting_on_a_lone_player_is_only_asked_to_choose(harness, ann):
    await enable_autoplay(ann)
    await harness.start_match(ann)
    await ann.pass_three_cards()
    while playable := ann.panel.playable_cards:
        assert len(playable) > 1
        await ann.make_move()
    assert get_forced_moves(harness.get_table(ann))


async def test_undo_goes_back_past_a_card_that_was_played_for_you(harness, ann):
    await enable_autoplay(ann)
    await harness.start_match(ann)
    await ann.pass_three_cards()
    while True:
        forced_count, playable_cards = len(get_forced_moves(harness.get_table(ann))), ann.panel.playable_cards
        await ann.make_move()
        if len(get_forced_moves(harness.get_table(ann))) > forced_count and ann.panel.has_control("Undo"):
            break
    await ann.tap_button("Undo")
    assert ann.panel.playable_cards == playable_cards


async def test_with_other_people_autoplay_is_delayed_like_a_persons_move(harness, ann, ben, set_hands, no_pass):
    set_hands("2C 3C 4C 5D QD KD AD 2S 3S 4S 2H 3H 4H")
    await enable_autoplay(ann)
    await harness.start_match(ann, ben)
    await harness.advance_time(1)
    assert "Ann to play" in ben.last_private_text and "I'll play it for you" in ann.last_private_text
    await harness.advance_time(forced_moves.MAX_THINK_SECONDS)
    assert [move.cards[0].code for move in get_forced_moves(harness.get_table(ann))] == ["2C"]
    assert "Your turn" in ben.last_private_text


async def test_autoplay_applies_to_a_match_in_progress_and_survives_a_restart(harness, ann, set_hands, no_pass):
    set_hands("2C 3C 4C 5D QD KD AD 2S 3S 4S 2H 3H 4H")
    await harness.start_match(ann, speed="brisk")
    match_id = harness.get_table(ann).id
    await enable_autoplay(ann)
    await harness.restart_bot()
    await harness.advance_time(5)
    assert [move.cards[0].code for move in get_forced_moves(await harness.load_table(match_id))] == ["2C"]


async def test_autoplay_is_offered_after_the_first_match_only(harness, ann, set_hands, no_pass):
    set_hands(EVERY_CLUB)
    await harness.start_match(ann, hands=1)
    assert not ann.panel.has_control(AUTOPLAY_LABEL)
    await ann.tap_button("Menu")
    first_panel = ann.panel
    assert first_panel.has_control(AUTOPLAY_LABEL)
    for label in "Menu", "Rematch", "Menu":
        await ann.tap_button(label)
    assert ann.panel.has_control("My settings") and not ann.panel.has_control(AUTOPLAY_LABEL)
    await ann.tap_button(AUTOPLAY_LABEL, first_panel)
    assert (await harness.bot.services.user_cache.find_person(ann.actor.id)).preferences.only_card
