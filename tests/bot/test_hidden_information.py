"""No message or image depends on cards hidden from its viewer."""

import logging
from dataclasses import replace
from random import Random

import pytest

import render
from bot.app.logs import RedactingFormatter
from bot.features.play.screens.panel import build_panel_content
from bot.features.play.screens.public import build_public_table_content
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import ScreenLocation
from bot.ui.panel_state import PanelState, PanelStatus
from data.people import ImagePreference, Person, UserPreferences
from hearts.hand import Hand
from hearts.options import TableOptions
from hearts.record import MoveSource
from hearts.table import lobby, play
from hearts.table.dealer import Dealer
from hearts.table.forced_moves import is_hand_outcome_determined
from hearts.table.state import ChannelRef
from hearts.table.transition import apply_table_event
from hearts.table.view import build_table_view
from render.scenes import PlayerBadge
from tests.helpers import VARIANTS, format_rules_id

ANN, BEN, SPECTATOR = 1, 2, 3
PEOPLE = {person: Person(person, person, f"P{person}", f"p{person}") for person in (ANN, BEN, SPECTATOR)}
PAGES = "table", "menu", "sheet", "summary/0", "leave"


def iter_table_states(rules, rng):
    options = TableOptions(game=rules.game, players=rules.players, aids=True)
    table = lobby.join_table(lobby.create_lobby_table(ChannelRef(1, 1, public=True), options, ANN, 0), 0, BEN)
    table = apply_table_event(table, lambda table, now: lobby.start_match(table, now, ANN, Dealer(rng)), 0)
    while not table.board.over:
        yield table
        view = table.record.hand.view(rng.choice(sorted(table.board.seats_to_act)))
        cards = tuple(rng.sample(view.hand, 3) if view.must_pass else rng.sample(view.legal, 1))
        table = apply_table_event(
            table,
            lambda t, now, seat=view.seat, cards=cards: play.apply_move(t, now, seat, cards, MoveSource.PERSON),
            0,
        )


def redeal_hidden_cards(table, viewer, rng):
    """Return `table` with the cards that `viewer` has not seen permuted in the hands, passes and deal."""
    hand, seat = table.record.hand, table.find_seat(viewer)
    seen_cards = {card for _, card in hand.board.plays}
    if seat is not None:
        seen_cards |= {*hand.dealt_cards[seat], *hand.view(seat).received}
    hidden_cards = [card for card in hand.board.rules.deck if card not in seen_cards]
    permutation = dict(zip(hidden_cards, rng.sample(hidden_cards, len(hidden_cards)), strict=True))

    def permute_cards(cards):
        return tuple(sorted(permutation.get(card, card) for card in cards))

    redealt_hand = Hand(
        hand.board,
        *(tuple(map(permute_cards, by_seat)) for by_seat in (hand.dealt_cards, hand.held_cards, hand.passed_cards)),
    )
    log = tuple(entry._replace(cards=permute_cards(entry.cards)) for entry in table.record.log)
    return replace(table, records=(replace(table.record, hand=redealt_hand, log=log, moves=log),))


def build_all_contents(table, viewer, image_preference=ImagePreference.ALL):
    badges = tuple(
        PlayerBadge(seat_state.computer_name or f"P{seat_state.person}", is_computer=not seat_state.person)
        for seat_state in table.seat_states
    )
    people = {
        person_id: replace(person, preferences=UserPreferences(pictures=image_preference))
        for person_id, person in PEOPLE.items()
    }
    context = ScreenContext(
        build_table_view(table, viewer), people, badges, table.find_seat(viewer), 0, image_limit=image_preference
    )
    if viewer is None:
        return [build_public_table_content(context, disguised=False)]
    return [
        build_panel_content(context, PanelStatus(PanelState(location=ScreenLocation.parse(page)))) for page in PAGES
    ]


@pytest.mark.parametrize("image_preference", [ImagePreference.ALL, ImagePreference.NONE], ids=["pictures", "text only"])
@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_dealing_the_hidden_cards_differently_changes_no_message(rules, image_preference):
    rng, ben_change_count = Random(1), 0
    for table in iter_table_states(rules, rng):
        for viewer in ANN, SPECTATOR, None:
            redealt_table = redeal_hidden_cards(table, viewer, rng)
            if is_hand_outcome_determined(redealt_table.record.hand) != is_hand_outcome_determined(table.record.hand):
                continue  # A forced outcome is public, because nobody has a decision left to make.
            assert build_all_contents(redealt_table, viewer, image_preference) == build_all_contents(
                table, viewer, image_preference
            )
        ben_change_count += build_all_contents(redealt_table, BEN, image_preference) != build_all_contents(
            table, BEN, image_preference
        )
    assert ben_change_count > rules.hand_size  # Control check: the redeal does change what Ben sees of his own cards.


@pytest.mark.parametrize("viewer", [ANN, None])
def test_dealing_the_hidden_cards_differently_changes_no_pixel(viewer):
    rng = Random(2)
    for table in list(iter_table_states(VARIANTS[1], rng))[2::12]:
        pair = table, redeal_hidden_cards(table, viewer, rng)
        first, second = (
            render.render_scene(build_all_contents(variant, viewer)[0].attachment.scene) for variant in pair
        )
        assert first == second


def mentions_card(snapshot, card):
    alt_text = " ".join(attachment.description or "" for attachment in snapshot.message.attachments)
    is_in_text = (
        str(card) in snapshot.text or f" {card.code}" in snapshot.text or card.name in f"{snapshot.text} {alt_text}"
    )
    return is_in_text or card.code in snapshot.card_buttons


async def tap_all_revealing_actions(harness, player, match_id):
    """Tap each action that could reveal cards, with each relevant argument, and return the resulting messages."""
    snapshots = []
    for action in (
        ComponentAction.HINT,
        ComponentAction.UNDO,
        ComponentAction.REVIEW,
        ComponentAction.ALL_HANDS,
        ComponentAction.DEAL_DETAILS,
        ComponentAction.REPLAY,
        ComponentAction.STEP,
        ComponentAction.PAGE,
        ComponentAction.INTERMISSION,
    ):
        for argument in "", "0", "0/alone", "summary/0", "sheet":
            await player.run_command("hearts-daily" if (await harness.load_table(match_id)).day else "hearts")
            decision = harness.get_decision_number(player)
            await player.tap_custom_id(CustomId(action, match_id, decision, argument), player.panel)
            snapshots += player.visible_messages
    return snapshots


@pytest.mark.parametrize(("mode", "text_only"), [("rated", False), ("daily", False), ("rated", True)])
async def test_no_action_reveals_a_hidden_card_of_a_rated_match_or_a_daily_attempt(harness, ann, ben, mode, text_only):
    if text_only:
        await ann.run_command("hearts-settings")
        await ann.tap_button("Text only")
    if mode == "rated":
        await harness.start_match(ann, ben)
        await ben.pass_three_cards()
    else:
        await ann.run_command("hearts-daily")
    await harness.play_until(
        ann, ben if mode == "rated" else ann, condition=lambda: len(harness.get_table(ann).board.plays) > 8
    )
    await harness.advance_time(5)
    table = harness.get_table(ann)
    seat, hand = table.find_seat(table.host), table.record.hand
    # Exclude the queen of spades, because the rules summary names it whoever holds it.
    hidden_cards = {card for held in hand.held_cards for card in held if card.code != "QS"} - {
        *hand.held_cards[seat],
        *hand.passed_cards[seat],
    }

    snapshots = await tap_all_revealing_actions(harness, ann, table.id)
    assert table.mode == mode
    assert not [card for card in hidden_cards for snapshot in snapshots if mentions_card(snapshot, card)]
    assert not any("H1-" in snapshot.text or "💡" in snapshot.text for snapshot in snapshots)
    assert (await harness.load_table(table.id)).record.hand == hand
    assert {display.table.id for display in harness.bot.displays} == {table.id}  # No replay was opened.


async def test_a_finished_daily_stays_sealed_until_its_day_has_closed(harness, ann):
    await ann.run_command("hearts-daily")
    await harness.play_until(ann, condition=lambda: ann.panel.has_control("Share"))
    match_id = harness.get_table(ann).id
    for action in ComponentAction.ALL_HANDS, ComponentAction.DEAL_DETAILS, ComponentAction.REPLAY:
        await ann.tap_custom_id(CustomId(action, match_id, 0, "0"), ann.panel)
        assert "until the day has closed" in ann.last_private_text
    await harness.skip_time(26 * 3600 + 1)
    await ann.tap_custom_id(CustomId(ComponentAction.DEAL_DETAILS, match_id, 0, "0"), ann.panel)
    assert "H1-" in ann.panel.text


def test_a_log_line_that_contains_a_table_or_a_card_is_redacted():
    table = next(iter_table_states(VARIANTS[1], Random(3)))
    logged_values = (
        table,
        table.record,
        table.record.hand,
        build_table_view(table, ANN),
        KeyError(table.record.hand.held_cards[0][0]),
    )
    line = RedactingFormatter().format(logging.LogRecord("bot", logging.ERROR, "", 0, "%r", (logged_values,), None))
    assert not any(f"'{card.code}'" in line for card in table.rules.deck)
