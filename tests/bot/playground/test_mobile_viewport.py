"""The real panel in a real browser, in a phone viewport of 390 by 720 pixels."""

from random import Random

import pytest

from hearts.deal_code import SharedDeal, encode_deal_code
from hearts.hand import generate_deal
from hearts.options import TableOptions
from tests.bot.playground.test_demo import TIMEOUT_MS, run_demo

MEASURE_LAYOUT_SCRIPT = """() => {
    const panel = [...document.querySelectorAll('.message')].at(-1);
    const top = element => Math.round(element.getBoundingClientRect().top);
    const buttons = [...panel.querySelectorAll('.row button')];
    return {
        topMargin: top(panel.querySelector('.content')) - top(document.querySelector('#scroller')),
        buttonTops: ['Menu', 'Intermission', 'Hint'].map(
            name => top(buttons.find(node => node.textContent.startsWith(name)))),
    };
}"""
# Returns the number of cards in the panel's text, and how many times one wraps as the text is narrowed.
COUNT_WRAPPED_CARDS_SCRIPT = """() => {
    const text = [...document.querySelectorAll('.message .content')].at(-1), cards = [];
    for (const walk = document.createTreeWalker(text, NodeFilter.SHOW_TEXT); walk.nextNode(); ) {
        for (const match of walk.currentNode.data.matchAll(/[0-9JQKA]\\u2060[♣♦♥♠]/g)) {
            const card = new Range();
            card.setStart(walk.currentNode, match.index);
            card.setEnd(walk.currentNode, match.index + 3);
            cards.push(card);
        }
    }
    let wrapCount = 0;
    for (let width = 60; width <= 330; width += 3) {
        text.style.width = `${width}px`;
        wrapCount += cards.filter(card => card.getBoundingClientRect().height > 30).length;
    }
    text.style.width = '';
    return [cards.length, wrapCount];
}"""


@pytest.mark.parametrize(("players", "height"), [(3, 760), (4, 720)])  # Seventeen cards take one more line.
async def test_text_image_and_buttons_fit_and_keep_their_positions_and_no_card_wraps(
    tmp_path, open_tab, players, height
):
    async with run_demo(tmp_path) as url:
        ben = await open_tab(url, "Ben", phone=True)
        ben.page.set_default_timeout(TIMEOUT_MS)
        await ben.page.set_viewport_size({"width": 390, "height": height})
        options = TableOptions(players=players)
        shared_deal = SharedDeal(options, generate_deal(options.build_rules(), Random(0)), "left", 0)
        await ben.run_command("hearts-replay", code=encode_deal_code(shared_deal))
        layouts = []
        for label, expected_text in ("", "Pass three cards"), ("Hint", "💡"), ("Pass", "Your turn"), ("Hint", "💡"):
            if label:
                await ben.tap_button(label)
            await ben.page.get_by_text(expected_text).wait_for()
            await ben.page.wait_for_function("() => [...document.images].every(image => image.complete)")
            layouts.append(await ben.page.evaluate(MEASURE_LAYOUT_SCRIPT))
            if len(layouts) == 2:
                card_count, wrap_count = await ben.page.evaluate(COUNT_WRAPPED_CARDS_SCRIPT)
                assert card_count >= 3 and not wrap_count
        assert min(layout["topMargin"] for layout in layouts) >= 0
        assert all(layout["buttonTops"] == layouts[0]["buttonTops"] for layout in layouts)
