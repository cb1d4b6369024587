"""Every scene renders within the upload size limit and shows only what its viewer may see."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat

import render
from hearts.board import Play
from hearts.cards import Suit, parse_cards
from hearts.hand import Hand, generate_deal
from hearts.rules import Direction, Game, Rules
from render import table
from render.scenes import (
    CardStyle,
    CardStyleScene,
    CourtCardsScene,
    HandHighlight,
    HandSummaryScene,
    HighlightScene,
    PlayerBadge,
    QuickStartScene,
    TableScene,
)
from tools import gallery

BADGES = gallery.build_default_badges()[:4]
HAND_STATES = gallery.play_random_hand(Rules(), 1)
INITIAL_HAND, HAND_AFTER_PASS, FINAL_HAND = HAND_STATES[0], HAND_STATES[4], HAND_STATES[-1]


def render_image(scene):
    return Image.open(BytesIO(render.render_scene(scene).data))


def find_changed_region(first_scene, second_scene):
    """Return the bounding box of the pixels that differ between two rendered scenes, or None."""
    return ImageChops.difference(render_image(first_scene), render_image(second_scene)).getbbox()


def build_noise_avatar(seed):
    buffer = BytesIO()
    Image.frombytes("RGB", (64, 64), Random(seed).randbytes(64 * 64 * 3)).save(buffer, "PNG")
    return buffer.getvalue()


@pytest.mark.parametrize("game", gallery.RULES_BY_NAME)
def test_every_scene_of_every_game_draws_within_150_kb_even_with_long_names_and_noisy_avatars(game):
    badges = tuple(
        replace(badge, avatar=build_noise_avatar(seat)) for seat, badge in enumerate(gallery.EDGE_CASE_BADGES)
    )
    for name, scene in gallery.iter_game_scenes(gallery.RULES_BY_NAME[game], badges):
        encoded_image = render.render_scene(scene)
        image = Image.open(BytesIO(encoded_image.data))
        assert (encoded_image.extension, image.format, image.width) == ("jpg", "JPEG", 880), name
        assert len(encoded_image.data) <= 150_000, name


def test_a_compact_image_is_a_smaller_encoding_of_the_same_table():
    scene = gallery.build_player_view_scene(HAND_STATES[10], BADGES)
    jpeg, webp = render.render_scene(scene), render.render_scene(scene, compact=True)
    image = Image.open(BytesIO(webp.data))
    assert (webp.extension, image.format) == ("webp", "WEBP")
    assert len(webp.data) < 0.8 * len(jpeg.data)
    assert max(ImageStat.Stat(ImageChops.difference(image, render_image(scene))).mean) < 6


@pytest.mark.parametrize(
    "scene", [CourtCardsScene(), QuickStartScene(), CardStyleScene(CardStyle(), INITIAL_HAND.held_cards[0])]
)
def test_the_help_images_render_within_150_kb(scene):
    assert 20_000 < len(render.render_scene(scene).data) <= 150_000


@pytest.mark.parametrize("large", [False, True])
def test_a_hand_of_any_size_draws(large):
    hand = generate_deal(Rules(players=3), Random(0))[0]
    images = {render.render_scene(CardStyleScene(CardStyle(large), hand[:card_count])) for card_count in range(18)}
    assert len(images) == 18


@pytest.mark.parametrize("hand", [INITIAL_HAND, HAND_AFTER_PASS])
def test_cards_passed_to_a_spectator_scene_by_mistake_are_not_drawn(hand):
    spectator_scene = TableScene(hand.board, BADGES)
    scene_with_cards = replace(spectator_scene, order=hand.held_cards[0], raised=frozenset(hand.held_cards[0][:3]))
    assert render.render_scene(scene_with_cards) == render.render_scene(spectator_scene)
    assert render.render_scene(HighlightScene(HandHighlight.QUEEN, scene_with_cards, 1)) == render.render_scene(
        HighlightScene(HandHighlight.QUEEN, spectator_scene, 1)
    )


def test_the_view_decides_which_cards_are_drawn_and_the_order_only_where():
    scene = TableScene(INITIAL_HAND.board, BADGES, INITIAL_HAND.view(0), INITIAL_HAND.held_cards[0])
    assert render.render_scene(replace(scene, order=INITIAL_HAND.held_cards[1])) == render.render_scene(scene)
    assert render.render_scene(replace(scene, order=INITIAL_HAND.held_cards[0][::-1])) != render.render_scene(scene)


def test_the_viewers_seat_says_you_whatever_their_name():
    renamed = (replace(BADGES[0], name="Someone else"), *BADGES[1:])
    assert (
        find_changed_region(
            gallery.build_player_view_scene(HAND_AFTER_PASS, BADGES),
            gallery.build_player_view_scene(HAND_AFTER_PASS, renamed),
        )
        is None
    )
    assert find_changed_region(TableScene(HAND_AFTER_PASS.board, BADGES), TableScene(HAND_AFTER_PASS.board, renamed))


def test_a_long_name_stays_within_its_label():
    short_name_badges, long_name_badges = (
        (BADGES[0], replace(BADGES[0], name=name), *BADGES[2:]) for name in ("W", "W" * 32)
    )
    images = (
        table.render_table_scene(gallery.build_player_view_scene(INITIAL_HAND, badges, 2)).image
        for badges in (short_name_badges, long_name_badges)
    )
    left, _, right, _ = ImageChops.difference(*images).getbbox()
    assert left >= 630 and right <= 860  # The bounds of the right-hand seat and the caption below it.


def test_received_cards_are_marked_until_the_first_trick_is_played():
    def has_received_markers(hand):
        scene = gallery.build_player_view_scene(hand, BADGES)
        return find_changed_region(scene, replace(scene, view=replace(scene.view, received=()))) is not None

    assert [has_received_markers(hand) for hand in HAND_STATES[4:10]] == [True, True, True, True, False, False]


def test_a_finished_trick_stays_in_the_middle_and_then_moves_aside():
    def find_trick_region(board):
        (seat, card), *other_plays = board.tricks[0]
        modified_board = replace(board, tricks=((Play(seat, card._replace(rank=3)), *other_plays),))
        return find_changed_region(*(TableScene(variant, BADGES) for variant in (board, modified_board)))

    left, top, right, bottom = find_trick_region(HAND_STATES[8].board)
    assert left > 200 and top > 100 and right < 680 and bottom < 560
    _, top, right, _ = find_trick_region(HAND_STATES[9].board)
    assert top > 500 and right < 300


def test_cards_that_may_not_be_played_are_dimmed_only_on_your_turn():
    def measure_last_card_brightness(seat):
        return max(
            render_image(gallery.build_player_view_scene(HAND_AFTER_PASS, BADGES, seat))
            .crop((710, 560, 850, 600))
            .convert("L")
            .tobytes()
        )

    turn = HAND_AFTER_PASS.board.turn
    assert measure_last_card_brightness(turn) < 200 < measure_last_card_brightness((turn + 1) % 4)


def test_a_raised_card_a_covered_seat_and_each_card_style_option_change_the_image():
    scene = gallery.build_player_view_scene(HAND_AFTER_PASS, BADGES)
    variants = [
        scene,
        replace(scene, raised=frozenset(scene.order[:1])),
        replace(scene, badges=(*BADGES[:3], replace(BADGES[3], is_covered=True))),
        replace(scene, title="Daily deal"),
        *(
            replace(scene, card_style=CardStyle(**{option: True}))
            for option in ("large", "four_colours", "plain_courts")
        ),
    ]
    assert len(set(map(render.render_scene, variants))) == len(variants)


@pytest.mark.parametrize("game", [Game.SPOT, Game.PARTNERSHIP])
def test_spot_card_values_and_partners_are_marked(game):
    hand = Hand.from_deal(Rules(game), INITIAL_HAND.dealt_cards, Direction.HOLD)
    classic = Hand.from_deal(Rules(), INITIAL_HAND.dealt_cards, Direction.HOLD)
    assert find_changed_region(
        gallery.build_player_view_scene(hand, BADGES), gallery.build_player_view_scene(classic, BADGES)
    )


def test_a_summary_distinguishes_a_negative_total_from_zero_and_the_last_hand_from_others():
    def build_summary_scene(total):
        return HandSummaryScene(
            replace(FINAL_HAND.board, totals=(total - FINAL_HAND.board.scores[0], 30, 40, 50)), BADGES
        )

    assert find_changed_region(build_summary_scene(-26), build_summary_scene(0))
    assert find_changed_region(build_summary_scene(0), replace(build_summary_scene(0), is_final=True))


def test_a_moon_is_a_looping_gif_or_a_still():
    scene = HighlightScene(HandHighlight.MOON, TableScene(FINAL_HAND.board, BADGES), 0)
    encoded_image = render.render_scene(scene)
    image = Image.open(BytesIO(encoded_image.data))
    assert (encoded_image.extension, image.format, image.info["loop"]) == ("gif", "GIF", 0)
    assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(image)}) == 16
    assert len(encoded_image.data) < 600_000
    assert render_image(replace(scene, animated=False)).format == "JPEG"


@pytest.mark.parametrize("highlight", [HandHighlight.HEARTS_BROKEN, HandHighlight.QUEEN])
def test_a_highlight_leaves_the_hand_visible(highlight):
    scene = gallery.build_player_view_scene(HAND_STATES[6], BADGES)
    hand_region = (60, 560, 820, 660)
    difference = ImageChops.difference(
        render_image(scene).crop(hand_region), render_image(HighlightScene(highlight, scene, 1)).crop(hand_region)
    )
    assert sum(difference.convert("L").histogram()[:24]) > 0.9 * 760 * 100


def test_concurrent_rendering_matches_serial_rendering_and_values_survive_pickling():
    scenes = [gallery.build_player_view_scene(hand, BADGES) for hand in HAND_STATES[:24]]
    with ThreadPoolExecutor(4) as pool:
        images = list(pool.map(render.render_scene, pickle.loads(pickle.dumps(scenes))))
    assert pickle.loads(pickle.dumps(images)) == list(map(render.render_scene, scenes))


def test_an_image_is_the_same_with_warm_and_cold_caches():
    scene = CardStyleScene(CardStyle(), parse_cards("QS KH 2C"))
    render.clear_caches()
    cold_cache_image = render.render_scene(scene)
    render.warm_up_caches()
    assert render.render_scene(scene) == cold_cache_image


def test_cooling_down_frees_pillows_cached_memory_blocks():
    """`Image.core` is undocumented, and `clear_caches` is its only user."""
    previous_limit = Image.core.get_blocks_max()
    Image.core.set_blocks_max(3)
    try:
        Image.new("RGB", (100, 100)).close()
        assert Image.core.get_stats()["blocks_cached"]
        render.clear_caches()
        assert Image.core.get_stats()["blocks_cached"] == 0
    finally:
        Image.core.set_blocks_max(previous_limit)


def test_an_unknown_scene_type_is_named_in_the_error():
    with pytest.raises(TypeError, match="PlayerBadge"):
        render.render_scene(PlayerBadge("Maya"))


@pytest.mark.parametrize("four_colours", [False, True])
def test_suit_emojis_differ_in_shape_and_not_only_in_colour(four_colours):
    emojis = [Image.open(BytesIO(render.load_suit_icon(suit, four_colours))) for suit in Suit]
    assert {(emoji.format, emoji.size) for emoji in emojis} == {("PNG", (128, 128))}
    shapes = [emoji.convert("L").point(lambda level: 255 * (level < 150)) for emoji in emojis]
    for index, shape in enumerate(shapes):
        for other_shape in shapes[:index]:
            assert ImageChops.difference(shape, other_shape).histogram()[255] > 800
