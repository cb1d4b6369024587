"""The expected contents of version 1's sample. Never regenerate the file, or edit its expected values."""

from datetime import date

import pytest

from bot.ui.location import Screen, ScreenLocation
from bot.ui.panel_state import PanelState
from data import (
    attempts,
    daily_posts,
    days,
    leaderboards,
    matches,
    messages,
    people,
    profiles,
    replies,
    reviews,
    servers,
)
from data.messages import TablePostKind
from data.people import IntermissionTheme, UserPreferences
from hearts.leaderboards import Leaderboard
from hearts.options import Level, PlaySpeed, TableOptions
from hearts.review import review_decisions
from hearts.rules import Game, Moon
from hearts.table import lobby
from hearts.table.dealer import Dealer
from hearts.table.state import MatchEndReason, TablePhase
from tests.data.match_driver import SERVER, MatchDriver
from tests.release.stored import SAMPLES_DIRECTORY, open_sample_copy

ANN, BEN, CLEO, DELETED_PERSON = 1, 2, 3, 4
MONDAY, TUESDAY = date(2027, 3, 1), date(2027, 3, 2)
UNFINISHED_MATCH_IDS = 10, 11, 12, 13
NON_DEFAULT_OPTIONS = TableOptions(
    Level.EXPERT, Game.SPOT, 5, 50, 4, Moon.SUBTRACT, True, PlaySpeed.STATELY, 30, True, False
)


@pytest.fixture
async def db(tmp_path):
    async with open_sample_copy(SAMPLES_DIRECTORY / "version-1.sqlite", tmp_path) as db:
        yield db


async def test_its_logs_hold_every_kind_of_entry(db):
    tables = [await matches.load_match_table(db, match) for (match,) in await db.fetch_all("SELECT id FROM matches")]
    kinds = {entry.kind for table in tables for record in table.records for entry in record.log}
    assert kinds == {"pass", "play", "undo", "hint", "away", "back", "leave"}


async def test_its_hands_replay_to_the_same_totals(db):
    totals = [(await matches.load_match_table(db, match)).board.totals_after for match in (1, 2, 3, 4, 10)]
    assert totals == [(26, 50, 38, 42), (5, 21, 5, 21), (5, 0, 17, 4), (4, 1, 13, 8), (77, 0, -8, 0, 50)]


async def test_its_unfinished_matches_are_played_to_the_end(db):
    assert [match.id for match in await matches.fetch_unfinished_matches(db, BEN)] == [11, 10]
    driver = MatchDriver(db)
    driver.now += 1000
    for match in UNFINISHED_MATCH_IDS:
        driver.table = await matches.load_match_table(db, match)
        if driver.table.phase == TablePhase.LOBBY:
            await driver.apply_transition(lobby.start_match, driver.table.host, Dealer(driver.rng))
        await driver.finish_match()
        assert (await matches.load_match_table(db, match)).end_reason == MatchEndReason.PLAYED_OUT
    assert (await attempts.find_daily_attempt(db, CLEO, TUESDAY)).score is not None


async def test_its_leaderboards_are_unchanged(db):
    released = map(Leaderboard, ("today", "yesterday", "week", "month", "all", "streaks", "ratings"))
    pages = {board: await leaderboards.fetch_leaderboard_page(db, SERVER, board.get_key(TUESDAY)) for board in released}
    assert {board: [(record.person.id, *record[1:4]) for record in page.records] for board, page in pages.items()} == {
        "today": [(BEN, 1, 0, 3), (ANN, 2, -1, 3)],
        "yesterday": [(ANN, 1, -4, 1)],
        **{span: [(ANN, 1, 4, 2), (BEN, 2, 3, 1)] for span in ("week", "month", "all")},
        "streaks": [(ANN, 1, 2, 2), (BEN, 2, 1, 1)],
        "ratings": [],  # Their ratings are based on one match, which is below the minimum for listing.
    }


async def test_its_profiles_are_unchanged(db):
    profile = await profiles.fetch_player_profile(db, ANN, ANN, 0)
    # The upgrade recomputes the rating.
    assert (profile.trend, profile.rating.display_value) == ((6, 4, 16, 7, 1, 4, 4, 1), 1069)
    assert [(rivalry.rival.id, rivalry.ahead, rivalry.behind) for rivalry in profile.rivalries] == [
        (BEN, 2, 0),
        (CLEO, 1, 0),
    ]


async def test_preferences_and_server_settings_are_kept(db):
    ann = await people.fetch_person(db, ANN)
    assert (ann.options, ann.preferences) == (
        NON_DEFAULT_OPTIONS,
        UserPreferences(
            tap_twice=True,
            large_cards=True,
            four_colours=True,
            plain_courts=True,
            suit_order="HSDC",
            high_first=True,
            intermission=IntermissionTheme.INBOX,
        ),
    )
    assert (await people.fetch_person(db, DELETED_PERSON)).discord_id is None
    assert await servers.fetch_server_settings(db, SERVER) == servers.ServerSettings((5, 6), threads=True)
    assert (await daily_posts.find_daily_post_state(db, SERVER)).channel == 5


async def test_a_hand_that_it_reviewed_is_reviewed_again_with_reasons(db):
    assert await reviews.find_hand_review(db, 1, 0, 1) is None
    record = (await matches.load_match_table(db, 1)).records[0]
    assert await db.fetch_one("SELECT person FROM reviews WHERE (match, number, seat) = (1, 0, 1)") == (
        record.people[1],
    )
    new_review = review_decisions(record.get_decisions(1)[-6:])
    await reviews.save_hand_review(db, 1, record, 1, new_review, 0)
    assert await reviews.find_hand_review(db, 1, 0, 1) == new_review


async def test_its_messages_and_daily_deals_are_kept(db):
    message_ref, state = (await messages.fetch_panels(db, 10))[ANN]
    covered_menu = ScreenLocation(Screen.INTERMISSION, back=ScreenLocation(Screen.MENU))
    assert (message_ref.message, message_ref.token) == (60, "token")
    assert PanelState.from_json(state) == PanelState(4, "QS", hinted=True, location=covered_menu, server=SERVER)
    assert await messages.fetch_table_posts(db, 10) == {
        61: TablePostKind.TABLE,
        62: TablePostKind.TURN_NOTIFICATION,
        63: TablePostKind.INVITATION,
    }
    deal = await days.find_daily_deal(db, MONDAY)
    assert deal.replay_expert_actions().board.scores[deal.seat] == deal.par == 3
    for position, reply in deal.iter_computer_moves():
        assert await replies.find_cached_computer_move(db, replies.DealKey.from_day(MONDAY), position) == reply
