"""The guided first hand."""

import json
from random import Random

import pytest

from bot.features.learn.first_hand import FIRST_HAND_OPTIONS
from bot.features.learn.guide import format_tutorial_guide
from bot.ui import mobile_layout
from bot.ui.context import ScreenContext
from data.people import Person
from hearts import first_hand
from hearts.cards import QUEEN_OF_SPADES, Suit, filter_by_suit
from hearts.computers import choose
from hearts.counting import get_queen_avoiding_cards
from hearts.record import MoveSource
from hearts.table import lobby, play
from hearts.table.mode import TableMode
from hearts.table.state import ChannelRef
from hearts.table.view import build_table_view
from render.scenes import PlayerBadge

ANN = Person(1, 1, "Ann", "ann")
BADGES = (PlayerBadge("Ann", "ann"), *(PlayerBadge(name, is_computer=True) for name in ("Maya", "Walt", "Rosa")))
LESSONS = "**Pass**", "**follow suit**", "takes the trick", "**void**", "**broke hearts**", "**The queen!**", "took the"


def play_random_hand(rng):
    """Play the hand with random learner moves. Return `(view, guide_text)` for each learner decision."""
    table = lobby.create_lobby_table(ChannelRef(None, 1), FIRST_HAND_OPTIONS, ANN.id, 0)
    table = lobby.create_preset_hand_table(
        table, TableMode.FIRST_HAND, first_hand.DEAL, first_hand.DIRECTION, first_hand.LEARNER_SEAT
    )
    decisions = []
    while not table.board.over:
        view = table.record.hand.next_view()
        guide_text = format_tutorial_guide(
            ScreenContext(build_table_view(table, ANN.id), {ANN.id: ANN}, BADGES, first_hand.LEARNER_SEAT, 0)
        )
        assert 0 < mobile_layout.estimate_text_height(guide_text) <= 3 * 22, guide_text
        if view.seat == first_hand.LEARNER_SEAT:
            decisions.append((view, guide_text))
            # Pass three cards of one suit when possible, since a void is most likely to break a lesson.
            suit_cards = filter_by_suit(view.hand, rng.choice(list(Suit)))
            move = (
                rng.sample(suit_cards if len(suit_cards) > 2 else view.hand, 3)
                if view.must_pass
                else [rng.choice(view.legal)]
            )
        else:
            move = first_hand.get_scripted_tutorial_move(view) or choose(FIRST_HAND_OPTIONS.level, view)
        table = play.apply_move(table, 0, view.seat, tuple(move), MoveSource.PERSON)
    return decisions


@pytest.mark.parametrize("seed", range(4))
def test_each_lesson_matches_the_position_for_any_legal_play(seed):
    rng = Random(seed)
    for _ in range(15):
        views, guide_texts = zip(*play_random_hand(rng), strict=True)
        assert [lesson for lesson, sentence in zip(LESSONS, guide_texts, strict=False) if lesson not in sentence] == []
        passing, following, losing, void, hearts, queen, *rest = views
        assert passing.must_pass
        assert f"tap your {following.legal[0]}" in guide_texts[1] and len(following.legal) == 1
        assert all(card.suit == Suit.DIAMONDS and card < losing.board.trick[0].card for card in losing.legal)
        assert f"your {max(losing.legal)}" in guide_texts[2] and "its taker leads" in guide_texts[2]
        assert "ace is highest" in guide_texts[0] and "three back" in guide_texts[0]
        for term in "led", "duck":
            assert f"**{term}** (" in next(text for text in guide_texts if term in text)
        assert void.legal == void.hand and not void.board.hearts_broken
        assert hearts.board.led_suit == hearts.legal[0].suit == Suit.HEARTS
        assert queen.board.trick[-1].card == QUEEN_OF_SPADES and get_queen_avoiding_cards(queen)[0].suit == Suit.SPADES
        assert ("Well ducked" in guide_texts[6]) == (
            QUEEN_OF_SPADES not in rest[0].board.piles[first_hand.LEARNER_SEAT]
        )
        for view, sentence in zip(rest[1:], guide_texts[7:], strict=True):
            assert "**lead**" not in sentence or not view.board.trick
            assert "You're void" not in sentence or view.legal[0].suit != view.board.led_suit
            assert "**Duck**" not in sentence or any(sentence.endswith(f" {card}.") for card in view.legal)


async def start_first_hand(player):
    await player.run_command("hearts-learn")
    await player.tap_button("Play a first hand")


async def play_until_queen(harness, player):
    await start_first_hand(player)
    await harness.play_until(
        player, condition=lambda: "The queen!" in player.panel.text and player.panel.playable_cards
    )


async def test_it_is_private_ends_with_the_score_and_leads_to_a_table_that_still_offers_help(harness, ann):
    await start_first_hand(ann)
    await harness.play_hand(ann, every_tap=True)
    assert f"Your score is {harness.get_table(ann).board.scores[0]}." in ann.panel.text
    assert harness.get_public_messages() == []
    await ann.tap_button("Play a match")
    assert ann.panel.has_control("Deal") and ann.panel.has_control("I'm new")

    await ann.run_command("hearts-settings")
    await ann.tap_button("My data")
    await ann.tap_button("Export")
    file = next(
        snapshot.message.attachments[0] for snapshot in ann.private_messages[::-1] if snapshot.message.attachments
    )
    assert [match["mode"] for match in json.loads(await file.read())["matches"]] == ["first hand"]


async def test_once_it_is_finished_nothing_recommends_it(harness, ann):
    assert (await ann.run_command("hearts-learn")).green_labels == ["Play a first hand"]
    await ann.tap_button("Play a first hand")
    await harness.play_hand(ann)
    await ann.tap_button("Play a match")
    await ann.tap_button("I'm new")
    assert "first hand" not in ann.panel.text
    learn_page = await ann.run_command("hearts-learn")
    assert learn_page.green_labels == ["Puzzles"] and "first hand" not in learn_page.text


async def test_taking_the_queen_needs_a_second_tap_and_can_be_undone(harness, ann):
    await play_until_queen(harness, ann)
    await ann.tap_button("KS")
    assert "can take the Q♠" in ann.panel.text
    await ann.tap_button("KS")
    await harness.advance_time(2)
    assert "Your K♠ took the queen" in ann.panel.text
    await ann.tap_button("Undo")
    assert "The queen!" in ann.panel.text


async def test_it_survives_an_idle_day_and_a_restart_and_starts_over_after_leaving(harness, ann):
    await play_until_queen(harness, ann)
    stale_panel = ann.panel
    await harness.restart_bot(downtime_seconds=24 * 60 * 60)
    await ann.run_command("hearts-learn")
    await ann.tap_button("Go on with your first hand")
    assert "The queen!" in ann.panel.text
    await ann.tap_button("Menu")
    await ann.tap_button("Leave")
    await ann.tap_button(stale_panel.playable_cards[0], stale_panel)
    assert not any(snapshot.playable_cards for snapshot in ann.private_messages if snapshot.id == stale_panel.id)
    await start_first_hand(ann)
    assert "**Pass** three" in ann.panel.text
