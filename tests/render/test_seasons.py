from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from render import render_scene
from render.canvas import HEIGHT
from render.encoding import MAX_IMAGE_BYTES
from render.scenes import PlayerBadge
from render.seasons import ChampionRow, ChampionsScene, SeasonScene, SeasonStandingsRow

LONG_NAME_BADGE = PlayerBadge("W" * 32, "w")
SEASON_ROW = SeasonStandingsRow(LONG_NAME_BADGE, 100, "90.0", (1, 0.1, 0, 0.55) * 3, frozenset(range(9)), True)
SEASON_SCENE = SeasonScene("Season 12", "Week 12 of 12", (SEASON_ROW,) * 7, 12)
CHAMPION_ROW = ChampionRow("Season 12", "Mar 2027", (LONG_NAME_BADGE,) * 3, 12)


@pytest.mark.parametrize(
    "scene",
    [
        SEASON_SCENE,
        replace(SEASON_SCENE, rows=(SEASON_ROW,)),
        ChampionsScene((CHAMPION_ROW,) * 6),
        ChampionsScene((CHAMPION_ROW,)),
    ],
)
def test_the_largest_and_smallest_season_scenes_render_within_the_size_limits(scene):
    encoded_image = render_scene(scene)
    assert Image.open(BytesIO(encoded_image.data)).height <= HEIGHT and len(encoded_image.data) <= MAX_IMAGE_BYTES


def test_a_dropped_week_looks_different_from_one_that_counts():
    assert render_scene(SEASON_SCENE) != render_scene(
        replace(SEASON_SCENE, rows=(SEASON_ROW._replace(counted_weeks=frozenset(range(12))),) * 7)
    )
