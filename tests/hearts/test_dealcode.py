from dataclasses import asdict, fields, replace
from random import Random
from string import ascii_uppercase, digits

import pytest

from hearts import deal_code
from hearts.deal_code import SharedDeal, decode_deal_code, encode_deal_code
from hearts.errors import Refusal
from hearts.hand import generate_deal
from hearts.options import Level, TableOptions
from hearts.rules import Rules
from tests.helpers import ALL_RULE_SETS, CLASSIC, format_rules_id

CODE = encode_deal_code(SharedDeal(TableOptions(), generate_deal(CLASSIC, Random(0)), "left", 2))


@pytest.mark.parametrize("rules", ALL_RULE_SETS, ids=format_rules_id)
def test_a_code_holds_the_deal_the_options_the_pass_and_the_seat(rules):
    rng = Random(format_rules_id(rules))
    for direction in rules.pass_cycle:
        level, target = rng.choice(list(Level)), rng.choice([100, 50, 75, 150, 200])
        options = TableOptions(level, **asdict(rules) | {"target": target})
        shared = SharedDeal(options, generate_deal(rules, rng), direction, rng.choice(rules.seats))
        assert decode_deal_code(encode_deal_code(shared)) == shared


def test_a_code_carries_every_rule_but_the_number_of_hands():
    assert {field.name for field in fields(Rules)} - deal_code._FIELDS.keys() == {"players", "hands"}


def test_a_version_with_an_extra_field_reads_current_codes_and_its_codes_are_refused_as_newer(monkeypatch):
    current_deal = decode_deal_code(CODE)
    with monkeypatch.context() as patch:
        patch.setitem(deal_code._FIELDS, "clock", deal_code._DealCodeField(4, (60, 30)))
        assert decode_deal_code(CODE) == current_deal
        newer_code = encode_deal_code(replace(current_deal, options=replace(current_deal.options, clock=30)))
    with pytest.raises(Refusal, match="comes from a newer version"):
        decode_deal_code(newer_code)


@pytest.mark.parametrize(
    "typed", [CODE.lower(), f"  {CODE}\r\n", f"`{CODE}`", f"```\n{CODE}\n```", CODE.replace("-", " "), f"code: {CODE}"]
)
def test_case_spaces_and_backticks_do_not_matter(typed):
    assert decode_deal_code(typed) == decode_deal_code(CODE)


def test_no_wrong_missing_doubled_or_swapped_character_is_read_as_a_deal():
    code = CODE.replace("-", "")
    typos = set()
    for index in range(len(code)):
        before, after = code[:index], code[index + 1 :]
        typos |= {before + letter + after for letter in [*ascii_uppercase, *digits, "", code[index] * 2, "É"]}
        typos |= {before, before + after[:1] + code[index] + after[1:]}
    for typo in typos - {code}:
        with pytest.raises(Refusal):
            decode_deal_code(typo)


@pytest.mark.parametrize(("typed", "cause"), [("hello", "isn't a deal code"), ("H2-ABCD", "newer version")])
def test_an_unrecognized_code_is_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        decode_deal_code(typed)


@pytest.mark.parametrize(
    "pasted",
    [
        f"Scores: Ann 3, H1-Ben 4\nTo play it: /hearts-replay code: {CODE} (edited)",
        f"{CODE} try this one",
        f"try{CODE}, it's a GOOD 1",
        f"{CODE}\nH1-N1 was here",
        f"look: {CODE.replace('-', '')} ok",
        f"||{CODE[:20]}\n{CODE[20:]}|| — Ann, Today at 14:02",
    ],
    ids=range(6),
)
def test_a_code_is_found_anywhere_in_the_text(pasted):
    assert decode_deal_code(pasted) == decode_deal_code(CODE)


def test_a_truncated_code_within_other_text_is_reported_as_mistyped():
    with pytest.raises(Refusal, match="wrong or missing"):
        decode_deal_code(f"try {CODE[:-1]} (edited)")
