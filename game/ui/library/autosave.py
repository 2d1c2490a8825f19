"""Keeps each open level's agent on disk as it learns, one save at a time, off the frame loop."""

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from agents.support.errors import InputError
from game.files.kept_agents import KeptAgent, Place, keep
from game.files.saved_agents import AGENT_SUFFIX, agent_bytes, save_at_quit
from game.files.storage import write_new
from game.play.jobs import Job
from game.play.training.checkpoint import Checkpoint
from game.play.training.run import Run
from game.ui.library.document import Document, Documents
from game.ui.shell import Shell

PERIOD = 20.0  # seconds between saves of the agent on show
_AT_REST = 2.0  # seconds without a step
_QUICK_TO_COPY = 200_000  # table entries


@dataclass(eq=False)
class _Training:
    """One agent's life. It is held here until it is saved, even once it is replaced or its level dropped."""

    runs: list[Run]
    place: Place
    kept: KeptAgent | None = None  # what its next save replaces
    saved: object = None  # its `state` then
    seen: object = None  # and in the last frame
    changed_at: float = 0.0
    due: float = field(default_factory=lambda: time.monotonic() + PERIOD)
    failed: bool = False

    @property
    def state(self) -> object:
        return self.place, [(run.steps, run.level) for run in self.runs]

    @property
    def blank(self) -> bool:
        """An agent that has only studied a demo has taken no step, but has something to keep."""
        return not (self.runs[0].steps or self.runs[0].estimates().visits.any())

    def copy(self) -> list[Checkpoint]:
        return [] if self.blank else [run.checkpoint() for run in self.runs]

    def write(self, agents: list[Checkpoint], state: object) -> None:
        # Values that have diverged would never load, and must not replace the last good ones.
        if agents and all(np.isfinite(array).all() for agent in agents for array in agent.arrays.values()):
            self.kept = keep(agents, self.runs[0].method, self.place, self.changed_at, self.kept)
        self.saved = state


class Autosave:
    def __init__(self, shell: Shell, documents: Documents) -> None:
        self._documents = documents
        self._shell = shell
        self.on_change: Callable[[], object] = lambda: None
        self.holding = False  # training must stand still, because big tables are being copied
        self._trainings: dict[Run, _Training] = {}
        self._job: Job[Any] | None = None
        self._warned = False

    @property
    def behind(self) -> bool:
        """Whether an agent that no open level holds any more is still to be saved."""
        held = {document.live.run for document in self._documents.all}
        return any(run not in held and not one.failed for run, one in self._trainings.items())

    def document_of(self, kept: KeptAgent) -> Document | None:
        """The open level whose agent this is a save of."""
        owners = [run for run, one in self._trainings.items() if one.kept and one.kept.stem == kept.stem]
        return next((document for document in self._documents.all if document.live.run in owners), None)

    def resumed(self, document: Document, stand_in: Run, kept: KeptAgent | None) -> None:
        """The document's agent has just come from disk, and `kept` is what its next save replaces."""
        self._trainings.pop(stand_in, None)
        training = self._trainings[document.live.run] = _Training(document.live.runs, document.place, kept)
        if kept and document.place.draft:
            training.due = 0.0  # a draft that is taken up gets a new file, which the agent must follow
        else:
            training.saved = training.state

    def forget(self, document: Document) -> None:
        self._trainings.pop(document.live.run, None)

    def notice(self) -> None:
        """Call before documents are dropped, so that their latest agents are known here."""
        for document in self._documents.all:
            run, place = document.live.run, document.place
            training = self._trainings.get(run) or _Training(document.live.runs, place)
            if training.place != place:
                training.due = 0.0
            training.runs, training.place, self._trainings[run] = document.live.runs, place, training
        for training in self._trainings.values():
            if training.state != training.seen:
                training.seen, training.changed_at = training.state, time.time()

    def tend(self, shown: Document | None) -> None:
        """Once a frame. An agent is saved as soon as it is left or replaced, and now and then before."""
        self.notice()
        if self._job:
            return
        held = {document.live.run for document in self._documents.all}
        for run, training in list(self._trainings.items()):
            waits = training.failed or (shown is not None and run is shown.live.run)
            if training.seen == training.saved:
                if run not in held:
                    del self._trainings[run]
            elif not waits or time.monotonic() >= training.due:
                self._save(training, hold=waits and time.time() - training.changed_at < _AT_REST)
                return

    def _save(self, training: _Training, hold: bool) -> None:
        state, copied = training.state, list[Checkpoint]()
        training.due = time.monotonic() + PERIOD

        def write(agents: list[Checkpoint]) -> None:
            self.holding = False
            # If it has learned meanwhile, the copy's tables may not agree with each other.
            if training.state == state:
                self._start(training, partial(training.write, agents, state), self._written)
            else:
                training.due = time.monotonic() + PERIOD / 10

        if training.runs[0].estimates().q.size <= _QUICK_TO_COPY:
            write(training.copy())
        else:
            self.holding = hold
            self._start(training, lambda: copied.extend(training.copy()), lambda: write(copied))

    def _start(self, training: _Training, work: Callable[[], object], then: Callable[[], object]) -> None:
        def attempt() -> str | None:
            try:
                work()
            except (InputError, MemoryError) as error:
                return str(error) or "there is not enough free memory"
            return None

        def done(problem: str | None) -> None:
            self._job, self.holding, training.failed = None, False, problem is not None
            if problem is None:
                then()
            elif not self._warned:
                self._warned = True
                self._shell.say(f"Training is not being kept: {problem}")

        self._job = self._shell.errand(attempt, done)

    def _written(self) -> None:
        self._warned = False
        self.on_change()

    def closing_steps(self) -> list[Callable[[], object]]:
        self.notice()
        waiting: list[Callable[[], object]] = [self._job.result] if self._job else []
        return [*waiting, *(partial(_save_last, one) for one in self._trainings.values()), self._name_last]

    def _name_last(self) -> None:
        """The last level's agent also goes by a name that a command can load."""
        documents = self._documents.all
        training = self._trainings[documents[0].live.run] if documents else None
        if training and not training.blank and not training.failed:
            data = b""
            with suppress(OSError):  # packing the biggest tables again would take seconds
                data = training.kept.path.read_bytes() if training.kept else b""
            save_at_quit(data or agent_bytes(training.runs[0].checkpoint()))


def _save_last(training: _Training) -> None:
    """An agent that has no place in the user's folders goes to the temporary folder."""
    if training.state == training.saved:
        return
    agents, title = training.copy(), training.place.opened.title
    try:
        training.failed = False
        training.write(agents, training.state)
    except InputError as error:
        training.failed = True
        try:
            path = write_new(Path(tempfile.gettempdir()), title, AGENT_SUFFIX, agent_bytes(agents[0]))
        except (InputError, OSError):
            raise InputError(f"{error}. The latest training on {title} is lost.") from None
        raise InputError(f"{error}. The agent of {title} is in {path}") from None
