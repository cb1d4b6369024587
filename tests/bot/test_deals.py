"""Replays, deal codes, and watching the computers play."""

from hearts.table.mode import TableMode


async def play_first_hand(harness, *players, **options):
    await harness.start_match(*players, **options)
    dealt = list(players[0].panel.card_buttons)
    await harness.play_hand(*players)
    return dealt


async def test_a_replay_deals_the_same_cards_shows_the_earlier_score_and_preserves_the_match(harness, ann):
    dealt = await play_first_hand(harness, ann)
    match = harness.get_table(ann)
    await ann.tap_button("Menu")
    await ann.tap_button("Replay this deal")
    assert list(ann.panel.card_buttons) == dealt
    assert harness.get_table(ann).mode == TableMode.REPLAY
    await harness.play_hand(ann)
    assert f"against {match.board.scores[match.find_seat(match.host)]} before" in ann.last_private_text
    await ann.tap_button("Back to my match")
    await harness.restart_bot()
    assert ann.panel.has_control("Next hand")
    assert harness.get_table(ann).board == match.board


async def test_a_shared_match_offers_its_deals_only_at_the_end(harness, ann, ben):
    dealt = await play_first_hand(harness, ann, ben)
    await ann.tap_button("Menu")
    await ann.tap_button("Last summary")
    assert not ann.panel.has_control("Replay")
    await ann.tap_custom_id(f"1:replay:{harness.get_table(ann).id}:0:0", ann.panel)
    assert "once it is over" in ann.last_private_text
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("End here")
    await ben.tap_button("Agree to end")
    await ben.tap_button("End the match")
    await ann.tap_button("Menu")
    await ann.tap_button("Score sheet")
    await ann.select_options("Look back", "summary/0")
    await ann.tap_button("Replay this deal")
    assert list(ann.panel.card_buttons) == dealt


async def test_a_code_gives_a_friend_the_same_cards_seat_and_options(harness, ann, ben):
    dealt = await play_first_hand(harness, ann, players=5, game="spot", jack=True, level="easy")
    original = harness.get_table(ann)
    await ann.tap_button("Menu")
    await ann.tap_button("Copy deal details")
    details = ann.last_private_text
    await ann.tap_button("Just the code")
    for pasted in f" `{ann.last_private_text.lower()}` ", details:
        await ben.run_command("hearts-replay", code=pasted)
        replay = harness.get_table(ben)
        assert list(ben.panel.card_buttons) == dealt
        assert replay.record.hand.dealt_cards == original.record.hand.dealt_cards
        assert (replay.rules.game, replay.rules.jack, replay.options.level) == ("spot", True, "easy")
    assert not harness.get_public_messages()[1:]


async def test_a_mistyped_code_is_refused(ann):
    await ann.run_command("hearts-replay", code="H1-AD2GYMVA-TI4XN744-6EIEXUIU-EDPJG7AA")
    assert "wrong or missing" in ann.last_private_text


async def test_watching_shows_every_hand_and_can_be_paused_stepped_and_finished(harness, ann):
    await ann.run_command("hearts-watch")
    assert [len(view.hand) for view in (await ann.panel.read_scene()).views] == [13] * 4
    await harness.advance_time(10)
    await ann.tap_button("Pause")
    play_count = len(harness.get_table(ann).board.plays)
    await harness.advance_time(60)
    assert 0 < play_count == len(harness.get_table(ann).board.plays)
    await ann.tap_button("Step")
    await harness.advance_time(60)
    assert len(harness.get_table(ann).board.plays) == play_count + 1
    await ann.tap_button("Resume")
    await harness.advance_time(100)
    assert ann.panel.has_control("Watch another")
    assert not harness.get_public_messages()


async def test_a_code_copied_while_it_is_my_turn_is_still_read(harness, ann, ben, cleo):
    dealt = await play_first_hand(harness, ann, ben)
    await harness.advance_time(21)
    for label in "Menu", "Copy deal details", "Just the code":
        await ann.tap_button(label)
    assert "Pass three" in ann.last_private_text
    await cleo.run_command("hearts-replay", code=ann.last_private_text)
    assert list(cleo.panel.card_buttons) == dealt
