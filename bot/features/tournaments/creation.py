"""Create a tournament or a challenge from the slash command, a profile or a rematch button."""

from dataclasses import replace
from functools import partial

import discord

from bot.delivery.errors import DeliveryError, try_discord_request
from bot.delivery.permissions import list_missing_text_permissions
from bot.features.tournaments.contexts import load_tournament_context
from bot.features.tournaments.screens.signup_post import build_signup_post
from bot.features.tournaments.service import TournamentService
from bot.interactions import limits
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.request import InteractionRequest
from bot.ui.content import MessageContent
from bot.ui.error_hints import ServerRequiredError
from bot.ui.formatting import join_with_and
from bot.ui.options import CommandParameter
from data import moderation, servers
from data.tournaments import store
from hearts.durations import DAY, HOUR
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.tournament import entries
from hearts.tournament import limits as tournament_limits
from hearts.tournament.creation import DEAL_COUNTS, TournamentConfig, create_tournament
from hearts.tournament.state import Tournament, TournamentFormat

_FORMAT_LABELS = {
    TournamentFormat.ANYTIME: "In your own time",
    TournamentFormat.LIVE: "Live",
    TournamentFormat.MATCHES: "Matches",
}
_CLOSE_TIME_CHOICES = {
    "1h": ("In an hour", HOUR),
    "1d": ("In a day", DAY),
    "3d": ("In 3 days", 3 * DAY),
    "1w": ("In a week", 7 * DAY),
}
_START_TIME_CHOICES = {"15m": ("In 15 minutes", HOUR // 4), "1h": ("In an hour", HOUR), "1d": ("In a day", DAY)}
_PARAMETERS = (
    CommandParameter(
        "format",
        "The same deals in your own time (the default) or live, or an evening of ordinary matches",
        str,
        [(label, str(format)) for format, label in _FORMAT_LABELS.items()],
    ),
    CommandParameter(
        "deals",
        "How many deals everyone plays (8 unless given)",
        int,
        [(str(deal_count), deal_count) for deal_count in DEAL_COUNTS],
    ),
    CommandParameter(
        "closes",
        "In your own time: when it closes (in a day, or 3 days for a challenge)",
        str,
        [(label, key) for key, (label, _) in _CLOSE_TIME_CHOICES.items()],
    ),
    CommandParameter(
        "starts",
        "Live formats: when it starts, if not when you tap Start",
        str,
        [(label, key) for key, (label, _) in _START_TIME_CHOICES.items()],
    ),
    CommandParameter("against", "Make it a challenge to this friend", discord.User),
    CommandParameter("name", "What to call it", str),
)


def build_tournament_command(tournament_service: TournamentService) -> SlashCommandSpec:
    description = "Hold a tournament, or challenge a friend: the same cards for everyone"
    handler = partial(_handle_tournament_command, tournament_service)
    return SlashCommandSpec(
        "hearts-tournament", description, handler, _PARAMETERS, is_server_only=True, is_self_acknowledging=True
    )


async def create_challenge(
    tournament_service: TournamentService, request: InteractionRequest, opponent_id: PersonId
) -> Tournament:
    """Create a challenge to `opponent_id` from their profile. A repeated tap returns the existing challenge."""
    server_id, person_id = await _require_can_host_tournament(request), request.person.id
    if not await moderation.find_member_moderation_state(request.services.db, server_id, opponent_id):
        raise Refusal("That person has no results in this server any more.")
    await request.locks.acquire_lock(("challenge", *sorted((person_id, opponent_id))))
    return await _fetch_or_create_challenge(
        tournament_service, request, server_id, TournamentConfig(opponent=opponent_id)
    )


async def create_challenge_rematch(
    tournament_service: TournamentService, request: InteractionRequest, previous: Tournament
) -> Tournament:
    """Create a rematch of the finished challenge `previous`. Both players' taps return the same new challenge."""
    person_id = request.person.id
    if not (previous.is_challenge and previous.over):
        raise Refusal("Only a challenge that is over has a rematch.")
    if person_id not in previous.people:
        raise Refusal("This challenge was between two other people. Type /hearts-tournament to make your own.")
    server_id, [opponent_id] = (
        await _require_can_host_tournament(request),
        [person for person in previous.people if person != person_id],
    )
    if not (await request.services.user_cache.fetch_person(opponent_id)).discord_id:
        raise Refusal("Your opponent has deleted their data. Type /hearts-tournament to challenge them afresh.")
    await request.locks.acquire_lock(("challenge", *sorted(previous.people)))
    duration_seconds = round((previous.closes_at or 0) - previous.opened_at)
    return await _fetch_or_create_challenge(
        tournament_service,
        request,
        server_id,
        TournamentConfig(opponent=opponent_id, deals=previous.deals, closes_in_seconds=duration_seconds),
    )


async def record_moderator(
    tournament_service: TournamentService, request: InteractionRequest, tournament: Tournament
) -> None:
    """Add the user to the `moderators` of a live `tournament`, if they are a moderator of its server."""
    is_moderator = request.channel_ref.server == tournament.server and limits.is_moderator(request)
    if is_moderator and tournament.format.has_rounds and request.person.id not in tournament.moderators:
        await tournament_service.apply_transition(
            tournament.id, partial(entries.record_moderator, person=request.person.id)
        )


async def _fetch_or_create_challenge(
    tournament_service: TournamentService, request: InteractionRequest, server_id: int, config: TournamentConfig
) -> Tournament:
    person_id = request.person.id
    for existing in await store.fetch_recent_tournaments(request.services.db, server_id, request.now):
        if not existing.over and {existing.host, existing.opponent} == {person_id, config.opponent}:
            return await tournament_service.fetch_tournament(existing.id)
    return await tournament_service.create_tournament(config, server_id, request.channel_ref.channel, person_id)


async def _handle_tournament_command(tournament_service: TournamentService, request: InteractionRequest) -> None:
    """Handle `/hearts-tournament`. The reply is public, so all validation runs before the acknowledgement."""
    services, opponent_user = request.services, request.options.get("against")
    server_id, config = await _require_can_host_tournament(request), _parse_tournament_config(request)
    await _require_can_create_tournament(request, config, server_id, opponent_user)
    await request.response.acknowledge(public=True)
    await request.identify_user()
    config = replace(
        config, opponent=(await services.user_cache.upsert_user(opponent_user)).id if opponent_user else None
    )
    message_id = await _reserve_signup_post(request)
    try:
        tournament = await tournament_service.create_tournament(
            config, server_id, request.channel_ref.channel, request.person.id, message_id
        )
    except Exception:
        await try_discord_request(request.interaction.delete_original_response)
        raise
    if message_id:
        try:
            content = build_signup_post(await load_tournament_context(services, tournament))
            await services.sender.edit_original_response(request.interaction, content)
            await tournament_service.publisher.save_signup_post_state(tournament, message_id, content)
        except DeliveryError:
            pass  # The sign-up post is stored as stale, so the publisher will edit it with the bot token.
        finally:
            tournament_service.schedule_update(tournament.id)
    await record_moderator(tournament_service, request, tournament)


async def _reserve_signup_post(request: InteractionRequest) -> int | None:
    """Post a placeholder response and return its message id, or None if it cannot be the sign-up post.

    The tournament is saved with this id, so that a crash cannot leave it with two sign-up posts or with none.
    """
    if not request.response.is_public:  # The bot responded too late for a public reply.
        await request.response.send_notice("Shuffling… Its card will be posted in this channel.")
        return None
    if not request.response.claim_original_response():
        return None
    try:
        return (
            await request.services.sender.edit_original_response(request.interaction, MessageContent("Shuffling…"))
        ).id
    except DeliveryError:
        return None


def _parse_tournament_config(request: InteractionRequest) -> TournamentConfig:
    options = request.options
    return TournamentConfig(
        format=TournamentFormat(options.get("format", TournamentFormat.ANYTIME)),
        name=options.get("name", ""),
        deals=options.get("deals"),
        closes_in_seconds=_CLOSE_TIME_CHOICES[options["closes"]][1] if "closes" in options else None,
        starts_in_seconds=_START_TIME_CHOICES[options["starts"]][1] if "starts" in options else None,
    )


async def _require_can_create_tournament(
    request: InteractionRequest,
    config: TournamentConfig,
    server_id: int,
    opponent_user: discord.User | discord.Member | None,
) -> None:
    """Raise `Refusal` if the tournament cannot be created, using a dry run that saves nothing.

    A user who has no person record is identified by their Discord id, negated so that it matches no person id.
    """
    if opponent_user and opponent_user.bot:
        raise Refusal("A bot can't be challenged. To play the computers, type /hearts.")
    if opponent_user and not isinstance(opponent_user, discord.Member):
        raise Refusal("You can challenge only a member of this server.")

    async def resolve_person_id(user: discord.User | discord.Member) -> PersonId:
        person = await request.services.user_cache.find_person(user.id)
        return person.id if person else -user.id

    config = replace(config, opponent=await resolve_person_id(opponent_user) if opponent_user else None)
    candidate = create_tournament(
        config, server_id, request.channel_ref.channel, await resolve_person_id(request.interaction.user), request.now
    )
    tournament_limits.require_within_tournament_limits(
        candidate,
        await store.fetch_recent_tournaments(
            request.services.db, server_id, request.now - tournament_limits.RATE_WINDOW_SECONDS
        ),
    )


async def _require_can_host_tournament(request: InteractionRequest) -> int:
    """Return the server id, or raise `Refusal` if the user may not host a tournament in this channel."""
    server_id = request.channel_ref.server
    if server_id is None:
        raise ServerRequiredError("Tournaments and challenges are held in a server.")
    await limits.require_allowed_channel(request)
    is_restricted = (
        await servers.fetch_server_settings(request.services.db, server_id)
    ).only_moderators_hold_tournaments
    if is_restricted and not limits.is_moderator(request):
        raise Refusal("In this server, only moderators can hold a tournament or a challenge.")
    if missing_permissions := list_missing_text_permissions(request.interaction):
        raise Refusal(
            f"I need {join_with_and(missing_permissions)} in this channel, to keep a tournament's card up to date."
        )
    return server_id
