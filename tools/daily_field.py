"""Select consecutive daily deals, and report how 30 simulated players score on each.

python -m tools.daily_field [--days 365] [--searching]

The simulated players are independent of the sample used to select a deal: they have other seeds and mixed skill levels.
Their opponents are Expert's network without search; --searching uses the full Expert, which takes six times as long.
"""

import argparse
import time
from datetime import date
from random import Random
from statistics import fmean, median

import numpy as np

from hearts import computers
from hearts.cards import Cards
from hearts.computers.expert import run_playouts
from hearts.computers.expert.determinization import build_observed_deal
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.player import rank_candidate_moves
from hearts.daily.calendar import ONE_DAY
from hearts.daily.deal import DAILY_RULES, DailyDeal, format_decision_key
from hearts.daily.deal_selection import select_daily_deal
from hearts.daily.scoring import compute_daily_score
from hearts.options import Level
from hearts.view import SeatView

TEMPERATURE_BY_SKILL = {"strong": 1.0, "fair": 2.0, "careless": 10.0}  # Softmax temperature of move sampling.
PLAYERS_PER_SKILL = 10


def simulate_scores_without_search(deal: DailyDeal, rng: Random) -> dict[str, list[int]]:
    """Return simulated scores by skill. A player's own moon scores 0 here, which can only add ties."""
    return {
        skill: run_playouts(
            DAILY_RULES, deal.cards, deal.direction, deal.seat, PLAYERS_PER_SKILL, temperature, rng.getrandbits(32)
        )
        for skill, temperature in TEMPERATURE_BY_SKILL.items()
    }


def simulate_scores_with_search(deal: DailyDeal, rng: Random) -> dict[str, list[int]]:
    reply_cache = dict(deal.iter_computer_moves())

    def choose_opponent_move(view: SeatView) -> Cards:
        if format_decision_key(view) not in reply_cache:
            reply_cache[format_decision_key(view)] = computers.choose(Level.EXPERT, view)
        return reply_cache[format_decision_key(view)]

    def sample_player_move(view: SeatView, temperature: float) -> Cards:
        if len(view.legal) == 1:
            return view.legal
        moves = rank_candidate_moves(load_bundled_neural_network(), view, build_observed_deal(view), max_count=13)
        return rng.choices(moves, [np.exp(move.log_probability / temperature) for move in moves])[0].cards

    def simulate_attempt(temperature: float) -> int:
        def choose_seat_move(view: SeatView) -> Cards:
            return sample_player_move(view, temperature) if view.seat == deal.seat else choose_opponent_move(view)

        return compute_daily_score(deal.build_initial_hand().played_out(choose_seat_move).board, deal.seat)

    return {
        skill: [simulate_attempt(temperature) for _ in range(PLAYERS_PER_SKILL)]
        for skill, temperature in TEMPERATURE_BY_SKILL.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--searching", action="store_true")
    arguments = parser.parse_args()
    rng, simulate_field = (
        Random(arguments.seed),
        simulate_scores_with_search if arguments.searching else simulate_scores_without_search,
    )
    secret = rng.randbytes(32)
    pars, cpu_seconds, tie_counts, par_beaten_flags = [], [], [], []
    par_differences: dict[str, list[int]] = {skill: [] for skill in TEMPERATURE_BY_SKILL}
    for day_index in range(arguments.days):
        start_time = time.process_time()
        deal = select_daily_deal(secret, date(2027, 1, 1) + day_index * ONE_DAY)
        cpu_seconds.append(time.process_time() - start_time)
        scores_by_skill = simulate_field(deal, rng)
        scores = [player_score for skill_scores in scores_by_skill.values() for player_score in skill_scores]
        pars.append(deal.par)
        tie_counts.append(scores.count(min(scores)))
        par_beaten_flags.append(min(scores) < deal.par)
        for skill, skill_scores in scores_by_skill.items():
            par_differences[skill] += (player_score - deal.par for player_score in skill_scores)
        print(
            f"{deal.day}  par {deal.par:2}  best {min(scores):3}  tied {tie_counts[-1]:2}  {cpu_seconds[-1]:.1f} s",
            flush=True,
        )
    print(f"Par: {min(pars)} to {max(pars)}, mean {fmean(pars):.1f}")
    print(f"Tied for first: median {median(tie_counts):g}, mean {fmean(tie_counts):.1f}, max {max(tie_counts)}")
    print(f"Days on which somebody beat par: {fmean(par_beaten_flags):.0%}")
    for skill, differences in par_differences.items():
        print(
            f"{skill}: {fmean(differences):+.1f} against par, "
            f"under it {fmean(difference < 0 for difference in differences):.0%} of the time"
        )
    print(f"CPU time to choose a deal: median {median(cpu_seconds):.1f} s, max {max(cpu_seconds):.1f} s")


if __name__ == "__main__":
    main()
