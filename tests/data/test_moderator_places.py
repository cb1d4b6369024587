"""A moderator's ruling on a rival improves everyone's place on the leaderboards except their own."""

from random import Random

import pytest

from data import leaderboards, moderation, standings
from data.connection import open_database
from hearts.daily.calendar import ONE_DAY
from hearts.errors import Refusal
from hearts.leaderboards import Leaderboard
from tests.data.test_best_five_days import SERVER, WEEK, populate_database

MODERATOR, OTHER_MODERATOR, SUNDAY = 1, 2, WEEK[-1]


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        await populate_database(db)
        async with db.transaction() as tx:
            for person in range(1, 9):
                tx.insert_row("ratings", person=person, mu=20 + person, sigma=1, matches=50)
                await standings.rebuild_leaderboard_standings(tx, person)
        yield db


async def fetch_places(db, person):
    pages = [
        await leaderboards.fetch_leaderboard_page(db, SERVER, leaderboard.get_key(SUNDAY), viewer=person)
        for leaderboard in Leaderboard
    ]
    pages.append(await leaderboards.fetch_stars_page_excluding_days(db, SERVER, Leaderboard.WEEK, [SUNDAY], 0, person))
    pages.append(await leaderboards.fetch_grace_period_streaks_page(db, SERVER, SUNDAY, 0, person))
    return [page.viewer_record.place for page in pages]


@pytest.mark.parametrize("seed", range(3))
async def test_no_ruling_changes_its_moderators_place(db, seed):
    rng, expected = Random(seed), await fetch_places(db, MODERATOR)
    for _ in range(8):
        rival = rng.randint(2, 8)
        if rng.random() < 0.4:
            await moderation.set_member_hidden(db, SERVER, rival, True, MODERATOR)
        else:
            await moderation.set_daily_result_removed(db, SERVER, rival, rng.choice(WEEK[-3:]), True, MODERATOR)
        assert await fetch_places(db, MODERATOR) == expected


@pytest.mark.parametrize(("moderator", "expected_winners"), [(MODERATOR, []), (OTHER_MODERATOR, [MODERATOR])])
async def test_only_another_moderators_ruling_makes_a_moderator_the_winner(db, moderator, expected_winners):
    day = SUNDAY + ONE_DAY
    async with db.transaction() as tx:
        for person, score in (3, 0), (MODERATOR, 1):
            tx.execute("UPDATE attempts SET score = ? WHERE person = ? AND day = ?", score, person, str(day))
            await standings.rebuild_leaderboard_standings(tx, person)
    await moderation.set_member_hidden(db, SERVER, 3, True, moderator)
    page = await leaderboards.fetch_leaderboard_page(db, SERVER, Leaderboard.TODAY.get_key(day))
    assert [record.person.id for record in page.records if record.place == 1] == expected_winners
    assert await leaderboards.fetch_daily_deal_winners(db, SERVER, day) == expected_winners


async def test_a_moderator_cannot_put_back_their_result_that_another_removed(db):
    for moderator in OTHER_MODERATOR, MODERATOR:
        await moderation.set_daily_result_removed(db, SERVER, MODERATOR, SUNDAY, True, moderator)
    with pytest.raises(Refusal, match="another moderator"):
        await moderation.set_daily_result_removed(db, SERVER, MODERATOR, SUNDAY, False, MODERATOR)
