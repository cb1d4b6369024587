"""Status and summary lines for a table, short enough for a mobile screen."""

from bot.ui import table_text
from bot.ui.context import ScreenContext
from bot.ui.formatting import (
    format_cards,
    format_countdown,
    format_pass_direction,
    format_subtext,
    join_with_middle_dots,
    pluralize,
)
from bot.ui.images import find_hand_highlight
from hearts.board import Board
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Suit
from hearts.result import rank_seats
from hearts.rules import Direction, Scores, Seat
from hearts.stopped_moon import find_stopped_moon
from hearts.table.schedule import find_turn_deadline
from hearts.view import SeatView
from render.scenes import HandHighlight
from render.text import format_number, format_signed_number


def format_table_status(context: ScreenContext) -> str:
    table = context.table
    board, view = table.board, table.seat_view
    if table.is_paused:
        return "**Paused**" if table.is_explicitly_paused else "**Paused until somebody comes back**"
    if board.over:
        return "**That's the last trick**"
    if table.claimant is not None:
        return f"**{context.format_seat_name(table.claimant)} must win every trick that is left**"
    if table.is_outcome_determined:
        return "**The rest plays itself**"
    if view and view.seat in board.seats_to_act and not table.seat_states[view.seat].covered:
        return f"**{_format_turn_instruction(context, view)}**"
    pending_seats = [seat for seat in board.seats_to_act if table.seat_states[seat].is_present] or list(
        board.seats_to_act
    )
    status_text = (
        f"Waiting for {context.format_seat_names(pending_seats)} to pass"
        if board.passing
        else f"{context.format_seat_names(pending_seats, 'Your seat')} to play"
    )
    return f"**{status_text}**"


def format_turn_countdown_line(context: ScreenContext, is_brief: bool = False) -> str:
    """Return the turn countdown line, or "" for an untimed table.

    A timed table always has this line, so that the message's height is constant. If `is_brief`, return only the
    countdown, if one is running, for use within another line.
    """
    table = context.table
    if not (table.is_timed and table.options.clock):
        return ""
    # During the pass, a newcomer's deadline is later than the others', so each viewer sees their own.
    viewer_seat_state = table.seat_state
    timed_seat_states = (
        [viewer_seat_state] if viewer_seat_state and viewer_seat_state.waiting_since is not None else table.seat_states
    )
    deadlines = [
        seat_deadline
        for seat_state in timed_seat_states
        if (seat_deadline := find_turn_deadline(table, seat_state, table.board))
    ]
    if is_brief:
        return f"⏱ {format_countdown(min(deadlines))}" if deadlines else ""
    return format_subtext(
        f"⏱ Time runs out {format_countdown(min(deadlines))}" if deadlines else "⏱ No clock is running"
    )


def format_trick_line(context: ScreenContext) -> str:
    board = context.table.board
    if (highlight := find_hand_highlight(context)) and highlight[0] != HandHighlight.MOON_STOPPED:
        player_name = context.format_seat_name(highlight[1])
        return (
            f"{player_name} played the Q♠!"
            if highlight[0] == HandHighlight.QUEEN
            else f"Hearts are broken! {player_name} did it."
        )
    if winning_play := board.find_winning_play(board.trick):
        verb = "are" if winning_play.seat == context.table.seat else "is"
        return f"{context.format_seat_name(winning_play.seat)} {verb} winning with the {winning_play.card}"
    if board.led_suit is not None:
        return f"Nobody is winning: the {board.led_suit.plural} cancel"
    if board.carried_tricks:
        return "Nobody took the trick"
    if board.tricks:
        points = board.sum_trick_points(*board.last_taken_tricks)
        tricks_text = "the trick" if len(board.last_taken_tricks) == 1 else f"{len(board.last_taken_tricks)} tricks"
        return f"{context.format_seat_name(board.trick_takers[-1])} took {tricks_text}" + (
            f": {format_signed_number(points)}" if points else ""
        )
    if board.passing:
        return f"Everyone passes three cards {format_pass_direction(board.direction)}"
    return "The lowest club opens the hand" if board.rules.opening_card else "The dealer's left leads first"


def format_cancelled_cards_line(board: Board) -> str:
    """Return a line with the displayed trick's cancelled cards and the tricks held over.

    Returns "" for a single-deck game. In a match's first trick, the line states the rule if no card is cancelled.
    """
    if board.rules.deck_count == 1:
        return ""
    cancelled, points = board.get_cancelled_cards(board.displayed_trick), board.carried_points
    held_over = f"{pluralize(len(board.carried_tricks), 'trick')} held over" + (
        f": {format_signed_number(points)}" if points else ""
    )
    parts = [f"Cancelled: {format_cards(cancelled)}" if cancelled else "", held_over if board.carried_tricks else ""]
    is_first_trick = board.hand_index == 0 and not board.tricks
    return join_with_middle_dots(*parts) or ("Twins in a trick cancel, and still score." if is_first_trick else "")


def format_newcomer_advice(view: SeatView) -> str:
    """Return a tip for a newcomer who is on turn: why some cards are disabled, or else what is at stake."""
    board = view.board
    if view.restriction:
        return str(view.restriction)
    if board.led_suit is not None and view.legal[0].suit != board.led_suit:
        return "Another suit can't win, so play a high card."
    return f"The highest {'uncancelled ' * (board.rules.deck_count > 1)}card of the first suit played wins."


def format_pass_exchange(context: ScreenContext, view: SeatView) -> str:
    board = view.board
    if board.direction == Direction.HOLD:
        return "No pass this hand."
    if view.received:
        return f"Passed {format_cards(view.passed)} · got {format_cards(view.received)}"
    return f"You passed {format_cards(view.passed)} to {context.format_seat_name(board.get_pass_receiver(view.seat))}"


def format_autoplay_reason(context: ScreenContext) -> str:
    table = context.table
    if table.claimant is not None:
        possessive = "Your" if table.claimant == context.seat else f"{context.format_seat_name(table.claimant)}'s"
        return f"{possessive} cards were sure to win every trick that was left, so the rest played itself."
    return "Nothing was left to score, so the rest played itself." if table.was_auto_finished else ""


def format_match_standings(context: ScreenContext, totals: Scores, scores: Scores = ()) -> str:
    """Return each side's entry in `totals`, lowest first, with its last hand's entry in `scores`."""

    def format_side_total(side: tuple[Seat, ...]) -> str:
        score_suffix = f" ({format_signed_number(scores[side[0]])})" if scores and scores[side[0]] else ""
        return f"{context.format_seat_names(side, 'You')} **{format_number(totals[side[0]])}**{score_suffix}".replace(
            " ", "\N{NO-BREAK SPACE}"
        )

    return " · ".join(map(format_side_total, _rank_scoring_sides(context, totals)))


def format_stopped_moon(context: ScreenContext, board: Board) -> str:
    if not (stop := find_stopped_moon(board)):
        return ""
    possessive = "your" if stop.shooter == context.seat else f"{context.format_seat_name(stop.shooter)}'s"
    return f"🌘 {context.format_seat_name(stop.stopper)} stopped {possessive} moon, at trick {stop.trick_index + 1}!"


def format_hand_summary(context: ScreenContext, board: Board) -> list[str]:
    """Return the lines that summarize a finished hand.

    The scores come last: on one line if there is an image, and in full in text-only mode.
    """
    context = context.as_of_hand_end(board.hand_index)
    summary_lines = [stopped_moon_line] if (stopped_moon_line := format_stopped_moon(context, board)) else []
    if board.shooter is not None:
        summary_lines.append(f"{context.format_seat_name(board.shooter)} shot the moon!")
    else:
        queen_plays = ((giver, taker) for giver, taker in board.get_card_captures(QUEEN_OF_SPADES) if giver is not None)
        summary_lines += (_format_queen_play(context, giver, taker) for giver, taker in queen_plays)
    if board.undealt_cards:
        summary_lines.append(
            f"{context.format_seat_name(board.trick_takers[0])} took the cards left over: "
            f"{format_cards(board.undealt_cards)}"
        )
    if board.rules.jack and (trick := board.find_trick_with_card(JACK_OF_DIAMONDS)):
        summary_lines.append(f"{context.format_seat_name(board.get_trick_taker(trick))} took the J♦.")
    if context.is_text_only:
        return [*summary_lines, table_text.format_hand_scores(context, board)]
    hand_scores = board.scores if context.table.capabilities.has_running_totals and any(board.totals) else ()
    return [*summary_lines, format_match_standings(context, board.totals_after, hand_scores)]


def _format_queen_play(context: ScreenContext, giver: Seat, taker: Seat) -> str:
    queen_text = "the Q♠" if context.table.rules.deck_count == 1 else "a Q♠"
    if giver == taker:
        return f"{context.format_seat_name(taker)} played {queen_text}, and took her too."
    return f"{context.format_seat_name(giver)} gave {queen_text} to {context.format_seat_name(taker, 'you')}."


def _format_turn_instruction(context: ScreenContext, view: SeatView) -> str:
    board = view.board
    if view.must_pass:
        return (
            f"Pass three cards {format_pass_direction(board.direction)}, "
            f"to {context.format_seat_name(board.get_pass_receiver(view.seat))}"
        )
    if board.led_suit is not None:
        can_follow_suit = view.legal[0].suit == board.led_suit
        return (
            f"Your turn: follow {board.led_suit.plural}"
            if can_follow_suit
            else f"Your turn: no {board.led_suit.plural}, so discard"
        )
    if not board.tricks and board.rules.opening_card:
        return f"Your turn: lead the {board.rules.opening_card}"
    if not board.tricks and view.restriction:
        return "Your turn: lead the first trick"
    are_hearts_barred = view.restriction and any(card.suit == Suit.HEARTS for card in view.hand)
    return "Your turn: lead anything but hearts" if are_hearts_barred else "Your turn: lead any card"


def _rank_scoring_sides(context: ScreenContext, totals: Scores) -> list[tuple[Seat, ...]]:
    """Return the sides, best first. Forfeits apply only if `totals` are the match's final totals."""
    table = context.table
    forfeited_seats = table.forfeited_seats if totals == table.board.totals_after else ()
    return list(dict.fromkeys(map(table.rules.get_side, rank_seats(table.rules, totals, forfeited_seats))))
