"""Count one player's taps in a match to 100, with Standard choosing for every seat.

python -m tools.taps [MATCHES]

All counts use the same deals and moves, and differ only in which moves are played automatically.
"""

import argparse
from collections import Counter
from random import Random

from hearts import computers
from hearts.hand import deal
from hearts.options import Level
from hearts.rules import PASS_SIZE, Rules, Scores
from hearts.table.forced_moves import is_hand_outcome_determined


def count_match_taps(rng: Random) -> Counter[str]:
    rules, tap_counts, hand_index = Rules(), Counter[str](), 0
    totals: Scores = ()
    while not (totals and rules.winners(totals, hand_index)):
        hand = deal(rules, rng, hand_index, totals)
        tap_counts["needed"] += 1  # The Deal or Next hand button.
        while not (board := hand.board).over:
            view = hand.next_view()
            if view.seat == 0 and view.must_pass:
                tap_counts["needed"] += PASS_SIZE + 1
            elif view.seat == 0 and len(board.tricks) < rules.hand_size - 1 and not board.all_scoring_cards_taken:
                tap_counts[
                    "claimed" if is_hand_outcome_determined(hand) else "only card" if len(view.legal) == 1 else "needed"
                ] += 1
            hand = hand.play(view.seat, computers.choose(Level.STANDARD, view))
        totals, hand_index = hand.board.totals_after, hand_index + 1
    return tap_counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", type=int, nargs="?", default=100)
    match_count = parser.parse_args().matches
    tap_counts = sum((count_match_taps(Random(seed)) for seed in range(match_count)), Counter[str]())
    for label, tap_count in {
        "If a sure winner played on": tap_counts.total(),
        "By default": tap_counts.total() - tap_counts["claimed"],
        "With Play my only card": tap_counts["needed"],
    }.items():
        print(f"{label}: {tap_count / match_count:.1f}")


if __name__ == "__main__":
    main()
