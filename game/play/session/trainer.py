"""Trains runs side by side in what is left of each frame."""

import time

from game.play.move_log import MoveLog
from game.play.session.rewind import DEPTH, History
from game.play.snapshot import SPLIT_ROLES, Counters, Pane, Role, Snapshot
from game.play.training.run import Run

_SHORTEST_CHUNK = 0.0002  # seconds; below this a call costs more than it trains
_MOST_OWN_TICKS = 250  # a student's agent can turn slow at any step, as when its buffer fills


class Trainer:
    def __init__(self, runs: list[Run], moves: MoveLog) -> None:
        self.runs, self.moves = runs, moves
        self.history = History()
        self.owed_history = 0  # watched steps still to take, so that there is a past to step back into
        self._ticks_a_second = 1000.0

    def watch(self, action: int | None = None) -> None:
        """One tick that can be explained and stepped back from. An action steers the first run."""
        self.history.to_present()
        if not self.history:
            self.history.add(self.runs, self.present())
        try:
            self.moves.add(self.runs[0].step(action))
            for run in self.runs[1:]:
                run.step()
        except BaseException:
            self.history.clear()
            raise
        self.history.add(self.runs, self.present())

    def hurry(self, ticks: float, deadline: float) -> None:
        """As many of `ticks` as fit before the deadline, and at least one."""
        self.history.clear()
        self.owed_history = DEPTH
        done, now = 0, time.perf_counter()
        while done < ticks and (deadline - now > _SHORTEST_CHUNK or not done):
            # Aiming short, and then again, absorbs changes of speed without missing the frame.
            chunk = int(min(ticks - done, max(1, 0.7 * (deadline - now) * self._ticks_a_second)))
            chunk = min(chunk, _MOST_OWN_TICKS) if any(run.method.by_student for run in self.runs) else chunk
            for run in self.runs:
                run.advance(chunk * run.world.shape.lanes)
            began, now = now, time.perf_counter()
            if (measured := chunk / max(now - began, 1e-6)) > self._ticks_a_second or now - began > 0.001:
                self._ticks_a_second = measured
            done += chunk

    def settle(self, deadline: float) -> None:
        """After full speed, take the last few hundred steps watched. At that speed nobody can tell."""
        while self.owed_history and self.history.ready(self.runs, deadline):
            self.owed_history -= 1
            self.watch()
            if time.perf_counter() > deadline:
                break

    def slow_down(self) -> None:
        """Expect steps to have become far dearer, as when replay is turned up."""
        self._ticks_a_second = min(self._ticks_a_second, 1000.0)

    def present(self) -> Snapshot:
        first, split = self.runs[0], len(self.runs) > 1
        epsilon, partner = float(first.settings.epsilon), self.runs[1].episodes if split else None
        counters = Counters(first.steps, first.episodes, epsilon, partner_episodes=partner)
        return Snapshot(
            first.level,
            tuple(pane_of(run, split, role) for run, role in zip(self.runs, SPLIT_ROLES, strict=False)),
            counters=counters,
            workings=first.workings,
        )

    def shown(self) -> Snapshot:
        return self.history.shown() if self.history.back else self.present()


def pane_of(run: Run, titled: bool = False, role: Role = "agent") -> Pane:
    ghosts = run.driver.ghosts
    return Pane(
        title=run.method.title if titled else "",
        actors=(run.actor(role),),
        estimates=run.estimates(),
        ghosts=() if ghosts is None else tuple(map(tuple, ghosts.tolist())),
        step_detail=run.last[1] if run.last else None,
        buffer=run.learner.buffer,
    )
