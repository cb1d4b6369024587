"""The distribution of training deals: mostly Classic, at every stage of a match."""

import numpy as np

from hearts.computers.expert.bitmasks import Array, cards_to_mask
from hearts.computers.expert.objective import MatchObjective, sum_partner_points
from hearts.computers.expert.simulator import DealBatch
from hearts.rules import Game, Moon, Rules

_VARIANTS = (
    (Game.CLASSIC, 3),
    (Game.CLASSIC, 5),
    (Game.CLASSIC, 6),
    (Game.PARTNERSHIP, 4),
    (Game.PARTNERSHIP, 4),
    (Game.SPOT, 4),
    (Game.SPOT, 0),  # 0 selects a random player count.
)


def sample_training_batches(rng: np.random.Generator) -> list[DealBatch]:
    """Return the deal batches that one core plays in a training round."""
    game, player_count = _VARIANTS[rng.integers(len(_VARIANTS))]
    moon = Moon.SUBTRACT if rng.random() < 0.3 else Moon.ADD
    variant = Rules(game, player_count or int(rng.choice([3, 5, 6])), jack=bool(rng.random() < 0.3), moon=moon)
    return [
        sample_deal_batch(Rules(), 1024, rng, mid_match_fraction=0.25),
        sample_deal_batch(Rules(jack=bool(rng.random() < 0.7), moon=moon), 384, rng, mid_match_fraction=0.5),
        sample_deal_batch(variant, 224, rng, mid_match_fraction=0.3),
    ]


def sample_rival_batches(rng: np.random.Generator) -> list[DealBatch]:
    """Return the batches for rival training: only first hands of Classic, on which it is evaluated."""
    return [sample_deal_batch(Rules(), 1632, rng)]


def sample_deal_batch(
    rules: Rules, deal_count: int, rng: np.random.Generator, mid_match_fraction: float = 0
) -> DealBatch:
    """Return `deal_count` random deals, of which `mid_match_fraction` are later hands of a match."""
    deck = np.array([cards_to_mask([card]) for card in rules.deck])
    held = rng.permuted(np.tile(deck, (deal_count, 1)), axis=1).reshape(deal_count, rules.players, -1).sum(axis=2).T
    pass_offsets = rng.choice([direction.get_seat_offset(rules.players) for direction in rules.pass_cycle], deal_count)
    is_mid_match = rng.random(deal_count) < mid_match_fraction
    has_hand_limit = is_mid_match & (rng.random(deal_count) < 0.15)
    hands_left = np.where(has_hand_limit, rng.choice([1, 1, 2, 3, 4], deal_count), np.inf)
    match_progress = np.where(
        has_hand_limit, rng.uniform(-0.3, 0.6, deal_count).clip(0), 1 - rng.uniform(0.1, 0.8, deal_count) ** 2
    )
    return DealBatch.from_hands(
        MatchObjective.from_totals(rules, _sample_totals(rules, is_mid_match * match_progress, rng), hands_left),
        held,
        pass_offsets,
    )


def _sample_totals(rules: Rules, match_progress: Array, rng: np.random.Generator) -> Array:
    """Return random match totals whose maximum is `match_progress` times `rules.target`."""
    relative_totals = sum_partner_points(rules, rng.gamma(8, size=(rules.players, len(match_progress))))
    return (relative_totals / relative_totals.max(axis=0) * match_progress * rules.target).astype(np.int64)
