"""Choosing and displaying house rules, and saving them as a server's defaults."""

import pytest

from hearts.deal_code import decode_deal_code
from hearts.options import HouseRules
from hearts.rules import Moon, Passing
from hearts.table.mode import TableMode


@pytest.fixture
def moderator(harness):
    return harness.create_player("Mod", is_moderator=True)


async def set_house_rules(host, **rules):
    await host.tap_button("Options")
    await host.tap_button("House rules")
    for name, label in rules.items():
        await host.select_options(host.panel.enabled_labels[0], name)
        await host.tap_button(label)


async def test_house_rules_are_played_named_and_rated(harness, ann, ben):
    default_lobby = await ann.run_command(speed="off")
    await set_house_rules(ann, queen_breaks="On", passing="No pass", target="75")
    await ben.tap_button("Join")
    await harness.advance_time(2)
    lobby = harness.get_public_messages()[-1]
    assert "the Q♠ breaks hearts, no passing" in lobby.text
    assert lobby.enabled_labels == default_lobby.enabled_labels
    await ann.tap_button("Deal")
    await harness.advance_time(2)
    table = harness.get_table(ann)
    assert (table.rules.queen_breaks, table.rules.target, table.board.passing) == (True, 75, False)
    assert table.mode == TableMode.RATED
    assert any("House rules: the Q♠ breaks hearts" in snapshot.text for snapshot in harness.get_public_messages())
    assert "House rules: the Q♠ breaks hearts" in ben.panel.text
    await ben.run_command("hearts-rules")
    await ben.select_options("Contents", "table")
    assert "**Pass** nothing" in ben.last_private_text
    assert "only after one or the Q♠ is played" in ben.last_private_text
    await harness.restart_bot()
    assert (await harness.load_table(table.id)).rules == table.rules


async def test_a_deal_code_replays_by_the_same_house_rules(harness, ann, ben):
    await ann.run_command(speed="off", hands=1)
    await set_house_rules(ann, heart_leads="Any time", passing="No pass")
    await ann.tap_button("Deal")
    await harness.play_hand(ann)
    await ann.tap_custom_id(f"1:code:{harness.get_table(ann).id}:0:0", ann.panel)
    assert "♥ may be led unbroken" in ann.last_private_text
    assert decode_deal_code(ann.last_private_text).options.house_rules == harness.get_table(ann).options.house_rules
    await ben.run_command("hearts-replay", code=ann.last_private_text)
    assert harness.get_table(ben).rules == harness.get_table(ann).rules


async def test_reset_goes_back_to_classic(harness, ann):
    await ann.run_command(target=50)
    await set_house_rules(ann, moon="Suit the shooter")
    await ann.tap_button("Reset")
    assert harness.get_table(ann).options.house_rules == HouseRules()


async def test_only_a_moderator_saves_a_set_for_the_server(harness, moderator, ann, ben):
    await ann.run_command()
    await set_house_rules(ann, queen_breaks="On")
    await ann.tap_custom_id("1:house:1:0:save", ann.panel)
    assert "Manage Server" in ann.last_private_text
    await moderator.run_command()
    await set_house_rules(moderator, passing="No hold hand")
    await moderator.tap_button("Save for this server")
    await harness.start_match(ben)
    assert harness.get_table(ben).options.house_rules == HouseRules(passing=Passing.NO_HOLD)


async def test_a_servers_rules_are_its_tables_defaults_and_are_not_saved_to_the_host(harness, moderator, ann):
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("House rules")
    await moderator.select_options("Choose what", "passing")
    await moderator.tap_button("No pass")
    await ann.run_command(moon="subtract")
    await set_house_rules(ann, target="150")
    assert harness.get_table(ann).options.house_rules == HouseRules(
        passing=Passing.NONE, moon=Moon.SUBTRACT, target=150
    )
    await ann.tap_button("Options")
    await ann.tap_button("Leave")

    await moderator.tap_button("Clear them")
    await harness.start_match(ann)
    assert harness.get_table(ann).options.house_rules == HouseRules(moon=Moon.SUBTRACT, target=150)


@pytest.mark.parametrize("from_lobby", [False, True])
async def test_saving_a_server_rule_leaves_the_match_length_to_each_host(harness, moderator, ann, from_lobby):
    await ann.run_command(target=50)
    await ann.tap_button("Leave")
    if from_lobby:
        await moderator.run_command()
        await set_house_rules(moderator, passing="No pass")
        await moderator.tap_button("Save for this server")
    else:
        await moderator.run_command("hearts-admin")
        await moderator.tap_button("House rules")
        await moderator.select_options("Choose what", "passing")
        await moderator.tap_button("No pass")
    await harness.start_match(ann)
    assert harness.get_table(ann).options.house_rules == HouseRules(passing=Passing.NONE, target=50)
    assert "Each host chooses the match length" in moderator.last_private_text


async def test_a_moderator_can_set_the_match_length_and_unset_it(harness, moderator, ann):
    await ann.run_command(target=50)
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("House rules")
    await moderator.select_options("Choose what", "target")
    for label, message, expected_target in ("100", "Matches are to 100", 100), ("Host's choice", "Each host", 50):
        await moderator.tap_button(label)
        assert message in moderator.last_private_text
        await ann.tap_button("Leave")
        await ann.run_command(private=True)
        assert harness.get_table(ann).options.target == expected_target
