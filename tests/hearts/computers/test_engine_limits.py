"""Tests that the engine responds to any input line and then continues with the next one."""

import codecs
import io
import json
import subprocess
import sys

import pytest

from hearts.computers import protocol
from hearts.options import Level
from tests.hearts.computers.test_protocol import PASS_REQUEST, send_request

VALID_LINE = json.dumps(PASS_REQUEST).encode()


def collect_responses(data, level=Level.STANDARD):
    return [json.loads(response) for response in protocol.iter_engine_responses(level, io.BytesIO(data))]


def build_request_line(**overrides):
    return json.dumps(PASS_REQUEST | overrides).encode()


@pytest.mark.parametrize(
    ("invalid_line", "expected_error"),
    [
        (build_request_line(score=[0, 0, 0, 90]), "score: there is no such field"),
        (build_request_line(rules={"jak": True}), "rules.jak: there is no such field"),
        (VALID_LINE.replace(b"hand", b"hnad"), "hnad: there is no such field"),
        (build_request_line(rules={"target": 10**20}), "rules.target"),
        (build_request_line(rules={"target": True}), "rules.target"),
        (build_request_line(seat=True), "seat"),
        (VALID_LINE.replace(b"left", b"l\xe9ft"), "UTF-8"),
        (b"x" * 5_000_000, "65,536 bytes"),
    ],
    ids=range(8),
)
def test_an_invalid_line_gets_one_error_and_the_next_line_gets_its_move(invalid_line, expected_error):
    error, move = collect_responses(invalid_line + b"\n" + VALID_LINE)
    assert expected_error in error["error"] and move == send_request(PASS_REQUEST)


def test_the_engine_process_continues_after_invalid_lines():
    lines = b"\n".join([b"\xff", b"x" * 100_000, build_request_line(rules={"target": 10**20}), VALID_LINE])
    process = subprocess.run([sys.executable, "-m", "bot", "engine"], input=lines, capture_output=True, check=True)
    assert [[*json.loads(response)] for response in process.stdout.splitlines()] == [["error"]] * 3 + [["cards"]]


def test_a_byte_order_mark_and_blank_lines_change_nothing():
    assert collect_responses((codecs.BOM_UTF8 + VALID_LINE + b"\r\n\r\n") * 2) == [send_request(PASS_REQUEST)] * 2


def test_enum_values_are_case_insensitive():
    request_line = build_request_line(type="Pass", direction=" LEFT", rules={"game": "Classic", "moon": "Add"})
    assert collect_responses(request_line) == [send_request(PASS_REQUEST)]


def test_a_maximum_length_line_is_accepted_and_a_longer_one_is_rejected_before_its_end():
    max_length_line = VALID_LINE.ljust(protocol.MAX_LINE_BYTES)
    assert collect_responses(max_length_line + b"\n" + max_length_line) == [send_request(PASS_REQUEST)] * 2
    oversized_stream = io.BytesIO(max_length_line * 3)
    assert (
        "error" in next(protocol.iter_engine_responses(Level.EASY, oversized_stream))
        and oversized_stream.tell() == len(max_length_line) + 1
    )


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("target", [1, 1_000_000])
def test_every_level_moves_at_the_stated_limits(level, target):
    [response] = collect_responses(
        build_request_line(rules={"target": target}, scores=[999_999, -999_999, 0, 0]), level
    )
    assert len(response["cards"]) == 3
