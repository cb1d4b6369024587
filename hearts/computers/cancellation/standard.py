"""Standard for Cancellation. It compares each card's expected cost if played now with its expected cost if kept."""

from bisect import bisect_left

from hearts.cards import QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit, remove_cards
from hearts.computers.cancellation.trick_simulation import TrickSimulation
from hearts.view import SeatView

# Probability of taking a queen of spades, indexed by the number of guarding spades.
_QUEEN_RISK_WITH_QUEEN = (0.5, 0.4, 0.3, 0.22, 0.16)
_QUEEN_RISK_WITH_ACE_OR_KING = (0.2, 0.13, 0.07, 0.03, 0.02)  # Per unseen queen.
_UNSEEN_DUPLICATE_FACTOR = 0.6  # Scales a card's danger while its duplicate is unseen and may cancel it.
_GUARD_FACTOR = 0.55  # Scales a card's danger once per safe lower card in its suit.
_DISCARDED_PENALTY_FRACTION = 0.12  # Fraction of the unseen penalties discarded on one late trick.
_HEART_TRICK_FACTOR = 0.8  # Below 1, because some hearts are discarded before hearts are led.
_VOID_SAVING_FRACTION = 0.7  # Fraction of the other suits' holding cost that a void saves.
_REFERENCE_PLAYER_COUNT = 3.5  # Holding costs scale by this / players: each added seat may win instead.
_LEAD_COST_FRACTION = 0.08  # Cost of having the lead late in the hand, as a fraction of unseen penalties.
_MOON_THREAT_FRACTION = 2 / 3  # A sole taker with this fraction of all penalties may shoot the moon.
_MOON_STOP_VALUE_FRACTION = 1 / 3  # Value of stopping a moon, as a fraction of all penalties.


def choose_move(view: SeatView) -> Cards:
    return (rank_legal_cards(TrickSimulation(view))[0],)


def rank_legal_cards(simulation: TrickSimulation) -> list[Card]:
    """Return the distinct legal cards, ordered by expected cost with the best first."""
    view = simulation.view
    holding_costs = {suit: _estimate_held_cards_cost(simulation, filter_by_suit(view.hand, suit)) for suit in Suit}
    costs = {
        card: _estimate_trick_cost(simulation, card) - _estimate_card_removal_gain(simulation, holding_costs, card)
        for card in dict.fromkeys(view.legal)
    }
    return sorted(costs, key=lambda card: (costs[card], -card.rank))


def has_moon_threat(view: SeatView) -> bool:
    points = view.board.points
    return (
        not points[view.seat] and max(points) == sum(points) >= _MOON_THREAT_FRACTION * view.rules.total_penalty_points
    )


def _estimate_trick_cost(simulation: TrickSimulation, card: Card) -> float:
    rules, risk = simulation.rules, simulation.estimate_risk(card)
    hand_progress = len(simulation.board.tricks) / rules.hand_size
    cost = (
        risk.expected_points + risk.win_probability * _LEAD_COST_FRACTION * simulation.unseen_penalties * hand_progress
    )
    points_given = (1 - risk.win_probability) * rules.get_penalty(card)
    if not has_moon_threat(simulation.view):
        return cost - points_given / rules.players
    winning_play = simulation.board.find_winning_play(simulation.board.trick)
    is_shooter_winning = winning_play is not None and simulation.board.points[winning_play.seat] > 0
    stop_probability = (
        risk.penalty_probability
        if is_shooter_winning or not winning_play
        else max(risk.penalty_probability, bool(points_given))
    )
    return (
        cost
        - stop_probability * _MOON_STOP_VALUE_FRACTION * rules.total_penalty_points
        + points_given * is_shooter_winning
    )


def _estimate_card_removal_gain(simulation: TrickSimulation, holding_costs: dict[Suit, float], card: Card) -> float:
    """Return the expected points saved over the rest of the hand by no longer holding `card`."""
    held = filter_by_suit(simulation.view.hand, card.suit)
    max_other_suit_cost = max(holding_cost for suit, holding_cost in holding_costs.items() if suit != card.suit)
    void_gain = (
        _VOID_SAVING_FRACTION * max_other_suit_cost / len(held) ** 2 if simulation.unseen_by_suit[card.suit] else 0
    )
    suit_gain = holding_costs[card.suit] - _estimate_held_cards_cost(simulation, remove_cards(held, [card]))
    return (suit_gain + void_gain) * _REFERENCE_PLAYER_COUNT / simulation.rules.players


def _estimate_held_cards_cost(simulation: TrickSimulation, held: Cards) -> float:
    """Return the expected points that `held`, all of one suit, costs over the rest of the hand."""
    if not held:
        return 0.0
    suit, rules = held[0].suit, simulation.rules
    unseen, trick_cost = simulation.unseen_by_suit[suit], _DISCARDED_PENALTY_FRACTION * simulation.unseen_penalties
    if suit == Suit.HEARTS:
        queen_penalties = simulation.unseen_penalties - len(unseen)
        trick_cost = (
            _HEART_TRICK_FACTOR * min(rules.players, len(unseen) + 1) + _DISCARDED_PENALTY_FRACTION * queen_penalties
        )
    dangers: list[float] = []
    for card in held:
        relative_rank = bisect_left(unseen, card) / len(unseen) if unseen else 0.5
        dangers.append(
            relative_rank**2
            * _GUARD_FACTOR ** (len(dangers) - sum(dangers))
            * (_UNSEEN_DUPLICATE_FACTOR if card in unseen else 1)
        )
    queens_taken = _estimate_queens_taken(held, unseen) if suit == Suit.SPADES else 0
    return trick_cost * sum(dangers) + queens_taken * rules.get_penalty(QUEEN_OF_SPADES)


def _estimate_queens_taken(spades: Cards, unseen: Cards) -> float:
    own_queen_count, guard_count = spades.count(QUEEN_OF_SPADES), sum(card < QUEEN_OF_SPADES for card in spades)
    high_spade_weight = sum(
        _UNSEEN_DUPLICATE_FACTOR if card in unseen else 1 for card in spades if card > QUEEN_OF_SPADES
    )
    expected_caught = (
        high_spade_weight * unseen.count(QUEEN_OF_SPADES) * _QUEEN_RISK_WITH_ACE_OR_KING[min(guard_count, 4)]
    )
    return expected_caught + own_queen_count * _QUEEN_RISK_WITH_QUEEN[min(len(spades) - own_queen_count, 4)]
