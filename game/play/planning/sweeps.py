"""Dynamic programming on screen, one sweep at a time (Sutton & Barto, 2nd ed., chapter 4)."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from agents.exact.backup import ranked_action_values, sweep
from agents.exact.mdp import MDP
from agents.support.arrays import Floats
from agents.values.estimates import Estimates
from game.play.evaluation.measures import computed_estimates, greedy_policy
from game.worlds.level import Plan
from game.worlds.problem import Problem

PLANS: dict[Plan, str] = {
    "value-iteration": "Value iteration",
    "policy-iteration": "Policy iteration",
    "evaluate-random": "Evaluate the random policy",
    "evaluate-greedy": "Evaluate the greedy policy",
}
_CONVERGED = 1e-10  # a relative change
# Policy iteration improves once values change this little, or after this many sweeps: a policy that never
# ends may have no finite values to wait for.
_EVALUATED, _MOST_SWEEPS = 1e-3, 100


class Outcome(NamedTuple):
    probability: float
    reward: float
    next_value: float


class OwnPlanner(ABC):
    """A student's, which stands in for a built-in plan."""

    title: str
    plan: Plan

    @abstractmethod
    def following(self, sweep: "Sweep") -> "Sweep": ...


class Sweep(NamedTuple):
    """The state of planning after some sweeps. `following` gives the next; none is ever changed."""

    plan: Plan
    problem: Problem
    gamma: float
    values: Floats
    q: Floats  # what the arrows show
    policy: Floats | None  # None stands for the best action
    sweeps: int = 0
    change: float = np.inf  # the largest in the last sweep
    relative_change: float = np.inf
    improvements: int = 0
    since_improvement: int = 0
    stable: bool = True  # the last improvement changed nothing
    own: OwnPlanner | None = None
    note: str = ""  # for the title, in place of the count of sweeps

    @property
    def converged(self) -> bool:
        return self.relative_change < _CONVERGED and self.stable

    @property
    def estimates(self) -> Estimates:
        return computed_estimates(self.q, self.values)

    @property
    def name(self) -> str:
        return self.own.title if self.own else PLANS[self.plan]

    @property
    def title(self) -> str:
        parts = [self.name, self.note or f"sweep {self.sweeps:,}"]
        if self.plan == "policy-iteration":
            just = self.improvements and not self.since_improvement
            parts.append(f"policy {self.improvements + 1}" + (", just improved" if just else ""))
        if self.sweeps and np.isfinite(self.change):
            parts.append("converged" if self.converged else f"largest change {self.change:.2g}")
        return " · ".join(parts)

    def following(self) -> "Sweep":
        if self.own:
            return self.own.following(self)
        mdp, iterating = self.problem.mdp, self.plan == "policy-iteration"
        evaluated = self.relative_change < _EVALUATED or self.since_improvement >= _MOST_SWEEPS
        if iterating and evaluated and self.since_improvement:
            q = ranked_action_values(mdp, self.gamma, self.values)
            policy = greedy_policy(computed_estimates(q))
            assert self.policy is not None
            if not np.array_equal(policy, self.policy):
                count = self.improvements + 1
                return self._replace(
                    q=q, policy=policy, improvements=count, since_improvement=0, stable=False
                )
        swept = self.swept_to(sweep(mdp, self.gamma, self.values, self.policy))
        return swept._replace(stable=not iterating or bool(evaluated and self.since_improvement))

    def swept_to(self, values: Floats) -> "Sweep":
        mdp, fixed = self.problem.mdp, self.plan in ("policy-iteration", "evaluate-greedy")
        return self._replace(
            values=values,
            q=self.q if fixed else ranked_action_values(mdp, self.gamma, values),
            sweeps=self.sweeps + 1,
            change=float(np.abs(values - self.values).max()),
            relative_change=_relative_change(mdp, self.values, values),
            since_improvement=self.since_improvement + 1,
        )

    def backup(self, state: int) -> list[list[Outcome]]:
        """For each action, what the next sweep will average over. Equal outcomes are merged."""
        mdp, outcomes = self.problem.mdp, []
        for action in range(self.q.shape[1]):
            merged: dict[tuple[int, float, bool], float] = {}
            for chance, landing, reward, ended in sorted(
                mdp.outcomes(state, action), key=lambda each: -each[0]
            ):
                merged[landing, reward, ended] = merged.get((landing, reward, ended), 0.0) + chance
            outcomes.append(
                [
                    Outcome(chance, reward, 0.0 if ended else self.values[landing])
                    for (landing, reward, ended), chance in merged.items()
                ]
            )
        return outcomes


def _relative_change(mdp: MDP, before: Floats, after: Floats) -> float:
    """Against the values around each state, so that a faint far end counts, and a value near 0 can settle."""
    around = np.maximum(mdp.by_state(np.maximum, np.abs(after)[mdp.next_state]), np.abs(after - before))
    return float(np.divide(np.abs(after - before), around, out=np.zeros_like(after), where=around > 0).max())


def first_sweep(plan: Plan, problem: Problem, gamma: float, learned: Estimates) -> Sweep:
    """Values of 0, before any sweep."""
    q = learned.q.copy() if plan == "evaluate-greedy" else np.where(problem.mdp.feasible, 0.0, -np.inf)
    policy = None if plan == "value-iteration" else greedy_policy(computed_estimates(q))
    return Sweep(plan, problem, gamma, np.zeros(len(q)), q, policy)
