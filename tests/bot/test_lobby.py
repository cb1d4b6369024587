"""Creating a table, and the actions available before the deal."""

import pytest

from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from hearts.options import Level
from hearts.rules import Game, Moon
from hearts.table.mode import TableMode


async def test_the_lobby_shows_the_seats_the_options_and_its_buttons(harness, ann):
    lobby = await ann.run_command()
    assert not lobby.is_ephemeral
    assert [[button.label for button in row] for row in lobby.rows] == [["Join", "Deal", "Options", "I'm new"]]
    for expected_text in "Ann", "3 seats free", "To 100":
        assert expected_text in lobby.text
    assert "Standard" in lobby.alt_text and "About 14 min" in lobby.alt_text


async def test_the_commands_register_themselves_and_need_no_privileged_intent(harness, ann):
    names = ["daily", "leaderboard", "stats", "replay", "watch", "settings", "rules", "learn", "tournament", "games"]
    assert set(ann.actor.available_commands(harness.channel)) == {"hearts", *(f"hearts-{name}" for name in names)}
    intents = harness.bot.intents
    assert not (intents.members or intents.presences or intents.message_content)


async def test_every_component_action_has_a_handler(harness):
    assert sorted(action for feature in harness.bot.features for action in feature.tap_handlers) == sorted(
        set(ComponentAction) - {ComponentAction.OVERFLOW}  # The router resolves it to another action.
    )


async def test_every_page_has_a_loader(harness):
    assert harness.bot.displays.screens.pages.keys() == {screen for screen in Screen if screen.is_page}


async def test_a_lone_player_has_maya_on_the_left_walt_across_and_rosa_on_the_right(harness, ann):
    await harness.start_match(ann)
    scene = await ann.panel.read_scene()
    assert [scene.badges[(scene.view.seat + offset) % 4].name for offset in range(4)] == ["Ann", "Maya", "Walt", "Rosa"]


async def test_options_set_in_the_command_or_the_lobby_are_applied_and_persisted(harness, ann):
    await ann.run_command(level="easy", moon="subtract", jack=True)
    await ann.tap_button("Options")
    await ann.select_options("Choose what", "target")
    await ann.tap_button("50")
    await ann.tap_button("Leave")
    await harness.restart_bot()

    await harness.start_match(ann)
    table = harness.get_table(ann)
    assert (table.options.level, table.rules.moon, table.rules.jack) == (Level.EASY, Moon.SUBTRACT, True)
    assert table.rules.target == 50


@pytest.mark.parametrize("custom_id", ["1:deal:1:0:", "1:option:1:0:target/50", "1:option:1:0:invite"])
async def test_only_the_host_deals_or_changes_options(harness, ann, ben, custom_id):
    lobby = await ann.run_command()
    await ben.tap_button("Join")
    await ben.tap_custom_id(custom_id, lobby)
    assert "Only the host" in ben.last_private_text
    assert not harness.get_table(ben).records


async def test_a_join_past_the_tables_size_is_refused_with_the_reason(harness):
    *first_four, fifth = harness.create_players(5)
    await first_four[0].run_command(players=4)
    for player in (*first_four[1:], fifth):
        await player.tap_button("Join")
    assert "full: it has 4 seats" in fifth.last_private_text
    assert len(harness.get_table(first_four[1]).people) == 4


async def test_a_fifth_and_sixth_join_grow_the_table_and_a_seventh_waits(harness):
    *first_six, seventh = harness.create_players(7)
    await first_six[0].run_command()
    for player in (*first_six[1:], seventh):
        await player.tap_button("Join")
    assert "waiting for a seat" in seventh.last_private_text
    await first_six[0].tap_button("Deal")
    assert [len(player.panel.card_buttons) for player in first_six] == [8] * 6


async def test_joining_twice_takes_one_seat_and_keeps_one_panel(harness, ann, ben):
    lobby = await ann.run_command()
    await ben.tap_button("Join", lobby)
    await ben.tap_button("Join", lobby)
    assert len(harness.get_table(ben).people) == 2
    assert len(ben.private_messages) == 1


async def test_a_second_tap_on_deal_deals_nothing_more(harness, ann):
    lobby = await ann.run_command()
    await ann.tap_button("Deal", lobby)
    held_cards = list(ann.panel.card_buttons)
    await ann.tap_button("Deal", lobby)
    assert list(ann.panel.card_buttons) == held_cards
    assert len(ann.private_messages) == 1


async def test_when_the_host_leaves_the_next_person_is_host(harness, ann, ben):
    lobby = await ann.run_command()
    await ben.tap_button("Join")
    await ann.tap_button("Leave", lobby)
    await ben.tap_button("Deal", ben.panel)
    assert len(ben.panel.card_buttons) == 13


async def test_an_invitation_pings_each_guest_once_and_is_deleted_at_the_deal(harness, ann, ben, cleo):
    await ann.run_command()
    await ann.tap_button("Options")
    await ann.tap_button("Invite or lock")
    await ann.select_options("Invite friends", ben)
    await ann.select_options("Invite friends", ben, cleo)
    assert harness.get_pinged_ids() == [ben.actor.id, cleo.actor.id]
    await ben.tap_button("Join")
    await ann.tap_button("Deal")
    await harness.advance_time(10)
    assert len(harness.get_public_messages()) == 1


async def test_a_locked_table_admits_only_those_invited(harness, ann, ben, cleo):
    lobby = await ann.run_command()
    await ann.tap_button("Options")
    await ann.tap_button("Invite or lock")
    await ann.tap_button("Lock")
    await ann.select_options("Invite friends", cleo)
    await ben.tap_button("Join", lobby)
    await cleo.tap_button("Join", lobby)
    assert "locked" in ben.last_private_text
    assert "You're at the table" in cleo.last_private_text


async def test_a_player_whom_the_host_removed_cannot_rejoin(harness, ann, ben):
    lobby = await ann.run_command()
    await ben.tap_button("Join")
    await ann.tap_button("Options")
    await ann.tap_button("Invite or lock")
    await ann.select_options("Remove a player", str(harness.get_table(ann).people[1]))
    assert "not at this table" in ben.last_private_text
    await ben.tap_button("Join", lobby)
    assert "taken you off" in ben.last_private_text
    assert not harness.get_table(ann).is_multiplayer


async def test_the_deal_pings_only_those_who_joined_over_two_minutes_ago(harness, ann, ben, cleo):
    lobby = await ann.run_command()
    await ben.tap_button("Join")
    await harness.advance_time(121)
    await cleo.tap_button("Join", lobby)
    await ann.tap_button("Deal", lobby)
    await harness.advance_time(5)
    assert harness.get_pinged_ids() == [ben.actor.id]


async def test_an_idle_lobby_blocks_nobody_and_expires_after_15_minutes(harness, ann, ben):
    lobby = await ann.run_command()
    await harness.start_match(ben)
    assert ben.panel.card_buttons
    await harness.advance_time(14 * 60)
    assert harness.get_public_messages()[0].has_control("Deal")
    await harness.advance_time(70)
    assert "closed" in harness.get_public_messages()[0].text
    assert not harness.get_public_messages()[0].controls
    await ann.tap_button("Deal", lobby)
    assert "closed" in ann.last_private_text


@pytest.mark.parametrize(
    ("options", "mode", "aids"),
    [
        ({}, TableMode.RATED, False),
        ({"aids": True}, TableMode.CASUAL, True),
        ({"hands": 4}, TableMode.CASUAL, False),
        ({"game": "spot"}, TableMode.CASUAL, False),
        ({"players": 5}, TableMode.CASUAL, False),
    ],
)
async def test_only_a_full_classic_match_between_people_without_aids_is_rated(harness, ann, ben, options, mode, aids):
    await ann.run_command(**options)
    await ben.tap_button("Join")
    await harness.advance_time(2)
    assert ("Rated" in harness.get_public_messages()[0].text) == (mode == TableMode.RATED)
    await ann.tap_button("Deal")
    assert harness.get_table(ann).mode == mode
    assert ann.panel.has_control("Hint") == aids


async def test_the_host_can_turn_ratings_off(harness, ann, ben):
    await ann.run_command()
    await ben.tap_button("Join")
    await ann.tap_button("Options")
    await ann.select_options("Choose what", "rated")
    await ann.tap_button("Off")
    await ann.tap_button("Deal")
    assert harness.get_table(ann).mode == TableMode.CASUAL


async def test_partnership_for_five_is_refused_with_the_reason(harness, ann):
    await ann.run_command(game="partnership", players=5)
    assert "needs 4 players" in ann.last_private_text
    assert not harness.get_public_messages()


async def test_a_saved_table_size_is_overridden_by_the_requested_game(harness, ann):
    await ann.run_command(players=5)
    await ann.tap_button("Leave")
    await harness.start_match(ann, game="partnership")
    assert (harness.get_table(ann).rules.game, harness.get_table(ann).rules.players) == (Game.PARTNERSHIP, 4)


async def test_the_table_cannot_shrink_below_those_who_have_joined(harness):
    host, *others = harness.create_players(4)
    await host.run_command()
    for other in others:
        await other.tap_button("Join")
    await host.tap_button("Options")
    await host.select_options("Choose what", "players")
    await host.tap_button("3")
    assert "4 people have joined" in host.last_private_text


@pytest.mark.parametrize(
    ("options", "expected_target"), [({"game": "spot"}, 250), ({"game": "partnership"}, 100), ({}, 50)]
)
async def test_the_lobby_shows_the_games_effective_target(ann, options, expected_target):
    assert f"-# To {expected_target}" in (await ann.run_command(target=50, **options)).text.splitlines()


async def test_two_friends_can_be_partners_against_two_computers(harness, ann, ben):
    await ann.run_command(game="partnership", hands=1, speed="off")
    await ben.tap_button("Join")
    await ben.select_options("Choose your partner", str(harness.get_table(ben).host))
    await ann.tap_button("Deal")
    table = harness.get_table(ann)
    first_seat, second_seat = map(table.find_seat, table.people)
    assert abs(first_seat - second_seat) == 2
    await harness.play_match(ann, ben)
    totals = harness.get_table(ann).board.totals_after
    assert totals[first_seat] == totals[second_seat]


async def test_a_private_game_posts_nothing(harness, ann):
    await harness.start_match(ann, private=True, hands=1)
    await ann.send_chat(6)
    await harness.advance_time(120)
    await harness.play_match(ann, every_tap=True)
    await harness.advance_time(10)
    assert not harness.get_public_messages()


async def test_a_game_can_be_played_in_the_bots_dms(harness, ann):
    ann.actor = ann.actor.user
    ann.channel = ann.actor.dm_channel
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann, every_tap=True)
    assert harness.get_table(ann).winners


async def test_a_thread_holds_the_lobby_and_the_match_and_the_channel_one_line(harness, ann, ben):
    await ann.run_command(thread=True, hands=1, speed="off")
    [thread] = harness.channel.threads
    ann.channel = ben.channel = thread
    await ben.tap_button("Join")
    await ann.tap_button("Deal")
    await harness.play_match(ann, ben)
    await harness.advance_time(10)
    assert len(harness.get_public_messages()) == 1
    assert [snapshot.has_control("Rematch") for snapshot in harness.get_public_messages(thread)] == [True]


async def test_a_private_game_in_a_thread_is_refused_with_the_reason(ann):
    await ann.run_command(private=True, thread=True)
    assert "posts nothing" in ann.last_private_text


async def test_a_rematch_alone_is_dealt_at_once_with_the_same_options(harness, ann):
    await harness.start_match(ann, hands=1, level="easy")
    first_table = harness.get_table(ann)
    await harness.play_match(ann)
    await ann.tap_button("Rematch", ann.panel)
    assert len(ann.panel.playable_cards) == 13
    assert harness.get_table(ann).id != first_table.id
    assert harness.get_table(ann).options == first_table.options


async def test_friends_who_tap_rematch_join_the_same_lobby(harness, ann, ben):
    await harness.start_match(ann, ben, hands=1)
    await harness.play_match(ann, ben)
    await ben.tap_button("Rematch", ben.panel)
    await ann.tap_button("Rematch", ann.panel)
    await ben.tap_button("Deal", ben.panel)
    assert harness.get_table(ann).id == harness.get_table(ben).id
    assert len(ann.panel.card_buttons) == len(ben.panel.card_buttons) == 13
