from itertools import pairwise, product
from random import Random

import pytest

from hearts.cards import DECK
from render import cards, fan, sprites
from render.scenes import CardStyle


def test_the_bundled_sprites_are_exactly_those_that_a_card_style_can_request():
    expected_names = {
        cards.get_card_sprite_name(*variant) for variant in product(DECK, cards.CourtCardStyle, (False, True))
    } | {"back"}
    for width in cards.SPRITE_WIDTHS:
        assert {path.stem for path in (sprites.ASSETS_DIRECTORY / "cards" / str(width)).iterdir()} == expected_names


@pytest.mark.parametrize("card_count", range(1, 14))
def test_a_fan_shows_every_index_and_cuts_through_no_face(card_count):
    rng, width = Random(card_count), cards.FULL_WIDTH
    for _ in range(20):
        hand = tuple(rng.sample(DECK, card_count))
        left_edges, is_tucked = fan.compute_card_fan_layout(hand, width, 840, CardStyle())
        assert left_edges[0] >= -420 and left_edges[-1] + width <= 420
        for card, (left, right) in zip(hand, pairwise(left_edges), strict=False):
            needs_full_face = cards.is_court_card(card) and not is_tucked
            assert (
                right - left >= width * (fan.COURT_FACE_FRACTION if needs_full_face else fan.CORNER_INDEX_FRACTION) - 1
            )
