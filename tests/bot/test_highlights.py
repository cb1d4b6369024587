"""The highlight for a moon attempt that is stopped late in the hand."""

import pytest

from render.scenes import HandHighlight

HANDS = (
    "4C 5C 6C 7C 8C 9C TC JC QC KC AC 2H QD",
    "2C 3C AH 3D 4D 5D 6D 7D 8D 9D TD JD 2D",
    "KD 3H 4H 5H 6H 7H 8H 2S 3S 4S 5S 6S 7S",
)
# Ben leads first. Ann wins with her clubs and takes nine penalty cards, and then Ben's ace beats her heart.
PLAYS = "2C KD AD AC  KC 3C 3H QS  QC 3D 4H 9H  JC 4D 5H TH  TC 5D 6H JH  9C 6D 7H 8S  2H AH 8H QH"


@pytest.mark.parametrize(
    ("plays", "is_highlighted"), [(PLAYS, True), (PLAYS[:39] + "2H AH 5H KH", False)], ids=["late", "early"]
)
async def test_a_stopped_moon_is_highlighted_only_if_it_is_stopped_late(
    harness, set_hands, monkeypatch, plays, is_highlighted
):
    monkeypatch.setattr("hearts.rules.Rules.get_pass_direction", lambda rules, hand_index: rules.pass_cycle[-1])
    set_hands(*HANDS)
    ann, ben, cleo, _ = players = harness.create_players(4)
    await harness.start_match(*players, speed="brisk", hands=1)
    for code in plays.split():
        await next(player for player in players if code in player.panel.playable_cards).tap_button(code)
    await harness.advance_time(3)
    assert (
        ("Ben stopped Ann's moon" in cleo.last_private_text)
        == ("Ben stopped Ann's moon" in harness.get_public_messages()[0].text)
        == is_highlighted
    )
    if is_highlighted:
        assert "Ben stopped your moon" in ann.last_private_text and "You stopped Ann's moon" in ben.last_private_text
        scene = await cleo.panel.read_scene()
        assert (scene.highlight, scene.seat) == (HandHighlight.MOON_STOPPED, 1)
        await harness.play_hand(*players, every_tap=True)
        assert "Ben stopped Ann's moon" in cleo.last_private_text
