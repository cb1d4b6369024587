"""Play tables without a bot, saving each transition as the bot would."""

from dataclasses import replace
from functools import partial
from random import Random

from data import attempts, days, matches, people
from hearts.daily.deal import DAILY_OPTIONS
from hearts.options import PlaySpeed, TableOptions
from hearts.record import MoveSource
from hearts.table import lobby, play
from hearts.table.dealer import Dealer
from hearts.table.mode import TableMode
from hearts.table.state import ChannelRef, TablePhase
from hearts.table.transition import apply_table_event

SERVER = 1


class MatchDriver:
    def __init__(self, db, seed=0):
        self.db, self.rng, self.now = db, Random(seed), 1_800_000_000.0
        self.table = None

    async def create_people(self, count):
        return [
            await people.upsert_person(self.db, 100 + index, f"P{index}", f"p{index}", None) for index in range(count)
        ]

    async def apply_transition(self, transition, *arguments):
        self.now += 1
        after = apply_table_event(self.table, lambda table, now: transition(table, now, *arguments), self.now)
        await matches.save_match_changes(self.db, self.table, after)
        self.table = after

    async def start_match(self, host, *others, **options):
        options = TableOptions(**{"target": 50, "speed": PlaySpeed.OFF, **options})
        self.table = await matches.create_match(
            self.db, lobby.create_lobby_table(ChannelRef(SERVER, 5, True), options, host.id, self.now)
        )
        for other in others:
            await self.apply_transition(lobby.join_table, other.id)
        await self.apply_transition(lobby.start_match, host.id, Dealer(self.rng))

    def build_fixed_deal_table(self, person, mode, deal):
        table = lobby.create_lobby_table(ChannelRef(SERVER, 5), DAILY_OPTIONS, person.id, self.now)
        return lobby.create_preset_hand_table(table, mode, deal.cards, deal.direction, deal.seat)

    async def play_replay(self, person, deal):
        self.table = await matches.create_match(self.db, self.build_fixed_deal_table(person, TableMode.REPLAY, deal))
        await self.play_hand()

    async def play_daily_deal(self, person, deal, late=False):
        await days.get_or_create_daily_deal_secret(self.db)
        if not await days.find_daily_deal(self.db, deal.day):
            await days.save_daily_deal(self.db, deal)
        table = replace(
            self.build_fixed_deal_table(person, TableMode.DAILY, deal),
            day=str(deal.day),
            sealed_until=self.now + 5 * (not late),
        )
        self.table = await matches.load_match_table(self.db, await attempts.start_daily_attempt(self.db, person, table))
        await self.play_hand()

    async def play_hand(self, covered=()):
        """Play random moves to the end of a hand. A computer covers every turn of the people in `covered`."""
        if self.table.phase == TablePhase.SUMMARY:
            await self.apply_transition(play.deal_next_hand, Dealer(self.rng))
        await self.apply_transition(partial(self._play_random_moves, covered={person.id for person in covered}))

    async def finish_match(self, covered=()):
        while not self.table.over:
            await self.play_hand(covered)

    def _play_random_moves(self, table, now, covered):
        while not table.board.over:
            view = table.record.hand.next_view()
            person = table.seat_states[view.seat].person
            actor = (
                MoveSource.COMPUTER if person is None else MoveSource.COVER if person in covered else MoveSource.PERSON
            )
            cards = self.rng.sample(view.hand, 3) if view.must_pass else self.rng.sample(view.legal, 1)
            table = play.apply_move(table, now, view.seat, tuple(cards), actor)
        return table
