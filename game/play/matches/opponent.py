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
_TIRING = 0.5  # of its stamina: the time over which all its moves become random


@dataclass(frozen=True)
class Grade:
    title: str
    about: str
    # Where it moves in turns:
    skill: float  # the share of the way from knowing nothing to the best return at which training stops
    epsilon: float  # it goes on exploring this much
    # In real time:
    storm: float  # it trains in this much of a duel's storm...
    budgets: float  # ...for this many of the level's budgets
    tires: bool = False  # once it has outlasted anybody who plays without skill


GRADES = {
    "rookie": Grade(
        "Rookie", "Has just got the idea, and still experiments.", 0.5, 0.3, 0.35, 0.3, tires=True
    ),
    "trained": Grade("Trained", "Plays well, with the odd slip.", 0.9, 0.1, 0.35, 0.6),
    "expert": Grade("Expert", "Trained to the end of its budget.", np.inf, 0.0, 0.7, 3),
}


@dataclass(frozen=True)
class Entrant:
    """An agent that has learned already: the user's own, or a saved one."""

    name: str
    checkpoint: Checkpoint
    method: Method | None = None


class Opponent:
    def __init__(self, name: str, run: Run, epsilon: float = 0.0) -> None:
        self.name, self.run, self.epsilon = name, run, epsilon
        self.stamina: float = np.inf  # steps of an episode before it tires
        self._rng = generator(run.seed, Purpose.MATCH)

    @property
    def estimates(self) -> Estimates:
        return self.run.estimates()

    def act(self, observation: Observation, steps: int = 0) -> int:
        """`steps` have been taken in this episode."""
        world, problem = self.run.world, self.run.world.problem
        if self._rng.random() < max(self.epsilon, (steps / self.stamina - 1) / _TIRING):
            if problem:
                return int(self._rng.choice(problem.feasible_actions(problem.state_of(observation))))
            return int(self._rng.integers(len(world.actions)))
        return self.estimates.choose(world.encode(np.array([observation], float))[0], self._rng)

    def improved(self, report: OnProgress) -> "Opponent":
        """A copy with twice the experience and stamina, and half the exploration."""
        run = Run.resume(self.run.checkpoint(), self.run.seed + 1, self.run.method)
        budget = run.tuning.budget
        for share in in_chunks(run, min(max(run.steps, budget // 200), budget // 2)):
            report(share)
        better = Opponent(self.name, run, self.epsilon / 2)
        better.stamina = 2 * self.stamina
        return better


def opponent_for(rival: str | Entrant, level: Level, seed: int, report: OnProgress) -> Opponent:
    """`rival` is a grade to train to, or an agent."""
    if isinstance(rival, Entrant):
        return guest(rival.name, rival.checkpoint, level, rival.method)
    return trained_to(GRADES[rival], level, seed, report)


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
    run = Run(world.stormy(grade.storm), seed)
    run.prepare()
    budget = round(run.tuning.budget * (grade.budgets if world.real_time else 1))
    epsilon = 0.0 if run.world.real_time else grade.epsilon
    target = _target(run, grade, report)
    while run.steps < budget:
        more = budget if target is None else max(int(run.steps * (_CHECKS_APART - 1)), budget // 2000, 1)
        for _ in in_chunks(run, min(more, budget - run.steps)):
            report(run.steps / budget)
        if target is not None and _score(run, report) >= target:
            break
    return Opponent(grade.title, run, epsilon)


def _target(run: Run, grade: Grade, report: OnProgress) -> float | None:
    """The return at which to stop, or None to spend the whole budget."""
    world = run.world
    if world.real_time or not np.isfinite(grade.skill):
        return None
    best = optimum(world, run.gamma, lambda: report(0.0))
    assert best is not None and world.problem
    at_random = world.problem.mdp.random_policy()
    floor = start_value(world.problem, run.gamma, at_random, lambda: report(0.0))
    # A random walk can be so bad that almost anything would close most of the gap.
    gap = min(best.start_value - floor, max(abs(best.start_value), 1.0))
    return best.start_value - (1 - grade.skill) * gap if np.isfinite(best.start_value) else None


def _score(run: Run, report: OnProgress) -> float:
    share = run.steps / run.tuning.budget
    return greedy_return(run.world, run.estimates(), run.gamma, run.seed, report=lambda: report(share))
