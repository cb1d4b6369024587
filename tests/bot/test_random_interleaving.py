"""Random interleavings of several players' taps, timeouts, departures, undos and restarts."""

from random import Random

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.table.state import TablePhase

EXCLUDED_ACTIONS = {
    ComponentAction.DAILY,
    ComponentAction.STATS,
    ComponentAction.WATCH,
    ComponentAction.RULES,
    ComponentAction.SETTING,
    ComponentAction.REVIEW,
    ComponentAction.REPLAY,
    ComponentAction.SOUND,
}
OPTIONS_BY_SEED = [
    {},
    {"players": 3, "jack": True},
    {"game": "partnership", "speed": "brisk"},
    {"players": 6, "game": "spot"},
]


def get_enabled_buttons(player):
    return [
        (snapshot, control.custom_id)
        for snapshot in player.visible_messages
        for control in snapshot.controls
        if not control.disabled
        and hasattr(control, "label")
        and CustomId.parse(control.custom_id).action not in EXCLUDED_ACTIONS
    ]


@pytest.mark.parametrize("seed", range(4))
async def test_the_displayed_state_is_saved_and_the_match_still_finishes(harness, seed):
    rng, players, button_history = Random(seed), harness.create_players(4), []
    await harness.start_match(*players[:3], hands=4, clock=30, aids=True, **OPTIONS_BY_SEED[seed])
    match_id, decisions = harness.get_table(players[0]).id, {}

    for _ in range(150):
        player, roll = rng.choice(players), rng.random()
        candidates = [(player, *button) for button in get_enabled_buttons(player)]
        button_history += rng.sample(candidates, min(1, len(candidates)))
        if roll < 0.35 and any(snapshot.controls for snapshot in player.private_messages):
            await player.make_move()
        elif roll < 0.7 and candidates:
            _, snapshot, custom_id = rng.choice(candidates)
            await player.tap_custom_id(custom_id, snapshot)
        elif roll < 0.8 and button_history:
            player, _, custom_id = rng.choice(button_history)
            await player.tap_custom_id(custom_id, (player.private_messages or player.visible_messages)[-1])
        elif roll < 0.85:
            await player.send_chat(5)
        elif roll < 0.97:
            await harness.advance_time(rng.choice([1, 9, 31]))
        else:
            await harness.restart_bot(downtime_seconds=rng.choice([0, 1000]))

        table, stored_table = (
            (await harness.bot.displays.load_display(match_id)).table,
            await harness.load_table(match_id),
        )
        assert [record.hand for record in stored_table.records] == [record.hand for record in table.records]
        assert (stored_table.phase, stored_table.people) == (table.phase, table.people)
        for seat, seat_state in enumerate(table.seat_states):
            assert seat_state.decision >= decisions.get(seat, 0)
            decisions[seat] = seat_state.decision
        seated = [seat_state.person for seat_state in table.seat_states if seat_state.person]
        assert sorted(seated) == sorted(table.people)
        assert not any("went wrong" in snapshot.text for viewer in players for snapshot in viewer.private_messages)

    display = await harness.bot.displays.load_display(match_id)
    discord_ids = {display.people[person].discord_id for person in (*display.table.people, *display.table.admitted)}
    remaining_players = [player for player in players if player.actor.id in discord_ids]
    for player in remaining_players:
        await player.tap_custom_id(CustomId(ComponentAction.HAND, match_id), player.visible_messages[-1])
        await player.tap_custom_id(CustomId(ComponentAction.PAUSE, match_id, 0, "off"), player.panel)
        await player.tap_custom_id(CustomId(ComponentAction.VOTE, match_id, 0, "end/on"), player.panel)
    await harness.play_until(*remaining_players, condition=lambda: display.table.phase == TablePhase.OVER)
