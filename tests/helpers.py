"""Test data builders: seat views parsed from card codes, and seeded hands played at random."""

from collections import Counter
from dataclasses import fields, replace
from itertools import product
from random import Random

from hearts.analysis.values import MoveGrade, MoveValue, PositionEvaluation, SkillCategory
from hearts.board import Board, Play
from hearts.cards import format_card_codes, parse_cards, remove_cards
from hearts.computers import choose
from hearts.counting import are_equivalent_moves
from hearts.hand import Hand, generate_deal
from hearts.reasons import MoveReason, MoveReasonCode
from hearts.review import HandReview, ReviewedDecision, compute_hand_accuracy
from hearts.rules import PASS_SIZE, Direction, Game, HeartLeads, Moon, Passing, Rules
from hearts.view import SeatView

CLASSIC = Rules()
LOW_CLUBS = "2C 3C 4C 5C"  # A first trick with no penalty cards that reveals no voids.

SINGLE_DECK_GAMES = Game.CLASSIC, Game.SPOT, Game.PARTNERSHIP
VARIANTS = (*(Rules(players=players) for players in (3, 4, 5, 6)), Rules(Game.SPOT), Rules(Game.PARTNERSHIP))
ALL_RULE_SETS = tuple(
    Rules(game, players, jack, moon)
    for game, players, jack, moon in product(SINGLE_DECK_GAMES, (3, 4, 5, 6), (False, True), (Moon.ADD, Moon.SUBTRACT))
    if game != Game.PARTNERSHIP or players == 4
)
HOUSE_RULES = (
    {"queen_breaks": True},
    {"heart_leads": HeartLeads.WITH_QUEEN},
    {"heart_leads": HeartLeads.ANY},
    {"first_trick_points": True},
    {"passing": Passing.NO_HOLD},
    {"passing": Passing.NONE},
    {"moon": Moon.BEST},
)
COMBINED_HOUSE_RULES = {**HOUSE_RULES[0], **HOUSE_RULES[1], **HOUSE_RULES[3], **HOUSE_RULES[4], **HOUSE_RULES[6]}
ALL_RULE_SETS += (
    *(Rules(**rule) for rule in HOUSE_RULES),
    *(replace(rules, **COMBINED_HOUSE_RULES) for rules in VARIANTS),
)


def format_rules_id(rules):
    """Return a pytest parameter id for `rules`, including each house rule that differs from its default."""
    changed_fields = (field for field in fields(rules)[6:] if getattr(rules, field.name) != field.default)
    house_rule_suffix = "".join(f"-{field.name}={getattr(rules, field.name)}" for field in changed_fields)
    return f"{rules.game}-{rules.players}-{rules.moon}" + "-jack" * rules.jack + house_rule_suffix


def build_play_view(hand, *tricks, rules=CLASSIC, totals=(), direction=Direction.HOLD, passed="", received=""):
    """Return the view of seat 0, on turn and holding `hand`, after `tricks` have been played.

    Each trick is a string of card codes in play order, and the last may be incomplete. The opening seat is chosen so
    that it is seat 0's turn.
    """
    played_cards = parse_cards(" ".join(tricks))
    for opening_seat in rules.seats:
        board = Board(rules, 0, direction, totals or (0,) * rules.players, turn=opening_seat)
        for card in played_cards:
            board = board.apply_play(Play(board.turn, card))
        if board.turn == 0:
            break
    held = tuple(sorted(parse_cards(hand)))
    assert len(held) == rules.hand_size - len(board.tricks), (
        f"hand has {len(held)} cards, which does not match the trick count"
    )
    assert max(Counter((*held, *played_cards)).values()) <= rules.deck_count, (
        f"a card occurs more than rules.decks ({rules.deck_count}) times"
    )
    return SeatView(board, 0, held, parse_cards(passed), parse_cards(received))


def build_pass_view(hand, *, rules=CLASSIC, direction=Direction.LEFT, totals=()):
    """Return the view of seat 0, holding `hand`, during the passing phase."""
    return Hand.from_deal(rules, build_deal(hand, rules=rules), direction, totals=totals).view(0)


def build_deal(*hands, rules=CLASSIC):
    """Return a deal that gives `hands` to the first seats and distributes the remaining cards among the others."""
    specified_hands = [parse_cards(hand) for hand in hands]
    remaining_cards = remove_cards(rules.deck, [card for held in specified_hands for card in held])
    other_seat_count = rules.players - len(specified_hands)
    return (*specified_hands, *(remaining_cards[seat::other_seat_count] for seat in range(other_seat_count)))


def choose_card_codes(level, view):
    """Return the sorted codes of the cards that the computer player of `level` chooses for `view`."""
    return format_card_codes(sorted(choose(level, view)))


def iter_hand_states(rules, seed, chooser=None):
    """Yield every state of the hand dealt from `seed`. Moves are random unless `chooser` is given."""
    rng = Random(seed)
    hand = Hand.from_deal(rules, generate_deal(rules, rng), rules.get_pass_direction(seed))
    yield hand
    while not hand.board.over:
        view = hand.next_view()
        if chooser:
            chosen = chooser(view)
        else:
            chosen = rng.sample(view.hand, PASS_SIZE) if view.must_pass else rng.sample(view.legal, 1)
        hand = hand.play(view.seat, chosen)
        yield hand


def build_evaluation(view, move, cost=0.0):
    """Return an evaluation made without search, in which `move` costs `cost` if the position has another move.

    The other move is the last legal card that is not equivalent, or the last three cards (the first three if those
    were passed). If `cost` is 0, `move` is the best, and the other moves cost 2 points.
    """
    move = tuple(sorted(move))
    moves = [view.hand[:PASS_SIZE], view.hand[-PASS_SIZE:]] if view.must_pass else [(card,) for card in view.legal]
    other_moves = [other for other in moves if not are_equivalent_moves(view, move, other)]
    best = other_moves[-1] if cost and other_moves else move
    category = (
        SkillCategory.PASSING
        if view.must_pass
        else SkillCategory.FOLLOWING
        if view.board.trick
        else SkillCategory.LEADING
    )
    reason = MoveReason(MoveReasonCode.PASS_HIGH_CARDS if view.must_pass else MoveReasonCode.HIGHEST_LOSER, best)
    costs = {cards: 0.0 if are_equivalent_moves(view, cards, best) else cost or 2.0 for cards in (best, move, *moves)}
    values = (
        MoveValue(cards, points, MoveGrade.from_cost(points), category, reason=reason)
        for cards, points in costs.items()
    )
    return PositionEvaluation(tuple(sorted(values, key=lambda value: value.cost)))


def build_review(decisions, costs=None):
    """Return a review made without search. `costs` maps decision indexes to costs, and other moves are the best."""
    reviewed = tuple(
        ReviewedDecision(index, move, build_evaluation(view, move, (costs or {}).get(index, 0.0)))
        for index, (view, move) in enumerate(decisions)
    )
    return HandReview(
        reviewed, compute_hand_accuracy([decision.played.cost for decision in reviewed]) if reviewed else None
    )
