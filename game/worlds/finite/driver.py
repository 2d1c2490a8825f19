"""Walks an agent through a finite MDP."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from agents.exact.mdp import Layout
from agents.learner import Learner, Stepper
from agents.support.arrays import Bools, Floats, Ints, check_indices, row_max
from agents.support.errors import InputError
from agents.support.jit import inline, kernel, switch_point, unsigned
from agents.support.random_streams import Purpose, Stream, below, stream, uniform
from agents.support.records import record
from agents.support.step import Step
from game.worlds.driver import Driver
from game.worlds.env import Env, Move, Observation, Pose
from game.worlds.episodes import EpisodeLog, begin_episode, experience, may_continue, out_of_time
from game.worlds.problem import Problem, Sampler, pick_start


class Walker:
    state: int
    placed: bool  # false between episodes
    forced: int  # a person's action for the next step, or −1
    # The last step, while it is watched:
    watched: bool
    origin: int
    action: int
    outcome: int
    truncated: bool


class Walk(NamedTuple):
    sampler: Sampler
    next_state: Ints
    reward: Floats
    ended: Bools
    starts: Ints
    start_thresholds: Floats
    practice_starts: Ints
    rng: Stream
    walker: Walker


@inline
def _place(walk: Walk, log: EpisodeLog, random_starts: float) -> None:
    practice = uniform(walk.rng) < random_starts
    if practice:
        walk.walker.state = walk.practice_starts[below(walk.rng, len(walk.practice_starts))]
    else:
        walk.walker.state = pick_start(walk.starts, walk.start_thresholds, walk.rng)
    walk.walker.placed = True
    begin_episode(log, 0, not practice)


@kernel
def _walk(stepper: Stepper, walk: Walk, log: EpisodeLog) -> None:
    walker = walk.walker
    while may_continue(log):
        switch_point()
        if not walker.placed:
            _place(walk, log, stepper.settings.random_starts)
        state = unsigned(walker.state)
        over = False
        while not over and log.totals.steps < log.totals.last_step:
            action = unsigned(stepper.act(state, 0) if walker.forced < 0 else walker.forced)
            outcome = unsigned(walk.sampler.draw(state, action, walk.rng))
            next_state, terminated = unsigned(walk.next_state[outcome]), walk.ended[outcome]
            truncated = out_of_time(log, stepper, 0) and not terminated
            experience(
                stepper, log, Step(state, action, walk.reward[outcome], next_state, terminated, truncated, 0)
            )
            if walker.watched:
                walker.origin, walker.action, walker.outcome, walker.truncated = (
                    state,
                    action,
                    outcome,
                    truncated,
                )
            state, over = next_state, terminated or truncated
        walker.state, walker.placed = state, not over


class FiniteDriver(Driver):
    def __init__(self, problem: Problem, learner: Learner, log: EpisodeLog, seed: int) -> None:
        super().__init__(learner, log)
        self._walker = record(Walker)
        self._walker.forced = -1
        self._rng = stream(seed, Purpose.WORLD)
        self._checked: Layout | None = None
        self._pose: Pose | None = None  # that the last step led to, if it was watched
        self._loop: tuple[Problem, Callable[[], None]] | None = None
        self._take(problem)
        self._begin_at_a_start()

    def _take(self, problem: Problem) -> None:
        mdp = problem.mdp
        self._check_fit(replace(self.learner.shape, rows=mdp.states, actions=mdp.layout.size.shape[1]))
        check_indices(problem.starts, mdp.states)
        if mdp.layout is not self._checked:  # an edit keeps it, and has no time for this
            mdp.check()
            lacking = row_max(~mdp.feasible) if self.learner.shape.uniform else ~row_max(mdp.feasible)
            if lacking.any() and (
                lacking[mdp.next_state[~mdp.ended]].any()
                or lacking[problem.practice_starts].any()
                or lacking[problem.starts].any()
            ):
                raise InputError("an episode must not begin or go on in a state that lacks actions")
        self._problem, self._checked = problem, mdp.layout

    def _begin_at_a_start(self) -> None:
        """Now and not at the next step, so that the agent is seen in the state that it will move from."""
        rng = stream(0, Purpose.WORLD, compiled=False)
        rng.position = cast(Any, int(self._rng.position))  # a Python integer, which may overflow
        uniform(rng)  # every episode takes the same two draws
        self._begin(self._problem.draw_start(rng), rng)

    def _begin(self, state: int, rng: Stream) -> None:
        self._walker.state, self._walker.placed, self._rng.position = state, True, rng.position
        self._pose = None
        begin_episode(self.log, 0, True)
        self.learner.abandon_episode()

    def put(self, pose: Pose, observation: Observation, ghosts: tuple[Pose, ...], over: bool) -> None:
        problem, state = self._problem, self._problem.state_of(observation)
        if not problem.exists(state):
            raise InputError(f"no agent can be at {problem.state_name(state)}")
        self._walker.state, self._walker.placed = state, bool(problem.standing[state]) and not over
        self._pose = tuple(map(int, pose))

    def reveal_start(self, always: bool = False) -> bool:
        unforeseen = not self._walker.placed and (always or len(self._problem.starts) > 1)
        if unforeseen:
            self._begin_at_a_start()
        return unforeseen

    def _arguments(self, problem: Problem) -> tuple[Stepper, Walk, EpisodeLog]:
        mdp = problem.mdp
        outcomes = mdp.next_state, mdp.reward, mdp.ended
        starts = problem.starts, problem.start_thresholds, problem.practice_starts
        return (
            self.learner.stepper,
            Walk(problem.sampler, *outcomes, *starts, self._rng, self._walker),
            self.log,
        )

    def prepare(self) -> None:
        self._prepared()

    def _prepared(self) -> Callable[[], None]:
        problem = self._problem  # which an edit may replace while a thread compiles
        if self._loop is None or self._loop[0] is not problem:
            arguments = self._arguments(problem)
            self._loop = problem, partial(_walk.unchecked(*arguments), *arguments)
        return self._loop[1]

    def drive(self) -> None:
        self._pose = None
        self.learner.wake()
        self._prepared()()

    def _step(self, action: int | None) -> Move:
        walker, settings = self._walker, self.learner.settings
        random_starts, walker.watched = settings.random_starts, True
        if action is not None:
            self._check_feasible(action)
            # A person cannot steer from a start that they have not seen.
            walker.forced, settings.random_starts = action, 0.0
        self.log.totals.last_step = self.log.totals.steps + 1
        before = self._pose if walker.placed else None
        try:
            self.drive()
        finally:
            walker.forced, walker.watched, settings.random_starts = -1, False, random_starts
        taken = int(walker.origin), int(walker.action), int(walker.outcome), bool(walker.truncated)
        self._pose = self._problem.pose_after(before or self._problem.first_pose(taken[0]), *taken[1:3])
        return self._problem.move(*taken, "agent" if action is None else "human")

    def _check_feasible(self, action: int) -> None:
        if not self.learner.shape.uniform:
            self.reveal_start(always=True)
            if not self._problem.mdp.layout.size[self._walker.state, action]:
                raise InputError(f"{self._problem.actions[action]} is not feasible here")

    def begin_like(self, env: Env) -> None:
        if (state := self._problem.state_of(env.observation)) not in self._problem.starts:
            raise InputError(f"no episode begins at {env.observation}")
        self._begin(state, env.rng)

    def change_world(self, world: Problem) -> None:
        self._take(world)
        walker = self._walker
        start_moved = not self.log.lanes[0].steps and walker.state not in world.starts
        if not world.exists(walker.state) or (
            walker.placed and (start_moved or not world.standing[walker.state])
        ):
            self._begin_at_a_start()

    @property
    def pose(self) -> Pose:
        return self._pose or self._problem.first_pose(int(self._walker.state))

    @property
    def observation(self) -> Observation:
        return self._problem.observation_of(self._walker.state)
