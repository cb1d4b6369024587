"""Nobody improves their own result with the powers of a moderator or a host."""

from contextlib import suppress
from functools import partial
from random import Random

import pytest

from hearts.durations import HOUR
from hearts.errors import Refusal
from hearts.tournament import entries
from hearts.tournament.entries import AdminRequester
from hearts.tournament.state import TournamentFormat
from tests.hearts.tournament.builders import NOW, build_tournament

CONFIG_BY_KIND = {
    "anytime": {},
    "challenge": {"opponent": 2},
    "live": {"format": TournamentFormat.LIVE, "starts_in_seconds": HOUR},
    "matches": {"format": TournamentFormat.MATCHES, "starts_in_seconds": HOUR},
}


def list_powers(requester, target):
    return [
        partial(entries.cancel_tournament, requester=requester),
        partial(entries.close_tournament_early, requester=requester),
        partial(entries.remove_entrant, requester=requester, person=target),
    ]


@pytest.mark.parametrize("kind", CONFIG_BY_KIND)
def test_nobody_both_plays_in_a_tournament_and_uses_a_power_over_it_after_play_has_begun(kind):
    intervention_count = 0
    for seed in range(150):
        rng, tournament, intervened = Random(seed), build_tournament(people=3, **CONFIG_BY_KIND[kind]), set()
        for _ in range(30):
            person = rng.randint(1, 6)
            requester = AdminRequester(person, is_moderator=person in (2, 5, 6) or (person == 1 and seed % 2 == 0))
            powers = list_powers(requester, rng.randint(1, 6))
            start = partial(entries.start_tournament, requester=requester, rng=rng)
            player_actions = [
                partial(action, person=person)
                for action in (entries.enter_tournament, entries.seat_anytime_entrant, entries.withdraw_entrant)
            ]
            [action] = rng.choices([*powers, start, *player_actions], [1, 1, 6, 6, 6, 6, 3])
            with suppress(Refusal):
                before, tournament = tournament, action(tournament, NOW)
                if action in powers and before.has_started:
                    intervened.add(person)
            assert not any(
                intervener in tournament.people or tournament.get_person_tables(intervener) for intervener in intervened
            ), seed
        intervention_count += len(intervened)
    assert intervention_count > 20


@pytest.mark.parametrize("kind", CONFIG_BY_KIND)
def test_a_moderator_with_a_stake_outside_the_tournament_has_no_power_after_play_has_begun(kind):
    tournament = entries.seat_anytime_entrant(build_tournament(people=3, **CONFIG_BY_KIND[kind]), NOW, 1)
    tournament = entries.start_tournament(tournament, NOW, AdminRequester(8, is_moderator=True), Random(0))
    for action in list_powers(AdminRequester(9, is_moderator=True, has_stake=True), 2):
        with pytest.raises(Refusal, match="another moderator"):
            action(tournament, NOW)


def test_an_entrant_cannot_remove_a_rival_from_a_weekly_or_start_it_early():
    weekly, moderator = (
        build_tournament(TournamentFormat.LIVE, 3, starts_in_seconds=HOUR, series="weekly"),
        AdminRequester(2, is_moderator=True),
    )
    with pytest.raises(Refusal, match="another moderator"):
        entries.remove_entrant(weekly, NOW, moderator, 3)
    with pytest.raises(Refusal, match="another moderator"):
        entries.start_tournament(weekly, NOW, moderator, Random(0))


def test_a_host_starts_before_the_announced_time_only_while_every_entrant_is_present():
    tournament = entries.check_in_entrant(
        entries.check_in_entrant(build_tournament(TournamentFormat.LIVE, 3, starts_in_seconds=HOUR), NOW, 2),
        NOW + 1200,
        3,
    )
    with pytest.raises(Refusal, match="tapped Enter"):
        entries.start_tournament(tournament, NOW + 1200, AdminRequester(1), Random(0))
    assert entries.start_tournament(
        entries.check_in_entrant(tournament, NOW + 1200, 2), NOW + 1200, AdminRequester(1), Random(0)
    ).has_started


def test_a_moderator_who_starts_a_tournament_early_cannot_enter_it():
    tournament = entries.start_tournament(
        build_tournament(TournamentFormat.LIVE, 3, starts_in_seconds=HOUR),
        NOW,
        AdminRequester(9, is_moderator=True),
        Random(0),
    )
    with pytest.raises(Refusal, match="moderated"):
        entries.enter_tournament(tournament, NOW, 9)
