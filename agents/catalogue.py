"""The list of built-in methods."""

from agents.errors import InputError
from agents.method import Method
from agents.q_learning import Q_LEARNING

METHODS = {method.name: method for method in (Q_LEARNING,)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"there is no agent called {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name]
