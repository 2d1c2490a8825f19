"""Scripted players in the matches of chess and of the traffic lights."""

from functools import cache

import numpy as np
import pytest

from game.files.levels import built_in
from game.play.matches.modes import arrange
from game.worlds.finite.chess.endgame import endgame
from tests.racing import offered, quiet
from tests.scripted_boards import at_random, perfectly, played, until_empty

WHITE, BLACK, RUSH = "White against par", "Black against the agent", "Rush hour"


@cache
def maker(title, grade="rookie"):
    return arrange(
        offered(built_in("traffic-lights" if title == RUSH else "chess").level, title), grade, 0, quiet
    )


@pytest.mark.parametrize("title", [WHITE, BLACK])
def test_at_chess_perfect_play_wins_and_random_moves_and_idleness_lose(title):
    make = maker(title)
    assert [played(make(seed), perfectly).winner for seed in range(3)] == [0] * 3
    assert sum(played(make(seed), at_random(seed)).winner == 1 for seed in range(10)) >= 9
    assert played(make(0), lambda pose: None, seconds=60).winner == 1


def test_the_longest_mate_takes_sixteen_moves_and_a_wasted_move_is_pointed_out():
    match = maker(WHITE, "expert")(0)
    match.round = 2
    assert played(match, perfectly).played[-1].cells == ("16 moves", "par 20")
    assert match.snapshot().scoreboard.detail[-1] == "Every move was perfect."
    lost = played(maker(WHITE)(1), at_random(1))
    assert "(try " in lost.snapshot().scoreboard.tables[-1].rows[0].cells[0]


def test_the_agent_goes_from_hopeless_to_perfect():
    match = played(maker(BLACK)(0), perfectly)
    assert match.wins == [4, 0] and match.snapshot().panes[0].title.startswith("Perfect")
    first, *_, last = (stage.estimates.values() for stage in match.stages)
    assert not first.any() and (last == -endgame().mate_in).all()


def test_in_the_rush_hour_good_sense_beats_the_rookie_and_idleness_and_random_switches_do_not():
    make, rng = maker(RUSH), np.random.default_rng(0)
    assert sum(played(make(seed), until_empty).winner == 0 for seed in range(5)) >= 4
    for choose in (lambda pose: None, lambda pose: int(rng.integers(2))):
        assert sum(played(make(seed), choose).winner == 1 for seed in range(10)) >= 9


def test_both_junctions_get_the_same_cars():
    match = maker(RUSH)(3)
    arrivals = []

    def choose(pose):
        arrivals.append([pane.actors[0].pose[1] for pane in match.snapshot().panes])
        return len(arrivals) // 4 % 2

    yours, theirs = np.transpose(played(match, choose) and arrivals)
    assert (yours == theirs).all() and len(set(yours)) == 4
    assert [move.action for move in match.you.moves] != [move.action for move in match.rival.moves]
