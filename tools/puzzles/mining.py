"""Search self-play hands for positions that have one clearly best card.

The stages run from cheapest to most expensive: the policy's logit gap, the critic, a few rollouts, and confirmation on
independent deals.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from hearts.analysis.evaluation import evaluate_position
from hearts.analysis.explanation import explain_best_move, find_main_cost_metric
from hearts.analysis.move_comparison import MoveComparison, RolloutMetric, add_rollout_samples
from hearts.analysis.position import AnalysisPosition
from hearts.cards import QUEEN_OF_SPADES, Card, Cards, Suit, remove_cards
from hearts.computers import choose
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.search import estimate_move_utilities
from hearts.computers.standard.card_inference import CardInference
from hearts.counting import are_equivalent_moves
from hearts.hand import deal
from hearts.options import Level
from hearts.puzzles.puzzle import PUZZLE_RULES, Puzzle, PuzzleDifficulty, PuzzleTheme
from hearts.reasons.playing import find_potential_moon_shooter
from hearts.rules import Scores
from hearts.view import SeatView
from tools.puzzles.self_play import Decision, play_hands
from tools.reference_evaluation import compute_reference_evaluation

type CellFilter = Callable[[PuzzleTheme, PuzzleDifficulty], bool]

MIN_MARGIN_POINTS = 1.5  # The answer must beat every other card by this much.
MIN_MARGIN_BOUND_POINTS = 0.75  # For the lower confidence bound of the margin.
_EASY_MARGIN_POINTS = 4.0  # Minimum margin of an easy puzzle.
_MIN_MOON_PROBABILITY = 0.3
_MIN_HAND_SIZE, _MAX_ENDGAME_HAND_SIZE = 4, 9
_MIN_LOGIT_GAP = 5
_MIN_PLENTIFUL_LOGIT_GAP = 12  # For positions that Standard also solves, of which only the most promising are searched.
_CRITIC_SAMPLE_COUNT, _SCREENING_SAMPLE_COUNT = 12, 32
_CONFIRMATION_BATCH_SIZES, _MIN_CONFIRMATION_SAMPLE_COUNT = (32, 32, 64, 128, 256), 64
_CRITIC_SEED, _SCREENING_SEED, _CONFIRMATION_SEED = 2, 4, 5
_METRICS_BY_THEME = {
    PuzzleTheme.STOP_MOON: {RolloutMetric.OTHER_MOON},
    PuzzleTheme.SHOOT_MOON: {RolloutMetric.OWN_MOON},
    PuzzleTheme.MATCH_END: {RolloutMetric.WINS_MATCH},
}


class Confirmation(NamedTuple):
    comparison: MoveComparison  # The answer, and the moves that were sampled until the end.
    margin: float


def mine_puzzles(rng: Random, hand_count: int, is_endgame: bool, is_needed: CellFilter) -> Iterator[Puzzle]:
    """Yield at most one puzzle accepted by `is_needed` from each of `hand_count` self-play hands."""
    hands = []
    for _ in range(hand_count):
        totals = _sample_endgame_totals(rng) if is_endgame else ()
        hand_index = sum(totals) // PUZZLE_RULES.total_penalty_points if is_endgame else rng.randrange(4)
        hands.append(deal(PUZZLE_RULES, rng, hand_index, totals))
    for decisions in map(list, play_hands(hands, _MIN_LOGIT_GAP)):
        rng.shuffle(decisions)
        if puzzle := next(filter(None, (_build_puzzle(decision, is_needed) for decision in decisions)), None):
            yield puzzle


def list_moves(view: SeatView, preselected: Cards, answer: Card) -> list[Cards]:
    """Return the move of `answer`, followed by one move for each other set of equivalent cards."""
    distinct_cards = [answer]
    for card in reversed(remove_cards(view.hand, preselected) if preselected else view.legal):
        if not any(are_equivalent_moves(view, (card,), (other,)) for other in distinct_cards):
            distinct_cards.append(card)
    return [tuple(sorted((*preselected, card))) for card in distinct_cards]


def compute_margin(comparison: MoveComparison) -> float:
    return min(comparison.estimate_cost(index).points for index in range(1, len(comparison.moves)))


def agrees_with_evaluation(puzzle: Puzzle) -> bool:
    """Return whether the evaluation calls the answer best, and every other choice that it lists a mistake."""
    view, move = puzzle.view, (*puzzle.preselected, puzzle.answer)
    evaluation = evaluate_position(view)
    return are_equivalent_moves(view, evaluation.best.cards, move) and all(
        value.is_mistake or are_equivalent_moves(view, value.cards, move)
        for value in evaluation.values
        if set(puzzle.preselected) <= set(value.cards)
    )


def _sample_endgame_totals(rng: Random) -> Scores:
    while True:
        totals = [rng.randint(78, 99), *(rng.randint(55, 95) for _ in range(3))]
        if sum(totals) % PUZZLE_RULES.total_penalty_points == 0:
            return tuple(rng.sample(totals, len(totals)))


def _list_themes(view: SeatView, card: Card) -> list[PuzzleTheme]:
    """Return the themes that playing `card` may have, most specific first. The cause of its gain selects one."""
    if any(view.board.totals):
        return [PuzzleTheme.MATCH_END] if len(view.hand) <= _MAX_ENDGAME_HAND_SIZE else []
    if view.must_pass:
        return [PuzzleTheme.PASS]
    inference = CardInference(view)
    shooter = find_potential_moon_shooter(inference)
    moon_theme = None if shooter is None else PuzzleTheme.SHOOT_MOON if shooter == view.seat else PuzzleTheme.STOP_MOON
    return [*filter(None, (moon_theme, _find_basic_theme(inference, card)))]


def _find_basic_theme(inference: CardInference, card: Card) -> PuzzleTheme | None:
    if inference.trick and not inference.can_follow:
        return PuzzleTheme.DISCARD
    if inference.trick:
        is_duck = inference.winning_cards and card not in inference.winning_cards and card != QUEEN_OF_SPADES
        return PuzzleTheme.DUCK if is_duck else None
    if card.suit == Suit.SPADES and inference.is_queen_unseen:
        return PuzzleTheme.SMOKE_OUT if card < QUEEN_OF_SPADES else None
    is_low_card = len(inference.get_unseen_above(card)) > len(inference.get_unseen_below(card))
    return PuzzleTheme.OFF_LEAD if is_low_card and len(inference.hand) < 10 else None


def _build_puzzle(decision: Decision, is_needed: CellFilter) -> Puzzle | None:
    """Return `decision` as a puzzle if its card is clearly best and `is_needed` accepts it, or None otherwise."""
    hand, answer, logit_gap, preselected = decision
    view = hand.next_view()
    themes = _list_themes(view, answer) if len(view.hand) >= _MIN_HAND_SIZE else []
    if not themes or not any(is_needed(themes[0], difficulty) for difficulty in PuzzleDifficulty):
        return None
    standard_move = choose(Level.STANDARD, view)
    is_missed_by_standard = not any(are_equivalent_moves(view, (card,), (answer,)) for card in standard_move)

    def classify_difficulty(margin: float, has_simple_reason: bool) -> PuzzleDifficulty:
        if is_missed_by_standard:
            return PuzzleDifficulty.MEDIUM if has_simple_reason else PuzzleDifficulty.HARD
        is_obvious = answer == QUEEN_OF_SPADES if view.must_pass else margin >= _EASY_MARGIN_POINTS
        return PuzzleDifficulty.EASY if is_obvious else PuzzleDifficulty.MEDIUM

    def is_promising(margin: float) -> bool:
        difficulties = classify_difficulty(margin, False), classify_difficulty(margin, True)
        return margin >= MIN_MARGIN_POINTS and any(is_needed(themes[0], difficulty) for difficulty in difficulties)

    if logit_gap < _MIN_PLENTIFUL_LOGIT_GAP and not is_missed_by_standard and themes != [PuzzleTheme.MATCH_END]:
        return None
    if not (is_promising(MIN_MARGIN_POINTS) or is_promising(_EASY_MARGIN_POINTS)):
        return None
    position, moves = AnalysisPosition.from_view(view), list_moves(view, preselected, answer)
    if len(moves) < 2 or not all(map(is_promising, _iter_screening_margins(position, moves, themes[0]))):
        return None
    if not (confirmation := _confirm_answer(position, moves, standard_move)):
        return None
    comparison, margin = confirmation
    rival_index = _select_wrong_move_index(comparison, standard_move)
    if not (theme := next((theme for theme in themes if _matches_puzzle_theme(theme, comparison, rival_index)), None)):
        return None
    reason = explain_best_move(comparison, rival_index)
    difficulty = classify_difficulty(margin, has_simple_reason=bool(reason and not reason.statistics))
    board, plays = hand.board, tuple(play.card for play in hand.board.plays)
    position_fields = hand.dealt_cards, board.hand_index, board.totals, hand.passed_cards, plays, view.seat, preselected
    puzzle = Puzzle(theme, difficulty, *position_fields, answer, round(margin, 1))
    return puzzle if is_needed(theme, difficulty) and agrees_with_evaluation(puzzle) else None


def _iter_screening_margins(position: AnalysisPosition, moves: list[Cards], theme: PuzzleTheme) -> Iterator[float]:
    """Yield increasingly expensive estimates of the margin of `moves[0]`."""

    def estimate_with_critic(sample_count: int, seed: int) -> float:
        samples, depth_tricks = position.sample_deals(sample_count, 0, seed), 0 if theme == PuzzleTheme.PASS else 2
        utilities = estimate_move_utilities(load_bundled_neural_network(), samples, moves, depth_tricks).mean(axis=1)
        return float(utilities[0] - utilities[1:].max()) * position.points_per_utility

    if theme not in (PuzzleTheme.MATCH_END, PuzzleTheme.SHOOT_MOON):  # The critic is inaccurate in these.
        yield estimate_with_critic(_CRITIC_SAMPLE_COUNT, _CRITIC_SEED)
    if theme == PuzzleTheme.PASS:  # Full rollouts of 11 passes are too slow for screening.
        yield estimate_with_critic(_SCREENING_SAMPLE_COUNT, _SCREENING_SEED)
    else:
        yield compute_margin(compute_reference_evaluation(position, moves, _SCREENING_SAMPLE_COUNT, _SCREENING_SEED))


def _confirm_answer(position: AnalysisPosition, moves: list[Cards], standard_move: Cards) -> Confirmation | None:
    """Sample new deals until `moves[0]` clearly beats each other move. Return None if it does not.

    A move that is clearly worse leaves the comparison, unless it is the rival that the theme is judged against.
    """
    comparison = MoveComparison.from_moves(position, *moves)
    dropped_costs: list[float] = []
    for batch_size in _CONFIRMATION_BATCH_SIZES:
        add_rollout_samples([comparison], batch_size, _CONFIRMATION_SEED)
        costs = {index: comparison.estimate_cost(index) for index in range(1, len(comparison.moves))}
        if any(cost.points + cost.error_margin / 4 < MIN_MARGIN_POINTS for cost in costs.values()):
            return None
        unresolved_indexes = [
            index
            for index, cost in costs.items()
            if cost.points < MIN_MARGIN_POINTS or cost.points - cost.error_margin < MIN_MARGIN_BOUND_POINTS
        ]
        if not unresolved_indexes and comparison.sample_count >= _MIN_CONFIRMATION_SAMPLE_COUNT:
            return Confirmation(comparison, min([compute_margin(comparison), *dropped_costs]))
        kept_indexes = sorted({0, *unresolved_indexes, _select_wrong_move_index(comparison, standard_move)})
        dropped_costs += [cost.points for index, cost in costs.items() if index not in kept_indexes]
        kept_moves = tuple(comparison.moves[index] for index in kept_indexes)
        comparison = MoveComparison(position, kept_moves, comparison.metrics[:, kept_indexes])
    return None


def _select_wrong_move_index(comparison: MoveComparison, standard_move: Cards) -> int:
    """Return the index of the wrong move that determines the theme: Standard's, or else the second best."""
    view, rival_indexes = comparison.position.view, range(1, len(comparison.moves))
    return min(
        rival_indexes,
        key=lambda index: (
            not are_equivalent_moves(view, comparison.moves[index], standard_move),
            comparison.estimate_cost(index).points,
        ),
    )


def _matches_puzzle_theme(theme: PuzzleTheme, comparison: MoveComparison, rival_index: int) -> bool:
    if theme == PuzzleTheme.SHOOT_MOON and comparison.compute_mean(RolloutMetric.OWN_MOON, 0) < _MIN_MOON_PROBABILITY:
        return False
    metrics = _METRICS_BY_THEME.get(theme, {RolloutMetric.QUEEN, RolloutMetric.HEARTS})
    return theme == PuzzleTheme.PASS or find_main_cost_metric(comparison, rival_index) in metrics
