import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.support.declare import changed, knobs
from agents.support.errors import InputError
from game.files.levels import built_in
from game.play.training.run import Run
from game.worlds.catalogue import level_from
from tests.physical_checks import world_named

NAMES = ["cart-pole", "ball", "helicopter"]


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=30)
@given(data=st.data())
def test_no_allowed_level_gives_a_number_that_is_not_finite(name, data):
    level = built_in(name).level
    values = {
        knob.name: data.draw(st.sampled_from([knob.low, knob.high]) | st.floats(knob.low, knob.high))
        for knob in knobs(type(level)).values()
    }
    run = Run(changed(level, **values))
    run.advance(1000)
    env = run.world.env()
    env.storm = 2.0
    for numbers in (run.estimates().q, run.driver.ghosts, run.world.ranges, env.step(0).next_state):
        assert np.isfinite(numbers).all()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"world": "cart-pole", "pole_mass": 0}, "pole_mass must be a number from 0.01 to 2"),
        ({"world": "ball", "gravity": float("nan")}, "gravity must be a number"),
        ({"world": "helicopter", "target_z": 1}, "target_z is not a known key"),
    ],
)
def test_an_impossible_level_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        level_from(data)


@pytest.mark.parametrize("name", NAMES)
def test_views_get_a_label_a_unit_and_a_range_for_each_variable(name):
    world = world_named(name)
    assert len(world.labels) == len(world.units) == len(world.ranges) == len(world.variables)
    assert world.pose_type(*world.env().pose)._fields[: len(world.variables)] == world.variables
    assert 3 <= len(world.level.knobs()) <= 6
