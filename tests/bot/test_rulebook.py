import itertools
import re

import pytest

from bot.features.rules.screens import PAGES, build_rulebook_page
from bot.ui.content import Button
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.rules import Game, Moon, Rules
from render.scenes import CourtCardsScene, QuickStartScene
from tests.helpers import ALL_RULE_SETS, SINGLE_DECK_GAMES

RULE_COMBINATIONS = [
    Rules(game, players, jack, moon, game.default_target * target // 100, hands)
    for game, players, jack, moon, target, hands in itertools.product(
        SINGLE_DECK_GAMES, range(3, 7), (False, True), Moon, (100, 50), (0, 1)
    )
    if game != Game.PARTNERSHIP or players == 4
]
RESERVED_LABELS = ("Deal", "Join", "Pass", "Undo", "Hint", "Share", "Rematch", "Next hand", "My hand", "Menu")


def get_page_text(page, **rules):
    return build_rulebook_page(page, Rules(**rules)).text


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_short_and_its_buttons_are_unique_and_unreserved_in_every_game(page):
    for rules in (
        *RULE_COMBINATIONS,
        *ALL_RULE_SETS,
        *(Rules(Game.CANCELLATION, size) for size in Game.CANCELLATION.player_counts),
    ):
        content = build_rulebook_page(page, rules)
        controls = [control for row in content.rows for control in row]
        assert len(content.text) <= (450 if content.attachment else 800)
        assert len({control.custom_id for control in controls}) == len(controls)
        assert not any(control.label.startswith(RESERVED_LABELS) for control in controls if isinstance(control, Button))


@pytest.mark.parametrize(
    ("rules", "phrases"),
    [
        ({}, ["13 cards each.", "left, right, across, hold", "with the 2♣", "costs 1, the Q♠ 13", "gets 26", "on 100"]),
        ({"players": 3}, ["17 cards each, without the 2♦.", "left, right, hold", "with the 2♣"]),
        ({"players": 5}, ["10 cards each, without the 2♣ and 2♦", "second right, hold", "with the 3♣"]),
        ({"players": 6}, ["8 cards each, without the 2♣, 3♣, 2♦ and 3♦", "second right, across", "with the 4♣"]),
        ({"game": Game.SPOT, "target": 250}, ["costs its rank, the Q♠ 25", "gets 129", "on 250"]),
        ({"game": Game.PARTNERSHIP}, ["share one total", "the other side gets 52", "a side ends a hand on 200"]),
        ({"jack": True, "moon": Moon.SUBTRACT}, ["the J♦\N{NO-BREAK SPACE}−10", "you score −26", "scored afterwards"]),
        ({"hands": 4}, ["after 4 hands", "shares the win"]),
    ],
)
def test_the_tables_rules_are_stated_for_its_own_game(rules, phrases):
    assert [phrase for phrase in phrases if phrase not in get_page_text("table", **rules)] == []


@pytest.mark.parametrize(
    ("rules", "phrases"),
    [
        ({}, ["4 hearts and the Q♠: 4 + 13 = **17**", "Maya: 88 → **105**", "Walt wins", "Maya +26, Walt 0, Rosa +26"]),
        ({"moon": Moon.SUBTRACT}, ["You 0, Maya 0, Walt −26, Rosa 0"]),
        ({"jack": True}, ["3 − 10 = **−7**", "You: 71 → **64**", "You win.", "You +16, Maya +26, Walt 0"]),
        ({"game": Game.SPOT}, ["5 6 7 8 of ♥ and the Q♠: 26 + 25 = **51**", "Nobody has reached 500", "You +129"]),
        ({"game": Game.PARTNERSHIP}, ["You and Walt: 142 → **147**", "You and Walt 0, Maya and Rosa +52"]),
        ({"players": 3}, ["You took 7 hearts: **7**", "You +26, Maya +26, Walt 0."]),
        ({"players": 6}, ["June took no points: **0**", "June +26"]),
    ],
)
def test_the_scoring_example_uses_the_tables_own_game(rules, phrases):
    assert [phrase for phrase in phrases if phrase not in get_page_text("score", **rules)] == []


def test_the_scoring_example_assigns_every_point_once_and_its_totals_are_consistent():
    for rules in RULE_COMBINATIONS:
        page = build_rulebook_page("score", rules).text.replace("−", "-")
        taken = [int(points) for points in re.findall(r"took .*\*\*(-?\d+)\*\*", page)]
        added = [int(after) - int(before) for before, after in re.findall(r"(\d+) → \*\*(-?\d+)", page)]
        assert sum(taken) == sum(map(rules.get_points, rules.deck))
        assert added == ([taken[0] + taken[2], taken[1] + taken[3]] if rules.has_partners else taken)


def test_whether_a_total_can_go_below_zero_depends_on_the_table():
    assert "Not by these rules" in get_page_text("questions")
    assert "the J♦ and a moon can take points off" in get_page_text("questions", jack=True, moon=Moon.SUBTRACT)


def test_the_quick_start_says_when_its_image_is_of_another_game():
    assert "picture shows Classic" not in get_page_text("start")
    assert "picture shows Classic" in get_page_text("start", game=Game.SPOT)


async def test_the_command_opens_privately_and_shows_every_page_in_one_message(harness, ann):
    await ann.run_command(private=True)
    await ann.run_command("hearts-rules")
    scenes = []
    for page in PAGES.values():
        _, snapshot = ann.private_messages
        assert snapshot.text.startswith(f"### {page.title}")
        scenes += [await snapshot.read_scene()] if snapshot.message.attachments else []
        assert snapshot.has_control("‹") == (page.title != "Quick start")
        for label in [label for label in snapshot.enabled_labels if label.endswith("›")]:
            await ann.tap_button(label)
    assert ann.last_private_text.startswith("### About")
    assert scenes == [QuickStartScene(), CourtCardsScene()]
    assert harness.get_public_messages() == []


async def test_the_command_reads_the_persons_own_match_in_this_channel_and_otherwise_classic(harness, ann, ben):
    await harness.start_match(ann, game="spot", players=5)

    async def read_table_rules(reader):
        await reader.run_command("hearts-rules")
        await reader.select_options("Contents", "table")
        return reader.last_private_text

    assert "Spot Hearts for 5" in await read_table_rules(ann)
    assert "these are Classic's" in await read_table_rules(ben)
    ann.channel = harness.guild.create_text_channel("elsewhere")
    assert "these are Classic's" in await read_table_rules(ann)


async def test_how_to_play_uses_the_tapped_tables_rules_and_returns_to_the_unchanged_hand(harness, ann):
    await harness.start_match(ann, jack=True, players=3)
    chosen_card = ann.panel.playable_cards[0]
    await ann.tap_button(chosen_card)
    await ann.tap_button("Menu")
    await ann.tap_button("How to play")
    await ann.tap_button("This table's rules")
    assert "Omnibus Hearts for 3" in ann.panel.text
    await ann.tap_button("My hand", ann.panel)
    assert ann.panel.raised_cards == [chosen_card]
    assert len(ann.private_messages) == 1


async def test_a_page_that_does_not_exist_is_refused(ann):
    snapshot = await ann.run_command("hearts-rules")
    await ann.tap_custom_id(CustomId(ComponentAction.RULES, argument="appendix"), snapshot)
    assert "don't recognise" in ann.last_private_text
