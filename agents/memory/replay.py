"""Experience replay (Lin, 1992): a ring of the latest transitions, to learn from again."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agents.support.arrays import Array, Bools, Floats, Ints
from agents.support.jit import inline, unsigned
from agents.support.random_streams import Purpose, Stream, below, stream
from agents.support.records import record
from agents.support.step import Step
from agents.values.values import Values

# Says which of some remembered (state, action, reward, next state, terminated) can still happen.
StillTrue = Callable[[Ints, Ints, Floats, Ints, Bools], Bools]


class Ring:
    held: int
    head: int  # where the next transition goes


class Replay(NamedTuple):
    state: Ints  # (size, width): the rows that stand for it
    action: Ints
    reward: Floats
    next_state: Ints  # (size, width)
    terminated: Bools
    ring: Ring
    rng: Stream

    def saved(self) -> dict[str, Array]:
        """Copies, oldest first."""
        order = np.roll(np.arange(self.ring.held), -self.ring.head)
        return {name: getattr(self, name)[order] for name in self._fields[:5]}

    def restore(self, arrays: dict[str, Array]) -> None:
        """From what `saved` gave. Its states and actions are the caller's to check."""
        held = len(arrays["action"])
        for name in self._fields[:5]:
            getattr(self, name)[:held] = arrays[name]
        self.ring.held, self.ring.head = held, held % len(self.action)

    def revise(self, still_true: StillTrue, rows: Ints | None = None) -> None:
        """Drop what an edit has made false, keeping the rest oldest first."""
        held, columns = self.ring.held, list[Array](self[:5])
        doubted = np.arange(held) if rows is None else np.flatnonzero(np.isin(self.state[:held, 0], rows))
        state, action, reward, next_state, terminated = (column[doubted] for column in columns)
        true = np.ones(held, np.bool_)
        true[doubted] = still_true(state[:, 0], action, reward, next_state[:, 0], terminated)
        order = np.roll(np.arange(held), -self.ring.head)
        kept = order[true[order]]
        for column in columns:
            column[: len(kept)] = column[kept]
        self.ring.held, self.ring.head = len(kept), len(kept) % len(self.action)


def new_replay(size: int, width: int, seed: int) -> Replay:
    return Replay(
        state=np.zeros((size, width), np.int32),
        action=np.zeros(size, np.int32),
        reward=np.zeros(size),
        next_state=np.zeros((size, width), np.int32),
        terminated=np.zeros(size, np.bool_),
        ring=record(Ring),
        rng=stream(seed, Purpose.MEMORY),
    )


@inline
def remember(replay: Replay, q: Values, step: Step) -> None:
    slot, rows, next_rows = unsigned(replay.ring.head), q.rows_of(step.state), q.rows_of(step.next_state)
    for index in range(len(rows)):
        replay.state[slot, index], replay.next_state[slot, index] = rows[index], next_rows[index]
    replay.action[slot] = step.action
    replay.reward[slot] = step.reward
    replay.terminated[slot] = step.terminated
    replay.ring.head = slot + 1 if slot + 1 < len(replay.action) else 0
    replay.ring.held = max(replay.ring.held, slot + 1)


@inline
def recall(replay: Replay, q: Values) -> Step:
    """One remembered transition, drawn evenly."""
    slot = unsigned(below(replay.rng, replay.ring.held))
    q.log.note_recall(slot)
    state, next_state = q.state_of(replay.state[slot]), q.state_of(replay.next_state[slot])
    action = unsigned(replay.action[slot])
    return Step(state, action, replay.reward[slot], next_state, replay.terminated[slot], False, 0)
