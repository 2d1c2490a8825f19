"""Lets the game show a solution that is not a whole agent."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from agents.exact.backup import ranked_action_values
from agents.support.arrays import Floats
from agents.support.errors import InputError
from assets.agent_template import Agent as Template
from game.play.exercises.diagnosis import numbers
from game.play.exercises.features import Features, Linear, episodes, features_of
from game.play.exercises.solution import Solution
from game.play.exercises.tables import Tables, actions_of, tables_of
from game.play.planning.sweeps import OwnPlanner, Sweep
from game.play.student.guard import AgentError
from game.worlds.problem import Problem

_MOST_OUTCOMES = 200_000  # that plain Python can sweep in about a second


def with_learning(chooser: type) -> type:
    """An agent that acts by a student's class, and learns as the template does."""
    learner: Any = Template

    class Learning(chooser):  # type: ignore[misc]
        def __init__(self, q: Any, settings: Any) -> None:
            super().__init__(q, settings)
            self.learn = learner(q, settings).learn

    return Learning


@lru_cache(1)
def _tables(problem: Problem) -> Tables:
    if (count := len(problem.mdp.reward)) > _MOST_OUTCOMES:
        raise InputError(
            f"this level has {count:,} outcomes; your own planner can be shown {_MOST_OUTCOMES:,}"
        )
    return tables_of(problem)


class _Planner(OwnPlanner):
    def __init__(self, solution: Solution) -> None:
        self._solution = solution

    def _values(self, name: str, sweep: Sweep, *given: Any) -> Floats:
        returned = self._solution.function(name)(_tables(sweep.problem), *given, sweep.gamma)
        values = self._solution.vector(name, returned, len(sweep.values), "states")
        if not np.isfinite(values).all():
            raise self._solution.fault(name, "returned a value that is not a finite number")
        return values

    def _with_greedy(self, sweep: Sweep) -> Sweep:
        """The arrows follow Q, so an action that their policy passes over is ranked just below its choice."""
        tables = _tables(sweep.problem)
        returned = self._solution.function("greedy")(tables, sweep.values.copy(), sweep.gamma)
        chosen = [action or 0 for action in actions_of(self._solution, "greedy", returned, tables)]
        q = ranked_action_values(sweep.problem.mdp, sweep.gamma, sweep.values)
        taken = q[np.arange(len(q)), chosen][:, None]
        policy = np.eye(q.shape[1])[chosen]
        return sweep._replace(q=np.where(q > taken, np.nextafter(taken, -np.inf), q), policy=policy)


class _Evaluation(_Planner):
    title, plan = "Your evaluation of the random policy", "evaluate-random"

    def following(self, sweep: Sweep) -> Sweep:
        policy = [dict.fromkeys(row, 1 / max(len(row), 1)) for row in _tables(sweep.problem).values()]
        return sweep.swept_to(self._values("sweep", sweep, policy, sweep.values.copy()))


class _ValueIteration(_Planner):
    title, plan = "Your value iteration", "value-iteration"

    def following(self, sweep: Sweep) -> Sweep:
        swept = sweep.swept_to(self._values("sweep", sweep, sweep.values.copy()))
        with suppress(AgentError):  # the sweeps can be watched before `greedy` works, which Check reports
            return self._with_greedy(swept)._replace(policy=None)
        return swept


class _PolicyIteration(_Planner):
    title, plan = "Your policy iteration", "policy-iteration"

    def following(self, sweep: Sweep) -> Sweep:
        """A whole evaluation is shown as one sweep."""
        assert sweep.policy is not None
        if sweep.gamma == 1:  # a policy that never ends then has no value to settle on
            raise InputError("this exercise needs γ below 1; lower it, and the planner starts again")
        taken = sweep.policy.argmax(axis=1).tolist()
        if not sweep.since_improvement:
            policy = [taken[state] if row else None for state, row in _tables(sweep.problem).items()]
            evaluated = sweep.swept_to(self._values("evaluate", sweep, policy))
            return evaluated._replace(policy=np.eye(sweep.q.shape[1])[taken], stable=False)
        improved = self._with_greedy(sweep)
        assert improved.policy is not None
        # A change between tied actions is no improvement.
        if np.allclose(improved.q[sweep.policy > 0], improved.q[improved.policy > 0]):
            return sweep._replace(q=improved.q, relative_change=0.0, stable=True)
        return improved._replace(improvements=sweep.improvements + 1, since_improvement=0)


class _LinearLearning(_Planner):
    title, plan = "Your linear Q-learning", "value-iteration"

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self._of: tuple[Problem, float] | None = None

    def following(self, sweep: Sweep) -> Sweep:
        """An episode is shown as one sweep."""
        tables, theirs = _tables(sweep.problem), Linear(self._solution)
        if self._of != (sweep.problem, sweep.gamma) or not sweep.sweeps:
            self._of, self._weights = (sweep.problem, sweep.gamma), list[Floats]()
            self._features: Features = features_of(tables)
            self._episodes: Iterator[Floats] = episodes(tables, self._features, sweep.gamma, theirs.update, 0)
        while len(self._weights) <= sweep.sweeps:  # those of earlier episodes are kept, to step back to
            self._weights.append(next(self._episodes))
        weights, q, values = self._weights[sweep.sweeps], sweep.q.copy(), np.zeros(len(tables))
        for state in filter(tables.get, tables):
            q[state, list(tables[state])] = row = [
                theirs.value(weights, each) for each in self._features[state]
            ]
            values[state] = max(row)
        if not np.isfinite(values).all():
            self._of = None
            raise self._solution.fault("update", "has made the weights grow past any number")
        note = f"episode {sweep.sweeps + 1:,} · weights {numbers(np.round(weights, 2))}"
        return sweep._replace(q=q, values=values, sweeps=sweep.sweeps + 1, note=note)


PLANNERS: dict[str, type[_Planner]] = {
    "policy-evaluation": _Evaluation,
    "value-iteration": _ValueIteration,
    "policy-iteration": _PolicyIteration,
    "linear-q-learning": _LinearLearning,
}
