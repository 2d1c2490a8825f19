from contextlib import nullcontext

import numpy as np
import pytest

from agents.catalogue import Settings
from agents.learner import Learner
from agents.memory.replay import new_replay, recall, remember
from agents.q_learning import Q_LEARNING
from agents.support.jit import kernel
from agents.support.random_streams import Purpose, below, stream, uniform
from agents.support.schedule import Tuning
from agents.support.step import Shape, Step
from tests.uncompiled import uncompiled


@kernel
def _learn(agent, step):
    agent.learn(step)


@kernel
def _draw(rng, draws):
    for index in range(len(draws)):
        draws[index] = uniform(rng)


def agent_with(**settings):
    learner = Learner(
        Q_LEARNING, Shape(rows=2, actions=4), Settings(alpha=0.5, gamma=0.9), Tuning(1, 1, 1, 0)
    )
    learner.estimates().q[:] = [[0, 2, 0, 0], [1, 4, -3, 0]]
    for name, value in settings.items():
        setattr(learner.settings, name, value)
    return learner.agent._replace(buffer=new_replay(3, 1, seed=0))


def step(reward=-1.0, terminated=False, truncated=False):
    return Step(np.uint32(0), np.uint32(1), reward, np.uint32(1), terminated, truncated, 0)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("settings", "ending", "expected"),
    [
        pytest.param({}, {}, 2.3, id="2 + 0.5 (-1 + 0.9 x 4 - 2)"),
        pytest.param({}, {"terminated": True}, 0.5, id="an ending has no future"),
        pytest.param({}, {"truncated": True}, 2.3, id="a time limit is no ending"),
        pytest.param({"replay": 2}, {}, 2.525, id="once live and twice replayed"),
        pytest.param({"replay": 2, "replay_only": True}, {}, 2.45, id="replayed alone"),
    ],
)
def test_an_update_matches_the_hand_calculation(compiled, settings, ending, expected):
    agent = agent_with(**settings)
    with nullcontext() if compiled else uncompiled():
        _learn.prepare(agent, step())(agent, step(**ending))
    assert agent.q.weights == pytest.approx(np.array([[0, expected, 0, 0], [1, 4, -3, 0]]))


def test_alpha_is_halved_once_its_patience_is_used_up():
    agent = agent_with(alpha_fade=1 / 20)
    agent.q.visits[0, 1] = 20
    agent.learn(step())
    assert agent.q.weights[0, 1] == pytest.approx(2.15)


@pytest.mark.parametrize(("epsilon", "shares"), [(0, [0, 0.5, 0, 0.5]), (0.4, [0.1, 0.4, 0.1, 0.4])])
def test_ties_are_broken_evenly_and_exploring_tries_every_action(epsilon, shares):
    agent = agent_with(epsilon=epsilon)._replace(rng=stream(0, Purpose.EXPLORATION, compiled=False))
    agent.q[0, 3] = 2
    chosen = [agent.act(0, 0) for _ in range(8000)]
    assert np.bincount(chosen) / 8000 == pytest.approx(shares, abs=0.02)


Q = agent_with().q


def replay_of(*rewards):
    replay = new_replay(3, 1, seed=0)
    replay = replay._replace(rng=stream(0, Purpose.MEMORY, compiled=False))
    for reward in rewards:
        remember(replay, Q, step(reward))
    return replay


def recalled(replay):
    return {recall(replay, Q).reward for _ in range(60)}


def test_replay_recalls_only_the_latest_transitions():
    assert recalled(replay_of(1, 2)) == {1, 2}
    assert recalled(replay_of(1, 2, 3, 4, 5)) == {3, 4, 5}


def test_replay_drops_what_became_false_and_still_forgets_the_oldest_first():
    replay = replay_of(1, 2, 3, 4)
    replay.revise(lambda state, action, reward, next_state, terminated: reward != 3)
    assert recalled(replay) == {2, 4}
    remember(replay, Q, step(5))
    remember(replay, Q, step(6))
    assert recalled(replay) == {4, 5, 6}


def test_compiled_and_plain_code_draw_the_same_numbers():
    draws, plain = np.empty(100), stream(5, Purpose.WORLD, compiled=False)
    _draw(stream(5, Purpose.WORLD), draws)
    assert draws.tolist() == [uniform(plain) for _ in draws]


def test_draws_are_even_and_independent_within_and_between_streams():
    world, exploration = (stream(0, purpose, False) for purpose in (Purpose.WORLD, Purpose.EXPLORATION))
    triples = [16 * below(world, 4) + 4 * below(world, 4) + below(exploration, 4) for _ in range(32_000)]
    chi_squared = ((np.bincount(triples) - 500) ** 2 / 500).sum()
    assert 34 < chi_squared < 104  # 99.8% of the distribution with 63 degrees of freedom
