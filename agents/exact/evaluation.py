"""Policy evaluation (Sutton & Barto, 2nd ed., section 4.1), by solving its equations directly."""

import numpy as np

from agents.exact.elimination import Chain, chain_values
from agents.exact.graph import Graph, Heartbeat
from agents.exact.mdp import MDP, check_discount
from agents.support.arrays import Floats

_ROUNDING = 1e-15


def policy_values(mdp: MDP, gamma: float, policy: Floats, report: Heartbeat | None = None) -> Floats:
    """V of each state under (states, actions) probabilities. A row of zeros stops there, with no reward.

    The only error is rounding.
    """
    return chain_values(_chain(mdp, gamma, policy), report or (lambda: None))


def expected_rewards(mdp: MDP) -> Floats:
    """(states, actions). Rewards that cancel give exactly 0, for at γ = 1 a speck would add up for ever."""
    rewards = mdp.expected(mdp.reward)
    rewards[np.abs(rewards) <= _ROUNDING * mdp.expected(np.abs(mdp.reward))] = 0.0
    return rewards


def _chain(mdp: MDP, gamma: float, policy: Floats) -> Chain:
    check_discount(gamma)
    mdp.check()
    chance = mdp.chances(policy)
    ending = (1 - gamma) + gamma * mdp.by_state(np.add, chance * mdp.ended)
    chance *= gamma
    chance[mdp.ended] = 0.0
    rewards = policy * expected_rewards(mdp)
    graph = Graph(mdp.layout.first_outcome, mdp.next_state, chance > 0)
    return Chain(graph, chance, ending, np.einsum("sa->s", rewards), np.einsum("sa->s", abs(rewards)))
