"""The rule book's strategy sections, and their example hands."""

import pytest

from bot.features.rules.screens.strategy import SECTIONS
from bot.ui.custom_ids import ComponentAction, CustomId
from hearts.cards import parse_cards
from hearts.computers import choose
from hearts.options import Level


def list_section_titles(player):
    return [option.label for option in player.panel.get_control("Read more").options]


@pytest.mark.parametrize("name", SECTIONS)
def test_an_example_is_a_valid_position_and_standard_chooses_its_move(name):
    example = SECTIONS[name].example
    view = example.view
    known_cards = [*view.hand, *(card for _, card in view.board.plays)]
    assert len(set(known_cards)) == len(known_cards)
    assert len(view.hand) + len(view.board.tricks) == 13 and view.seat in view.board.seats_to_act
    assert sorted(choose(Level.STANDARD, view)) == sorted(parse_cards(example.move))


async def test_each_section_has_an_example_image_and_links_to_the_next(ann):
    await ann.run_command("hearts-rules")
    await ann.select_options("Contents", "advice")
    assert list_section_titles(ann) == [section.title for section in SECTIONS.values()]
    for name, section in SECTIONS.items():
        await (ann.select_options("Read more", "advice/pass") if name == "pass" else ann.tap_button(section.title))
        assert ann.last_private_text.startswith(f"### {section.title}") and len(ann.last_private_text) < 800
        assert (await ann.panel.read_scene()).raised == set(parse_cards(section.example.move))
    await ann.tap_button("‹ Playing well")
    assert ann.last_private_text.startswith("### Playing well")
    await ann.tap_custom_id(CustomId(ComponentAction.RULES, argument="advice/bidding"), ann.panel)
    assert "don't recognise" in ann.last_private_text


async def test_on_a_panel_the_guide_omits_inapplicable_sections_and_links_back_to_the_hand(harness, ann):
    await harness.start_match(ann, game="partnership")
    await ann.tap_custom_id(CustomId(ComponentAction.RULES, harness.get_table(ann).id, 0, "advice"), ann.panel)
    assert "The finish" not in list_section_titles(ann)
    await ann.select_options("Read more", "advice/pass")
    assert "written for Classic" in ann.panel.text
    await ann.tap_button("My hand", ann.panel)
    assert ann.panel.playable_cards
