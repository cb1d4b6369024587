"""The Standard computer player: conventional heuristics with card counting and one trick of lookahead."""

from hearts.cards import Card, Cards
from hearts.computers.standard import defence, moon
from hearts.computers.standard.card_inference import CardInference
from hearts.computers.standard.discarding import choose_discard
from hearts.computers.standard.following import choose_card_following_suit
from hearts.computers.standard.leading import choose_lead_card
from hearts.computers.standard.passing import choose_cards_to_pass
from hearts.computers.standard.protected_seats import list_match_saving_cards
from hearts.view import SeatView


def choose_move(view: SeatView) -> Cards:
    inference = CardInference(view)
    if view.must_pass:
        return (
            moon.choose_moon_pass(inference)
            if moon.should_pass_for_moon(inference)
            else choose_cards_to_pass(inference)
        )
    default_card, match_saving_cards = _choose_card(inference), list_match_saving_cards(inference)
    if match_saving_cards and default_card not in match_saving_cards:
        return (max(match_saving_cards, key=lambda card: (-inference.rules.get_penalty(card), card.rank)),)
    return (default_card,)


def _choose_card(inference: CardInference) -> Card:
    if moon.should_attempt_moon(inference):
        return moon.choose_moon_card(inference)
    if card := defence.find_moon_defence_card(inference):
        return card
    if not inference.trick:
        return choose_lead_card(inference)
    return choose_card_following_suit(inference) if inference.can_follow else choose_discard(inference)
