"""Puzzles, tested through the player's interface."""

import json
import re
import statistics

import pytest

from bot.features.puzzles import build_category_button, screens, sources, tracks
from bot.features.puzzles.question import GradedAnswer, PuzzleQuestion
from bot.features.puzzles.tracks import ALL_PUZZLES, REPEAT_DELAY_SECONDS
from bot.ui.custom_ids import ComponentAction, CustomId
from data import reviews
from data.people import Person
from data.puzzles import PuzzleAttempt, derive_rating
from hearts.analysis.evaluation import evaluate_position
from hearts.analysis.values import MoveGrade, MoveValue, SkillCategory
from hearts.cards import format_card_codes, parse_cards
from hearts.counting import list_equivalent_card_groups
from hearts.puzzles import PuzzleDifficulty, PuzzleTheme, load_bundled_puzzles
from hearts.puzzles.rating import INITIAL_RATING
from hearts.reasons import format_move_reason
from hearts.review import HandReview, ReviewedDecision
from hearts.table.state import ChannelRef
from tests.bot.daily.helpers import play_daily
from tests.bot.harness import CARD_ID_PATTERN
from tests.bot.screen_limits import assert_within_limits, measure_content
from tests.hearts.test_puzzles import PUZZLES, find_wrong_card, list_selectable_cards
from tests.helpers import build_review

PASS_MISTAKE_DEAL_CODE, MISTAKEN_PASS = "H1-EAAS5WJR-4PL3M6EC-AFVPJSE4-KSBLLF5Y", parse_cards("3D 3H 3S")


async def open_puzzles(player):
    await player.run_command("hearts-learn")
    await player.tap_button("Puzzles", player.panel)


async def get_displayed_puzzle(player):
    view = (await player.panel.read_table_scene()).view
    plays = tuple(card for _, card in view.board.plays)
    return next(puzzle for puzzle in PUZZLES if puzzle.plays == plays and puzzle.view == view)


async def test_a_puzzle_shows_one_seats_view_and_gives_its_reason_only_afterwards(harness, ann, screen_log):
    await open_puzzles(ann)
    await ann.tap_button("First puzzle")
    puzzle = await get_displayed_puzzle(ann)
    assert "Easy" in ann.last_private_text and not ann.panel.raised_cards
    assert set(ann.panel.card_buttons) == {card.code for card in list_selectable_cards(puzzle)}
    await harness.restart_bot()
    await ann.tap_button(puzzle.answer.code)
    assert "Solved!" in ann.last_private_text and not ann.panel.card_buttons
    assert f"1 of {len(PUZZLES)} solved" in ann.last_private_text
    await ann.tap_button("Next puzzle")
    assert await get_displayed_puzzle(ann) is not puzzle
    await ann.tap_button("All puzzles")
    assert sum(theme.solved for theme in (await ann.panel.read_scene()).themes) == 1
    assert_within_limits(measurement for measurement in screen_log if measurement.screen == "puzzles")


async def test_a_wrong_card_gets_the_cost_and_the_reason_that_the_evaluation_gives_it(ann):
    await open_puzzles(ann)
    await ann.select_options("Choose a theme", "next/duck")
    puzzle = await get_displayed_puzzle(ann)
    await ann.tap_button((card := find_wrong_card(puzzle)).code)
    value = evaluate_position(puzzle.view).get_value([card])
    assert f"{card} costs about {value.cost:.0f} points" in ann.last_private_text
    assert format_move_reason(value.reason) in ann.last_private_text


async def test_only_the_first_tap_is_graded_and_a_missed_puzzle_is_repeated_days_later(harness, ann):
    await open_puzzles(ann)
    await ann.tap_button("First puzzle")
    question, puzzle = ann.panel, await get_displayed_puzzle(ann)
    for card in find_wrong_card(puzzle), puzzle.answer:
        await ann.tap_button(card.code, question)
        assert "Not quite" in ann.last_private_text
    answer, next_puzzles = ann.panel, set()
    for _ in range(2):
        await ann.tap_button("Next puzzle", answer)
        next_puzzles.add((await get_displayed_puzzle(ann)).id)
    assert len(next_puzzles) == 1 and puzzle.id not in next_puzzles
    await harness.skip_time(REPEAT_DELAY_SECONDS)
    await ann.tap_button("Next puzzle", answer)
    assert await get_displayed_puzzle(ann) is puzzle
    await ann.tap_button(puzzle.answer.code, question)
    assert "no longer open" in ann.last_private_text


async def test_repeating_a_solved_puzzle_changes_neither_its_solved_state_nor_the_rating(harness, ann, monkeypatch):
    puzzle = PUZZLES[0]
    monkeypatch.setattr(tracks, "list_bundled_puzzle_ids", lambda track: [puzzle.id])
    await open_puzzles(ann)
    await ann.tap_button("First puzzle")
    await ann.tap_button(puzzle.answer.code)
    rating, change = map(int, re.search(r"Puzzle rating: (\d+) \(\+(\d+)\)", ann.last_private_text).groups())
    assert rating == INITIAL_RATING + change
    await ann.tap_button("Next puzzle")
    await ann.tap_button(find_wrong_card(puzzle).code)
    assert "Not quite" in ann.last_private_text and "Try again" not in ann.last_private_text
    assert f"Puzzle rating: {rating}. 1 of 1 solved" in ann.last_private_text


@pytest.mark.parametrize(
    ("skill", "expected"),
    [(850, PuzzleDifficulty.EASY), (1300, PuzzleDifficulty.MEDIUM), (1800, PuzzleDifficulty.HARD)],
)
def test_the_rating_leads_to_new_puzzles_that_match_a_persons_skill(skill, expected):
    attempts, puzzles = {}, []
    for now in range(40):
        puzzles.append(load_bundled_puzzles()[puzzle_id := tracks.choose_next_puzzle(ALL_PUZZLES, attempts, now)])
        is_correct = puzzles[-1].rating < skill
        attempts[puzzle_id] = PuzzleAttempt(puzzle_id, now, "", (), is_correct, now, 1, is_correct, (), is_correct, now)
    assert len(attempts) == 40 and abs(derive_rating(attempts.values()).value - skill) < 200
    assert statistics.mode(puzzle.difficulty for puzzle in puzzles[20:]) == expected


async def test_a_theme_or_difficulty_filter_persists_and_a_bundled_pass_asks_for_its_third_card(harness, ann):
    await open_puzzles(ann)
    await ann.select_options("Choose a theme", "next/pass")
    for _ in range(2):
        puzzle = await get_displayed_puzzle(ann)
        assert (await ann.panel.read_scene()).raised == set(puzzle.preselected) and len(ann.panel.card_buttons) == 11
        await ann.tap_button(puzzle.answer.code)
        assert "Solved!" in ann.last_private_text
        await ann.tap_button("Next puzzle")
    await ann.tap_button("All puzzles")
    await ann.select_options("Choose a difficulty", "next/hard")
    assert (await get_displayed_puzzle(ann)).difficulty == PuzzleDifficulty.HARD


async def test_each_category_of_loss_has_a_button_that_opens_its_puzzles(ann):
    expected_themes = {
        SkillCategory.PASSING: {PuzzleTheme.PASS},
        SkillCategory.LEADING: {PuzzleTheme.SMOKE_OUT, PuzzleTheme.OFF_LEAD},
        SkillCategory.FOLLOWING: {PuzzleTheme.DUCK},
        SkillCategory.DISCARDING: {PuzzleTheme.DISCARD},
        SkillCategory.MOONS: {PuzzleTheme.STOP_MOON, PuzzleTheme.SHOOT_MOON},
    }
    await open_puzzles(ann)
    for category in SkillCategory:
        await ann.tap_custom_id(build_category_button(category).custom_id, ann.panel)
        assert (await get_displayed_puzzle(ann)).theme in expected_themes[category]


async def test_the_tricks_and_the_intermission_return_to_the_same_question(harness, ann, ben, used_intermission):
    await open_puzzles(ann)
    await ann.select_options("Choose a theme", "next/off_lead")
    question, puzzle = ann.panel, await get_displayed_puzzle(ann)
    await ann.tap_button("Tricks so far")
    assert ann.last_private_text.count(", to ") == len(puzzle.view.board.tricks)
    await ann.tap_button("The count")
    await ann.tap_button("Intermission")
    await harness.restart_bot()
    await ann.tap_button("Open")
    assert (ann.last_private_text, ann.panel.enabled_labels) == (question.text, question.enabled_labels)
    answer = CustomId.parse(question.get_control(puzzle.answer.code).custom_id)
    unavailable_card = next(card for card in puzzle.view.rules.deck if card not in list_selectable_cards(puzzle))
    for tap in answer._replace(argument=unavailable_card.code), CustomId(ComponentAction.PUZZLE, argument="next/none"):
        await ann.tap_custom_id(tap, question)
        assert "don't recognise" in ann.last_private_text
    await open_puzzles(ben)
    await ben.tap_custom_id(answer, ben.panel)
    assert "no longer open" in ben.last_private_text


async def test_each_theme_and_turn_fits_a_message_and_only_its_cards_ids_end_in_a_code(harness):
    person = Person(1, 1, "Ann", "ann")
    for puzzle in {(puzzle.theme, len(puzzle.plays)): puzzle for puzzle in PUZZLES}.values():
        position = await sources.load_puzzle_position(harness.bot.services, person.id, puzzle.id)
        context = position.build_context(harness.bot.services, person, ChannelRef(1, 1))
        attempt = PuzzleAttempt(puzzle.id, 1, ALL_PUZZLES, (), False, None, 0, False)
        expected_codes = {card.code for card in list_selectable_cards(puzzle)}
        for with_tricks in False, True:
            page = screens.build_puzzle_question_page(context, position.question, attempt, with_tricks)
            custom_ids = [str(button.custom_id) for row in page.rows for button in row]
            assert len(page.rows) < 5 and max(map(len, page.rows)) <= 5 and len(set(custom_ids)) == len(custom_ids)
            cards = {match[1] for custom_id in custom_ids if (match := CARD_ID_PATTERN.search(custom_id))}
            assert cards == expected_codes and not measure_content(page).violations, page.text


async def open_own_mistake_puzzle(harness, player):
    """Play and review a hand, open its puzzle three days later, and return the puzzle's view and `ReviewedDecision`."""
    await harness.start_match(player, hands=1)
    await harness.play_hand(player)
    await player.tap_button("Review")
    await harness.advance_time(1)
    table = harness.get_table(player)
    seat = table.record.find_seat(table.host)
    mistake = (await reviews.find_hand_review(harness.db, table.id, 0, seat)).mistakes[0]
    await open_puzzles(player)
    assert not player.panel.has_control("My mistakes")
    await harness.skip_time(REPEAT_DELAY_SECONDS)
    await open_puzzles(player)
    await player.tap_button("My mistakes (1)")
    view = (await player.panel.read_scene()).view
    assert view == table.record.get_decisions(seat)[mistake.index][0]
    return view, mistake


async def submit_pass(player, cards):
    for name in *(card.code for card in cards), "Pass":
        await player.tap_button(name, player.panel)


async def test_a_reviewed_mistake_is_repeated_every_three_days_until_it_is_solved(harness, ann):
    _, mistake = await open_own_mistake_puzzle(harness, ann)
    await ann.tap_button(mistake.move[0].code, ann.panel)
    assert "Not quite" in ann.last_private_text and "costs about 5 points" in ann.last_private_text
    await harness.skip_time(REPEAT_DELAY_SECONDS)
    await open_puzzles(ann)
    await ann.tap_button("My mistakes", ann.panel)
    await ann.tap_button(mistake.best.cards[0].code, ann.panel)
    assert "Solved!" in ann.last_private_text
    await harness.skip_time(REPEAT_DELAY_SECONDS)
    await open_puzzles(ann)
    assert not ann.panel.has_control("My mistakes")


async def test_a_returned_pass_asks_for_three_cards_and_keeps_the_selection_across_a_restart(harness, ann, reviewer):
    reviewer.pass_cost = 9
    view, mistake = await open_own_mistake_puzzle(harness, ann)
    assert len(ann.panel.card_buttons) == 13 and not ann.panel.raised_cards and not ann.panel.green_labels
    first, second, third = (card.code for card in mistake.best.cards)
    other = next(card.code for card in view.hand if card not in mistake.best.cards)
    for code in first, other, second:
        await ann.tap_button(code, ann.panel)
    question = ann.panel
    await ann.tap_button(third, question)
    assert "You pass only three" in ann.last_private_text
    await harness.restart_bot()
    await ann.tap_button(other, question)
    await ann.tap_button("Pass", question)
    assert "you have 2" in ann.last_private_text
    for name in third, "Pass", "Pass":
        await ann.tap_button(name, question)
    assert await harness.db.fetch_all("SELECT answer, tries, solved FROM puzzle_attempts") == [
        (f"{first} {second} {third}", 1, 1)
    ]


async def test_a_returned_pass_that_keeps_a_mistaken_card_is_explained_as_the_new_pass(
    harness, ann, reviewer, screen_log
):
    await ann.run_command("hearts-replay", code=PASS_MISTAKE_DEAL_CODE)
    view = (await ann.panel.read_table_scene()).view
    evaluation = evaluate_position(view, True, MISTAKEN_PASS)
    await submit_pass(ann, MISTAKEN_PASS)
    await harness.play_hand(ann)
    _, *plays = build_review(harness.get_table(ann).record.get_decisions(view.seat)).decisions
    reviewer.result_override = HandReview((ReviewedDecision(0, MISTAKEN_PASS, evaluation), *plays), 0)
    await ann.tap_button("Review")
    await harness.advance_time(1)
    await harness.skip_time(REPEAT_DELAY_SECONDS)
    await open_puzzles(ann)
    await ann.tap_button("My mistakes", ann.panel)
    await submit_pass(ann, new_pass := (*evaluation.best.cards[:2], MISTAKEN_PASS[-1]))
    value = evaluate_position(view, True, new_pass).get_value(new_pass)
    assert "Solved" not in ann.last_private_text and "repeated your mistake with 3♠" in ann.last_private_text
    assert f"{' '.join(map(str, value.cards))} costs about" in ann.last_private_text
    assert_within_limits(measurement for measurement in screen_log if measurement.screen == "puzzles")


@pytest.mark.parametrize(
    ("keeps_mistaken_card", "cost", "expected"),
    [(False, 0.5, True), (False, 1.5, False), (True, 0.5, False), (True, 0, True)],
)
def test_a_fine_pass_is_correct_only_without_a_card_of_the_old_mistake(keeps_mistaken_card, cost, expected):
    view = next(puzzle for puzzle in PUZZLES if puzzle.theme == PuzzleTheme.PASS).view
    cards = [cards[0] for cards in list_equivalent_card_groups(view)]
    chosen = (*cards[:2], cards[3 if keeps_mistaken_card else 5])
    answer = GradedAnswer(
        PuzzleQuestion(view, original_move=(cards[0], *cards[3:5])),
        MoveValue(chosen, cost, MoveGrade.from_cost(cost), SkillCategory.PASSING),
        MoveValue(tuple(cards[:3]), 0, MoveGrade.BEST, SkillCategory.PASSING),
    )
    assert answer.is_correct == expected and answer.repeated_cards == (cards[3],) * keeps_mistaken_card


async def test_a_stored_one_card_answer_to_a_returned_pass_opens_the_menu(harness, ann, reviewer):
    reviewer.pass_cost = 9
    view, _ = await open_own_mistake_puzzle(harness, ann)
    await harness.db.execute_write("UPDATE puzzle_attempts SET answer = ?", view.hand[0].code)
    await ann.tap_button(view.hand[0].code, ann.panel)
    assert "no longer open" in ann.last_private_text


async def test_a_mistake_in_a_sealed_deal_is_neither_a_puzzle_nor_exported(harness, ann):
    await play_daily(harness, ann)
    await ann.tap_button("Review")
    table, now = harness.get_table(ann), harness.clock.now()
    for timestamp, expected in (now, 0), (table.sealed_until, 1):
        assert len(await reviews.fetch_hands_with_mistakes(harness.db, table.host, 0, 0, now, timestamp)) == expected
        assert len(await reviews.fetch_person_reviews(harness.db, table.host, timestamp)) == expected


async def test_export_and_deletion_include_reviews_retries_and_puzzles(harness, ann):
    _, mistake = await open_own_mistake_puzzle(harness, ann)
    await ann.tap_button(mistake.best.cards[0].code, ann.panel)
    await ann.tap_button("Try it from here")
    await harness.play_until(ann, condition=lambda: ann.panel.has_control("Try again"))
    await ann.run_command("hearts-settings")
    await ann.tap_button("My data")
    await ann.tap_button("Export my data")
    data = json.loads(await ann.private_messages[-1].message.attachments[0].read())
    assert [match["mode"] for match in data["matches"]] == ["casual", "second try"]
    assert [(puzzle["tries"], puzzle["solved"]) for puzzle in data["puzzles"]] == [(1, True)]
    assert data["puzzles"][0]["solved_at_first_try"] and data["puzzle_rating"] == INITIAL_RATING
    [review] = data["reviews"]
    assert review["match_opened_at"] == data["matches"][0]["opened_at"]
    assert review["mistakes"][0]["better"] == format_card_codes(mistake.best.cards)
    await ann.tap_button("Delete my data")
    await ann.tap_button("Yes, delete")
    assert not await harness.db.fetch_all("SELECT 1 FROM reviews UNION SELECT 1 FROM puzzle_attempts")
