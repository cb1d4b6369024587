"""The container of the services that displays and features share."""

import asyncio
from random import Random
from zoneinfo import ZoneInfo

import discord

import render
from bot.delivery.channel_queue import ChannelJobScheduler
from bot.delivery.message_sender import MessageSender
from bot.delivery.message_tracker import MessageScrollTracker
from bot.delivery.outbox import Outbox
from bot.people.intermissions import IntermissionTracker
from bot.people.membership import ServerMembershipChecker
from bot.people.user_cache import UserCache
from bot.runtime.calendar import DailyCalendarService
from bot.runtime.clock import Clock
from bot.runtime.game_clock import GameClock
from bot.runtime.load_monitor import LoadMonitor
from bot.runtime.locks import KeyedLock
from bot.runtime.workers import WorkerManager
from bot.tables.computers import ComputerMoveService
from bot.tables.runner import TableDependencies
from bot.tables.service import TableService
from data.database import Database
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table.dealer import Dealer


class Services:
    def __init__(
        self, client: discord.Client, db: Database, clock: Clock, rng: Random, timezone: ZoneInfo, max_tables: int
    ) -> None:
        self.client, self.db, self.clock, self.rng = client, db, clock, rng
        self.timezone = timezone  # The host's time zone.
        self.workers = WorkerManager(render.warm_up_caches, render.clear_caches)
        self.load = LoadMonitor(clock)
        self.sender = MessageSender(self.workers, self.load)
        self.channel_scheduler = ChannelJobScheduler(clock, self.workers, self.load)
        self.outbox = Outbox(client, clock, self.sender, self.channel_scheduler)
        self.message_tracker = MessageScrollTracker()
        self.user_cache = UserCache(client, db, self.workers)
        self.membership = ServerMembershipChecker(client, db, clock, self.workers, self.user_cache)
        self.intermissions = IntermissionTracker(clock)
        self.game_clock = GameClock(clock, db)
        self.calendar = DailyCalendarService(db, clock, self.game_clock, timezone)
        self.computers = ComputerMoveService(self.workers, db)
        self.dealer = Dealer(rng)
        dependencies = TableDependencies(
            db, clock, self.game_clock, self.computers.choose_move, self.dealer, self.workers.spawn_task
        )
        self.tables = TableService(dependencies, max_tables, lambda: self.load.is_at_capacity)
        self.request_locks = KeyedLock()  # Serializes work that a double tap must not perform twice.
        self._long_job_locks = KeyedLock()

    def get_long_job_lock(self, person_id: PersonId) -> asyncio.Lock:
        """Return the lock that `person_id` holds during a hint, a review or an export.

        Raises `Refusal` if it is already held, so that one person cannot fill the worker queue.
        """
        if (lock := self._long_job_locks[person_id]).locked():
            raise Refusal("I'm still working on your last request. Try again in a moment.")
        return lock
