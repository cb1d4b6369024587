"""A JSON snapshot of what the bot reads from a database.

Each sample stores one, which every later release must match.
"""

import json
import math
from dataclasses import astuple
from datetime import UTC, datetime

from pydantic_core import to_jsonable_python

from data import (
    daily_posts,
    leaderboards,
    lobby_subscriptions,
    matches,
    members,
    people,
    puzzles,
    reminders,
    reviews,
    servers,
)
from data.seasons import seasons, weeklies
from data.standings import fetch_rating
from data.tournaments import history, store
from hearts.cards import format_card_codes, parse_cards
from hearts.leaderboards import Leaderboard
from hearts.tournament.standings import compute_tournament_standings
from tests.release.fake_guild import SERVER


async def build_snapshot(db, now):
    async def read_all_rows(table, read_row):
        return {row_id: await read_row(db, row_id) for (row_id,) in await db.fetch_all(f"SELECT id FROM {table}")}

    snapshot = {
        "matches": await read_all_rows("matches", _read_match),
        "tournaments": await read_all_rows("tournaments", _read_tournament),
        "people": await read_all_rows("people", _read_person),
        "seasons": await read_all_rows("seasons", _read_season),
        "server": await _read_server(db),
        "boards": await _read_leaderboards(db, datetime.fromtimestamp(now, UTC).date()),
    }
    return to_jsonable_python(snapshot, fallback=str)


async def _read_match(db, match):
    table = await matches.load_match_table(db, match)
    return {
        "mode": table.mode,
        "totals": [record.board.totals_after for record in table.records if record.board.over],
        "held": [format_card_codes(held) for record in table.records[-1:] for held in record.hand.held_cards],
        "deals_to_come": len(table.preset_deals),
        "reviews": {person: await _read_reviews(db, table, person) for person in table.people},
    }


async def _read_reviews(db, table, person):
    rows = await db.fetch_all("SELECT number, mistakes FROM reviews WHERE match = ? AND person = ?", table.id, person)
    payloads = {hand_index: json.loads(review_json) for hand_index, review_json in rows}
    return {
        stored.hand_index: stored.review or _to_version_2_review(stored, payloads[stored.hand_index])
        for stored in await reviews.fetch_person_reviews(db, person, math.inf)
        if stored.match_opened_at == table.opened_at and stored.hand_index in payloads
    }


def _to_version_2_review(stored, payload):
    """Return `stored` under version 2's keys. The fields that the bot no longer reads come from the row's `payload`."""
    mistakes = [
        {
            "index": mistake.decision_index,
            "better": mistake.better_move,
            "cost": mistake.cost,
            "noise": noise,
            "reason": dict(zip(("why", "cards", "other", "figures", "against"), astuple(mistake.reason), strict=True)),
            "for_the_match": is_match_cost,
        }
        for mistake, (*_, noise, _, is_match_cost) in zip(stored.mistakes, payload["mistakes"], strict=True)
    ]
    doubts = [{"index": index, "other": parse_cards(codes)} for index, codes in payload["doubts"]]
    return {"mistakes": mistakes, "doubts": doubts, "fair_queen": payload["fair_queen"], "cost": stored.cost}


async def _read_tournament(db, tournament_id):
    tournament = await store.load_tournament(db, tournament_id)
    views = {str(viewer): compute_tournament_standings(tournament, viewer) for viewer in (None, *tournament.people)}
    return {
        "entrants": tournament.entrants,
        "pars": tournament.pars,
        "standings": {viewer: [(row.person, row.place, row.total) for row in rows] for viewer, rows in views.items()},
    }


async def _read_person(db, person_id):
    return {
        "person": await people.fetch_person(db, person_id),
        "nicknames": await members.fetch_nicknames(db, person_id),
        "rating": (await fetch_rating(db, person_id)).display_value,
        "tournaments": await history.fetch_player_tournament_stats(db, person_id),
        "puzzles": {
            # The samples hold the first eight fields, with the answer as one card or None.
            puzzle_id: (*attempt[:3], *(attempt.answer or [None]), *attempt[4:8])
            for puzzle_id, attempt in (await puzzles.fetch_puzzle_attempts(db, person_id)).items()
        },
        "reminder": await reminders.find_reminder(db, person_id),
        "calls": await lobby_subscriptions.fetch_subscribed_servers(db, person_id),
    }


async def _read_season(db, season_id):
    stored = await seasons.fetch_season(db, SERVER, season_id)
    rows = [(row.person, row.place, row.points) for row in await seasons.fetch_season_standing_rows(db, stored)]
    return {"season": stored.season, "table": rows, "champions": await seasons.fetch_season_champions(db, season_id)}


async def _read_server(db):
    return {
        "settings": await servers.fetch_server_settings(db, SERVER),
        "weeklies": await weeklies.fetch_server_weekly_tournaments(db, SERVER),
        "results_in": (await daily_posts.find_daily_post_state(db, SERVER)).channel,
    }


async def _read_leaderboards(db, today):
    pages = {
        board: await leaderboards.fetch_leaderboard_page(db, SERVER, board.get_key(today)) for board in Leaderboard
    }
    return {
        board: [(record.person.id, record.place, record.merit) for record in page.records]
        for board, page in pages.items()
    }
