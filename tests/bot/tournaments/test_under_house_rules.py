"""Which tournaments follow a server's house rules."""

from dataclasses import replace

import pytest

from data import servers
from data.servers import ServerSettings
from hearts.options import HouseRules
from hearts.rules import Passing
from tests.bot.tournaments.helpers import create_tournament, get_signup_post

RULES = HouseRules(queen_breaks=True, passing=Passing.NONE, target=150)


@pytest.mark.parametrize(("format", "expected_rules"), [("matches", replace(RULES, target=50)), ("live", HouseRules())])
async def test_matches_follow_the_servers_rules_and_duplicate_deals_are_classic(
    harness, ann, ben, format, expected_rules
):
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(house_rules=RULES))
    await ann.run_command(game="cancellation", private=True)  # The host's last options must not affect the tournament.
    await create_tournament(harness, ann, ben, format=format)
    assert ("the Q♠ breaks hearts, no passing" in get_signup_post(harness).text) == expected_rules.queen_breaks
    await ann.tap_button("Start", get_signup_post(harness))
    table = harness.get_table(ann)
    assert (table.options.house_rules, table.rules.deck_count, table.board.passing) == (
        expected_rules,
        1,
        not expected_rules.queen_breaks,
    )
