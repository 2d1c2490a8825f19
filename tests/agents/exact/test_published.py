"""Each table in tests/published.json names its source. Book figures are from public transcriptions."""

import json
from pathlib import Path

import numpy as np
import pytest

from agents.exact.backup import action_values, best_actions, sweep
from agents.exact.evaluation import policy_values
from agents.exact.optimal import optimal_values
from game.worlds.catalogue import level_from, world_of

TABLES = json.loads((Path(__file__).parents[2] / "published.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["source"])
def test_a_published_table_is_reproduced(table):
    level = level_from(table["level"] | {"start": "anywhere"})
    mdp, gamma = world_of(level).mdp, level.agent.gamma
    policy = np.full((mdp.states, 4), 0.25) if table["policy"] == "random" else None
    if table["sweeps"]:
        values = np.zeros(mdp.states)
        for _ in range(table["sweeps"]):
            values = sweep(mdp, gamma, values, policy)
    else:
        values = optimal_values(mdp, gamma) if policy is None else policy_values(mdp, gamma, policy)
    expected = np.array(table["values"], float).ravel()
    given = ~np.isnan(expected)
    assert values[given] == pytest.approx(expected[given], abs=table["tolerance"])


def four_by_three_policy(step_reward):
    mdp = world_of(level_from(TABLES[1]["level"] | {"step_reward": step_reward})).mdp
    return best_actions(action_values(mdp, 1, optimal_values(mdp, 1))).tolist()


@pytest.mark.parametrize("threshold", [-1.6497, -0.7311, -0.4526, -0.0850, -0.0274])
def test_the_policy_changes_at_the_step_rewards_of_russell_and_norvig_figure_17_2(threshold):
    far_below, below, above, far_above = (
        four_by_three_policy(threshold + by) for by in (-2e-3, -1e-4, 1e-4, 2e-3)
    )
    assert far_below == below != above == far_above
