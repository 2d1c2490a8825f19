"""The list of built-in methods."""

from agents.actor_critic import ACTOR_CRITIC
from agents.dyna_q import DYNA_Q
from agents.errors import InputError
from agents.expected_sarsa import EXPECTED_SARSA
from agents.lookahead import LOOKAHEAD
from agents.method import Method
from agents.monte_carlo import MONTE_CARLO
from agents.q_lambda import Q_LAMBDA
from agents.q_learning import Q_LEARNING
from agents.sarsa import SARSA

_ALL = (Q_LEARNING, SARSA, EXPECTED_SARSA, Q_LAMBDA, DYNA_Q, MONTE_CARLO, ACTOR_CRITIC, LOOKAHEAD)
METHODS = {method.name: method for method in _ALL}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"there is no agent called {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name]
