"""Policy evaluation (Sutton & Barto, 2nd ed., section 4.1), to the last digits."""

import numpy as np

from agents.exact.elimination import Chain, eliminated
from agents.exact.graph import Graph, Heartbeat
from agents.exact.iteration import iterated
from agents.exact.mdp import MDP, check_discount
from agents.support.arrays import Floats
from agents.support.errors import InputError

_ROUNDING = 1e-15
_FEW_STATES = 150  # elimination is quick for these even if every term fills in
_MOST_SWEEPS, _MOST_MAP_SWEEPS = 200_000, 4000  # the second is enough at γ = 0.99


def policy_values(mdp: MDP, gamma: float, policy: Floats, report: Heartbeat | None = None) -> Floats:
    """V of each state under (states, actions) probabilities. A row of zeros stops there, with no reward.

    The only error is rounding.
    """
    chain, report = _chain(mdp, gamma, policy), report or (lambda: None)
    report()
    is_map, is_large = mdp.shared_chances() is not None, mdp.states > _FEW_STATES
    # Each way is quick where the other is slow, and nothing cheap tells which, so they take turns.
    ways = [iterated(chain, _MOST_SWEEPS, report)] if is_large and not is_map else []

    def on_tangle() -> None:
        if is_large and is_map:
            ways.append(iterated(chain, _MOST_MAP_SWEEPS, report))

    ways.append(eliminated(chain, on_tangle))
    while ways:
        way = ways.pop(0)
        for values in way:
            report()
            if values is not None:
                return values
            if ways:
                ways.append(way)
                break
    remedy = "use fewer teleports, or lower γ" if is_map else "lower γ"
    raise InputError(f"the level is too large and tangled to solve exactly; {remedy}")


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
