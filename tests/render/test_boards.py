from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from render import render_scene
from render.encoding import MAX_IMAGE_BYTES
from render.leaderboards import (
    CaptionedStat,
    DailyResultScene,
    DailyShareScene,
    LeaderboardRow,
    LeaderboardScene,
    ProfileScene,
)
from render.scenes import PlayerBadge

ANN_BADGE, LONG_NAME_BADGE = PlayerBadge("Ann", "ann"), PlayerBadge("W" * 32, "w")
STAT = CaptionedStat("12,345th", "of 50,000 here")
ROW = LeaderboardRow(LONG_NAME_BADGE, 1, "−26", "365 days")
LEADERBOARD_SCENE = LeaderboardScene(
    "Yesterday", "Wed 30 Sep · par 12", "Score", (ROW,) * 8, ROW._replace(place=49_999)
)
FIELD_SCENE = DailyResultScene(
    "Daily deal", "Level with par.", ANN_BADGE, 6, 6, 2, (STAT,) * 4, ((-26, 1), (6, 40_000), (26, 3))
)
PROFILE_SCENE = ProfileScene(LONG_NAME_BADGE, "9 hands", 1184, (STAT,) * 6, (0, 26) * 50, (("Today", 3),) * 7)
SHARE_SCENE = DailyShareScene(
    "Daily deal", "Beat par!", LONG_NAME_BADGE, 3, (STAT,) * 3, (("Wed", 3), ("Thu", 0)) * 3 + (("Sun", 0),), 4
)


@pytest.mark.parametrize(
    "scene",
    [
        LEADERBOARD_SCENE,
        FIELD_SCENE,
        PROFILE_SCENE,
        SHARE_SCENE,
        replace(FIELD_SCENE, score_counts=()),
        *(replace(PROFILE_SCENE, recent_scores=(0,) * hand_count) for hand_count in range(3)),
    ],
)
def test_the_largest_and_smallest_leaderboard_scenes_render_within_the_size_limit(scene):
    encoded_image = render_scene(scene)
    assert Image.open(BytesIO(encoded_image.data)).width == 880
    assert len(encoded_image.data) <= MAX_IMAGE_BYTES


def test_a_row_without_a_place_shows_nothing_of_its_result():
    def render_leaderboard(*result):
        return render_scene(replace(LEADERBOARD_SCENE, rows=(LeaderboardRow(ANN_BADGE, *result),), viewer_row=None))

    assert render_leaderboard(0, "4", "", 3) == render_leaderboard(0, "26", "", 1)
    assert render_leaderboard(1, "4", "", 3) != render_leaderboard(1, "26", "", 3)
