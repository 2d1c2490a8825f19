"""Skill wins and its absence loses. tests/benchmarks/matches.py plays every level, and many more matches."""

import numpy as np
import pytest

from game.files.levels import built_in
from game.play.matches.endurance import Endurance
from game.play.matches.modes import arrange
from game.play.matches.referee import Referee
from game.worlds.catalogue import level_from, world_of
from game.worlds.finite.maze.arenas import crossroads, secret_maze
from tests.racing import finish_round, offered, plain_race, play_round, quiet
from tests.scripted_matches import at_random, idle, skilled, winner_of

UP, RIGHT, DOWN, LEFT = range(4)
# The pit returns −1, and the walk to the goal −1.5 + 1.
LONG_WAY = level_from({"map": "HS...G", "slip": {}, "step_reward": -0.5, "agent": {"gamma": 1}})
RING = level_from({"map": "S...G\n.###.\n.....", "slip": {}})


def match_of(offer, rival="rookie", seed=0):
    return arrange(offer, rival, seed, quiet)(seed)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("two-ways-round", "Race"),
        ("two-ways-round", "Blind duel, secret maze"),
        ("grid-world", "Race"),
        ("recycling-robot", "Race"),
        ("ball", "Easy duel"),
        ("helicopter", "Easy duel"),
    ],
)
def test_the_rookie_beats_idle_and_random_players_and_loses_to_skill(name, title):
    make = arrange(offered(built_in(name).level, title), "rookie", 0, quiet)
    for script, winner, matches in ((idle, 1, 3), (at_random, 1, 3), (skilled, 0, 2)):
        assert [winner_of(make(seed), script, seed) for seed in range(matches)] == [winner] * matches


@pytest.mark.parametrize("title", ["Race", "Blind duel, this maze"])
def test_diving_into_a_pit_takes_no_round_and_perfect_play_takes_them_all(title):
    for action, winner in ((LEFT, 1), (RIGHT, 0)):
        match = match_of(offered(LONG_WAY, title), "expert")
        while match.phase != "over":
            play_round(match, lambda cell, action=action: action)
        assert (match.wins[winner], match.wins[1 - winner]) == (match.rounds // 2 + 1, 0)


def test_a_move_that_never_comes_loses_the_round_and_sets_no_record():
    match = match_of(plain_race(LONG_WAY))
    match.next_round()
    for seconds in (2, 25):
        match.update(seconds)
    assert match.snapshot().scoreboard.meter == ("5 s left", 0.5)
    match.choose(RIGHT)
    match.update(29)
    assert match.waiting
    match.update(1)
    assert (match.wins, match.best_round) == ([0, 1], None)


def walled(level, *cells):
    rows = [list(row) for row in level.map.splitlines()]
    for row, column in cells:
        rows[row][column] = "#."[rows[row][column] == "#"]
    return level.replace(map="".join("".join(row) + "\n" for row in rows))


def test_the_rival_learns_the_changed_maze_and_the_record_is_of_the_first():
    match = match_of(offered(RING, "Race"), "expert")
    first = match.opponent
    play_round(match, lambda cell: RIGHT)
    match.next_round()
    match.edit(blocked := walled(match.level, (0, 2)))
    for refused in (walled(blocked, (2, 2)), walled(blocked, (1, 1), (1, 2), (1, 3))):
        match.edit(refused)
        assert match.level == blocked
    match.proceed()
    assert match.snapshot().panes[0].estimates is not None
    finish_round(match, lambda cell: UP if cell[1] == 4 else RIGHT if cell[0] == 2 else DOWN)
    assert [move.action for move in match.rival.moves] == [DOWN] * 2 + [RIGHT] * 4 + [UP] * 2
    assert first.act((0, 0)) == RIGHT


def test_at_the_crossroads_no_one_lane_is_always_best():
    lanes = set()
    for seed in range(20):
        world = world_of(level := crossroads(seed))
        exact, env = Referee(level).exact, world_of(level.with_setting("slip", 0)).env()
        start, farthest = env.pose[0], 0
        for _ in range(20):
            if env.step(int(exact[world.state_of(env.pose)].argmax())).terminated:
                break
            farthest = max(farthest, abs(env.pose[0] - start))
        lanes.add(farthest)
    assert lanes >= {0, 2, 4}


def test_a_secret_maze_hides_a_goal_that_beats_its_nearer_prize():
    levels = [secret_maze(seed) for seed in range(10)]
    assert len({level.map.index("G") for level in levels}) > 5
    for level in levels:
        assert [level.map.count(symbol) for symbol in "SGpH"] == [1, 1, 1, 2]
        world = world_of(level)
        assert np.max(Referee(level).exact[world.starts]) > 0.3


def test_a_blind_player_sees_the_walls_they_bump_and_the_rival_only_on_known_ground():
    match = match_of(offered(RING, "Blind duel, this maze"))
    match.next_round()
    match.update(2)
    for action in (RIGHT, *[DOWN] * 12):
        match.choose(action)
        pane = match.snapshot().panes[0]
        assert all(actor.pose in pane.revealed for actor in pane.actors)
    assert set(pane.revealed) == {(0, 0), (0, 1), (1, 1)}
    assert len(match.rival.moves) == 13 or match.rival.finished


def test_a_very_short_episode_is_repeated_so_that_guessing_does_not_pay():
    rows = [["here", "good", "end", 1, 1], ["here", "bad", "end", 1, 0]]
    match = match_of(offered(level_from({"world": "mdp", "transitions": rows}), "Race"))
    assert winner_of(match, lambda match, rng: lambda: 0) == 0
    assert (match.you.score, len(match.rival.moves)) == (10, 10)


def test_a_race_on_an_mdp_names_the_worst_mistake():
    rows = [["here", "good", "end", 1, 1], ["here", "bad", "end", 1, 0]]
    match = match_of(offered(level_from({"world": "mdp", "transitions": rows}), "Race"))
    winner_of(match, lambda match, rng: lambda: 1)
    said = "Your worst mistake was choosing “bad” in state “here”, at an expected cost of 10.00 in all."
    assert said in match._words()[1]


def test_endurance_is_won_only_by_a_better_time():
    level = built_in("cart-pole-duel").level
    first, second, third = (Endurance(level, 0) for _ in range(3))
    assert winner_of(first, idle) is None
    second.follow(first)
    assert winner_of(second, skilled) == 0
    third.follow(second)
    assert (winner_of(third, idle), third.to_beat) == (1, second.seconds)
