"""Text-only rendering of a table, used when no image is sent.

During a hand, no line wraps on a mobile screen and the line count is fixed, so the message's height is constant.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from math import inf

from bot.ui import mobile_layout
from bot.ui.content import join_lines
from bot.ui.context import ScreenContext, sort_cards_for_display
from bot.ui.formatting import (
    RANK_NAMES,
    escape_name,
    format_cards,
    format_match_length,
    format_pass_direction,
    format_points,
    format_subtext,
    join_sentences,
    join_with_and,
    pluralize,
)
from bot.ui.names import VIEWER_NAME
from hearts.board import Board, Trick
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit
from hearts.rules import PASS_SIZE, Direction, Scores, Seat
from hearts.view import SeatView
from render.scenes import PlayerBadge
from render.text import format_number
from render.truncation import truncate_names_distinctly

MAX_NAME_LENGTH, MAX_NAME_WIDTH_PIXELS = 12, 68  # The width is measured in the subtext font.
MAX_HISTORY_LENGTH = 1700  # Characters. The remainder of the message limit is for the rest of the page.
EMPTY_LINE = format_subtext("\N{ZERO WIDTH SPACE}")

type Side = tuple[Seat, ...]


def format_game_table_text(context: ScreenContext, raised_cards: Cards = (), max_height: float = inf) -> str:
    """Return the current hand as text.

    `raised_cards` are the cards selected for the pass, and `max_height` is in pixels.
    """
    board, view, names = context.table.board, context.table.seat_view, _list_seat_names(context)
    if board.passing:
        viewer_cards_text = (
            join_lines(*_iter_suit_lines(context, view.hand), _format_pass_selection(context, view, raised_cards))
            if view
            else ""
        )
        return join_lines(
            viewer_cards_text,
            *_iter_face_up_hand_lines(context, names),
            *_format_match_totals(context, board, names),
            format_subtext(_format_match_goal(board)),
        )
    previous_trick_heading, *previous_trick_lines = _format_previous_trick(board, names)
    parts = {
        "tricks": join_lines(*_iter_trick_lines(context, board, names), previous_trick_heading),
        "cards before": join_lines(*previous_trick_lines),
        "points": join_lines(*_iter_face_up_hand_lines(context, names), *_format_current_points(context, board, names)),
        "totals": join_lines(*_format_match_totals(context, board, names)),
        "facts": join_lines(
            *_format_hearts_and_queens_status(board, names), *(_format_pass_exchange(context, view) if view else ())
        ),
    }
    # These are safe to drop: the score sheet has the totals, and with two decks the image also omits the last trick's
    # cards.
    return mobile_layout.fit_text_to_height(
        max_height, parts, ["totals", "cards before"] if board.rules.deck_count > 1 else ["totals"]
    )


def format_game_position_text(context: ScreenContext, board: Board, view: SeatView | None) -> str:
    """Return a position as text, for a review of an earlier decision or for a puzzle."""
    names = _list_seat_names(context)
    trick_text = ", ".join(f"{names[seat]} {card.name}" for seat, card in board.trick)
    return join_lines(
        f"**The trick so far:** {trick_text}." if trick_text else "",
        f"**Your cards:** {format_cards_by_suit(sort_cards_for_display(view.hand, context.preferences))}."
        if view and view.hand
        else "",
        *(_format_current_points(context, board, names) if board.plays else ()),
        *_format_match_totals(context, board, names),
        *(_format_hearts_and_queens_status(board, names) if board.plays else ()),
    )


def format_hand_scores(context: ScreenContext, board: Board) -> str:
    """Return the scores of a finished hand, one line per side, lowest total first."""
    context = context.as_of_hand_end(board.hand_index)
    totals = board.totals_after if context.table.capabilities.has_running_totals and any(board.totals) else ()
    names = _list_seat_names(context)

    def format_side_line(side: Side) -> str:
        heart_count = sum(len(filter_by_suit(board.piles[seat], Suit.HEARTS)) for seat in side)
        text = f"{_format_side_name(names, side)}: {pluralize(heart_count, 'heart') if heart_count else 'no hearts'}, "
        text += f"scored {format_number(board.scores[side[0]])}" + (
            f", total {format_number(totals[side[0]])}" if totals else ""
        )
        return f"**{text}**" if context.seat in side else text

    return join_lines(
        *map(
            format_side_line,
            sorted(_list_sides_in_play_order(context), key=lambda side: (totals or board.scores)[side[0]]),
        )
    )


def format_score_list(context: ScreenContext, title: str, values: Scores) -> str:
    """Return `title` and each side's entry in `values` as a single line of unbounded length."""
    names = _list_seat_names(context)
    entries = (
        f"{_format_side_name(names, side)} {format_number(values[side[0]])}"
        for side in _list_sides_in_play_order(context)
    )
    return f"**{title}:** {', '.join(entries)}"


def format_hand_history(badges: Sequence[PlayerBadge], board: Board, passes: Sequence[Cards]) -> str:
    """Return the passes and tricks of a finished hand, one per line."""
    names = _truncate_names(tuple(badge.name for badge in badges))
    order_line = f"Play goes round in this order: {', '.join(names)}."

    def iter_history_lines(card_formatter: Callable[[Iterable[Card]], str]) -> Iterator[str]:
        for seat, cards in enumerate(passes):
            if cards:
                yield f"{names[seat]} passed {card_formatter(cards)} to {names[board.get_pass_receiver(seat)]}."
        for trick_number, (trick, taker) in enumerate(zip(board.tricks, board.trick_takers, strict=True), 1):
            cards_text = card_formatter(card for _, card in trick)
            yield f"**Trick {trick_number}, to {names[taker]}.** Led by {names[trick[0].seat]}: {cards_text}."
        if board.undealt_cards:
            yield f"Left over, to {names[board.trick_takers[0]]}: {card_formatter(board.undealt_cards)}."

    full_text = join_lines(order_line, *map(format_subtext, iter_history_lines(format_cards_by_suit)))
    return (
        full_text
        if len(full_text) <= MAX_HISTORY_LENGTH
        else join_lines(order_line, *map(format_subtext, iter_history_lines(format_cards)))
    )


def format_cards_by_suit(cards: Iterable[Card]) -> str:
    """Return `cards` grouped by suit, as in "4, 9 and king of clubs; ace of hearts"."""
    return "; ".join(_format_suit_groups(cards))


@lru_cache(1024)
def _truncate_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return `names` truncated to fit on a line beside a card, still distinct, and escaped."""

    def is_short_enough(name: str) -> bool:
        return len(name) <= MAX_NAME_LENGTH and mobile_layout.estimate_subtext_width(name) <= MAX_NAME_WIDTH_PIXELS

    return tuple(map(escape_name, truncate_names_distinctly([VIEWER_NAME, *names], is_short_enough)[1:]))


def _list_seat_names(context: ScreenContext) -> list[str]:
    names = _truncate_names(tuple(badge.name for badge in context.badges))
    return [VIEWER_NAME if seat == context.seat else name for seat, name in enumerate(names)]


def _iter_trick_lines(context: ScreenContext, board: Board, names: Sequence[str]) -> Iterator[str]:
    """Yield a heading, then one line per seat, starting with the leader.

    A finished trick is displayed until the next one is led.
    """
    trick, player_count = board.displayed_trick, board.rules.players
    is_finished = len(trick) == player_count
    winning_play, cancelled, cards_by_seat = (
        board.find_winning_play(trick),
        board.get_cancelled_cards(trick),
        dict(trick),
    )
    yield _format_finished_trick_heading(board, names) if is_finished else _format_current_trick_heading(board)
    leader = trick[0].seat if trick else board.turn or 0
    for seat in ((leader + offset) % player_count for offset in range(player_count)):
        label = names[seat] + (" (away)" if context.badges[seat].is_covered else "")
        if seat not in cards_by_seat:
            line = f"{label}: {'to play now' if seat == board.turn else 'waiting'}"
        elif winning_play and seat == winning_play.seat:
            line = f"**{label}: {winning_play.card.name}, {'won' if is_finished else 'winning'}**"
        else:
            line = f"{label}: {cards_by_seat[seat].name}" + (", cancelled" if cards_by_seat[seat] in cancelled else "")
        yield format_subtext(line) if board.rules.deck_count > 1 else line


def _format_current_trick_heading(board: Board) -> str:
    heading, points = (
        f"Trick {len(board.tricks) + 1} of {board.rules.hand_size}",
        _format_trick_points(board, [board.trick]),
    )
    if not board.trick:
        return heading
    return f"{heading}: {points}{' so far' if board.find_winning_play(board.trick) else ', nobody winning'}"


def _format_finished_trick_heading(board: Board, names: Sequence[str]) -> str:
    trick_number, taken_tricks = len(board.tricks), board.last_taken_tricks
    if board.carried_tricks:
        return f"Nobody took trick {trick_number}, so it is held over"
    tricks_text = (
        f"trick {trick_number}"
        if len(taken_tricks) == 1
        else f"tricks {trick_number - len(taken_tricks) + 1} to {trick_number}"
    )
    return f"{names[board.trick_takers[-1]]} took {tricks_text}: {_format_trick_points(board, taken_tricks)}"


def _format_trick_points(board: Board, tricks: Iterable[Trick]) -> str:
    return format_points(board.sum_trick_points(*tricks))


def _format_previous_trick(board: Board, names: Sequence[str]) -> list[str]:
    """Return a heading and lines for the trick that precedes the displayed one.

    The players' names are omitted if they would not fit.
    """
    rules, earlier_tricks = board.rules, board.tricks if board.trick else board.tricks[:-1]
    line_count = 2 if rules.deck_count > 1 else -(-rules.players // 2)
    if not earlier_tricks:
        return [format_subtext(_format_match_goal(board)), *[EMPTY_LINE] * line_count]
    trick = earlier_tricks[-1]
    if winning_play := board.find_winning_play(trick):
        outcome = f"{names[winning_play.seat]} took it, {_format_trick_points(board, [trick])}"
    else:
        outcome = f"held over, {_format_trick_points(board, [trick])}"
    card_lines = _split_into_lines([f"{names[seat]} {card.name}" for seat, card in trick], [2] * line_count)
    if rules.deck_count > 1 or any(
        mobile_layout.estimate_subtext_width(line.removeprefix("-# ")) > mobile_layout.MESSAGE_WIDTH_PIXELS
        for line in card_lines
    ):
        sorted_cards = sorted((card for _, card in trick), key=lambda card: (card.suit != trick[0].card.suit, card))
        card_lines = _wrap_and_pad_suit_groups(_format_suit_groups(sorted_cards), line_count)
    return [format_subtext(f"**{'Last trick' if board.trick else 'The trick before'}:** {outcome}"), *card_lines]


def _iter_face_up_hand_lines(context: ScreenContext, names: Sequence[str]) -> Iterator[str]:
    for view in context.table.face_up_views:
        first, *rest = _format_suit_groups(sort_cards_for_display(view.hand, context.preferences)) or ["nothing"]
        yield from _wrap_and_pad_suit_groups([f"**{names[view.seat]} holds** {first}", *rest], 3)


def _format_current_points(context: ScreenContext, board: Board, names: Sequence[str]) -> list[str]:
    rules = board.rules
    points = tuple(sum(board.points[side_seat] for side_seat in rules.get_side(seat)) for seat in rules.seats)
    return _format_side_values(context, names, "This hand", points, rules.moon_value)


def _format_hearts_and_queens_status(board: Board, names: Sequence[str]) -> list[str]:
    rules = board.rules
    hearts_text, queens_text = (
        f"Hearts are {'' if board.hearts_broken else 'not '}broken.",
        _format_queens_status(board, names),
    )
    if rules.deck_count > 1:
        held_over_text = (
            f"{pluralize(len(board.carried_tricks), 'trick')}, {_format_trick_points(board, board.carried_tricks)}"
        )
        facts = [
            join_sentences(hearts_text, f"Held over: {held_over_text if board.carried_tricks else 'nothing'}."),
            queens_text,
        ]
    else:
        facts = [join_sentences(hearts_text, queens_text)]
    if rules.jack:
        facts.append(_format_card_status(board, names, JACK_OF_DIAMONDS, "the jack of diamonds"))
    return [format_subtext(fact) for fact in facts]


def _format_queens_status(board: Board, names: Sequence[str]) -> str:
    if board.rules.deck_count == 1:
        return _format_card_status(board, names, QUEEN_OF_SPADES, "the queen")
    takers = [names[taker] for _, taker in board.get_card_captures(QUEEN_OF_SPADES)]
    on_table_count = sum(card == QUEEN_OF_SPADES for trick in (*board.carried_tricks, board.trick) for _, card in trick)
    locations = [*(f"{name} took one" for name in takers), *["one is on the table"] * on_table_count]
    if len(takers) == 2 and takers[0] == takers[1]:
        return f"{takers[0]} took both queens."
    if not locations:
        return "Neither queen has been played."
    return f"Queens: {', '.join([*locations, 'one is unplayed'][:2])}."


def _format_card_status(board: Board, names: Sequence[str], card: Card, card_name: str) -> str:
    if captures := board.get_card_captures(card):
        return f"{names[captures[0][1]]} took {card_name}."
    is_in_trick = any(play.card == card for play in board.trick)
    return f"{card_name.capitalize()} is {'in this trick' if is_in_trick else 'unplayed'}."


def _format_match_totals(context: ScreenContext, board: Board, names: Sequence[str]) -> list[str]:
    """Return lines with the totals from before this hand, or [] for the first hand."""
    if not (context.table.capabilities.has_running_totals and any(board.totals)):
        return []
    return _format_side_values(
        context, names, "Totals", board.totals, max(board.totals, key=lambda total: len(str(total)))
    )


def _format_side_values(
    context: ScreenContext, names: Sequence[str], title: str, values: Scores, widest_value: int
) -> list[str]:
    """Return each side's entry in `values`, wrapped into lines.

    Lines break as if every value were `widest_value`, so the breaks do not move when the values change.
    """
    sides = _list_sides_in_play_order(context)
    labels = [_format_side_name(names, side) for side in sides]
    labels[0] = f"**{title}:** {labels[0]}"
    counts_per_line = mobile_layout.count_items_per_line(tuple(f"{label} {widest_value}," for label in labels))
    return _split_into_lines(
        [f"{label} {format_number(values[side[0]])}" for label, side in zip(labels, sides, strict=True)],
        counts_per_line,
    )


def _format_pass_exchange(context: ScreenContext, view: SeatView) -> list[str]:
    board = view.board
    if board.direction == Direction.HOLD:
        return [format_subtext("No pass this hand.")] if board.rules.has_pass else []
    passed, received = (
        format_cards_by_suit(sort_cards_for_display(cards, context.preferences))
        for cards in (view.passed, view.received)
    )
    return [
        format_subtext(f"**Passed {format_pass_direction(board.direction)}:** {passed}"),
        format_subtext(f"**Received:** {received}"),
    ]


def _format_pass_selection(context: ScreenContext, view: SeatView, raised_cards: Cards) -> str:
    if not view.must_pass:
        title = f"**You passed {format_pass_direction(view.board.direction)}:**"
    elif len(raised_cards) == PASS_SIZE:
        title = "**All three are chosen.** Now tap Pass."
    else:
        title = f"**Chosen:** {f'{len(raised_cards)} of {PASS_SIZE}' if raised_cards else 'none yet'}"
    cards = sort_cards_for_display(raised_cards if view.must_pass else view.passed, context.preferences)
    return join_lines(title, format_subtext(f"**{format_cards_by_suit(cards)}**") if cards else EMPTY_LINE)


def _iter_suit_lines(context: ScreenContext, hand: Cards) -> Iterator[str]:
    sorted_hand = sort_cards_for_display(hand, context.preferences)
    for suit in sorted(Suit, key=lambda suit: context.preferences.suit_order.index(suit.letter)):
        ranks = ", ".join(_format_card_rank(card) for card in sorted_hand if card.suit == suit)
        yield f"Your {suit.plural}: {ranks or 'none'}"


def _format_match_goal(board: Board) -> str:
    rules = board.rules
    if rules.hands == 1:
        return "One hand, and the lowest score wins."
    return f"Hand {board.hand_index + 1}, playing {format_match_length(rules)}. The lowest total wins."


def _format_suit_groups(cards: Iterable[Card]) -> list[str]:
    return [
        f"{join_with_and(map(_format_card_rank, suit_cards))} of {suit.plural}"
        for suit, suit_cards in groupby(cards, lambda card: card.suit)
    ]


def _format_card_rank(card: Card) -> str:
    return RANK_NAMES.get(card.rank_label, card.rank_label)


def _list_sides_in_play_order(context: ScreenContext) -> list[Side]:
    """Return the sides in order of play, starting with the viewer's."""
    first_seat, rules = context.seat or 0, context.table.rules
    seat_order = [*rules.seats[first_seat:], *rules.seats[:first_seat]]
    return list(
        dict.fromkeys(
            tuple(side_seat for side_seat in seat_order if side_seat in rules.get_side(seat)) for seat in seat_order
        )
    )


def _format_side_name(names: Sequence[str], side: Side) -> str:
    return join_with_and(names[seat] for seat in side)


def _split_into_lines(entries: Sequence[str], counts_per_line: Sequence[int]) -> list[str]:
    remaining = iter(entries)
    return [format_subtext(", ".join(islice(remaining, entry_count))) for entry_count in counts_per_line]


def _wrap_and_pad_suit_groups(suit_groups: Sequence[str], min_line_count: int) -> list[str]:
    """Return `suit_groups` joined, word-wrapped and padded with blank lines to `min_line_count`."""
    words = "; ".join(suit_groups).replace(" of ", "\N{NO-BREAK SPACE}of\N{NO-BREAK SPACE}").split(" ")
    remaining = iter(words)
    wrapped_lines = [
        format_subtext(" ".join(islice(remaining, word_count)))
        for word_count in mobile_layout.count_items_per_line(tuple(words))
    ]
    return [*wrapped_lines, *[EMPTY_LINE] * (min_line_count - len(wrapped_lines))]
