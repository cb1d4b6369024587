"""Player ratings. Only people are rated, and a match is treated as a set of pairwise contests.

Each contest uses openskill's Bradley-Terry model. Its Plackett-Luce model, applied to a whole table at once, can reward
third place more than a tie for first.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations_with_replacement, permutations, product
from statistics import fmean
from typing import NamedTuple

from openskill.models import BradleyTerryFull

from hearts.durations import DAY
from hearts.record import PersonId
from hearts.result import MatchPlacing, MatchResult

INITIAL_RATING, RATING_SCALE = 1000, 20
MIN_LISTED_MATCHES = 3  # Rated matches required for a rating to appear on leaderboards.
REPEAT_WINDOW_SECONDS = 30 * DAY  # For this long, a win discounts the next win over the same person.
_MODEL = BradleyTerryFull()

type Places = Mapping[PersonId, int]  # The finishing position of each person rated in one match.
type Aliases = Mapping[PersonId, Collection[PersonId]]  # The accounts whose match history may belong to each person.


class Rating(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    matches: int = 0  # The number of rated matches.

    @property
    def display_value(self) -> int:
        """The rating shown to players: a conservative estimate, so that one lucky match cannot top the leaderboard."""
        return round(INITIAL_RATING + RATING_SCALE * _get_rating_ordinal(self))


class AccountHistory(NamedTuple):
    """The facts that show whether an account may replace a deleted one."""

    person: PersonId
    deleted: bool
    first_hand_at: float  # When its first hand ended.
    last_match_at: float  # When its latest finished match was opened.


class RatingChange(NamedTuple):
    before: int  # Both are `Rating.display_value`s.
    after: int


def get_rated_contestants(result: MatchResult) -> list[MatchPlacing]:
    """Return the rated placings, and the uncounted ones that a leaver is rated against.

    Empty if `result` is unrated.
    """
    return [placing for placing in result.placings if placing.rated or not placing.counted] if result.is_rated else []


def find_deleted_account_aliases(accounts: Iterable[AccountHistory]) -> Aliases:
    """Link each deleted account to all deleted accounts, itself included, and to any that may have replaced it.

    Deletion erases the Discord id, so any newer account that had no hand while the deleted one played is a candidate.
    """
    aliases: dict[PersonId, set[PersonId]] = {}
    for older, newer in combinations_with_replacement(sorted(accounts), 2):
        if older.deleted and (newer.deleted or newer.first_hand_at >= older.last_match_at):
            aliases.setdefault(older.person, set()).add(newer.person)
            aliases.setdefault(newer.person, set()).add(older.person)
    return aliases


def compute_ratings(
    result: MatchResult,
    old_ratings: Mapping[PersonId, Rating],
    recent_matches: Iterable[Places],
    aliases: Aliases | None = None,
) -> dict[PersonId, Rating]:
    """Return the new rating of each rated person. `recent_matches` has their rated matches within
    `REPEAT_WINDOW_SECONDS`.

    Matches between `aliases` count toward the repeat discount. They can reduce a gain, but never a loss.
    """
    recent_matches = list(recent_matches)
    ratings = _compute_ratings(result, old_ratings, recent_matches, {})
    discounted = _compute_ratings(result, old_ratings, recent_matches, aliases) if aliases else ratings
    return {person: min(rating, discounted[person], key=_get_rating_ordinal) for person, rating in ratings.items()}


def _compute_ratings(
    result: MatchResult, old_ratings: Mapping[PersonId, Rating], recent_matches: list[Places], aliases: Aliases
) -> dict[PersonId, Rating]:
    contestants = get_rated_contestants(result)
    repeat_discount = _compute_repeat_win_discount(contestants, recent_matches, aliases)

    def get_opponent_rating(own: MatchPlacing, other: MatchPlacing) -> Rating:
        """Deletion resets a rating, so apply to a beaten opponent the defeats of their aliases."""
        rating = old_ratings[other.person]
        if own.place < other.place:
            for _ in range(
                sum(_count_net_wins(recent_matches, own.person, alias) for alias in aliases.get(other.person, ()))
            ):
                winner = min(rating, old_ratings[own.person])
                rating = rating._replace(mu=_rate_pairwise_contest(rating, winner, 2, 1).mu)
        return rating

    def compute_new_rating(own: MatchPlacing) -> Rating:
        old_rating, others = old_ratings[own.person], [placing for placing in contestants if placing is not own]
        contest_weights = [_get_contest_weight(other) for other in others]
        if own.forfeit:  # A full loss to everyone. Sigma must not fall, since that would raise the displayed rating.
            defeats = [_rate_pairwise_contest(old_rating, old_ratings[other.person], 2, 1) for other in others]
            outcomes = [defeat._replace(sigma=max(defeat.sigma, old_rating.sigma)) for defeat in defeats]
            weights = contest_weights if any(contest_weights) else [1.0] * len(others)
            divisor = sum(weights)
        else:
            outcomes = [
                _rate_pairwise_contest(old_rating, get_opponent_rating(own, other), own.place, other.place)
                for other in others
            ]
            weights = [repeat_discount * (result.stake if other.place < own.place else other.worth) for other in others]
            divisor = max(1, sum(contest_weights))
        if not any(weights):
            return old_rating
        weighted_outcomes = list(zip(weights, outcomes, strict=True))
        return Rating(
            old_rating.mu + sum(weight * (new.mu - old_rating.mu) for weight, new in weighted_outcomes) / divisor,
            old_rating.sigma
            + sum(weight * (new.sigma - old_rating.sigma) for weight, new in weighted_outcomes) / divisor,
            old_rating.matches + 1,
        )

    return {placing.person: compute_new_rating(placing) for placing in contestants if placing.rated}


def _get_rating_ordinal(rating: Rating) -> float:
    return _MODEL.rating(rating.mu, rating.sigma).ordinal()


def _count_net_wins(recent_matches: list[Places], winner: PersonId, loser: PersonId) -> int:
    """Return `winner`'s wins minus losses against `loser` in `recent_matches`, or 0 if that is negative."""
    place_pairs = [(places[winner], places[loser]) for places in recent_matches if winner in places and loser in places]
    return max(
        0, sum((winner_place < loser_place) - (winner_place > loser_place) for winner_place, loser_place in place_pairs)
    )


def _get_contest_weight(other: MatchPlacing) -> float:
    """Return the weight of a contest against `other`: 1, or `other.worth` after a forfeit, so that an early leaver does
    not dilute the other contests.
    """
    return other.worth if other.forfeit else 1


def _rate_pairwise_contest(own: Rating, other: Rating, own_place: int, other_place: int) -> Rating:
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in (own, other)]
    [new], _ = _MODEL.rate(teams, ranks=[own_place, other_place])
    return Rating(new.mu, new.sigma)


def _compute_repeat_win_discount(
    contestants: list[MatchPlacing], recent_matches: list[Places], aliases: Aliases
) -> float:
    """Return a multiplier that is 1 for a new result, and falls as the winners' recent leads over the losers grow.

    One multiplier applies to the whole match, so that it cannot reward a worse place more than a better one.
    """

    def count_total_lead(winner: PersonId, loser: PersonId) -> int:
        pairs = product({winner, *aliases.get(winner, ())}, {loser, *aliases.get(loser, ())})
        return sum(_count_net_wins(recent_matches, *pair) for pair in pairs)

    wins = [
        (winner, loser)
        for winner, loser in permutations(contestants, 2)
        if winner.place < loser.place and _get_contest_weight(loser)
    ]
    discounts = [1 / (1 + count_total_lead(winner.person, loser.person)) for winner, loser in wins]
    return fmean(discounts, [_get_contest_weight(loser) for _, loser in wins]) if wins else 1
