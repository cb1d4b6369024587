import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hearts.computers.expert import features
from hearts.computers.expert.belief import build_belief_inputs
from hearts.computers.expert.network import CRITIC_SCALE, WEIGHTS_PATH, NeuralNetwork, load_bundled_neural_network
from hearts.computers.expert.policy import advance_deals_with_policy, run_policy_network
from hearts.rules import Rules
from tools.train import actors, experience, games, opponents
from tools.train.compare import compute_score_advantages
from tools.train.schedule import TrainingBudget
from tools.train.widening import widen_weights

try:
    import torch

    from tools.train.model import ExpertModel, read_layer_width_unit
    from tools.train.selfplay import TRAINING_SECONDS_KEY, TrainingRun, run_training
except ModuleNotFoundError:
    torch = None

needs_torch = pytest.mark.skipif(torch is None, reason="training needs the `train` extra")


@pytest.fixture
def small_training_batches(monkeypatch):
    monkeypatch.setattr(
        games,
        "sample_training_batches",
        lambda rng: [games.sample_deal_batch(Rules(players=5), 8, rng, mid_match_fraction=0.5)],
    )


def load_layer_weights():
    return {name: array for name, array in np.load(WEIGHTS_PATH).items() if array.ndim}


def build_untrained_network():
    rng = np.random.default_rng(0)
    return NeuralNetwork({name: rng.normal(0, 0.1, array.shape) for name, array in load_layer_weights().items()})


def build_mid_hand_deals():
    deals = games.sample_deal_batch(Rules(jack=True), 8, np.random.default_rng(0), mid_match_fraction=0.5)
    advance_deals_with_policy(load_bundled_neural_network(), deals, end_step=13)
    return deals


def train_one_round(run):
    with ThreadPoolExecutor(1) as pool:
        run.run_round(pool, batch_set_count=1)
    run.save_checkpoint()


def to_tensors(*arrays):
    return [torch.from_numpy(np.ascontiguousarray(array)) for array in arrays]


@needs_torch
def test_the_numpy_networks_match_the_torch_networks():
    model, deals = ExpertModel(read_layer_width_unit(WEIGHTS_PATH)).requires_grad_(False), build_mid_hand_deals()
    model.load_weights(np.load(WEIGHTS_PATH))
    decision = run_policy_network(load_bundled_neural_network(), deals, deals.compute_legal_masks())
    options, critic_inputs, belief_inputs = (
        decision.options,
        features.build_critic_inputs(decision.batch),
        build_belief_inputs(decision.batch),
    )

    log_probabilities = model.policy(
        *to_tensors(*decision.inputs, options.features, options.deal_indexes, options.bit_indexes >> 4)
    )
    assert np.allclose(log_probabilities.numpy(), decision.compute_log_probabilities(), atol=1e-3)
    assert np.allclose(
        CRITIC_SCALE * model.critic(*to_tensors(*critic_inputs)).numpy().T,
        load_bundled_neural_network().evaluate_critic(critic_inputs),
        atol=1e-3,
    )
    assert np.allclose(
        model.belief(*to_tensors(belief_inputs.features)).numpy(),
        load_bundled_neural_network().evaluate_belief(belief_inputs.features),
        atol=1e-3,
    )


def test_widened_layers_give_the_same_outputs_as_the_original_ones():
    shapes = {}
    for name, array in load_layer_weights().items():
        reads_features = name.split(".")[-2] in ("suit", "table", "card", "clues")
        output_count = len(array) * (1 if ".out." in name else 2)
        shapes[name] = (output_count, *(size * (1 if reads_features else 2) for size in array.shape[1:]))
    wide_network, deals = NeuralNetwork(widen_weights(load_layer_weights(), shapes)), build_mid_hand_deals()
    decision = run_policy_network(load_bundled_neural_network(), deals, deals.compute_legal_masks())
    critic_inputs, belief_inputs = (
        features.build_critic_inputs(decision.batch),
        build_belief_inputs(decision.batch).features,
    )
    assert np.allclose(wide_network.evaluate_policy(decision.inputs, decision.options), decision.logits, atol=1e-3)
    assert np.allclose(
        wide_network.evaluate_critic(critic_inputs),
        load_bundled_neural_network().evaluate_critic(critic_inputs),
        atol=1e-3,
    )
    assert np.allclose(
        wide_network.evaluate_belief(belief_inputs),
        load_bundled_neural_network().evaluate_belief(belief_inputs),
        atol=1e-3,
    )


@needs_torch
def test_a_run_resumes_from_its_directory(tmp_path, small_training_batches):
    run = TrainingRun(tmp_path)
    initial_weights = run.model.to_arrays()
    train_one_round(run)

    resumed = TrainingRun(tmp_path)
    assert resumed.hand_count == 8
    for name, array in resumed.model.to_arrays().items():
        assert np.array_equal(array, run.model.to_arrays()[name])
        assert not np.array_equal(array, initial_weights[name])


@needs_torch
def test_a_run_that_starts_from_weights_keeps_its_own_once_it_has_a_checkpoint(tmp_path, small_training_batches):
    run = TrainingRun(tmp_path, initial_weights=WEIGHTS_PATH)
    initial_weights = run.model.to_arrays()
    train_one_round(run)
    resumed = TrainingRun(tmp_path, initial_weights=WEIGHTS_PATH)
    assert not any(np.array_equal(array, initial_weights[name]) for name, array in resumed.model.to_arrays().items())


@needs_torch
def test_weights_count_the_cpu_time_of_every_run_that_made_them(tmp_path, small_training_batches):
    first = TrainingRun(tmp_path / "first")
    train_one_round(first)
    second = TrainingRun(tmp_path / "second", initial_weights=first.output_directory / "weights.npz")
    train_one_round(second)
    assert (
        np.load(second.output_directory / "weights.npz")[TRAINING_SECONDS_KEY]
        == first.cpu_seconds + second.cpu_seconds
        > second.cpu_seconds
    )


@needs_torch
def test_a_run_is_as_wide_as_the_weights_that_it_starts_from(tmp_path, small_training_batches):
    train_one_round(narrow := TrainingRun(tmp_path / "narrow", width=4))
    train_one_round(later := TrainingRun(tmp_path / "later", initial_weights=narrow.output_directory / "weights.npz"))
    assert read_layer_width_unit(later.output_directory / "weights.npz") == 4


@needs_torch
def test_a_round_has_one_training_batch_per_core(tmp_path, small_training_batches):
    run = TrainingRun(tmp_path)
    run_training(run, TrainingBudget(cpu_seconds=0.001), core_count=2)
    assert (run.round_count, run.hand_count, run.progress) == (1, 16, 1)


def test_the_schedule_follows_whichever_of_cpu_time_and_wall_time_expires_first():
    assert TrainingBudget(100).compute_used_fraction(cpu_interval=(0, 10), wall_interval=(0, 50)) == 0.1
    assert TrainingBudget(100, deadline=100).compute_used_fraction(cpu_interval=(0, 10), wall_interval=(0, 50)) == 0.5
    assert (
        TrainingBudget(100).is_exhausted(100)
        and TrainingBudget(100, time.time() - 1).is_exhausted(0)
        and not TrainingBudget(100).is_exhausted(99)
    )


def test_a_seat_that_attempts_the_moon_takes_more_penalties(monkeypatch):
    def measure_mean_points(attempts_moon):
        monkeypatch.setattr(opponents, "MOON_ATTEMPT_RATE", 1)
        rng = np.random.default_rng(0)
        deals = games.sample_deal_batch(Rules(), 512, rng)
        shooters = opponents.MoonShootingOpponents(deals, rng)
        seats, shooters.seats = shooters.seats, shooters.seats * attempts_moon
        actors.run_rollout(actors.RolloutJob(load_bundled_neural_network(), deals, shooters, rng))
        return deals.compute_points()[seats].mean()

    assert measure_mean_points(True) > measure_mean_points(False) + 1  # Typically 2 to 3 (±0.5) more, by weights.


def test_weights_have_no_advantage_over_themselves_and_a_large_one_over_untrained_ones():
    deals = games.sample_deal_batch(Rules(), 16, np.random.default_rng(0))
    assert not compute_score_advantages(load_bundled_neural_network(), load_bundled_neural_network(), deals).any()
    assert compute_score_advantages(load_bundled_neural_network(), build_untrained_network(), deals).mean() > 3


def test_a_challenger_faces_the_champions_best_move_in_half_the_seats_and_learns_only_from_its_own_moves():
    rng = np.random.default_rng(0)
    deals, untrained_network = games.sample_deal_batch(Rules(), 64, rng), build_untrained_network()
    champion = opponents.build_champion_opponents(load_bundled_neural_network(), deals, rng)
    assert (champion.seats.sum(axis=0) == 2).all()
    challenger_output, champion_output = (
        run_policy_network(untrained_network, deals, deals.compute_option_masks()),
        run_policy_network(load_bundled_neural_network(), deals, deals.compute_option_masks()),
    )
    is_champion_turn = champion.seats.take(champion_output.batch.flat_indexes[0])
    chosen = challenger_output.select_best_options(champion.compute_logits(challenger_output))
    assert np.array_equal(
        chosen,
        np.where(
            is_champion_turn,
            champion_output.select_best_options(champion_output.logits),
            challenger_output.select_best_options(challenger_output.logits),
        ),
    )
    champion.seats[:] = True
    assert not any(
        len(moves.chosen_index)
        for moves in experience.collect_training_experience(untrained_network, deals, champion, rng).policy_samples
    )
