"""The viewer's pages, built without a bot, for every kind of game."""

from random import Random

import pytest

from bot.features.coach.screens.steps import build_step, get_step_number, list_step_numbers
from bot.features.coach.screens.viewer import build_viewer_page
from bot.ui.content import MAX_ALT_TEXT_LENGTH, MAX_CONTENT_LENGTH, MAX_SELECT_CHOICES
from bot.ui.text_only import replace_image_with_text
from hearts.options import TableOptions
from hearts.rules import Game
from hearts.table import lobby
from hearts.table.dealer import Dealer
from hearts.table.state import ChannelRef
from tests.bot.test_hand_history import apply_next_move, build_context
from tests.helpers import build_review
from tests.render.test_coach import is_within_size_limits

OPTION_SETS = (
    TableOptions(players=3, jack=True),
    TableOptions(game=Game.SPOT, players=6),
    TableOptions(game=Game.PARTNERSHIP),
    TableOptions(game=Game.CANCELLATION, players=6),
    TableOptions(game=Game.CANCELLATION, players=10),
)


def play_table(options):
    table = lobby.start_match(lobby.create_lobby_table(ChannelRef(1, 1), options, 1, 0), 0, 1, Dealer(Random(0)))
    while not table.board.over:
        table = apply_next_move(table)
    return table


@pytest.mark.parametrize("options", OPTION_SETS)
@pytest.mark.parametrize("is_face_up", [False, True])
def test_every_page_of_a_hand_full_of_mistakes_fits_discords_limits(options, is_face_up):
    table = play_table(options)
    seat, context = table.find_seat(1), build_context(table, 1)
    decisions = table.record.get_decisions(seat)
    decision_indexes = {get_step_number(view): index for index, (view, _) in enumerate(decisions)}
    review = build_review(decisions, dict.fromkeys(range(len(decisions)), 2.5)) if table.rules.has_review else None
    pages = [
        build_viewer_page(context, build_step(table.record, seat, step_number, is_face_up), decision_indexes, review)
        for step_number in list_step_numbers(table.board)
    ]
    for page in pages:
        custom_ids = [control.custom_id for row in page.rows for control in row]
        assert len(set(custom_ids)) == len(custom_ids) and len(page.rows[0][0].choices) <= MAX_SELECT_CHOICES
        assert len(page.attachment.alt_text) <= MAX_ALT_TEXT_LENGTH
        assert len(replace_image_with_text(page).text) <= MAX_CONTENT_LENGTH
    assert all(is_within_size_limits(page.attachment.scene) for page in (*pages[:2], pages[-1]))


@pytest.mark.parametrize("options", OPTION_SETS[:3])
def test_the_pass_from_my_seat_holds_only_my_cards_and_those_i_received(options):
    table = play_table(options)
    record, seat = table.record, table.find_seat(1)
    step = build_step(record, seat, 0, is_face_up=False)
    visible_cards = {card for cards in (*step.hands, *step.moves, step.received) for card in cards}
    assert visible_cards == {*record.hand.dealt_cards[seat], *record.hand.view(seat).received}
    assert not step.board.plays
