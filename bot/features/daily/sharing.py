"""Posts a daily result publicly. It omits the score, par and tricks, which would reveal the deal."""

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.features.daily.results import DailyResultUpdater
from bot.features.daily.screens import DailyAttemptReport, build_daily_compare_button, build_play_daily_button
from bot.interactions import limits
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.content import ImageAttachment, MessageContent, build_action_rows, join_lines
from bot.ui.formatting import escape_name, pluralize, sanitize_display_name
from bot.ui.names import disambiguate_names
from bot.ui.score_formatting import format_long_date, format_ordinal, format_stars
from data import attempts
from hearts.daily.calendar import ONE_DAY
from hearts.errors import Refusal
from hearts.leaderboards import get_week_start, sum_week_stars
from hearts.table.mode import DealSource
from render.leaderboards import CaptionedStat, DailyShareScene
from render.scenes import PlayerBadge

_PHRASES_BY_STARS = {3: ("Beat par!", "beat par in"), 2: ("Made par", "made par in"), 1: ("Finished", "finished")}


async def handle_share_daily_result(result_updater: DailyResultUpdater, request: InteractionRequest) -> None:
    table_request, services, person = await TableRequest.from_tap(request), request.services, request.person
    table = table_request.table
    is_own_daily = table.capabilities.deal_source == DealSource.DAILY and table.find_seat(person.id) is not None
    if not (is_own_daily and table.board.over and request.response.is_from_ephemeral):
        raise Refusal("You can share your own daily deal, once you have finished it.")
    await limits.require_allowed_channel(request)
    report = await result_updater.fetch_report(table, request.channel_ref.server)
    if not report.is_ranked:
        raise Refusal("That hand was finished after its day had closed, so it has no stars to share.")
    table_request.attach_panel(can_move=False)
    if not await attempts.record_result_shared_in_channel(
        services.db, person.id, report.result.day, request.channel_ref.channel
    ):
        raise Refusal("You have shared this one here already.")
    content = build_daily_share_message(services.user_cache.build_badge(person), report)
    try:
        await services.sender.send_follow_up(request.interaction, content, public=True)
    except DeliveryError as error:
        await attempts.record_result_shared_in_channel(services.db, person.id, report.result.day, None)
        if error.kind == DeliveryErrorKind.TRANSIENT:
            raise Refusal("Discord didn't answer. If your result isn't in the channel, tap Share again.") from None
        raise Refusal("Discord didn't take the message. Tap Share to try again.") from None


def build_daily_share_message(badge: PlayerBadge, report: DailyAttemptReport) -> MessageContent:
    [badge], day, stars = disambiguate_names([badge]), report.result.day, report.result.stars
    headline, verb_phrase = _PHRASES_BY_STARS[stars]
    week_days = (get_week_start(day) + offset * ONE_DAY for offset in range(7))
    week = tuple(
        (f"{week_day:%a}", report.stars_by_day.get(week_day, 0) if week_day <= day else 0) for week_day in week_days
    )
    total_stars = sum_week_stars(day_stars for _, day_stars in week)
    (place, player_count), scope = (
        report.server_standing or report.overall_standing,
        "here" if report.server_standing else "overall",
    )
    standing = (
        f"{format_ordinal(place)} of {player_count:,} {scope}" if player_count > 1 else f"First to finish {scope}"
    )
    streak_text = f" · 🔥 {report.streak} days in a row" if report.streak > 1 else ""
    text = join_lines(
        f"**{escape_name(badge.name)}** {verb_phrase} the daily deal, {format_long_date(day)}",
        f"{format_stars(stars)} {standing}{streak_text} · {pluralize(total_stars, 'star')} this week",
    )
    stats = (
        CaptionedStat(format_ordinal(place), f"of {player_count:,} {scope}" if player_count > 1 else "to finish"),
        CaptionedStat(str(report.streak), "Day streak"),
        CaptionedStat(str(total_stars), "Stars this week"),
    )
    scene = DailyShareScene(f"Daily deal · {format_long_date(day)}", headline, badge, stars, stats, week, day.weekday())
    alt_text = (
        f"{sanitize_display_name(badge.name)}'s stars this week: "
        f"{', '.join(f'{day_name} {day_stars}' for day_name, day_stars in week if day_stars)}."
    )
    return MessageContent(
        text,
        build_action_rows([build_play_daily_button("Play today's deal"), build_daily_compare_button(day)]),
        ImageAttachment(scene, alt_text, "daily"),
    )
