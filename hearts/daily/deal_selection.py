"""Select each day's deal from random candidates, so that scores on it reflect skill."""

import hmac
from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import count
from random import Random
from statistics import fmean

from hearts import computers
from hearts.computers.expert import run_playouts
from hearts.daily.deal import DAILY_RULES, DailyDeal
from hearts.daily.scoring import compute_daily_score
from hearts.hand import Hand, generate_deal
from hearts.options import Level

PAR_RANGE = range(3, 13)
GOOD_TEMPERATURE, CARELESS_TEMPERATURE = 1.5, 10  # Sampling temperatures for simulated players using Expert's network.
GOOD_TRIALS, CARELESS_TRIALS = 48, 16
MIN_UNDER_PAR_FRACTION, MAX_UNDER_PAR_FRACTION = 0.06, 0.75  # Of the good players.
MIN_CARELESS_PENALTY_POINTS = 3  # Above both par and the good players' mean.
FIELD_SIZE, MAX_TIED_FOR_FIRST = 30, 6  # For a field of only good players. A mixed field has far fewer ties.


def select_daily_deal(secret: bytes, day: date) -> DailyDeal:
    """Return the first acceptable candidate deal for `day`. This takes a few seconds.

    Each candidate has its own HMAC seed, so one day's cards reveal nothing about another's.
    """
    seeds = (hmac.digest(secret, f"deal {day} {index}".encode(), "sha256") for index in count())
    return next(filter(None, (_generate_candidate_deal(day, Random(seed)) for seed in seeds)))


def estimate_first_place_tie_count(scores: Sequence[int], field_size: int = FIELD_SIZE) -> float:
    """Return the expected number tied for first among `field_size` players whose scores are drawn from `scores`."""
    return field_size * fmean(fmean(other >= score for other in scores) ** (field_size - 1) for score in scores)


def does_deal_reward_good_play(par: int, good_scores: Sequence[int]) -> bool:
    return (
        MIN_UNDER_PAR_FRACTION <= fmean(score < par for score in good_scores) <= MAX_UNDER_PAR_FRACTION
        and estimate_first_place_tie_count(good_scores) <= MAX_TIED_FOR_FIRST
    )


def does_deal_punish_careless_play(par: int, good_scores: Sequence[int], careless_scores: Sequence[int]) -> bool:
    return fmean(careless_scores) >= max(par, fmean(good_scores)) + MIN_CARELESS_PENALTY_POINTS


def _generate_candidate_deal(day: date, rng: Random) -> DailyDeal | None:
    """Shuffle a deal, and return it if it is acceptable for some seat.

    One Expert playout gives every seat's par, so every seat is tried.
    """
    cards, direction = generate_deal(DAILY_RULES, rng), rng.choice(DAILY_RULES.pass_cycle)
    hand = Hand.from_deal(DAILY_RULES, cards, direction).played_out(partial(computers.choose, Level.EXPERT))
    for seat in rng.sample(DAILY_RULES.seats, DAILY_RULES.players):
        par, seed = compute_daily_score(hand.board, seat), rng.getrandbits(32)
        if par not in PAR_RANGE:
            continue
        good_scores = run_playouts(DAILY_RULES, cards, direction, seat, GOOD_TRIALS, GOOD_TEMPERATURE, seed)
        if not does_deal_reward_good_play(par, good_scores):
            continue
        if does_deal_punish_careless_play(
            par,
            good_scores,
            run_playouts(DAILY_RULES, cards, direction, seat, CARELESS_TRIALS, CARELESS_TEMPERATURE, seed),
        ):
            return DailyDeal(day, cards, direction, seat, par, hand.actions)
    return None
