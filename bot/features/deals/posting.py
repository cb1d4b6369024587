"""Post a finished hand in the channel, with a button that lets anyone replay its deal."""

from dataclasses import replace

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.features.deals.hand_history import fetch_revealed_hand
from bot.interactions import limits
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui import status_text
from bot.ui.content import ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction, UnknownButtonError
from bot.ui.formatting import format_game_title
from bot.ui.images import build_hand_scores_image
from hearts.board import Board
from hearts.errors import Refusal
from hearts.rules import Seat
from hearts.table.state import Table
from render.text import format_number


async def handle_post_hand_to_channel(request: InteractionRequest) -> None:
    """Post the hand as a follow-up to the interaction, which needs no channel permission."""
    table_request, tables = await TableRequest.from_tap(request), request.services.tables
    table_request.require_access()
    table, record = (
        table_request.table,
        await fetch_revealed_hand(request.services, table_request.table, request.custom_id.argument),
    )
    seat, hand_index = record.find_seat(request.person.id), record.board.hand_index
    if not request.response.is_from_ephemeral:  # The public post would replace an ephemeral deferred response.
        raise UnknownButtonError
    if seat is None:
        raise Refusal("You can post only a hand that you played.")
    if table.channel_ref.server not in (None, request.channel_ref.server) and not table.capabilities.is_cross_server:
        raise Refusal("This hand was played in another server, so it can be posted only there.")
    await limits.require_allowed_channel(request)
    table_request.attach_panel(can_move=False)

    def mark_posted(table: Table, now: float) -> Table:
        if hand_index in table.posted_hands:
            raise Refusal("This hand has been posted already.")
        return replace(table, posted_hands=table.posted_hands | {hand_index})

    await tables.apply_event(table.id, mark_posted)
    content = _build_shared_hand_post(
        table_request.display.build_context().as_of_hand_start(hand_index), record.board, seat
    )
    try:
        await request.services.sender.send_follow_up(request.interaction, content, public=True)
    except DeliveryError as error:
        # The post may have been delivered, so keep the hand marked as posted for its button to work.
        if error.kind == DeliveryErrorKind.TRANSIENT:
            raise Refusal("Discord didn't answer, so the hand may not have been posted.") from None
        await tables.apply_event(
            table.id, lambda table, now: replace(table, posted_hands=table.posted_hands - {hand_index})
        )
        raise Refusal("Discord didn't take the message. Tap Post hand to try again.") from None


def _build_shared_hand_post(context: ScreenContext, board: Board, seat: Seat) -> MessageContent:
    text = join_lines(
        f"♥ **{context.format_seat_name(seat)}** scored **{format_number(board.scores[seat])}** with this hand of "
        f"{format_game_title(board.rules)}. How would you do?",
        *status_text.format_hand_summary(context, board)[:-1],
    )
    replay_button = context.build_button(
        "Play these cards", ComponentAction.SAME_CARDS, f"{board.hand_index}/{seat}", ButtonStyle.SUCCESS
    )
    return MessageContent(text, build_action_rows([replay_button]), build_hand_scores_image(context, board))
