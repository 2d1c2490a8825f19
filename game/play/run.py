"""An agent learning a level. The window, the commands and the tests all train through this."""

from collections import deque
from collections.abc import Callable

import numpy as np

from agents.arrays import Array, Floats, Ints
from agents.catalogue import method_named
from agents.luck import Purpose, generator
from agents.method import Agent, Method, Plan
from agents.schedule import first_alpha, first_epsilon, set_dials
from agents.table import Table, new_table, rescale_values
from game.play.adapting import Schedules, drop_false_memories, set_visits_aside
from game.play.beliefs import Beliefs
from game.play.curve import Curve
from game.play.drivers import driver_for
from game.play.fit import check_fit
from game.play.insight import lit_by
from game.play.ledger import DISCOUNTED, NUMBER, RETURN, new_ledger
from game.play.parts import critic_of, parts_of
from game.play.snapshot import Actor, Lit, Role, estimate_of
from game.play.trained import Trained, arrays_of, check_arrays, completed, restore
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.world import Move

UNLIMITED = 2**62


class Run:
    """One seed and one step count give one table, however the steps are split over calls.

    Building a run compiles nothing. `prepare` does, and is safe to call from a thread.
    """

    def __init__(self, level: Level, seed: int = 0, method: Method | None = None, steps: int = 0) -> None:
        """`steps` were taken in an earlier sitting, whose luck must not come round again."""
        self.level, self.seed = level, seed
        self.method = method or method_named(level.agent.name)
        self.world = world_of(level)
        check_fit(self.method, level)
        shape, settings, compiled = self.world.shape, level.agent, self.method.compiled
        luck = int(np.random.SeedSequence([seed, steps]).generate_state(1)[0]) if steps else seed
        self.table = new_table(shape, luck, compiled)
        self._schedules = Schedules()
        self._set_dials()
        self._fill_table()
        self.agent: Agent = self.method.build(Plan(self.table, shape, settings, self.tuning, luck))
        self.ledger = new_ledger(shape.lanes, compiled)
        self.ledger.tally.steps = steps
        self.driver = driver_for(self.world, self.agent, self.ledger, luck, compiled)
        self.curve = Curve()
        self.curve_before_edit: Curve | None = None
        self.recent: deque[float] = deque(maxlen=100)  # undiscounted returns
        self.on_episodes: Callable[[Floats], None] | None = None  # gets each counted episode's log row
        self._earlier_visits: Ints | None = None  # set aside to raise α again
        self.last: tuple[Move, Lit] | None = None  # if the latest step was watched

    @property
    def steps(self) -> int:
        return int(self.ledger.tally.steps)

    @property
    def episodes(self) -> int:
        return int(self.ledger.tally.episodes)

    @property
    def gamma(self) -> float:
        return float(self.table.dials.gamma)

    @property
    def recent_return(self) -> float | None:
        return float(np.mean(self.recent)) if self.recent else None

    def prepare(self) -> None:
        self.driver.prepare()

    def advance(self, steps: int = UNLIMITED, episodes: int = UNLIMITED) -> None:
        """Train at full speed until either count has been added."""
        tally = self.ledger.tally
        tally.last_step, tally.last_episode = self.steps + steps, self.episodes + episodes
        while tally.steps < tally.last_step and tally.episodes < tally.last_episode:
            self.driver.drive()
            self._take_episodes()
            self.last = None

    def step(self, action: int | None = None) -> Move:
        """One watched step of every lane. With an action, a person has the wheel."""
        report = self.table.report
        report.watched, report.updates, report.touched = True, 0, 0
        self.ledger.tally.last_episode = UNLIMITED
        try:
            move = self.driver.step(action)
        finally:
            report.watched = False
        self._take_episodes()
        self.last = move, lit_by(self.agent, self.method, self.world.shape.width == 1, action is not None)
        return move

    def touched_rows(self) -> Ints | None:
        """The rows that the last watched step changed, or None if there were too many to list."""
        count = self.table.report.touched
        return self.table.touched[:count] if count <= len(self.table.touched) else None

    def edit(self, level: Level) -> None:
        """Carry on under other settings, or in a changed world of the same shape."""
        old, self.level = self.level, level
        world_changed = not level.same_world(old)
        gamma, possible = self.gamma, self.tuning.possible_values
        self.world = self.world.edited(level)
        self.driver.change_world(self.world)
        self._set_dials()
        self._schedules.switch(self.table.dials, old.agent, level.agent, self.tuning)
        if gamma != self.gamma or (world_changed and self.world.needs_relearning(old)):
            self._restart_curve()
            if level.agent.adapt:
                rescale_values(critic_of(self.agent) or self.table, possible)
                self._adapt(world_changed)
        elif level.agent != old.agent:  # or the new ε's returns would be lost in a mean of thousands
            self._restart_curve()

    def beliefs(self) -> Beliefs:
        critic = critic_of(self.agent)
        values = None if critic is None else critic.q[:, 0]
        return Beliefs(self.table.q, self.table.visits, self._earlier_visits, values, self.method.stochastic)

    def actor(self, role: Role = "agent") -> Actor:
        episode, move = self.ledger.lanes[0], self.last[0] if self.last else None
        pose, told = self.driver.pose, self.driver.observation
        return Actor(
            self.method.title, "human" if move and move.actor == "human" else role, pose, move, self.steps,
            int(episode.steps), float(episode.total), estimate_of(pose, told),
        )  # fmt: skip

    def trained(self) -> Trained:
        """A copy of what has been learned."""
        arrays = {name: array.copy() for name, array in self._arrays().items()}
        dials = self.table.dials
        return Trained(
            self.level, self.seed, self.steps, self.episodes, float(dials.epsilon), float(dials.alpha), arrays
        )

    @classmethod
    def resume(cls, trained: Trained, seed: int | None = None, method: Method | None = None) -> "Run":
        run = cls(trained.level, trained.seed if seed is None else seed, method, trained.steps)
        arrays = completed(trained.arrays)
        check_arrays(arrays, run._arrays())
        restore(run.agent, arrays)
        run._earlier_visits = trained.arrays["earlier_visits"].copy()
        run.ledger.tally.episodes = trained.episodes
        run.table.dials.epsilon, run.table.dials.alpha = trained.epsilon, trained.alpha
        return run

    def inherit(self, other: "Run", ours: Ints, theirs: Ints) -> None:
        """Take over some rows of another run's tables, as after resizing a maze."""
        sources = parts_of(other.agent, Table)
        for name, table in parts_of(self.agent, Table).items():
            table.q[ours], table.visits[ours] = sources[name].q[theirs], sources[name].visits[theirs]
        self.table.visits[ours] = other.beliefs().tries(theirs)
        self._adapt(world_changed=False)

    def _arrays(self) -> dict[str, Array]:
        earlier = np.zeros_like(self.table.visits) if self._earlier_visits is None else self._earlier_visits
        return {"earlier_visits": earlier, **arrays_of(self.agent)}

    def _set_dials(self) -> None:
        self.tuning = self.method.tune(self.world.tuning, self.world.shape, self.level.agent)
        set_dials(self.table.dials, self.level.agent, self.tuning)

    def _fill_table(self) -> None:
        settings, table = self.level.agent, self.table
        table.dials.epsilon, table.dials.alpha = first_epsilon(settings), first_alpha(settings, self.tuning)
        if settings.initial_q == "random":
            table.q[:] = generator(self.seed, Purpose.INITIAL_Q).random(table.q.shape)
        elif initial := (self.tuning.initial_q if settings.initial_q is None else settings.initial_q):
            table.q[:] = initial

    def _adapt(self, world_changed: bool) -> None:
        self._schedules.rewind(self.table.dials, self.level.agent, self.tuning)
        if self._earlier_visits is None:
            self._earlier_visits = np.zeros_like(self.table.visits)
        set_visits_aside(self.agent, self._earlier_visits)
        if world_changed:
            drop_false_memories(self.agent, self.world)

    def _restart_curve(self) -> None:
        # One drag is many edits, and should not push the old curve off the chart.
        if self.curve.count >= 20 or (self.curve.count and self.curve_before_edit is None):
            self.curve_before_edit = self.curve
        self.curve = Curve()
        self.recent.clear()
        for episode in self.ledger.lanes:
            if episode.steps:  # its return mixes the old rules with the new, so it belongs on neither curve
                episode.counted = False

    def _take_episodes(self) -> None:
        if self.ledger.tally.logged:
            episodes = self.ledger.take()
            self.curve.add(
                episodes[:, DISCOUNTED if self.world.discounted_curve else RETURN], episodes[:, NUMBER]
            )
            self.recent.extend(episodes[-100:, RETURN].tolist())
            if self.on_episodes:
                self.on_episodes(episodes)
