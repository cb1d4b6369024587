"""Tournament, season, admin and rule book screens fit the limits, and no private control leads only to a refusal."""

import re
from fractions import Fraction

import pytest

from bot.features.channel_test import screens as channel_test_screens
from bot.features.channel_test.checks import ChannelCheck, CheckFailed, CheckPassed, CheckSkipped
from bot.features.rules.screens import PAGES, build_rulebook_page, strategy
from bot.features.tournaments.screens import formatting
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen
from data import servers
from data.servers import ServerSettings
from hearts.options import HouseRules
from hearts.rules import Game, HeartLeads, Moon, Passing, Rules
from hearts.table.state import MatchEndReason
from hearts.tournament.schedule import BREAK_SECONDS
from tests.bot.screen_limits import assert_within_limits, measure_content
from tests.bot.seasons.helpers import (
    add_weekly,
    insert_finished_tournament,
    join_boards,
    open_seasons_admin,
    start_season,
)
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401  (An autouse fixture.)
from tests.bot.tournaments.helpers import (
    DAY,
    create_tournament,
    get_signup_post,
    load_latest_tournament,
    play_all_deals,
    play_deal,
    play_round,
    tap_play,
)
from tests.helpers import ALL_RULE_SETS

HOUSE_RULE_CHANGES = {
    "queen_breaks": True,
    "heart_leads": HeartLeads.WITH_QUEEN,
    "first_trick_points": True,
    "passing": Passing.NO_HOLD,
    "moon": Moon.BEST,
}
# Matches `action:argument` for the controls that open a screen and change nothing.
NAVIGATION_PATTERN = re.compile(
    r"event:\d+/(menu|rules.*|standings.*|figure.*|deal/.*|compare/\d+/0|cancel|close)|season:.*|rules:.*"
    r"|admin:(limits|house/|from/\d+|end)|moderate:(|member)|club:(|zone|weekly|weekly/form.*|season/(form|ask).*)"
)
with_intermission_button = pytest.mark.usefixtures("used_intermission")  # A screen is then at its largest.


@pytest.fixture
def moderator(harness):
    return harness.create_player("Mo", is_moderator=True)


async def visit_linked_screens(player, visited_ids=None):
    """Open every screen that is reachable from `player.panel`, and assert that no tap is refused.

    A refusal is a new message, whereas a screen replaces the tapped one.
    """
    visited_ids = set() if visited_ids is None else visited_ids
    snapshot = player.panel
    for control in snapshot.controls:
        custom_id = CustomId.parse(control.custom_id)
        if control.disabled or not NAVIGATION_PATTERN.fullmatch(f"{custom_id.action}:{custom_id.argument}"):
            continue
        options = getattr(control, "options", [])
        options = options if custom_id.action == ComponentAction.ADMIN else options[:1]
        for values in [[option.value] for option in options] or [None]:
            if (key := (control.custom_id, str(values))) not in visited_ids:
                visited_ids.add(key)
                await player.tap_custom_id(custom_id, snapshot, values)
                assert player.private_messages[-1].id == snapshot.id, player.last_private_text
                await visit_linked_screens(player, visited_ids)


async def visit_card_screens(harness, *players):
    card = get_signup_post(harness)
    for player in players:
        await player.tap_button("Menu" if card.has_control("Menu") else "Standings", card)
        await visit_linked_screens(player)


def assert_event_screens_fit(screen_log):
    """Assert the limits for `screen_log`, except for the screens of other features that these tests pass through."""
    other_kinds = "hand", "lobby", Screen.LEADERBOARD
    assert_within_limits(entry for entry in screen_log if entry.kind not in other_kinds)


@with_intermission_button
async def test_the_screens_of_an_anytime_tournament_fit(screen_log, harness, ann, ben, cleo, moderator):
    await create_tournament(harness, ann, ben, closes="1h")
    await visit_card_screens(harness, ann, cleo)
    await tap_play(harness, ben)
    await play_deal(harness, ben, last=True)
    await play_all_deals(harness, ann)
    await visit_linked_screens(ann)
    await visit_card_screens(harness, ann, moderator)
    await harness.skip_time(DAY)
    await harness.advance_time(30)
    await visit_card_screens(harness, ben)
    assert_event_screens_fit(screen_log)


@with_intermission_button
async def test_the_screens_of_a_challenge_fit(screen_log, harness, ann, ben):
    await create_tournament(harness, ann, against=ben.actor)
    await play_all_deals(harness, ann)
    await visit_card_screens(harness, ann, ben)
    await play_all_deals(harness, ben, last=True)
    await visit_linked_screens(ben)
    await ann.tap_button("Rematch", get_signup_post(harness))
    await harness.advance_time(5)
    assert_event_screens_fit(screen_log)


@pytest.mark.parametrize("options", [{"format": "live", "deals": 8}, {"format": "matches"}], ids=["live", "matches"])
@with_intermission_button
async def test_the_screens_of_a_tournament_with_rounds_fit(screen_log, harness, ann, ben, cleo, moderator, options):
    await servers.save_server_settings(
        harness.db, harness.guild.id, ServerSettings(house_rules=HouseRules(**HOUSE_RULE_CHANGES))
    )
    await create_tournament(harness, ann, ben, **options)
    await visit_card_screens(harness, ann, cleo)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, ben, cleo)
    await visit_card_screens(harness, moderator)
    await play_round(harness, ann, ben)
    await visit_linked_screens(ben)
    await harness.advance_time(BREAK_SECONDS)
    await tap_play(harness, ann)
    await moderator.tap_button("Menu", get_signup_post(harness))
    await moderator.tap_button("Close early")
    await moderator.tap_button("Yes, close")
    await harness.advance_time(6)
    assert_event_screens_fit(screen_log)


@with_intermission_button
async def test_a_latecomers_page_fits_however_many_tables_are_playing(screen_log, harness, ann, ben):
    entrants = [harness.create_player(str(number)) for number in range(8)]
    await create_tournament(harness, ann, *entrants, format="live", deals=8)
    await ann.tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    await tap_play(harness, ben)
    assert "Tables 1, 2 and 3 are still playing, the slowest on deal 1." in ben.panel.text
    for tournament_table in (await load_latest_tournament(harness)).tables[:1]:
        await harness.bot.services.tables.end_match(tournament_table.match, MatchEndReason.ABANDONED)
    await harness.advance_time(2)
    assert "Table 3 is still playing" in ben.panel.text
    assert_event_screens_fit(screen_log)


async def test_a_private_page_offers_start_and_removal_only_when_they_would_succeed(harness, ann, ben):
    await create_tournament(harness, ann, format="live", starts="1h")
    await ann.tap_button("Menu", get_signup_post(harness))
    assert ann.panel.enabled_labels == ["Rules", "Withdraw", "Cancel it"]
    await ann.tap_button("Enter", get_signup_post(harness))
    await ben.tap_button("Enter", get_signup_post(harness))
    await harness.advance_time(2)
    assert ann.panel.has_control("Start")
    await harness.skip_time(20 * 60)  # Ben's check-in expires.
    await ann.tap_button("Menu", ann.panel)
    assert ann.panel.enabled_labels == ["Rules", "Withdraw", "Cancel it", "Remove an entrant"]


async def test_play_on_the_card_enters_and_deals_in_one_tap(harness, ann, ben):
    await create_tournament(harness, ann)
    card = get_signup_post(harness)
    assert (card.enabled_labels, card.green_labels) == (["Play", "Standings", "Menu"], ["Play"])
    await ben.tap_button("Menu", card)
    assert (ben.panel.green_labels, ben.panel.has_control("Enter")) == (["Play"], False)
    await ben.tap_button("Play", card)
    assert len(ben.panel.card_buttons) == 13


async def test_the_list_of_entrants_has_a_control_for_someone_who_has_not_entered(harness, ann, ben):
    await create_tournament(harness, ann)
    await ben.tap_button("Standings", get_signup_post(harness))
    assert ben.private_messages[-1].enabled_labels == ["Menu"]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (Fraction(-26), "26 points better than average"),
        (Fraction(13, 2), "6.5 points worse than average"),
        (Fraction(1), "1 point worse than average"),
        (Fraction(-1, 30), "level with average"),
    ],
)
def test_a_result_names_its_unit_direction_and_baseline(result, expected):
    assert formatting.describe_relative_result(result) == expected


@with_intermission_button
async def test_the_season_and_admin_screens_fit(screen_log, harness, ann, ben, moderator):
    await ann.run_command("hearts-leaderboard", board="season")
    await servers.save_server_settings(
        harness.db, harness.guild.id, ServerSettings(house_rules=HouseRules(**HOUSE_RULE_CHANGES), threads=True)
    )
    await ben.run_command()
    await moderator.run_command("hearts-admin")
    await visit_linked_screens(moderator)
    await add_weekly(moderator, format="In your own time, for 3 days")
    players = [ann, *(harness.create_player(str(number)) for number in range(7))]
    for weeks in 4, 12:
        await start_season(moderator, weeks, "All tournaments and rated matches")
        await insert_finished_tournament(harness, *players)
        await visit_linked_screens(moderator)
        await open_seasons_admin(moderator)
        await moderator.tap_button("End the season")
        await moderator.tap_button("End it")
        await harness.advance_time(4)
    await ann.run_command("hearts-leaderboard", board="season")
    assert "1\\. Ann: 10.0 points" in ann.panel.text and "for a win" not in ann.panel.text
    await ann.tap_button("Rules and more")
    assert "10 points for a win" in ann.panel.text
    await visit_linked_screens(ann)
    assert_event_screens_fit(screen_log)


@with_intermission_button
async def test_a_moderator_is_offered_no_power_over_their_own_results(screen_log, harness, ann, ben, moderator):
    await start_season(moderator)
    await insert_finished_tournament(harness, moderator, ann, ben)
    await open_seasons_admin(moderator)
    assert not any(map(moderator.panel.has_control, ["End the season", "What counts"]))
    assert "only another moderator" in moderator.panel.text
    [person_id] = await join_boards(harness, moderator)
    for player, action in (harness.create_player("Gus", is_moderator=True), "hide"), (moderator, "member"):
        admin_page = await player.run_command("hearts-admin")
        await player.tap_custom_id(CustomId(ComponentAction.MODERATE, argument=f"{action}/{person_id}"), admin_page)
        assert player.panel.has_control("Put back") == (player is not moderator)
    assert_event_screens_fit(screen_log)


def test_every_rule_book_page_fits_in_every_game():
    rule_sets = [
        *ALL_RULE_SETS,
        *(Rules(Game.CANCELLATION, size) for size in Game.CANCELLATION.player_counts),
        Rules(Game.PARTNERSHIP, jack=True, hands=4, **HOUSE_RULE_CHANGES),
        Rules(players=6, jack=True, hands=4, **HOUSE_RULE_CHANGES),
    ]
    pages = [build_rulebook_page(name, rules) for name in PAGES for rules in (None, *rule_sets)]
    pages += [strategy.build_strategy_section_page(name, Rules(players=3)) for name in strategy.SECTIONS]
    assert_within_limits(measure_content(page, Screen.RULES) for page in pages)


@with_intermission_button
async def test_the_rule_book_fits_with_a_panels_buttons(screen_log, harness, ann):
    await harness.start_match(ann)
    await ann.tap_custom_id(CustomId(ComponentAction.RULES, harness.get_table(ann).id), ann.panel)
    await visit_linked_screens(ann)
    assert_event_screens_fit(screen_log)


def test_the_channel_test_report_names_its_failures_and_then_counts_the_rest():
    results = dict.fromkeys(ChannelCheck, CheckPassed()) | {ChannelCheck.POST: CheckFailed("no answer", "Test again.")}
    results |= dict.fromkeys([ChannelCheck.NONCE, ChannelCheck.REMINDER], CheckSkipped("Discord was too slow"))
    paragraphs = channel_test_screens.format_channel_test_report(results, "Hearts", has_leftover_thread=False)
    assert paragraphs[1:-1] == [
        "❌ **Post in the channel**: no answer\nTest again.",
        f"✅ **{len(ChannelCheck) - 3} passed**",
        "➖ 2 not tried, as Discord was too slow",
    ]
    questions = map(
        channel_test_screens.build_visual_check_prompt, [set(), {ChannelCheck.PICTURE_SEEN, ChannelCheck.EMOJIS_SEEN}]
    )
    messages = [*questions, *channel_test_screens.build_channel_test_messages(paragraphs)]
    assert_within_limits(map(measure_content, messages))


async def test_a_restricted_server_offers_a_challenge_or_a_rematch_only_to_a_moderator(harness, ann, moderator):
    await create_tournament(harness, ann, against=moderator.actor)
    await servers.save_server_settings(
        harness.db, harness.guild.id, ServerSettings(only_moderators_hold_tournaments=True)
    )
    await play_all_deals(harness, ann)
    await play_all_deals(harness, moderator, last=True)
    for player, rival in (ann, moderator), (moderator, ann):
        await player.tap_button("Standings", get_signup_post(harness))
        assert player.panel.has_control("Rematch") == (player is moderator)
        profile = await player.run_command("hearts-stats", player=rival.actor)
        assert "Challenges:" in profile.text and profile.has_control("Challenge") == (player is moderator)


async def test_a_channel_that_cannot_hold_a_weekly_or_a_season_offers_neither(screen_log, harness, moderator):
    other_channel = harness.guild.create_text_channel("games")
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(channels=(other_channel.id,)))
    await open_seasons_admin(moderator)
    assert moderator.panel.enabled_labels == ["Time zone", "Back"] and f"<#{other_channel.id}>" in moderator.panel.text
    assert_event_screens_fit(screen_log)
