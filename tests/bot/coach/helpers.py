from hearts.table import lobby


async def start_two_hand_match(harness, host, *others, **options):
    """Start a two-hand match by configuring the table directly, because no option offers that length."""
    await host.run_command(speed="off", **options)
    [table] = harness.bot.services.tables
    await harness.bot.services.tables.apply_event(
        table.id, lambda table, now: lobby.update_table_options(table, now, table.host, {"hands": 2})
    )
    for other in others:
        await other.tap_button("Join")
    await host.tap_button("Deal")


async def choose_option(player, label):
    """Choose the option named `label` in the viewer's select."""
    [select] = player.panel.rows[0]
    [value] = [option.value for option in select.options if option.label == label]
    await player.tap_custom_id(select.custom_id, player.panel, [value])


async def open_report(player):
    """Open the match report through the Menu, which, unlike the viewer, reviews no hand on the way."""
    for label in "Menu", "Score sheet", "Match report":
        await player.tap_button(label, player.panel)
