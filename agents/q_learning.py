"""Q-learning (Watkins, 1989; Sutton & Barto, 2nd ed., section 6.5), with optional experience replay."""

from typing import NamedTuple

from agents.jit import inline
from agents.method import Formula, Method, Plan
from agents.policies import best_value, epsilon_greedy
from agents.replay import Replay, new_replay, recall, remember
from agents.table import State, Step, Table, move_toward


@inline
def q_learning_update(table: Table, step: Step) -> float:
    """Learn about the best next action, whichever one is taken: that makes it off-policy."""
    future = 0.0 if step.terminated else best_value(table, step.next_state)
    return move_toward(table, step.state, step.action, step.reward, future)


class QLearning(NamedTuple):
    table: Table
    replay: Replay

    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.table, state, lane)

    def learn(self, step: Step) -> None:
        dials = self.table.dials
        if not dials.replay_only:
            q_learning_update(self.table, step)
        if dials.replay > 0:
            remember(self.replay, step)
            for _ in range(dials.replay):
                q_learning_update(self.table, recall(self.replay, like=step.state))


def _build(plan: Plan) -> QLearning:
    size = plan.settings.replay_size or plan.tuning.replay_size
    return QLearning(plan.table, new_replay(size, plan.shape.width, plan.seed))


Q_LEARNING = Method(
    name="q-learning",
    title="Q-learning",
    about="Learns the value of acting best, while it explores.",
    build=_build,
    formula=Formula("max Q(s′, ·)"),
    settings=("replay", "replay_only", "replay_size"),
    extra_updates="replayed",
)
