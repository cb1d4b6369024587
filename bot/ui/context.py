"""The inputs for building a screen. They include one viewer's `TableView`, never the full `Table`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.ui.content import Button, ButtonStyle
from bot.ui.custom_ids import MOVE_ACTIONS, ComponentAction, CustomId
from bot.ui.formatting import escape_name, join_with_and, sanitize_display_name
from bot.ui.location import Screen, ScreenLocation
from bot.ui.names import disambiguate_names, format_display_name
from data.people import ImagePreference, Person, UserPreferences
from hearts.cards import Card, Cards
from hearts.ratings import RatingChange
from hearts.record import PersonId
from hearts.rules import Seat
from hearts.table.state import COMPUTER_NAMES, TablePhase
from hearts.table.view import TableView
from render.scenes import CardStyle, PlayerBadge


@dataclass(frozen=True, repr=False)
class ScreenContext:
    table: TableView
    people: Mapping[PersonId, Person]
    raw_badges: tuple[PlayerBadge, ...]  # Not disambiguated. Screens use `badges`.
    seat: Seat | None  # The seat that screens label "You".
    now: float
    missing_permissions: tuple[str, ...] = ()  # Those that the public table message requires.
    is_post_refused: bool = False
    is_outside_thread: bool = False  # The table is in a private thread that the bot is not a member of.
    invite_link: str = ""  # Set if the bot is not in the public table's server.
    is_sound_on: bool = False
    is_voice_installed: bool = False
    rating_changes: Mapping[PersonId, RatingChange] = field(default_factory=dict)  # Set after a rated match ends.
    avatars: Mapping[PersonId, bytes | None] = field(default_factory=dict)  # Set in a lobby, before seats are assigned.
    past_occupants: tuple[PersonId | None, ...] = ()  # The person in each seat, when describing an earlier hand.
    image_limit: ImagePreference = ImagePreference.ALL  # The most that the current load allows.
    has_audience: bool = True  # Whether anyone is known to be watching the public table message.

    @property
    def preferences(self) -> UserPreferences:
        return UserPreferences() if self.table.viewer is None else self.people[self.table.viewer].preferences

    @property
    def effective_image_preference(self) -> ImagePreference:
        return min(self.preferences.pictures, self.image_limit)

    @property
    def is_text_only(self) -> bool:
        """Whether this frame has no image.

        With the `FEWER` preference, a hand in progress has an image only on the viewer's turn.
        """
        if self.effective_image_preference != ImagePreference.FEWER:
            return self.effective_image_preference == ImagePreference.NONE
        table, viewer_seat_state = self.table, self.table.seat_state
        return (table.phase == TablePhase.PLAYING or table.is_showing_last_trick) and (
            viewer_seat_state is None or viewer_seat_state.waiting_since is None
        )

    @property
    def card_style(self) -> CardStyle:
        return build_card_style(self.preferences)

    @property
    def decision(self) -> int:
        seat_state = self.table.seat_state
        return seat_state.decision if seat_state else 0

    @property
    def is_host(self) -> bool:
        return self.table.viewer == self.table.acting_host

    @property
    def is_at_table(self) -> bool:
        return self.table.viewer in self.table.people

    @property
    def is_sealed(self) -> bool:
        return self.now < self.table.sealed_until

    @cached_property
    def badges(self) -> tuple[PlayerBadge, ...]:
        people, computers = self._disambiguated_badges
        return tuple(
            computers[seat]
            if person is None
            else replace(people[person], avatar=badge.avatar, is_covered=badge.is_covered)
            for seat, (person, badge) in enumerate(zip(self._occupants, self.raw_badges, strict=True))
        )

    @property
    def lobby_badges(self) -> tuple[PlayerBadge, ...]:
        """The badges of the people in the lobby, in join order, followed at a private table by the computers'."""
        people, computers = self._disambiguated_badges
        person_badges = (replace(people[person], avatar=self.avatars.get(person)) for person in self.table.people)
        return (*person_badges, *(() if self.table.channel_ref.public else computers.values()))

    def as_text_only(self) -> ScreenContext:
        return replace(self, image_limit=ImagePreference.NONE)

    def as_of_hand_start(self, hand_index: int) -> ScreenContext:
        """Return a context for describing hand `hand_index`, with the seats' occupants as of its deal."""
        return self._replace_occupants(self.table.dealt_to[hand_index])

    def as_of_hand_end(self, hand_index: int) -> ScreenContext:
        """Return a context for scoring hand `hand_index`, with the seats' occupants as of its end.

        A score stays under the name of the person who finished the hand, even if they have since left.
        """
        return self if self.past_occupants else self._replace_occupants(self.table.finished_by[hand_index])

    def format_seat_name(self, seat: Seat, viewer_label: str = "You") -> str:
        return viewer_label if seat == self.seat else escape_name(self.badges[seat].name)

    def format_seat_names(self, seats: Iterable[Seat], viewer_label: str = "you") -> str:
        return join_with_and(
            self.format_seat_name(seat, viewer_label) for seat in sorted(seats, key=lambda seat: seat != self.seat)
        )

    def format_plain_seat_name(self, seat: Seat) -> str:
        return "You" if seat == self.seat else sanitize_display_name(self.badges[seat].name)

    def format_person_name(self, person: PersonId) -> str:
        return escape_name(self._get_display_name(person))

    def format_plain_person_name(self, person: PersonId) -> str:
        return sanitize_display_name(self._get_display_name(person))

    def build_custom_id(self, action: ComponentAction, argument: object = "") -> CustomId:
        return CustomId(action, self.table.id, self.decision if action in MOVE_ACTIONS else 0, str(argument))

    def build_button(
        self,
        label: str,
        action: ComponentAction,
        argument: object = "",
        style: ButtonStyle = ButtonStyle.SECONDARY,
        enabled: bool = True,
    ) -> Button:
        return Button(label, self.build_custom_id(action, argument), style, enabled)

    def build_screen_button(
        self, label: str, screen: Screen, detail: object = "", style: ButtonStyle = ButtonStyle.SECONDARY
    ) -> Button:
        """Return a button that navigates the panel to `screen` of this table."""
        return self.build_button(label, ComponentAction.PAGE, ScreenLocation(screen, str(detail)).argument, style)

    def _get_display_name(self, person: PersonId) -> str:
        people = self._disambiguated_badges[0]
        return people[person].name if person in people else format_display_name(self.people[person])

    @property
    def _occupants(self) -> tuple[PersonId | None, ...]:
        return self.past_occupants or tuple(seat_state.person for seat_state in self.table.seat_states)

    @cached_property
    def _disambiguated_badges(self) -> tuple[dict[PersonId, PlayerBadge], dict[Seat, PlayerBadge]]:
        """Disambiguated badges of everyone whom the screens may name: people by id, and computers by seat.

        Spectators are excluded, so that they never affect a player's name.
        """
        table = self.table
        involved_ids = {table.host, *table.participants, *table.left}
        involved_ids |= {person for person in self._occupants if person is not None}
        people = {
            person: PlayerBadge(self.people[person].name, self.people[person].username)
            for person in sorted(involved_ids)
        }
        computers = {seat: badge for seat, badge in enumerate(self.raw_badges) if badge.is_computer}
        if not table.seat_states:
            computer_names = COMPUTER_NAMES[: table.rules.players - len(table.people)]
            computers = {seat: PlayerBadge(name, is_computer=True) for seat, name in enumerate(computer_names)}
        badges = disambiguate_names([*people.values(), *computers.values()])
        return dict(zip(people, badges, strict=False)), dict(zip(computers, badges[len(people) :], strict=True))

    def _replace_occupants(self, occupants: tuple[PersonId | None, ...]) -> ScreenContext:
        """Return a context with `occupants` in the seats, where None is a computer.

        A computer that has since lost its seat gets the first name that no other computer had in that hand.
        """
        seat_states = self.table.seat_states
        used_names = {
            seat_state.computer_name
            for seat_state, person in zip(seat_states, occupants, strict=True)
            if person is None
        }
        unused_names = (name for name in COMPUTER_NAMES if name not in used_names)

        def build_badge(seat: Seat, person: PersonId | None) -> PlayerBadge:
            if person == self._occupants[seat]:
                return self.raw_badges[seat]
            if person is None:
                return PlayerBadge(seat_states[seat].computer_name or next(unused_names), is_computer=True)
            return PlayerBadge(self.people[person].name, self.people[person].username)

        viewer = self.table.viewer
        viewer_seat = occupants.index(viewer) if viewer is not None and viewer in occupants else None
        badges = tuple(build_badge(seat, person) for seat, person in enumerate(occupants))
        return replace(self, raw_badges=badges, seat=viewer_seat, past_occupants=occupants)


def build_card_style(preferences: UserPreferences) -> CardStyle:
    return CardStyle(preferences.large_cards, preferences.four_colours, preferences.plain_courts)


def sort_cards_for_display(cards: Iterable[Card], preferences: UserPreferences) -> Cards:
    rank_sign = -1 if preferences.high_first else 1
    return tuple(
        sorted(cards, key=lambda card: (preferences.suit_order.index(card.suit.letter), card.rank * rank_sign))
    )
