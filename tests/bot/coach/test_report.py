"""The match report."""

import asyncio

from bot.features.coach import review_queue
from bot.ui.custom_ids import ComponentAction, CustomId
from data.reviews import HandId
from hearts.review import HandReview
from tests.bot.coach.helpers import choose_option, open_report, start_two_hand_match


async def test_a_report_sums_every_hand_and_links_to_the_positions_of_its_three_worst_mistakes(harness, ann, reviewer):
    await start_two_hand_match(harness, ann)
    await harness.play_match(ann)
    await open_report(ann)
    scene = await ann.panel.read_scene()
    assert "cost about 16 points, or 8 a hand" in ann.panel.text
    assert [board.totals_after for board in scene.boards] == [
        record.board.totals_after for record in harness.get_table(ann).records
    ]
    assert [(blunder.hand_index, blunder.cost) for blunder in scene.worst_mistakes] == [(1, 6), (0, 5), (0, 2.5)]
    await harness.restart_bot()
    for rank, blunder in enumerate(scene.worst_mistakes, 1):
        await ann.tap_button(f"{rank}. Hand {blunder.hand_index + 1}")
        step = await ann.panel.read_scene()
        assert (step.board.hand_index, step.played.cards) == (blunder.hand_index, blunder.chosen)
        await choose_option(ann, "Match report")
    assert len(reviewer.calls) == 2


async def test_a_report_is_only_for_someone_who_played_in_a_match_that_is_over(harness, ann, ben, reviewer):
    reviewer.result_override = HandReview()
    await start_two_hand_match(harness, ann)
    await harness.play_hand(ann)
    report_custom_id = CustomId(ComponentAction.REPORT, harness.get_table(ann).id)
    assert not ann.panel.has_control("Match report")
    await ann.tap_custom_id(report_custom_id, ann.panel)
    assert "a match that is over" in ann.last_private_text
    await harness.play_match(ann)
    await ben.tap_custom_id(report_custom_id, harness.get_public_messages()[-1])
    assert "you played a hand" in ben.last_private_text and not reviewer.calls
    await open_report(ann)
    assert "No clear mistake" in ann.panel.text


async def test_the_review_queue_is_round_robin_and_bounded(harness, ann, ben, reviewer, monkeypatch):
    await start_two_hand_match(harness, ann, ben)
    await harness.play_match(ann, ben)
    table, completed = harness.get_table(ann), asyncio.Queue()
    hands, queue = [HandId(table.id, 0), HandId(table.id, 1)], review_queue.ReviewQueue(harness.bot.services)
    monkeypatch.setattr(review_queue, "MAX_QUEUED_PEOPLE", 2)
    for person in table.people:
        assert queue.enqueue_hands(person, hands, lambda person=person: completed.put(person))
    assert not queue.enqueue_hands(99, hands, None)
    assert [await completed.get(), await completed.get()] == list(table.people)
    seats = [table.find_seat(person) for person in table.people]
    assert [(decisions[0][0].board.hand_index, decisions[0][0].seat) for decisions in reviewer.calls] == [
        (hand_index, seat) for hand_index in range(2) for seat in seats
    ]


async def test_a_deferred_report_shows_its_chart_and_is_completed_after_a_restart(harness, ann, monkeypatch):
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    with monkeypatch.context() as patch:
        patch.setattr(review_queue, "MAX_QUEUED_PEOPLE", 0)
        await open_report(ann)
    assert "Tap Refresh" in ann.panel.text and (await ann.panel.read_scene()).cost is None
    await harness.restart_bot()
    await harness.advance_time(1)
    assert "Your mistakes cost" in ann.panel.text


async def test_the_report_of_one_hand_names_each_step_and_counts_only_my_own_points(harness, ann, reviewer):
    reviewer.pass_cost = 30
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    await open_report(ann)
    pass_label, trick_label = (button.label for button in ann.panel.rows[0])
    assert pass_label == "1. The pass" and trick_label.startswith("2. Trick ")
    assert "Hand 1" not in ann.panel.text and "the others" not in ann.panel.text
