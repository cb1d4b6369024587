"""Helpers that manage weeklies and seasons as a moderator, and insert results without playing any card."""

import csv
import io

from data.tournaments import store
from hearts.tournament.state import Entrant, Tournament, TournamentOutcome
from tests.bot.daily.helpers import get_today


async def open_seasons_admin(moderator):
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Weeklies and seasons")


async def select_by_label(player, menu, label):
    [option] = [candidate for candidate in player.panel.get_control(menu).options if candidate.label == label]
    await player.select_options(menu, option.value)


async def add_weekly(moderator, **choices):
    await open_seasons_admin(moderator)
    await moderator.tap_button("Add a weekly")
    for menu, label in choices.items():
        await select_by_label(moderator, menu.title(), label)
    await moderator.tap_button("Save")
    await moderator.harness.advance_time(4)


async def start_season(moderator, weeks=4, counts=None):
    await open_seasons_admin(moderator)
    await moderator.tap_button("Start a season")
    await select_by_label(moderator, "Length", f"{weeks} weeks")
    if counts:
        await select_by_label(moderator, "What counts", counts)
    await moderator.tap_button("Start the season")


async def fetch_person_id(harness, player):
    await player.run_command("hearts-leaderboard")
    return (await harness.bot.services.user_cache.find_person(player.actor.id)).id


async def join_boards(harness, *players):
    """Add each of `players` to the server's leaderboards, and return their person ids."""
    person_ids = [await fetch_person_id(harness, player) for player in players]
    for person in person_ids:
        await harness.db.execute_write(
            "INSERT OR IGNORE INTO members (person, server) VALUES (?, ?)", person, harness.guild.id
        )
    return person_ids


async def insert_finished_tournament(harness, *ranked_players, weekly=True):
    """Store a tournament that has just ended, with `ranked_players` in finishing order."""
    people, now = [await fetch_person_id(harness, player) for player in ranked_players], harness.clock.now()
    tournament = Tournament(
        **{"server": harness.guild.id, "channel": harness.channel.id, "host": None, "opened_at": now, "ended_at": now},
        series=f"weekly/0/{get_today(harness)}" if weekly else "",
        entrants=tuple(map(Entrant, people)),
    )
    async with harness.db.transaction() as tx:
        tournament = await store.insert_tournament(tx, tournament)
        store.write_tournament(tx, tournament, tournament.end_tournament(TournamentOutcome.CANCELLED, now))
        tx.execute("UPDATE tournaments SET wound_up = 1 WHERE id = ?", tournament.id)
        for place, person in enumerate(people, 1):
            statement = "UPDATE entrants SET place = ?, total = '0' WHERE tournament = ? AND person = ?"
            tx.execute(statement, place, tournament.id, person)


async def read_season_standings(player):
    snapshot = await player.run_command("hearts-leaderboard", board="season")
    lines = (await snapshot.read_scene()).rows if snapshot.message.attachments else ()
    return [(line.place, line.badge.name, line.score_text) for line in lines]


async def download_csv(player):
    if player.panel.has_control("Rules and more"):
        await player.tap_button("Rules and more", player.panel)
    await player.tap_button("Download CSV")
    data = await player.private_messages[-1].message.attachments[0].read()
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
