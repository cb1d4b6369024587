from random import Random

import numpy as np
import pytest

from hearts.cards import JACK_OF_DIAMONDS
from hearts.computers.expert.objective import MatchObjective, sum_partner_points
from hearts.rules import Game, Moon, Rules
from tests.helpers import CLASSIC


def build_objective(totals, rules=CLASSIC, hands_left=np.inf):
    return MatchObjective.from_totals(rules, np.array(totals)[:, None], np.array([hands_left]))


def compute_utility(totals, scores, rules=CLASSIC, hands_left=np.inf):
    return build_objective(totals, rules, hands_left).compute_utility(np.array(scores)[:, None])[:, 0]


def test_early_in_a_match_utility_is_the_others_mean_score_minus_own_score():
    assert compute_utility((0, 0, 0, 0), (2, 17, 3, 4))[0] == pytest.approx(6)


def test_putting_someone_over_the_target_is_good_only_for_the_leader():
    ending_utility, continuing_utility = (
        compute_utility((65, 90, 45, 70), scores) for scores in ((3, 16, 3, 4), (3, 4, 3, 16))
    )
    assert ending_utility[0] < continuing_utility[0]
    assert ending_utility[2] > continuing_utility[2]


def test_a_moon_that_would_lose_the_match_has_higher_utility_when_it_subtracts():
    is_shooter, totals = np.array([[True], [False], [False], [False]]), (70, 90, 35, 60)
    adding, subtracting = (
        compute_utility(totals, build_objective(totals, rules).compute_moon_scores(is_shooter)[:, 0], rules)[0]
        for rules in (Rules(), Rules(moon=Moon.SUBTRACT))
    )
    assert adding < subtracting


@pytest.mark.parametrize("game", [Game.CLASSIC, Game.PARTNERSHIP])
@pytest.mark.parametrize("hands", [0, 4])
def test_best_moon_scoring_matches_the_engine(game, hands):
    rng, rules = Random(0), Rules(game, jack=True, moon=Moon.BEST, hands=hands)
    penalty_cards, seen_moon_adds = tuple(filter(rules.get_penalty, rules.deck)), set()
    for _ in range(400):
        # These offsets produce many tied totals.
        side_totals = [rules.target - rng.choice([-20, 1, 16, 26, 27, 42, 52, 53, 68, 78]) for _ in rules.seats]
        totals = tuple(side_totals[rules.get_side(seat)[0]] for seat in rules.seats)
        shooter, jack_taker, hand_number = (rng.randrange(4) for _ in range(3))
        piles = [penalty_cards * (seat == shooter) + (JACK_OF_DIAMONDS,) * (seat == jack_taker) for seat in rules.seats]
        seats = np.arange(4)[:, None]
        objective = build_objective(totals, rules, hands - hand_number if hands else np.inf)
        simulated_scores = objective.compute_moon_scores(
            seats == shooter, sum_partner_points(rules, -10 * (seats == jack_taker))
        )
        assert tuple(simulated_scores[:, 0]) == rules.compute_scores(piles, totals, hand_number)
        seen_moon_adds.add(rules.should_moon_add_to_others(piles, totals, hand_number))
    assert seen_moon_adds == {True, False}


def test_in_the_last_of_a_set_number_of_hands_the_point_that_wins_counts_most():
    behind, tied, ahead = (
        compute_utility((10, 10, 30, 30), (own_score, 4, 9, 13 - own_score), hands_left=1)[0] for own_score in (6, 5, 3)
    )
    assert ahead - tied > 10 * (tied - behind) > 0


def test_partners_have_equal_utility():
    utilities = compute_utility((150, 120, 150, 120), (5, 21, 5, 21), Rules(Game.PARTNERSHIP))
    assert utilities[0] == utilities[2] == pytest.approx(-utilities[1])
    assert utilities[0] > 0
