"""Who may start a rematch, which options it keeps, and partner selection."""


async def play_to_result(harness, *players, **options):
    await harness.start_match(*players, hands=1, **options)
    await harness.play_match(*players)
    await harness.advance_time(5)
    return harness.get_public_messages()[-1]


async def choose_partner(harness, player, partner):
    table = harness.get_table(player)
    [partner_id] = [
        person_id for person_id in table.people if harness.get_discord_id(table, person_id) == partner.actor.id
    ]
    await player.select_options("Choose your partner", str(partner_id))


async def test_a_non_player_cannot_start_a_groups_rematch_but_can_join_it(harness, ann, ben, cleo):
    result = await play_to_result(harness, ann, ben)
    await cleo.tap_button("Rematch", result)
    assert "Only those who played" in cleo.last_private_text
    await ben.tap_button("Rematch", result)
    await cleo.tap_button("Rematch", result)
    table = harness.get_table(cleo)
    assert (harness.get_discord_id(table, table.host), len(table.people)) == (ben.actor.id, 2)


async def test_a_locked_tables_rematch_is_locked_to_all_but_its_players(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, hands=1)
    await ann.tap_button("Menu")
    await ann.tap_button("Lock")
    await ann.tap_button("My hand", ann.panel)
    await harness.play_match(ann, ben)
    await harness.advance_time(5)
    result = harness.get_public_messages()[-1]
    for player in ann, ben, cleo:
        await player.tap_button("Rematch", result)
    assert "locked" in cleo.last_private_text
    assert len(harness.get_table(ann).people) == 2


async def test_a_rematch_uses_its_hosts_current_speed(harness, ann):
    await play_to_result(harness, ann)
    final_panel = ann.panel
    await ann.run_command("hearts-settings")
    await ann.tap_custom_id("1:setting:0:0:speed/stately", ann.panel)
    await ann.tap_button("Rematch", final_panel)
    assert harness.get_table(ann).options.speed == "stately"


async def test_a_rematch_keeps_the_chosen_partners(harness, ann, ben, cleo):
    await ann.run_command(game="partnership", hands=1, speed="off")
    await ben.tap_button("Join")
    await cleo.tap_button("Join")
    await choose_partner(harness, ben, cleo)
    pair = harness.get_table(ben).partners
    await ann.tap_button("Deal")
    await harness.play_match(ann, ben, cleo)
    for player in ann, cleo, ben:
        await player.tap_button("Rematch", player.panel)
    await ann.tap_button("Deal", ann.panel)
    table = harness.get_table(ann)
    assert table.partners == pair
    assert table.find_seat(pair[1]) in table.rules.get_side(table.find_seat(pair[0]))


async def test_a_stale_rematch_button_reopens_the_active_match(harness, ann):
    result = await play_to_result(harness, ann)
    await harness.start_match(ann)
    active_match_id = harness.get_table(ann).id
    await ann.tap_button("Rematch", result)
    assert harness.get_table(ann).id == active_match_id
    assert "finish first" in ann.last_private_text


async def test_a_stale_rematch_button_finds_the_groups_latest_table(harness, ann, ben):
    first_result = await play_to_result(harness, ann, ben)
    for player in ann, ben:
        await player.tap_button("Rematch", first_result)
    await ann.tap_button("Deal", ann.panel)
    await harness.play_match(ann, ben)
    await ann.tap_button("Rematch", ann.panel)
    await ben.tap_button("Rematch", first_result)
    assert harness.get_table(ben).id == harness.get_table(ann).id


async def test_a_third_person_cannot_break_up_chosen_partners(harness, ann, ben, cleo):
    await ann.run_command(game="partnership")
    await ann.tap_button("Join")  # Join gives the host a panel.
    await ben.tap_button("Join")
    await cleo.tap_button("Join")
    await choose_partner(harness, ann, ben)
    await choose_partner(harness, cleo, ben)
    assert "Partners have been chosen" in cleo.last_private_text
    assert "Partners: Ann and Ben" in ann.last_private_text


async def test_whoever_loses_a_chosen_partner_is_notified(harness, ann, ben, cleo):
    await ann.run_command(game="partnership")
    await ann.tap_button("Join")  # Join gives the host a panel.
    await ben.tap_button("Join")
    await cleo.tap_button("Join")
    await choose_partner(harness, cleo, ben)
    await choose_partner(harness, ben, ann)
    assert "Cleo no longer has a chosen partner" in cleo.last_private_text
    await ben.tap_button("Leave", ben.panel)
    assert "Ann no longer has a chosen partner" in ann.last_private_text


async def test_a_fourth_join_that_replaces_a_chosen_computer_partner_is_reported(harness):
    ann, *others = harness.create_players(4)
    await ann.run_command(game="partnership")
    await ann.tap_button("Join")  # Join gives the host a panel.
    await others[0].tap_button("Join")
    await ann.select_options("Choose your partner", "computer")
    for other in others[1:]:
        await other.tap_button("Join")
    assert "Ann no longer has a chosen partner" in ann.last_private_text


async def test_a_spectators_panel_offers_the_rematch_only_once_a_player_has_opened_it(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, hands=1)
    await harness.advance_time(5)
    await cleo.tap_button("My hand", harness.get_public_messages()[-1])
    await harness.play_match(ann, ben)
    assert cleo.panel.green_labels == ["New table"] and not cleo.panel.has_control("Rematch")
    await ann.tap_button("Rematch", ann.panel)
    assert cleo.panel.green_labels == ["Rematch"]
