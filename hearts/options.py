"""Table options that a host selects before the deal."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from functools import lru_cache
from itertools import combinations
from typing import Any

from hearts.errors import Refusal
from hearts.rules import Game, HeartLeads, Moon, Passing, Rules

DEFAULT_PLAYER_COUNT, MAX_SINGLE_DECK_PLAYERS = 4, 6
_RESET_ORDER = "passing", "jack", "players", "game"  # Options that a conflicting change resets, in order of preference.


class Level(StrEnum):
    EASY = "easy"
    STANDARD = "standard"
    EXPERT = "expert"

    def supports_game(self, game: Game) -> bool:
        return self != Level.EXPERT or game != Game.CANCELLATION


class PlaySpeed(StrEnum):
    STATELY = "stately"
    BRISK = "brisk"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class HouseRules:
    """The options that a server can override. The defaults are Classic's. Stored as JSON."""

    queen_breaks: bool = False
    heart_leads: HeartLeads = HeartLeads.BROKEN
    first_trick_points: bool = False
    passing: Passing = Passing.CYCLE
    moon: Moon = Moon.ADD
    target: int = 100  # In a server's rules, 0 lets each host choose.


@dataclass(frozen=True, slots=True)
class TableOptions:
    level: Level = Level.STANDARD
    game: Game = Game.CLASSIC
    players: int = 0  # 0 means the game's default count, which grows if more people join.
    target: int = 100  # In Classic points. Other games scale it.
    hands: int = 0  # 0 means play until the target is reached.
    moon: Moon = Moon.ADD
    jack: bool = False
    speed: PlaySpeed = PlaySpeed.BRISK
    clock: int = 60  # Seconds per turn when several people play. 0 disables the clock.
    aids: bool | None = None  # None enables aids only for a solo player.
    rated: bool = True
    queen_breaks: bool = False
    heart_leads: HeartLeads = HeartLeads.BROKEN
    first_trick_points: bool = False
    passing: Passing = Passing.CYCLE

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(**{field.name: getattr(self, field.name) for field in fields(HouseRules)})

    def apply_house_rules(self, house_rules: HouseRules | None) -> TableOptions:
        """Return these options overridden by `house_rules`, or unchanged if `house_rules` is None."""
        if house_rules is None:
            return self
        return replace(self, **asdict(replace(house_rules, target=house_rules.target or self.target)))

    def apply_overrides(self, overrides: Mapping[str, Any]) -> TableOptions:
        """Apply `overrides`, resetting the fewest other options to their defaults to keep the rules valid."""
        if overrides.get("players", 0) > MAX_SINGLE_DECK_PLAYERS:
            overrides = {"game": Game.CANCELLATION, **overrides}
        resettable = [name for name in _RESET_ORDER if name not in overrides]
        *partial_resets, full_reset = (
            names for size in range(len(resettable) + 1) for names in combinations(resettable, size)
        )

        def reset_options(names: tuple[str, ...]) -> TableOptions:
            options = replace(self, **{name: getattr(TableOptions(), name) for name in names}, **overrides)
            options.build_rules()
            return options

        for names in partial_resets:
            with suppress(Refusal):
                return reset_options(names)
        return reset_options(full_reset)

    @property
    def effective_level(self) -> Level:
        """`level`, or Standard if `level` does not support this game."""
        return self.level if self.level.supports_game(self.game) else Level.STANDARD

    @property
    def capacity(self) -> int:
        return self.players or self.game.player_counts[-1]

    @lru_cache(1024)  # noqa: B019  # Every read of `table.rules` calls this.
    def build_rules(self, person_count: int = 1) -> Rules:
        """Return the rules for `person_count` people. Raise `Refusal` if the options are incompatible."""
        if self.players and person_count > self.players:
            raise Refusal(f"{person_count} people have joined, so the table can't have {self.players} seats.")
        players = self.players or max(DEFAULT_PLAYER_COUNT, self.game.player_counts[0], person_count)
        target = self.game.default_target * self.target // Game.CLASSIC.default_target
        house_rules = asdict(replace(self.house_rules, target=target))
        return Rules(game=self.game, players=players, jack=self.jack, hands=self.hands, **house_rules)

    def allows_aids(self, person_count: int) -> bool:
        return person_count == 1 if self.aids is None else self.aids

    def is_rating_eligible(self, person_count: int) -> bool:
        is_full_classic = (
            self.game == Game.CLASSIC
            and self.build_rules(person_count).players == DEFAULT_PLAYER_COUNT
            and not self.hands
        )
        return is_full_classic and person_count > 1 and not self.allows_aids(person_count)
