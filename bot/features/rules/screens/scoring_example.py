"""A scoring example: one fictional hand, scored by the same `Rules` methods as a real one."""

from collections.abc import Sequence
from dataclasses import replace

from bot.ui.content import join_lines
from bot.ui.formatting import format_card_penalties, format_queens, join_with_and, pluralize
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Cards, Suit, filter_by_suit, parse_cards
from hearts.rules import Rules, Seat
from hearts.table.state import COMPUTER_NAMES
from render.text import format_number, format_signed_number

NAMES = ("You", *COMPUTER_NAMES)
# By seat, wrapping around at a table with fewer seats.
TAKEN_CARDS = ("2H 3H 4H", "5H 6H 7H 8H QS", "9H TH", "JH QH KH AH")
STARTING_TOTALS_PERCENT = (71, 88, 64, 79, 75, 68)  # Totals before the hand, as percentages of the target.
JACK_TAKER_SEAT, SHOOTER_SEAT = 0, 2


def format_scoring_example(rules: Rules) -> str:
    # More players would not fit on a page.
    rules = replace(rules, players=min(rules.players, len(STARTING_TOTALS_PERCENT)))
    piles = _add_jack_of_diamonds(
        rules, [parse_cards(" ".join((TAKEN_CARDS * rules.deck_count)[seat :: rules.players])) for seat in rules.seats]
    )
    penalty_cards = tuple(filter(rules.get_penalty, rules.deck))
    moon_piles = _add_jack_of_diamonds(rules, [penalty_cards if seat == SHOOTER_SEAT else () for seat in rules.seats])
    totals_before = [rules.target * STARTING_TOTALS_PERCENT[rules.get_side(seat)[0]] // 100 for seat in rules.seats]
    scores, moon_scores = rules.compute_scores(piles), rules.compute_scores(moon_piles, tuple(totals_before))
    totals_after = [total + score for total, score in zip(totals_before, scores, strict=True)]
    sides = rules.sides
    jack_text = " (and you still the J♦)" if rules.jack else ""
    return join_lines(
        f"{format_card_penalties(rules)}. Say a hand ends like this:",
        *(f"- {NAMES[seat]} took {_format_pile_score(rules, piles[seat])}" for seat in rules.seats),
        "**The totals**" + (", which partners share" if rules.has_partners else ""),
        *(
            f"- {_format_example_player_names(side)}: {totals_before[side[0]]} → **{totals_after[side[0]]}**"
            for side in sides
        ),
        _format_example_outcome(rules, totals_after),
        f"**A moon:** had {NAMES[SHOOTER_SEAT]} taken every ♥ and {format_queens(rules)}{jack_text}:",
        ", ".join(
            f"{_format_example_player_names(side)} {format_signed_number(moon_scores[side[0]])}" for side in sides
        )
        + ".",
    )


def _add_jack_of_diamonds(rules: Rules, piles: Sequence[Cards]) -> list[Cards]:
    return [
        (*pile, JACK_OF_DIAMONDS) if rules.jack and seat == JACK_TAKER_SEAT else pile for seat, pile in enumerate(piles)
    ]


def _format_pile_score(rules: Rules, pile: Cards) -> str:
    if not pile:
        return "no points: **0**"
    hearts = filter_by_suit(pile, Suit.HEARTS)
    other_scoring_cards = [card for card in (QUEEN_OF_SPADES, JACK_OF_DIAMONDS) if card in pile]
    has_uniform_penalty = len(set(map(rules.get_penalty, hearts))) == 1
    hearts_text = (
        pluralize(len(hearts), "heart")
        if has_uniform_penalty
        else " ".join(card.rank_label for card in hearts) + " of ♥"
    )
    heart_points, *other_points = sum(map(rules.get_penalty, hearts)), *map(rules.get_points, other_scoring_cards)
    calculation = (
        f"{heart_points} {' '.join(f'+ {points}' if points > 0 else f'− {-points}' for points in other_points)} = "
        if other_points
        else ""
    )
    return (
        f"{join_with_and([hearts_text, *(f'the {card}' for card in other_scoring_cards)])}: "
        f"{calculation}**{format_number(heart_points + sum(other_points))}**"
    )


def _format_example_player_names(seats: Sequence[Seat]) -> str:
    return join_with_and(NAMES[seat] for seat in seats)


def _format_example_outcome(rules: Rules, totals: Sequence[int]) -> str:
    winners = rules.winners(totals, hands_played=0)
    if winners:
        verb = "wins" if len(winners) == 1 and winners != (0,) else "win"
        return f"{rules.target} has been reached, so the match is over. {_format_example_player_names(winners)} {verb}."
    if max(totals) >= rules.target:
        return f"{rules.target} has been reached, but the lowest are tied, so play goes on."
    return f"Nobody has reached {rules.target}, so play goes on" + (" if any hands are left." if rules.hands else ".")
