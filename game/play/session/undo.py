"""Undo and redo, for edits and for anything that replaces an agent."""

import time
from dataclasses import dataclass, replace

from game.play.training.run import Run
from game.worlds.catalogue import outline_of
from game.worlds.level import Level

_MOST_BYTES = 400 * 2**20
_BYTES_A_ROW = 350  # a run's tables and its world's, roughly


@dataclass(frozen=True)
class Moment:
    label: str  # of the change that left it
    level: Level
    runs: list[Run]  # kept alive, so that what they learned comes back with them


class Undo:
    def __init__(self) -> None:
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self._stroke: object = None
        self.noted_at = 0.0  # by `perf_counter`

    def note(self, before: Moment, stroke: object = None) -> None:
        """Changes that share a `stroke` are undone together."""
        if stroke is None or stroke != self._stroke or not self.past:
            self.past.append(before)
            self._trim()
        self._stroke, self.noted_at = stroke, time.perf_counter()
        self.future.clear()

    def substitute(self, old: list[Run], new: list[Run]) -> None:
        for moments in (self.past, self.future):
            moments[:] = [replace(each, runs=new) if each.runs is old else each for each in moments]

    def travel(self, present: Moment, back: bool) -> Moment | None:
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        moment, self._stroke = source.pop(), None
        target.append(Moment(moment.label, present.level, present.runs))
        return moment

    def _trim(self) -> None:
        """Drop the oldest moments once they hold too much. The newest always stays."""
        held, seen = 0, set[int]()
        for age, moment in enumerate(reversed(self.past)):
            fresh = [run for run in moment.runs if id(run) not in seen]
            seen.update(map(id, fresh))
            held += 1000 + outline_of(moment.level).rows
            held += sum(run.world.shape.rows * _BYTES_A_ROW for run in fresh)
            if held > _MOST_BYTES and age:
                del self.past[:-age]
                return
