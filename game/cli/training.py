"""Training for `qarcade train`. However it ends, what has been learned is saved."""

import threading
import time
from contextlib import nullcontext

from agents.support.arrays import Floats
from agents.support.errors import InputError
from game.api.ctrl_c import on_first_ctrl_c
from game.api.starting import to_budget
from game.cli.delivery import Delivery
from game.cli.endings import insisting
from game.cli.options import notice
from game.cli.progress import progress_bar
from game.files.outputs import AGENT
from game.files.saved_agents import agent_bytes
from game.play.student.guard import AgentError, blamed
from game.play.training import chunks
from game.play.training.run import Run

CHECKPOINT_SECONDS = 5.0
_TRAINING_PER_SAVING = 20  # a large agent is saved less often


class Training:
    def __init__(self, run: Run, delivery: Delivery) -> None:
        self.run, self.interrupted = run, threading.Event()
        self.seconds = 0.0
        self.from_start = 0  # episodes
        self._delivery, self._output = delivery, delivery.outputs.get(AGENT)
        self._first_step, self._first_episode = run.steps, run.episodes
        self._checkpoint_at, self._warned = CHECKPOINT_SECONDS, False
        run.on_episodes = self._count

    @property
    def episodes(self) -> int:
        return self.run.episodes - self._first_episode

    def carry_out(self, steps: int | None, episodes: int | None) -> None:
        run = self.run
        with on_first_ctrl_c(self.interrupted.set):
            try:
                run.prepare()
                self._train(*to_budget(run, steps, episodes))
            except KeyboardInterrupt as error:
                self._save_progress()
                if not (place := blamed("", error)).line:
                    raise
                cause = "was still running when told to stop; does a loop here never end?"
                raise AgentError(place.file, place.line, cause) from None
            except Exception:
                self._save_progress()
                raise
            self._save()
        if self.interrupted.is_set():
            notice(f"Interrupted after {run.steps:,} steps.")

    def _train(self, steps: int | None, episodes: int | None) -> None:
        guard = insisting(self.interrupted) if self.run.method.by_student else nullcontext()
        with progress_bar("Training") as show, guard:
            began = time.perf_counter()
            for share in chunks.in_chunks(self.run, steps, episodes):
                self.seconds = time.perf_counter() - began
                show(share)
                if self.interrupted.is_set():
                    break
                if self.seconds >= self._checkpoint_at:
                    began += self._checkpoint()

    def _count(self, episodes: Floats) -> None:
        self.from_start += len(episodes)

    def _checkpoint(self) -> float:
        """A closed console or a kill gives no warning. Returns the seconds that it took."""
        began = time.perf_counter()
        try:
            if self._output:
                self._output.write(agent_bytes(self.run.checkpoint()))
        except InputError as error:
            if not self._warned:
                notice(f"Training goes on, but a checkpoint failed: {error}")
            self._warned = True
        took = time.perf_counter() - began
        self._checkpoint_at = self.seconds + max(CHECKPOINT_SECONDS, _TRAINING_PER_SAVING * took)
        return took

    def _save_progress(self) -> None:
        """After a failure. An agent that has learned nothing new replaces none."""
        if self.run.steps > self._first_step:
            self._save()

    def _save(self) -> None:
        if self._output and self._delivery.write(AGENT, lambda: agent_bytes(self.run.checkpoint())):
            notice(f"Saved the agent to {self._output.path}")
