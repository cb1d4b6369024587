"""Storage for people, with their table options and preferences."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from pydantic import TypeAdapter

from data.database import Database, SqlRow, Transaction
from data.modes import build_match_mode_sql_condition
from data.transaction import format_sql_placeholders
from hearts.options import TableOptions
from hearts.record import PersonId


class IntermissionTheme(StrEnum):
    """The decoy image that the Intermission shows."""

    SPREADSHEET = "spreadsheet"
    REPORT = "report"
    INBOX = "inbox"
    DASHBOARD = "dashboard"
    PLAN = "plan"
    EDITOR = "editor"
    CURTAIN = "curtain"


class ImagePreference(IntEnum):
    """How many images a person is sent. A lower value sends fewer."""

    NONE = 1
    FEWER = 2
    ALL = 3


@dataclass(frozen=True, slots=True)
class UserPreferences:
    tap_twice: bool = False
    only_card: bool = False  # Play the card automatically when only one is legal.
    only_card_offered_at: int | None = None  # The id of the match whose last page offered `only_card`.
    large_cards: bool = False
    four_colours: bool = False
    plain_courts: bool = False
    suit_order: str = "CDSH"
    high_first: bool = False
    intermission: IntermissionTheme = IntermissionTheme.SPREADSHEET
    newcomer_help: bool = False
    asked_if_new: bool = False
    pictures: ImagePreference = ImagePreference.ALL
    used_intermission: bool = False
    opened_first_hand: bool = False

    @property
    def has_intermission_everywhere(self) -> bool:
        """Whether every private screen has the Intermission button, which otherwise only a hand has."""
        return self.used_intermission or self.intermission != IntermissionTheme.SPREADSHEET


@dataclass(frozen=True, slots=True)
class Person:
    id: PersonId
    discord_id: int | None  # None once the person has deleted their data.
    name: str
    username: str
    avatar: str | None = None  # The path on Discord's CDN.
    options: TableOptions = TableOptions()  # The options of the last table that they hosted.
    preferences: UserPreferences = UserPreferences()
    server: int | None = None  # The server that `name` and `avatar` apply to. None means the account's global ones.


_OPTIONS_ADAPTER, _PREFERENCES_ADAPTER = TypeAdapter(TableOptions), TypeAdapter(UserPreferences)
_COLUMNS = "id, discord_id, name, username, avatar, options, preferences"


async def fetch_person(db: Database, person: PersonId, server: int | None = None) -> Person:
    return (await fetch_people(db, [person], server))[person]


async def fetch_people(db: Database, person_ids: Collection[PersonId], server: int | None) -> dict[PersonId, Person]:
    """Return the people in `person_ids` by id, with their names and avatars in `server`."""
    rows = await db.fetch_all(
        "SELECT id, discord_id, coalesce(nickname, name), username, coalesce(nicknames.avatar, people.avatar),"
        " options, preferences FROM people LEFT JOIN nicknames ON person = id AND server = ?"
        f" WHERE id IN ({format_sql_placeholders(person_ids)})",
        *(server, *person_ids),
    )
    return {row[0]: _parse_person_row(row, server) for row in rows}


async def find_person_by_discord_id(db: Database, discord_id: int) -> Person | None:
    row = await db.fetch_one(f"SELECT {_COLUMNS} FROM people WHERE discord_id = ?", discord_id)
    return _parse_person_row(row) if row else None


async def upsert_person(db: Database, discord_id: int, name: str, username: str, avatar: str | None) -> Person:
    [row] = await db.execute_write(
        "INSERT INTO people (discord_id, name, username, avatar) VALUES (?, ?, ?, ?) ON CONFLICT (discord_id)"
        " DO UPDATE SET name = excluded.name, username = excluded.username, avatar = excluded.avatar"
        f" RETURNING {_COLUMNS}",
        *(discord_id, name, username, avatar),
    )
    return _parse_person_row(row)


async def update_person_names_and_avatar(
    db: Database, person: PersonId, name: str, username: str, avatar: str | None
) -> None:
    """Update `person`'s names and avatar.

    Unlike `upsert_person`, this never recreates a person who has just been deleted.
    """
    await db.execute_write(
        "UPDATE people SET name = ?, username = ?, avatar = ? WHERE id = ? AND discord_id",
        *(name, username, avatar, person),
    )


async def is_person_registered(tx: Transaction, person: PersonId) -> bool:
    """Return whether `person` exists and hasn't deleted their data.

    After a deletion, even in mid-match, nothing new may be stored about them.
    """
    return bool(await tx.fetch_all("SELECT 1 FROM people WHERE id = ? AND discord_id", person))


async def has_finished_hand(db: Database, person: PersonId) -> bool:
    """Return whether `person` has finished any hand other than a guided one."""
    finished_sql = "SELECT 1 FROM hand_outcomes JOIN matches ON id = match WHERE person = ?"
    return bool(
        await db.fetch_one(
            f"{finished_sql} AND {build_match_mode_sql_condition(lambda allows: not allows.is_guided)} LIMIT 1", person
        )
    )


async def save_options_and_preferences(db: Database, person: Person) -> None:
    await db.execute_write(
        "UPDATE people SET options = ?, preferences = ? WHERE id = ?",
        _OPTIONS_ADAPTER.dump_json(person.options, exclude_defaults=True).decode(),
        _PREFERENCES_ADAPTER.dump_json(person.preferences, exclude_defaults=True).decode(),
        person.id,
    )


def _parse_person_row(row: SqlRow, server: int | None = None) -> Person:
    person, discord_id, name, username, avatar, options, preferences = row
    settings = _OPTIONS_ADAPTER.validate_json(options), _PREFERENCES_ADAPTER.validate_json(preferences)
    return Person(person, discord_id, name, username, avatar, *settings, server)
