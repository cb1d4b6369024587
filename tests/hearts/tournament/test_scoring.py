from dataclasses import replace
from fractions import Fraction
from math import inf
from random import Random

import pytest

from hearts.tournament import entries
from hearts.tournament.duplicate import DuplicateScoringRule, compute_entrant_scores
from hearts.tournament.standings import (
    compute_tournament_standings,
    format_signed_decimal,
    is_tournament_result_counted,
)
from hearts.tournament.state import TournamentOutcome
from hearts.tournament.visibility import get_visible_deal_indexes
from tests.hearts.tournament.builders import (
    NOW,
    UNFINISHED,
    build_anytime_tournament,
    build_challenge,
    build_live_table,
    build_live_tournament,
)


def format_deal_results(tournament, deal=0):
    return [format_signed_decimal(line.result) for line in compute_entrant_scores(tournament, deal).values()]


def format_standings(tournament, viewer=None):
    return [
        (row.person, row.place, format_signed_decimal(row.total))
        for row in compute_tournament_standings(tournament, viewer)
    ]


@pytest.mark.parametrize(
    ("scores", "expected"), [((4, 13, 0), ["−2.7", "+9.3", "−8.0"]), ((4,), ["−3.0"]), ((-26,), ["−13.0"])]
)
def test_a_live_result_is_the_score_minus_the_mean_of_the_other_tables_and_par(scores, expected):
    tables = [
        build_live_table(0, (None, person, None, None), (9, score, 9, 9))
        for person, score in enumerate(scores, start=1)
    ]
    assert format_deal_results(build_live_tournament(*tables, people=len(scores))) == expected


def test_a_challenge_score_is_compared_only_with_the_opponents():
    assert format_deal_results(build_challenge([4], [9])) == ["−5.0", "+5.0"]
    assert format_deal_results(build_challenge([-26], [26])) == ["−13.0", "+13.0"]


def test_a_computer_in_your_seat_at_another_table_is_one_of_the_others():
    tournament = build_live_tournament(
        build_live_table(0, (1, 2, None, None), (4, 5, 0, 17)),
        build_live_table(0, (3, None, None, None), (0, 21, 5, 0)),
        people=3,
    )
    assert compute_entrant_scores(tournament, 0)[2].mean == Fraction(21 + 7, 2)


def test_results_are_kept_exact_and_ties_share_a_place():
    tournament = build_anytime_tournament([4, 13], [13, 4], [0, 0], [9, 9])
    assert format_standings(tournament) == [(3, 1, "−13.2"), (1, 2, "+3.8"), (2, 2, "+3.8"), (4, 4, "+4.8")]
    assert compute_tournament_standings(tournament)[1].total == Fraction(19, 5)


@pytest.mark.parametrize(("value", "expected"), [("1/4", "+0.3"), ("-1/4", "−0.3"), ("-1/30", "0.0"), ("1/30", "0.0")])
def test_a_result_is_formatted_to_one_decimal_and_never_as_minus_zero(value, expected):
    assert format_signed_decimal(Fraction(value)) == expected


def test_a_result_announced_under_scoring_version_1_is_unchanged():
    tournament = replace(build_anytime_tournament([4, 4], [UNFINISHED], []), scoring_version=1)
    assert [compute_entrant_scores(tournament, deal)[1].mean for deal in (0, 1)] == [Fraction(26 + 7, 2), 7]
    assert format_standings(tournament) == [(1, 1, "−15.5"), (2, 2, "+26.0")]


def test_before_the_close_an_unfinished_deal_counts_for_nothing():
    assert format_standings(build_anytime_tournament([4], [UNFINISHED], over=False), viewer=1) == [(1, 1, "−1.5")]


def test_a_challenge_deal_that_only_one_finishes_gives_them_minus_13_and_one_that_neither_does_gives_nothing():
    tournament = build_challenge([20, UNFINISHED], [UNFINISHED])
    assert [format_deal_results(tournament, deal) for deal in (0, 1)] == [["−13.0", "+13.0"], ["0.0", "0.0"]]


def test_a_challenge_counts_once_both_have_begun_a_deal():
    assert is_tournament_result_counted(build_challenge([4, 4], [UNFINISHED]))
    assert not is_tournament_result_counted(build_challenge([4, 4], []))


def test_a_live_deal_dealt_without_you_gives_3_and_one_you_were_away_for_gives_3_or_worse():
    tournament = build_live_tournament(build_live_table(0, (1, 2, None, None), (0, 20, 3, 3), away=(0, 1)), people=3)
    assert format_deal_results(tournament) == ["+3.0", "+13.0", "+3.0"]
    assert [line.rule for line in compute_entrant_scores(tournament, 0).values()] == [
        DuplicateScoringRule.AWAY,
        DuplicateScoringRule.AWAY,
        DuplicateScoringRule.MISSED,
    ]


def test_whoever_missed_over_half_of_the_deals_ranks_after_the_rest_and_half_is_not_over_half():
    first = build_live_table(0, (1, 2, None, None), *[(13, 0, 13, 0)] * 4, away=(1,))
    second = build_live_table(1, (1, 2, 3, None), *[(13, 0, 0, 13)] * 4, away=(1,))
    second = replace(second, hands=(*second.hands[:3], second.hands[3]._replace(away_seats=frozenset())))
    assert format_standings(build_live_tournament(first, second, people=3, deals=8)) == [
        (3, 1, "−16.0"),
        (1, 2, "+48.0"),
        (2, 3, "+14.0"),
    ]


def test_a_live_tournament_closed_early_counts_the_deals_that_every_table_finished():
    quick = build_live_table(0, (1, None, None, None), *[(0, 9, 9, 8)] * 3, over=False)
    slow = build_live_table(0, (2, None, None, None), (7, 7, 7, 5), (), over=False)
    tournament = build_live_tournament(quick, slow, people=2, deals=8, outcome=TournamentOutcome.CLOSED_EARLY)
    assert format_standings(tournament) == [(1, 1, "−7.0"), (2, 2, "+3.5")]


def test_a_removed_entrants_scores_leave_the_others_means():
    tournament = entries.remove_entrant(
        build_anytime_tournament([4], [-26], over=False), NOW, entries.AdminRequester(9, is_moderator=True), 2
    )
    assert format_standings(tournament, viewer=1) == [(1, 1, "−1.5")]


def test_a_cancelled_tournament_has_no_standings():
    assert (
        compute_tournament_standings(
            build_anytime_tournament([4], [5], over=False).end_tournament(TournamentOutcome.CANCELLED, NOW)
        )
        == ()
    )


@pytest.mark.parametrize("seed", range(20))
def test_quitting_an_anytime_tournament_never_scores_better_than_finishing(seed):
    rng = Random(seed)
    field = [[rng.choice([-26, *range(27)]) for _ in range(4)] for _ in range(rng.choice([2, 2, 5]))]
    opponent = 2 if len(field) == 2 else None

    def compute_own_total(own_scores):
        rows = compute_tournament_standings(
            build_anytime_tournament(own_scores, *field[1:], deals=4, opponent=opponent)
        )
        return next((row.total for row in rows if row.person == 1), inf)

    for finished_count in range(4):
        assert compute_own_total([*field[0][:finished_count], UNFINISHED]) >= compute_own_total(field[0])


@pytest.mark.parametrize("seed", range(20))
def test_standings_say_nothing_of_a_deal_that_the_viewer_can_still_play(seed):
    rng = Random(seed)
    finished_count = rng.randrange(4)
    shared = [[rng.randrange(27) for _ in range(finished_count)] for _ in range(4)]

    def generate_visible_standings():
        others = [own_scores + [rng.randrange(27) for _ in range(4 - finished_count)] for own_scores in shared[1:]]
        tournament = build_anytime_tournament([*shared[0], UNFINISHED], *others, deals=4, over=False)
        tournament = replace(
            tournament, pars=tournament.pars[:finished_count] + ((rng.randrange(27),) * 4,) * (4 - finished_count)
        )
        return (
            compute_tournament_standings(tournament, 1),
            compute_tournament_standings(tournament, None),
            compute_tournament_standings(tournament, 99),
        )

    first = generate_visible_standings()
    assert first == generate_visible_standings()
    assert len(first[0]) == (4 if finished_count else 0)


def test_a_live_round_is_visible_to_those_who_have_finished_it_and_to_everyone_once_all_have():
    done = build_live_table(0, (1, None, None, None), *[(0, 9, 9, 8)] * 4)
    playing = build_live_table(0, (2, None, None, None), (7, 7, 7, 5), (), over=False)
    tournament = build_live_tournament(done, playing, people=3, deals=8, outcome=None)
    assert [get_visible_deal_indexes(tournament, viewer) for viewer in (1, 2, 3, None)] == [(0, 1, 2, 3), (), (), ()]
    tournament = replace(tournament, tables=(done, replace(playing, over=True)))
    assert get_visible_deal_indexes(tournament, None) == (0, 1, 2, 3)
