"""Check what panels displayed, parsed from message text and image alt text, against the database."""

import re
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.fake_discord import Message
from data import matches, people
from data.connection import open_database
from data.database import Database
from hearts.record import ActionKind, HandRecord, MoveSource
from hearts.table.state import MatchEndReason, Table

_HAND_NUMBER_PATTERN = re.compile(r"Hand (\d+)\.")
_SCORE_SHEET_PATTERN = re.compile(r"Scores of hand (\d+)\.")
_TOTAL_PATTERN = re.compile(r"total (−?\d+)")
_PASSED_PATTERN = re.compile(r"You passed|Passed ")
_HELD_CARDS_PATTERN = re.compile(r"(?:Your cards|Raised): [^.]*")
_CARD_NAME_PATTERN = re.compile(r"\w+ of (?:clubs|diamonds|hearts|spades)")
_TEXT_ONLY_TRICK_PATTERN = re.compile(r"^(?:Trick|.+ took trick) (\d+)\b", re.MULTILINE)
_TEXT_ONLY_CARD_PATTERN = re.compile(
    rf"^(?!-#).+: ({_CARD_NAME_PATTERN.pattern})(?:, (?:winning|won)\*\*)?$", re.MULTILINE
)

Frame = frozenset[str]  # Card names in the current and previous trick, which identify a position in a hand.
type TrickSnapshot = tuple[int, tuple[str, ...]]  # The 1-based trick number, and the cards played to it so far.


class ObservedHand(NamedTuple):
    hand_index: int
    discord_id: int


@dataclass
class AuditResult:
    shown_count: int = 0  # Positions, passes and score sheets that panels displayed.
    lost_count: int = 0  # Displayed items that the database does not confirm.
    expected_frame_count: int = 0
    dropped_frame_count: int = 0
    timed_out_count: int = 0  # Turns that a computer played because the person's clock expired.
    unfinished_count: int = 0
    miscounted_count: int = 0  # Matches without exactly one outcome row per person for each hand and result.


class DisplayAuditor:
    def __init__(self) -> None:
        self.frames: dict[int, dict[ObservedHand, set[Frame]]] = defaultdict(lambda: defaultdict(set))
        # From text-only panels, which omit the hand number.
        self.tricks: dict[int, set[TrickSnapshot]] = defaultdict(set)
        self.match_ids: set[int] = set()
        self.passes: dict[int, set[ObservedHand]] = defaultdict(set)
        self.totals: dict[int, set[tuple[int, tuple[int, ...]]]] = defaultdict(set)

    def record_panel(self, match_id: int, panel: Message) -> None:
        self.match_ids.add(match_id)
        alt_text = "".join(attachment.description or "" for attachment in panel.attachments)
        if regex_match := _SCORE_SHEET_PATTERN.search(alt_text):
            totals = tuple(int(total.replace("−", "-")) for total in _TOTAL_PATTERN.findall(alt_text))
            self.totals[match_id].add((int(regex_match[1]) - 1, totals))
        elif panel.viewer and (regex_match := _HAND_NUMBER_PATTERN.search(alt_text)):
            observed_hand = ObservedHand(int(regex_match[1]) - 1, panel.viewer.id)
            self.frames[match_id][observed_hand].add(
                frozenset(_CARD_NAME_PATTERN.findall(_HELD_CARDS_PATTERN.sub("", alt_text)))
            )
            if _PASSED_PATTERN.search(panel.content):
                self.passes[match_id].add(observed_hand)
        elif (regex_match := _TEXT_ONLY_TRICK_PATTERN.search(panel.content)) and (
            cards := _TEXT_ONLY_CARD_PATTERN.findall(panel.content)
        ):
            self.tricks[match_id].add((int(regex_match[1]), tuple(cards)))

    async def audit_database(self, database_path: Path, since: float = 0) -> AuditResult:
        """Compare the recorded panels with the database. The bot process must not be running.

        A copy is read, so that the bot's next start finds its files unmodified.
        """
        with TemporaryDirectory() as temporary_directory:
            for file in database_path.parent.glob(f"{database_path.name}*"):
                shutil.copy(file, temporary_directory)
            async with open_database(Path(temporary_directory, database_path.name)) as db:
                result = AuditResult()
                for match_id in {*self.frames, *self.tricks}:
                    await self._audit_match(db, match_id, since, result)
        return result

    async def _audit_match(self, db: Database, match_id: int, since: float, result: AuditResult) -> None:
        table = await matches.load_match_table(db, match_id)
        records = dict(enumerate(table.records if table else ()))
        stored_tricks = {trick for record in records.values() for trick in _list_trick_snapshots(record)}
        confirmations = [trick in stored_tricks for trick in self.tricks[match_id]]
        for observed_hand, seen_frames in list(self.frames[match_id].items()):
            record, person = (
                records.get(observed_hand.hand_index),
                await people.find_person_by_discord_id(db, observed_hand.discord_id),
            )
            if record is None or person is None:
                confirmations += [False] * len(seen_frames)
                continue
            frames = _list_expected_frames(record)
            confirmations += [frame in frames for frame in seen_frames]
            if observed_hand in self.passes[match_id]:
                confirmations.append(record.has_action(record.people.index(person.id), ActionKind.PASS))
            if seen_indexes := [frames.index(frame) for frame in seen_frames if frame in frames]:
                expected_indexes = [
                    play_count
                    for play_count in _compute_expected_frame_indexes(record, since)
                    if min(seen_indexes) <= play_count <= max(seen_indexes)
                ]
                result.expected_frame_count += len(expected_indexes)
                result.dropped_frame_count += sum(
                    frames[play_count] not in seen_frames for play_count in expected_indexes
                )
        for hand_index, totals in self.totals[match_id]:
            confirmations.append(
                hand_index in records
                and records[hand_index].board.over
                and records[hand_index].board.totals_after == totals
            )
        result.shown_count += len(confirmations)
        result.lost_count += confirmations.count(False)
        result.timed_out_count += sum(
            move.actor == MoveSource.COVER for record in records.values() for move in record.moves
        )
        result.miscounted_count += not table or await _fetch_outcome_counts(
            db, match_id
        ) != _compute_expected_outcome_counts(table)
        result.unfinished_count += not table or table.end_reason != MatchEndReason.PLAYED_OUT


async def _fetch_outcome_counts(db: Database, match_id: int) -> tuple[int, ...]:
    count_sql = "SELECT count(*) FROM {}_outcomes WHERE match = ?1"
    return tuple(await db.fetch_one(f"SELECT ({count_sql.format('hand')}), ({count_sql.format('match')})", match_id))


def _compute_expected_outcome_counts(table: Table) -> tuple[int, int]:
    hand_count = sum(record.board.over for record in table.records)
    return hand_count * len(table.people), bool(table.winners) * len(table.people)


def _list_expected_frames(record: HandRecord) -> list[Frame]:
    """Return every frame of `record`, indexed by the number of cards played."""
    card_names, player_count = [play.card.name for play in record.board.plays], record.board.rules.players
    return [
        frozenset(card_names[max(play_count // player_count - 1, 0) * player_count : play_count])
        for play_count in range(len(card_names) + 1)
    ]


def _list_trick_snapshots(record: HandRecord) -> list[TrickSnapshot]:
    """Return the state of the current trick after each card played in `record`."""
    card_names, player_count = [play.card.name for play in record.board.plays], record.board.rules.players
    return [
        (play_index // player_count + 1, tuple(card_names[play_index - play_index % player_count : play_index + 1]))
        for play_index in range(len(card_names))
    ]


def _compute_expected_frame_indexes(record: HandRecord, since: float) -> set[int]:
    """Return the play counts at which Brisk speed guarantees a frame, for moves made at or after `since`.

    A frame is expected before each person's card and at the end of each trick. A person's card is therefore always in
    the next frame, with any computer cards that immediately follow it.
    """
    indexes = set()
    for play_count, move in enumerate((move for move in record.moves if move.kind == ActionKind.PLAY), 1):
        if move.timestamp >= since and move.actor == MoveSource.PERSON:
            indexes.add(play_count - 1)
        if (
            move.timestamp >= since
            and move.actor != MoveSource.AUTOMATIC
            and play_count % record.board.rules.players == 0
        ):
            indexes.add(play_count)
    return indexes
