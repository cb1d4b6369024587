"""Load the `TournamentContext` from which a tournament's screens are built."""

from bot.features.tournaments.screens.context import TournamentContext
from bot.services import Services
from bot.ui.names import disambiguate_names
from data import people, servers
from data.people import Person
from data.tournaments import history
from hearts.tournament.state import Tournament


async def can_hold_tournaments(services: Services, server_id: int, person: Person) -> bool:
    """Return whether the server's restriction on tournaments, if it has one, permits `person`."""
    is_restricted = (await servers.fetch_server_settings(services.db, server_id)).only_moderators_hold_tournaments
    return not is_restricted or services.membership.was_moderator(server_id, person.discord_id)


async def load_tournament_context(
    services: Services, tournament: Tournament, viewer: Person | None = None, match_id: int = 0
) -> TournamentContext:
    """Load the context for `viewer`, or for the whole channel if `viewer` is None.

    `match_id` is the table whose panel will show the screen, or 0 if there is none.
    """
    seated_ids = (person for tournament_table in tournament.tables for person in tournament_table.people)
    removal_person_ids = (person for removal in tournament.removals for person in removal)
    referenced_ids = {tournament.host, tournament.ended_by, *tournament.people, *seated_ids, *removal_person_ids}
    people_by_id = await people.fetch_people(
        services.db, [person_id for person_id in referenced_ids if person_id is not None], tournament.server
    )
    person_ids = sorted(people_by_id)
    for person in people_by_id.values() if viewer or tournament.over else ():
        services.user_cache.prefetch_avatar(person)
    badges = dict(
        zip(
            person_ids,
            disambiguate_names(services.user_cache.build_badge(people_by_id[person_id]) for person_id in person_ids),
            strict=True,
        )
    )
    tally = None
    if tournament.host and tournament.opponent:
        tally = await history.fetch_challenge_tally(
            services.db, tournament.host, tournament.opponent, tournament.ended_at
        )
    is_rematch_restricted = (
        viewer is not None and tournament.over and not await can_hold_tournaments(services, tournament.server, viewer)
    )
    return TournamentContext(
        tournament, viewer, people_by_id, badges, services.clock.now(), tally, match_id, is_rematch_restricted
    )
