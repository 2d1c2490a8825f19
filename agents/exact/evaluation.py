"""Policy evaluation (Sutton & Barto, 2nd ed., section 4.1), by solving its equations directly."""

import numpy as np

from agents.arrays import Floats
from agents.exact.backup import by_action
from agents.exact.elimination import Chain, chain_values
from agents.exact.graph import Report
from agents.model import Model

_ROUNDING = 1e-15


def policy_values(model: Model, gamma: float, policy: Floats, report: Report | None = None) -> Floats:
    """V of each state under (states, actions) probabilities. A row of zeros stops there, with no reward.

    The only error is rounding.
    """
    return chain_values(_chain(model, gamma, policy), report or (lambda: None))


def expected_rewards(model: Model) -> Floats:
    """(states, actions). Rewards that cancel give exactly 0, for at γ = 1 a speck would add up for ever."""
    rewards = by_action(model, model.reward)
    rewards[np.abs(rewards) <= _ROUNDING * by_action(model, np.abs(model.reward))] = 0.0
    return rewards


def _chain(model: Model, gamma: float, policy: Floats) -> Chain:
    chance = np.einsum("sa,am->sm", policy, model.probability)
    ending = (1 - gamma) + gamma * np.einsum("sm,sm->s", chance, model.ended)
    chance *= gamma
    chance[model.ended] = 0.0
    rewards = policy * expected_rewards(model)
    return Chain(
        model.next_state, chance, ending, np.einsum("sa->s", rewards), np.einsum("sa->s", abs(rewards))
    )
