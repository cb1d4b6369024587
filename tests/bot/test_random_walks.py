"""Random walks from every table mode: invariants hold after each action, and every match ends."""

import re
from itertools import islice
from random import Random

import discord
import pytest

from bot.ui.content import MAX_CONTENT_LENGTH
from bot.ui.custom_ids import ComponentAction, CustomId
from data import maintenance, people, privacy, servers
from data.backup import create_backup
from data.people import ImagePreference
from data.restore import restore_backup
from data.servers import ServerSettings
from data.tournaments import store
from hearts.computers import easy, expert
from hearts.options import HouseRules
from hearts.table.mode import TableMode
from hearts.table.schedule import MATCH_TTL_SECONDS
from hearts.table.state import MatchEndReason
from hearts.tournament.tables import summarize_tournament_table
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.harness import CARD_ID_PATTERN
from tests.bot.seasons.helpers import add_weekly, insert_finished_tournament, start_season
from tests.bot.test_double_taps import tap_twice
from tests.bot.tournaments.helpers import (
    DAY,
    create_tournament,
    delete_data,
    get_result_posts,
    get_signup_post,
    tap_play,
)

pytestmark = pytest.mark.usefixtures("used_intermission")

# Actions that are slow, or that use a separate message and do not affect a table.
EXCLUDED_ACTIONS = {
    ComponentAction.HINT,
    ComponentAction.WATCH,
    ComponentAction.SOUND,
    ComponentAction.RULES,
    ComponentAction.CHANNEL_TEST,
}
COMMANDS = "hearts-games", "hearts-stats", "hearts-leaderboard", "hearts-daily"


async def set_up_anytime_tournament(harness, players):
    await create_tournament(harness, *players, closes="1h")
    await tap_twice(players[0], get_signup_post(harness).get_control("Play").custom_id, get_signup_post(harness))
    await tap_play(harness, *players[1:])


async def set_up_challenge(harness, players):
    await create_tournament(harness, players[0], against=players[1].actor)
    await tap_play(harness, *players[:2])


async def set_up_live_tournament(harness, players, **options):
    await create_tournament(harness, *players[:2], **options or {"format": "live", "deals": 8})
    await players[0].tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, players[1])


async def set_up_match_tournament(harness, players):
    await set_up_live_tournament(harness, players, format="matches")


async def set_up_cancellation_with_newcomer(harness, players):
    await players[0].run_command(game="cancellation", hands=1, speed="off", level="easy")
    await players[1].tap_button("Join")
    await players[1].tap_button("I'm new")
    await players[0].tap_button("Deal")


async def set_up_daily_deal_and_first_hand(harness, players):
    await players[0].run_command("hearts-learn")
    await players[0].tap_button("Play a first hand")
    for player in players[1:]:
        await player.run_command("hearts-daily")


async def set_up_weekly_in_season(harness, players):
    await start_season(players[2], counts="All tournaments and rated matches")
    await insert_finished_tournament(harness, *players)
    await add_weekly(players[2], format="In your own time, for 7 days", length="2 deals")
    await tap_play(harness, *players)


async def set_up_rated_match(harness, players):
    await harness.start_match(*players[:2], target=50, clock=30)


async def set_up_past_deal_and_watched_hand(harness, players):
    await play_daily(harness, players[0])
    await advance_to_next_day(harness)
    await players[1].run_command("hearts-leaderboard")
    await players[1].tap_button("Past deals")
    await players[1].tap_button("Play ")
    await players[2].run_command("hearts-watch")


async def set_up_retry_and_replay(harness, players):
    await harness.start_match(players[0], hands=1)
    await harness.play_hand(players[0])
    await players[0].tap_button("Review")
    await players[0].tap_button("Post hand")
    await players[1].tap_button("Play these cards")
    await players[0].tap_button("Try it from here")


MODES_BY_SETUP = {
    set_up_anytime_tournament: {TableMode.ANYTIME},
    set_up_challenge: {TableMode.ANYTIME},
    set_up_live_tournament: {TableMode.LIVE},
    set_up_match_tournament: {TableMode.TOURNAMENT_MATCH},
    set_up_cancellation_with_newcomer: {TableMode.CASUAL},
    set_up_daily_deal_and_first_hand: {TableMode.DAILY, TableMode.FIRST_HAND},
    set_up_weekly_in_season: {TableMode.ANYTIME},
    set_up_rated_match: {TableMode.RATED},
    set_up_past_deal_and_watched_hand: {TableMode.ARCHIVE, TableMode.WATCH},
    set_up_retry_and_replay: {TableMode.SECOND_TRY, TableMode.REPLAY},
}


class RandomWalk:
    def __init__(self, harness, seed):
        self.harness, self.rng = harness, Random(seed)
        self.players = [
            harness.create_player("Ann"),
            harness.create_player("Ben"),
            harness.create_player("Mo", is_moderator=True),
        ]
        self.tap_history, self.backup_path, self.was_restored = [], None, False

    async def run_step(self):
        action_weights = {
            **{
                self.make_move: 22,
                self.make_moves: 6,
                self.tap_random_control: 36,
                self.double_tap_random_control: 8,
                self.tap_stale_control: 8,
            },
            **{
                self.run_random_command: 3,
                self.advance_time: 10,
                self.skip_time: 1,
                self.restart_bot: 3,
                delete_data: 1,
                self.back_up_or_restore: 2,
            },
            self.open_intermission: 3,
        }
        [action], player = (
            self.rng.choices(list(action_weights), action_weights.values()),
            self.rng.choice(self.players),
        )
        other_states = {
            other: (other.tap_count, self.get_intermission_message_ids(other))
            for other in self.players
            if other is not player
        }
        newest_id, text_only_players = self.newest_message_id, await self.fetch_text_only_players()
        await action(player)
        for other, (tap_count, intermission_ids) in other_states.items():
            assert other.tap_count > tap_count or intermission_ids <= self.get_intermission_message_ids(other)
        for reader in text_only_players & await self.fetch_text_only_players():
            new_messages = (
                snapshot
                for snapshot in self.get_recent_messages(reader)
                if snapshot.id > newest_id and snapshot.is_ephemeral
            )
            assert not [
                file
                for snapshot in new_messages
                for file in snapshot.message.attachments
                if file.filename.endswith(".jpg")
            ]

    @property
    def newest_message_id(self):
        return max(self.harness.env.backend.messages[self.harness.channel.id])

    async def fetch_text_only_players(self):
        people_by_player = {
            player: await people.find_person_by_discord_id(self.harness.db, player.actor.id) for player in self.players
        }
        return {
            player
            for player, person in people_by_player.items()
            if person and person.preferences.pictures == ImagePreference.NONE
        }

    def get_intermission_message_ids(self, player):
        """Return the ids of `player`'s ephemeral messages that show the Intermission."""
        messages = self.harness.env.backend.messages[self.harness.channel.id].values()
        private_messages = (
            message for message in messages if message.visible_to(player.actor.id) and not message.visible_to(None)
        )
        return {
            message.id for message in private_messages if re.search(r":intermission:\d+:0:off", str(message.components))
        }

    def get_recent_messages(self, player):
        return list(islice(self.harness.iter_bot_messages(player.channel, player.actor.id), 3))

    def choose_control(self, player):
        """Return `(custom_id, snapshot, values)` for a random control, or three Nones if there is none.

        Card buttons are excluded, because they would outnumber the other controls.
        """
        candidates = [
            (control, snapshot)
            for snapshot in (
                *self.get_recent_messages(player),
                *islice(self.harness.iter_bot_messages(player.channel, None), 2),
            )
            for control in snapshot.controls
            if not (control.disabled or CARD_ID_PATTERN.search(control.custom_id))
            and CustomId.parse(control.custom_id).action not in EXCLUDED_ACTIONS
            and (isinstance(control, discord.Button) or control.options)
        ]
        if not candidates:
            return None, None, None
        control, snapshot = self.rng.choice(candidates)
        values = [self.rng.choice(control.options).value] if isinstance(control, discord.SelectMenu) else None
        self.tap_history.append((player, control.custom_id, values))
        return control.custom_id, snapshot, values

    async def make_move(self, player):
        """Tap the next move on `player`'s panel, and return whether there was one.

        A restore may have removed the panel's table, so no tap is guaranteed to succeed.
        """
        for snapshot in [
            candidate for candidate in self.get_recent_messages(player) if candidate.is_ephemeral and candidate.controls
        ][:1]:
            preferred_labels = [
                label for label in ("Pass", "Next hand", "Open", "My hand") if label in snapshot.enabled_labels
            ]
            for name in [
                *preferred_labels,
                *(code for code in snapshot.playable_cards if code not in snapshot.raised_cards),
                *snapshot.raised_cards,
            ][:1]:
                await player.tap_button(name, snapshot)
                return True
        return False

    async def make_moves(self, player):
        for _ in range(12):
            if not any([await self.make_move(mover) for mover in self.players]):
                await self.harness.advance_time(2)

    async def tap_random_control(self, player):
        custom_id, snapshot, values = self.choose_control(player)
        newest_id = self.newest_message_id
        await (player.tap_custom_id(custom_id, snapshot, values) if snapshot else self.run_random_command(player))
        assert not any(
            "don't recognise" in recent.text for recent in self.get_recent_messages(player) if recent.id > newest_id
        ), custom_id

    async def double_tap_random_control(self, player):
        custom_id, snapshot, values = self.choose_control(player)
        if snapshot:
            await tap_twice(player, custom_id, snapshot, values)

    async def tap_stale_control(self, player):
        if self.tap_history:
            player, custom_id, values = self.rng.choice(self.tap_history)
            for snapshot in [candidate for candidate in self.get_recent_messages(player) if candidate.is_ephemeral][:1]:
                await player.tap_custom_id(custom_id, snapshot, values)

    async def open_intermission(self, player):
        """Open `player`'s Intermission, challenge them and let their turn time out. Assert no ping is sent."""
        for snapshot in [
            candidate for candidate in self.get_recent_messages(player) if candidate.has_control("Intermission")
        ][:1]:
            await player.tap_button("Intermission", snapshot)
            ping_count, challenger = len(self.harness.get_pinged_ids()), self.players[self.players.index(player) - 1]
            await challenger.run_command("hearts-tournament", against=player.actor, deals=2)
            await self.harness.advance_time(45)
            assert (
                not self.get_intermission_message_ids(player)
                or player.actor.id not in self.harness.get_pinged_ids()[ping_count:]
            )

    async def run_random_command(self, player):
        await player.run_command(self.rng.choice(COMMANDS))

    async def advance_time(self, player):
        await self.harness.advance_time(self.rng.choice([1, 9, 31, 65]))

    async def skip_time(self, player):
        await self.harness.skip_time(self.rng.choice([DAY / 20, DAY + 1]))

    async def restart_bot(self, player):
        await self.harness.restart_bot(downtime_seconds=self.rng.choice([0, 1000]))

    async def back_up_or_restore(self, player):
        harness, path = self.harness, self.harness.settings.database
        if self.backup_path is None:
            self.backup_path = path.with_name("copy.db")
            await create_backup(path, self.backup_path)
        else:
            await maintenance.checkpoint_and_save_journal(harness.db)
            await harness.stop_bot()
            await restore_backup(path, self.backup_path)
            await harness.restart_bot()
            self.was_restored = True

    async def load_tournaments(self):
        db = self.harness.db
        return [
            await store.load_tournament(db, tournament_id)
            for (tournament_id,) in await db.fetch_all("SELECT id FROM tournaments")
        ]

    async def assert_invariants(self):
        harness = self.harness
        tables = {table.id: table for table in harness.bot.services.tables}
        for table in tables.values():
            if table.tournament and not table.over:
                assert not (table.aids or table.assisted_people)
        for tournament in await self.load_tournaments():
            for tournament_table in tournament.tables:
                if (table := tables.get(tournament_table.match)) and not tournament.over:
                    assert tournament_table == summarize_tournament_table(table)
                    assert bool(table.sealed_until) == tournament.format.is_duplicate
            for person in tournament.people:
                rounds = [tournament_table.round for tournament_table in tournament.get_person_tables(person)]
                assert len(rounds) == len(set(rounds))
        if await harness.db.fetch_one(deleted_people_query := "SELECT id FROM people WHERE discord_id IS NULL"):
            for table, column in await harness.db.fetch_all(privacy.PEOPLE_REFERENCES_SQL):
                remaining_rows = await harness.db.fetch_all(
                    f"SELECT * FROM {table} WHERE {column} IN ({deleted_people_query})"
                )
                assert table in privacy.ANONYMIZED_TABLES or not remaining_rows, table
        assert all(
            len(message.content) < MAX_CONTENT_LENGTH
            for message in harness.env.backend.messages[harness.channel.id].values()
        )

    async def assert_everything_ends(self):
        harness = self.harness
        for table in harness.bot.services.tables:
            stored_table = await harness.load_table(table.id)
            assert [record.hand for record in stored_table.records] == [record.hand for record in table.records]
        await harness.db.execute_write("DELETE FROM weeklies")  # Otherwise a weekly keeps creating tournaments.
        for _ in range(4):  # Live tables take too long to finish, so end each round early.
            for tournament in await self.load_tournaments():
                for tournament_table in tournament.tables if tournament.format.has_rounds else ():
                    await harness.bot.services.tables.end_match(tournament_table.match, MatchEndReason.EXPIRED)
            await harness.skip_time(MATCH_TTL_SECONDS + DAY)
            await harness.advance_time(65)
        assert not await harness.db.fetch_all("SELECT id FROM matches WHERE due_at")
        assert not await harness.db.fetch_all("SELECT id FROM tournaments WHERE NOT wound_up")
        assert not await harness.db.fetch_all(
            "SELECT match FROM hand_outcomes WHERE sealed_until > ?", harness.clock.now()
        )
        assert self.was_restored or len(get_result_posts(harness)) <= len(await self.load_tournaments())
        champions = [
            snapshot.text.partition("\n")[0]
            for snapshot in harness.get_public_messages()
            if " of season " in snapshot.text
        ]
        assert len(champions) == len({line.partition(" of season ")[2] for line in champions})


def test_the_walks_cover_every_table_mode():
    assert set().union(*MODES_BY_SETUP.values()) == set(TableMode)


@pytest.mark.parametrize(("seed", "set_up"), list(enumerate(MODES_BY_SETUP)))
async def test_invariants_hold_and_every_match_ends(harness, monkeypatch, seed, set_up, steps=40):
    """The `harness` fixture also fails this test if the bot logs an error."""
    monkeypatch.setattr(expert, "choose_move", easy.choose_move)
    rules = HouseRules(queen_breaks=True, first_trick_points=True)
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(house_rules=rules))
    walk = RandomWalk(harness, seed)
    await walk.players[seed % 2].run_command("hearts-settings")
    await walk.players[seed % 2].tap_button("Text only")
    await set_up(harness, walk.players)
    assert MODES_BY_SETUP[set_up] <= {table.mode for table in harness.bot.services.tables if not table.over}
    for _ in range(steps):
        await walk.run_step()
        await walk.assert_invariants()
    await walk.assert_everything_ends()
