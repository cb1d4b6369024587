"""Panels, lobbies and tables stay reachable when chat messages scroll them out of view."""

from bot.ui.custom_ids import CustomId


def get_turn_notifications(harness):
    return [
        snapshot
        for snapshot in harness.get_public_messages()
        if "your turn" in snapshot.text or "choose your pass" in snapshot.text
    ]


async def play_until_turn(harness, player, *others):
    await harness.play_until(player, *others, condition=lambda: "Your turn" in player.panel.text)


async def test_after_five_chat_messages_a_tap_reposts_the_panel_at_the_bottom(harness, ann, ben):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    original_id = ann.panel.id
    await ben.send_chat(4)
    await ann.make_move()
    assert ann.panel.id == original_id
    await ben.send_chat(1)
    await ann.make_move()
    [panel] = ann.private_messages
    assert panel.id != original_id
    assert panel.chat_count_below == 0


async def test_a_panel_never_moves_in_the_middle_of_choosing_a_pass(harness, ann, ben):
    await harness.start_match(ann)
    panel = ann.panel
    await ben.send_chat(5)
    for code in panel.playable_cards[:3]:
        await ann.tap_button(code)
        assert ann.panel.id == panel.id
    await ann.tap_button("Pass")
    assert ann.panel.chat_count_below == 0


async def test_one_command_moves_the_panel_to_the_bottom(harness, ann, ben):
    await harness.start_match(ann)
    await ben.send_chat(8)
    await ann.run_command()
    assert ann.panel.chat_count_below == 0
    assert len(ann.private_messages) == 1


async def test_a_panel_out_of_view_for_8_seconds_of_a_turn_gets_a_silent_notification_until_the_move(harness, ann, ben):
    await harness.start_match(ann, ben)
    await play_until_turn(harness, ann, ben)
    await ben.send_chat(5)
    await harness.advance_time(7)
    assert not get_turn_notifications(harness)
    await harness.advance_time(3)
    [notification] = get_turn_notifications(harness)
    assert notification.message.flags.suppress_notifications
    assert not harness.get_pinged_ids()
    await ann.tap_button("My hand", notification)
    await ann.make_move()
    await harness.advance_time(4)
    assert not get_turn_notifications(harness)


async def test_a_player_whose_panel_is_in_view_gets_no_turn_notification(harness, ann, ben):
    await harness.start_match(ann, ben)
    await play_until_turn(harness, ann, ben)
    await harness.advance_time(30)
    assert not get_turn_notifications(harness)


async def test_a_turn_notification_for_an_idle_player_is_not_reposted_after_more_chat(harness, ann, ben):
    await harness.start_match(ann)
    await ben.send_chat(5)
    await harness.advance_time(10)
    [notification] = get_turn_notifications(harness)
    await ben.send_chat(10)
    await harness.advance_time(10)
    assert [snapshot.id for snapshot in get_turn_notifications(harness)] == [notification.id]


async def test_a_table_out_of_view_is_reposted_between_hands_and_not_before(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    [first] = harness.get_public_messages()
    await ben.send_chat(5)
    await harness.play_until(ann, ben, condition=lambda: len(harness.get_table(ann).board.tricks) > 3)
    await harness.advance_time(2)
    assert harness.get_public_messages()[0].id == first.id
    await harness.play_hand(ann, ben, every_tap=True)
    await harness.advance_time(6)
    [second] = harness.get_public_messages()
    assert second.id > first.id
    await ann.tap_button("Next hand")
    assert ann.visible_messages[-1].is_ephemeral


async def test_a_table_nearing_an_hour_old_is_reposted_between_hands(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    [first] = harness.get_public_messages()
    await harness.advance_time(46 * 60)
    await ann.tap_button("Menu")
    await ann.tap_button("My hand", ann.panel)
    await ben.run_command()
    await harness.play_hand(ann, ben, every_tap=True)
    await harness.advance_time(8)
    [second] = harness.get_public_messages()
    assert second.id > first.id


async def test_a_lobby_out_of_view_is_reposted(harness, ann, ben):
    await ann.run_command()
    await ben.send_chat(5)
    await harness.advance_time(4)
    [lobby] = harness.get_public_messages()
    assert lobby.chat_count_below == 0
    assert lobby.has_control("Join")


async def test_a_deleted_table_is_posted_again(harness, ann, ben):
    await harness.start_match(ann, ben)
    await harness.create_player("Mod", is_moderator=True).actor.delete(harness.get_public_messages()[0].message)
    await harness.advance_time(4)
    assert [snapshot.has_control("My hand") for snapshot in harness.get_public_messages()] == [True]


async def test_tables_that_share_a_channel_edit_it_at_most_once_in_a_second_and_a_half(harness):
    ann, ben, cleo, dev = harness.create_players(4)
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    await harness.start_match(cleo, dev)

    def count_edits():
        return sum(
            request.method == "PATCH" and "My hand" in str(request.json) for request in harness.env.http_requests
        )

    before, start_time = count_edits(), harness.clock.now()
    for _ in range(12):
        for player in ann, ben, cleo, dev:
            await player.make_move()
        await harness.advance_time(0.5)
    assert 0 < count_edits() - before <= (harness.clock.now() - start_time) / 1.5 + 1


async def test_a_match_in_a_busy_channel_finishes_using_only_messages_in_view(harness):
    ann, ben, cleo, dev, chatter = harness.create_players(5)
    await harness.start_match(ann, ben, cleo, speed="brisk", hands=4)
    match_id, active_players = harness.get_table(ann).id, [ann, ben]

    async def run_tick(seconds=4):
        """Send a chat message and advance time. Players then use only messages within the last five."""
        await chatter.send_chat()
        await harness.advance_time(seconds)
        for player in active_players:
            notifications = [
                notification for notification in get_turn_notifications(harness) if notification.chat_count_below <= 5
            ]
            if player.panel.chat_count_below <= 5:
                await player.make_move()
            elif notifications and (
                player.actor.user.global_name in notifications[0].text or player.actor.mention in notifications[0].text
            ):
                await player.tap_button("My hand", notifications[0])

    async def tick_until(condition):
        for _ in range(400):
            if condition(table := (await harness.bot.displays.load_display(match_id)).table):
                return table
            await run_tick()
        raise AssertionError([player.last_private_text for player in active_players])

    await tick_until(
        lambda table: any(seat_state.covered for seat_state in table.seat_states)
    )  # Cleo has been idle since the pass.
    covered_at = harness.clock.now()
    await tick_until(lambda table: len(table.records) == 2)
    await ann.run_command()
    for label in "Menu", "Leave", "Leave the match":
        await ann.tap_button(label)
    active_players.remove(ann)
    await dev.tap_button(
        "Join", next(snapshot for snapshot in harness.get_public_messages() if snapshot.has_control("Join"))
    )
    await ben.run_command()
    await ben.tap_button("Menu")
    await ben.tap_button("This match")
    await ben.tap_button("Seat Dev")
    active_players.append(dev)
    await tick_until(lambda table: len(table.records) == 3)
    await harness.restart_bot(downtime_seconds=20 * 60 - (harness.clock.now() - covered_at))
    await chatter.send_chat(5)
    await cleo.run_command()
    active_players.append(cleo)
    table = await tick_until(lambda table: table.over)
    await harness.advance_time(10)

    assert len(table.records) == 4
    assert {harness.get_discord_id(table, person) for person in table.people} == {
        player.actor.id for player in active_players
    }
    covered_seats = [entry.seat for record in table.records for entry in record.log if entry.actor == "cover"]
    assert set(covered_seats) == {table.find_seat(table.people[1])}  # Only Cleo's seat was covered.
    assert [CustomId.parse(snapshot.controls[0].custom_id).action for snapshot in harness.get_public_messages()] == [
        "rematch"
    ]
