"""The released interfaces stay compatible. Add to these lists, and never change an existing entry."""

import doctest
import inspect
import json
from operator import attrgetter
from pathlib import Path
from random import Random

import discord
import pytest

import hearts
from bot.app import cli
from bot.app.settings import Settings, load_settings
from hearts.cards import format_card_codes
from hearts.computers.protocol import handle_engine_request
from hearts.deal_code import decode_deal_code, encode_deal_code
from tests.bot.daily.helpers import play_daily
from tests.bot.harness import CARD_ID_PATTERN
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401
from tests.bot.tournaments.helpers import create_tournament, get_signup_post, play_deal

PUBLIC_NAMES = """
    Board Card Direction Game Hand Level Moon Play Refusal RuleError Rules SeatView Suit choose deal HeartLeads Passing
"""
ATTRIBUTES = {
    "Rules": "winners",
    "Hand": "view next_view play played_out board",
    "SeatView": "seat hand passed received must_pass legal board",
    "Board": "rules direction passing turn trick tricks hearts_broken over totals scores totals_after",
    "Play": "seat card",
    "Card": "suit rank code parse",
    "Suit": "CLUBS DIAMONDS HEARTS SPADES",
}
PARAMETERS = {  # In declaration order.
    "Rules": "game players jack moon target hands queen_breaks heart_leads first_trick_points passing",
    "Rules.winners": "self totals hands_played",
    "deal": "rules rng number totals",
    "choose": "level view",
    "Hand.view": "self seat",
    "Hand.play": "self seat cards",
    "Hand.played_out": "self chooser",
}
CHOICES = {  # Each value's member name is the value in upper case.
    "Game": ["classic", "spot", "partnership", "cancellation"],
    "Moon": ["add", "subtract", "best"],
    "Level": ["easy", "standard", "expert"],
    "Direction": ["left", "right", "across", "hold", "second left", "second right"],
    "HeartLeads": ["broken", "with_queen", "any"],
    "Passing": ["cycle", "no_hold", "none"],
}
NEW_RULES = [  # As `Rules` and the engine protocol take them.
    {"queen_breaks": True, "first_trick_points": True, "heart_leads": "with_queen", "passing": "no_hold"},
    {"heart_leads": "any", "passing": "none", "moon": "best"},
    {"heart_leads": "broken", "passing": "cycle"},
    {"game": "cancellation", "players": 10},
]
COMMAND_LINES = [
    *("run", "check", "demo --port 0 --no-browser", "backup copy.db", "restore copy.db"),
    *("health", "ignore-match 7"),
    *(f"engine --level {level}" for level in ("easy", "standard", "expert")),
]

DEAL_CODES = {  # Level, game, players, target, moon, jack, pass and seat; then that seat's cards.
    "H1-AAAS7GKB-B7EVTMWK-KMGCV2LX-YQM3FQYD": (
        "standard classic 4 100 add False left 2",
        "9C TC QC KC AC JD QD 2H 5H 7H JH TS QS",
    ),
    "H1-AABAWWUM-OBHKGGA3-R3K7YRTN-YSS3AROT": (
        "standard classic 4 100 add False right 0",
        "2C TC QC 9D AD 2H 5H 7H QH AH 2S 5S 7S",
    ),
    "H1-AAAAACIE-6XV2PVAV-KNAWC4SK-4NQDSUDV": (
        "expert spot 3 100 add True hold 1",
        "7C QC KC 5D 6D 7D JD QD AD 3H 4H 5H KH 3S 6S 8S 9S",
    ),
    "H1-ECRTNVPJ-3Q6EBKHP-DI7EIWTT-QQOMEHDK": (
        "easy partnership 4 50 add False across 3",
        "4C 6C 4D 5D JD QD AD JH QH 2S 4S 8S QS",
    ),
    "H1-REQ7DJRA-KZDXW3FM-G32YHEEA-UFC26VJP-NU": (
        "standard classic 5 100 subtract False second left 4",
        "5C 7C QD KD AD 3H 7H JH KH TS",
    ),
    "H1-LKNXRXWQ-2TXOB7SR-3QB5UBSA-A2LLPVIA-S4": (
        "standard classic 6 100 add False second right 5",
        "4C KC 5D JD 4H 6S 9S KS",
    ),
    "H1-AMDKCCHC-6O6SDYNM-QASINUMP-LD264JBK-2IJD5KUG-G2RJQ3GF-VRM26RDB-ZOFKVNZ4-DBYNFSSK-NI": (
        "standard cancellation 7 100 add False hold 6",
        "3C 4C 9C QC 2D 4D 9D 9D KD 3H 8H TH 4S 8S",
    ),
    "H1-ANZFEUKA-22FM3JHA-MIYFNWNP-SCQODYN5-M2NE377D-SFLHKBG2-COL7BC4Z-7CRW2NUU-Z3UIXPAT-6G6GPIEV-KYWZO": (
        "standard cancellation 10 75 add False hold 9",
        "3C 6C JC AD 4H 8H 9H TH AH 5S",
    ),
    "H1-CNYACEXM-N5JF3WDS-4SC4R4EE-XOKN73BL-ZY": (
        "standard classic 4 150 best False left 1 queen_breaks=True heart_leads=with_queen passing=no_hold",
        "2C 9C 7D 8D QD 5H 8H TH QH KH 3S 4S 8S",
    ),
    "H1-FSAAAJWV-5HODYQFI-54ND4RC2-OOCHQYXS-SA": (
        "standard classic 4 200 add False hold 2 heart_leads=any first_trick_points=True passing=none",
        "3C 8C 9C 3D 7D 8D KD 3H 4H 5H 6S 7S KS",
    ),
}
DEFAULT_RULES = {"queen_breaks": False, "heart_leads": "broken", "first_trick_points": False, "passing": "cycle"}

COMMANDS = {
    "hearts": {
        "level": ["easy", "standard", "expert"],
        "target": [100, 50, 75, 150, 200],
        "hands": [1, 4, 8, 0],
        "moon": ["add", "subtract", "best"],
        "speed": ["stately", "brisk", "off"],
        "clock": [0, 30, 60, 120],
        "game": ["classic", "spot", "partnership", "cancellation"],
        "players": [3, 4, 5, 6, 7, 8, 9, 10, 0],
        **dict.fromkeys(["jack", "aids", "private", "thread"], ()),
    },
    "hearts-leaderboard": {"board": ["today", "yesterday", "week", "month", "all", "streaks", "ratings", "season"]},
    "hearts-stats": {"player": ()},
    "hearts-replay": {"code": ()},
    "hearts-tournament": {
        "format": ["anytime", "live", "matches"],
        "deals": [2, 4, 8, 16],
        "closes": ["1h", "1d", "3d", "1w"],
        "starts": ["15m", "1h", "1d"],
        **dict.fromkeys(["against", "name"], ()),
    },
    **{f"hearts-{name}": {} for name in ("daily", "watch", "settings", "rules", "admin", "games", "learn")},
}


def test_the_public_names_are_exported():
    assert set(PUBLIC_NAMES.split()) == set(hearts.__all__) <= set(vars(hearts))


def test_the_public_names_keep_their_attributes_parameters_and_choices():
    for name, attributes in ATTRIBUTES.items():
        public_class = getattr(hearts, name)
        assert set(attributes.split()) <= {*dir(public_class), *getattr(public_class, "__dataclass_fields__", ())}, name
    for name, parameters in PARAMETERS.items():
        actual_parameters = inspect.signature(attrgetter(name)(hearts)).parameters
        assert list(actual_parameters)[: len(parameters.split())] == parameters.split(), name
    for name, values in CHOICES.items():
        assert [getattr(hearts, name)[value.upper().replace(" ", "_")] for value in values] == values


@pytest.mark.parametrize("rule_values", NEW_RULES)
def test_python_and_the_engine_take_the_rules_by_the_same_names(rule_values):
    rules = hearts.Rules(**rule_values)
    assert {name: getattr(rules, name) for name in DEFAULT_RULES | rule_values} == DEFAULT_RULES | rule_values
    view = hearts.deal(rules, Random(0)).next_view()
    request = {
        "type": "pass" if view.must_pass else "play",
        "seat": view.seat,
        "hand": format_card_codes(view.hand).split(),
        "direction": view.board.direction,
        "rules": rule_values,
    }
    chosen = format_card_codes(hearts.choose("easy", view))
    expected = {"cards": chosen.split()} if view.must_pass else {"card": chosen}
    assert json.loads(handle_engine_request(hearts.Level.EASY, json.dumps(request))) == expected


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_the_command_line_keeps_its_commands_and_options(line):
    assert cli._build_parser().parse_args(line.split()).command == line.split()[0]


def test_the_manuals_examples_run():
    failed, attempted = doctest.testfile(Path(__file__).parents[2] / "docs" / "python.md", False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("code", DEAL_CODES)
def test_a_deal_code_keeps_its_meaning(code):
    shared = decode_deal_code(code)
    options = (getattr(shared.options, name) for name in ("level", "game", "players", "target", "moon", "jack"))
    rules = {name: getattr(shared.options, name) for name in DEFAULT_RULES}
    non_default_rules = (f"{name}={value}" for name, value in rules.items() if value != DEFAULT_RULES[name])
    description = " ".join(map(str, (*options, shared.direction, shared.seat, *non_default_rules)))
    assert (description, format_card_codes(shared.deal[shared.seat])) == DEAL_CODES[code]
    assert encode_deal_code(shared) == code


def test_the_settings_keep_their_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    environment = {
        "DISCORD_TOKEN": "secret",
        "HEARTS_DATABASE": "games.db",
        "HEARTS_TIMEZONE": "Asia/Tokyo",
        "HEARTS_API_URL": "http://127.0.0.1:1/api",
        "HEARTS_MAX_TABLES": "7",
        "HEARTS_LOG_LEVEL": "WARNING",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    settings = load_settings()
    actual_values = (
        settings.require_token(),
        settings.database,
        settings.timezone,
        settings.api_url,
        settings.max_tables,
        settings.log_level,
    )
    assert list(map(str, actual_values)) == list(environment.values())
    assert len(environment) == len(Settings.model_fields)


async def test_the_commands_keep_their_options_and_choices(harness):
    assert {command.name for command in harness.bot.tree.get_commands()} == set(COMMANDS)
    for name, options in COMMANDS.items():
        command = harness.bot.tree.get_command(name)
        assert {parameter.name for parameter in command.parameters} == set(options)
        for option, values in options.items():
            offered = [choice.value for choice in command.get_parameter(option).choices]
            assert [value for value in offered if value in values] == list(values)
        assert not [parameter.name for parameter in command.parameters if parameter.required]


def has_labels(message, *labels):
    return set(labels) <= set(message.enabled_labels)


async def test_a_matchs_buttons_keep_their_labels(harness):
    ann, ben = harness.create_players(2)
    assert has_labels(await ann.run_command(hands=4, speed="off"), "Deal", "Join")
    await ben.tap_button("Join")
    await ben.tap_button("Options")
    assert has_labels(ben.panel, "Leave")
    await ann.tap_button("Deal")
    await harness.advance_time(4)
    assert has_labels(harness.get_public_messages()[-1], "My hand") and has_labels(ann.panel, "Menu")
    assert sum("Intermission" in label for label in ann.panel.enabled_labels) == 1
    await ann.tap_button("Intermission", ann.panel)
    await ann.tap_button("Open", ann.panel)
    await ann.pass_three_cards()
    await harness.play_hand(ann, ben)
    assert has_labels(ann.panel, "Next hand", "Review")
    for _ in range(3):
        await harness.play_until(ann, ben, condition=lambda: bool(ann.panel.card_buttons))
        await harness.play_hand(ann, ben)
    assert has_labels(ann.panel, "Rematch")
    await play_daily(harness, ann)
    assert has_labels(ann.panel, "Share")


async def test_a_tournaments_buttons_keep_their_labels(harness):
    ann, ben = harness.create_players(2)
    await create_tournament(harness, ann, ben, format="live")
    assert all(map(get_signup_post(harness).has_control, ["Enter", "Start"]))
    await create_tournament(harness, ann, ben)
    assert all(map(get_signup_post(harness).has_control, ["Play", "Standings"]))
    await ann.tap_button("Play", get_signup_post(harness))
    await play_deal(harness, ann)
    assert has_labels(ann.panel, "Next hand")


async def test_only_a_held_cards_id_ends_in_its_code_and_only_a_chosen_card_is_primary(harness, set_hands):
    def get_primary_codes():
        return [
            control.custom_id[-2:] for control in ann.panel.controls if control.style == discord.ButtonStyle.primary
        ]

    def get_card_id_codes():
        return sorted(
            control.custom_id[-2:] for control in ann.panel.controls if CARD_ID_PATTERN.search(control.custom_id)
        )

    ann = harness.create_player("Ann")
    set_hands(held := "2C 3C 4C 5C 6C 2D 3D 4D KH AH QS KS AS")
    await harness.start_match(ann, private=True)
    assert (get_card_id_codes(), get_primary_codes()) == (sorted(held.split()), [])
    await ann.tap_button("QS")
    assert get_primary_codes() == ["QS"]
    await ann.tap_custom_id("1:leave:1:0:sure", ann.panel)

    set_hands(held := "2C 2C 3C 3C 4C 4C 5C 5C 6C 6C 7C 7C 8C")
    await harness.start_match(ann, private=True, game="cancellation", players=8)
    assert (get_card_id_codes(), get_primary_codes()) == (held.split(), [])
