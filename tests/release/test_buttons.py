"""A button that a release posted keeps its meaning. Never change an id here, though its response may be reworded."""

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from data import reviews
from hearts.cards import parse_cards
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401
from tests.bot.tournaments.helpers import create_tournament, play_all_deals
from tests.helpers import build_review

# A lone moderator taps these in order, at match 1. Each id maps to text that its response must contain.
FIRST_TRICK_IDS = {
    "1:option:1:0:jack/on": "Omnibus",
    "1:option:1:0:aids/auto": "Hint and Undo",
    "1:lock:1:0:on": "Options",
    "1:page:1:0:": "locked",
    "1:partner:1:0:chance": "at the table",
    "1:remove:1:0:1": "tap Leave",
    "1:invite:1:0:": "invited",
    "1:join:1:0:": "at the table",
    "1:deal:1:0:": "Pass three cards",
    "1:pick:1:1:2C": "choose 2 more",
    "1:hint:1:1:": "now tap Pass",
    "1:pass:1:1:": "Passed",
    "1:undo:1:2:": "Pass three cards",
    "1:pick:1:3:KH": "choose 2 more",
    "1:pick:1:3:AH": "choose 1 more",
    "1:pick:1:3:QS": "now tap Pass",
    "1:pass:1:3:": "lead the 2♣",
    "1:play:1:4:2C": "Your turn",
    "1:next:1:5:": "Your turn",
    "1:intermission:1:0:on": "Q3 forecast",
    "1:hand:1:0:": "Your turn",
    "1:page:1:0:sheet": "Score sheet",
    "1:blank:1:0:3": "Your turn",
    "1:vote:1:0:pause/on": "Paused",
    "1:halt:1:0:off": "Your turn",
    "1:idle:1:0:": "Nobody else",
    "1:admit:1:0:2": "Your turn",
    "1:decline:1:0:2": "Your turn",
    "1:speaker:1:0:on": "voice channel",
    "1:step:1:0:": "watching",
}
AFTER_HAND_IDS = {
    "1:page:1:0:summary/0": "Hand 1",
    "1:show:1:0:0": "The pass",
    "1:code:1:0:0": "To play it",
    "1:code:1:0:0/alone": "H1-",
    "1:review:1:0:0/0": "Better was",
    "1:share:1:0:": "your own daily deal",
    "1:replay:1:0:0": "Pass three cards",
    "1:back:2:0:": "after 1 hand",
    "1:watch:1:0:": "to pass",
    "1:daily:0:0:": "Pass three cards",
    "1:daily:0:0:expert/2020-01-01": "no daily deal that day",
    "1:rematch:1:0:": "Pass three cards",
    "1:leave:5:0:sure": "You've left",
    "1:new:0:0:private": "Ann's table",
    "1:setting:0:0:intermission/inbox": "What covers your hand",
    "1:rules:0:0:terms": "Smoke her out",
    "1:board:0:0:week/0": "This week",
    "1:stats:0:0:": "Classic",
    "1:data:0:0:policy": "What is kept",
    "1:admin:0:0:threads/on": "thread for each table",
    "1:moderate:0:0:hide/1": "is off this server's boards",
}

# From version 2. Each group has its own test, which sets up its preconditions.
LOBBY_IDS = {
    "1:newcomer:1:0:on": "new to Hearts",
    "1:option:1:0:rated/off": "Ratings",
    "1:house:1:0:queen_breaks/on": "the Q♠ breaks hearts",
    "1:house:1:0:heart_leads/any": "may be led unbroken",
    "1:house:1:0:first_trick_points/on": "first-trick points",
    "1:house:1:0:passing/none": "no passing",
    "1:house:1:0:moon/best": "suits its shooter",
    "1:house:1:0:target/75": "matches to 75",
    "1:house:1:0:save": "Saved",
    "1:house:1:0:classic": "same as Classic",
    "1:autodeal:1:0:on": "House rules",
    "1:room:1:0:": "deals itself",
    "1:call:1:0:": "Nobody else here",
    "1:notify:0:0:on": "I'll mention you",
    "1:notify:0:0:off": "I won't mention you",
}
HISTORY_IDS = {
    "1:tricks:1:0:0/1": "Trick 1",
    "1:report:1:0:": "Match report",
    "1:post:1:0:0": "Match report",
    "1:try:1:0:0/0": "second try",
    "1:same:1:0:0/0": "Pass three cards",
    "1:games:0:0:past/0": "finished matches",
    "1:games:0:0:open/1": "Score sheet",
    "1:games:0:0:now/0": "Second try",
}
STANDALONE_IDS = {
    "1:learn:0:0:": "Learn Hearts",
    "1:more:0:0:": "don't recognise",  # A select menu, whose values are other ids.
    "1:return:0:0:learn": "Learn Hearts",
    "1:rules:0:0:cancellation": "Twins cancel",
    "1:rules:0:0:advice/stop": "Stop a moon",
    "1:puzzle:0:0:": "one best card",
    "1:puzzle:0:0:next/duck": "Ducking",
    "1:puzzle:0:0:next/hard": "Hard",
    "1:solve:0:7:QS": "no longer open",
    "1:remind:0:0:on": "Your reminder comes",
    "1:remind:0:0:at/3": "<t:1767387600:t>",
    "1:remind:0:0:off": "Reminders are off",
    "1:setting:0:0:only_card/on": "Play my only card",
    "1:setting:0:0:newcomer_help/on": "Newcomer's help",
    "1:setting:0:0:pictures/1": "the whole game in words",
    "1:data:0:0:policy2": "For how long",
    "1:learn:0:0:first": "🎓",
}
MODERATOR_IDS = {
    "1:admin:0:0:house/passing/no_hold": "no hold hand",
    "1:admin:0:0:house/clear": "no house rules",
    "1:admin:0:0:limits": "Anyone can hold",
    "1:admin:0:0:tournaments/moderators": "Only moderators",
    "1:admin:0:0:calls/off": "cannot call",
    "1:test:0:0:yes": "That test is over",
    "1:club:0:0:zone/Asia/Tokyo": "Tokyo",
    "1:club:0:0:weekly/form/0/live/4/1/2/19": "Wednesday at 19:00",
    "1:club:0:0:weekly/save/0/live/4/1/2/19": "Wednesdays at 19:00",
    "1:club:0:0:weekly/remove/1": "no weekly",
    "1:club:0:0:season/form/6/weekly": "weeks of 6",
    "1:club:0:0:season/begin/6/weekly": "Season 1",
    "1:club:0:0:season/count/1/all": "rated matches",
    "1:season:0:0:1/0": "week 1 of 6",
    "1:csv:0:0:season/1": "spreadsheet",
    "1:club:0:0:season/ask/1": "End season 1",
    "1:club:0:0:season/end/1": "No season is running",
    "1:season:0:0:champions": "Past champions",
    "1:club:0:0:season/cancel/1": "is over",
}
PAST_DAY_IDS = {
    "1:daily:0:0:field/2026-01-01": "everyone's score",
    "1:daily:0:0:beside/2026-01-01/0/1": "trick 1",
    "1:daily:0:0:own/2026-01-01": "You scored",
    "1:board:0:0:2026-01-01/0": "Yesterday",
    "1:archive:0:0:0": "Past deals",
    "1:archive:0:0:play/2026-01-01": "unranked",
}
TOURNAMENT_IDS = {  # Tournament 1 is own-time, and Ann has played it. Tournament 2 is live, and hasn't started.
    "1:event:0:0:1/standings": "after 2 of 2 deals",
    "1:event:0:0:1/figure/1": "Deal by deal",
    "1:event:0:0:1/rules": "You score the points you take",
    "1:event:0:0:1/deal/0/1": "Deal 2 of 2",
    "1:event:0:0:1/compare/0/1/0/3": "trick 3",
    "1:csv:0:0:tournament/1": "spreadsheet",
    "1:event:0:0:1/menu": "Closes",
    "1:event:0:0:1/rematch": "Only a challenge",
    "1:event:0:0:2/withdraw": "withdrawn",
    "1:event:0:0:2/enter": "You're in",
    "1:event:0:0:2/start": "Pass three cards",
    "1:event:0:0:2/play": "Pass three cards",
    "1:event:0:0:0/challenge/2": "challenge with Ben",
}
TOURNAMENT_MODERATOR_IDS = {  # For a moderator who has entered neither.
    "1:event:0:0:1/remove/2/sure": "removed Ben",
    "1:event:0:0:1/close/sure": "Closed early",
    "1:event:0:0:2/cancel/sure": "Cancelled",
}
TWIN_ID = "1:twin:1:1:2C"


@pytest.fixture
def ann(harness):
    return harness.create_player("Ann", is_moderator=True)


async def tap_and_check_responses(player, ids):
    for custom_id, expected_text in ids.items():
        await player.tap_custom_id(custom_id, player.private_messages[-1])
        assert expected_text in player.last_private_text, custom_id


def test_every_component_action_has_an_id_here():
    groups = (
        FIRST_TRICK_IDS,
        AFTER_HAND_IDS,
        LOBBY_IDS,
        HISTORY_IDS,
        STANDALONE_IDS,
        MODERATOR_IDS,
        PAST_DAY_IDS,
        TOURNAMENT_IDS,
    )
    assert {CustomId.parse(custom_id).action for group in (*groups, [TWIN_ID]) for custom_id in group} == set(
        ComponentAction
    )


async def test_version_1s_buttons(harness, set_hands, ann):
    set_hands("2C 3C 4C 5C 6C 2D 3D 4D KH AH QS KS AS")
    await ann.run_command(hands=1, speed="off")
    await ann.tap_button("Options")
    await tap_and_check_responses(ann, FIRST_TRICK_IDS)
    await harness.play_match(ann)
    record = harness.get_table(ann).record
    await reviews.save_hand_review(harness.db, 1, record, 0, build_review(record.get_decisions(0), {0: 3}), 0)
    await tap_and_check_responses(ann, AFTER_HAND_IDS)


async def test_a_lobbys_buttons(harness, ann):
    await ann.run_command()
    await ann.tap_button("Options")
    await tap_and_check_responses(ann, LOBBY_IDS)
    assert (await harness.load_table(1)).rules.game == "cancellation"


async def test_a_twins_button(harness, set_hands, ann):
    set_hands("2C 2C 3C 3C 4C 4C 5C 5C 6C 6C 7C 7C 8C")
    await harness.start_match(ann, game="cancellation", players=8)
    await ann.tap_custom_id(TWIN_ID, ann.panel)
    assert harness.get_table(ann).board.plays[0] == (0, *parse_cards("2C"))


async def test_a_finished_matchs_buttons(harness, ann):
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    await tap_and_check_responses(ann, HISTORY_IDS)


@pytest.mark.parametrize("ids", [STANDALONE_IDS, MODERATOR_IDS], ids=["anywhere", "moderating"])
async def test_buttons_that_need_no_table(ann, ids):
    await ann.run_command("hearts-learn")
    await tap_and_check_responses(ann, ids)


async def test_a_past_days_buttons(harness, ann):
    await play_daily(harness, ann)
    await advance_to_next_day(harness)
    await tap_and_check_responses(ann, PAST_DAY_IDS)


async def test_a_tournaments_buttons(harness, ann):
    ben = harness.create_player("Ben")
    await create_tournament(harness, ann, ben)
    await play_all_deals(harness, ann)
    await ben.run_command("hearts-daily")
    await create_tournament(harness, ann, ben, format="live")
    await tap_and_check_responses(ann, TOURNAMENT_IDS)
    moderator = harness.create_player("Mo", is_moderator=True)
    await moderator.run_command("hearts-learn")
    await tap_and_check_responses(moderator, TOURNAMENT_MODERATOR_IDS)
