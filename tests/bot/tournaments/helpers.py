"""Helpers that create and play tournaments through the player interface."""

import json

from data.tournaments import store
from tests.bot.fast_forward import fast_forward_hand

HOUR, DAY = 3600, 24 * 3600


async def create_tournament(harness, host, *entrants, **options):
    await host.run_command(
        "hearts-tournament", **{"deals": 2, **options} if options.get("format") != "matches" else options
    )
    for entrant in entrants:
        await tap_enter(harness, entrant)
    await harness.advance_time(4)


async def tap_enter(harness, player):
    """Enter `player` without playing: from a live tournament's card, or from an anytime tournament's Menu."""
    card = get_signup_post(harness)
    if card.has_control("Enter"):
        await player.tap_button("Enter", card)
    else:
        await player.tap_button("Menu", card)
        await player.tap_button("Sign up for later", player.panel)


def get_signup_post(harness):
    """Return the newest tournament card, the public message with the Enter or Play button."""
    return [
        snapshot
        for snapshot in harness.get_public_messages()
        if snapshot.text.startswith("###") and not is_result_post(snapshot)
    ][-1]


def is_result_post(snapshot):
    return snapshot.text.partition("\n")[0].endswith("the result")


def get_result_posts(harness):
    return [snapshot for snapshot in harness.get_public_messages() if is_result_post(snapshot)]


async def load_latest_tournament(harness):
    [(tournament_id,)] = await harness.db.fetch_all("SELECT max(id) FROM tournaments")
    return await store.load_tournament(harness.db, tournament_id)


async def tap_play(harness, *players):
    for player in players:
        await player.tap_button("Play", get_signup_post(harness))


async def play_deal(harness, player, last=False, every_tap=False):
    """Play the current deal of an anytime tournament until its scores are shown.

    If `last` is true, play the last legal card on each turn instead of the first, which gives a different line.
    """
    for _ in range(100):
        if "you scored" in (panel := player.panel).text:
            return
        if not (last or every_tap):
            await fast_forward_hand(harness, player)
        if (
            last
            and panel.playable_cards
            and not any(getattr(control, "label", "") == "Pass" for control in panel.controls)
        ):
            await player.tap_button(panel.playable_cards[-1], panel)
        elif not await player.make_move(next_hand=False):
            await harness.advance_time(2)
    raise AssertionError(player.panel.text)


async def play_all_deals(harness, player, deals=2, last=False):
    await tap_play(harness, player)
    for deal in range(deals):
        if deal:
            await player.tap_button("Next hand", player.panel)
        await play_deal(harness, player, last)
    await harness.advance_time(4)


def has_finished_round(player):
    return player.panel.has_control("Standings")


async def play_round(harness, *players, every_tap=False):
    """Play a live tournament until each of `players` is on the page that follows their round."""
    for _ in range(600):
        if not (playing := [player for player in players if not has_finished_round(player)]):
            return
        if not every_tap:
            await fast_forward_hand(harness, *playing)
        if not any([await player.make_move() for player in playing]):
            await harness.advance_time(1)
    raise AssertionError([player.panel.text for player in players])


async def export_data(player):
    await player.run_command("hearts-settings")
    await player.tap_button("My data")
    await player.tap_button("Export")
    return json.loads(await player.private_messages[-1].message.attachments[0].read())


async def delete_data(player):
    await player.run_command("hearts-settings")
    await player.tap_button("My data")
    await player.tap_button("Delete")
    await player.tap_button(next(label for label in player.panel.enabled_labels if "elete" in label))
