from bot.tables.listener import TableListener


class BrokenListener(TableListener):
    async def on_table_changed(self, before, after):
        raise RuntimeError


async def test_a_listener_that_fails_is_logged_and_the_others_are_still_notified(harness, ann, ben, caplog):
    await ann.run_command()
    harness.bot.services.tables.listeners.insert(0, BrokenListener())
    await ben.tap_button("Join")
    [display] = harness.bot.displays
    assert len(display.table.people) == 2
    assert "Broken" in caplog.text
    caplog.get_records("call").clear()
