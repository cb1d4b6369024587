"""Tournament additions to a profile page: the Challenge button and the person's record."""

from bot.features.tournaments.screens.context import TournamentAction
from bot.ui.content import Button, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import pluralize
from data.tournaments.history import PlayerTournamentStats
from hearts.record import PersonId


def build_challenge_button(opponent_id: PersonId) -> Button:
    return Button(
        "Challenge", CustomId(ComponentAction.TOURNAMENT, argument=f"0/{TournamentAction.CHALLENGE}/{opponent_id}")
    )


def format_tournament_record(record: PlayerTournamentStats) -> str:
    won, lost, drawn = record.challenges
    tournaments = f"**Tournaments:** won {record.won} of {record.played} · {pluralize(record.podiums, 'podium')}"
    challenges = f"**Challenges:** won {won}, lost {lost}" + (f", drew {drawn}" if drawn else "")
    return join_lines(tournaments if record.played else "", challenges if any(record.challenges) else "")
