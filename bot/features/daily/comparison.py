"""Pages that compare a day's scores and plays in a server, for people who have finished that deal."""

from datetime import date

from bot.displays.screens import PageContext
from bot.features.daily.results import MEMBERSHIP_MAX_AGE_SECONDS
from bot.features.daily.screens import (
    SCORES_ACTION,
    SIDE_BY_SIDE_ACTION,
    build_daily_archive_button,
    build_play_daily_button,
)
from bot.interactions.response import ActionableError
from bot.ui.content import Button, ButtonStyle, MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.context import build_card_style, sort_cards_for_display
from bot.ui.controls import build_pagination_buttons
from bot.ui.custom_ids import ComponentAction, CustomId, UnknownButtonError, parse_date_argument, parse_integer_argument
from bot.ui.duplicate_comparison import (
    build_comparison_step_buttons,
    build_duplicate_comparison_image,
    build_duplicate_scores_image,
    format_duplicate_comparison,
    format_duplicate_scores_line,
)
from bot.ui.formatting import format_subtext, pluralize, sanitize_display_name
from bot.ui.names import disambiguate_names
from bot.ui.overflow import build_overflow_select
from bot.ui.score_formatting import format_long_date
from data import archive, attempts, days, finishers
from hearts.daily.deal import DailyDeal
from hearts.daily.scoring import compute_daily_score
from hearts.errors import Refusal
from hearts.hand import Hand
from hearts.record import PersonId
from hearts.table.view import require_finished_hand_record
from render.scenes import PlayerBadge
from render.text import format_number
from render.tournaments import DealScoreRow, DealScoresScene, PlayedHand

EXPERT_ID = 0  # A sentinel person id.
_EXPERT_BADGE = PlayerBadge("Expert (par)", is_computer=True)


async def load_daily_comparison_page(page_context: PageContext, detail: str) -> MessageContent:
    action, _, rest = detail.partition("/")
    day_text, *number_texts = rest.split("/")
    day, numbers = parse_date_argument(day_text), [parse_integer_argument(number_text) for number_text in number_texts]
    if not (deal := await days.find_daily_deal(page_context.services.db, day)):
        raise Refusal("There was no daily deal that day.")
    own_hand = await _require_finished_daily_hand(page_context, day)
    if action == SCORES_ACTION and len(numbers) <= 1:
        return await _load_daily_scores_page(page_context, deal, own_hand, *numbers)
    if action == SIDE_BY_SIDE_ACTION and len(numbers) == 2:
        return await _load_side_by_side_page(page_context, deal, own_hand, *numbers)
    raise UnknownButtonError


async def _require_finished_daily_hand(page_context: PageContext, day: date) -> Hand:
    """Return the viewer's finished hand for `day`, or raise `ActionableError` if there is none.

    This is the only access check for the comparison pages.
    """
    services, person_id = page_context.services, page_context.person.id
    current_table = page_context.display.table if page_context.display else None
    attempt = await attempts.find_daily_attempt(services.db, person_id, day)
    match_ids = [
        current_table.id
        if current_table and (current_table.day, current_table.host) == (str(day), person_id)
        else None,
        attempt.match if attempt else None,
        await archive.find_latest_archive_match(services.db, person_id, day),
    ]
    for table in await services.tables.load_tables(filter(None, match_ids)):
        if table.board.over:
            return require_finished_hand_record(table, 0).hand
    calendar, _ = await services.calendar.refresh_calendar()
    archive_button = Button(
        f"Play {format_long_date(day)}", CustomId(ComponentAction.ARCHIVE, argument=f"play/{day}"), ButtonStyle.SUCCESS
    )
    button = archive_button if calendar.has_closed(day, services.clock.now()) else build_play_daily_button()
    raise ActionableError(
        MessageContent(
            "Everyone's scores and plays show once you have finished that deal yourself.", build_action_rows([button])
        )
    )


async def _load_daily_scores_page(
    page_context: PageContext, deal: DailyDeal, own_hand: Hand, page_index: int = 0
) -> MessageContent:
    """Return page `page_index` of the server's scores. Every page includes the viewer and Expert."""
    services, server, person = page_context.services, page_context.channel_ref.server, page_context.person
    if server:
        await services.membership.refresh_members(server, max_age_seconds=MEMBERSHIP_MAX_AGE_SECONDS)
    page = await finishers.fetch_other_daily_finishers(services.db, server, deal.day, person.id, page_index)
    for finisher in page.items:
        services.user_cache.prefetch_avatar(finisher.person)
    scores = {
        person.id: compute_daily_score(own_hand.board, deal.seat),
        EXPERT_ID: deal.par,
        **{finisher.person.id: finisher.score for finisher in page.items},
    }
    get_badge = await services.user_cache.create_badge_builder(server)
    badges = disambiguate_names(
        [get_badge(person), _EXPERT_BADGE, *(get_badge(finisher.person) for finisher in page.items)]
    )
    entries = {
        person_id: DealScoreRow(badge, scores[person_id], person_id == person.id)
        for person_id, badge in zip(scores, badges, strict=True)
    }
    ranked_ids = sorted(entries, key=scores.__getitem__)
    ranked_scores, title = (
        tuple(entries[person_id] for person_id in ranked_ids),
        f"Daily deal · {format_long_date(deal.day)}",
    )
    if page.total_count:
        footer = f"{pluralize(page.total_count, 'other')} in this server"
        footer += f" · page {page.page_index + 1} of {page.page_count}" if page.page_count > 1 else ""
    else:
        footer = "Nobody else here has finished it" if server else "A server shows its players here too"
    text = join_lines(
        f"**{format_long_date(deal.day)}: everyone's score**",
        format_duplicate_scores_line(ranked_scores),
        format_subtext(f"{footer}."),
    )
    choices = tuple(
        SelectChoice(
            sanitize_display_name(entries[person_id].badge.name),
            f"{SIDE_BY_SIDE_ACTION}/{deal.day}/{person_id}/0",
            f"Scored {format_number(scores[person_id])}",
        )
        for person_id in ranked_ids
        if person_id != person.id
    )
    buttons = build_action_rows(
        [
            SelectMenu(
                "Step through somebody's play", CustomId(ComponentAction.DAILY, argument=SIDE_BY_SIDE_ACTION), choices
            )
        ],
        build_pagination_buttons(
            page.page_index,
            page.page_count,
            lambda target_index: CustomId(ComponentAction.DAILY, argument=f"{SCORES_ACTION}/{deal.day}/{target_index}"),
        ),
    )
    cards = sort_cards_for_display(deal.cards[deal.seat], person.preferences)
    return MessageContent(
        text,
        buttons,
        build_duplicate_scores_image(
            DealScoresScene(title, "", cards, ranked_scores, footer, build_card_style(person.preferences))
        ),
    )


async def _load_side_by_side_page(
    page_context: PageContext, deal: DailyDeal, own_hand: Hand, other_id: PersonId, step: int
) -> MessageContent:
    services, person = page_context.services, page_context.person
    if other_id == EXPERT_ID:
        badge, other_hand = _EXPERT_BADGE, deal.replay_expert_actions()
    elif other := await finishers.find_other_daily_finisher(
        services.db, page_context.channel_ref.server, deal.day, person.id, other_id
    ):
        badge, other_hand = (
            services.user_cache.build_badge(other.person),
            require_finished_hand_record(await services.tables.load_table(other.match), 0).hand,
        )
    else:
        raise Refusal("That person has no result for this deal on this server's boards.")
    own_badge, badge = disambiguate_names([services.user_cache.build_badge(person), badge])
    played_hands = (
        PlayedHand(own_badge, own_hand.view(deal.seat), compute_daily_score(own_hand.board, deal.seat), is_viewer=True),
        PlayedHand(badge, other_hand.view(deal.seat), compute_daily_score(other_hand.board, deal.seat)),
    )
    step, title = min(step, len(own_hand.board.tricks)), format_long_date(deal.day)
    scores_button = Button("All scores", CustomId(ComponentAction.DAILY, argument=f"{SCORES_ACTION}/{deal.day}"))
    buttons = build_action_rows(
        build_comparison_step_buttons(
            played_hands,
            step,
            lambda target_step: CustomId(
                ComponentAction.DAILY, argument=f"{SIDE_BY_SIDE_ACTION}/{deal.day}/{other_id}/{target_step}"
            ),
        ),
        [build_overflow_select("All scores, and past deals", [scores_button, build_daily_archive_button()])],
    )
    image = build_duplicate_comparison_image(title, played_hands, step, person.preferences)
    return MessageContent(
        format_duplicate_comparison(title, played_hands, step), buttons, image, person.preferences.four_colours
    )
