"""With an unfinished match, `/hearts` reopens the hand and offers to leave it and start a new match."""


async def leave_and_start_new_match(player, **options):
    await player.run_command(**options)
    await player.tap_button("Leave and start anew")
    await player.tap_button("Leave and start anew")


async def test_hearts_reopens_the_hand_and_starting_a_new_match_creates_another_table(harness, ann):
    await harness.start_match(ann)
    first_id, held_cards = harness.get_table(ann).id, list(ann.panel.card_buttons)
    await ann.run_command()
    assert list(ann.panel.card_buttons) == held_cards
    await leave_and_start_new_match(ann)
    await ann.tap_button("Deal", ann.panel)
    assert harness.get_table(ann).id != first_id
    assert (await harness.load_table(first_id)).over
    assert [bool(snapshot.controls) for snapshot in ann.private_messages] == [False, True]


async def test_the_new_table_has_the_channel_and_options_that_the_command_requested(harness, ann):
    await harness.start_match(ann)
    await leave_and_start_new_match(ann, private=True, level="easy")
    assert (harness.get_table(ann).channel_ref.public, harness.get_table(ann).options.level) == (False, "easy")
    await leave_and_start_new_match(ann, thread=True)
    assert harness.get_table(ann).channel_ref.channel == harness.channel.threads[0].id


async def test_a_match_is_not_left_if_the_new_table_cannot_be_created(harness, ann):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    moderator = harness.create_player("Mod", is_moderator=True)
    await moderator.run_command("hearts-admin")
    await moderator.select_options("Limit play", harness.guild.create_text_channel("cards"))
    await leave_and_start_new_match(ann)
    assert "is played in" in ann.last_private_text
    assert not (await harness.load_table(match_id)).over


async def test_a_double_tap_opens_one_table(harness, ann):
    await harness.start_match(ann)
    await ann.run_command()
    await ann.tap_button("Leave and start anew")
    confirmation = ann.panel
    for _ in range(2):
        await ann.tap_button("Leave and start anew", confirmation)
    assert len([display for display in harness.bot.displays if not display.table.over]) == 1


async def test_requesting_a_thread_again_links_to_the_existing_thread(harness, ann):
    await ann.run_command(thread=True)
    await ann.run_command(thread=True)
    [thread] = harness.channel.threads
    assert f"<#{thread.id}>" in ann.last_private_text
