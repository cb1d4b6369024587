import json
from dataclasses import asdict, fields

import pytest

from hearts.computers import choose, protocol
from hearts.computers.protocol import handle_engine_request
from hearts.options import Level
from hearts.rules import Rules
from tests.helpers import COMBINED_HOUSE_RULES, VARIANTS, format_rules_id, iter_hand_states

HAND = ["4C", "KC", "2D", "9D", "JD", "2H", "9H", "AH", "2S", "3S", "4S", "9S", "QS"]
PASS_REQUEST = {"type": "pass", "seat": 2, "hand": HAND, "direction": "left"}
PLAY_REQUEST = PASS_REQUEST | {"type": "play", "plays": [[0, "2C"], [1, "9C"]]}
NO_CLUBS_ELSEWHERE = [[2, "2C"], [3, "3D"], [0, "4D"], [1, "5D"]]


def send_request(request):
    return json.loads(handle_engine_request(Level.STANDARD, json.dumps(request)))


def to_codes(cards):
    return [card.code for card in cards]


def build_request(view):
    rules, board = view.rules, view.board
    return {
        "type": "pass" if view.must_pass else "play",
        "seat": view.seat,
        "hand": to_codes(view.hand),
        "passed": to_codes(view.passed),
        "received": to_codes(view.received),
        "plays": [[seat, card.code] for seat, card in board.plays],
        "legal": to_codes(view.legal),
        "direction": board.direction,
        "rules": {name: value for name, value in asdict(rules).items() if name != "hands"},
        "scores": board.totals,
    }


@pytest.mark.parametrize(
    "rules", (*VARIANTS, Rules(**COMBINED_HOUSE_RULES), Rules(heart_leads="any", passing="none")), ids=format_rules_id
)
def test_a_request_gets_the_move_that_the_computer_makes_at_a_table(rules):
    for hand in list(iter_hand_states(rules, seed=1))[:-1]:
        view = hand.next_view()
        expected_codes = to_codes(choose(Level.STANDARD, view))
        assert send_request(build_request(view)) == (
            {"cards": expected_codes} if view.must_pass else {"card": expected_codes[0]}
        )


def test_the_scores_and_the_target_reach_the_computer():
    plays = [[2, "2C"], [3, "3C"], [0, "4C"], [1, "5C"], [1, "AD"], [2, "3D"], [3, "4D"]]
    hand = ["QS", "2S", "3S", "4S", "5S", "6S", "6C", "9C", "KC", "3H", "7H", "TH"]
    request = PLAY_REQUEST | {"seat": 0, "hand": hand, "plays": plays, "scores": [25, 40, 5, 30]}
    assert send_request(request) == {"card": "QS"}
    assert send_request(request | {"rules": {"target": 50}})["card"] != "QS"


def test_letter_case_extra_whitespace_and_line_endings_are_ignored():
    line = json.dumps(PASS_REQUEST | {"hand": [f" {code.lower()}" for code in HAND]})
    assert (
        json.loads(handle_engine_request(Level.STANDARD, f" {line}\r\n"))["cards"]
        == send_request(PASS_REQUEST)["cards"]
    )


@pytest.mark.parametrize("line", ["", "hello", '{"type": "pass"', "[" * 5000, "\ud800"], ids=range(5))
def test_a_line_that_is_not_json_gets_an_error(line):
    assert list(json.loads(handle_engine_request(Level.STANDARD, line))) == ["error"]


@pytest.mark.parametrize(
    ("request_", "expected_error"),
    [
        ([], "should be an object"),
        ({}, "type: Field required"),
        (PASS_REQUEST | {"type": "bid"}, "type: "),
        (PASS_REQUEST | {"seat": 4}, "seats run from 0 to 3"),
        (PASS_REQUEST | {"hand": [*HAND[1:], "1X"]}, "'1X' is not a card"),
        (PASS_REQUEST | {"hand": [*HAND[1:], None]}, "is not a card"),
        (PASS_REQUEST | {"hand": HAND[1:]}, "should hold 13 cards, not 12"),
        (PASS_REQUEST | {"hand": [*HAND[1:], "QS"]}, "QS appears twice"),
        (PASS_REQUEST | {"direction": "up"}, "direction: "),
        (PASS_REQUEST | {"direction": "hold"}, "nothing is passed"),
        (PASS_REQUEST | {"direction": "second left"}, "4 players never pass that way"),
        (PASS_REQUEST | {"rules": {"passing": "None"}}, "never pass that way, only hold"),
        (PLAY_REQUEST | {"direction": "hold", "rules": {"passing": "no_hold"}}, "only left, right, across"),
        (PASS_REQUEST | {"rules": {"heart_leads": "always"}}, "rules.heart_leads: "),
        (PASS_REQUEST | {"scores": [0, 0]}, "one for each of 4 seats"),
        (PASS_REQUEST | {"rules": {"moon": "full"}}, "rules.moon: "),
        (PASS_REQUEST | {"rules": {"players": 9}}, "3 to 6 players"),
        (PASS_REQUEST | {"rules": {"players": 3}}, "2D is left out"),
        (PLAY_REQUEST | {"type": "pass"}, "the pass comes before"),
        (PLAY_REQUEST | {"plays": []}, "must open with 2C"),
        (PLAY_REQUEST | {"plays": [[7, "2C"]]}, "must open with 2C"),
        (PLAY_REQUEST | {"plays": [[0, "2C"], [3, "9C"]]}, "seat 3 plays 9C out of turn"),
        (PLAY_REQUEST | {"plays": [[0, "2C"]]}, "not the turn of seat 2"),
        (PLAY_REQUEST | {"plays": [[0, "2C"], [1, "4C"]]}, "4C appears twice"),
        (
            PLAY_REQUEST
            | {
                "hand": HAND[1:],
                "plays": [[0, "2C"], [1, "3D"], [2, "4C"], [3, "AC"], [3, "5C"], [0, "6C"], [1, "7C"]],
            },
            "seat 1 held 7C and did not follow suit",
        ),
        (PLAY_REQUEST | {"hand": HAND[1:], "plays": NO_CLUBS_ELSEWHERE}, "the rest of the clubs"),
        (PLAY_REQUEST | {"legal": ["QS"]}, "the rules allow 4C KC"),
        (PLAY_REQUEST | {"passed": ["AS"]}, "passed: it should be 3 cards"),
        (PLAY_REQUEST | {"passed": ["AS", "KS", "QS"]}, "QS did not reach seat 3"),
        (PLAY_REQUEST | {"received": ["AS", "9S", "QS"]}, "AS did not reach seat 2"),
    ],
)
def test_an_invalid_request_gets_an_error_that_names_the_cause(request_, expected_error):
    assert expected_error in send_request(request_)["error"]


def test_a_request_can_state_every_rule_but_the_number_of_hands():
    assert {field.name for field in fields(Rules)} - protocol._EngineRules.model_fields.keys() == {"hands"}
