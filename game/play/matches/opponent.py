"""The agent's side of a match."""

from dataclasses import dataclass

import numpy as np

from agents.agent import Method
from agents.catalogue import Settings
from agents.support.errors import InputError
from agents.support.random_streams import Purpose, generator
from agents.values.estimates import Estimates
from game.play.evaluation.measures import greedy_return, optimum, start_value
from game.play.jobs import OnProgress
from game.play.training.checkpoint import Checkpoint
from game.play.training.chunks import in_chunks
from game.play.training.fit import kind_of
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.env import Observation
from game.worlds.level import Level

_CHECKS_APART = 1.2  # each check of its skill comes after this many times the steps of the last
_EPISODES = 24
_STORM_BUDGETS = 3  # gusts make learning slower


@dataclass(frozen=True)
class Grade:
    title: str
    about: str
    skill: float  # the share of the way from knowing nothing to the best return at which training stops
    epsilon: float  # where it moves in turns, it goes on exploring this much
    storm: float = 0.0  # in real time, it trains in this much of a duel's storm
    seconds: float = np.inf  # and stops early once it lasts this long


GRADES = {
    # Eight seconds is longer than a pole stays up with no pushes at all.
    "rookie": Grade("Rookie", "Has just got the idea, and still experiments.", 0.5, 0.4, seconds=8.0),
    "trained": Grade("Trained", "Plays well, with the odd slip.", 0.9, 0.1),
    "expert": Grade("Expert", "Trained to the end of its budget.", np.inf, 0.0, storm=0.7),
}


class Opponent:
    def __init__(self, name: str, run: Run, epsilon: float = 0.0) -> None:
        self.name, self.run, self.epsilon = name, run, epsilon
        self._rng = generator(run.seed, Purpose.MATCH)

    @property
    def estimates(self) -> Estimates:
        return self.run.estimates()

    def act(self, observation: Observation) -> int:
        world = self.run.world
        if self._rng.random() < self.epsilon:
            return int(self._rng.integers(len(world.actions)))
        return self.estimates.choose(world.encode(np.array([observation], float))[0], self._rng)

    def improved(self, report: OnProgress) -> "Opponent":
        """A copy with twice the experience, and half the exploration."""
        run = Run.resume(self.run.checkpoint(), self.run.seed + 1, self.run.method)
        budget = run.tuning.budget
        for share in in_chunks(run, min(max(run.steps, budget // 200), budget // 2)):
            report(share)
        return Opponent(self.name, run, self.epsilon / 2)


def guest(name: str, checkpoint: Checkpoint, level: Level, method: Method | None = None) -> Opponent:
    """An agent that has already learned, moved to the match's level."""
    if kind_of(checkpoint.level) != kind_of(level):
        raise InputError(f"{name} was trained on a level of another kind or size, and cannot play this one.")
    run = Run.resume(checkpoint, method=method)
    run.edit(level.replace(agent=checkpoint.level.agent))  # or it would practise on a model of the old level
    return Opponent(name, run)


def trained_to(grade: Grade, level: Level, seed: int, report: OnProgress) -> Opponent:
    """Train Q-learning until it measures up to the grade, or its budget is spent."""
    # The level's own settings may be a lesson in what goes wrong.
    settings = Settings(gamma=level.agent.gamma)
    world = world_of(level.replace(agent=settings))
    hardened = world.stormy(grade.storm) != world.level
    run = Run(world.stormy(grade.storm), seed)
    run.prepare()
    budget = run.tuning.budget * (_STORM_BUDGETS if hardened else 1)
    epsilon = 0.0 if run.world.real_time else grade.epsilon
    target = _target(run, grade, report)
    nearest: tuple[float, Checkpoint] | None = None
    while run.steps < budget:
        more = budget if target is None else max(int(run.steps * (_CHECKS_APART - 1)), budget // 2000, 1)
        for _ in in_chunks(run, min(more, budget - run.steps)):
            report(run.steps / budget)
        if target is not None:
            score = _score(run, report)
            # Tiles learn in a leap, which may carry a rookie far past its grade.
            if run.world.shape.tiled and (nearest is None or abs(score - target) < nearest[0]):
                nearest = abs(score - target), run.checkpoint()
            if score >= target:
                break
    return Opponent(grade.title, Run.resume(nearest[1]) if nearest else run, epsilon)


def _target(run: Run, grade: Grade, report: OnProgress) -> float | None:
    """The return at which to stop, or None to spend the whole budget."""
    world = run.world
    if not np.isfinite(grade.skill):
        return None
    if world.step_seconds and world.best_return:
        lasting = grade.seconds / (world.episode_limit * world.step_seconds)
        return world.best_return * min(lasting, grade.skill)
    best = optimum(world, run.gamma, lambda: report(0.0))
    assert best is not None and world.problem
    at_random = world.problem.mdp.random_policy()
    floor = start_value(world.problem, run.gamma, at_random, lambda: report(0.0))
    # A random walk can be so bad that almost anything would close most of the gap.
    gap = min(best.start_value - floor, max(abs(best.start_value), 1.0))
    return best.start_value - (1 - grade.skill) * gap if np.isfinite(best.start_value) else None


def _score(run: Run, report: OnProgress) -> float:
    share = run.steps / run.tuning.budget
    return greedy_return(run.world, run.estimates(), run.gamma, run.seed, _EPISODES, lambda: report(share))
