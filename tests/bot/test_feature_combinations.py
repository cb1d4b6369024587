"""End-to-end tests of pairs of features used together."""

import re

import pytest

from bot.ui.content import MAX_CONTENT_LENGTH
from bot.ui.custom_ids import ComponentAction, CustomId
from data import servers
from data.servers import ServerSettings
from hearts.options import HouseRules
from hearts.rules import HeartLeads, Passing, Rules
from hearts.tournament.state import TournamentOutcome
from tests.bot.coach.helpers import choose_option
from tests.bot.daily.helpers import advance_to_next_day, get_today, read_leaderboard
from tests.bot.seasons.helpers import add_weekly, read_season_standings, start_season
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401
from tests.bot.tournaments.helpers import (
    DAY,
    HOUR,
    create_tournament,
    delete_data,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
    play_all_deals,
    tap_play,
)

PERMISSIVE_RULES = HouseRules(
    queen_breaks=True, heart_leads=HeartLeads.ANY, first_trick_points=True, passing=Passing.NONE
)


@pytest.fixture
async def house_rules(harness):
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(house_rules=PERMISSIVE_RULES))


async def test_a_newcomers_hint_follows_the_house_rules(harness, ann, ben, set_hands, house_rules):
    set_hands("2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC 2H", "QS 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD")
    await ann.run_command(speed="off")
    await ben.tap_button("Join")
    await ann.tap_button("Deal")
    await ben.tap_button("I'm new", ben.panel)  # With no pass, this precedes Ben's first move.
    await ann.tap_button("2C")
    await ben.tap_button("Hint", ben.panel)
    assert ben.panel.raised_cards == ["QS"] and "rid of the queen" in ben.panel.text
    await ben.tap_button("QS", ben.panel)
    assert harness.get_table(ben).board.hearts_broken


async def test_the_guided_first_hand_is_classic_under_any_house_rules(harness, ann, house_rules):
    await ann.run_command("hearts-learn")
    await ann.tap_button("Play a first hand")
    assert harness.get_table(ann).rules == Rules(hands=1) and "House rules" not in ann.panel.text


async def test_cancellation_for_ten_can_be_played_and_reviewed_in_text_only(harness, ann):
    def require_text_only_panel():
        panel = ann.panel
        assert not panel.message.attachments and not re.search("[♣♦♥♠]", panel.text)
        assert len(panel.message.content) < MAX_CONTENT_LENGTH
        return panel

    await ann.run_command("hearts-settings")
    await ann.tap_button("Text only")
    await harness.start_match(ann, game="cancellation", players=10, hands=1, level="easy")
    await harness.play_until(ann, condition=lambda: require_text_only_panel().has_control("Rematch"))
    assert require_text_only_panel().text.count(", scored ") == 10
    await ann.tap_button("Review")
    await ann.tap_button("Show all hands")
    assert require_text_only_panel().text.count(" held:**") == 10
    await choose_option(ann, "Trick 10")
    assert "took the cards left over" in require_text_only_panel().text


@pytest.mark.usefixtures("used_intermission")
async def test_a_tournament_closes_during_the_intermission_and_open_shows_that(harness, ann, ben):
    await create_tournament(harness, ann, ben, closes="1h")
    await play_all_deals(harness, ben)
    await harness.advance_time(HOUR - 300)
    await tap_play(harness, ann)
    await ann.tap_button("Intermission", ann.panel)
    await harness.advance_time(400)
    assert len(get_result_posts(harness)) == 1 and ann.panel.enabled_labels == ["Open"]
    await ann.tap_button("Open", ann.panel)
    assert not ann.panel.playable_cards and ann.panel.has_control("Standings")


@pytest.mark.usefixtures("used_intermission")
async def test_a_day_closes_during_the_intermission_and_its_hand_continues_unranked(harness, ann):
    await advance_to_next_day(harness, 23, 55)
    await ann.run_command("hearts-daily")
    await ann.tap_button("Intermission", ann.panel)
    await advance_to_next_day(harness, 3)
    await ann.tap_button("Open", ann.panel)
    assert "closed, so it's unranked" in ann.panel.text
    await harness.play_hand(ann)
    assert await read_leaderboard(ann, "yesterday") == await read_leaderboard(ann, "today") == []


async def test_a_challenge_whose_opponent_deletes_their_data_is_won_and_has_no_rematch(harness, ann, ben):
    await create_tournament(harness, ann, against=ben.actor)
    await tap_play(harness, ben)
    await delete_data(ben)
    await play_all_deals(harness, ann)
    await ben.tap_button("Play", get_signup_post(harness))
    assert not ben.private_messages[-1].playable_cards
    await harness.skip_time(3 * DAY)
    await harness.advance_time(65)
    [result] = get_result_posts(harness)
    assert "Ann wins" in result.text and "Ben" not in result.text + get_signup_post(harness).text
    assert not result.has_control("Rematch")
    await ann.tap_custom_id(CustomId(ComponentAction.TOURNAMENT, argument="1/rematch"), result)
    assert "has deleted their data" in ann.last_private_text


@pytest.mark.parametrize("options", [{"format": "live", "deals": 8}, {"format": "matches"}], ids=["live", "matches"])
async def test_a_live_tournament_that_everyone_leaves_ends_and_has_no_winner(harness, ann, ben, options):
    await create_tournament(harness, ann, ben, **options)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, ben)
    for player in ann, ben:
        await delete_data(player)
    await harness.advance_time(400)
    assert (await load_latest_tournament(harness)).over and not await harness.db.fetch_all(
        "SELECT id FROM matches WHERE due_at"
    )
    assert get_result_posts(harness) == [] and "Too little was played to rank anyone" in get_signup_post(harness).text


async def test_a_live_weekly_that_nobody_plays_has_no_winner_and_gives_no_season_points(harness):
    moderator, players = harness.create_player("Mo", is_moderator=True), harness.create_players(3)
    await start_season(moderator)
    await add_weekly(moderator, format="Live", length="2 deals", day=f"{get_today(harness):%A}", hour="01:00")
    for player in players:
        await player.tap_button("Enter", get_signup_post(harness))
    await harness.advance_time(HOUR + 600)
    assert (await load_latest_tournament(harness)).outcome == TournamentOutcome.FINISHED
    assert get_result_posts(harness) == [] and await read_season_standings(moderator) == []
    await moderator.tap_custom_id(
        CustomId(ComponentAction.TOURNAMENT, argument="1/standings"), get_signup_post(harness)
    )
    assert "Too little was played to rank anyone" in moderator.last_private_text


async def test_a_live_tournament_that_nobody_else_enters_is_cancelled_at_its_start(harness, ann):
    await create_tournament(harness, ann, format="live", starts="15m")
    await harness.advance_time(15 * 60 + 65)
    assert (
        (await load_latest_tournament(harness)).outcome == TournamentOutcome.TOO_FEW
        and len(harness.get_public_messages()) == 1
        and harness.get_pinged_ids() == []
    )
    assert not get_signup_post(harness).has_control("Enter")
