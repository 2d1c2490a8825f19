"""Lets a student's plain Python class stand where a compiled agent would."""

import inspect
import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from agents.parts import Parts
from agents.support.errors import InputError
from agents.support.schedule import LiveSettings
from agents.support.step import State, Step
from agents.values.values import Values, learning_rate
from game.play.student.seeding import OwnSeeds
from game.play.student.tables import TileTable, cell_table, tiles_of
from game.play.student.watchdog import EndlessLoop, is_their_code, is_theirs, watched


class AgentError(InputError):
    """A student's code failed. The message names their file and line."""

    def __init__(self, file: str, line: int | None, cause: str, endless: bool = False) -> None:
        super().__init__(file, line, cause, endless)
        self.file, self.line, self.cause, self.endless = file, line, cause, endless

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
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return AgentError(file, line, cause, isinstance(error, EndlessLoop))


def guarded(file: str, seeds: OwnSeeds, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Every call of a student's code passes through here."""
    seeds.take_over()
    try:
        return watched(function, arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        file, line = _place(file, function)
        raise blamed(file, error, line) from error


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Whether it can be called with that many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _place(file: str, function: Any) -> tuple[str, int | None]:
    """The file and line where it is defined, if it is theirs."""
    function = function.__init__ if inspect.isclass(function) else function
    if hasattr(function, "__code__") and is_their_code(function.__code__, function.__globals__):
        return function.__code__.co_filename, function.__code__.co_firstlineno
    return file, None


class StudentSettings:
    """The `settings` that a student's agent reads. They follow the flags, sliders and schedules."""

    def __init__(self, q: Values, live: LiveSettings, seed: int) -> None:
        self._q, self._live, self.seed = q, live, seed
        self._pair: tuple[State, int] | None = None

    @property
    def alpha(self) -> float:
        """Inside `learn`, the rate for the pair just tried."""
        return float(learning_rate(self._q, self._live, *self._pair) if self._pair else self._live.alpha)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._live, name):
            raise AttributeError(f"there is no setting called {name}")
        return getattr(self._live, name)


class Host:
    """Keeps one of the student's agents for each copy of the world, all sharing one table."""

    def __init__(self, file: str, define: Callable[[], type], parts: Parts) -> None:
        self._file, self._shape, self._values = file, parts.shape, parts.action_values()
        self._feasible, self._rule_out = parts.feasible.mask if parts.feasible else None, parts.rule_out
        ragged = self._feasible is not None
        self._q = TileTable(self._values) if parts.shape.tiled else cell_table(self._values, ragged)
        self._settings = StudentSettings(self._values, parts.settings, parts.seed)
        self._seeds = OwnSeeds(parts.seed)
        self._define, self._students, self._takes_truncated = define, list[Any](), False
        self._enrol(parts.shape.lanes)
        parts.episode_state.append(self)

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

    def act(self, state: State, lane: int) -> int:
        student = self._students[lane]
        action = self._call(student.act, self._number(state))
        if not (isinstance(action, int | np.integer) and 0 <= action < self._shape.actions):
            last = self._shape.actions - 1
            raise self._fault(student.act, f"act must return a whole number from 0 to {last}, not {action!r}")
        if self._feasible is not None and not self._feasible[state, action]:
            cause = f"act returned {action}, which is not feasible in state {state}"
            raise self._fault(student.act, f"{cause}; choose from self.q.actions(state)")
        return int(action)

    def learn(self, step: Step) -> None:
        student, q, log = self._students[step.lane], self._values, self._values.log
        was = q[step.state, step.action] if log.notes.watched else 0.0
        before = q.weights.copy() if log.notes.watched and not self._shape.tiled else None
        self._settings._pair = step.state, step.action
        state, next_state = self._number(step.state), self._number(step.next_state)
        facts = state, int(step.action), float(step.reward), next_state, bool(step.terminated)
        if self._takes_truncated:
            self._call(student.learn, *facts, bool(step.truncated))
        else:
            self._call(student.learn, *facts)
        self._settings._pair = None
        first_row = q.rows_of(step.state)[0]
        self._check_table(student, student.learn, first_row)
        if log.notes.watched:
            log.note_entry(first_row, step.action, was, q[step.state, step.action])
            log.notes.updates = 1
        if before is not None:
            for row in np.unique(np.nonzero(q.weights != before)[0]).tolist():
                log.note_row(row)

    def _enrol(self, lanes: int) -> None:
        with self._seeds.seeding_generators():
            kind = self._call(self._define)
            students = [self._call(kind, self._q, self._settings) for _ in range(lanes)]
        self._rule_out()  # `q.fill` gets past the check on assignment
        self._check_table(students[0], kind, 0)
        self._students, self._takes_truncated = students, accepts(students[0].learn, 6)

    def _number(self, state: State) -> int:
        return tiles_of(state) if self._shape.tiled else int(state)

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return guarded(self._file, self._seeds, function, arguments)

    def _check_table(self, student: Any, function: Any, row: int) -> None:
        if getattr(student, "q", self._q) is not self._q:
            raise self._fault(function, "self.q must stay the table that __init__ got; change it in place")
        # Arithmetic on whole arrays gets past the check on assignment.
        weights, feasible = self._values.weights, self._feasible
        values = weights[row] if feasible is None else weights[row][feasible[row]]
        if not math.isfinite(sum(values.tolist())):
            weights[~np.isfinite(weights)] = 0.0
            self._rule_out()
            raise self._fault(function, "Q must stay a finite number; the entries that were not are now 0")

    def _fault(self, function: Any, cause: str) -> AgentError:
        return AgentError(*_place(self._file, function), cause)
