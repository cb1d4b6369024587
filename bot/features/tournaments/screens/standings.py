"""Tournament standings, as text and as images."""

from collections.abc import Sequence
from functools import partial

from bot.features.tournaments.screens import formatting
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.score_breakdown import build_tournament_deal_select
from bot.ui import controls
from bot.ui.content import (
    Button,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_subtext, join_sentences, pluralize, sanitize_display_name
from bot.ui.score_formatting import format_ordinal
from data.pagination import paginate_items
from hearts.record import PersonId
from hearts.tournament.duplicate import DuplicateScoringRule
from hearts.tournament.standings import TournamentStanding
from hearts.tournament.state import TournamentFormat
from render.player_labels import PlayerLabels
from render.tournaments import PodiumScene, StandingRow, StandingsScene
from render.tournaments.scenes import MAX_STANDINGS_ROWS, UNRANKED_LABEL, select_podium_rows

ENTRANTS_PER_PAGE = 20
COMPUTERS_UNRANKED_NOTE = "Computers take no place in the standings."
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def build_tournament_standings_page(context: TournamentContext, page: int) -> MessageContent:
    if not context.standings:
        return _build_entrant_list_page(context, page)
    tournament = context.tournament
    visible_rows, page, page_count = paginate_items(context.standings, MAX_STANDINGS_ROWS, page)
    body = join_lines(
        f"**{formatting.format_tournament_title(tournament)}: {_format_standings_subtitle(context).lower()}**",
        *format_standing_lines(context, visible_rows),
        formatting.format_challenge_tally(context),
        format_subtext(
            join_sentences(
                _format_standings_legend(context), f"Page {page + 1} of {page_count}." if page_count > 1 else ""
            )
        ),
        formatting.format_tournament_status(context),
    )
    viewer_row = context.find_standing(context.viewer_id)
    choices = tuple(
        SelectChoice(
            (f"{row.place}. " if row.place else "") + context.format_plain_name(row.person),
            str(row.person),
            formatting.describe_standing_total(context, row, sanitize_display_name)[:100],
        )
        for row in (*visible_rows, *([viewer_row] if viewer_row and viewer_row not in visible_rows else []))
    )
    download_button = Button("Download CSV", CustomId(ComponentAction.CSV, argument=f"tournament/{tournament.id}"))
    continue_button = formatting.build_play_or_rematch_button(context)
    # A panel adds three buttons, which would exceed a screen's limit of six. The sign-up post's Standings has the
    # download.
    is_row_full = context.match_id and continue_button and page_count > 1
    buttons = build_action_rows(
        [SelectMenu("See somebody's results", context.build_custom_id(TournamentAction.BREAKDOWN), choices)],
        [build_tournament_deal_select(context)],
        [
            *build_arrow_pagination_buttons(context, page, page_count, TournamentAction.STANDINGS),
            continue_button,
            None if is_row_full else download_button,
        ],
    )
    return MessageContent(body, buttons, build_standings_image(context, visible_rows))


def format_standing_lines(context: TournamentContext, visible_rows: Sequence[TournamentStanding]) -> list[str]:
    """Return a line for each of `visible_rows` and for the viewer's own row, in standings order."""
    viewer_row = context.find_standing(context.viewer_id)
    sorted_rows = sorted({*visible_rows, *([viewer_row] if viewer_row else [])}, key=context.standings.index)
    return [format_standing_line(context, row) for row in sorted_rows]


def format_standing_line(context: TournamentContext, row: TournamentStanding) -> str:
    name, note = context.format_name(row.person), _format_standing_note(context, row).lower()
    name = f"**{name}**" if row.person == context.viewer_id else name
    if row.place is None:  # Its total is not comparable with the others. The breakdown page shows it.
        return f"{UNRANKED_LABEL} {name}: {note or 'not ranked'}"
    medal = _MEDALS.get(row.place) if context.tournament.over else None
    total = formatting.describe_standing_total(context, row)
    # The period is escaped, because Discord renumbers a Markdown list and so would hide a tie.
    return f"{medal or f'{row.place}\\.'} {name}: {total}" + (f" ({note})" if note not in ("", total) else "")


def build_standings_image(context: TournamentContext, visible_rows: Sequence[TournamentStanding]) -> ImageAttachment:
    tournament = context.tournament
    scene = StandingsScene(
        formatting.format_tournament_image_title(tournament),
        _format_standings_subtitle(context),
        _build_standings_scene_rows(context, visible_rows),
        "vs average" if tournament.format.is_duplicate and not tournament.is_challenge else "Total",
    )
    return ImageAttachment(
        scene, f"Standings. {_format_standings_alt_text(context, visible_rows)}", "standings", fallback_text=""
    )


def build_podium_image(context: TournamentContext) -> ImageAttachment:
    podium_rows, omitted_count = select_podium_rows(context.standings)
    scene_rows, winner_count = (
        _build_standings_scene_rows(context, podium_rows),
        sum(row.place == 1 for row in context.standings),
    )
    if winner_count == 1:
        headline = PlayerLabels([scene_rows[0].badge]).format_with_names("{} wins!", 0, font_size=64, max_width=820)
    elif context.tournament.is_challenge:
        headline = "A draw!"
    elif winner_count == 2:
        headline = PlayerLabels([row.badge for row in scene_rows[:2]]).format_with_names(
            "{} and {} tie!", 0, 1, font_size=64, max_width=820
        )
    else:
        headline = f"{winner_count} players share the win!"
    scene = PodiumScene(
        formatting.format_tournament_image_title(context.tournament), headline, scene_rows, omitted_count
    )
    omitted_note = f"And {omitted_count} more." if omitted_count else ""
    return ImageAttachment(
        scene,
        join_sentences("The podium.", _format_standings_alt_text(context, podium_rows), omitted_note),
        "podium",
        fallback_text="",
    )


def build_arrow_pagination_buttons(
    context: TournamentContext, page: int, page_count: int, action: TournamentAction, *arguments: object
) -> list[Button]:
    """Return the previous and next buttons, labelled only with arrows because they share a row with others."""
    return controls.build_pagination_buttons(
        page, page_count, partial(context.build_custom_id, action, *arguments), ("◀", "▶")
    )


def _build_entrant_list_page(context: TournamentContext, page: int) -> MessageContent:
    """Return the list of entrants, shown in place of the standings while no result is visible to the viewer."""
    tournament = context.tournament
    visible_ids, page, page_count = paginate_items(tournament.people, ENTRANTS_PER_PAGE, page)

    def format_progress(person_id: PersonId) -> str:
        tournament_table = tournament.find_latest_table(person_id)
        finished_count = len(tournament_table.finished_hands) if tournament_table else 0
        return "" if tournament.format.has_rounds else f" · {finished_count} of {tournament.deals} played"

    if tournament.format.has_rounds:
        visibility_note = "The standings appear when the first round ends."
    else:
        visibility_note = "A deal's scores appear once you have played it, and for everyone at the close."
    body = join_lines(
        f"**{formatting.format_tournament_title(tournament)}: {pluralize(len(tournament.people), 'entrant')}**",
        *(
            f"{tournament.people.index(person) + 1}\\. {context.format_name(person)}{format_progress(person)}"
            for person in visible_ids
        ),
        format_subtext("" if tournament.over else visibility_note),
        formatting.format_tournament_status(context),
    )
    return MessageContent(
        body,
        build_action_rows(
            [
                *build_arrow_pagination_buttons(context, page, page_count, TournamentAction.STANDINGS),
                formatting.build_play_or_rematch_button(context),
                None if context.match_id else context.build_button("Menu", TournamentAction.MENU),
            ]
        ),
    )


def _format_standings_subtitle(context: TournamentContext) -> str:
    tournament = context.tournament
    if tournament.over:
        return "Final standings"
    if tournament.format == TournamentFormat.MATCHES:
        return "After the first match"
    return f"After {len(context.visible_deals)} of {tournament.deals} deals"


def _format_standings_legend(context: TournamentContext) -> str:
    tournament = context.tournament
    if tournament.format == TournamentFormat.MATCHES:
        return f"Points are from the latest match. {COMPUTERS_UNRANKED_NOTE}"
    return join_sentences(
        "" if tournament.is_challenge else "The average includes Expert.",
        "" if tournament.over or tournament.format.has_rounds else "Only the deals you have finished count here.",
    )


def _format_standing_note(context: TournamentContext, row: TournamentStanding) -> str:
    if context.tournament.format == TournamentFormat.MATCHES:
        if row.is_demoted:
            return "Forfeit"
        last_match = row.match_scores[-1]
        table = formatting.format_table_name(context.tournament, last_match.round_index, last_match.table_index)
        return table if last_match.round_index else f"{format_ordinal(last_match.place)} at {table.lower()}"
    played_count = sum(line.rule != DuplicateScoringRule.WAITING for line in row.deal_scores)
    if played_count < len(row.deal_scores):
        return f"{played_count} of {len(row.deal_scores)} deals"
    return "Missed over half" if row.is_demoted else ""


def _build_standings_scene_rows(
    context: TournamentContext, visible_rows: Sequence[TournamentStanding]
) -> tuple[StandingRow, ...]:
    def build_scene_row(row: TournamentStanding) -> StandingRow:
        score_text, score_unit = formatting.get_total_number_and_unit(context.tournament, row)
        results = tuple(
            None if line.rule == DuplicateScoringRule.WAITING else float(line.result) for line in row.deal_scores
        )
        return StandingRow(
            context.badges[row.person],
            row.place,
            score_text,
            () if row.is_demoted else results,
            _format_standing_note(context, row),
            row.person == context.viewer_id,
            score_unit,
        )

    return tuple(map(build_scene_row, visible_rows))


def _format_standings_alt_text(context: TournamentContext, visible_rows: Sequence[TournamentStanding]) -> str:
    return " ".join(
        f"{format_ordinal(row.place) if row.place else 'Not ranked'}: "
        f"{context.format_plain_name(row.person)}, "
        f"{formatting.describe_standing_total(context, row, sanitize_display_name)}."
        for row in visible_rows
    )
