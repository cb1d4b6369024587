"""The one-time prompt for newcomers, and the help that is enabled if they accept it."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from bot.features.play.screens.card_count import _format_both_queen_locations
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.cards import QUEEN_OF_SPADES
from hearts.counting import compute_card_counting_state
from hearts.hand import deal
from hearts.rules import Direction, Game, Rules
from hearts.table.mode import TableMode
from hearts.table.schedule import find_turn_deadline

ACCEPT_LABEL = "I'm new"
# Ann takes the first trick. On the second, Ben's only spade is the queen, and Cleo can duck it or take it.
QUEEN_LED_AT_CLEO = (
    "AC 2S 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD",
    "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC QS",
    "3S AS 2H 3H 4H 5H 6H 7H 8H 9H TH KD AD",
)


def get_person_id(harness, player):
    table = harness.get_table(player)
    return next(
        person_id
        for person_id in (*table.people, *table.seat_requests)
        if harness.get_discord_id(table, person_id) == player.actor.id
    )


def get_turn_seconds(harness, player):
    table = harness.get_table(player)
    seat_state = table.seat_states[table.find_seat(get_person_id(harness, player))]
    return find_turn_deadline(table, seat_state, table.board) - seat_state.waiting_since


async def set_newcomer_help(player, value):
    await player.select_options("Choose what to change", "newcomer_help")
    await player.tap_button(value)


async def enable_newcomer_help(player):
    await player.run_command("hearts-settings")
    await set_newcomer_help(player, "On")


async def test_a_joiner_who_accepts_help_has_hint_and_twice_the_clock_at_an_unrated_table(harness, ann, ben):
    await ann.run_command(speed="off")
    await ben.tap_button("Join")
    assert "New to Hearts?" in ben.panel.text
    await ben.tap_button(ACCEPT_LABEL, ben.panel)
    await harness.advance_time(2)
    [lobby] = harness.get_public_messages()
    assert "Ben is new to Hearts" in lobby.text and "unrated" in lobby.text and "**Rated**" not in lobby.text
    assert not ben.panel.has_control(ACCEPT_LABEL)
    await ann.tap_button("Deal")
    assert harness.get_table(ann).mode == TableMode.CASUAL
    assert (get_turn_seconds(harness, ann), get_turn_seconds(harness, ben)) == (120, 240)
    ann_deadline, ben_deadline = (int(re.search(r"<t:(\d+):R>", player.panel.text)[1]) for player in (ann, ben))
    assert ben_deadline - ann_deadline == 120
    assert not ann.panel.has_control("Hint")
    await harness.restart_bot()
    await ben.tap_button("Hint")
    assert len(ben.panel.raised_cards) == 3
    await ann.tap_custom_id(
        CustomId(ComponentAction.HINT, harness.get_table(ann).id, harness.get_decision_number(ann)), ann.panel
    )
    assert "off at this table" in ann.panel.text
    await ben.tap_custom_id(
        CustomId(ComponentAction.UNDO, harness.get_table(ben).id, harness.get_decision_number(ben)), ben.panel
    )
    assert "off at this table" in ben.panel.text


async def test_nobody_can_hand_a_newcomers_seat_to_a_computer_before_four_minutes(harness, ann, ben):
    await enable_newcomer_help(ben)
    await harness.start_match(ann, ben, clock=0)
    await ann.pass_three_cards()
    await harness.advance_time(230)
    assert not any(seat_state.idle for seat_state in harness.get_table(ann).seat_states)
    await harness.advance_time(15)
    assert any(seat_state.idle for seat_state in harness.get_table(ann).seat_states)


async def test_the_public_lobby_asks_its_host_and_nobody_else_can_answer_for_them(harness, ann, ben):
    lobby = await ann.run_command(speed="off")
    assert not lobby.is_ephemeral and lobby.has_control(ACCEPT_LABEL) and lobby.has_control("Deal")
    await ben.tap_button(ACCEPT_LABEL, lobby)
    assert "next table that you join" in ben.last_private_text
    await ann.tap_button(ACCEPT_LABEL, lobby)
    assert harness.get_table(ann).assisted_people == {harness.get_table(ann).host}
    await harness.advance_time(2)
    assert not harness.get_public_messages()[0].has_control(ACCEPT_LABEL)


@pytest.mark.parametrize("answer", ["on", "off", None])
async def test_the_prompt_is_shown_at_only_one_table_whether_or_not_it_is_answered(harness, ann, answer):
    await ann.run_command(private=True)
    assert ann.panel.has_control(ACCEPT_LABEL)
    if answer:
        await ann.tap_custom_id(f"1:newcomer:1:0:{answer}", ann.panel)
        assert not ann.panel.has_control(ACCEPT_LABEL)
    await ann.tap_button("Leave")
    await ann.run_command(private=True)
    assert ann.panel.has_control("Deal") and not ann.panel.has_control(ACCEPT_LABEL)


async def test_someone_who_has_finished_a_hand_is_never_asked(harness, ann):
    await ann.run_command("hearts-daily")
    await harness.play_until(ann, condition=lambda: harness.get_table(ann).over)
    assert not (await ann.run_command()).has_control(ACCEPT_LABEL)


async def test_accepting_help_after_the_deal_keeps_the_others_rated(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, cleo)
    await cleo.tap_button(ACCEPT_LABEL, cleo.panel)
    assert cleo.panel.has_control("Hint") and "only the others are rated" in ann.panel.text
    table, newcomer = harness.get_table(ann), get_person_id(harness, cleo)
    for player in (ben, cleo):
        await player.tap_custom_id(CustomId(ComponentAction.LEAVE, table.id, 0, "sure"), player.panel)
    await ann.tap_custom_id(CustomId(ComponentAction.LEAVE, table.id, 0, "sure"), ann.panel)
    placings = (await harness.load_table(table.id)).result.placings
    assert {placing.person for placing in placings if placing.rated} == set(table.people) - {newcomer}


async def test_accepting_help_after_the_deal_unrates_the_match_if_no_rated_opponent_remains(harness, ann, ben):
    await harness.start_match(ann, ben)
    await ben.tap_button(ACCEPT_LABEL, ben.panel)
    assert harness.get_table(ann).mode == TableMode.CASUAL and "the match is unrated" in ann.panel.text


async def test_the_prompt_closes_at_the_first_move_and_its_stale_button_applies_to_the_next_match(harness, ann, ben):
    await harness.start_match(ann, ben)
    old_custom_id = ben.panel.get_control(ACCEPT_LABEL).custom_id
    await ben.pass_three_cards()
    assert not ben.panel.has_control(ACCEPT_LABEL)
    await ben.tap_custom_id(old_custom_id, ben.panel)
    assert "starts with your next" in ben.panel.text
    assert harness.get_table(ben).mode == TableMode.RATED and not harness.get_table(ben).assisted_people


async def test_the_setting_applies_in_the_lobby_and_is_frozen_at_the_deal(harness, ann, ben):
    await ann.run_command(speed="off")
    await ben.tap_button("Join")
    panel = ben.panel
    await enable_newcomer_help(ben)
    await ann.tap_button("Deal")
    await ben.tap_button("Off")
    await enable_newcomer_help(ann)
    table = await harness.load_table(CustomId.parse(panel.controls[0].custom_id).match_id)
    assert table.assisted_people == set(table.people) - {table.host}


async def test_a_newcomer_who_leaves_the_lobby_leaves_it_rated(harness, ann, ben, cleo):
    await enable_newcomer_help(cleo)
    await ann.run_command(speed="off")
    for joiner in (ben, cleo):
        await joiner.tap_button("Join")
    await cleo.tap_button("Leave", cleo.panel)
    await ann.tap_button("Deal")
    assert harness.get_table(ann).mode == TableMode.RATED


async def test_a_latecomers_help_unrates_nobody_else(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    await cleo.tap_button("Join")
    await cleo.tap_button(ACCEPT_LABEL, cleo.panel)
    await ann.tap_button("Seat Cleo")
    await harness.play_until(ann, ben, condition=lambda: len(harness.get_table(ann).records) == 2)
    assert harness.get_table(ann).mode == TableMode.RATED
    assert cleo.panel.has_control("Hint") and not ann.panel.has_control("Hint")
    assert "with a newcomer's help" in ann.panel.text


async def test_leaving_and_rejoining_with_help_does_not_avoid_a_rating(harness, ann, ben):
    await harness.start_match(ann, ben)
    table = harness.get_table(ann)
    await ben.tap_custom_id(CustomId(ComponentAction.LEAVE, table.id, 0, "sure"), ben.panel)
    await enable_newcomer_help(ben)
    await harness.advance_time(2)
    await ben.tap_button("Join")
    await ben.tap_custom_id(CustomId(ComponentAction.NEWCOMER, table.id, 0, "on"), ben.panel)
    assert (
        harness.get_table(ann).seat_requests
        and not harness.get_table(ann).assisted_people
        and harness.get_table(ann).mode == TableMode.RATED
    )


async def test_the_daily_deal_stays_unaided(harness, ann):
    await enable_newcomer_help(ann)
    await ann.run_command("hearts-daily")
    await ann.tap_custom_id(CustomId(ComponentAction.NEWCOMER, harness.get_table(ann).id, 0, "on"), ann.panel)
    assert ann.panel.playable_cards and not ann.panel.has_control("Hint") and not harness.get_table(ann).assisted_people


@pytest.mark.parametrize(("helped", "card", "warned"), [(True, "AS", True), (True, "3S", False), (False, "AS", False)])
async def test_only_a_newcomer_must_confirm_taking_an_avoidable_queen(
    harness, ann, ben, cleo, set_hands, monkeypatch, helped, card, warned
):
    set_hands(*QUEEN_LED_AT_CLEO)
    monkeypatch.setattr(Rules, "get_pass_direction", lambda rules, hand_index: Direction.HOLD)
    if helped:
        await enable_newcomer_help(cleo)
    await harness.start_match(ann, ben, cleo)
    for player, code in (ben, "2C"), (cleo, "KD"), (ann, "AC"), (ann, "2S"), (ben, "QS"), (cleo, card):
        await player.tap_button(code, player.panel)
    assert ("can take the Q♠, and she costs 13" in cleo.panel.text) == (card in cleo.panel.card_buttons) == warned
    if warned:
        await cleo.tap_button(card, cleo.panel)
        assert card not in cleo.panel.card_buttons


async def test_the_menu_counts_the_cards_only_for_a_seat_that_has_hint(harness, ann, ben, cleo, set_hands, monkeypatch):
    set_hands(*QUEEN_LED_AT_CLEO)
    monkeypatch.setattr(Rules, "get_pass_direction", lambda rules, hand_index: Direction.HOLD)
    await enable_newcomer_help(ann)
    await harness.start_match(ann, ben, cleo)
    await ben.tap_button("2C")
    await cleo.tap_button("KD")
    for player in (ann, ben):
        await player.tap_button("Menu")
    expected_count_text = (
        "The Q♠ is still out. Hearts still out: 13. Void: Cleo in clubs; Maya in clubs. Anyone can still shoot"
    )
    assert expected_count_text in ann.panel.text
    assert "Hearts still out" not in ben.panel.text


async def test_the_export_has_the_setting_and_each_matchs_help(harness, ann):
    await enable_newcomer_help(ann)
    await harness.start_match(ann, hands=1)
    await harness.play_hand(ann)
    await ann.run_command("hearts-settings")
    await ann.tap_button("My data")
    await ann.tap_button("Export")
    file = next(
        snapshot.message.attachments[0] for snapshot in ann.private_messages[::-1] if snapshot.message.attachments
    )
    data = json.loads(await file.read())
    assert data["preferences"]["newcomer_help"] and data["matches"][0]["newcomer_help"]


async def test_a_newcomers_replay_warns_of_the_queen_too(harness, ann):
    await enable_newcomer_help(ann)
    await harness.start_match(ann, hands=1)
    await harness.play_hand(ann)
    await ann.tap_custom_id(CustomId(ComponentAction.REPLAY, harness.get_table(ann).id, 0, "0"), ann.panel)
    assert harness.get_table(ann).mode == TableMode.REPLAY and harness.get_table(ann).assisted_people == {
        harness.get_table(ann).host
    }


def test_with_two_decks_the_card_count_reports_both_queens():
    rules = Rules(Game.CANCELLATION, players=6)
    view = deal(rules, Random(0)).view(0)
    other_cards = tuple(card for card in view.hand if card != QUEEN_OF_SPADES)
    sentences = [
        _format_both_queen_locations(
            compute_card_counting_state(replace(view, hand=(*other_cards, *[QUEEN_OF_SPADES] * queen_count)))
        )
        for queen_count in range(3)
    ]
    assert sentences == [
        "Both queens are still out.",
        "One Q♠ is in your hand, and one is still out.",
        "Both queens are in your hand.",
    ]
