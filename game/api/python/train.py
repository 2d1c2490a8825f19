"""`train`, and the agent that it returns."""

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from agents.support.arrays import Floats
from agents.support.errors import InputError
from agents.values.estimates import Estimates
from game.api import limits
from game.api.ctrl_c import on_first_ctrl_c
from game.api.inputs import files_read
from game.api.python.arguments import File, Value, Whole, only_one, optional_whole, path_in, settings_in, text
from game.api.python.calls import public, warn, with_keywords
from game.api.python.levels import Level, configured, level_in
from game.api.python.methods import AgentKind, method_in
from game.api.python.policies import Policy, following
from game.api.python.results import Values
from game.api.python.saving import save
from game.api.settings import require_start
from game.api.starting import carried_on, fresh_run, study, taken_over, to_budget
from game.files import saved_agents
from game.files.demos.collection import find_demo
from game.files.levels import Opened
from game.files.outputs import AGENT
from game.files.storage import readable
from game.play.coach.advice import counted
from game.play.coach.assessment import Assessment, assess, greedy_if_known
from game.play.coach.symptoms import Counts, counts_of
from game.play.session.trainer import pane_of
from game.play.snapshot import Pane
from game.play.training.chunks import in_chunks
from game.play.training.run import Run
from game.worlds.episodes import RETURN

_MOST_RETURNS = 10**7


class TrainedAgent(Values):
    """What an agent has learned. It never changes; `train(level, agent=this)` returns another."""

    def __init__(self, level: Level, run: Run, since: Counts, returns: Floats) -> None:
        super().__init__(level, run.seed)
        self.name, self.seed, self.steps, self.episodes = run.method.name, run.seed, run.steps, run.episodes
        self.gamma = run.gamma
        self.returns = returns  # undiscounted, of this training's episodes from the start
        self._run, self._since = run, since
        self._learned = run.estimates().copy()

    @cached_property
    def greedy_return(self) -> float | None:
        """Exact and discounted in a finite world, and else the mean of 100 episodes. None if not known."""
        return greedy_if_known(self._run)

    @property
    def optimal_return(self) -> float | None:
        """Or the exact value of the start, under a given policy. None if the level cannot be solved."""
        return self._assessment.optimal

    @property
    def advice(self) -> str | None:
        """The Coach's, if it fell short."""
        return with_keywords(advice.sentence) if (advice := self._assessment.advice) else None

    @public
    def save(self, path: File, *, force: bool = False) -> None:
        """An agent that was there goes to the trash folder. Only `force` replaces any other file."""
        save(
            path, AGENT, lambda _: saved_agents.agent_bytes(self._run.checkpoint()), force, self.level._inputs
        )

    @cached_property
    def _assessment(self) -> Assessment:
        return assess(self._run, self._since)

    @property
    def _estimates(self) -> Estimates:
        return self._learned

    def _csv(self, with_q: bool = True) -> bytes:
        return super()._csv(with_q and not self._run.method.predicts)

    def _pane(self) -> Pane:
        return pane_of(self._run)

    def _summary(self) -> str:
        exact = "Exact value of the start" if self._run.method.predicts else "Best possible"
        returns = {"Greedy return": self._assessment.greedy, exact: self.optimal_return}
        lines = [f"{label}: {value:z.6g}" for label, value in returns.items() if value is not None]
        return "\n".join([repr(self), *lines, *([f"Coach: {self.advice}"] if self.advice else [])])

    def __repr__(self) -> str:
        length = f"{counted(self.steps, 'step')}, {counted(self.episodes, 'episode')}"
        return f"<TrainedAgent {self.name} on {self.level.name}: {length}, seed {self.seed}>"


@public
def train(
    level: Level | File,
    agent: AgentKind | TrainedAgent | None = None,
    *,
    steps: Whole | None = None,
    episodes: Whole | None = None,
    seed: Whole | None = None,
    policy: Policy = None,
    load: TrainedAgent | File | None = None,
    demo: File | None = None,
    **settings: Value,
) -> TrainedAgent:
    """Train for some `steps` or `episodes`, or else for a budget that suits the level.

    `agent` is a method's name, a .py file or a class; or a trained or saved agent, to carry on. `load` lets
    your code carry on with such an agent's table. With a `policy`, it learns that policy's values. Other
    keywords set the agent's settings and the level's keys. Ctrl+C ends it early, and a second one raises.
    """
    only_one(steps=steps, episodes=episodes)
    length = (
        optional_whole("steps", steps, limits.TRAINING),
        optional_whole("episodes", episodes, limits.TRAINING),
    )
    found, run = starting_run(level_in(level), agent, load, seed, policy, settings, train)
    require_start(run.level, found.name)
    since, returns = counts_of(run), [np.empty(0)]
    if demo is not None:
        study(run, find_demo(name := text("demo", demo)), name, lambda _: None)
    room = _MOST_RETURNS

    def keep(ended: Floats) -> None:
        nonlocal room
        if room:
            returns.append(ended[:room, RETURN].copy())
            room -= len(returns[-1])

    run.on_episodes = keep
    run.prepare()
    with on_first_ctrl_c((interrupted := threading.Event()).set):
        for _ in in_chunks(run, *to_budget(run, *length)):
            if interrupted.is_set():
                break
    run.on_episodes = None
    if interrupted.is_set():
        warn(f"interrupted after {counted(run.steps, 'step')}; the agent keeps what it has learned so far")
    return TrainedAgent(found, run, since, np.concatenate(returns))


@public
def load_agent(path: File) -> TrainedAgent:
    """One that `save`, a command or the game has saved."""
    run = saved_agents.load_agent(file := path_in("path", path))
    return TrainedAgent(Level(Opened(run.level, readable(file.stem))), run, counts_of(run), np.empty(0))


def starting_run(
    level: Level,
    agent: object,
    load: object,
    seed: object,
    policy: Policy,
    keywords: Mapping[str, Any],
    function: Callable[..., Any],
) -> tuple[Level, Run]:
    if _is_trained(agent):
        if load is not None:
            raise InputError("agent is trained already, so there is nothing for load to do")
        agent, load = None, agent
    method, number = None if agent is None else method_in(agent), optional_whole("seed", seed, limits.SEED)
    if load is None:
        level, given = configured(level, keywords, function)
        run = fresh_run(following(level._opened.level, policy), method, number, given, warn)
    else:
        given = settings_in(keywords, level._opened.level, function)
        if isinstance(load, TrainedAgent):
            source, run = "the agent", Run.resume(load._run.checkpoint(), number, load._run.method)
        else:
            path = path_in("load", load)
            source, run = f"{path}:", saved_agents.load_agent(path, number)
        run = taken_over(run, source, method, warn)
        with_policy = partial(following, policy=policy)
        run = carried_on(run, source, level._opened.level, level.name, given, with_policy, warn)
    opened = replace(level._opened, level=run.level)
    return Level(opened, [*level._inputs, *files_read(None, opened, [run.method])]), run


def _is_trained(agent: object) -> bool:
    named = isinstance(agent, str | os.PathLike)
    return isinstance(agent, TrainedAgent) or (named and saved_agents.is_agent(Path(text("agent", agent))))
