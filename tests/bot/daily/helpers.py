"""Helpers that advance the clock by days and play a daily hand to a chosen score without tapping each card."""

import asyncio
from datetime import datetime, time
from functools import cache
from random import Random

from hearts.computers import choose
from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import compute_daily_score
from hearts.options import Level
from hearts.record import MoveSource
from hearts.table import play
from tests.bot.daily.stub_deals import build_stub_deal

BEST, PAR, WORST = "best", "par", "worst"


def get_today(harness):
    return datetime.fromtimestamp(harness.clock.now(), harness.settings.timezone).date()


async def advance_to(harness, day, hour=12, minute=0):
    timestamp = datetime.combine(day, time(hour, minute), harness.settings.timezone).timestamp()
    assert timestamp >= harness.clock.now()
    await harness.skip_time(timestamp - harness.clock.now())


async def advance_to_next_day(harness, hour=12, minute=0):
    await advance_to(harness, get_today(harness) + ONE_DAY, hour, minute)


@cache
def compute_scored_lines(day):
    """Map `BEST`, `PAR` and `WORST` to `(score, actions)` for the deal of `day`.

    `PAR` is Expert's line. The others are the extremes of a sample of random lines.
    """
    deal, rng, samples = build_stub_deal(day), Random(0), []
    while not samples or not min(samples)[0] < deal.par < max(samples)[0]:
        hand = deal.build_initial_hand()
        while not hand.board.over:
            view = hand.next_view()
            random_cards = rng.sample(view.hand, 3) if view.must_pass else rng.sample(view.legal, 1)
            hand = hand.play(view.seat, random_cards if view.seat == deal.seat else choose(Level.EASY, view))
        samples.append((compute_daily_score(hand.board, deal.seat), hand.actions))
        assert len(samples) < 200, f"par can't be beaten on {day}"
    return {BEST: min(samples), PAR: (deal.par, deal.expert_actions), WORST: max(samples)}


async def apply_event(harness, display, event):
    """Apply `event` to the table and wait for the workers, since simcord waits only for work that it triggered."""
    await harness.bot.services.tables.apply_event(display.table.id, event)
    for _ in range(2):
        await harness.advance_time(2)
        while harness.bot.services.workers.is_busy:  # noqa: ASYNC110
            await asyncio.sleep(0.001)


async def finish_attempt(harness, player, outcome=PAR):
    """Play the attempt on `player`'s panel to `outcome` (`BEST`, `PAR` or `WORST`), and return its score."""
    display = await harness.bot.displays.load_display(harness.get_table(player).id)
    attempt_score, line = compute_scored_lines(datetime.fromisoformat(display.table.day).date())[outcome]

    def apply_line(table, now):
        for seat, cards in line:
            if seat in table.board.seats_to_act and table.board.passing == (type(cards) is tuple):
                actor = MoveSource.PERSON if table.seat_states[seat].person else MoveSource.COMPUTER
                table = play.apply_move(table, now, seat, cards if table.board.passing else (cards,), actor)
        return table

    await apply_event(harness, display, apply_line)
    return attempt_score


async def play_daily(harness, player, outcome=PAR):
    await player.run_command("hearts-daily")
    return await finish_attempt(harness, player, outcome)


async def read_leaderboard(player, board_name):
    """Open the leaderboard `board_name` as `player`, and return `(place, name, value)` for each row."""
    snapshot = await player.run_command("hearts-leaderboard", board=board_name)
    scene = await snapshot.read_scene() if snapshot.message.attachments else None
    return [(row.place, row.badge.name, row.score_text.replace("−", "-")) for row in scene.rows] if scene else []


def join_new_guild(harness, player):
    """Return a `Player` for the same user in a new guild."""
    guild = harness.env.create_guild()
    return type(player)(harness, guild.add_member(player.actor.user), guild.create_text_channel("games"))
