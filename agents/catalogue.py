"""The list of built-in methods, and the settings of them all."""

from typing import TYPE_CHECKING, Any

import msgspec

from agents.actor_critic import ACTOR_CRITIC
from agents.agent import Method
from agents.double_q import DOUBLE_Q
from agents.dyna_q import DYNA_Q
from agents.expected_sarsa import EXPECTED_SARSA
from agents.lookahead import LOOKAHEAD
from agents.monte_carlo import MONTE_CARLO
from agents.monte_carlo_prediction import MONTE_CARLO_PREDICTION
from agents.n_step_sarsa import N_STEP_SARSA
from agents.q_lambda import Q_LAMBDA
from agents.q_learning import Q_LEARNING
from agents.reinforce import REINFORCE
from agents.sarsa import SARSA
from agents.support.errors import InputError
from agents.support.schedule import LiveSettings, Tuning
from agents.support.settings import CommonSettings
from agents.td import TD

_ALL = (
    Q_LEARNING,
    SARSA,
    EXPECTED_SARSA,
    Q_LAMBDA,
    DYNA_Q,
    MONTE_CARLO,
    ACTOR_CRITIC,
    LOOKAHEAD,
    DOUBLE_Q,
    N_STEP_SARSA,
    REINFORCE,
)
METHODS = {method.name: method for method in _ALL}
PREDICTORS = {method.name: method for method in (TD, MONTE_CARLO_PREDICTION)}  # for a given policy


def method_named(name: str) -> Method:
    named = METHODS | {TD.name: TD}
    if name not in named:
        raise InputError(f"there is no agent called {name!r}; choose from {', '.join(named)}")
    return named[name]


def method_for(method: Method, settings: CommonSettings) -> Method:
    """Given a policy, those that learn from whole returns become Monte Carlo, and the rest TD(0)."""
    if not settings.policy:
        if method.predicts:
            raise InputError(f"{method.name} evaluates a given policy; add --policy random, or --policy FILE")
        return method
    if method.by_student:
        raise InputError(f"{method.name} cannot follow a given policy; with --policy optimal it acts freely")
    if method.predicts:
        return method
    return MONTE_CARLO_PREDICTION if method.name in (MONTE_CARLO.name, REINFORCE.name) else TD


_OWNERS = {name: method for method in _ALL for name in method.own_settings}


# For a student's agent, which may read those of any built-in method.
_DECLARED = {name: method.own_settings[name] for name, method in _OWNERS.items()}
EverySetting = type("EverySetting", (LiveSettings,), {"__annotations__": _DECLARED, "__module__": __name__})


def every_suggestion(tuning: Tuning) -> dict[str, float]:
    return {name: value for method in reversed(_ALL) for name, value in method.suggest(tuning).items()}


def _field(name: str) -> tuple[str, Any, Any]:
    declared, default = _DECLARED[name], getattr(_OWNERS[name].settings, name, None)
    return name, declared | None if default is None else declared, default


# A level's [agent] table keeps every method's settings, so that changing the method loses none.
if TYPE_CHECKING:
    Settings = CommonSettings
else:
    Settings = msgspec.defstruct(
        "Settings",
        list(map(_field, _OWNERS)),
        bases=(CommonSettings,),
        module=__name__,
        kw_only=True,
    )
