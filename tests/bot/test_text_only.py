"""With Text only, no private message has an image, and the text is sufficient to play."""

import json
import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from bot.delivery.suit_emojis import SuitEmojis
from bot.features.play.screens.panel import build_panel_content
from bot.features.play.screens.public import build_public_table_content
from bot.ui import mobile_layout, table_text
from bot.ui.content import MAX_CONTENT_LENGTH, ImageAttachment, MessageContent
from bot.ui.context import ScreenContext
from bot.ui.formatting import escape_name
from bot.ui.intermission import build_intermission_screen
from bot.ui.location import ScreenLocation
from bot.ui.panel_state import PanelState, PanelStatus
from bot.ui.text_only import apply_image_preference, spell_out_card_symbols
from data.people import ImagePreference, IntermissionTheme, Person, UserPreferences
from hearts.options import TableOptions
from hearts.record import MoveSource
from hearts.rules import Game, Rules
from hearts.table import lobby, play
from hearts.table.dealer import Dealer
from hearts.table.state import ChannelRef
from hearts.table.transition import apply_table_event
from hearts.table.view import build_table_view
from render.scenes import PlayerBadge
from tests.bot import test_navigation_state as navigation
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.test_navigation_state import two_mistake_review  # noqa: F401
from tests.helpers import VARIANTS, build_play_view, format_rules_id

TEXT_ONLY = UserPreferences(pictures=ImagePreference.NONE)
NAMES = ["Ann", "Ben", "Cleo", "Christopher Robin", "Elif", "WWWWWWWWWWWW", "Gus", "Hana", "Ivo", "Jo"]
MAX_LENGTH_NAMES = [f"{'*_' * 15}{letter}♥" for letter in "abcdefghij"]
TEN_PLAYER_RULES = Rules(Game.CANCELLATION, 10)
RULE_VARIANTS = (*VARIANTS, Rules(jack=True), Rules(Game.CANCELLATION, 6), TEN_PLAYER_RULES)


async def enable_text_only(player):
    await player.run_command("hearts-settings")
    await player.tap_button("Text only")


def has_no_images(player):
    return not any(snapshot.message.attachments for snapshot in player.private_messages)


def iter_table_states(rules, seed=0):
    """Yield the table after the deal and after each move of a randomly played hand. Person 1 is the host."""
    rng, options = Random(seed), TableOptions(game=rules.game, players=rules.players, jack=rules.jack, aids=True)
    table = lobby.create_lobby_table(ChannelRef(1, 1, public=True), options, 1, 0)
    for person in range(2, rules.players + 1):
        table = lobby.join_table(table, 0, person)
    table = apply_table_event(table, lambda table, now: lobby.start_match(table, now, 1, Dealer(rng)), 0)
    yield table
    while not table.board.over:
        view = table.record.hand.view(min(table.board.seats_to_act))
        cards = tuple(rng.sample(view.hand, 3) if view.must_pass else rng.sample(view.legal, 1))
        table = apply_table_event(
            table,
            lambda t, now, seat=view.seat, cards=cards: play.apply_move(t, now, seat, cards, MoveSource.PERSON),
            0,
        )
        yield table


def build_context(table, viewer=1, names=NAMES, preferences=TEXT_ONLY, max_images=ImagePreference.ALL):
    people = {
        person_id: Person(person_id, person_id, names[person_id - 1], f"p{person_id}", preferences=preferences)
        for person_id in table.people
    }
    badges = tuple(PlayerBadge(people[seat_state.person].name) for seat_state in table.seat_states)
    return ScreenContext(
        build_table_view(table, viewer), people, badges, table.find_seat(viewer), 0, image_limit=max_images
    )


def build_panel(context, page="table"):
    return build_panel_content(context, PanelStatus(PanelState(location=ScreenLocation.parse(page))))


def format_table_lines(view):
    """Return the table's text lines for `view`, as seat 0 sees them. The others are Ben, Cleo and so on."""
    table = next(iter_table_states(view.rules))
    seat_states = tuple(replace(seat_state, person=seat + 1) for seat, seat_state in enumerate(table.seat_states))
    context = build_context(
        replace(table, seat_states=seat_states), names=["Ann", "Ben", "Cleo", "Dev", "Elif", "Finn"]
    )
    text = table_text.format_game_table_text(
        replace(context, table=replace(context.table, boards=(view.board,), seat_view=view))
    )
    return re.sub(r"-# |\*\*", "", text).replace("\N{NO-BREAK SPACE}", " ").splitlines()


async def test_a_whole_match_is_played_without_images_beside_a_friend_who_receives_them(harness, ann, ben):
    await enable_text_only(ann)
    await harness.start_match(ann, ben, hands=4, target=50)

    def check_images_and_is_over():
        assert not ann.panel.message.attachments and ben.panel.message.attachments
        return ann.panel.has_control("Rematch")

    await harness.play_until(ann, ben, condition=check_images_and_is_over)
    table = harness.get_table(ann)
    own_seat = table.find_seat(table.host)
    scenes = [getattr(scene, "table", scene) for scene in harness.fake_renderer.scenes.values()]
    viewer_seats = {
        scene.view.seat if getattr(scene, "view", None) else getattr(scene, "viewer", None) for scene in scenes
    }
    assert len(viewer_seats - {None}) == 1 and own_seat not in viewer_seats
    assert re.search(rf"You: .*, scored \S+, total {table.board.totals_after[own_seat]}\b", ann.panel.text)
    await harness.advance_time(5)
    assert harness.get_public_messages()[-1].message.attachments


@pytest.mark.parametrize("start_walk", navigation.SCREENS_BY_SETUP)
@pytest.mark.usefixtures("used_intermission")
async def test_no_screen_has_an_image_a_code_block_or_a_suit_symbol(harness, ann, ben, start_walk, monkeypatch):
    monkeypatch.setattr(
        navigation, "SIDE_EFFECT_PATTERN", re.compile(f"{navigation.SIDE_EFFECT_PATTERN.pattern}|:pictures/")
    )
    await enable_text_only(ann)
    await start_walk(harness, ann, ben)
    rng, tap_counts, unvisited_screens = (
        Random(start_walk.__name__),
        Counter(),
        set(navigation.SCREENS_BY_SETUP[start_walk]),
    )
    for step_count in range(navigation.MAX_STEPS):
        assert not ann.panel.message.attachments and not re.search("```\n|[♣♦♥♠]", ann.panel.text)
        unvisited_screens.discard(navigation.get_current_screen(harness, ann))
        if step_count >= navigation.MIN_STEPS and not unvisited_screens:
            break
        if unvisited_screens and not ann.panel.has_control("Menu") and step_count % navigation.MIN_STEPS == 5:
            await start_walk(harness, ann, ben)
        await navigation.tap_random_navigation(ann, rng, tap_counts)
    assert not unvisited_screens
    await ann.tap_button("Intermission", ann.panel)
    assert all("Licences" in snapshot.text for snapshot in ann.private_messages if snapshot.enabled_labels == ["Open"])
    assert not any(snapshot.message.attachments for snapshot in ann.private_messages if snapshot.controls)
    await ann.tap_button("Open", ann.panel)
    assert not any(snapshot.message.attachments for snapshot in ann.private_messages if snapshot.controls)


async def test_the_setting_updates_an_open_panel_immediately_in_both_directions(harness, ann):
    await harness.start_match(ann)
    assert ann.private_messages[0].message.attachments
    await enable_text_only(ann)
    assert has_no_images(ann) and "Your clubs:" in ann.private_messages[0].text
    await ann.tap_button("All")
    assert (
        all(snapshot.message.attachments for snapshot in ann.private_messages)
        and "Your clubs:" not in ann.private_messages[0].text
    )


@pytest.mark.usefixtures("used_intermission")
async def test_the_setting_updates_a_standalone_page_immediately_unless_it_is_covered(harness, ann):
    await ann.run_command("hearts-learn")
    await enable_text_only(ann)
    assert has_no_images(ann) and ann.private_messages[0].has_control("Play a first hand")
    await ann.tap_button("All")
    assert all(snapshot.message.attachments for snapshot in ann.private_messages)
    await ann.tap_button("Intermission", ann.panel)
    await enable_text_only(ann)
    assert has_no_images(ann) and ann.private_messages[0].enabled_labels == ["Open"]


async def test_the_setting_is_two_taps_from_the_panel_and_the_same_button_reverts_it(harness, ann):
    await harness.start_match(ann)
    for label in "Menu", "My settings", "Text only", "My hand":
        await ann.tap_button(label, ann.panel)
    assert has_no_images(ann) and ann.panel.playable_cards
    for label in "Menu", "My settings", "Show pictures", "My hand":
        await ann.tap_button(label, ann.panel)
    assert ann.panel.message.attachments


async def test_the_export_names_the_setting(harness, ann):
    await enable_text_only(ann)
    await ann.tap_button("My data")
    await ann.tap_button("Export")
    await harness.advance_time(1)
    exported = await ann.private_messages[-1].message.attachments[0].read()
    assert json.loads(exported)["preferences"]["pictures"] == "none"


async def test_a_hand_that_is_posted_for_others_keeps_its_image(harness, ann):
    await enable_text_only(ann)
    await harness.start_match(ann)
    await harness.play_hand(ann)
    await ann.tap_button("Review")
    await ann.tap_button("Post hand")
    assert harness.get_public_messages()[-1].message.attachments and has_no_images(ann)


async def test_a_watched_hand_lists_everyones_cards(harness, ann):
    await enable_text_only(ann)
    await ann.run_command("hearts-watch")
    assert ann.panel.text.count(" holds**") == 4 and has_no_images(ann)


async def test_a_card_button_names_its_suit_in_its_label(harness, ann):
    await enable_text_only(ann)
    await harness.start_match(ann)
    for code, button in ann.panel.card_buttons.items():
        assert button.label.startswith(code[0].replace("T", "10")) and button.label.endswith(f" {code[1]}")


def test_a_turn_lists_the_current_trick_the_last_trick_and_the_scores():
    view = build_play_view(
        "5C 6C 7C 2D 3D 4D 3S 4S 2H 3H 4H",
        *("2C 3C 4C AC", "2S KS QS 5H", "5D KD"),
        totals=(12, 40, 3, 22),
    )
    assert format_table_lines(view)[:11] == [
        "Trick 3 of 13: no points so far",
        "Cleo: 5 of diamonds",
        "Dev: king of diamonds, winning",
        "You: to play now",
        "Ben: waiting",
        "Last trick: Cleo took it, 14 points",
        "Ben 2 of spades, Cleo king of spades",
        "Dev queen of spades, You 5 of hearts",
        "This hand: You 0, Ben 0, Cleo 14, Dev 0",
        "Totals: You 12, Ben 40, Cleo 3, Dev 22",
        "Hearts are broken. Cleo took the queen.",
    ]


def test_cancelled_cards_and_held_over_tricks_are_named():
    held_cards = "2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD 2H 3H 4H"
    lines = format_table_lines(build_play_view(held_cards, "3C 3C 4C 4C 5C 5C", rules=Rules(Game.CANCELLATION, 6)))
    assert lines[:2] == ["Nobody took trick 1, so it is held over", "You: 3 of clubs, cancelled"]
    assert lines[-2:] == ["Hearts are not broken. Held over: 1 trick, no points.", "Neither queen has been played."]


@pytest.mark.parametrize("rules", RULE_VARIANTS, ids=format_rules_id)
def test_the_table_keeps_its_height_and_no_row_of_cards_wraps(rules):
    heights = {True: set(), False: set()}
    for table in iter_table_states(rules):
        if not table.board.over:
            context = build_context(table)
            heights[table.board.passing].add(
                mobile_layout.estimate_text_height(table_text.format_game_table_text(context))
            )
            for row in build_panel(context).rows[:-1]:
                # Seventeen cards may wrap, and the estimate for a row with two 10s is just over the width.
                may_wrap = len(context.table.seat_view.hand) == 17 or sum("10" in button.label for button in row) > 1
                assert may_wrap or mobile_layout.can_fit_one_line(row)
    assert len(heights[False]) == 1 and len(heights[True]) <= 1


def test_the_leftover_cards_are_attributed_to_the_first_tricks_taker():
    *_, table = iter_table_states(Rules(Game.CANCELLATION, 7), seed=1)
    board, badges = table.board, [PlayerBadge(name) for name in "ABCDEFG"]
    assert board.trick_takers[0] != board.trick_takers[-1]
    expected = (
        f"Left over, to {badges[board.trick_takers[0]].name}: {table_text.format_cards_by_suit(board.undealt_cards)}."
    )
    assert table_text.format_hand_history(badges, board, ()).endswith(expected)


def add_running_totals(context):
    totals = tuple(range(41, 41 + context.table.rules.players))
    board = replace(context.table.board, totals=totals)
    view = replace(context.table.seat_view, board=board)
    return replace(context, table=replace(context.table, boards=(board,), seat_view=view))


@pytest.mark.parametrize(
    "rules", RULE_VARIANTS + tuple(Rules(Game.CANCELLATION, n) for n in (7, 8, 9)), ids=format_rules_id
)
def test_a_later_hand_fits_a_phone_and_keeps_the_same_lines_throughout(rules):
    layouts = set()
    for table in list(iter_table_states(rules))[rules.players : -1 : 3]:
        content = build_panel(add_running_totals(build_context(table)))
        leading_lines = [line for line in content.text.splitlines() if not re.search("first trick|can beat", line)]
        assert (
            mobile_layout.estimate_text_height("\n".join([*leading_lines, "-# Aside"]))
            + mobile_layout.estimate_button_rows_height(content.rows)
            - mobile_layout.BUTTON_LINE_HEIGHT_PIXELS * (sum(map(len, content.rows[:-1])) == 17)  # These may wrap.
            <= mobile_layout.MAX_MESSAGE_HEIGHT_PIXELS
        )
        layouts.add((len(leading_lines), "Totals:" in content.text))
    [(_, has_totals)] = layouts
    assert has_totals or rules.players > 4


def test_the_passed_and_received_cards_stay_visible():
    table = list(iter_table_states(Rules()))[30]
    context = build_context(table)
    view, text = context.table.seat_view, build_panel(context).text
    assert (
        "Passed left:** "
        f"{table_text.format_cards_by_suit(sorted(view.passed, key=lambda c: 'CDSH'.index(c.suit.letter)))}" in text
    )
    assert all(card.suit.plural in text.partition("Received")[2].splitlines()[0] for card in view.received)


def test_ten_of_the_longest_names_fit_a_message():
    tables = list(iter_table_states(TEN_PLAYER_RULES))
    for table in tables[::5]:
        context, public_context = (
            build_context(table, names=MAX_LENGTH_NAMES),
            build_context(table, None, MAX_LENGTH_NAMES, max_images=ImagePreference.NONE),
        )
        pages = [build_panel(context, page) for page in ("table", "menu", "sheet", "summary/0")]
        for content in *pages, build_public_table_content(public_context, disguised=False):
            assert (
                content.attachment is None and len(SuitEmojis().format_suits(content.text, False)) <= MAX_CONTENT_LENGTH
            )
    cards_text = table_text.format_hand_history(context.badges, tables[-1].board, ())
    assert (
        cards_text.count("Trick ") == 10
        and len(apply_image_preference(MessageContent(cards_text), TEXT_ONLY).text) <= MAX_CONTENT_LENGTH
    )


def test_an_overloaded_bot_sends_text_and_leaves_the_buttons_unchanged():
    table = list(iter_table_states(Rules()))[10]
    normal_panel, degraded_panel = (
        build_panel(build_context(table, preferences=UserPreferences(), max_images=max_images))
        for max_images in (ImagePreference.ALL, ImagePreference.NONE)
    )
    assert normal_panel.attachment and not degraded_panel.attachment and degraded_panel.rows == normal_panel.rows
    assert "Trick 2 of 13" in degraded_panel.text


def test_the_public_table_can_be_sent_as_text_throughout_a_hand():
    for table in iter_table_states(Rules()):
        assert build_public_table_content(build_context(table, None), disguised=False).attachment
        content = build_public_table_content(
            build_context(table, None, max_images=ImagePreference.NONE), disguised=False
        )
        assert content.attachment is None and "You" not in content.text
    assert content.text.count(", scored ") == 4


@pytest.mark.parametrize("name", ["**Q♠**", "@everyone", "<@1> ♥", "# a.com", "- 10♥"])
def test_a_name_is_escaped_and_its_suit_symbols_are_not_spelt_out(name):
    text = build_panel(build_context(list(iter_table_states(Rules()))[10], names=["Ann", name, "Cleo", "Dev"])).text
    assert f"\n{escape_name(name)[:4]}" in text.replace("\n**", "\n") and name not in text
    assert spell_out_card_symbols(f"Each {escape_name(name)} 2♣") == f"Each {escape_name(name)} 2 of clubs"


def test_an_image_without_a_text_version_falls_back_to_its_alt_text():
    content = apply_image_preference(
        MessageContent("Heading", attachment=ImageAttachment(object(), "*Ben* won.")), TEXT_ONLY
    )
    assert content == MessageContent("Heading\n\\*Ben\\* won.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Passed 10♥ Q♠ A♣.", "Passed 10 of hearts, queen of spades, ace of clubs."),
        ("Each ♥ costs 1, the Q♠ 13", "Each heart costs 1, the queen of spades 13"),
        ("Take every ♥ and both Q♠", "Take every heart and both queens"),
        ("Void: Maya ♣♦", "Void: Maya clubs and diamonds"),
        ("2\N{NO-BREAK SPACE}J\N{NO-BREAK SPACE}K♣ · no spades", "2, jack and king of clubs · no spades"),
        ("3 Q of ♥", "3 and queen of hearts"),
        ("### ♥ Hearts", "### Hearts"),
    ],
)
def test_cards_and_suits_are_spelt_out(text, expected):
    assert spell_out_card_symbols(text) == expected


@pytest.mark.parametrize("theme", IntermissionTheme)
def test_a_text_only_intermission_mentions_no_image_and_no_game(theme):
    image_content = build_intermission_screen(theme)
    text = apply_image_preference(image_content, TEXT_ONLY).text
    assert image_content.attachment.alt_text not in text and not re.search("heart|card|trick", text, re.IGNORECASE)
    assert len(text.splitlines()) > 4 or theme == IntermissionTheme.CURTAIN
