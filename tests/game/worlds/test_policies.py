import numpy as np

from game.worlds.catalogue import level_from, world_of
from game.worlds.policies import policy_from, remembered_text


def test_a_remembered_policy_is_just_what_its_text_would_be_read_as():
    world = world_of(level_from({"map": "S.#.\n.H.G"}))
    chances = np.random.default_rng(0).dirichlet(np.full(4, 0.1), 8).astype(np.float32).astype(float)
    chances[0] = 0, 1, 0, 0
    text = remembered_text(chances, world)
    remembered, read = policy_from(text, world), policy_from(text + "\n", world)
    assert np.array_equal(remembered, read) and read[0].tolist() == [0, 1, 0, 0]
