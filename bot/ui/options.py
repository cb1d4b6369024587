"""Option definitions: the single source for slash command options, validation and settings screens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.ui.custom_ids import UnknownButtonError
from data.people import ImagePreference, IntermissionTheme
from hearts.options import Level, PlaySpeed
from hearts.rules import MAX_SEATS, MIN_SEATS, Game, HeartLeads, Moon, Passing


@dataclass(frozen=True, slots=True)
class CommandParameter:
    """An option of a slash command."""

    name: str
    description: str
    value_type: type
    choices: Sequence[tuple[str, Any]] = ()  # (label, value) pairs.
    required: bool = False


@dataclass(frozen=True, slots=True)
class TableOptionSpec:
    name: str  # The name of both its dataclass field and its slash command option.
    title: str
    description: str
    labels: Mapping[Any, str]  # Maps each allowed value to its label.
    notes: Mapping[Any, str] = field(default_factory=dict)  # Extra help for values whose label is insufficient.

    @property
    def parameter(self) -> CommandParameter:
        value_type = next(
            value_type for value_type in (bool, int, str) if isinstance(next(iter(self.labels)), value_type)
        )
        choices = [(label, value_type(value)) for value, label in self.labels.items()] if value_type is not bool else []
        return CommandParameter(self.name, self.description, value_type, choices)

    def format_key(self, value: object) -> str:
        """Return the text that represents `value` in a custom id."""
        if value is None:
            return "auto"
        return ("on" if value else "off") if isinstance(value, bool) else str(value).lower()

    def parse_value(self, raw_value: object) -> Any:
        """Return the allowed value that matches `raw_value`, or raise `UnknownButtonError`."""
        for value in self.labels:
            if self.format_key(value) == self.format_key(raw_value):
                return value
        raise UnknownButtonError


def get_table_option_spec(options: Sequence[TableOptionSpec], name: str) -> TableOptionSpec:
    for option in options:
        if option.name == name:
            return option
    raise UnknownButtonError


def _build_enum_labels(enum_type: type[Level | PlaySpeed | Game | IntermissionTheme]) -> dict[Any, str]:
    return {value: value.title() for value in enum_type}


_TOGGLE_LABELS = {True: "On", False: "Off"}
SPEED_OPTION = TableOptionSpec(
    "speed", "Speed", "Stately shows every card, Brisk holds each trick, Off never waits", _build_enum_labels(PlaySpeed)
)
RATED_OPTION = TableOptionSpec(
    "rated", "Ratings", "Whether a full Classic match between people is rated", _TOGGLE_LABELS
)
NEWCOMER_HELP_OPTION = TableOptionSpec(
    "newcomer_help",
    "Newcomer's help",
    "Hints, extra time, and a warning if a card would beat the queen",
    _TOGGLE_LABELS,
)
TARGET_OPTION = TableOptionSpec(
    "target",
    "Match length",
    "The total that ends a Classic match; other games scale it",
    {target: str(target) for target in (100, 50, 75, 150, 200)},
)
MOON_OPTION = TableOptionSpec(
    "moon",
    "Moon",
    "Add to the others, subtract from the shooter, or add unless that loses the shooter the match",
    {Moon.ADD: "Add", Moon.SUBTRACT: "Subtract", Moon.BEST: "Suit the shooter"},
)

HOUSE_OPTIONS = (
    TableOptionSpec(
        "queen_breaks",
        "The queen breaks hearts",
        "Once the queen of spades is played, hearts may be led",
        _TOGGLE_LABELS,
    ),
    TableOptionSpec(
        "heart_leads",
        "Leading hearts",
        "Once they are broken; sooner, if the queen is your only other card; or after the first trick",
        {HeartLeads.BROKEN: "Once broken", HeartLeads.WITH_QUEEN: "In place of the queen", HeartLeads.ANY: "Any time"},
    ),
    TableOptionSpec(
        "first_trick_points",
        "Points on the first trick",
        "Whoever can't follow suit may throw anything",
        _TOGGLE_LABELS,
    ),
    TableOptionSpec(
        "passing",
        "The pass",
        "Go round the usual cycle, leave out its hold hand, or never pass",
        {Passing.CYCLE: "Usual cycle", Passing.NO_HOLD: "No hold hand", Passing.NONE: "No pass"},
    ),
    MOON_OPTION,
    TARGET_OPTION,
)

TABLE_OPTIONS = (
    TableOptionSpec("level", "Level", "How well the computers play", _build_enum_labels(Level)),
    TARGET_OPTION,
    TableOptionSpec("hands", "Hands", "Stop after this many hands", {1: "1", 4: "4", 8: "8", 0: "No limit"}),
    MOON_OPTION,
    TableOptionSpec("jack", "Omnibus", "Omnibus: the jack of diamonds takes 10 off your score", _TOGGLE_LABELS),
    SPEED_OPTION,
    TableOptionSpec(
        "clock", "Clock", "Time for a turn, with several people", {0: "Off", 30: "30 s", 60: "1 min", 120: "2 min"}
    ),
    TableOptionSpec("aids", "Aids", "Allow Hint and Undo", {**_TOGGLE_LABELS, None: "Only alone"}),
    TableOptionSpec(
        "game",
        "Game",
        "Spot: a heart costs its rank. Partnership: two against two. Cancellation: 6 to 10, with two decks",
        _build_enum_labels(Game),
    ),
    TableOptionSpec(
        "players",
        "Players",
        "Seats at the table. Seven or more play Cancellation",
        {**{seat_count: str(seat_count) for seat_count in range(MIN_SEATS, MAX_SEATS + 1)}, 0: "4 or more"},
    ),
    RATED_OPTION,
)

PLACEMENT_PARAMETERS = (
    CommandParameter("private", "Play alone, and post nothing in the channel", bool),
    CommandParameter("thread", "Play in a thread of its own", bool),
)

IMAGES_OPTION = TableOptionSpec(
    "pictures",
    "Pictures",
    "Fewer or none, to save data or for a screen reader",
    {ImagePreference.ALL: "All", ImagePreference.FEWER: "Fewer", ImagePreference.NONE: "Text only"},
    {
        ImagePreference.ALL: "a picture at every move",
        ImagePreference.FEWER: "on your turn, and at a hand's end",
        ImagePreference.NONE: "the whole game in words",
    },
)
PERSONAL_OPTIONS = (
    IMAGES_OPTION,
    TableOptionSpec(
        "tap_twice", "Tap twice to play", "The first tap raises a card, and the second plays it", _TOGGLE_LABELS
    ),
    NEWCOMER_HELP_OPTION,
    TableOptionSpec(
        "only_card", "Play my only card", "When only one card is legal, it is played for you", _TOGGLE_LABELS
    ),
    TableOptionSpec(
        "large_cards", "Card size", "How large the cards in your hand are drawn", {False: "Normal", True: "Large"}
    ),
    TableOptionSpec(
        "four_colours", "Four-colour suits", "Green clubs and blue diamonds, on buttons too", _TOGGLE_LABELS
    ),
    TableOptionSpec(
        "suit_order",
        "Suit order",
        "From left to right",
        {
            "CDSH": "Clubs, diamonds, spades, hearts",
            "CDHS": "Clubs, diamonds, hearts, spades",
            "SHCD": "Spades, hearts, clubs, diamonds",
            "HSDC": "Hearts, spades, diamonds, clubs",
        },
    ),
    TableOptionSpec("high_first", "Rank order", "Within each suit", {False: "Low to high", True: "High to low"}),
    SPEED_OPTION,
    TableOptionSpec("plain_courts", "Court cards", "Portraits or plain faces", {False: "The Company", True: "Classic"}),
    TableOptionSpec(
        "intermission",
        "Intermission",
        "What covers your hand when someone walks by",
        _build_enum_labels(IntermissionTheme)
        | {IntermissionTheme.PLAN: "Project plan", IntermissionTheme.EDITOR: "Code editor"},
    ),
)
