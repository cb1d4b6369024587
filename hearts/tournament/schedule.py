"""Derive a tournament's scheduled tasks: starting, taking a break, seating the next round and closing."""

from dataclasses import replace
from enum import Enum
from random import Random
from typing import NamedTuple

from hearts.durations import DAY
from hearts.tournament.rounds import start_next_round
from hearts.tournament.state import Tournament, TournamentOutcome

BREAK_SECONDS = 60  # Between rounds, unless everyone is ready sooner.
START_TIMEOUT_SECONDS = DAY
MAX_START_DELAY_SECONDS = 15 * 60  # For a start that fell in an outage, measured from the end of the outage.
DUE_IMMEDIATELY = 0.0


class TournamentTaskKind(Enum):
    START_ROUND = "seat"
    START_BREAK = "take_break"
    CLOSE = "close"
    EXPIRE = "expire"


class TournamentTask(NamedTuple):
    due_at: float
    kind: TournamentTaskKind


def get_next_tournament_task(tournament: Tournament) -> TournamentTask | None:
    if tournament.over:
        return None
    if tournament.closes_at is not None:
        finished_count = sum(len(table.finished_hands) == tournament.deals for table in tournament.tables)
        both_finished = tournament.is_challenge and finished_count == len(tournament.entrants)
        return TournamentTask(DUE_IMMEDIATELY if both_finished else tournament.closes_at, TournamentTaskKind.CLOSE)
    if not tournament.has_started:
        if tournament.starts_at is None:
            return TournamentTask(tournament.opened_at + START_TIMEOUT_SECONDS, TournamentTaskKind.EXPIRE)
        return TournamentTask(tournament.starts_at, TournamentTaskKind.START_ROUND)
    if tournament.finished_round_count < tournament.started_round_count:
        return None
    if tournament.finished_round_count == tournament.round_count:
        return TournamentTask(DUE_IMMEDIATELY, TournamentTaskKind.CLOSE)
    if tournament.next_round_at is None:
        return TournamentTask(DUE_IMMEDIATELY, TournamentTaskKind.START_BREAK)
    ready_flags = [entrant.ready for entrant in tournament.entrants if not entrant.withdrawn]
    return TournamentTask(
        DUE_IMMEDIATELY if ready_flags and all(ready_flags) else tournament.next_round_at,
        TournamentTaskKind.START_ROUND,
    )


def perform_due_tournament_tasks(tournament: Tournament, now: float, rng: Random) -> Tournament:
    """Return `tournament` after performing every task that is due by `now`."""
    while (task := get_next_tournament_task(tournament)) and task.due_at <= now:
        tournament = _perform_tournament_task(tournament, now, task.kind, rng)
    return tournament


def compensate_tournament_downtime(tournament: Tournament, downtime_seconds: float, now: float) -> Tournament:
    """Return `tournament` with its times shifted by the excess of `downtime_seconds` over the downtime already applied.

    A start time moves only enough to leave as long to enter as the outage lasted, up to `MAX_START_DELAY_SECONDS`. If
    the apparent outage was a system clock set ahead, it moves back.
    """
    shift_seconds = downtime_seconds - tournament.downtime_seconds
    if not shift_seconds or tournament.over:
        return tournament

    def shift_timestamp(timestamp: float | None) -> float | None:
        return None if timestamp is None else timestamp + shift_seconds

    starts_at, announced_start_at = tournament.starts_at, tournament.announced_start_at or tournament.starts_at
    if starts_at is not None and announced_start_at is not None and not tournament.has_started:
        postponed_start = max(starts_at, min(starts_at, now) + shift_seconds)
        starts_at = max(announced_start_at, min(postponed_start, now + MAX_START_DELAY_SECONDS))
    is_in_progress = tournament.has_started or tournament.closes_at is not None
    delay_seconds = shift_seconds if is_in_progress else (starts_at or 0) - (tournament.starts_at or 0)
    return replace(
        tournament,
        downtime_seconds=downtime_seconds,
        delay_seconds=tournament.delay_seconds + delay_seconds,
        opened_at=tournament.opened_at + shift_seconds,
        starts_at=starts_at,
        announced_start_at=None if starts_at == announced_start_at else announced_start_at,
        closes_at=shift_timestamp(tournament.closes_at),
        next_round_at=shift_timestamp(tournament.next_round_at),
        resumes_at=shift_timestamp(tournament.resumes_at),
    )


def _perform_tournament_task(tournament: Tournament, now: float, kind: TournamentTaskKind, rng: Random) -> Tournament:
    match kind:
        case TournamentTaskKind.START_ROUND:
            return start_next_round(tournament, now, rng)
        case TournamentTaskKind.START_BREAK:
            return replace(tournament, next_round_at=now + BREAK_SECONDS)
        case TournamentTaskKind.CLOSE:
            return tournament.end_tournament(
                TournamentOutcome.FINISHED if tournament.has_started else TournamentOutcome.TOO_FEW, now
            )
        case TournamentTaskKind.EXPIRE:
            return tournament.end_tournament(TournamentOutcome.NEVER_STARTED, now)
