"""The list of built-in methods."""

from agents.errors import InputError
from agents.expected_sarsa import EXPECTED_SARSA
from agents.method import Method
from agents.q_learning import Q_LEARNING
from agents.sarsa import SARSA

METHODS = {method.name: method for method in (Q_LEARNING, SARSA, EXPECTED_SARSA)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"there is no agent called {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name]
