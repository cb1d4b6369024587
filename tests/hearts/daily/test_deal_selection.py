from datetime import date

import pytest

from hearts import computers
from hearts.daily import deal_selection
from hearts.daily.calendar import ONE_DAY
from hearts.daily.deal_selection import (
    does_deal_punish_careless_play,
    does_deal_reward_good_play,
    estimate_first_place_tie_count,
    select_daily_deal,
)
from hearts.daily.scoring import compute_daily_score

DAY_ONE = date(2027, 1, 1)
SPREAD_SCORES = list(range(16)) * 3


def test_a_real_deal_has_a_par_of_3_to_12_which_experts_line_scores(monkeypatch):
    for filter_name in "does_deal_reward_good_play", "does_deal_punish_careless_play":
        monkeypatch.setattr(deal_selection, filter_name, lambda *scores: True)
    deal = select_daily_deal(b"secret", DAY_ONE)
    assert 3 <= deal.par <= 12
    assert compute_daily_score(deal.replay_expert_actions().board, deal.seat) == deal.par
    assert len(dict(deal.iter_computer_moves())) == sum(action.seat != deal.seat for action in deal.expert_actions)


def test_the_cards_are_determined_by_the_secret_and_the_day(monkeypatch):
    monkeypatch.setattr("hearts.computers.expert.choose_move", computers.easy.choose_move)
    monkeypatch.setattr(
        deal_selection,
        "run_playouts",
        lambda *arguments: SPREAD_SCORES if arguments[5] == deal_selection.GOOD_TEMPERATURE else [26],
    )
    deal = select_daily_deal(b"secret", DAY_ONE)
    assert select_daily_deal(b"secret", DAY_ONE) == deal
    assert deal.cards not in (
        select_daily_deal(b"another", DAY_ONE).cards,
        select_daily_deal(b"secret", DAY_ONE + ONE_DAY).cards,
    )


def test_equal_scores_all_tie_for_first_and_spread_scores_rarely_do():
    assert estimate_first_place_tie_count([4] * 48) == 30
    assert estimate_first_place_tie_count([0, 1], field_size=2) == pytest.approx(1.5)
    assert estimate_first_place_tie_count(SPREAD_SCORES) < 3


def test_some_good_players_must_beat_par_but_not_all_nor_all_with_one_score():
    assert does_deal_reward_good_play(6, SPREAD_SCORES)
    assert not does_deal_reward_good_play(3, [base_score + 3 for base_score in SPREAD_SCORES])
    assert not does_deal_reward_good_play(12, list(range(12)) * 4)
    assert not does_deal_reward_good_play(6, [0] * 24 + [9] * 24)


def test_careless_play_must_do_clearly_worse_than_par_and_than_good_play():
    assert does_deal_punish_careless_play(6, good_scores=[5], careless_scores=[9])
    assert not does_deal_punish_careless_play(6, good_scores=[2], careless_scores=[8])
    assert not does_deal_punish_careless_play(6, good_scores=[12], careless_scores=[13])
