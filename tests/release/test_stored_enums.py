"""Enum values that a release may have stored, whether or not its sample has them.

Add to these, and never remove one.
"""

import pytest

from bot.ui.location import Screen
from data.messages import TablePostKind
from data.people import ImagePreference, IntermissionTheme
from data.tournaments.posts import TournamentPostKind
from hearts.options import PlaySpeed
from hearts.outcomes import OutcomeCategory
from hearts.reasons import MoveReasonCode, StrategyAdvice
from hearts.record import ActionKind, MoveSource
from hearts.result import ForfeitKind
from hearts.table.mode import TableMode
from hearts.table.state import MatchEndReason, TableNoticeKind, TablePhase, VoteKind
from hearts.tournament.state import TournamentFormat, TournamentOutcome

STORED_VALUES = {
    TableMode: "casual, rated, daily, archive, replay, second try, watch, first hand, anytime, live, tournament match",
    TablePhase: "lobby, playing, summary, over",
    MatchEndReason: "played out, agreed, abandoned, expired, moderated, channel gone, called off",
    VoteKind: "pause, end",
    TableNoticeKind: "left, sat down, new to hearts, no to pause, no to end, end lapsed, pause expired, end expired",
    ForfeitKind: "left, away",
    PlaySpeed: "stately, brisk, off",
    MoveSource: "person, computer, cover, forced, automatic, given",
    ActionKind: "pass, play, undo, hint, away, back, leave",
    OutcomeCategory: "own, helped, replay",
    TournamentFormat: "anytime, live, matches",
    TournamentOutcome: "finished, closed early, cancelled, declined, too few, never started, channel gone, play lost",
    TournamentPostKind: "card, ping, result",
    TablePostKind: "table, line, invitation, call",
    IntermissionTheme: "spreadsheet, report, inbox, dashboard, plan, editor, curtain",
    ImagePreference: "1, 2, 3",
    Screen: """
        table, intermission, options, menu, sheet, summary, asked, leave, anew, end, review, report, hands, details,
        tricks, games, rules, learn, puzzles, settings, privacy, profile, leaderboard, daily, compare, archive,
        reminder, season, event
    """,
    StrategyAdvice: """
        pass_short_queen, keep_guarded_queen, pass_high_spades, keep_low_spades, keep_lowest_heart, keep_jack,
        lead_low_spades, leave_spades, open_hearts_low, drop_queen, duck, duck_high, win_high
    """,
    MoveReasonCode: """
        only_card, nothing_to_score, all_alike, close_call, pass_short_queen, pass_high_spades, pass_to_void,
        pass_to_void_for_queen, pass_bare_hearts, pass_high_cards, pass_to_shorten, pass_unguarded, pass_keeps_guards,
        lead_sure_jack, lead_for_jack, lead_stops_moon, lead_safe_queen, lead_smokes_queen, lead_cannot_win,
        lead_should_lose, lead_to_shorten, last_of_suit, void_for_queen, high_while_safe, stops_moon, completes_moon,
        wins_jack, first_trick_high, first_trick_keeps_low, free_high_card, free_trick, wins_anyway, keeps_queen_back,
        may_be_beaten, under_the_queen, no_queen_to_fear, drops_queen, throws_queen, spares_partner, ducks_queen,
        ducks_points, highest_loser, only_duck, cannot_win, keeps_hearts_back, loses_too, keeps_stopper, splits_hearts,
        throws_high_spade, throws_high_heart, throws_heart, throws_winner, throws_to_shorten, own_queen_wins,
        cancels_twin, twin_may_cancel, last_and_loses, should_lose, less_trick, moon_try, less_queen, fewer_hearts,
        more_jack, more_own_moon, less_other_moon, more_wins, fewer_points, queen_was_unlucky, queen_was_coming,
        duck_no_better
    """,
}


@pytest.mark.parametrize("enum_class", STORED_VALUES, ids=lambda enum_class: enum_class.__name__)
def test_every_stored_enum_value_still_exists(enum_class):
    assert {value.strip() for value in STORED_VALUES[enum_class].split(",")} <= {
        str(member.value) for member in enum_class
    }
