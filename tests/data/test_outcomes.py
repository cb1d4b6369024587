"""Ratings, and the consistency of every statistic with the stored plays."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from itertools import permutations
from statistics import fmean

import pytest
from openskill.models import BradleyTerryFull

from data import leaderboards, matches, messages, outcomes, privacy, profiles
from data.connection import open_database
from data.database import StorageError
from data.messages import EphemeralMessageRef
from hearts.cards import QUEEN_OF_SPADES, Suit
from hearts.daily.calendar import ONE_DAY
from hearts.leaderboards import Leaderboard
from hearts.options import Level
from hearts.record import ActionKind, HandLogEntry, MoveSource
from hearts.rules import Direction, Game
from hearts.table import lobby, play, presence
from hearts.table.mode import TableMode
from hearts.table.state import MatchEndReason, VoteKind
from tests.bot.daily.stub_deals import build_stub_deal
from tests.data.match_driver import SERVER, MatchDriver
from tests.helpers import build_deal

MONDAY = date(2027, 3, 1)


@pytest.fixture
async def driver(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        yield MatchDriver(db)


async def fetch_own_profile(driver, person):
    return await profiles.fetch_player_profile(driver.db, person.id, person.id, driver.now)


async def fetch_ratings(driver, *people):
    return [(await fetch_own_profile(driver, person)).rating for person in people]


async def test_a_full_classic_match_between_people_is_rated_by_their_totals(driver):
    people = await driver.create_people(3)
    await driver.start_match(*people)
    await driver.finish_match()
    people.sort(key=lambda person: driver.table.board.totals_after[driver.table.find_seat(person.id)])
    first, second, third = (rating.display_value for rating in await fetch_ratings(driver, *people))
    assert first > second > third


async def test_the_leaderboard_lists_a_rating_after_three_matches(driver):
    people = await driver.create_people(2)
    for _ in range(3):
        assert not (await leaderboards.fetch_leaderboard_page(driver.db, SERVER, Leaderboard.RATINGS)).records
        await driver.start_match(*people)
        await driver.finish_match()
    page = await leaderboards.fetch_leaderboard_page(driver.db, SERVER, Leaderboard.RATINGS)
    displayed_ratings = [rating.display_value for rating in await fetch_ratings(driver, *people)]
    assert {record.person.id: record.merit for record in page.records} == {
        people[0].id: displayed_ratings[0],
        people[1].id: displayed_ratings[1],
    }


async def test_a_friend_who_joins_and_leaves_twenty_times_transfers_no_rating(driver):
    ann, friend = await driver.create_people(2)
    for _ in range(20):
        await driver.start_match(ann, friend)
        for person in friend, ann:
            await driver.apply_transition(presence.leave_table, person.id)
    ann_rating, friend_rating = await fetch_ratings(driver, ann, friend)
    assert (ann_rating.display_value, ann_rating.matches) == (1000, 0)
    assert friend_rating.display_value < 900
    page = await leaderboards.fetch_leaderboard_page(driver.db, SERVER, Leaderboard.RATINGS)
    assert [record.person.id for record in page.records] == [friend.id]


async def test_a_win_over_the_same_person_is_worth_less_for_thirty_days(driver):
    async def measure_gain():
        await driver.db.execute_write("DELETE FROM ratings")
        driver.rng.seed(0)
        await driver.start_match(*people)
        await driver.finish_match()
        return max(rating.display_value for rating in await fetch_ratings(driver, *people)) - 1000

    people = await driver.create_people(2)
    gains = [await measure_gain() for _ in range(3)]
    driver.now += 31 * 86400
    assert [*gains, await measure_gain()] == [69, 34, 23, 69]


@pytest.mark.parametrize("options", [{"rated": False}, {"aids": True}, {"hands": 1}, {"game": Game.PARTNERSHIP}])
async def test_other_matches_are_counted_but_not_rated(driver, options):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben, **options)
    await driver.finish_match()
    profile = await fetch_own_profile(driver, ann)
    assert (profile.rating.matches, sum(stats.played for stats in profile.matches)) == (0, 1)


async def test_a_finished_match_that_is_saved_again_counts_once(driver):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben)
    await driver.finish_match()
    await driver.apply_transition(lambda table, now: replace(table, last_activity_at=now))
    profile = await fetch_own_profile(driver, ann)
    assert (profile.rating.matches, sum(stats.played for stats in profile.matches)) == (1, 1)


async def test_a_match_ended_by_agreement_is_unrated(driver):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben)
    await driver.play_hand()
    for person in ann, ben:
        await driver.apply_transition(presence.cast_vote, person.id, VoteKind.END, True)
    assert driver.table.end_reason == MatchEndReason.AGREED
    assert [rating.matches for rating in await fetch_ratings(driver, ann, ben)] == [0, 0]


@pytest.mark.parametrize("mid_hand", [True, False])
@pytest.mark.parametrize("opponent_also_leaves", [True, False])
async def test_leaving_counts_as_last_place(driver, mid_hand, opponent_also_leaves):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben)
    if not mid_hand:
        await driver.play_hand()
    await driver.apply_transition(presence.leave_table, ann.id)
    await (driver.apply_transition(presence.leave_table, ben.id) if opponent_also_leaves else driver.finish_match())
    ann_rating, ben_rating = await fetch_ratings(driver, ann, ben)
    assert ann_rating.display_value < 1000
    assert ben_rating.display_value == 1000 if mid_hand else ben_rating.display_value > 1000
    assert [(stats.played, stats.won) for stats in (await fetch_own_profile(driver, ann)).matches] == [(1, 0)]


@pytest.mark.parametrize(("hands_covered", "forfeits"), [(1, False), (3, True)])
async def test_having_over_a_quarter_of_your_turns_covered_counts_as_last_place(driver, hands_covered, forfeits):
    people, state = await driver.create_people(2), driver.rng.getstate()
    await driver.start_match(*people, target=100, rated=False)
    await driver.finish_match()
    totals = {person: driver.table.board.totals_after[driver.table.find_seat(person.id)] for person in people}
    leader, other = sorted(people, key=totals.get)
    assert 4 < len(driver.table.records) < 12

    driver.rng.setstate(state)  # The same cards again.
    await driver.start_match(*people, target=100)
    for _ in range(hands_covered):
        await driver.play_hand(covered=[leader])
    await driver.finish_match()
    ahead, behind = await fetch_ratings(driver, leader, other)
    assert (ahead.display_value < behind.display_value) == forfeits


async def test_a_match_ended_in_someones_absence_is_still_rated(driver):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben)
    await driver.play_hand()
    await driver.apply_transition(play.cover_seat_with_computer, driver.table.find_seat(ann.id))
    await driver.apply_transition(presence.cast_vote, ben.id, VoteKind.END, True)
    assert [rating.matches for rating in await fetch_ratings(driver, ann, ben)] == [1, 1]


@pytest.mark.parametrize(
    "stop", [(presence.leave_table,), (presence.cast_vote, VoteKind.END, True)], ids=["leaves", "ends it"]
)
async def test_whoever_stays_places_above_a_leaver_however_they_then_stop(driver, stop):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben)
    await driver.play_hand()
    await driver.apply_transition(presence.leave_table, ann.id)
    await driver.apply_transition(stop[0], ben.id, *stop[1:])
    ann_rating, ben_rating = await fetch_ratings(driver, ann, ben)
    assert ann_rating.display_value < 1000 < ben_rating.display_value


@pytest.mark.parametrize("rated", [True, False])
async def test_when_both_leave_it_is_lost_on_both_profiles(driver, rated):
    people = await driver.create_people(2)
    await driver.start_match(*people, rated=rated)
    await driver.play_hand()
    for person in people:
        await driver.apply_transition(presence.leave_table, person.id)
    for person in people:
        assert [(stats.played, stats.won) for stats in (await fetch_own_profile(driver, person)).matches] == [(1, 0)]


async def test_leaving_between_hands_forfeits_even_with_the_same_seat_back(driver):
    ann, ben, *others = await driver.create_people(4)
    await driver.start_match(ann, ben, *others)
    await driver.play_hand()
    await driver.apply_transition(presence.leave_table, ben.id)
    await driver.apply_transition(presence.request_seat, ben.id)
    await driver.apply_transition(presence.answer_seat_request, ann.id, ben.id, True)
    await driver.finish_match()
    assert await driver.db.fetch_all("SELECT place, won FROM match_outcomes WHERE person = ?", ben.id) == [(4, 0)]


@pytest.mark.parametrize(("hands", "counted"), [(0, []), (1, [(1, 0)])])
async def test_a_lone_player_who_leaves_has_lost_once_a_hand_is_scored(driver, hands, counted):
    [ann] = await driver.create_people(1)
    await driver.start_match(ann)
    for _ in range(hands):
        await driver.play_hand()
    await driver.apply_transition(presence.leave_table, ann.id)
    assert [(stats.played, stats.won) for stats in (await fetch_own_profile(driver, ann)).matches] == counted


async def test_someone_deleted_in_mid_match_gets_no_new_rating_or_hand(driver):
    ann, ben = await driver.create_people(2)
    await driver.start_match(ann, ben)
    await driver.play_hand()
    await driver.apply_transition(presence.leave_table, ann.id)
    await privacy.erase_personal_data(driver.db, ann, MONDAY)
    await driver.finish_match()
    assert not await driver.db.fetch_all("SELECT * FROM rating_changes WHERE person = ?", ann.id)
    profile = await fetch_own_profile(driver, ann)
    assert (profile.hands, profile.rating.matches) == ({}, 0)
    assert (await fetch_own_profile(driver, ben)).rating.matches == 1


async def test_a_panel_whose_token_has_expired_is_deleted_when_its_match_ends(driver):
    [ann] = await driver.create_people(1)
    await driver.start_match(ann, hands=1)
    await messages.save_panel(driver.db, driver.table.id, ann.id, EphemeralMessageRef(5, 6, "token", driver.now), "{}")
    await messages.clear_expired_interaction_tokens(driver.db, driver.now)
    assert await messages.fetch_panels(driver.db, driver.table.id)
    await driver.finish_match()
    assert not await messages.fetch_panels(driver.db, driver.table.id)


async def test_a_latecomer_is_unrated(driver):
    ann, ben, cleo = await driver.create_people(3)
    await driver.start_match(ann, ben)
    await driver.play_hand()
    await driver.apply_transition(presence.request_seat, cleo.id)
    await driver.apply_transition(presence.answer_seat_request, ann.id, cleo.id, True)
    await driver.finish_match()
    assert [rating.matches for rating in await fetch_ratings(driver, ann, ben, cleo)] == [1, 1, 0]
    assert (await fetch_own_profile(driver, cleo)).matches


async def test_a_result_and_its_final_play_are_saved_atomically(driver, monkeypatch):
    async def raise_disk_full(tx, table):
        raise sqlite3.OperationalError("database or disk is full")

    [ann] = await driver.create_people(1)
    with monkeypatch.context() as patch:
        patch.setattr(outcomes, "record_match_end", raise_disk_full)
        with pytest.raises(StorageError):
            await driver.play_daily_deal(ann, build_stub_deal(MONDAY))
    assert (await fetch_own_profile(driver, ann)).is_empty
    await driver.play_hand()
    assert len((await fetch_own_profile(driver, ann)).results) == 1


async def play_varied_matches(driver, monkeypatch):
    ann, ben, cleo, dev = people = await driver.create_people(4)
    for players, options in [
        ((ann, ben), {}),
        ((ann, ben, cleo, dev), {}),
        ((cleo, ann, dev), {"jack": True, "level": Level.EXPERT}),
        ((ann,), {"level": Level.EASY, "hands": 4}),
        ((ann, ben), {"game": Game.SPOT, "hands": 1}),
        ((ben, cleo), {"players": 5, "hands": 1}),
    ]:
        await driver.start_match(*players, **options)
        await driver.finish_match()
    await driver.start_match(ann, ben, aids=True, hands=4)
    await driver.apply_transition(
        lambda table, now: table.append_log_entry(HandLogEntry(now, table.find_seat(ann.id), ActionKind.HINT))
    )
    await driver.play_hand(covered=[ben])
    await driver.finish_match()
    clubs = "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC"
    with monkeypatch.context() as patch:  # Whoever holds every club, with no pass, shoots the moon.
        patch.setattr(
            lobby,
            "start_hand",
            lambda table, now, *_, dealt=lobby.start_hand: dealt(table, now, build_deal(clubs), Direction.HOLD),
        )
        await driver.start_match(*people, hands=1)
    await driver.finish_match()
    await driver.play_replay(ann, build_stub_deal(MONDAY))
    for offset, players in enumerate([(ann, ben, cleo), (ann, cleo), (ann, ben), (ben, ann)]):
        for person in players:
            await driver.play_daily_deal(person, build_stub_deal(MONDAY + offset * ONE_DAY))
    await driver.play_daily_deal(cleo, build_stub_deal(MONDAY + 3 * ONE_DAY), late=True)
    return people


class ReferenceStatistics:
    """Every statistic recomputed from the deals and logs, independently of the production code."""

    def __init__(self):
        self.hands, self.matches = defaultdict(list), defaultdict(Counter)
        self.daily_scores, self.head_to_head = defaultdict(dict), defaultdict(Counter)
        self.model = BradleyTerryFull()
        self.ratings, self.rated_totals = defaultdict(self.model.rating), []

    def add_table(self, table):
        late = table.mode == TableMode.DAILY and table.record.log[-1].timestamp >= table.sealed_until
        helped = set()
        for record in table.records:
            piles = [
                [card for card in pile if card.suit == Suit.HEARTS or card == QUEEN_OF_SPADES]
                for pile in record.board.piles
            ]
            moon = any(len(pile) == 14 for pile in piles)
            for seat, person in enumerate(record.people):
                aided = any(
                    entry.seat == seat and (entry.kind == ActionKind.HINT or entry.actor == MoveSource.COVER)
                    for entry in record.log
                )
                kind = "replay" if late or table.mode == TableMode.REPLAY else "helped" if aided else "own"
                queen, shot = QUEEN_OF_SPADES in piles[seat], len(piles[seat]) == 14
                points = 26 * (not shot) if moon else len(piles[seat]) + 12 * queen
                is_comparable = table.options.game == Game.CLASSIC and len(piles) == 4
                self.hands[person, kind].append(
                    (
                        points if is_comparable else None,
                        not (piles[seat] or moon),
                        queen and not shot,
                        shot,
                        moon and not shot,
                    )
                )
                helped |= {person} if aided else set()
                if table.mode == TableMode.DAILY and person and not late:
                    self.daily_scores[person][date.fromisoformat(table.day)] = -26 if shot else points
        if table.capabilities.has_result:
            self.add_match(table, helped)

    def add_match(self, table, helped):
        totals = {person: table.board.totals_after[table.find_seat(person)] for person in table.people}
        level = "people" if len(totals) == len(table.seat_states) else table.options.level
        for person, total in totals.items():
            won = total == min(table.board.totals_after)
            self.matches[person][table.options.game, level, person in helped, table.options.hands > 0, won] += 1
        for one, other in permutations(totals, 2):
            self.head_to_head[one, other][(totals[one] > totals[other]) - (totals[one] < totals[other])] += 1
        if table.mode == TableMode.RATED:
            self.update_ratings(totals)

    def update_ratings(self, totals):
        leads = [
            sum(
                (earlier_totals[one] < earlier_totals[other]) - (earlier_totals[one] > earlier_totals[other])
                for earlier_totals in self.rated_totals
                if {one, other} <= set(earlier_totals)
            )
            for one, other in permutations(totals, 2)
            if totals[one] < totals[other]
        ]
        weight, after = fmean(1 / (1 + max(0, lead)) for lead in leads) / (len(totals) - 1), {}
        for one in totals:
            old = self.ratings[one]
            mu, sigma = old.mu, old.sigma
            for other in set(totals) - {one}:
                pair = [
                    [self.model.rating(self.ratings[person].mu, self.ratings[person].sigma)] for person in (one, other)
                ]
                [new], _ = self.model.rate(pair, ranks=[totals[one], totals[other]])
                mu, sigma = mu + weight * (new.mu - old.mu), sigma + weight * (new.sigma - old.sigma)
            after[one] = self.model.rating(mu, sigma)
        self.ratings.update(after)
        self.rated_totals.append(totals)

    def compute_stars(self, person):
        return {
            day: 2 + (score < build_stub_deal(day).par) - (score > build_stub_deal(day).par)
            for day, score in self.daily_scores[person].items()
        }


async def test_every_statistic_is_rebuilt_from_the_stored_plays(driver, monkeypatch):
    people, reference = await play_varied_matches(driver, monkeypatch), ReferenceStatistics()
    for (match,) in await driver.db.fetch_all("SELECT id FROM matches ORDER BY id"):
        reference.add_table(await matches.load_match_table(driver.db, match))

    moons = 0
    for person in people:
        profile, person_id = await fetch_own_profile(driver, person), person.id
        assert set(profile.hands) == {kind for owner, kind in reference.hands if owner == person_id}
        for kind, stats in profile.hands.items():
            points, *counts = zip(*reference.hands[person_id, kind], strict=True)
            assert stats == (
                len(points),
                pytest.approx(fmean(value for value in points if value is not None)),
                *map(sum, counts),
                sum(value is not None for value in points),
            )
            moons += stats.moons_shot
        assert list(profile.trend) == [hand[0] for hand in reference.hands[person_id, "own"] if hand[0] is not None]
        played = Counter({(*stats[:4], True): stats.won for stats in profile.matches})
        assert (
            played + Counter({(*stats[:4], False): stats.played - stats.won for stats in profile.matches})
            == reference.matches[person_id]
        )
        assert {result.day: result.score for result in profile.results} == reference.daily_scores[person_id]
        assert {result.day: result.stars for result in profile.results} == reference.compute_stars(person_id)
        assert profile.rating[:2] == pytest.approx(
            (reference.ratings[person_id].mu, reference.ratings[person_id].sigma)
        )
        expected_rivalries = {
            other: (counts[-1], counts[1], counts[0])
            for (one, other), counts in reference.head_to_head.items()
            if one == person_id
        }
        assert {rivalry.rival.id: rivalry[1:] for rivalry in profile.rivalries} == expected_rivalries
    assert moons

    today, players = MONDAY + 3 * ONE_DAY, [person.id for person in people]
    stars = {
        player: sum(reference.compute_stars(player).values()) for player in players if reference.daily_scores[player]
    }
    expected = {
        Leaderboard.TODAY: {player: -reference.daily_scores[player][today] for player in players[:2]},
        Leaderboard.YESTERDAY: {player: -reference.daily_scores[player][today - ONE_DAY] for player in players[:2]},
        Leaderboard.WEEK: stars,
        Leaderboard.MONTH: stars,
        Leaderboard.ALL: stars,
        Leaderboard.STREAKS: {players[0]: 4, players[1]: 2},
        Leaderboard.RATINGS: {player: round(1000 + 20 * reference.ratings[player].ordinal()) for player in players[:1]},
    }
    for board, merits in expected.items():
        page = await leaderboards.fetch_leaderboard_page(driver.db, SERVER, board.get_key(today))
        places = {player: 1 + sum(other > merit for other in merits.values()) for player, merit in merits.items()}
        assert {record.person.id: (record.place, record.merit) for record in page.records} == {
            player: (places[player], merits[player]) for player in merits
        }
