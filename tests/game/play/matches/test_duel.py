from functools import cache

import pytest

from agents.support.errors import InputError
from game.files.levels import built_in
from game.play.matches.modes import Entrant, arrange
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from tests.racing import quiet
from tests.scripted_players import late_player


def modes(name):
    return world_of(built_in(name).level).matches()


@cache
def maker(rival, seed=0):
    return arrange(modes("cart-pole")[0], rival, seed, quiet)


def started(match):
    match.next_round()
    match.update(2)
    return match


def newcomer(match):
    choose = late_player(match.world)
    keys = {match.world.steer(horizontal, 0): horizontal for horizontal in (-1, 0, 1)}
    started(match)
    while match.phase == "playing":
        match.steer(keys[choose(match.you.env)], 0)
        match.update(match.pace * 1.000001)


def test_the_quick_cart_pole_offers_duel_levels_or_itself_slowed():
    *duels, here = modes("cart-pole")
    assert [len(world_of(mode.level).actions) for mode in duels] == [3, 3, 3]
    assert (here.level, here.slowed) == (built_in("cart-pole").level, 6)
    assert modes("cart-pole-duel")[0].level == built_in("cart-pole-duel").level


def test_the_easiest_duel_is_offered_first_even_from_the_hardest_level():
    assert [mode.title for mode in modes("ball")] == ["Easy duel", "Medium duel", "This level"]


def test_doing_nothing_coasts_and_loses_to_the_expert_in_the_same_gusts():
    match = started(maker("expert")(1))
    assert match.you.pose == match.rival.pose
    while match.phase == "playing":
        match.update(0.1)
        assert match.you.pose[-1] == match.rival.pose[-1]
    assert {match.world.actions[move.action] for move in match.you.moves} == {"coast"}
    assert match.wins == [0, 1]
    assert match.best_round < 10


def test_a_tap_between_two_steps_counts_for_one():
    match = started(maker("expert")(1))
    match.steer(1, 0)
    match.steer(0, 0)
    match.update(match.pace * 2.01)
    assert [match.world.actions[move.action] for move in match.you.moves] == ["right", "coast"]


@pytest.mark.parametrize(("rival", "low", "high"), [("rookie", 0.7, 1), ("expert", 0, 0.3)])
def test_a_newcomer_beats_the_rookie_and_not_the_expert(rival, low, high):
    won = 0
    for seed in range(12):
        match = maker(rival, seed % 3)(seed)
        newcomer(match)
        won += match.wins[0]
    assert low <= won / 12 <= high


@pytest.mark.parametrize("name", ["ball", "helicopter"])
def test_other_worlds_get_duels_too(name):
    match = started(arrange(modes(name)[0], "rookie", 0, quiet)(0))
    match.steer(1, 0)
    while match.phase == "playing":
        match.update(0.5)
    assert match.you.moves[-1].terminated or match.rival.moves[-1].terminated
    assert len(match.you.moves) == len(match.rival.moves)


def test_an_agent_of_another_shape_is_declined():
    with pytest.raises(InputError, match="another kind or size"):
        arrange(
            modes("cart-pole")[0], Entrant("mine", Run(built_in("cart-pole").level).checkpoint()), 0, quiet
        )
