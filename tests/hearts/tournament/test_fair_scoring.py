"""Every place and season point requires a finished hand, and no third person changes an anytime order."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from hearts.seasons.season import compute_competition_points
from hearts.tournament import entries
from hearts.tournament.duplicate import compute_entrant_scores
from hearts.tournament.schedule import perform_due_tournament_tasks
from hearts.tournament.standings import (
    compute_tournament_standings,
    format_signed_decimal,
    is_tournament_result_counted,
)
from hearts.tournament.state import EntrantMatchTotal, TournamentFormat, TournamentHandResult, TournamentOutcome
from tests.hearts.tournament.builders import (
    NOW,
    UNFINISHED,
    build_anytime_tournament,
    build_challenge,
    build_live_table,
    build_live_tournament,
    build_tournament,
)

SCORES = (-26, *range(27))
SEEDS = range(40)


def get_places(tournament, viewer=None):
    return {row.person: row.place for row in compute_tournament_standings(tournament, viewer) if row.place}


def generate_scores(rng, deal_count=4):
    """Return one person's anytime scores, for all deals, some of them or none."""
    finished_count = rng.choice([0, rng.randrange(deal_count), deal_count])
    unfinished = [UNFINISHED] if finished_count < deal_count and (finished_count or rng.random() < 0.7) else []
    return [*rng.choices(SCORES, k=finished_count), *unfinished]


def generate_tournament(kind, rng):
    """Return a closed tournament of `kind` with absences, and the people who finished a hand of it themselves."""
    if kind in ("anytime", "challenge"):
        scores = [generate_scores(rng) for _ in range(2 if kind == "challenge" else rng.randint(1, 6))]
        tournament = build_anytime_tournament(
            *scores, deals=4, par=rng.choice(SCORES), opponent=2 if kind == "challenge" else None
        )
        return tournament, {person for person, own_scores in enumerate(scores, 1) if set(own_scores) - {UNFINISHED}}
    tournament = entries.start_tournament(
        build_tournament(TournamentFormat(kind), rng.randint(2, 9)), NOW, entries.AdminRequester(1), rng
    )
    tournament = replace(tournament, pars=((7,) * 4,) * tournament.deals)
    absence_rates = {person: rng.choice([0, 0, 0.6, 1]) for person in tournament.people}
    finishers, now = set(), NOW
    while not tournament.over:
        tournament_tables = []
        for tournament_table in tournament.tables:
            if not tournament_table.over:
                tournament_table, present = play_tournament_table(tournament, tournament_table, absence_rates, rng)
                finishers |= present
            tournament_tables.append(tournament_table)
        tournament, now = (
            perform_due_tournament_tasks(replace(tournament, tables=tuple(tournament_tables)), now, rng),
            now + 100,
        )
        tournament = (
            tournament.end_tournament(TournamentOutcome.CLOSED_EARLY, now)
            if rng.random() < 0.2
            else perform_due_tournament_tasks(tournament, now, rng)
        )
    return tournament, finishers


def play_tournament_table(tournament, tournament_table, absence_rates, rng):
    """Return `tournament_table` played out, and the people who were present for at least one hand."""
    seats = {seat: person for seat, person in enumerate(tournament_table.people) if person}
    hands = tuple(
        TournamentHandResult(
            *(deal, tournament_table.people, tuple(rng.choices(SCORES, k=4))),
            frozenset(seat for seat, person in seats.items() if rng.random() < absence_rates[person]),
        )
        for deal in tournament.get_round_deals(tournament_table.round) or range(4)
    )
    present = {person for seat, person in seats.items() if any(seat not in hand.away_seats for hand in hands)}
    if tournament.format == TournamentFormat.LIVE:
        return replace(tournament_table, hands=hands, over=True), present
    results = tuple(
        EntrantMatchTotal(person, rng.randrange(60), absence_rates[person] > 0) for person in seats.values()
    )
    return replace(tournament_table, results=results, absentees=frozenset(seats.values()) - present, over=True), present


@pytest.mark.parametrize(
    ("scores", "par", "expected"),
    [
        ((4, 13, 0), 7, ["−2.0", "+7.0", "−6.0"]),
        ((4, 13, 0, -26), 7, ["+0.4", "+9.4", "−3.6", "−9.6"]),
        ((26, -26), 26, ["+8.7", "−17.3"]),
        ((26, -26), -26, ["+17.3", "−8.7"]),
    ],
)
def test_an_anytime_result_is_the_limited_score_minus_the_mean_of_the_limited_scores(scores, par, expected):
    tournament = build_anytime_tournament(*([score] for score in scores), par=par)
    assert [format_signed_decimal(line.result) for line in compute_entrant_scores(tournament, 0).values()] == expected


def test_an_unfinished_anytime_deal_scores_the_centre_plus_13_and_is_excluded_from_the_mean():
    rows = compute_tournament_standings(build_anytime_tournament([7, 3], [7, UNFINISHED]))
    assert [(row.person, row.deal_scores[1].mean, row.total) for row in rows] == [(1, 5, -2), (2, 5, 15)]


def test_people_who_open_a_deal_and_play_no_card_are_not_ranked():
    tournament = build_anytime_tournament([UNFINISHED], [UNFINISHED], [UNFINISHED])
    assert (compute_tournament_standings(tournament), is_tournament_result_counted(tournament)) == ((), False)


def test_two_people_who_finish_nothing_do_not_change_the_winner():
    assert get_places(build_anytime_tournament([0, 10], [8, 5], [UNFINISHED], [UNFINISHED])) == {1: 1, 2: 2}


def test_a_challenge_that_is_not_taken_up_gives_no_place():
    assert get_places(build_challenge([4, 4], [])) == {}


def test_a_total_for_two_deals_is_not_ranked_against_totals_for_one():
    rows = compute_tournament_standings(build_anytime_tournament([8, 8], [0], [1], over=False), viewer=1)
    assert [(row.person, row.place) for row in rows] == [(1, 1), (2, None), (3, None)]


def test_a_finished_live_round_is_not_ranked_against_a_table_that_is_still_playing():
    finished = build_live_table(0, (1, None, None, None), *[(9, 9, 0, 8)] * 2)
    playing = build_live_table(0, (2, None, None, None), (0, 9, 9, 8), (), over=False)
    assert get_places(build_live_tournament(finished, playing, people=2, outcome=None), viewer=1) == {1: 1}


@pytest.mark.parametrize("seed", SEEDS)
def test_adding_anytime_entrants_who_finish_nothing_changes_no_standing(seed):
    rng = Random(seed)
    scores, par = [generate_scores(rng) for _ in range(5)], rng.choice(SCORES)
    before = build_anytime_tournament(*scores, deals=4, par=par)
    after = build_anytime_tournament(*scores, *rng.choices([[], [UNFINISHED]], k=rng.randint(1, 6)), deals=4, par=par)
    assert (compute_tournament_standings(after), is_tournament_result_counted(after)) == (
        compute_tournament_standings(before),
        is_tournament_result_counted(before),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_no_third_person_changes_the_order_of_two_anytime_finishers(seed):
    rng = Random(seed)
    finishers, par = [rng.choices(SCORES, k=4) for _ in range(4)], rng.choice(SCORES)

    def get_differences(*others):
        totals = {
            row.person: row.total
            for row in compute_tournament_standings(build_anytime_tournament(*finishers, *others, deals=4, par=par))
        }
        return [totals[first] - totals[second] for first, second in combinations(range(1, 5), 2)]

    assert get_differences(*(generate_scores(rng) for _ in range(5))) == get_differences()


@pytest.mark.parametrize("kind", ["anytime", "challenge", "live", "matches"])
def test_every_place_and_season_point_requires_a_finished_hand(kind):
    place_count = 0
    for seed in SEEDS:
        tournament, finishers = generate_tournament(kind, Random(seed))
        places = get_places(tournament)
        assert set(places) <= finishers, seed
        assert not compute_competition_points(places) or len(finishers) >= 3, seed
        assert all(place == 1 + sum(other < place for other in places.values()) for place in places.values()), seed
        place_count += len(places)
    assert place_count > len(SEEDS) / 2


@pytest.mark.parametrize("kind", ["anytime", "challenge", "live", "matches"])
def test_deleting_data_changes_no_standing(kind):
    for seed in SEEDS:
        rng = Random(seed)
        tournament, _ = generate_tournament(kind, rng)
        running = replace(tournament, outcome=None, ended_at=None)
        if running.has_started:
            after = entries.remove_deleted_entrant(running, NOW, rng.choice(tournament.people)).end_tournament(
                tournament.outcome, NOW
            )
            assert compute_tournament_standings(after) == compute_tournament_standings(tournament), seed
