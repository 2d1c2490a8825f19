"""Q-learning (Watkins, 1989; Sutton & Barto, 2nd ed., section 6.5), with optional experience replay."""

from dataclasses import replace
from typing import Annotated, NamedTuple

from agents.agent import Formula, Method
from agents.memory.replay import Replay, recall, remember
from agents.parts import Parts
from agents.support.declare import about, number
from agents.support.jit import inline
from agents.support.random_streams import Stream
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step
from agents.values.policies import best_value, epsilon_greedy
from agents.values.values import Values, learning_rate


@inline
def _update(q: Values, settings: LiveSettings, step: Step) -> None:
    """Learn about the best next action, whichever one is taken: that makes it off-policy."""
    state, action = step.state, step.action
    alpha, gamma = learning_rate(q, settings, state, action), settings.gamma
    future = 0.0 if step.terminated else best_value(q, step.next_state)
    target = step.reward + gamma * future
    q[state, action] += alpha * (target - q[state, action])
    q.log.note_update(alpha, step.reward, future)


class ReplaySettings(LiveSettings):
    replay: Annotated[
        int,
        number(
            "Replay", "remembered transitions to learn from again each step; 0 is off", 0, 1024, 1, (0, 64)
        ),
    ] = 0
    replay_only: Annotated[
        bool, about("learn from the replayed minibatches alone", "Learn from replay alone")
    ] = False
    replay_size: Annotated[
        int, number("Replay buffer", "transitions that the replay buffer holds", 1, 10**6, 100)
    ]


class QLearning(NamedTuple):
    q: Values
    buffer: Replay
    settings: ReplaySettings
    rng: Stream

    @inline
    def act(self, state: State, lane: int) -> int:
        return epsilon_greedy(self.q, state, self.settings.epsilon, self.rng, lane)

    @inline
    def learn(self, step: Step) -> None:
        q, settings = self.q, self.settings
        if not settings.replay_only:
            _update(q, settings, step)
        if settings.replay > 0:
            remember(self.buffer, q, step)
            for _ in range(settings.replay):
                _update(q, settings, recall(self.buffer, q))


def _build(parts: Parts) -> QLearning:
    return QLearning(
        parts.action_values(), parts.replay(parts.settings.replay_size), parts.settings, parts.rng
    )


def _tune(tuning: Tuning, shape: Shape, settings: ReplaySettings) -> Tuning:
    # Replay updates a pair many times for each real visit, so α has to fall that much sooner.
    return replace(tuning, alpha_patience=tuning.alpha_patience / (1 + settings.replay))


def _objection(settings: ReplaySettings) -> str | None:
    idle = settings.replay_only and not settings.replay
    return "replay_only needs replay of 1 or more, or nothing would be learned" if idle else None


def _goes_with(settings: ReplaySettings, name: str, value: float) -> dict[str, float]:
    if name == "replay_only" and value:
        return {"replay": int(settings.replay) or 16}
    return {"replay_only": False} if name == "replay" and not value else {}


Q_LEARNING = Method(
    name="q-learning",
    title="Q-learning",
    about="Learns the value of acting best, while it explores.",
    build=_build,
    formula=Formula("max Q(s′, ·)"),
    settings=ReplaySettings,
    fixed_settings=("replay_size",),
    suggest=lambda tuning: {"replay_size": tuning.worth_remembering},
    tune=_tune,
    objection=_objection,
    goes_with=_goes_with,
    extra_updates="replayed",
    replays=lambda settings: settings.replay > 0,
    skips_real_step=lambda settings: settings.replay_only,
)
