"""Retrying a reviewed hand from one decision, with the "Try it from here" button."""

from types import SimpleNamespace

from bot.ui.custom_ids import ComponentAction, CustomId
from data import profiles
from hearts.hint import Hint
from hearts.table.mode import TableMode
from tests.bot.coach.helpers import choose_option, start_two_hand_match
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.tournaments.helpers import DAY, create_tournament, play_all_deals


async def play_and_review_hand(harness, player, **options):
    await harness.start_match(player, **options)
    await harness.play_hand(player)
    await player.tap_button("Review")
    await player.tap_button("Next mistake")
    table, scene = harness.get_table(player), await player.panel.read_scene()
    view = next(view for view, move in table.record.get_decisions(scene.viewer) if move == scene.played.cards)
    return table, SimpleNamespace(view=view, chosen=scene.played.cards, better=scene.values[0].cards)


async def finish_retry(harness, player):
    await harness.play_until(player, condition=lambda: player.panel.has_control("Try again"))


async def test_a_retry_begins_at_the_decision_with_the_better_card_raised_and_nothing_to_undo(harness, ann):
    original_table, mistake = await play_and_review_hand(harness, ann)
    await ann.tap_button("Try it from here")
    await harness.restart_bot()
    view, original_view = (await ann.panel.read_table_scene()).view, mistake.view
    assert (view.hand, view.board.plays, view.received) == (
        original_view.hand,
        original_view.board.plays,
        original_view.received,
    )
    assert ann.panel.raised_cards == [mistake.better[0].code] and "💡" in ann.panel.text
    await ann.tap_custom_id(
        CustomId(ComponentAction.UNDO, harness.get_table(ann).id, harness.get_decision_number(ann)), ann.panel
    )
    assert "nothing to undo" in ann.panel.text
    assert [seat_state.computer_name for seat_state in harness.get_table(ann).seat_states] == [
        seat_state.computer_name for seat_state in original_table.seat_states
    ]


async def test_both_results_are_compared_and_the_retry_does_not_affect_statistics(harness, ann):
    original_table, mistake = await play_and_review_hand(harness, ann)
    statistics = await profiles.fetch_player_profile(
        harness.db, original_table.host, original_table.host, harness.clock.now()
    )
    await ann.tap_button("Try it from here")
    await ann.tap_button(mistake.better[0].code)
    await finish_retry(harness, ann)
    scene, retry_table = await ann.panel.read_scene(), harness.get_table(ann)
    assert (scene.first.chosen, scene.first.board) == (mistake.chosen, original_table.board)
    assert (scene.second.chosen, scene.second.board.tricks) == (mistake.better, retry_table.board.tricks)
    assert f"and scored {retry_table.board.scores[scene.seat]}." in ann.panel.text.splitlines()[2]
    assert (
        await profiles.fetch_player_profile(harness.db, original_table.host, original_table.host, harness.clock.now())
        == statistics
    )
    assert (await harness.load_table(original_table.id)).board == original_table.board

    await ann.tap_button("Try again")
    assert (
        harness.get_table(ann).id != retry_table.id and harness.get_table(ann).board.plays == mistake.view.board.plays
    )
    await ann.tap_button("Menu")
    await ann.tap_button("Back to my match", ann.panel)
    assert ann.panel.has_control("Next hand")


async def test_a_pass_is_retried_against_the_same_passes_and_links_back_to_its_review_page(harness, ann):
    original_table, _ = await play_and_review_hand(harness, ann)
    await ann.tap_button("First mistake")
    better = (await ann.panel.read_scene()).values[0].cards
    await ann.tap_button("Try it from here")
    await ann.tap_button("Pass", ann.panel)
    passes = list(original_table.record.hand.passed_cards)
    passes[original_table.find_seat(original_table.host)] = better
    assert list(harness.get_table(ann).record.hand.passed_cards) == passes
    await finish_retry(harness, ann)
    await harness.restart_bot()
    await ann.tap_button("Back to Review")
    assert "Hand 1 · The pass" in ann.panel.text


async def test_tapping_twice_creates_one_retry_and_another_decision_replaces_it(harness, ann):
    original_table, _ = await play_and_review_hand(harness, ann)
    review = ann.panel
    for _ in range(2):
        await ann.tap_button("Try it from here", review)
    first_retry_id = harness.get_table(ann).id
    assert first_retry_id == original_table.id + 1
    await ann.tap_custom_id(CustomId(ComponentAction.SECOND_TRY, original_table.id, 0, "0/0"), review)
    unfinished = await harness.bot.services.tables.load_unfinished_tables(original_table.host)
    assert [(unfinished_match.id, unfinished_match.mode) for unfinished_match in unfinished] == [
        (first_retry_id + 1, TableMode.SECOND_TRY),
        (original_table.id, original_table.mode),
    ]
    await ann.tap_custom_id(CustomId(ComponentAction.SECOND_TRY, original_table.id, 0, "0/40"), review)
    assert "a decision that you made" in ann.last_private_text


async def test_a_shared_match_can_be_retried_only_once_it_is_over_and_keeps_its_players_names(harness, ann, ben, cleo):
    await start_two_hand_match(harness, ann, ben)
    await harness.play_hand(ann, ben)
    await ann.tap_button("Review")
    assert not ann.panel.has_control("Try") and "once the match is over" in ann.panel.text
    retry_custom_id = CustomId(ComponentAction.SECOND_TRY, harness.get_table(ann).id, 0, "0/1")
    await ann.tap_custom_id(retry_custom_id, ann.panel)
    assert "others are waiting" in ann.last_private_text
    await ann.tap_button("My hand", ann.panel)
    await harness.play_match(ann, ben)
    await cleo.tap_custom_id(retry_custom_id, harness.get_public_messages()[-1])
    assert "a decision that you made" in cleo.last_private_text
    await ann.tap_custom_id(retry_custom_id, ann.panel)
    await finish_retry(harness, ann)
    scene = await ann.panel.read_scene()
    assert "Ben" in [badge.name for badge in scene.first.badges]
    assert len({badge.name for badge in scene.second.badges} - {"Ben"}) == 4


async def test_a_daily_deal_can_be_retried_only_once_its_day_has_closed(harness, ann):
    await play_daily(harness, ann)
    await ann.tap_button("Review")
    assert not ann.panel.has_control("Try") and "once this deal has closed" in ann.panel.text
    retry_custom_id = CustomId(ComponentAction.SECOND_TRY, harness.get_table(ann).id, 0, "0/1")
    await ann.tap_custom_id(retry_custom_id, ann.panel)
    assert "stay hidden until the day has closed" in ann.last_private_text
    await advance_to_next_day(harness)
    await ann.tap_custom_id(retry_custom_id, ann.panel)
    assert harness.get_table(ann).mode == TableMode.SECOND_TRY


async def test_a_tournament_deal_is_unavailable_as_a_retry_or_puzzle_until_the_tournament_closes(harness, ann, ben):
    await create_tournament(harness, ann, ben, closes="1w")
    await play_all_deals(harness, ann)
    match_id = harness.get_table(ann).id
    await ann.tap_custom_id(CustomId(ComponentAction.REVIEW, match_id, 0, "1"), ann.panel)
    review, retry_custom_id = ann.panel, CustomId(ComponentAction.SECOND_TRY, match_id, 0, "1/1")
    assert "Deal 2 · " in review.text and not review.has_control("Try")
    await harness.skip_time(4 * DAY)
    await ann.tap_custom_id(retry_custom_id, review)
    assert "until the tournament has closed" in ann.last_private_text
    await ann.tap_custom_id(
        CustomId(ComponentAction.PUZZLE, argument="next/own"), await ann.run_command("hearts-learn")
    )
    assert not ann.panel.card_buttons and not ann.panel.has_control("My mistakes")
    await harness.skip_time(3 * DAY)
    await harness.advance_time(70)
    await ann.tap_custom_id(CustomId(ComponentAction.PUZZLE, argument="next/own"), ann.panel)
    assert "From your own play" in ann.panel.text
    await ann.tap_custom_id(retry_custom_id, review)
    assert harness.get_table(ann).mode == TableMode.SECOND_TRY


async def test_any_decision_can_be_retried_and_links_back_to_its_trick(harness, ann):
    original_table, _ = await play_and_review_hand(harness, ann)
    await choose_option(ann, "Trick 2")
    assert "Blunder" not in ann.panel.text
    await ann.tap_button("Try it from here")
    assert harness.get_table(ann).board.tricks == original_table.board.tricks[:1] and not ann.panel.raised_cards
    await finish_retry(harness, ann)
    await ann.tap_button("Back to Review")
    assert "Hand 1 · Trick 2" in ann.panel.text


async def test_hint_in_a_retry_evaluates_the_position_that_review_did(harness, ann, monkeypatch):
    await start_two_hand_match(harness, ann, aids=True)
    await harness.play_match(ann)
    table, hinted_views = harness.get_table(ann), []
    reviewed_view, move = table.record.get_decisions(table.find_seat(table.host))[0]
    assert any(reviewed_view.board.totals)
    monkeypatch.setattr(
        "bot.features.play.moves.compute_hint", lambda view: hinted_views.append(view) or Hint(move, None)
    )
    await ann.tap_button("Review")
    await ann.tap_button("Try it from here")
    await ann.tap_button("Hint")
    [view] = hinted_views
    assert view.hand == reviewed_view.hand
    assert (view.rules, view.board.totals, view.board.hand_index) == (table.rules, reviewed_view.board.totals, 1)
