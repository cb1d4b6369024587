"""Table creation and lobby events, up to the first deal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hearts.errors import Refusal
from hearts.hand import Deal
from hearts.options import MAX_SINGLE_DECK_PLAYERS, TableOptions
from hearts.record import PersonId
from hearts.rules import MAX_SEATS, Direction, Game, Seat
from hearts.table.dealer import Dealer
from hearts.table.errors import JoinDeniedError, SelfRemovalError, TableClosedError, TableFullError
from hearts.table.mode import TableMode
from hearts.table.play import start_hand
from hearts.table.state import COMPUTER_NAMES, ChannelRef, SeatState, Table, TableJoinRecord, TablePhase

RECALL_THRESHOLD_SECONDS = 120  # Anyone who joined longer ago than this is reminded at the deal.


def create_lobby_table(channel_ref: ChannelRef, options: TableOptions, host: PersonId, now: float) -> Table:
    options.build_rules()
    return Table(
        channel_ref=channel_ref,
        options=options,
        host=host,
        opened_at=now,
        last_activity_at=now,
        joined=(TableJoinRecord(host, now),),
    )


def configure_rematch(lobby: Table, previous_table: Table) -> Table:
    """Return `lobby` with the partners, lock and removals of `previous_table`."""
    invited = frozenset(previous_table.people) if previous_table.locked else frozenset()
    return replace(
        lobby,
        previous_partners=previous_table.partners,
        locked=previous_table.locked,
        invited=invited,
        removed=previous_table.removed,
    )


def create_preset_hand_table(lobby: Table, mode: TableMode, deal: Deal, direction: Direction, seat: Seat) -> Table:
    """Return a private table for one hand of `deal`, with its host at `seat`, or only watching in a face-up `mode`."""
    table = replace(
        lobby, mode=mode, channel_ref=replace(lobby.channel_ref, public=False), aids=mode.capabilities.allows_aids
    )
    table = replace(
        table, options=replace(table.options, hands=1, players=len(deal), level=table.options.effective_level)
    )
    occupants = [
        table.host if other == seat and not mode.capabilities.is_face_up else None for other in range(len(deal))
    ]
    return start_hand(replace(table, seat_states=_build_seat_states(occupants, seat)), table.opened_at, deal, direction)


def create_preseated_match_table(
    lobby: Table, mode: TableMode, occupants: Sequence[PersonId | None], deal: Deal
) -> Table:
    """Return a private table with `occupants` seated, and `deal` as its first hand."""
    joined = tuple(TableJoinRecord(person, lobby.opened_at) for person in occupants if person is not None)
    seat_states = _build_seat_states(list(occupants), occupants.index(lobby.host))
    table = replace(
        lobby, mode=mode, channel_ref=replace(lobby.channel_ref, public=False), joined=joined, seat_states=seat_states
    )
    return start_hand(table, table.opened_at, deal, table.rules.get_pass_direction(0))


def join_table(table: Table, now: float, person: PersonId) -> Table:
    _require_lobby_phase(table)
    if person in table.people:
        return table
    require_join_permission(table, person)
    if len(table.joined) < table.options.capacity:
        return replace(table, joined=(*table.joined, TableJoinRecord(person, now)))
    if person in table.seat_requests:
        return table
    # Beyond six, people queue until the host switches to Cancellation, which has more seats.
    could_grow = table.options.capacity == MAX_SINGLE_DECK_PLAYERS and table.options.game != Game.CANCELLATION
    if not could_grow or len(table.joined) + len(table.seat_requests) >= MAX_SEATS:
        raise TableFullError(f"This table is full: it has {table.options.capacity} seats.")
    return replace(table, seat_requests=(*table.seat_requests, person))


def switch_to_cancellation_game(table: Table, now: float, person: PersonId) -> Table:
    """Change the game to Cancellation, which has more seats, and reset any option that it does not support."""
    _require_lobby_phase(table)
    table.require_host(person, "change the game")
    return replace(table, options=table.options.apply_overrides({"game": Game.CANCELLATION, "players": 0}))


def admit_waiting_people(table: Table, now: float) -> Table:
    """Return the lobby with people moved from `seat_requests` into any seats that have become free."""
    free_seat_count = max(table.options.capacity - len(table.joined), 0)
    new_joins = tuple(TableJoinRecord(person, now) for person in table.seat_requests[:free_seat_count])
    return (
        replace(table, joined=(*table.joined, *new_joins), seat_requests=table.seat_requests[free_seat_count:])
        if new_joins
        else table
    )


def require_join_permission(table: Table, person: PersonId) -> None:
    if not table.channel_ref.public:
        raise JoinDeniedError("This is a private game.")
    if person in table.removed:
        raise JoinDeniedError("The host has taken you off this table.")
    if table.locked and person not in table.invited:
        raise JoinDeniedError("The host has locked this table.")


def update_table_options(table: Table, now: float, person: PersonId, changes: dict[str, Any]) -> Table:
    _require_lobby_phase(table)
    table.require_host(person, "change the options")
    needs_two_decks = changes.get("players", 0) > MAX_SINGLE_DECK_PLAYERS
    options = table.options.apply_overrides(changes) if needs_two_decks else replace(table.options, **changes)
    options.build_rules(len(table.joined))
    return replace(table, options=options)


def invite_people_to_table(table: Table, now: float, person: PersonId, guests: frozenset[PersonId]) -> Table:
    _require_lobby_phase(table)
    table.require_host(person, "invite people")
    return replace(table, invited=table.invited | (guests - set(table.people)), removed=table.removed - guests)


def remove_person_from_table(table: Table, now: float, person: PersonId, removed_person: PersonId) -> Table:
    _require_lobby_phase(table)
    table.require_host(person, "remove a player")
    if removed_person == person:
        raise SelfRemovalError("You can't remove yourself.")
    joined = tuple(other for other in table.joined if other.person != removed_person)
    return replace(table, joined=joined, removed=table.removed | {removed_person})


def set_table_locked(table: Table, now: float, person: PersonId, locked: bool) -> Table:
    table.require_host(person, "lock or unlock the table")
    return replace(table, locked=locked)


def call_for_players(table: Table, now: float, person: PersonId) -> Table:
    """Raise `Refusal` unless the table could accept people who answer a call. The table is returned unchanged."""
    _require_lobby_phase(table)
    table.require_host(person, "call for players")
    if table.locked or not table.channel_ref.public:
        raise Refusal(f"Nobody could answer a call, since this table is {'locked' if table.locked else 'private'}.")
    if table.is_full:
        raise Refusal("This table is full.")
    return table


def set_auto_deal_when_full(table: Table, now: float, person: PersonId, is_enabled: bool) -> Table:
    _require_lobby_phase(table)
    table.require_host(person, "have the table deal itself")
    return replace(table, deals_when_full=is_enabled)


def choose_partners(table: Table, now: float, person: PersonId, partners: tuple[PersonId, ...]) -> Table:
    _require_lobby_phase(table)
    if not {person, *partners} <= set(table.people):
        raise Refusal("Both partners must have joined the table.")
    if table.partners and person not in table.partners:
        if (
            partners
            and not set(partners) & set(table.partners)
            and len({*partners, *table.partners}) == len(table.joined)
        ):
            return table  # They chose the opposing pair, which they already are.
        if person != table.host:
            raise Refusal("Partners have been chosen. Only those partners, or the host, can change that.")
    unpaired = tuple(other for other in table.partners if other != person and other not in partners)
    return replace(table, partners=partners, previous_partners=(), unpaired_people=unpaired)


def normalize_partners(table: Table) -> Table:
    """Restore a rematch's partners once they have joined, and clear a partnership that is no longer valid."""
    if table.previous_partners and _is_valid_partnership(table, table.previous_partners):
        return replace(table, partners=table.previous_partners, previous_partners=())
    if table.partners and not _is_valid_partnership(table, table.partners):
        return replace(table, partners=(), unpaired_people=table.partners)
    return table


def _is_valid_partnership(table: Table, partners: tuple[PersonId, ...]) -> bool:
    """Return whether all `partners` have joined, and everyone else fits on the opposing side."""
    return table.rules.has_partners and set(partners) <= set(table.people) and len(table.joined) - len(partners) <= 2


def start_match(table: Table, now: float, person: PersonId, dealer: Dealer) -> Table:
    if table.is_in_progress and person in table.people:  # A duplicate request.
        return table
    _require_lobby_phase(table)
    table.require_host(person, "deal")
    rules, options, person_count = table.rules, table.options, len(table.joined)
    occupants = dealer.assign_seats(table)
    table = replace(
        table.clear_newcomer_prompts(person),  # The host saw the prompt beside the Deal button, and ignored it.
        mode=TableMode.RATED if table.will_be_rated else TableMode.CASUAL,
        options=replace(options, level=options.effective_level),
        seat_requests=(),
        aids=options.allows_aids(person_count),
        seat_states=_build_seat_states(occupants, occupants.index(person)),
    )
    table = start_hand(table, now, dealer.deal_cards(table), rules.get_pass_direction(0))
    for join_record in table.joined:
        if join_record.person != person and now - join_record.joined_at > RECALL_THRESHOLD_SECONDS:
            table = table.update_seat(occupants.index(join_record.person), waiting_since=now, reminded=True)
    return table


def auto_start_match(table: Table, now: float, dealer: Dealer) -> Table:
    """Start the match without a tap from the host, who is therefore reminded too."""
    table = start_match(table, now, table.host, dealer)
    return table.update_seat(table.require_seat(table.host), waiting_since=now, reminded=True)


def _build_seat_states(occupants: list[PersonId | None], reference_seat: Seat) -> tuple[SeatState, ...]:
    """Return the initial seat states.

    Computers are named clockwise from `reference_seat`, so a solo player has Maya on the left.
    """
    clockwise = [(reference_seat + offset) % len(occupants) for offset in range(1, len(occupants) + 1)]
    names = dict(zip((seat for seat in clockwise if occupants[seat] is None), COMPUTER_NAMES, strict=False))
    return tuple(SeatState(person, names.get(seat, "")) for seat, person in enumerate(occupants))


def _require_lobby_phase(table: Table) -> None:
    if table.phase != TablePhase.LOBBY:
        raise TableClosedError("This table has closed.") if table.over else Refusal("The match has begun.")
