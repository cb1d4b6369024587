"""Daily deal screens: the hand's heading, the result page and the play history page."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from bot.features.daily.reminder_screens import build_reminder_button
from bot.ui import controls, status_text, table_text
from bot.ui.content import (
    Button,
    ButtonStyle,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.duplicate_comparison import format_duplicate_scores_line
from bot.ui.formatting import (
    escape_name,
    format_cards,
    format_countdown,
    format_subtext,
    join_with_and,
    sanitize_display_name,
)
from bot.ui.names import disambiguate_names
from bot.ui.overflow import build_overflow_select
from bot.ui.score_formatting import format_long_date, format_ordinal, format_stars
from data.finishers import DailyDealFinisher
from data.pagination import PaginatedResult
from hearts.board import Board
from hearts.cards import Cards, format_card_codes
from hearts.daily.calendar import GRACE_SECONDS, ONE_DAY
from hearts.daily.scoring import DailyResult, compute_daily_score
from hearts.record import PersonId
from hearts.rules import Direction, Seat
from render.leaderboards import CaptionedStat, DailyResultScene
from render.scenes import AllHandsScene, CardStyle, PlayerBadge
from render.text import format_number
from render.tournaments import DealScoreRow

EXPERT_ACTION, WINNER_ACTION, OWN_RESULT_ACTION, SCORES_ACTION, SIDE_BY_SIDE_ACTION = (
    "expert",
    "winner",
    "own",
    "field",
    "beside",
)
MAX_NAMED_WINNERS = 5


class DailyScoreTie(NamedTuple):
    names: Mapping[PersonId, str]  # Limited to the number of options that a select menu holds.
    winner_count: int


@dataclass(frozen=True, slots=True)
class DailyAttemptReport:
    """A finished attempt's result, with its current ranking and the player's streak."""

    result: DailyResult
    is_ranked: bool
    is_archive: bool  # Whether the deal was played from the archive.
    score_histogram: Mapping[int, int]
    server_standing: tuple[int, int] | None  # (place, player count)
    streak: int
    today: date
    next_deal_at: float
    stars_by_day: Mapping[date, int]  # For the days within a week of `result.day`.
    has_reminder: bool
    played_yesterday: bool = False  # Set only for today's result.
    ranked_score: int | None = None  # The viewer's own entry in `score_histogram`.

    @property
    def overall_standing(self) -> tuple[int, int]:
        """The (place, player count) of `result` across all servers.

        A replay is counted instead of the viewer's own `ranked_score`.
        """
        other_counts = {
            score: player_count - (score == self.ranked_score) for score, player_count in self.score_histogram.items()
        }
        better_count = sum(player_count for score, player_count in other_counts.items() if score < self.result.score)
        return better_count + 1, sum(other_counts.values()) + 1


def build_play_daily_button(label: str = "Today's deal") -> Button:
    return Button(label, CustomId(ComponentAction.DAILY), ButtonStyle.SUCCESS)


def build_play_history_buttons(day: date, in_server: bool) -> list[Button | None]:
    """Return buttons that show how Expert and the winner played `day`. Use only after `day` has closed."""
    return [
        Button("Expert's play", CustomId(ComponentAction.DAILY, argument=f"{EXPERT_ACTION}/{day}")),
        Button("The winner's play", CustomId(ComponentAction.DAILY, argument=f"{WINNER_ACTION}/{day}"))
        if in_server
        else None,
    ]


def build_own_daily_result_button(label: str, day: date) -> Button:
    return Button(label, CustomId(ComponentAction.DAILY, argument=f"{OWN_RESULT_ACTION}/{day}"))


def build_daily_archive_button() -> Button:
    return Button("Past deals", CustomId(ComponentAction.ARCHIVE))


def build_daily_compare_button(day: date) -> Button:
    return Button("Compare", CustomId(ComponentAction.DAILY, argument=f"{SCORES_ACTION}/{day}"))


def format_daily_heading(context: ScreenContext) -> str:
    """Return the heading of a daily hand in progress. At first, it gives the terms instead of the date."""
    day, closes_at = format_long_date(date.fromisoformat(context.table.day)), context.table.sealed_until
    if context.now >= closes_at:
        return format_subtext(f"Daily deal, {day} · closed, so it's unranked")
    if context.now >= closes_at - GRACE_SECONDS:
        return format_subtext(f"⏳ Yesterday's deal, {day} · closes {format_countdown(closes_at)}")
    board = context.table.board
    if board.passing or (board.direction == Direction.HOLD and not board.tricks):
        return format_subtext("Daily deal · **one attempt** to beat par: Expert's score")
    return format_subtext(f"Daily deal, {day}")


def format_daily_archive_heading(context: ScreenContext) -> str:
    return format_subtext(f"Past deal, {format_long_date(date.fromisoformat(context.table.day))} · unranked")


def build_daily_result_page(
    context: ScreenContext,
    report: DailyAttemptReport,
    others: PaginatedResult[DailyDealFinisher],
    in_server: bool,
    can_share: bool,
) -> MessageContent:
    table, result = context.table, report.result
    assert table.seat is not None
    is_today, is_closed = result.day == report.today, context.now >= table.sealed_until
    next_deal_text = (
        f"Next deal {format_countdown(report.next_deal_at)}."
        if is_today
        else ""
        if report.is_archive
        else "Today's deal is ready."
    )
    title = "Past deal" if report.is_archive else "Daily deal"
    stars = result.stars if report.is_ranked else 0
    text = join_lines(
        f"**{title}, {format_long_date(result.day)}** {format_stars(stars)}".strip(),
        f"**{_format_daily_result_headline(result, table.board)}** You scored {format_number(result.score)}, "
        f"and par is {result.par}.",
        status_text.format_hand_summary(context, table.board)[0]
        if table.board.shooter not in (None, table.seat)
        else "",
        _format_daily_standing(report) + ("" if is_closed else f", as of <t:{int(context.now) // 60 * 60}:t>")
        if report.is_ranked
        else _format_unranked_note(report),
        _format_server_daily_scores(context.badges[table.seat], result.score, others),
        format_subtext((f"🔥 {report.streak}-day streak. " if report.streak else "") + next_deal_text),
    )
    place, player_count = report.server_standing or report.overall_standing
    stats = (
        CaptionedStat(format_number(result.score), "Your score"),
        CaptionedStat(str(result.par), "Par"),
        CaptionedStat(format_ordinal(place), f"of {player_count:,}{' here' if report.server_standing else ''}")
        if report.is_ranked
        else CaptionedStat("–", "Unranked"),
        CaptionedStat(str(report.streak), "Day streak"),
    )
    title, histogram = f"{title} · {format_long_date(result.day)}", tuple(sorted(report.score_histogram.items()))
    headline = _format_daily_result_headline(result, table.board).rstrip(".")
    scene = DailyResultScene(
        title, headline, context.badges[table.seat], result.score, result.par, stars, stats, histogram
    )
    histogram_text = ", ".join(f"{player_count} made {format_number(score)}" for score, player_count in histogram)
    alt_text = f"How everyone scored: {histogram_text or 'nobody'}."
    yesterday_button = (
        build_own_daily_result_button("Yesterday", result.day - ONE_DAY) if report.played_yesterday else None
    )

    overflow_buttons = [
        build_daily_compare_button(result.day),
        context.build_button("Leaderboard", ComponentAction.LEADERBOARD, result.day)
        if in_server and not report.is_archive
        else None,
        yesterday_button,
        *(build_play_history_buttons(result.day, in_server) if is_closed else []),
        build_daily_archive_button(),
        None if report.is_archive else build_reminder_button(report.has_reminder),
    ]
    share_style = ButtonStyle.SUCCESS if is_today else ButtonStyle.SECONDARY
    buttons = build_action_rows(
        [
            None
            if is_today
            else context.build_button("Today's deal", ComponentAction.DAILY, style=ButtonStyle.SUCCESS),
            context.build_button("Share", ComponentAction.SHARE, style=share_style) if can_share else None,
            controls.build_review_button(context, 0),
        ],
        [build_overflow_select("Compare scores, and more", overflow_buttons, table.id)],
        controls.build_persistent_buttons(context),
    )
    return MessageContent(
        text,
        buttons,
        ImageAttachment(scene, alt_text, "result", fallback_text=format_subtext(alt_text) if histogram else ""),
    )


def build_daily_play_history_page(
    day: date,
    board: Board,
    passes: tuple[Cards, ...],
    badges: tuple[PlayerBadge, ...],
    seat: Seat,
    card_style: CardStyle,
    in_server: bool,
    tie: DailyScoreTie | None,
) -> MessageContent:
    badges = disambiguate_names(badges)
    player_badge = badges[seat]
    subject = (
        escape_name(player_badge.name)
        if player_badge.is_computer or tie
        else f"the winner, {escape_name(player_badge.name)},"
    )
    pass_text = f" passed {format_cards(passes[seat])} and" if passes[seat] else ""
    text = join_lines(
        f"**How {subject} played {format_long_date(day)}**",
        f"{escape_name(player_badge.name)}{pass_text} scored {format_number(compute_daily_score(board, seat))}.",
        _describe_daily_score_tie(tie) if tie else "",
        format_subtext("Every card, in the order played."),
    )
    trick_descriptions = (
        f"{sanitize_display_name(badges[trick[0].seat].name)} led {format_card_codes(card for _, card in trick)}, "
        f"to {sanitize_display_name(badges[board.get_trick_taker(trick)].name)}"
        for trick in board.tricks
    )
    scene = AllHandsScene(board, badges, passes, None, card_style, "Daily deal")
    image = ImageAttachment(
        scene,
        ". ".join(trick_descriptions),
        "hands",
        fallback_text=table_text.format_hand_history(badges, board, passes),
    )
    back_button = Button("Leaderboard", CustomId(ComponentAction.LEADERBOARD, argument=str(day))) if in_server else None
    choices = (
        tuple(
            SelectChoice(sanitize_display_name(name), f"{WINNER_ACTION}/{day}/{person}")
            for person, name in tie.names.items()
        )
        if tie
        else ()
    )
    winner_select = (
        SelectMenu("Choose a winner", CustomId(ComponentAction.DAILY, argument=WINNER_ACTION), choices)
        if choices
        else None
    )
    expert_button, winner_button = build_play_history_buttons(day, in_server)
    other_play_button = winner_button if player_badge.is_computer else expert_button
    buttons = build_action_rows([winner_select], [other_play_button, back_button], [build_play_daily_button()])
    return MessageContent(text, buttons, image, card_style.four_colours)


def _describe_daily_score_tie(tie: DailyScoreTie) -> str:
    names = [escape_name(name) for name in tie.names.values()][:MAX_NAMED_WINNERS]
    unnamed_count = tie.winner_count - len(names)
    return f"{join_with_and([*names, f'{unnamed_count:,} more'] if unnamed_count else names)} tied for first."


def _format_daily_result_headline(result: DailyResult, board: Board) -> str:
    over_par = result.score - result.par
    if result.score < 0:
        return "You shot the moon!"
    if board.shooter is not None:
        return "Moonstruck."
    return f"{-over_par} under par!" if over_par < 0 else f"{over_par} over par." if over_par else "Level with par."


def _format_server_daily_scores(
    own_badge: PlayerBadge, own_score: int, others: PaginatedResult[DailyDealFinisher]
) -> str:
    badges = disambiguate_names(
        [own_badge, *(PlayerBadge(finisher.person.name, finisher.person.username) for finisher in others.items)]
    )
    scores = [DealScoreRow(badge, finisher.score) for badge, finisher in zip(badges[1:], others.items, strict=True)]
    ranked_scores = sorted([DealScoreRow(badges[0], own_score, is_viewer=True), *scores], key=lambda entry: entry.score)
    unlisted_count = others.total_count - len(scores)
    return (
        format_duplicate_scores_line(ranked_scores) + (f" · and {unlisted_count:,} more" if unlisted_count else "")
        if scores
        else ""
    )


def _format_unranked_note(report: DailyAttemptReport) -> str:
    if not report.is_archive:
        return "The day had closed before you finished, so this one is unranked."
    place, player_count = report.overall_standing
    return (
        f"Unranked. On the day, it would have come {format_ordinal(place)} of {player_count:,} overall."
        if player_count > 1
        else "Unranked."
    )


def _format_daily_standing(report: DailyAttemptReport) -> str:
    standings = {
        "in this server": report.server_standing,
        "overall": report.overall_standing != report.server_standing and report.overall_standing,
    }
    return " · ".join(
        f"{format_ordinal(standing[0])} of {standing[1]:,} {scope}" for scope, standing in standings.items() if standing
    )
