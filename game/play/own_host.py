"""Lets a student's plain Python class stand where a compiled agent would."""

import copy
import inspect
import math
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from agents.errors import InputError
from agents.method import Plan
from agents.table import State, Step, Table, adjust, learning_rate, q_value
from game.play.own_luck import OwnLuck
from game.play.own_tables import TileTable, cell_table, tiles_of
from game.play.watchdog import OWN_MODULE, is_theirs, watched


class AgentError(InputError):
    """A student's code failed. The message names their file and line."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{self.file}: {f'line {self.line}: ' if self.line else ''}{self.cause}"


def blamed(file: str, error: BaseException, line: int | None = None) -> AgentError:
    """Any exception, pinned on the last of their lines that it passed through, or else on this one."""
    if isinstance(error, AgentError):
        return error
    if isinstance(error, SyntaxError) and error.filename == file:
        return AgentError(file, error.lineno, f"{type(error).__name__}: {error.msg}")
    for frame, at in traceback.walk_tb(error.__traceback__):
        if is_theirs(frame):
            file, line = frame.f_code.co_filename, at or frame.f_code.co_firstlineno
    return AgentError(file, line, f"{type(error).__name__}: {error}".removesuffix(": "))


class LiveSettings:
    """The `settings` that a student's agent reads. They follow the flags, sliders and schedules."""

    def __init__(self, table: Table, seed: int) -> None:
        self._table, self.seed = table, seed
        self._pair: tuple[State, int] | None = None

    @property
    def alpha(self) -> float:
        """Inside `learn`, the rate for the pair just tried."""
        return float(learning_rate(self._table, *self._pair) if self._pair else self._table.dials.alpha)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._table.dials, name):
            raise AttributeError(f"there is no setting called {name}")
        return getattr(self._table.dials, name)


class Host:
    """Keeps one of the student's agents for each copy of the world, all sharing one table."""

    def __init__(self, file: str, define: Callable[[], type], plan: Plan) -> None:
        self._file, self._plan, self._table = file, plan, plan.table
        self._cells = plan.shape.width == 1
        self._q = cell_table(plan.table) if self._cells else TileTable(plan.table)
        self._settings = LiveSettings(plan.table, plan.seed)
        self._luck = OwnLuck(plan.seed)
        self._define, self._students = define, list[Any]()
        self._enrol(plan.shape.lanes)

    def renew(self, lanes: int | None = None) -> None:
        """Start again from the latest code, with the table as it is. If that fails, nothing changes."""
        learned = self._table.q.copy()
        try:
            self._enrol(lanes or self._plan.shape.lanes)
        finally:
            self._table.q[:] = learned

    def blank(self) -> "Host":
        other = copy.copy(self)
        other.renew(lanes=1)
        return other

    def act(self, state: State, lane: int) -> int:
        student = self._students[lane]
        action = self._call(student.act, self._number(state))
        if not (isinstance(action, int | np.integer) and 0 <= action < self._plan.shape.actions):
            last = self._plan.shape.actions - 1
            raise self._fault(student.act, f"act must return a whole number from 0 to {last}, not {action!r}")
        return int(action)

    def learn(self, step: Step) -> None:
        student, table, report = self._students[step.lane], self._table, self._table.report
        was = q_value(table, step.state, step.action) if report.watched else 0.0
        before = table.q.copy() if report.watched and self._cells else None
        self._settings._pair = step.state, step.action
        state, next_state = self._number(step.state), self._number(step.next_state)
        facts = state, int(step.action), float(step.reward), next_state, bool(step.terminated)
        if self._takes_truncated:
            self._call(student.learn, *facts, bool(step.truncated))
        else:
            self._call(student.learn, *facts)
        self._settings._pair = None
        self._check_table(student, student.learn, step.state[0])
        if report.watched and not report.updates:
            report.before, report.after, report.updates = was, q_value(table, step.state, step.action), 1
        if before is not None:
            for row in np.unique(np.nonzero(table.q != before)[0]).tolist():
                adjust(table, (row,), 0, 0.0)  # which lists the row as touched

    def _enrol(self, lanes: int) -> None:
        with self._luck.seeding_generators():
            kind = self._call(self._define)
            students = [self._call(kind, self._q, self._settings) for _ in range(lanes)]
        self._check_table(students[0], kind, 0)
        takes = len(inspect.signature(students[0].learn).parameters)
        self._students, self._takes_truncated = students, takes != 5

    def _number(self, state: State) -> int:
        return int(state[0]) if self._cells else tiles_of(state)

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._luck.take_over()
        try:
            return watched(function, arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            file, line = self._place(function)
            raise blamed(file, error, line) from error

    def _check_table(self, student: Any, function: Any, row: int) -> None:
        if getattr(student, "q", self._q) is not self._q:
            raise self._fault(function, "self.q must stay the table that __init__ got; change it in place")
        # Arithmetic on whole arrays gets past the check on assignment.
        if not math.isfinite(sum(self._table.q[row].tolist())):
            self._table.q[~np.isfinite(self._table.q)] = 0.0
            raise self._fault(function, "Q must stay a finite number; the entries that were not are now 0")

    def _fault(self, function: Any, cause: str) -> AgentError:
        return AgentError(*self._place(function), cause)

    def _place(self, function: Any) -> tuple[str, int | None]:
        """The file and line where it is defined, if it is theirs."""
        function = function.__init__ if inspect.isclass(function) else function
        if str(getattr(function, "__module__", "")).startswith(OWN_MODULE) and hasattr(function, "__code__"):
            return function.__code__.co_filename, function.__code__.co_firstlineno
        return self._file, None


class OwnAgent(NamedTuple):
    table: Table
    host: Host

    def act(self, state: State, lane: int) -> int:
        return self.host.act(state, lane)

    def learn(self, step: Step) -> None:
        self.host.learn(step)
