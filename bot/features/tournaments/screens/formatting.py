"""Text formatting shared by tournament screens."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.ui.content import Button, ButtonStyle
from bot.ui.formatting import (
    escape_name,
    format_countdown,
    join_sentences,
    join_with_and,
    normalize_display_name,
    pluralize,
)
from bot.ui.score_formatting import format_ordinal
from hearts.record import PersonId
from hearts.tournament.standings import TournamentStanding, format_one_decimal, is_tournament_result_counted
from hearts.tournament.state import TournamentFormat, TournamentMetadata, TournamentOutcome, TournamentTable
from hearts.tournament.tables import MATCH_TARGET
from render import text

MAX_UNFINISHED_TABLE_LINES = 2
_DEFAULT_TITLES = {
    TournamentFormat.ANYTIME: "Hearts tournament",
    TournamentFormat.LIVE: "Live Hearts",
    TournamentFormat.MATCHES: "Hearts evening",
}


def format_tournament_title(tournament: TournamentMetadata) -> str:
    """Return the tournament's name, escaped for message text, or a default title if it has no name."""
    return (
        escape_name(tournament.name)
        if normalize_display_name(tournament.name)
        else _get_default_tournament_title(tournament)
    )


def format_tournament_image_title(tournament: TournamentMetadata) -> str:
    return text.select_drawable_name(normalize_display_name(tournament.name), _get_default_tournament_title(tournament))


def describe_tournament_format(tournament: TournamentMetadata) -> str:
    if tournament.format == TournamentFormat.MATCHES:
        return f"Two rated matches to {MATCH_TARGET}"
    if tournament.format == TournamentFormat.LIVE:
        return f"Live · {tournament.deals} deals" + (
            f" in {tournament.round_count} rounds" if tournament.round_count > 1 else ""
        )
    return f"In your own time · {tournament.deals} deals"


def format_deadline(context: TournamentContext, timestamp: float) -> str:
    """Format `timestamp` as a countdown, and add the date on the sign-up post.

    A private page omits the date, which would take a line from the scores.
    """
    return (
        format_countdown(timestamp)
        if context.viewing_person
        else f"<t:{round(timestamp)}:f> ({format_countdown(timestamp)})"
    )


def get_result_magnitude_and_direction(result: Fraction) -> tuple[str, str]:
    """Return the magnitude and direction of `result`: ("6.5", "worse"), ("20", "better") or ("level", "")."""
    magnitude = format_one_decimal(abs(result)).removesuffix(".0")
    return ("level", "") if magnitude == "0" else (magnitude, "better" if result < 0 else "worse")


def format_relative_result(result: Fraction) -> str:
    """Format `result` for a context that names its baseline, as in "6.5 worse"."""
    return join_sentences(*get_result_magnitude_and_direction(result))


def describe_relative_result(result: Fraction, baseline: str = "average") -> str:
    """Format `result` with its unit and `baseline`, as in "6.5 points worse than average"."""
    magnitude, direction = get_result_magnitude_and_direction(result)
    if not direction:
        return f"level with {baseline}"
    return f"{magnitude} {'point' if magnitude == '1' else 'points'} {direction} than {baseline}"


def get_total_number_and_unit(tournament: TournamentMetadata, row: TournamentStanding) -> tuple[str, str]:
    """Return the number and the unit that an image shows for `row.total`."""
    if tournament.format.is_duplicate:
        return get_result_magnitude_and_direction(row.total)
    if row.is_demoted:
        return "–", ""
    return text.format_number(int(row.total)), "point" if row.total == 1 else "points"


def describe_standing_total(
    context: TournamentContext, row: TournamentStanding, format_name: Callable[[str], str] = escape_name
) -> str:
    """Format `row.total` with its unit and baseline. `format_name` formats the name of a challenge's other player."""
    tournament = context.tournament
    if not tournament.format.is_duplicate:
        return "forfeit" if row.is_demoted else pluralize(int(row.total), "point")
    if not tournament.is_challenge:
        return describe_relative_result(row.total)
    opponent_id = next(person_id for person_id in tournament.people if person_id != row.person)
    return describe_relative_result(
        row.total, "you" if opponent_id == context.viewer_id else format_name(context.badges[opponent_id].name)
    )


def format_finishing_place(context: TournamentContext, row: TournamentStanding) -> str:
    return f"{format_ordinal(row.place)} of {context.ranked_count}" if row.place else "not ranked"


def format_round_name(tournament: TournamentMetadata, round_index: int) -> str:
    if tournament.format == TournamentFormat.MATCHES:
        return "The second match" if round_index else "The first match"
    return f"Round {round_index + 1} of {tournament.round_count}" if tournament.round_count > 1 else "The round"


def format_table_name(tournament: TournamentMetadata, round_index: int, table_index: int) -> str:
    return (
        "The final"
        if tournament.format == TournamentFormat.MATCHES and round_index and not table_index
        else f"Table {table_index + 1}"
    )


def format_name_list(context: TournamentContext, people: Sequence[PersonId], max_length: int) -> str:
    """List as many names of `people` as fit in `max_length` characters, followed by a count of the rest."""
    names: list[str] = []
    for person_id in people:
        if sum(len(name) + 2 for name in (*names, context.format_name(person_id))) > max_length:
            return f"{', '.join(names)} and {len(people) - len(names)} more"
        names.append(context.format_name(person_id, "you" if names else "You"))
    return join_with_and(names)


def format_tournament_status(context: TournamentContext) -> str:
    """Return the status line: when the tournament starts or closes, its current round, or how it ended."""
    tournament = context.tournament
    if tournament.over:
        return _describe_tournament_outcome(context)
    if tournament.closes_at is not None:
        challenge_suffix = ", or when both have finished" if tournament.is_challenge else ""
        return f"Closes {format_deadline(context, tournament.closes_at)}{challenge_suffix}."
    if not tournament.has_started:
        if tournament.starts_at is not None:
            return f"Starts {format_deadline(context, tournament.starts_at)}."
        starter_id = tournament.host if tournament.host in tournament.people else next(iter(tournament.people), None)
        if starter_id and starter_id == context.viewer_id:
            return "Starts when you tap Start."
        return f"Starts when {context.format_name(starter_id) if starter_id else 'its host'} taps Start."
    if tournament.resumes_at is not None and tournament.next_round_at is None:
        return f"Its channel was deleted, so play goes on privately from <t:{round(tournament.resumes_at)}:t>."
    if tournament.next_round_at is not None:
        next_round_name = format_round_name(tournament, tournament.started_round_count)
        return f"{next_round_name} starts {format_countdown(tournament.next_round_at)}, or once everyone is ready."
    if tournament.round_count == 1:
        return "It is being played now."
    return f"{format_round_name(tournament, tournament.started_round_count - 1)} is being played."


def format_unfinished_tables(context: TournamentContext) -> list[str]:
    tournament = context.tournament
    if tournament.over or not tournament.format.has_rounds:
        return []

    def format_deal_suffix(tournament_table: TournamentTable, prefix: str = "") -> str:
        deal_number = (
            tournament.get_round_deals(tournament_table.round).start + len(tournament_table.finished_hands) + 1
        )
        return f", {prefix}on deal {deal_number}" if tournament.format.is_duplicate else ""

    def format_table_line(table_index: int, tournament_table: TournamentTable) -> str:
        names = format_name_list(context, [person for person in tournament_table.people if person is not None], 60)
        table_name = format_table_name(tournament, tournament_table.round, table_index)
        return f"⏳ {table_name} is still playing{format_deal_suffix(tournament_table)}: {names}"

    round_tables = tournament.get_round_tables(tournament.started_round_count - 1)
    unfinished = {
        table_index: tournament_table
        for table_index, tournament_table in enumerate(round_tables)
        if not tournament_table.over
    }
    if len(unfinished) <= MAX_UNFINISHED_TABLE_LINES:
        return [
            format_table_line(table_index, tournament_table) for table_index, tournament_table in unfinished.items()
        ]
    slowest = min(unfinished.values(), key=lambda tournament_table: len(tournament_table.finished_hands))
    table_numbers = join_with_and(str(table_index + 1) for table_index in unfinished)
    return [f"⏳ Tables {table_numbers} are still playing{format_deal_suffix(slowest, 'the slowest ')}."]


def describe_tournament_winners(context: TournamentContext) -> str:
    """Return a sentence that names the winners, or an empty string if nobody was ranked."""
    winners = [row.person for row in context.standings if row.place == 1]
    if not winners:
        return ""
    if len(winners) > 1:
        return (
            "It's a draw."
            if context.tournament.is_challenge
            else f"{format_name_list(context, winners, 150)} share the win."
        )
    return f"{context.format_name(winners[0])} {'win' if winners[0] == context.viewer_id else 'wins'}."


def describe_early_tournament_close(context: TournamentContext) -> str:
    """Return an empty string unless the tournament was closed early."""
    tournament = context.tournament
    if tournament.was_closed_by_bot_removal:
        return "Closed early because the bot was removed from the server. Moderators rank last."
    if tournament.outcome != TournamentOutcome.CLOSED_EARLY or not tournament.ended_by:
        return ""
    return f"Closed early by {context.format_name(tournament.ended_by, 'you')}."


def format_challenge_tally(context: TournamentContext) -> str:
    tournament, tally = context.tournament, context.tally
    if not (tally and any(tally) and tournament.host and tournament.opponent):
        return ""
    draws_suffix = f", with {pluralize(tally.drawn, 'draw')}" if tally.drawn else ""
    return (
        f"Tally: {context.format_name(tournament.host)} {tally.won}, "
        f"{context.format_name(tournament.opponent)} {tally.lost}{draws_suffix}."
    )


def build_play_or_rematch_button(context: TournamentContext) -> Button | None:
    """Return the Play button, the Rematch button after a challenge, or None if neither applies to the viewer."""
    tournament = context.tournament
    if tournament.over:
        can_rematch = (
            tournament.is_challenge
            and tournament.has_result
            and not context.is_rematch_restricted
            and context.viewer_id in (None, *tournament.people)
            and all(context.people[person_id].discord_id for person_id in tournament.people)
        )
        return (
            context.build_button("Rematch", TournamentAction.REMATCH, style=ButtonStyle.SUCCESS)
            if can_rematch
            else None
        )
    tournament_table = tournament.find_latest_table(context.viewer_id) if context.viewer_id else None
    is_last_table_over = (
        tournament_table and tournament_table.over and tournament_table.round + 1 == tournament.round_count
    )
    is_on_own_panel = (
        tournament_table and not tournament_table.over and tournament_table.match == context.match_id
    )  # The panel has a back button.
    if context.viewer_id not in tournament.active_people or is_last_table_over or is_on_own_panel:
        return None
    return context.build_button("Play", TournamentAction.PLAY, style=ButtonStyle.SUCCESS)


def _get_default_tournament_title(tournament: TournamentMetadata) -> str:
    if tournament.series:
        return "Weekly tournament"
    return "Challenge" if tournament.is_challenge else _DEFAULT_TITLES[tournament.format]


def _describe_tournament_outcome(context: TournamentContext) -> str:
    tournament = context.tournament
    ended_by_name = context.format_name(tournament.ended_by, "you") if tournament.ended_by else ""
    match tournament.outcome:
        case TournamentOutcome.CANCELLED:
            return f"Cancelled by {ended_by_name}."
        case TournamentOutcome.DECLINED:
            return f"Declined by {ended_by_name}."
        case TournamentOutcome.NEVER_STARTED:
            return "Nobody started it within a day, so it has lapsed."
        case TournamentOutcome.CHANNEL_GONE:
            return "Its channel was deleted, or the bot was removed from its server, so it is off."
        case TournamentOutcome.PLAY_LOST:
            return "The bot went back to a backup that lacks part of this event, so it is off."
        case TournamentOutcome.TOO_FEW:
            return (
                "Too few entered, so it is off."
                if tournament.format.has_rounds
                else "It closed with nobody having played."
            )
    outcome_text = describe_early_tournament_close(context) or "It is over."
    if tournament.is_challenge and not is_tournament_result_counted(tournament):
        return f"{outcome_text} Only one player took it up, so it doesn't count."
    winner_text = describe_tournament_winners(context)
    return (
        f"{outcome_text} 🏆 **{winner_text}**"
        if winner_text
        else f"{outcome_text} Too little was played to rank anyone."
    )
