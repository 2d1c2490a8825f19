"""An agent learning a level. The window, the commands and the tests all train through this."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from agents.arrays import Array, Floats, Ints
from agents.catalogue import method_named
from agents.errors import InputError
from agents.luck import Purpose, generator
from agents.method import Agent, Kept, Memory, Method, Plan
from agents.replay import Replay
from agents.schedule import first_alpha, first_epsilon, set_dials
from agents.settings import Settings
from agents.table import Table, new_table
from game.play.beliefs import Beliefs
from game.play.curve import Curve
from game.play.drivers import driver_for
from game.play.ledger import DISCOUNTED, RETURN, new_ledger
from game.play.snapshot import Actor, Lit, Role, Update
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.world import Move

UNLIMITED = 2**62
_EPSILON_AFTER_EDIT = 0.5
_LIT_ROWS = 2048


@dataclass(frozen=True)
class Trained:
    """All that is saved of an agent."""

    level: Level
    seed: int
    steps: int
    episodes: int
    epsilon: float
    alpha: float
    arrays: dict[str, Array]


class Run:
    """One seed and one step count give one table, however the steps are split over calls.

    Building a run compiles nothing. `prepare` does, and is safe to call from a thread.
    """

    def __init__(self, level: Level, seed: int = 0, method: Method | None = None) -> None:
        self.level, self.seed = level, seed
        self.method = method or method_named(level.agent.name)
        self.world = world_of(level)
        check_fit(self.method, level)
        shape, settings, compiled = self.world.shape, level.agent, self.method.compiled
        self.table = new_table(shape, seed, compiled)
        self._set_dials(None)
        self._fill_table()
        self.agent: Agent = self.method.build(Plan(self.table, shape, settings, self.tuning, seed))
        self.ledger = new_ledger(shape.lanes, compiled)
        self.driver = driver_for(self.world, self.agent, self.ledger, seed, compiled)
        self.curve = Curve()
        self.curve_before_edit: Curve | None = None
        self.recent: deque[float] = deque(maxlen=100)  # undiscounted returns
        self.on_episodes: Callable[[Floats], None] | None = None  # gets each counted episode's log row
        self.edited_at = (0, 0, 0)  # steps, episodes and terminated episodes at the last edit
        self._earlier_visits: Ints | None = None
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

    @property
    def typical_alpha(self) -> float:
        """α for the median pair among those tried."""
        visits, dials = self.table.visits.ravel(), self.table.dials
        sample = visits[:: (len(visits) // 500) | 1]
        tried = np.sort(sample[sample > 0])
        median = tried[len(tried) // 2] if len(tried) else 0
        return float(max(dials.alpha_floor, dials.alpha / (1 + dials.alpha_fade * median)))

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
        self.last = move, self._lit(chosen=action is None)
        return move

    def touched_rows(self) -> Ints | None:
        """The rows that the last watched step changed, or None if there were too many to list."""
        count = self.table.report.touched
        return self.table.touched[:count] if count <= len(self.table.touched) else None

    def edit(self, level: Level) -> None:
        """Carry on under other settings, or in a changed world of the same shape."""
        old, self.level = self.level, level
        world_changed = not level.same_world(old)
        gamma = self.gamma
        self.world = self.world.edited(level)
        self.driver.change_world(self.world)
        self._set_dials(old.agent)
        if gamma != self.gamma or (world_changed and self.world.needs_relearning(old)):
            self._restart_curve()
            if level.agent.adapt:
                self._adapt(world_changed)

    def beliefs(self) -> Beliefs:
        critic: Table | None = getattr(self.agent, "critic", None)
        values = None if critic is None else critic.q[:, 0]
        return Beliefs(self.table.q, self.table.visits, self._earlier_visits, values, self.method.stochastic)

    def actor(self, role: Role = "agent") -> Actor:
        episode, move = self.ledger.lanes[0], self.last[0] if self.last else None
        pose, told = self.driver.pose, self.driver.observation
        return Actor(
            self.method.title, "human" if move and move.actor == "human" else role, pose, move, self.steps,
            int(episode.steps), float(episode.total), () if told == pose[: len(told)] else told,
        )  # fmt: skip

    def buffer(self) -> tuple[int, int] | None:
        replay: Replay | None = getattr(self.agent, "replay", None)
        return (int(replay.ring.held), len(replay.action)) if replay and self.level.agent.replay else None

    def trained(self) -> Trained:
        """A copy of what has been learned."""
        arrays = {name: array.copy() for name, array in self._arrays().items()}
        dials = self.table.dials
        return Trained(
            self.level, self.seed, self.steps, self.episodes, float(dials.epsilon), float(dials.alpha), arrays
        )

    @classmethod
    def resume(cls, trained: Trained, seed: int | None = None, method: Method | None = None) -> "Run":
        run = cls(trained.level, trained.seed if seed is None else seed, method)
        run._earlier_visits = np.zeros_like(run.table.visits)
        arrays = run._arrays()
        for name, array in arrays.items():
            saved = trained.arrays.get(name)
            if saved is None or (saved.shape, saved.dtype) != (array.shape, array.dtype):
                raise InputError(f"its table {name} does not fit its level")
            if saved.dtype.kind == "f" and not np.isfinite(saved).all():
                raise InputError(f"its table {name} holds something that is not a number")
            if name.endswith("visits") and (saved < 0).any():
                raise InputError(f"its table {name} holds a negative count")
        for name, part in run._parts().items():
            if isinstance(part, Kept):
                part.restore({key: trained.arrays[f"{name}.{key}"] for key in part.saved()})
            elif isinstance(part, Table):
                part.q[:], part.visits[:] = trained.arrays[f"{name}.q"], trained.arrays[f"{name}.visits"]
        run._earlier_visits[:] = trained.arrays["earlier_visits"]
        run.ledger.tally.steps, run.ledger.tally.episodes = trained.steps, trained.episodes
        run.table.dials.epsilon, run.table.dials.alpha = trained.epsilon, trained.alpha
        return run

    def inherit(self, other: "Run", ours: Ints, theirs: Ints) -> None:
        """Take over some rows of another run's tables, as after resizing a maze."""
        for name, part in self._parts().items():
            if isinstance(part, Table):
                source = other._parts()[name]
                part.q[ours], part.visits[ours] = source.q[theirs], source.visits[theirs]
        self._adapt(world_changed=False)

    def _parts(self) -> dict[str, Any]:
        return self.agent._asdict()  # type: ignore[attr-defined]

    def _arrays(self) -> dict[str, Array]:
        earlier = self._earlier_visits
        arrays: dict[str, Array] = {
            "earlier_visits": np.zeros_like(self.table.visits) if earlier is None else earlier
        }
        for name, part in self._parts().items():
            if isinstance(part, Table):
                arrays |= {f"{name}.q": part.q, f"{name}.visits": part.visits}
            elif isinstance(part, Kept):
                arrays |= {f"{name}.{key}": array for key, array in part.saved().items()}
        return arrays

    def _set_dials(self, old: Settings | None) -> None:
        settings, dials = self.level.agent, self.table.dials
        self.tuning = self.method.tune(self.world.tuning, self.world.shape, settings)
        set_dials(dials, settings, self.tuning)
        if old is None or (old.epsilon, old.epsilon_decay) != (settings.epsilon, settings.epsilon_decay):
            dials.epsilon = first_epsilon(settings)
        if old is None or (old.alpha, old.alpha_decay) != (settings.alpha, settings.alpha_decay):
            dials.alpha = first_alpha(settings, self.tuning)

    def _fill_table(self) -> None:
        initial = self.level.agent.initial_q
        if initial == "random":
            self.table.q[:] = generator(self.seed, Purpose.INITIAL_Q).random(self.table.q.shape)
        elif initial := (self.tuning.initial_q if initial is None else initial):
            self.table.q[:] = initial

    def _adapt(self, world_changed: bool) -> None:
        """Raise ε and α again wherever they decay, and drop memories that are no longer true."""
        settings, dials, visits = self.level.agent, self.table.dials, self.table.visits
        dials.epsilon = max(dials.epsilon, min(first_epsilon(settings), _EPSILON_AFTER_EDIT))
        dials.alpha = first_alpha(settings, self.tuning)
        if self._earlier_visits is None:
            self._earlier_visits = np.zeros_like(visits)
        # Back to half of the first α, not all of it, so that one unlucky step does not wipe a value.
        kept = max(1, int(1 / dials.alpha_fade)) if dials.alpha_fade else UNLIMITED
        busy = np.flatnonzero(visits.ravel() > kept)
        self._earlier_visits.ravel()[busy] += visits.ravel()[busy] - kept
        visits.ravel()[busy] = kept
        if critic := getattr(self.agent, "critic", None):
            np.minimum(critic.visits, kept, out=critic.visits)
        if world_changed:
            self.table.carry[:] = 0
            for part in self._parts().values():
                if isinstance(part, Memory):
                    part.revise(self.world.still_true)

    def _restart_curve(self) -> None:
        # One drag is many edits, and should not push the old curve off the chart.
        if self.curve.count >= 20 or (self.curve.count and self.curve_before_edit is None):
            self.curve_before_edit = self.curve
        self.curve = Curve(self.curve.last_episode)
        self.edited_at = (self.steps, self.episodes, int(self.ledger.tally.terminated))

    def _take_episodes(self) -> None:
        if self.ledger.tally.logged:
            episodes = self.ledger.take()
            self.curve.add(episodes[:, DISCOUNTED if self.world.discounted_curve else RETURN])
            self.recent.extend(episodes[-100:, RETURN].tolist())
            if self.on_episodes:
                self.on_episodes(episodes)

    def _lit(self, chosen: bool) -> Lit:
        report, formula, method = self.table.report, self.method.formula, self.method
        update = None
        if formula and report.updates:
            numbers = (report.before, report.alpha, report.reward, report.gamma, report.future, report.after)
            update = Update(formula.entry, formula.reward, formula.future, *map(float, numbers))
        explored = bool(report.explored) if chosen and method.compiled and not method.stochastic else None
        if self.world.shape.width > 1:
            return Lit(explored, update)
        touched = self.table.touched[: min(report.touched, _LIT_ROWS)].tolist()
        extra = len(touched) - (not self.level.agent.replay_only) if method.extra_updates else 0
        paths = self.agent.paths() if hasattr(self.agent, "paths") else ()
        note = f"{extra} {method.extra_updates}" if extra > 0 else ""
        return Lit(explored, update, tuple(dict.fromkeys(touched)), note, paths)


def check_fit(method: Method, level: Level) -> None:
    """Decline, with the reason, a method or settings that cannot work on this level."""
    if method.needs_cells and level.world != "maze":
        raise InputError(f"{method.name} cannot run on {level.world}: {method.needs_cells}")
    if level.agent.replay_only and not level.agent.replay and "replay" in method.settings:
        raise InputError("replay_only needs replay of 1 or more, or nothing would be learned")
