from itertools import combinations

import pytest

import render
from hearts.rules import MAX_SEATS, MIN_SEATS
from render.lobby import SEAT_CENTRES, LobbyScene
from render.scenes import PlayerBadge


@pytest.mark.parametrize("seat_count", range(MIN_SEATS, MAX_SEATS + 1))
def test_every_lobby_size_has_non_overlapping_seats_and_shows_each_joined_player(seat_count):
    assert len(SEAT_CENTRES[seat_count]) == seat_count
    assert all(
        abs(x - other_x) >= 164 or abs(y - other_y) >= 116
        for (x, y), (other_x, other_y) in combinations(SEAT_CENTRES[seat_count], 2)
    )
    badges = tuple(PlayerBadge(f"Player {index}") for index in range(seat_count))
    scenes = (
        LobbyScene("Hearts", ("To 100",), badges[:joined_count], seat_count)
        for joined_count in (seat_count - 1, seat_count)
    )
    assert len(set(map(render.render_scene, scenes))) == 2
