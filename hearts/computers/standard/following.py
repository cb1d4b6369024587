"""Following suit: duck with the highest losing card, and win only if that is profitable, free or forced."""

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, remove_cards
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.protected_seats import filter_harmless_cards, has_partner_won_trick
from hearts.computers.standard.risk import estimate_card_removal_gains, estimate_trick_cost, exclude_queen


def choose_card_following_suit(inference: CardInference) -> Card:
    losers = remove_cards(inference.legal, inference.winning_cards)
    harmless = filter_harmless_cards(inference, losers)
    if QUEEN_OF_SPADES in harmless:
        return QUEEN_OF_SPADES
    ducking_card = _find_highest_losing_card(inference, harmless or exclude_queen(losers))
    winning_card = _find_best_winning_card(inference, exclude_queen(inference.winning_cards))
    if ducking_card and winning_card:
        return winning_card if _should_win_trick(inference, winning_card, ducking_card) else ducking_card
    return ducking_card or winning_card or QUEEN_OF_SPADES


def _find_highest_losing_card(inference: CardInference, losers: Cards) -> Card | None:
    """Return the highest of `losers`, or None if it is empty.

    The bonus jack goes only to a partner's trick, and diamonds that could win the jack are kept.
    """
    if inference.rules.jack and JACK_OF_DIAMONDS in losers and has_partner_won_trick(inference):
        return JACK_OF_DIAMONDS
    is_jack_live = inference.is_bonus_jack_unseen or (inference.rules.jack and JACK_OF_DIAMONDS in inference.hand)

    def get_sort_key(card: Card) -> tuple[bool, bool, Card]:
        can_win_jack = is_jack_live and card.suit == Suit.DIAMONDS and card > JACK_OF_DIAMONDS
        return not inference.rules.get_bonus(card), not can_win_jack, card

    return max(losers, key=get_sort_key, default=None)


def _find_best_winning_card(inference: CardInference, winners: Cards) -> Card | None:
    """Return the card of `winners` with the lowest net expected cost, or None if it is empty.

    That is the highest if the trick is safe or unavoidable, and a low one if a later seat may have to overtake it.
    """
    winners = tuple(card for card in winners if not _can_catch_queen(inference, card)) or winners
    removal_gains = estimate_card_removal_gains(inference, winners)
    return min(
        winners, key=lambda card: (estimate_trick_cost(inference, card) - removal_gains[card], -card.rank), default=None
    )


def _should_win_trick(inference: CardInference, winning_card: Card, ducking_card: Card) -> bool:
    """Return whether `winning_card` beats `ducking_card` in value: it wins the jack or safely sheds a high card."""
    removal_gains = estimate_card_removal_gains(inference, (winning_card, ducking_card))
    gain = removal_gains[winning_card] - removal_gains[ducking_card]
    if has_partner_won_trick(inference) and not inference.seats_to_play:  # This side takes the points with either card.
        partner_may_shoot = inference.penalties[inference.winning_play.seat] == sum(inference.penalties)
        return gain > inference.rules.get_points(winning_card) - inference.rules.get_points(ducking_card) and not (
            inference.trick_penalty and partner_may_shoot
        )
    if inference.trick_value + inference.rules.get_points(winning_card) < 0:
        return gain > estimate_trick_cost(inference, winning_card)
    if (
        inference.trick_penalty
        or _can_catch_queen(inference, winning_card)
        or not _has_exit_card(inference, winning_card)
    ):
        return False
    return gain > estimate_trick_cost(inference, winning_card)


def _can_catch_queen(inference: CardInference, card: Card) -> bool:
    if card.suit != Suit.SPADES or card < QUEEN_OF_SPADES or not inference.is_queen_unseen:
        return False
    return any(inference.estimate_holds_card(seat, QUEEN_OF_SPADES) for seat in inference.seats_to_play)


def _has_exit_card(inference: CardInference, winner: Card) -> bool:
    """Return whether the seat can lose the lead after winning with `winner`.

    This is always true in the first half of the hand. Later it requires a low card that another seat must beat.
    """
    if len(inference.board.tricks) < inference.rules.hand_size // 2:
        return True
    return any(
        len(inference.get_unseen_below(card)) < min(2, len(inference.get_unseen_above(card)))
        for card in remove_cards(inference.hand, [winner])
    )
