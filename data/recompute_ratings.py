"""The migration that recomputes every rating from the stored matches, oldest first."""

from collections import defaultdict, deque

from data import matches, ratings, standings
from data.database import Transaction
from data.version_1_upgrade import backfill_match_state
from hearts.ratings import REPEAT_WINDOW_SECONDS, Places, Rating, compute_ratings
from hearts.record import PersonId
from hearts.result import MatchPlacing, MatchResult


async def recompute_all_ratings(tx: Transaction) -> None:
    await backfill_match_state(tx)  # Ratings depend on results, but this migration comes first.
    # A deleted person has no rating to store, but their opponents' ratings depend on theirs.
    rated_people = {person for (person,) in await tx.fetch_all("SELECT person FROM ratings")}
    tx.execute("DELETE FROM rating_changes")
    current_ratings: defaultdict[PersonId, Rating] = defaultdict(Rating)
    recent_matches: defaultdict[PersonId, deque[tuple[float, int, Places]]] = defaultdict(deque)
    for ended_at, match in await tx.fetch_all(
        "SELECT DISTINCT ended_at, match FROM match_outcomes WHERE rated ORDER BY 1, 2"
    ):
        result = await _load_match_result(tx, match)
        places = {placing.person: placing.place for placing in result.placings if placing.rated}
        for person in places:
            while recent_matches[person] and recent_matches[person][0][0] <= ended_at - REPEAT_WINDOW_SECONDS:
                recent_matches[person].popleft()
        earlier_places = {
            match_id: match_places for person in places for _, match_id, match_places in recent_matches[person]
        }
        for person, after in compute_ratings(result, current_ratings, earlier_places.values()).items():
            if person in rated_people:
                ratings.write_rating(tx, match, person, current_ratings[person], after)
            current_ratings[person] = after
            recent_matches[person].append((ended_at, match, places))
    for person in rated_people:
        await standings.rebuild_leaderboard_standings(tx, person)


async def _load_match_result(tx: Transaction, match: int) -> MatchResult:
    """Return the result of `match`. A corrupt match is treated as played to its end, with its recorded places."""
    try:
        if (table := await matches.load_match_table(tx, match)) and table.result:
            return table.result
    except matches.CorruptMatchError:
        pass
    rows = await tx.fetch_all("SELECT person, place FROM match_outcomes WHERE match = ? AND rated", match)
    return MatchResult(tuple(MatchPlacing(person, place, rated=True, worth=1) for person, place in rows), stake=1)
