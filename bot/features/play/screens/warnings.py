"""Confirmation text for leaving or ending a match, derived from a preview of its result."""

from bot.ui.content import join_lines
from bot.ui.context import ScreenContext
from bot.ui.result_text import format_forfeits, format_person_names, format_winners
from hearts.table.result_preview import MatchResultPreview
from hearts.tournament.duplicate import ABSENT_RESULT


def format_leave_warning(context: ScreenContext) -> str:
    if context.table.tournament:
        return _format_tournament_leave_warning(context)
    if context.table.viewer in context.table.latecomers:
        return "**Withdraw your request for a seat?**"
    preview = context.table.leave_preview
    own_placing = preview.result.find_placing(context.table.viewer) if preview else None
    if not (preview and own_placing and own_placing.counted):
        consequence_text = (
            "The others play on without you." if context.table.is_multiplayer else "It ends here, and doesn't count."
        )
        return join_lines("**Leave this match?**", consequence_text)
    if own_placing.forfeit:
        place_text = "It is rated, so leaving counts as last place." if own_placing.rated else "You place last."
    elif forfeited_people := [placing.person for placing in preview.result.forfeits]:
        place_text = f"You still place above {format_person_names(context, forfeited_people)}, who left." + (
            " That is rated." if own_placing.rated else ""
        )
    else:
        place_text = ""
    outcome_text = "It ends here, and counts" if preview.ends_now else "The others play on without you, and it counts"
    if preview.ends_now and context.table.is_multiplayer:
        outcome_text = "The others have voted to end, so it ends here, and counts"
    return join_lines("**Leave this match?**", f"{outcome_text} as lost.", place_text)


def _format_tournament_leave_warning(context: ScreenContext) -> str:
    if context.table.capabilities.has_result:
        penalty_text = "This match counts as lost, in your rating too, and you rank last in the tournament."
    else:
        penalty_text = (
            f"Each deal that you miss gives you +{ABSENT_RESULT}, and one that you leave gives that or worse."
        )
    reentry_text = "A computer takes your seat. You can enter again for a later round, if there is one."
    return join_lines("**Leave this tournament?**", penalty_text, reentry_text)


def format_end_match_warning(context: ScreenContext, preview: MatchResultPreview) -> str:
    if not preview.ends_now:
        return join_lines(
            "**End the match after this hand?**",
            "The lowest total then wins. Until then you can take this back, under Menu.",
            format_early_end_rating_note(context),
        )
    result = preview.result
    own_placing = result.find_placing(context.table.viewer)
    outcome_text = "a short win" if own_placing and own_placing.won else "lost"
    return join_lines(
        "**End the match here?**",
        f"{format_winners(context, result.winners) if result.winners else 'Nobody wins'}, "
        f"and for you it counts as {outcome_text}.",
        format_forfeits(context, result),
        format_early_end_rating_note(context),
    )


def format_early_end_rating_note(context: ScreenContext) -> str:
    """Return a sentence that says whether ending early would be rated, for every prompt about ending."""
    preview = context.table.end_preview
    if preview is None or not context.table.capabilities.is_rated:
        return ""
    result = preview.result
    if result.stake:
        return f"It would be rated, since {format_person_names(context, result.not_asked, 'you')} didn't vote."
    exception_clause = (
        ", unless this hand reaches the target" if not preview.ends_now and context.table.can_reach_target else ""
    )
    return f"{'Only the forfeit would be rated' if result.is_rated else 'It would not be rated'}{exception_clause}."
