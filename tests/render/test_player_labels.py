"""Rendering of player names and avatars, which are untrusted input."""

from io import BytesIO

import pytest
from PIL import Image

from render import text
from render.canvas import Canvas
from render.player_labels import PORTRAIT_NAMES, PlayerLabels, draw_badge_avatar, get_display_name
from render.scenes import PlayerBadge


def render_portrait(badge):
    canvas = Canvas(Image.new("RGB", (100, 100)))
    draw_badge_avatar(canvas, badge, (50, 50), 96)
    return canvas.image


def encode_test_image(image, image_format):
    buffer = BytesIO()
    image.save(buffer, image_format)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "username", "expected"),
    [
        ("Зоя", "zoya", "Зоя"),
        ("Nguyễn", "n", "Nguyễn"),
        ("Zoe\u0308", "z", "Zoë"),
        ("李雷", "lilei", "lilei"),
        ("Li 雷", "lilei", "lilei"),
        ("مريم", "maryam", "maryam"),
        ("🦊🦊", "foxes", "foxes"),
        ("🦊 Robin 🦊", "r", "Robin"),
        ("𝓡𝓸𝓫𝓲𝓷", "r", "Robin"),
        ("**@everyone**", "e", "**@everyone**"),
        ("  two\r\n lines ", "t", "two lines"),
        ("x\u0336\u0321\u0322y\u202e", "t", "xy"),
        ("\u200b", "unseen", "unseen"),
        ("李雷", "", "Player"),
        ("", "", "Player"),
    ],
)
def test_a_name_is_displayed_using_only_glyphs_in_the_font(name, username, expected):
    assert get_display_name(PlayerBadge(name, username)) == expected


@pytest.mark.parametrize("name", ["W" * 32, "i" * 200, "Bartholomew Jones", "Al"])
@pytest.mark.parametrize("max_width", [60, 172, 400])
def test_fitted_text_does_not_exceed_max_width(name, max_width):
    assert 0 < text.measure_text_width(*text.fit_text_to_width(name, 32, max_width)) <= max_width


def test_the_font_size_shrinks_before_a_name_is_truncated():
    assert text.fit_text_to_width("Maya", 32, 172) == ("Maya", 32)
    assert text.fit_text_to_width("Bartholomew", 32, 172)[0] == "Bartholomew"
    assert text.fit_text_to_width("W" * 32, 32, 172)[0].endswith("W…")


def test_a_sentence_truncates_its_names_and_never_its_template_text():
    labels = PlayerLabels((PlayerBadge("W" * 32), PlayerBadge("{0}")))
    sentence = labels.format_with_names("{} and {} win!", 0, 1, font_size=64, max_width=820)
    assert sentence.endswith("W… and {0} win!")
    assert text.fit_text_to_width(sentence, 64, 820)[0] == sentence


def test_the_viewer_is_you_with_a_capital_only_at_the_start():
    labels = PlayerLabels((PlayerBadge("Robin"), PlayerBadge("Maya")), viewer=0)
    assert labels.format_with_names("{} gave her to {}", 0, 1, font_size=26, max_width=800) == "You gave her to Maya"
    assert labels.format_with_names("{} gave her to {}", 1, 0, font_size=26, max_width=800) == "Maya gave her to you"


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "GIF", "WEBP"])
@pytest.mark.parametrize("size", [(1, 1), (128, 128), (300, 40)])
def test_an_avatar_of_any_shape_fills_its_ring(image_format, size):
    red, green, blue = render_portrait(
        PlayerBadge("Robin", avatar=encode_test_image(Image.new("RGB", size, "red"), image_format))
    ).getpixel((50, 14))
    assert red > 240 and green < 16 and blue < 16


@pytest.mark.parametrize(
    "avatar",
    [
        b"",
        b"not an image",
        encode_test_image(Image.radial_gradient("L"), "PNG")[:400],
        encode_test_image(Image.new("1", (4000, 4000)), "PNG"),
    ],
    ids=["empty", "text", "cut short", "huge"],
)
def test_an_invalid_avatar_falls_back_to_the_initial(avatar):
    assert (
        render_portrait(PlayerBadge("Robin", avatar=avatar))
        == render_portrait(PlayerBadge("Robin"))
        != render_portrait(PlayerBadge("Zoe"))
    )


def test_each_computer_has_a_portrait_that_a_person_of_that_name_does_not_get():
    portraits = [
        render_portrait(PlayerBadge(name.title(), is_computer=is_computer))
        for name in PORTRAIT_NAMES
        for is_computer in (True, False)
    ]
    assert len({image.tobytes() for image in portraits}) == 2 * len(PORTRAIT_NAMES)
