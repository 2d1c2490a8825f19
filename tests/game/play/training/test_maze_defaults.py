"""Q-learning needs no tuning, on small mazes or big ones."""

import pytest

from agents.exact.optimal import optimal_values
from game.files.levels import built_in
from game.play.evaluation.measures import optimum
from game.worlds.catalogue import level_from
from tests.course import trained
from tests.random_mazes import SHORTEST_PATH, perfect_maze, scattered_maze, shortfall


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "error"),
    [("grid-world", 0.01), ("cliff", 0.01), ("windy", 0.01), ("noisy-maze", 0.05), ("frozen-lake", 0.05)],
)
def test_a_built_in_level_is_learned_close_to_its_exact_values(name, error, seed):
    run = trained(built_in(name).level, seed)
    cells = run.world.practice_starts
    exact = optimal_values(run.world.mdp, run.gamma)
    assert run.estimates().q.max(axis=1)[cells] == pytest.approx(exact[cells], abs=error)
    assert shortfall(run) < 0.02


@pytest.mark.parametrize("seed", range(50, 55))
def test_a_slippery_30_by_30_maze_is_within_2_percent_after_10_million_steps(seed):
    assert shortfall(trained(scattered_maze(30, seed, **SHORTEST_PATH), seed, 10_000_000)) < 0.02


@pytest.mark.parametrize("seed", range(50, 53))
def test_long_corridors_are_learned_within_the_budget(seed):
    assert shortfall(trained(perfect_maze(31, seed, **SHORTEST_PATH), seed)) < 0.02


def divided(door):
    """A 30×30 maze with a wall across it, open at the far end and perhaps between start and goal."""
    rows = [list(row) for row in scattered_maze(30, 50, walls=0.1).map.replace("G", ".").split()]
    rows[14], rows[15], rows[16] = ["."] * 30, [door, *"#" * 28, "."], ["."] * 30
    rows[29][0] = "G"
    return level_from({"map": "\n".join(map("".join, rows))} | SHORTEST_PATH)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("doors", [".#", "#."], ids=["route blocked", "shortcut opened"])
def test_the_new_best_route_is_found_after_an_edit(doors, seed):
    run = trained(divided(doors[0]), seed, 10_000_000)
    before = optimum(run.world, 1).start_value
    run.edit(divided(doors[1]))
    assert abs(optimum(run.world, 1).start_value - before) > 30
    run.advance(10_000_000)
    assert shortfall(run) < 0.02
