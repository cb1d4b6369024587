"""Serialize a person's matches for their data export. Each hand has only what their seat could see."""

import json
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Any

from data import matches
from data.matches import CorruptMatchError, StoredMatch
from hearts.cards import format_card_codes
from hearts.outcomes import build_match_outcomes
from hearts.record import HandRecord, PersonId
from hearts.rules import Seat
from hearts.table.mode import DealSource
from hearts.table.state import Table


def serialize_matches(batch: Sequence[StoredMatch], person: PersonId, closed_days: Container[date]) -> list[bytes]:
    """Return one encoded JSON object for each match in `batch`. Run this in a worker.

    A match is omitted if it is corrupt, or if other people can still play its deals.
    """
    serialized_matches = []
    for stored_match in batch:
        with suppress(CorruptMatchError):
            table = matches.deserialize_match_table(stored_match)
            is_daily = table.capabilities.deal_source == DealSource.DAILY
            if date.fromisoformat(table.day) in closed_days if is_daily else not table.sealed_until:
                serialized_matches.append(
                    json.dumps(_serialize_match(table, person), ensure_ascii=False, indent=1).encode()
                )
    return serialized_matches


def _serialize_match(table: Table, person: PersonId) -> dict[str, Any]:
    return {
        "opened_at": format_iso_time(table.opened_at),
        "server": table.channel_ref.server and str(table.channel_ref.server),
        "channel": str(table.channel_ref.channel),
        "mode": table.mode,
        "day": table.day or None,
        "tournament": table.tournament and table.tournament.id,
        "options": asdict(table.options),
        "newcomer_help": person in table.assisted_people,
        "ending": table.end_reason,
        "won": table.over and any(outcome.won for outcome in build_match_outcomes(table) if outcome.person == person),
        "hands": list(_serialize_hands(table, person)),
    }


def _serialize_hands(table: Table, person: PersonId) -> Iterator[dict[str, Any]]:
    for record in table.records:
        if record.board.over and (seat := record.find_seat(person)) is not None:
            view = record.hand.view(seat)
            yield {
                "number": view.board.hand_index + 1,
                "seat": seat,
                "pass": view.board.direction,
                "dealt": format_card_codes(record.hand.reset_to_deal().view(seat).hand),
                "passed": format_card_codes(view.passed),
                "received": format_card_codes(view.received),
                "tricks": [
                    f"{trick[0].seat}: {format_card_codes(card for _, card in trick)}" for trick in view.board.tricks
                ],
                "scores": view.board.scores,
                "log": _format_seat_log(record, seat),
            }


def _format_seat_log(record: HandRecord, seat: Seat) -> list[str]:
    return [
        f"{format_iso_time(entry.timestamp)} {entry.kind}"
        + (f" {format_card_codes(entry.cards)} ({entry.actor})" if entry.cards else "")
        for entry in record.log
        if entry.seat == seat
    ]


def format_iso_time(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="seconds")
