"""Text formatting helpers shared by all screens."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from hearts.cards import Card
from hearts.rules import JACK_BONUS, Direction, Game, Moon, Rules
from render.text import format_number

MAX_COMBINING_MARKS = 3  # Per character. More would overlap the adjacent lines.
RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_BLANK_PATTERN = re.compile("[\\s\u115f\u1160\u2800\u3164\uffa0\U0001d159]+")  # Whitespace and invisible characters.
_JOINER_PATTERN = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")  # Needed by emoji, flags and Persian text.
# Matches a position inside a link, mention, timestamp, emoji code or slash command.
_MARKUP_BREAK_PATTERN = re.compile(r"(?<=[.:@<])(?=[^\s.\u200b])|(?<=/)(?=hearts)")
_MARKDOWN_PATTERN = re.compile(r"[\\*_~|`>\[\]#♣♦♥♠]|^[-+]|(?<=\d)\.(?!\u200b)")
_LEFT_TO_RIGHT_MARK, _START_ISOLATE, _END_ISOLATE = "\u200e", "\u2068", "\u2069"


def normalize_display_name(name: str) -> str:
    """Return `name` without invisible or direction-changing characters, or "" if nothing is visible."""
    normalized, mark_count = "", 0
    for character in _BLANK_PATTERN.sub(" ", unicodedata.normalize("NFC", name)):
        category = unicodedata.category(character)
        if category in ("Cc", "Cf", "Cs") and not _JOINER_PATTERN.match(character):
            continue
        mark_count = mark_count + 1 if category.startswith("M") else 0
        if mark_count <= MAX_COMBINING_MARKS:
            normalized += character
    is_visible = any(unicodedata.category(character)[0] not in "CMZ" for character in normalized)
    return " ".join(normalized.split()) if is_visible else ""


@lru_cache(2048)
def sanitize_display_name(name: str) -> str:
    """Return `name` made safe for labels, thread names and alt text.

    The result cannot form a link or a mention, or reorder the surrounding text.
    """
    name = _MARKUP_BREAK_PATTERN.sub("\N{ZERO WIDTH SPACE}", normalize_display_name(name) or "Someone")
    if any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in name):
        # The left-to-right marks are a fallback for old mobile clients that do not support isolates.
        return f"{_LEFT_TO_RIGHT_MARK}{_START_ISOLATE}{name}{_END_ISOLATE}{_LEFT_TO_RIGHT_MARK}"
    return name


def escape_name(name: str) -> str:
    """Return `name` sanitized and with its Markdown escaped, for use in message text."""
    return escape_markdown(sanitize_display_name(name))


def escape_markdown(text: str) -> str:
    return _MARKDOWN_PATTERN.sub(r"\\\g<0>", text)


def join_with_and(parts: Iterable[str]) -> str:
    *leading, last = list(parts) or [""]
    return f"{', '.join(leading)} and {last}" if leading else last


def join_sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def join_with_middle_dots(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def format_points(points: int) -> str:
    return pluralize(points, "point") if points else "no points"


def pluralize(count: int, noun: str, plural: str = "") -> str:
    return f"{format_number(count)} {noun if count == 1 else plural or f'{noun}s'}"


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def format_card_names(cards: Iterable[Card]) -> str:
    return ", ".join(card.name for card in cards)


def format_countdown(timestamp: float) -> str:
    return f"<t:{round(timestamp)}:R>"


def format_subtext(text: str | None) -> str:
    return f"-# {text}" if text else ""


def format_game_title(rules: Rules) -> str:
    return ("Omnibus " if rules.jack else "") + (
        "Hearts" if rules.game == Game.CLASSIC else f"{rules.game.title()} Hearts"
    )


def format_card_penalties(rules: Rules) -> str:
    two_penalty, ace_penalty, queen_penalty = (rules.get_penalty(Card.parse(code)) for code in ("2H", "AH", "QS"))
    hearts_text = f"Each ♥ costs {two_penalty}" if two_penalty == ace_penalty else "A ♥ costs its rank"
    return f"{hearts_text}, the Q♠ {queen_penalty}" + (
        f", the J♦\N{NO-BREAK SPACE}{format_number(JACK_BONUS)}" if rules.jack else ""
    )


def format_queens(rules: Rules) -> str:
    return "both Q♠" if rules.deck_count > 1 else "the Q♠"


def format_moon_rule(rules: Rules) -> str:
    others_text = "the other side gets" if rules.has_partners else "everyone else gets"
    add_text, subtract_text = f"{others_text} {rules.moon_value}", f"you score −{rules.moon_value}"
    best_text = f"{add_text}. If you'd then lose, {subtract_text}"
    outcome = {Moon.ADD: add_text, Moon.SUBTRACT: subtract_text, Moon.BEST: best_text}[rules.moon]
    return f"Take every ♥ and {format_queens(rules)}, and {outcome}."


def format_pass_direction(direction: Direction) -> str:
    return direction.replace("second", "two seats")


def format_match_length(rules: Rules) -> str:
    return pluralize(rules.hands, "hand") if rules.hands else f"to {rules.target}"
