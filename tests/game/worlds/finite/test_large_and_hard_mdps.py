"""The sampler of large MDPs, and defaults where exploring is hard."""

import numpy as np
import pytest
from pytest import approx

from agents.support.random_streams import Purpose, stream
from game.files.levels import built_in
from game.play.evaluation.measures import greedy_return, optimum
from game.play.training.run import Run
from game.worlds.catalogue import level_from
from game.worlds.finite.sampler import sampler_of
from tests.random_mdps import random_mdp


def test_a_large_mdps_sampler_draws_what_the_mdp_would():
    mdp = random_mdp(0, 2000, 4, 5)
    pairs = np.random.default_rng(0).integers((2000, 4), size=(500, 2)).tolist()
    drawn = []
    for sampler in (mdp, sampler_of(mdp)):
        rng = stream(0, Purpose.WORLD, compiled=False)
        drawn.append([sampler.draw(state, action, rng) for state, action in pairs])
    assert sampler is not mdp and drawn[0] == drawn[1]


@pytest.mark.parametrize("length", [6, 12])
def test_default_q_learning_swims_up_the_river(length):
    """RiverSwim (Strehl & Littman, 2008): a small reward at hand, and a large one against the current."""
    last = length - 1
    rows = [[at, "drift", max(at - 1, 0), 1, 5 * (at == 0)] for at in range(length)]
    rows += [[last, "swim", last, 0.3, 10_000], [last, "swim", last - 1, 0.7, 0]]
    for move, chance in ((-1, 0.1), (0, 0.6), (1, 0.3)):
        rows += [[at, "swim", max(at + move, 0), chance, 0] for at in range(last)]
    for seed in range(3):
        run = Run(level_from({"world": "mdp", "start": 0, "transitions": rows}), seed)
        run.advance(run.tuning.budget)
        assert run.estimates().q == approx(optimum(run.world, run.gamma).q, rel=0.06)
        assert {run.world.actions[best] for best in run.estimates().q.argmax(axis=1)} == {"swim"}


def test_default_q_learning_finds_the_timid_play_that_a_kind_coin_rewards():
    run = Run(built_in("gambler").level.replace(heads=0.55))
    run.advance(run.tuning.budget)
    staking_one = (1 - (9 / 11) ** np.arange(1, 100)) / (1 - (9 / 11) ** 100)  # the gambler's ruin
    assert greedy_return(run.world, run.estimates(), 1, 0) == approx(staking_one.mean(), rel=0.02)
