"""`solve`, and its result."""

from functools import cached_property

from agents.support.arrays import Floats
from agents.values.estimates import Estimates
from game.api import limits
from game.api.python.arguments import File, Value, Whole, optional_whole
from game.api.python.calls import public, warn
from game.api.python.levels import Level, configured, level_in
from game.api.python.policies import Policy, following
from game.api.python.results import Values
from game.api.settings import warn_of_flaws
from game.api.solving import Solved, problem_in, solved


class Solution(Values):
    """Exact values. `policy` is greedy on them, so after evaluating a policy it is the improved one."""

    def __init__(self, level: Level, found: Solved, sweeps: int | None) -> None:
        super().__init__(level)
        self.gamma, self.start_value, self.sweeps = found.gamma, found.start_value, sweeps
        self._found = found

    @cached_property
    def values(self) -> Floats:
        """(states,)"""
        return self._found.values + 0.0

    @cached_property
    def _estimates(self) -> Estimates:
        table = self._found.table
        if not isinstance(table, Estimates):  # so large and empty that it is made only if it is wanted
            table = solved(self.level._world, None, needs_table=True).table
        assert isinstance(table, Estimates)
        return table

    def __repr__(self) -> str:
        policy = "a given policy" if self.level._opened.level.agent.policy else "optimal"
        how = "exact" if self.sweeps is None else f"after {self.sweeps:,} sweeps"
        start = f"the start is worth {self.start_value:z.6g}"
        return f"<Solution of {self.level.name}: {policy}, γ = {self.gamma:.15g}, {how}; {start}>"


@public
def solve(
    level: Level | File, *, policy: Policy = None, sweeps: Whole | None = None, **settings: Value
) -> Solution:
    """The exact values of a maze or any finite MDP: the optimal ones, or those of a `policy`.

    `sweeps` stops after that many synchronous sweeps from 0. Other keywords set `gamma` and the level's keys.
    """
    count = optional_whole("sweeps", sweeps, limits.SWEEPS)
    found = configured(level_in(level), settings, solve, only=("gamma",))[0]
    problem_in(found._world, found.name)
    found = found._with(following(found._opened.level, policy))
    warn_of_flaws(found._opened.level, found.name, warn)
    return Solution(found, solved(found._world, count, needs_table=False), count)
