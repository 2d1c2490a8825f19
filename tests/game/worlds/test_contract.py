"""What training, matches and Gymnasium rely on, checked on every world."""

import numpy as np
import pytest

from agents.support.declare import changed
from game.files.levels import built_in
from game.files.saved_agents import load_agent, save_agent
from game.play.training.run import Run
from game.worlds.catalogue import WORLDS, data_of, level_from, world_of

EXAMPLES = {"maze": "noisy-maze", "mdp": "recycling-robot"}  # any other has a level of its own name


@pytest.fixture(params=WORLDS)
def level(request):
    return built_in(EXAMPLES.get(request.param, request.param)).level


@pytest.fixture
def world(level):
    return world_of(level)


def episode(env, world, seed=0):
    rng, moves, problem = np.random.default_rng(seed), [], world.problem
    while not moves or not (moves[-1].terminated or moves[-1].truncated):
        actions = problem.feasible_actions(problem.state_of(env.observation)) if problem else None
        moves.append(env.step(int(rng.choice(actions or len(world.actions)))))
    return moves


def test_a_level_survives_the_trip_through_plain_data(level):
    assert level_from(data_of(level)) == level


def test_an_episode_is_a_chain_of_moves_with_one_ending(world):
    env = world.env(3)
    first = env.observation
    moves = episode(env, world)
    assert [move.state for move in moves] == [first] + [move.next_state for move in moves[:-1]]
    assert moves[-1].next_state == env.observation
    assert len(env.pose) >= len(env.observation) == len(world.variables)
    assert moves[-1].terminated != moves[-1].truncated


def test_one_seed_gives_one_episode_also_after_a_reset(world):
    env = world.env(5)
    first = episode(env, world)
    env.reset(5)
    assert episode(env, world) == first == episode(world.env(5), world)
    assert episode(world.env(6), world) != first


def test_running_out_of_time_is_not_an_ending(level):
    world = world_of(level.replace(agent=changed(level.agent, episode_limit=2)))
    moves = episode(world.env(), world)
    assert [(move.terminated, move.truncated) for move in moves] == [(False, False), (False, True)]


def test_observations_encode_to_rows_of_the_table(world):
    states = np.array([move.next_state for move in episode(world.env(), world)], float)
    rows, shape = world.encode(states), world.shape
    assert (rows.shape, rows.dtype) == ((len(states), shape.width), np.int32)
    assert 0 <= rows.min() <= rows.max() < shape.rows


def test_arrows_steer_to_the_actions_of_their_names(world):
    assert len(set(world.actions)) == world.shape.actions
    for side, name in ((-1, "left"), (1, "right")):
        assert name not in world.actions or world.actions[world.steer(side, 0)] == name


def test_every_knob_can_be_turned_while_learning(level):
    run = Run(level)
    for knob in level.knobs():
        for value in knob.slider:
            run.edit(level.with_setting(knob.name, value))
            run.advance(200)
            assert run.world.shape == world_of(level).shape
    assert not run.estimates().diverged


def test_training_stops_at_the_exact_count(level):
    run = Run(level)
    run.advance(steps=1001)
    assert run.steps == 1001
    before = run.episodes
    run.advance(episodes=7)
    assert run.episodes == before + 7


def test_one_seed_gives_one_table_however_the_steps_are_split(level):
    split, whole = Run(level, 4), Run(level, 4)
    for steps in (1, 63, 0, 64, 1000, 7, 9000):
        split.advance(steps)
        split.step()
        split.advance(episodes=1)
    whole.advance(split.steps)
    assert np.array_equal(split.estimates().q, whole.estimates().q)
    assert split.episodes == whole.episodes


def test_the_agent_learns_from_a_persons_move(level):
    run = Run(
        level.replace(agent=changed(level.agent, name="q-learning", initial_q=0.25, gamma=0.9))
    )  # a move may pay 0
    move = run.step(1)
    rows = run.world.encode(np.array([move.state], float))[0]
    assert (move.action, move.actor) == (1, "human")
    assert (run.estimates().q[rows, 1] != 0.25).all()


def test_a_saved_agent_keeps_its_table(level, tmp_path):
    run = Run(level)
    run.advance(2000)
    save_agent(tmp_path / "a.agent", run.checkpoint())
    assert np.array_equal(load_agent(tmp_path / "a.agent").estimates().q, run.estimates().q)
