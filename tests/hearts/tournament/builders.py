"""Builders for tournaments whose hands have the scores that a test needs."""

from dataclasses import replace

from hearts.tournament.creation import TournamentConfig, create_tournament
from hearts.tournament.state import (
    Entrant,
    EntrantMatchTotal,
    TournamentFormat,
    TournamentHandResult,
    TournamentOutcome,
    TournamentTable,
)

NOW = 1000.0
UNFINISHED = "begun"  # A score placeholder for a hand that was dealt but not finished.


def build_tournament(format=TournamentFormat.ANYTIME, people=1, **config):
    """Return a tournament hosted by person 1, with persons 1 to `people` entered."""
    tournament = create_tournament(
        TournamentConfig(format=format, **config), server_id=7, channel_id=8, host=1, now=NOW
    )
    return (
        tournament
        if tournament.is_challenge
        else replace(tournament, entrants=tuple(map(Entrant, range(1, people + 1))))
    )


def build_anytime_tournament(*scores, deals=2, par=7, over=True, opponent=None):
    """Return an anytime tournament. Each item of `scores` lists one person's score for each deal.

    An empty list is a person who has entered but not started.
    """
    tournament_tables = []
    for person, own_scores in enumerate(scores, start=1):
        people = (person, None, None, None)
        hands = tuple(
            TournamentHandResult(index, people, () if score == UNFINISHED else (score, 0, 0, 0))
            for index, score in enumerate(own_scores)
        )
        tournament_tables += [TournamentTable(0, people, person, hands)] if own_scores else []
    tournament = build_tournament(people=len(scores), deals=deals, opponent=opponent)
    tournament = replace(tournament, tables=tuple(tournament_tables), pars=((par,) * 4,) * deals)
    return tournament.end_tournament(TournamentOutcome.FINISHED, NOW) if over else tournament


def build_challenge(own_scores, opponent_scores, **options):
    return build_anytime_tournament(own_scores, opponent_scores, opponent=2, **options)


def build_live_table(round, people, *scores, away=(), over=True):
    """Return a live table with `scores` for its first deals. The seats in `away` were absent for all of them."""
    hands = tuple(
        TournamentHandResult(round * 4 + index, people, hand_scores, frozenset(away))
        for index, hand_scores in enumerate(scores)
    )
    return TournamentTable(round, people, 0, hands, over=over)


def build_live_tournament(*tables, people, deals=2, par=7, outcome=TournamentOutcome.FINISHED):
    tournament = replace(
        build_tournament(TournamentFormat.LIVE, people, deals=deals), tables=tables, pars=((par,) * 4,) * deals
    )
    return tournament.end_tournament(outcome, NOW) if outcome else tournament


def finish_matches(tournament, totals, forfeits=()):
    """Return `tournament` with its current matches finished, and each person's total taken from `totals`."""
    tournament_tables = tuple(
        tournament_table
        if tournament_table.over
        else replace(
            tournament_table,
            over=True,
            results=tuple(
                EntrantMatchTotal(person, totals[person], person in forfeits)
                for person in tournament_table.people
                if person
            ),
        )
        for tournament_table in tournament.tables
    )
    return replace(tournament, tables=tournament_tables)


def finish_round(tournament):
    return replace(
        tournament, tables=tuple(replace(tournament_table, over=True) for tournament_table in tournament.tables)
    )
