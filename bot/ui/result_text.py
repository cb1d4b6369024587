"""Text formatting of a stored match result. This module computes no part of the result."""

from collections.abc import Iterable

from bot.ui.content import join_lines
from bot.ui.context import ScreenContext
from bot.ui.formatting import format_subtext, join_sentences, join_with_and, pluralize
from hearts.ratings import RatingChange
from hearts.record import PersonId
from hearts.result import ForfeitKind, MatchResult
from hearts.rules import Seat
from hearts.table.state import MatchEndReason
from render.text import format_number, format_signed_number

_END_REASON_TEXTS = {
    MatchEndReason.ABANDONED: "This game has ended.",
    MatchEndReason.EXPIRED: "This table closed, since nobody was using it.",
    MatchEndReason.MODERATED: "A moderator ended this table.",
    MatchEndReason.CALLED_OFF: "This table was called off.",
    MatchEndReason.CHANNEL_GONE: "This table's channel is gone.",
}


def format_match_result_headline(context: ScreenContext) -> str:
    table, result = context.table, context.table.result
    if not (result and result.winners):
        return f"**{_END_REASON_TEXTS.get(table.end_reason or MatchEndReason.ABANDONED, 'Nobody wins this match.')}**"
    winners_text = f"🏆 **{format_winners(context, result.winners)}**"
    if not table.winners:
        return f"{winners_text} by forfeit"
    total_text = pluralize(table.board.totals_after[result.winners[0]], "point")
    ending_suffix = ""
    if table.end_reason == MatchEndReason.AGREED:
        ending_suffix = ", by agreement" if table.is_multiplayer and not result.not_asked else ", ended early"
    return f"{winners_text} with {total_text} after {pluralize(len(table.boards), 'hand')}{ending_suffix}"


def format_winners(context: ScreenContext, winners: tuple[Seat, ...]) -> str:
    if len({context.table.rules.get_side(seat) for seat in winners}) > 1:
        verb = "share the win"
    else:
        verb = "wins" if len(winners) == 1 and context.seat not in winners else "win"
    return f"{context.format_seat_names(winners, 'You')} {verb}"


def format_match_result_details(context: ScreenContext) -> str:
    """Return the details that the headline and totals omit, such as forfeits and rating changes."""
    table, result = context.table, context.table.result
    if result is None:
        return ""
    viewer_placing = result.find_placing(table.viewer)
    return join_lines(
        f"{format_person_names(context, result.not_asked)} didn't vote, being away." if result.not_asked else "",
        format_forfeits(context, result),
        "It counts as lost." if viewer_placing and viewer_placing.counted and not result.winners else "",
        _format_rating_changes(context, result),
        format_subtext("The match ended before you could sit down." if table.viewer in table.latecomers else ""),
    )


def format_forfeits(context: ScreenContext, result: MatchResult) -> str:
    left_ids, away_ids = (
        [placing.person for placing in result.forfeits if placing.forfeit == kind] for kind in ForfeitKind
    )
    return join_sentences(
        f"{format_person_names(context, left_ids)} forfeited by leaving." if left_ids else "",
        f"{format_person_names(context, away_ids)} forfeited by missing too many turns." if away_ids else "",
        "That changed the places." if result.reordered else "",
    )


def format_person_names(context: ScreenContext, people: Iterable[PersonId], viewer_label: str = "You") -> str:
    ordered = sorted(people, key=lambda person: person != context.table.viewer)
    return join_with_and(
        viewer_label if person == context.table.viewer else context.format_person_name(person) for person in ordered
    )


def _format_rating_changes(context: ScreenContext, result: MatchResult) -> str:
    if not context.table.capabilities.is_rated:
        return ""
    if not result.is_rated:
        return format_subtext("No rating has changed.")

    def format_entry(person: PersonId, change: RatingChange) -> str:
        delta_text = (
            format_signed_number(change.after - change.before) if change.after != change.before else "no change"
        )
        return f"{format_person_names(context, [person])} **{format_number(change.after)}** ({delta_text})".replace(
            " ", "\N{NO-BREAK SPACE}"
        )

    people = [placing.person for placing in result.placings if placing.person in context.rating_changes]
    return (
        f"Ratings: {' · '.join(format_entry(person, context.rating_changes[person]) for person in people)}"
        if people
        else ""
    )
