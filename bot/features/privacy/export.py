"""Export a person's data as JSON files."""

import asyncio
import gzip
import json
from collections.abc import AsyncIterator
from dataclasses import asdict
from datetime import date
from functools import partial
from typing import Any

from bot.features.privacy.exported_coaching import serialize_puzzle_attempts, serialize_reviews
from bot.features.privacy.exported_matches import format_iso_time, serialize_matches
from bot.runtime.workers import WorkerJobPriority, WorkerManager
from bot.ui.content import FileAttachment
from data import lobby_subscriptions, matches, members, moderation, privacy, profiles, puzzles, reminders, reviews
from data.database import Database
from data.matches import StoredMatch
from data.people import Person
from data.seasons import seasons
from data.tournaments import participation
from hearts.record import PersonId
from hearts.seasons.season import Season, SeasonStanding
from hearts.tournament.standings import format_signed_decimal

HANDS_PER_BATCH = 100  # Size of one worker job, small enough that a review never queues for long behind an export.
HANDS_PER_FILE = 10_000  # Gzipped, this many hands take about a quarter of `MAX_FILE_BYTES`.
MAX_FILE_BYTES = 8 << 20  # Within Discord's upload limit for every server.


async def generate_personal_data_files(
    db: Database, workers: WorkerManager, person: Person, closed_days: set[date], now: float
) -> AsyncIterator[FileAttachment]:
    """Yield the JSON files of `person`'s data.

    The first file holds everything, unless there are more than about `HANDS_PER_FILE` hands. Later files hold only the
    remaining matches.
    """
    personal_data, file_number, hand_count = await _fetch_personal_data(db, person, closed_days, now), 1, 0
    serialized_matches: list[bytes] = []
    async for batch in _iter_match_batches(db, person.id):
        if hand_count >= HANDS_PER_FILE:
            yield await asyncio.to_thread(_build_export_file, file_number, personal_data, serialized_matches)
            personal_data, file_number, hand_count, serialized_matches = {}, file_number + 1, 0, []
        serialized_matches += await workers.run_job(
            partial(serialize_matches, batch, person.id, closed_days), WorkerJobPriority.SLOW
        )
        hand_count += sum(len(stored_match.hands) for stored_match in batch)
    yield await asyncio.to_thread(_build_export_file, file_number, personal_data, serialized_matches)


async def _iter_match_batches(db: Database, person: PersonId) -> AsyncIterator[list[StoredMatch]]:
    batch: list[StoredMatch] = []
    for match_id in await privacy.fetch_played_match_ids(db, person):
        if stored_match := await matches.fetch_stored_match(db, match_id):
            batch.append(stored_match)
        if sum(len(batched_match.hands) for batched_match in batch) >= HANDS_PER_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _build_export_file(
    file_number: int, personal_data: dict[str, Any], serialized_matches: list[bytes]
) -> FileAttachment:
    """Return one export file, gzipped if it exceeds `MAX_FILE_BYTES`.

    `serialized_matches` are already JSON, so they are spliced in where an empty list was serialized.
    """
    prefix, _, suffix = (
        json.dumps({**personal_data, "matches": []}, ensure_ascii=False, indent=1).encode().rpartition(b"[]")
    )
    payload = b"%b[%b]%b" % (prefix, b",\n".join(serialized_matches), suffix)
    filename = "hearts-data.json" if file_number == 1 else f"hearts-data-{file_number}.json"
    return (
        FileAttachment(filename, payload)
        if len(payload) <= MAX_FILE_BYTES
        else FileAttachment(f"{filename}.gz", gzip.compress(payload))
    )


async def _fetch_personal_data(db: Database, person: Person, closed_days: set[date], now: float) -> dict[str, Any]:
    """Return all of `person`'s exported data except their matches."""
    profile = await profiles.fetch_player_profile(db, person.id, person.id, now)
    puzzle_attempts = (await puzzles.fetch_puzzle_attempts(db, person.id)).values()
    return {
        "exported_at": format_iso_time(now),
        "discord_id": str(person.discord_id),  # A string, because JavaScript would round the number.
        "name": person.name,
        "username": person.username,
        "avatar": person.avatar,
        "nicknames": [
            {"server": str(server), **nickname._asdict()}
            for server, nickname in (await members.fetch_nicknames(db, person.id)).items()
        ],
        "table_options": asdict(person.options),
        "preferences": asdict(person.preferences) | {"pictures": person.preferences.pictures.name.lower()},
        "rating": {"shown": profile.rating.display_value, **profile.rating._asdict()}
        if profile.rating.matches
        else None,
        "servers": [
            await _fetch_server_membership_export(db, server, person.id)
            for server in await privacy.fetch_member_servers(db, person.id)
        ],
        "reminder": await _fetch_reminder_export(db, person.id),
        "calls_for_players": [
            str(server) for server in await lobby_subscriptions.fetch_subscribed_servers(db, person.id)
        ],
        "daily_results": [
            {"day": str(result.day), "score": result.score, "par": result.par, "stars": result.stars}
            for result in profile.results
            if result.day in closed_days
        ],
        "tournaments": [
            _serialize_tournament(participation, person.id)
            for participation in await participation.fetch_tournament_participations(db, person.id)
        ],
        "seasons": [
            _serialize_season(*season_and_row)
            for season_and_row in await seasons.fetch_person_season_rows(db, person.id)
        ],
        "puzzles": serialize_puzzle_attempts(puzzle_attempts),
        "puzzle_rating": puzzles.derive_rating(puzzle_attempts).value if puzzle_attempts else None,
        "reviews": await asyncio.to_thread(serialize_reviews, await reviews.fetch_person_reviews(db, person.id, now)),
    }


def _serialize_tournament(participation: participation.TournamentParticipation, person: PersonId) -> dict[str, Any]:
    tournament = participation.tournament
    return {
        "id": tournament.id,
        "server": str(tournament.server),
        "name": tournament.name,
        "format": tournament.format,
        "challenge": tournament.is_challenge,
        "deals": tournament.deals,
        "held_by_you": tournament.host == person,
        "entered": participation.entered,
        "withdrawn": participation.withdrawn,
        "outcome": tournament.outcome,
        "ended_at": tournament.ended_at and format_iso_time(tournament.ended_at),
        "place": participation.place,
        "total": None if participation.total is None else format_signed_decimal(participation.total),
    }


def _serialize_season(season: Season, row: SeasonStanding) -> dict[str, Any]:
    return {
        "server": str(season.server),
        "season": season.number,
        "over": season.over,
        "place": row.place,
        "points": float(row.points),
        "weeks": [float(points) for points in row.weekly_points],
    }


async def _fetch_reminder_export(db: Database, person: PersonId) -> dict[str, Any] | None:
    if not (reminder := await reminders.find_reminder(db, person)):
        return None
    return {
        "channel": str(reminder.channel),
        "hours_before_the_day_ends": reminder.hours_before,
        "last_day": reminder.last_day or None,
        "unanswered": reminder.unanswered,
        "refused": bool(reminder.refused),
    }


async def _fetch_server_membership_export(db: Database, server: int, person: PersonId) -> dict[str, Any]:
    is_hidden, removed_days, _ = await moderation.find_member_moderation_state(db, server, person) or (False, (), False)
    return {
        "id": str(server),
        "left": await members.has_left_server(db, server, person),
        "off_the_boards": is_hidden,
        "results_taken_off": sorted(map(str, removed_days)),
    }
