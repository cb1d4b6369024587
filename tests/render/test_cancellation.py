"""Rendering of Cancellation Hearts for every supported player count."""

from dataclasses import replace
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageColor

import render
from hearts.board import Board, Play
from hearts.cards import parse_cards
from hearts.rules import Direction, Game, Rules
from hearts.view import SeatView
from render import table
from render.cancellation.table import OVERHEAD_BOTTOM, SEATED_BOTTOM, compute_seat_boxes
from render.palette import GOLD, SKY, SLATE
from render.scenes import (
    AllHandsScene,
    HandHighlight,
    HandSummaryScene,
    HighlightScene,
    PlayerBadge,
    TableScene,
    WinnerScene,
)
from tests.helpers import iter_hand_states

PLAYER_COUNTS = Game.CANCELLATION.player_counts


def build_badges(player_count):
    return tuple(PlayerBadge(f"Wolfeschlegelstein {seat}", is_covered=seat == 2) for seat in range(player_count))


def build_board(card_codes):
    board = Board(Rules(Game.CANCELLATION, 10), 0, Direction.HOLD, (0,) * 10, turn=0)
    for card in parse_cards(card_codes):
        board = board.apply_play(Play(board.turn, card))
    return board


def count_pixels(image, box, colour):
    return {rgb: count for count, rgb in image.crop(box).getcolors(10**6)}.get(ImageColor.getrgb(colour), 0)


@pytest.mark.parametrize("player_count", PLAYER_COUNTS)
def test_every_scene_draws_within_150_kb(player_count):
    history, badges = list(iter_hand_states(Rules(Game.CANCELLATION, player_count), seed=1)), build_badges(player_count)
    mid_hand, final_hand = history[2 * player_count - 1], history[-1]
    for scene in (
        TableScene(mid_hand.board, badges, mid_hand.view(1)),
        TableScene(mid_hand.board, badges),
        HandSummaryScene(final_hand.board, badges, 1),
        WinnerScene(final_hand.board, badges, (0,), 1),
        AllHandsScene(final_hand.board, badges, final_hand.passed_cards, 1),
        *(
            HighlightScene(highlight, TableScene(final_hand.board, badges), 3, animated=False)
            for highlight in HandHighlight
        ),
    ):
        encoded_image = render.render_scene(scene)
        assert Image.open(BytesIO(encoded_image.data)).width == 880
        assert len(encoded_image.data) <= 150_000, type(scene)


@pytest.mark.parametrize("bottom", [SEATED_BOTTOM, OVERHEAD_BOTTOM])
@pytest.mark.parametrize("player_count", PLAYER_COUNTS)
def test_no_two_seats_overlap(player_count, bottom):
    boxes = compute_seat_boxes(player_count, bottom)
    assert len(boxes) == player_count and all(0 < box.left < box.right < 880 for box in boxes)
    for first_box, second_box in combinations(boxes, 2):
        assert first_box.top != second_box.top or first_box.right < second_box.left or second_box.right < first_box.left


def test_cancelled_cards_are_grey_and_the_one_that_wins_is_gold():
    image = table.render_table_scene(TableScene(build_board("5D KD 4D KD"), build_badges(10))).image
    boxes = compute_seat_boxes(10, OVERHEAD_BOTTOM)[:4]
    assert [count_pixels(image, box, SLATE) > 3000 for box in boxes] == [False, True, False, True]
    assert [count_pixels(image, box, GOLD) > 3000 for box in boxes] == [True, False, False, False]


def test_a_trick_held_over_is_marked_until_it_is_taken():
    cancelled_trick = "2D 2D 3D 3D 4D 4D 5D 5D 2H 3H"
    play_sequences = cancelled_trick, f"{cancelled_trick} 2C", f"{cancelled_trick} 2C 3C 4C 5C 6C 7C 8C 9C TC JC"
    images = (
        table.render_table_scene(TableScene(build_board(card_codes), build_badges(10))).image
        for card_codes in play_sequences
    )
    assert [count_pixels(image, (260, 0, 670, 100), SKY) > 3000 for image in images] == [True, True, False]


def test_both_copies_of_a_duplicate_card_are_drawn_in_a_hand():
    scene = TableScene(build_board(""), build_badges(10), SeatView(build_board(""), 0, parse_cards("2C 2C QS")))
    assert table.sort_viewer_hand(replace(scene, order=parse_cards("QS 2C 2C"))) == parse_cards("QS 2C 2C")
