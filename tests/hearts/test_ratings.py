from itertools import combinations, product
from random import Random

import pytest

from hearts.ratings import Rating, compute_ratings
from hearts.result import ForfeitKind, MatchPlacing, MatchResult

EQUAL_RATINGS = Rating(), Rating(31, 4, 20), Rating(18, 1.5, 400)


def build_match_result(*places, leaver=None):
    placings = (
        MatchPlacing(person, place, forfeit=ForfeitKind.LEFT if person == leaver else None, rated=True, worth=1)
        for person, place in enumerate(places)
    )
    return MatchResult(tuple(placings), stake=1)


def list_possible_places(person_count):
    totals = product(range(person_count), repeat=person_count)
    return sorted(
        {tuple(1 + sum(other < total for other in final_totals) for total in final_totals) for final_totals in totals}
    )


def compute_unrounded_rating(rating):
    return rating.mu - 3 * rating.sigma


def test_two_who_tie_for_first_gain_more_than_third():
    after = compute_ratings(build_match_result(1, 1, 3, 4), dict.fromkeys(range(4), Rating()), [])
    assert [rating.display_value for rating in after.values()] == [1051, 1051, 998, 963]


@pytest.mark.parametrize("person_count", [2, 3, 4])
@pytest.mark.parametrize("rating", EQUAL_RATINGS)
@pytest.mark.parametrize("recent", [[], [{0: 1, 1: 2}] * 5])
def test_from_equal_ratings_a_better_place_gains_more_and_tied_places_gain_equally(person_count, rating, recent):
    for places in list_possible_places(person_count):
        after = compute_ratings(build_match_result(*places), dict.fromkeys(range(person_count), rating), recent)
        ranked = sorted((place, compute_unrounded_rating(after[person])) for person, place in enumerate(places))
        for (better, better_rating), (worse, worse_rating) in combinations(ranked, 2):
            assert better_rating == pytest.approx(worse_rating) if better == worse else better_rating > worse_rating


def test_whatever_the_ratings_leaving_costs_at_least_as_much_as_any_finish():
    rng = Random(1)
    for _ in range(20):
        before = {person: Rating(rng.uniform(10, 40), rng.uniform(1, 8.3)) for person in range(3)}
        rating_after_leaving = compute_unrounded_rating(
            compute_ratings(build_match_result(3, 1, 2, leaver=0), before, [])[0]
        )
        assert rating_after_leaving < compute_unrounded_rating(before[0])
        for places, recent in product(list_possible_places(3), ([], [{0: 2, 1: 1}] * 3)):
            assert (
                rating_after_leaving
                <= compute_unrounded_rating(compute_ratings(build_match_result(*places), before, recent)[0]) + 1e-9
            )


def add_forfeit(result, person, worth):
    forfeit_placing = MatchPlacing(person, len(result.placings) + 1, forfeit=ForfeitKind.LEFT, rated=True, worth=worth)
    return MatchResult((*result.placings, forfeit_placing), stake=1)


@pytest.mark.parametrize("recent", [[], [{0: 1, 1: 2}] * 3, [{0: 1, 2: 2}] * 3])
def test_someone_who_forfeits_before_a_hand_is_scored_changes_nothing_between_the_others(recent):
    before = dict(enumerate(EQUAL_RATINGS))
    two_player_ratings = compute_ratings(build_match_result(1, 2), before, recent)
    three_player_ratings = compute_ratings(add_forfeit(build_match_result(1, 2), 2, worth=0), before, recent)
    assert [three_player_ratings[0], three_player_ratings[1]] == [
        pytest.approx(two_player_ratings[0]),
        pytest.approx(two_player_ratings[1]),
    ]


@pytest.mark.parametrize("worth", [0, 0.5, 1])
def test_leaving_after_a_stronger_player_has_left_costs_at_least_as_much_as_losing(worth):
    before = {0: Rating(15, 3), 1: Rating(25, 3), 2: Rating(45, 3)}
    lost, left = (add_forfeit(build_match_result(2, 1, leaver=leaver), 2, worth) for leaver in (None, 0))
    assert (
        compute_unrounded_rating(compute_ratings(left, before, [])[0])
        <= compute_unrounded_rating(compute_ratings(lost, before, [])[0]) + 1e-9
    )
