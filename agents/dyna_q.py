"""Dyna-Q, and Dyna-Q+ when it has a bonus (Sutton & Barto, 2nd ed., sections 8.2 and 8.3)."""

import math
from dataclasses import replace
from typing import NamedTuple

from agents.jit import inline, unsigned
from agents.learned_model import NEEDS_CELLS, LearnedModel, draw_outcome, imagined, new_model, observe, tries
from agents.luck import below
from agents.method import Formula, Method
from agents.policies import best_value, epsilon_greedy
from agents.q_learning import q_learning_update
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table, move_toward


class DynaQ(NamedTuple):
    table: Table
    model: LearnedModel

    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.table, state, lane)

    def learn(self, step: Step) -> None:
        q_learning_update(self.table, step)
        observe(self.model, step)
        for _ in range(self.table.dials.planning_steps):
            _plan(self.table, self.model)


@inline
def _plan(table: Table, model: LearnedModel) -> None:
    """Learn from one imagined step out of a state seen before."""
    state = unsigned(model.seen[below(model.luck, model.progress.states)])
    action = below(model.luck, len(table.actions))
    while table.dials.bonus == 0 and tries(model, state, action) == 0:
        action = below(model.luck, len(table.actions))
    bonus = table.dials.bonus
    if bonus > 0:
        bonus *= math.sqrt(model.progress.steps - model.tried_at[state, action])
    if tries(model, state, action) > 0:
        q_learning_update(table, imagined(model, state, action, draw_outcome(model, state, action), bonus))
    else:  # an action never tried is supposed to stay put, and to pay the bonus alone
        move_toward(table, (state,), action, bonus, best_value(table, (state,)))


def planning_tuning(tuning: Tuning, updates: int) -> Tuning:
    """With more updates to a step, α has to fall sooner, and fewer steps are needed."""
    factor = math.sqrt(1 + updates)
    return replace(tuning, alpha_patience=tuning.alpha_patience / factor, budget=int(tuning.budget / factor))


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    return planning_tuning(tuning, settings.planning_steps)


DYNA_Q = Method(
    name="dyna-q",
    title="Dyna-Q",
    about="Learns a model of the maze, and practises on it between real steps.",
    build=lambda plan: DynaQ(plan.table, new_model(plan.shape, plan.seed)),
    formula=Formula("max Q(s′, ·)"),
    settings=("planning_steps", "bonus"),
    extra_updates="planned",
    needs_cells=NEEDS_CELLS,
    tune=_tune,
)
