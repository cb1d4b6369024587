"""Limits on tournaments per server and per host. Each posts a public message, and a challenge also pings someone."""

from collections.abc import Sequence

from hearts.durations import HOUR
from hearts.errors import Refusal
from hearts.tournament.state import TournamentMetadata

RATE_WINDOW_SECONDS = HOUR
MAX_CREATED_PER_WINDOW = 15  # By one person.
MAX_HOSTED_TOURNAMENTS, MAX_OPEN_CHALLENGES = 3, 10  # Open at once, per person per server.
MAX_TOURNAMENTS_PER_SERVER = 25  # Counts member-hosted tournaments, excluding challenges.


def require_within_tournament_limits(candidate: TournamentMetadata, existing: Sequence[TournamentMetadata]) -> None:
    """Raise `Refusal` if creating `candidate` would exceed a limit. A tournament that the server hosts is exempt.

    `existing` has the server's tournaments that are open, or ended within `RATE_WINDOW_SECONDS`.
    """
    if candidate.host is None:
        return
    same_kind = [
        other for other in existing if not other.over and other.host and other.is_challenge == candidate.is_challenge
    ]
    hosted_count = sum(other.host == candidate.host for other in same_kind)
    if candidate.is_challenge and any(
        {other.host, other.opponent} == {candidate.host, candidate.opponent} for other in same_kind
    ):
        raise Refusal("You two have a challenge open already. Finish that one first.")
    if candidate.is_challenge and hosted_count >= MAX_OPEN_CHALLENGES:
        raise Refusal(f"You have {hosted_count} challenges open here, which is the most that one person may.")
    if not candidate.is_challenge and hosted_count >= MAX_HOSTED_TOURNAMENTS:
        raise Refusal(f"You are holding {hosted_count} tournaments here, which is the most that one person may.")
    if not candidate.is_challenge and len(same_kind) >= MAX_TOURNAMENTS_PER_SERVER:
        raise Refusal(f"This server has {len(same_kind)} tournaments open, which is the most that it may.")
    if (
        sum(
            other.host == candidate.host and other.opened_at > candidate.opened_at - RATE_WINDOW_SECONDS
            for other in existing
        )
        >= MAX_CREATED_PER_WINDOW
    ):
        raise Refusal(
            f"You have opened {MAX_CREATED_PER_WINDOW} tournaments and challenges within an hour. Try again later."
        )
