"""Moderator screens for the daily results post and the leaderboards."""

from collections.abc import Sequence
from datetime import date

from bot.ui.content import (
    MAX_SELECT_CHOICES,
    Button,
    ButtonStyle,
    MemberSelect,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import escape_name, format_subtext, join_with_and, pluralize, sanitize_display_name
from bot.ui.names import build_display_names, format_display_name
from bot.ui.score_formatting import format_long_date, format_stars
from data.daily_posts import DailyPostState
from data.moderation import MemberModerationState
from data.people import Person
from hearts.daily.scoring import DailyResult


def build_moderation_page(
    daily_post: DailyPostState | None, problem: str, channel_id: int, moderated_people: Sequence[Person]
) -> MessageContent:
    post_status = f"are posted in <#{daily_post.channel}>" if daily_post else "aren't posted"
    names = build_display_names(moderated_people)
    text = join_lines(
        "**Daily results and boards**",
        f"Yesterday's results {post_status}.",
        f"⚠️ They can't be posted: {problem}." if problem else "",
        "⚠️ Discord refused the last post. Check that I can view that channel and send messages in it."
        if daily_post and daily_post.is_refused and not problem
        else "",
        format_subtext("They go up once the day has closed, if anyone here played."),
        f"Off the boards, wholly or in part: {join_with_and(map(escape_name, names.values()))}."
        if moderated_people
        else "",
    )
    choices = tuple(
        SelectChoice(sanitize_display_name(name), f"member/{person_id}") for person_id, name in names.items()
    )
    buttons = build_action_rows(
        [
            Button("Post results here", _build_moderation_custom_id("post"))
            if not daily_post or daily_post.channel != channel_id
            else None,
            Button("Stop posting", _build_moderation_custom_id("stop")) if daily_post else None,
        ],
        [MemberSelect("Take a member or a result off the boards", _build_moderation_custom_id("pick"), 1)],
        [SelectMenu("Put something back", _build_moderation_custom_id("member"), choices) if choices else None],
        [Button("Back", CustomId(ComponentAction.ADMIN))],
    )
    return MessageContent(text, buttons)


def build_member_moderation_page(
    person: Person,
    membership: MemberModerationState,
    results: Sequence[DailyResult],
    has_left: bool,
    unplayed_days: Sequence[date],
    is_viewer: bool,
) -> MessageContent:
    """Return the page that moderates `person`. It hides the stars for the moderator's `unplayed_days`."""
    is_locked = is_viewer and membership.is_hidden_by_other
    excluded_results = [result for result in reversed(results) if result.day in membership.removed_days]
    counted_results = [result for result in reversed(results) if result.day not in membership.removed_days]
    text = join_lines(
        f"**{escape_name(format_display_name(person))}** is {'off' if membership.is_hidden or has_left else 'on'} "
        "this server's boards.",
        "They have left the server." if has_left else "",
        f"{pluralize(len(results), 'daily result')}, of which {len(excluded_results) or 'none'} taken off.",
        "Only another moderator can put you back."
        if is_locked
        else format_subtext("This changes only this server's boards, and never improves your own place."),
        format_subtext(
            "A moderator with season points can't take others out of that season." if membership.is_hidden else ""
        ),
    )

    def format_label(result: DailyResult) -> str:
        return format_long_date(result.day) + ("" if result.day in unplayed_days else f" {format_stars(result.stars)}")

    def build_result_select(prompt: str, action: str, candidates: Sequence[DailyResult]) -> SelectMenu | None:
        choices = tuple(
            SelectChoice(format_label(result), f"{action}/{person.id}/{result.day}")
            for result in candidates[:MAX_SELECT_CHOICES]
        )
        return SelectMenu(prompt, _build_moderation_custom_id(action), choices) if choices else None

    if membership.is_hidden:
        visibility_button = Button(
            "Put back on the boards", _build_moderation_custom_id(f"show/{person.id}"), ButtonStyle.SUCCESS
        )
    else:
        visibility_button = Button(
            "Take off all boards", _build_moderation_custom_id(f"hide/{person.id}"), ButtonStyle.DANGER
        )
    buttons = build_action_rows(
        [build_result_select("Take a result off", "strike", counted_results)],
        [build_result_select("Put a result back", "restore", excluded_results)],
        [None if is_locked else visibility_button, Button("Back", _build_moderation_custom_id(""))],
    )
    return MessageContent(text, buttons)


def _build_moderation_custom_id(argument: str) -> CustomId:
    return CustomId(ComponentAction.MODERATE, argument=argument)
