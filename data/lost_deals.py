"""Record each player's progress in own-time tournaments in the restore journal, and recover it after a restore."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from pydantic import TypeAdapter

from data import matches, people, serialization
from data.database import Database, SqlRow, Transaction
from data.matches import CorruptMatchError
from data.tournaments import deals, participation, store
from hearts import computers
from hearts.cards import Cards
from hearts.errors import Refusal
from hearts.options import Level
from hearts.record import PersonId
from hearts.table.state import Table
from hearts.table.transition import normalize_table_state
from hearts.tournament import entries, recovery, tables
from hearts.tournament.state import Tournament, TournamentFormat, TournamentOutcome
from hearts.view import SeatView

FINISHED_MOVE_COUNT = 1_000_000  # The sentinel move count of a finished hand.
PAR_LOG = ""  # The sentinel log of a deal that was scored at par.
# Own-time tournaments that are open, or ended after the cutoff. Only a restore sets PLAY_LOST, so that doesn't count as
# an ending.
_TOURNAMENTS_SQL = f"""
    SELECT id, coalesce(ended_at, json_extract(state, '$.closes_at')), ended_at NOT NULL FROM tournaments
    WHERE (ended_at IS NULL OR ended_at > {{cutoff}}) AND json_valid(state)
    AND json_extract(state, '$.format') = '{TournamentFormat.ANYTIME}'
    AND json_extract(state, '$.outcome') IS NOT '{TournamentOutcome.PLAY_LOST}'
"""
_HANDS_SQL = """
    WITH players AS MATERIALIZED (
        SELECT match, opened_by, discord_id, json_extract(matches.state, '$.par_hands') AS par_hands,
            json_extract(matches.state, '$.seen_par_hands') AS seen_par_hands,
            (SELECT count(*) FROM actions WHERE match = matches.id) AS move_count
        FROM sittings JOIN matches ON matches.id = match JOIN people ON people.id = opened_by
        WHERE tournament = {tournament_id} AND json_valid(matches.state)
    )
    SELECT opened_by, discord_id, number, log, move_count, number IN (SELECT value FROM json_each(par_hands)),
        number IN (SELECT value FROM json_each(seen_par_hands))
    FROM players CROSS JOIN hands USING (match) ORDER BY match, number
"""


@dataclass(frozen=True, slots=True)
class EntrantProgress:
    mark: str  # The keyed hash of the Discord id, in hex. Empty once the person is deleted or the tournament is over.
    position: tuple[int, int]  # The index of the last deal dealt, and the number of moves played in it.
    logs: dict[int, str]  # By deal index: each finished deal's packed log in base64, or `PAR_LOG`.

    def merge(self, other: Self) -> Self:
        logs = {deal: other.logs.get(deal) or self.logs.get(deal, PAR_LOG) for deal in self.logs | other.logs}
        return replace(other, position=max(self.position, other.position), logs=logs)


@dataclass(frozen=True, slots=True)
class TournamentProgress:
    ends_at: float
    is_over: bool
    spent_marks: frozenset[str] = frozenset()  # The values of `tournament_spent.mark`, in hex.
    players: dict[PersonId, EntrantProgress] = field(default_factory=dict)

    def merge(self, other: Self, deleted: Set[PersonId]) -> Self:
        """Return the furthest progress of `self` and `other`.

        The first that is over is kept unchanged, because its result has been announced.
        """
        if self.is_over or other.is_over:
            return self if self.is_over else other
        players = self.players | {
            person: self.players.get(person, progress).merge(progress) for person, progress in other.players.items()
        }
        spent_hashes = self.spent_marks | other.spent_marks
        for person in players.keys() & deleted:
            spent_hashes |= {players[person].mark} - {""}
            players[person] = replace(players[person], mark="")
        return replace(other, spent_marks=spent_hashes, players=players)


_PLAYER_PROGRESS_ADAPTER = TypeAdapter(EntrantProgress)


def fetch_tournament_progress(
    fetch_rows: Callable[[str], list[SqlRow]], secret: bytes, cutoff: float
) -> dict[int, TournamentProgress]:
    """Return, by id, each own-time tournament that is open or ended after `cutoff`."""
    progress_by_id = {}
    for tournament_id, ends_at, is_over in fetch_rows(_TOURNAMENTS_SQL.format(cutoff=cutoff)):
        spent_rows = (
            [] if is_over else fetch_rows(f"SELECT mark FROM tournament_spent WHERE tournament = {tournament_id}")
        )
        players: dict[PersonId, EntrantProgress] = {}
        for person, discord_id, deal, log, move_count, is_par, is_seen in fetch_rows(
            _HANDS_SQL.format(tournament_id=tournament_id)
        ):
            logs = players[person].logs if person in players else {}
            if log:
                logs[deal] = PAR_LOG if is_par else b64encode(log).decode()
            person_hash = (
                participation.compute_entrant_hash(secret, tournament_id, discord_id).hex()
                if discord_id and not is_over
                else ""
            )
            players[person] = EntrantProgress(
                person_hash, (deal, FINISHED_MOVE_COUNT if log and (is_seen or not is_par) else move_count), logs
            )
        spent_hashes = frozenset(person_hash.hex() for (person_hash,) in spent_rows)
        progress_by_id[tournament_id] = TournamentProgress(ends_at, bool(is_over), spent_hashes, players)
    return progress_by_id


async def recover_lost_tournament_deals(
    db: Database, tournament_id: int, stored: TournamentProgress, latest: TournamentProgress
) -> bool:
    """Finish each deal that `latest` has and `stored` lacks. Return whether every finished deal is now stored.

    The progress of a player who can't be seated now is stored in `lost_deals`, for `apply_recovered_entrant_progress`.
    """
    for spent_hash in latest.spent_marks - stored.spent_marks:
        await db.replace_row("tournament_spent", tournament=tournament_id, mark=bytes.fromhex(spent_hash))
    # A person whom a restore has dropped gets a new id on returning, so the keyed hash identifies them.
    ids_by_hash = {progress.mark: person for person, progress in stored.players.items() if progress.mark}
    is_complete = True
    for person, progress in latest.players.items():
        for other in latest.players.values() if progress.mark else ():
            progress = progress.merge(other) if other.mark == progress.mark else progress
        person = ids_by_hash.get(progress.mark, person)
        if not latest.is_over:  # At the close, an unfinished deal was scored as unfinished.
            if person in stored.players and stored.players[person].position >= progress.position:
                continue
            progress = replace(progress, logs={progress.position[0]: PAR_LOG} | progress.logs)
        await compute_missing_pars(db, tournament_id, max(progress.logs, default=-1) + 1)
        # A deleted person could be in `latest` under two ids, so they are seated again only for an announced result.
        is_known = await db.fetch_one("SELECT 1 FROM people WHERE id = ? AND (discord_id OR ?)", person, latest.is_over)
        if not (
            (is_known or person in stored.players) and await _recover_entrant_deals(db, tournament_id, person, progress)
        ):
            is_complete = is_complete and not progress.logs
            if person_hash := bytes.fromhex(progress.mark):
                progress_json = _PLAYER_PROGRESS_ADAPTER.dump_json(progress).decode()
                await db.replace_row("lost_deals", tournament=tournament_id, mark=person_hash, progress=progress_json)
    return is_complete


async def apply_recovered_entrant_progress(tx: Transaction, table: Table) -> Table:
    """Return the new `table` with any deals finished that its player had before a restore dropped them."""
    assert table.tournament
    [(discord_id,)] = await tx.fetch_all("SELECT discord_id FROM people WHERE id = ?", table.host)
    key = table.tournament.id, await participation.fetch_entrant_hash(tx, table.tournament.id, discord_id)
    for (progress,) in await tx.fetch_all("SELECT progress FROM lost_deals WHERE tournament = ? AND mark = ?", *key):
        table = await _finish_recovered_deals(tx, table, _PLAYER_PROGRESS_ADAPTER.validate_json(progress))
    return table


async def _recover_entrant_deals(db: Database, tournament_id: int, person: PersonId, progress: EntrantProgress) -> bool:
    """Finish `person`'s deals from `progress`. Return False if they can't be seated, or their table can't be loaded."""
    try:
        async with db.transaction() as tx:
            tournament = await store.load_tournament(tx, tournament_id)
            assert tournament
            tournament_table = tournament.find_latest_table(person)
            table = await (
                matches.load_match_table(tx, tournament_table.match)
                if tournament_table
                else _seat_player(db, tx, tournament, person)
            )
    except Refusal, CorruptMatchError:
        return False
    assert table
    await matches.save_match_changes(db, table, await _finish_recovered_deals(db, table, progress))
    return True


async def _seat_player(db: Database, tx: Transaction, tournament: Tournament, person: PersonId) -> Table:
    now, speed = tournament.opened_at, (await people.fetch_person(db, person)).options.speed
    after = entries.seat_anytime_entrant(tournament, now, person)
    store.write_tournament(tx, tournament, after)
    table = tables.create_tournament_table(
        after, after.tables[-1], await deals.fetch_tournament_deals(tx, after.id), now, Random(0), speed
    )
    return await matches.insert_match(
        tx, normalize_table_state(replace(table, downtime_seconds=tournament.downtime_seconds), now)
    )


async def _finish_recovered_deals(db: Database | Transaction, table: Table, progress: EntrantProgress) -> Table:
    assert table.tournament
    tournament_id = table.tournament.id
    while not table.over and (deal := recovery.get_next_deal_index(table)) in progress.logs:
        if log := progress.logs[deal]:
            table = recovery.finish_deal_from_move_log(table, serialization.decompress_hand_log(b64decode(log)))
        else:
            table = recovery.finish_deal_with_expert_moves(
                table, await deals.load_expert_played_hand(db, tournament_id, deal)
            )
    return table


async def compute_missing_pars(db: Database, tournament_id: int, deal_count: int) -> None:
    """Store Expert's line for each of the first `deal_count` deals that has none, as in an early backup."""

    async def choose_expert_move(view: SeatView) -> Cards:
        return computers.choose(Level.EXPERT, view)

    while await deals.compute_next_expert_play(db, tournament_id, deal_count, choose_expert_move):
        pass
