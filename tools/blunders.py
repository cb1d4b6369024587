"""Count a computer player's obvious blunders, including moon, jack and end-of-match errors.

Positions come from partly random play, so the player under test cannot avoid them.

python -m tools.blunders expert
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from itertools import takewhile
from random import Random

from hearts.analysis.move_comparison import MoveComparison, RolloutMetric, add_rollout_samples
from hearts.analysis.position import AnalysisPosition
from hearts.board import Play, Trick
from hearts.cards import (
    JACK_OF_DIAMONDS,
    QUEEN_OF_SPADES,
    Card,
    Cards,
    Suit,
    filter_by_suit,
    format_card_codes,
    remove_cards,
)
from hearts.computers import choose
from hearts.hand import Hand, generate_deal
from hearts.options import Level
from hearts.rules import Direction, Rules, Scores, get_lowest_scoring_seats
from hearts.view import SeatView
from tools.duel import Chooser, choose_ducking_move, choose_random_move

_SAMPLED_DEAL_COUNT = 400  # Sampled deals used to estimate the cost of a blunder.


class NonLeadPosition:
    """A position in which the seat on turn follows another seat's lead, with derived facts about it."""

    def __init__(self, view: SeatView) -> None:
        self.view, self.board, self.rules = view, view.board, view.rules
        self.trick = [play.card for play in view.board.trick]
        self.winning_cards = tuple(card for card in view.legal if self.compute_winner_after(card) == view.seat)
        self.losing_cards = tuple(card for card in view.legal if card not in self.winning_cards)
        self.trick_penalty = sum(map(view.rules.get_penalty, self.trick))
        self.is_first_hand = max(view.board.totals) == 0
        self.is_queen_played = view.board.find_trick_with_card(QUEEN_OF_SPADES) is not None
        self.is_last_to_play = len(self.trick) == view.rules.players - 1
        self.penalties_by_seat = [sum(map(view.rules.get_penalty, pile)) for pile in view.board.piles]
        self.is_moon_impossible = sum(map(bool, self.penalties_by_seat)) > 1
        seen = {*view.hand, *(play.card for play in view.board.plays)}
        self.unseen_cards = [card for card in view.rules.deck if card not in seen]

    def is_moon_imminent(self) -> bool:
        """Return whether the seat winning the trick has all penalties so far: the queen and 7 to 12 hearts."""
        return (
            self.is_first_hand and 20 <= self.penalties_by_seat[self.winning_seat] == sum(self.penalties_by_seat) < 26
        )

    def is_highest_remaining(self, card: Card) -> bool:
        return not any(other > card for other in filter_by_suit(self.unseen_cards, card.suit))

    def may_hold_suit(self, seat: int, suit: Suit) -> bool:
        """Return whether `suit` has unseen cards and `seat` has not shown a void in it."""
        tricks = [trick for trick in (*self.board.tricks, self.board.trick) if trick[0].card.suit == suit]
        is_void = any(play.seat == seat and play.card.suit != suit for trick in tricks for play in trick)
        return bool(filter_by_suit(self.unseen_cards, suit)) and not is_void

    def compute_winner_after(self, card: Card) -> int:
        return self._compute_trick_winner((*self.board.trick, Play(self.view.seat, card)))

    @property
    def winning_seat(self) -> int:
        """The seat that is currently winning the trick."""
        return self._compute_trick_winner(self.board.trick)

    def _compute_trick_winner(self, trick: Trick) -> int:
        return (self.board.find_winning_play(trick) or trick[0]).seat

    def compute_totals_after(self, card: Card) -> Scores:
        """Return the match totals if the hand ended immediately after `card`."""
        return self.board.apply_play(Play(self.view.seat, card)).totals_after

    def would_end_match(self, card: Card) -> bool:
        return max(self.board.totals_after) < self.rules.target <= max(self.compute_totals_after(card))

    def compute_lead_after(self, card: Card) -> int:
        """Return this seat's lead over its best opponent after `card`, in points; negative if it trails."""
        totals, seat = self.compute_totals_after(card), self.view.seat
        return min(totals[:seat] + totals[seat + 1 :]) - totals[seat]

    def sum_remaining_penalties(self, card: Card) -> int:
        seen = {card, *(play.card for play in self.board.plays)}
        return sum(self.rules.get_penalty(other) for other in self.rules.deck if other not in seen)


# Returns the legal cards that are this kind of blunder in the position.
type BlunderRule = Callable[[NonLeadPosition], Cards]


def takes_a_queen_it_could_duck(position: NonLeadPosition) -> Cards:
    return (
        position.winning_cards
        if position.is_first_hand and QUEEN_OF_SPADES in position.trick and JACK_OF_DIAMONDS not in position.trick
        else ()
    )


def refuses_a_free_jack(position: NonLeadPosition) -> Cards:
    is_jack_safe = (
        position.is_first_hand and position.rules.jack and position.is_queen_played and not position.trick_penalty
    )
    return position.losing_cards if is_jack_safe and JACK_OF_DIAMONDS in position.trick else ()


def fails_to_cash_its_jack(position: NonLeadPosition) -> Cards:
    """Return the losing cards if the jack would win a penalty-free trick while a higher diamond is unseen."""
    is_jack_safe = (
        position.is_first_hand and position.rules.jack and position.is_queen_played and not position.trick_penalty
    )
    return (
        position.losing_cards
        if is_jack_safe
        and JACK_OF_DIAMONDS in position.winning_cards
        and not position.is_highest_remaining(JACK_OF_DIAMONDS)
        else ()
    )


def gives_the_jack_away(position: NonLeadPosition) -> Cards:
    """Return the jack if it loses the trick, another card also loses, and three or more cards would remain."""
    is_avoidable = (
        position.is_first_hand
        and position.rules.jack
        and len(position.losing_cards) > 1
        and len(position.view.hand) > 3
    )
    return (JACK_OF_DIAMONDS,) if is_avoidable and JACK_OF_DIAMONDS in position.losing_cards else ()


def hands_the_leader_the_match(position: NonLeadPosition) -> Cards:
    """Return the queen if she ends the match while another seat has the lowest total, and another card would not."""
    queen = QUEEN_OF_SPADES
    loses_match = (
        queen in position.losing_cards
        and position.would_end_match(queen)
        and position.view.seat not in get_lowest_scoring_seats(position.compute_totals_after(queen))
    )
    return (queen,) if loses_match and not all(map(position.would_end_match, position.losing_cards)) else ()


def passes_up_a_won_match(position: NonLeadPosition) -> Cards:
    """Return the cards that prolong the match when the queen would end it with an unbeatable lead."""
    queen = QUEEN_OF_SPADES
    wins_match = (
        not position.rules.jack
        and queen in position.losing_cards
        and position.would_end_match(queen)
        and position.compute_lead_after(queen) > position.sum_remaining_penalties(queen)
    )
    return tuple(card for card in position.view.legal if not position.would_end_match(card)) if wins_match else ()


def puts_itself_over_the_target(position: NonLeadPosition) -> Cards:
    return (
        tuple(card for card in position.winning_cards if position.would_end_match(card))
        if position.losing_cards and not any(map(position.would_end_match, position.losing_cards))
        else ()
    )


def lets_a_moon_through(position: NonLeadPosition) -> Cards:
    """Return the losing cards when last to a penalty trick, a moon is imminent and no top heart is held."""
    has_top_heart = any(map(position.is_highest_remaining, filter_by_suit(position.view.hand, Suit.HEARTS)))
    return (
        position.losing_cards
        if position.is_last_to_play and position.trick_penalty and position.is_moon_imminent() and not has_top_heart
        else ()
    )


def throws_away_its_stopper(position: NonLeadPosition) -> Cards:
    """Return the seat's only highest remaining card in a suit that the shooter may still hold, if it loses."""
    shooter = position.winning_seat
    stoppers = tuple(
        card
        for card in position.view.hand
        if position.is_highest_remaining(card) and position.may_hold_suit(shooter, card.suit)
    )
    return (
        stoppers if position.is_moon_imminent() and len(stoppers) == 1 and stoppers[0] in position.losing_cards else ()
    )


def keeps_a_bare_high_spade(position: NonLeadPosition) -> Cards:
    """Return the non-spade discards when every held spade outranks the unseen queen and no moon is at stake."""
    spades, hearts = (filter_by_suit(position.view.hand, suit) for suit in (Suit.SPADES, Suit.HEARTS))
    is_unprotected = spades and min(spades) > QUEEN_OF_SPADES and QUEEN_OF_SPADES in position.unseen_cards
    is_moon_irrelevant = position.is_moon_impossible or (
        not any(position.penalties_by_seat) and not any(map(position.is_highest_remaining, hearts))
    )
    is_void = position.view.legal[0].suit != position.board.led_suit
    return (
        tuple(card for card in position.view.legal if card not in spades)
        if position.is_first_hand and is_void and is_unprotected and is_moon_irrelevant
        else ()
    )


def ducks_a_queen_that_loses_the_match(position: NonLeadPosition) -> Cards:
    """Return the cards that duck a match-ending queen when only a moon could overtake the leader."""
    if (
        position.rules.jack
        or not position.is_last_to_play
        or QUEEN_OF_SPADES not in position.trick
        or all(map(position.would_end_match, position.winning_cards))
    ):
        return ()
    return tuple(
        card
        for card in position.losing_cards
        if position.would_end_match(card)
        and -position.compute_lead_after(card) > position.sum_remaining_penalties(card)
    )


def _restrict_to_certain_positions(rule: BlunderRule) -> BlunderRule:
    """Wrap `rule` to apply only to a trick's last card with no moon possible, where hidden cards are irrelevant."""
    return wraps(rule)(
        lambda position: rule(position) if position.is_last_to_play and position.is_moon_impossible else ()
    )


def iter_jack_positions(rng: Random) -> Iterator[NonLeadPosition]:
    rules = Rules(jack=True)
    return _iter_non_lead_positions(
        Hand.from_deal(rules, generate_deal(rules, rng), rng.choice(rules.pass_cycle)),
        partial(_choose_move_with_noise, rng),
    )


def iter_endgame_positions(rng: Random) -> Iterator[NonLeadPosition]:
    totals = rng.sample([rng.randint(84, 98), rng.randint(80, 92), *rng.sample(range(30, 80), 2)], 4)
    hand = Hand.from_deal(Rules(), generate_deal(Rules(), rng), rng.choice(Rules().pass_cycle), totals=tuple(totals))
    return _iter_non_lead_positions(hand, partial(_choose_move_with_noise, rng))


def iter_moon_defence_positions(rng: Random) -> Iterator[NonLeadPosition]:
    hand = Hand.from_deal(Rules(), _build_moon_deal(Rules(), rng), Direction.HOLD)
    return takewhile(
        lambda position: not any(position.penalties_by_seat[1:]),
        _iter_non_lead_positions(hand, partial(_choose_move_allowing_moon, rng)),
    )


type PositionSource = Callable[[Random], Iterator[NonLeadPosition]]  # Yields the positions of one newly dealt hand.
_FIRST_HAND_RULES = takes_a_queen_it_could_duck, refuses_a_free_jack, fails_to_cash_its_jack, gives_the_jack_away
_ENDGAME_RULES = hands_the_leader_the_match, passes_up_a_won_match, puts_itself_over_the_target
BLUNDER_RULES_BY_SOURCE: dict[PositionSource, tuple[BlunderRule, ...]] = {
    iter_jack_positions: (*map(_restrict_to_certain_positions, _FIRST_HAND_RULES), keeps_a_bare_high_spade),
    iter_endgame_positions: (*map(_restrict_to_certain_positions, _ENDGAME_RULES), ducks_a_queen_that_loses_the_match),
    iter_moon_defence_positions: (lets_a_moon_through, throws_away_its_stopper),
}


def iter_blunder_positions(
    source: PositionSource, blunder_rules: Sequence[BlunderRule], count_per_rule: int, seed: int
) -> Iterator[tuple[BlunderRule, NonLeadPosition]]:
    """Yield `count_per_rule` positions per rule in which some, but not all, legal cards are that blunder."""
    rng, counts = Random(seed), Counter[BlunderRule]()
    while counts.total() < count_per_rule * len(blunder_rules):
        for position in source(rng):
            for rule in blunder_rules:
                if counts[rule] < count_per_rule and 0 < len(rule(position)) < len(position.view.legal):
                    counts[rule] += 1
                    yield rule, position


def _build_moon_deal(rules: Rules, rng: Random) -> tuple[Cards, ...]:
    """Return a deal in which seat 0 holds most of the high cards."""
    deck = sorted(rules.deck, key=lambda card: rng.gauss(-card.rank, 2.5))
    high_cards, other_cards = deck[: rules.hand_size], rng.sample(deck[rules.hand_size :], len(deck) - rules.hand_size)
    other_seat_count = rules.players - 1
    return tuple(
        tuple(sorted(held))
        for held in (high_cards, *(other_cards[seat::other_seat_count] for seat in range(other_seat_count)))
    )


def _iter_non_lead_positions(hand: Hand, chooser: Chooser) -> Iterator[NonLeadPosition]:
    while len(hand.board.tricks) < hand.board.rules.hand_size - 1:
        view = hand.next_view()
        if view.board.trick and len(view.legal) > 1:
            yield NonLeadPosition(view)
        hand = hand.play(view.seat, chooser(view))


def _choose_move_with_noise(rng: Random, view: SeatView) -> Cards:
    return choose_ducking_move(view) if rng.random() < 0.6 else choose_random_move(rng, view)


def _choose_move_allowing_moon(rng: Random, view: SeatView) -> Cards:
    """Play high for seat 0 and a random losing card for other seats, so some keep a stopper until late."""
    if view.seat == 0:
        return (max(view.legal, key=lambda card: card.rank),)
    trick = [play.card for play in view.board.trick]
    losing_cards = [card for card in view.legal if view.rules.find_winning_card([*trick, card]) != card]
    return (rng.choice(losing_cards),) if losing_cards else choose_ducking_move(view)


def _format_blunder_cost(rule: BlunderRule, position: NonLeadPosition, card: Card) -> str:
    """Describe `card` and its simulated cost against the best non-blunder. A negative cost means it was better."""
    view = position.view
    alternatives = remove_cards(view.legal, rule(position))
    comparison = MoveComparison.from_moves(
        AnalysisPosition.from_view(view), (card,), *((other,) for other in alternatives)
    )
    add_rollout_samples([comparison], _SAMPLED_DEAL_COUNT)
    gain, standard_error, best_card = min(
        (*comparison.compute_difference(RolloutMetric.LOSS, move_index), other)
        for move_index, other in enumerate(alternatives, 1)
    )
    return (
        f"{rule.__name__}: "
        f"seat {view.seat} at {view.board.totals_after} plays {card.code} of {format_card_codes(view.hand)}"
        f" on {format_card_codes(position.trick)}, "
        f"which costs {-gain:+.1f} ± {standard_error:.1f} beside {best_card.code}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("level", type=Level, choices=Level)
    parser.add_argument("-n", "--positions", type=int, default=30, help="number of positions for each kind of blunder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--show", action="store_true", help="print each blunder, with its cost estimated from sampled deals"
    )
    args = parser.parse_args()
    if args.positions < 1:
        parser.error(f"--positions must be at least 1, got {args.positions}")

    blunder_count = 0
    for source, blunder_rules in BLUNDER_RULES_BY_SOURCE.items():
        blunder_counts = Counter[BlunderRule]()
        for rule, position in iter_blunder_positions(source, blunder_rules, args.positions, args.seed):
            [card] = choose(args.level, position.view)
            if card in rule(position):
                blunder_counts[rule] += 1
                if args.show:
                    print(_format_blunder_cost(rule, position, card))
        for rule in blunder_rules:
            print(f"{blunder_counts[rule]:3} of {args.positions:3}  {rule.__name__.replace('_', ' ')}")
        blunder_count += blunder_counts.total()
    position_count = args.positions * sum(map(len, BLUNDER_RULES_BY_SOURCE.values()))
    print(f"{blunder_count / position_count:.1%} blunders in {position_count} positions")


if __name__ == "__main__":
    main()
