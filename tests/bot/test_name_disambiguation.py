"""Names that are listed together are distinct in text and in images, and are never parsed as markup."""

import re
from random import Random

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import escape_name, sanitize_display_name
from bot.ui.names import abbreviate_names, disambiguate_names
from render import text
from render.player_labels import PlayerLabels, fit_names_to_width, get_display_name
from render.scenes import PlayerBadge

EDGE_CASE_NAMES = [
    *("Sam", "sam ", "S\u0430m", "Sam🦊", "Chris", "Christine", "Christopher", "You", "you", "Maya", "Nell", "Walt"),
    *("\u3164", "\u2800\u200b", "李雷", "韩梅梅", "שרה", "🦊", "🐸", "Someone", "Player", "W" * 32, "W" * 31 + "X"),
    *("Bartholomew the Great of Leeds", "Bartholomew the Great of York", "W" * 15 + "a" + "W" * 16),
]
USERNAMES = ["sam", "sam_k", "sam.k", "you", "walt", "", "", "__", "w" * 32, "w" * 31 + "1", "w" * 16 + "1" + "w" * 15]


def format_names(*names):
    badges = disambiguate_names(PlayerBadge(*name.split("/")) for name in names)
    return [badge.name for badge in badges], [get_display_name(badge) for badge in badges]


@pytest.mark.parametrize(
    ("names", "text_names", "image_names"),
    [
        (["Sam/sk", "Sam/sl", "Ann/a"], ["Sam (sk)", "Sam (sl)", "Ann"], ["@sk", "@sl", "Ann"]),
        (["Sam/sk", "S\u0410M!/sl"], ["Sam (sk)", "S\u0410M! (sl)"], ["@sk", "@sl"]),
        (["You/yusuf"], ["You (yusuf)"], ["@yusuf"]),
        (["\u3164\u200b/ghost"], ["ghost"], ["ghost"]),
        (["李雷/ann", "Ann/annie"], ["李雷", "Ann"], ["@ann", "@annie"]),
        (["Someone", "Someone"], ["Someone", "Someone (2)"], ["Someone", "Someone (2)"]),
        (["Chris/c", "Christine/d"], ["Chris", "Christine"], ["Chris", "Christine"]),
    ],
)
def test_a_name_is_qualified_only_if_it_is_ambiguous(names, text_names, image_names):
    assert format_names(*names) == (text_names, image_names)


def test_names_that_differ_only_after_the_truncation_point_keep_their_suffixes():
    names = "Bartholomew the Great of Leeds/a", "Bartholomew the Great of York/b"
    assert format_names(*names)[0] == ["Bartholomew th…Leeds", "Bartholomew the…York"]
    labels = PlayerLabels(disambiguate_names(PlayerBadge(*name.split("/")) for name in names))
    assert labels.fit_name(0, 32, 172).endswith("…Leeds")
    assert labels.format_with_names("{} took the trick", 1, font_size=26, max_width=340).endswith(
        "…York took the trick"
    )


@pytest.mark.parametrize("seed", range(40))
def test_no_two_players_at_a_table_have_the_same_name(seed):
    rng = Random(seed)
    people = map(PlayerBadge, rng.choices(EDGE_CASE_NAMES, k=4), rng.sample(USERNAMES, 4), strict=True)
    badges = disambiguate_names([*people, PlayerBadge("Maya", is_computer=True), PlayerBadge("Walt", is_computer=True)])
    image_names, headers = fit_names_to_width(badges, 32, 120), abbreviate_names(badges, 3)
    for names in [badge.name for badge in badges], image_names, headers:
        assert len({"You", *names}) == 7, names
    assert all(text.fit_text_to_width(name, 32, 120)[0] == name for name in image_names)
    assert all(len(header) <= 3 for header in headers)


@pytest.mark.parametrize(
    "name", ["discord.gg/abc", "www.x.com", "https://x.io", "<@123>", "<#123>", "<t:1:R>", ":smile:", "<:a:1>", "@here"]
)
def test_a_link_or_markup_in_a_name_is_escaped_without_a_visible_change(name):
    assert sanitize_display_name(name).replace("\u200b", "") == name
    for escaped_name in sanitize_display_name(name), escape_name(name).replace("\\", ""):
        assert not re.search(r"\w\.\w|://|<[@#t:]|:\w+:|@\w", escaped_name)


async def test_a_right_to_left_name_is_isolated_from_the_scores_beside_it(harness, ann):
    await harness.start_match(
        ann, harness.create_player("שרה", username="sara"), harness.create_player("علي", username="ali")
    )
    await harness.advance_time(3)
    line = harness.get_public_messages()[-1].text
    for name in "שרה", "علي":
        assert f"\u2068{name}\u2069\u200e **0**" in line
        assert line.count(name) == line.count(f"\u200e\u2068{name}\u2069")


async def test_a_thread_named_after_its_host_contains_no_link(harness):
    await harness.create_player("discord.gg/abc", username="ad").run_command(thread=True)
    [thread] = harness.bot.get_channel(harness.channel.id).threads
    assert thread.name == "Hearts with discord.\u200bgg/abc"
    assert "discord.gg" not in harness.get_public_messages()[0].text


async def test_a_computer_is_renamed_if_a_person_has_its_name(harness):
    maya = harness.create_player("Maya")
    assert "**Maya** is in" in (await maya.run_command(speed="off")).text
    await maya.tap_button("Deal")
    assert "to Nell" in maya.last_private_text
    assert {get_display_name(badge) for badge in (await maya.panel.read_table_scene()).badges} == {
        "Maya",
        "Nell",
        "Walt",
        "Rosa",
    }


async def test_duplicate_names_are_disambiguated_in_the_lobby_and_its_select_options(harness, ann):
    await ann.run_command()
    for username in "sam1", "sam2":
        await harness.create_player("Sam", username=username).tap_button("Join")
    await harness.advance_time(3)
    assert "**Sam (sam1)** and **Sam (sam2)**" in harness.get_public_messages()[0].text
    await ann.run_command()
    await ann.tap_button("Options", ann.panel)
    await ann.tap_button("Invite or lock", ann.panel)
    assert [option.label for option in ann.panel.get_control("Remove a player").options] == ["Sam (sam1)", "Sam (sam2)"]


async def test_names_with_a_common_prefix_have_distinct_column_headers(harness, ann):
    await harness.start_match(ann, harness.create_player("Chris"), harness.create_player("Christine"))
    await ann.tap_button("Menu")
    await ann.tap_button("Score sheet")
    assert set(ann.last_private_text.splitlines()[2].split()) == {"You", "Chris", "Ch…ne", "Maya"}
    assert "Ch…ne is Christine" in ann.last_private_text


@pytest.mark.parametrize("players", [3, 4, 5, 6])
async def test_the_score_sheet_does_not_wrap_on_a_narrow_phone(harness, ann, players):
    await harness.start_match(ann, harness.create_player("Christine"), players=players)
    await ann.tap_button("Menu")
    await ann.tap_button("Score sheet")
    headers, totals = ann.last_private_text.split("```")[1].strip("\n").splitlines()
    assert len(headers) == len(totals) <= 28
    assert len(set(headers.split())) == players


async def leave_match(player):
    for label in "Menu", "Leave", "Leave the match":
        await player.tap_button(label, player.panel)


async def test_a_finished_hand_stays_under_the_name_of_whoever_played_it(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, cleo)
    await harness.play_hand(ann, ben, cleo)
    await leave_match(ben)
    await harness.advance_time(3)
    for snapshot in ann.panel, harness.get_public_messages()[0]:
        assert re.search(r"Ben \*\*\d+", snapshot.text)
        assert "Ben" in snapshot.alt_text
        assert "Walt" not in snapshot.alt_text
    await ann.tap_button("Menu")
    await ann.tap_button("Score sheet")
    assert "Ben played hand 1 in the column headed Walt." in ann.last_private_text


async def test_six_seat_history_is_available_after_the_first_host_leaves_only_a_latecomer(harness, ann, ben):
    await harness.start_match(ann, players=6)
    await ben.tap_custom_id(CustomId(ComponentAction.JOIN, harness.get_table(ann).id), harness.get_public_messages()[0])
    await ann.tap_button("Seat Ben")
    await harness.play_hand(ann)
    await ann.tap_button("Next hand")
    await leave_match(ann)
    await ben.tap_button("Menu")
    await ben.tap_button("Last summary")
    names = {badge.name for badge in (await ben.panel.read_scene()).badges}
    assert names == {"Ann", "Maya", "Walt", "Rosa", "Theo", "June"}
    await ben.tap_button("Copy deal details")
    assert all(f"{name} " in ben.last_private_text for name in names)
