"""The strategy guide ("Playing well"): each section's full advice, with an example hand."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bot.ui.content import (
    Button,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.custom_ids import ComponentAction, CustomId, UnknownButtonError
from bot.ui.formatting import format_card_names, format_subtext
from bot.ui.table_text import format_cards_by_suit
from hearts.board import Board, Play
from hearts.cards import parse_cards
from hearts.rules import Direction, Game, Rules, Scores, Seat
from hearts.table.state import COMPUTER_NAMES
from hearts.view import SeatView
from render.scenes import CardStyle, PlayerBadge, TableScene

PAGE_NAME = "advice"  # This page's key in the rule book. A section's name follows it after a slash.
_BADGES = (PlayerBadge("You"), *(PlayerBadge(name, is_computer=True) for name in COMPUTER_NAMES[:3]))


class StrategyExamplePosition(NamedTuple):
    """An example position in Classic, with the viewer in seat 0."""

    hand: str
    move: str
    explanation: str
    played: str = ""  # Codes of the cards played so far, in order. Empty during the pass.
    opening_seat: Seat = 0
    totals: Scores = (0, 0, 0, 0)

    @property
    def view(self) -> SeatView:
        rules = Rules()
        board = Board(
            rules, 0, Direction.LEFT, self.totals, seats_to_pass=frozenset(() if self.played else rules.seats)
        )
        seat = self.opening_seat
        for card in parse_cards(self.played):
            board = board.apply_play(Play(seat, card))
            seat = board.turn or 0
        return SeatView(board, 0, tuple(sorted(parse_cards(self.hand))))

    @property
    def image(self) -> ImageAttachment:
        view, move = self.view, parse_cards(self.move)
        trick_text = (
            f" In the trick: {format_card_names(card for _, card in view.board.trick)}." if view.board.trick else ""
        )
        alt_text = (
            f"An example. Your cards: {format_card_names(view.hand)}.{trick_text} Raised: {format_card_names(move)}."
        )
        scene = TableScene(view.board, _BADGES, view, parse_cards(self.hand), frozenset(move), CardStyle(), "Example")
        move_text = f"{'Pass' if view.must_pass else 'Play'} the {format_card_names(move)}."
        text_fallback = format_subtext(
            f"In the example you hold {format_cards_by_suit(view.hand)}.{trick_text} {move_text}"
        )
        return ImageAttachment(scene, alt_text, "example", fallback_text=text_fallback)


class StrategySection(NamedTuple):
    title: str
    advice: tuple[str, ...]
    example: StrategyExamplePosition
    applies_to: Callable[[Rules], bool] = lambda rules: True

    def format_text(self, rules: Rules) -> str:
        is_classic = (rules.game, rules.players) == (Game.CLASSIC, Rules().players)
        return join_lines(
            *(f"- {line}" for line in self.advice),
            f"**Example:** {self.example.explanation}",
            format_subtext("" if is_classic else "This is written for Classic, with four players."),
        )


SECTIONS = {
    "pass": StrategySection(
        "The pass",
        (
            "Let the Q♠ go unless four lower spades guard her. Never pass the low ones and keep her short.",
            "If your spades are short, the A♠ and K♠ go too.",
            "So do high hearts with no low ones beside them. Keep your lowest heart. A middle one spoils the "
            "receiver's moon.",
            "Use what is left to empty clubs or diamonds, never spades.",
            "Where the J♦ scores, keep it and the high diamonds.",
        ),
        StrategyExamplePosition(
            "3C 5C 8C 9C KD AD 3S 4S QS 2H 4H 6H 9H",
            "KD AD QS",
            "From Q♠ 4♠ 3♠, only the queen goes. The other two empty your diamonds.",
        ),
        lambda rules: rules.has_pass,
    ),
    "follow": StrategySection(
        "Following",
        (
            "Play the highest card that still loses, and save the low ones for worse moments.",
            "If you are last and bound to win, win with your highest card, unless that is the queen.",
            "When a higher spade is winning, drop the Q♠ on it.",
        ),
        StrategyExamplePosition(
            "6C 8C 3D 7D TD KD 2S 5S 8S 4H 7H QH",
            "TD",
            "Under the J♦, play the 10♦. It loses as surely as the three would.",
            played="2C AC 9C KC 5D JD",
            opening_seat=1,
        ),
    ),
    "lead": StrategySection(
        "Leading",
        (
            "With no Q♠, K♠ or A♠, keep leading low spades. Whoever holds the queen runs out of guards.",
            "Open hearts with your lowest.",
            "Keep a low card to get off lead with, late in the hand.",
            "Keep track of whether the queen has fallen, and of how many hearts are out.",
        ),
        StrategyExamplePosition(
            "3C 8C 2D 6D 9D 4S 7S 9S JS 3H 8H TH",
            "JS",
            "J♠ 9♠ 7♠ 4♠ can never take the queen, so lead them. The 2♦ waits, to get you off lead later.",
            played="2C QC 9C AC",
            opening_seat=1,
        ),
    ),
    "stop": StrategySection(
        "Stop a moon",
        (
            "Watch for one player who gathers hearts and has stopped dodging.",
            "Hold on to a stopper: a high card that can win a trick.",
            "Then take one heart on purpose. A few points cost less than 26.",
        ),
        StrategyExamplePosition(
            "4D 8D 3S 6S 3H 5H JH",
            "JH",
            "Walt has every point so far, and now leads the 10♥. The 5♥ would duck, but take it with the J♥.",
            played="2C AC 9C 5C KC 7C 3C 4C QC 8C 6C 6H AS QS 9S 5S KS 7H TS 4S AD 9D TD 3D TH 9H",
            opening_seat=1,
        ),
    ),
    "shoot": StrategySection(
        "Shoot it",
        (
            "Try for the moon only with a long suit headed by the ace and two more high cards, and most of the "
            "high hearts too.",
            "Pass your low cards, and then run the long suit from the top.",
        ),
        StrategyExamplePosition(
            "3C 2D 4S 7S 9S JS QS KS AS TH QH KH AH",
            "3C 2D 4S",
            "A♠ K♠ Q♠ J♠ 9♠ 7♠ 4♠ with A♥ K♥ Q♥ 10♥ is enough. Pass the three lowest.",
        ),
    ),
    "finish": StrategySection(
        "The finish",
        (
            "The match ends when anyone reaches the target, and then only the lowest total wins.",
            "So give the queen to someone whom she would put over it only if that leaves you lowest.",
        ),
        StrategyExamplePosition(
            "3C 7C 2S 4S 6S 8S QS 3H 5H 8H 9H KH",
            "7C",
            "Rosa, on 92, is taking this trick. The Q♠ would end the match with Walt on 40 and you on 61, so keep "
            "her, and throw something else.",
            played="2C AC QC TC 5D AD",
            opening_seat=1,
            totals=(61, 70, 40, 92),
        ),
        lambda rules: not rules.has_partners,
    ),
}


def add_strategy_section_select(overview: MessageContent, rules: Rules) -> MessageContent:
    """Return `overview` with a select menu of the sections that apply to `rules`."""
    choices = tuple(
        SelectChoice(SECTIONS[name].title, f"{PAGE_NAME}/{name}") for name in _list_strategy_sections(rules)
    )
    select = SelectMenu("Read more, with an example", CustomId(ComponentAction.RULES, argument="sections"), choices)
    return replace(overview, rows=(*build_action_rows([select] if choices else []), *overview.rows))


def build_strategy_section_page(name: str, rules: Rules) -> MessageContent:
    if name not in SECTIONS:
        raise UnknownButtonError
    section, names = SECTIONS[name], list(SECTIONS)
    later_names = [
        later_name for later_name in names[names.index(name) + 1 :] if later_name in _list_strategy_sections(rules)
    ]
    navigation_buttons = [
        Button("‹ Playing well", CustomId(ComponentAction.RULES, argument=PAGE_NAME)),
        _build_next_section_button(later_names[0]) if later_names else None,
    ]
    return MessageContent(
        join_lines(f"### {section.title}", section.format_text(rules)),
        build_action_rows(navigation_buttons),
        section.example.image,
    )


def _list_strategy_sections(rules: Rules) -> list[str]:
    """Return the names of the sections that apply to `rules`.

    None applies to a two-deck game, because every example has one deck.
    """
    return [name for name, section in SECTIONS.items() if rules.deck_count == 1 and section.applies_to(rules)]


def _build_next_section_button(name: str) -> Button:
    return Button(f"{SECTIONS[name].title} ›", CustomId(ComponentAction.RULES, argument=f"{PAGE_NAME}/{name}"))
