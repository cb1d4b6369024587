"""Text formatting of house rules."""

from bot.ui.formatting import join_with_and
from hearts.options import HouseRules, TableOptions
from hearts.rules import HeartLeads, Moon, Passing, Rules

_HEART_LEAD_TEXTS = {HeartLeads.WITH_QUEEN: "a ♥ lead in place of the Q♠", HeartLeads.ANY: "♥ may be led unbroken"}
_PASSING_TEXTS = {Passing.NO_HOLD: "no hold hand", Passing.NONE: "no passing"}
_MOON_TEXTS = {Moon.SUBTRACT: "a moon subtracts", Moon.BEST: "a moon suits its shooter"}


def list_rule_differences(rules: Rules) -> list[str]:
    """Return a phrase for each way in which `rules` differ from Classic.

    The target score is excluded, because it is displayed with the match length.
    """
    phrases = [
        "the Q♠ breaks hearts" if rules.queen_breaks else "",
        _HEART_LEAD_TEXTS.get(rules.heart_leads, ""),
        "first-trick points" if rules.first_trick_points else "",
        _PASSING_TEXTS.get(rules.passing, ""),
        _MOON_TEXTS.get(rules.moon, ""),
    ]
    return [phrase for phrase in phrases if phrase]


def format_house_rules_line(rules: Rules) -> str:
    return f"House rules: {', '.join(phrases)}." if (phrases := list_rule_differences(rules)) else ""


def describe_server_target_score(house_rules: HouseRules) -> str:
    return f"Matches are to {house_rules.target}." if house_rules.target else "Each host chooses the match length."


def summarize_house_rules(house_rules: HouseRules) -> str:
    """Return all of the differences between `house_rules` and Classic, including the target score."""
    rules = TableOptions().apply_house_rules(house_rules).build_rules()
    phrases = [*list_rule_differences(rules), *[f"matches to {rules.target}"] * (rules.target != Rules().target)]
    return join_with_and(phrases) or "the same as Classic"
