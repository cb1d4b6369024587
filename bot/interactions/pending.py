"""A person's pending games, as used by `/hearts`, `/hearts-games` and the Play buttons."""

from collections.abc import Collection

from bot.services import Services
from data import games
from data.tournaments import store
from hearts.pending import PendingGame, get_table_urgency, get_tournament_urgency, has_pending_round
from hearts.record import PersonId


async def list_pending_games(services: Services, person: PersonId) -> list[PendingGame]:
    """Return the unfinished tables, seat requests and tournaments of `person`, the most urgent first."""
    tables = await services.tables.load_unfinished_tables(person)
    pending = [PendingGame(get_table_urgency(table, person), table) for table in tables if not table.tournament]
    tables_by_tournament = {table.tournament.id: table for table in reversed(tables) if table.tournament}
    for tournament_id in await games.fetch_open_tournament_ids(services.db, person):
        if tournament := await store.load_tournament(services.db, tournament_id):
            table = tables_by_tournament.get(tournament_id)
            urgency = get_tournament_urgency(tournament, person, is_seated=table is not None)
            pending.append(PendingGame(urgency, table, tournament))
    return sorted(pending, key=lambda game: game.urgency)


async def find_game_to_resume(
    services: Services, person: PersonId, channel_ids: Collection[int], between_rounds: bool = False
) -> PendingGame | None:
    """Return the game to display instead of creating a new table, or None.

    A live tournament's table has priority, in any channel, because its clock is running. Next is a match or a seat
    request in `channel_ids`. Last, if `between_rounds` is set, is a live tournament in those channels that has another
    round to play.
    """
    ranked: list[tuple[int, PendingGame]] = []
    for game in await list_pending_games(services, person):
        _, table, tournament = game
        if table and table.capabilities.is_synchronized:
            ranked.append((0, game))
        elif table and table.capabilities.has_lobby and table.channel_ref.channel in channel_ids:
            ranked.append((2 if table.people == (person,) else 1, game))
        elif (
            between_rounds
            and tournament
            and tournament.channel in channel_ids
            and has_pending_round(tournament, person)
        ):
            ranked.append((3, game))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None
