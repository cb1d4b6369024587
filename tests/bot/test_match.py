"""Complete matches, from the lobby to the winner."""

from random import SystemRandom

import pytest

from bot.app.client import HeartsBot
from hearts.table.state import MatchEndReason
from tests.bot.coach.conftest import reviewer  # noqa: F401


@pytest.mark.parametrize("person_count", [1, 2, 4])
async def test_a_match_is_played_from_the_lobby_to_a_winner(harness, person_count):
    players = harness.create_players(person_count)
    await harness.start_match(*players, target=50)
    await harness.play_hand(*players, every_tap=True)
    await harness.play_match(*players, every_tap=person_count == 1)
    await harness.advance_time(10)

    table = harness.get_table(players[0])
    totals = table.board.totals_after
    assert table.end_reason == MatchEndReason.PLAYED_OUT
    assert max(totals) >= 50
    assert table.winners == (totals.index(min(totals)),)
    [result] = harness.get_public_messages()
    assert f"with {min(totals)} point" in result.text
    assert (await result.read_scene()).winners == table.winners
    assert all(len(player.private_messages) == 1 and player.panel.has_control("Rematch") for player in players)


async def test_one_hand_alone_takes_at_most_17_taps_after_deal(harness, ann):
    await harness.start_match(ann, hands=1, speed="brisk")
    ann.tap_count = 0
    await harness.play_match(ann, every_tap=True)
    assert ann.tap_count <= 16


async def test_the_pass_direction_rotates_and_the_two_of_clubs_opens_the_hold_hand(harness, ann):
    await harness.start_match(ann, hands=4)
    await harness.play_match(ann)
    records = harness.get_table(ann).records
    assert [record.board.direction for record in records] == ["left", "right", "across", "hold"]
    opener, card = records[3].board.plays[0]
    assert card.code == "2C"
    assert card in records[3].hand.dealt_cards[opener]


async def test_cards_are_shuffled_with_system_random(harness):
    assert isinstance(HeartsBot(harness.db, harness.settings).services.rng, SystemRandom)


@pytest.mark.parametrize(
    "options", [{"players": 3}, {"players": 5}, {"players": 6, "jack": True}, {"game": "spot"}, {"game": "partnership"}]
)
async def test_every_game_is_played_against_experts_with_hint_undo_and_all_hands(harness, ann, options):
    await harness.start_match(ann, hands=1, level="expert", **options)
    rules = harness.get_table(ann).rules
    assert len(ann.panel.card_buttons) == rules.hand_size
    await ann.tap_button("Hint")
    await ann.tap_button("Pass")
    await ann.make_move()
    await ann.tap_button("Undo")
    assert len(ann.panel.card_buttons) == rules.hand_size
    await harness.play_match(ann, every_tap=True)
    await ann.tap_button("Review")
    await ann.tap_button("Show all hands")
    assert sum(map(len, (await ann.panel.read_scene()).hands)) == len(rules.deck)
