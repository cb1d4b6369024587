"""Serialization of deals, logs and lines of play."""

import json
import zlib
from collections.abc import Iterable

from hearts.board import Play
from hearts.cards import format_card_codes, parse_cards
from hearts.hand import Action, Deal, PassAction
from hearts.record import ActionKind, HandLogEntry, MoveSource, PersonId


def serialize_deal(deal: Deal) -> str:
    return "/".join(map(format_card_codes, deal))


def parse_deal(text: str) -> Deal:
    return tuple(map(parse_cards, text.split("/")))


def serialize_person_ids(people: Iterable[PersonId | None]) -> str:
    return json.dumps(list(people), separators=(",", ":"))


def parse_person_ids(text: str) -> tuple[PersonId | None, ...]:
    return tuple(json.loads(text))


def serialize_hand_log_entry(entry: HandLogEntry) -> str:
    """Return `entry` as text, such as `1767225600.0 2 play person QS`."""
    return f"{entry.timestamp:.1f} {entry.seat} {entry.kind} {entry.actor} {format_card_codes(entry.cards)}"


def parse_hand_log_entry(text: str) -> HandLogEntry:
    timestamp, seat, kind, actor, card_codes = text.split(" ", 4)
    return HandLogEntry(float(timestamp), int(seat), ActionKind(kind), MoveSource(actor), parse_cards(card_codes))


def compress_hand_log(log: Iterable[HandLogEntry]) -> bytes:
    return zlib.compress("\n".join(map(serialize_hand_log_entry, log)).encode())


def decompress_hand_log(compressed: bytes) -> list[HandLogEntry]:
    return list(map(parse_hand_log_entry, zlib.decompress(compressed).decode().splitlines()))


def serialize_action_sequence(line: Iterable[Action]) -> str:
    """Return the actions of `line` as text, such as `0 2C 3C 4C,…,2 QS`."""
    return ",".join(
        f"{action.seat} {format_card_codes(action.cards if isinstance(action, PassAction) else [action.card])}"
        for action in line
    )


def parse_action_sequence(text: str) -> tuple[Action, ...]:
    moves = ((int(move_text[0]), parse_cards(move_text[1:])) for move_text in text.split(","))
    return tuple(
        Play(seat, move_cards[0]) if len(move_cards) == 1 else PassAction(seat, move_cards)
        for seat, move_cards in moves
    )
