"""Locks and reservations held until a handler returns, so concurrent requests cannot exceed a limit."""

from collections.abc import Hashable
from contextlib import ExitStack

from bot.services import Services


class RequestLocks:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._exit_stack = ExitStack()
        self._has_reservation = False
        self._held_keys: set[Hashable] = set()

    def reserve_table(self) -> None:
        """Reserve capacity for one more table, or raise `Refusal` if the bot is at capacity."""
        if not self._has_reservation:
            self._exit_stack.enter_context(self._services.tables.reserve_table_slot())
            self._has_reservation = True

    async def acquire_lock(self, key: Hashable) -> None:
        """Acquire the lock for `key`, serializing the requests that count against the same limit.

        Always acquire a person's lock before a channel's, or two requests could deadlock.
        """
        if key not in self._held_keys:
            await (lock := self._services.request_locks[key]).acquire()
            self._exit_stack.callback(lock.release)
            self._held_keys.add(key)

    def close(self) -> None:
        self._exit_stack.close()
