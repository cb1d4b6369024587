"""The engine protocol: one JSON request per line and one JSON response per line. See `docs/computers.md`."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Annotated, BinaryIO, Literal

from pydantic import BaseModel, BeforeValidator, Field, PlainValidator, ValidationError

from hearts.board import Board, Play
from hearts.cards import Card, format_card_codes
from hearts.computers import choose
from hearts.errors import MustFollowSuitError, Refusal
from hearts.legality import find_active_play_constraint
from hearts.options import Level
from hearts.rules import PASS_SIZE, Direction, Game, HeartLeads, Moon, Passing, Rules, Scores
from hearts.validation import MAX_INTEGER
from hearts.view import SeatView

MAX_LINE_BYTES = 65_536  # Excludes the line feed. The largest valid request is about 2,000 bytes.


def _reject_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


def _normalize_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_CASE_INSENSITIVE = BeforeValidator(_normalize_case)
_Card = Annotated[Card, PlainValidator(lambda code: Card.parse(str(code)))]
_Integer = Annotated[int, BeforeValidator(_reject_boolean)]


class _EngineRules(BaseModel, extra="forbid"):
    game: Annotated[Game, _CASE_INSENSITIVE] = Game.CLASSIC
    players: _Integer = 4
    jack: bool = False
    moon: Annotated[Moon, _CASE_INSENSITIVE] = Moon.ADD
    target: Annotated[_Integer, Field(gt=0, le=MAX_INTEGER)] = 0  # 0 selects the game's default target.
    queen_breaks: bool = False
    heart_leads: Annotated[HeartLeads, _CASE_INSENSITIVE] = HeartLeads.BROKEN
    first_trick_points: bool = False
    passing: Annotated[Passing, _CASE_INSENSITIVE] = Passing.CYCLE


class _EngineRequest(BaseModel, extra="forbid"):
    type: Annotated[Literal["pass", "play"], _CASE_INSENSITIVE]
    seat: _Integer
    hand: tuple[_Card, ...]
    direction: Annotated[Direction, _CASE_INSENSITIVE]
    rules: _EngineRules = Field(default_factory=_EngineRules)
    scores: tuple[Annotated[_Integer, Field(gt=-MAX_INTEGER, lt=MAX_INTEGER)], ...] = ()
    passed: tuple[_Card, ...] = ()
    received: tuple[_Card, ...] = ()
    plays: tuple[tuple[_Integer, _Card], ...] = ()
    legal: frozenset[_Card] | None = None


def iter_engine_responses(level: Level, requests: BinaryIO) -> Iterator[str]:
    """Yield one JSON response for each non-blank line of `requests`, as soon as that line has been read.

    A line over `MAX_LINE_BYTES` yields its error before the rest of the line is read and discarded.
    """
    while line := requests.readline(MAX_LINE_BYTES + 1):
        if len(line.removesuffix(b"\n")) > MAX_LINE_BYTES:
            yield _format_error_response(f"a line may hold at most {MAX_LINE_BYTES:,} bytes")
            while line and not line.endswith(b"\n"):
                line = requests.readline(MAX_LINE_BYTES)
            continue
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            yield _format_error_response("the line isn't UTF-8 text")
            continue
        if text.strip():
            yield handle_engine_request(level, text)


def handle_engine_request(level: Level, line: str) -> str:
    """Return the JSON response to the request in `line`: the chosen move, or an `error` if the request is invalid."""
    try:
        view = _build_seat_view(_EngineRequest.model_validate_json(line))
        chosen_codes = [card.code for card in choose(level, view)]
    except ValidationError as error:
        return _format_error_response(_format_validation_error(error))
    except Refusal as refusal:
        return _format_error_response(str(refusal))
    return json.dumps({"cards": chosen_codes} if view.must_pass else {"card": chosen_codes[0]})


def _format_error_response(message: str) -> str:
    return json.dumps({"error": message})


def _format_validation_error(error: ValidationError) -> str:
    """Return one message from `error`, preferring an unknown field, since a misspelling may explain a missing one."""
    detail = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
    field_path, message = ".".join(map(str, detail["loc"])), detail["msg"].removeprefix("Value error, ")
    if detail["type"] == "extra_forbidden":
        known_fields = _EngineRules.model_fields if len(detail["loc"]) > 1 else _EngineRequest.model_fields
        message = f"there is no such field, only {', '.join(known_fields)}"
    return f"{field_path}: {message}" if field_path else message


def _build_seat_view(request: _EngineRequest) -> SeatView:
    rules = Rules(**request.rules.model_dump())
    totals = request.scores or (0,) * rules.players
    _require_condition(request.seat in rules.seats, f"seat: seats run from 0 to {rules.players - 1}")
    _require_condition(len(totals) == rules.players, f"scores: there must be one for each of {rules.players} seats")
    direction_message = f"{rules.players} players never pass that way, only {', '.join(rules.pass_cycle)}"
    _require_condition(request.direction in rules.pass_cycle, f"direction: by these rules {direction_message}")
    _validate_cards(rules, request)
    hand = tuple(sorted(request.hand))
    if request.type == "pass":
        _require_condition(request.direction != Direction.HOLD, "direction: nothing is passed on a hold hand")
        _require_condition(not request.plays, "plays: the pass comes before any card is played")
        return SeatView(Board(rules, 0, request.direction, totals, frozenset(rules.seats)), request.seat, hand)
    board = _replay_plays(rules, request, totals)
    view = SeatView(board, request.seat, hand, tuple(sorted(request.passed)), tuple(sorted(request.received)))
    _validate_pass_exchange(view)
    _validate_suit_following(view)
    _validate_void_suits(view)
    _require_condition(
        request.legal in (None, set(view.legal)), f"legal: the rules allow {format_card_codes(view.legal)}"
    )
    return view


def _validate_cards(rules: Rules, request: _EngineRequest) -> None:
    card_counts = Counter((*request.hand, *(card for _, card in request.plays)))
    not_in_deck = {*card_counts, *request.passed, *request.received} - set(rules.deck)
    _require_condition(
        not not_in_deck, f"{format_card_codes(sorted(not_in_deck))} is left out of the deck for {rules.players} players"
    )
    duplicates = [card for card, count in card_counts.items() if count > rules.deck_count]
    _require_condition(
        not duplicates,
        f"{format_card_codes(duplicates)} appears {'more than ' * (rules.deck_count > 1)}twice in hand and plays",
    )
    expected_count = rules.hand_size - sum(seat == request.seat for seat, _ in request.plays)
    _require_condition(
        len(request.hand) == expected_count, f"hand: it should hold {expected_count} cards, not {len(request.hand)}"
    )


def _replay_plays(rules: Rules, request: _EngineRequest, totals: Scores) -> Board:
    first_seat, opening_card = request.plays[0] if request.plays else (request.seat, min(request.hand))
    board = Board(rules, 0, request.direction, totals, turn=first_seat)
    is_legal_opening = opening_card in SeatView(board, first_seat, (opening_card,)).legal
    opening_rule = f"open with {rules.opening_card.code}" if rules.opening_card else "lead the first card"
    _require_condition(is_legal_opening and first_seat in rules.seats, f"plays: a seat must {opening_rule}")
    for seat, card in request.plays:
        if seat != board.turn:
            raise Refusal(f"plays: seat {seat} plays {card.code} out of turn")
        board = board.apply_play(Play(seat, card))
    _require_condition(board.turn == request.seat, f"seat: it is not the turn of seat {request.seat}")
    return board


def _validate_pass_exchange(view: SeatView) -> None:
    board = view.board
    expected_count = 0 if board.direction == Direction.HOLD else PASS_SIZE
    holders = {card: seat for seat, card in board.plays} | dict.fromkeys(view.hand, view.seat)
    for field_name, exchanged in (("passed", view.passed), ("received", view.received)):
        _require_condition(
            not exchanged or len(set(exchanged)) == len(exchanged) == expected_count,
            f"{field_name}: it should be {expected_count} cards",
        )
    receiver = board.get_pass_receiver(view.seat)
    for card in view.passed:
        _require_condition(
            holders.get(card, receiver) == receiver, f"passed: {card.code} did not reach seat {receiver}"
        )
    for card in view.received:
        _require_condition(holders.get(card) == view.seat, f"received: {card.code} did not reach seat {view.seat}")


def _list_known_holdings(view: SeatView) -> list[Play]:
    """Return a `Play(holder, card)` for each unplayed card whose holder `view` reveals."""
    played = {card for _, card in view.board.plays}
    passed_holdings = [
        Play(view.board.get_pass_receiver(view.seat), card) for card in view.passed if card not in played
    ]
    return [*(Play(view.seat, card) for card in view.hand), *passed_holdings]


def _validate_suit_following(view: SeatView) -> None:
    """Raise `Refusal` if a seat played off-suit while it is known to have held a card of the led suit."""
    plays = view.board.plays
    known_holdings, board = (*plays, *_list_known_holdings(view)), replace(view.board, tricks=(), trick=())
    for index, (seat, card) in enumerate(plays):
        held = [other for holder, other in known_holdings[index:] if holder == seat]
        constraint = find_active_play_constraint(board.constraints, held)
        if constraint and constraint.error_type is MustFollowSuitError and card not in constraint.allowed:
            withheld = next(other for other in held if other in constraint.allowed)
            raise Refusal(f"plays: seat {seat} held {withheld.code} and did not follow suit")
        board = board.apply_play(Play(seat, card))


def _validate_void_suits(view: SeatView) -> None:
    """Raise `Refusal` unless some deal is consistent with all the voids shown, which deal sampling requires."""
    rules, voids, known_holdings = view.rules, view.board.voids, (*view.board.plays, *_list_known_holdings(view))
    known_counts = Counter(seat for seat, _ in known_holdings)
    unknown_counts = Counter(card.suit for card in rules.deck) - Counter(card.suit for _, card in known_holdings)
    void_suits = sorted(frozenset().union(*voids))
    for suits in (subset for size in range(len(void_suits)) for subset in combinations(void_suits, size + 1)):
        eligible_seats = [seat for seat in rules.seats if not voids[seat].issuperset(suits)]
        capacity = rules.undealt_count + sum(rules.hand_size - known_counts[seat] for seat in eligible_seats)
        if sum(unknown_counts[suit] for suit in suits) > capacity:
            raise Refusal(
                f"plays: nobody is left to hold the rest of the {' and '.join(suit.plural for suit in suits)}"
            )


def _require_condition(condition: bool, message: str) -> None:
    if not condition:
        raise Refusal(message)
