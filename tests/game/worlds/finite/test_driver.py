import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.play.training.run import Run
from game.worlds.catalogue import level_from
from game.worlds.episodes import DISCOUNTED, ENDED_AT, LENGTH, RETURN
from tests.random_mazes import scattered_maze

RIGHT = 1


def outcome(run):
    return (
        run.estimates().q.tolist(),
        run.estimates().visits.tolist(),
        run.episodes,
        list(run.recent),
        run.driver.pose,
    )


def corridor(**agent):
    return level_from({"map": "S..G", "slip": {}, "step_reward": -1, "agent": agent})


@given(
    st.lists(st.one_of(st.none(), st.integers(0, 300)), max_size=20), st.integers(0, 99), st.integers(0, 2)
)
def test_one_seed_gives_one_table_however_the_steps_are_split(pieces, seed, replay):
    level = scattered_maze(4, 1, agent={"replay": replay, "episode_limit": 15})
    split, whole = Run(level, seed), Run(level, seed)
    for steps in pieces:
        split.step() if steps is None else split.advance(steps)
    whole.advance(split.steps)
    assert outcome(split) == outcome(whole)


def test_a_step_that_runs_out_of_time_still_bootstraps():
    run = Run(corridor(episode_limit=1, alpha=1, gamma=0.5, initial_q=10))
    move = run.step(RIGHT)
    assert (move.truncated, move.terminated, run.episodes) == (True, False, 1)
    assert run.estimates().q[0, RIGHT] == -1 + 0.5 * 10


def test_an_episode_is_booked_with_both_returns_and_decays_epsilon():
    run, logged = Run(corridor(gamma=0.5, epsilon=0.8, epsilon_decay=0.5)), []
    run.on_episodes = logged.extend
    for _ in range(3):
        run.step(RIGHT)
    assert logged[0][[RETURN, DISCOUNTED, LENGTH, ENDED_AT]].tolist() == [-1, -1 - 0.5 + 0.25, 3, 3]
    assert run.settings.epsilon == 0.4


@pytest.mark.parametrize(("random_starts", "counted"), [(0, 40_000), (0.75, 10_000)])
def test_only_episodes_from_the_start_are_counted_even_past_a_full_log(random_starts, counted):
    run, logged = Run(corridor(random_starts=random_starts)), []
    run.on_episodes = logged.append
    run.advance(episodes=40_000)
    assert run.episodes == 40_000
    assert len(np.concatenate(logged)) == pytest.approx(counted, abs=400 * random_starts)
