import logging

import pytest

from bot.app.logs import MAX_RECORDS_PER_MINUTE, LogRateLimitFilter, RedactingFormatter
from hearts.cards import parse_cards

HAND = parse_cards("QS TH 2C")


def build_log_record(error, line=1):
    return logging.LogRecord("bot", logging.ERROR, "bot.py", line, "Match %s failed", (42,), (type(error), error, None))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (repr(HAND[0]), "Card.parse('<hidden>')"),
        (" ".join(card.code for card in HAND), "<hidden> <hidden> <hidden>"),
        (", ".join(map(str, HAND)), "<hidden>, <hidden>, <hidden>"),
        (f"the {HAND[1].name}", "the <hidden>"),
        ("PATCH /api/v10/webhooks/10/a-B_c/messages/@original", "PATCH /api/v10/webhooks/<hidden>/messages/@original"),
        ("/interactions/10/a-B_c/callback", "/interactions/<hidden>/callback"),
        (f"Bot {'M' * 26}.{'G' * 6}.{'x' * 38}", "Bot <hidden>"),
        (repr({"token": "aW50" * 50}), "{'token': '<hidden>'}"),
    ],
)
def test_cards_and_tokens_in_an_exception_are_redacted(text, expected):
    assert RedactingFormatter().format(build_log_record(ValueError(text))) == f"Match 42 failed\nValueError: {expected}"


def test_a_repeated_log_line_is_rate_limited_without_suppressing_others():
    rate_limit_filter = LogRateLimitFilter()
    passed = [
        log_record
        for log_record in (build_log_record(OSError()) for _ in range(1000))
        if rate_limit_filter.filter(log_record)
    ]
    assert len(passed) == MAX_RECORDS_PER_MINUTE
    assert "left out" in passed[-1].getMessage()
    assert rate_limit_filter.filter(build_log_record(KeyError()))
    assert rate_limit_filter.filter(build_log_record(OSError(), line=2))
