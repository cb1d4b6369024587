"""Assign entrants to tables and seats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, permutations, product
from random import Random

from hearts.record import PersonId
from hearts.tournament.state import SEATS_PER_TABLE, Seating

type Group = list[PersonId]
MeetingCounts = Counter[tuple[PersonId, PersonId]]
MAX_ATTEMPTS = 20


def compute_players_per_table(person_count: int) -> list[int]:
    """Return the sizes that spread `person_count` people evenly over the fewest tables, largest first."""
    table_count = -(-person_count // SEATS_PER_TABLE)
    return [person_count // table_count + (index < person_count % table_count) for index in range(table_count)]


def build_seatings_in_order(people: Sequence[PersonId], rng: Random) -> list[Seating]:
    """Return seatings that fill the tables in the order of `people`, with random seats at each table."""
    return _assign_seats(_split_into_groups(people), rng)


def build_seatings_avoiding_repeats(
    people: Sequence[PersonId], previous_seatings: Iterable[Seating], rng: Random
) -> list[Seating]:
    """Return seatings that minimize repeat meetings between people who shared a table in `previous_seatings`."""
    meeting_counts: MeetingCounts = Counter(
        pair
        for table in previous_seatings
        for pair in permutations([person for person in table if person is not None], 2)
    )
    best_groups: list[Group] = []
    for _ in range(MAX_ATTEMPTS):
        groups = _split_into_groups(rng.sample(people, len(people)))
        while _apply_improving_seat_swaps(groups, meeting_counts):
            pass
        if not best_groups or _count_repeat_opponents(groups, meeting_counts) < _count_repeat_opponents(
            best_groups, meeting_counts
        ):
            best_groups = groups
        if not _count_repeat_opponents(best_groups, meeting_counts):
            break
    return _assign_seats(best_groups, rng)


def _split_into_groups(people: Sequence[PersonId]) -> list[Group]:
    sizes = compute_players_per_table(len(people))
    return [list(people[end - size : end]) for size, end in zip(sizes, accumulate(sizes), strict=True)]


def _assign_seats(groups: list[Group], rng: Random) -> list[Seating]:
    """Seat each group.

    All tables fill their seats in the same order, so that people are compared with people where possible.
    """
    seat_order = rng.sample(range(SEATS_PER_TABLE), SEATS_PER_TABLE)
    tables = (dict(zip(seat_order, rng.sample(group, len(group)), strict=False)) for group in groups)
    return [tuple(table.get(seat) for seat in range(SEATS_PER_TABLE)) for table in tables]


def _count_repeat_opponents(groups: Iterable[Group], meeting_counts: MeetingCounts) -> int:
    return sum(meeting_counts[pair] for group in groups for pair in combinations(group, 2))


def _apply_improving_seat_swaps(groups: list[Group], meeting_counts: MeetingCounts) -> bool:
    """Make, in place, each swap of two people that reduces repeat meetings. Return whether any swap was made."""
    improved = False
    for first_group, second_group in combinations(groups, 2):
        cost = _count_repeat_opponents((first_group, second_group), meeting_counts)
        for first_index, second_index in product(range(len(first_group)), range(len(second_group))):
            if not cost:
                break
            first_group[first_index], second_group[second_index] = second_group[second_index], first_group[first_index]
            if (new_cost := _count_repeat_opponents((first_group, second_group), meeting_counts)) < cost:
                cost, improved = new_cost, True
            else:
                first_group[first_index], second_group[second_index] = (
                    second_group[second_index],
                    first_group[first_index],
                )
    return improved
