"""The notice for a player who returns after a computer has played for them."""

from bot.ui.context import ScreenContext
from bot.ui.formatting import format_points, join_with_and, pluralize
from hearts.tournament.duplicate import ABSENT_RESULT


def describe_covered_turns(context: ScreenContext, include_points: bool = True) -> str:
    """Return a notice of the turns covered since the viewer's last move, or "" if none."""
    cover = context.table.cover_summary
    if not cover.turn_count:
        return ""
    points_text = f" and took {format_points(cover.points)}" if include_points else ""
    return f"A computer played {pluralize(cover.turn_count, 'turn')} for you{points_text}."


def format_cover_penalty(context: ScreenContext) -> str:
    """Return a notice of the tournament deals that the covered turns penalized, or "" if none."""
    cover, tournament_link = context.table.cover_summary, context.table.tournament
    if cover.turn_count and tournament_link and tournament_link.deals and cover.missed_hands:
        deal_numbers = join_with_and(
            str(tournament_link.first_deal + hand_index + 1) for hand_index in cover.missed_hands
        )
        subject = f"Deal {deal_numbers} counts" if len(cover.missed_hands) == 1 else f"Deals {deal_numbers} each count"
        return f"{subject} as +{ABSENT_RESULT} or worse."
    return ""
