"""Compare two sets of weights without search, as a quick check of training progress.

python -m tools.train.compare ../run/weights.npz
"""

import argparse
from pathlib import Path

import numpy as np

from hearts.computers.expert.bitmasks import Array
from hearts.computers.expert.network import WEIGHTS_PATH, NeuralNetwork
from hearts.computers.expert.policy import run_policy_network
from hearts.computers.expert.simulator import DealBatch
from hearts.errors import Refusal
from hearts.rules import Game, Rules
from tools.duel import list_seatings
from tools.train import games
from tools.train.opponents import NetworkOpponents

_MAX_BATCH_DEALS = 500


def compute_score_advantages(network_a: NeuralNetwork, network_b: NeuralNetwork, deals: DealBatch) -> Array:
    """Return, for each deal, B's mean score minus A's, averaged over all seatings; positive favours A."""
    rules, advantages = deals.rules, []
    for seating in list_seatings(rules, alone=False):
        is_a_seat = np.isin(rules.seats, list(seating))
        batch, player_a = (
            deals.select_deals(np.arange(len(deals))),
            NetworkOpponents(network_a, is_a_seat[:, None].repeat(len(deals), axis=1)),
        )
        while not batch.is_over:
            cards = batch.compute_option_masks()
            if decision := run_policy_network(network_b, batch, cards):
                cards[decision.batch.deal_indexes] = decision.to_card_masks(
                    decision.select_best_options(player_a.compute_logits(decision))
                )
            batch.apply_moves(cards)
        scores = batch.compute_scores()
        advantages.append(scores[~is_a_seat].mean(axis=0) - scores[is_a_seat].mean(axis=0))
    return np.asarray(np.mean(advantages, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train.compare", description=__doc__)
    parser.add_argument("a", type=Path, help="a .npz file")
    parser.add_argument(
        "b", type=Path, nargs="?", default=WEIGHTS_PATH, help="a .npz file (default: the bundled weights)"
    )
    parser.add_argument("-n", "--deals", type=int, default=4000, help="number of deals, each played in every seating")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--game", type=Game, choices=Game, default=Game.CLASSIC)
    parser.add_argument("--jack", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for path in args.a, args.b:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    if args.deals < 2:
        parser.error(f"--deals must be at least 2 to compute a standard error, got {args.deals}")
    try:
        rules = Rules(args.game, args.players, args.jack)
    except Refusal as rule_error:
        parser.error(str(rule_error))

    network_a, network_b, rng = (
        NeuralNetwork.from_file(args.a),
        NeuralNetwork.from_file(args.b),
        np.random.default_rng([1, args.seed]),
    )
    batch_sizes = [min(_MAX_BATCH_DEALS, args.deals - offset) for offset in range(0, args.deals, _MAX_BATCH_DEALS)]
    advantages = np.concatenate(
        [
            compute_score_advantages(network_a, network_b, games.sample_deal_batch(rules, size, rng))
            for size in batch_sizes
        ]
    )
    standard_error = advantages.std(ddof=1) / len(advantages) ** 0.5
    print(
        f"{args.a}'s edge {advantages.mean():+.2f} ± {standard_error:.2f} points a hand, {args.deals} deals, "
        "with no search"
    )


if __name__ == "__main__":
    main()
