"""Planning at decision time, on a learned model (after Sutton & Barto, 2nd ed., sections 8.6 to 8.10).

On reaching a cell, the agent imagines one path for each action: that action, then greedy ones up to the
horizon. It learns from each path backwards, so what it saw ahead is in Q by the time it chooses.
"""

from typing import NamedTuple

import numpy as np

from agents.arrays import Ints
from agents.declare import knobs
from agents.dyna_q import planning_tuning
from agents.jit import inline
from agents.learned_model import NEEDS_CELLS, LearnedModel, draw_outcome, imagined, new_model, observe, tries
from agents.method import Formula, Method, Plan
from agents.policies import epsilon_greedy, greedy
from agents.q_learning import q_learning_update
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table


class Lookahead(NamedTuple):
    table: Table
    model: LearnedModel
    # For each first action, the path imagined in the last step:
    length: Ints  # (actions,)
    states: Ints  # (actions, longest horizon + 1)
    actions: Ints
    outcomes: Ints

    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.table, state, lane)

    def learn(self, step: Step) -> None:
        q_learning_update(self.table, step)
        observe(self.model, step)
        for path in range(len(self.table.actions)):
            over = step.terminated or step.truncated
            self.length[path] = 0 if over else _imagine(self, path, step.next_state[0])
            _back_up(self, path)

    def paths(self) -> tuple[tuple[int, ...], ...]:
        rows = zip(self.states.tolist(), self.length.tolist(), strict=True)
        return tuple(tuple(states[: length + 1]) for states, length in rows if length)


@inline
def _imagine(agent: Lookahead, path: int, start: int) -> int:
    """Simulate until the horizon, an ending or a move never tried. Returns the number of steps."""
    table, model = agent.table, agent.model
    agent.states[path, 0] = start
    for depth in range(table.dials.horizon):
        state = agent.states[path, depth]
        action = greedy(table, (state,)) if depth else path
        if tries(model, state, action) == 0:
            return depth
        outcome = draw_outcome(model, state, action)
        agent.actions[path, depth], agent.outcomes[path, depth] = action, outcome
        agent.states[path, depth + 1] = model.next_state[state, outcome]
        if model.terminated[state, outcome]:
            return depth + 1
    return table.dials.horizon


@inline
def _back_up(agent: Lookahead, path: int) -> None:
    for depth in range(agent.length[path] - 1, -1, -1):
        state, action = agent.states[path, depth], agent.actions[path, depth]
        q_learning_update(agent.table, imagined(agent.model, state, action, agent.outcomes[path, depth], 0.0))


def _build(plan: Plan) -> Lookahead:
    actions, room = plan.shape.actions, int(knobs(Settings)["horizon"].high) + 1
    paths = (np.zeros((actions, room), np.int32) for _ in range(3))
    return Lookahead(plan.table, new_model(plan.shape, plan.seed), np.zeros(actions, np.int64), *paths)


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    return planning_tuning(tuning, shape.actions * settings.horizon)


LOOKAHEAD = Method(
    name="lookahead",
    title="Lookahead",
    about="Before each move, tries out a few paths in its model of the maze.",
    build=_build,
    formula=Formula("max Q(s′, ·)"),
    settings=("horizon",),
    extra_updates="simulated",
    needs_cells=NEEDS_CELLS,
    tune=_tune,
)
