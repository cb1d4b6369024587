"""The main `/hearts-admin` page, with allowed channels and open tables, and its subpages."""

from collections.abc import Container, Sequence

from bot.features.admin import house_rules
from bot.ui.content import (
    Button,
    ButtonStyle,
    ChannelSelect,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import (
    escape_name,
    format_countdown,
    format_subtext,
    join_sentences,
    join_with_and,
    pluralize,
    sanitize_display_name,
)
from bot.ui.house_rules import summarize_house_rules
from bot.ui.names import build_display_names
from bot.ui.result_text import format_person_names
from data.servers import ServerSettings
from hearts.result import MatchResult
from hearts.table.state import TablePhase

TABLES_PER_PAGE = 12
LIMITS_ARGUMENT = "limits"


def build_admin_page(
    settings: ServerSettings,
    channel_ids: Sequence[int],
    tables: Sequence[ScreenContext],
    endable_ids: Container[int],
    offset: int,
    has_more: bool,
) -> MessageContent:
    """Return the main admin page. `channel_ids` are the allowed channels that still exist.

    `endable_ids` are the ids of the `tables` that the viewer may end.
    """
    channels_text = join_with_and(f"<#{channel_id}>" for channel_id in channel_ids) or (
        "no channel" if settings.channels else "any channel"
    )
    host_names = build_display_names(context.people[context.table.host] for context in tables)
    text = join_lines(
        "**Hearts in this server**",
        f"It is played in {channels_text}{', with a thread for each table' if settings.threads else ''}.",
        f"House rules: {summarize_house_rules(settings.house_rules)}." if settings.house_rules else "",
        "⚠️ The channel that play was limited to has been deleted. Choose another, or allow any."
        if settings.channels and not channel_ids
        else "",
        "**Open tables**" if tables else "",
        *(
            [_format_admin_table_line(context, host_names[context.table.host]) for context in tables]
            or ["No table is open."]
        ),
    )
    choices = tuple(
        SelectChoice(
            f"Table {_get_short_match_id(context)}: {sanitize_display_name(host_names[context.table.host])}",
            str(context.table.id),
        )
        for context in tables
        if context.table.id in endable_ids
    )
    threads_toggle = (
        ("Stop using threads", "threads/off") if settings.threads else ("Make threads the default", "threads/on")
    )
    buttons = build_action_rows(
        [SelectMenu("End a table", _build_admin_custom_id("end"), choices) if choices else None],
        [ChannelSelect("Limit play to these channels", _build_admin_custom_id("channels"))],
        [
            Button("◀ Newer tables", _build_admin_custom_id(f"from/{max(0, offset - TABLES_PER_PAGE)}"))
            if offset
            else None,
            Button("Older tables ▶", _build_admin_custom_id(f"from/{offset + TABLES_PER_PAGE}")) if has_more else None,
            Button("Allow any channel", _build_admin_custom_id("anywhere")) if settings.channels else None,
            Button(threads_toggle[0], _build_admin_custom_id(threads_toggle[1])),
            Button("Limits", _build_admin_custom_id(LIMITS_ARGUMENT)),
        ],
        [
            Button("Daily results and boards", CustomId(ComponentAction.MODERATE)),
            Button("House rules", _build_admin_custom_id(house_rules.ARGUMENT_PREFIX)),
        ],
        [
            Button("Weeklies and seasons", CustomId(ComponentAction.MANAGE_SEASONS)),
            Button("Test this channel", CustomId(ComponentAction.CHANNEL_TEST)),
        ],
    )
    return MessageContent(text, buttons)


def build_server_limits_page(settings: ServerSettings) -> MessageContent:
    is_restricted = settings.only_moderators_hold_tournaments
    text = join_lines(
        "**Limits on members**",
        f"{'Only moderators' if is_restricted else 'Anyone'} can hold tournaments and challenges.",
        f"Hosts {'can' if settings.calls else 'cannot'} call for players.",
        format_subtext("A call mentions only those who have tapped Notify me."),
    )
    if is_restricted:
        tournaments_button = Button("Let anyone hold tournaments", _build_admin_custom_id("tournaments/anyone"))
    else:
        tournaments_button = Button("Restrict tournaments", _build_admin_custom_id("tournaments/moderators"))
    calls_toggle = (
        ("Turn off calls for players", "calls/off") if settings.calls else ("Allow calls for players", "calls/on")
    )
    return MessageContent(
        text,
        build_action_rows(
            [tournaments_button],
            [
                Button(calls_toggle[0], _build_admin_custom_id(calls_toggle[1])),
                Button("Back", _build_admin_custom_id("")),
            ],
        ),
    )


def _format_admin_table_line(context: ScreenContext, host_name: str) -> str:
    table = context.table
    stage = (
        "lobby"
        if table.phase == TablePhase.LOBBY
        else f"hand {len(table.boards)}" + (", paused" if table.is_paused else "")
    )
    others_suffix = f" and {pluralize(len(table.people) - 1, 'other')}" if table.is_multiplayer else ""
    players_text = escape_name(host_name) + others_suffix
    last_tap_text = f"last tap {format_countdown(table.last_activity_at)}"
    return (
        f"**{_get_short_match_id(context)}** · {players_text} · <#{table.channel_ref.channel}> · {stage} · "
        f"{last_tap_text}"
    )


def _get_short_match_id(context: ScreenContext) -> int:
    """Return the last 4 digits of the 13-digit match id, which are enough to identify the table in the list."""
    return context.table.id % 10_000


def _build_admin_custom_id(argument: str) -> CustomId:
    return CustomId(ComponentAction.ADMIN, argument=argument)


def build_end_table_prompt(context: ScreenContext, result: MatchResult) -> MessageContent:
    table = context.table
    question = f"**End table {_get_short_match_id(context)}, in <#{table.channel_ref.channel}>?**"
    text = join_lines(
        question,
        f"At the table: {format_person_names(context, table.people, 'you')}.",
        describe_end_by_moderator(context, result),
    )
    end_custom_id = CustomId(ComponentAction.ADMIN, argument=f"end/{table.id}/{len(result.counted_placings)}")
    return MessageContent(
        text,
        build_action_rows(
            [
                Button("End the table", end_custom_id, ButtonStyle.DANGER),
                Button("Back", CustomId(ComponentAction.ADMIN)),
            ]
        ),
    )


def describe_end_by_moderator(context: ScreenContext, result: MatchResult) -> str:
    """Describe the consequences if a moderator ends the table with `result`. `context` is the moderator's."""
    losers = result.counted_placings
    if not losers:
        return "Nobody wins, and it counts for nobody."
    return join_sentences(
        "You are playing at this table, so ending it is the same as leaving." if context.is_at_table else "",
        "Nobody wins, "
        f"and it counts as lost for {format_person_names(context, (loser.person for loser in losers), 'you')}.",
        "That is rated." if result.is_rated else "",
    )
