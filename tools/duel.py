"""Compare two computer players on duplicate deals: each deal in every seating, which cancels most luck.

python -m tools.duel standard easy --deals 1000 --players 5 --jack
python -m tools.duel standard duck --matches --deals 200
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from random import Random

from hearts.cards import QUEEN_OF_SPADES, Card, Cards, Suit
from hearts.computers import choose, expert
from hearts.computers.expert.network import NeuralNetwork
from hearts.errors import Refusal
from hearts.hand import Hand, deal
from hearts.options import Level
from hearts.rules import PASS_SIZE, Game, HeartLeads, Moon, Passing, Rules, Scores, Seat
from hearts.view import SeatView

type Chooser = Callable[[SeatView], Cards]
Seating = frozenset[Seat]  # The seats of player A; player B has the others.
PLAYER_NAMES = [*map(str, Level), "duck", "random"]


def choose_ducking_move(view: SeatView) -> Cards:
    """Baseline strategy: pass high, lead low, play the highest losing card, discard the most dangerous card."""

    def rank_danger(card: Card) -> tuple[bool, bool, int]:
        return card == QUEEN_OF_SPADES, card > QUEEN_OF_SPADES, card.rank + 2 * (card.suit == Suit.HEARTS)

    if view.must_pass:
        return tuple(sorted(view.hand, key=rank_danger)[-PASS_SIZE:])
    trick, legal = view.board.trick, view.legal
    if not trick:
        return (min(legal, key=rank_danger),)
    if legal[0].suit != view.board.led_suit:
        return (max(legal, key=rank_danger),)
    if losing_cards := [
        card for card in legal if view.rules.find_winning_card([*(play.card for play in trick), card]) != card
    ]:
        return (max(losing_cards),)
    winning_cards = [card for card in legal if card != QUEEN_OF_SPADES] or legal
    return (max(winning_cards) if len(trick) == view.rules.players - 1 else min(winning_cards),)


def choose_random_move(rng: Random, view: SeatView) -> Cards:
    return tuple(rng.sample(view.hand, PASS_SIZE) if view.must_pass else rng.sample(view.legal, 1))


@dataclass
class ComputerPlayer:
    name: str
    chooser: Chooser
    decision_seconds: list[float] = field(default_factory=list)
    moon_count: int = 0

    @staticmethod
    def from_name(name: str, rng: Random) -> ComputerPlayer:
        if name.endswith(".npz"):
            return ComputerPlayer(
                Path(name).name, partial(expert.choose_move, network=NeuralNetwork.from_file(Path(name)))
            )
        baselines: dict[str, Chooser] = {"duck": choose_ducking_move, "random": partial(choose_random_move, rng)}
        return ComputerPlayer(name, baselines.get(name) or partial(choose, Level(name)))

    def choose_timed_move(self, view: SeatView) -> Cards:
        if len(set(legal := view.legal)) == 1:  # A forced move is not timed, because it would lower the mean.
            return legal[:1]
        start_time = time.process_time()
        chosen = self.chooser(view)
        self.decision_seconds.append(time.process_time() - start_time)
        return chosen

    def __str__(self) -> str:
        durations_ms = sorted(1000 * seconds for seconds in self.decision_seconds)
        mean, p99 = statistics.fmean(durations_ms), durations_ms[len(durations_ms) * 99 // 100]
        return f"{self.name}: {mean:.2f} ms of CPU a decision (p99 {p99:.2f}), {self.moon_count} moons"


def play_hand(
    players: Sequence[ComputerPlayer], rules: Rules, seed_key: str, hand_index: int, totals: Scores = ()
) -> Hand:
    hand = deal(rules, Random(f"{seed_key}/{hand_index}"), hand_index, totals)
    hand = hand.played_out(lambda view: players[view.seat].choose_timed_move(view))
    if (shooter := hand.board.shooter) is not None:
        players[shooter].moon_count += 1
    return hand


def play_match(players: Sequence[ComputerPlayer], rules: Rules, seed_key: str) -> tuple[Seat, ...]:
    totals, hand_count = (0,) * rules.players, 0
    while not (winners := rules.winners(totals, hand_count)):
        totals = play_hand(players, rules, seed_key, hand_count, totals).board.totals_after
        hand_count += 1
    return winners


def list_seatings(rules: Rules, alone: bool) -> list[Seating]:
    """Return every assignment to player A of one side if `alone`, or else of half the sides, rounded down."""
    sides = sorted({rules.get_side(seat) for seat in rules.seats})
    return [frozenset().union(*a_sides) for a_sides in itertools.combinations(sides, 1 if alone else len(sides) // 2)]


def measure_score_advantage(
    player_a: ComputerPlayer, player_b: ComputerPlayer, rules: Rules, a_seats: Seating, seed: int, deal_index: int
) -> float:
    """Play one hand and return the mean score of B's seats minus that of A's; positive favours A."""
    scores = play_hand(_assign_seats(player_a, player_b, rules, a_seats), rules, str(seed), deal_index).board.scores
    b_seats = set(rules.seats) - a_seats
    return statistics.fmean(scores[seat] for seat in b_seats) - statistics.fmean(scores[seat] for seat in a_seats)


def measure_win_percent(
    player_a: ComputerPlayer, player_b: ComputerPlayer, rules: Rules, a_seats: Seating, seed: int, deal_index: int
) -> float:
    """Play one match and return 100 if player A wins it, or 0 otherwise."""
    return 100.0 * (
        play_match(_assign_seats(player_a, player_b, rules, a_seats), rules, f"{seed}/{deal_index}")[0] in a_seats
    )


def _assign_seats(
    player_a: ComputerPlayer, player_b: ComputerPlayer, rules: Rules, a_seats: Seating
) -> list[ComputerPlayer]:
    return [player_a if seat in a_seats else player_b for seat in rules.seats]


def _parse_player_name(text: str) -> str:
    if text not in PLAYER_NAMES and not (text.endswith(".npz") and Path(text).is_file()):
        raise argparse.ArgumentTypeError(
            f"{text} is neither one of {', '.join(PLAYER_NAMES)} nor a .npz file that exists"
        )
    return text


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for side in "ab":
        parser.add_argument(
            side, type=_parse_player_name, help=f"{', '.join(PLAYER_NAMES)}, or Expert with the weights in a .npz file"
        )
    parser.add_argument(
        "-n", "--deals", type=int, default=200, help="number of deals or matches, each played in every seating"
    )
    parser.add_argument(
        "--matches", action="store_true", help="play whole matches, with A on one side and B on all others"
    )
    parser.add_argument(
        "--alone", action="store_true", help="give A one side instead of half of them, as --matches does"
    )
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--game", type=Game, choices=Game, default=Game.CLASSIC)
    parser.add_argument("--moon", type=Moon, choices=Moon, default=Moon.ADD)
    parser.add_argument("--jack", action="store_true")
    parser.add_argument("--target", type=int, default=0, help="the total that ends a match")
    parser.add_argument("--queen-breaks", action="store_true")
    parser.add_argument("--heart-leads", type=HeartLeads, choices=HeartLeads, default=HeartLeads.BROKEN)
    parser.add_argument("--first-trick-points", action="store_true")
    parser.add_argument("--passing", type=Passing, choices=Passing, default=Passing.CYCLE)
    parser.add_argument("--seed", type=int, default=0)
    return parser


def main() -> None:
    parser = _build_parser()
    args = parser.parse_args()
    if args.deals < 2:
        parser.error(f"--deals must be at least 2 to compute a standard error, got {args.deals}")
    try:
        rules = Rules(**{rule.name: getattr(args, rule.name) for rule in fields(Rules) if rule.name != "hands"})
        for name in {args.a, args.b} - {"easy", "standard", "duck", "random"}:
            if not Level.EXPERT.supports_game(rules.game):
                parser.error(f"{name} doesn't play {rules.game}")
    except Refusal as rule_error:
        parser.error(str(rule_error))

    rng = Random(args.seed)
    player_a, player_b = ComputerPlayer.from_name(args.a, rng), ComputerPlayer.from_name(args.b, rng)
    measure, seatings = (
        measure_win_percent if args.matches else measure_score_advantage,
        list_seatings(rules, args.alone or args.matches),
    )
    results = [
        statistics.fmean(measure(player_a, player_b, rules, a_seats, args.seed, deal_index) for a_seats in seatings)
        for deal_index in range(args.deals)
    ]
    mean, standard_error = statistics.fmean(results), statistics.stdev(results) / len(results) ** 0.5
    seat_split = f"{len(seatings[0])} v {rules.players - len(seatings[0])}"
    print(player_a, player_b, sep="\n")
    if args.matches:
        print(
            f"{player_a.name} wins {mean:.1f} ± {standard_error:.1f}% (even: {100 / len(seatings):.1f}%), "
            f"{args.deals} matches, {seat_split}"
        )
    else:
        print(
            f"{player_a.name}'s edge {mean:+.2f} ± {standard_error:.2f} points a hand, {args.deals} deals, {seat_split}"
        )


if __name__ == "__main__":
    main()
