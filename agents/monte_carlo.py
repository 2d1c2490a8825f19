"""On-policy Monte Carlo control (Sutton & Barto, 2nd ed., section 5.4), with a step size α.

In a maze, a pair learns from its first visit in an episode. A continuous state never comes back, so there
every step is a first visit.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from agents.arrays import Ints
from agents.expected_sarsa import expected_value
from agents.history import History, new_history, note
from agents.jit import inline
from agents.method import Formula, Method, Plan
from agents.policies import epsilon_greedy
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table, count_visit, move_toward


class MonteCarlo(NamedTuple):
    table: Table
    returns: Table  # the same Q, whose visits count the returns learned from, so that α falls with those
    episode: History
    first_visit: Ints  # (rows, actions): scratch, valid only for the pairs in the episode

    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.table, state, lane)

    def learn(self, step: Step) -> None:
        table, episode = self.table, self.episode
        note(episode, table.carry[step.lane], step)
        length = table.carry[step.lane] = table.carry[step.lane] + 1
        if step.terminated or step.truncated or length == episode.action.shape[1]:
            # A cut-off is not an ending: the table stands in for the rewards that were still to come.
            rest = 0.0 if step.terminated else expected_value(table, step.next_state)
            _sum_returns(self, step.lane, length, rest)
            _learn_returns(self, step.lane, length, len(step.state) == 1)
            table.carry[step.lane] = 0


@inline
def _sum_returns(agent: MonteCarlo, lane: int, length: int, rest: float) -> None:
    """Replace each reward by the return from that step on, and find each pair's first visit."""
    episode = agent.episode
    for slot in range(length - 1, -1, -1):
        rest = episode.reward[lane, slot] = episode.reward[lane, slot] + agent.table.dials.gamma * rest
        agent.first_visit[episode.state[lane, slot, 0], episode.action[lane, slot]] = slot


@inline
def _learn_returns(agent: MonteCarlo, lane: int, length: int, in_cells: bool) -> None:
    """Latest pair first, so that the update on show is that of the move just made."""
    episode = agent.episode
    for slot in range(length - 1, -1, -1):
        state, action = episode.state[lane, slot], episode.action[lane, slot]
        first = agent.first_visit[state[0], action] if in_cells else slot
        if first >= 0:
            move_toward(agent.returns, state, action, episode.reward[lane, first], 0.0)
            count_visit(agent.returns, state, action)
            agent.first_visit[state[0], action] = -1


def _build(plan: Plan) -> MonteCarlo:
    table, room = plan.table, max(2**10, 2**16 // plan.shape.lanes)
    returns = table._replace(visits=np.zeros_like(table.visits))
    return MonteCarlo(table, returns, new_history(plan.shape, room), np.zeros(table.q.shape, np.int32))


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    # A whole return is far noisier than one step, so it takes a smaller α and more episodes.
    if shape.width > 1:
        return replace(tuning, alpha=0.1, alpha_patience=1000, alpha_floor=0.002, budget=3 * tuning.budget)
    # A pair learns only once an episode, so one that goes in circles is cut off sooner.
    limit = max(200, tuning.episode_limit // 8)
    return replace(
        tuning, alpha_patience=10, alpha_floor=0.001, episode_limit=limit, budget=4 * tuning.budget
    )


MONTE_CARLO = Method(
    name="monte-carlo",
    title="Monte Carlo",
    about="Waits for the episode to end, then learns from the return that really followed.",
    build=_build,
    formula=Formula(None, reward="G"),
    extra_updates="earlier in the episode",
    on_policy=True,
    tune=_tune,
)
