"""Measure how many hints include a reason, and optionally print them for review.

python -m tools.hint_check --hands 30
python -m tools.hint_check --hands 20 --show
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from random import Random

from hearts.computers import choose
from hearts.hand import deal
from hearts.hint import Hint, compute_hint
from hearts.options import Level
from hearts.reasons import MoveReasonCode
from hearts.rules import Game, Rules
from hearts.view import SeatView

CLASSIC_RULE_SETS = Rules(), Rules(hands=1), Rules(), Rules(hands=1), Rules(jack=True)
VARIANT_RULE_SETS = Rules(players=3), Rules(players=5), Rules(players=6), Rules(Game.SPOT), Rules(Game.PARTNERSHIP)


def iter_timed_hints(rules: Rules, seed_key: str) -> Iterator[tuple[SeatView, Hint, float]]:
    """Yield (view, hint, CPU seconds) for each unforced move of seat 0, which follows every hint.

    The other seats play at Standard level.
    """
    rng = Random(seed_key)
    hand = deal(rules, rng, 0 if rules.hands else rng.randrange(4))
    while not hand.board.over and not hand.board.all_scoring_cards_taken:
        view = hand.next_view()
        if view.seat or len(view.legal) == 1:
            hand = hand.play(view.seat, choose(Level.STANDARD, view))
            continue
        start_time = time.process_time()
        suggestion = compute_hint(view)
        yield view, suggestion, time.process_time() - start_time
        hand = hand.play(0, suggestion.cards)


def format_hint_line(view: SeatView, suggestion: Hint) -> str:
    hand, trick = " ".join(map(str, view.hand)), " ".join(str(card) for _, card in view.board.trick)
    return f"{hand} | {view.board.points} {trick} => {' '.join(map(str, suggestion.cards))}: {suggestion.text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hands", type=int, default=30)
    parser.add_argument(
        "--variants", action="store_true", help="use the other games and player counts instead of Classic"
    )
    parser.add_argument("--show", action="store_true", help="print each hint with its position")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    rule_sets, durations, counts = VARIANT_RULE_SETS if args.variants else CLASSIC_RULE_SETS, [], Counter[str]()
    for hand_index in range(args.hands):
        for view, suggestion, cpu_seconds in iter_timed_hints(
            rule_sets[hand_index % len(rule_sets)], f"{args.seed}/{hand_index}"
        ):
            if args.show:
                print(format_hint_line(view, suggestion), flush=True)
            durations.append(cpu_seconds)
            reason, is_lead = suggestion.reason, not view.must_pass and not view.board.trick
            counts["about a lead"] += is_lead
            counts["with no reason"] += reason is None
            counts["about a lead, with no reason"] += is_lead and reason is None
            counts["close calls"] += bool(reason and reason.code == MoveReasonCode.CLOSE_CALL)
            counts["deviating from standard strategy"] += bool(reason and reason.overridden_advice)
    print(f"{len(durations)} hints: " + "; ".join(f"{count} {name}" for name, count in counts.items()))
    print(f"CPU per hint: {statistics.fmean(durations):.2f} s, at most {max(durations):.2f} s")


if __name__ == "__main__":
    main()
