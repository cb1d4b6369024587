"""A seeded property test, with the real evaluation: Hint, Review, puzzles, the report and the trend agree."""

from random import Random

import pytest

from bot.features.coach import load_or_compute_hand_review
from bot.features.puzzles import sources
from bot.features.puzzles.question import PuzzleQuestion
from hearts.cards import format_card_codes
from hearts.hand import generate_deal
from hearts.hint import compute_hint
from hearts.review import rebuild_hand_before_decision
from tests.bot.coach.helpers import open_report
from tests.bot.coach.test_viewer import read_every_step
from tests.helpers import CLASSIC


async def test_all_five_readers_agree_on_every_position(harness, set_hands, ann):
    set_hands(*map(format_card_codes, generate_deal(CLASSIC, Random(1))))
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    table, services = harness.get_table(ann), harness.bot.services
    record, seat = table.record, table.find_seat(table.host)
    await load_or_compute_hand_review(services, table, record, seat)
    await ann.tap_button("Review")
    scenes = await read_every_step(ann)

    choices = []
    for index, (view, move) in enumerate(record.get_decisions(seat)):
        if len(view.legal) == 1:
            continue
        scene = scenes[0 if view.must_pass else len(view.board.tricks) - table.rules.hand_size]
        hint, best = compute_hint(view), scene.values[0]
        assert (hint.cards, hint.reason, 0) == (best.cards, best.reason, best.cost)
        # A position without a stored evaluation, so that the puzzle computes its own.
        position = sources.PuzzlePosition(
            PuzzleQuestion(view), rebuild_hand_before_decision(record, seat, index), table
        )
        answer = await sources.grade_answer(services, position, move)
        assert (answer.chosen, answer.best) == (scene.played, best)
        choices.append((scene.played, best))

    mistakes = [(played.cost, played.cards, best.cards) for played, best in choices if played.is_mistake]
    total_cost = sum(played.cost for played, _ in choices)
    assert len(mistakes) >= 3
    await open_report(ann)
    report = await ann.panel.read_scene()
    worst_mistakes = sorted(mistakes, key=lambda mistake: -mistake[0])[:3]
    assert [(item.cost, item.chosen, item.better) for item in report.worst_mistakes] == worst_mistakes
    assert report.cost == pytest.approx(total_cost)
    await ann.run_command("hearts-stats")
    assert (await ann.panel.read_scene()).mistake_costs == pytest.approx((total_cost,))
