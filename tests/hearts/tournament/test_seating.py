from itertools import combinations
from random import Random

import pytest

from hearts.tournament import seating


def get_tablemate_pairs(tables):
    return {pair for table in tables for pair in combinations(sorted(filter(None, table)), 2)}


@pytest.mark.parametrize(
    ("person_count", "sizes"), [(2, [2]), (5, [3, 2]), (9, [3, 3, 3]), (13, [4, 3, 3, 3]), (32, [4] * 8)]
)
def test_people_are_spread_evenly_over_the_fewest_tables(person_count, sizes):
    tables = seating.build_seatings_avoiding_repeats(range(1, person_count + 1), [], Random(person_count))
    assert [sum(map(bool, table)) for table in tables] == sizes
    assert sorted(person for table in tables for person in table if person) == list(range(1, person_count + 1))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("person_count", "round_count"), [(9, 4), (16, 2), (24, 4), (32, 4)])
def test_nobody_meets_anyone_twice_where_the_field_allows(person_count, round_count, seed):
    rng, earlier_tables = Random(seed), []
    for _ in range(round_count):
        tables = seating.build_seatings_avoiding_repeats(range(1, person_count + 1), earlier_tables, rng)
        assert not get_tablemate_pairs(tables) & get_tablemate_pairs(earlier_tables)
        earlier_tables += tables


def test_two_full_tables_are_mixed_two_and_two():
    first = [(1, 2, 3, 4), (5, 6, 7, 8)]
    assert (
        len(
            get_tablemate_pairs(seating.build_seatings_avoiding_repeats(range(1, 9), first, Random(1)))
            & get_tablemate_pairs(first)
        )
        == 4
    )


def test_people_take_the_same_seats_at_each_table_so_that_they_are_compared_with_people():
    for seed in range(10):
        assert (
            len(
                {table.index(None) for table in seating.build_seatings_avoiding_repeats(range(1, 10), [], Random(seed))}
            )
            == 1
        )
