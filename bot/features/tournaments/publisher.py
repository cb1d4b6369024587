"""Publish a tournament's channel messages: its sign-up post, one ping, and the result."""

from collections.abc import Awaitable, Callable
from functools import partial
from zlib import crc32

import discord

from bot.delivery.channel_queue import ChannelJobPriority
from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors
from bot.delivery.retry import should_abandon_post
from bot.delivery.threads import retry_if_thread_archived
from bot.features.tournaments.contexts import load_tournament_context
from bot.features.tournaments.screens import signup_post as screens
from bot.services import Services
from bot.ui.content import MessageContent
from data.tournaments import posts, store
from data.tournaments.posts import ABANDONED_MESSAGE_ID, TournamentPostKind, TournamentPostState
from hearts.durations import DAY
from hearts.tournament.standings import compute_tournament_standings, is_tournament_result_counted
from hearts.tournament.state import Tournament, TournamentOutcome

OLD_SIGNUP_POST_AGE_SECONDS, OLD_SIGNUP_POST_EDIT_INTERVAL_SECONDS = 55 * 60, 20  # Discord limits edits after an hour.
TOO_MANY_OLD_EDITS_CODE = 30046
REFUSAL_TIMEOUT_SECONDS = DAY  # Measured from the tournament's end.


class TournamentPublisher:
    def __init__(self, services: Services) -> None:
        self._services = services
        # Ids of tournaments whose old sign-up post was edited within the interval.
        self._throttled_ids: set[int] = set()

    def enqueue_update(self, tournament: Tournament) -> None:
        """Enqueue a job that updates the tournament's messages when the channel's rate limit allows."""
        job = partial(self._send_next_request, tournament.id)
        self._services.outbox.enqueue_job(
            ("tournament", tournament.id), tournament.channel, job, ChannelJobPriority.TEXT
        )

    async def is_up_to_date(self, tournament: Tournament) -> bool:
        return await self._find_next_request(tournament) is None

    async def save_signup_post_state(self, tournament: Tournament, message_id: int, content: MessageContent) -> None:
        await self._save_post_state(
            tournament,
            TournamentPostKind.SIGNUP_POST,
            TournamentPostState(message_id, _compute_content_checksum(content)),
        )

    async def _send_next_request(self, tournament_id: int) -> bool:
        tournament, may_edit = (
            await store.load_tournament(self._services.db, tournament_id),
            tournament_id not in self._throttled_ids,
        )
        if not tournament or not (send_request := await self._find_next_request(tournament, may_edit)):
            return False
        try:
            await send_request()
        except DeliveryError as error:
            now = self._services.clock.now()
            if not should_abandon_post(error.kind, now > (tournament.ended_at or now) + REFUSAL_TIMEOUT_SECONDS):
                raise
            for kind in TournamentPostKind:
                await self._save_post_state(tournament, kind, TournamentPostState(ABANDONED_MESSAGE_ID))
        self.enqueue_update(tournament)
        return True

    async def _find_next_request(
        self, tournament: Tournament, may_edit: bool = True
    ) -> Callable[[], Awaitable[None]] | None:
        post_states, context = (
            await posts.fetch_tournament_post_states(self._services.db, tournament.id),
            await load_tournament_context(self._services, tournament),
        )
        signup_post_state, ping_state = (
            post_states[TournamentPostKind.SIGNUP_POST],
            post_states[TournamentPostKind.PING],
        )
        ping_user_ids = screens.list_ping_user_ids(context) if ping_state.message is None else ()
        if tournament.series and tournament.outcome == TournamentOutcome.TOO_FEW and not tournament.entrants:
            return (
                partial(self._delete_message, tournament, TournamentPostKind.SIGNUP_POST, signup_post_state.message)
                if signup_post_state.message
                else None
            )
        if signup_post_state.message is None and not tournament.over:
            # A challenge's sign-up post also serves as its ping, unless it is a command response, which notifies
            # nobody.
            ping_user_ids = ping_user_ids if tournament.is_challenge else ()
            return partial(
                self._post_message,
                tournament,
                TournamentPostKind.SIGNUP_POST,
                screens.build_signup_post(context),
                ping_user_ids,
                signup_post_state.shown,
            )
        if ping_user_ids:
            return partial(
                self._post_message,
                tournament,
                TournamentPostKind.PING,
                screens.build_tournament_ping_message(context),
                ping_user_ids,
            )
        if post_states[TournamentPostKind.RESULT].message is None and _should_post_tournament_result(tournament):
            return partial(
                self._post_message,
                tournament,
                TournamentPostKind.RESULT,
                screens.build_tournament_result_message(context),
            )
        if (
            may_edit
            and signup_post_state.message
            and signup_post_state.shown != _compute_content_checksum(content := screens.build_signup_post(context))
        ):
            return partial(self._edit_signup_post, tournament, signup_post_state.message, content)
        if ping_state.message and tournament.over:
            return partial(self._delete_message, tournament, TournamentPostKind.PING, ping_state.message)
        return None

    async def _post_message(
        self,
        tournament: Tournament,
        kind: TournamentPostKind,
        content: MessageContent,
        ping_user_ids: tuple[int, ...] = (),
        salt: int = 0,
    ) -> None:
        """Post `content` and save its state. `salt` makes the nonce unique when a lost sign-up post is sent again."""
        options = self._services.intermissions.build_mention_options(ping_user_ids, tournament.channel)
        nonce = f"{tournament.id:x}{kind[0]}{salt:x}"
        message_id = await self._services.outbox.post_message(tournament.channel, content, nonce, **options)
        if ping_user_ids and kind == TournamentPostKind.SIGNUP_POST:
            await self._save_post_state(tournament, TournamentPostKind.PING, TournamentPostState(ABANDONED_MESSAGE_ID))
        await self._save_post_state(
            tournament, kind, TournamentPostState(message_id, _compute_content_checksum(content))
        )

    async def _edit_signup_post(self, tournament: Tournament, message_id: int, content: MessageContent) -> None:
        services, now = self._services, self._services.clock.now()
        if now > discord.utils.snowflake_time(message_id).timestamp() + OLD_SIGNUP_POST_AGE_SECONDS:
            self._throttled_ids.add(tournament.id)
            services.clock.call_at(now + OLD_SIGNUP_POST_EDIT_INTERVAL_SECONDS, partial(self._end_throttle, tournament))
        edit = partial(services.sender.edit_message, self._get_message(tournament, message_id).edit, content)
        try:
            await retry_if_thread_archived(services.client, tournament.channel, edit)
        except DeliveryError as error:
            if error.kind != DeliveryErrorKind.MESSAGE_LOST or error.code == TOO_MANY_OLD_EDITS_CODE:
                raise
            # The next `salt`.
            await self._save_post_state(
                tournament, TournamentPostKind.SIGNUP_POST, TournamentPostState(shown=crc32(b"%d" % message_id))
            )
        else:
            await self.save_signup_post_state(tournament, message_id, content)

    def _end_throttle(self, tournament: Tournament) -> None:
        self._throttled_ids.discard(tournament.id)
        self.enqueue_update(tournament)

    async def _delete_message(self, tournament: Tournament, kind: TournamentPostKind, message_id: int) -> None:
        try:
            async with translate_discord_errors():
                await self._get_message(tournament, message_id).delete()
        except DeliveryError as error:
            if error.kind == DeliveryErrorKind.TRANSIENT:
                raise
        await self._save_post_state(tournament, kind, TournamentPostState(ABANDONED_MESSAGE_ID))

    async def _save_post_state(
        self, tournament: Tournament, kind: TournamentPostKind, post_state: TournamentPostState
    ) -> None:
        await posts.save_tournament_post_state(self._services.db, tournament.id, kind, post_state)

    def _get_message(self, tournament: Tournament, message_id: int) -> discord.PartialMessage:
        return self._services.client.get_partial_messageable(tournament.channel).get_partial_message(message_id)


def _should_post_tournament_result(tournament: Tournament) -> bool:
    """Return whether there is a result to post. A challenge that the opponent never played has none."""
    return (
        tournament.has_result
        and (is_tournament_result_counted(tournament) or not tournament.is_challenge)
        and bool(compute_tournament_standings(tournament))
    )


def _compute_content_checksum(content: MessageContent) -> int:
    labels = [control[:2] for row in content.rows for control in row]
    return crc32(f"{content.text}{[(label, str(tap)) for label, tap in labels]}".encode())
