"""Version 2's sample, with its messages restored in Discord. Never regenerate it, or edit its expected values."""

import json
import math
import shutil
from pathlib import Path

import pytest

from bot.features.coach import load_or_compute_hand_review
from bot.features.privacy.exported_coaching import serialize_reviews
from bot.ui.custom_ids import CustomId
from bot.ui.panel_state import PanelState
from data import attempts, leaderboards, reviews
from data.tournaments import store
from hearts.cards import format_card_codes
from hearts.leaderboards import Leaderboard
from hearts.record import MoveSource
from hearts.table.state import MatchEndReason
from hearts.tournament.state import TournamentOutcome
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.daily.helpers import get_today
from tests.bot.seasons import helpers as seasons
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401
from tests.bot.tournaments.helpers import DAY, get_result_posts, get_signup_post, play_all_deals
from tests.release.fake_guild import SERVER, FakeGuild
from tests.release.snapshots import build_snapshot
from tests.release.stored import SAMPLES_DIRECTORY, find_lost_paths, open_sample_copy, query_unmigrated

SAMPLE = SAMPLES_DIRECTORY / "version-2.sqlite"
METADATA = json.loads(SAMPLE.with_suffix(".json").read_text("utf-8"))
DOWNTIME_SECONDS = 20 * 60  # Every token expires in this time, so each panel stays as it was posted until it is tapped.


@pytest.fixture
async def guild(harness, tmp_path):
    guild = FakeGuild(harness)
    guild.restore_messages(METADATA["messages"])
    harness.settings = harness.settings.model_copy(update={"database": Path(shutil.copy(SAMPLE, tmp_path))})
    await harness.restart_bot(downtime_seconds=METADATA["stopped_at"] + DOWNTIME_SECONDS - harness.clock.now())
    return guild


def get_seated_players(guild, channel):
    """Return the players in `channel` whose latest panel shows cards."""
    players = guild.switch_channel(channel)
    return [player for player in players if any(message.card_buttons for message in player.private_messages[-1:])]


async def resume_play(harness, *players):
    """Make the next move with the buttons that the release posted, play to the end, and return the stored table."""
    mover = next(player for player in players if player.panel.playable_cards)
    posted = mover.panel
    match = CustomId.parse(posted.controls[0].custom_id).match_id
    before = await harness.load_table(match)
    if before.board.passing:
        chosen = {
            *posted.raised_cards,
            third := next(code for code in posted.playable_cards if code not in posted.raised_cards),
        }
        await mover.tap_button(third, posted)
        await mover.tap_custom_id(
            next(control.custom_id for control in posted.controls if control.label == "Pass"), posted
        )
    else:
        chosen = {posted.playable_cards[0]}
        await mover.tap_button(*chosen, posted)
    move = (await harness.load_table(match)).records[before.board.hand_index].moves[len(before.record.moves)]
    assert (set(format_card_codes(move.cards).split()), move.actor) == (chosen, MoveSource.PERSON)

    for other in set(players) - {mover}:
        await other.tap_button("Menu", other.panel)
        await other.tap_button("My hand", other.panel)
    return await play_to_end(harness, match, *players)


async def play_to_end(harness, match, *players):
    display = await harness.bot.displays.load_display(match)
    await harness.play_until(*players, condition=lambda: display.table.over, every_tap=False)
    await harness.advance_time(4)
    table = await harness.load_table(match)
    assert table.end_reason == MatchEndReason.PLAYED_OUT
    return table


async def test_its_snapshot_is_unchanged(tmp_path):
    async with open_sample_copy(SAMPLE, tmp_path) as db:
        snapshot = await build_snapshot(db, METADATA["stopped_at"])
    # An open tournament has announced no result, so it uses the current scoring, which halves a lone −4.
    assert [*find_lost_paths(snapshot, METADATA["readings"])] == [
        "/tournaments/1798677639169/standings/1798677639167/0/2"
    ]
    assert snapshot["tournaments"]["1798677639169"]["standings"]["1798677639167"] == [[1798677639167, 1, "-2"]]


async def test_every_panel_keeps_its_state(tmp_path):
    query = "SELECT state FROM panels ORDER BY match, person"
    async with open_sample_copy(SAMPLE, tmp_path) as db:
        actual = [json.loads(PanelState.from_json(state).to_json()) for (state,) in await db.fetch_all(query)]
    assert not [*find_lost_paths(actual, [json.loads(state) for (state,) in query_unmigrated(SAMPLE, query)])]


async def test_every_button_that_it_posted_has_a_handler(harness):
    ids = {control["custom_id"] for message in METADATA["messages"] for row in message["rows"] for control in row}
    assert ids and {CustomId.parse(custom_id).action for custom_id in ids} <= harness.bot.router._handlers.keys()


@pytest.mark.parametrize("kind", ["archive", "replay", "second try", "first hand"])
async def test_a_single_hand_plays_on_to_its_end(harness, guild, kind):
    assert (await resume_play(harness, *get_seated_players(guild, kind))).mode == kind


async def test_a_watched_hand_resumes(harness, guild):
    _, ben, *_ = guild.switch_channel("watch")
    await ben.tap_button("Resume", ben.panel)
    assert (await play_to_end(harness, harness.get_table(ben).id, ben)).mode == "watch"


async def test_the_daily_deal_is_finished_and_ranked(harness, guild):
    table = await resume_play(harness, *get_seated_players(guild, "daily"))
    attempt = await attempts.find_daily_attempt(harness.db, table.host, get_today(harness))
    [record] = (
        await leaderboards.fetch_leaderboard_page(harness.db, SERVER, Leaderboard.TODAY.get_key(get_today(harness)))
    ).records
    assert (attempt.match, record.person.id, -record.merit) == (table.id, table.host, attempt.score)


async def test_a_match_under_house_rules_is_finished_and_rated(harness, guild):
    table = await resume_play(harness, *get_seated_players(guild, "house rules"))
    assert (table.rules.queen_breaks, table.rules.passing, table.rules.moon) == (True, "no_hold", "best")
    assert await harness.db.fetch_all("SELECT matches FROM ratings") == [(2,), (2,)]


async def test_cancellation_is_finished_with_its_newcomer(harness, guild):
    table = await resume_play(harness, *get_seated_players(guild, "cancellation"))
    assert (table.rules.game, table.rules.players, len(table.assisted_people)) == ("cancellation", 7, 1)


async def test_a_lobby_that_called_for_players_fills_and_deals_itself(harness, guild):
    players = ann, ben, cleo = guild.switch_channel("lobby")[:3]
    lobby, call = harness.get_public_messages()
    await ann.tap_button("Join", lobby)
    await cleo.tap_button("Join", call)
    await ben.tap_button("Options", lobby)
    await harness.advance_time(12)
    await ben.tap_custom_id(f"1:hand:{harness.get_table(ben).id}:0:", ben.panel)
    assert len((await play_to_end(harness, harness.get_table(ben).id, *players)).people) == 3


async def test_a_puzzle_made_from_a_mistake_is_answered(harness, guild):
    [ben] = get_seated_players(guild, "puzzle")
    await ben.tap_button(code := ben.panel.playable_cards[0], ben.panel)
    assert await harness.db.fetch_all("SELECT answer, tries FROM puzzle_attempts WHERE track = 'own'") == [(code, 1)]


async def is_tournament_finished(harness, table, ranked_count):
    """Return whether the tournament of `table` finished with `ranked_count` ranked entrants.

    Its result must also have been posted exactly once.
    """
    await harness.advance_time(8)
    tournament = await store.load_tournament(harness.db, table.tournament.id)
    placed = await harness.db.fetch_all("SELECT 1 FROM entrants WHERE tournament = ? AND place NOT NULL", tournament.id)
    return (tournament.outcome, len(placed), len(get_result_posts(harness))) == (
        TournamentOutcome.FINISHED,
        ranked_count,
        1,
    )


async def test_a_tournament_in_your_own_time_is_played_and_closes(harness, guild):
    ann, ben, _, dev = guild.switch_channel("anytime")
    table = await resume_play(harness, ann)
    await play_all_deals(harness, ben)
    await dev.tap_button("Play", get_signup_post(harness))
    assert "before you deleted your data" in dev.last_private_text
    await harness.skip_time(3 * DAY)
    assert await is_tournament_finished(harness, table, ranked_count=2)  # Dev finished no deal.


async def test_a_challenge_goes_on_from_the_middle_of_a_pass(harness, guild):
    ann, ben, *_ = guild.switch_channel("challenge")
    assert len(ben.panel.raised_cards) == 2
    table = await resume_play(harness, ben)
    await play_all_deals(harness, ann)
    assert await is_tournament_finished(harness, table, ranked_count=2)


@pytest.mark.parametrize("kind", ["live", "matches"])
async def test_a_live_tournament_plays_its_round_and_the_next(harness, guild, kind):
    players = get_seated_players(guild, kind)
    first = await resume_play(harness, *players)
    for player in players:
        await player.tap_button("Next hand", player.panel)
    await harness.advance_time(4)
    second = await play_to_end(harness, harness.get_table(players[0]).id, *players)
    assert (second.tournament.id, second.tournament.round) == (first.tournament.id, 1)
    assert await is_tournament_finished(harness, second, ranked_count=2)


async def test_a_live_tournament_that_had_not_begun_is_entered_and_started(harness, guild):
    players = ann, ben = guild.switch_channel("waiting")[:2]
    posted = get_signup_post(harness)
    await ann.tap_button("Enter", posted)
    await ben.tap_button("Start", posted)
    await ann.tap_button("Enter", posted)
    assert await is_tournament_finished(
        harness, await play_to_end(harness, harness.get_table(ben).id, *players), ranked_count=2
    )


async def test_the_past_season_has_its_table_and_the_running_one_gets_its_weekly(harness, guild):
    ann, *_ = guild.switch_channel("history")
    past, running = METADATA["readings"]["seasons"].values()
    await ann.tap_button(
        "Season table", next(message for message in harness.get_public_messages() if "champion" in message.text)
    )
    assert [line.place for line in (await ann.panel.read_scene()).rows] == [place for _, place, _ in past["table"]]
    await harness.skip_time(7 * DAY)
    assert len(await harness.db.fetch_all("SELECT 1 FROM tournaments WHERE series != ''")) == 2
    await seasons.insert_finished_tournament(harness, *guild.switch_channel("history")[:3])
    assert not running["table"] and [name for _, name, _ in await seasons.read_season_standings(ann)] == [
        "Ann",
        "Benny",
        "Cleo",
    ]


async def test_its_reviews_are_exported_and_are_evaluated_again_without_losing_their_date(harness, guild):
    match, person = await harness.db.fetch_one("SELECT match, person FROM reviews")
    table, before = await harness.load_table(match), await reviews.fetch_person_reviews(harness.db, person, math.inf)
    exported = serialize_reviews(before)[0]
    assert (exported["cost"], exported["mistakes"][0]["better"]) == (11.4, "3H")
    assert before[0].cost in (await reviews.fetch_mistake_trend(harness.db, person)).costs

    record = table.records[0]
    review = await load_or_compute_hand_review(harness.bot.services, table, record, record.find_seat(person))
    after = await reviews.fetch_person_reviews(harness.db, person, math.inf)
    assert len(review.decisions) == len(record.get_decisions(record.find_seat(person)))
    assert (after[0].review, after[0].reviewed_at, after[1:]) == (review, before[0].reviewed_at, before[1:])
    exported = serialize_reviews(after)[0]
    assert (exported["accuracy"], exported["losses"]) == (review.accuracy, review.losses)
