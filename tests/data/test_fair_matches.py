"""Seeded properties: data deletion, forfeits and moderator actions never improve anyone's result."""

from dataclasses import replace
from datetime import date
from random import Random
from zoneinfo import ZoneInfo

import pytest

from data import attempts, people, privacy, standings
from data.connection import open_database
from data.seasons import seasons
from hearts.errors import Refusal
from hearts.record import MoveSource
from hearts.seasons.season import Season
from hearts.table import play, presence
from hearts.table.absence import compute_player_absences
from hearts.table.state import MatchEndReason, VoteKind
from tests.bot.daily.stub_deals import build_stub_deal
from tests.data.match_driver import SERVER, MatchDriver
from tests.data.test_match_endings import play_random_moves

TODAY = date(2027, 1, 15)


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        yield db


async def create_person(db, discord_id):
    return await people.upsert_person(db, discord_id, f"P{discord_id}", f"p{discord_id}", None)


async def fetch_displayed_rating(db, person):
    return (await standings.fetch_rating(db, person.id)).display_value


async def play_forfeited_match(driver, winner, leaver, delete_in_match=False):
    await driver.start_match(winner, leaver)
    await driver.play_hand()
    await driver.apply_transition(presence.leave_table, leaver.id)
    if delete_in_match:
        await privacy.erase_personal_data(driver.db, leaver, TODAY)
    await driver.finish_match()


async def run_forfeit_series(db, seed, discord_id, deletions):
    """Return the winner's rating after each match. `deletions` says when the leaver deletes their data in each."""
    driver, winner, ratings = MatchDriver(db, seed), await create_person(db, discord_id), []
    for deletion in deletions:
        leaver = await create_person(db, discord_id + 1)
        await play_forfeited_match(driver, winner, leaver, delete_in_match=deletion == "during")
        if deletion == "after":
            await privacy.erase_personal_data(db, leaver, TODAY)
        ratings.append(await fetch_displayed_rating(db, winner))
    return ratings


@pytest.mark.parametrize("choices", [["after"], ["during"], ["after", "during", "never"]], ids=str)
@pytest.mark.parametrize("seed", range(2))
async def test_an_opponent_who_deletes_their_data_gives_no_more_rating_than_one_who_only_leaves(db, seed, choices):
    baseline = await run_forfeit_series(db, seed, 100, ["never"] * 8)
    with_deletion = await run_forfeit_series(db, seed, 200, Random(seed).choices(choices, k=8))
    assert with_deletion[0] == baseline[0] > 1000
    assert [(actual, limit) for actual, limit in zip(with_deletion, baseline, strict=True) if actual > limit] == []


async def test_a_winner_who_deletes_their_data_keeps_the_discount(db):
    driver, loser, ratings = MatchDriver(db), await create_person(db, 100), []
    for _ in range(2):
        driver.rng, winner = Random(0), await create_person(db, 200)
        await play_forfeited_match(driver, winner, loser)
        ratings.append(await fetch_displayed_rating(db, winner))
        await privacy.erase_personal_data(db, winner, TODAY)
    assert ratings[1] - 1000 <= (ratings[0] - 1000) / 2


async def test_a_deletion_does_not_discount_a_win_over_an_established_player(db):
    ratings = []
    for discord_id, delete in (100, False), (200, True):
        driver = MatchDriver(db)
        winner, leaver, established = [await create_person(db, discord_id + offset) for offset in range(3)]
        await driver.start_match(established, hands=1)
        await driver.finish_match()
        driver.now += 60
        await play_forfeited_match(driver, winner, leaver, delete_in_match=delete)
        await play_forfeited_match(driver, winner, established)
        ratings.append(await fetch_displayed_rating(db, winner))
    assert ratings[0] == ratings[1]


async def test_a_deletion_never_gives_a_second_daily_attempt_or_changes_the_score_histogram(db):
    driver, deal = MatchDriver(db), build_stub_deal(TODAY)
    entrants = await driver.create_people(6)
    for person in entrants:
        await driver.play_daily_deal(person, deal)
    expected = await attempts.fetch_daily_score_histogram(db, TODAY)
    for person in driver.rng.sample(entrants, 4):
        await privacy.erase_personal_data(db, person, TODAY)
        with pytest.raises(Refusal, match="had your attempt"):
            await driver.play_daily_deal(await create_person(db, person.discord_id), deal)
        assert await attempts.fetch_daily_score_histogram(db, TODAY) == expected


async def begin_season(driver):
    season = Season(
        server=SERVER, number=1, channel=5, zone=ZoneInfo("UTC"), began_at=driver.now, counts_rated_matches=True
    )
    return await seasons.start_season(driver.db, season)


async def fetch_season_points(db, season):
    return {row.person: row.points for row in await seasons.fetch_season_standing_rows(db, season)}


async def test_season_points_go_only_to_three_or_more_people_who_each_finished_a_hand(db):
    driver, rng, field_sizes = MatchDriver(db), Random(0), set()
    season = await begin_season(driver)
    for index in range(16):
        players = [await create_person(db, 100 * (index + 1) + offset) for offset in range(rng.choice([3, 4]))]
        roles = {person: rng.choice(["stay", "stay", "leave late", "leave early", "idle"]) for person in players[1:]}
        idle = [person for person, role in roles.items() if role == "idle"]
        await driver.start_match(*players)
        for person in (person for person, role in roles.items() if role == "leave early"):
            await driver.apply_transition(presence.leave_table, person.id)
        await driver.play_hand(covered=idle)
        for person in (person for person, role in roles.items() if role == "leave late"):
            await driver.apply_transition(presence.leave_table, person.id)
        await driver.finish_match(covered=idle)
        finishers = {person.id for person in players if roles.get(person) not in ("leave early", "idle")}
        points = await fetch_season_points(db, season)
        assert points.keys() & {person.id for person in players} == (finishers if len(finishers) >= 3 else set())
        await privacy.erase_personal_data(db, rng.choice(players), TODAY)
        assert await fetch_season_points(db, season) == points
        field_sizes.add(len(finishers))
    assert {1, 2, 3} <= field_sizes


@pytest.mark.parametrize("ending", [MatchEndReason.AGREED, MatchEndReason.ABANDONED])
async def test_a_match_in_which_only_forfeits_are_rated_gives_no_season_points(db, ending):
    driver = MatchDriver(db)
    season, (*others, leaver) = await begin_season(driver), await driver.create_people(3)
    await driver.start_match(*others, leaver, target=100)
    await driver.play_hand()
    await driver.apply_transition(presence.leave_table, leaver.id)
    for person in others:
        if ending == MatchEndReason.AGREED:
            await driver.apply_transition(presence.cast_vote, person.id, VoteKind.END, True)
        else:
            await driver.apply_transition(presence.leave_table, person.id)
    assert driver.table.end_reason == ending
    assert await fetch_season_points(db, season) == {}


@pytest.mark.parametrize("seed", range(10))
async def test_a_moderator_who_ends_their_own_match_at_any_point_forfeits_it(db, seed):
    driver = MatchDriver(db, seed)
    moderator, opponent = await driver.create_people(2)
    await driver.start_match(moderator, opponent, target=100, rated=False)
    for _ in range(driver.rng.randrange(3)):
        await driver.apply_transition(play_random_moves, driver.rng, driver.rng.randint(5, 40))
    await driver.apply_transition(presence.end_table_by_moderator, moderator.id)
    assert [(placing.person, placing.place) for placing in driver.table.result.counted_placings] == [(moderator.id, 2)]


@pytest.mark.parametrize("seed", range(3))
async def test_resuming_a_match_without_the_opponent_never_makes_them_forfeit(db, seed):
    driver = MatchDriver(db, seed)
    resumer, opponent = await driver.create_people(2)
    await driver.start_match(resumer, opponent, target=100)
    await driver.apply_transition(play_random_moves, driver.rng, driver.rng.randint(5, 40))
    await driver.apply_transition(lambda table, now: replace(table, is_explicitly_paused=True))
    await driver.apply_transition(presence.set_table_paused, resumer.id, False)
    await driver.finish_match(covered=[opponent])
    assert not driver.table.result.forfeits


async def test_missed_turns_count_again_after_the_opponent_returns_to_a_resumed_match(db):
    driver = MatchDriver(db)
    resumer, opponent = await driver.create_people(2)
    await driver.start_match(resumer, opponent, target=100)
    await driver.apply_transition(lambda table, now: replace(table, is_explicitly_paused=True))
    await driver.apply_transition(presence.set_table_paused, resumer.id, False)
    await driver.play_hand(covered=[opponent])
    assert compute_player_absences(driver.table)[opponent.id].covered_turns == 0
    await driver.apply_transition(presence.reclaim_seat, opponent.id)
    await driver.apply_transition(play.deal_next_hand, play.Dealer(driver.rng))
    await driver.play_hand(covered=[opponent])
    covered_turns = sum(move.actor == MoveSource.COVER for move in driver.table.record.moves)
    assert compute_player_absences(driver.table)[opponent.id].covered_turns == covered_turns > 0
