"""Whole kinds of blunder, in the positions that `tools.blunders` finds."""

from functools import cache

import pytest

from hearts.computers import choose
from hearts.options import Level
from tools import blunders

SOURCES = {
    blunders.lets_a_moon_through: blunders.iter_moon_defence_positions,
    blunders.throws_away_its_stopper: blunders.iter_moon_defence_positions,
    blunders.keeps_a_bare_high_spade: blunders.iter_jack_positions,
    blunders.ducks_a_queen_that_loses_the_match: blunders.iter_endgame_positions,
}


@cache
def positions(kind):
    return [
        position for _, position in blunders.iter_blunder_positions(SOURCES[kind], [kind], count_per_rule=4, seed=0)
    ]


@pytest.mark.parametrize("level", [Level.STANDARD, Level.EXPERT])
@pytest.mark.parametrize("kind", SOURCES)
def test_it_does_not_blunder(level, kind):
    assert [choose(level, position.view)[0] in kind(position) for position in positions(kind)] == [False] * 4
