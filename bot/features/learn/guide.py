"""Guide text for the first hand.

It is derived from the learner's view alone, so Undo and restarts need no extra state.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.ui.context import ScreenContext
from hearts.board import Board, Play
from hearts.cards import Suit
from hearts.view import SeatView

type AdviceFormatter = Callable[[ScreenContext, SeatView], str]

PASS_ADVICE = (
    "Each ♥ you take costs a point. Fewest wins. **Pass** three high cards (the ace is highest), and get three back."
)
LAST_CARDS_ADVICE = "Nothing is left to choose, so the last cards play themselves. Then comes the score."
COUNTING_TIP = "Good players count the cards. **Menu** shows how many hearts are left, and who is void."
TIPS = COUNTING_TIP, "The red number by a name is the points that player has taken in this hand."
TEXT_ONLY_TIPS = COUNTING_TIP, "**This hand**, below, gives the points that each player has taken so far."


def format_tutorial_guide(context: ScreenContext) -> str:
    """Return the guide's heading line, or "" if the viewer has no seat.

    The text changes only at the learner's turn, so that they have time to read it.
    """
    view = context.table.seat_view
    return f"🎓 {_format_tutorial_advice(context, view)}" if view else ""


def _format_tutorial_advice(context: ScreenContext, view: SeatView) -> str:
    if view.board.passing:
        return PASS_ADVICE
    if context.table.is_outcome_determined:
        return LAST_CARDS_ADVICE
    turn_views = list(_iter_turn_views(view)) or [view]
    if len(turn_views) <= len(OPENING_FORMATTERS):
        return OPENING_FORMATTERS[len(turn_views) - 1](context, turn_views[-1])
    used_formatters: set[AdviceFormatter] = set()
    tips, text = list(TEXT_ONLY_TIPS if context.is_text_only else TIPS), ""
    for turn_view in turn_views[len(OPENING_FORMATTERS) :]:
        formatter = _select_advice_formatter(turn_view)
        is_redundant = formatter in used_formatters or formatter is _advise_only_legal_card
        text = tips.pop(0) if is_redundant and tips else formatter(context, turn_view)
        used_formatters.add(formatter)
    return text


def _iter_turn_views(view: SeatView) -> Iterator[SeatView]:
    """Yield the learner's view at each of their turns so far."""
    plays = view.board.plays
    held_cards = sorted((*view.hand, *(card for seat, card in plays if seat == view.seat)))
    board = replace(view.board, tricks=(), trick=(), turn=plays[0].seat if plays else view.board.turn)
    for play in plays:
        if play.seat == view.seat:
            yield replace(view, board=board, hand=tuple(held_cards))
            held_cards.remove(play.card)
        board = board.apply_play(play)
    if view.legal:
        yield view


def _explain_follow_suit(context: ScreenContext, view: SeatView) -> str:
    [club] = (card for card in view.hand if card.suit == Suit.CLUBS)
    return f"A **trick** is one card each. A club was **led** (played first), so **follow suit**: tap your {club}."


def _explain_trick_winner(context: ScreenContext, view: SeatView) -> str:
    return (
        "The highest card of the suit led takes the trick, and its taker leads next. "
        f"{_format_winning_play(context, view.board)} wins, so drop your {max(view.legal)}."
    )


def _explain_void_suit(context: ScreenContext, view: SeatView) -> str:
    return "You have no clubs left: you're **void**. You may play any card, and it can't win, so play a high one."


def _explain_hearts_broken(context: ScreenContext, view: SeatView) -> str:
    seat, card = next(play for play in view.board.plays if play.card.suit == Suit.HEARTS)
    possessive = "Your" if seat == view.seat else f"{context.format_seat_name(seat)}'s"
    return f"{possessive} {card} **broke hearts**. Until then, nobody could lead one. They cost, so play low."


def _explain_queen_of_spades(context: ScreenContext, view: SeatView) -> str:
    queen_player_name = context.format_seat_name(view.board.trick[-1].seat)
    return (
        "**The queen!** The Q♠ costs 13. Play a lower spade to **duck** (lose) this trick, "
        f"and {queen_player_name} takes her back."
    )


def _explain_queen_outcome(context: ScreenContext, view: SeatView) -> str:
    taker = view.board.trick_takers[-1]
    card = dict(view.board.tricks[-1])[taker]
    if taker == view.seat:
        return f"Your {card} took the queen: 13 points. Tap **Undo** to try again, or lead on with a low card."
    return (
        f"Well ducked: {context.format_seat_name(taker)} took the Q♠, so only hearts still cost. "
        "When unsure, tap **Hint**."
    )


OPENING_FORMATTERS: tuple[AdviceFormatter, ...] = (
    _explain_follow_suit,
    _explain_trick_winner,
    _explain_void_suit,
    _explain_hearts_broken,
    _explain_queen_of_spades,
    _explain_queen_outcome,
)


def _select_advice_formatter(view: SeatView) -> AdviceFormatter:
    if not view.board.trick:
        return _advise_lead
    winning_card = _get_winning_play(view.board).card
    if view.legal[0].suit != winning_card.suit:
        return _advise_discard
    if len(view.legal) == 1:
        return _advise_only_legal_card
    if view.legal[0] < winning_card:
        return _advise_duck
    return _advise_win_high if len(view.board.trick) == view.rules.players - 1 else _advise_play_low


def _advise_lead(context: ScreenContext, view: SeatView) -> str:
    return "You took the last trick, so you **lead** this one. A low card lets somebody else take it."


def _advise_discard(context: ScreenContext, view: SeatView) -> str:
    suit = view.board.trick[0].card.suit.plural
    return f"You're void in {suit}, so you can't take this trick. Get rid of a high card."


def _advise_only_legal_card(context: ScreenContext, view: SeatView) -> str:
    [card] = view.legal
    return f"You must follow suit, and the {card} is the last of your {card.suit.plural}."


def _advise_duck(context: ScreenContext, view: SeatView) -> str:
    highest_losing_card = max(card for card in view.legal if card < _get_winning_play(view.board).card)
    return (
        f"{_format_winning_play(context, view.board)} is winning. "
        f"**Duck** with your highest card that still loses: the {highest_losing_card}."
    )


def _advise_win_high(context: ScreenContext, view: SeatView) -> str:
    return (
        f"You're last, and can't play lower than {_format_winning_play(context, view.board)}. "
        "The trick is yours, so use your highest card."
    )


def _advise_play_low(context: ScreenContext, view: SeatView) -> str:
    return (
        f"You can't play lower than {_format_winning_play(context, view.board)}. "
        "Play low, and someone after you may have to go higher."
    )


def _format_winning_play(context: ScreenContext, board: Board) -> str:
    seat, card = _get_winning_play(board)
    return f"{context.format_seat_name(seat)}'s {card}"


def _get_winning_play(board: Board) -> Play:
    return board.find_winning_play(board.trick) or board.trick[0]
