"""Detecting moves that deviate from the rule book's strategy advice, and the conventional move in their place."""

from typing import NamedTuple

from hearts.cards import QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.risk import filter_low_spades
from hearts.counting import are_equivalent_moves
from hearts.reasons.passing import MIN_QUEEN_GUARDS
from hearts.reasons.playing import find_opposing_moon_shooter, find_potential_moon_shooter
from hearts.reasons.types import StrategyAdvice
from hearts.view import SeatView


class StrategyDeviation(NamedTuple):
    advice: StrategyAdvice
    conventional_move: Cards  # The most similar move that follows `advice`.


def find_strategy_deviation(view: SeatView, move: Cards) -> StrategyDeviation | None:
    if view.must_pass:
        return _find_pass_strategy_deviation(view, move)
    if len(view.legal) == 1 or view.board.all_scoring_cards_taken:
        return None
    inference = CardInference(view)
    deviation = (
        _find_follow_strategy_deviation(inference, move[0])
        if inference.trick
        else _find_lead_strategy_deviation(inference, move[0])
    )
    return (
        StrategyDeviation(deviation[0], (deviation[1],))
        if deviation and not are_equivalent_moves(view, move, (deviation[1],))
        else None
    )


def get_conventional_move(view: SeatView, move: Cards) -> Cards:
    """Return the conventional alternative to `move`, or () if `move` is already conventional."""
    if deviation := find_strategy_deviation(view, move):
        return deviation.conventional_move
    if view.must_pass or not view.board.trick:
        return ()
    inference, card = CardInference(view), move[0]
    is_free_play = view.board.is_penalty_discard_barred or not inference.can_follow
    if not is_free_play or card == QUEEN_OF_SPADES or find_opposing_moon_shooter(inference) is not None:
        return ()
    highest = max(other for other in filter_by_suit(inference.legal, card.suit) if other != QUEEN_OF_SPADES)
    return () if are_equivalent_moves(view, move, (highest,)) or view.rules.get_bonus(highest) else (highest,)


def _find_pass_strategy_deviation(view: SeatView, move: Cards) -> StrategyDeviation | None:
    kept, guard_count = remove_cards(view.hand, move), len(filter_low_spades(view.hand))
    high_spades = [card for card in kept if card > QUEEN_OF_SPADES]
    hearts = filter_by_suit(view.hand, Suit.HEARTS)

    def build_deviation(
        advice: StrategyAdvice, card_to_pass: Card | None = None, card_to_keep: Card | None = None
    ) -> StrategyDeviation:
        """Return a deviation whose conventional move is `move` with `card_to_keep` replaced by `card_to_pass`.

        They default to the least dangerous passed card and the highest kept card outside spades.
        """
        passable_cards = [card for card in kept if card.suit != Suit.SPADES and not view.rules.get_bonus(card)] or kept
        card_to_keep = card_to_keep or min(
            move, key=lambda card: (card >= QUEEN_OF_SPADES, card.suit != Suit.SPADES, card.rank)
        )
        card_to_pass = card_to_pass or max(passable_cards, key=lambda card: card.rank)
        return StrategyDeviation(advice, tuple(sorted((*remove_cards(move, [card_to_keep]), card_to_pass))))

    if QUEEN_OF_SPADES in kept and guard_count < MIN_QUEEN_GUARDS:
        return build_deviation(StrategyAdvice.PASS_SHORT_QUEEN, card_to_pass=QUEEN_OF_SPADES)
    if high_spades and guard_count < MIN_QUEEN_GUARDS - 1 and QUEEN_OF_SPADES not in kept:
        return build_deviation(StrategyAdvice.PASS_HIGH_SPADES, card_to_pass=high_spades[-1])
    if QUEEN_OF_SPADES in move and guard_count >= MIN_QUEEN_GUARDS:
        return build_deviation(StrategyAdvice.KEEP_GUARDED_QUEEN, card_to_keep=QUEEN_OF_SPADES)
    if passed_low_spades := filter_low_spades(move):
        return build_deviation(StrategyAdvice.KEEP_LOW_SPADES, card_to_keep=passed_low_spades[0])
    if hearts and hearts[0] in move and hearts[0].rank < 10 and filter_by_suit(kept, Suit.HEARTS):
        return build_deviation(StrategyAdvice.KEEP_LOWEST_HEART, card_to_keep=hearts[0])
    return next(
        (build_deviation(StrategyAdvice.KEEP_JACK, card_to_keep=card) for card in move if view.rules.get_bonus(card)),
        None,
    )


def _find_lead_strategy_deviation(inference: CardInference, card: Card) -> tuple[StrategyAdvice, Card] | None:
    if find_potential_moon_shooter(inference) == inference.seat and not inference.get_unseen_above(card):
        return None  # Leading a suit from the top is the conventional way to shoot the moon.
    spades, guards = inference.held_by_suit[Suit.SPADES], filter_low_spades(inference.hand)
    is_exposed = QUEEN_OF_SPADES in spades or (inference.is_queen_unseen and len(guards) < len(spades))
    non_spades = [other for other in inference.legal if other.suit != Suit.SPADES]
    if (
        card.suit == Suit.SPADES
        and is_exposed
        and len(guards) < MIN_QUEEN_GUARDS
        and non_spades
        and inference.get_unseen_below(QUEEN_OF_SPADES)
    ):
        return StrategyAdvice.AVOID_SPADE_LEAD, min(
            non_spades,
            key=lambda other: len(inference.get_unseen_below(other)) - len(inference.get_unseen_above(other)),
        )
    hearts_led = any(trick[0].card.suit == Suit.HEARTS for trick in inference.board.tricks)
    if card.suit == Suit.HEARTS and not hearts_led and find_opposing_moon_shooter(inference) is None:
        return StrategyAdvice.OPEN_HEARTS_LOW, inference.held_by_suit[Suit.HEARTS][0]
    if card.suit != Suit.SPADES and inference.is_queen_unseen and guards and not is_exposed:
        return StrategyAdvice.LEAD_LOW_SPADES, guards[-1]
    return None


def _find_follow_strategy_deviation(inference: CardInference, card: Card) -> tuple[StrategyAdvice, Card] | None:
    losers = remove_cards(inference.legal, inference.winning_cards)
    if QUEEN_OF_SPADES in losers and inference.winning_play.seat not in inference.side:
        return StrategyAdvice.DROP_QUEEN, QUEEN_OF_SPADES
    # The advice to duck does not apply on the first trick, when the jack is at stake, or against a moon.
    jack_at_stake = inference.rules.jack and inference.board.led_suit == Suit.DIAMONDS
    if (
        not inference.can_follow
        or inference.board.is_penalty_discard_barred
        or jack_at_stake
        or find_opposing_moon_shooter(inference) is not None
    ):
        return None
    if ducking_cards := [loser for loser in losers if loser != QUEEN_OF_SPADES]:
        return StrategyAdvice.DUCK if card in inference.winning_cards else StrategyAdvice.DUCK_HIGH, ducking_cards[-1]
    winners = [winner for winner in inference.winning_cards if winner != QUEEN_OF_SPADES]
    return (StrategyAdvice.WIN_HIGH, winners[-1]) if winners and not inference.seats_to_play else None
