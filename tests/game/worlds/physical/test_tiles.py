import zlib

import numpy as np
import pytest

from agents.support.random_streams import Purpose, stream
from game.worlds.physical.fleet import Fleet
from game.worlds.physical.tiles import Grids, new_tiling
from tests.physical_checks import world_named

NAMES = ["cart-pole", "ball", "helicopter"]


def test_two_shifted_grids_by_hand():
    # Three tiles each over 0 to 2. The first grid has edges at 0.75 and 1.75, the second at 0.25 and 1.25.
    tiling = new_tiling([Grids(2, {0: 3})], [(0, 2)])
    points = np.array([[-50], [0.2], [0.3], [0.8], [1.3], [1.8], [50]])
    assert tiling.encode(points).tolist() == [[0, 3], [0, 3], [0, 4], [1, 4], [1, 5], [2, 5], [2, 5]]


@pytest.mark.parametrize("name", NAMES)
def test_any_number_at_all_lands_in_the_table(name):
    world = world_named(name)
    points = np.repeat([[np.nan], [np.inf], [-np.inf], [1e300]], len(world.variables), axis=1)
    assert 0 <= world.encode(points).min() <= world.encode(points).max() < world.shape.rows


@pytest.mark.parametrize("name", NAMES)
def test_training_and_drawing_use_the_same_rows(name):
    world = world_named(name)
    fleet = Fleet(world, 64, stream(0, Purpose.WORLD), wide_share=1)
    for _ in range(30):
        fleet.step(limit=20, wide_share=1.0)
        assert np.array_equal(fleet.tick.upcoming, world.encode(fleet.copies.observation))
        assert np.array_equal(fleet.tick.upcoming[:1], world.encode(fleet.copies.observation[:1]))


@pytest.mark.parametrize(
    ("name", "rows", "checksum"),
    [
        ("cart-pole", 6400, 3371349958),
        ("cart-pole-duel", 6400, 211961020),
        ("ball", 4000, 3969522931),
        ("helicopter", 6040, 732768646),
    ],
)
def test_the_rows_of_format_1_stay_where_they_are(name, rows, checksum):
    """If this fails, saved agents and demos no longer mean what they did."""
    world = world_named(name)
    points = (
        np.sin(np.arange(500 * len(world.variables)) ** 2).reshape(500, -1)
        * np.geomspace(0.01, 4, 500)[:, None]
    )
    assert (world.shape.rows, zlib.crc32(world.encode(points).astype("<i4").tobytes())) == (rows, checksum)
