"""Lets a student's plain Python class stand where a compiled agent would."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from agents.parts import Parts
from game.play.student.guard import Guard, accepts
from game.play.student.hosted import Hosted
from game.play.student.settings import student_settings
from game.play.student.tables import TileTable, cell_table
from game.play.student.watchdog import watched

_WHOLE = int, np.integer
_NOT_FINITE = "Q must stay a finite number; the entries that were not are now 0"
_OTHER_TABLE = "self.q must stay the table that __init__ got; change it in place"


class Host:
    """Keeps one of the student's agents for each copy of the world, all sharing one table."""

    def __init__(self, file: str, define: Callable[[], type], parts: Parts) -> None:
        self._guard, self._shape, self._values = Guard(file, parts.seed), parts.shape, parts.action_values()
        self._seeds = self._guard.seeds
        self._feasible, self._rule_out = parts.feasible.mask if parts.feasible else None, parts.rule_out
        self._handed = np.zeros((2, parts.shape.width), np.int32)
        self._changed = np.zeros(parts.shape.rows, np.int32)
        self._tiles = TileTable(self._values, self._handed, parts.shape.lanes) if parts.shape.tiled else None
        self._q = cell_table(self._values, bool(parts.feasible)) if self._tiles is None else self._tiles
        self._live, self._settings = parts.settings, student_settings(parts.settings, parts.seed)
        self._rates = vars(self._settings)
        self._define, self._students, self._takes_truncated = define, list[Any](), False
        self._enrol(parts.shape.lanes)
        parts.episode_state.append(self)

    def agent(self) -> Hosted:
        callbacks = self.renew, self._act, self._learn, self._refuse_bad_value
        return Hosted(self._values, self._live, self._handed, self._changed, *callbacks)

    def renew(self, lanes: int | None = None) -> None:
        """Start again from the latest code, with the table as it is. If that fails, nothing changes."""
        learned = self._values.weights.copy()
        try:
            self._enrol(lanes or self._shape.lanes)
        finally:
            self._values.weights[:] = learned

    def forget(self) -> None:
        """What they keep of an episode is their own affair."""

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        kept = self._students, self._takes_truncated
        self.renew(lanes=1)
        try:
            yield
        finally:
            self._students, self._takes_truncated = kept

    # The next two are `Guard.call` written out, which takes a fifth off a simple agent's step.

    @watched
    def _act(self, lane: int, state: int, gamma: float, epsilon: float, alpha: float) -> int:
        student, rates = self._students[lane], self._rates
        rates["gamma"], rates["epsilon"], rates["alpha"] = gamma, epsilon, alpha
        if self._tiles is not None:
            state = self._tiles.handed_over(lane, 0)
        if not self._seeds.in_use:
            self._seeds.take_over()
        try:
            action = student.act(state)
        except BaseException as error:
            self._guard.fail(student.act, error)
        if not (isinstance(action, _WHOLE) and 0 <= action < self._shape.actions):
            cause = f"act must return a whole number from 0 to {self._shape.actions - 1}, not {action!r}"
            raise self._guard.fault(student.act, cause)
        if self._feasible is not None and not self._feasible[state, int(action)]:
            cause = f"act returned {action}, which is not feasible in state {state}"
            raise self._guard.fault(student.act, f"{cause}; choose from self.q.actions(state)")
        return int(action)

    @watched
    def _learn(
        self,
        lane: int,
        shown: bool,
        state: int,
        action: int,
        reward: float,
        next_state: int,
        terminated: bool,
        truncated: bool,
        gamma: float,
        epsilon: float,
        alpha: float,
    ) -> int:
        student, rates = self._students[lane], self._rates
        rates["gamma"], rates["epsilon"], rates["alpha"] = gamma, epsilon, alpha
        if self._tiles is not None:
            state, next_state = self._tiles.handed_over(lane, 0), self._tiles.handed_over(lane, 1)
        changed_rows = self._q._track() if shown else None
        if not self._seeds.in_use:
            self._seeds.take_over()
        try:
            if self._takes_truncated:
                student.learn(state, action, reward, next_state, terminated, truncated)
            else:
                student.learn(state, action, reward, next_state, terminated)
        except BaseException as error:
            self._guard.fail(student.learn, error)
        if getattr(student, "q", self._q) is not self._q:
            raise self._guard.fault(student.learn, _OTHER_TABLE)
        if not changed_rows:
            return 0
        rows = np.unique(changed_rows())
        self._changed[: len(rows)] = rows
        return len(rows)

    def _refuse_bad_value(self, lane: int) -> int:
        self._check_values(self._students[lane].learn)
        return 0

    def _enrol(self, lanes: int) -> None:
        self._rates |= {name: float(getattr(self._live, name)) for name in ("gamma", "epsilon", "alpha")}
        with self._seeds.seeding_generators():
            kind = self._guard.call(self._define)
            students = [self._guard.call(kind, self._q, self._settings) for _ in range(lanes)]
        self._rule_out()  # `q.fill` gets past the check on assignment
        if getattr(students[0], "q", self._q) is not self._q:
            raise self._guard.fault(kind, _OTHER_TABLE)
        self._check_values(kind)
        self._students, self._takes_truncated = students, accepts(students[0].learn, 6)

    def _check_values(self, function: Any) -> None:
        """Arithmetic on whole arrays gets past the check on assignment."""
        bad = ~np.isfinite(weights := self._values.weights)
        if (bad if self._feasible is None else bad & self._feasible).any():
            weights[bad] = 0.0
            self._rule_out()
            raise self._guard.fault(function, _NOT_FINITE)
