"""Turns that need no decision: those in a hand whose scores are determined, and those with one legal card."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from hearts.cards import ACE, Card
from hearts.hand import Hand
from hearts.record import ActionKind, HandRecord, MoveSource
from hearts.rules import Seat
from hearts.table.state import Table

# Samples used until enough of the person's own are known.
DEFAULT_THINK_SECONDS = 1.4, 1.8, 2.2, 2.7, 3.3, 4.0, 5.5, 8.0
MAX_THINK_SECONDS = 15  # Below the 20 s after which the shortest clock sends its reminder.
SAMPLED_HAND_COUNT = 3


def is_hand_outcome_determined(hand: Hand) -> bool:
    """Return whether the scores of `hand` are the same however the remaining cards are played."""
    board = hand.board
    return (
        len(board.tricks) >= board.rules.hand_size - 1
        or board.all_scoring_cards_taken
        or find_remaining_tricks_winner(hand) is not None
    )


def find_remaining_tricks_winner(hand: Hand) -> Seat | None:
    """Return the leader if each of their cards beats every unseen card of its suit, and otherwise None.

    Every card must win, because a leader who holds a loser may choose to give up the lead.
    """
    board = hand.board
    if board.turn is None:
        return None
    leader = board.trick[0].seat if board.trick else board.turn
    leader_cards = [*hand.held_cards[leader], *(play.card for play in board.trick[:1])]
    seen, rules = [*leader_cards, *(play.card for trick in board.tricks for play in trick)], board.rules
    threats = (Card(card.suit, rank) for card in leader_cards for rank in range(ACE, card.rank - 1, -1))
    can_be_beaten = any(seen.count(threat) < rules.deck_count and threat in rules.deck for threat in threats)
    return None if can_be_beaten else leader


def find_auto_finish_winner(record: HandRecord) -> Seat | None:
    """Return the guaranteed winner for whom the hand is or was auto-finished, or None if no points remained."""
    board, rules = record.board, record.board.rules
    automatic_count = sum(move.actor == MoveSource.AUTOMATIC for move in record.moves)
    start_trick_index = (len(board.plays) - automatic_count) // rules.players
    start_board = (
        board if start_trick_index == len(board.tricks) else replace(board, tricks=board.tricks[:start_trick_index])
    )
    if start_trick_index >= rules.hand_size - 1 or start_board.all_scoring_cards_taken:
        return None
    if board.over:
        return board.tricks[-1][0].seat
    return find_remaining_tricks_winner(record.hand)


def should_autoplay(table: Table, seat: Seat) -> bool:
    """Return whether the person at `seat` has autoplay enabled and exactly one distinct legal card."""
    is_enabled = table.has_autoplay(table.seat_states[seat].person)
    return is_enabled and len(set(table.record.hand.view(seat).legal)) == 1


def sample_think_time(table: Table, seat: Seat) -> float:
    """Return a delay in seconds sampled from the person's recent move times, so that autoplay does not reveal a forced
    card.
    """
    person = table.seat_states[seat].person
    durations = [
        move.timestamp - previous_move.timestamp
        for record in table.records[-SAMPLED_HAND_COUNT:]
        for previous_move, move in pairwise(record.moves)
        if (record.people[move.seat], move.kind, move.actor) == (person, ActionKind.PLAY, MoveSource.PERSON)
    ]
    # The seed includes the hidden deal, so nobody else can predict the delay, and a restart reproduces it.
    rng = Random(f"{table.id} {len(table.record.moves)} {table.record.hand.dealt_cards}")
    sample = rng.choice([*durations, *DEFAULT_THINK_SECONDS[len(durations) :]])
    return min(sample * rng.uniform(0.85, 1.15), MAX_THINK_SECONDS * rng.uniform(0.7, 1))
