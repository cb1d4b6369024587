"""Measure the evaluation on whole hands: its CPU time, its accuracy scores, and its error against a long estimate.

python -m tools.review_check ../review.jsonl --hands 50 --players careless standard --deals 500
python -m tools.review_check ../accuracy.jsonl --hands 90 --players easy standard expert

Each hand is saved to the file once measured. Repeating the command resumes an interrupted run and prints the results.
"""

import argparse
import json
import time
from pathlib import Path
from random import Random
from statistics import correlation, fmean, stdev
from typing import Any

from hearts.analysis.move_comparison import RolloutMetric
from hearts.analysis.position import AnalysisPosition
from hearts.analysis.values import MIN_BLUNDER_POINTS, MIN_INACCURACY_POINTS
from hearts.computers import choose
from hearts.counting import get_canonical_move, list_equivalent_card_groups
from hearts.hand import Hand, deal
from hearts.options import Level
from hearts.review import Decision, ReviewedDecision, compute_hand_accuracy, review_decisions
from hearts.rules import PASS_SIZE, Rules
from hearts.view import SeatView
from tools.reference_evaluation import compute_reference_evaluation, list_distinct_moves

SERIOUS_COST_POINTS = 4
CARELESS_PLAYER = "careless"  # Plays at random.


def play_test_hand(seed: int, player: str, hand_index: int, player_count: int) -> list[Decision]:
    """Play a hand against Standard opponents, and return the decisions of `player`, who has seat 0.

    An odd `hand_index` gives a single-hand game, and an even one the start of a match to 100.
    """
    rng, rules = Random(f"{seed}/{player}/{hand_index}"), Rules(players=player_count, hands=hand_index % 2)
    hand, decisions = Hand.from_deal(rules, deal(rules, rng).dealt_cards, rules.get_pass_direction(hand_index // 2)), []
    while not hand.board.over:
        view = hand.next_view()
        if view.seat or player != CARELESS_PLAYER:
            move = choose(Level.STANDARD if view.seat else Level(player), view)
        else:
            move = tuple(rng.sample(view.hand, PASS_SIZE) if view.must_pass else rng.sample(view.legal, 1))
        decisions += [(view, move)] * (view.seat == 0)
        hand = hand.play(view.seat, move)
    return decisions


def measure_decision_costs(view: SeatView, decision: ReviewedDecision, deal_count: int) -> list[dict[str, Any]]:
    """Return each distinct move's cost, by the evaluation and by `deal_count` independent full rollouts."""
    position = AnalysisPosition.from_view(view)
    values = {get_canonical_move(view, value.cards): value for value in decision.evaluation.values}
    moves = [*dict.fromkeys([*values, *(get_canonical_move(view, move) for move in list_distinct_moves(position))])]
    losses = compute_reference_evaluation(position, moves, deal_count, seed=1).metrics[RolloutMetric.LOSS].mean(axis=1)
    return [
        {
            "cost": value.cost,
            "reference": loss - losses.min(),
            "is_played": move == get_canonical_move(view, decision.move),
            "is_hint": move == get_canonical_move(view, decision.best.cards),
        }
        for (move, value), loss in zip(values.items(), losses, strict=False)
    ]


def measure_hand_review(decisions: list[Decision], deal_count: int) -> dict[str, Any]:
    start_time = time.process_time()
    review = review_decisions(decisions)
    cpu_seconds = time.process_time() - start_time
    choices = [
        (view, decision)
        for (view, _), decision in zip(decisions, review.decisions, strict=True)
        if len(list_equivalent_card_groups(view)) > 1
    ]
    return {
        "seconds": cpu_seconds,
        "choice_costs": [decision.played.cost for _, decision in choices],
        "has_reason": [mistake.played.reason is not None for mistake in review.mistakes],
        "moves": [move for choice in choices if deal_count for move in measure_decision_costs(*choice, deal_count)],
    }


def print_hand_summary(player: str, hands: list[dict[str, Any]]) -> None:
    accuracies = [compute_hand_accuracy(hand["choice_costs"]) for hand in hands]
    durations = [hand["seconds"] for hand in hands]
    has_reason = [value for hand in hands for value in hand["has_reason"]]
    print(f"{player}: {len(hands)} hands")
    print(f"  accuracy {fmean(accuracies):.1f}, standard error {stdev(accuracies) / len(hands) ** 0.5:.1f}")
    print(f"  {fmean(sum(hand['choice_costs']) for hand in hands):.1f} points lost per hand")
    print(f"  {sum(has_reason)} of {len(has_reason)} mistakes have a reason")
    print(f"  CPU per hand: {fmean(durations):.2f} s, at most {max(durations):.2f} s")


def print_move_summary(title: str, moves: list[dict[str, Any]]) -> None:
    serious_costs = [move["cost"] for move in moves if move["reference"] >= SERIOUS_COST_POINTS]
    marked_references = [move["reference"] for move in moves if move["cost"] >= MIN_INACCURACY_POINTS]
    print(f"{title}: {len(moves)}")
    print(f"  correlation {correlation([move['cost'] for move in moves], [move['reference'] for move in moves]):.3f}")
    print(
        f"  {sum(cost >= MIN_INACCURACY_POINTS for cost in serious_costs)} of {len(serious_costs)} serious mistakes"
        f" marked, {sum(cost >= MIN_BLUNDER_POINTS for cost in serious_costs)} as blunders"
    )
    print(f"  {sum(cost < 0.5 for cost in marked_references)} of {len(marked_references)} marked cost under 0.5 points")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--hands", type=int, default=60, help="number of hands, divided among the players")
    parser.add_argument("--players", nargs="+", choices=[CARELESS_PLAYER, *Level], default=[CARELESS_PLAYER])
    parser.add_argument("--deals", type=int, default=0, help="deals per move in the long estimate; 0 omits it")
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    lines = args.file.read_text().splitlines() if args.file.exists() else []
    saved_hands = {tuple(hand["key"]): hand for hand in map(json.loads, lines)}
    hands_by_player: dict[str, list[dict[str, Any]]] = {player: [] for player in args.players}
    for hand_index in range(args.hands // len(args.players)):
        for player, hands in hands_by_player.items():
            key = args.seed, player, hand_index, args.seats, args.deals
            if key not in saved_hands:
                decisions = play_test_hand(args.seed, player, hand_index, args.seats)
                saved_hands[key] = {"key": key, **measure_hand_review(decisions, args.deals)}
                with args.file.open("a") as file:
                    print(json.dumps(saved_hands[key]), file=file)
            hands.append(saved_hands[key])
    for player, hands in hands_by_player.items():
        print_hand_summary(player, hands)
    if moves := [move for hands in hands_by_player.values() for hand in hands for move in hand["moves"]]:
        print_move_summary("Moves played", [move for move in moves if move["is_played"]])
        print_move_summary("All distinct moves", moves)
        print(f"A hint costs {fmean(move['reference'] for move in moves if move['is_hint']):.2f} points on average")


if __name__ == "__main__":
    main()
