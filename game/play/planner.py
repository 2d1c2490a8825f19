"""Dynamic programming on screen, one sweep at a time (Sutton & Barto, 2nd ed., chapter 4)."""

from typing import NamedTuple

import numpy as np

from agents.arrays import Floats
from agents.exact.backup import ranked_action_values, sweep
from agents.model import Model
from game.play.beliefs import Beliefs, row_max
from game.play.judge import computed_beliefs, greedy_policy
from game.worlds.level import Plan
from game.worlds.maze.world import Maze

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


class Sweep(NamedTuple):
    """The state of planning after some sweeps. `following` gives the next; none is ever changed."""

    plan: Plan
    maze: Maze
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

    @property
    def converged(self) -> bool:
        return self.relative_change < _CONVERGED and self.stable

    @property
    def beliefs(self) -> Beliefs:
        return computed_beliefs(self.q, self.values)

    @property
    def title(self) -> str:
        parts = [PLANS[self.plan], f"sweep {self.sweeps:,}"]
        if self.plan == "policy-iteration":
            just = self.improvements and not self.since_improvement
            parts.append(f"policy {self.improvements + 1}" + (", just improved" if just else ""))
        if self.sweeps and np.isfinite(self.change):
            parts.append("converged" if self.converged else f"largest change {self.change:.2g}")
        return " · ".join(parts)

    def following(self) -> "Sweep":
        model, iterating = self.maze.model, self.plan == "policy-iteration"
        evaluated = self.relative_change < _EVALUATED or self.since_improvement >= _MOST_SWEEPS
        if iterating and evaluated and self.since_improvement:
            q = ranked_action_values(model, self.gamma, self.values)
            policy = greedy_policy(computed_beliefs(q))
            assert self.policy is not None
            if not np.array_equal(policy, self.policy):
                count = self.improvements + 1
                return self._replace(
                    q=q, policy=policy, improvements=count, since_improvement=0, stable=False
                )
        values = sweep(model, self.gamma, self.values, self.policy)
        fixed = iterating or self.plan == "evaluate-greedy"
        return self._replace(
            values=values,
            q=self.q if fixed else ranked_action_values(model, self.gamma, values),
            sweeps=self.sweeps + 1,
            change=float(np.abs(values - self.values).max()),
            relative_change=_relative_change(model, self.values, values),
            since_improvement=self.since_improvement + 1,
            stable=not iterating or bool(evaluated and self.since_improvement),
        )

    def backup(self, cell: int) -> list[list[Outcome]]:
        """For each action, what the next sweep will average over. Equal outcomes are merged."""
        model, outcomes = self.maze.model, []
        for chances in model.probability:
            merged: dict[tuple[int, float, bool], float] = {}
            for move in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]:
                result = model.next_state[cell, move], model.reward[cell, move], model.ended[cell, move]
                merged[result] = merged.get(result, 0.0) + chances[move]
            outcomes.append(
                [
                    Outcome(chance, reward, 0.0 if ended else self.values[landing])
                    for (landing, reward, ended), chance in merged.items()
                ]
            )
        return outcomes


def _relative_change(model: Model, before: Floats, after: Floats) -> float:
    """Against the values around each state, so that a faint far end counts, and a value near 0 can settle."""
    around = np.maximum(row_max(np.abs(after)[model.next_state]), np.abs(after - before))
    return float(np.divide(np.abs(after - before), around, out=np.zeros_like(after), where=around > 0).max())


def first_sweep(plan: Plan, maze: Maze, gamma: float, learned: Beliefs) -> Sweep:
    """Values of 0, before any sweep."""
    q = learned.q.copy() if plan == "evaluate-greedy" else np.zeros_like(learned.q)
    policy = None if plan == "value-iteration" else greedy_policy(computed_beliefs(q))
    return Sweep(plan, maze, gamma, np.zeros(len(q)), q, policy)
