"""A duplicate tournament's deals, and Expert's reference play of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from random import Random

from hearts.cards import Cards, format_card_codes
from hearts.daily.deal import DAILY_RULES, format_decision_key
from hearts.daily.scoring import compute_daily_score
from hearts.hand import Action, Deal, Hand, generate_deal, iter_moves
from hearts.options import Level
from hearts.rules import Scores
from hearts.view import SeatView


def generate_tournament_deals(count: int, rng: Random) -> tuple[Deal, ...]:
    return tuple(generate_deal(DAILY_RULES, rng) for _ in range(count))


def build_initial_hand(cards: Deal, deal_index: int) -> Hand:
    """Return the unplayed hand for `cards`. `deal_index` sets the pass direction, and no totals carry over."""
    return Hand.from_deal(DAILY_RULES, cards, DAILY_RULES.get_pass_direction(deal_index))


def replay_deal_actions(cards: Deal, deal_index: int, actions: tuple[Action, ...]) -> Hand:
    return reduce(Hand.apply_action, actions, build_initial_hand(cards, deal_index))


def compute_deal_scores(hand: Hand) -> Scores:
    return tuple(compute_daily_score(hand.board, seat) for seat in DAILY_RULES.seats)


def format_computer_move_key(level: Level, view: SeatView) -> str:
    """Return a key that identifies a computer's decision within one deal.

    It includes the seat's own pass, which a person may have made.
    """
    return f"{level}/{format_card_codes(sorted(view.passed))}/{format_decision_key(view)}".replace(" ", "")


def iter_keyed_expert_moves(cards: Deal, deal_index: int, actions: tuple[Action, ...]) -> Iterator[tuple[str, Cards]]:
    """Yield the reply key and the move for each of Expert's `actions`.

    A player who makes Expert's moves must get the same replies, and so score par.
    """
    return (
        (format_computer_move_key(Level.EXPERT, view), move)
        for view, move in iter_moves(build_initial_hand(cards, deal_index), actions)
    )


def strip_match_context(view: SeatView) -> SeatView:
    """Return `view` without any state from earlier deals, so that a computer plays it identically at every table."""
    return replace(view, board=replace(view.board, rules=DAILY_RULES, hand_index=0, totals=(0,) * DAILY_RULES.players))
