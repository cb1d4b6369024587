"""The hand viewer, behind Review."""

import asyncio

import pytest

from bot.runtime.workers import WorkerJobPriority, WorkerManager
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen, ScreenLocation
from bot.ui.panel_state import PanelState
from data import messages
from hearts.table.mode import TableMode
from render.coach import GRADE_LABELS
from tests.bot.coach.helpers import choose_option, start_two_hand_match
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.screen_limits import assert_within_limits
from tests.helpers import build_review

ORIGINAL_RUN_JOB = WorkerManager.run_job


async def open_viewer(harness, player, **options):
    await harness.start_match(player, **options)
    await harness.play_hand(player)
    await player.tap_button("Review")
    table = harness.get_table(player)
    return table.record, table.find_seat(table.host)


def list_options(player):
    return [option.label for option in player.panel.rows[0][0].options]


async def read_every_step(player):
    scenes = [await player.panel.read_scene()]
    while player.panel.has_control("Next ▶"):
        await player.tap_button("Next ▶")
        scenes.append(await player.panel.read_scene())
    return scenes


async def test_every_step_is_shown_from_my_seat_with_a_cost_for_each_legal_card(harness, ann, reviewer, screen_log):
    record, seat = await open_viewer(harness, ann)
    pass_scene, *trick_scenes = await read_every_step(ann)
    assert pass_scene.moves[seat] == pass_scene.played.cards == record.hand.passed_cards[seat]
    assert pass_scene.received == record.hand.view(seat).received
    assert [scene.board.tricks[-1] for scene in trick_scenes] == list(record.board.tricks)
    for view, move in record.get_decisions(seat)[1:]:
        scene = trick_scenes[len(view.board.tricks)]
        assert (sorted(scene.hands[seat]), scene.moves[seat]) == (list(view.hand), move)
        if len(view.legal) > 1:
            assert sorted(value.cards[0] for value in scene.values) == list(view.legal)
            assert scene.played == scene.strip[len(scene.board.tricks)].played and scene.played.cards == move
    assert all(sum(map(bool, scene.hands)) == 1 for scene in (pass_scene, *trick_scenes))
    assert sum(map(bool, pass_scene.moves)) == 1
    assert sum(cell.points for cell in pass_scene.strip) == record.board.points[seat]
    assert len(reviewer.calls) == 1
    pages = [entry for entry in screen_log if entry.screen == Screen.REVIEW]
    assert_within_limits(pages)
    assert len(pages) >= 14


async def test_next_mistake_visits_each_mistake_in_play_order_and_survives_a_restart(harness, ann, reviewer):
    await open_viewer(harness, ann)
    assert "**Inaccurate:** you passed" in ann.panel.text and "by about 2.5 points" in ann.panel.text
    assert ann.panel.green_labels == ["Next mistake"]
    await harness.restart_bot()
    await ann.tap_button("Next mistake")
    scene = await ann.panel.read_scene()
    assert f"**Blunder:** you played {scene.played.cards[0]}. Better was {scene.values[0].cards[0]}," in ann.panel.text
    assert [cell.step_number for cell in scene.strip if cell.played and cell.played.is_mistake] == [
        0,
        len(scene.board.tricks),
    ]
    await ann.tap_button("First mistake")
    assert "The pass" in ann.panel.text and len(reviewer.calls) == 1


@pytest.mark.parametrize("leaves_viewer", [False, True])
async def test_the_viewer_works_before_its_costs_arrive(harness, ann, reviewer, monkeypatch, leaves_viewer):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    run_job, released = WorkerManager.run_job, asyncio.Event()

    async def run_job_slowly(workers, job, priority):
        if priority == WorkerJobPriority.SLOW:
            await harness.env.external_wait(released.wait(), reason="a slow review")
        return await run_job(workers, job, priority)

    monkeypatch.setattr(WorkerManager, "run_job", run_job_slowly)
    await ann.tap_button("Review")
    await ann.tap_button("Next ▶")
    scene = await ann.panel.read_scene()
    assert (len(scene.board.tricks), scene.status, scene.values) == (1, "Going over your decisions…", ())
    if leaves_viewer:
        await ann.tap_button("My hand")
    released.set()
    await harness.advance_time(1)
    assert len(reviewer.calls) == 1
    if leaves_viewer:
        assert ann.panel.has_control("Next hand")
    else:
        scene = await ann.panel.read_scene()
        assert len(scene.board.tricks) == 1 and scene.strip[0].played.cost == 2.5


async def test_show_all_hands_turns_the_other_cards_face_up_at_the_same_step(harness, ann):
    record, _ = await open_viewer(harness, ann)
    await ann.tap_button("Show all hands")
    scene = await ann.panel.read_scene()
    assert tuple(tuple(sorted(hand)) for hand in scene.hands) == record.hand.dealt_cards
    assert scene.moves == record.hand.passed_cards
    assert all(card.code in ann.panel.alt_text for card in record.board.rules.deck)
    await choose_option(ann, "Trick 12")
    scene = await ann.panel.read_scene()
    assert [set(hand) for hand in scene.hands] == [
        {dict(trick)[seat] for trick in record.board.tricks[-2:]} for seat in range(4)
    ]
    await ann.tap_button("Hide other hands")
    scene = await ann.panel.read_scene()
    assert len(scene.board.tricks) == 12 and sum(map(bool, scene.hands)) == 1


async def test_a_sealed_deal_is_shown_only_from_my_seat_until_it_has_closed(harness, ann, ben):
    await play_daily(harness, ann)
    await ann.tap_button("Review")
    viewer, match_id = ann.panel, harness.get_table(ann).id
    assert not any(map(viewer.has_control, ("Show all hands", "Post hand", "Try it")))
    assert all(label.startswith(("The pass", "Trick")) for label in list_options(ann))
    for argument in "0/all", "0/t3/all", "0/0/all":
        await ann.tap_custom_id(CustomId(ComponentAction.REVIEW, match_id, 0, argument), viewer)
        assert "until the day has closed" in ann.last_private_text
    await ben.tap_custom_id(CustomId(ComponentAction.REVIEW, match_id, 0, "0"), await ben.run_command("hearts-learn"))
    assert "somebody else's private game" in ben.last_private_text

    # A stored location is checked too, because it is loaded without a tap.
    [panel] = (await harness.bot.displays.load_display(match_id)).panels.values()
    panel.set_location(ScreenLocation(Screen.REVIEW, "0/t3/all"))
    await panel.reload_page()
    assert panel.location == ScreenLocation()

    await advance_to_next_day(harness)
    await ann.tap_custom_id(CustomId(ComponentAction.REVIEW, match_id, 0, "0"), ann.panel)
    await ann.tap_button("Show all hands")
    assert all((await ann.panel.read_scene()).hands)


async def test_a_spectator_sees_only_finished_hands_and_no_costs(harness, ann, ben, reviewer):
    await harness.start_match(ann)
    review_id = CustomId(ComponentAction.REVIEW, harness.get_table(ann).id, 0, "0")
    await ben.tap_custom_id(review_id, harness.get_public_messages()[0])
    assert "hasn't been played out" in ben.last_private_text
    await harness.play_hand(ann)
    await ben.tap_custom_id(review_id, harness.get_public_messages()[-1])
    scene = await ben.panel.read_scene()
    assert all(scene.hands) and scene.viewer is None and not scene.values and not reviewer.calls
    assert not any(map(ben.panel.has_control, ("Try it", "Post hand", "Next mistake")))


async def test_the_select_leads_to_the_other_hands_the_report_the_details_and_a_replay(harness, ann):
    await start_two_hand_match(harness, ann)
    await harness.play_match(ann)
    await ann.tap_button("Review")
    table = harness.get_table(ann)
    await choose_option(ann, "Hand 1")
    assert ann.panel.text.startswith("**Hand 1 · The pass")
    viewer = ann.panel
    for label, expected_text in ("Match report", "Match report"), ("Copy deal details", "H1-"):
        await choose_option(ann, label)
        assert expected_text in ann.panel.text
        await ann.tap_custom_id(viewer.get_control("Next ▶").custom_id, ann.panel)
    await choose_option(ann, "Replay this deal (hand 1)")
    replay = harness.get_table(ann)
    assert (replay.mode, replay.record.hand.dealt_cards) == (TableMode.REPLAY, table.records[0].hand.dealt_cards)


async def test_a_malformed_address_is_refused(harness, ann):
    await harness.start_match(ann, hands=1)
    await harness.play_hand(ann)
    for argument in "", "x", "0/t14", "0/t", "0/t1/1", "0/all/all":
        await ann.tap_custom_id(CustomId(ComponentAction.REVIEW, harness.get_table(ann).id, 0, argument), ann.panel)
        assert "don't recognise" in ann.last_private_text


@pytest.mark.parametrize(
    ("screen", "detail", "trick_count", "is_face_up"),
    [(Screen.TRICKS, "0/7", 7, False), (Screen.ALL_HANDS, "0", 0, True), (Screen.REVIEW, "0/40", 0, False)],
)
async def test_each_stored_location_of_a_finished_hand_opens_the_viewer(
    harness, ann, screen, detail, trick_count, is_face_up
):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    table = harness.get_table(ann)
    [panel] = (await harness.bot.displays.load_display(table.id)).panels.values()
    state_json = PanelState(location=ScreenLocation(screen, detail)).to_json()
    await messages.save_panel(harness.db, table.id, table.host, panel.message_ref, state_json)
    await harness.restart_bot()
    await harness.advance_time(1)
    scene = await ann.panel.read_scene()
    assert (len(scene.board.tricks), all(scene.hands)) == (trick_count, is_face_up)
    assert scene.status.startswith("Accuracy")


async def test_text_only_gives_the_trick_my_cards_each_cost_and_the_whole_hand(harness, ann):
    await open_viewer(harness, ann)
    await ann.tap_button("Next mistake")
    scene, alt_text, page_id = await ann.panel.read_scene(), ann.panel.alt_text, ann.panel.get_control("Show all hands")
    viewer = ann.panel
    await ann.run_command("hearts-settings")
    await ann.tap_button("Text only")
    await ann.tap_custom_id(page_id.custom_id.removesuffix("/all"), viewer)
    [text] = [message.text.replace("**", "") for message in ann.private_messages if message.id == viewer.id]
    for description in text, alt_text:
        assert all(card.name in description for _, card in scene.board.tricks[-1])
        assert "You held: " in description and "Costs 0 points: " in description
        assert "Inaccurate moves: the pass (2.5 points)" in description
        assert f"Blunders: trick {len(scene.board.tricks)} (5 points)" in description


async def test_a_hand_without_a_mistake_says_so(harness, ann, reviewer):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    table = harness.get_table(ann)
    reviewer.result_override = build_review(table.record.get_decisions(table.find_seat(table.host)), {})
    await ann.tap_button("Review")
    assert "Accuracy 100" in ann.panel.text and "**Best:** you passed" in ann.panel.text
    assert ("No mistakes", True) in [(button.label, button.disabled) for button in ann.panel.rows[2]]


async def test_the_real_review_grades_my_pass(harness, ann, monkeypatch):
    monkeypatch.setattr(WorkerManager, "run_job", ORIGINAL_RUN_JOB)
    await open_viewer(harness, ann, hands=1)
    scene = await ann.panel.read_scene()
    assert f"**{GRADE_LABELS[scene.played.grade]}:** you passed" in ann.panel.text
    assert scene.values[0].cost == 0 and scene.played in scene.values
