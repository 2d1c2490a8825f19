import numpy as np
import pytest

from agents.exact import elimination
from agents.exact.backup import action_values, best_actions, sweep
from agents.exact.evaluation import policy_values
from agents.exact.optimal import optimal_values
from agents.support.errors import InputError
from game.play.jobs import Cancelled
from game.worlds.catalogue import level_from, world_of
from tests.random_mazes import SHORTEST_PATH, perfect_maze, scattered_maze

INF = np.inf
UP, RIGHT, DOWN, LEFT = np.eye(4)


def mdp_for(map, **rules):
    return world_of(level_from({"map": map, "slip": {}, "step_reward": -1} | rules)).mdp


def always(action, mdp):
    return np.tile(action, (mdp.states, 1))


def berry(reward):
    return {"B": {"reward": reward, "then": "continue"}}


@pytest.mark.parametrize(
    ("map", "rules", "expected"),
    [
        pytest.param("S#.G", {}, -INF, id="no way out"),
        pytest.param("S.G", {"slip": {"stay": 1}}, -INF, id="cannot move"),
        pytest.param("S.G", {"slip": {"back": 1}}, 0, id="always slips"),
        pytest.param("S.G", {"step_reward": 0.01}, INF, id="paid to wander"),
        pytest.param("S.G", {"bump_reward": 0.01}, INF, id="paid to bump"),
        pytest.param("S...G", {"bump_reward": 0}, 0, id="waits for free"),
        pytest.param("SG", {"bump_reward": 0}, 1, id="the goal beats waiting"),
        pytest.param("SB.", {"cells": berry(1.001)}, INF, id="a lap gains"),
        pytest.param("SB.", {"cells": berry(0.999)}, -INF, id="a lap loses"),
        pytest.param("SB.G", {"cells": berry(1)}, 1, id="a lap cancels"),
        pytest.param("S..T", {"cells": {"T": {"reward": 3, "then": [0, 0]}}}, INF, id="a teleport pays"),
        pytest.param("S.G", {"cells": {"G": {"reward": 1e9}}}, 1e9 - 1, id="the largest reward"),
        pytest.param(
            "TSG#.",
            {"slip": {"left": 0.3, "right": 0.3, "back": 0.1}, "cells": {"T": {"then": [0, 4]}}},
            -INF,
            id="cannot rule out a trap",
        ),
    ],
)
def test_the_undiscounted_value_of_the_start(map, rules, expected):
    mdp = mdp_for(map, **rules)
    values = optimal_values(mdp, 1)
    assert values[map.index("S")] == pytest.approx(expected, abs=1e-9, rel=0)
    assert sweep(mdp, 1, values) == pytest.approx(values, abs=1e-9, rel=0)


def test_the_undiscounted_frozen_lake_is_won_14_times_in_17():
    slip = {"left": 1 / 3, "right": 1 / 3}
    mdp = mdp_for("S...\n.H.H\n...H\nH..G", step_reward=0, slip=slip, cells={"H": {"reward": 0}})
    assert optimal_values(mdp, 1)[0] == pytest.approx(14 / 17, abs=1e-12)


def test_a_chance_of_endless_gain_outweighs_a_chance_of_endless_loss():
    cells = {"L": {"then": [0, 0]}, "W": {"then": [0, 6]}} | berry(5)
    mdp = mdp_for(".#LSW#.B", cells=cells, slip={"back": 0.5})
    values = policy_values(mdp, 1, always(RIGHT, mdp))
    assert values[[0, 3, 6]].tolist() == [-INF, INF, INF]
    assert action_values(mdp, 1, values)[3, 1] == INF


def test_no_discount_times_an_infinite_value_is_nothing():
    assert action_values(mdp_for("SG"), 0, np.array([-INF, 0]))[0].tolist() == [-1, 1, -1, -1]


def test_ties_allow_for_rounding_and_for_infinities():
    q = np.array(
        [[0.3, 0.1 + 0.2, 0.2999999, -INF], [-INF] * 4, [INF, 0, INF, 1e300], [1e9, 1e9 + 1e-6, 0, 0]]
    )
    assert best_actions(q).astype(int).tolist() == [[1, 1, 0, 0], [1, 1, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0]]


def test_a_random_walk_down_a_long_corridor_takes_its_textbook_time():
    mdp = mdp_for("S" + "." * 999 + "G", cells={"G": {"reward": -1}})
    assert policy_values(mdp, 1, always([0.25] * 4, mdp))[0] == pytest.approx(-2 * 1000 * 1001, rel=1e-12)


def test_a_near_loop_loses_no_digits():
    mdp = mdp_for("S" + "." * 39 + "G", cells={"G": {"reward": -1}}, slip={"back": 0.1})
    crossings = [10]  # steps to get one cell further, against the policy
    for _ in range(39):
        crossings.append(10 + 9 * crossings[-1])
    assert policy_values(mdp, 1, always(LEFT, mdp))[0] == pytest.approx(-sum(crossings), rel=1e-12)


@pytest.mark.parametrize("gamma", [0.99, 0.9999, 1])
@pytest.mark.parametrize("maze", [scattered_maze, perfect_maze])
def test_a_big_maze_is_solved_to_the_tolerance_asked(maze, gamma):
    mdp = world_of(maze(61, 7, **SHORTEST_PATH)).mdp
    values = optimal_values(mdp, gamma, tolerance=1e-11)
    assert sweep(mdp, gamma, values) == pytest.approx(values, abs=1e-10, rel=0)
    assert optimal_values(mdp, gamma, tolerance=1e-3) == pytest.approx(values, abs=1e-3, rel=0)


def test_the_random_policy_on_a_big_maze_with_a_cliff_satisfies_its_equations():
    level = scattered_maze(100, 3, cells={"C": {"reward": -100, "then": [0, 0]}})
    mdp = world_of(level.replace(map=level.map.replace("###", "#C#"))).mdp
    policy = always([0.25] * 4, mdp)
    values = policy_values(mdp, 1, policy)
    assert np.isfinite(values[0])
    assert sweep(mdp, 1, values, policy) == pytest.approx(values, rel=1e-13)


def test_a_report_can_cancel_in_mid_solve():
    calls = []

    def cancel():
        calls.append(1)
        if len(calls) == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        optimal_values(world_of(perfect_maze(61, 0)).mdp, 1, report=cancel)


def test_equations_that_outgrow_their_room_are_refused(monkeypatch):
    monkeypatch.setattr(elimination, "_MOST_TERMS", 100)
    mdp = world_of(scattered_maze(20, 0)).mdp
    with pytest.raises(InputError, match="too large and tangled"):
        policy_values(mdp, 1, always([0.25] * 4, mdp))


def test_cells_that_begin_at_their_true_value_do_not_stall_policy_iteration():
    rows = "S# .# .# .. .. .# .. .# .. .. .. .# .. #. .H .. .. .. .. .#"
    mdp = mdp_for(rows.replace(" ", "\n"), bump_reward=-3, slip={"left": 0.1, "right": 0.1})
    values = optimal_values(mdp, 0.9999)
    assert sweep(mdp, 0.9999, values) == pytest.approx(values, abs=1e-10, rel=0)
