"""How ε, α and memories answer a change of settings or of the world."""

import numpy as np

from agents.arrays import Ints
from agents.method import Agent, Memory
from agents.schedule import Dials, Tuning, first_alpha, first_epsilon
from agents.settings import Settings
from game.play.parts import learner_of
from game.worlds.world import World

_EPSILON_AFTER_EDIT = 0.5
Schedule = tuple[str, float | None, float | None]  # a setting's name, its given value and its given decay


class Schedules:
    """A schedule that is left and taken up again, as by undoing a slider's move, goes on where it was."""

    def __init__(self) -> None:
        self._left_at: dict[Schedule, float] = {}

    def switch(self, dials: Dials, old: Settings, new: Settings, tuning: Tuning) -> None:
        epsilon = [("epsilon", each.epsilon, each.epsilon_decay) for each in (old, new)]
        alpha = [("alpha", each.alpha, each.alpha_decay) for each in (old, new)]
        dials.epsilon = self._switched(epsilon[0], epsilon[1], dials.epsilon, first_epsilon(new))
        dials.alpha = self._switched(alpha[0], alpha[1], dials.alpha, first_alpha(new, tuning))

    def rewind(self, dials: Dials, settings: Settings, tuning: Tuning) -> None:
        """Raise ε and α again wherever they have decayed."""
        self._left_at.clear()
        dials.epsilon = max(dials.epsilon, min(first_epsilon(settings), _EPSILON_AFTER_EDIT))
        dials.alpha = first_alpha(settings, tuning)

    def _switched(self, old: Schedule, new: Schedule, now: float, first: float) -> float:
        self._left_at[old] = float(now)
        only_another_decay = old[1] == new[1] and new[2] is not None
        return self._left_at.get(new, now if only_another_decay else first)


def set_visits_aside(agent: Agent, aside: Ints) -> None:
    """Raise an α that falls with visits: to half of the first, so that one unlucky step wipes no value."""
    if fade := agent.table.dials.alpha_fade:
        kept, visits = max(1, int(1 / fade)), agent.table.visits.ravel()
        busy = np.flatnonzero(visits > kept)
        aside.ravel()[busy] += visits[busy] - kept
        visits[busy] = kept
        if (learner := learner_of(agent)) is not agent.table:
            np.minimum(learner.visits, kept, out=learner.visits)


def drop_false_memories(agent: Agent, world: World) -> None:
    agent.table.carry[:] = 0
    for part in agent._asdict().values():
        if isinstance(part, Memory):
            part.revise(world.still_true, world.edited_rows)
