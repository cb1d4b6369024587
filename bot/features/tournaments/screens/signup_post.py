"""A tournament's public messages: the sign-up post, which also shows its status, one ping, and the result."""

from bot.features.tournaments.screens import formatting
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.standings import build_podium_image, format_standing_line
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_subtext, pluralize
from bot.ui.house_rules import format_house_rules_line
from hearts.record import PersonId
from hearts.tournament.state import Tournament, TournamentFormat
from render.tournaments.scenes import select_podium_rows

MAX_NAME_LIST_LENGTH = 1000  # In characters, out of the message limit of 2,000.
MAX_REMOVALS_SHOWN, MAX_RESULT_ROWS = 3, 10
_FORMAT_SUMMARIES = {
    TournamentFormat.ANYTIME: (
        "Everyone plays the same cards against three Experts, whenever they like. One attempt, no aids."
    ),
    TournamentFormat.LIVE: "Every table plays the same cards at once.",
    TournamentFormat.MATCHES: "You're seated for a match, and the winners meet in the final.",
}
_CHALLENGE_SUMMARY = "Both play the same cards against three Experts, whenever they like. One attempt, no aids."


def build_signup_post(context: TournamentContext) -> MessageContent:
    tournament = context.tournament
    host_suffix = (
        f" · held by {context.format_name(tournament.host)}" if tournament.host and not tournament.is_challenge else ""
    )
    removals = (
        f"{context.format_name(removal.removed_by)} removed {context.format_name(removal.person)}."
        for removal in tournament.removals[-MAX_REMOVALS_SHOWN:]
    )
    text = join_lines(
        f"### 🏆 {formatting.format_tournament_title(tournament)}",
        _format_challenge_line(context),
        f"{formatting.describe_tournament_format(tournament)}{host_suffix}",
        formatting.format_tournament_status(context),
        *_format_entrant_lines(context),
        *_format_leader_lines(context),
        formatting.format_challenge_tally(context),
        format_subtext(" ".join(removals)),
        format_subtext(_format_tournament_summary(tournament)),
    )
    return MessageContent(text, build_action_rows(_build_signup_post_buttons(context)))


def list_ping_user_ids(context: TournamentContext) -> tuple[int, ...]:
    """Return the Discord ids to ping: an opponent who has not started, or everyone seated in the first round."""
    tournament = context.tournament
    person_ids: list[PersonId | None] = []
    if tournament.opponent and not tournament.get_person_tables(tournament.opponent):
        person_ids = [tournament.opponent]
    elif tournament.format.has_rounds and not tournament.finished_round_count:
        person_ids = [person for tournament_table in tournament.tables for person in tournament_table.people]
    user_ids = (context.people[person].discord_id for person in person_ids if person is not None)
    return () if tournament.over else tuple(filter(None, user_ids))


def build_tournament_ping_message(context: TournamentContext) -> MessageContent:
    tournament, mentions = context.tournament, " ".join(f"<@{user_id}>" for user_id in list_ping_user_ids(context))
    if tournament.is_challenge and tournament.host:
        text = (
            f"{mentions} {context.format_name(tournament.host)} challenges you to {tournament.deals} deals of Hearts."
        )
    else:
        text = (
            f"**{formatting.format_tournament_title(tournament)}** has begun. Tap Play to take your seat.\n{mentions}"
        )
    return MessageContent(
        text, build_action_rows([context.build_button("Play", TournamentAction.PLAY, style=ButtonStyle.SUCCESS)])
    )


def build_tournament_result_message(context: TournamentContext) -> MessageContent:
    tournament, standing_rows = context.tournament, context.standings
    omitted_count = len(standing_rows) - MAX_RESULT_ROWS
    text = join_lines(
        f"### 🏆 {formatting.format_tournament_title(tournament)}: the result",
        f"**{formatting.describe_tournament_winners(context)}**",
        formatting.describe_early_tournament_close(context),
        *(format_standing_line(context, row) for row in standing_rows[:MAX_RESULT_ROWS]),
        f"and {omitted_count} more, under Standings." if omitted_count > 0 else "",
        formatting.format_challenge_tally(context),
        format_subtext(
            "Luck decides many a single challenge. The tally tells more." if tournament.is_challenge else ""
        ),
    )
    season_button = Button("Season", CustomId(ComponentAction.SEASON)) if tournament.series else None
    buttons = build_action_rows(
        [
            formatting.build_play_or_rematch_button(context),
            context.build_button("Standings", TournamentAction.STANDINGS),
            season_button,
        ]
    )
    return MessageContent(text, buttons, build_podium_image(context))


def _format_challenge_line(context: TournamentContext) -> str:
    tournament = context.tournament
    if not (tournament.host and tournament.opponent):
        return ""
    opponent_mention = next(
        (f"<@{user_id}>" for user_id in list_ping_user_ids(context)), context.format_name(tournament.opponent)
    )
    return f"{context.format_name(tournament.host)} challenges {opponent_mention}"


def _format_entrant_lines(context: TournamentContext) -> list[str]:
    """Return lines with the entrants and their progress. Scores are omitted, since they would reveal the deals."""
    tournament = context.tournament
    if tournament.over and not tournament.has_result:
        return []
    finished_hand_counts = {
        person: len(tournament_table.finished_hands)
        if (tournament_table := tournament.find_latest_table(person))
        else 0
        for person in tournament.people
    }
    if tournament.is_challenge:
        return [
            " · ".join(
                f"{context.format_name(person_id)}: {hand_count} of {tournament.deals} played"
                for person_id, hand_count in finished_hand_counts.items()
            )
        ]
    if tournament.over:
        return [f"{pluralize(context.ranked_count, 'person', 'people')} played."] if context.standings else []
    active_ids = tournament.active_people
    if not active_ids:
        return ["Nobody has entered yet."]
    finished_count = 0 if tournament.format.has_rounds else list(finished_hand_counts.values()).count(tournament.deals)
    heading = f"{len(active_ids)} entered" + (f", {finished_count} finished" if finished_count else "")
    return [f"**{heading}:** {formatting.format_name_list(context, active_ids, MAX_NAME_LIST_LENGTH)}"]


def _format_leader_lines(context: TournamentContext) -> list[str]:
    tournament = context.tournament
    if tournament.over or tournament.format != TournamentFormat.LIVE or not context.ranked_count:
        return []
    leaders, omitted_count = select_podium_rows(context.standings)
    return [
        f"**Leading after {len(context.visible_deals)} deals:**",
        *(format_standing_line(context, row) for row in leaders),
        f"and {omitted_count} more." if omitted_count else "",
    ]


def _format_tournament_summary(tournament: Tournament) -> str:
    """Return the house rules of `tournament` if it has any, or else a summary of its format until it is over."""
    if house_rules_line := format_house_rules_line(tournament.match_options.build_rules()):
        return house_rules_line
    if tournament.over:
        return ""
    return _CHALLENGE_SUMMARY if tournament.is_challenge else _FORMAT_SUMMARIES[tournament.format]


def _build_signup_post_buttons(context: TournamentContext) -> list[Button | None]:
    tournament = context.tournament
    standings_button = context.build_button("Standings", TournamentAction.STANDINGS)
    menu_button = context.build_button("Menu", TournamentAction.MENU)
    if tournament.over:
        return [formatting.build_play_or_rematch_button(context), standings_button] if tournament.has_result else []
    if tournament.format.has_rounds and not tournament.has_started:
        enter_button = context.build_button("Enter", TournamentAction.ENTER, style=ButtonStyle.SUCCESS)
        return [enter_button, context.build_button("Start", TournamentAction.START), menu_button]
    # Play also enters a person who has not entered.
    play_button = context.build_button("Play", TournamentAction.PLAY, style=ButtonStyle.SUCCESS)
    return [play_button, standings_button, menu_button]
