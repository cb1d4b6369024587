from io import BytesIO

import pytest
from PIL import Image, ImageStat

import render
from data.people import IntermissionTheme
from render.encoding import MAX_IMAGE_BYTES
from render.intermission import IntermissionScene


def render_theme(theme):
    return render.render_scene(IntermissionScene(theme.value))


@pytest.mark.parametrize("theme", IntermissionTheme)
def test_every_theme_has_the_table_image_dimensions_and_is_within_the_size_limit(theme):
    encoded_image = render_theme(theme)
    image = Image.open(BytesIO(encoded_image.data))
    assert image.size == (880, 660)
    assert image.format.lower() == encoded_image.extension
    assert len(encoded_image.data) <= MAX_IMAGE_BYTES


@pytest.mark.parametrize("theme", IntermissionTheme)
def test_no_theme_is_blank_at_phone_size(theme):
    phone_image = Image.open(BytesIO(render_theme(theme).data)).convert("L").resize((330, 248))
    assert ImageStat.Stat(phone_image).stddev[0] > 10


def test_each_theme_renders_a_distinct_image():
    assert len({render_theme(theme).data for theme in IntermissionTheme}) == len(IntermissionTheme)
