"""The tournament service: creates tournaments, serializes their state changes and runs their scheduled tasks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.displays.registry import DisplayRegistry
from bot.features.tournaments.access import (
    RELOCATION_SECONDS,
    ChannelAccess,
    fetch_channel_access,
    pause_if_channel_locked,
)
from bot.features.tournaments.panel_transfer import TournamentPanelTransfer
from bot.features.tournaments.publisher import TournamentPublisher
from bot.features.tournaments.reference_play import ReferencePlayService
from bot.runtime.scheduler import DeadlineScheduler
from bot.services import Services
from bot.tables.errors import MatchUnavailableError
from bot.tables.listener import TableListener
from data import lost_deals, matches, servers
from data.database import StorageError, Transaction
from data.tournaments import deals as stored_deals
from data.tournaments import participation, posts, store, table_records
from hearts.errors import Refusal
from hearts.options import PlaySpeed, TableOptions
from hearts.record import PersonId
from hearts.table.state import Table
from hearts.tournament import creation, deals, limits, recovery, tables
from hearts.tournament.creation import TournamentConfig
from hearts.tournament.schedule import (
    compensate_tournament_downtime,
    get_next_tournament_task,
    perform_due_tournament_tasks,
)
from hearts.tournament.state import Tournament, TournamentOutcome

MAX_PER_SWEEP = 50  # Limits only the tournaments with no known change.

type TournamentTransition = Callable[[Tournament, float], Tournament]


class _MissingParsError(Exception):
    """The transition would finish the tournament before par is stored for all its deals."""


class TournamentService(TableListener):
    def __init__(self, services: Services, displays: DisplayRegistry) -> None:
        self._services = services
        self.reference_play, self.panel_transfer, self.publisher = (
            ReferencePlayService(services),
            TournamentPanelTransfer(services, displays),
            TournamentPublisher(services),
        )
        self._scheduler = DeadlineScheduler(
            "Tournament", services.clock, services.workers.spawn_task, self._advance_tournament
        )
        services.game_clock.resume_listeners.append(self._scheduler.wake_all_keys)
        self._finalizing_ids: set[int] = set()
        self._computing_par_ids: set[int] = set()
        self._sweep_order: list[int] = []  # Active tournaments, least recently swept first.

    async def fetch_tournament(self, tournament_id: int) -> Tournament:
        return _require_tournament(await store.load_tournament(self._services.db, tournament_id))

    async def create_tournament(
        self,
        config: TournamentConfig,
        server_id: int,
        channel_id: int,
        host_id: PersonId | None,
        signup_post_id: int | None = None,
    ) -> Tournament:
        """Save a new tournament and schedule an update, which sends its sign-up post.

        If `signup_post_id` is given, that message becomes the sign-up post, and the caller must call `schedule_update`.
        """
        async with self._services.db.transaction() as tx:
            tournament = await self.insert_tournament(tx, config, server_id, channel_id, host_id)
            if signup_post_id:
                posts.insert_signup_post(tx, tournament.id, signup_post_id)
        if not signup_post_id:
            self.schedule_update(tournament.id)
        return tournament

    async def insert_tournament(
        self, tx: Transaction, config: TournamentConfig, server_id: int, channel_id: int, host_id: PersonId | None
    ) -> Tournament:
        """Insert a new tournament within `tx`. Call `schedule_update` after the transaction commits."""
        services, now = self._services, self._services.clock.now()
        unsaved = replace(
            creation.create_tournament(config, server_id, channel_id, host_id, now),
            downtime_seconds=services.game_clock.get_downtime(server_id),
        )
        if not unsaved.format.is_duplicate:
            unsaved = replace(
                unsaved,
                match_options=TableOptions().apply_house_rules(
                    (await servers.fetch_server_settings(services.db, server_id)).house_rules
                ),
            )
        limits.require_within_tournament_limits(
            unsaved, await store.fetch_recent_tournaments(tx, server_id, now - limits.RATE_WINDOW_SECONDS)
        )
        tournament = await store.insert_tournament(tx, unsaved)
        stored_deals.insert_tournament_deals(
            tx, tournament.id, deals.generate_tournament_deals(tournament.deals, services.rng)
        )
        return tournament

    async def apply_transition(
        self, tournament_id: int, transition: TournamentTransition, speed: PlaySpeed = PlaySpeed.BRISK
    ) -> Tournament:
        """Apply `transition`, and save the result with any tables that it creates.

        If `Refusal` or `StorageError` is raised, nothing has changed.
        """
        after = await self._commit_with_pars(tournament_id, transition, speed)
        self.schedule_update(tournament_id)
        return after

    async def mark_par_hands_seen(self, tournament: Tournament, person_id: PersonId) -> None:
        """Record that `person_id` has opened `tournament`, whose pages show the deals that a restore finished."""
        if not (tournament.over or tournament.format.has_rounds) and (table := tournament.find_latest_table(person_id)):
            with suppress(MatchUnavailableError):
                await self._services.tables.apply_event(table.match, recovery.mark_par_hands_seen)

    def schedule_update(self, tournament_id: int) -> None:
        """Schedule a run of the tournament's due tasks, followed by an update of its tables and messages."""
        self._scheduler.wake_key(tournament_id)

    async def sweep_tournaments(self) -> None:
        """Schedule an update for each new active tournament, and up to `MAX_PER_SWEEP` others in round-robin order."""
        active_ids = set(await store.fetch_active_tournament_ids(self._services.db))
        known_ids = [tournament_id for tournament_id in self._sweep_order if tournament_id in active_ids]
        batch = [*sorted(active_ids.difference(known_ids)), *known_ids[:MAX_PER_SWEEP]]
        self._sweep_order = known_ids[MAX_PER_SWEEP:] + batch
        for tournament_id in batch:
            self.schedule_update(tournament_id)

    async def on_table_changed(self, before: Table, after: Table) -> None:
        if after.tournament and (
            table_records.has_table_progress_changed(before, after)
            or after.is_explicitly_paused != before.is_explicitly_paused
        ):
            self.schedule_update(after.tournament.id)

    async def close(self) -> None:
        self._scheduler.close()

    async def _commit_with_pars(
        self, tournament_id: int, transition: TournamentTransition, speed: PlaySpeed = PlaySpeed.BRISK
    ) -> Tournament:
        try:
            return await self._commit_transition(tournament_id, transition, speed)
        except _MissingParsError:
            await self.reference_play.compute_pars(tournament_id, max(creation.DEAL_COUNTS))
            return await self._commit_transition(tournament_id, transition, speed)

    async def _commit_transition(
        self, tournament_id: int, transition: TournamentTransition, speed: PlaySpeed
    ) -> Tournament:
        """Load, transition and save the tournament in one transaction, because its tables also write to it."""
        services = self._services
        async with services.db.transaction() as tx:
            before, now = _require_tournament(await store.load_tournament(tx, tournament_id)), services.clock.now()
            after = perform_due_tournament_tasks(
                compensate_tournament_downtime(before, services.game_clock.get_downtime(before.server), now),
                now,
                services.rng,
            )
            after = perform_due_tournament_tasks(transition(after, now), now, services.rng)
            if after.has_result and len(after.pars) < after.deals:
                raise _MissingParsError
            for person_id in set(after.people) - set(before.people):
                await participation.require_first_tournament_entry(tx, tournament_id, person_id)
            if after != before:
                store.write_tournament(tx, before, after)
            return await self._create_pending_tables(tx, after, speed)

    async def _create_pending_tables(self, tx: Transaction, tournament: Tournament, speed: PlaySpeed) -> Tournament:
        services, created_tables = (
            self._services,
            [tournament_table for tournament_table in tournament.tables if tournament_table.match],
        )
        pending_tables = tournament.tables[len(created_tables) :]
        cards = await stored_deals.fetch_tournament_deals(tx, tournament.id) if pending_tables else ()
        for tournament_table in pending_tables:
            table = tables.create_tournament_table(
                tournament, tournament_table, cards, services.clock.now(), services.rng, speed
            )
            table = await lost_deals.apply_recovered_entrant_progress(tx, services.tables.prepare_new_table(table))
            created_tables.append(tables.summarize_tournament_table(await matches.insert_match(tx, table)))
        return replace(tournament, tables=tuple(created_tables))

    async def _advance_tournament(self, tournament_id: int) -> None:
        tournament = await store.load_tournament(self._services.db, tournament_id)
        if tournament and self._services.game_clock.is_running_in_server(tournament.server):
            await self._propagate_state(await self._run_due_tasks(tournament), had_begun=tournament.has_started)
        elif tournament:  # The game clock is paused for its server, and no message could be delivered.
            self._scheduler.schedule_retry(tournament_id)

    async def _run_due_tasks(self, tournament: Tournament) -> Tournament:
        next_task, services = get_next_tournament_task(tournament), self._services
        has_uncredited_downtime = (
            not tournament.over and tournament.downtime_seconds != services.game_clock.get_downtime(tournament.server)
        )
        if has_uncredited_downtime or (next_task and next_task.due_at <= services.clock.now()):
            return await self._commit_with_pars(tournament.id, lambda tournament, now: tournament)
        return tournament

    async def _propagate_state(self, tournament: Tournament, had_begun: bool) -> None:
        """Update the tournament's schedule, messages, tables and panels to match its state.

        If `had_begun` is true, it survives the deletion of its channel, and closes with a result if the bot is removed
        from its server, so that neither can void a loss.
        """
        is_in_progress = tournament.format.has_rounds and tournament.has_started and not tournament.over
        services = self._services
        access = (
            await fetch_channel_access(services.client, tournament, services.clock.now())
            if is_in_progress
            else ChannelAccess.UNKNOWN
        )
        if access == ChannelAccess.CHANNEL_DELETED and had_begun:
            access = ChannelAccess.LOCKED
            tournament = await self._commit_with_pars(
                tournament.id, lambda current, now: replace(current, resumes_at=now + RELOCATION_SECONDS)
            )
        elif access in (ChannelAccess.CHANNEL_DELETED, ChannelAccess.BOT_REMOVED):
            outcome = TournamentOutcome.CLOSED_EARLY if had_begun else TournamentOutcome.CHANNEL_GONE
            tournament = await self._commit_with_pars(
                tournament.id, lambda current, now: current.end_tournament(outcome, now)
            )
        tournament_id, next_task = tournament.id, get_next_tournament_task(tournament)
        self._scheduler.set_deadline(tournament_id, next_task and next_task.due_at)
        self.publisher.enqueue_update(tournament)
        if (
            not tournament.over
            and len(tournament.pars) < tournament.deals
            and tournament_id not in self._computing_par_ids
        ):
            self._computing_par_ids.add(tournament_id)
            self._services.workers.spawn_task(self._compute_pars(tournament))
        if tournament_id not in self._finalizing_ids:
            await self._sync_tables(tournament, access)
        await self.panel_transfer.update_panels(tournament)
        if tournament.over:
            self._finalizing_ids.add(tournament_id)
            if await self.publisher.is_up_to_date(tournament):
                await store.mark_tournament_finalized(self._services.db, tournament_id)
                self._finalizing_ids.discard(tournament_id)
                self.panel_transfer.clear_progress(tournament_id)

    async def _sync_tables(self, tournament: Tournament, access: ChannelAccess) -> None:
        """Apply the tournament's state to its tables, which also starts those of a new round.

        A corrupt table is abandoned, so that it cannot block the others.
        """

        def sync_table(table: Table, now: float) -> Table:
            return pause_if_channel_locked(tables.sync_table_with_tournament(table, now, tournament), now, access)

        active_ids = {None, *tournament.active_people}
        for tournament_table in tournament.tables:
            needs_sync = tournament.format.has_rounds or not active_ids.issuperset(tournament_table.people)
            if tournament.over or (needs_sync and not tournament_table.over):
                try:
                    await self._services.tables.apply_event(tournament_table.match, sync_table)
                except MatchUnavailableError:
                    if not tournament.over:
                        await table_records.abandon_tournament_table(self._services.db, tournament.id, tournament_table)
                        self.schedule_update(tournament.id)

    async def _compute_pars(self, tournament: Tournament) -> None:
        try:
            with suppress(StorageError):  # The next sweep retries.
                await self.reference_play.compute_pars(tournament.id, tournament.deals)
        finally:
            self._computing_par_ids.discard(tournament.id)


def _require_tournament(tournament: Tournament | None) -> Tournament:
    if tournament is None:
        raise Refusal("I have no record of that tournament.")
    return tournament
