"""What a notation is written about."""

from dataclasses import dataclass

from game.play.planning.sweeps import Sweep
from game.play.snapshot import Snapshot
from game.ui.numbers import rounded
from game.worlds.env import Observation
from game.worlds.world import World


@dataclass(frozen=True)
class Subject:
    world: World
    snapshot: Snapshot
    gamma: float
    sweep: Sweep | None = None
    pointed: Observation | None = None

    @property
    def state(self) -> Observation:
        """The one pointed at, or else the agent's. One that cannot be followed gives way to a start."""
        problem, actors = self.world.problem, self.snapshot.panes[0].actors
        if problem is None:
            return actors[0].estimate or actors[0].pose[: len(self.world.variables)]
        places = [self.pointed] if self.pointed else []
        if actors and self.snapshot.pace:
            places.append(problem.observation_of(problem.state_of(actors[0].pose)))
            places += [actors[0].move.state] if actors[0].move else []
        return next(filter(problem.can_act_at, places), problem.observation_of(int(problem.starts[0])))

    def name(self, observation: Observation) -> str:
        if problem := self.world.problem:
            return self.numbered(problem.state_of(observation))
        return f"({', '.join(rounded(number, 3, 1) for number in observation)})"

    def numbered(self, state: int) -> str:
        problem = self.world.problem
        assert problem
        return str(problem.observation_of(state)) if problem.is_grid else _short(problem.state_name(state))

    def action_name(self, observation: Observation, action: int) -> str:
        if problem := self.world.problem:
            return _short(problem.action_name(problem.state_of(observation), action))
        return self.world.actions[action]


def _short(name: str) -> str:
    return name if len(name) <= 40 else f"{name[:24]}…{name[-12:]}"
