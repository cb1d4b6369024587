"""The context from which tournament screens are built, and the actions of their buttons."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from bot.ui.content import Button, ButtonStyle
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import escape_name, sanitize_display_name
from data.people import Person, UserPreferences
from data.tournaments.history import ChallengeTally
from hearts.record import PersonId
from hearts.tournament.standings import TournamentStanding, compute_tournament_standings
from hearts.tournament.state import Tournament
from hearts.tournament.visibility import get_visible_deal_indexes
from render.scenes import PlayerBadge


class TournamentAction(StrEnum):
    """An action or page of a tournament button. The values are part of button ids."""

    ENTER = "enter"
    PLAY = "play"
    START = "start"
    CHALLENGE = "challenge"
    REMATCH = "rematch"
    MENU = "menu"
    WITHDRAW = "withdraw"
    REMOVE = "remove"
    CANCEL = "cancel"
    CLOSE = "close"
    # The remaining members open pages.
    ENTRY = "entry"
    RULES = "rules"
    STANDINGS = "standings"
    BREAKDOWN = "figure"
    DEAL = "deal"
    COMPARE = "compare"


@dataclass(frozen=True, repr=False)
class TournamentContext:
    """Input to tournament screens, which must read scores only from `standings` or for `visible_deals`."""

    tournament: Tournament
    viewing_person: Person | None  # None for a public channel message.
    people: Mapping[PersonId, Person]
    badges: Mapping[PersonId, PlayerBadge]  # With disambiguated names.
    now: float
    tally: ChallengeTally | None = None  # For a challenge, from the host's perspective.
    match_id: int = 0  # The table whose panel shows the screen, or 0.
    is_rematch_restricted: bool = False  # Only moderators hold tournaments, and the viewer is not one.

    @property
    def viewer_id(self) -> PersonId | None:
        return self.viewing_person.id if self.viewing_person else None

    @property
    def preferences(self) -> UserPreferences:
        return self.viewing_person.preferences if self.viewing_person else UserPreferences()

    @cached_property
    def visible_deals(self) -> tuple[int, ...]:
        return get_visible_deal_indexes(self.tournament, self.viewer_id)

    @cached_property
    def standings(self) -> tuple[TournamentStanding, ...]:
        return compute_tournament_standings(self.tournament, self.viewer_id)

    @cached_property
    def ranked_count(self) -> int:
        return sum(row.place is not None for row in self.standings)

    def find_standing(self, person_id: PersonId | None) -> TournamentStanding | None:
        return next((row for row in self.standings if row.person == person_id), None)

    def format_name(self, person_id: PersonId, viewer_label: str = "You") -> str:
        return (
            viewer_label if viewer_label and person_id == self.viewer_id else escape_name(self.badges[person_id].name)
        )

    def format_plain_name(self, person_id: PersonId) -> str:
        return "You" if person_id == self.viewer_id else sanitize_display_name(self.badges[person_id].name)

    def build_custom_id(self, action: TournamentAction, *arguments: object) -> CustomId:
        return CustomId(
            ComponentAction.TOURNAMENT, self.match_id, 0, "/".join(map(str, (self.tournament.id, action, *arguments)))
        )

    def build_button(
        self,
        label: str,
        action: TournamentAction,
        *arguments: object,
        style: ButtonStyle = ButtonStyle.SECONDARY,
        enabled: bool = True,
    ) -> Button:
        return Button(label, self.build_custom_id(action, *arguments), style, enabled)
