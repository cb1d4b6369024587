"""A cache of people's internal ids, names and avatars, backed by the database."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import discord
from cachetools import LRUCache, TTLCache

from bot.delivery import discord_internals
from bot.delivery.errors import DeliveryError, translate_discord_errors
from bot.runtime.workers import WorkerManager
from bot.ui.names import find_people_with_similar_names
from data import members, people
from data.database import Database, StorageError
from data.members import ServerMemberProfile
from data.people import Person
from hearts.errors import Refusal
from hearts.record import PersonId
from render.scenes import PlayerBadge

AVATAR_SIZE_PIXELS = 128
MAX_AVATAR_CACHE_BYTES = 8 << 20
MIN_NAMES_TO_CACHE, NAMESAKE_TTL_SECONDS = 1000, 600  # Only a large server's namesakes are cached.


class UserCache:
    def __init__(self, client: discord.Client, db: Database, workers: WorkerManager) -> None:
        self._client, self._db, self._workers = client, db, workers
        self._people_by_discord_id: LRUCache[int, Person] = LRUCache(5000)
        # As stored, for current members.
        self._nicknames: LRUCache[tuple[int, PersonId], ServerMemberProfile] = LRUCache(5000)
        self._avatars: LRUCache[str, bytes] = LRUCache(
            MAX_AVATAR_CACHE_BYTES, getsizeof=lambda image: len(image) + 1000
        )
        # Keyed by server id.
        self._namesake_ids: TTLCache[int, frozenset[PersonId]] = TTLCache(100, NAMESAKE_TTL_SECONDS)
        self._deleted_ids: set[PersonId] = set()  # Since startup. An earlier request may still hold their name.
        self.on_change: Callable[[Person], None] = lambda person: None

    async def fetch_person(self, person_id: PersonId, server_id: int | None = None) -> Person:
        return await people.fetch_person(self._db, person_id, server_id)

    async def find_person(self, discord_id: int) -> Person | None:
        return self._people_by_discord_id.get(discord_id) or await people.find_person_by_discord_id(
            self._db, discord_id
        )

    async def upsert_user(self, user: discord.User | discord.Member, as_member: bool = True) -> Person:
        """Insert or update the person for `user`, and return them.

        If `as_member` is true and `user` is a server member, the result has their server nickname and avatar.
        """
        profile = _get_account_profile(user)
        person = await self.find_person(user.id)
        if not person or (person.name, person.username, person.avatar) != profile:
            try:
                person = await people.upsert_person(self._db, user.id, *profile)
            except StorageError:
                if not person:
                    raise
        self._people_by_discord_id[user.id] = person
        if as_member and isinstance(user, discord.Member):
            person = await self._apply_member_profile(person, user)
        self.prefetch_avatar(person)
        return person

    async def update_members(self, server_id: int, members_by_person: Mapping[PersonId, discord.Member | None]) -> None:
        """Save the result of a member lookup.

        In `members_by_person`, None means that the person has left the server.
        """
        nicknames = {
            person_id: _get_nickname(member) if member else None for person_id, member in members_by_person.items()
        }
        changed_ids = set(await members.update_server_members(self._db, server_id, nicknames))
        for person_id in changed_ids:
            self._nicknames.pop((server_id, person_id), None)
        for stored_person in (await people.fetch_people(self._db, members_by_person, None)).values():
            if (member := members_by_person[stored_person.id]) and (
                stored_person.name,
                stored_person.username,
                stored_person.avatar,
            ) != _get_account_profile(member):
                await people.update_person_names_and_avatar(self._db, stored_person.id, *_get_account_profile(member))
                self._people_by_discord_id.pop(member.id, None)
                changed_ids.add(stored_person.id)
        for changed_person in (await people.fetch_people(self._db, changed_ids, server_id)).values():
            self.on_change(changed_person)

    async def save_preferences(self, person: Person) -> None:
        await people.save_options_and_preferences(self._db, person)
        self._people_by_discord_id.pop(person.discord_id or 0, None)
        self.on_change(person)

    async def evict_deleted_person(self, person: Person) -> None:
        """Remove `person`, whose database row has been anonymized, from every cache."""
        self._deleted_ids.add(person.id)
        self._people_by_discord_id.pop(person.discord_id or 0, None)
        self._avatars.pop(person.avatar or "", None)
        for key in [key for key in self._nicknames if key[1] == person.id]:
            del self._nicknames[key]
        self.on_change(await self.fetch_person(person.id))

    def require_not_deleted(self, person_id: PersonId) -> None:
        if person_id in self._deleted_ids:
            raise Refusal("Your data has just been deleted. Try again to start afresh.")

    def build_badge(self, person: Person, covered: bool = False) -> PlayerBadge:
        avatar = self._avatars.get(person.avatar or "")
        return PlayerBadge(person.name, person.username, avatar=avatar or None, is_covered=covered)

    async def create_badge_builder(self, server_id: int | None) -> Callable[[Person], PlayerBadge]:
        """Return a function that builds the badges for one page of a server's list.

        Each badge has `has_namesake` set, since the person with the same name may be on another page.
        """
        namesake_ids = self._namesake_ids.get(server_id) if server_id else frozenset()
        if server_id and namesake_ids is None:
            names = await members.fetch_leaderboard_names(self._db, server_id)
            if len(names) < MIN_NAMES_TO_CACHE:
                namesake_ids = find_people_with_similar_names(names)
            else:
                namesake_ids = self._namesake_ids[server_id] = await asyncio.to_thread(
                    find_people_with_similar_names, names
                )
        return lambda person: replace(self.build_badge(person), has_namesake=person.id in (namesake_ids or ()))

    def prefetch_avatar(self, person: Person) -> None:
        """Download the avatar of `person` in the background, unless it is cached.

        Until then, frames show an initial.
        """
        if person.avatar and person.avatar not in self._avatars:
            self._avatars[person.avatar] = b""
            self._workers.spawn_task(self._download_avatar(person.avatar))

    async def _apply_member_profile(self, person: Person, member: discord.Member) -> Person:
        server_id, nickname = member.guild.id, _get_nickname(member)
        member_person = replace(
            person, name=member.display_name, avatar=nickname.avatar or person.avatar, server=server_id
        )
        if self._nicknames.get((server_id, person.id)) != nickname:
            with suppress(StorageError):  # The person's next interaction retries the write.
                if await members.update_server_members(self._db, server_id, {person.id: nickname}):
                    self.on_change(member_person)
                self._nicknames[server_id, person.id] = nickname
        return member_person

    async def _download_avatar(self, path: str) -> None:
        with suppress(DeliveryError):
            async with translate_discord_errors():
                self._avatars[path] = await discord_internals.download_cdn_asset(self._client, path)


def _get_account_profile(user: discord.User | discord.Member) -> tuple[str, str, str | None]:
    return user.global_name or user.name, user.name, _get_avatar_path(user.avatar)


def _get_nickname(member: discord.Member) -> ServerMemberProfile:
    return ServerMemberProfile(member.nick, _get_avatar_path(member.guild_avatar))


def _get_avatar_path(avatar: discord.Asset | None) -> str | None:
    return (
        discord_internals.get_cdn_asset_path(avatar.replace(size=AVATAR_SIZE_PIXELS, format="png")) if avatar else None
    )
