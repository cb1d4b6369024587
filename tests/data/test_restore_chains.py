"""Any sequence of play, backups, deletions and restores, checked against a model of what each person has seen."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import partial
from random import Random

import pytest

from data import attempts, calendar, days, lost_deals, maintenance, matches, privacy
from data.backup import create_backup
from data.restore import restore_backup
from data.tournaments import deals as stored_deals
from data.tournaments import participation, store
from hearts import computers
from hearts.daily.calendar import DailyDealWindow
from hearts.errors import Refusal
from hearts.options import Level, PlaySpeed
from hearts.record import MoveSource
from hearts.table import play
from hearts.table.dealer import Dealer
from hearts.table.mode import TableMode
from hearts.table.transition import normalize_table_state
from hearts.tournament import deals, entries, tables
from hearts.tournament.creation import TournamentConfig, create_tournament
from tests.bot.daily.stub_deals import build_stub_deal
from tests.data.file_faults import create_people, load_people_names
from tests.data.match_driver import MatchDriver

TODAY, NOW, DEAL_COUNT = date(2027, 3, 1), 1_800_000_000.0, 4
NAMES = "Ann", "Ben", "Cleo"


@pytest.fixture(autouse=True)
def fast_expert(monkeypatch):
    choose = computers.choose
    monkeypatch.setattr(computers, "choose", lambda level, view: choose(Level.EASY, view))


def dump_rows(path):
    """Return every row, except the bookkeeping of ids and of the WAL."""
    excluded = {"sqlite_sequence", "stamps", "former_ids"}
    with closing(sqlite3.connect(path)) as db:
        names = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")} - excluded
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}


class Simulation:
    def __init__(self, directory, seed):
        self.directory, self.path, self.rng = directory, directory / "hearts.db", Random(seed)
        self.backups, self.deleted = [], set()
        self.move_counts = {}  # By name and deal: the most moves that the person has seen.
        self.scores = {}  # By name and deal: the score that they played for.

    async def set_up(self):
        async with maintenance.open_database_with_restore_journal(self.path) as db:
            await days.get_or_create_daily_deal_secret(db)
            await days.save_daily_deal(db, build_stub_deal(TODAY))
            [host] = await create_people(db, "Host")
            async with db.transaction() as tx:
                self.tournament_id = (
                    await store.insert_tournament(
                        tx, create_tournament(TournamentConfig(deals=DEAL_COUNT), 1, 1, host.id, NOW)
                    )
                ).id
                stored_deals.insert_tournament_deals(
                    tx, self.tournament_id, deals.generate_tournament_deals(DEAL_COUNT, self.rng)
                )
        await self.run_action(self.create_backup)

    async def run_action(self, action, *arguments):
        async with maintenance.open_database_with_restore_journal(self.path) as db:
            await action(db, *arguments)
            await maintenance.checkpoint_and_save_journal(db)

    async def create_backup(self, db):
        self.backups.append(self.directory / f"{len(self.backups)}.db")
        await create_backup(self.path, self.backups[-1])

    async def restore_backup(self, backup):
        self.backups.append((await restore_backup(self.path, backup)).set_aside_path)

    async def delete_person(self, db, name):
        await privacy.erase_personal_data(db, *await create_people(db, name), TODAY)
        self.deleted.add(name)

    async def play_daily(self, db, name):
        [person] = await create_people(db, name)
        table = replace(
            MatchDriver(db).build_fixed_deal_table(person, TableMode.DAILY, build_stub_deal(TODAY)),
            day=str(TODAY),
            sealed_until=2e9,
        )
        try:
            match = await attempts.start_daily_attempt(db, person, table)
        except Refusal:
            assert (name, TODAY) in self.move_counts
        else:
            await self.play_moves(db, name, await matches.load_match_table(db, match))

    async def play_tournament(self, db, name):
        await self.play_moves(db, name, await self.take_seat(db, name))

    async def take_seat(self, db, name):
        [person] = await create_people(db, name)
        async with db.transaction() as tx:
            before = await store.load_tournament(tx, self.tournament_id)
            if tournament_table := before.find_latest_table(person.id):
                return await matches.load_match_table(tx, tournament_table.match)
            await participation.require_first_tournament_entry(tx, before.id, person.id)
            store.write_tournament(tx, before, after := entries.seat_anytime_entrant(before, NOW, person.id))
            cards = await stored_deals.fetch_tournament_deals(tx, after.id)
            table = normalize_table_state(
                tables.create_tournament_table(after, after.tables[-1], cards, NOW, self.rng, PlaySpeed.OFF), NOW
            )
            return await matches.insert_match(tx, await lost_deals.apply_recovered_entrant_progress(tx, table))

    async def play_moves(self, db, name, before):
        if before.over:
            return
        table = play.deal_next_hand(before, NOW, Dealer(self.rng)) if before.board.over else before
        key = name, table.board.hand_index if table.tournament else TODAY
        assert len(table.record.log) == self.move_counts.get(key, 0), "Moves that were seen can be played again."
        for _ in range(self.rng.choice([5, 99])):
            if not table.board.over:
                view = table.record.hand.next_view()
                cards = self.rng.sample(view.hand, 3) if view.must_pass else self.rng.sample(view.legal, 1)
                table = play.apply_move(table, NOW, view.seat, tuple(cards), MoveSource.PERSON)
        await matches.save_match_changes(db, before, table)
        self.move_counts[key] = len(table.record.log)
        if table.board.over:
            self.scores[key] = deals.compute_deal_scores(table.record.hand)

    async def check_scores(self, db, name):
        table, tournament = await self.take_seat(db, name), await store.load_tournament(db, self.tournament_id)
        assert not tournament.over
        for hand in tables.summarize_tournament_table(table).finished_hands:
            is_par = hand.deal_index in table.par_hands
            assert (name, hand.deal_index) in self.move_counts
            assert hand.scores == (tournament.pars[hand.deal_index] if is_par else self.scores[name, hand.deal_index])
        finished_deals = {deal for player, deal in self.scores if player == name} - {TODAY}
        assert finished_deals <= {record.board.hand_index for record in table.records if record.board.over}


@pytest.mark.parametrize("seed", range(6, 10))
async def test_no_sequence_of_restores_gives_a_second_attempt_or_undoes_a_deletion(tmp_path, seed):
    await (simulation := Simulation(tmp_path, seed)).set_up()
    rng, run = simulation.rng, simulation.run_action
    for step in range(30):
        name = rng.choice(sorted(set(NAMES) - simulation.deleted))
        play_tournament = partial(run, simulation.play_tournament, name)
        restore_any = partial(simulation.restore_backup, rng.choice(simulation.backups))
        others = partial(run, simulation.play_daily, name), partial(run, simulation.create_backup)
        action = rng.choice([*[play_tournament, restore_any] * 2, *others])
        await (run(simulation.delete_person, name) if step == 20 else action())
        assert simulation.deleted.isdisjoint(await load_people_names(simulation.path))
    for name in set(NAMES) - simulation.deleted:
        await run(simulation.check_scores, name)


@pytest.mark.parametrize("seed", range(2))
async def test_restoring_the_set_aside_file_undoes_any_sequence_of_restores(tmp_path, seed):
    await (simulation := Simulation(tmp_path, seed)).set_up()
    for _ in range(5):
        await simulation.run_action(simulation.play_tournament, simulation.rng.choice(NAMES))
        await simulation.run_action(simulation.play_daily, simulation.rng.choice(NAMES))
        await simulation.run_action(simulation.create_backup)
    expected_rows, set_aside_index = dump_rows(simulation.path), len(simulation.backups)
    for _ in range(4):
        await simulation.restore_backup(simulation.rng.choice(simulation.backups))
        await simulation.run_action(simulation.create_backup)
    await simulation.restore_backup(simulation.backups[set_aside_index])
    await simulation.run_action(simulation.create_backup)
    assert dump_rows(simulation.path) == expected_rows


@pytest.mark.parametrize("is_copied_by_hand", [False, True])
async def test_a_finished_score_survives_a_restore_that_lacked_the_person(tmp_path, is_copied_by_hand):
    await (simulation := Simulation(tmp_path, 0)).set_up()
    while ("Ann", 0) not in simulation.scores:
        await simulation.run_action(simulation.play_tournament, "Ann")
    if is_copied_by_hand:
        shutil.copy(simulation.backups[0], simulation.path)
    else:
        await simulation.restore_backup(simulation.backups[0])
    async with maintenance.open_database_with_restore_journal(simulation.path) as db:
        table = await simulation.take_seat(db, "Ann")
    assert deals.compute_deal_scores(table.record.hand) == simulation.scores["Ann", 0]
    assert not table.par_hands


async def test_a_deletion_after_a_restore_holds_for_the_id_that_the_person_had_before_it(tmp_path):
    await (simulation := Simulation(tmp_path, 0)).set_up()
    await simulation.run_action(create_people, "Ann")
    await simulation.restore_backup(simulation.backups[0])
    await simulation.run_action(simulation.delete_person, "Ann")
    await simulation.restore_backup(simulation.backups[1])
    assert await load_people_names(simulation.path) == ["Host"]


async def test_someone_who_played_and_deleted_their_data_since_the_backup_cannot_enter_again(tmp_path):
    await (simulation := Simulation(tmp_path, 0)).set_up()
    await simulation.run_action(simulation.play_tournament, "Ann")
    await simulation.run_action(simulation.delete_person, "Ann")
    await simulation.restore_backup(simulation.backups[0])
    with pytest.raises(Refusal, match="can't enter it again"):
        await simulation.run_action(simulation.take_seat, "Ann")


async def test_the_journal_stores_days_as_format_2_reads_them_after_a_downgrade(tmp_path):
    await (simulation := Simulation(tmp_path, 0)).set_up()
    await simulation.run_action(calendar.save_day_windows, {TODAY: DailyDealWindow(1, 2)})
    [journal] = (tmp_path / "hearts-backups").glob("*.json")
    assert json.loads(journal.read_text())["days"] == {str(TODAY): [1, 2, False]}
