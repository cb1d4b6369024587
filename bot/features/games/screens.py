"""The games list: a numbered line for each game, and a button with the same number."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from bot.features.lobby import build_lobby_subscription_button
from bot.features.tournaments import format_tournament_title
from bot.ui.content import ActionRow, Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import (
    escape_name,
    format_countdown,
    format_game_title,
    format_subtext,
    join_with_and,
    join_with_middle_dots,
    pluralize,
)
from bot.ui.images import MODE_TITLES
from bot.ui.names import build_display_names
from bot.ui.score_formatting import format_ordinal
from data.games import FinishedMatch
from data.people import Person
from hearts.pending import PendingGameUrgency, TableStatus, has_entrant_finished
from hearts.record import PersonId
from hearts.result import rank_seats
from hearts.table.mode import TableMode
from hearts.table.state import PublicTableState, Table
from hearts.table.view import TableView
from hearts.tournament.state import Tournament
from render.text import format_number

ENTRIES_PER_PAGE, BUTTONS_PER_ROW, MAX_NAMES_SHOWN = 6, 3, 3
# Prefixes of a button's argument.
IN_PLAY_PREFIX, FINISHED_PREFIX, OPEN_MATCH_PREFIX, NOTIFY_PREFIX = "now", "past", "open", "notify"
type PeopleById = Mapping[PersonId, Person]
_MODE_TITLES = {**MODE_TITLES, TableMode.WATCH: "Watching a hand"}


class GamesListSection(IntEnum):
    """In display order: games with other people come before those that the viewer plays alone."""

    AWAITED = 0
    OPEN = 1
    SOLO_MOVE = 2
    IN_PLAY = 3
    FINISHED = 4

    @staticmethod
    def from_urgency(urgency: PendingGameUrgency, has_other_people: bool) -> GamesListSection:
        if urgency == PendingGameUrgency.NO_ACTION:
            return GamesListSection.IN_PLAY
        return GamesListSection.AWAITED if has_other_people else GamesListSection.SOLO_MOVE


_HEADINGS = {
    GamesListSection.AWAITED: "Waiting on you",
    GamesListSection.OPEN: "Open to you here",
    GamesListSection.SOLO_MOVE: "Play on your own",
    GamesListSection.IN_PLAY: "Your other games",
    GamesListSection.FINISHED: "Your finished matches",
}
_STATUS_TEXT = {
    TableStatus.MUST_DEAL: "Yours to deal",
    TableStatus.MUST_RETURN: "A computer is playing for you",
    TableStatus.MUST_PASS: "Your pass",
    TableStatus.MUST_PLAY: "Your turn",
    TableStatus.MUST_VOTE: "A vote needs your answer",
    TableStatus.MUST_ANSWER_SEAT_REQUEST: "Someone asks for a seat",
    TableStatus.MUST_CONTINUE: "Between hands",
    TableStatus.AWAITING_SEAT: "Waiting for a seat",
    TableStatus.AWAITING_DEAL: "Waiting for the deal",
    TableStatus.AWAITING_PLAYER: "Another player's turn",
    TableStatus.PAUSED: "Paused",
    TableStatus.WATCHING: "You're watching",
}


class GamesListEntry(NamedTuple):
    section: GamesListSection
    name: str
    detail: str
    label: str
    tap: CustomId


def build_games_list_page(
    entries: Sequence[GamesListEntry], offset: int, is_subscribed: bool | None, in_server: bool
) -> MessageContent:
    """Return the page of active and open games that starts at `entries[offset]`.

    `is_subscribed` is whether the viewer receives this server's calls for players, or None where calls are unavailable.
    """
    offset = offset if offset < len(entries) else 0
    next_offset = offset + ENTRIES_PER_PAGE if offset + ENTRIES_PER_PAGE < len(entries) else 0
    more_button = (
        _build_games_page_button("More ›" if next_offset else "‹ First page", IN_PLAY_PREFIX, next_offset)
        if len(entries) > ENTRIES_PER_PAGE
        else None
    )
    text, buttons = _build_numbered_list(entries[offset : offset + ENTRIES_PER_PAGE], offset)
    none_open = all(entry.section != GamesListSection.OPEN for entry in entries)
    open_table_hint = "/hearts opens a table" + (", and /hearts-tournament a tournament." if in_server else ".")
    return MessageContent(
        join_lines(
            text,
            format_subtext(f"Nothing else is open here. {open_table_hint}" if none_open else ""),
            format_subtext("🔔 I'll mention you when a host here calls for players." if is_subscribed else ""),
        ),
        (
            *buttons,
            *build_action_rows(
                [more_button],
                [
                    _build_games_page_button("Finished matches", FINISHED_PREFIX, 0),
                    None if is_subscribed is None else _build_notify_button(is_subscribed),
                ],
            ),
        ),
    )


def build_finished_matches_page(entries: Sequence[GamesListEntry], offset: int, has_more: bool) -> MessageContent:
    text, buttons = _build_numbered_list(entries, offset)
    navigation_buttons = [
        _build_games_page_button("‹ Newer", FINISHED_PREFIX, max(0, offset - ENTRIES_PER_PAGE)) if offset else None,
        _build_games_page_button("Older ›", FINISHED_PREFIX, offset + ENTRIES_PER_PAGE) if has_more else None,
        _build_games_page_button("In play", IN_PLAY_PREFIX, 0),
    ]
    help_text = format_subtext("Each has its score sheet, its report and a replay.")
    text = (
        join_lines(text, help_text) if entries else "You have no finished matches here to list. /hearts opens a table."
    )
    return MessageContent(text, (*buttons, *build_action_rows(navigation_buttons)))


def build_own_table_entry(
    table: TableView, urgency: PendingGameUrgency, status: TableStatus, people: PeopleById
) -> GamesListEntry:
    channel_mention = f"<#{table.channel_ref.channel}>" if table.channel_ref.public else ""
    hand_label = f"Hand {len(table.boards)}" if table.boards and table.capabilities.has_lobby else ""
    name = _MODE_TITLES.get(table.mode) or format_game_title(table.rules) + _format_opponents(
        table, table.viewer, people
    )
    return GamesListEntry(
        GamesListSection.from_urgency(urgency, has_other_people=urgency == PendingGameUrgency.BLOCKING_OTHERS),
        name,
        join_with_middle_dots(_STATUS_TEXT[status], hand_label, channel_mention),
        "Play" if status.needs_action else "Open",
        CustomId(ComponentAction.HAND, table.id),
    )


def build_daily_deal_entry(has_played: bool) -> GamesListEntry:
    if has_played:
        return GamesListEntry(
            GamesListSection.IN_PLAY,
            "Daily deal",
            "You've played today's deal",
            "Open",
            CustomId(ComponentAction.DAILY),
        )
    return GamesListEntry(
        GamesListSection.SOLO_MOVE,
        "Daily deal",
        "You haven't played today's deal",
        "Play",
        CustomId(ComponentAction.DAILY),
    )


def build_own_tournament_entry(
    tournament: Tournament, urgency: PendingGameUrgency, viewer: PersonId, people: PeopleById
) -> GamesListEntry:
    tournament_table, is_live = tournament.find_latest_table(viewer), tournament.format.has_rounds
    is_playing, is_finished = urgency != PendingGameUrgency.NO_ACTION, has_entrant_finished(tournament, viewer)
    if is_playing and is_live:
        status_text = "Your table is playing"
    elif is_playing:
        status_text = (
            f"{len(tournament_table.finished_hands) if tournament_table else 0} of "
            f"{pluralize(tournament.deals, 'deal')} played"
        )
    else:
        status_text = (
            "You've finished" if is_finished else "Between rounds" if tournament.has_started else "Not started yet"
        )
    other_names = [name for person, name in build_display_names(people.values()).items() if person != viewer]
    name = format_tournament_title(tournament) + (
        f" with {escape_name(other_names[0])}" if tournament.is_challenge and other_names else ""
    )
    tap = CustomId(ComponentAction.TOURNAMENT, argument=f"{tournament.id}/{'standings' if is_finished else 'play'}")
    detail = join_with_middle_dots(status_text, _format_next_deadline(tournament))
    return GamesListEntry(
        GamesListSection.from_urgency(urgency, has_other_people=True),
        name,
        detail,
        "Play" if is_playing else "Open",
        tap,
    )


def build_open_tournament_entry(tournament: Tournament) -> GamesListEntry:
    detail = join_with_middle_dots(
        f"{len(tournament.active_people)} entered", _format_next_deadline(tournament), f"<#{tournament.channel}>"
    )
    return GamesListEntry(
        GamesListSection.OPEN,
        format_tournament_title(tournament),
        detail,
        "Enter",
        CustomId(ComponentAction.TOURNAMENT, argument=f"{tournament.id}/enter"),
    )


def build_joinable_table_entry(table: Table, people: PeopleById) -> GamesListEntry:
    if table.is_in_progress:
        status_text = f"Hand {len(table.records)} · take a computer's seat"
    else:
        status_text = f"{len(table.people)} of {table.rules.players} seated"
    name = format_game_title(table.rules) + _format_opponents(table, None, people)
    detail = join_with_middle_dots(status_text, f"<#{table.channel_ref.channel}>")
    return GamesListEntry(GamesListSection.OPEN, name, detail, "Join", CustomId(ComponentAction.JOIN, table.id))


def build_finished_match_entry(
    outcome: FinishedMatch, table: Table, viewer: PersonId, people: PeopleById
) -> GamesListEntry:
    seat, finished_boards = table.find_seat(viewer), [record.board for record in table.records if record.board.over]
    own_placing = table.result.find_placing(viewer) if table.result else None
    place_text, total_text = (
        "Left" if seat is None else "Forfeit" if own_placing and own_placing.forfeit else "Ended early",
        "",
    )
    if seat is not None and table.winners and not (own_placing and own_placing.forfeit):
        totals = finished_boards[-1].totals_after
        rank = rank_seats(table.rules, totals, table.forfeited_seats)[seat]
        place_text = format_ordinal(rank) if rank and not outcome.won else "🏆 Won"
        total_text = f" with {format_number(totals[seat])}"
    rating_text = "Rated" if outcome.rated else ""
    if table.result and table.result.is_rated_only_by_forfeit(viewer):
        rating_text = "Only the forfeit was rated"
    detail = join_with_middle_dots(
        f"<t:{round(outcome.ended_at)}:d>", pluralize(len(finished_boards), "hand"), rating_text
    )
    name = f"{place_text}{total_text} · {format_game_title(table.rules)}{_format_opponents(table, viewer, people)}"
    return GamesListEntry(
        GamesListSection.FINISHED,
        name,
        detail,
        "Open",
        CustomId(ComponentAction.GAMES, argument=f"{OPEN_MATCH_PREFIX}/{table.id}"),
    )


def _format_next_deadline(tournament: Tournament) -> str:
    starts_at = None if tournament.has_started else tournament.starts_at
    deadlines = ("Closes", tournament.closes_at), ("Next round", tournament.next_round_at), ("Starts", starts_at)
    return next((f"{label} {format_countdown(timestamp)}" for label, timestamp in deadlines if timestamp), "")


def _build_numbered_list(entries: Sequence[GamesListEntry], offset: int) -> tuple[str, tuple[ActionRow, ...]]:
    numbered_entries, text_lines = list(enumerate(entries, offset + 1)), []
    for heading, section in groupby(numbered_entries, lambda numbered_entry: _HEADINGS[numbered_entry[1].section]):
        text_lines.append(f"### {heading}")
        text_lines += [
            join_lines(f"**{number}** · {entry.name}", format_subtext(entry.detail)) for number, entry in section
        ]
    most_urgent_number = next(
        (number for number, entry in numbered_entries if entry.section < GamesListSection.IN_PLAY), None
    )
    buttons = [
        Button(
            f"{entry.label} {number}",
            entry.tap,
            ButtonStyle.SUCCESS if number == most_urgent_number else ButtonStyle.SECONDARY,
        )
        for number, entry in numbered_entries
    ]
    return join_lines(*text_lines), build_action_rows(buttons[:BUTTONS_PER_ROW], buttons[BUTTONS_PER_ROW:])


def _format_opponents(table: PublicTableState, viewer: PersonId | None, people: PeopleById) -> str:
    names = build_display_names(people.values())
    other_names = [escape_name(names[person]) for person in dict.fromkeys((*table.people, *names)) if person != viewer]
    if len(other_names) > MAX_NAMES_SHOWN:
        other_names = [*other_names[: MAX_NAMES_SHOWN - 1], f"{len(other_names) - MAX_NAMES_SHOWN + 1} more"]
    return f" with {join_with_and(other_names)}" if other_names else f" against {table.options.level.title()} computers"


def _build_notify_button(is_subscribed: bool) -> Button:
    """Return the lobby's Notify me toggle, with a custom id that keeps the list on screen."""
    button = build_lobby_subscription_button(is_subscribed)
    return button._replace(
        custom_id=CustomId(ComponentAction.GAMES, argument=f"{NOTIFY_PREFIX}/{button.custom_id.argument}")
    )


def _build_games_page_button(label: str, prefix: str, offset: int) -> Button:
    return Button(label, CustomId(ComponentAction.GAMES, argument=f"{prefix}/{offset}"))
