"""Every screen has a route back, and is restored after the Intermission or a restart."""

import re
from collections import Counter
from random import Random

import pytest

from bot.runtime.workers import WorkerJobPriority, WorkerManager
from bot.ui import breadcrumbs
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen
from hearts.table.schedule import EXTENDED_SUMMARY_SECONDS, SUMMARY_SECONDS
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.seasons.helpers import start_season
from tests.bot.tournaments.helpers import create_tournament, play_deal, tap_play
from tests.helpers import build_review

pytestmark = pytest.mark.usefixtures("used_intermission")

DEAL_CODE = "H1-AAAAFVGA-KE53574G-RCL5MRE2-GQPVHLW3"
# Actions that only navigate between screens.
NAVIGATION_ACTIONS = {
    *(
        ComponentAction.PAGE,
        ComponentAction.HAND,
        ComponentAction.REVIEW,
        ComponentAction.ALL_HANDS,
        ComponentAction.DEAL_DETAILS,
        ComponentAction.RULES,
    ),
    *(
        ComponentAction.SETTING,
        ComponentAction.STATS,
        ComponentAction.LEADERBOARD,
        ComponentAction.DATA,
        ComponentAction.OPTION,
    ),
    *(
        ComponentAction.REPORT,
        ComponentAction.LEARN,
        ComponentAction.PUZZLE,
        ComponentAction.DAILY,
        ComponentAction.ARCHIVE,
        ComponentAction.REMIND,
        ComponentAction.TOURNAMENT,
        ComponentAction.SEASON,
    ),
    *(ComponentAction.GAMES, ComponentAction.TRICKS, ComponentAction.RETURN),
}
# Custom ids with those actions that create a table, send a new message or delete something.
SIDE_EFFECT_PATTERN = re.compile(
    r":(export|sure|first)$|:daily:.*:(own/.*)?$|:archive:.*:play|:event:.*/(play|rematch)|:games:(?!0:0:(now|past))"
)


@pytest.fixture(autouse=True)
def two_mistake_review(monkeypatch):
    original_run = WorkerManager.run_job

    async def run_job(workers, job, priority):
        if priority != WorkerJobPriority.SLOW:
            return await original_run(workers, job, priority)
        return build_review(job.args[0], dict.fromkeys(range(len(job.args[0])), 1.5) | {0: 4.2})

    monkeypatch.setattr(WorkerManager, "run_job", run_job)


def get_visible_state(snapshot):
    buttons = [(control.custom_id, control.disabled) for control in snapshot.controls]
    return snapshot.text, buttons, snapshot.message.attachments and snapshot.alt_text


def is_intermission(snapshot):
    return snapshot.enabled_labels == ["Open"]


def get_current_screen(harness, player):
    custom_id = CustomId.parse(player.panel.get_control("Intermission").custom_id)
    if not custom_id.match_id:
        return breadcrumbs.parse_screen_location(custom_id.argument.removeprefix("on/")).screen
    [display] = [candidate for candidate in harness.bot.displays if candidate.table.id == custom_id.match_id]
    return next(
        panel.location.screen for panel in display.panels.values() if panel.message_ref.message == player.panel.id
    )


async def tap_random_navigation(player, rng, tap_counts):
    """Tap a random control that only navigates or changes a setting, of the least used kind in `tap_counts`."""
    panel, controls_by_kind = player.panel, {}
    for control in panel.controls:
        custom_id = CustomId.parse(control.custom_id)
        if (
            not control.disabled
            and custom_id.action in NAVIGATION_ACTIONS
            and not SIDE_EFFECT_PATTERN.search(control.custom_id)
        ):
            kind = (
                custom_id.action,
                custom_id.argument if custom_id.action in (ComponentAction.PAGE, ComponentAction.DAILY) else "",
            )
            controls_by_kind.setdefault(kind, []).append(control)
    if not controls_by_kind:
        return
    kind = min(controls_by_kind, key=lambda candidate: (tap_counts[candidate], rng.random()))
    tap_counts[kind] += 1
    control = rng.choice(controls_by_kind[kind])
    values = [rng.choice(control.options).value] if getattr(control, "options", None) else None
    await player.tap_custom_id(control.custom_id, panel, values)


async def set_up_lobby(harness, ann, ben):
    await ann.run_command(private=True)


async def set_up_second_hand(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    await harness.play_hand(ann, ben)
    for player in ann, ben:
        await player.tap_button("Next hand")


async def set_up_hand_summary(harness, ann, ben):
    await harness.start_match(ann)
    await harness.play_hand(ann)


async def set_up_finished_match(harness, ann, ben):
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)


async def set_up_two_prompts(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    await harness.advance_time(2)
    for label in "Menu", "Pause":
        await ben.tap_button(label)
    await harness.create_player("Cleo").tap_button("Join")
    await ann.tap_button("Answer")


async def set_up_end_confirmation(harness, ann, ben):
    await harness.start_match(ann)
    for label in "Menu", "End after":
        await ann.tap_button(label)


async def set_up_new_match_confirmation(harness, ann, ben):
    await harness.start_match(ann)
    await ann.run_command()
    await ann.tap_button("Leave and start anew")


async def set_up_closed_daily_deal(harness, ann, ben):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await advance_to_next_day(harness)
    await ann.tap_button("Remind me")


async def set_up_finished_tournament_deal(harness, ann, ben):
    await create_tournament(harness, ann)
    await tap_play(harness, ann)
    await play_deal(harness, ann)


async def set_up_season(harness, ann, ben):
    await start_season(harness.create_player("Mo", is_moderator=True))
    await ann.run_command("hearts-leaderboard", board="season")


async def set_up_games_list(harness, ann, ben):
    await ann.run_command("hearts-games")


async def set_up_learn_page(harness, ann, ben):
    await ann.run_command("hearts-learn")


async def set_up_rules_page(harness, ann, ben):
    await ann.run_command("hearts-rules")


async def set_up_settings_page(harness, ann, ben):
    await ann.run_command("hearts-settings")


# Maps each walk's setup function to the screens that the walk must reach.
SCREENS_BY_SETUP = {
    set_up_lobby: {Screen.OPTIONS, Screen.MENU},
    set_up_second_hand: {Screen.TABLE, Screen.SCORE_SHEET, Screen.SUMMARY, Screen.LEAVE, Screen.DEAL_DETAILS},
    set_up_hand_summary: {Screen.REVIEW, Screen.SETTINGS},
    set_up_finished_match: {Screen.REPORT, Screen.PROFILE},
    set_up_two_prompts: {Screen.PROMPTS},
    set_up_end_confirmation: {Screen.END},
    set_up_new_match_confirmation: {Screen.START_NEW_MATCH},
    set_up_closed_daily_deal: {
        *(Screen.REMINDER, Screen.ARCHIVE, Screen.LEADERBOARD, Screen.DAILY_PLAY, Screen.DAILY_COMPARISON)
    },
    set_up_finished_tournament_deal: {Screen.TOURNAMENT},
    set_up_season: {Screen.SEASON},
    set_up_games_list: {Screen.GAMES},
    set_up_learn_page: {Screen.LEARN, Screen.PUZZLES},
    set_up_rules_page: {Screen.RULES},
    set_up_settings_page: {Screen.PRIVACY},
}
MIN_STEPS, MAX_STEPS = 10, 200


def test_every_screen_is_on_a_walk():
    """No button navigates to `TRICKS` or `ALL_HANDS`, so the viewer's tests open them as stored locations."""
    missing = set(Screen).difference(*SCREENS_BY_SETUP.values(), [Screen.INTERMISSION, Screen.TRICKS, Screen.ALL_HANDS])
    assert not missing, "Add each screen to SCREENS_BY_SETUP, and the action that opens it to NAVIGATION_ACTIONS."


@pytest.mark.parametrize("set_up", SCREENS_BY_SETUP)
async def test_every_screen_has_a_route_back_and_survives_the_intermission_and_a_restart(harness, ann, ben, set_up):
    await set_up(harness, ann, ben)
    rng, tap_counts, seen_states, remaining_screens = (
        Random(set_up.__name__),
        Counter(),
        [],
        set(SCREENS_BY_SETUP[set_up]),
    )
    is_on_panel = ann.panel.has_control("Menu")
    for step in range(MAX_STEPS):
        assert len(ann.panel.rows) <= 5
        assert not is_on_panel or ann.panel.has_control("Menu")
        if (current_state := get_visible_state(ann.panel)) not in seen_states:
            seen_states.append(current_state)
            should_restart = (screen := get_current_screen(harness, ann)) in remaining_screens
            remaining_screens.discard(screen)
            if should_restart:
                await harness.restart_bot()
                assert get_visible_state(ann.panel) == current_state
            await ann.tap_button("Intermission", ann.panel)
            assert is_intermission(ann.panel)
            if should_restart:
                await harness.restart_bot()
            await ann.tap_button("Open", ann.panel)
            assert get_visible_state(ann.panel) == current_state
        if step >= MIN_STEPS and not remaining_screens:
            break
        await tap_random_navigation(ann, rng, tap_counts)
    assert not remaining_screens
    if is_on_panel:
        if not ann.panel.has_control("My hand"):
            await ann.tap_button("Menu", ann.panel)
        await ann.tap_button("My hand", ann.panel)
        assert get_current_screen(harness, ann) == Screen.TABLE and not ann.panel.has_control("My hand")


async def test_the_menu_closes_onto_the_page_that_it_was_opened_over(harness, ann):
    await harness.start_match(ann)
    for label in "Menu", "My settings":
        await ann.tap_button(label, ann.panel)
    current_state = get_visible_state(ann.panel)
    for label in "Menu", "Intermission", "Open", "Menu":
        await ann.tap_button(label, ann.panel)
    assert get_visible_state(ann.panel) == current_state


async def test_open_on_a_lone_players_public_message_restores_their_screens(harness, ann):
    await ann.run_command("hearts-rules")
    await harness.start_match(ann)
    for label in "Menu", "My settings":
        await ann.tap_button(label, ann.panel)
    before = [get_visible_state(snapshot) for snapshot in ann.private_messages]
    await ann.tap_button("Intermission", ann.panel)
    await harness.advance_time(5)
    await ann.tap_button("Open", harness.get_public_messages()[-1])
    assert [get_visible_state(snapshot) for snapshot in ann.private_messages] == before


async def test_the_intermission_covers_a_page_that_was_opened_beside_the_panel(harness, ann):
    await harness.start_match(ann)
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("More", ann.panel)
    await ann.tap_button("My games", ann.panel)
    before = [get_visible_state(snapshot) for snapshot in ann.private_messages]
    await ann.tap_button("Intermission", ann.private_messages[0])
    assert [is_intermission(snapshot) for snapshot in ann.private_messages] == [True, True]
    await ann.tap_button("Open", ann.private_messages[0])
    assert [get_visible_state(snapshot) for snapshot in ann.private_messages] == before


async def test_a_corrupt_panel_state_loses_only_its_location(harness, ann):
    await harness.start_match(ann)
    held = set(ann.panel.card_buttons)
    await harness.db.execute_write("""UPDATE panels SET state = '{"location": {"screen": "gone"}}'""")
    await harness.restart_bot()
    await ann.tap_button("Intermission")
    await ann.tap_button("Open")
    assert set(ann.panel.card_buttons) == held


async def test_a_watched_hand_leads_back_to_the_unfinished_replay_that_it_was_opened_from(harness, ann):
    await ann.run_command("hearts-replay", code=DEAL_CODE)
    current_state = get_visible_state(ann.panel)
    for label in "Menu", "More", "Learn", "Watch a hand", "Menu", "Back to my match":
        await ann.tap_button(label, ann.panel)
    assert get_visible_state(ann.panel) == current_state


async def test_the_intermission_covers_every_panel_and_page_of_yours_in_the_channel(harness, ann, ben):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await harness.advance_time(200)  # The finished attempt is evicted from memory, but its panel is still editable.
    await harness.start_match(ann, ben, clock=0)
    await ann.run_command("hearts-rules")
    before = [get_visible_state(snapshot) for snapshot in ann.private_messages]
    assert len(before) == 3
    for tapped_index in 1, 2:
        await ann.tap_button("Intermission", ann.private_messages[tapped_index])
        assert all(map(is_intermission, ann.private_messages)) and not is_intermission(ben.panel)
        await ann.tap_button("Open", ann.private_messages[0])
        assert [get_visible_state(snapshot) for snapshot in ann.private_messages][1:] == before[1:]
        assert ann.private_messages[0].has_control("Share")


@pytest.mark.parametrize("paused", [False, True])
async def test_a_watched_hand_is_paused_during_the_intermission(harness, ann, paused):
    await ann.run_command("hearts-watch")
    await harness.advance_time(12)
    if paused:
        await ann.tap_button("Pause")
    current_state, played = get_visible_state(ann.panel), harness.get_table(ann).board.plays
    await ann.tap_button("Intermission")
    await harness.advance_time(30)
    await harness.restart_bot()
    await ann.tap_button("Open")
    assert (get_visible_state(ann.panel), harness.get_table(ann).board.plays) == (current_state, played)
    await harness.advance_time(10)
    assert (harness.get_table(ann).board.plays == played) == paused


@pytest.mark.parametrize("action", [ComponentAction.WATCH, ComponentAction.REPLAY])
async def test_a_hand_opened_from_a_match_leads_back_to_it(harness, ann, action):
    await set_up_hand_summary(harness, ann, None)
    match_id, summary = harness.get_table(ann).id, get_visible_state(ann.panel)
    await ann.tap_custom_id(CustomId(action, match_id, 0, "0"), ann.panel)
    assert harness.get_table(ann).id != match_id
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Back to my match", ann.panel)
    assert get_visible_state(ann.panel) == summary


@pytest.mark.parametrize("options", [{}, {"code": DEAL_CODE}])
async def test_an_unfinished_replay_is_found_again(harness, ann, options):
    await ann.run_command("hearts-replay", code=DEAL_CODE)
    await harness.play_until(
        ann, condition=lambda: len(harness.get_table(ann).board.tricks) > 1 and bool(ann.panel.playable_cards)
    )
    current_state = get_visible_state(ann.panel)
    await harness.skip_time(3600)
    await ann.run_command("hearts-replay", **options)
    assert get_visible_state(ann.panel) == current_state


async def test_replay_with_no_code_and_no_unfinished_replay_says_what_it_needs(harness, ann):
    await ann.run_command("hearts-replay")
    assert "no unfinished replay" in ann.last_private_text and "Copy deal details" in ann.last_private_text


async def test_the_command_finds_your_match_in_a_thread_of_the_channel(harness, ann):
    await ann.run_command(thread=True)
    await ann.run_command()
    assert "Your table is in <#" in ann.last_private_text
    assert await harness.db.fetch_all("SELECT count(*) FROM matches") == [(1,)]


async def test_the_next_hand_is_delayed_for_a_review_which_can_be_resumed(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    await harness.play_hand(ann, ben)
    await ann.tap_button("Review")
    await ann.tap_button("Next ▶")
    finding = ann.panel.text
    await ben.tap_button("Next hand")
    await harness.advance_time(SUMMARY_SECONDS + 5)
    assert "Not ready yet: Ann" in ben.panel.text
    await harness.advance_time(EXTENDED_SUMMARY_SECONDS - SUMMARY_SECONDS)
    assert ben.panel.card_buttons and ann.panel.text.endswith(finding)
    await ann.tap_button("My hand", ann.panel)
    await ann.pass_three_cards()
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Back to Review")
    assert ann.panel.text.endswith(finding)
