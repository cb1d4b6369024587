"""Play deals with the current network, and compute the training targets for each decision."""

from typing import NamedTuple

import numpy as np

from hearts.computers.expert import features
from hearts.computers.expert.belief import build_belief_inputs
from hearts.computers.expert.bitmasks import Array
from hearts.computers.expert.network import CRITIC_SCALE, NeuralNetwork
from hearts.computers.expert.policy import PolicyOutput, run_policy_network
from hearts.computers.expert.simulator import CardSetKind, DealBatch
from hearts.computers.expert.view_batch import SLOT_COUNT, SeatViewBatch
from tools.train.opponents import TrainingOpponents

TD_LAMBDA = 0.88  # Per decision, the weight of the later return against the critic's estimate.
PASS_TD_LAMBDA = 0.97
CRITIC_SAMPLE_RATE = 0.25  # Positions within a deal are highly correlated, so the critic trains on a subsample.


class PolicySamples(NamedTuple):
    suits: Array
    table: Array
    option_counts: Array
    chosen_index: Array  # Index among the options of its position.
    log_probability: Array
    advantage: Array
    weight: Array
    option_features: Array  # This field and `option_suit` have one row per option.
    option_suit: Array


class CriticSamples(NamedTuple):
    suits: Array
    table: Array
    target: Array


class BeliefSamples(NamedTuple):
    features: Array
    possible_holders: Array
    holder: Array


class TrainingExperience(NamedTuple):
    policy_samples: list[PolicySamples]
    critic_samples: list[CriticSamples]
    belief_samples: list[BeliefSamples]


class _RolloutStep(NamedTuple):
    decision: PolicyOutput
    chosen: Array
    log_probability: Array
    is_learner: Array
    # Indexed by [seat relative to the mover, deal]: the objective value of the points taken so far.
    realised_value: Array
    value: Array
    td_lambda: Array
    critic_rows: Array  # Indexes of the positions sampled for critic training.
    critic_inputs: features.NetworkStateInputs


def collect_training_experience(
    network: NeuralNetwork, deals: DealBatch, opponents: TrainingOpponents, rng: np.random.Generator
) -> TrainingExperience:
    steps, belief_samples = [], []
    player_count = deals.rules.players
    slot_by_seat = np.array([0, 1, *[2] * (player_count - 3), 3])
    is_pooled = (slot_by_seat == 2) & (player_count > SLOT_COUNT)  # These seats share one critic output.
    while not deals.is_over:
        if deals.trick_size == 0 and (deals.step >= 0 or not steps):
            current_value = deals.objective.compute_utility(deals.compute_points())
        if deals.step > 0 and rng.random() < 0.2:
            belief_samples.append(_build_belief_samples(SeatViewBatch(deals, rng.integers(len(deals), size=16))))
        cards = deals.compute_option_masks()
        if decision := run_policy_network(network, deals, cards):
            batch = decision.batch
            chosen = decision.select_best_options(
                opponents.compute_logits(decision) + rng.gumbel(size=len(decision.logits))
            )
            cards[batch.deal_indexes] = decision.to_card_masks(chosen)
            critic_inputs, realised_value = features.build_critic_inputs(batch), current_value.take(batch.flat_indexes)
            critic_rows = np.flatnonzero(rng.random(len(batch)) < CRITIC_SAMPLE_RATE)
            steps.append(
                _RolloutStep(
                    decision,
                    chosen,
                    decision.compute_log_probabilities()[chosen],
                    ~opponents.seats.take(batch.flat_indexes[0]),
                    realised_value,
                    realised_value + network.evaluate_critic(critic_inputs)[slot_by_seat],
                    np.where(is_pooled, 1, PASS_TD_LAMBDA if deals.is_passing else TD_LAMBDA)[:, None],
                    critic_rows,
                    features.NetworkStateInputs(critic_inputs.suits[critic_rows], critic_inputs.table[critic_rows]),
                )
            )
        deals.apply_moves(cards)

    future_returns = deals.objective.compute_utility(deals.compute_scores()).ravel()
    policy_samples, critic_samples = [], []
    for step in reversed(steps):
        flat_indexes = step.decision.batch.flat_indexes
        returns = future_returns[flat_indexes]
        future_returns[flat_indexes] = step.td_lambda * returns + (1 - step.td_lambda) * step.value
        policy_samples.append(_subsample_policy_moves(step, returns[0] - step.value[0], rng))
        target = (returns - step.realised_value)[[0, 1, 2, -1]][:, step.critic_rows].T / CRITIC_SCALE
        critic_samples.append(CriticSamples(*step.critic_inputs, target.astype(np.float32)))
    return TrainingExperience(policy_samples, critic_samples, belief_samples)


def _build_belief_samples(batch: SeatViewBatch) -> BeliefSamples:
    belief_inputs = build_belief_inputs(batch)
    holder = (batch.card_sets[CardSetKind.HELD, 1:][:, belief_inputs.deal_indexes] & belief_inputs.card_masks).argmax(
        axis=0
    )
    return BeliefSamples(belief_inputs.features, belief_inputs.possible, holder)


def _subsample_policy_moves(step: _RolloutStep, advantage: Array, rng: np.random.Generator) -> PolicySamples:
    """Importance-sample moves by approximate gradient size, weighting each by 1/probability to avoid bias."""
    decision = step.decision
    keep_probability = np.minimum(0.45 * (np.abs(advantage) + 0.5) * (1.08 - np.exp(step.log_probability)), 1)
    is_kept = step.is_learner & (rng.random(len(keep_probability)) < keep_probability)
    rows, options = np.flatnonzero(is_kept), np.flatnonzero(is_kept[decision.options.deal_indexes])
    return PolicySamples(
        decision.inputs.suits[rows],
        decision.inputs.table[rows],
        np.diff(decision.start_indexes, append=len(decision.logits))[rows],
        (step.chosen - decision.start_indexes)[rows],
        step.log_probability[rows],
        advantage[rows].astype(np.float32),
        (1 / keep_probability[rows]).astype(np.float32),
        decision.options.features[options],
        decision.options.bit_indexes[options] >> 4,
    )
