"""An agent learning a level. The window, the commands and the tests all train through this."""

import operator
from collections import deque
from collections.abc import Callable

import numpy as np

from agents.agent import Method
from agents.catalogue import method_for, method_named
from agents.learner import Learner
from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from agents.support.schedule import LiveSettings, Tuning
from agents.values.estimates import Estimates
from game.play.snapshot import Actor, Role, StepDetail, estimate_of
from game.play.training.checkpoint import Checkpoint
from game.play.training.curve import Curve
from game.play.training.fit import check_fit, kind_of
from game.play.training.step_detail import detail_of
from game.play.training.workings import workings_of
from game.play.workings import Workings
from game.worlds.catalogue import world_of
from game.worlds.env import Move
from game.worlds.episodes import DISCOUNTED, LENGTH, NUMBER, RETURN, new_episode_log
from game.worlds.level import Level
from game.worlds.policies import given_policy

UNLIMITED = 2**62


class Run:
    """One seed and one step count give one table, however the steps are split over calls.

    Building a run compiles nothing. `prepare` does, and is safe to call from a thread.
    """

    def __init__(self, level: Level, seed: int = 0, method: Method | None = None, steps: int = 0) -> None:
        """`steps` were taken in an earlier sitting, whose random numbers must not come round again."""
        self.level, self.seed = level, seed
        self.method = method_for(method or method_named(level.agent.name), level.agent)
        self.world = world = world_of(level)
        check_fit(self.method, world)
        fresh = int(np.random.SeedSequence([seed, steps]).generate_state(1)[0]) if steps else seed
        room = world.problem.mdp.layout if world.problem else None
        self.learner = Learner(self.method, world.shape, level.agent, world.tuning, room, fresh)
        if self.method.predicts:
            self.learner.follow(given_policy(world))
        self.episode_log = new_episode_log(world.shape.lanes)
        self.episode_log.totals.steps = steps
        self.driver = world.driver(self.learner, self.episode_log, fresh)
        self.curve = Curve()
        self.curve_before_edit: Curve | None = None
        self.recent: deque[float] = deque(maxlen=100)  # undiscounted returns
        self.on_episodes: Callable[[Floats], None] | None = None  # gets each counted episode's log row
        self._after_episode: tuple[int, Callable[[], object]] | None = None
        self.last: tuple[Move, StepDetail] | None = None  # if the latest step was watched
        self.workings: Workings | None = None  # likewise

    @property
    def steps(self) -> int:
        return int(self.episode_log.totals.steps)

    @property
    def episodes(self) -> int:
        return int(self.episode_log.totals.episodes)

    @property
    def settings(self) -> LiveSettings:
        return self.learner.settings

    @property
    def tuning(self) -> Tuning:
        return self.learner.tuning

    @property
    def gamma(self) -> float:
        return float(self.settings.gamma)

    @property
    def recent_return(self) -> float | None:
        return float(np.mean(self.recent)) if self.recent else None

    def estimates(self) -> Estimates:
        return self.learner.estimates()

    def prepare(self) -> None:
        self.driver.prepare()

    def advance(self, steps: int = UNLIMITED, episodes: int = UNLIMITED) -> None:
        """Train at full speed until either count has been added."""
        steps, episodes = (min(operator.index(count), UNLIMITED) for count in (steps, episodes))
        last_step, last_episode = self.steps + steps, self.episodes + episodes
        while self.steps < last_step and self.episodes < last_episode:
            self.drive_to(last_step, self._after_episode[0] if self._after_episode else last_episode)
            self.take_episodes()

    def drive_to(self, step: int, episode: int) -> None:
        """Or until the log is full. For a caller that stops very often, and takes the episodes itself."""
        totals = self.episode_log.totals
        totals.last_step, totals.last_episode = step, episode
        self.driver.drive()
        self.last = self.workings = None

    def step(self, action: int | None = None) -> Move:
        """One watched step of every lane. With an action, a person has the wheel."""
        notes = self.learner.log.notes
        notes.watched, notes.updates, notes.changes, notes.entries = True, 0, 0, 0
        self.episode_log.totals.last_episode = UNLIMITED
        try:
            move = self.driver.step(action)
        finally:
            notes.watched = False
        self.take_episodes()
        self.last = move, detail_of(self.learner, self.world.shape, action is not None)
        self.workings = workings_of(self.learner, self.world, move, self.episode_log.lanes[0], self.workings)
        return move

    def after_this_episode(self, action: Callable[[], object]) -> None:
        self._after_episode = self.episodes + 1, action

    def touched_rows(self) -> Ints | None:
        """The rows that the last watched step changed, or None if there were too many to list."""
        return self.learner.log.changed()

    def edit(self, level: Level) -> None:
        """Carry on under other settings, or in a changed world of the same size."""
        old, gamma, possible = self.level, self.gamma, self.tuning.possible_values
        if kind_of(level) != kind_of(old):
            raise InputError(f"an agent of {kind_of(old)} cannot carry on in {kind_of(level)}")
        if bool(level.agent.policy) != self.method.predicts:
            raise InputError("an agent either evaluates a policy or improves one, and cannot change over")
        world, world_changed = world_of(level, self.world), not level.same_world(old)
        other_policy = level.agent.policy != old.agent.policy
        policy = given_policy(world) if self.method.predicts and (world_changed or other_policy) else None
        self.learner.configure(level.agent, world.tuning)
        self.level, self.world = level, world
        if world.problem:
            self.learner.change_room(world.problem.mdp.layout)
        self.driver.change_world(world)
        if policy is not None:
            self.learner.follow(policy)
        if gamma != self.gamma or other_policy or (world_changed and world.needs_relearning(old)):
            self._restart_curve()
            if level.agent.adapt:
                self.learner.stretch(possible)
                self.learner.explore_again()
                if world_changed:
                    self.learner.drop_false_memories(world.still_true, world.edited_rows)
        elif level.agent != old.agent:  # or the new ε's returns would be lost in a mean of thousands
            self._restart_curve()
        if level.view.chart != old.view.chart:  # returns and lengths cannot share a chart
            self.curve, self.curve_before_edit = Curve(), None

    def resized(self, level: Level) -> "Run":
        """A run in a world of another size, with its counts and what it learned of the states in both."""
        run = Run(level, self.seed, self.method)
        if rows := run.world.rows_kept_from(self.world):
            _, *actions = np.intersect1d(run.world.actions, self.world.actions, return_indices=True)
            columns: tuple[Ints, Ints] = actions[0], actions[1]
            if (kept := run.world.entries_kept_from(self.world)) is not None:
                rows, columns = (kept[0], kept[1]), (kept[2, :, None], kept[3, :, None])
            run.learner.inherit(self.learner, rows, columns)
            if run.method.predicts:
                run.learner.follow(given_policy(run.world))
            run.episode_log.totals.steps, run.episode_log.totals.episodes = self.steps, self.episodes
        return run

    def actor(self, role: Role = "agent") -> Actor:
        episode, move = self.episode_log.lanes[0], self.last[0] if self.last else None
        pose, told = self.driver.pose, self.driver.observation
        return Actor(
            self.method.title, "human" if move and move.actor == "human" else role, pose, move, self.steps,
            int(episode.steps), float(episode.total), estimate_of(pose, told),
        )  # fmt: skip

    def checkpoint(self) -> Checkpoint:
        arrays = {name: array.copy() for name, array in self.learner.saved().items()}
        rates = float(self.settings.epsilon), float(self.settings.alpha)
        return Checkpoint(
            self.level, self.seed, self.steps, self.episodes, *rates, arrays, self.curve.bins(self.episodes)
        )

    @classmethod
    def resume(cls, saved: Checkpoint, seed: int | None = None, method: Method | None = None) -> "Run":
        run = cls(saved.level, saved.seed if seed is None else seed, method, saved.steps)
        run.learner.restore(saved.arrays)
        run.episode_log.totals.episodes = saved.episodes
        run.settings.epsilon, run.settings.alpha = saved.epsilon, saved.alpha
        run.curve = Curve.of_bins(saved.curve)
        return run

    def _restart_curve(self) -> None:
        # One drag is many edits, and should not push the old curve off the chart.
        if self.curve.count >= 20 or (self.curve.count and self.curve_before_edit is None):
            self.curve_before_edit = self.curve
        self.curve = Curve()
        self.recent.clear()
        for episode in self.episode_log.lanes:
            if episode.steps:  # its return mixes the old rules with the new, so it belongs on neither curve
                episode.counted = False

    def take_episodes(self) -> None:
        """From the log, onto the curve."""
        if self._after_episode and self.episodes >= self._after_episode[0]:
            self._after_episode[1]()
            self._after_episode = None
        if self.episode_log.totals.logged:
            episodes = self.episode_log.take()
            returns = DISCOUNTED if self.world.problem else RETURN
            self.curve.add(
                episodes[:, LENGTH if self.level.view.chart == "length" else returns], episodes[:, NUMBER]
            )
            self.recent.extend(episodes[-100:, RETURN].tolist())
            if self.on_episodes:
                self.on_episodes(episodes)
