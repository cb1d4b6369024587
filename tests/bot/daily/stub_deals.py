"""A fast stub for daily deal selection, which takes a second and runs whenever a bot starts."""

from functools import cache
from random import Random

from hearts.computers import easy
from hearts.daily.deal import DAILY_RULES, DailyDeal
from hearts.daily.deal_selection import PAR_RANGE
from hearts.daily.scoring import compute_daily_score
from hearts.hand import Hand, generate_deal
from hearts.rules import Direction


def choose_stub_deal(secret, day):
    return build_stub_deal(day)


@cache
def build_stub_deal(day):
    """Return a deterministic deal for `day`. Easy plays the par line, so it is independent of Expert's weights."""
    rng = Random(day.toordinal())
    while True:
        cards = generate_deal(DAILY_RULES, rng)
        hand = Hand.from_deal(DAILY_RULES, cards, Direction.LEFT).played_out(easy.choose_move)
        for seat in DAILY_RULES.seats:
            if (par := compute_daily_score(hand.board, seat)) in PAR_RANGE:
                return DailyDeal(day, cards, Direction.LEFT, seat, par, hand.actions)
