"""Handlers for the lobby's buttons and select menus."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from bot.delivery.errors import DeliveryError
from bot.features.lobby.house_rules import DETAIL_PREFIX, MODERATOR_DETAIL, RESET_ARGUMENT, SAVE_ARGUMENT
from bot.features.lobby.newcomers import mark_newcomer_prompt_shown, should_ask_if_newcomer
from bot.features.lobby.screens import CHANGED_PREFIX, INVITE_DETAIL, build_table_invitation, format_posting_problem
from bot.interactions import limits
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.custom_ids import parse_integer_argument
from bot.ui.house_rules import describe_server_target_score
from bot.ui.location import Screen
from bot.ui.options import HOUSE_OPTIONS, TABLE_OPTIONS, TableOptionSpec, get_table_option_spec
from data import servers
from data.messages import TablePostKind
from hearts.errors import Refusal
from hearts.options import HouseRules
from hearts.table import lobby, newcomers, presence
from hearts.table.state import Table, TablePhase


async def handle_join_table(request: InteractionRequest) -> None:
    await join_table(await TableRequest.from_tap(request))


async def join_table(table_request: TableRequest) -> None:
    request = table_request.request
    await request.locks.acquire_lock(request.person.id)
    if request.person.id not in (*table_request.table.people, *table_request.table.admitted):
        await limits.require_below_match_limit(request, request.person)
    table = await table_request.apply_action(
        _join_or_request_seat, request.person.preferences.newcomer_help, await should_ask_if_newcomer(request)
    )
    await mark_newcomer_prompt_shown(request, table)
    table_request.attach_panel().open_screen(Screen.TABLE)


async def handle_start_match(request: InteractionRequest) -> None:
    await start_match(await TableRequest.from_tap(request))


async def start_match(table_request: TableRequest) -> None:
    await table_request.apply_action(lobby.start_match, table_request.request.services.dealer)
    table_request.attach_panel().open_screen(Screen.TABLE)


async def handle_table_option_change(request: InteractionRequest) -> None:
    """Open Options, which anyone may read, or select an option or its value, which only the host may do."""
    table_request = await TableRequest.from_tap(request)
    if (
        not request.choice
        and table_request.table.phase == TablePhase.LOBBY
        and request.person.id != table_request.table.host
    ):
        table_request.attach_panel().open_screen(Screen.OPTIONS)
        return
    _require_lobby_host(table_request)
    name, changes = (
        (INVITE_DETAIL, {}) if request.choice == INVITE_DETAIL else _parse_option_choice(request, TABLE_OPTIONS)
    )
    table_request.attach_panel().open_screen(Screen.OPTIONS, CHANGED_PREFIX + name if changes else name)
    await apply_option_changes(table_request, changes)


async def handle_house_rule_change(request: InteractionRequest) -> None:
    table_request = await TableRequest.from_tap(request)
    _require_lobby_host(table_request)
    name, changes = (
        ("", {}) if request.choice in (RESET_ARGUMENT, SAVE_ARGUMENT) else _parse_option_choice(request, HOUSE_OPTIONS)
    )
    overview_detail = MODERATOR_DETAIL if request.channel_ref.server and limits.is_moderator(request) else ""
    table_request.attach_panel().open_screen(
        Screen.OPTIONS, DETAIL_PREFIX + (name if name and not changes else overview_detail)
    )
    if request.choice == SAVE_ARGUMENT:
        server, db = limits.require_moderator(request), request.services.db
        settings = await servers.fetch_server_settings(db, server)
        rules = table_request.table.options.house_rules
        # This page does not list the default target as a house rule, so it is not saved as one.
        if rules.target == HouseRules().target:
            rules = replace(rules, target=0)
        await servers.save_server_settings(db, server, replace(settings, house_rules=rules))
        await request.response.send_notice(
            f"Saved. New tables in this server start from these rules. {describe_server_target_score(rules)}"
        )
    await apply_option_changes(table_request, asdict(HouseRules()) if request.choice == RESET_ARGUMENT else changes)


async def handle_switch_to_cancellation_game(request: InteractionRequest) -> None:
    table_request = await TableRequest.from_tap(request)
    await table_request.apply_action(lobby.switch_to_cancellation_game)
    table_request.attach_panel().open_screen(Screen.TABLE)


def _require_lobby_host(table_request: TableRequest) -> None:
    if table_request.table.phase != TablePhase.LOBBY:
        raise Refusal("The options can't change once the cards are dealt.")
    table_request.table.require_host(table_request.request.person.id, "change the options")


def _parse_option_choice(request: InteractionRequest, options: Sequence[TableOptionSpec]) -> tuple[str, dict[str, Any]]:
    """Return the selected option's name, or "", and `{name: value}` if a value was chosen, or `{}`."""
    name, _, key = request.choice.partition("/")
    option = get_table_option_spec(options, name) if name else None
    return name, {name: option.parse_value(key)} if option and key else {}


async def apply_option_changes(table_request: TableRequest, changes: dict[str, Any]) -> None:
    """Apply `changes` to the table, and save them as the host's defaults for their next table.

    Options that came from the server's house rules are not saved, so they apply only in that server.
    """
    await table_request.apply_action(lobby.update_table_options, changes)
    if changes:
        await table_request.request.save_options_or_preferences(
            options=table_request.request.person.options.apply_overrides(changes)
        )


async def handle_invite_players(request: InteractionRequest) -> None:
    table_request = await TableRequest.from_tap(request)
    table_request.attach_panel()
    members = [member for member in request.selected_members if not member.bot]
    invitees = [await request.services.user_cache.upsert_user(member) for member in members]
    new_invitees = [
        invitee for invitee in invitees if invitee.id not in (*table_request.table.invited, *table_request.table.people)
    ]
    await table_request.apply_action(lobby.invite_people_to_table, frozenset(invitee.id for invitee in invitees))
    mention_ids = [invitee.discord_id for invitee in new_invitees if invitee.discord_id]
    if not mention_ids:
        raise Refusal("They've been invited already." if members else "Bots can't be invited.")
    try:
        was_sent = await table_request.display.channel_messages.post_message(
            TablePostKind.INVITATION,
            build_table_invitation(table_request.display.build_context(), mention_ids),
            mention_ids,
        )
    except DeliveryError:
        was_sent = False
    if not was_sent:
        raise Refusal(
            f"They may join, but I couldn't ping them. {format_posting_problem(table_request.display.build_context())}"
        )
    table_request.display.refresh()  # If the cards were dealt meanwhile, the refresh deletes the invitation.


async def handle_remove_player(request: InteractionRequest) -> None:
    table_request = await TableRequest.from_tap(request)
    table_request.attach_panel()
    await table_request.apply_action(lobby.remove_person_from_table, parse_integer_argument(request.choice))


async def handle_partner_choice(request: InteractionRequest) -> None:
    table_request, person_id = await TableRequest.from_tap(request), request.person.id
    table_request.attach_panel()
    pairs_by_keyword: dict[str, tuple[int, ...]] = {"chance": (), "computer": (person_id,)}
    pair = pairs_by_keyword.get(request.choice)
    await table_request.apply_action(
        lobby.choose_partners, (person_id, parse_integer_argument(request.choice)) if pair is None else pair
    )


def _join_or_request_seat(table: Table, now: float, person: int, wants_help: bool, ask_if_new: bool) -> Table:
    table = (presence.request_seat if table.is_in_progress else lobby.join_table)(table, now, person)
    return newcomers.register_newcomer_help(table, person, wants_help, ask_if_new)
