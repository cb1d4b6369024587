from dataclasses import replace

import pytest

from hearts.rules import Game, Rules
from render.player_labels import PlayerLabels
from render.summary import format_hand_summary_headline
from tools import gallery

PLAYER_LABELS = PlayerLabels(gallery.build_default_badges(), viewer=0)


@pytest.mark.parametrize(
    ("game", "totals_after", "expected"),
    [
        (Game.CLASSIC, (-40, 50, 60, 70), "You stay in first"),
        (Game.CLASSIC, (50, 49, 90, 90), "Maya stays in first"),
        (Game.CLASSIC, (30, 60, 70, 31), "You move into first"),
        (Game.CLASSIC, (30, 30, 60, 70), "Tied for first"),
        (Game.CLASSIC, (30, 30, 30, 30), "All square"),
        (Game.CLASSIC, (90, 60, 30, 104), "Walt comes first"),
        (Game.PARTNERSHIP, (30, 60, 30, 60), "You and Walt lead"),
    ],
)
def test_the_headline_says_who_leads(game, totals_after, expected):
    board = gallery.play_random_hand(Rules(game), 1)[-1].board  # Under Classic rules this hand scores 1, 10, 0 and 15.
    totals_before = tuple(total - score for total, score in zip(totals_after, board.scores, strict=True))
    assert (
        format_hand_summary_headline(
            replace(board, totals=totals_before), PLAYER_LABELS, is_final=max(totals_after) >= board.rules.target
        )
        == expected
    )
