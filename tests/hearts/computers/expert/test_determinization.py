import numpy as np
import pytest

from hearts.computers.expert import features
from hearts.computers.expert.belief import build_belief_inputs
from hearts.computers.expert.bitmasks import cards_to_mask, count_bits, mask_to_cards
from hearts.computers.expert.determinization import build_observed_deal, sample_hidden_card_deals
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.simulator import CardSetKind
from hearts.computers.expert.view_batch import SeatViewBatch
from hearts.hand import Hand, PassAction
from tests.helpers import LOW_CLUBS, VARIANTS, build_play_view, format_rules_id, iter_hand_states


def list_views(rules, seed):
    return [hand.next_view() for hand in list(iter_hand_states(rules, seed))[:-1]]


def sample_from_view(view, sample_count):
    return sample_hidden_card_deals(
        load_bundled_neural_network(), build_observed_deal(view), sample_count, np.random.default_rng(0)
    )


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_replaying_a_sampled_deal_in_the_engine_gives_the_same_view(rules):
    for view in list_views(rules, seed=0)[rules.players :: 5]:
        board, samples = view.board, sample_from_view(view, 3)
        for held, passed, played in (
            samples.card_sets[[CardSetKind.HELD, CardSetKind.PASSED, CardSetKind.PLAYED]].transpose(2, 0, 1).tolist()
        ):
            dealt = [
                (held[seat] | played[seat]) & ~passed[board.get_pass_sender(seat)] | passed[seat]
                for seat in rules.seats
            ]
            hand = Hand.from_deal(rules, tuple(map(mask_to_cards, dealt)), board.direction)
            for move in (*(PassAction(seat, mask_to_cards(passed[seat])) for seat in rules.seats), *board.plays):
                hand = hand.apply_action(move)
            assert hand.view(view.seat) == view


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_sampling_always_completes_a_consistent_deal(rules):
    for view in list_views(rules, seed=1)[-20::2]:
        samples = sample_from_view(view, 50)
        held, played, impossible = samples.card_sets[[CardSetKind.HELD, CardSetKind.PLAYED, CardSetKind.IMPOSSIBLE]]
        assert (count_bits(held | played) == rules.hand_size).all()
        assert ((held | played).sum(axis=0) == cards_to_mask(rules.deck)).all()
        assert not (held & impossible).any()


def test_a_seat_that_could_have_discarded_the_queen_is_least_often_sampled_as_its_holder():
    view = build_play_view("4D 6D 6C 9C KC 3H 7H TH 2S 5S 8S JS", LOW_CLUBS, "AD 9H 3D")
    holds_queen = sample_from_view(view, 200).card_sets[CardSetKind.HELD] >> 58 & 1
    assert view.board.trick[1].seat == 2
    assert holds_queen[2].mean() < min(holds_queen[1].mean(), holds_queen[3].mean())


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_the_policy_and_the_belief_read_nothing_hidden(rules):
    """The simulator holds every hand in training and in sampled deals, so hidden cards must not leak into inputs."""
    for view in list_views(rules, seed=0)[rules.players :: 9]:
        inputs = []
        for deals in (build_observed_deal(view), sample_from_view(view, 1)):
            batch = SeatViewBatch(deals, np.arange(1))
            inputs.append(
                [
                    *features.build_policy_inputs(batch),
                    *features.build_candidate_card_inputs(batch, deals.compute_legal_masks()),
                    *build_belief_inputs(batch),
                ]
            )
        assert all(map(np.array_equal, *inputs, strict=True))
