"""Every game, table size and house rule, played to the end of a match, with each card and point accounted for.

The tricks are scored here a second time, from the plays alone and without the rules' own functions.
"""

from collections import Counter
from itertools import product
from random import Random

import pytest

from hearts import Game, HeartLeads, Moon, Passing, Refusal, Rules, Suit, deal
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES
from hearts.deal_code import SharedDeal, decode_deal_code, encode_deal_code
from hearts.hand import Hand
from hearts.options import TableOptions

GAME_SIZES = [(game, players) for game in Game for players in game.player_counts]
RULE_VALUES = {
    "queen_breaks": (False, True),
    "heart_leads": tuple(HeartLeads),
    "first_trick_points": (False, True),
    "passing": tuple(Passing),
    "moon": tuple(Moon),
    "jack": (False, True),
    "target": (50, 75, 100, 150, 200),
}


def generate_options(game, players, rng):
    """Return five randomly combined `TableOptions` that together cover every value of every rule."""
    choices = RULE_VALUES
    if game == Game.CANCELLATION:
        choices = RULE_VALUES | {"jack": (False,), "passing": (Passing.CYCLE, Passing.NONE)}
    columns = {name: rng.sample((values * 5)[:5], 5) for name, values in choices.items()}
    return [
        TableOptions(game=game, players=players, **{name: columns[name][row] for name in columns}) for row in range(5)
    ]


def compute_reference_penalty(game, card):
    if card == QUEEN_OF_SPADES:
        return 25 if game == Game.SPOT else 13
    return (card.rank if game == Game.SPOT else 1) * (card.suit == Suit.HEARTS)


def compute_reference_piles(hand):
    rules, tricks = hand.board.rules, hand.board.tricks
    piles = [[] for _ in rules.seats]
    unassigned_cards = list(
        (Counter(rules.deck) - Counter(card for held in hand.dealt_cards for card in held)).elements()
    )
    for trick, following in zip(tricks, [*tricks[1:], None], strict=True):
        cards = [card for _, card in trick]
        unassigned_cards += cards
        contenders = [
            (card.rank, seat) for seat, card in trick if card.suit == cards[0].suit and cards.count(card) == 1
        ]
        leader = max(contenders)[1] if contenders else trick[0].seat
        assert following is None or following[0].seat == leader
        if contenders or following is None:
            piles[leader] += unassigned_cards
            unassigned_cards = []
    return piles


def check_scores(hand):
    board, rules, piles = hand.board, hand.board.rules, compute_reference_piles(hand)
    assert list(map(sorted, piles)) == list(map(sorted, board.piles))
    assert sorted(card for pile in piles for card in pile) == list(rules.deck)
    taken = [sum(compute_reference_penalty(rules.game, card) for card in pile) for pile in piles]
    assert sum(taken) == {Game.SPOT: 129, Game.CANCELLATION: 52}.get(rules.game, 26)
    for seat in rules.seats:
        side = rules.get_side(seat)
        jack = -10 * any(rules.jack and JACK_OF_DIAMONDS in piles[side_seat] for side_seat in side)
        side_score, moon = sum(taken[side_seat] for side_seat in side), sum(taken) * len(side)
        if max(taken) == sum(taken):
            side_score = (0 if side_score else moon) if board.moon_adds else (-moon if side_score else 0)
        assert board.scores[seat] == side_score + jack


@pytest.mark.parametrize(("game", "players"), GAME_SIZES)
def test_a_match_is_played_to_its_end_with_every_card_and_point_accounted_for(game, players):
    rng = Random(f"{game} {players}")

    def choose_random_move(view):
        return rng.sample(view.hand, 3) if view.must_pass else [rng.choice(view.legal)]

    for options in generate_options(game, players, rng):
        # Start each match two or three hands before its end.
        rules, hand_index = options.build_rules(), rng.randrange(20)
        totals = tuple(rules.target - rules.moon_value // 2 - rules.get_side(seat)[0] for seat in rules.seats)
        while not rules.winners(totals, hand_index):
            hand = deal(rules, rng, hand_index, totals).played_out(choose_random_move)
            assert not any(hand.held_cards)
            check_scores(hand)
            totals, hand_index = hand.board.totals_after, hand_index + 1
        assert max(totals) >= rules.target

        shared = decode_deal_code(encode_deal_code(SharedDeal.from_hand(options, hand, seat=1)))
        replayed = Hand.from_deal(shared.options.build_rules(), shared.deal, shared.direction)
        seat_offset = shared.seat - 1
        for action in hand.actions:
            replayed = replayed.apply_action(action._replace(seat=(action.seat + seat_offset) % players))
        assert replayed.board.rules == rules
        assert replayed.board.piles[shared.seat] == hand.board.piles[1]


def test_a_combination_is_either_a_game_or_refused_with_a_cause():
    accepted = set()
    for game, players, jack, passing in product(Game, range(2, 12), (False, True), Passing):
        try:
            rules = Rules(game, players, jack, passing=passing)
        except Refusal as refusal:
            assert any(cause in str(refusal) for cause in (f"not {players}", "jack", "no pass"))
        else:
            accepted.add((game, deal(rules, Random(0)).board.rules.players))
    assert accepted == set(GAME_SIZES)
