"""Tests of the bundled puzzles. `tools/puzzles` separately measures whether each answer is the best card."""

import itertools
from collections import Counter
from dataclasses import replace
from random import Random

from hearts import puzzles
from hearts.cards import QUEEN_OF_SPADES, Suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.counting import are_equivalent_moves
from hearts.puzzles import Puzzle, PuzzleDifficulty, PuzzleTheme, load_bundled_puzzles
from hearts.puzzles.rating import INITIAL_RATING, FirstAnswer, compute_puzzle_rating
from tools.puzzles.__main__ import check_puzzles
from tools.puzzles.mining import MIN_MARGIN_POINTS, list_moves, mine_puzzles

PUZZLES = list(load_bundled_puzzles().values())
# A moon is worth too much for the small margin of a medium puzzle.
RARE_CELLS = {(PuzzleTheme.SHOOT_MOON, PuzzleDifficulty.MEDIUM)}
THEME_PREDICATES = {
    PuzzleTheme.PASS: lambda puzzle, inference: puzzle.view.must_pass and len(puzzle.preselected) == 2,
    PuzzleTheme.DUCK: lambda puzzle, inference: (
        inference.winning_cards and puzzle.answer not in inference.winning_cards
    ),
    PuzzleTheme.DISCARD: lambda puzzle, inference: inference.trick and not inference.can_follow,
    PuzzleTheme.SMOKE_OUT: lambda puzzle, inference: (
        not inference.trick
        and inference.is_queen_unseen
        and puzzle.answer.suit == Suit.SPADES
        and puzzle.answer < QUEEN_OF_SPADES
    ),
    PuzzleTheme.OFF_LEAD: lambda puzzle, inference: not inference.trick and inference.get_unseen_above(puzzle.answer),
    PuzzleTheme.STOP_MOON: lambda puzzle, inference: (
        len(inference.penalized_seats) == 1 and inference.penalized_seats != [puzzle.seat]
    ),
    PuzzleTheme.SHOOT_MOON: lambda puzzle, inference: inference.penalized_seats == [puzzle.seat],
    PuzzleTheme.MATCH_END: lambda puzzle, inference: max(inference.board.totals) + 26 >= 100,
}


def list_selectable_cards(puzzle):
    return remove_cards(puzzle.view.hand, puzzle.preselected) if puzzle.preselected else puzzle.view.legal


def is_solution(puzzle, card):
    return are_equivalent_moves(puzzle.view, (card,), (puzzle.answer,))


def find_wrong_card(puzzle):
    return next(card for card in list_selectable_cards(puzzle) if not is_solution(puzzle, card))


def test_there_are_at_least_1000_puzzles_and_20_of_each_theme_at_each_difficulty():
    counts = Counter((puzzle.theme, puzzle.difficulty) for puzzle in PUZZLES)
    assert counts.total() >= 1000
    assert {cell for cell in itertools.product(PuzzleTheme, PuzzleDifficulty) if counts[cell] < 20} == RARE_CELLS


def test_puzzles_are_ordered_from_easy_to_hard():
    difficulties = [puzzle.difficulty for puzzle in load_bundled_puzzles().values()]
    assert difficulties == sorted(difficulties) and set(difficulties) == set(PuzzleDifficulty)


def test_each_puzzle_is_a_valid_position_of_its_theme_with_a_right_and_a_wrong_card():
    for puzzle in PUZZLES:
        hand = puzzle.hand
        view = hand.view(puzzle.seat)
        assert THEME_PREDICATES[puzzle.theme](puzzle, CardInference(view)), puzzle.id
        assert len(list_moves(view, puzzle.preselected, puzzle.answer)) > 1 and puzzle.margin >= MIN_MARGIN_POINTS
        hand.play(puzzle.seat, (*puzzle.preselected, puzzle.answer))


def test_the_evaluation_agrees_with_a_sample_and_the_check_names_a_wrong_answer(capsys):
    assert check_puzzles(PUZZLES, sample_size=6, deal_count=0, seed=0)
    wrong_puzzle = replace(PUZZLES[0], answer=find_wrong_card(PUZZLES[0]))
    assert not check_puzzles([wrong_puzzle], sample_size=1, deal_count=0, seed=0)
    assert not check_puzzles([wrong_puzzle], sample_size=1, deal_count=32, seed=0)
    output = capsys.readouterr().out
    assert "Remove line 1: the evaluation disagrees" in output and "Remove line 1: a margin of -" in output


def test_ids_are_unique_and_each_line_round_trips():
    lines = puzzles.PUZZLES_PATH.read_text().splitlines()
    assert [puzzle.to_json_line() for puzzle in load_bundled_puzzles().values()] == lines


def test_mining_finds_a_puzzle_of_the_requested_theme():
    mined_puzzle = next(mine_puzzles(Random(0), 60, False, lambda theme, _: theme == PuzzleTheme.OFF_LEAD))
    puzzle = Puzzle.from_json_line(mined_puzzle.to_json_line())
    assert puzzle.theme == PuzzleTheme.OFF_LEAD and puzzle.answer in list_selectable_cards(puzzle)


def test_the_rating_moves_most_for_an_unexpected_result_and_ignores_other_ids():
    def compute_change(puzzle_id, is_correct):
        return compute_puzzle_rating([FirstAnswer(0, puzzle_id, is_correct)]).value - INITIAL_RATING

    easy_id, hard_id = PUZZLES[0].id, PUZZLES[-1].id
    assert compute_change(hard_id, True) > compute_change(easy_id, True) > 0
    assert compute_change(easy_id, False) < compute_change(hard_id, False) <= 0
    assert compute_change("17-0", True) == 0
