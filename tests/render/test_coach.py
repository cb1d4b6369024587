from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageColor

from hearts import Game, Moon, Rules, deal
from hearts.cards import parse_cards
from render import fan, render_scene
from render.coach import (
    MatchReportScene,
    MistakeSummary,
    MoveOutcome,
    PuzzleAnswerScene,
    PuzzleProgress,
    PuzzleProgressScene,
    SecondTryScene,
)
from render.encoding import MAX_IMAGE_BYTES
from render.scenes import PlayerBadge, TableScene

ONE_CARD, THREE_CARDS = parse_cards("QS"), parse_cards("TC TD TH")
RULE_SETS = Rules(players=3, jack=True, moon=Moon.SUBTRACT), Rules(Game.SPOT, 6), Rules(Game.PARTNERSHIP)


def build_badges(rules):
    return tuple(PlayerBadge("W" * 31 + str(seat), f"w{seat}") for seat in rules.seats)


def build_finished_board(rules):
    return deal(rules, Random(0)).played_out(lambda view: view.hand[:3] if view.must_pass else view.legal[-1:]).board


def is_within_size_limits(scene):
    encoded_image = render_scene(scene)
    return Image.open(BytesIO(encoded_image.data)).size == (880, 660) and len(encoded_image.data) <= MAX_IMAGE_BYTES


@pytest.mark.parametrize("rules", RULE_SETS)
def test_report_and_retry_scenes_render_for_short_and_long_matches_of_any_game(rules):
    board, blunders = (
        build_finished_board(rules),
        (
            MistakeSummary(0, "The pass", THREE_CARDS, THREE_CARDS, 104),
            MistakeSummary(0, "Trick 12", ONE_CARD, ONE_CARD, 2.5),
        ),
    )
    long_match_boards = tuple(
        replace(board, totals=tuple(hand_index * (seat - 1) for seat in rules.seats)) for hand_index in range(60)
    )
    assert is_within_size_limits(MatchReportScene("Hearts", (board,), build_badges(rules), 1, None))
    assert is_within_size_limits(MatchReportScene("Hearts", long_match_boards, build_badges(rules), 2, 1234, blunders))
    continuation = MoveOutcome(THREE_CARDS, board, build_badges(rules))
    assert is_within_size_limits(
        SecondTryScene(
            "129 points better", "Hand 60, from the pass", 2, continuation, continuation._replace(chosen=ONE_CARD)
        )
    )


def test_each_verdict_on_a_puzzle_renders_a_distinct_image():
    view = deal(Rules(), Random(0)).view(0)
    scene = PuzzleAnswerScene(TableScene(view.board, build_badges(Rules()), view), view.hand[:3], view.hand[2:5])
    assert is_within_size_limits(scene)
    assert render_scene(scene) != render_scene(replace(scene, is_correct=True))


def test_a_verdict_covers_no_tick_or_cross_in_the_hand(monkeypatch):
    marker_calls, draw_marker = [], fan.draw_card_marker
    monkeypatch.setattr(
        fan,
        "draw_card_marker",
        lambda canvas, *arguments: marker_calls.append(arguments) or draw_marker(canvas, *arguments),
    )
    hand = deal(Rules(), Random(0), 3)  # Hand index 3 is a hold hand, so it has no passing phase.
    view = hand.view(*hand.board.seats_to_act)
    table = TableScene(view.board, build_badges(Rules()), view)
    image = Image.open(BytesIO(render_scene(PuzzleAnswerScene(table, view.hand[6:7], view.hand[7:8])).data)).convert(
        "RGB"
    )
    assert len(marker_calls) == 2
    for mark, (x, y) in marker_calls:
        assert image.getpixel((x, y - 11)) == pytest.approx(ImageColor.getrgb(mark.colour), abs=40)


def test_the_puzzles_are_drawn_with_none_some_and_all_solved():
    progress_rows = tuple(PuzzleProgress("Smoking out the queen", solved_count, 100) for solved_count in (0, 1, 100))
    assert is_within_size_limits(PuzzleProgressScene(progress_rows * 2, progress_rows))
