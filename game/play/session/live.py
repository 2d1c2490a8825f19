"""Learning as it is watched: paced, pausable, steerable, and turned into snapshots."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Literal

from msgspec.structs import replace

from agents.support.errors import InputError
from game.play.jobs import Job
from game.play.move_log import MoveLog
from game.play.planning.player import OWN, Planning
from game.play.planning.sweeps import OwnPlanner, Sweep
from game.play.session.editing import Editing
from game.play.session.evaluator import Evaluator
from game.play.session.pacer import FASTEST_WATCHED, Pacer
from game.play.session.presenter import Presenter
from game.play.session.teaching import Teaching
from game.play.session.trainer import Trainer
from game.play.session.wheel import Wheel
from game.play.snapshot import Snapshot
from game.play.training.fit import kind_of
from game.play.training.from_demo import Taught
from game.play.training.run import Run
from game.worlds.env import Move
from game.worlds.level import Level, Plan

_SINGLE_STEP_PACE = 0.25
_FEWEST_SWEEPS, _MOST_SWEEPS = 2.0, 60.0  # a second, at the automatic speed
_FOLLOWED_SWEEPS = 30
_ONE_GESTURE = 1.5  # seconds between edits


class Live(Editing):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.overlays: tuple[str, ...] = run.level.view.overlays
        self.moves = MoveLog()  # the watched ones
        self.pacer = Pacer(run.world)
        self.evaluator = Evaluator()
        self.fault: str | None = None  # what went wrong in the user's own agent
        self.steps_a_second = 0.0  # as measured
        self.planning: Planning | None = None
        self.own_planner: OwnPlanner | None = None
        self.feedback: tuple[bool | None, str] | None = None  # whether their homework passed, and why
        self.single_steps = 0  # asked for so far, forwards or back
        self._last_edit: tuple[str, object, float] = "", None, 0.0  # its label, stroke and time
        self._warming: Job[None] | None = None
        self._wheel = Wheel()
        self._begin()
        self.plan(run.level.view.plan if self.solvable else None)

    @property
    def ready(self) -> bool:
        """False until its runs are prepared."""
        return self._warming is None

    @property
    def solvable(self) -> bool:
        return self.run.world.problem is not None

    @property
    def steered(self) -> bool:
        return self._wheel.held

    @property
    def busy(self) -> bool:
        """Whether anything will change without input."""
        if not self.ready or self.evaluator.behind(self.runs):
            return True
        if self.planning:
            return self.planning.busy or not (self.pacer.paused or self.planning.sweep.converged)
        return bool(self.trainer.owed_history) or self.steered or not self.pacer.paused

    @property
    def rate(self) -> float:
        """Ticks, or sweeps, a second."""
        if self.planning:
            return self.pacer.chosen or _automatic_rate(self.planning.sweep)
        if self._teaching.reciting(self.run):
            return min(self.pacer.rate, self.pacer.real_time)
        humane = self.pacer.real_time / self.run.world.slowed_for_people
        return min(self.pacer.rate, humane) if self.steered else self.pacer.rate

    @property
    def rung(self) -> int:
        """The place on the pacer's ladder nearest below the present rate."""
        return max((index for index, rate in enumerate(self.pacer.ladder) if rate <= self.rate), default=0)

    @property
    def advice(self) -> str | None:
        return self.evaluator.evaluation.advice if self.evaluator.evaluation and not self.planning else None

    def update(self, seconds: float, deadline: float) -> None:
        """Let `seconds` pass, working until the `perf_counter` deadline at the latest."""
        if self._warming and self._warming.done:
            self._warming.result()
            self._warming = None
            if problem := self.run.world.problem:
                Job(lambda job: problem.prepare_edits())
        if not self.ready:
            return
        self.evaluator.update(self.runs)
        self._teaching.read(self.moves)
        if self.planning:
            if not self.pacer.paused:
                self.planning.ask(int(min(self.pacer.due(seconds, self.rate), 1000)))
            with self._catching_faults():
                self.planning.update()
            return
        before = self.run.steps
        with self._catching_faults():
            self._train(seconds, deadline)
        if self._teaching.recital_just_ended(self.run):
            self.pacer.ramp(self._budget())
        self.pacer.spent((self.run.steps - before) / self.run.world.shape.lanes)
        measured = (self.run.steps - before) / max(seconds, 1e-3)
        self.steps_a_second += (measured - self.steps_a_second) * min(1.0, 4 * seconds)

    def _train(self, seconds: float, deadline: float) -> None:
        trainer, steered, rate = self.trainer, self.steered, self.rate  # before the wheel may be let go
        self._wheel.seconds_left -= seconds
        if self.fault or self.evaluator.copying:
            return
        if steered:
            if self._wheel.awaits_start and not trainer.history.back:
                self.run.driver.reveal_start(always=True)
            if self.run.world.real_time:
                for _ in range(int(self.pacer.due(seconds, rate))):
                    trainer.watch(self._wheel.action)
        elif not self.pacer.paused and rate > FASTEST_WATCHED:
            if ticks := self.pacer.due(seconds, rate):
                trainer.hurry(ticks, deadline)
        elif trainer.owed_history:
            trainer.settle(deadline)
        elif not self.pacer.paused and trainer.history.ready(self.runs, deadline):
            for _ in range(int(self.pacer.due(seconds, rate))):
                trainer.watch()
                if time.perf_counter() > deadline:
                    break

    def edit(self, level: Level, label: str = "edit", stroke: object = None) -> None:
        """One drag, or one run of key presses, is many edits. The chart looks back past them all."""
        now, (last_label, last_stroke, when) = time.perf_counter(), self._last_edit
        goes_on = label == last_label and (now - when < _ONE_GESTURE or (stroke and stroke is last_stroke))
        earlier = [(run, run.curve_before_edit) for run in self.runs]
        super().edit(level, label, stroke)
        self._last_edit = label, stroke, now
        for run, curve in earlier if goes_on else ():
            run.curve_before_edit = curve or run.curve_before_edit

    def toggle_pause(self) -> None:
        self.pacer.paused, self.fault = not self.pacer.paused, None
        self._wheel = Wheel() if self._wheel.choosing else self._wheel
        self.trainer.history.to_present()

    def step(self) -> None:
        self.pacer.paused, self.single_steps = True, self.single_steps + 1
        if self.planning:
            self.planning.ask(1)
        elif self.trainer.history.back:
            self.trainer.history.step_forward()
        else:
            self.trainer.owed_history = 0  # or one step would be many
            self._watch(None)

    def step_back(self) -> bool:
        """False if there is no earlier step to show."""
        self.pacer.paused, self.single_steps = True, self.single_steps + 1
        if self.planning:
            return self.planning.step_back()
        return bool(self.trainer.owed_history) or self.trainer.history.step_back()

    def steer(self, horizontal: int, vertical: int) -> None:
        """Take the wheel. Call it for each key press, and in real-time worlds whenever held keys change."""
        if self.planning:
            return
        action = self.run.world.steer(horizontal, vertical)
        if horizontal or vertical:
            self._wheel.grip()
            self.trainer.owed_history = 0
        if self.run.world.real_time:
            self._wheel.action = self._wheel.action if action is None else action
        elif action is not None and self.ready and self.run.driver.reveal_start():
            self.trainer.history.to_present()
        elif action is not None:
            self._watch(action)

    def choose(self, action: int | None) -> None:
        """Take the wheel and, if it is feasible where the agent is shown, an action."""
        problem, history = self.run.world.problem, self.trainer.history
        if self.planning or not self.ready or problem is None:
            return
        self._wheel.grip(choosing=True)
        self.trainer.owed_history, looking_back = 0, history.back
        history.to_present()
        if self.run.driver.reveal_start(always=True) or looking_back or action is None:
            return
        if problem.mdp.layout.size[problem.state_of(self.run.driver.observation), action]:
            self._watch(action)

    @property
    def shown(self) -> tuple[Move, ...]:
        """What a person has done at the wheel that this agent has not been taught."""
        return self._teaching.shown

    @property
    def taught(self) -> Taught | None:
        """What the agent has just been taught, while it shows that off."""
        return self._teaching.taught if self._teaching.reciting(self.run) and not self.steered else None

    def adopt_taught(self, run: Run, taught: Taught) -> None:
        """Put a taught copy in the agent's place, and let it show what it learned."""
        run.curve, run.recent = deepcopy(self.run.curve), self.run.recent.copy()
        self.plan(None)
        self._replace([run, *self.runs[1:]], "teaching")
        self._teaching.recite(run, taught)
        self.pacer.paused = False
        self.overlays += ("policy",) * ("policy" not in self.overlays)

    def shove(self, horizontal: float, vertical: float) -> None:
        if self.ready:
            for run in self.runs:
                run.driver.shove(horizontal, vertical)

    def plan(self, plan: Plan | Literal["own"] | None) -> None:
        """Show a planner in place of the learner, or the learner again."""
        if plan and not self.planning and (self.pacer.chosen or 0) > self.pacer.real_time:
            self.pacer.chosen = None  # at a learner's speed it would be over before it was seen
        if self.planning and self.fault:  # it was the last planner's
            self.fault, self.pacer.paused = None, False
        if plan == OWN:
            assert self.own_planner
            self.planning = Planning(self.own_planner.plan, self.run, self.own_planner)
        else:
            self.planning = Planning(plan, self.run) if plan else None

    def tables_changed(self) -> None:
        """To be called after the agent has changed between steps, as when a student's file is reloaded."""
        self.trainer.history.clear()
        self.evaluator.reset(keep_optimum=True)

    def snapshot(self, moves_after: int | None = None) -> Snapshot:
        """With the moves made since `moves.count` was that."""
        shown = self._presenter.snapshot(self.planning, self.pacer.paused)
        return replace(
            shown,
            overlays=self.overlays,
            steered=self.steered,
            pace=self._pace(),
            moves=self.moves.after(moves_after),
        )

    def _pace(self) -> float:
        if self.pacer.paused or (self.steered and not self.run.world.real_time):
            return 0.0 if self.trainer.owed_history else _SINGLE_STEP_PACE / (2 if self.steered else 1)
        return 1 / self.rate if self.rate <= FASTEST_WATCHED else 0.0

    def _watch(self, action: int | None) -> None:
        if self.ready:
            self.fault = None
            with self._catching_faults():
                self.trainer.watch(action)

    @contextmanager
    def _catching_faults(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.fail(error)

    def fail(self, error: BaseException) -> None:
        self.fault, self.pacer.paused, self.trainer.owed_history = str(error), True, 0

    def _begin(self) -> None:
        runs = self.runs
        self.trainer = Trainer(runs, self.moves)
        self._presenter, self._wheel = Presenter(self.trainer, self.evaluator), Wheel()
        self._teaching = Teaching(self.moves.count)
        self._warming = Job(lambda job: _prepare(runs))
        self.pacer.ramp(self._budget() - self.run.steps / self.run.world.shape.lanes)
        self.fault = None

    def _budget(self) -> float:
        return self.run.tuning.budget / self.run.world.shape.lanes

    def _apply(self, runs: list[Run], level: Level) -> None:
        old_runs, old_level, old_gamma, old_curve = self.runs, self.level, self.run.gamma, self.run.curve
        self.trainer.history.to_present()
        super()._apply(runs, level)
        same_problem = level.same_world(old_level) and math.isclose(old_gamma, self.run.gamma)
        same_problem &= level.agent.policy == old_level.agent.policy
        # Where there is no solver, the best return follows the episode limit, which is the agent's setting.
        self.evaluator.reset(keep_optimum=same_problem and self.solvable)
        self.trainer.slow_down()
        self.pacer.fit(self.run.world)
        if runs is not old_runs:
            self._begin()
            if kind_of(level) != kind_of(old_level):  # its steps so far were spent on another size
                self.pacer.ramp(self._budget())
        elif self.run.curve is not old_curve:  # which the run restarts when it has something to relearn
            self.pacer.ramp(self._budget(), after_edit=True)
        if self.planning and (runs is not old_runs or not same_problem):
            self.plan(self.planning.choice)


def _automatic_rate(sweep: Sweep) -> float:
    """Slow while there is news to follow, and then quicker through the long settling."""
    followed = _FOLLOWED_SWEEPS / (1 if sweep.policy is None else 3)
    return min(_FEWEST_SWEEPS * max(sweep.since_improvement / followed, 1) ** 2, _MOST_SWEEPS)


def _prepare(runs: list[Run]) -> None:
    for run in runs:
        run.prepare()
