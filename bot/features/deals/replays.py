"""Handlers for single-hand tables with a preset deal: replays, and watching the computers play."""

from dataclasses import replace

from bot.features.deals.hand_history import build_shared_deal, fetch_revealed_hand
from bot.interactions.request import InteractionRequest
from bot.interactions.single_hands import open_single_hand_table
from bot.interactions.table_request import TableRequest
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from hearts import deal_code
from hearts.deal_code import SharedDeal
from hearts.errors import Refusal
from hearts.hand import generate_deal
from hearts.options import Level, TableOptions
from hearts.table import lobby, presence
from hearts.table.mode import DealSource, TableMode
from hearts.table.state import Table


async def handle_replay_command(request: InteractionRequest) -> None:
    """Replay the deal in the `code` option, or resume the person's unfinished replay if it is omitted."""
    if "code" in request.options:
        await _start_replay_from_code(request, request.options["code"])
    elif unfinished_replays := await request.services.tables.load_unfinished_by_mode(
        request.person.id, TableMode.REPLAY
    ):
        await (await TableRequest.from_match_id(request, unfinished_replays[0].id)).show_table()
    else:
        raise Refusal(
            "You have no unfinished replay. To begin one, give a `code`, from Menu → Last summary → Copy deal details."
        )


async def _start_replay_from_code(request: InteractionRequest, code: str) -> None:
    shared_deal = deal_code.decode_deal_code(code)
    await _start_single_hand(request, TableMode.REPLAY, shared_deal, deal_code=deal_code.encode_deal_code(shared_deal))


async def handle_replay_hand(request: InteractionRequest) -> None:
    # The tap confirms a typed deal code, which is the message's content.
    if not request.custom_id.match_id and (message := request.interaction.message):
        await _start_replay_from_code(request, message.content)
        return
    table_request, person_id = await TableRequest.from_tap(request), request.person.id
    table_request.require_access()
    table, record = (
        table_request.table,
        await fetch_revealed_hand(request.services, table_request.table, request.custom_id.argument),
    )
    if table.is_multiplayer and not table.over:
        raise Refusal("The others are waiting: this match's deals can be replayed once it is over.")
    earlier_score = None if (seat := record.find_seat(person_id)) is None else record.board.scores[seat]
    await _start_single_hand(
        request,
        TableMode.REPLAY,
        build_shared_deal(table, record, person_id),
        _find_origin_match_id(table),
        earlier_score,
    )


async def handle_replay_posted_hand(request: InteractionRequest) -> None:
    """Replay a posted hand. Posting makes its deal available to everyone, even if its table is private."""
    table = await request.services.tables.load_table(request.custom_id.match_id)
    hand_index, _, seat = request.custom_id.argument.partition("/")
    if parse_integer_argument(seat) not in table.rules.seats:
        raise UnknownButtonError
    # A restore from backup may have lost the entry in `table.posted`.
    if parse_integer_argument(hand_index) not in table.posted_hands:
        raise Refusal("I have no record that this hand was posted, so its cards stay private.")
    record = await fetch_revealed_hand(request.services, table, hand_index)
    await _start_single_hand(request, TableMode.REPLAY, SharedDeal.from_hand(table.options, record.hand, int(seat)))


async def handle_watch_hand(request: InteractionRequest) -> None:
    origin_request = await TableRequest.from_tap(request) if request.custom_id.match_id else None
    if origin_request:
        origin_request.require_access()
    options, rng = TableOptions(level=Level.EXPERT), request.services.rng
    rules = options.build_rules()
    deal = SharedDeal(options, generate_deal(rules, rng), rng.choice(rules.pass_cycle), 0)
    await _start_single_hand(
        request, TableMode.WATCH, deal, _find_origin_match_id(origin_request.table) if origin_request else None
    )


async def handle_watch_step(request: InteractionRequest) -> None:
    table_request = await TableRequest.from_tap(request)
    if not table_request.table.capabilities.is_face_up:
        raise Refusal("Only a hand that you are watching can be stepped through.")
    table_request.attach_panel()
    await table_request.apply_action(presence.set_table_paused, True)
    await request.services.tables.run_next_task(table_request.table.id)


async def handle_back_to_match(request: InteractionRequest) -> None:
    """Return to the origin table, first pausing a watched hand so that it does not advance unseen."""
    table_request = await TableRequest.from_tap(request)
    table_request.require_access()
    if table_request.table.capabilities.is_face_up and table_request.table.is_in_progress:
        await table_request.apply_action(presence.set_table_paused, True)
    await (
        await TableRequest.from_match_id(request, table_request.table.source_table_id or table_request.table.id)
    ).show_table()


def _find_origin_match_id(table: Table) -> int | None:
    """Return the ID of the table that a hand opened from `table` returns to, or None.

    A chain of replays keeps the ID of the original match.
    """
    still_playing = table.is_in_progress and not table.capabilities.is_face_up
    if table.capabilities.deal_source != DealSource.KNOWN or (still_playing and not table.source_table_id):
        return table.id
    return table.source_table_id


async def _start_single_hand(
    request: InteractionRequest,
    mode: TableMode,
    shared_deal: SharedDeal,
    origin: int | None = None,
    earlier_score: int | None = None,
    deal_code: str = "",
) -> None:
    person = request.person
    table = lobby.create_lobby_table(
        request.channel_ref, replace(shared_deal.options, speed=person.options.speed), person.id, request.now
    )
    table = lobby.create_preset_hand_table(table, mode, shared_deal.deal, shared_deal.direction, shared_deal.seat)
    helped = frozenset([person.id] if table.aids and person.preferences.newcomer_help else [])
    await open_single_hand_table(
        request, replace(table, source_table_id=origin, earlier_score=earlier_score, assisted_people=helped), deal_code
    )
