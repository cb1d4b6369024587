"""The page that states how a tournament's format is played and scored."""

from bot.features.tournaments.screens.context import TournamentContext
from bot.ui.content import Button, MessageContent, build_action_rows, join_lines
from hearts.tournament.duplicate import ABSENT_RESULT, CAP_POINTS, has_capped_scores
from hearts.tournament.state import Tournament, TournamentFormat
from hearts.tournament.tables import MATCH_TARGET, TURN_SECONDS

_SCORE_RULE = "You score the points you take. Your moon scores −26, and another player's 26."
_TURN_CLOCK_RULE = f"Turns last {TURN_SECONDS} seconds. If you're away, a computer plays."


def build_tournament_rules_page(context: TournamentContext, back_button: Button) -> MessageContent:
    text = join_lines("**Rules**", *(f"- {rule}" for rule in _list_tournament_rules(context.tournament)))
    return MessageContent(text, build_action_rows([back_button]))


def describe_unfinished_deals(tournament: Tournament) -> str:
    if tournament.is_challenge:
        return f"A deal that only one player finishes wins them {CAP_POINTS} points."
    return "An unfinished deal gets the worst score. Finish none, and you aren't ranked."


def _list_tournament_rules(tournament: Tournament) -> list[str]:
    if tournament.format == TournamentFormat.MATCHES:
        return [
            f"Everyone plays two matches to {MATCH_TARGET}. The first decides your table for the second.",
            "The top table is the final. Its order heads the standings, and a forfeit ranks last.",
            _TURN_CLOCK_RULE,
        ]
    if has_capped_scores(tournament):
        return [
            _SCORE_RULE,
            f"Each score is limited to within {CAP_POINTS} of Expert's (taken as 0 to {CAP_POINTS}), "
            "then compared with the average, Expert included. Lower is better.",
            describe_unfinished_deals(tournament),
        ]
    baseline = "your friend's score" if tournament.is_challenge else "the average for your cards"
    comparison_rule = f"That is compared with {baseline}, up to {CAP_POINTS} either way. Lower is better."
    if tournament.format == TournamentFormat.ANYTIME:
        return [_SCORE_RULE, comparison_rule, describe_unfinished_deals(tournament)]
    return [_SCORE_RULE, comparison_rule, f"A missed deal costs {ABSENT_RESULT} points.", _TURN_CLOCK_RULE]
