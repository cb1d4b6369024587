"""A match has one consistent result under any sequence of departures, absences, votes, joins and restarts."""

from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

import pytest

from bot.features.admin.screens.server import describe_end_by_moderator
from bot.features.play.screens.notices import format_own_absence_notice
from bot.features.play.screens.public import build_public_table_content
from bot.features.play.screens.warnings import format_end_match_warning, format_leave_warning
from bot.ui import result_text
from bot.ui.context import ScreenContext
from bot.ui.images import build_hand_scores_image, build_winner_image
from data import matches, profiles, ratings
from data.connection import open_database
from hearts.errors import Refusal
from hearts.ratings import Rating, compute_ratings
from hearts.record import MoveSource
from hearts.result import ForfeitKind
from hearts.rules import Game
from hearts.table import play, presence, result_preview
from hearts.table.dealer import Dealer
from hearts.table.mode import TableMode
from hearts.table.state import MatchEndReason, TablePhase, VoteKind
from hearts.table.transition import apply_table_event
from hearts.table.view import build_table_view
from render.scenes import PlayerBadge
from tests.data.match_driver import MatchDriver

MATCH_COUNT = 80
OPTION_VARIANTS = {}, {}, {}, {"rated": False}, {"game": Game.PARTNERSHIP, "hands": 4}
EVENT_WEIGHTS = {
    "play_moves": 30,
    "mark_away": 4,
    "play_while_away": 2,
    "reclaim_seat": 3,
    "vote_to_end": 6,
    "end_match_alone": 3,
    "withdraw_vote": 1,
    "vote_no": 1,
    "leave_match": 2,
    "request_seat": 4,
    "reload_table": 3,
    "end_by_moderator": 0.4,
    "expire_match": 0.6,
}


class OutcomeRow(NamedTuple):
    place: int
    won: bool
    rated: bool


def play_random_moves(table, now, rng, move_count):
    """Play up to `move_count` random moves, or deal the next hand. Computers play for people who are away."""
    if table.phase == TablePhase.SUMMARY:
        return play.deal_next_hand(table, now, Dealer(rng))
    while move_count and not table.board.over:
        view, move_count = table.record.hand.next_view(), move_count - 1
        seat_state = table.seat_states[view.seat]
        actor = (
            MoveSource.PERSON
            if seat_state.is_present
            else MoveSource.COVER
            if seat_state.covered
            else MoveSource.COMPUTER
        )
        chosen = rng.sample(view.hand, 3) if view.must_pass else rng.sample(view.legal, 1)
        table = play.apply_move(table, now, view.seat, tuple(chosen), actor)
    return table


def compute_first_ratings(table):
    """Return everyone's rating after the match at `table`, as if it were their first."""
    return compute_ratings(table.result, {placing.person: Rating() for placing in table.result.placings}, [])


class RandomMatch(MatchDriver):
    """One match of random events, with an independent record of who voted and what each person was shown."""

    def __init__(self, db, seed, people, coverage):
        super().__init__(db, seed)
        self.now += seed * 10_000
        self.people_by_id, self.coverage = {person.id: person for person in people}, coverage
        self.voted, self.warned, self.rating_changes = set(), set(), {}
        self.deferred_checks = []  # Checks of each warning's claims, run once the outcomes are stored.

    def build_context(self, viewer=None):
        table = self.table
        badges = tuple(
            PlayerBadge(self.people_by_id[seat_state.person].name)
            if seat_state.person
            else PlayerBadge(seat_state.computer_name, is_computer=True)
            for seat_state in table.seat_states
        )
        view = build_table_view(table, viewer)
        return ScreenContext(
            view, self.people_by_id, badges, table.find_seat(viewer), self.now, rating_changes=self.rating_changes
        )

    async def run_events(self):
        await self.start_match(
            *self.rng.sample(list(self.people_by_id.values()), self.rng.randint(1, 4)),
            **self.rng.choice(OPTION_VARIANTS),
        )
        while not self.table.over:
            [event] = self.rng.choices(list(EVENT_WEIGHTS), list(EVENT_WEIGHTS.values()))
            await getattr(self, event)(self.rng.choice(self.table.people))
        rows = await self.db.fetch_all(
            "SELECT person, place, won, rated FROM match_outcomes WHERE match = ?", self.table.id
        )
        self.outcome_rows = {
            person: OutcomeRow(place, bool(won), bool(is_rated)) for person, place, won, is_rated in rows
        }
        self.rating_changes = await ratings.fetch_rating_changes(self.db, self.table.id)
        self.coverage[self.table.end_reason] += 1

    async def play_moves(self, person):
        if self.table.is_paused:
            return
        waiting, hand_count = self.table.admitted, len(self.table.records)
        await self.apply_transition(play_random_moves, self.rng, self.rng.choice([10, 40]))
        if len(self.table.records) > hand_count:
            self.voted.clear()
            assert set(waiting) <= set(self.table.people)
        self.warned |= {
            seat_state.person
            for seat_state in self.table.seat_states
            if seat_state.covered and self.is_warned(seat_state.person)
        }

    def is_warned(self, person):
        return person in self.warned or "You forfeit if" in format_own_absence_notice(self.build_context(person))

    async def mark_away(self, person):
        if self.table.phase == TablePhase.PLAYING and self.table.is_multiplayer:
            await self.apply_transition(play.cover_seat_with_computer, self.table.find_seat(person))

    async def play_while_away(self, person):
        await self.mark_away(person)
        for _ in range(12):
            if self.table.is_in_progress:
                await self.play_moves(person)

    async def reclaim_seat(self, person):
        await self.apply_transition(presence.reclaim_seat, person)

    async def vote_to_end(self, person):
        await self.reclaim_seat(person)
        if self.table.over or not (self.table.is_multiplayer or self.rng.random() < 0.3):
            return
        context, is_behind = self.build_context(person), self.is_behind_non_voter(person)
        warning, needs_confirmation = (
            format_end_match_warning(context, context.table.end_preview),
            result_preview.needs_end_vote_confirmation(self.table, person),
        )
        await self.apply_transition(presence.cast_vote, person, VoteKind.END, True)
        self.voted.add(person)
        assert self.table.over == ("End the match here?" in warning)
        if self.table.over:
            assert needs_confirmation
            self.deferred_checks.append(partial(self.assert_ended_as_warned, person, warning))
            self.deferred_checks += [partial(self.assert_full_loss, person)] * is_behind

    async def end_match_alone(self, person):
        await self.reclaim_seat(person)
        for other in set(self.table.people) - {person}:
            await self.mark_away(other)
        while self.table.phase == TablePhase.PLAYING:
            await self.play_moves(person)
        await self.vote_to_end(person)

    async def withdraw_vote(self, person):
        await self.reclaim_seat(person)
        if not self.table.over:
            await self.apply_transition(presence.cast_vote, person, VoteKind.END, False)
            self.voted.discard(person)

    async def vote_no(self, person):
        await self.reclaim_seat(person)
        if not self.table.over:
            await self.apply_transition(presence.reject_vote, person, VoteKind.END)
            self.voted.clear()
            assert self.table.is_in_progress
            assert not self.table.last_hand

    async def leave_match(self, person):
        await self.reclaim_seat(person)
        if self.table.over:
            return
        warning, before = format_leave_warning(self.build_context(person)), self.table
        await self.apply_transition(presence.leave_table, person)
        self.voted.discard(person)
        assert self.table.over == ("ends here" in warning)
        self.deferred_checks.append(partial(self.assert_left_as_warned, person, warning))
        if before.is_multiplayer:
            self.deferred_checks.append(partial(self.assert_leaving_gained_nothing, person, before))

    async def request_seat(self, _):
        latecomer, consent = self.rng.choice(list(self.people_by_id)), self.rng.random() < 0.8
        offered, waiting = self.build_context(latecomer).table.can_join, latecomer in self.table.seat_requests
        with suppress(Refusal):
            await self.apply_transition(presence.request_seat, latecomer)
        assert (latecomer in self.table.seat_requests) == (offered or waiting)
        with suppress(Refusal):
            await self.apply_transition(presence.answer_seat_request, self.table.acting_host, latecomer, consent)

    async def reload_table(self, _):
        before, self.table = self.table, await matches.load_match_table(self.db, self.table.id)
        assert self.table == before

    async def end_by_moderator(self, _):
        moderator = self.rng.choice(list(self.people_by_id))
        warning = describe_end_by_moderator(
            self.build_context(moderator), result_preview.preview_result_of_moderator_end(self.table, moderator)
        )
        await self.apply_transition(presence.end_table_by_moderator, moderator)
        self.deferred_checks.append(partial(self.assert_moderated_as_warned, moderator, warning))

    async def expire_match(self, _):
        await self.apply_transition(lambda table, now: table.end_match(MatchEndReason.EXPIRED))

    def is_behind_non_voter(self, person):
        table = self.table
        starters = [
            person_id
            for person_id in table.people
            if person_id in table.records[0].people and person_id not in table.left
        ]
        totals = {person_id: table.board.totals_after[table.find_seat(person_id)] for person_id in starters}
        leaders = [person_id for person_id in starters if totals[person_id] < totals.get(person, -1)]
        absences = build_table_view(table).absences
        return table.mode == TableMode.RATED and any(
            person_id not in self.voted and not absences[person_id].is_forfeit for person_id in leaders
        )

    def assert_full_loss(self, person):
        self.coverage["ended from behind"] += 1
        assert (self.outcome_rows[person].won, self.outcome_rows[person].rated, self.table.result.stake) == (
            False,
            True,
            1,
        )

    def assert_ended_as_warned(self, person, warning):
        assert self.outcome_rows[person].won == ("counts as a short win" in warning)
        assert any(row.rated for row in self.outcome_rows.values()) == ("would be rated" in warning)

    def assert_left_as_warned(self, person, warning):
        row = self.outcome_rows.get(person)
        assert (row is not None) == ("as lost" in warning)
        if row:
            assert (row.won, row.rated) == (False, "is rated" in warning)
        if "last" in warning:
            assert row.place == max(outcome.place for outcome in self.outcome_rows.values())

    def assert_moderated_as_warned(self, moderator, warning):
        named = {person_id for person_id, person in self.people_by_id.items() if person.name in warning}
        assert set(self.outcome_rows) == named | ({moderator} if "for you" in warning else set())
        assert any(row.rated for row in self.outcome_rows.values()) == ("is rated" in warning)

    def assert_leaving_gained_nothing(self, person, table):
        rng = Random(0)
        while not table.over:
            table = apply_table_event(table, partial(play_random_moves, rng=rng, move_count=60), self.now)
        if self.outcome_rows[person].rated:
            self.coverage["left a rated match"] += 1
            assert (
                compute_first_ratings(self.table)[person].display_value
                <= compute_first_ratings(table).get(person, Rating()).display_value
            )
            assert self.rating_changes[person].after <= self.rating_changes[person].before

    def assert_announcement_matches_outcomes(self):
        winners = {person for person, row in self.outcome_rows.items() if row.won}
        for person in self.table.people:
            assert ("**You" in result_text.format_match_result_headline(self.build_context(person))) == (
                person in winners
            )
        post = build_public_table_content(self.build_context(), disguised=False).text
        assert {
            person_id for person_id, person in self.people_by_id.items() if person.name in post.splitlines()[0]
        } == winners
        if self.table.result.winners:
            podium, sheet = (
                build_winner_image(self.build_context()).scene,
                build_hand_scores_image(self.build_context(), self.table.board).scene,
            )
            assert {self.table.seat_states[seat].person for seat in podium.winners} - {None} == winners
            assert set(self.table.winners) - set(podium.winners) <= set(podium.forfeited)
            assert sheet.by_forfeit == (podium.winners != self.table.winners)
        if "by agreement" in post:
            self.coverage["by agreement"] += 1
            assert set(self.table.people) <= self.voted
            assert not any(row.rated for row in self.outcome_rows.values()) or self.table.left

    def assert_forfeits_follow_absence_and_warning(self):
        post, turns = build_public_table_content(self.build_context(), disguised=False).text, Counter()
        for record in self.table.records:
            turns.update(record.people[move.seat] for move in record.moves if move.actor == MoveSource.COVER)
        for placing in self.table.result.forfeits:
            assert "forfeited" in post
            assert self.outcome_rows[placing.person][:2] == (
                max(row.place for row in self.outcome_rows.values()),
                False,
            )
            if placing.forfeit == ForfeitKind.AWAY:
                self.coverage["forfeit by absence"] += 1
                assert turns[placing.person] > 26
                assert placing.person in self.warned
        if self.table.winners:
            seated = {
                seat_state.person: seat for seat, seat_state in enumerate(self.table.seat_states) if seat_state.person
            }
            has_winner_changed = any(
                self.outcome_rows[person_id].won != (seat in self.table.winners) for person_id, seat in seated.items()
            )
            self.coverage["a forfeit changed the winner"] += has_winner_changed
            assert "changed the places" in post or not has_winner_changed

    def assert_one_seat_per_person(self):
        for person in self.people_by_id:
            assert len({record.find_seat(person) for record in self.table.records} - {None}) <= 1
        self.coverage["came back after leaving"] += bool(self.table.left & set(self.table.people))

    def assert_ratings_follow_places(self):
        after = compute_first_ratings(self.table)
        for one, other in combinations(sorted(after, key=lambda person: self.outcome_rows[person].place), 2):
            tied = self.outcome_rows[one].place == self.outcome_rows[other].place
            assert (
                after[one].display_value == after[other].display_value
                if tied
                else after[one].display_value >= after[other].display_value
            )

    async def assert_new_ratings_displayed(self, before):
        assert set(self.rating_changes) == {person for person, row in self.outcome_rows.items() if row.rated}
        for person in self.people_by_id:
            rating = (await profiles.fetch_player_profile(self.db, person, person, self.now)).rating.display_value
            assert self.rating_changes.get(person, (rating, rating)) == (before[person], rating)
            if person in self.rating_changes:
                assert f"You\N{NO-BREAK SPACE}**{rating}**" in result_text.format_match_result_details(
                    self.build_context(person)
                )
            before[person] = rating


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        yield db


async def test_a_match_has_one_fair_result_after_any_events(db):
    people, coverage = await MatchDriver(db).create_people(5), Counter()
    displayed_ratings = {person.id: 1000 for person in people}
    for seed in range(MATCH_COUNT):
        match = RandomMatch(db, seed, people, coverage)
        await match.run_events()
        assert (await matches.load_match_table(db, match.table.id)).result == match.table.result
        for check in match.deferred_checks:
            check()
        match.assert_announcement_matches_outcomes()
        match.assert_forfeits_follow_absence_and_warning()
        match.assert_one_seat_per_person()
        match.assert_ratings_follow_places()
        await match.assert_new_ratings_displayed(displayed_ratings)
    assert set(+coverage) == {
        *set(MatchEndReason) - {MatchEndReason.CHANNEL_GONE, MatchEndReason.CALLED_OFF},
        "by agreement",
        "ended from behind",
        "left a rated match",
        "forfeit by absence",
        "a forfeit changed the winner",
        "came back after leaving",
    }
