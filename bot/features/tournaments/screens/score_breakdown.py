"""The page that breaks down one person's total, deal by deal or match by match."""

from bot.features.tournaments.screens import formatting
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.ui.content import MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.formatting import format_subtext, pluralize
from bot.ui.score_formatting import format_ordinal
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.tournament.duplicate import DuplicateScoringRule, EntrantDealScore
from hearts.tournament.matches import MatchScore
from hearts.tournament.standings import format_one_decimal
from render import text
from render.tournaments.scenes import MAX_STANDINGS_ROWS

_NO_COMPARISON_LABELS = {
    DuplicateScoringRule.UNFINISHED: "not finished by the close",
    DuplicateScoringRule.VOID: "neither finished it",
    DuplicateScoringRule.MISSED: "not at a table",
}


def build_score_breakdown_page(context: TournamentContext, person_id: PersonId) -> MessageContent:
    tournament, row = context.tournament, context.find_standing(person_id)
    if row is None:
        raise Refusal("That person isn't in the standings.")
    place = formatting.format_finishing_place(context, row)
    if tournament.format.is_duplicate:
        deal_lines = (f"{line.deal_index + 1}\\. {_format_deal_score_line(context, line)}" for line in row.deal_scores)
        detail_lines = ["Deal by deal:", *deal_lines, format_subtext("Results are added before they are rounded.")]
        headline = f"{formatting.describe_standing_total(context, row)}, {place}"
        demotion_note = "Missed over half of the deals, and so ranks after the rest."
    else:
        detail_lines = [_format_match_score_line(context, line) for line in row.match_scores]
        headline = place
        demotion_note = "Forfeited or missed a match, and so ranks last."
    body = join_lines(
        f"**{context.format_name(person_id)}: {headline}**",
        *detail_lines,
        demotion_note if row.is_demoted else "",
        "" if tournament.over else formatting.format_tournament_status(context),
    )
    back_button = context.build_button(
        "Standings", TournamentAction.STANDINGS, context.standings.index(row) // MAX_STANDINGS_ROWS
    )
    rules_button = context.build_button("Rules", TournamentAction.RULES, person_id)
    return MessageContent(
        body,
        build_action_rows(
            [build_tournament_deal_select(context, person_id)],
            [back_button, rules_button, formatting.build_play_or_rematch_button(context)],
        ),
    )


def build_tournament_deal_select(context: TournamentContext, subject_id: PersonId = 0) -> SelectMenu | None:
    """Return a select menu of the visible deals, or None if there are none.

    `subject_id` is the person whose cards it opens, where 0 means the viewer.
    """
    row = context.find_standing(subject_id or context.viewer_id)
    results = (
        {line.deal_index: _format_deal_score_line(context, line).replace("**", "") for line in row.deal_scores}
        if row
        else {}
    )
    choices = tuple(
        SelectChoice(f"Deal {deal + 1}", str(deal), results.get(deal, "")[:100]) for deal in context.visible_deals
    )
    return (
        SelectMenu(
            "See what others did with a deal", context.build_custom_id(TournamentAction.DEAL, subject_id), choices
        )
        if choices
        else None
    )


def _format_deal_score_line(context: TournamentContext, line: EntrantDealScore) -> str:
    result = f"**{formatting.format_relative_result(line.result)}**"
    if line.rule in _NO_COMPARISON_LABELS:
        return f"{result} · {_NO_COMPARISON_LABELS[line.rule]}"
    if line.score is None:
        return "not played yet"
    score_text = f"scored {text.format_number(line.score)}"
    if line.mean is None:
        return (
            f"{result} · {score_text}, unanswered"
            if line.rule == DuplicateScoringRule.WALKOVER
            else f"{score_text}, not yet answered"
        )
    mean = text.format_number(int(line.mean)) if context.tournament.is_challenge else format_one_decimal(line.mean)
    if line.rule == DuplicateScoringRule.AWAY:
        return f"{result} · {score_text} against {mean}, but away"
    if line.is_capped and line.limited_score is not None:
        return f"{result} · {score_text}, counted as {text.format_number(line.limited_score)}, against {mean}"
    return f"{result} · {score_text} against {mean}{', capped' if line.is_capped else ''}"


def _format_match_score_line(context: TournamentContext, line: MatchScore) -> str:
    tournament = context.tournament
    label = formatting.format_table_name(tournament, line.round_index, line.table_index)
    if line.table_index or not line.round_index:  # The final's label omits the round name.
        label = f"{formatting.format_round_name(tournament, line.round_index)}, {label.lower()}"
    if line.is_forfeit:
        return f"{label}: forfeited"
    return f"{label}: {format_ordinal(line.place)} among the people, with {pluralize(line.total, 'point')}"
