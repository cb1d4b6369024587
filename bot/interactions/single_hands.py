"""Private single-hand tables with a fixed deal, such as replays. A person has at most one per mode."""

from bot.interactions import limits
from bot.interactions.request import InteractionRequest
from bot.interactions.response import ActionableError
from bot.interactions.table_request import TableRequest
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_subtext
from hearts.record import MoveSource
from hearts.table.mode import TableMode
from hearts.table.state import MatchEndReason, Table


async def open_single_hand_table(request: InteractionRequest, table: Table, deal_code: str = "") -> TableRequest | None:
    """Create and display `table`, ending the person's previous table of the same mode.

    If the previous table has the same starting position, resume it and return None. Raises `ActionableError` to ask for
    confirmation before progress is discarded. A command passes `deal_code`, because it has no custom id to repeat.
    """
    tables, person_id = request.services.tables, request.person.id
    await limits.require_allowed_channel(request)
    await request.locks.acquire_lock(person_id)
    unfinished = await tables.load_unfinished_by_mode(person_id, table.mode)
    if same_table := next(
        (candidate for candidate in unfinished if _build_position_key(candidate) == _build_position_key(table)), None
    ):
        await (await TableRequest.from_match_id(request, same_table.id)).show_table()
        return None
    request.locks.reserve_table()
    for previous in unfinished:
        if _needs_end_table_confirmation(previous) and request.custom_id.decision != previous.id:
            raise ActionableError(_build_end_table_confirmation(request, previous, deal_code))
    for previous in unfinished:
        await tables.end_match(previous.id, MatchEndReason.ABANDONED)
    table_request = await TableRequest.from_match_id(request, (await tables.open_table(table)).id)
    if request.custom_id.decision:  # The confirmation's message becomes the new table's panel.
        request.custom_id = request.custom_id._replace(match_id=table_request.table.id)
    table_request.attach_panel()
    return table_request


def _needs_end_table_confirmation(table: Table) -> bool:
    """Return whether ending `table` requires confirmation.

    A replay always does, because the person may no longer have its deal code. Other modes lose only the moves made.
    """
    return table.mode == TableMode.REPLAY or any(move.actor == MoveSource.PERSON for move in table.record.moves)


def _build_end_table_confirmation(request: InteractionRequest, previous: Table, deal_code: str) -> MessageContent:
    """Return a prompt whose confirm button repeats the request, with `previous.id` as its `decision`.

    `deal_code` can be too long for a custom id, so it is placed in the message text.
    """
    custom_id = CustomId(ComponentAction.REPLAY) if deal_code else request.custom_id._replace(argument=request.choice)
    text = join_lines(
        "**You have an unfinished hand of this kind.** Playing another ends it.",
        format_subtext(deal_code and f"New deal: `{deal_code}`"),
    )
    resume_button = Button("Continue it", CustomId(ComponentAction.HAND, previous.id), ButtonStyle.SUCCESS)
    confirm_button = Button("End it and play this", custom_id._replace(decision=previous.id), ButtonStyle.DANGER)
    return MessageContent(text, build_action_rows([resume_button, confirm_button]))


def _build_position_key(table: Table) -> object:
    retry_origin = (table.source_table_id, table.retry_origin) if table.retry_origin else None
    return table.record.hand.reset_to_deal(), table.record.people, table.options.level, table.day, retry_origin
