"""A full tournament with absences, departures, latecomers and crashes must match an independent recount."""

from contextlib import asynccontextmanager, suppress
from fractions import Fraction
from random import Random

from data.database import StorageError
from data.tournaments import deals, history
from hearts.computers import easy
from hearts.record import ActionKind, MoveSource
from hearts.table import play, presence
from hearts.table.state import TablePhase
from hearts.table.transition import normalize_table_state
from hearts.tournament.standings import compute_tournament_standings
from tests.bot.tournaments.helpers import (
    create_tournament,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
)

DEAL_COUNT, ON_TIME_COUNT, LATE_COUNT = 8, 28, 4


def fail_writes_after(harness, transaction_count):
    """Make every write fail after `transaction_count` transactions, as if the process had been killed.

    Return a function that reports whether a write has failed.
    """
    original_transaction, original_write, remaining = (
        harness.db.transaction,
        harness.db.execute_write,
        [transaction_count],
    )

    def count_transaction():
        remaining[0] -= 1
        if remaining[0] < 0:
            raise StorageError("killed")

    @asynccontextmanager
    async def open_counted_transaction(durable=True):
        count_transaction()
        async with original_transaction(durable) as tx:
            yield tx

    async def execute_counted_write(*arguments, **options):
        count_transaction()
        return await original_write(*arguments, **options)

    harness.db.transaction, harness.db.execute_write = open_counted_transaction, execute_counted_write
    return lambda: remaining[0] < 0


def build_player_step(behaviours, rng):
    """Return a table event in which each present person takes their pending action, per `behaviours`."""

    def apply_step(table, now):
        for seat, state in enumerate(table.seat_states):
            behaviour = behaviours.get(state.person)
            if table.over or behaviour in (None, "absent") or (behaviour == "flaky" and table.board.hand_index % 2):
                continue
            table = presence.reclaim_seat(table, now, state.person)
            if behaviour == "leaver" and len(table.board.tricks) > 4 and rng.random() < 0.2:
                table = presence.leave_table(table, now, state.person)
            elif table.phase == TablePhase.SUMMARY:
                table = play.mark_ready_for_next_hand(table, now, state.person, state.decision)
            elif normalize_table_state(table, now).seat_states[seat].waiting_since is not None:
                view = table.record.hand.view(seat)
                cards = easy.choose_move(view) if view.must_pass else (rng.choice(view.legal),)
                table = play.submit_move(table, now, state.person, state.decision, cards)
        return table

    return apply_step


def compute_reference_score(board, seat):
    taken = [sum(13 if card.code == "QS" else card.code[1] == "H" for card in pile) for pile in board.piles]
    return taken[seat] if 26 not in taken else -26 if taken[seat] == 26 else 26


async def recount_standings(harness, tournament):
    """Return each person's `(place, total)`, computed independently from the hand logs and Expert's lines."""
    tables = [
        await harness.load_table(match_id) for (match_id,) in await harness.db.fetch_all("SELECT id FROM matches")
    ]
    totals, missed = dict.fromkeys(tournament.people, Fraction(0)), dict.fromkeys(tournament.people, 0)
    for index in range(DEAL_COUNT):
        expert = await deals.load_expert_played_hand(harness.db, tournament.id, index)
        records = [
            record for table in tables for record in table.records if record.hand.dealt_cards == expert.dealt_cards
        ]
        assert len(records) == len(tournament.get_round_tables(index // 4))
        for person in tournament.people:
            result, away = 3, True
            for own_record in (record for record in records if person in record.people):
                seat = own_record.people.index(person)
                others = [
                    compute_reference_score(other_hand.board, seat)
                    for other_hand in (expert, *records)
                    if other_hand is not own_record
                ]
                result = min(
                    13, max(-13, compute_reference_score(own_record.board, seat) - Fraction(sum(others), len(others)))
                )
                actors = [
                    move.actor for move in own_record.moves if move.seat == seat and move.actor != MoveSource.AUTOMATIC
                ]
                away = own_record.has_action(seat, ActionKind.LEAVE) or 4 * actors.count(MoveSource.COVER) > len(actors)
            totals[person] += max(result, 3) if away else result
            missed[person] += away
    ranks = {person: (2 * missed[person] > DEAL_COUNT, totals[person]) for person in totals}
    assert {0, 4, DEAL_COUNT} <= set(missed.values())
    ranks = {person: rank for person, rank in ranks.items() if missed[person] < DEAL_COUNT}
    return {person: (1 + sum(other < rank for other in ranks.values()), rank[1]) for person, rank in ranks.items()}


async def test_the_standings_of_a_live_tournament_for_32_match_a_recount_of_its_stored_plays(harness):
    rng = Random(19)
    players = [harness.create_player(f"P{index}") for index in range(ON_TIME_COUNT + LATE_COUNT)]
    await create_tournament(harness, *players[:ON_TIME_COUNT], format="live", deals=DEAL_COUNT)
    await players[0].tap_button("Start", get_signup_post(harness))
    await harness.advance_time(4)
    for latecomer in players[ON_TIME_COUNT:]:
        await latecomer.tap_button("Play", get_signup_post(harness))
    kinds = ["absent"] * 2 + ["flaky"] * 2 + ["leaver"] * 2 + ["keen"] * 22
    behaviours = dict(
        zip(
            (await load_latest_tournament(harness)).people,
            rng.sample(kinds, ON_TIME_COUNT) + ["keen"] * LATE_COUNT,
            strict=True,
        )
    )
    kill_count, is_dead = 0, fail_writes_after(harness, rng.randrange(400))
    for _ in range(3000):
        if (tournament := await load_latest_tournament(harness)).over:
            break
        with suppress(StorageError):
            for tournament_table in (candidate for candidate in tournament.tables if not candidate.over):
                await harness.bot.services.tables.apply_event(
                    tournament_table.match, build_player_step(behaviours, rng)
                )
        await harness.advance_time(4)
        if is_dead():
            await harness.restart_bot(downtime_seconds=rng.choice([0, 100]))
            kill_count, is_dead = kill_count + 1, fail_writes_after(harness, rng.randrange(400))
    await harness.restart_bot()
    await harness.advance_time(30)
    [finished] = await history.fetch_finished_tournaments(harness.db, tournament.server, 0, harness.clock.now())
    assert {placing.person: (placing.place, placing.total) for placing in finished.placings} == await recount_standings(
        harness, tournament
    )
    assert (
        len(compute_tournament_standings(await load_latest_tournament(harness))),
        len(get_result_posts(harness)),
        len(harness.get_pinged_ids()),
    ) == (ON_TIME_COUNT + LATE_COUNT, 1, ON_TIME_COUNT)
    assert kill_count >= 5
