"""Duplicate scoring: compare each score with the scores of the others who held the same cards."""

from collections.abc import Iterator, Mapping
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from hearts.record import PersonId
from hearts.rules import Seat
from hearts.tournament.state import ANYTIME_SEAT, Tournament, TournamentFormat, TournamentHandResult, TournamentTable

# Caps a result, or an anytime score's distance from the centre, so that one moon cannot decide the tournament.
CAP_POINTS = 13
UNFINISHED_SCORE = 26  # Scoring version 1: the score that an unfinished anytime deal contributes to the others' mean.
ABSENT_RESULT = 3


class DuplicateScoringRule(Enum):
    """The rule that produced a deal's result."""

    COMPARED = "compared"
    WAITING = "waiting"  # There is no result yet.
    UNFINISHED = "unfinished"  # Unfinished at the close, in the anytime format.
    WALKOVER = "walkover"  # In a challenge, only this player finished the deal.
    VOID = "void"  # In a challenge, neither player finished the deal.
    MISSED = "missed"  # Live: the person was not seated for the deal.
    AWAY = "away"  # Live: the person left the hand, or had too many turns covered.


class EntrantDealScore(NamedTuple):
    """One person's result on one deal, with the values that it was computed from."""

    deal_index: int
    rule: DuplicateScoringRule
    result: Fraction = Fraction(0)
    score: int | None = None
    mean: Fraction | None = None  # The value that `score` is compared with.
    limited_score: int | None = None  # In the anytime format: `score` after clamping.

    @property
    def is_capped(self) -> bool:
        """Whether `CAP_POINTS` changed the result."""
        return self.score is not None and self.mean is not None and self.result != self.score - self.mean


class SeatHolding(NamedTuple):
    """One seat's cards of one deal, at one table."""

    table: TournamentTable
    hand: TournamentHandResult
    seat: Seat

    @property
    def person(self) -> PersonId | None:
        return self.hand.people[self.seat]

    @property
    def score(self) -> int | None:
        return self.hand.scores[self.seat] if self.hand.scores else None


def compute_capped_score_difference(score: int, mean: Fraction) -> Fraction:
    return max(Fraction(-CAP_POINTS), min(score - mean, Fraction(CAP_POINTS)))


def has_capped_scores(tournament: Tournament) -> bool:
    """Return whether `CAP_POINTS` applies to the scores of `tournament`, and not to its results."""
    return tournament.format == TournamentFormat.ANYTIME and not (
        tournament.is_challenge or tournament.has_version_1_result
    )


def iter_seat_holdings(tournament: Tournament, deal_index: int) -> Iterator[SeatHolding]:
    """Yield every seat at every table that was dealt `deal_index`.

    In the anytime format, skip removed entrants' tables.
    """
    entered = set(tournament.people)
    for table in tournament.tables:
        if tournament.format.has_rounds or not entered.isdisjoint(table.people):
            for hand in table.hands:
                if hand.deal_index == deal_index:
                    yield from (SeatHolding(table, hand, seat) for seat in range(len(hand.people)))


def compute_entrant_scores(tournament: Tournament, deal_index: int) -> dict[PersonId, EntrantDealScore]:
    """Return every entrant's current result on the deal at `deal_index`."""
    holdings = list(iter_seat_holdings(tournament, deal_index))
    holdings_by_person = {holding.person: holding for holding in holdings}
    if tournament.is_challenge:
        scores = [
            holdings_by_person[person].score if person in holdings_by_person else None for person in tournament.people
        ]
        pairs = zip(tournament.people, scores, reversed(scores), strict=True)
        return {
            person: _score_challenge_deal(tournament, deal_index, score, opponent_score)
            for person, score, opponent_score in pairs
        }
    if has_capped_scores(tournament):
        scores_by_person = {
            person: holdings_by_person[person].score if person in holdings_by_person else None
            for person in tournament.people
        }
        return _compare_capped_scores(tournament, deal_index, scores_by_person)
    scores_by_seat = {seat: [par] for seat, par in enumerate(tournament.pars[deal_index])}
    for holding in holdings:
        if holding.score is not None:
            scores_by_seat[holding.seat].append(holding.score)
        elif tournament.format == TournamentFormat.ANYTIME:
            scores_by_seat[holding.seat].append(UNFINISHED_SCORE)
    deal_scores = {}
    for person in tournament.people:
        if (own_holding := holdings_by_person.get(person)) and own_holding.score is not None:
            seat_scores = scores_by_seat[own_holding.seat]
            deal_scores[person] = _score_against_other_entrants(
                own_holding, own_holding.score, Fraction(sum(seat_scores) - own_holding.score, len(seat_scores) - 1)
            )
        else:
            deal_scores[person] = _score_unfinished_deal(tournament, deal_index, person)
    return deal_scores


def _compare_capped_scores(
    tournament: Tournament, deal_index: int, scores: Mapping[PersonId, int | None]
) -> dict[PersonId, EntrantDealScore]:
    """Subtract one mean from every limited score, so that no third person changes the order of two finishers.

    A value of None in `scores` is an unfinished deal.
    """
    par = tournament.pars[deal_index][ANYTIME_SEAT]
    centre = max(0, min(par, CAP_POINTS))

    def limit_score(score: int) -> int:
        return max(centre - CAP_POINTS, min(score, centre + CAP_POINTS))

    limited_scores = [limit_score(score) for score in (par, *scores.values()) if score is not None]
    mean = Fraction(sum(limited_scores), len(limited_scores))

    def build_deal_score(score: int | None) -> EntrantDealScore:
        if score is None and not tournament.over:
            return EntrantDealScore(deal_index, DuplicateScoringRule.WAITING)
        limited = centre + CAP_POINTS if score is None else limit_score(score)
        return EntrantDealScore(
            deal_index,
            DuplicateScoringRule.UNFINISHED if score is None else DuplicateScoringRule.COMPARED,
            limited - mean,
            score,
            mean,
            limited,
        )

    return {person: build_deal_score(score) for person, score in scores.items()}


def _score_against_other_entrants(holding: SeatHolding, score: int, mean: Fraction) -> EntrantDealScore:
    result = compute_capped_score_difference(score, mean)
    if holding.seat in holding.hand.away_seats:
        return EntrantDealScore(
            holding.hand.deal_index, DuplicateScoringRule.AWAY, max(result, Fraction(ABSENT_RESULT)), score, mean
        )
    return EntrantDealScore(holding.hand.deal_index, DuplicateScoringRule.COMPARED, result, score, mean)


def _score_challenge_deal(
    tournament: Tournament, deal_index: int, score: int | None, opponent_score: int | None
) -> EntrantDealScore:
    if score is not None and opponent_score is not None:
        return EntrantDealScore(
            deal_index,
            DuplicateScoringRule.COMPARED,
            compute_capped_score_difference(score, Fraction(opponent_score)),
            score,
            Fraction(opponent_score),
        )
    if not tournament.over:
        return EntrantDealScore(deal_index, DuplicateScoringRule.WAITING, score=score)
    if score is not None:
        return EntrantDealScore(deal_index, DuplicateScoringRule.WALKOVER, Fraction(-CAP_POINTS), score)
    return (
        EntrantDealScore(deal_index, DuplicateScoringRule.VOID)
        if opponent_score is None
        else EntrantDealScore(deal_index, DuplicateScoringRule.UNFINISHED, Fraction(CAP_POINTS))
    )


def _score_unfinished_deal(tournament: Tournament, deal_index: int, person: PersonId) -> EntrantDealScore:
    if tournament.format == TournamentFormat.ANYTIME:  # Scoring version 1.
        return EntrantDealScore(deal_index, DuplicateScoringRule.UNFINISHED, Fraction(CAP_POINTS))
    is_pending = any(
        not table.over and deal_index in tournament.get_round_deals(table.round)
        for table in tournament.get_person_tables(person)
    )
    if is_pending and not tournament.over:
        return EntrantDealScore(deal_index, DuplicateScoringRule.WAITING)
    return EntrantDealScore(deal_index, DuplicateScoringRule.MISSED, Fraction(ABSENT_RESULT))
