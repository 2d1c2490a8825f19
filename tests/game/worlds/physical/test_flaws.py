import pytest

from tests.physical_checks import world_named


@pytest.mark.parametrize("name", ["cart-pole", "ball", "helicopter"])
def test_the_built_in_levels_and_the_duels_have_no_flaw(name):
    world = world_named(name)
    assert world.flaw() is None
    assert not any(type(world)(level).flaw() for level in world.duels().values())


def test_a_helicopter_that_outweighs_its_rotor_is_told_both_ways_out():
    assert world_named("helicopter", mass=1.5).flaw() == (
        "The helicopter weighs 14.7 N, but its rotor pulls 12.8 N at most, so it cannot hover",
        "lower Mass to 1 kg, or raise Thrust to 14.7 N in the editor",
    )


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("helicopter", {"mass": 0.5}, "4.9 N, but its rotor pulls 6.8 N at least"),
        ("helicopter", {"gravity": 0}, "cannot hover: lower Thrust to 0 N"),
        ("helicopter", {"gravity": 50, "mass": 5, "thrust": 1}, "cannot hover: lower Gravity"),
        ("helicopter", {"boost": 0}, "no boost"),
        ("helicopter", {"torque": 0}, "no torque"),
        ("helicopter", {"torque": 0.2, "stability": -2}, "with 0.4 N·m, but its torque is 0.2"),  # 2 sin 0.2
        ("helicopter", {"gusts": 8}, "gust of 8 N"),
        ("cart-pole", {"force": 0}, "no force"),
        ("cart-pole", {"force": 0.5, "cart_mass": 4.9}, "a lean of 0.58° at most"),  # atan(0.1 / 9.8)
        ("cart-pole", {"gusts": 0.3, "pole_mass": 0.01}, "by 30 m/s², but the cart can follow with only 9.9"),
        ("cart-pole", {"step_seconds": 0.2}, "by 34° before"),  # CartPole-v1's 14.6 rad/s², for 0.2 s twice
        ("ball", {"gusts": 4}, "the 3.4 N"),  # 9.8 sin 20°
        ("ball", {"tilt_speed": 5}, "cannot turn back"),  # it rolls ⅔ × 1.2 m/s² × (2 s)² = 3.2 m
    ],
)
def test_a_level_that_nobody_can_master_says_why(name, changes, words):
    assert words in ": ".join(world_named(name, **changes).flaw())


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("cart-pole", {"pole_length": 6}),
        ("cart-pole", {"gravity": 0}),
        ("ball", {"gravity": 0}),
        ("ball", {"tilt_speed": 5, "drag": 2}),
        ("helicopter", {"mass": 1.5, "thrust": 14.7}),
    ],
)
def test_a_level_that_is_only_unusual_has_no_flaw(name, changes):
    assert world_named(name, **changes).flaw() is None
