"""`/hearts-admin` handlers that configure the daily post and hide results or members from leaderboards."""

from bot.delivery.permissions import list_missing_text_permissions
from bot.features.admin.screens.moderation import build_member_moderation_page, build_moderation_page
from bot.features.daily import fetch_playable_daily_dates
from bot.interactions.job_channels import describe_posting_problem
from bot.interactions.limits import require_moderator
from bot.interactions.request import InteractionRequest
from bot.ui.content import MAX_SELECT_CHOICES
from bot.ui.custom_ids import UnknownButtonError, parse_date_argument, parse_integer_argument
from bot.ui.formatting import escape_name, join_with_and, normalize_display_name
from data import daily_posts, members, moderation, people, standings
from hearts.errors import Refusal
from hearts.record import PersonId


async def handle_moderation(request: InteractionRequest) -> None:
    server_id, db = require_moderator(request), request.services.db
    if request.custom_id.argument == "pick":
        await _show_member_moderation_page(request, server_id, await _resolve_selected_member(request, server_id))
        return
    match request.choice.split("/"):
        case [""]:
            pass
        case ["post"]:
            if missing_permissions := list_missing_text_permissions(request.interaction):
                raise Refusal(f"I can't post here without the {join_with_and(missing_permissions)} permission.")
            await daily_posts.set_daily_post_channel(db, server_id, request.channel_ref.channel)
        case ["stop"]:
            await daily_posts.set_daily_post_channel(db, server_id, None)
        case [action, raw_person_id, *day_parts]:
            await _moderate_member(
                request, server_id, action, parse_integer_argument(raw_person_id), "".join(day_parts)
            )
            return
        case _:
            raise UnknownButtonError
    if moderated_ids := await moderation.fetch_moderated_people(db, server_id, MAX_SELECT_CHOICES):
        await request.services.membership.refresh_members(server_id, moderated_ids)
    moderated_people = await people.fetch_people(db, moderated_ids, server_id)
    daily_post = await daily_posts.find_daily_post_state(db, server_id)
    problem = describe_posting_problem(request.services, server_id, daily_post.channel) if daily_post else ""
    await request.response.send_reply(
        build_moderation_page(daily_post, problem, request.channel_ref.channel, list(moderated_people.values()))
    )


async def _resolve_selected_member(request: InteractionRequest, server_id: int) -> PersonId:
    for user in request.selected_members:
        person = await request.services.user_cache.find_person(user.id)
        if person and await moderation.find_member_moderation_state(request.services.db, server_id, person.id):
            return (await request.services.user_cache.upsert_user(user)).id
        name = escape_name(normalize_display_name(user.display_name) or user.name)
        raise Refusal(f"{name} hasn't played in this server, so isn't on its boards.")
    raise UnknownButtonError


async def _moderate_member(
    request: InteractionRequest, server_id: int, action: str, person_id: PersonId, raw_day: str
) -> None:
    db = request.services.db
    if await moderation.find_member_moderation_state(db, server_id, person_id):
        if action in ("hide", "show"):
            await moderation.set_member_hidden(db, server_id, person_id, action == "hide", request.person.id)
        elif action in ("strike", "restore"):
            await moderation.set_daily_result_removed(
                db, server_id, person_id, parse_date_argument(raw_day), action == "strike", request.person.id
            )
    await _show_member_moderation_page(request, server_id, person_id)


async def _show_member_moderation_page(request: InteractionRequest, server_id: int, person_id: PersonId) -> None:
    db = request.services.db
    membership = await moderation.find_member_moderation_state(db, server_id, person_id)
    if membership is None:
        raise Refusal("That person has no results in this server any more.")
    member, has_left = (
        await people.fetch_person(db, person_id, server_id),
        await members.has_left_server(db, server_id, person_id),
    )
    results, unplayed_days = (
        await standings.fetch_daily_results(db, person_id),
        await fetch_playable_daily_dates(request.services, request.person.id),
    )
    await request.response.send_reply(
        build_member_moderation_page(
            member, membership, results, has_left, unplayed_days, is_viewer=person_id == request.person.id
        )
    )
