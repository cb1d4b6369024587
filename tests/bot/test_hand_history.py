"""Each finished hand is shown under the names of those who played it, whoever joins or leaves later."""

from dataclasses import replace
from random import Random

import pytest

from bot.features.coach.screens import viewer_text
from bot.features.coach.screens.steps import build_step
from bot.features.coach.screens.viewer import build_viewer_page
from bot.features.deals import screens as deal_screens
from bot.features.play.screens.score_sheet import format_score_sheet
from bot.ui.context import ScreenContext
from bot.ui.images import build_hand_scores_image
from data.people import Person
from hearts.board import Play
from hearts.cards import parse_cards
from hearts.options import TableOptions
from hearts.record import MoveSource
from hearts.rules import Game
from hearts.table import lobby, play, presence
from hearts.table.dealer import Dealer
from hearts.table.state import ChannelRef
from hearts.table.view import build_table_view
from hearts.tournament.state import TournamentFormat
from render.coach import ViewerScene
from render.scenes import PlayerBadge
from tests.hearts.tournament.test_tables import create_first_table

NAMES = "Ann", "Ben", "Cleo", "Maya", "Dev", "June", "Elif", "Finn", "Gus", "Hal", "Ida", "Jo", "Kit", "Lou"
PEOPLE = {person: Person(person, person, name, name.lower()) for person, name in enumerate(NAMES, 1)}


def build_context(table, viewer):
    badges = tuple(
        PlayerBadge(PEOPLE[seat_state.person].name)
        if seat_state.person
        else PlayerBadge(seat_state.computer_name, is_computer=True)
        for seat_state in table.seat_states
    )
    return ScreenContext(build_table_view(table, viewer), PEOPLE, badges, table.find_seat(viewer), 0)


def apply_random_joins_and_leaves(table, newcomers, rng):
    while newcomers and table.free_seat_count and rng.random() < 0.5:
        person = newcomers.pop()
        table = presence.answer_seat_request(presence.request_seat(table, 0, person), 0, table.host, person, True)
    while table.is_multiplayer and rng.random() < 0.4:
        table = presence.leave_table(table, 0, rng.choice(table.people))
    return table


def apply_next_move(table):
    view = table.record.hand.next_view()
    return play.apply_move(table, 0, view.seat, view.hand[:3] if view.must_pass else view.legal[:1], MoveSource.PERSON)


@pytest.mark.parametrize("seed", range(24))
def test_every_finished_hand_keeps_its_players_names(seed):
    rng = Random(seed)
    host, *newcomers = rng.sample(list(PEOPLE), len(PEOPLE))
    table = lobby.create_lobby_table(
        ChannelRef(1, 1, True), TableOptions(players=(6, 6, 5, 4, 3)[seed % 5], hands=4), host, 0
    )
    for _ in range(seed % 3):
        table = lobby.join_table(table, 0, newcomers.pop())
    table, finishers_by_hand = lobby.start_match(table, 0, host, Dealer(rng)), []

    for _ in range(3):
        table = apply_random_joins_and_leaves(apply_next_move(table), newcomers, rng)
        while not table.board.over:
            table = apply_next_move(table)
        finishers_by_hand.append([seat_state.person for seat_state in table.seat_states])
        table = apply_random_joins_and_leaves(table, newcomers, rng)
        if table.over:
            break
        table = play.deal_next_hand(table, 0, Dealer(rng))

    for viewer in None, *table.people, *table.left:
        context = build_context(table, viewer)
        sheet = format_score_sheet(context)
        for record, finishers in zip(table.records, finishers_by_hand, strict=False):
            board = record.board
            summary_badges, hand_context = (
                build_hand_scores_image(context, board).scene.badges,
                context.as_of_hand_start(board.hand_index),
            )
            for badges, people in (summary_badges, finishers), (hand_context.badges, record.people):
                assert [None if badge.is_computer else badge.name for badge in badges] == [
                    person and PEOPLE[person].name for person in people
                ]
                assert len({badge.name for badge in badges}) == len(badges)
            details = deal_screens.build_deal_details_page(hand_context, board, record.hand.passed_cards, "code").text
            assert all(f"{PEOPLE[person].name} " in details for person in record.people if person)
            assert all(f"{PEOPLE[person].name} played" in sheet for person in table.left if person in finishers)


def test_a_trick_that_wins_a_held_over_trick_is_reported_with_the_points_of_both():
    table = lobby.start_match(
        lobby.create_lobby_table(ChannelRef(1, 1), TableOptions(game=Game.CANCELLATION), 1, 0), 0, 1, Dealer(Random(0))
    )
    board = replace(table.board, turn=0)
    for card in parse_cards("7C 7C 8C 8C QS 2H  AD 2D 3D 4D 5D 3H"):
        board = board.apply_play(Play(board.turn, card))
    outcome_text = viewer_text.format_outcome(build_context(table, 1), ViewerScene("", "", (), board, (), 0, (), ()))
    assert outcome_text.endswith("took the trick, and 1 trick held over: 15 points.")


def test_the_viewer_names_a_tournament_deal_by_its_number():
    table = create_first_table(TournamentFormat.LIVE)[1]
    table = replace(table, tournament=replace(table.tournament, first_deal=4))
    while not table.board.over:
        table = apply_next_move(table)
    page = build_viewer_page(build_context(table, 1), build_step(table.record, 0, 1, is_face_up=True), {}, None)
    assert page.text.startswith("**Deal 5 · Trick 1**") and page.attachment.scene.title == "Deal 5 · Trick 1"
