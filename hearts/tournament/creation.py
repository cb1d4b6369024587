"""Validate a host's configuration, and create a tournament from it."""

import unicodedata
from dataclasses import dataclass, replace

from hearts.durations import DAY
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.tournament.state import Entrant, Tournament, TournamentFormat

DEAL_COUNTS = 2, 4, 8, 16
DEFAULT_DEAL_COUNT = 8
DEFAULT_DURATION_SECONDS = DAY
DEFAULT_CHALLENGE_DURATION_SECONDS = 3 * DAY
MAX_NAME_LENGTH = 50


@dataclass(frozen=True, slots=True, kw_only=True)
class TournamentConfig:
    """The settings requested for a new tournament. None selects a field's default."""

    format: TournamentFormat = TournamentFormat.ANYTIME
    name: str = ""
    deals: int | None = None
    closes_in_seconds: float | None = None
    starts_in_seconds: float | None = None
    opponent: PersonId | None = None
    series: str = ""


def create_tournament(
    config: TournamentConfig, server_id: int, channel_id: int, host: PersonId | None, now: float
) -> Tournament:
    """Return a new tournament with `host` as its first entrant. Raise `Refusal` if `config` is inconsistent."""
    _validate_tournament_config(config, host)
    tournament = Tournament(
        server=server_id,
        channel=channel_id,
        format=config.format,
        name=_sanitize_tournament_name(config.name),
        deals=(config.deals or DEFAULT_DEAL_COUNT) if config.format.is_duplicate else 0,
        host=host,
        opponent=config.opponent,
        series=config.series,
        opened_at=now,
        entrants=tuple(Entrant(person) for person in (host, config.opponent) if person is not None),
    )
    if config.format.has_rounds:
        return replace(
            tournament, starts_at=None if config.starts_in_seconds is None else now + config.starts_in_seconds
        )
    default_duration = DEFAULT_CHALLENGE_DURATION_SECONDS if tournament.is_challenge else DEFAULT_DURATION_SECONDS
    return replace(tournament, closes_at=now + (config.closes_in_seconds or default_duration))


def _validate_tournament_config(config: TournamentConfig, host: PersonId | None) -> None:
    if config.opponent is not None and config.format.has_rounds:
        raise Refusal("A challenge is played in your own time. Leave out either the format or the opponent.")
    if config.opponent is not None and config.opponent == host:
        raise Refusal("You can't challenge yourself. Choose a friend.")
    if config.closes_in_seconds is not None and config.format.has_rounds:
        raise Refusal("A live tournament ends with its last round, so it takes a starting time but no closing time.")
    if config.starts_in_seconds is not None and not config.format.has_rounds:
        raise Refusal("A tournament in your own time opens at once. For a starting time, choose a live format.")
    if config.deals is not None and not config.format.is_duplicate:
        raise Refusal("In the matches format everyone plays two matches to 50, so it takes no number of deals.")
    if config.deals not in (None, *DEAL_COUNTS):
        raise Refusal("A tournament has 2, 4, 8 or 16 deals.")
    if len(_sanitize_tournament_name(config.name)) > MAX_NAME_LENGTH:
        raise Refusal(f"A tournament's name can have at most {MAX_NAME_LENGTH} characters.")


def _sanitize_tournament_name(name: str) -> str:
    return "".join(character for character in " ".join(name.split()) if unicodedata.category(character) != "Cc")
