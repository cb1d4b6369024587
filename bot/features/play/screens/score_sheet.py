"""The score sheet: every hand's scores, in columns that fit a phone, or as a list in text-only mode."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, groupby

from bot.ui.content import join_lines
from bot.ui.context import ScreenContext
from bot.ui.formatting import format_match_length, format_subtext
from bot.ui.house_rules import format_house_rules_line
from bot.ui.names import VIEWER_NAME, abbreviate_names
from bot.ui.result_text import format_forfeits
from bot.ui.table_text import format_score_list
from data.people import ImagePreference
from hearts.board import Board
from hearts.rules import Seat
from render.text import format_number

MAX_SHEET_ROWS = 25  # The maximum number of options in a select menu.
COLUMNS_WIDTH_CHARS = 25  # Total for all seats' columns. A phone 330 px wide wraps lines of over 30 characters.
# More columns are split into two blocks, with fewer rows so that both fit in a message.
MAX_COLUMNS, MAX_SPLIT_ROWS = 6, 15
MAX_LIST_CHARS = 1500  # Length limit of the text-only list. The earliest hands are omitted.


def format_score_sheet(context: ScreenContext) -> str:
    rules, result = context.table.rules, context.table.result
    scores = (
        _format_scores_as_list(context)
        if context.preferences.pictures == ImagePreference.NONE
        else _format_scores_as_columns(context)
    )
    return join_lines(
        "**Score sheet**",
        scores,
        format_forfeits(context, result) if result else "",
        format_subtext(f"Playing {format_match_length(rules)}. Lowest total wins."),
        format_subtext(format_house_rules_line(rules)),
    )


def _format_scores_as_list(context: ScreenContext) -> str:
    """Return the scores as a list, because screen readers cannot convey columns.

    Each hand's line names the people who played that hand.
    """
    finished_boards = context.table.finished_boards
    score_lines = [
        format_score_list(
            context, "Totals", finished_boards[-1].totals_after if finished_boards else context.table.board.totals
        )
    ]
    for board in reversed(finished_boards[-MAX_SHEET_ROWS:]):
        line = format_subtext(
            format_score_list(context.as_of_hand_end(board.hand_index), f"Hand {board.hand_index + 1}", board.scores)
        )
        if len(join_lines(line, *score_lines)) > MAX_LIST_CHARS:
            break
        score_lines.insert(0, line)
    return join_lines(*score_lines)


def _format_scores_as_columns(context: ScreenContext) -> str:
    table = context.table
    rules, finished_boards = table.rules, table.finished_boards
    sides = rules.sides
    columns_per_block = len(sides) if len(sides) <= MAX_COLUMNS else -(-len(sides) // 2)
    column_width, recent_boards = (
        COLUMNS_WIDTH_CHARS // columns_per_block,
        finished_boards[-(MAX_SHEET_ROWS if columns_per_block == len(sides) else MAX_SPLIT_ROWS) :],
    )

    def format_row(label: object, cells: Iterable[str]) -> str:
        return f"{label:<3}" + "".join(f"{cell:>{column_width}}" for cell in cells)

    def format_block(block_sides: Sequence[tuple[Seat, ...]]) -> str:
        labelled_scores = [*((board.hand_index + 1, board.scores) for board in recent_boards), ("All", totals)]
        formatted_rows = (
            format_row(label, (format_number(row_scores[side[0]]) for side in block_sides))
            for label, row_scores in labelled_scores
        )
        return join_lines(format_row("", (headers[side] for side in block_sides)), *formatted_rows)

    abbreviations = abbreviate_names(context.badges, column_width // len(sides[0]) - 1)
    names = [VIEWER_NAME if seat == context.seat else name for seat, name in enumerate(abbreviations)]
    headers = {
        side: "+".join(names[seat] for seat in sorted(side, key=lambda seat: seat != context.seat)) for side in sides
    }
    legend = [
        f"{name} is {context.format_seat_name(seat)}"
        for seat, name in enumerate(names)
        if name != context.format_plain_seat_name(seat)
    ]
    totals = finished_boards[-1].totals_after if finished_boards else table.board.totals
    return join_lines(
        "```",
        "\n\n".join(map(format_block, batched(sides, columns_per_block, strict=False))),
        "```",
        format_subtext(" · ".join(legend)),
        format_subtext(
            " ".join(
                _iter_former_player_notes(
                    context, recent_boards, [headers[rules.get_side(seat)] for seat in rules.seats]
                )
            )
        ),
    )


def _iter_former_player_notes(
    context: ScreenContext, recent_boards: Sequence[Board], headers: list[str]
) -> Iterator[str]:
    """Yield a note for each run of hands that a seat's former occupant played.

    A column belongs to a seat, so it may hold the scores of a person who has left.
    """
    table = context.table
    for seat, seat_state in enumerate(table.seat_states):
        occupants_by_hand = [
            (board.hand_index + 1, table.finished_by[board.hand_index][seat]) for board in recent_boards
        ]
        for person, consecutive_hands in groupby(occupants_by_hand, lambda entry: entry[1]):
            if person is not None and person != seat_state.person:
                first_number, *later_numbers = (hand_number for hand_number, _ in consecutive_hands)
                hands_text = f"hands {first_number}–{later_numbers[-1]}" if later_numbers else f"hand {first_number}"
                yield f"{context.format_person_name(person)} played {hands_text} in the column headed {headers[seat]}."
