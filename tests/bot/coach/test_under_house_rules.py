"""The coach at a table that has house rules."""

from data import servers
from data.servers import ServerSettings
from hearts.options import HouseRules
from hearts.rules import HeartLeads, Moon, Passing
from tests.bot.coach.helpers import open_report
from tests.bot.coach.test_solving_puzzles import open_own_mistake_puzzle

HOUSE_RULES = HouseRules(True, HeartLeads.ANY, True, Passing.NONE, Moon.BEST, 75)


async def test_a_mistake_is_repeated_as_a_puzzle_and_retried_under_the_same_rules(harness, ann):
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(house_rules=HOUSE_RULES))
    view, mistake = await open_own_mistake_puzzle(harness, ann)
    assert "House rules: the Q♠ breaks hearts, ♥ may be led unbroken" in ann.last_private_text
    await ann.tap_button(mistake.best.cards[0].code, ann.panel)
    await ann.tap_button("Next mistake")
    await ann.tap_button("Try it from here")
    assert harness.get_table(ann).options.house_rules == HOUSE_RULES
    assert (await ann.panel.read_table_scene()).view.legal == view.legal
    await harness.play_until(ann, condition=lambda: ann.panel.has_control("Try again"))


async def test_a_match_report_uses_the_house_rules(harness, ann):
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(house_rules=HOUSE_RULES))
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    await open_report(ann)
    assert [board.rules.heart_leads for board in (await ann.panel.read_scene()).boards] == [HeartLeads.ANY]
