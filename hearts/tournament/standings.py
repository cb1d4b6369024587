"""Tournament standings, limited to what one viewer may see."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from hearts.record import PersonId
from hearts.tournament import matches
from hearts.tournament.duplicate import DuplicateScoringRule, EntrantDealScore, compute_entrant_scores
from hearts.tournament.matches import MatchScore
from hearts.tournament.state import Tournament, TournamentFormat
from hearts.tournament.visibility import get_visible_deal_indexes


class TournamentStanding(NamedTuple):
    person: PersonId
    place: int | None  # One-based, and shared by ties. None for someone who is listed but not ranked.
    total: Fraction  # The sum of the person's deal results, or their total in their last match.
    is_demoted: bool = False  # Ranked after the rest, for missing over half of the deals or forfeiting a match.
    deal_scores: tuple[EntrantDealScore, ...] = ()
    match_scores: tuple[MatchScore, ...] = ()


def compute_tournament_standings(
    tournament: Tournament, viewer: PersonId | None = None
) -> tuple[TournamentStanding, ...]:
    """Return the ranked rows, best first, and then the unranked ones.

    Until the tournament ends, they cover only the deals that are visible to `viewer`, or the finished matches.
    """
    if tournament.over and not tournament.has_result:
        return ()
    if tournament.format == TournamentFormat.MATCHES:
        return _compute_match_standings(tournament)
    scores_by_deal = [
        compute_entrant_scores(tournament, deal_index) for deal_index in get_visible_deal_indexes(tournament, viewer)
    ]
    rows = {}
    for person in tournament.people:
        deal_scores = tuple(scores_by_person[person] for scores_by_person in scores_by_deal)
        if _is_listed_in_standings(tournament, person, deal_scores):
            missed_count = sum(
                deal_score.rule in (DuplicateScoringRule.MISSED, DuplicateScoringRule.AWAY)
                for deal_score in deal_scores
            )
            total = sum((deal_score.result for deal_score in deal_scores), Fraction(0))
            rows[person] = TournamentStanding(
                person, None, total, is_demoted=missed_count * 2 > len(deal_scores), deal_scores=deal_scores
            )
    return _assign_finishing_places(
        tournament, rows, {person: (row.is_demoted, row.total) for person, row in rows.items()}
    )


def is_tournament_result_counted(tournament: Tournament) -> bool:
    """Return whether the result counts on profiles and in head-to-head records, which requires two human players."""
    if tournament.is_challenge or tournament.has_version_1_result:
        return tournament.has_result and _count_seated_entrants(tournament) >= 2
    return tournament.has_result and sum(row.place is not None for row in compute_tournament_standings(tournament)) >= 2


def format_one_decimal(value: Fraction) -> str:
    """Format `value` as in 6.7 or −2.5. Halves round away from zero, so that a value and its negation show the same
    digits.
    """
    tenths = int(abs(value) * 10 + Fraction(1, 2))
    return f"{'−' if value < 0 and tenths else ''}{tenths // 10}.{tenths % 10}"


def format_signed_decimal(value: Fraction) -> str:
    """Format `value` to one decimal place with its sign, as in +9.3, −2.7 or 0.0."""
    text = format_one_decimal(value)
    return f"+{text}" if value > 0 and text != "0.0" else text


def _count_seated_entrants(tournament: Tournament) -> int:
    return sum(bool(tournament.get_person_tables(person)) for person in tournament.people)


def _is_listed_in_standings(
    tournament: Tournament, person: PersonId, deal_scores: tuple[EntrantDealScore, ...]
) -> bool:
    if tournament.has_version_1_result:
        return tournament.is_challenge or bool(tournament.get_person_tables(person) and deal_scores)
    return any(
        deal_score.score is not None and deal_score.rule != DuplicateScoringRule.WAITING for deal_score in deal_scores
    )


def _is_ranked_in_standings(tournament: Tournament, row: TournamentStanding) -> bool:
    """Return whether `row` gets a place, which requires a hand that the person finished and no pending deal."""
    if tournament.has_version_1_result:
        return True
    if tournament.format == TournamentFormat.MATCHES:
        tables = tournament.get_person_tables(row.person)
        return any(
            table.round < tournament.finished_round_count and row.person not in table.absentees for table in tables
        )
    if tournament.is_challenge:  # Both totals always cover the same deals.
        return _count_seated_entrants(tournament) == 2
    scoring_rules = {deal_score.rule for deal_score in row.deal_scores}
    return DuplicateScoringRule.COMPARED in scoring_rules and DuplicateScoringRule.WAITING not in scoring_rules


def _compute_match_standings(tournament: Tournament) -> tuple[TournamentStanding, ...]:
    round_count = tournament.finished_round_count
    rows, sort_keys = {}, {}
    for person in tournament.people if round_count else ():
        match_scores = matches.get_match_scores(tournament, person)[:round_count]
        sort_keys[person] = matches.get_entrant_ranking_key(match_scores, round_count)
        total = Fraction(match_scores[-1].total if match_scores else 0)
        rows[person] = TournamentStanding(
            person, None, total, is_demoted=bool(sort_keys[person][0]), match_scores=match_scores
        )
    return _assign_finishing_places(tournament, rows, sort_keys)


def _assign_finishing_places(
    tournament: Tournament, rows: Mapping[PersonId, TournamentStanding], sort_keys: Mapping[PersonId, Any]
) -> tuple[TournamentStanding, ...]:
    ranked = {person for person, row in rows.items() if _is_ranked_in_standings(tournament, row)}
    if tournament.over and not tournament.is_challenge and all(rows[person].is_demoted for person in ranked):
        return ()  # There is no winner if every ranked person was demoted.
    sort_keys = {person: (person in tournament.forfeiting_moderators, key) for person, key in sort_keys.items()}
    sorted_keys = sorted(sort_keys[person] for person in ranked)
    return tuple(
        rows[person]._replace(place=1 + sorted_keys.index(sort_keys[person]) if person in ranked else None)
        for person in sorted(rows, key=lambda person: (person not in ranked, sort_keys[person]))
    )
