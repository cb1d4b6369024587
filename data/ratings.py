"""Storage for ratings, and for each match's rating changes."""

import json
from collections import defaultdict

from data import people
from data.database import Database, Transaction
from data.standings import fetch_rating
from hearts.ratings import (
    REPEAT_WINDOW_SECONDS,
    AccountHistory,
    Rating,
    RatingChange,
    compute_ratings,
    find_deleted_account_aliases,
    get_rated_contestants,
)
from hearts.record import PersonId
from hearts.result import MatchResult

_ACCOUNTS_SQL = """
    SELECT id, discord_id IS NULL, coalesce((SELECT min(ended_at) FROM hand_outcomes WHERE person = people.id), ?1),
    coalesce((
        SELECT iif(json_valid(state), json_extract(state, '$.opened_at'), NULL) FROM matches
        WHERE id = (SELECT max(match) FROM match_outcomes WHERE person = people.id)
    ), 0)
    FROM people WHERE id IN (SELECT value FROM json_each(?2))
"""


async def update_ratings(tx: Transaction, match: int, result: MatchResult, ended_at: float) -> list[PersonId]:
    """Apply `result` to the ratings, and return the people whose ratings were written.

    Call this before storing the match's outcomes.
    """
    before = {placing.person: await fetch_rating(tx, placing.person) for placing in get_rated_contestants(result)}
    if not before:
        return []
    recent_places: defaultdict[int, dict[PersonId, int]] = defaultdict(dict)
    for earlier_match, person, place in await tx.fetch_all(
        "SELECT match, person, place FROM match_outcomes WHERE rated AND match IN (SELECT match FROM match_outcomes"
        " WHERE person IN (SELECT value FROM json_each(?)) AND rated AND +ended_at > ?)",
        *(json.dumps(list(before)), ended_at - REPEAT_WINDOW_SECONDS),
    ):
        recent_places[earlier_match][person] = place
    accounts = await tx.fetch_all(_ACCOUNTS_SQL, ended_at, json.dumps(list(set(before).union(*recent_places.values()))))
    aliases = find_deleted_account_aliases(AccountHistory(*row) for row in accounts)
    updated_people = []
    for person, after in compute_ratings(result, before, recent_places.values(), aliases).items():
        if await people.is_person_registered(tx, person):
            write_rating(tx, match, person, before[person], after)
            updated_people.append(person)
    return updated_people


def write_rating(tx: Transaction, match: int, person: PersonId, before: Rating, after: Rating) -> None:
    tx.replace_row("ratings", person=person, **after._asdict())
    tx.insert_row("rating_changes", match=match, person=person, old=before.display_value, new=after.display_value)


async def fetch_rating_changes(db: Database, match: int) -> dict[PersonId, RatingChange]:
    rows = await db.fetch_all("SELECT person, old, new FROM rating_changes WHERE match = ?", match)
    return {person: RatingChange(old, new) for person, old, new in rows}
