"""Private tournament screens other than results: the entry page, the menu and confirmation prompts."""

from bot.features.tournaments.screens import formatting
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.rules import describe_unfinished_deals
from bot.ui.content import Button, ButtonStyle, MemberSelect, MessageContent, build_action_rows, join_lines
from bot.ui.controls import CONFIRM_ARGUMENT
from bot.ui.formatting import format_subtext, join_sentences
from hearts.record import PersonId
from hearts.tournament.duplicate import ABSENT_RESULT
from hearts.tournament.entries import (
    AdminRequester,
    can_enter_tournament,
    can_manage_tournament,
    can_remove_entrants,
    can_start_tournament_now,
)
from hearts.tournament.state import Tournament, TournamentFormat


def build_entrant_page(context: TournamentContext) -> MessageContent:
    tournament, title = context.tournament, formatting.format_tournament_title(context.tournament)
    attempts_note = f"You get one attempt at each of the {tournament.deals} deals. You can stop and come back."
    if tournament.over or context.viewer_id not in tournament.active_people:
        headline, advice = title, ""
    elif tournament.is_challenge:
        opponent_id = next(person_id for person_id in tournament.people if person_id != context.viewer_id)
        headline, advice = f"Your challenge with {context.format_name(opponent_id)} is on", attempts_note
    elif not tournament.format.has_rounds:
        headline, advice = f"You're in: {title}", attempts_note
    elif not tournament.has_started:
        headline, advice = f"You're in: {title}", "I'll ping you when it begins."
    else:
        headline = f"You're in from the next round: {title}"
        missed_deal_note = f"A missed deal costs {ABSENT_RESULT} points." if tournament.format.is_duplicate else ""
        advice = join_sentences("Tap **Play** when it starts, if no hand appears here.", missed_deal_note)
    body = join_lines(
        f"**{headline}**",
        advice,
        formatting.format_tournament_status(context),
        *formatting.format_unfinished_tables(context),
    )
    buttons = [
        _build_primary_tournament_button(context, AdminRequester(context.viewer_id or 0, is_moderator=False)),
        _build_standings_button(context),
        context.build_button("Menu", TournamentAction.MENU),
    ]
    return MessageContent(body, build_action_rows(buttons))


def build_tournament_menu_page(
    context: TournamentContext, official: AdminRequester, notice: str = ""
) -> MessageContent:
    tournament = context.tournament
    body = join_lines(
        notice,
        f"**{formatting.format_tournament_title(tournament)}**",
        formatting.describe_tournament_format(tournament),
        formatting.format_tournament_status(context),
    )
    page_buttons = [_build_standings_button(context), context.build_button("Rules", TournamentAction.RULES)]
    if tournament.over:
        return MessageContent(body, build_action_rows(page_buttons if tournament.has_result else []))
    is_manager, person_id = can_manage_tournament(tournament, official), official.person
    may_withdraw = person_id in tournament.active_people and (
        tournament.format.has_rounds or not tournament.get_person_tables(person_id)
    )
    if official.is_moderator and not is_manager:
        body = join_lines(
            body, format_subtext("This event affects your own results, so only another moderator can change it.")
        )
    withdraw_label = "Decline" if person_id == tournament.opponent else "" if tournament.is_challenge else "Withdraw"
    buttons = build_action_rows(
        [_build_primary_tournament_button(context, official), *page_buttons],
        [
            context.build_button("Sign up for later", TournamentAction.ENTER)
            if can_enter_tournament(tournament, person_id) and not tournament.format.has_rounds
            else None,
            context.build_button(withdraw_label, TournamentAction.WITHDRAW)
            if may_withdraw and withdraw_label
            else None,
            context.build_button("Cancel it", TournamentAction.CANCEL, style=ButtonStyle.DANGER)
            if is_manager
            else None,
            context.build_button("Close early", TournamentAction.CLOSE, style=ButtonStyle.DANGER)
            if is_manager and tournament.has_started
            else None,
        ],
        [MemberSelect("Remove an entrant", context.build_custom_id(TournamentAction.REMOVE), 1)]
        if can_remove_entrants(tournament, official)
        else [],
    )
    return MessageContent(body, buttons)


def build_tournament_action_prompt(
    context: TournamentContext, action: TournamentAction, person_id: PersonId
) -> MessageContent:
    tournament, name = context.tournament, formatting.format_tournament_title(context.tournament)
    arguments: tuple[object, ...] = (CONFIRM_ARGUMENT,)
    match action:
        case TournamentAction.CANCEL:
            label, question = "Yes, cancel it", f"Cancel {name}?"
            consequence = "It ends with no result, and the card says that you cancelled it."
        case TournamentAction.CLOSE:
            label, question = "Yes, close it", f"Close {name} now?"
            consequence = (
                f"{_describe_early_close_effect(tournament)} The result is posted, and says that you closed it."
            )
        case TournamentAction.REMOVE:
            label, question, arguments = (
                "Yes, remove them",
                f"Remove {context.format_name(person_id)}?",
                (person_id, CONFIRM_ARGUMENT),
            )
            consequence = "They leave the standings and can't enter again. The card says that you removed them."
            consequence += " You can't enter afterwards either." if tournament.has_started or tournament.series else ""
        case _ if tournament.is_challenge:
            label, question, consequence = "Yes, decline", "Decline this challenge?", "It won't count in your tally."
        case _:
            label, question, consequence = (
                "Yes, withdraw",
                f"Withdraw from {name}?",
                _describe_withdrawal_effect(tournament, person_id),
            )
    buttons = [
        context.build_button(label, action, *arguments, style=ButtonStyle.DANGER),
        context.build_button("Back", TournamentAction.MENU),
    ]
    return MessageContent(join_lines(f"**{question}**", consequence), build_action_rows(buttons))


def format_tournament_action_notice(context: TournamentContext, action: TournamentAction, person_id: PersonId) -> str:
    """Return the notice for a completed `action`, or "" if the tournament is over, as the status line says so."""
    if context.tournament.over:
        return ""
    return (
        f"You've removed {context.format_name(person_id)}."
        if action == TournamentAction.REMOVE
        else "You've withdrawn."
    )


def _build_primary_tournament_button(context: TournamentContext, official: AdminRequester) -> Button | None:
    tournament = context.tournament
    is_playable = tournament.has_started or not tournament.format.has_rounds
    if can_enter_tournament(tournament, official.person):
        label, action = ("Play", TournamentAction.PLAY) if is_playable else ("Enter", TournamentAction.ENTER)
        return context.build_button(label, action, style=ButtonStyle.SUCCESS)
    if tournament.over or is_playable:
        return formatting.build_play_or_rematch_button(context)
    if not can_start_tournament_now(tournament, context.now, official):
        return None
    # A tournament with `starts_at` starts automatically.
    style = ButtonStyle.SECONDARY if tournament.starts_at else ButtonStyle.SUCCESS
    return context.build_button("Start", TournamentAction.START, style=style)


def _build_standings_button(context: TournamentContext) -> Button | None:
    is_playable = context.tournament.has_started or not context.tournament.format.has_rounds
    return context.build_button("Standings", TournamentAction.STANDINGS) if is_playable else None


def _describe_early_close_effect(tournament: Tournament) -> str:
    if tournament.format == TournamentFormat.ANYTIME:
        return describe_unfinished_deals(tournament)
    if tournament.format == TournamentFormat.LIVE:
        return "Only the deals that every table has finished will count."
    return "Only a round that every table has finished will count."


def _describe_withdrawal_effect(tournament: Tournament, person_id: PersonId) -> str:
    if not tournament.get_person_tables(person_id):
        return "You can enter again while it is open."
    if tournament.format == TournamentFormat.MATCHES:
        return "A match that you leave or miss is a forfeit, and you rank last."
    return f"Your results stand, and each deal that you miss costs {ABSENT_RESULT} points."
