"""Kernels check no bounds, so a run checks whatever a Python caller hands it."""

from types import SimpleNamespace

import pytest

from agents.catalogue import Settings
from agents.support.errors import InputError
from game.files.levels import built_in
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.finite.maze.edits import resize
from game.worlds.finite.maze.level import Cell, MazeLevel


@pytest.mark.parametrize("name", ["cliff", "cart-pole"])
@pytest.mark.parametrize("action", [4, -1, 1.0, "up", 2**40])
def test_an_action_that_does_not_exist_is_refused_and_changes_nothing(name, action):
    run = Run(built_in(name).level)
    before = run.estimates().q.copy()
    for step in (run.step, run.world.env().step):
        with pytest.raises(InputError, match="action must be from 0 to"):
            step(action)
    assert run.steps == 0 and (run.estimates().q == before).all()


@pytest.mark.parametrize("other", ["labyrinth", "noisy-maze", "cart-pole"])
def test_an_edit_to_a_world_of_another_size_is_refused_and_the_run_goes_on(other):
    run = Run(level := built_in("cliff").level)
    with pytest.raises(InputError, match="an agent of a 4×12 maze cannot carry on in"):
        run.edit(built_in(other).level)
    run.advance(100)
    assert (run.level, run.steps) == (level, 100)


@pytest.mark.parametrize(
    "settings", [{"name": "lookahead", "horizon": 1000}, {"replay": 1, "replay_size": -1}, {"gamma": 7.0}]
)
def test_settings_that_were_built_unchecked_are_refused(settings):
    level = built_in("cliff").level
    unchecked = level.replace(agent=Settings(**settings))
    for use in (Run, Run(level).edit):
        with pytest.raises(InputError, match="must be"):
            use(unchecked)


def test_a_teleport_that_was_built_unchecked_is_refused():
    with pytest.raises(InputError, match="outside the map"):
        Run(MazeLevel(map="STG\n", cells={"T": Cell(then=(50, 50))}))


def test_a_resized_run_keeps_its_counts():
    run = Run(level := built_in("cliff").level)
    run.advance(5000)
    larger = run.resized(resize(level, 6, 14))
    assert (larger.steps, larger.episodes) == (5000, run.episodes) and run.episodes > 0


def test_a_setting_of_another_method_changes_nothing():
    level = built_in("windy").level
    runs = [Run(level.replace(agent=Settings(name="sarsa", gamma=1, replay=replay))) for replay in (0, 50)]
    for run in runs:
        run.advance(5000)
    assert (runs[0].estimates().q == runs[1].estimates().q).all()


@pytest.mark.parametrize(("name", "other"), [("cliff", "labyrinth"), ("cart-pole", "ball")])
def test_a_driver_checks_for_itself(name, other):
    run, world = Run(built_in(name).level), world_of(built_in(other).level)
    for misuse in (
        lambda: run.driver.step(10**7),
        lambda: run.driver.change_world(world),
        lambda: world.driver(run.learner, run.episode_log, 0),
    ):
        with pytest.raises(InputError):
            misuse()
    run.advance(128)
    assert run.steps == 128


def test_no_episode_begins_off_the_map():
    run = Run(built_in("cliff").level)
    with pytest.raises(InputError, match="no episode begins at"):
        run.driver.begin_like(SimpleNamespace(observation=(99, 99)))
