"""Training for `qarcade train`. However it ends, what has been learned is saved."""

import threading
import time
from contextlib import nullcontext

from agents.arrays import Floats
from agents.errors import InputError
from game.cli.delivery import Delivery
from game.cli.endings import insisting, on_first_ctrl_c
from game.cli.options import notice
from game.cli.progress import progress_bar
from game.files.outputs import AGENT
from game.files.saved_agents import agent_bytes
from game.play import chunks
from game.play.own_host import AgentError, blamed
from game.play.run import Run

CHECKPOINT_SECONDS = 5.0
_TRAINING_PER_SAVING = 20  # a large agent is saved less often


class Training:
    def __init__(self, learner: Run, delivery: Delivery) -> None:
        self.learner, self.interrupted = learner, threading.Event()
        self.seconds = 0.0
        self.from_start = 0  # episodes
        self._delivery, self._output = delivery, delivery.outputs.get(AGENT)
        self._first_step, self._first_episode = learner.steps, learner.episodes
        self._checkpoint_at, self._warned = CHECKPOINT_SECONDS, False
        learner.on_episodes = self._count

    @property
    def episodes(self) -> int:
        return self.learner.episodes - self._first_episode

    def carry_out(self, steps: int | None, episodes: int | None) -> None:
        learner = self.learner
        with on_first_ctrl_c(self.interrupted.set):
            try:
                learner.prepare()
                self._train(learner.tuning.budget if steps is None and episodes is None else steps, episodes)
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
            notice(f"Interrupted after {learner.steps:,} steps.")

    def _train(self, steps: int | None, episodes: int | None) -> None:
        guard = nullcontext() if self.learner.method.compiled else insisting(self.interrupted)
        with progress_bar("Training") as show, guard:
            began = time.perf_counter()
            for share in chunks.in_chunks(self.learner, steps, episodes):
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
                self._output.write(agent_bytes(self.learner.trained()))
        except InputError as error:
            if not self._warned:
                notice(f"Training goes on, but a checkpoint failed: {error}")
            self._warned = True
        took = time.perf_counter() - began
        self._checkpoint_at = self.seconds + max(CHECKPOINT_SECONDS, _TRAINING_PER_SAVING * took)
        return took

    def _save_progress(self) -> None:
        """After a failure. An agent that has learned nothing new replaces none."""
        if self.learner.steps > self._first_step:
            self._save()

    def _save(self) -> None:
        if self._output and self._delivery.write(AGENT, lambda: agent_bytes(self.learner.trained())):
            notice(f"Saved the agent to {self._output.path}")
