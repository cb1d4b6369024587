from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from hearts.cards import DECK
from render import render_scene
from render.encoding import MAX_IMAGE_BYTES
from render.scenes import PlayerBadge
from render.tournaments import (
    DealScoreRow,
    DealScoresScene,
    PlayedHand,
    PodiumScene,
    SideBySideScene,
    StandingRow,
    StandingsScene,
)
from tests.helpers import CLASSIC, iter_hand_states

LONG_NAME_BADGE = PlayerBadge("W" * 32, "w")
ROW = StandingRow(LONG_NAME_BADGE, 100, "−208.0", (-13, 13, 0, None) * 4, is_viewer=True)
DEAL_SCENE = DealScoresScene(
    "Deal 16 of 16",
    "Pass across",
    DECK[:13],
    (DealScoreRow(LONG_NAME_BADGE, -26), DealScoreRow(LONG_NAME_BADGE, 1)) * 5,
    "Footer",
)


def build_side_by_side_scene(seed, step):
    *_, hand = iter_hand_states(CLASSIC, seed)
    return SideBySideScene(
        "Deal 1",
        (PlayedHand(LONG_NAME_BADGE, hand.view(0), 4, True), PlayedHand(LONG_NAME_BADGE, hand.view(1), 9)),
        step,
        DECK,
    )


@pytest.mark.parametrize(
    "scene",
    [
        StandingsScene("W" * 50, "After 16 of 16 deals", (ROW,) * 7),
        StandingsScene("Matches", "Final", (ROW._replace(results=(), note="Final table"),)),
        *(PodiumScene("W" * 50, "A tie!", (ROW._replace(place=1),) * row_count) for row_count in range(1, 6)),
        PodiumScene("W" * 50, "A tie!", (ROW._replace(place=1),) * 4, omitted_count=96),
        StandingsScene("Unranked", "After 2 of 8 deals", (ROW._replace(place=None, results=(26, -26) * 8),)),
        DEAL_SCENE,
        replace(DEAL_SCENE, scores=DEAL_SCENE.scores[:2]),
        *(build_side_by_side_scene(seed, step) for seed in (0, 3) for step in (0, 13)),
    ],
)
def test_the_largest_and_smallest_scenes_are_four_by_three_and_within_the_size_limit(scene):
    encoded_image = render_scene(scene)
    assert Image.open(BytesIO(encoded_image.data)).size == (880, 660)
    assert len(encoded_image.data) <= MAX_IMAGE_BYTES


def test_each_step_of_a_comparison_renders_a_distinct_image():
    assert len({render_scene(build_side_by_side_scene(0, step)).data for step in range(14)}) == 14
