"""Notices about the players: joins, departures, rejected votes and absences that approach a forfeit."""

from bot.ui.context import ScreenContext
from bot.ui.formatting import join_sentences, pluralize
from bot.ui.status_text import format_stopped_moon
from hearts.stopped_moon import find_stopped_moon
from hearts.table.absence import PlayerAbsence
from hearts.table.play import VOTE_EXPIRY_NOTICES
from hearts.table.state import TableNotice, TableNoticeKind

NOTICE_LIFETIME_TRICKS = 3  # Applies on a panel, whose single free line has other uses.
_NOTICE_TEMPLATES = {
    TableNoticeKind.LEFT: "{} left, and a computer has the seat.",
    TableNoticeKind.SAT_DOWN: "{} has sat down.",
    TableNoticeKind.NEW_TO_HEARTS: "{} is new to Hearts and has help, so the match is unrated.",
    TableNoticeKind.PAUSE_REJECTED: "{} said no to a pause.",
    TableNoticeKind.END_REJECTED: "{} said no to ending early.",
    TableNoticeKind.END_LAPSED: "{} is away, so the vote to end has lapsed.",
    TableNoticeKind.PAUSE_EXPIRED: "The vote to pause expired at the deal.",
    TableNoticeKind.END_EXPIRED: "The vote to end expired at the deal.",
}


def format_table_notices(context: ScreenContext, recent_only: bool = False) -> str:
    table = context.table
    # After the hand, its summary reports a stopped moon.
    stopped_attempt = None if table.board.over else find_stopped_moon(table.board)
    just_stopped = stopped_attempt is not None and stopped_attempt.trick_index == len(table.board.tricks) - 1
    notice_texts = (
        _format_table_notice(context, notice)
        for notice in table.notices
        if (notice.person != table.viewer or notice.kind in VOTE_EXPIRY_NOTICES.values())
        and not (
            recent_only
            and notice.hand_index == table.board.hand_index
            and len(table.board.tricks) >= notice.trick_count + NOTICE_LIFETIME_TRICKS
        )
    )
    return join_sentences(format_stopped_moon(context, table.board) if just_stopped else "", *notice_texts)


def format_own_absence_notice(context: ScreenContext) -> str:
    absence = context.table.absences.get(context.table.viewer) if context.table.viewer is not None else None
    if not (absence and absence.needs_warning):
        return ""
    if absence.is_forfeit:
        return "You forfeit unless you play enough turns."
    return f"You forfeit if you miss {_format_turns_until_forfeit(absence)}."


def format_other_absence_notices(context: ScreenContext) -> str:
    table = context.table
    absent_people = {seat_state.person for seat_state in table.seat_states if seat_state.covered} - {table.viewer}
    return " ".join(
        f"{context.format_person_name(person)} is away, and "
        + (
            "has missed enough turns to forfeit."
            if absence.is_forfeit
            else f"forfeits after {_format_turns_until_forfeit(absence)}."
        )
        for person, absence in table.absences.items()
        if person in absent_people and absence.needs_warning
    )


def _format_table_notice(context: ScreenContext, notice: TableNotice) -> str:
    name, seat = context.format_person_name(notice.person), context.table.find_seat(notice.person)
    if notice.kind == TableNoticeKind.SAT_DOWN and seat is not None and context.table.rules.has_partners:
        [partner] = (other for other in context.table.rules.get_side(seat) if other != seat)
        return f"{name} has sat down, and partners {context.format_seat_name(partner, 'you')}."
    if notice.kind == TableNoticeKind.SAT_DOWN and notice.person in context.table.assisted_people:
        return f"{name} has sat down, with a newcomer's help."
    if notice.kind == TableNoticeKind.NEW_TO_HEARTS and context.table.capabilities.is_rated:
        return f"{name} is new to Hearts and has help, so only the others are rated."
    return _NOTICE_TEMPLATES[notice.kind].format(name)


def _format_turns_until_forfeit(absence: PlayerAbsence) -> str:
    return pluralize(absence.turns_left + 1, "more turn")
